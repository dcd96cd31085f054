//! Runs the engine beside its watcher: what the commands that use a device share.

use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::demo_session::Demo;
use super::error::{Error, Exit, Outcome};
use super::leave::Leave;
use super::project::{Project, accounts};
use super::signals::Interruption;
use super::{open, output};
use crate::analysis::verdicts::unmatched;
use crate::engine::link::{Mode, Remote, link};
use crate::engine::{self, Assigned, Job, Run, Team};
use crate::model::{Ending, Lane, Playbook, Reset, Script, Settings, Verdicts, references};
use crate::reason::Reasoner;
use crate::session::verdicts::VerdictsFile;
use crate::session::{Follower, Session, Writer};
use crate::tui::{Live, Preferences, Workbench};

/// The demo phone answers at once, which is too fast to watch. Actions a second.
const DEMO_PACE: u32 = 12;

/// What is read before the device is touched, so that a wrong call changes nothing.
pub struct Drive<'a> {
    project: &'a Project,
    pub playbook: Playbook,
    /// How many devices the run has.
    devices: usize,
    pub cancel: CancellationToken,
    /// Quitting the workbench must not wait for a model's answer.
    pub stop_asking: CancellationToken,
    verdicts: Verdicts,
    verdicts_path: Option<PathBuf>,
    /// None when headless.
    preferences: Option<Preferences>,
    _interruption: Interruption,
}

pub struct Work<'a> {
    pub job: Job,
    pub writer: Writer,
    pub devices: Vec<Assigned>,
    pub reasoner: Box<dyn Reasoner>,
    pub settings: Settings,
    pub demo: Option<&'a Demo>,
}

/// A run that has ended. Its results are printed before what went wrong is.
pub struct Driven {
    pub session: Session,
    is_headless: bool,
    /// Whether it was interrupted.
    interrupted: Outcome<bool>,
}

impl<'a> Drive<'a> {
    pub fn prepare(
        target: &str,
        headless: bool,
        verdicts_path: Option<PathBuf>,
        project: &'a Project,
        leave: &Leave,
        devices: usize,
    ) -> Outcome<Self> {
        let verdicts = match &verdicts_path {
            // Only the workbench writes the file, so a missing one is a wrong path to a headless run.
            Some(path) if headless => VerdictsFile::open(path, target)?.verdicts,
            Some(path) => VerdictsFile::open_or_new(path, target)?.verdicts,
            None => Verdicts::default(),
        };
        let (mut playbook, preferences) =
            (project.playbook(devices)?, (!headless).then(open::preferences).transpose()?);
        playbook.keeps_changes = leave.keep_changes;
        playbook.setup.take_if(|_| leave.no_setup);
        accounts::check(&playbook, &accounts::first(devices))?;
        let interruption = Interruption::watch()?;
        let (cancel, stop_asking) = (interruption.token.clone(), interruption.token.child_token());
        Ok(Self {
            project,
            playbook,
            devices,
            cancel,
            stop_asking,
            verdicts,
            verdicts_path,
            preferences,
            _interruption: interruption,
        })
    }

    /// A case names a secret as the project file does. `source` is where the cases are.
    pub fn read_secrets_of<'s>(&mut self, scripts: impl IntoIterator<Item = &'s Script>, source: &Path) -> Outcome<()> {
        let texts = |script: &'s Script| {
            let steps = script.steps.iter().flat_map(|step| [&step.action, &step.data]);
            [&script.text].into_iter().chain(&script.preconditions).chain(steps)
        };
        let names = scripts.into_iter().flat_map(texts).flat_map(|text| references(text));
        accounts::read_secrets(&mut self.playbook, names, &accounts::first(self.devices), source)
    }

    /// A device that the session knows keeps its number, and so its account, wherever it is named now.
    fn renumber(&mut self, session: &Session, devices: &[Assigned]) -> Outcome<()> {
        let lanes = session.knowledge.lanes_for(&Vec::from_iter(devices.iter().map(|it| it.serial.as_str())));
        let numbers = Vec::from_iter(lanes.into_iter().map(Lane::number));
        let names = Vec::from_iter(self.playbook.secrets.names().map(str::to_owned));
        accounts::read_secrets(&mut self.playbook, names.iter().map(String::as_str), &numbers, &session.folder)?;
        accounts::check(&self.playbook, &numbers)
    }

    /// `follow` watches a headless run, and returns when the engine has ended.
    pub fn run(mut self, work: Work, follow: impl FnOnce(Remote)) -> Outcome<Driven> {
        let Work { job, writer, devices, reasoner, settings, demo } = work;
        self.renumber(&writer.session, &devices)?;
        let (is_headless, explores) = (self.preferences.is_none(), matches!(job, Job::Explore));
        let save_demo = |session: &Session| demo.iter().for_each(|it| it.save(&session.folder, &self.playbook.secrets));
        save_demo(&writer.session);
        let snapshot = (!is_headless).then(|| Follower::open(&writer.session.folder)).transpose()?;
        let mode = (!is_headless).then_some(if explores { Mode::Approve } else { Mode::Run });
        let pace = mode.and(demo).map(|_| DEMO_PACE);
        let restores = settings.reset == Reset::Restart && !self.playbook.keeps_changes;
        let (link, remote) = link();
        let run = Run { writer, devices, reasoner, settings, link, mode, pace, cancel: self.cancel.clone() };
        let team = Team { verdicts: self.verdicts.clone(), playbook: self.playbook.clone() };
        let engine = std::thread::spawn(|| engine::run_job(run, team, job));
        let shown = match snapshot.zip(mode).zip(self.preferences) {
            Some(((session, mode), preferences)) => {
                let (live, verdicts) = (Some(Live { remote, mode, pace }), self.verdicts_path.clone());
                open::show(Workbench { session, live, preferences, verdicts, against: None }, &self.cancel)
            }
            None => {
                follow(remote);
                Ok(())
            }
        };
        self.stop_asking.cancel();
        if restores && !is_headless && !engine.is_finished() && !self.cancel.is_cancelled() {
            output::progress("Putting back what the run has changed in the app. Ctrl-C leaves it as it is.");
        }
        let stopped = |_| Error::outside("the engine stopped on a fault of its own. The session is kept.");
        let (session, ending) = engine.join().map_err(stopped)?;
        save_demo(&session);
        // The tester may have gone on vetting after the engine had ended.
        let session = if is_headless { session } else { Session::open(&session.folder).unwrap_or(session) };
        if let Some(setup) = &session.knowledge.setup {
            output::progress(&self.project.save_setup(setup, &session.header.target, demo.is_some()));
        }
        let mut saved = Ok(());
        if let Some(path) = &self.verdicts_path {
            if !is_headless {
                saved = engine::verdicts::save(path, &session.header.target, &session.knowledge)
                    .map_err(|error| Error::outside(format!("{error}. The session has your verdicts.")));
            }
            for entry in unmatched(&self.verdicts, &session.knowledge) {
                let path = path.display();
                output::progress(&format!(
                    "{path}: {entry} was not found. It is misspelled, gone, or was not reached."
                ));
            }
        }
        let interrupted = |ending| self.cancel.is_cancelled() || ending == Ending::Interrupted;
        let hidden =
            |error: Error| Error { message: self.playbook.secrets.hidden(&error.message).into_owned(), ..error };
        let interrupted = shown.and(saved).and(ending.map(interrupted).map_err(Error::from)).map_err(hidden);
        Ok(Driven { session, is_headless, interrupted })
    }
}

impl Driven {
    /// `found` is what a headless run that came to its end exits with.
    pub fn exit(self, found: Exit) -> Outcome {
        Ok(match self.interrupted? {
            true => Exit::Interrupted,
            false if self.is_headless => found,
            false => Exit::Clean,
        })
    }
}
