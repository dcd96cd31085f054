//! Plants dependencies between the pages of a generated app.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::pages::Section;
use super::words::{FEATURES, MODES, capitalized};

#[derive(Clone, Copy)]
enum Kind {
    Visible,
    Enabled,
    Refusal,
    List,
    Typed,
    Chain,
    Joint,
    NoSharedWord,
    Coverage,
    Crash,
}

/// Two dependencies for every five pages, as in the built-in apps.
pub fn plant(draft: &mut Draft, sections: &[Section]) {
    use Kind::{Chain, Coverage, Crash, Enabled, Joint, List, NoSharedWord, Refusal, Typed, Visible};
    let wanted = draft.pages.len() * 2 / 5;
    let (mut kinds, mut modes) = (Vec::new(), BTreeSet::new());
    let features = draft.shuffled(FEATURES);
    for turn in 0.. {
        if draft.planted.len() >= wanted {
            break;
        }
        if kinds.is_empty() {
            kinds = draft.shuffled([
                Visible,
                Visible,
                Enabled,
                Refusal,
                List,
                Typed,
                Chain,
                Joint,
                NoSharedWord,
                Coverage,
                Crash,
            ]);
        }
        let (round, number) = (turn / sections.len(), turn % sections.len());
        let section = &sections[number];
        let feature = format!("{} {}", section.topic, features[(number + round) % features.len()]);
        let page = draft.pick(&section.screens);
        Planter { draft, sections, section, page, feature, turn, modes: &mut modes }
            .plant(kinds.pop().unwrap_or(Visible));
    }
}

/// Plants one feature, whose effect shows on `page`.
struct Planter<'a> {
    draft: &'a mut Draft,
    sections: &'a [Section],
    section: &'a Section,
    page: usize,
    /// Unique in the app, in lower case.
    feature: String,
    turn: usize,
    /// The labels of [`MODES`] in use, with their pages.
    modes: &'a mut BTreeSet<(usize, &'static str)>,
}

impl Planter<'_> {
    fn plant(mut self, kind: Kind) {
        let (feature, title, page) = (self.feature.clone(), capitalized(&self.feature), self.page);
        let run = format!("run = 'feature.Feature{}: load compute present'", self.turn);
        let works = format!("{{ {run}, say = '{title} is ready' }}");
        let row = |condition: &str| format!("label = '{title}', if = '{condition}', do = [{works}]");
        let build = format!("Build {feature}");
        match kind {
            Kind::Visible => {
                let shown = self.switch(&format!("Show {feature}"));
                self.effect("visible", &[&shown], page, Some(&title), row(&shown));
            }
            Kind::NoSharedWord => {
                let mode = self.mode();
                self.effect("no-shared-word", &[&mode], page, Some(&title), row(&mode));
            }
            Kind::Joint => {
                let (shown, mode) = (self.switch(&format!("Allow {feature}")), self.mode());
                self.effect("joint", &[&shown, &mode], page, Some(&title), row(&format!("{shown} and {mode}")));
            }
            Kind::Enabled => {
                let (source, settings) = (self.draft.variable("'Not set'"), self.settings());
                let choice =
                    format!("kind = 'choice', label = '{title} source', options = ['This device', 'Team drive']");
                self.draft.mix_in(settings, format!("{choice}, var = '{source}'"));
                let chosen = format!("{source} != 'Not set'");
                let button = format!("kind = 'button', label = '{build}', enabled = {chosen:?}, do = [{works}]");
                self.effect("enabled", &[&chosen], page, Some(&build), button);
            }
            Kind::Refusal => {
                let accepted = self.switch(&format!("Accept {feature} terms"));
                let refusal = format!("{{ if = 'not {accepted}', refuse = 'Accept the {feature} terms first' }}");
                let button = format!("kind = 'button', label = '{build}', do = [{refusal}, {works}]");
                self.effect("refusal", &[&accepted], page, Some(&build), button);
            }
            Kind::List => {
                let (list, other) = (self.draft.variable("[]"), self.other_screen());
                let add = format!("{{ add = {{ {list} = 'Pinned' }}, say = 'Pinned' }}");
                self.draft.mix_in(other, format!("kind = 'button', label = 'Pin {feature}', do = [{add}]"));
                let rows = format!("each = '{list}', label = '{{item}} {feature}', do = [{works}]");
                self.effect("list", &[&list], page, None, rows);
            }
            Kind::Typed => {
                let (owner, settings, typed) =
                    (self.draft.variable("''"), self.settings(), format!("typed{}", self.turn));
                self.draft.pages[settings].locals.push(format!("{typed} = ''"));
                self.draft.add(settings, format!("kind = 'field', label = '{title} owner', var = '{typed}'"));
                let save =
                    format!("enabled = '{typed}', do = [{{ set = {{ {owner} = '{{{typed}}}' }}, say = 'Saved' }}]");
                self.draft.add(settings, format!("kind = 'button', label = 'Save {feature} owner', {save}"));
                let text = format!("kind = 'text', if = '{owner}', label = '{title} kept by {{{owner}}}'");
                self.effect("typed", &[&owner], page, None, text);
            }
            Kind::Chain => {
                let allowed = self.switch(&format!("Enable {feature}"));
                let (built, other) = (self.draft.variable("false"), self.other_screen());
                let step = format!("{{ set = {{ {built} = true }}, say = 'Done' }}");
                let button = format!("kind = 'button', label = '{build}', enabled = '{allowed}', do = [{step}]");
                self.effect("enabled", &[&allowed], other, Some(&build), button);
                self.effect("chain", &[&built], page, Some(&title), row(&built));
            }
            Kind::Coverage => {
                let mode = self.mode();
                self.draft.pages[page].on_open.push(format!("if = '{mode}', {run}"));
                self.record("coverage", &[&mode], page, None);
            }
            Kind::Crash => {
                let mode = self.mode();
                let crash =
                    format!("exception = 'java.lang.IllegalStateException', message = '{title} is not attached'");
                let fails =
                    format!("{{ if = '{mode}', run = 'feature.Feature{}: attach', crash = {{ {crash} }} }}", self.turn);
                let button = format!("kind = 'button', label = '{build}', do = [{fails}, {works}]");
                self.effect("crash", &[&mode], page, Some(&build), button);
            }
        }
    }

    /// Most settings are near what they affect; one in three is anywhere.
    fn settings(&mut self) -> usize {
        let anywhere = &self.sections[self.draft.below(self.sections.len())];
        self.draft.pick(&[self.section, self.section, anywhere]).settings
    }

    fn other_screen(&mut self) -> usize {
        self.draft.pick(&Vec::from_iter(self.section.screens.iter().copied().filter(|page| *page != self.page)))
    }

    fn switch(&mut self, label: &str) -> String {
        let settings = self.settings();
        self.switch_on(settings, label)
    }

    fn switch_on(&mut self, settings: usize, label: &str) -> String {
        let (variable, kind) = (self.draft.variable("false"), self.draft.pick(&["switch", "checkbox"]));
        self.draft.mix_in(settings, format!("kind = '{kind}', label = '{label}', var = '{variable}'"));
        variable
    }

    /// A switch that shares no word with the feature.
    fn mode(&mut self) -> String {
        let settings = self.settings();
        let free = self.draft.shuffled(MODES).into_iter().find(|label| self.modes.insert((settings, label)));
        let label = free.map_or_else(|| format!("Pilot group {}", self.turn), str::to_owned);
        self.switch_on(settings, &label)
    }

    fn effect(&mut self, kind: &str, causes: &[&str], page: usize, label: Option<&str>, item: String) {
        self.draft.mix_in(page, item);
        self.record(kind, causes, page, label);
    }

    fn record(&mut self, kind: &str, causes: &[&str], page: usize, label: Option<&str>) {
        let name = format!("{kind}-{}", self.feature.replace(' ', "-"));
        let label = label.map(|label| format!("label = '{label}'\n")).unwrap_or_default();
        let table =
            format!("[[planted]]\nname = '{name}'\nkind = '{kind}'\ncauses = {causes:?}\npage = 'p{page}'\n{label}");
        self.draft.planted.push(table);
    }
}
