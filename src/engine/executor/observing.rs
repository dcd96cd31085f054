//! What came of an action: the settled screen, and what the app ran on the way.

use super::Executor;
use super::settle::{Outlook, Settled, mark, settle};
use crate::analysis::cluster::Arrival;
use crate::device::{DeviceError, Glance, Input, Signals};
use crate::engine::Going;
use crate::engine::recorder::{Recorded, Recorder, Sighting};
use crate::model::{Move, Record, StateId};

/// The most system dialogs answered after one action, and the most unreadable screens in a row.
const MAX_QUESTIONS: usize = 6;
const MAX_UNREADABLE: usize = 4;

impl Executor {
    /// Settles, answering the system's questions on the way.
    pub(super) fn observe(&mut self, arrival: Option<Arrival>, signals: &mut Signals) -> Going<Sighting> {
        let expected = self.expected(arrival);
        let mut outlook = Outlook { arrival, expected: &expected, before: self.mark_before(arrival) };
        let mut sighting = Recorder::sight_elsewhere("a system dialog", "");
        self.keyboard = false;
        for _ in 0..MAX_QUESTIONS {
            let settled = settle(self, &outlook);
            self.note_device()?;
            match settled? {
                Settled::Question { answer, mark } => {
                    outlook.before = Some(mark);
                    self.send(&Input::Tap(answer))?;
                    continue;
                }
                Settled::Unreadable(cause) => {
                    self.unreadable += 1;
                    if self.unreadable >= MAX_UNREADABLE {
                        return Err(DeviceError::Unreadable(cause).into());
                    }
                    self.recorder.note("Unreadable screen", cause)?;
                    sighting = Recorder::sight_elsewhere("an unreadable screen", "");
                }
                Settled::Screen { sighting: seen, keyboard } => {
                    self.keyboard = keyboard && seen.tree.is_some();
                    // The launcher can be read even when no screen of the app can.
                    self.unreadable *= usize::from(seen.tree.is_none());
                    sighting = *seen;
                    self.seen = (self.device.watch().glance == Glance::Snapshot).then(|| sighting.clone());
                }
            }
            break;
        }
        let Signals { methods, crashes } = self.wait_on_device(|device| device.signals())?;
        signals.methods.extend(self.unclaimed.drain(..).chain(methods));
        signals.crashes.extend(crashes);
        self.note_code()?;
        Ok(sighting)
    }

    /// Adds newly loaded code to the totals, ahead of the step that ran it.
    fn note_code(&mut self) -> Recorded {
        let Some(loaded) = self.device.loaded_code() else { return Ok(()) };
        let mut totals = self.knowledge().totals.clone();
        match &mut totals.functions {
            Some(functions) => functions.join(loaded),
            None => totals.functions = Some(loaded),
        }
        if totals == self.knowledge().totals { Ok(()) } else { self.recorder.emit(Record::Totals(totals)) }
    }

    /// Journals what the device has to tell.
    fn note_device(&mut self) -> Recorded {
        let on = self.serial_among_others().map(|serial| format!(" on {serial}")).unwrap_or_default();
        self.device.notices().into_iter().try_for_each(|notice| self.recorder.note(notice.subject + &on, notice.text))
    }

    /// None if it is the run's only device.
    pub fn serial_among_others(&self) -> Option<String> {
        let knowledge = self.knowledge();
        (knowledge.fleet().len() > 1).then(|| knowledge.devices[self.seat.device].serial.clone())
    }

    /// Has the device put back what it changed. A run does this whatever way it ends.
    pub fn release_device(&mut self) -> Recorded {
        self.wait_on_device(|device| device.close());
        self.note_device()
    }

    /// What a look would give if the input had changed nothing yet. How a screen is read depends on the way to it.
    fn mark_before(&mut self, arrival: Option<Arrival>) -> Option<String> {
        let mut seen = self.seen.take().filter(|_| self.sent <= 1)?;
        if let Some(tree) = seen.tree.take() {
            seen = self.recorder.sight(&seen.location, tree, arrival);
        }
        Some(mark(&seen.key, &seen.screen, self.keyboard))
    }

    fn expected(&self, arrival: Option<Arrival>) -> Vec<StateId> {
        let knowledge = self.knowledge();
        let Some((arrival, page)) = arrival.and_then(|arrival| Some((arrival, knowledge.page_of(arrival.from)?)))
        else {
            return Vec::new();
        };
        let key = arrival.action.widget.map_or("", |index| &self.live.widgets[index].key);
        let earlier = knowledge.graph[page].edges.get(&Move::new(arrival.action.verb, key)).into_iter().flatten();
        earlier.rev().take(8).map(|step| knowledge.steps[*step].to).filter(|to| *to != arrival.from).collect()
    }
}
