//! Reads and writes a verdicts file. `docs/verdicts.md` specifies it.

mod parse;
mod rewrite;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::model::Verdicts;
use crate::screen::text::decode;

/// Room for some five thousand entries.
const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum VerdictsError {
    #[error("{} does not exist. Check the path, or create the file: an empty one will do", .0.display())]
    Missing(PathBuf),
    #[error("{} is not a file. Name a file, such as verdicts.toml", .0.display())]
    NotAFile(PathBuf),
    #[error("{} is over {} MiB, the limit for a verdicts file. Check the path, or remove old entries", .0.display(), MAX_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("{}, line {line}: {cause}. {remedy}", .path.display())]
    Line { path: PathBuf, line: usize, cause: String, remedy: String },
    #[error("cannot read {}: {source}. Check the path and its permissions", .path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}. Check that its folder exists, and its permissions", .path.display())]
    Write { path: PathBuf, source: io::Error },
}

pub struct VerdictsFile {
    path: PathBuf,
    target: String,
    text: String,
    pub verdicts: Verdicts,
}

impl VerdictsFile {
    /// Refuses a file that is missing, or is of another app than `target`.
    pub fn open(path: &Path, target: &str) -> Result<Self, VerdictsError> {
        let unreadable = |source: io::Error| match source.kind() {
            io::ErrorKind::NotFound => VerdictsError::Missing(path.to_owned()),
            _ => VerdictsError::Read { path: path.to_owned(), source },
        };
        if !fs::metadata(path).map_err(unreadable)?.is_file() {
            return Err(VerdictsError::NotAFile(path.to_owned()));
        }
        let mut bytes = Vec::new();
        File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)).map_err(unreadable)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(VerdictsError::TooLarge(path.to_owned()));
        }
        Self::of(path, target, decode(&bytes).into_owned())
    }

    /// A missing file is an empty one, if there is a folder to create it in.
    pub fn open_or_new(path: &Path, target: &str) -> Result<Self, VerdictsError> {
        match Self::open(path, target) {
            Err(VerdictsError::Missing(_)) => {
                let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
                fs::metadata(folder).map_err(|source| VerdictsError::Write { path: path.to_owned(), source })?;
                Self::of(path, target, String::new())
            }
            opened => opened,
        }
    }

    fn of(path: &Path, target: &str, text: String) -> Result<Self, VerdictsError> {
        let verdicts = parse::parse(path, &text, target)?;
        Ok(Self { path: path.to_owned(), target: target.to_owned(), text, verdicts })
    }

    /// `amended` has the file's entries in their order, and then the new ones. With no change, nothing is written.
    pub fn save(self, amended: &Verdicts) -> Result<(), VerdictsError> {
        if *amended == self.verdicts {
            return Ok(());
        }
        let failed = |source| VerdictsError::Write { path: self.path.clone(), source };
        let text = rewrite::rewrite(&self.text, &self.target, &self.verdicts, amended).map_err(io::Error::other);
        let text = text.map_err(failed)?;
        // A file that could not be read again must not replace one that can.
        if text.len() as u64 > MAX_BYTES {
            return Err(failed(io::Error::other(format!("it would be over {} MiB", MAX_BYTES >> 20))));
        }
        parse::parse(&self.path, &text, &self.target).map_err(|error| failed(io::Error::other(error)))?;
        replace(&self.path, &text).map_err(failed)
    }
}

/// All at once, through a link if it is one, and with the permissions that it had.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let partial = path.with_extension(format!("{}.partial", std::process::id()));
    let write = || {
        let mut file = File::create_new(&partial)?;
        if let Ok(old) = fs::metadata(&path) {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.sync_data()?;
        fs::rename(&partial, &path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&partial)))
}
