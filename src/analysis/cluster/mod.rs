//! Which page a new state belongs to.

mod shortlist;

use std::collections::HashMap;

use self::shortlist::Shortlist;
use super::choices::has_picker;
use super::cues;
use crate::model::{Knowledge, PageId, StateId};
use crate::screen::selector::dice;
use crate::screen::text::mask_numbers;
use crate::screen::{Action, Role, Screen, Verb, Widget};

/// Dice similarity of structure at which two screens are laid out alike.
const ALIKE: f64 = 0.8;
/// With the same heading, a page may gain a list or a banner.
const RELATED: f64 = 0.6;
/// A page is compared by this many of its first states and of its last.
const SAMPLES: usize = 3;
/// And by this many of the states that the tester has moved at its location.
const MOVED_SAMPLES: usize = 64;

/// The action that led to a screen.
#[derive(Clone, Copy)]
pub struct Arrival<'a> {
    pub from: StateId,
    pub action: &'a Action,
}

impl Arrival<'_> {
    pub fn widget<'k>(&self, knowledge: &'k Knowledge) -> Option<&'k Widget> {
        self.action.widget.map(|index| &knowledge.screen(self.from).widgets[index])
    }

    /// Scrolling, typing and ticking do not lead to another page.
    fn stays(&self, knowledge: &Knowledge) -> bool {
        let ticks = self.widget(knowledge).is_some_and(|widget| matches!(widget.role, Role::Switch | Role::Radio));
        let turns = self.action.verb.is_sideways() && self.widget(knowledge).is_some_and(|it| it.kind.is_sideways());
        ticks || turns || matches!(self.action.verb, Verb::ScrollDown | Verb::ScrollUp | Verb::Input | Verb::Drag)
    }
}

/// Pages by what states of one page always share.
#[derive(Default)]
pub struct Clusters {
    partitions: HashMap<(String, bool), Shortlist>,
    /// The states and the regroupings that they allow for.
    known: usize,
    regroupings: u32,
}

impl Clusters {
    fn catch_up(&mut self, knowledge: &Knowledge) {
        if self.regroupings != knowledge.vetted.regroupings {
            *self = Self { regroupings: knowledge.vetted.regroupings, ..Self::default() };
        }
        for state in knowledge.states.iter().skip(self.known) {
            let Some(page) = state.page.map(|page| &knowledge.pages[page]) else { continue };
            self.partitions.entry((page.location.clone(), page.overlay)).or_default().add(page.id, &state.screen);
        }
        self.known = knowledge.states.len();
    }

    pub fn find(
        &mut self,
        knowledge: &Knowledge,
        location: &str,
        screen: &Screen,
        arrival: Option<Arrival>,
    ) -> Option<PageId> {
        self.catch_up(knowledge);
        let before = arrival.map(|arrival| &knowledge.states[arrival.from]);
        let before = before.filter(|before| before.location == location && before.screen.overlay == screen.overlay);
        let mut left = None;
        if let Some((arrival, before)) = arrival.zip(before) {
            let kept = dice(&keys(&before.screen), &keys(screen));
            let alike = sorted_dice(&before.screen.structure, &screen.structure) >= RELATED;
            if before.page.is_some()
                && arrival.stays(knowledge)
                && (kept >= 0.5 || (alike && arrival.action.verb.is_scroll()))
            {
                return before.page;
            }
            // The first item of a list can bring more controls than the page had.
            let adds_item = arrival.action.verb == Verb::Enter
                && arrival
                    .widget(knowledge)
                    .and_then(|it| screen.widget(&it.key))
                    .is_some_and(|it| it.detail.is_empty());
            if adds_item && before.page.is_some() && before.screen.title == screen.title {
                return before.page;
            }
            // A row that replaces the whole screen leads somewhere, even under the same heading.
            let from_row = arrival.action.verb == Verb::Tap && arrival.widget(knowledge).is_some_and(|row| row.in_list);
            left = before.page.filter(|_| from_row && kept < 0.3 && before.screen.title == screen.title);
        }
        let pages = self.partitions.get(&(location.to_owned(), screen.overlay)).map(|it| it.pages(screen, ALIKE));
        let mut best = like_moved(knowledge, location, screen);
        for page in pages.iter().flatten().filter(|page| Some(**page) != left) {
            let states = &knowledge.graph[*page].states;
            // A state whose tabs were hidden would otherwise join the pages of all tabs.
            let tab = || states.iter().map(|state| &knowledge.screen(*state).tab).find(|tab| !tab.is_empty());
            if !screen.tab.is_empty() && tab().is_some_and(|tab| mask_numbers(tab) != mask_numbers(&screen.tab)) {
                continue;
            }
            let samples = states.iter().take(SAMPLES).chain(states.iter().skip(SAMPLES).rev().take(SAMPLES));
            for score in samples.filter_map(|state| likeness(knowledge.screen(*state), screen)) {
                best = best.filter(|(top, _)| *top >= score).or(Some((score, *page)));
            }
        }
        best.map(|(_, page)| page)
    }
}

/// The page that the tester gave the likest of the states that they moved. It may be at another location.
fn like_moved(knowledge: &Knowledge, location: &str, screen: &Screen) -> Option<(f64, PageId)> {
    let moved = knowledge.vetted.found_pages.keys().map(|state| &knowledge.states[*state]);
    let nearby = moved.filter(|state| state.location == location && state.screen.overlay == screen.overlay);
    let scored = nearby.take(MOVED_SAMPLES).filter_map(|state| likeness(&state.screen, screen).zip(state.page));
    scored.max_by(|a, b| a.0.total_cmp(&b.0))
}

/// None when the two are different pages.
fn likeness(known: &Screen, new: &Screen) -> Option<f64> {
    // A dialog or a page may open another tab of its own, but a tab bar that comes or goes says nothing.
    if known.tab != new.tab
        && mask_numbers(&known.tab) != mask_numbers(&new.tab)
        && !known.tab.is_empty()
        && !new.tab.is_empty()
    {
        return None;
    }
    let structure = sorted_dice(&known.structure, &new.structure);
    let same_title = known.title == new.title || mask_numbers(&known.title) == mask_numbers(&new.title);
    // The pickers of two dates differ in nothing but what opened them.
    if !same_title && (structure < ALIKE || (new.overlay && has_picker(new))) {
        return None;
    }
    let content = dice(&keys(known), &keys(new));
    let (ours, theirs) = (fixtures(known), fixtures(new));
    let same_fields = || known.with_role(Role::Input).count() == new.with_role(Role::Input).count();
    let same = match (same_title, new.overlay) {
        (true, true) if new.title.is_empty() => content >= 0.5,
        (true, true) => structure >= ALIKE || content >= 0.5,
        (true, false) if new.title.is_empty() => {
            // With no ids, every screen has the same structure.
            let telling = new.widgets.iter().any(|widget| !widget.id.is_empty());
            content >= 0.6 || (telling && structure >= ALIKE && dice(&ours, &theirs) >= 0.5)
        }
        (true, false) => structure >= RELATED || content >= 0.5 || same_scroller(known, new),
        // The same sheet of actions for another item.
        (false, true) => known.with_role(Role::Button).count() >= 3 && content >= ALIKE && same_fields(),
        // The heading of a site is often its name, which may itself be a setting.
        (false, false) if new.is_crowded() && content >= ALIKE && structure >= 0.9 => true,
        // The same page for another item. Sibling lists and settings pages share no fixed control.
        (false, false) => !ours.is_empty() && same_fields() && (dice(&ours, &theirs) >= 0.6 || same_ids(known, new)),
    };
    same.then_some(structure + content + if same_title { 2.0 } else { 0.0 })
}

/// Where every row has an id of its own, the top of a long page and its bottom share only the view that scrolls.
fn same_scroller(known: &Screen, new: &Screen) -> bool {
    let id =
        |screen: &Screen| screen.main_list().map(|list| screen.widgets[list].id.clone()).filter(|id| !id.is_empty());
    id(known).is_some_and(|ours| Some(ours) == id(new))
}

/// The keys of what can be used, or of the texts when nothing can.
fn keys(screen: &Screen) -> Vec<&str> {
    let usable = |widget: &&Widget| widget.role.is_interactive() && !widget.fleeting && widget.role != Role::List;
    let only_ways_out = screen.widgets.iter().filter(usable).count() <= 2 && screen.overlay;
    screen
        .widgets
        .iter()
        .filter(|widget| only_ways_out || usable(widget))
        .take(200)
        .map(|widget| widget.key.as_str())
        .collect()
}

fn is_fixture(widget: &Widget) -> bool {
    let control = matches!(widget.role, Role::Button | Role::Switch | Role::Input | Role::Radio);
    control
        && !widget.in_bar
        && !widget.slides
        && !cues::is_way_back(widget)
        && !widget.fleeting
        && (widget.group.is_none() || widget.role == Role::Radio)
}

/// The labels of the controls that are part of the page, and not of its toolbar or its rows.
fn fixtures(screen: &Screen) -> Vec<String> {
    screen
        .widgets
        .iter()
        .filter(|widget| is_fixture(widget))
        .take(200)
        .map(|widget| mask_numbers(&widget.label))
        .collect()
}

/// Buttons that flip their labels keep their ids.
fn same_ids(known: &Screen, new: &Screen) -> bool {
    fn ids(screen: &Screen) -> Option<Vec<&str>> {
        let fixed = screen.widgets.iter().filter(|widget| is_fixture(widget));
        fixed
            .map(|widget| (widget.role == Role::Button && !widget.id.is_empty()).then_some(widget.id.as_str()))
            .collect()
    }
    let has_fields = new.has(Role::Input);
    let alike = sorted_dice(&known.structure, &new.structure) >= 0.9 && !has_fields;
    alike && ids(known).zip(ids(new)).is_some_and(|(ours, theirs)| dice(&ours, &theirs) >= ALIKE)
}

pub fn sorted_dice(a: &[u32], b: &[u32]) -> f64 {
    let shared = a.iter().filter(|item| b.binary_search(item).is_ok()).count();
    (2 * shared) as f64 / (a.len() + b.len()).max(1) as f64
}
