//! `cases run`: checks the call, maps, connects, runs the cases beside their watcher, and reports.

use std::path::Path;

use super::adviser::{Adviser, MappingCalls};
use super::args::RunOptions;
use super::report::{self, Row};
use super::{map, progress};
use crate::cli::error::{Error, Exit, Outcome};
use crate::cli::explore::{self, DEFAULT_DEPTH, DEMO_PACE};
use crate::cli::places::Provisional;
use crate::cli::signals::Interruption;
use crate::cli::{open, output};
use crate::demo::{self, Phone};
use crate::engine::link::{Mode, link};
use crate::engine::{self, Run, Suite};
use crate::export::junit;
use crate::model::*;
use crate::session::verdicts::VerdictsFile;
use crate::session::{Follower, Session, Writer};
use crate::tui::{Live, Workbench};

pub fn run(options: &RunOptions) -> Outcome {
    let suite = &options.suite;
    let scripts = map::chosen(suite)?;
    options.target.as_deref().map(explore::check_package).transpose()?;
    options.junit.as_deref().map(check_writable).transpose()?;
    let aside = suite.shard.map(|_| copy_aside(&suite.session)).transpose()?;
    let mut writer = Writer::resume(aside.as_ref().map_or(&suite.session, |copy| &copy.path))?;
    let headless = options.headless || suite.json || aside.is_some() || !output::is_terminal();
    let target = writer.session.header.target.clone();
    let verdicts = match &options.verdicts {
        Some(path) if headless => VerdictsFile::open(path, &target)?.verdicts,
        Some(path) => VerdictsFile::open_or_new(path, &target)?.verdicts,
        None => Verdicts::default(),
    };
    let preferences = (!headless).then(open::preferences).transpose()?;
    let phone = demo_phone(options, &writer.session)?;
    let interruption = Interruption::watch()?;
    let cancel = interruption.token.clone();
    // Quitting the workbench must not wait for a model's answer.
    let stop_asking = cancel.child_token();
    let mut reasoner = suite.reasoner.build(stop_asking.clone())?;
    let mut adviser = Adviser::new(reasoner.as_mut());
    let cases = map::map(suite, &writer.session.knowledge, scripts, &mut adviser)?;
    let calls = adviser.finish(Some(&mut writer))?;
    let conventions = map::conventions(suite, &writer.session.knowledge)?;
    map::record(&mut writer, &cases)?;
    let demo = phone.as_ref().map(|(_, phone)| phone.address());
    let device = options.phone.connect(demo, options.target.as_ref().unwrap_or(&target), cancel.clone())?;
    let ids: Vec<CaseId> = cases.iter().map(|case| case.id).collect();
    let (settings, before) = (settings(options, &writer.session, phone.is_some()), writer.session.knowledge.clone());
    let snapshot = (!headless).then(|| Follower::open(&writer.session.folder)).transpose()?;
    let (mode, pace) = ((!headless).then_some(Mode::Run), Some(DEMO_PACE).filter(|_| phone.is_some() && !headless));
    let (link, remote) = link();
    let run = Run { writer, device: Box::new(device), reasoner, settings, link, mode, pace, cancel: cancel.clone() };
    let work = Suite { cases, conventions, retries: options.retries };
    let engine = std::thread::spawn(|| engine::run_cases(run, verdicts, work));
    let shown = match snapshot.zip(preferences) {
        Some((session, preferences)) => {
            let live = Some(Live { remote, mode: Mode::Run, pace });
            open::show(Workbench { session, live, preferences, verdicts: options.verdicts.clone() }, &cancel)
        }
        None => {
            progress::follow(remote, &before, &ids);
            Ok(())
        }
    };
    stop_asking.cancel();
    let (session, ending) =
        engine.join().map_err(|_| Error::outside("the engine stopped on a fault of its own. The session is kept."))?;
    phone.iter().for_each(|(app, phone)| explore::save_demo(&session.folder, app, phone));
    // The tester may have gone on after the engine had ended.
    let session = if headless { session } else { Session::open(&session.folder).unwrap_or(session) };
    let saved = options.verdicts.as_ref().filter(|_| !headless);
    let saved = saved.map_or(Ok(()), |path| engine::verdicts::save(path, &target, &session.knowledge));
    let exit = write_results(options, &session, &before, &ids, &calls)?;
    shown?;
    saved.map_err(|error| Error::outside(format!("{error}. The session has your verdicts.")))?;
    Ok(match ending? {
        _ if cancel.is_cancelled() => Exit::Interrupted,
        Ending::Interrupted => Exit::Interrupted,
        _ if headless => exit,
        _ => Exit::Clean,
    })
}

/// A long run must not end on a file that cannot be written, and a wrong call must leave none behind.
fn check_writable(path: &Path) -> Outcome<()> {
    let existed = path.symlink_metadata().is_ok();
    std::fs::OpenOptions::new().create(true).append(true).open(path).map_err(|error| {
        Error::usage(format!("cannot write {}: {error}. Name another file with --junit.", path.display()))
    })?;
    if !existed {
        std::fs::remove_file(path).ok();
    }
    Ok(())
}

/// A shard works in a copy, so that several can run on one session.
fn copy_aside(folder: &Path) -> Outcome<Provisional> {
    let (session, copy) = (Session::open(folder)?, Provisional::new(None)?);
    let mut writer = Writer::create(&copy.path, &session.header.target, session.header.settings.clone())?;
    for entry in session.entries()? {
        // A run needs no other blobs than the names of methods.
        if let Record::Step(Step { gained: Some(gained), .. }) = &entry.record {
            writer.session.blobs.copy_from(&session.blobs, &gained.names)?;
        }
        writer.append_entry(entry)?;
    }
    Ok(copy)
}

/// A session of the demo runs on the built-in phone, unless a device or a build is named.
fn demo_phone(options: &RunOptions, session: &Session) -> Outcome<Option<(String, Phone)>> {
    let saved = explore::saved_demo(&options.suite.session);
    let Some((app, data)) = saved.filter(|_| options.phone.device.is_empty() && options.target.is_none()) else {
        return match options.release {
            Some(_) => {
                Err(Error::usage("--release is for the built-in phone. Install the other build, and leave it out."))
            }
            None => Ok(None),
        };
    };
    let seed = session.knowledge.settings.as_ref().map_or(0, |settings| settings.seed);
    let phone =
        Phone::start_release(demo::Options { app: app.clone(), port: 0, seed, data }, options.release.unwrap_or(1))?;
    Ok(Some((app, phone)))
}

/// The exploration's own, which `explore --resume` takes up again, with this run's leave to wipe and to take risks.
fn settings(options: &RunOptions, session: &Session, is_demo: bool) -> Settings {
    let demo_risks = [Risk::Sending, Risk::Deleting].into_iter().filter(|_| is_demo);
    let mut allow: Vec<Risk> = options.allow.iter().copied().chain(demo_risks).collect();
    allow.sort();
    allow.dedup();
    let reset = options.reset.unwrap_or(if is_demo { Reset::Clear } else { Reset::Restart });
    match session.knowledge.settings.clone().or_else(|| session.header.settings.clone()) {
        Some(earlier) => Settings { reset, allow, ..earlier },
        None => {
            let (strategy, events, seconds, depth) = (Strategy::Full, None, None, DEFAULT_DEPTH);
            Settings { strategy, seed: 0, events, seconds, depth, reset, allow, stabilize: true, reasoning: true }
        }
    }
}

/// A case that this run did not come to is blocked, whatever it did in an earlier one.
fn write_results(
    options: &RunOptions,
    session: &Session,
    before: &Knowledge,
    ids: &[CaseId],
    calls: &MappingCalls,
) -> Outcome {
    let knowledge = &session.knowledge;
    let latest = |id: &CaseId| {
        let is_fresh = |run: &&CaseRun| match run.span {
            Some((first, _)) => !before.steps.has(first),
            None => run.verdict == CaseVerdict::Unmapped,
        };
        let run = knowledge.case_runs.get(id).filter(is_fresh).filter(|run| run.verdict != CaseVerdict::Running);
        run.cloned().unwrap_or_else(|| CaseRun::new(*id, CaseVerdict::Blocked, "The run ended before this case."))
    };
    let runs: Vec<CaseRun> = ids.iter().map(latest).collect();
    let pairs: Vec<(&Case, &CaseRun)> = runs.iter().map(|run| (&knowledge.cases[run.case], run)).collect();
    let written = options.junit.as_ref().map_or(Ok(()), |path| {
        let pictures = options.suite.shard.is_none().then_some(session.folder.as_path());
        std::fs::write(path, junit::document(&session.header.target, knowledge, &pairs, pictures))
            .map_err(|error| Error::outside(format!("cannot write {}: {error}.", path.display())))
    });
    let rows: Vec<Row> =
        pairs.iter().map(|(case, run)| Row { case, run: Some(run), mapping_calls: calls.of(&case.script) }).collect();
    let exit = report::print(knowledge, &rows, options.suite.json)?;
    written.map(|()| exit)
}
