//! The system log's ring buffer.

use std::collections::VecDeque;

use super::clock::Moment;

const CAPACITY: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Entry {
    pub time: Moment,
    pub pid: u32,
    /// One of `VDIWEF`.
    pub level: char,
    pub tag: String,
    pub text: String,
}

#[derive(Default)]
pub struct Logbook {
    entries: VecDeque<Entry>,
    /// How many entries were dropped from the front, so that readers' positions stay valid.
    dropped: usize,
}

impl Logbook {
    pub fn write(&mut self, time: Moment, pid: u32, level: char, tag: &str, text: &str) {
        for line in text.split('\n') {
            if self.entries.len() == CAPACITY {
                self.entries.pop_front();
                self.dropped += 1;
            }
            self.entries.push_back(Entry { time, pid, level, tag: tag.to_owned(), text: line.to_owned() });
        }
    }

    /// The position after the last entry.
    pub fn end(&self) -> usize {
        self.dropped + self.entries.len()
    }

    pub fn since(&self, position: usize) -> impl Iterator<Item = &Entry> {
        self.entries.iter().skip(position.saturating_sub(self.dropped))
    }

    pub fn clear(&mut self) {
        self.dropped = self.end();
        self.entries.clear();
    }
}
