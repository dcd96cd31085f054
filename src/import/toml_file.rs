//! Reads a small TOML file that people edit.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::screen::text::{clean, decode};

const MAX_BYTES: u64 = 1 << 20;
const MAX_CAUSE: usize = 240;

#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}. {remedy}", .path.display(), .line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct FileError {
    pub path: PathBuf,
    pub line: Option<usize>,
    pub cause: String,
    pub remedy: &'static str,
}

pub struct TomlFile {
    path: PathBuf,
    text: String,
    remedy: &'static str,
}

impl TomlFile {
    /// `remedy` says what to do about a fault in its content.
    pub fn read(path: &Path, remedy: &'static str) -> Result<Self, FileError> {
        let fault = |cause: String, remedy| FileError { path: path.to_owned(), line: None, cause, remedy };
        let unreadable = |error: std::io::Error| fault(error.to_string(), "Check the path and its permissions");
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Err(fault(format!("it is not a file of up to {} MiB", MAX_BYTES >> 20), "Check the path"));
        }
        Ok(Self::of(path, &decode(&std::fs::read(path).map_err(unreadable)?), remedy))
    }

    pub fn of(path: &Path, text: &str, remedy: &'static str) -> Self {
        Self { path: path.to_owned(), text: text.to_owned(), remedy }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        toml::from_str(&self.text).map_err(|error| self.fault(error.span().map(|span| span.start), error.message()))
    }

    /// A fault at this byte of the text.
    pub fn fault(&self, offset: Option<usize>, cause: &str) -> FileError {
        let line = offset.map(|offset| self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1);
        let cause = clean(cause).chars().take(MAX_CAUSE).collect();
        FileError { path: self.path.clone(), line, cause, remedy: self.remedy }
    }
}
