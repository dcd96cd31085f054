//! `cases run`: checks the call, maps, connects, runs the cases beside their watcher, and reports.

use std::path::Path;

use super::adviser::{Adviser, MappingCalls};
use super::args::RunOptions;
use super::report::{self, Row};
use super::{map, progress};
use crate::cli::demo_session::{Demo, Wishes};
use crate::cli::drive::{Drive, Work};
use crate::cli::error::{Error, Outcome};
use crate::cli::places::copy_aside;
use crate::cli::project::Project;
use crate::cli::reach::Reach;
use crate::cli::target::Target;
use crate::cli::{findings, fleet, output};
use crate::engine::{Job, Suite};
use crate::export::junit;
use crate::model::*;
use crate::session::{Session, Writer};

pub fn run(options: &RunOptions, project: &Project) -> Outcome {
    let suite = &options.suite;
    let scripts = map::chosen(suite)?;
    let build = options.target.as_deref().map(Target::named).transpose()?;
    options.junit.as_deref().map(check_writable).transpose()?;
    let aside = suite.shard.map(|_| copy_aside(&suite.session)).transpose()?;
    let mut writer = Writer::resume(aside.as_ref().map_or(&suite.session, |copy| &copy.path))?;
    let headless = options.headless || suite.json || aside.is_some() || !output::is_terminal();
    let target = writer.session.header.target.clone();
    let is_elsewhere = !options.phone.device.is_empty() || options.target.is_some();
    let wishes = Wishes { release: options.release, phones: options.phones };
    let demo = Demo::of(&suite.session, &writer.session, is_elsewhere, wishes)?;
    let count = demo.as_ref().map_or(options.phone.device.len(), |demo| demo.phones.len());
    let mut drive = Drive::prepare(&target, headless, options.verdicts.clone(), project, &options.leave, count)?;
    drive.read_secrets_of(&scripts, &suite.file)?;
    let mut reasoner = suite.reasoner.build(drive.stop_asking.clone())?;
    let mut adviser = Adviser::new(reasoner.as_mut());
    let cases = map::map(suite, &writer.session.knowledge, scripts, &mut adviser)?;
    let calls = adviser.finish(Some(&mut writer))?;
    let conventions = map::conventions(suite, &writer.session.knowledge)?;
    map::record(&mut writer, &cases)?;
    let reaches = Reach::all(demo.as_ref(), &options.phone.device, &drive.cancel)?;
    let build = build.unwrap_or_else(|| Target::installed(&target));
    fleet::install(&build, &reaches, options.leave.reset(demo.is_some()))?;
    let devices = fleet::connect(&options.phone, &reaches, &build.package)?;
    let names: Vec<(CaseId, String)> = cases.iter().map(|case| (case.id, case.script.id.clone())).collect();
    let (settings, first) =
        (options.leave.settings(&writer.session, demo.is_some()), writer.session.knowledge.steps.next_id());
    let job = Job::Cases(Suite { cases, conventions, retries: options.retries });
    let work = Work { job, writer, devices, reasoner, settings, demo: demo.as_ref() };
    let driven = drive.run(work, |remote| progress::follow(remote, &names))?;
    let ids: Vec<CaseId> = names.iter().map(|(id, _)| *id).collect();
    let exit = write_results(options, &driven.session, first, &ids, &calls)?;
    let mut lines = Vec::new();
    findings::write_restoration(&mut lines, &driven.session);
    lines.iter().for_each(|line| output::progress(line));
    driven.exit(exit)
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

/// A case that this run did not come to is blocked, whatever it did in an earlier one.
fn write_results(
    options: &RunOptions,
    session: &Session,
    first_step: StepId,
    ids: &[CaseId],
    calls: &MappingCalls,
) -> Outcome {
    let knowledge = &session.knowledge;
    let latest = |id: &CaseId| {
        let is_fresh = |run: &&CaseRun| match run.span {
            Some((first, _)) => first >= first_step,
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
