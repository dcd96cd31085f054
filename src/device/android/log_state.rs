//! Sorts log lines into the app's signals, with markers as the borders. No I/O.

use std::collections::{HashMap, VecDeque};
use std::mem;

use super::crashes::{Crash, CrashParser};
use super::logcat::{Entry, is_process_of};
use crate::device::Signals;

pub const MARKER_TAG: &str = "epiweave";
/// Comes before the number of an input, where a marker has only its own.
pub const RECEIPT: &str = "sent-";

/// Bounds for a caller that never collects. Large apps have about 200,000 methods.
const MAX_METHOD_BYTES: usize = 128 << 20;
const MAX_CRASHES: usize = 1_000;
/// Far more lines than a device logs in the millisecond at which a stream resumes.
const REMEMBERED_LINES: usize = 4_096;

pub struct LogState {
    package: String,
    coverage_tag: String,
    /// Begins each of our markers, and none of an earlier run.
    marker_prefix: String,
    /// The highest marker seen. Lines before the first are not ours.
    reached: Option<u64>,
    /// The number of the latest input that ran to its end.
    pub receipt: u64,
    /// The latest marker that had signals before it.
    pub signalled: u64,
    before_marker: Signals,
    after_marker: Signals,
    method_bytes: usize,
    crashes: CrashParser,
    latest_time: Option<String>,
    recent: VecDeque<blake3::Hash>,
    /// How often a resumed stream may repeat each line.
    repeats: HashMap<blake3::Hash, usize>,
}

impl LogState {
    pub fn new(package: &str, coverage_tag: &str, marker_prefix: &str) -> Self {
        Self {
            package: package.to_owned(),
            coverage_tag: coverage_tag.to_owned(),
            marker_prefix: marker_prefix.to_owned(),
            reached: None,
            receipt: 0,
            signalled: 0,
            before_marker: Signals::default(),
            after_marker: Signals::default(),
            method_bytes: 0,
            crashes: CrashParser::default(),
            latest_time: None,
            recent: VecDeque::new(),
            repeats: HashMap::new(),
        }
    }

    pub fn has_reached(&self, marker: u64) -> bool {
        self.reached >= Some(marker)
    }

    /// Prepares for a new stream, and gives the time at which it should begin.
    pub fn resume(&mut self) -> Option<String> {
        self.repeats.clear();
        for line in &self.recent {
            *self.repeats.entry(*line).or_default() += 1;
        }
        self.latest_time.clone()
    }

    pub fn feed(&mut self, line: &str) {
        let Some(entry) = Entry::parse(line) else { return };
        let marker = self.number_in(&entry, "");
        if (self.reached.is_none() && marker.is_none()) || self.is_repeat(line) {
            return;
        }
        self.latest_time = Some(entry.time.to_owned());
        if marker > self.reached {
            self.reached = marker;
            self.close_batch();
        } else if let Some(receipt) = self.number_in(&entry, RECEIPT) {
            self.receipt = receipt;
        } else if let Some(method) = entry.method().filter(|_| entry.tag == self.coverage_tag) {
            self.add_method(method);
        } else if let Some(crash) = self.crashes.feed(&entry) {
            self.add_crash(crash);
        }
    }

    /// What was logged before the latest marker, and not yet taken.
    pub fn take(&mut self) -> Signals {
        self.method_bytes = self.after_marker.methods.iter().map(String::len).sum();
        mem::take(&mut self.before_marker)
    }

    fn number_in(&self, entry: &Entry, kind: &str) -> Option<u64> {
        let ours = entry.message.strip_prefix(&self.marker_prefix).filter(|_| entry.tag == MARKER_TAG)?;
        ours.strip_prefix(kind)?.trim().parse().ok()
    }

    fn is_repeat(&mut self, line: &str) -> bool {
        let hash = blake3::hash(line.as_bytes());
        if let Some(count) = self.repeats.get_mut(&hash).filter(|count| **count > 0) {
            *count -= 1;
            return true;
        }
        if self.recent.len() == REMEMBERED_LINES {
            self.recent.pop_front();
        }
        self.recent.push_back(hash);
        false
    }

    fn close_batch(&mut self) {
        for crash in self.crashes.take() {
            self.add_crash(crash);
        }
        if self.after_marker != Signals::default() {
            self.signalled = self.reached.unwrap_or_default();
        }
        self.before_marker.methods.append(&mut self.after_marker.methods);
        self.before_marker.crashes.append(&mut self.after_marker.crashes);
    }

    fn add_method(&mut self, method: &str) {
        if self.method_bytes < MAX_METHOD_BYTES {
            self.method_bytes += method.len();
            self.after_marker.methods.push(method.to_owned());
        }
    }

    fn add_crash(&mut self, crash: Crash) {
        let is_ours = crash.process.is_some_and(|process| is_process_of(&process, &self.package));
        if is_ours && self.before_marker.crashes.len() + self.after_marker.crashes.len() < MAX_CRASHES {
            self.after_marker.crashes.push(crash.report);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn line(millisecond: usize, tag: &str, message: &str) -> String {
        format!("03-01 09:41:00.{millisecond:03}     7     7 I {tag}: {message}")
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(128))]

        #[test]
        fn a_resumed_stream_loses_and_repeats_nothing(
            methods in prop::collection::vec("[ab]", 0..20),
            drops in prop::collection::btree_set(0..22_usize, 0..4),
        ) {
            let mut log = vec![line(0, MARKER_TAG, "run-1")];
            log.extend(methods.iter().enumerate().map(|(at, name)| line(at / 4, "COV", &format!("METHOD={name}"))));
            log.extend([line(9, MARKER_TAG, "run-2"), line(9, "COV", "METHOD=late")]);

            let mut state = LogState::new("a.b", "COV", "run-");
            state.feed(&line(0, MARKER_TAG, "earlier-9"));
            state.feed(&line(0, "COV", "METHOD=old"));
            for (at, next) in log.iter().enumerate() {
                state.feed(next);
                if drops.contains(&at) {
                    let since = state.resume().unwrap();
                    log[..=at].iter().filter(|line| **line >= since).for_each(|line| state.feed(line));
                }
            }
            prop_assert!(state.has_reached(2) && !state.has_reached(3));
            prop_assert_eq!(state.take().methods, methods);
            prop_assert_eq!(state.take(), Signals::default());
        }
    }
}
