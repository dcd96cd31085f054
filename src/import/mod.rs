//! Reads what other explorers leave on disk, into raw states and events.

pub mod conventions;
mod droidbot;
mod fastbot;
mod files;
pub mod mapping_file;
mod recognize;
pub mod suite;
mod tidy;
pub mod toml_file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::recognize::Layout;
use crate::model::Import;
use crate::screen::text::clean;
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

#[derive(Clone, Debug, PartialEq)]
pub struct RawEvent {
    /// Indices of states. None for a state that was not saved.
    pub from: Option<usize>,
    pub to: Option<usize>,
    pub verb: Verb,
    /// Where on the `from` state it landed. None is the main list for a scroll, and the focused field for text.
    pub target: Option<Bounds>,
    pub text: Option<String>,
}

impl RawEvent {
    fn bare(from: Option<usize>, verb: Verb, to: Option<usize>) -> Self {
        Self { from, to, verb, target: None, text: None }
    }
}

const SAVE_TREES: &str = "put the line max.saveGUITreeToXmlEveryStep=true in /sdcard/max.config, run Fastbot with \
    `-v -v --output-directory /sdcard/run > run/fastbot.log`, then `adb pull /sdcard/run run` and name the folder run";
const USE_DROIDBOT: &str = "`droidbot -a app.apk -o OUT -keep_app`, and name the folder OUT";

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("cannot read {}: {source}. Check the path and its permissions", .path.display())]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error("{} is no recording: it has no states folder with state_*.json files, and no Fastbot log. Name the output folder of DroidBot, Kea, LLMDroid, LLM-Explorer or Fastbot, or an epiweave session", .0.display())]
    Unknown(PathBuf),
    #[error("{} is a Monkey log. It has touches but no screens, so nothing in it can be replayed. Record with an explorer that saves screens, such as {USE_DROIDBOT}; or let `epiweave explore --strategy random` be the monkey", .0.display())]
    Monkey(PathBuf),
    #[error("{} is a recording by Kea2, which saves no view trees, so nothing in it can be replayed. Record with Kea (`kea -a app.apk -o OUT`), or with Fastbot itself: {SAVE_TREES}", .0.display())]
    Kea2(PathBuf),
    #[error("{} is a Fastbot log with no saved view trees (step-*.xml) beside it, so nothing in it can be replayed. Record it again: {SAVE_TREES}", .0.display())]
    NoTrees(PathBuf),
    #[error("{} has Fastbot's view trees, but {lack}, so its steps cannot be replayed. Record it again: {SAVE_TREES}", .path.display())]
    NoLog { path: PathBuf, lack: &'static str },
    #[error("{} has no state that can be read ({file}: {cause}). Record it again", .path.display())]
    Empty { path: PathBuf, file: String, cause: String },
    #[error("{} does not say which app it is of: no state names an activity. Record it again", .0.display())]
    Nameless(PathBuf),
}

/// Reads a recording. A file that is broken is skipped, and named in the report.
pub fn read(path: &Path) -> Result<Recording, ImportError> {
    std::fs::metadata(path).map_err(|source| ImportError::Unreadable { path: path.to_owned(), source })?;
    let mut recording = match recognize::layout(path)? {
        Layout::DroidBot { folder, states } => droidbot::read(path, &folder, &states)?,
        Layout::Fastbot { log, trees } => fastbot::read(folder_of(path), &log, &trees)?,
    };
    tidy::owners(&mut recording);
    tidy::events(&mut recording);
    Ok(recording)
}

/// A Fastbot recording may be named by its log.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent().filter(|_| path.is_file()) {
        Some(parent) if parent.as_os_str().is_empty() => Path::new("."),
        parent => parent.unwrap_or(path),
    }
}

fn commonest<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    names.filter(|name| !name.is_empty()).for_each(|name| *counts.entry(name).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(name, _)| name.to_owned())
}

/// The first of the names that some state shows, or else what was most in front.
fn choose_package(names: impl IntoIterator<Item = Option<String>>, states: &[RawState]) -> Option<String> {
    let owners = || states.iter().map(|state| state.owner.as_str());
    let named = names.into_iter().flatten().find(|name| owners().any(|owner| owner == name));
    named.or_else(|| commonest(owners())).filter(|package| *package == clean(package))
}
