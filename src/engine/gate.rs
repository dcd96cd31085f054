//! Where the engine waits for the tester.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::link::{Command, Mode, Update, Waiting};
use super::{Going, Halt};
use crate::model::{Ending, HeldId, PlanId};
use crate::screen::Action;

pub struct Gate {
    commands: Receiver<Command>,
    updates: SyncSender<Update>,
    /// None when nobody can answer.
    mode: Option<Mode>,
    pace: Option<u32>,
    cancel: CancellationToken,
    last_action: Instant,
    step_granted: bool,
    finish_asked: bool,
    verdicts: BTreeMap<PlanId, bool>,
    /// Allowed by the tester, and not yet recorded.
    pub allowed: Vec<HeldId>,
    /// Time spent waiting for the tester, which no budget counts.
    pub waited: Duration,
}

impl Gate {
    pub fn new(
        commands: Receiver<Command>,
        updates: SyncSender<Update>,
        mode: Option<Mode>,
        pace: Option<u32>,
        cancel: CancellationToken,
    ) -> Self {
        Self {
            commands,
            updates,
            mode,
            pace,
            cancel,
            last_action: Instant::now(),
            step_granted: false,
            finish_asked: false,
            verdicts: BTreeMap::new(),
            allowed: Vec::new(),
            waited: Duration::ZERO,
        }
    }

    /// Announces an action, and returns when it may be taken.
    pub fn before_action(&mut self, action: &Action, description: String) -> Going {
        self.tell(Update::Intent(action.clone()))?;
        while let Some(pace) = self.pace.filter(|_| self.mode != Some(Mode::Step)) {
            let due = self.last_action + Duration::from_secs(1) / pace.max(1);
            if !self.listen(Some(due.saturating_duration_since(Instant::now())))? {
                break;
            }
        }
        self.pause(description)?;
        self.last_action = Instant::now();
        Ok(())
    }

    /// Waits in step mode.
    pub fn pause(&mut self, next: String) -> Going {
        self.wait(Waiting::Step(next), |gate| gate.mode != Some(Mode::Step) || gate.step_granted)?;
        self.step_granted = false;
        Ok(())
    }

    pub fn approves(&mut self, plan: PlanId) -> Going<bool> {
        self.wait(Waiting::Plan(plan), |gate| {
            matches!(gate.mode, None | Some(Mode::Run)) || gate.verdicts.contains_key(&plan)
        })?;
        self.step_granted = false;
        Ok(self.verdicts.remove(&plan).unwrap_or(true))
    }

    /// Waits until a held action is allowed, or the tester ends the run.
    pub fn await_allowance(&mut self) -> Going {
        self.wait(Waiting::Idle, |gate| gate.mode.is_none() || gate.finish_asked || !gate.allowed.is_empty())
    }

    fn wait(&mut self, reason: Waiting, is_over: impl Fn(&Self) -> bool) -> Going {
        while self.listen(Some(Duration::ZERO))? {}
        if is_over(self) {
            return Ok(());
        }
        let since = Instant::now();
        self.tell(Update::Waiting(Some(reason)))?;
        while !is_over(self) {
            self.listen(None)?;
        }
        self.waited += since.elapsed();
        self.tell(Update::Waiting(None))
    }

    /// Takes in one command, and tells whether there was one.
    fn listen(&mut self, patience: Option<Duration>) -> Going<bool> {
        let received = match patience {
            Some(patience) => self.commands.recv_timeout(patience),
            None => self.commands.recv().map_err(RecvTimeoutError::from),
        };
        match received {
            _ if self.cancel.is_cancelled() => return Err(self.left()),
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            Err(RecvTimeoutError::Disconnected) | Ok(Command::Quit) => return Err(self.left()),
            Ok(Command::Mode(mode)) => self.mode = Some(mode),
            Ok(Command::Step) => self.step_granted = true,
            Ok(Command::Approve(plan)) => drop(self.verdicts.insert(plan, true)),
            Ok(Command::Skip(plan)) => drop(self.verdicts.insert(plan, false)),
            Ok(Command::Allow(held)) => self.allowed.push(held),
            Ok(Command::Pace(pace)) => self.pace = pace,
            Ok(Command::Edit(_) | Command::TakeOver | Command::Visit(_) | Command::Act(..) | Command::HandBack) => {}
            Ok(Command::Finish) => self.finish_asked = true,
        }
        Ok(true)
    }

    fn tell(&self, update: Update) -> Going {
        self.updates.send(update).map_err(|_| self.left())
    }

    fn left(&self) -> Halt {
        Halt::End(if self.cancel.is_cancelled() { Ending::Interrupted } else { Ending::Quit })
    }
}
