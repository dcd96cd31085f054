//! What a page is known by in another session.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::phrase::Phrase;
use crate::analysis::cues;
use crate::model::{Knowledge, PageId, PageName, StateId};
use crate::screen::{Role, Screen, Widget};

/// A page is known by this many of its states, and named with this many controls.
const MAX_STATES: usize = 40;
const MAX_CONTROLS: usize = 4;

/// A page with the states that were found on it, wherever the tester has moved them since.
pub struct Profile<'k> {
    pub page: PageId,
    title: &'k str,
    screens: Vec<&'k Screen>,
    headings: BTreeSet<&'k str>,
    /// The titles that it may have in another session, each with how far to trust it.
    titles: Vec<(Phrase, f64)>,
    tab: Phrase,
    labels: OnceCell<Vec<(Phrase, f64)>>,
}

/// A page's name, made ready for comparing.
pub struct Wanted {
    title: Phrase,
    stem: Phrase,
    tab: Option<Phrase>,
    controls: Vec<Phrase>,
}

impl Wanted {
    pub fn new(name: &PageName) -> Self {
        let tab = (!name.tab.is_empty()).then(|| Phrase::new(&name.tab));
        let controls = name.controls.iter().map(|label| Phrase::new(label)).collect();
        Self { title: Phrase::new(&name.title), stem: Phrase::new(stem(&name.title)), tab, controls }
    }
}

/// A title without what the order of discovery added to it: the opener, or a dialog's host.
fn stem(title: &str) -> &str {
    let title = title.split(" › ").next().unwrap_or(title);
    title.split(" (").next().unwrap_or(title)
}

fn is_fixed_control(screen: &Screen, widget: &Widget) -> bool {
    let is_own = !widget.in_bar && !widget.fleeting && (widget.group.is_none() || screen.overlay);
    let says_nothing = widget.label.is_empty() || cues::is_way_back(widget) || cues::is_confirm(widget);
    matches!(widget.role, Role::Button | Role::Switch | Role::Radio) && is_own && !says_nothing
}

impl<'k> Profile<'k> {
    /// `states` is not empty.
    pub fn new(knowledge: &'k Knowledge, page: PageId, states: &[StateId]) -> Self {
        let screens: Vec<&Screen> = states.iter().take(MAX_STATES).map(|state| knowledge.screen(*state)).collect();
        let headings: BTreeSet<&str> = screens.iter().map(|screen| screen.title.as_str()).collect();
        let title = knowledge.found_title(page);
        let others = headings.iter().map(|heading| (*heading, 0.95));
        let titles = [(title, 1.0), (&knowledge.pages[page].title, 0.95)].into_iter().chain(others);
        let titles = titles.map(|(title, trust)| (Phrase::new(title), trust)).collect();
        Self { page, title, tab: Phrase::new(&screens[0].tab), screens, headings, titles, labels: OnceCell::new() }
    }

    /// The title alone, if it is the page's one heading and no other page's.
    pub fn name(&self, all: &[Self]) -> PageName {
        let title = self.title.to_owned();
        let is_shared = all.iter().any(|other| other.page != self.page && stem(other.title) == stem(self.title));
        let is_heading = self.headings.iter().all(|heading| heading.is_empty() || stem(heading) == stem(self.title));
        if is_heading && !is_shared {
            return PageName { title, ..PageName::default() };
        }
        let first = self.screens[0];
        // What only one item's page has says nothing of another's.
        let is_on_others = |widget: &&Widget| {
            let mut others = self.screens.iter().filter(|screen| screen.title != first.title);
            self.headings.len() == 1 || others.any(|screen| screen.widgets.iter().any(|it| it.label == widget.label))
        };
        let controls = first.widgets.iter().filter(|widget| is_fixed_control(first, widget)).filter(is_on_others);
        let controls: BTreeSet<String> = controls.take(MAX_CONTROLS).map(|widget| widget.label.clone()).collect();
        PageName { title, tab: first.tab.clone(), controls: controls.into_iter().collect() }
    }

    pub fn likeness(&self, wanted: &Wanted) -> f64 {
        if wanted.tab.as_ref().is_some_and(|tab| tab.likeness(&self.tab) == 0.0) {
            return 0.0;
        }
        let by_title = self.titles.iter().map(|(title, trust)| trust * title.likeness(&wanted.title));
        let title = by_title.fold(0.85 * wanted.stem.likeness(&Phrase::new(stem(self.title))), f64::max);
        if wanted.controls.is_empty() {
            return title;
        }
        let labels = self.labels.get_or_init(|| {
            let mut labels = BTreeMap::new();
            // A name is made from a page's first screen, so a control that comes only later counts for less.
            for (index, screen) in self.screens.iter().enumerate() {
                for control in screen.widgets.iter().filter(|widget| is_fixed_control(screen, widget)) {
                    labels.entry(control.label.as_str()).or_insert(if index == 0 { 1.0 } else { 0.9 });
                }
            }
            labels.into_iter().map(|(label, weight)| (Phrase::new(label), weight)).collect()
        });
        let weight = |control: &Phrase| {
            labels
                .iter()
                .filter(|(label, _)| label.likeness(control) > 0.0)
                .map(|(_, weight)| *weight)
                .fold(0.0, f64::max)
        };
        // An item's page takes its title from the item that was opened first, so its controls must be enough.
        let may_be_items = wanted.controls.len() > 1 || self.headings.len() > 1;
        let title = if may_be_items { title.max(0.55) } else { title };
        (title + wanted.controls.iter().map(weight).sum::<f64>() / wanted.controls.len() as f64) / 2.0
    }
}
