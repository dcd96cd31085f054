//! The phone's files, which live in memory.

use super::{Outcome, Output};
use crate::demo::fault::Quirk;
use crate::demo::system::System;

const WRITABLE: [&str; 3] = ["/sdcard/", "/storage/emulated/0/", "/data/local/tmp/"];
const CAPACITY: usize = 32 << 20;

pub fn is_folder(path: &str) -> bool {
    WRITABLE.iter().any(|folder| folder.trim_end_matches('/') == path.trim_end_matches('/'))
}

pub fn read(system: &System, path: &str) -> Result<Vec<u8>, String> {
    let content = if path == "/dev/null" { Some(Vec::new()) } else { system.files.get(path).cloned() };
    content
        .or_else(|| system.process_file(path).map(String::into_bytes))
        .ok_or_else(|| format!("{path}: No such file or directory"))
}

pub fn write(system: &mut System, path: &str, bytes: &[u8], append: bool) -> Result<(), String> {
    if path == "/dev/null" {
        return Ok(());
    }
    if !WRITABLE.iter().any(|folder| path.starts_with(folder)) {
        return Err(format!("{path}: Read-only file system"));
    }
    if !append {
        system.files.remove(path);
    }
    if system.faults.has(Quirk::FullDisk) || system.files.values().map(Vec::len).sum::<usize>() + bytes.len() > CAPACITY
    {
        return Err(format!("{path}: No space left on device"));
    }
    system.files.entry(path.to_owned()).or_default().extend(bytes);
    Ok(())
}

/// The files' contents, one after the other.
pub fn read_all(system: &System, paths: &[&str]) -> Result<Vec<u8>, String> {
    let mut content = Vec::new();
    for path in paths {
        content.extend(read(system, path)?);
        if content.len() > CAPACITY {
            return Err(format!("{path}: Out of memory"));
        }
    }
    Ok(content)
}

pub fn cat(system: &System, paths: &[&str]) -> Outcome {
    read_all(system, paths).map(Output::text).map_err(|cause| format!("cat: {cause}"))
}

pub fn remove(system: &mut System, arguments: &[&str]) -> Outcome {
    let forced = arguments.iter().any(|argument| argument.starts_with('-') && argument.contains('f'));
    for path in arguments.iter().filter(|argument| !argument.starts_with('-')) {
        if system.files.remove(*path).is_none() && !forced {
            return Err(format!("rm: {path}: No such file or directory"));
        }
    }
    Ok(Output::default())
}
