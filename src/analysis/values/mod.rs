//! What each MSE's value was after each step, as far as can be told.
//!
//! A false belief would rule out a true cause for good, so a surprise turns the doubtful stretch into "unknown".

mod history;

use std::collections::HashMap;

use self::history::{Habit, History};
use super::controls::{self, Controls, is_one_way};
use super::cues;
use super::trail::{Mark, Trail};
use crate::model::{Id, Knowledge, Lane, Mse, MseId, MseKind, Purpose, Step, StepId};
use crate::screen::{Role, Screen, Verb};

/// An index into an MSE's values. None is unknown.
pub type Value = Option<usize>;

/// What is set in such a dialog counts only once it is accepted.
fn waits_for_answer(screen: &Screen) -> bool {
    screen.overlay && cues::confirm_button(screen).is_some()
}

/// The values on one device.
#[derive(Default)]
struct Holdings {
    histories: Vec<History>,
    /// Counts the steps that changed a value.
    changes: u64,
    /// Whether it began with data of its own beside other devices, so that its values have to be read. None before its first step.
    is_stranger: Option<bool>,
}

#[derive(Default)]
pub struct Values {
    habits: Vec<Habit>,
    focus: Lane,
    /// Those of the lane in focus, and those of the others.
    own: Holdings,
    others: HashMap<Lane, Holdings>,
    /// By step.
    lanes: Vec<Lane>,
}

impl Values {
    pub fn focus_on(&mut self, lane: Lane) {
        if lane != self.focus {
            let own = self.others.remove(&lane).unwrap_or_default();
            self.others.insert(std::mem::replace(&mut self.focus, lane), std::mem::replace(&mut self.own, own));
        }
    }

    fn history(&self, lane: Lane, mse: MseId) -> Option<&History> {
        if lane == self.focus { &self.own } else { self.others.get(&lane)? }.histories.get(mse.index())
    }

    /// Rises whenever a value changes.
    pub fn changes(&self) -> u64 {
        self.own.changes
    }

    pub fn now(&self, mse: MseId) -> Value {
        self.history(self.focus, mse).map_or(Some(0), History::now)
    }

    pub fn at_first(&self, mse: MseId) -> Value {
        self.history(self.focus, mse).map_or(Some(0), |history| history.first)
    }

    /// The value after a step, on its device.
    pub fn at(&self, mse: MseId, step: StepId) -> Value {
        self.in_lane(self.lane_of(step), mse, step)
    }

    /// The value as a step was taken.
    pub fn before(&self, mse: MseId, step: StepId) -> Value {
        self.in_lane(self.lane_of(step), mse, StepId(step.0.saturating_sub(1)))
    }

    /// The value on one device, once so many steps had been taken on all.
    pub fn in_lane(&self, lane: Lane, mse: MseId, after: StepId) -> Value {
        self.history(lane, mse).map_or(Some(0), |history| history.at(after))
    }

    fn lane_of(&self, step: StepId) -> Lane {
        self.lanes.get(step.index()).copied().unwrap_or(self.focus)
    }

    pub fn changed_at(&self, mse: MseId, lane: Lane) -> impl Iterator<Item = StepId> {
        self.history(lane, mse).into_iter().flat_map(|history| history.changes.iter().map(|(step, _)| *step))
    }

    /// Whether a changed value outlived leaving the page. None until that has been seen either way.
    pub fn persists(&self, mse: MseId) -> Option<bool> {
        let habit = self.habits.get(mse.index())?;
        (habit.kept || habit.forgets_on_leaving || habit.forgets_on_restart).then_some(habit.kept)
    }

    /// Whether it has gone back to its first value by itself, as a filter does.
    pub fn is_fickle(&self, mse: MseId) -> bool {
        self.persists(mse) == Some(false) || self.lost_on_restart(mse)
    }

    pub fn lost_on_restart(&self, mse: MseId) -> bool {
        self.habits.get(mse.index()).is_some_and(Habit::lost_on_restart)
    }

    /// Makes room for a step, and for the MSEs that are new, on every device.
    fn extend(&mut self, knowledge: &Knowledge, step: &Step) {
        self.focus_on(knowledge.lane_of(step.id));
        self.lanes.push(self.focus);
        self.own.is_stranger.get_or_insert_with(|| knowledge.lanes().count() > 1 && step.action.verb != Verb::Wipe);
        self.habits.resize(knowledge.mses.len(), Habit::default());
        for holdings in self.others.values_mut().chain([&mut self.own]) {
            let Some(is_stranger) = holdings.is_stranger else { continue };

            let new = knowledge.mses.iter().skip(holdings.histories.len());
            holdings
                .histories
                .extend(new.map(|mse| History::new((!is_stranger || !shows_its_value(mse)).then_some(0))));
        }
    }

    /// Takes in a step, and returns the MSEs whose values it touched.
    pub fn add(&mut self, knowledge: &Knowledge, trail: &Trail, controls: &Controls, step: &Step) -> Vec<MseId> {
        self.extend(knowledge, step);
        let mark = trail.mark(step.id);
        let pages = mark.from.into_iter().chain(mark.to.filter(|to| Some(to.page) != mark.from.map(|from| from.page)));
        let touched: Vec<MseId> = pages.flat_map(|place| controls.on_page(place.page)).copied().collect();
        let before: Vec<Value> = touched.iter().map(|mse| self.now(*mse)).collect();
        let after_warm_up = || knowledge.before(step.id).is_some_and(|last| last.events == 0);
        if step.from.is_none() && step.events > 0 && after_warm_up() {
            // The warm-up may have been on another phone.
            self.own
                .histories
                .iter_mut()
                .filter(|history| history.now() != Some(0))
                .for_each(|history| history.set(step.id, None));
        }
        if step.from.is_none() && step.purpose == Purpose::Reproduce {
            // So may a replay, and nothing has been read on it yet.
            self.own.histories.iter_mut().for_each(|history| history.learn(step.id, None));
        }
        self.restart(step);
        let used = self.act(knowledge, trail, controls, step, mark);
        if let Some(place) = mark.to {
            for mse in controls.on_page(place.page).iter().map(|id| &knowledge.mses[*id]) {
                // A pager is also turned by the buttons around it, and by itself.
                let used = used == Some(mse.id) || (mse.kind == MseKind::Pager && mark.from == mark.to);
                let is_about = || controls::is_about(knowledge, trail, mse, place);
                match controls::read(knowledge, trail, mse, step.to) {
                    Some(shown) if is_about() => self.take_reading(knowledge, trail, mse, step, shown, used),
                    None if controls::is_off_scale(knowledge, mse, step.to) && is_about() => {
                        self.own.histories[mse.id.index()].lose_track(step.id, used || mark.from == mark.to);
                    }
                    _ => {}
                }
            }
        }
        if mark.from != mark.to {
            for mse in mark.from.map_or(&[][..], |from| controls.on_page(from.page)) {
                let on_own_page = mark.to.is_some_and(|to| to.page == knowledge.mse_page(*mse));
                // Only a page that was closed can forget: one that was covered keeps its widgets as they were.
                self.own.histories[mse.index()].left |= (mark.returned || step.action.verb.is_launch()) && !on_own_page;
            }
        }
        let changed = touched.iter().zip(before).any(|(mse, before)| self.now(*mse) != before);
        self.own.changes += u64::from(changed || step.action.verb == Verb::Wipe);
        touched
    }

    fn restart(&mut self, step: &Step) {
        let wiped = step.action.verb == Verb::Wipe;
        if !wiped && step.action.verb != Verb::Restart && step.crash.is_none() {
            return;
        }
        for (history, habit) in self.own.histories.iter_mut().zip(&self.habits) {
            (history.pending, history.left) = (None, true);
            if wiped || habit.lost_on_restart() {
                history.learn(step.id, Some(0));
            }
        }
    }

    /// What the action itself did, which the next screen may not show.
    fn act(
        &mut self,
        knowledge: &Knowledge,
        trail: &Trail,
        controls: &Controls,
        step: &Step,
        mark: Mark,
    ) -> Option<MseId> {
        let place = mark.from?;
        let target = knowledge
            .target_of(step)
            .filter(|_| matches!(step.action.verb, Verb::Tap | Verb::Input | Verb::Drag | Verb::Enter));
        if mark.from != mark.to {
            let accepted =
                target.is_some_and(|at| step.action.verb != Verb::Enter && !cues::is_way_back(knowledge.widget(at)));
            for mse in controls.on_page(place.page) {
                let history = &mut self.own.histories[mse.index()];
                if let Some(value) = history.pending.take().filter(|_| accepted) {
                    history.learn(step.id, Some(value));
                }
            }
        }
        let at = target?;
        let widget = knowledge.widget(at);
        let refused = cues::refusal(knowledge.screen(step.to)).is_some() || step.crash.is_some() || widget.disabled;
        let Some(mse) = controls.find(knowledge, trail, place, &controls::key_of(step.action.verb, widget)) else {
            let only_asks = mark.to.is_some_and(|to| knowledge.pages[to.page].overlay);
            if cues::takes_away(knowledge.screen(at.state), widget) && !refused && !only_asks {
                self.take_away(knowledge, step.id);
            }
            return None;
        };
        let sets = |value: &crate::model::MseValue| {
            value.setter.is_some_and(|setter| knowledge.widget(setter).key == widget.key)
        };
        let asks = mark.from != mark.to && !mark.returned && mark.to.is_some_and(|to| knowledge.pages[to.page].overlay);
        let value = match mse.kind {
            _ if refused => return Some(mse.id),
            MseKind::Form if !mark.filled || (widget.role == Role::Input && widget.detail.is_empty()) => {
                return Some(mse.id);
            }
            MseKind::Button | MseKind::Switch if asks && !is_one_way(mse) => None,
            // A ticked item may leave a list of those to do.
            MseKind::Switch if mark.from != mark.to || knowledge.screen(step.to).position(&widget.key).is_none() => {
                mse.value(if widget.on { "off" } else { "on" })
            }
            MseKind::Slider => {
                // A tap moves it too, to its middle.
                let percent = step.action.percent().map_or(50, i32::from);
                let value = mse.values.iter().position(|value| value.position == Some(percent));
                if waits_for_answer(knowledge.screen(step.to)) && mark.from == mark.to && value.is_some() {
                    self.own.histories[mse.id.index()].pending = value;
                    return Some(mse.id);
                }
                value
            }
            kind if kind.is_choice() && mark.from != mark.to => mse.values.iter().position(sets),
            MseKind::Button | MseKind::Form => mse.values.iter().position(sets),
            _ => return Some(mse.id),
        };
        let history = &mut self.own.histories[mse.id.index()];
        history.learn(step.id, value);
        Some(mse.id)
    }

    /// Clear and Remove undo presses, and nothing says which.
    fn take_away(&mut self, knowledge: &Knowledge, step: StepId) {
        for (mse, history) in knowledge.mses.iter().zip(&mut self.own.histories) {
            if matches!(mse.kind, MseKind::Button | MseKind::Form) && history.now() != Some(0) {
                history.set(step, None);
            }
        }
        self.own.changes += 1;
    }

    fn take_reading(&mut self, knowledge: &Knowledge, trail: &Trail, mse: &Mse, step: &Step, shown: usize, used: bool) {
        let screen = knowledge.screen(step.to);
        let (history, habit) = (&mut self.own.histories[mse.id.index()], &mut self.habits[mse.id.index()]);

        if waits_for_answer(screen) && shows_its_value(mse) && (used || history.pending.is_some()) {
            history.pending = Some(shown);
            return;
        }
        if !used && history.first.is_none() && history.known_at.is_none() {
            history.first = Some(shown);
        }
        let believed = history.now();
        let known_at = history.known_at;
        let restarted = known_at.is_some_and(|then| trail.mark(then).process != trail.mark(step.id).process);
        let (mut data_lost, is_changed) = (false, shown != 0 && history.first != Some(shown));
        if used || believed.is_none() || mse.kind == MseKind::Container {
            // Nothing to be surprised by.
        } else if believed == Some(shown) {
            habit.kept |= is_changed && history.left;
            habit.stored |= is_changed && restarted;
        } else {
            let lapsed = shown == 0 && known_at.is_some();
            data_lost = lapsed && habit.stored;
            habit.forgets_on_restart |= lapsed && restarted;
            habit.forgets_on_leaving |= lapsed && !restarted && history.left;
            history.doubt(None);
        }
        history.learn(step.id, Some(shown));
        if data_lost {
            // What was stored is gone, so the rest may be too.
            let changed = self.own.histories.iter_mut().filter(|other| other.now().is_some_and(|value| value != 0));
            changed.for_each(|other| other.doubt(known_at));
        }
    }
}

fn shows_its_value(mse: &Mse) -> bool {
    mse.kind.is_choice() || matches!(mse.kind, MseKind::Switch | MseKind::Slider)
}
