//! Where each step was: the page with its subject, the back stack, the process, and how far lists were scrolled.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::cues;
use super::panes::Panes;
use super::unnamed_pagers::UnnamedPagers;
use crate::model::{Id, Knowledge, Lane, Mse, PageId, Purpose, StateId, Step, StepId, WidgetRef};
use crate::screen::{Role, Verb, Widget, short_hash};

/// An item's name is among the first texts of its page.
const MAX_HEADINGS: usize = 4;

/// A page as shown for one item: the page of a channel has a place for each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub page: PageId,
    /// A hash of the heading and the item shown, or for a dialog, of the place beneath it.
    pub subject: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    pub from: Option<Place>,
    pub to: Option<Place>,
    /// It led back to where the page was opened from, so it may lead elsewhere another time.
    pub returned: bool,
    /// The step that opened the page that this step was taken on.
    pub opener: Option<StepId>,
    /// A field on that page had been typed into since.
    pub filled: bool,
    /// Each start of the app, on any device, has a higher number.
    pub process: u32,
}

#[derive(Clone, Copy)]
struct Frame {
    place: Place,
    state: StateId,
    opener: StepId,
    filled: bool,
}

/// The last row in view of a list that may go on.
#[derive(Clone, Copy, Debug)]
pub struct Fold {
    pub row: WidgetRef,
    /// The last step that scrolled on from it.
    pub scrolled: Option<StepId>,
    /// Nothing follows it.
    pub at_end: bool,
}

/// Where one device stands.
#[derive(Default)]
struct Position {
    stack: Vec<Frame>,
    process: u32,
    /// The state and the place that its last step led to.
    last: Option<StateId>,
    here: Option<Place>,
    /// Nothing but a login has followed the last launch.
    is_starting: bool,
}

#[derive(Default)]
pub struct Trail {
    pub pagers: UnnamedPagers,
    pub panes: Panes,
    focus: Lane,
    /// That of the lane in focus, and those of the others.
    own: Position,
    others: HashMap<Lane, Position>,
    marks: Vec<Mark>,
    places: HashMap<StateId, Place>,
    tops: HashSet<StateId>,
    ends: HashSet<StateId>,
    folds: HashMap<PageId, BTreeMap<String, Fold>>,
    /// Tabs and the bars around them, by location and key, with the last step that used each.
    shared: HashMap<(String, String), StepId>,
    /// The labels of the rows that opened each page and then showed on it.
    items: HashMap<PageId, HashSet<String>>,
    processes: u32,
    start: Option<Place>,
}

impl Trail {
    pub fn focus_on(&mut self, lane: Lane) {
        if lane != self.focus {
            let own = self.others.remove(&lane).unwrap_or_default();
            self.others.insert(std::mem::replace(&mut self.focus, lane), std::mem::replace(&mut self.own, own));
            self.panes.focus = lane;
        }
    }

    fn begin_process(&mut self) {
        self.processes += 1;
        self.own.process = self.processes;
        self.own.stack.clear();
    }

    pub fn add(&mut self, knowledge: &Knowledge, step: &Step) {
        let verb = step.action.verb;
        self.focus_on(knowledge.lane_of(step.id));
        self.panes.add(knowledge, step);
        if matches!(verb, Verb::Restart | Verb::Wipe) {
            self.begin_process();
        } else if let Some(from) = step.from.filter(|from| Some(*from) != self.own.last) {
            // A recording lacks some steps.
            self.enter(knowledge, from, step.id, None);
        }
        let before =
            self.own.stack.last().copied().filter(|_| step.from.is_some_and(|from| knowledge.page_of(from).is_some()));
        let mut mark = Mark {
            from: before.map(|frame| frame.place),
            opener: before.map(|frame| frame.opener),
            filled: before.is_some_and(|frame| frame.filled),
            process: self.own.process,
            ..Mark::default()
        };
        let role = knowledge.target_of(step).map(|at| knowledge.widget(at).role);
        let same_page = mark.from.is_some_and(|from| Some(from.page) == knowledge.page_of(step.to));
        let in_place =
            same_page && (verb.is_scroll() || matches!(role, Some(Role::Input | Role::Switch | Role::Radio)));
        if step.crash.is_some() {
            self.begin_process();
        }
        if !in_place || self.own.stack.is_empty() {
            mark.returned =
                self.enter(knowledge, step.to, step.id, knowledge.target_of(step).map(|at| knowledge.widget(at)));
        }
        if let Some(top) = self.own.stack.last_mut().filter(|_| knowledge.page_of(step.to).is_some()) {
            top.filled |= verb == Verb::Input && same_page;
            mark.to = Some(top.place);
            self.places.entry(step.to).or_insert(top.place);
        }
        // The login is no part of the way: the app starts where that ends, and Back does not return through it.
        let logs_in = step.purpose == Purpose::Setup;
        if let Some(top) = self.own.stack.iter().rposition(|it| logs_in && !knowledge.pages[it.place.page].overlay) {
            self.own.stack.drain(..top);
        }
        self.own.is_starting = matches!(verb, Verb::Restart | Verb::Wipe) || (self.own.is_starting && logs_in);
        let opened = mark.to.filter(|to| !knowledge.pages[to.page].overlay);
        if opened.is_some() && (self.start.is_none() || (self.own.stack.len() == 1 && self.own.is_starting)) {
            self.start = opened;
        }
        if let Some(at) = knowledge.target_of(step).filter(|_| verb == Verb::Tap && mark.from != mark.to) {
            self.shared.extend(self.shared_key(knowledge, at).map(|key| (key, step.id)));
        }
        self.note_scrolling(knowledge, step, mark);
        self.pagers.add(knowledge, step);
        self.marks.push(mark);
        (self.own.last, self.own.here) = (Some(step.to), mark.to);
    }

    /// Moves the stack to a state, and tells whether that was a return.
    fn enter(&mut self, knowledge: &Knowledge, state: StateId, step: StepId, used: Option<&Widget>) -> bool {
        let Some(page) = knowledge.page_of(state) else { return false };
        let is_overlay = |frame: &Frame| knowledge.pages[frame.place.page].overlay;
        let screen = knowledge.screen(state);
        let host = self.own.stack.iter().rev().find(|frame| !is_overlay(frame)).map(|frame| frame.place);
        let by_tab = used.is_some_and(|widget| widget.role == Role::Tab);
        let arrives = self.own.stack.last().is_some_and(|top| top.place.page != page && !is_overlay(top));
        let named =
            used.filter(|row| arrives && row.role == Role::Button && !screen.overlay && !by_tab).map(|row| &row.label);
        let named =
            named.filter(|label| screen.with_role(Role::Text).take(MAX_HEADINGS).any(|text| text.label == **label));
        self.items.entry(page).or_default().extend(named.cloned());
        let place = self.place(knowledge, state, page, host);
        self.places.entry(state).or_insert(place);
        // A row that names a page opens it anew, even if it is open further down.
        if let Some(depth) = self.own.stack.iter().rposition(|frame| frame.place == place).filter(|_| named.is_none()) {
            let closed = self.own.stack.split_off(depth + 1);
            return !closed.is_empty() && !by_tab && closed.iter().filter(|frame| !is_overlay(frame)).count() <= 1;
        }
        let in_panes = self.panes.has(knowledge, state);
        // A menu closes when its item opens something, and a tab takes the place of the one before.
        let sideways = |frame: &Frame| {
            // Back passes over what opened in a pane.
            let replaces = by_tab || (in_panes && !is_overlay(frame));
            replaces && knowledge.pages[frame.place.page].location == knowledge.pages[page].location
        };
        if self.own.stack.pop_if(|top| sideways(top)).is_none() {
            let has_fields = |frame: &Frame| frame.filled && screen.overlay;
            while self.own.stack.pop_if(|top| is_overlay(top) && !has_fields(top)).is_some() {}
        }
        self.own.stack.push(Frame { place, state, opener: step, filled: false });
        false
    }

    fn place(&self, knowledge: &Knowledge, state: StateId, page: PageId, host: Option<Place>) -> Place {
        let screen = knowledge.screen(state);
        if screen.overlay {
            return Place { page, subject: host.map_or(0, |host| host.subject) };
        }
        // "Queue (3)" is the queue still.
        let heading = self.panes.first_heading(&screen.title);
        let heading = heading.split_once(" (").map_or(heading, |(name, _)| name);
        let is_item = |text: &&Widget| {
            text.label != screen.title && self.items.get(&page).is_some_and(|items| items.contains(&text.label))
        };
        let item = screen.with_role(Role::Text).take(MAX_HEADINGS).find(is_item);
        let place = Place { page, subject: short_hash([heading, item.map_or("", |item| &item.label)]) };
        // The item's name may have been scrolled away.
        let open = self
            .own
            .stack
            .iter()
            .rfind(|frame| frame.place.page == page)
            .filter(|frame| knowledge.screen(frame.state).title == screen.title);
        open.filter(|_| item.is_none()).map_or(place, |frame| frame.place)
    }

    /// The place that a step would lead to if it were taken from another.
    pub fn destination(&self, knowledge: &Knowledge, step: StepId, from: Place) -> Option<Place> {
        let to = self.mark(step).to?;
        Some(if knowledge.pages[to.page].overlay { Place { subject: from.subject, ..to } } else { to })
    }

    fn note_scrolling(&mut self, knowledge: &Knowledge, step: &Step, mark: Mark) {
        let verb = step.action.verb;
        let stopped = step.at_end || step.from == Some(step.to);
        let at_top = match verb {
            Verb::ScrollUp => stopped,
            Verb::ScrollDown => false,
            _ if mark.from == mark.to => step.from.is_some_and(|from| self.tops.contains(&from)),
            _ => !mark.returned && verb != Verb::Resume,
        };
        self.tops.extend(at_top.then_some(step.to));
        let still_at_end = !matches!(verb, Verb::ScrollDown | Verb::ScrollUp)
            && step.from.is_some_and(|from| {
                self.ends.contains(&from)
                    && last_row(knowledge, from).map(|it| it.0) == last_row(knowledge, step.to).map(|it| it.0)
            });
        self.ends.extend(((verb == Verb::ScrollDown && stopped) || still_at_end).then_some(step.to));
        let scrolled_from = step.from.filter(|_| verb == Verb::ScrollDown);
        for (state, scrolled) in scrolled_from.map(|from| (from, Some(step.id))).into_iter().chain([(step.to, None)]) {
            if let Some(((key, row), page)) = last_row(knowledge, state).zip(knowledge.page_of(state)) {
                let folds = self.folds.entry(page).or_default();
                let fold = folds.entry(key.to_owned()).or_insert(Fold { row, scrolled: None, at_end: false });
                fold.scrolled = fold.scrolled.max(scrolled);
                fold.at_end |= self.ends.contains(&state);
            }
        }
    }

    pub fn mark(&self, step: StepId) -> Mark {
        self.marks[step.index()]
    }

    /// The place that the device is at. None outside the app.
    pub fn here(&self) -> Option<Place> {
        self.own.here
    }

    /// Where the app last started.
    pub fn start(&self) -> Option<Place> {
        self.start
    }

    /// Whether a field has been typed into since this page was opened.
    pub fn filled_here(&self) -> bool {
        self.own.stack.last().is_some_and(|frame| frame.filled)
    }

    /// What Back is expected to lead through, from here down.
    pub fn stack(&self) -> impl Iterator<Item = Place> {
        self.own.stack.iter().rev().map(|frame| frame.place)
    }

    /// Where a state was first seen.
    pub fn place_of(&self, state: StateId) -> Option<Place> {
        self.places.get(&state).copied()
    }

    /// Where a widget of an MSE is used. A menu looks the same over every item, so the step that changed it knows best.
    pub fn place_of_use(&self, knowledge: &Knowledge, mse: &Mse, widget: WidgetRef) -> Option<Place> {
        let used = mse.trigger.last().and_then(|step| self.marks.get(step.index())?.from);
        used.filter(|place| place.page == knowledge.page_at(widget.state)).or_else(|| self.place_of(widget.state))
    }

    /// The last step that used this very widget, on whichever tab.
    pub fn used_on_any_tab(&self, knowledge: &Knowledge, at: WidgetRef) -> Option<StepId> {
        self.shared.get(&self.shared_key(knowledge, at)?).copied()
    }

    fn shared_key(&self, knowledge: &Knowledge, at: WidgetRef) -> Option<(String, String)> {
        let (state, widget) = (&knowledge.states[at.state], knowledge.widget(at));
        if self.panes.has(knowledge, at.state) {
            // A sidebar stands at one spot on all its pages.
            let is_fixed = widget.group.is_none() && !cues::is_confirm(widget) && !cues::is_way_back(widget);
            return is_fixed.then(|| (widget.bounds.left.to_string(), widget.key.clone()));
        }
        let on_every_tab = !state.screen.tab.is_empty() && !widget.in_list && widget.group.is_none() && !widget.up;
        on_every_tab.then(|| (state.location.clone(), widget.key.clone()))
    }

    pub fn at_top(&self, state: StateId) -> bool {
        self.tops.contains(&state)
    }

    pub fn at_end(&self, state: StateId) -> bool {
        self.ends.contains(&state)
    }

    pub fn folds(&self, page: PageId) -> impl Iterator<Item = Fold> {
        self.folds.get(&page).into_iter().flat_map(|folds| folds.values().copied())
    }
}

/// The last widget in view of a list that scrolls up and down.
fn last_row(knowledge: &Knowledge, state: StateId) -> Option<(&str, WidgetRef)> {
    let screen = knowledge.screen(state);
    let list = &screen.widgets[screen.main_list()?];
    let tall = list.bounds.height() * 3 > list.bounds.width();
    let widget =
        screen.widgets.iter().rposition(|widget| widget.in_list && !widget.key.contains('~')).filter(|_| tall)?;
    Some((&screen.widgets[widget].key, WidgetRef { state, widget }))
}
