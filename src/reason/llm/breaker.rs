//! Keeps a run from waiting on a dead server again and again.

use std::time::{Duration, Instant};

/// This many failed requests in a row start a pause.
const TOLERATED: u32 = 2;
const FIRST_PAUSE: Duration = Duration::from_secs(300);

#[derive(Default)]
pub struct Breaker {
    failures: u32,
    paused_until: Option<Instant>,
    cause: String,
}

impl Breaker {
    /// Why no request should be sent now.
    pub fn objection(&self, now: Instant) -> Option<String> {
        let paused = self.paused_until.is_some_and(|until| now < until);
        paused.then(|| format!("The model is not asked for a while, after this: {}", self.cause))
    }

    /// A server that failed last time gets one try, not several.
    pub fn is_wary(&self) -> bool {
        self.failures > 0
    }

    pub fn succeed(&mut self) {
        *self = Self::default();
    }

    pub fn fail(&mut self, now: Instant, cause: &str) {
        self.failures += 1;
        if let Some(excess) = self.failures.checked_sub(TOLERATED) {
            self.pause(now, FIRST_PAUSE * (1 << excess.min(6)), cause);
        }
    }

    pub fn pause(&mut self, now: Instant, span: Duration, cause: &str) {
        const LONGEST: Duration = Duration::from_secs(24 * 3600);
        self.paused_until = self.paused_until.max(Some(now + span.min(LONGEST)));
        self.cause = cause.to_owned();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_until_the_server_is_back() {
        let (mut breaker, start) = (Breaker::default(), Instant::now());
        breaker.fail(start, "down");
        assert!(breaker.objection(start).is_none() && breaker.is_wary());
        breaker.fail(start, "down");
        assert!(breaker.objection(start).is_some() && breaker.objection(start + FIRST_PAUSE).is_none());
        breaker.fail(start, "down");
        assert!(breaker.objection(start + FIRST_PAUSE).is_some());
        breaker.succeed();
        assert!(breaker.objection(start).is_none() && !breaker.is_wary());
    }
}
