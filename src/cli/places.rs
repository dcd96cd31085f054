//! Where sessions go when no folder is named.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;

use super::error::{Error, Outcome};
use crate::model::{Record, Step};
use crate::session::{Session, Writer, is_session};

fn sessions() -> Outcome<PathBuf> {
    let base = etcetera::choose_base_strategy()
        .map_err(|_| Error::usage("there is no home folder to keep sessions in. Name a folder with --session."))?;
    Ok(base.data_dir().join("epiweave").join("sessions"))
}

/// A folder that does not exist yet, named for the app and the time in UTC.
pub fn new_session(target: &str) -> Outcome<PathBuf> {
    let time =
        humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace([':', 'Z'], "").replace('T', "-");
    let name = format!("{}-{time}", target.replace(|c: char| !c.is_alphanumeric() && c != '.', "_"));
    let folder = sessions()?;
    let mut free = (1..).map(|count| folder.join(if count == 1 { name.clone() } else { format!("{name}-{count}") }));
    Ok(free.find(|path| !path.exists()).unwrap_or(folder))
}

/// A new folder for a session, which is removed again unless it is kept.
pub struct Provisional {
    pub path: PathBuf,
    kept: bool,
}

impl Provisional {
    /// Among the sessions if an app is named and that folder can be written, and otherwise a temporary one.
    pub fn new(target: Option<&String>) -> Outcome<Self> {
        // Creating it must fail if it exists, or one process could remove another's session.
        let create =
            |path: &PathBuf| path.parent().map(std::fs::create_dir_all).is_some() && std::fs::create_dir(path).is_ok();
        let lasting = target.and_then(|target| new_session(target).ok()).filter(create);
        let path = lasting.map_or_else(|| tempfile::tempdir().map(tempfile::TempDir::keep), Ok);
        let path = path.map_err(|error| {
            Error::outside(format!("cannot make a temporary folder: {error}. Use `epiweave import`."))
        })?;
        Ok(Self { path, kept: false })
    }

    pub fn keep(mut self) -> PathBuf {
        self.kept = true;
        self.path.clone()
    }
}

impl Drop for Provisional {
    fn drop(&mut self) {
        if !self.kept {
            std::fs::remove_dir_all(&self.path).ok();
        }
    }
}

pub fn journal_length(session: &Path) -> Option<u64> {
    session.join("journal.jsonl").metadata().map(|it| it.len()).ok()
}

pub fn latest_session() -> Outcome<PathBuf> {
    let folder = sessions()?;
    let found = std::fs::read_dir(&folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| is_session(path));
    let latest = found.max_by_key(|path| path.join("journal.jsonl").metadata().and_then(|it| it.modified()).ok());
    latest.ok_or_else(|| {
        Error::usage(format!(
            "{} holds no session yet. Name a folder, or start with `epiweave demo`.",
            folder.display()
        ))
    })
}

/// A run that must only read a session works in a copy.
pub fn copy_aside(folder: &Path) -> Outcome<Provisional> {
    let (session, copy) = (Session::open(folder)?, Provisional::new(None)?);
    let mut writer = Writer::create(&copy.path, &session.header.target, session.header.settings.clone())?;
    for entry in session.entries()? {
        // A run needs no other blobs than the names of methods.
        if let Record::Step(Step { gained: Some(gained), .. }) = &entry.record {
            writer.session.blobs.copy_from(&session.blobs, &gained.names)?;
        }
        writer.append_entry(entry)?;
    }
    Ok(copy)
}
