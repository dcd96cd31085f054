//! Lays out a generated app: a tree of sections, each with a few pages of different kinds.

use super::draft::Draft;
use super::words::{AREAS, DECOY_CHOICES, DECOY_SWITCHES, MONTHS, THINGS, capitalized};

const SUBSECTIONS: usize = 4;

pub struct Section {
    /// In lower case: "warehouse invoice".
    pub topic: String,
    pub settings: usize,
    /// Two or more screens on which effects can show. The first is the section's front page.
    pub screens: Vec<usize>,
    activity: String,
}

#[derive(Clone, Copy)]
enum Extra {
    Records,
    Form,
    Guide,
    Dialog,
    Menu,
    Plan,
}

/// A front page, settings and a report.
const CORE_PAGES: usize = 3;

pub fn lay_out(draft: &mut Draft, size: usize) -> Vec<Section> {
    let pairs = AREAS.split(' ').flat_map(|area| THINGS.split(' ').map(move |thing| (area, thing)));
    let mut sections: Vec<Section> = Vec::new();
    // The 1,600 topics suffice, since a section has five pages or more.
    for (area, thing) in draft.shuffled(pairs) {
        let left = size - draft.pages.len();
        if left == 0 {
            break;
        }
        // The last section takes what is left. The five one-page extras can always fill that.
        let wanted = CORE_PAGES + 2 + draft.below(2);
        let end = draft.pages.len() + if left < wanted + CORE_PAGES { left } else { wanted };
        let parent = sections.len().checked_sub(1).map(|previous| sections[previous / SUBSECTIONS].screens[0]);
        let mut section = core(draft, area, thing, parent);
        for extra in
            draft.shuffled([Extra::Records, Extra::Form, Extra::Guide, Extra::Dialog, Extra::Menu, Extra::Plan])
        {
            let needed = if matches!(extra, Extra::Records) { 2 } else { 1 };
            if draft.pages.len() + needed <= end {
                section.extend(draft, extra);
            }
        }
        sections.push(section);
    }
    sections
}

fn link(label: &str, page: usize) -> String {
    format!("label = '{label}', do = [{{ open = 'p{page}' }}]")
}

fn core(draft: &mut Draft, area: &str, thing: &str, parent: Option<usize>) -> Section {
    let activity = format!("activity = '{}.{}Activity'", area.to_lowercase(), capitalized(thing));
    let title = format!("{area} {thing}s").replace("deliverys", "deliveries");
    let front = draft.page(vec![format!("title = '{title}'"), activity.clone()]);
    parent.into_iter().for_each(|parent| draft.add(parent, format!("icon = '❖', {}", link(&title, front))));
    let topic = format!("{} {thing}", area.to_lowercase());
    let mut section = Section { topic, settings: front, screens: vec![front], activity };

    let report = section.screen(draft, &format!("{area} {thing} report"));
    draft.pages[report].keys.push("loads = true".into());
    let open = draft.below(90) + 2;
    draft.add(report, format!("label = 'Open this month', summary = '{open}'"));
    draft.add(report, "kind = 'text', id = 'age', label = 'Updated {elapsed} ago'".into());
    section.screens.push(report);

    section.settings = section.screen(draft, &format!("{area} {thing} settings"));
    let count = 1 + draft.below(3);
    for label in draft.shuffled(DECOY_SWITCHES).into_iter().take(count) {
        let (first, kind) = (draft.pick(&["true", "false"]), draft.pick(&["switch", "checkbox"]));
        let variable = draft.variable(first);
        draft.add(section.settings, format!("kind = '{kind}', label = '{label}', var = '{variable}'"));
    }
    let (label, options) = draft.pick(&DECOY_CHOICES);
    let variable = draft.variable(&format!("'{}'", options[0]));
    draft.add(
        section.settings,
        format!("kind = 'choice', label = '{label}', var = '{variable}', options = {options:?}"),
    );
    section
}

impl Section {
    /// A new screen, with a row for it on the front page.
    fn screen(&self, draft: &mut Draft, title: &str) -> usize {
        let page = draft.page(vec![format!("title = '{title}'"), self.activity.clone()]);
        draft.add(self.screens[0], link(title, page));
        page
    }

    fn extend(&mut self, draft: &mut Draft, extra: Extra) {
        let (topic, heading, front) = (self.topic.clone(), capitalized(&self.topic), self.screens[0]);
        let run = |methods: &str| format!("run = 'data.Store{front}: {methods}'");
        match extra {
            Extra::Records => {
                let count = 2 + draft.below(MONTHS.len() - 1);
                let entries = Vec::from_iter(MONTHS[..count].iter().map(|month| format!("{month} {topic}")));
                let entries = draft.variable(&format!("{entries:?}"));
                let list = self.screen(draft, &format!("{heading} history"));
                let keys = vec!["title = '{subject}'".into(), format!("subjects = '{entries}'"), self.activity.clone()];
                let detail = draft.page(keys);
                draft.add(list, format!("kind = 'card', icon = '▤', each = '{entries}', {}", link("{item}", detail)));
                draft.add(detail, "label = 'Status', summary = 'Approved'".into());
                let copy = run("duplicate");
                draft.add(detail, format!("kind = 'button', label = 'Duplicate', do = [{{ {copy}, say = 'Copied' }}]"));
                self.screens.extend([list, detail]);
            }
            Extra::Form => {
                let form = self.screen(draft, &format!("New {topic}"));
                draft.pages[form].locals.extend(["name = ''".into(), "urgent = false".into()]);
                draft.add(form, "kind = 'field', label = 'Description', var = 'name'".into());
                draft.add(form, "kind = 'checkbox', label = 'Urgent', var = 'urgent'".into());
                let check = "if = 'not name', at = 'name', refuse = 'Enter a description'";
                let submit = format!("{}, say = 'Sent for approval', close = true", run("validate submit"));
                draft.add(form, format!("kind = 'button', label = 'Send', do = [{{ {check} }}, {{ {submit} }}]"));
            }
            Extra::Guide => {
                let guide = self.screen(draft, &format!("{heading} guide"));
                draft.pages[guide].locals.push("more = false".into());
                let answer = format!("kind = 'text', label = 'Your team lead approves each {topic}.'");
                draft.add(
                    guide,
                    format!("kind = 'expander', label = 'Who approves?', var = 'more', items = [{{ {answer} }}]"),
                );
                self.screens.push(guide);
            }
            Extra::Dialog => {
                let dialog = draft.page(vec!["window = 'dialog'".into(), format!("title = 'Delete {topic} drafts?'")]);
                let delete = format!("kind = 'button', label = 'Delete', do = [{{ {} }}]", run("deleteDrafts"));
                draft.pages[dialog].actions.extend([delete, "kind = 'button', label = 'Cancel'".into()]);
                draft.add(self.settings, link("Clean up drafts", dialog));
            }
            Extra::Menu => {
                let menu = draft.page(vec!["window = 'menu'".into()]);
                draft.pages[front].keys.push(format!("menu = 'p{menu}'"));
                draft.add(menu, format!("label = 'Refresh', do = [{{ {}, say = 'Up to date' }}]", run("refresh")));
                draft.add(menu, link(&format!("{heading} settings"), self.settings));
            }
            Extra::Plan => {
                let plan = self.screen(draft, &format!("{heading} add-on"));
                draft.add(plan, "kind = 'banner', id = 'offer', icon = '★', label = 'Unlimited records'".into());
                let pay = format!("{}, say = 'Payment received'", run("charge"));
                draft.add(plan, format!("kind = 'button', label = 'Pay now', guarded = true, do = [{{ {pay} }}]"));
            }
        }
    }
}
