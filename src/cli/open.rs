//! `open` and `import`.

use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::error::{Error, Exit, Outcome};
use super::reasoner::ReasonerOptions;
use super::signals::Interruption;
use super::{output, places, summary};
use crate::engine::warm_up;
use crate::import::{self, Recording};
use crate::reason::{Offline, Reasoner};
use crate::session::{Follower, Session, Writer, is_session};
use crate::tui::{self, Preferences, Workbench};

/// The most skipped files named one by one. The session lists them all.
const MAX_NAMED: usize = 20;

pub fn read_recording(path: &Path) -> Outcome<Recording> {
    let recording = import::read(path)?;
    let skipped = &recording.report.skipped;
    for file in skipped.iter().take(MAX_NAMED) {
        output::progress(&format!("Skipped {}: {}.", path.join(&file.file).display(), file.cause));
    }
    if skipped.len() > MAX_NAMED {
        output::progress(&format!("Skipped {} more.", skipped.len() - MAX_NAMED));
    }
    recording.gaps.iter().for_each(|gap| output::progress(&format!("Missing from {}: {gap}.", path.display())));
    Ok(recording)
}

fn into_session(path: &Path, folder: &Path, reasoner: Box<dyn Reasoner>) -> Outcome<Session> {
    let recording = read_recording(path)?;
    Ok(warm_up::import(&recording, Writer::create(folder, &recording.package, None)?, reasoner)?.session)
}

pub fn import(path: &Path, folder: &Path, options: &ReasonerOptions) -> Outcome {
    if is_session(path) {
        return Err(Error::usage(format!(
            "{} is a session already. Use `epiweave open`, or `explore --from`.",
            path.display()
        )));
    }
    if is_session(folder) {
        return Err(Error::usage(format!(
            "{} already holds a session. Name a new folder with --session.",
            folder.display()
        )));
    }
    Writer::check_free(folder)?;
    output::text(&summary::closing(&into_session(path, folder, options.build(CancellationToken::new())?)?))
        .map(|()| Exit::Clean)
}

pub fn open(path: Option<PathBuf>) -> Outcome {
    let path = path.map_or_else(places::latest_session, Ok)?;
    // A recording is someone's data, and is only read.
    let scratch = (!is_session(&path)).then(tempfile::tempdir).transpose();
    let scratch = scratch
        .map_err(|error| Error::outside(format!("cannot make a temporary folder: {error}. Use `epiweave import`.")))?;
    let session = match &scratch {
        Some(scratch) => into_session(&path, scratch.path(), Box::new(Offline))?,
        None => Session::open(&path)?,
    };
    if !output::is_terminal() {
        return output::text(&summary::text(&session)).map(|()| Exit::Clean);
    }
    let (preferences, interruption) = (preferences()?, Interruption::watch()?);
    let session = Follower::open(&session.folder)?;
    show(Workbench { session, live: None, preferences, verdicts: None }, &interruption.token)?;
    Ok(if interruption.token.is_cancelled() { Exit::Interrupted } else { Exit::Clean })
}

pub fn preferences() -> Outcome<Preferences> {
    Preferences::load().map_err(Error::usage)
}

pub fn show(workbench: Workbench, cancel: &CancellationToken) -> Outcome<()> {
    tui::run(workbench, cancel).map_err(terminal_failure)
}

pub fn terminal_failure(error: std::io::Error) -> Error {
    Error::outside(format!("the terminal failed: {error}. Use --headless, or `epiweave summary`."))
}
