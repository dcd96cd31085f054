//! Reads a session as it grows, and adds a tester's records to one that no run is writing.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::error::{reading, writing};
use super::journal::{self, Position};
use super::store::{JOURNAL, Lock, lock, now, read_header, refused};
use super::{Blobs, Header, SessionError};
use crate::model::{Entry, History, Knowledge, Record};

pub struct Follower {
    pub folder: PathBuf,
    pub header: Header,
    pub blobs: Blobs,
    position: Position,
    /// The journal's length when it was last read, a torn line included.
    length: u64,
}

/// The right to append. It is held for one edit, so that a workbench left open never blocks a run.
pub struct Pen {
    _lock: Lock,
}

impl Follower {
    /// Takes no lock and writes nothing.
    pub fn open(folder: &Path) -> Result<(Self, History), SessionError> {
        let (header, blobs) = (read_header(folder)?, Blobs::of(folder));
        let mut follower = Self { folder: folder.to_owned(), header, blobs, position: Position::default(), length: 0 };
        let mut history = History::default();
        follower.length = follower.journal().metadata().map_or(0, |it| it.len());
        let take = |entry| history.apply(entry).map_err(|cause| cause.to_string());
        journal::read(&follower.journal(), &mut follower.position, take)?;
        Ok((follower, history))
    }

    fn journal(&self) -> PathBuf {
        self.folder.join(JOURNAL)
    }

    /// Hands over the entries that have been written since the last call.
    pub fn read_on(&mut self, take: impl FnMut(Entry) -> Result<(), String>) -> Result<(), SessionError> {
        let path = self.journal();
        let length = path.metadata().map_err(reading(&path))?.len();
        if length < self.position.bytes {
            return Err(SessionError::Damaged { path, cause: "it has become shorter".into() });
        }
        let unchanged = std::mem::replace(&mut self.length, length) == length && self.position.bytes == length;
        if unchanged { Ok(()) } else { journal::read(&path, &mut self.position, take) }
    }

    pub fn take_pen(&self) -> Result<Pen, SessionError> {
        Ok(Pen { _lock: lock(&self.folder)? })
    }

    /// Writes a record for [`Follower::read_on`] to find. That must have been called since the pen was taken or used.
    pub fn append(&self, _pen: &Pen, knowledge: &Knowledge, record: Record) -> Result<(), SessionError> {
        let (path, entry) = (self.journal(), Entry { seq: knowledge.seq + 1, time: now(), device: None, record });
        knowledge.check(&entry).map_err(refused(&path))?;
        let mut file = journal::open_at(&path, self.position)?;
        journal::line_of(&entry)
            .and_then(|line| file.write_all(&line))
            .and_then(|()| file.sync_data())
            .map_err(writing(&path))
    }
}
