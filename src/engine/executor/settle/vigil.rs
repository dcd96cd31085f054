//! When enough has been seen. That depends on how the device looks: some wait for the screen, and some do not.

use std::time::{Duration, Instant};

use crate::analysis::identity::digest;
use crate::device::{Glance, Watch};
use crate::screen::Screen;

/// Where looks are counted, a screen that still moves after this many is taken as it is.
const MAX_LOOKS: usize = 6;
const MAX_SPLASH_LOOKS: usize = 45;

// Times, in units of the time that an app has to answer: a second unless the user says otherwise.
/// How long a snapshot must stay the same. Even an expected one: a list that has grown may first show as it was.
const QUIET: f64 = 0.2;
const KEYBOARD_QUIET: f64 = 0.5;
/// Long enough for a counter of seconds to tick twice.
const TICKS: f64 = 2.2;
const KNOWN_SPINNER: f64 = 2.0;
const RESTLESS_LIMIT: f64 = 3.0;
const LOADING_LIMIT: f64 = 10.0;
const SPLASH_LIMIT: f64 = 30.0;
/// From the start of one snapshot to that of the next, at least.
const INTERVAL: f64 = 0.05;

/// What one look shows.
#[derive(Default)]
pub struct Signs {
    pub mark: String,
    /// The same state as the look before.
    pub repeat: bool,
    /// A state that the action has led to before.
    pub expected: bool,
    /// It cannot be the screen from before: the app after a launch, which returns once it is drawn, or a typed text.
    pub answers: bool,
    pub splash: bool,
    /// A new state with a spinner, or with nothing.
    pub loading: bool,
    pub busy: bool,
    /// A new state that differs from a familiar one only in numbers, which may change by themselves.
    pub ticking: bool,
    pub awaits_keyboard: bool,
}

/// Finer than a state's key, since a list that still slides is not yet safe to tap.
pub fn mark(key: &str, screen: &Screen, keyboard: bool) -> String {
    let controls = screen.widgets.iter().filter(|widget| widget.role.is_interactive());
    let places: Vec<_> = controls.map(|widget| (widget.bounds.left, widget.bounds.top, widget.focused)).collect();
    digest([key, &format!("{keyboard} {:?} {places:?}", screen.bounds)])
}

pub struct Vigil {
    started: Instant,
    look_began: Instant,
    /// From the start of the last look to that of the next.
    interval: Duration,
    looks: usize,
    before: Option<String>,
    /// Whether the screen has been seen to differ from `before`.
    answered: bool,
    /// The latest mark, and the end of the first look that showed it.
    steady: Option<(String, Instant)>,
    changes: usize,
    /// What a look takes when nothing holds it up.
    fastest: Duration,
    /// The time and the count of the last look at a splash screen.
    splash_ended: Option<(Instant, usize)>,
}

impl Vigil {
    pub fn new(before: Option<String>) -> Self {
        let now = Instant::now();
        Self {
            started: now,
            look_began: now,
            interval: Duration::ZERO,
            looks: 0,
            before,
            answered: false,
            steady: None,
            changes: 0,
            fastest: Duration::MAX,
            splash_ended: None,
        }
    }

    pub fn await_next_look(&self) {
        std::thread::sleep(self.interval.saturating_sub(self.look_began.elapsed()));
    }

    pub fn begin_look(&mut self) {
        self.look_began = Instant::now();
    }

    pub fn is_over(&mut self, watch: Watch, signs: Signs) -> bool {
        self.looks += 1;
        let time = |units: f64| watch.response.mul_f64(units);
        let (is_over, interval) = match watch.glance {
            _ if signs.splash => {
                let waited = self.look_began.saturating_duration_since(self.started);
                let is_late = !watch.response.is_zero() && waited >= time(SPLASH_LIMIT);
                self.steady = None;
                (is_late || self.looks >= MAX_SPLASH_LOOKS, time((0.02 * 1.4_f64.powi(self.looks as i32)).min(1.0)))
            }
            Glance::Snapshot => (self.has_stood_still(&signs, time), time(INTERVAL)),
            Glance::Idle => (self.has_counted(&signs, !signs.ticking || signs.repeat), Duration::ZERO),
            Glance::Unknown => (self.has_counted(&signs, signs.repeat), Duration::ZERO),
        };
        if signs.splash {
            // What follows a splash has all its own time and looks.
            self.splash_ended = Some((Instant::now(), self.looks));
        }
        self.interval = interval;
        is_over
    }

    fn has_counted(&self, signs: &Signs, is_still: bool) -> bool {
        let looks = self.looks - self.splash_ended.map_or(0, |(_, looks)| looks);
        signs.expected || (is_still && !signs.loading) || looks >= MAX_LOOKS
    }

    /// Of a look's own time only the fastest counts, and that only in part, so a stall does not pass for stillness.
    fn has_stood_still(&mut self, signs: &Signs, time: impl Fn(f64) -> Duration) -> bool {
        self.answered |= signs.answers || self.before.as_ref().is_some_and(|before| *before != signs.mark);
        let since = self.steady.take().filter(|(mark, _)| *mark == signs.mark).map(|(_, since)| since);
        self.steady = Some((signs.mark.clone(), since.unwrap_or_else(Instant::now)));
        let quiet = time(if signs.awaits_keyboard { KEYBOARD_QUIET } else { QUIET });
        self.fastest = self.fastest.min(self.look_began.elapsed());
        let apart = since.map(|since| self.look_began.saturating_duration_since(since) + self.fastest.min(quiet / 2));
        let is_still = apart.is_some_and(|apart| apart >= quiet);
        let least = match signs {
            Signs { loading: true, .. } => LOADING_LIMIT,
            Signs { ticking: true, .. } => TICKS,
            Signs { busy: true, .. } => KNOWN_SPINNER,
            _ if self.answered => 0.0,
            _ => 1.0,
        };
        let waited = self.look_began.saturating_duration_since(self.splash_ended.map_or(self.started, |(end, _)| end));
        // A change that comes late still gets its time to finish.
        let has_moved_for_long = self.changes >= MAX_LOOKS && waited >= time(RESTLESS_LIMIT.max(least));
        self.changes += usize::from(since.is_none());
        (is_still && waited >= time(least)) || has_moved_for_long
    }
}
