//! `explore` and `demo`: checks the call, connects, opens the session, and runs the engine beside its watcher.

use std::net::SocketAddr;
use std::path::Path;

use super::args::Options;
use super::error::{Error, Exit, Outcome};
use super::signals::Interruption;
use super::{headless, open, output, places, summary};
use crate::analysis::verdicts::unmatched;
use crate::demo::{self, Phone};
use crate::engine::link::{Mode, link};
use crate::engine::{self, Run, warm_up};
use crate::import::Recording;
use crate::model::{Ending, Reset, Risk, Settings, Strategy, Verdicts};
use crate::reason::Offline;
use crate::session::verdicts::VerdictsFile;
use crate::session::{Follower, Session, Writer, is_session};
use crate::tui::{Live, Workbench};

pub const DEFAULT_DEPTH: usize = 10;
/// A headless run with no budget ends after this many seconds.
const HEADLESS_LIMIT: u64 = 3600;
/// The demo phone answers at once, which is too fast to watch. Actions a second.
pub const DEMO_PACE: u32 = 12;
/// In a demo session, the app's name and then its data, so that `--resume` finds the phone as it was left.
const DEMO_FILE: &str = "demo-phone.txt";

pub fn check_package(target: &str) -> Outcome<()> {
    if target.ends_with(".apk") || target.contains("://") {
        return Err(Error::usage(format!(
            "{target} is not a package name. Install the app, and name it as `adb shell pm list packages -3` does."
        )));
    }
    Ok(())
}

/// The app that a session of the demo ran, and its data.
pub fn saved_demo(folder: &Path) -> Option<(String, Option<String>)> {
    let text = std::fs::read_to_string(folder.join(DEMO_FILE)).ok()?;
    let (app, data) = text.split_once('\n')?;
    Some((app.to_owned(), (!data.is_empty()).then(|| data.to_owned())))
}

/// Without this file a resumed demo starts from a fresh app, which it can.
pub fn save_demo(folder: &Path, app: &str, phone: &Phone) {
    std::fs::write(folder.join(DEMO_FILE), format!("{app}\n{}", phone.data())).ok();
}

pub fn android(target: &str, options: Options) -> Outcome {
    check_package(target)?;
    let start = Start::check(&options)?;
    explore(target, None, start, options, |_| ())
}

pub fn demo(app: Option<String>, mut options: Options) -> Outcome {
    let start = Start::check(&options)?;
    let (saved_app, data) = start.resumed().and_then(|session| saved_demo(&session.folder)).unzip();
    let app = app.or(saved_app.clone()).unwrap_or_else(|| demo::Options::default().app);
    let data = data.flatten().filter(|_| saved_app.as_ref() == Some(&app));
    let seed = start.settings(&options, true).seed;
    let phone = Phone::start(demo::Options { app: app.clone(), port: 0, seed, data })?;
    options.reset.get_or_insert(Reset::Clear);
    options.allow.extend([Risk::Sending, Risk::Deleting]);
    let save = |folder: &Path| save_demo(folder, &app, &phone);
    explore(phone.package(), Some(phone.address()), start, options, save)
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
    fn settings(&self, options: &Options, headless: bool) -> Settings {
        // A run that was killed before its first record has its settings in the header alone.
        let earlier = self.resumed().and_then(|it| it.knowledge.settings.as_ref().or(it.header.settings.as_ref()));
        let budgets = (options.events, options.time.map(|time| time.as_secs_f64().ceil() as u64));
        let (events, seconds) =
            earlier.filter(|_| budgets == (None, None)).map_or(budgets, |it| (it.events, it.seconds));
        let mut allow = options.allow.clone();
        allow.sort();
        allow.dedup();
        let same_strategy = earlier.filter(|_| options.strategy.is_none());
        Settings {
            strategy: options.strategy.or(earlier.map(|it| it.strategy)).unwrap_or(Strategy::Full),
            seed: options.seed.or(earlier.map(|it| it.seed)).unwrap_or(0),
            events,
            seconds: seconds.or((headless && events.is_none()).then_some(HEADLESS_LIMIT)),
            depth: options.depth.map(usize::from).or(earlier.map(|it| it.depth)).unwrap_or(DEFAULT_DEPTH),
            reset: options.reset.unwrap_or(Reset::Restart),
            allow,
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

/// `save` is given the session's folder before and after the run.
fn explore(target: &str, server: Option<SocketAddr>, start: Start, options: Options, save: impl Fn(&Path)) -> Outcome {
    if let Some((other, path)) =
        start.target().filter(|other| *other != target).zip(options.from.as_ref().or(options.session.as_ref()))
    {
        return Err(Error::usage(format!(
            "{} is of {other}, not of {target}. Name that app, or another folder.",
            path.display()
        )));
    }
    let headless = options.headless || !output::is_terminal();
    let settings = start.settings(&options, headless);
    let verdicts = match &options.verdicts {
        // Only the workbench writes the file, so a missing one is a wrong path to a headless run.
        Some(path) if headless => VerdictsFile::open(path, target)?.verdicts,
        Some(path) => VerdictsFile::open_or_new(path, target)?.verdicts,
        None => Verdicts::default(),
    };
    let preferences = (!headless).then(open::preferences).transpose()?;
    let interruption = Interruption::watch()?;
    let cancel = interruption.token.clone();
    // Quitting the workbench must not wait for a model's answer.
    let stop_asking = cancel.child_token();
    let reasoner = options.reasoner.build(stop_asking.clone())?;
    let device = options.phone.connect(server, target, cancel.clone())?;
    let writer = start.into_writer(target, &options, &settings)?;
    save(&writer.session.folder);
    let so_far = (writer.session.knowledge.events, writer.session.knowledge.methods);
    let snapshot = (!headless).then(|| Follower::open(&writer.session.folder)).transpose()?;
    let (mode, pace) =
        ((!headless).then_some(Mode::Approve), Some(DEMO_PACE).filter(|_| server.is_some() && !headless));
    let (link, remote) = link();
    let run = Run { writer, device: Box::new(device), reasoner, settings, link, mode, pace, cancel: cancel.clone() };
    let filed = verdicts.clone();
    let engine = std::thread::spawn(|| engine::run_under(run, verdicts));
    let shown = match snapshot.zip(mode).zip(preferences) {
        Some(((session, mode), preferences)) => open::show(
            Workbench {
                session,
                live: Some(Live { remote, mode, pace }),
                preferences,
                verdicts: options.verdicts.clone(),
            },
            &cancel,
        ),
        None => {
            headless::follow(remote, so_far.0, so_far.1);
            Ok(())
        }
    };
    stop_asking.cancel();
    let (session, ending) =
        engine.join().map_err(|_| Error::outside("the engine stopped on a fault of its own. The session is kept."))?;
    save(&session.folder);
    // The tester may have gone on vetting after the engine had ended.
    let session = if headless { session } else { Session::open(&session.folder).unwrap_or(session) };
    let knowledge = &session.knowledge;
    let verdicts = options.verdicts.as_ref().filter(|_| !headless);
    let saved = verdicts.map_or(Ok(()), |path| engine::verdicts::save(path, target, knowledge));
    for (path, entry) in options.verdicts.iter().cycle().zip(unmatched(&filed, knowledge)) {
        output::progress(&format!(
            "{}: {entry} was not found. It is misspelled, gone, or was not reached.",
            path.display()
        ));
    }
    output::text(&summary::closing(&session))?;
    shown?;
    saved.map_err(|error| Error::outside(format!("{error}. The session has your verdicts.")))?;
    let is_new = |crash| !knowledge.triage(crash).known;
    let crashed = knowledge.steps.iter().any(|step| step.crash.is_some_and(is_new) && step.events > 0);
    Ok(match ending? {
        _ if cancel.is_cancelled() => Exit::Interrupted,
        Ending::Interrupted => Exit::Interrupted,
        _ if headless && crashed => Exit::Findings,
        _ => Exit::Clean,
    })
}
