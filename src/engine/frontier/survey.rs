//! The rules for what each kind of widget still has to offer.

use super::{Frontier, Gamble, Task, Tier};
use crate::analysis::cluster::sorted_dice;
use crate::analysis::cues;
use crate::analysis::trail::Place;
use crate::analysis::vocabulary::Sense;
use crate::engine::executor::Executor;
use crate::model::{Move, MseKind, MseValue, Purpose, StateId, Step, StepId, WidgetRef};
use crate::reason::View;
use crate::screen::{Kind, Role, Verb, Widget};

/// The most rows of one kind that are opened once they stop bringing anything.
const MAX_DULL_ROWS: usize = 6;
/// The most places on one page to scroll on from. A feed has no end.
const MAX_FOLDS: usize = 10;
const MAX_SUBMITS: usize = 4;
const MANY_CELLS: usize = 24;

/// The order of work on a page: what stays on it comes before what may leave it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    EmptyForm,
    Field,
    Tick,
    Slide,
    Submit,
    Press,
    Scroll,
    Tab,
}

pub type Offer = (Tier, Turn, Task);

pub struct Survey<'a> {
    pub frontier: &'a Frontier,
    pub executor: &'a Executor,
    pub view: View<'a>,
    pub place: Place,
}

impl Survey<'_> {
    /// The times that a move has been made in this round.
    pub(super) fn tries(&self, verb: Verb, key: &str) -> &[StepId] {
        let steps =
            self.view.knowledge.graph[self.place.page].edges.get(&Move::new(verb, key)).map_or(&[][..], Vec::as_slice);
        &steps[steps.partition_point(|step| *step < self.frontier.since)..]
    }

    fn has_panes(&self, at: WidgetRef) -> bool {
        self.view.insight.trail.panes.has(self.view.knowledge, at.state)
    }

    pub(super) fn offer(&self, tier: Tier, turn: Turn, verb: Verb, at: WidgetRef) -> Offer {
        (tier, turn, Task { place: self.place, verb, at, fill: false, gamble: None })
    }

    fn gamble(&self, gamble: Gamble, turn: Turn, verb: Verb, at: WidgetRef) -> Offer {
        (
            self.executor.crew.winnings.tier_of(gamble),
            turn,
            Task { place: self.place, verb, at, fill: false, gamble: Some(gamble) },
        )
    }

    pub fn tasks(&self, at: WidgetRef) -> impl Iterator<Item = Offer> {
        let knowledge = self.view.knowledge;
        let (screen, widget) = (knowledge.screen(at.state), knowledge.widget(at));
        let untried = |verb: Verb| self.tries(verb, &widget.key).is_empty();
        let known_held = self.executor.held_record(at).is_some() && self.executor.is_held(at);
        let first = match widget.role {
            Role::Button if widget.disabled && !known_held && untried(Verb::Tap) => self.once_filled(at),
            _ if widget.disabled || known_held || widget.kind == Kind::PickerPart => None,
            Role::Input if untried(Verb::Input) => Some(self.offer(Tier::Fresh, Turn::Field, Verb::Input, at)),
            Role::Input
                if untried(Verb::Enter) && Sense::Search.within(&format!("{} {}", knowledge.label(at), widget.id)) =>
            {
                let (tier, turn, task) = self.offer(Tier::Fresh, Turn::Submit, Verb::Enter, at);
                Some((tier, turn, Task { fill: !self.has_panes(at), ..task }))
            }
            Role::Input if untried(Verb::Enter) && cues::confirm_button(screen).is_none() => {
                Some(self.gamble(Gamble::Enter, Turn::Submit, Verb::Enter, at))
            }
            Role::Switch => self.switch(at),
            Role::Radio => self.radio(at),
            Role::Tab if !widget.on => self.tab(at),
            Role::Slider => self.slider(at),
            Role::List if widget.kind.is_sideways() => self.pager(at),
            Role::List if untried(Verb::ScrollRight) && !self.has_panes(at) => self.swipe(at),
            Role::Button => self.button(at),
            _ => None,
        };
        let long = widget.long_press && !widget.disabled && !known_held && untried(Verb::LongPress);
        let long = long && self.row_tries(at, Verb::LongPress).is_empty();
        let offers =
            first.into_iter().chain(long.then(|| self.gamble(Gamble::LongPress, Turn::Press, Verb::LongPress, at)));
        offers.map(|offer| self.unless_shared(offer))
    }

    /// What stands on many pages would otherwise be tried on each of them.
    fn unless_shared(&self, (tier, turn, task): Offer) -> Offer {
        let used = self.view.insight.trail.panes.used_elsewhere(self.view.knowledge, task.verb, task.at);
        if used.is_none_or(|step| step < self.frontier.since) {
            return (tier, turn, task);
        }
        let gamble = Gamble::SharedPane;
        (tier.max(self.executor.crew.winnings.tier_of(gamble)), Turn::Tab, Task { gamble: Some(gamble), ..task })
    }

    /// A dialog that opens unasked, such as a plea for a rating, hides the tab that was tapped. So that gets another try.
    fn tab(&self, at: WidgetRef) -> Option<Offer> {
        let (knowledge, trail) = (self.view.knowledge, &self.view.insight.trail);
        let (screen, tries) = (knowledge.screen(at.state), self.tries(Verb::Tap, &knowledge.widget(at).key));
        let elsewhere = trail.used_on_any_tab(knowledge, at).filter(|step| *step >= self.frontier.since);
        let was_hidden = |step: &StepId| knowledge.screen(knowledge.steps[*step].to).overlay && !screen.overlay;
        // A page of panes may never run out of work, and its tabs are to be seen before that work changes them.
        let turn = if self.has_panes(at) { Turn::Slide } else { Turn::Tab };
        (tries.len() < 2 && tries.iter().chain(&elsewhere).all(was_hidden))
            .then(|| self.offer(Tier::Fresh, turn, Verb::Tap, at))
    }

    /// A switch is left flipped, so that what it unlocks is met on the way.
    fn switch(&self, at: WidgetRef) -> Option<Offer> {
        let (knowledge, insight) = (self.view.knowledge, self.view.insight);
        let key = &knowledge.widget(at).key;
        let tries = self.tries(Verb::Tap, key);
        // Once a plan or the tester has set it, its value is their business.
        let tries =
            if tries.iter().any(|step| matches!(knowledge.steps[*step].purpose, Purpose::Mutate | Purpose::Manual)) {
                usize::MAX
            } else {
                tries.len()
            };
        let Some(mse) = insight.controls.find(knowledge, &insight.trail, self.place, key) else {
            let is_first = tries == 0 && self.row_tries(at, Verb::Tap).len() < MAX_DULL_ROWS;
            return is_first.then(|| self.offer(Tier::Similar, Turn::Tick, Verb::Tap, at));
        };
        let flipped = insight.values.now(mse.id) != Some(0);
        match tries {
            0 => Some(self.offer(Tier::Fresh, Turn::Tick, Verb::Tap, at)),
            1 if flipped && self.frontier.since == StepId(0) => {
                Some(self.gamble(Gamble::ToggleBack, Turn::Tick, Verb::Tap, at))
            }
            2 if !flipped && insight.values.persists(mse.id) != Some(false) => {
                Some(self.offer(Tier::Fresh, Turn::Tick, Verb::Tap, at))
            }
            _ => None,
        }
    }

    fn radio(&self, at: WidgetRef) -> Option<Offer> {
        let (knowledge, insight) = (self.view.knowledge, self.view.insight);
        let widget = knowledge.widget(at);
        let mse = insight.controls.find(knowledge, &insight.trail, self.place, &widget.key)?;
        let tried = |value: &MseValue| {
            value.setter.is_some_and(|option| !self.tries(Verb::Tap, &knowledge.widget(option).key).is_empty())
        };
        let is_it = |value: &MseValue| value.setter.is_some_and(|option| knowledge.widget(option).key == widget.key);
        let index =
            if widget.kind == Kind::Dial { mse.values.iter().position(is_it) } else { mse.value(&widget.label) };
        let index = index.filter(|index| !tried(&mse.values[*index]))?;
        let count = mse.values.iter().filter(|value| tried(value)).count();
        match index {
            _ if widget.on || insight.values.now(mse.id) == Some(index) => None,
            // A picker's OK is pressed once a round, so its other values are left to the plans.
            _ if widget.kind == Kind::Dial && (count > 0 || index == 0) => None,
            0 => Some(self.offer(Tier::Similar, Turn::Tick, Verb::Tap, at)),
            _ if count == 0 => Some(self.offer(Tier::Fresh, Turn::Tick, Verb::Tap, at)),
            // One choice a round is enough once each has been had.
            _ if count >= MAX_DULL_ROWS || mse.values[index].seen => None,
            _ => Some(self.gamble(Gamble::OtherOption, Turn::Press, Verb::Tap, at)),
        }
    }

    fn button(&self, at: WidgetRef) -> Option<Offer> {
        let (knowledge, insight) = (self.view.knowledge, self.view.insight);
        let (screen, widget) = (knowledge.screen(at.state), knowledge.widget(at));
        let tries = self.tries(Verb::Tap, &widget.key);
        let verdict = self.frontier.verdict(self.executor, at);
        let press = |tier: Tier| self.offer(tier, Turn::Press, Verb::Tap, at);
        if verdict.confirms && !verdict.takes_away && screen.has(Role::Input) {
            return self.submit(at, tries);
        }
        let mse = insight
            .controls
            .find(knowledge, &insight.trail, self.place, &widget.key)
            .filter(|mse| mse.kind == MseKind::Button);
        let undoes =
            mse.filter(|mse| mse.values[0].setter.is_some_and(|setter| knowledge.widget(setter).key == widget.key));
        if let Some(mse) = mse.filter(|mse| {
            undoes.is_none()
                && tries.len() == 1
                && self.executor.plan.is_none()
                && insight.values.now(mse.id) == Some(0)
        }) {
            // It has been flipped there and back, and is left on like a switch.
            return mse.values[1].sign.map(|_| press(Tier::Fresh));
        }
        if self.follows_tool(at)
            && !verdict.risky
            && self.executor.crew.winnings.tier_of(Gamble::Surface) == Tier::Fresh
        {
            return Some(self.gamble(Gamble::Surface, Turn::EmptyForm, Verb::Tap, at));
        }
        if !tries.is_empty() {
            return None;
        }
        let used_elsewhere =
            insight.trail.used_on_any_tab(knowledge, at).is_some_and(|step| step >= self.frontier.since);
        Some(match () {
            () if undoes.is_some() && (self.executor.plan.is_some() || verdict.takes_away) && !verdict.risky => {
                press(Tier::Similar)
            }
            () if undoes.is_some() && !verdict.risky => self.gamble(Gamble::FlipBack, Turn::Press, Verb::Tap, at),
            // Trying it tells the tester that it is held, and costs no event.
            () if verdict.risky && self.executor.is_held(at) => self.offer(Tier::Fresh, Turn::EmptyForm, Verb::Tap, at),
            () if verdict.takes_away && Sense::Drastic.within(&cues::meaning(screen, widget)) => press(Tier::Drastic),
            () if verdict.takes_away => press(Tier::Removal),
            // One Up is like another, but each dialog has a Cancel of its own.
            () if verdict.way_back => {
                press(if screen.overlay && !screen.has(Role::Radio) { Tier::Dull } else { Tier::Similar })
            }
            () if used_elsewhere => self.gamble(Gamble::SharedButton, Turn::Press, Verb::Tap, at),
            () if self.frontier.defers_lasting && verdict.lasts && mse.is_none() => {
                press(self.row_tier(at)?.max(Tier::Lasting))
            }
            () if self.is_one_of_many(at) => press(Tier::Similar),
            () => press(self.row_tier(at)?),
        })
    }

    /// Whether it is a large surface in view, and the last step explored a small button that may have picked a tool.
    fn follows_tool(&self, at: WidgetRef) -> bool {
        let knowledge = self.view.knowledge;
        let (screen, surface) = (knowledge.screen(at.state), knowledge.widget(at));
        let picks_tool = |step: &Step| {
            let Some(tool) = knowledge.target_of(step).map(|tool| knowledge.widget(tool)) else { return false };
            let is_tap = (step.action.verb, step.purpose, tool.role) == (Verb::Tap, Purpose::Explore, Role::Button);
            is_tap
                && step.to == at.state
                && tool.key != surface.key
                && tool.group.is_none()
                && (knowledge.methods == 0 || step.methods_gained() > 0)
                && tool.has_icon_shape()
        };
        cues::is_surface(screen, surface) && knowledge.last_step().is_some_and(picks_tool)
    }

    /// Whether it is a cell of a palette or the like: the last few tries among many buttons of its size brought nothing.
    fn is_one_of_many(&self, at: WidgetRef) -> bool {
        let knowledge = self.view.knowledge;
        let (screen, widget) = (knowledge.screen(at.state), knowledge.widget(at));
        let size = |it: &Widget| (it.role, it.bounds.width(), it.bounds.height());
        let cells = || screen.widgets.iter().filter(|other| size(other) == size(widget));
        if !screen.is_crowded() || cells().count() < MANY_CELLS {
            return false;
        }
        let mut tries: Vec<StepId> =
            cells().filter_map(|cell| self.tries(Verb::Tap, &cell.key).first().copied()).collect();
        tries.sort();
        let was_dull = |step: &StepId| {
            let mark = self.view.insight.trail.mark(*step);
            knowledge.steps[*step].methods_gained() == 0 && mark.from == mark.to
        };
        tries.last_chunk::<3>().is_some_and(|last| last.iter().all(was_dull))
    }

    /// A submit button that was seen to work while its form was filled in, and has not been pressed yet.
    fn once_filled(&self, at: WidgetRef) -> Option<Offer> {
        let (knowledge, trail) = (self.view.knowledge, &self.view.insight.trail);
        let (verdict, key) = (self.frontier.verdict(self.executor, at), &knowledge.widget(at).key);
        let typing = knowledge.graph[self.place.page].edges.iter().filter(|(action, _)| action.verb == Verb::Input);
        let enabled_it = |step: &StepId| {
            trail.mark(*step).to == Some(self.place)
                && knowledge.screen(knowledge.steps[*step].to).widget(key).is_some_and(|button| !button.disabled)
        };
        let is_due = verdict.confirms && !verdict.takes_away && typing.flat_map(|(_, steps)| steps).any(enabled_it);
        let (tier, turn, task) = self.offer(
            if self.frontier.defers_lasting { Tier::Lasting } else { Tier::Fresh },
            Turn::Submit,
            Verb::Tap,
            at,
        );
        is_due.then_some((tier, turn, Task { fill: true, ..task }))
    }

    /// A form is tried empty, then filled, and with other values while the app refuses them.
    fn submit(&self, at: WidgetRef, tries: &[StepId]) -> Option<Offer> {
        let (knowledge, trail) = (self.view.knowledge, &self.view.insight.trail);
        let untouched = tries.is_empty() && !(trail.here() == Some(self.place) && trail.filled_here());
        // A value that the tester has taught is worth new tries.
        let typing = knowledge.graph[self.place.page].edges.iter().filter(|(action, _)| action.verb == Verb::Input);
        let taught =
            typing.flat_map(|(_, steps)| steps).filter(|step| knowledge.steps[**step].purpose == Purpose::Manual).max();
        let tries = &tries[tries.partition_point(|step| Some(step) < taught)..];
        let filled: Vec<&StepId> = tries.iter().filter(|step| trail.mark(**step).filled).collect();
        if untouched
            && self.frontier.since == StepId(0)
            && self.executor.crew.winnings.tier_of(Gamble::EmptyForm) == Tier::Fresh
        {
            return Some(self.gamble(Gamble::EmptyForm, Turn::EmptyForm, Verb::Tap, at));
        }
        let faulted = |step: &&StepId| {
            cues::refusal(knowledge.screen(knowledge.steps[**step].to)).is_some_and(cues::is_about_input)
        };
        let tier = if self.frontier.defers_lasting { Tier::Lasting } else { Tier::Fresh };
        let (tier, turn, task) = self.offer(tier, Turn::Submit, Verb::Tap, at);
        let pending = filled.iter().all(faulted)
            && filled.len() < MAX_SUBMITS
            && tries.iter().filter(|step| knowledge.steps[**step].purpose == Purpose::Explore).count()
                < MAX_SUBMITS + 2;
        pending.then_some((tier, turn, Task { fill: true, ..task }))
    }

    /// The first try of each row of the widget's kind, oldest first.
    fn row_tries(&self, at: WidgetRef, verb: Verb) -> Vec<StepId> {
        let knowledge = self.view.knowledge;
        let Some(group) = knowledge.widget(at).group else { return Vec::new() };
        let node = &knowledge.graph[self.place.page];
        let is_row =
            |key: &String| node.candidates.get(key).is_some_and(|row| knowledge.widget(row.first).group == Some(group));
        let rows = node.edges.keys().filter(|action| action.verb == verb && is_row(&action.key));
        let mut tries: Vec<StepId> = rows.filter_map(|action| self.tries(verb, &action.key).first().copied()).collect();
        tries.sort();
        tries
    }

    /// Rows of content lead to one page, and rows of a menu each to their own. Two that came out alike tell which.
    fn row_tier(&self, at: WidgetRef) -> Option<Tier> {
        let knowledge = self.view.knowledge;
        let tries = self.row_tries(at, Verb::Tap);
        let repeats = |index: usize| {
            let step = &knowledge.steps[tries[index]];
            let earlier = || tries[..index].iter().map(|step| &knowledge.steps[*step]);
            let same_page = earlier().any(|other| knowledge.page_of(other.to) == knowledge.page_of(step.to));
            let laid_out_alike = |other: &Step| {
                sorted_dice(&knowledge.screen(other.to).structure, &knowledge.screen(step.to).structure) > 0.95
            };
            let never_paid = |id: &StepId| knowledge.steps[*id].methods_gained() == 0;
            let all_tries = knowledge.move_of(step).and_then(|(page, action)| knowledge.graph[page].edges.get(&action));
            let opens_page = knowledge
                .page_of(step.to)
                .is_some_and(|page| page != self.place.page && !knowledge.pages[page].overlay);
            let is_twin = knowledge.methods > 0 && opens_page && earlier().any(laid_out_alike);
            all_tries.into_iter().flatten().all(never_paid)
                && ((same_page && (opens_page || knowledge.methods > 0 || tries.len() > 8)) || is_twin)
        };
        let dull = (1..tries.len()).filter(|index| repeats(*index)).count();
        let varied = tries.len() - dull;
        match dull {
            _ if dull < varied || dull == 0 || knowledge.pages[self.place.page].overlay && dull < 3 => {
                Some(Tier::Fresh)
            }
            _ if dull < MAX_DULL_ROWS => Some(Tier::Similar),
            _ => None,
        }
    }

    pub fn scroll(&self, in_view: Option<StateId>) -> Option<Offer> {
        let (knowledge, trail) = (self.view.knowledge, &self.view.insight.trail);
        let done = trail
            .folds(self.place.page)
            .filter(|fold| fold.scrolled.is_some_and(|step| step >= self.frontier.since))
            .count();
        let open = trail.folds(self.place.page).filter(|fold| {
            fold.scrolled.is_none_or(|step| step < self.frontier.since) && !fold.at_end && done < MAX_FOLDS
        });
        let here =
            |row: &WidgetRef| knowledge.pages[self.place.page].overlay || trail.place_of(row.state) == Some(self.place);
        let rows = open.map(|fold| fold.row).filter(here);
        let visible = |row: WidgetRef| {
            in_view.and_then(|state| {
                Some(WidgetRef { state, widget: knowledge.screen(state).position(&knowledge.widget(row).key)? })
            })
        };
        let row = rows.map(|row| visible(row).unwrap_or(row)).max_by_key(|row| Some(row.state) == in_view)?;
        // More of a list whose rows are all alike is seldom new, but what follows the list may be.
        let is_more_of_the_same =
            knowledge.widget(row).group.is_some() && done >= 2 && self.row_tier(row) != Some(Tier::Fresh);
        Some(self.offer(
            if is_more_of_the_same { Tier::Similar } else { Tier::Fresh },
            Turn::Scroll,
            Verb::ScrollDown,
            row,
        ))
    }
}
