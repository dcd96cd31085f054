//! Reads a recording's files, within limits and within its folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::error::Category;

use super::ImportError;
use crate::model::Skipped;
use crate::screen::text::{check_json_size, clean, decode};

/// The largest single file. A real state is under 1 MiB.
const MAX_FILE: u64 = 64 << 20;
const MAX_CAUSE: usize = 160;

/// The first bytes of a plain file. A link could lead out of the recording, and a pipe could block.
pub fn head(path: &Path, length: u64) -> Result<Vec<u8>, String> {
    if !fs::symlink_metadata(path).map_err(|error| error.to_string())?.is_file() {
        return Err("it is not a plain file".into());
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes)).map_err(|error| error.to_string())?;
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    read_up_to(path, MAX_FILE)
}

pub fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let bytes = head(path, limit + 1)?;
    if bytes.len() as u64 > limit {
        return Err(format!("it is larger than {} MiB", limit >> 20));
    }
    Ok(bytes)
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    let bytes = read(path)?;
    let text = decode(&bytes);
    if text.trim().is_empty() {
        return Err("it is empty".into());
    }
    check_json_size(text.as_bytes())?;
    // The parser's own words for a wrong value quote all of it, and it can be a whole screen.
    serde_json::from_str(&text).map_err(|error| match error.classify() {
        Category::Eof => "it is cut short".into(),
        Category::Data if error.to_string().len() > MAX_CAUSE => {
            format!("it has a value of the wrong type at line {} column {}", error.line(), error.column())
        }
        Category::Data => format!("it is not in DroidBot's format: {error}"),
        Category::Syntax | Category::Io => format!("it is not valid JSON: {error}"),
    })
}

/// What a folder holds, with numbers in the names in order of size.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    names.into_iter().map(|name| folder.join(name)).collect()
}

pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The files `PREFIX*.json` of a subfolder, unless that is a link.
pub fn list(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let mut paths = if folder.is_symlink() { Vec::new() } else { entries(folder) };
    paths.retain(|path| name(path).starts_with(prefix) && name(path).ends_with(".json"));
    paths
}

/// The picture `STEM.png`, `.jpg` or `.jpeg` in the same folder as a file.
pub fn picture_beside(file: &Path, stem: &str) -> Option<PathBuf> {
    // The stem may come from a file's content.
    let is_plain = stem.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let paths = ["png", "jpg", "jpeg"].map(|extension| file.with_file_name(format!("{stem}.{extension}")));
    paths.into_iter().find(|path| is_plain && path.symlink_metadata().is_ok())
}

/// The files of a recording that could not be read.
pub struct Skips<'a> {
    root: &'a Path,
    pub files: Vec<Skipped>,
}

impl<'a> Skips<'a> {
    pub fn under(root: &'a Path) -> Self {
        Self { root, files: Vec::new() }
    }

    /// Passes a good file's content on, and notes a bad one.
    pub fn sift<T>(&mut self, path: &Path, content: Result<T, String>) -> Option<T> {
        let file = path.strip_prefix(self.root).unwrap_or(path).to_string_lossy().replace('\\', "/");
        content.map_err(|cause| self.files.push(Skipped { file: clean(&file), cause: clean(&cause) })).ok()
    }

    /// For when every state was skipped.
    pub fn into_error(self) -> ImportError {
        match self.files.into_iter().next() {
            Some(Skipped { file, cause }) => ImportError::Empty { path: self.root.to_owned(), file, cause },
            None => ImportError::Unknown(self.root.to_owned()),
        }
    }
}
