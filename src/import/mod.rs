//! Reads what other explorers leave on disk, into raw states and events.

pub mod conventions;
mod droidbot;
mod files;
pub mod mapping_file;
mod relatives;
pub mod suite;
pub mod toml_file;

use std::path::{Path, PathBuf};

use crate::model::Import;
use crate::screen::{Bounds, Tree, Verb};

pub struct Recording {
    pub package: String,
    pub states: Vec<RawState>,
    /// In the order in which they happened.
    pub events: Vec<RawEvent>,
    pub report: Import,
    /// What the folder should hold and does not, and what that costs.
    pub gaps: Vec<String>,
}

pub struct RawState {
    /// The package in front, and its activity.
    pub owner: String,
    pub location: String,
    pub tree: Tree,
    picture: Option<PathBuf>,
}

impl RawState {
    /// The screenshot, if it was kept and is a PNG or a JPEG.
    pub fn picture(&self) -> Option<Vec<u8>> {
        let bytes = files::read(self.picture.as_ref()?).ok()?;
        (bytes.starts_with(b"\x89PNG") || bytes.starts_with(&[0xff, 0xd8])).then_some(bytes)
    }
}

pub struct RawEvent {
    /// Indices of states. None for a state that was not saved.
    pub from: Option<usize>,
    pub to: Option<usize>,
    pub verb: Verb,
    pub target: Option<Bounds>,
    pub text: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("cannot read {}: {source}. Check the path and its permissions", .path.display())]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error("{} is no recording: it has no states folder with state_*.json files. Name the folder that DroidBot's -o option wrote, or an epiweave session", .0.display())]
    Unknown(PathBuf),
    #[error("{} is a recording by {tool}, which epiweave cannot import yet. Name a folder that DroidBot wrote, or explore the app with `epiweave explore`", .path.display())]
    Unsupported { path: PathBuf, tool: &'static str },
    #[error("{} has no state that can be read ({file}: {cause}). Record it again with DroidBot", .path.display())]
    Empty { path: PathBuf, file: String, cause: String },
    #[error("{} does not say which app it is of: no state names an activity. Record it again with DroidBot", .0.display())]
    Nameless(PathBuf),
}

/// Reads a recording's folder. A file that is broken is skipped, and named in the report.
pub fn read(folder: &Path) -> Result<Recording, ImportError> {
    std::fs::metadata(folder).map_err(|source| ImportError::Unreadable { path: folder.to_owned(), source })?;
    match relatives::recognize(folder) {
        Some(tool) => Err(ImportError::Unsupported { path: folder.to_owned(), tool }),
        None => droidbot::read(folder),
    }
}
