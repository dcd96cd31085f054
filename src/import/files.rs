//! Reads a recording's files, within limits and within its folder.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::error::Category;

use crate::screen::text::decode;

/// The largest single file. A real state is under 1 MiB.
const MAX_FILE: u64 = 64 << 20;
const MAX_CAUSE: usize = 160;

pub fn read(path: &Path) -> Result<Vec<u8>, String> {
    if !fs::symlink_metadata(path).map_err(|error| error.to_string())?.is_file() {
        return Err("it is not a plain file".into());
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() as u64 > MAX_FILE {
        return Err(format!("it is larger than {} MiB", MAX_FILE >> 20));
    }
    Ok(bytes)
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    let bytes = read(path)?;
    let text = decode(&bytes);
    if text.trim().is_empty() {
        return Err("it is empty".into());
    }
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

/// The files named `PREFIX*.json`, with numbers in their names in order of size.
pub fn list(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().filter(|_| !folder.is_symlink());
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| name.starts_with(prefix) && name.ends_with(".json"));
    names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    names.into_iter().map(|name| folder.join(name)).collect()
}
