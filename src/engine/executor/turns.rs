//! Giving the turn to the other devices, and having it again.

use super::Executor;
use crate::device::Device;
use crate::engine::crew::InTurn;
use crate::engine::{Going, Halt};
use crate::model::Ending;

impl Executor {
    /// Lets the others think while this device is waited for. Whatever they did is known afterwards.
    pub fn wait_on_device<T>(&mut self, call: impl FnOnce(&mut dyn Device) -> T) -> T {
        let answer = self.give_way(call);
        self.stand_by();
        answer
    }

    fn give_way<T>(&mut self, wait: impl FnOnce(&mut dyn Device) -> T) -> T {
        let Self { device, recorder, gate, crew, sent, .. } = self;
        crew.tell(|member| member.sent = *sent);
        // The recorder is given up last and taken first, so it alone decides whose turn it is.
        let without_recorder = || InTurn::unlocked_fair(recorder, || wait(device.as_mut()));
        let answer = InTurn::unlocked(crew, || InTurn::unlocked(gate, without_recorder));
        self.take_turn();
        answer
    }

    pub(super) fn take_turn(&mut self) {
        self.recorder.turn_to(self.seat.device);
        let lane = self.knowledge().focus;
        (self.gate.lane, self.crew.lane) = (lane, lane);
    }

    /// Waits for as long as the tester steps or handles another device.
    pub fn stand_by(&mut self) {
        if self.gate.holds_back() {
            // The watched device may have taken this one for waiting, and gone to wait as well.
            self.crew.bell.ring();
        }
        while self.gate.holds_back() && self.crew.ending() != Some(Ending::Interrupted) {
            self.await_bell();
        }
    }

    fn await_bell(&mut self) {
        let ring = self.crew.bell.listen();
        self.give_way(|_| ring());
    }

    /// Waits in step mode.
    pub fn pause(&mut self, next: &str) -> Going {
        loop {
            self.gate.pause(&mut self.recorder, next)?;
            if !self.gate.holds_back() {
                return Ok(());
            }
            self.stand_by();
            self.check_ending()?;
        }
    }

    /// Waits until another device has done something. The caller knows that one will.
    pub fn await_others(&mut self) -> Going {
        self.crew.drop_claim();
        // The others wait for a device that is being stepped, so it must not wait for them.
        let busy = self.crew.others().find(|(_, other)| !other.is_waiting).map(|(lane, _)| lane);
        if let Some(lane) = busy.filter(|_| self.gate.is_stepped()) {
            self.gate.watch(lane);
        }
        if !self.gate.is_called_away() && self.crew.ending().is_none() {
            self.crew.tell(|member| member.is_waiting = true);
            self.await_bell();
            self.crew.tell(|member| member.is_waiting = false);
        }
        self.gate.linger(&mut self.recorder, std::time::Duration::ZERO)?;
        self.check_budget()
    }

    /// This device has put its changes back. Tells whether all have, so that what is left of the budget is free.
    pub fn await_all_restored(&mut self) -> bool {
        self.crew.tell(|member| (member.is_restored, member.kept) = (true, 0));
        self.crew.bell.ring();
        while self.crew.others().any(|(_, other)| !other.is_restored) {
            // A tester may be holding the others back.
            if self.gate.has_tester() || self.crew.ending() == Some(Ending::Interrupted) {
                return false;
            }
            self.await_bell();
        }
        true
    }

    /// Takes this device out of the run, and tells whether it was the last.
    pub fn leave(&mut self) -> bool {
        self.crew.leave();
        let next = self.crew.others().next().map(|(lane, _)| lane);
        self.gate.leave(next);
        next.is_none()
    }

    /// Another device may have ended the run. What is left of it then goes by the reason.
    pub fn check_ending(&self) -> Going {
        let applies = |ending: &Ending| match self.reserve.spending {
            _ if *ending == Ending::Interrupted => true,
            super::Spending::Strategy => !self.gate.is_on_errand(),
            super::Spending::Shrinking => *ending == Ending::Quit,
            super::Spending::Restoring => false,
        };
        self.crew.ending().filter(applies).map_or(Ok(()), |ending| Err(Halt::End(ending)))
    }
}

impl Drop for Executor {
    /// The others must not wait for a thread that has panicked.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.take_turn();
            self.crew.end(Ending::Interrupted);
            self.leave();
        }
    }
}
