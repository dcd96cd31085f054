//! How long things take on a phone that is not instant, in milliseconds. `docs/benchmarks.md` gives the sources.

use std::ops::Range;
use std::time::Duration;

/// Opening a service over adb, and starting a shell.
pub const REQUEST: u64 = 30;
pub const DUMPSYS: u64 = 30;
pub const LOG: u64 = 10;
/// `input` starts a program before it injects anything.
pub const INPUT: u64 = 300;
pub const SCREENCAP: u64 = 1000;
/// A stock dump starts a VM, waits for the screen to be idle, and then reads it.
pub const DUMP_START: u64 = 1050;
pub const DUMP_IDLE: u64 = 1000;
pub const DUMP_READ: u64 = 100;
pub const DUMP_GIVES_UP: u64 = 10_000;
pub const LAUNCH: u64 = 800;
pub const STOP: u64 = 200;
/// What a dump loses on an app that hangs.
pub const STALL: u64 = 3000;

pub const AGENT_START: u64 = 1500;
pub const AGENT_CALL: u64 = 45;
pub const AGENT_DUMP: u64 = 95;
pub const AGENT_CLICK: u64 = 100;
pub const AGENT_STEP: u64 = 5;
pub const AGENT_SCREENSHOT: u64 = 200;

/// The old screen stays this long after an input, and longer after one in ten.
pub const LAG: Range<u64> = 50..300;
pub const LONG_LAG: Range<u64> = 300..900;
/// A new page is half drawn at first.
pub const UNFINISHED: Range<u64> = 50..180;
/// With animations on, it then slides in.
pub const SLIDE: u64 = 300;
pub const SPINNER: u64 = 1500;
pub const KEYBOARD: u64 = 300;
pub const SPLASH: u64 = 8000;
pub const OUTAGE: u64 = 3000;

/// How many times faster than a real phone the clock runs.
#[derive(Clone, Copy, Debug)]
pub struct Pace(pub u32);

impl Pace {
    pub fn time(self, milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds) / self.0.max(1)
    }
}
