//! The only tie between the engine and whoever watches it: updates go up, commands come down.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use crate::model::{Entry, HeldId, PlanId};
use crate::screen::Action;

/// When updates pile up the engine waits: none may be lost.
const BACKLOG: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Wait before every action, and after each fragment is stabilized.
    Step,
    /// Wait before every plan.
    Approve,
    Run,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Mode(Mode),
    /// In step mode, go on to the next wait.
    Step,
    Approve(PlanId),
    Skip(PlanId),
    /// Let one held action through.
    Allow(HeldId),
    /// Slow down to at most this many actions a second, so that a fast device can be watched. None: full speed.
    Pace(Option<u32>),
    /// Stop waiting for held actions, and end the run.
    Finish,
    Quit,
}

/// What the engine is waiting for.
#[derive(Clone, Debug, PartialEq)]
pub enum Waiting {
    /// [`Command::Step`], or another mode. The text says what comes next.
    Step(String),
    /// [`Command::Approve`] or [`Command::Skip`], or run mode.
    Plan(PlanId),
    /// Only held actions are left: [`Command::Allow`] or [`Command::Finish`].
    Held,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    /// Written to the journal. The last of a run is a `Record::End`, unless the journal itself failed.
    Entry(Entry),
    /// The action that is about to be taken in the current state.
    Intent(Action),
    /// None when it goes on.
    Waiting(Option<Waiting>),
}

/// The engine's end.
pub struct Link {
    pub updates: SyncSender<Update>,
    pub commands: Receiver<Command>,
}

/// The watcher's end. `updates` disconnects when the engine has ended, and dropping either half ends the engine.
pub struct Remote {
    pub updates: Receiver<Update>,
    pub commands: SyncSender<Command>,
}

pub fn link() -> (Link, Remote) {
    let (send_update, updates) = sync_channel(BACKLOG);
    let (send_command, commands) = sync_channel(BACKLOG);
    (Link { updates: send_update, commands }, Remote { updates, commands: send_command })
}
