//! `explore` and `demo`: checks the call, connects, opens the session, and runs the engine beside its watcher.

use super::args::Options;
use super::demo_session::{self, Demo};
use super::drive::{Drive, Work};
use super::error::{Error, Exit, Outcome};
use super::leave::DEFAULT_DEPTH;
use super::project::Project;
use super::{headless, open, output, places, summary};
use crate::demo::{self, Phone};

use crate::engine::{Job, warm_up};
use crate::import::Recording;
use crate::model::{Settings, Strategy};
use crate::reason::Offline;
use crate::session::{Session, Writer, is_session};

/// A headless run with no budget ends after this many seconds.
const HEADLESS_LIMIT: u64 = 3600;

pub fn check_package(target: &str) -> Outcome<()> {
    if target.ends_with(".apk") || target.contains("://") {
        return Err(Error::usage(format!(
            "{target} is not a package name. Install the app, and name it as `adb shell pm list packages -3` does."
        )));
    }
    Ok(())
}

pub fn android(target: &str, options: Options, project: &Project) -> Outcome {
    check_package(target)?;
    let start = Start::check(&options)?;
    explore(target, None, start, options, project)
}

pub fn demo(app: Option<String>, options: Options, project: &Project) -> Outcome {
    let start = Start::check(&options)?;
    let (saved_app, data) = start.resumed().and_then(|session| demo_session::saved(&session.folder)).unzip();
    let app = app.or(saved_app.clone()).unwrap_or_else(|| demo::Options::default().app);
    let data = data.flatten().filter(|_| saved_app.as_ref() == Some(&app));
    let seed = start.settings(&options, true, true).seed;
    let phone = Phone::start(demo::Options { app: app.clone(), seed, data, ..demo::Options::default() })?;
    let demo = Demo { app, phone };
    explore(demo.phone.package(), Some(&demo), start, options, project)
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
        options.phone.serial()?;
        match &options.session {
            Some(folder) if options.resume && is_session(folder) => {
                return Ok(Self::Resumed(Box::new(Writer::resume(folder)?)));
            }
            Some(folder) => Writer::check_free(folder)?,
            None => {}
        }
        Ok(match &options.from {
            Some(path) if is_session(path) => Self::Session(Box::new(Session::open(path)?)),
            Some(path) => Self::Recording(open::read_recording(path)?),
            None => Self::Fresh,
        })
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
        }
    }

    fn into_writer(self, target: &str, options: &Options, settings: &Settings) -> Outcome<Writer> {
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
            Self::Recording(recording) => Ok(warm_up::import(&recording, create()?, Box::new(Offline))?),
        }
    }
}

fn explore(target: &str, demo: Option<&Demo>, start: Start, options: Options, project: &Project) -> Outcome {
    if let Some((other, path)) =
        start.target().filter(|other| *other != target).zip(options.from.as_ref().or(options.session.as_ref()))
    {
        return Err(Error::usage(format!(
            "{} is of {other}, not of {target}. Name that app, or another folder.",
            path.display()
        )));
    }
    let headless = options.headless || !output::is_terminal();
    let settings = start.settings(&options, headless, demo.is_some());
    let drive = Drive::prepare(target, headless, options.verdicts.clone(), project, &options.leave)?;
    let reasoner = options.reasoner.build(drive.stop_asking.clone())?;
    let device = options.phone.connect(demo.map(|demo| demo.phone.address()), target, drive.cancel.clone())?;
    let writer = start.into_writer(target, &options, &settings)?;
    let (events, methods) = (writer.session.knowledge.events, writer.session.knowledge.methods);
    let work = Work { job: Job::Explore, writer, device: Box::new(device), reasoner, settings, demo };
    let driven = drive.run(work, |remote| headless::follow(remote, events, methods))?;
    output::text(&summary::closing(&driven.session))?;
    let knowledge = &driven.session.knowledge;
    let is_new = |crash| !knowledge.triage(crash).known;
    let crashed = knowledge.steps.iter().any(|step| step.crash.is_some_and(is_new) && step.events > 0);
    driven.exit(if crashed { Exit::Findings } else { Exit::Clean })
}
