//! How long a command takes on a phone with a pace.

use std::time::Duration;

use crate::demo::pace::{self, Pace};
use crate::demo::system::System;

/// The time before the command takes effect, and the time from then until it ends.
pub fn of(system: &System, words: &[&str], pace: Pace) -> (Duration, Duration) {
    let (before, after) = match words {
        ["uiautomator", ..] if system.is_hung() => (pace::STALL, 0),
        ["uiautomator", ..] => return (system.time_to_idle(pace), pace.time(pace::DUMP_READ)),
        ["input", "swipe", _, _, _, _, duration] => (pace::INPUT + duration.parse().unwrap_or(0).min(10_000), 0),
        ["input", ..] => (pace::INPUT, 0),
        ["screencap", ..] => (pace::SCREENCAP / 10, pace::SCREENCAP * 9 / 10),
        ["dumpsys", ..] => (pace::DUMPSYS, 0),
        ["log", ..] => (pace::LOG, 0),
        ["am", "start", ..] => (pace::LAUNCH, 0),
        ["am", "force-stop", ..] | ["pm", "clear", ..] => (pace::STOP, 0),
        [_, "app_process", ..] => (pace::AGENT_START, 0),
        _ => (0, 0),
    };
    (pace.time(before), pace.time(after))
}
