//! What each MSE's value was after each step, as far as can be told.
//!
//! A false belief would rule out a true cause for good, so a surprise turns the doubtful stretch into "unknown".

use super::controls::{self, Controls, is_one_way};
use super::cues;
use super::trail::{Mark, Trail};
use crate::model::{Id, Knowledge, Mse, MseId, MseKind, Purpose, Step, StepId};
use crate::screen::{Role, Screen, Verb};

/// An index into an MSE's values. None is unknown.
pub type Value = Option<usize>;

#[derive(Clone, Default)]
struct History {
    /// Each value with the step that brought it. Before the first, it had the value that it was first seen with.
    changes: Vec<(StepId, Value)>,
    /// The last step that set it or showed it.
    known_at: Option<StepId>,
    /// It has kept a changed value while its page was closed.
    kept: bool,
    /// It has kept one through a restart.
    stored: bool,
    /// It went back by itself when its page was closed, or when the app restarted.
    forgets_on_leaving: bool,
    forgets_on_restart: bool,
    /// Its page has been left since it was set.
    left: bool,
    /// Ticked in a dialog that has yet to be accepted.
    pending: Value,
}

impl History {
    fn at(&self, step: StepId) -> Value {
        let count = self.changes.partition_point(|(since, _)| *since <= step);
        count.checked_sub(1).map_or(Some(0), |last| self.changes[last].1)
    }

    fn now(&self) -> Value {
        self.changes.last().map_or(Some(0), |(_, value)| *value)
    }

    fn set(&mut self, step: StepId, value: Value) {
        self.changes.pop_if(|(since, _)| *since == step);
        if self.now() != value {
            self.changes.push((step, value));
            self.left = false;
        }
    }

    /// Takes in a value that this step set or showed.
    fn learn(&mut self, step: StepId, value: Value) {
        self.set(step, value);
        self.known_at = Some(step);
    }

    /// It shows a value that has no name. Unless this step gave it that, it may have had it for a while.
    fn lose_track(&mut self, step: StepId, just_now: bool) {
        if !just_now && self.now().is_some() {
            self.doubt(None);
        }
        self.pending = None;
        self.learn(step, None);
    }

    fn lost_on_restart(&self) -> bool {
        self.forgets_on_restart && !self.stored
    }

    /// Forgets what was believed after `since`, or after it was last known if that is later.
    fn doubt(&mut self, since: Option<StepId>) {
        let first = StepId(self.known_at.max(since).map_or(0, |step| step.0 + 1));
        self.changes.retain(|(step, _)| *step < first);
        self.changes.push((first, None));
    }
}

/// What is set in such a dialog counts only once it is accepted.
fn waits_for_answer(screen: &Screen) -> bool {
    screen.overlay && cues::confirm_button(screen).is_some()
}

#[derive(Default)]
pub struct Values {
    histories: Vec<History>,
    /// Counts the steps that changed a value.
    pub changes: u64,
}

impl Values {
    pub fn now(&self, mse: MseId) -> Value {
        self.histories.get(mse.index()).map_or(Some(0), History::now)
    }

    /// The value after a step.
    pub fn at(&self, mse: MseId, step: StepId) -> Value {
        self.histories.get(mse.index()).map_or(Some(0), |history| history.at(step))
    }

    pub fn changed_at(&self, mse: MseId) -> impl Iterator<Item = StepId> {
        self.histories.get(mse.index()).into_iter().flat_map(|history| history.changes.iter().map(|(step, _)| *step))
    }

    /// Whether a changed value outlived leaving the page. None until that has been seen either way.
    pub fn persists(&self, mse: MseId) -> Option<bool> {
        let history = self.histories.get(mse.index())?;
        (history.kept || history.forgets_on_leaving || history.forgets_on_restart).then_some(history.kept)
    }

    /// Whether it has gone back to its first value by itself, as a filter does.
    pub fn is_fickle(&self, mse: MseId) -> bool {
        self.persists(mse) == Some(false) || self.lost_on_restart(mse)
    }

    pub fn lost_on_restart(&self, mse: MseId) -> bool {
        self.histories.get(mse.index()).is_some_and(History::lost_on_restart)
    }

    /// Takes in a step, and returns the MSEs whose values it touched.
    pub fn add(&mut self, knowledge: &Knowledge, trail: &Trail, controls: &Controls, step: &Step) -> Vec<MseId> {
        self.histories.resize_with(knowledge.mses.len(), History::default);
        let mark = trail.mark(step.id);
        let pages = mark.from.into_iter().chain(mark.to.filter(|to| Some(to.page) != mark.from.map(|from| from.page)));
        let touched: Vec<MseId> = pages.flat_map(|place| controls.on_page(place.page)).copied().collect();
        let before: Vec<Value> = touched.iter().map(|mse| self.now(*mse)).collect();
        let after_warm_up =
            step.id.index().checked_sub(1).is_some_and(|last| knowledge.steps[StepId::from_index(last)].events == 0);
        if step.from.is_none() && step.events > 0 && after_warm_up {
            // The warm-up may have been on another phone.
            self.histories
                .iter_mut()
                .filter(|history| history.now() != Some(0))
                .for_each(|history| history.set(step.id, None));
        }
        if step.from.is_none() && step.purpose == Purpose::Reproduce {
            // So may a replay, and nothing has been read on it yet.
            self.histories.iter_mut().for_each(|history| history.learn(step.id, None));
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
                        self.histories[mse.id.index()].lose_track(step.id, used || mark.from == mark.to);
                    }
                    _ => {}
                }
            }
        }
        if mark.from != mark.to {
            for mse in mark.from.map_or(&[][..], |from| controls.on_page(from.page)) {
                let on_own_page = mark.to.is_some_and(|to| to.page == knowledge.mse_page(*mse));
                // Only a page that was closed can forget: one that was covered keeps its widgets as they were.
                self.histories[mse.index()].left |= (mark.returned || step.action.verb.is_launch()) && !on_own_page;
            }
        }
        let changed = touched.iter().zip(before).any(|(mse, before)| self.now(*mse) != before);
        self.changes += u64::from(changed || step.action.verb == Verb::Wipe);
        touched
    }

    fn restart(&mut self, step: &Step) {
        let wiped = step.action.verb == Verb::Wipe;
        if !wiped && step.action.verb != Verb::Restart && step.crash.is_none() {
            return;
        }
        for history in &mut self.histories {
            (history.pending, history.left) = (None, true);
            if wiped || history.lost_on_restart() {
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
                let history = &mut self.histories[mse.index()];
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
                    self.histories[mse.id.index()].pending = value;
                    return Some(mse.id);
                }
                value
            }
            kind if kind.is_choice() && mark.from != mark.to => mse.values.iter().position(sets),
            MseKind::Button | MseKind::Form => mse.values.iter().position(sets),
            _ => return Some(mse.id),
        };
        let history = &mut self.histories[mse.id.index()];
        history.learn(step.id, value);
        Some(mse.id)
    }

    /// Clear and Remove undo presses, and nothing says which.
    fn take_away(&mut self, knowledge: &Knowledge, step: StepId) {
        for (mse, history) in knowledge.mses.iter().zip(&mut self.histories) {
            if matches!(mse.kind, MseKind::Button | MseKind::Form) && history.now() != Some(0) {
                history.set(step, None);
            }
        }
        self.changes += 1;
    }

    fn take_reading(&mut self, knowledge: &Knowledge, trail: &Trail, mse: &Mse, step: &Step, shown: usize, used: bool) {
        let screen = knowledge.screen(step.to);
        let history = &mut self.histories[mse.id.index()];
        let is_set_in_place = mse.kind.is_choice() || matches!(mse.kind, MseKind::Switch | MseKind::Slider);
        if waits_for_answer(screen) && is_set_in_place && (used || history.pending.is_some()) {
            history.pending = Some(shown);
            return;
        }
        let believed = history.now();
        let known_at = history.known_at;
        let restarted = known_at.is_some_and(|then| trail.mark(then).process != trail.mark(step.id).process);
        let mut data_lost = false;
        if used || believed.is_none() || mse.kind == MseKind::Container {
            // Nothing to be surprised by.
        } else if believed == Some(shown) {
            history.kept |= shown != 0 && history.left;
            history.stored |= shown != 0 && restarted;
        } else {
            let lapsed = shown == 0 && known_at.is_some();
            data_lost = lapsed && history.stored;
            history.forgets_on_restart |= lapsed && restarted;
            history.forgets_on_leaving |= lapsed && !restarted && history.left;
            history.doubt(None);
        }
        history.learn(step.id, Some(shown));
        if data_lost {
            // What was stored is gone, so the rest may be too.
            let changed = self.histories.iter_mut().filter(|other| other.now().is_some_and(|value| value != 0));
            changed.for_each(|other| other.doubt(known_at));
        }
    }
}
