//! Where the workbench's records come from, and where its commands go.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::{App, Workbench};
use crate::engine::link::{Command, Remote, Update};
use crate::session::Session;

/// The longest that updates are taken in before keys are looked at again.
const UPDATE_SLICE: Duration = Duration::from_millis(4);
const BACKLOG: usize = 64;

pub struct Source {
    engine: Option<Engine>,
}

impl Source {
    /// Updates unpark the calling thread.
    pub fn connect(Workbench { session: (follower, history), live, preferences, .. }: Workbench) -> (Self, App) {
        let knowledge = history.knowledge().clone();
        let session = Session { folder: follower.folder, header: follower.header, knowledge, blobs: follower.blobs };
        let app = App::new(session, live.as_ref().map(|live| (live.mode, live.pace)), preferences.theme);
        (Self { engine: live.map(|live| Engine::connect(live.remote)) }, app)
    }

    /// Whether it calls for a new frame.
    pub fn exchange(&mut self, app: &mut App) -> bool {
        let Some(engine) = &mut self.engine else { return false };
        let fed = app.exit().is_none() && engine.feed(app);
        engine.send(app.take_commands());
        fed
    }

    /// When to exchange again, if nothing wakes the loop before.
    pub fn due(&self, _app: &App) -> Option<Instant> {
        None
    }
}

/// The engine's link, relayed so that an update wakes the loop.
struct Engine {
    updates: Option<Receiver<Update>>,
    commands: SyncSender<Command>,
    /// Commands wait here while the engine's queue is full, since a key must never block.
    unsent: VecDeque<Command>,
}

impl Engine {
    fn connect(Remote { updates, commands }: Remote) -> Self {
        let (relay, relayed) = sync_channel(BACKLOG);
        let owner = thread::current();
        thread::spawn(move || {
            let _ = updates.iter().try_for_each(|update| relay.send(update).ok().map(|()| owner.unpark()));
            drop(relay);
            owner.unpark();
        });
        Self { updates: Some(relayed), commands, unsent: VecDeque::new() }
    }

    /// Whether anything arrived.
    fn feed(&mut self, app: &mut App) -> bool {
        let Some(updates) = &self.updates else { return false };
        let (start, mut fed) = (Instant::now(), false);
        loop {
            match updates.try_recv() {
                Ok(update) => app.update(update),
                Err(TryRecvError::Empty) => return fed,
                Err(TryRecvError::Disconnected) => {
                    app.engine_ended();
                    self.updates = None;
                    return true;
                }
            }
            fed = true;
            if start.elapsed() > UPDATE_SLICE {
                thread::current().unpark();
                return true;
            }
        }
    }

    fn send(&mut self, commands: Vec<Command>) {
        self.unsent.extend(commands);
        while let Some(command) = self.unsent.pop_front() {
            if let Err(TrySendError::Full(command)) = self.commands.try_send(command) {
                return self.unsent.push_front(command);
            }
        }
    }
}
