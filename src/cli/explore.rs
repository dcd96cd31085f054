//! `explore` and `demo`: checks the call, connects, opens the session, and runs the engine beside its watcher.

use std::path::Path;

use super::args::Options;
use super::demo_session::{self, Demo, Wishes};
use super::drive::{Drive, Work};
use super::error::{Error, Exit, Outcome};
use super::leave::DEFAULT_DEPTH;
use super::project::Project;
use super::reach::Reach;
use super::target::Target;
use super::{coverage, fleet, headless, open, output, places, summary};
use crate::demo;
use crate::device::web;
use crate::engine::{Job, warm_up};
use crate::import::Recording;
use crate::model::{Secrets, Settings, Strategy};
use crate::reason::Offline;
use crate::session::{Session, Writer, is_session};

/// A headless run with no budget ends after this many seconds.
const HEADLESS_LIMIT: u64 = 3600;

pub fn named(target: &str, options: Options, project: &Project) -> Outcome {
    let target = Target::named(target)?;
    let start = Start::check(&options)?;
    explore(&target, None, start, options, project)
}

pub fn demo(app: Option<String>, phones: Option<u8>, options: Options, project: &Project) -> Outcome {
    let start = Start::check(&options)?;
    let folder = start.resumed().map(|session| session.folder.as_path());
    let app = app.or_else(|| demo_session::saved_app(folder?)).unwrap_or_else(|| demo::Options::default().app);
    let demo = Demo::start(app, start.settings(&options, true, true).seed, folder, Wishes { phones, release: None })?;
    explore(&Target::installed(demo.phones[0].package()), Some(&demo), start, options, project)
}

/// What the session starts from. It is read before the device is touched, so that a wrong call changes nothing.
enum Start {
    Fresh,
    Resumed(Box<Writer>),
    Session(Box<Session>),
    Recording(Recording),
}

impl Start {
    fn check(options: &Options) -> Outcome<Self> {
        match &options.session {
            Some(folder) if options.resume && is_session(folder) => {
                return Ok(Self::Resumed(Box::new(Writer::resume(folder)?)));
            }
            Some(folder) => {
                Writer::check_free(folder)?;
                if options.resume {
                    output::progress(&format!("{} holds no session to resume, so a new one begins.", folder.display()));
                }
            }
            None => {}
        }
        options.from.as_deref().map_or(Ok(Self::Fresh), Self::from_path)
    }

    fn from_path(path: &Path) -> Outcome<Self> {
        match is_session(path) {
            true => Ok(Self::Session(Box::new(Session::open(path)?))),
            false => Ok(Self::Recording(open::read_recording(path)?)),
        }
    }

    /// `path` is where it was read from.
    fn check_app(&self, target: &str, path: Option<&Path>) -> Outcome<()> {
        match self.target().filter(|other| *other != target).zip(path) {
            Some((other, path)) => Err(Error::usage(format!(
                "{} is of {other}, not of {target}. Name that app, or another folder.",
                path.display()
            ))),
            None => Ok(()),
        }
    }

    fn resumed(&self) -> Option<&Session> {
        if let Self::Resumed(writer) = self { Some(&writer.session) } else { None }
    }

    fn target(&self) -> Option<&str> {
        match self {
            Self::Fresh => None,
            Self::Resumed(writer) => Some(&writer.session.header.target),
            Self::Session(session) => Some(&session.header.target),
            Self::Recording(recording) => Some(&recording.package),
        }
    }

    /// A resumed run keeps what it is not told anew, except leave to wipe or to take risks.
    fn settings(&self, options: &Options, headless: bool, is_demo: bool) -> Settings {
        // A run that was killed before its first record has its settings in the header alone.
        let earlier = self.resumed().and_then(|it| it.knowledge.settings.as_ref().or(it.header.settings.as_ref()));
        let budgets = (options.events, options.time.map(|time| time.as_secs_f64().ceil() as u64));
        let (events, seconds) =
            earlier.filter(|_| budgets == (None, None)).map_or(budgets, |it| (it.events, it.seconds));
        let same_strategy = earlier.filter(|_| options.strategy.is_none());
        Settings {
            strategy: options.strategy.or(earlier.map(|it| it.strategy)).unwrap_or(Strategy::Full),
            seed: options.seed.or(earlier.map(|it| it.seed)).unwrap_or(0),
            events,
            seconds: seconds.or((headless && events.is_none()).then_some(HEADLESS_LIMIT)),
            depth: options.depth.map(usize::from).or(earlier.map(|it| it.depth)).unwrap_or(DEFAULT_DEPTH),
            reset: options.leave.reset(is_demo),
            allow: options.leave.allowed(is_demo),
            stabilize: !options.no_stabilize && same_strategy.is_none_or(|it| it.stabilize),
            reasoning: !options.no_reasoning && same_strategy.is_none_or(|it| it.reasoning),
            within: options.module.patterns(earlier),
        }
    }

    fn into_writer(self, target: &str, options: &Options, settings: &Settings, secrets: &Secrets) -> Outcome<Writer> {
        let create = || -> Outcome<Writer> {
            let folder = options.session.clone().map_or_else(|| places::new_session(target), Ok)?;
            Ok(Writer::create(&folder, target, Some(settings.clone()))?)
        };
        match self {
            Self::Fresh => create(),
            Self::Resumed(writer) => Ok(*writer),
            Self::Session(source) => {
                let mut writer = create()?;
                warm_up::copy(&source, &mut writer)?;
                Ok(writer)
            }
            Self::Recording(recording) => open::import_into(&recording, create()?, Box::new(Offline), secrets.clone()),
        }
    }
}

fn explore(app: &Target, demo: Option<&Demo>, mut start: Start, options: Options, project: &Project) -> Outcome {
    let (target, total) = (app.package.as_str(), options.coverage.total()?);
    start.check_app(target, options.from.as_deref().or(options.session.as_deref()))?;
    let headless = options.headless || !output::is_terminal();
    let settings = start.settings(&options, headless, demo.is_some());
    let count = demo.map_or(options.phone.device.len(), |demo| demo.phones.len());
    let drive = Drive::prepare(target, headless, options.verdicts.clone(), project, &options.leave, count)?;
    let reasoner = options.reasoner.build(drive.stop_asking.clone())?;
    let reaches = Reach::all(demo, &options.phone.device, &drive.cancel)?;
    fleet::install(app, &reaches, settings.reset)?;
    if let Some(recorded) = options.warmup.run(target, options.session.as_deref(), &reaches[0])? {
        start = Start::from_path(&recorded)?;
        start.check_app(target, Some(&recorded))?;
    }
    let mut devices = fleet::connect(&options.phone, &reaches, target)?;
    let declared = if web::is_address(target) { None } else { coverage::declared(app, &reaches[0])?.ok() };
    for (assigned, reach) in devices.iter_mut().zip(&reaches) {
        assigned.jacoco = options.coverage.jacoco(target, &assigned.device.info().id, reach);
    }
    let mut writer = start.into_writer(target, &options, &settings, &drive.playbook.secrets)?;
    coverage::record_totals(&mut writer, devices[0].device.info(), declared, total)?;
    let progress = headless::Progress::of(&writer.session.knowledge, &settings);
    let work = Work { job: Job::Explore, writer, devices, reasoner, settings, demo };
    let driven = drive.run(work, |remote| headless::follow(remote, progress))?;
    output::text(&summary::closing(&driven.session))?;
    let knowledge = &driven.session.knowledge;
    let is_new = |crash| !knowledge.triage(crash).known;
    let crashed = knowledge.steps.iter().any(|step| step.crash.is_some_and(is_new) && step.events > 0);
    super::module::check_found(knowledge, headless && !crashed)?;
    driven.exit(if crashed { Exit::Findings } else { Exit::Clean })
}
