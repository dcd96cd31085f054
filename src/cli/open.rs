//! `open` and `import`.

use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::bar::Bar;
use super::error::{Error, Exit, Outcome};
use super::places::Provisional;
use super::reasoner::ReasonerOptions;
use super::signals::Interruption;
use super::{diff, output, places, summary};
use crate::engine::verdicts::carry_over;
use crate::engine::warm_up;
use crate::import::{self, Recording};
use crate::model::{History, Secrets};
use crate::reason::{Offline, Reasoner};
use crate::session::verdicts::VerdictsFile;
use crate::session::{Follower, Session, SessionError, Writer, is_session};
use crate::tui::{self, Preferences, Workbench};

/// The most skipped files named one by one. The session lists them all.
const MAX_NAMED: usize = 20;

pub fn read_recording(path: &Path) -> Outcome<Recording> {
    let recording = Bar::during("Reading the recording", || import::read(path))?;
    let (skipped, path) = (&recording.report.skipped, import::folder_of(path));
    for file in skipped.iter().take(MAX_NAMED) {
        output::progress(&format!("Skipped {}: {}.", path.join(&file.file).display(), file.cause));
    }
    if skipped.len() > MAX_NAMED {
        output::progress(&format!("Skipped {} more.", skipped.len() - MAX_NAMED));
    }
    recording.gaps.iter().for_each(|gap| output::progress(&format!("Missing from {}: {gap}.", path.display())));
    Ok(recording)
}

pub fn import_into(
    recording: &Recording,
    writer: Writer,
    reasoner: Box<dyn Reasoner>,
    secrets: Secrets,
) -> Outcome<Writer> {
    let bar = Bar::of(recording.events.len() as u64, "events imported");
    Ok(warm_up::import(recording, writer, reasoner, secrets, || bar.advance(1))?)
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
    let (reasoner, recording) = (options.build(CancellationToken::new())?, read_recording(path)?);
    let writer =
        import_into(&recording, Writer::create(folder, &recording.package, None)?, reasoner, Secrets::default())?;
    output::text(&summary::closing(&writer.session)).map(|()| Exit::Clean)
}

pub fn open(path: Option<PathBuf>, verdicts: Option<PathBuf>, against: Option<PathBuf>) -> Outcome {
    let path = path.map_or_else(places::latest_session, Ok)?;
    let preferences = output::is_terminal().then(preferences).transpose()?;
    // A recording is someone's data, and is only read.
    let imported = (!is_session(&path)).then(|| import_aside(&path, preferences.is_some())).transpose()?;
    let folder = imported.as_ref().map_or(path.as_path(), |imported| &imported.path);
    let Some(preferences) = preferences else {
        verdicts.as_deref().map(|verdicts| follow(folder, Some(verdicts))).transpose()?;
        return match against {
            Some(old) => diff::run(&old, folder, false),
            None => output::text(&summary::text(&Session::open(folder)?)).map(|()| Exit::Clean),
        };
    };
    let session = follow(folder, verdicts.as_deref())?;
    let against = against.as_deref().map(Session::open).transpose()?;
    against.iter().try_for_each(|old| diff::check_app(old, &path, &session.0.header.target))?;
    let (interruption, length) = (Interruption::watch()?, places::journal_length(folder));
    let shown = show(Workbench { session, live: None, preferences, verdicts, against }, &interruption.token);
    if let Some(vetted) = imported.filter(|imported| places::journal_length(&imported.path) != length) {
        output::text(&format!(
            "Your edits are kept. Open them with: epiweave open {}",
            output::quoted(&vetted.keep())
        ))?;
    }
    shown?;
    Ok(if interruption.token.is_cancelled() { Exit::Interrupted } else { Exit::Clean })
}

fn import_aside(path: &Path, may_be_vetted: bool) -> Outcome<Provisional> {
    let recording = read_recording(path)?;
    let folder = Provisional::new(may_be_vetted.then_some(&recording.package))?;
    import_into(
        &recording,
        Writer::create(&folder.path, &recording.package, None)?,
        Box::new(Offline),
        Secrets::default(),
    )?;
    Ok(folder)
}

/// Reads a session, and carries the file's verdicts over unless a run is writing it or it is read-only.
fn follow(folder: &Path, verdicts: Option<&Path>) -> Outcome<(Follower, History)> {
    let (mut follower, mut history) = Follower::open(folder)?;
    if let Some(path) = verdicts {
        let file = VerdictsFile::open_or_new(path, &follower.header.target)?;
        match carry_over(&mut follower, &mut history, file.verdicts) {
            Err(error @ (SessionError::Locked(_) | SessionError::Write { .. })) => {
                output::progress(&format!("The verdicts were not carried over, since {error}."))
            }
            carried => carried?,
        }
    }
    Ok((follower, history))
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
