//! Tells from its files which explorer made a recording.

use std::path::{Path, PathBuf};

use super::{ImportError, fastbot, files, folder_of};
use crate::screen::text::decode;

/// `adb pull` and archives wrap a recording in folders. This many are looked through.
const MAX_WRAPPERS: usize = 3;
/// A log shows whose it is within this many bytes.
const LOG_HEAD: u64 = 64 << 10;
/// The most files of one folder that are tried as logs.
const MAX_LOGS: usize = 50;

pub enum Layout {
    /// DroidBot's, and that of its forks.
    DroidBot {
        folder: PathBuf,
        states: Vec<PathBuf>,
    },
    Fastbot {
        log: PathBuf,
        trees: Vec<fastbot::Saved>,
    },
}

pub fn layout(path: &Path) -> Result<Layout, ImportError> {
    if !path.is_dir() {
        // The file that the user named may be a link.
        let named = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        return by_logs(path, vec![named], &[folder_of(path).to_owned()]);
    }
    let only_subfolder = |folder: &PathBuf| <[PathBuf; 1]>::try_from(subfolders(folder)).ok().map(|[only]| only);
    let mut folders: Vec<PathBuf> =
        std::iter::successors(Some(path.to_owned()), only_subfolder).take(1 + MAX_WRAPPERS).collect();
    for folder in &folders {
        let mut lists = ["all_states", "states"].into_iter().map(|name| files::list(&folder.join(name), "state_"));
        if let Some(states) = lists.find(|states| !states.is_empty()) {
            return Ok(Layout::DroidBot { folder: folder.clone(), states });
        }
    }
    let logs = folders.iter().flat_map(|folder| possible_logs(folder)).collect();
    folders.extend(folders.last().map(|last| subfolders(last)).unwrap_or_default());
    by_logs(path, logs, &folders)
}

fn by_logs(path: &Path, logs: Vec<PathBuf>, folders: &[PathBuf]) -> Result<Layout, ImportError> {
    let log_with = |mark: &str| {
        let has_mark = |log: &&PathBuf| files::head(log, LOG_HEAD).is_ok_and(|head| decode(&head).contains(mark));
        logs.iter().filter(has_mark).max_by_key(|log| log.metadata().map(|it| it.len()).ok()).cloned()
    };
    // Fastbot renames the folder of an earlier run, and leaves it beside the new one.
    let runs = folders.iter().map(|folder| fastbot::saved_trees(folder));
    let trees = runs.max_by_key(|trees| trees.last().map(|last| last.time)).unwrap_or_default();
    let is_kea2 = || {
        let has_steps = |folder: &PathBuf| folder.join("steps.log").symlink_metadata().is_ok();
        files::name(path) == "steps.log" || (path.is_dir() && folders.iter().any(has_steps))
    };
    match log_with("[Fastbot]") {
        Some(log) if !trees.is_empty() => Ok(Layout::Fastbot { log, trees }),
        _ if is_kea2() => Err(ImportError::Kea2(path.to_owned())),
        Some(log) => Err(ImportError::NoTrees(if path.is_dir() { log } else { path.to_owned() })),
        None if !trees.is_empty() && path.is_dir() => {
            Err(ImportError::NoLog { path: path.to_owned(), lack: "not its log, which is what it prints" })
        }
        None if log_with(":Monkey: seed=").is_some() => Err(ImportError::Monkey(path.to_owned())),
        None => Err(ImportError::Unknown(path.to_owned())),
    }
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let is_folder = |path: &PathBuf| path.symlink_metadata().is_ok_and(|it| it.is_dir());
    let is_litter = |path: &PathBuf| files::name(path).starts_with('.') || files::name(path) == "__MACOSX";
    files::entries(folder).into_iter().filter(|path| is_folder(path) && !is_litter(path)).collect()
}

fn possible_logs(folder: &Path) -> Vec<PathBuf> {
    let is_text = |path: &PathBuf| path.extension().is_none_or(|it| ["log", "txt", "out"].iter().any(|end| it == *end));
    files::entries(folder).into_iter().filter(is_text).take(MAX_LOGS).collect()
}
