//! The phone's own time. Only commands move it, so that a run never depends on the host's speed.

use std::time::{Duration, UNIX_EPOCH};

/// Milliseconds since the phone started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(pub u64);

/// 2025-03-14 09:41:00 UTC.
const STARTED: u64 = 1_741_945_260;

impl Moment {
    pub fn plus(self, milliseconds: u64) -> Self {
        Self(self.0.saturating_add(milliseconds))
    }

    pub fn epoch_milliseconds(self) -> u64 {
        STARTED * 1000 + self.0
    }

    /// `03-14 09:41:00.000`, as logcat writes it.
    pub fn stamp(self) -> String {
        let time = UNIX_EPOCH + Duration::from_millis(self.epoch_milliseconds());
        humantime::format_rfc3339_millis(time).to_string()[5..23].replace('T', " ")
    }

    pub fn hours_and_minutes(self) -> String {
        self.stamp()[6..11].to_owned()
    }
}
