//! Reads a team's test cases.

use std::path::{Path, PathBuf};

use crate::model::Script;
use crate::screen::text::{clean, decode};

pub struct Suite {
    pub cases: Vec<Script>,
    /// What the file holds that is no case, and why.
    pub skipped: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    #[error("cannot read {}: {cause}. Check the path and its permissions", .path.display())]
    Unreadable { path: PathBuf, cause: String },
}

pub fn read(path: &Path) -> Result<Suite, SuiteError> {
    let bytes = super::files::read(path).map_err(|cause| SuiteError::Unreadable { path: path.to_owned(), cause })?;
    let text = decode(&bytes);
    let lines = text.lines().map(clean).filter(|line| !line.is_empty());
    let cases =
        lines.enumerate().map(|(index, text)| Script { id: (index + 1).to_string(), text, ..Script::default() });
    Ok(Suite { cases: cases.collect(), skipped: Vec::new() })
}
