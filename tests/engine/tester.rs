//! Drives the engine through its link, as the workbench does.

use std::thread::JoinHandle;
use std::time::Duration;

use epiweave::analysis::vetting::Request;
use epiweave::device::Device;
use epiweave::engine::link::{Command, Mode, Remote, Update, Waiting, link};
use epiweave::engine::{self, Failure, Run};
use epiweave::model::*;
use epiweave::reason::Offline;
use epiweave::screen::{Action, Verb};
use epiweave::session::{Session, Writer};
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

/// Only a test that would hang waits this long.
const PATIENCE: Duration = Duration::from_secs(300);

pub fn settings(strategy: Strategy, reset: Reset, events: u64) -> Settings {
    let (events, allow) = (Some(events), Vec::new());
    Settings {
        strategy,
        seed: 1,
        events,
        seconds: None,
        depth: 5,
        reset,
        allow,
        stabilize: true,
        reasoning: true,
        within: Vec::new(),
    }
}

pub struct Tester {
    pub knowledge: Knowledge,
    pub folder: TempDir,
    pub notices: Vec<String>,
    pub answers: Vec<Result<String, String>>,
    pub waiting: Option<Waiting>,
    pub watched: Lane,
    pub cancel: CancellationToken,
    remote: Remote,
    engine: JoinHandle<(Session, Result<Ending, Failure>)>,
}

impl Tester {
    pub fn start(device: impl Device + 'static, settings: Settings, mode: Option<Mode>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Writer::create(folder.path(), "toy", None).unwrap();
        Self::resume(folder, device, settings, mode)
    }

    pub fn resume(folder: TempDir, device: impl Device + 'static, settings: Settings, mode: Option<Mode>) -> Self {
        Self::resume_on(folder, vec![engine::Assigned::of(device)], settings, mode)
    }

    pub fn resume_on(folder: TempDir, devices: Vec<engine::Assigned>, settings: Settings, mode: Option<Mode>) -> Self {
        let (writer, cancel) = (Writer::resume(folder.path()).unwrap(), CancellationToken::new());
        let (knowledge, (link, remote)) = (writer.session.knowledge.clone(), link());
        let reasoner = Box::new(Offline);
        let run = Run { writer, devices, reasoner, settings, link, mode, pace: None, cancel: cancel.clone() };
        let engine = std::thread::spawn(|| engine::run(run));
        Self {
            knowledge,
            folder,
            notices: Vec::new(),
            answers: Vec::new(),
            waiting: None,
            watched: Lane(0),
            cancel,
            remote,
            engine,
        }
    }

    /// Runs until the engine first waits.
    pub fn at_first_wait(device: impl Device + 'static, strategy: Strategy, reset: Reset, mode: Mode) -> Self {
        let mut tester = Self::start(device, settings(strategy, reset, 3000), Some(mode));
        tester.next_wait();
        tester
    }

    /// Has the device before the engine has done anything but start the app.
    pub fn in_control(device: impl Device + 'static, strategy: Strategy, reset: Reset) -> Self {
        let mut tester = Self::at_first_wait(device, strategy, reset, Mode::Step);
        assert_eq!(tester.command(Command::TakeOver), Waiting::Manual);
        tester
    }

    pub fn send(&self, command: Command) {
        self.remote.commands.send(command).ok();
    }

    /// Takes in one update. False once the engine has ended.
    pub fn hear(&mut self) -> bool {
        match self.remote.updates.recv_timeout(PATIENCE) {
            Ok(Update::Entry(entry)) => self.knowledge.apply(entry).unwrap(),
            Ok(Update::Waiting(waiting)) => self.waiting = waiting,
            Ok(Update::Answer(answer)) => self.answers.push(answer),
            Ok(Update::Notice(notice)) => self.notices.push(notice),
            Ok(Update::Intent(_)) => {}
            Ok(Update::Watching(lane)) => self.watched = lane,
            Err(error) => {
                assert_eq!(error, std::sync::mpsc::RecvTimeoutError::Disconnected);
                return false;
            }
        }
        true
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        while !holds(self) {
            assert!(self.hear(), "the run ended: {:?}", self.knowledge.ending);
        }
    }

    #[track_caller]
    pub fn next_wait(&mut self) -> Waiting {
        self.until(|tester| tester.waiting.is_none());
        self.until(|tester| tester.waiting.is_some());
        self.waiting.clone().unwrap()
    }

    /// For a command that ends the wait in hand. Returns the next.
    #[track_caller]
    pub fn command(&mut self, command: Command) -> Waiting {
        self.send(command);
        self.next_wait()
    }

    #[track_caller]
    pub fn edit(&mut self, request: Request) {
        let answered = self.answers.len();
        self.send(Command::Edit(request));
        self.until(|tester| tester.answers.len() > answered);
        self.answers[answered].as_ref().unwrap();
    }

    /// Hands the device back, if need be, and lets the engine run until nothing is left.
    #[track_caller]
    pub fn run_until_idle(&mut self) {
        self.send(Command::Mode(Mode::Run));
        self.send(Command::HandBack);
        while self.next_wait() != Waiting::Idle {}
    }

    #[track_caller]
    pub fn act(&mut self, action: Action) {
        assert_eq!(self.command(Command::Act(self.state(), action)), Waiting::Manual);
    }

    /// Taps each in turn. `<` is Back.
    #[track_caller]
    pub fn tap(&mut self, labels: &[&str]) {
        for label in labels {
            self.act(if *label == "<" { Action::bare(Verb::Back) } else { Action::on(Verb::Tap, self.widget(label)) });
        }
    }

    #[track_caller]
    pub fn type_into(&mut self, label: &str, text: &str) {
        self.act(Action { text: Some(text.into()), ..Action::on(Verb::Input, self.widget(label)) });
    }

    pub fn state(&self) -> StateId {
        self.knowledge.current().unwrap()
    }

    pub fn here(&self) -> &str {
        self.knowledge.place_name(self.state())
    }

    #[track_caller]
    pub fn widget(&self, label: &str) -> usize {
        self.knowledge.screen(self.state()).widgets.iter().rposition(|widget| widget.label == label).unwrap()
    }

    #[track_caller]
    pub fn page(&self, title: &str) -> PageId {
        self.knowledge.pages.iter().find(|page| page.title == title).unwrap().id
    }

    #[track_caller]
    pub fn mse(&self, label: &str) -> MseId {
        self.knowledge.mses.iter().find(|mse| mse.label == label).unwrap().id
    }

    pub fn on(&self, label: &str) -> Setting {
        Setting { mse: self.mse(label), value: "on".into() }
    }

    /// Adds a dependency by hand, on a page or on a widget that has been seen there.
    #[track_caller]
    pub fn add(&mut self, causes: &[&str], page: &str, label: Option<&str>) -> DependencyId {
        let mut states = self.knowledge.graph[self.page(page)].states.iter().copied();
        let position = |state| self.knowledge.screen(state).widgets.iter().position(|it| Some(&*it.label) == label);
        let state = states.find(|state| label.is_none() || position(*state).is_some()).unwrap();
        let effect = Effect { state, widget: position(state), via: None };
        self.edit(Request::Add { causes: causes.iter().map(|label| self.on(label)).collect(), effect });
        let Change::Dependency { id, .. } = self.knowledge.vetted.undo.last().unwrap().changes[0] else { panic!() };
        id
    }

    /// The steps that used a widget with this label.
    pub fn uses(&self, label: &str) -> Vec<&Step> {
        let used = |step: &&Step| self.knowledge.target_of(step).is_some_and(|at| self.knowledge.label(at) == label);
        self.knowledge.steps.iter().filter(used).collect()
    }

    pub fn hear_out(&mut self) {
        while self.hear() {}
    }

    pub fn quit(mut self) -> TempDir {
        self.send(Command::Quit);
        self.hear_out();
        self.engine.join().unwrap().1.unwrap();
        self.folder
    }

    pub fn join(mut self) -> Knowledge {
        self.hear_out();
        let (session, ending) = self.engine.join().unwrap();
        ending.unwrap();
        session.knowledge
    }
}
