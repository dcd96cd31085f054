//! What the screens of a trial show, and what its case acted on.

use super::Trial;
use super::wording::mentions;
use crate::analysis::cues;
use crate::model::{Knowledge, StateId, Step};
use crate::screen::text::words;
use crate::screen::{Role, Screen, Verb, Widget};

pub struct Evidence<'a> {
    pub knowledge: &'a Knowledge,
    pub trial: &'a Trial<'a>,
    pub screen: &'a Screen,
    pub page: &'a str,
    /// All of the page that was seen, each widget once.
    pub widgets: Vec<&'a Widget>,
    pub messages: Vec<&'a Widget>,
    /// What the page may be called: its heading, its tab, and what opened it.
    names: String,
}

impl<'a> Evidence<'a> {
    pub fn of(knowledge: &'a Knowledge, trial: &'a Trial<'a>) -> Self {
        let state = trial.after.first().copied().unwrap_or(trial.before);
        let seen = |states: &'a [StateId]| states.iter().flat_map(|state| &knowledge.screen(*state).widgets);
        let mut widgets: Vec<&Widget> = Vec::new();
        for widget in seen(trial.after).filter(|it| !it.fleeting) {
            if !widgets.iter().any(|it| it.key == widget.key && it.label == widget.label) {
                widgets.push(widget);
            }
        }
        let messages = seen(trial.since).chain(seen(trial.after)).filter(|it| it.role == Role::Message).collect();
        let (screen, page) = (knowledge.screen(state), knowledge.page_of(state));
        let arrival = page.and_then(|page| knowledge.graph[page].arrivals.last()).map(|step| &knowledge.steps[*step]);
        // A form's button closes its page, and names nothing.
        let opener = arrival.and_then(|step| knowledge.target_of(step)).map(|at| knowledge.widget(at));
        let opener = opener.filter(|it| (it.in_list || it.role == Role::Tab) && !cues::is_confirm(it));
        let opener =
            opener.filter(|_| arrival.and_then(|step| step.from).is_some_and(|it| !knowledge.screen(it).overlay));
        let names = format!("{} {} {}", screen.title, screen.tab, opener.map_or("", |it| &it.label));
        // A case goes on calling a page what the last release did.
        let former = opener.into_iter().flat_map(|it| knowledge.former_labels(&it.label));
        let names = former.fold(names, |names, label| format!("{names} {label}"));
        let names = if screen.title.is_empty() { format!("{names} {}", knowledge.place_name(state)) } else { names };
        Self { knowledge, trial, screen, page: knowledge.place_name(state), widgets, messages, names }
    }

    pub fn names_page(&self, word: &str) -> bool {
        mentions(&self.names, word)
    }

    /// Whether the case's own instructions use the word, as they do for what it made or chose.
    pub fn is_asked(&self, word: &str) -> bool {
        let script = self.trial.script;
        let actions = script.steps.iter().map(|it| it.action.as_str()).chain([script.text.as_str()]);
        actions.map(|text| text.replace(self.trial.expectation, "")).any(|text| mentions(&text, word))
    }

    fn deeds(&self) -> impl Iterator<Item = (&'a Step, &'a Widget)> {
        let knowledge = self.knowledge;
        let steps = self.trial.deeds.iter().rev().map(move |step| &knowledge.steps[*step]);
        steps.filter_map(move |step| Some((step, knowledge.widget(knowledge.target_of(step)?))))
    }

    /// The switch or option that the case last set.
    pub fn last_control(&self) -> Option<&'a Widget> {
        self.deeds().map(|(_, widget)| widget).find(|it| matches!(it.role, Role::Switch | Role::Radio))
    }

    /// What "it" may be: the first text of the last form, or the item whose page or row was acted on.
    pub fn items(&self) -> Vec<String> {
        let knowledge = self.knowledge;
        let page = |step: &Step| step.from.and_then(|from| knowledge.page_of(from));
        let Some((last, widget)) = self.deeds().find(|(step, _)| !self.only_leads_here(step)) else {
            return Vec::new();
        };
        let typed = self.deeds().filter(|(step, _)| step.action.verb == Verb::Input && page(step) == page(last));
        if let Some(text) = typed.filter_map(|(step, _)| step.action.text.clone()).filter(|it| !it.is_empty()).last() {
            return vec![text];
        }
        if widget.in_list && !widget.context.is_empty() && widget.role == Role::Button {
            return vec![widget.context.clone()];
        }
        // The row that opened the page, or the menu, on which the deed was done.
        let earlier = knowledge.back_from(last.id);
        let rows = earlier.take_while(|step| !step.action.verb.is_launch()).filter_map(|step| {
            let (row, to) = (knowledge.widget(knowledge.target_of(step)?), knowledge.screen(step.to));
            let is_named = to.with_role(Role::Text).any(|text| text.label == row.label);
            (row.in_list && row.role == Role::Button && (is_named || step.action.verb == Verb::LongPress))
                .then_some(row)
        });
        let own = Some(widget).filter(|it| it.role != Role::Button || it.group.is_some());
        rows.take(1).chain(own.filter(|it| it.role != Role::Button)).map(|row| row.label.clone()).collect()
    }

    /// Whether a step did no more than open a page that is named like its widget.
    fn only_leads_here(&self, step: &Step) -> bool {
        let opened = self.knowledge.screen(step.to);
        let label = self.knowledge.target_of(step).map(|at| &self.knowledge.widget(at).label);
        let is_here = step.to == self.trial.after[0] || opened.title == self.screen.title;
        is_here && label.is_some_and(|label| [&opened.title, &opened.tab].contains(&label))
    }
}

/// A widget's texts, without what a field only hints at.
pub fn text_of(widget: &Widget) -> String {
    format!("{} {}", widget.label, widget.detail)
}

/// Whether the text has the phrase as whole words, in any letter case.
pub fn contains(text: &str, phrase: &str) -> bool {
    let (own, wanted) = (words(&text.to_lowercase()), words(&phrase.to_lowercase()));
    // Signs, and scripts with no spaces, have no words to count.
    let signs =
        |text: &str| text.replace(|c: char| c.is_alphanumeric() || c.is_whitespace() || ".,:;!?'’-…".contains(c), "");
    if wanted.is_empty() || phrase.contains(|c| c >= '\u{2e80}') {
        return !phrase.trim().is_empty() && text.contains(phrase.trim());
    }
    own.windows(wanted.len()).any(|run| run == wanted) && signs(phrase).chars().all(|sign| text.contains(sign))
}
