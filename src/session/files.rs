//! A session may come from anyone, so no link in it is followed, and no pipe in it is opened.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;

use super::SessionError;
use super::error::{reading, writing};

pub(super) const PARTIAL: &str = ".partial";

/// What does not exist passes.
pub(super) fn check_plain(path: &Path) -> Result<(), SessionError> {
    match fs::symlink_metadata(path) {
        Ok(found) if !found.is_file() => Err(SessionError::NotPlain(path.to_owned())),
        _ => Ok(()),
    }
}

pub(super) fn open_to_read(path: &Path) -> Result<File, SessionError> {
    check_plain(path)?;
    File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => SessionError::Damaged { path: path.to_owned(), cause: "it is missing".into() },
        _ => reading(path)(error),
    })
}

/// `path` names the source in an error.
pub(super) fn read_at_most(source: impl Read, limit: u64, path: &Path) -> Result<Vec<u8>, SessionError> {
    let mut bytes = Vec::new();
    let mut source = source.take(limit);
    source.read_to_end(&mut bytes).map_err(reading(path))?;
    match source.into_inner().read(&mut [0]).map_err(reading(path))? {
        0 => Ok(bytes),
        _ => Err(SessionError::Damaged {
            path: path.to_owned(),
            cause: format!("it is larger than {} MiB", limit >> 20),
        }),
    }
}

pub fn read_whole(path: &Path, limit: u64) -> Result<Vec<u8>, SessionError> {
    read_at_most(open_to_read(path)?, limit, path)
}

/// The file is whole or absent, whenever the process dies.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), SessionError> {
    let partial = path.with_file_name(PARTIAL);
    let create = || OpenOptions::new().write(true).create_new(true).open(&partial);
    let file = create().or_else(|error| fs::remove_file(&partial).map_err(|_| error).and_then(|()| create()));
    file.and_then(|mut file| file.write_all(bytes)).and_then(|()| fs::rename(&partial, path)).map_err(writing(path))
}
