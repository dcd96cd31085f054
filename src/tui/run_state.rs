//! A live run as the workbench sees it, and the commands that steer it.

use crate::engine::link::{Command, Mode, Waiting};
use crate::model::{Lane, PageId, StepId};
use crate::screen::Action;

/// Actions a second. Full speed comes after the last.
const PACES: [u32; 6] = [1, 2, 5, 10, 20, 50];

/// A case that the tester is showing on the device.
pub struct Recording {
    pub text: String,
    pub since: StepId,
    pub launched: bool,
}

pub struct RunState {
    pub mode: Mode,
    pub pace: Option<u32>,
    /// None for the first device.
    pub watched: Option<Lane>,
    pub intent: Option<Action>,
    pub waiting: Option<Waiting>,
    /// The wait has been answered, but the engine has yet to say so.
    pub answered: bool,
    pub ended: bool,
    /// The tester has the device, or has asked for it.
    pub manual: bool,
    /// The page that the device is being sent to.
    pub destination: Option<PageId>,
    pub recording: Option<Recording>,
    pub outbox: Vec<Command>,
    /// The mode that resuming returns to.
    resume: Mode,
    /// A step that was asked for while the one before was still running.
    step_ahead: bool,
}

impl RunState {
    pub fn new(mode: Mode, pace: Option<u32>) -> Self {
        let resume = if mode == Mode::Step { Mode::Approve } else { mode };
        let outbox = Vec::new();
        Self {
            mode,
            pace,
            watched: None,
            intent: None,
            waiting: None,
            answered: false,
            ended: false,
            manual: false,
            destination: None,
            recording: None,
            outbox,
            resume,
            step_ahead: false,
        }
    }

    pub fn wait(&mut self, waiting: Option<Waiting>) {
        (self.waiting, self.answered) = (waiting, false);
        if matches!(self.waiting, Some(Waiting::Manual | Waiting::Plan(_) | Waiting::Idle)) {
            (self.intent, self.destination) = (None, None);
        }
        if self.waiting.is_some() && std::mem::take(&mut self.step_ahead) {
            self.step();
        }
    }

    pub fn set_mode(&mut self, mode: Mode) {
        if mode != Mode::Step {
            self.resume = mode;
        }
        (self.mode, self.step_ahead) = (mode, false);
        self.outbox.push(Command::Mode(mode));
    }

    pub fn toggle_pause(&mut self) {
        self.set_mode(if self.mode == Mode::Step { self.resume } else { Mode::Step });
    }

    pub fn step(&mut self) {
        if self.mode != Mode::Step {
            self.set_mode(Mode::Step);
        } else if self.answered || self.waiting.is_none() {
            self.step_ahead = true;
        } else if matches!(self.waiting, Some(Waiting::Step(_))) {
            self.answer(Command::Step);
        }
    }

    pub fn answer(&mut self, command: Command) {
        self.answered = true;
        self.outbox.push(command);
    }

    pub fn toggle_manual(&mut self) {
        (self.manual, self.destination, self.step_ahead) = (!self.manual, None, false);
        self.answer(if self.manual { Command::TakeOver } else { Command::HandBack });
    }

    pub fn visit(&mut self, page: PageId) {
        (self.manual, self.destination, self.step_ahead) = (true, Some(page), false);
        self.answer(Command::Visit(page));
    }

    pub fn faster(&mut self) {
        self.set_pace(self.pace.and_then(|pace| PACES.into_iter().find(|next| *next > pace)));
    }

    pub fn slower(&mut self) {
        let slower = PACES.into_iter().rfind(|next| self.pace.is_none_or(|pace| *next < pace));
        self.set_pace(slower.or(self.pace));
    }

    fn set_pace(&mut self, pace: Option<u32>) {
        self.pace = pace;
        self.outbox.push(Command::Pace(pace));
    }
}
