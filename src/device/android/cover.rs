//! Lifts what hides the app from every input: a dark or locked screen, and the notification shade.

use std::time::Instant;

use super::backoff::Backoff;
use super::link::Link;
use super::{dumpsys, front};
use crate::device::DeviceError;

/// A lock takes a moment to go, even when it asks for no code.
const MIN_UNLOCKS: usize = 3;
const MAX_COLLAPSES: usize = 2;

/// The tries of one look.
pub struct Uncovering {
    locked_since: Option<Instant>,
    unlocks: usize,
    collapses: usize,
    backoff: Backoff,
}

impl Uncovering {
    pub fn new() -> Self {
        Self { locked_since: None, unlocks: 0, collapses: 0, backoff: Backoff::new() }
    }

    /// Tells whether something was in the way, so that the screen must be read again.
    /// `owner` is the package on screen, where that is known.
    pub async fn lift(&mut self, link: &Link, focus: &str, owner: Option<&str>) -> Result<bool, DeviceError> {
        // Some phones report a lock screen for good, so the hierarchy has the last word.
        let is_hidden = owner.is_none_or(|owner| owner == front::SYSTEM_UI);
        let has_shade = dumpsys::shade_has_focus(focus);
        let is_locked = is_hidden && dumpsys::is_locked(focus) && dumpsys::focused_package(focus).is_none();
        if is_locked || dumpsys::is_asleep(focus) {
            self.unlock(link).await?;
        } else if is_hidden && has_shade && self.collapses < MAX_COLLAPSES {
            self.collapses += 1;
            link.try_run("cmd statusbar collapse").await?;
            link.tell("Notification shade", "It was open, and has been closed.");
            tokio::time::sleep(link.timeouts.response / 2).await;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    async fn unlock(&mut self, link: &Link) -> Result<(), DeviceError> {
        let since = *self.locked_since.get_or_insert_with(Instant::now);
        if self.unlocks >= MIN_UNLOCKS && since.elapsed() >= link.timeouts.recovery {
            return Err(DeviceError::Failed(format!(
                "The device {} is locked. Unlock it, and set its screen lock to None or Swipe for long runs.",
                link.serial()
            )));
        }
        // Asking again and again would wipe a code that someone is typing.
        if self.unlocks < MIN_UNLOCKS {
            link.try_run("input keyevent 224; wm dismiss-keyguard").await?;
        }
        self.unlocks += 1;
        link.tell("Screen locked", "The run woke it, and waited until it was unlocked.");
        self.backoff.pause().await;
        Ok(())
    }
}
