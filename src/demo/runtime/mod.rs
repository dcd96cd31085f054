//! Runs an app's data: its back stack, variables and steps. It knows nothing of pixels.

mod editing;
mod frame;
#[cfg(test)]
mod monkey;
mod process;
mod steps;
mod storage;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use editing::Edit;
pub use frame::{Draft, Frame, Scope, Shown, Target};
pub use process::{Press, Process};
pub use steps::{Request, Task};
pub use storage::Storage;

use super::app::App;
use super::clock::Moment;
use super::logbook::Logbook;

/// What outlives the app's process.
pub struct World {
    pub app: Arc<App>,
    pub storage: Storage,
    pub now: Moment,
    /// Drawn from by input events only, so that looking at the phone never changes the noise to come.
    pub rng: fastrand::Rng,
    pub logbook: Logbook,
    pub tally: Tally,
}

impl World {
    pub fn log(&mut self, pid: u32, level: char, tag: &str, text: &str) {
        self.logbook.write(self.now, pid, level, tag, text);
    }
}

/// Counts since the phone started.
#[derive(Default)]
pub struct Tally {
    pub events: u64,
    pub crashes: u64,
    pub methods: BTreeSet<String>,
    pub pages: BTreeSet<String>,
}
