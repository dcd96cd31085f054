//! One MSE's value over time on one device, and how the app is seen to keep it.

use super::Value;
use crate::model::StepId;

/// What the app does with a changed value, which is alike on every device.
#[derive(Clone, Copy, Default)]
pub struct Habit {
    /// It has kept a changed value while its page was closed.
    pub kept: bool,
    /// It has kept one through a restart.
    pub stored: bool,
    /// It went back by itself when its page was closed, or when the app restarted.
    pub forgets_on_leaving: bool,
    pub forgets_on_restart: bool,
}

impl Habit {
    pub fn lost_on_restart(&self) -> bool {
        self.forgets_on_restart && !self.stored
    }
}

pub struct History {
    /// Before any change. It is the value that the MSE was first seen with, unless this device may have had another.
    pub first: Value,
    /// Each value with the step that brought it.
    pub changes: Vec<(StepId, Value)>,
    /// The last step that set it or showed it.
    pub known_at: Option<StepId>,
    /// Its page has been left since it was set.
    pub left: bool,
    /// Ticked in a dialog that has yet to be accepted.
    pub pending: Value,
}

impl History {
    pub fn new(first: Value) -> Self {
        Self { first, changes: Vec::new(), known_at: None, left: false, pending: None }
    }

    pub fn at(&self, step: StepId) -> Value {
        let count = self.changes.partition_point(|(since, _)| *since <= step);
        count.checked_sub(1).map_or(self.first, |last| self.changes[last].1)
    }

    pub fn now(&self) -> Value {
        self.changes.last().map_or(self.first, |(_, value)| *value)
    }

    pub fn set(&mut self, step: StepId, value: Value) {
        self.changes.pop_if(|(since, _)| *since == step);
        if self.now() != value {
            self.changes.push((step, value));
            self.left = false;
        }
    }

    /// Takes in a value that this step set or showed.
    pub fn learn(&mut self, step: StepId, value: Value) {
        self.set(step, value);
        self.known_at = Some(step);
    }

    /// It shows a value that has no name. Unless this step gave it that, it may have had it for a while.
    pub fn lose_track(&mut self, step: StepId, just_now: bool) {
        if !just_now && self.now().is_some() {
            self.doubt(None);
        }
        self.pending = None;
        self.learn(step, None);
    }

    /// Forgets what was believed after `since`, or after it was last known if that is later.
    pub fn doubt(&mut self, since: Option<StepId>) {
        let first = StepId(self.known_at.max(since).map_or(0, |step| step.0 + 1));
        self.changes.retain(|(step, _)| *step < first);
        self.changes.push((first, None));
    }
}
