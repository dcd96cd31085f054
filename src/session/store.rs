//! Opens, creates and writes sessions.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::error::{reading, writing};
use super::files::{PARTIAL, check_plain, read_whole, write_whole};
use super::journal::{self, Position};
use super::{Blobs, SessionError};
use crate::model::{DeviceId, Entry, Invalid, Knowledge, Record, Settings};
use crate::screen::text::decode;

/// The newest session format that this build reads, and the one that it writes.
pub const FORMAT: u64 = 1;

const HEADER: &str = "session.json";
pub(super) const JOURNAL: &str = "journal.jsonl";
const LOCK: &str = "lock";
const MAX_HEADER: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Header {
    pub format: u64,
    /// A package name.
    pub target: String,
    /// Those of the first run; the journal has each run's own.
    pub settings: Option<Settings>,
}

/// A session as it stood when it was read.
#[derive(Clone, Debug)]
pub struct Session {
    pub folder: PathBuf,
    pub header: Header,
    pub knowledge: Knowledge,
    pub blobs: Blobs,
}

pub fn is_session(folder: &Path) -> bool {
    folder.join(HEADER).exists()
}

impl Session {
    /// Takes no lock and writes nothing, so it works on a running or read-only session.
    pub fn open(folder: &Path) -> Result<Self, SessionError> {
        Ok(Self::read(folder)?.0)
    }

    fn read(folder: &Path) -> Result<(Self, Position), SessionError> {
        let header = read_header(folder)?;
        let mut knowledge = Knowledge::default();
        let mut position = Position::default();
        journal::read(&folder.join(JOURNAL), &mut position, |entry| {
            knowledge.apply(entry).map_err(|it| it.to_string())
        })?;
        Ok((Self { folder: folder.to_owned(), header, knowledge, blobs: Blobs::of(folder) }, position))
    }

    /// Whether writing this file would overwrite a part of the session.
    pub fn owns(&self, file: &Path) -> bool {
        let Some((file, folder)) = file.canonicalize().ok().zip(self.folder.canonicalize().ok()) else { return false };
        [HEADER, JOURNAL, LOCK, "blobs"].iter().any(|part| file.starts_with(folder.join(part)))
    }

    /// Reads the entries again, up to the last that was there when the session was opened.
    pub fn entries(&self) -> Result<Vec<Entry>, SessionError> {
        let mut entries = Vec::new();
        journal::read(&self.folder.join(JOURNAL), &mut Position::default(), |entry| {
            entries.extend((entry.seq <= self.knowledge.seq).then_some(entry));
            Ok(())
        })?;
        Ok(entries)
    }
}

pub fn read_header(folder: &Path) -> Result<Header, SessionError> {
    let path = folder.join(HEADER);
    if !is_session(folder) {
        fs::metadata(folder).map_err(reading(folder))?;
        return Err(SessionError::Missing(folder.to_owned()));
    }
    let bytes = read_whole(&path, MAX_HEADER)?;
    let damaged = |error: serde_json::Error| SessionError::Damaged { path: path.clone(), cause: error.to_string() };
    // The version comes first: a newer header may have any shape.
    let json: serde_json::Value = serde_json::from_str(&decode(&bytes)).map_err(damaged)?;
    match json.get("format").and_then(serde_json::Value::as_u64) {
        Some(found) if found > FORMAT => Err(SessionError::Newer { path: folder.to_owned(), found }),
        _ => serde_json::from_value(json).map_err(damaged),
    }
}

/// The one writer of a session. The operating system frees its lock when the process ends, however it ends.
#[derive(Debug)]
pub struct Writer {
    pub session: Session,
    /// Stamped on each entry.
    pub device: Option<DeviceId>,
    journal: File,
    /// A write has failed. It may have left half a line, which must stay the last.
    is_torn: bool,
    _lock: Lock,
}

impl Writer {
    /// Fails as [`Writer::create`] would, but touches nothing.
    pub fn check_free(folder: &Path) -> Result<(), SessionError> {
        if is_session(folder) {
            return Err(SessionError::Exists(folder.to_owned()));
        }
        if !folder.exists() {
            return Ok(());
        }
        // A run that was killed before it wrote its header leaves these.
        let is_leftover = |file: &fs::DirEntry| {
            let empty = file.metadata().is_ok_and(|metadata| metadata.len() == 0);
            file.file_name() == PARTIAL || (empty && [LOCK, JOURNAL].iter().any(|name| file.file_name() == *name))
        };
        let mut files = fs::read_dir(folder).map_err(writing(folder))?.flatten();
        if files.all(|file| is_leftover(&file)) { Ok(()) } else { Err(SessionError::Occupied(folder.to_owned())) }
    }

    pub fn create(folder: &Path, target: &str, settings: Option<Settings>) -> Result<Self, SessionError> {
        Self::check_free(folder)?;
        fs::create_dir_all(folder).map_err(writing(folder))?;
        let lock = lock(folder)?;
        Self::check_free(folder)?;
        let path = folder.join(JOURNAL);
        check_plain(&path)?;
        File::create(&path).map_err(writing(&path))?;
        let header = Header { format: FORMAT, target: target.to_owned(), settings };
        let json = serde_json::to_string_pretty(&header).map_err(std::io::Error::from).map_err(writing(folder))?;
        write_whole(&folder.join(HEADER), (json + "\n").as_bytes())?;
        Self::under(lock, folder)
    }

    pub fn resume(folder: &Path) -> Result<Self, SessionError> {
        read_header(folder)?;
        Self::under(lock(folder)?, folder)
    }

    fn under(lock: Lock, folder: &Path) -> Result<Self, SessionError> {
        let (session, position) = Session::read(folder)?;
        Ok(Self {
            journal: journal::open_at(&folder.join(JOURNAL), position)?,
            session,
            device: None,
            is_torn: false,
            _lock: lock,
        })
    }

    /// Folds a record in and appends it, stamped with the time now.
    pub fn append(&mut self, record: Record) -> Result<Entry, SessionError> {
        self.append_entry(Entry { seq: self.session.knowledge.seq + 1, time: now(), device: self.device, record })
    }

    pub fn append_entry(&mut self, entry: Entry) -> Result<Entry, SessionError> {
        let path = self.session.folder.join(JOURNAL);
        let line = journal::line_of(&entry).map_err(writing(&path))?;
        if self.is_torn {
            return Err(writing(&path)(std::io::Error::other("an earlier write failed")));
        }
        // Checked before it is written, so that no fault of ours can make a journal unreadable.
        self.session.knowledge.apply(entry.clone()).map_err(refused(&path))?;
        self.journal.write_all(&line).inspect_err(|_| self.is_torn = true).map_err(writing(&path))?;
        Ok(entry)
    }

    /// Gives up the lock.
    pub fn into_session(self) -> Session {
        self.session
    }

    /// Makes the journal outlive a power cut.
    pub fn sync(&self) -> Result<(), SessionError> {
        self.journal.sync_data().map_err(writing(&self.session.folder))
    }
}

#[derive(Debug)]
pub(super) struct Lock(File);

impl Drop for Lock {
    /// Closing is not enough: a child that another thread is starting holds a copy of the file for a moment.
    fn drop(&mut self) {
        self.0.unlock().ok();
    }
}

pub(super) fn lock(folder: &Path) -> Result<Lock, SessionError> {
    let path = folder.join(LOCK);
    check_plain(&path)?;
    let file = OpenOptions::new().create(true).truncate(false).write(true).open(&path).map_err(writing(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(Lock(file)),
        Err(TryLockError::WouldBlock) => Err(SessionError::Locked(folder.to_owned())),
        Err(TryLockError::Error(error)) => Err(writing(&path)(error)),
    }
}

pub(super) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

pub(super) fn refused(journal: &Path) -> impl Fn(Invalid) -> SessionError {
    |cause| writing(journal)(std::io::Error::other(format!("a record was refused, as {cause}")))
}
