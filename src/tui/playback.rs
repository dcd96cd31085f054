//! The pace at which the timeline plays.

use std::time::{Duration, Instant};

/// Rows a second.
const SPEEDS: [u32; 8] = [1, 2, 5, 10, 20, 50, 200, 1000];
const LEAST_WAIT: Duration = Duration::from_millis(33);

pub struct Playback {
    speed: usize,
    /// When it last moved on, while it plays.
    moved: Option<Instant>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { speed: 2, moved: None }
    }
}

impl Playback {
    pub fn speed(&self) -> u32 {
        SPEEDS[self.speed]
    }

    pub fn is_playing(&self) -> bool {
        self.moved.is_some()
    }

    pub fn set_playing(&mut self, playing: bool) {
        self.moved = playing.then(Instant::now);
    }

    pub fn shift_speed(&mut self, by: isize) {
        self.speed = self.speed.saturating_add_signed(by).min(SPEEDS.len() - 1);
    }

    pub fn due(&self) -> Option<Instant> {
        Some(self.moved? + (Duration::from_secs(1) / self.speed()).max(LEAST_WAIT))
    }

    /// How many rows to move on by.
    pub fn advance(&mut self, now: Instant) -> isize {
        let Some(moved) = self.moved.filter(|_| self.due() <= Some(now)) else { return 0 };
        self.moved = Some(now);
        ((now - moved).as_secs_f64() * f64::from(self.speed())).round().max(1.0) as isize
    }
}
