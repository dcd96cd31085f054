//! Which states get a screenshot.

use super::Executor;
use crate::device::DeviceError;
use crate::engine::recorder::Sighting;
use crate::engine::{Going, Halt};
use crate::model::Ending;

impl Executor {
    /// One picture a state. A run does not stop for want of one: an app may forbid them.
    pub(super) fn picture(&mut self, sighting: &Sighting) -> Going<Option<Vec<u8>>> {
        let has_one =
            self.recorder.known_state(sighting).is_some_and(|state| self.knowledge().states[state].picture.is_some());
        if has_one || sighting.tree.is_none() {
            return Ok(None);
        }
        match self.device.screenshot() {
            Err(DeviceError::Interrupted) => Err(Halt::End(Ending::Interrupted)),
            picture => Ok(picture.ok()),
        }
    }
}
