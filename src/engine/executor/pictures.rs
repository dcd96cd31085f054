//! Which states get a screenshot.

use super::Executor;
use super::settle::lacks_picture;
use crate::device::DeviceError;
use crate::engine::recorder::Sighting;
use crate::engine::{Going, Halt};
use crate::model::Ending;

impl Executor {
    /// A run does not stop for want of a picture: an app may forbid them.
    pub(super) fn picture(&mut self, sighting: &Sighting) -> Going<Option<Vec<u8>>> {
        if !lacks_picture(&self.recorder, sighting) {
            return Ok(None);
        }
        match self.wait_on_device(|device| device.screenshot()) {
            Err(DeviceError::Interrupted) => Err(Halt::End(Ending::Interrupted)),
            picture => Ok(picture.ok()),
        }
    }
}
