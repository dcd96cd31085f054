//! The only tie between the engine and whoever watches it: updates go up, commands come down.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use crate::analysis::vetting::Request;
use crate::model::{CaseId, Entry, HeldId, Lane, PageId, PlanId, StateId};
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
    /// Journal a decision of the tester's. Each gets one [`Update::Answer`], in order.
    Edit(Request),
    /// Drop the work in hand, and wait for [`Command::Act`].
    TakeOver,
    /// Take over, and go to this page first.
    Visit(PageId),
    /// An action on this state's widgets. It is dropped if the device has moved on. `Verb::Other` only looks again.
    Act(StateId, Action),
    /// Make the tester's latest steps the setup flow.
    KeepSetup,
    HandBack,
    /// Reset the app and run this case, then go on with the work in hand.
    RunCase(CaseId),
    /// Of several devices, step this one and run errands on it. [`Update::Watching`] answers.
    Watch(Lane),
    /// End a run that is idle.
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
    /// Nothing is left to try, or only held actions: more work from the tester, or [`Command::Finish`].
    Idle,
    /// The tester has the device: [`Command::Act`] or [`Command::HandBack`].
    Manual,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    /// Written to the journal. The last of a run is a `Record::End`, unless the journal itself failed.
    Entry(Entry),
    /// The device that intents, waits and errands are now about. At first it is the first one named.
    Watching(Lane),
    /// The action that is about to be taken in the current state.
    Intent(Action),
    /// None when it goes on.
    Waiting(Option<Waiting>),
    /// What came of a [`Command::Edit`], or why it was refused. Its entries come first.
    Answer(Result<String, String>),
    /// Something to tell the tester that is not worth a record, such as a page that could not be reached.
    Notice(String),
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
