//! Pages that are made of panes: their parts open and close in place, and other pages have some of them too.
//!
//! Most web apps are, and so are tablet layouts and pages with a header above their tabs. It is learned from the screens.

use std::collections::{HashMap, HashSet};

use super::cues;
use crate::model::{Knowledge, Lane, Move, PageId, StateId, Step, StepId, WidgetRef};
use crate::screen::{Role, Screen, Verb, Widget};

/// A pane is at least this many widgets that stay where they are while the page changes.
const MIN_KEPT: usize = 4;

#[derive(Default)]
pub struct Panes {
    pages: HashSet<PageId>,
    /// The last step that used a widget of each key in each way.
    uses: HashMap<Move, StepId>,
    /// Headings that are a setting, such as a site's name, with what each was at first.
    renamed: HashMap<String, String>,
    /// By lane, the latest state that is no dialog, since the app started.
    hosts: HashMap<Lane, StateId>,
    pub(super) focus: Lane,
}

impl Panes {
    pub fn add(&mut self, knowledge: &Knowledge, step: &Step) {
        if step.action.verb.is_launch() {
            self.hosts.remove(&self.focus);
        }
        let used = knowledge.target_of(step);
        if let Some(at) = used.filter(|at| self.has(knowledge, at.state)) {
            self.uses.insert(Move::new(step.action.verb, &knowledge.widget(at).key), step.id);
        }
        let after = knowledge.screen(step.to);
        let Some(to) = knowledge.page_of(step.to).filter(|_| !after.overlay) else { return };
        self.pages.extend(after.is_crowded().then_some(to));
        let Some(host) = self.hosts.insert(self.focus, step.to) else { return };
        let (from, before) = (knowledge.page_at(host), knowledge.screen(host));
        if from != to && !(self.pages.contains(&from) && self.pages.contains(&to)) && keeps_pane(before, after) {
            self.pages.extend([from, to]);
        }
        let opens_item = used.is_some_and(|at| at.state == host && knowledge.widget(at).role == Role::Button);
        let edits = used.is_some() && !opens_item && from == to && self.has(knowledge, host);
        let first = self.first_heading(&before.title).to_owned();
        if edits && before.title != after.title && first != after.title {
            self.renamed.entry(after.title.clone()).or_insert(first);
        }
    }

    pub fn has(&self, knowledge: &Knowledge, state: StateId) -> bool {
        let is_known = || knowledge.page_of(state).is_some_and(|page| self.pages.contains(&page));
        (!self.pages.is_empty() && is_known()) || knowledge.screen(state).is_crowded()
    }

    /// The page in view, or the one beneath the dialog in view.
    pub fn host(&self) -> Option<StateId> {
        self.hosts.get(&self.focus).copied()
    }

    pub fn first_heading<'a>(&'a self, heading: &'a str) -> &'a str {
        self.renamed.get(heading).map_or(heading, String::as_str)
    }

    /// The last step that used this very control on another page.
    pub fn used_elsewhere(&self, knowledge: &Knowledge, verb: Verb, at: WidgetRef) -> Option<StepId> {
        let widget = Some(knowledge.widget(at)).filter(|_| !self.uses.is_empty() && self.has(knowledge, at.state))?;
        let step = *self.uses.get(&Move::new(verb, &widget.key))?;
        let then = knowledge.target_of(&knowledge.steps[step])?;
        let is_elsewhere = knowledge.page_of(then.state) != knowledge.page_of(at.state);
        (is_elsewhere && is_same_control(knowledge.widget(then), widget)).then_some(step)
    }
}

/// Whether two pages of panes show one control. Two forms may each have a Save at one spot, at their foot.
pub fn is_same_control(a: &Widget, b: &Widget) -> bool {
    let is_icon = a.bounds.width() < a.bounds.height() * 3 / 2;
    a.key == b.key && a.bounds.left == b.bounds.left && (is_icon || !cues::is_confirm(a))
}

/// Toolbars, tabs, rows and the buttons of a wizard are alike from page to page in any app, so they do not count.
fn keeps_pane(before: &Screen, after: &Screen) -> bool {
    let counts =
        |it: &&Widget| !it.in_bar && !it.up && it.group.is_none() && !matches!(it.role, Role::Tab | Role::List);
    let stays = |it: &&Widget| after.widget(&it.key).is_some_and(|now| now.bounds.left == it.bounds.left);
    let kept: Vec<&Widget> = before.widgets.iter().take(300).filter(counts).filter(stays).collect();
    let is_control = |it: &&Widget| it.role.is_interactive() && !cues::is_confirm(it) && !cues::is_way_back(it);
    kept.len() >= MIN_KEPT && kept.iter().any(is_control)
}

/// Whether most of the app's pages are crowded. Its page graph then says little about what is in view.
pub fn is_crowded_app(knowledge: &Knowledge) -> bool {
    let pages = || knowledge.live_pages().filter(|page| !page.overlay).take(50);
    let is_crowded = |page| knowledge.states_of(page).iter().take(8).any(|it| knowledge.screen(*it).is_crowded());
    pages().filter(|page| is_crowded(page.id)).count() * 2 > pages().count()
}
