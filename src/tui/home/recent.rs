//! Lists sessions from their headers and the ends of their journals.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::model::{Ending, Entry, Record};
use crate::screen::text::decode;
use crate::session::{Header, is_session};

const MAX_LISTED: usize = 500;
/// The most that is read of a header or a journal.
const MAX_READ: u64 = 64 << 10;
const JOURNAL: &str = "journal.jsonl";

#[derive(Clone, Debug, PartialEq)]
pub struct Recent {
    pub folder: PathBuf,
    pub app: String,
    /// Since it was last written to.
    pub age: Duration,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Ended(Ending),
    /// Still running, or killed.
    NotEnded,
    Imported,
    Unreadable,
}

/// Newest first.
pub fn recent(sessions: &Path) -> Vec<Recent> {
    let folders = sessions.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let written = |folder: &Path| folder.join(JOURNAL).metadata().or_else(|_| folder.metadata()).ok()?.modified().ok();
    let mut dated: Vec<_> = folders.filter(|it| is_session(it)).filter_map(|it| Some((written(&it)?, it))).collect();
    dated.sort_unstable();
    let describe = |(written, folder): (std::time::SystemTime, PathBuf)| {
        let by_folder = || (folder.file_name().unwrap_or_default().to_string_lossy().into(), Standing::Unreadable);
        let (app, standing) = glance(&folder).unwrap_or_else(by_folder);
        Recent { folder, app, age: written.elapsed().unwrap_or_default(), standing }
    };
    dated.into_iter().rev().take(MAX_LISTED).map(describe).collect()
}

fn glance(folder: &Path) -> Option<(String, Standing)> {
    let header: Header = serde_json::from_str(&decode(&tail(&folder.join("session.json"))?)).ok()?;
    let journal = tail(&folder.join(JOURNAL))?;
    let entries = journal.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice::<Entry>(line).ok());
    // A tester's edits can follow the end.
    let mut endings = entries.filter_map(|entry| match entry.record {
        Record::End { why, .. } => Some(Standing::Ended(why)),
        Record::Run(_) | Record::Step(_) => Some(Standing::NotEnded),
        _ => None,
    });
    let standing = match endings.next() {
        Some(Standing::NotEnded) | None if header.settings.is_none() => Standing::Imported,
        found => found.unwrap_or(Standing::NotEnded),
    };
    Some((header.target, standing))
}

fn tail(path: &Path) -> Option<Vec<u8>> {
    let length = path.symlink_metadata().ok().filter(|found| found.is_file())?.len();
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(MAX_READ))).ok()?;
    file.take(MAX_READ).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
