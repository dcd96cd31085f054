//! `replay` and `restore`: one errand on the device for a session.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::demo_session::{Demo, Wishes};
use super::device::DeviceOptions;
use super::drive::{Drive, Driven, Work};
use super::error::{Error, Exit, Outcome};
use super::leave::Leave;
use super::project::{Project, ProjectOptions};
use super::reach::Reach;
use super::reasoner::ReasonerOptions;
use super::{findings, fleet, headless, output, places};
use crate::engine::{Assigned, Finding, Job};
use crate::model::{Knowledge, ReplayResult, Reset};
use crate::session::{Session, Writer};

#[derive(Args)]
pub struct Errand {
    /// The session's folder
    session: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// There is no workbench here, with or without this
    #[arg(long, hide = true)]
    headless: bool,
    #[command(flatten)]
    leave: Leave,
    #[command(flatten)]
    phone: DeviceOptions,
    #[command(flatten)]
    reasoner: ReasonerOptions,
    #[command(flatten)]
    project: ProjectOptions,
}

#[derive(Args)]
pub struct ReplayOptions {
    #[command(flatten)]
    errand: Errand,
    /// A crash (c1), a dependency (d1), a fragment (f1) or a case, as `summary` and the workbench name them
    id: String,
    /// Go on to find the fewest values and steps that the crash needs
    #[arg(long)]
    shrink: bool,
    /// Only read the session. Otherwise it keeps the replay's steps and result
    #[arg(long)]
    no_record: bool,
    /// For a session of the demo: 2 runs the app's next release [default: 1]
    #[arg(long, value_name = "N")]
    release: Option<u32>,
}

pub fn replay(options: &ReplayOptions, project: &Project) -> Outcome {
    let errand = &options.errand;
    let aside = options.no_record.then(|| places::copy_aside(&errand.session)).transpose()?;
    let writer = Writer::resume(aside.as_ref().map_or(&errand.session, |copy| &copy.path))?;
    let finding = options.finding(&writer.session.knowledge)?;
    let first = writer.session.knowledge.steps.len();
    let driven = errand.run(writer, Job::Replay(finding), options.release, project)?;
    let knowledge = &driven.session.knowledge;
    let Some(replay) = knowledge.replay.clone() else { return driven.exit(Exit::Outside) };
    let crash = if let Finding::Crash { id, .. } = finding { Some(&knowledge.crashes[id]) } else { None };
    if errand.json {
        let events: u32 = knowledge.steps.iter().skip(first).map(|step| step.events).sum();
        let mut document = json!({"id": replay.of, "result": replay.result, "reason": replay.reason, "events": events});
        document["crash"] = crash.map(|crash| findings::crash(knowledge, crash)).into();
        document["restoration"] = findings::restoration(knowledge);
        output::json(&document)?;
    } else {
        let mut lines = vec![format!("{} {}. {}", replay.of, replay.result, replay.reason)];
        lines.extend(crash.into_iter().flat_map(|crash| findings::flow_lines(knowledge, crash)));
        findings::write_restoration(&mut lines, &driven.session);
        output::text(&lines.join("\n"))?;
    }
    let is_fault = matches!(replay.result, ReplayResult::Crashed | ReplayResult::NotHeld);
    driven.exit(if is_fault { Exit::Findings } else { Exit::Clean })
}

pub fn restore(mut errand: Errand, project: &Project) -> Outcome {
    (errand.leave.reset, errand.leave.keep_changes) = (Some(Reset::Restart), false);
    let driven = errand.run(Writer::resume(&errand.session)?, Job::Restore, None, project)?;
    let knowledge = &driven.session.knowledge;
    let mut lines = Vec::new();
    findings::write_restoration(&mut lines, &driven.session);
    findings::write_presses(&mut lines, knowledge);
    match lines.join("\n").trim_start() {
        _ if errand.json => output::json(&findings::restoration(knowledge))?,
        "" => output::text("Nothing is known to be left changed on this device.")?,
        text => output::text(text)?,
    }
    let has_failed = knowledge.restoration.left.iter().any(|left| left.was.is_some());
    driven.exit(if has_failed { Exit::Findings } else { Exit::Clean })
}

impl ReplayOptions {
    /// Teams name cases C1 and D2, so only a small letter means a crash or a dependency where there is such a case.
    fn finding(&self, knowledge: &Knowledge) -> Outcome<Finding> {
        let crashes =
            knowledge.crashes.iter().map(|it| (it.id.to_string(), Finding::Crash { id: it.id, shrink: self.shrink }));
        let dependencies = knowledge.dependencies.iter().map(|it| (it.id.to_string(), Finding::Dependency(it.id)));
        let fragments = knowledge.fragments.iter().map(|it| (it.id.to_string(), Finding::Fragment(it.id)));
        let names = knowledge
            .cases
            .iter()
            .flat_map(|it| [it.script.id.clone(), it.id.to_string()].map(|name| (name, Finding::Case(it.id))));
        let all: Vec<(String, Finding)> = crashes.chain(dependencies).chain(fragments).chain(names).collect();
        let named = |id: &str| all.iter().find(|(name, _)| name == id).map(|(_, finding)| *finding);
        match named(&self.id).or_else(|| named(&self.id.to_lowercase())) {
            Some(finding) if self.shrink && !matches!(finding, Finding::Crash { .. }) => {
                Err(Error::usage(format!("--shrink is for crashes, and {} is none. Leave it out.", self.id)))
            }
            finding => finding.ok_or_else(|| {
                let session = output::quoted(&self.errand.session);
                Error::usage(format!(
                    "{session} has no crash, dependency, fragment or case {}. `epiweave open {session}` shows what it has.",
                    self.id
                ))
            }),
        }
    }
}

impl Errand {
    fn run(&self, writer: Writer, job: Job, release: Option<u32>, project: &Project) -> Outcome<Driven> {
        let session = &writer.session;
        let (target, named) = (&session.header.target, &self.phone.device[..]);
        // A replay and its control are on one device, though a project may name many.
        let is_replay = matches!(job, Job::Replay(_));
        let named = if is_replay { &named[..named.len().min(1)] } else { named };
        let mut demo = Demo::of(&self.session, session, !named.is_empty(), Wishes { release, phones: None })?;
        demo.iter_mut().filter(|_| is_replay).for_each(|demo| demo.phones.truncate(1));
        let count = demo.as_ref().map_or(named.len(), |demo| demo.phones.len());
        let mut drive = Drive::prepare(target, true, None, project, &self.leave, count)?;
        if let Job::Replay(Finding::Case(id)) = job {
            drive.read_secrets_of([&session.knowledge.cases[id].script], &self.session)?;
        }
        let (reasoner, settings) =
            (self.reasoner.build(drive.stop_asking.clone())?, self.leave.settings(session, demo.is_some()));
        let reaches = Reach::all(demo.as_ref(), named, &drive.cancel)?;
        fleet::check_distinct(&reaches)?;
        let devices = fleet::connect(&self.phone, &reaches, target)?;
        if matches!(job, Job::Restore) {
            check_known(session, &devices)?;
        }
        drive.run(Work { job, writer, devices, reasoner, settings, demo: demo.as_ref() }, headless::follow_errand)
    }
}

/// Another device has none of the changes, and would take over the lane that lists them.
fn check_known(session: &Session, devices: &[Assigned]) -> Outcome<()> {
    let knowledge = &session.knowledge;
    let Some(stranger) = devices.iter().find(|it| knowledge.lane_with(&it.serial).is_none()) else { return Ok(()) };
    let known = Vec::from_iter(knowledge.lanes().filter_map(|lane| Some(knowledge.device_in(lane)?.serial.as_str())));
    let remedy = match known.is_empty() {
        true => "It has changed nothing anywhere".to_owned(),
        false => format!("Name {} with --device", known.join(" or ")),
    };
    Err(Error::usage(format!("{} has not run on {}. {remedy}.", session.folder.display(), stranger.serial)))
}
