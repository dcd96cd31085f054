//! Where the workbench's records come from, and where its commands go: the engine while it runs, and else the journal.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::changes::Changes;
use super::{App, Opening, Workbench};
use crate::analysis::vetting::{self, Request};
use crate::engine::link::{Command, Remote, Update};
use crate::engine::verdicts;
use crate::session::{Follower, SessionError};

/// The longest that updates are taken in before keys are looked at again.
const UPDATE_SLICE: Duration = Duration::from_millis(4);
const BACKLOG: usize = 64;
/// How often the journal's length is looked at, while it has no end and once it has. This works on network drives too.
const LOOK_OFTEN: Duration = Duration::from_millis(200);
const LOOK_SELDOM: Duration = Duration::from_secs(2);

pub struct Source {
    engine: Option<Engine>,
    follower: Follower,
    /// None once the journal could not be read.
    next_look: Option<Instant>,
}

impl Source {
    /// Updates unpark the calling thread.
    pub fn connect(
        Workbench { session: (follower, history), live, preferences, verdicts, against }: Workbench,
    ) -> (Self, App) {
        let (target, folder, blobs) = (follower.header.target.clone(), follower.folder.clone(), follower.blobs.clone());
        let run = live.as_ref().map(|live| (live.mode, live.pace));
        let mut app = App::new(Opening { target, folder, blobs, history, live: run, verdicts }, preferences);
        if let Some(old) = against {
            let changes = Changes::of(&old, app.present());
            app.show_changes(changes);
        }
        (Self { engine: live.map(|live| Engine::connect(live.remote)), follower, next_look: Some(Instant::now()) }, app)
    }

    /// Whether it calls for a new frame.
    pub fn exchange(&mut self, app: &mut App) -> bool {
        let mut changed = app.tick(Instant::now());
        if let Some(engine) = &mut self.engine {
            changed |= app.exit().is_none() && engine.feed(app);
            if app.exit().is_some() && app.model.running().is_none() {
                engine.drain(app);
            }
            match engine.updates {
                Some(_) => engine.send(app.take_commands()),
                None => self.engine = None,
            }
        }
        if self.engine.is_none() {
            changed |= self.stand_in(app);
        }
        changed | save_verdicts(app)
    }

    /// When to exchange again, if nothing wakes the loop before.
    pub fn due(&self, app: &App) -> Option<Instant> {
        self.next_look.filter(|_| self.engine.is_none()).into_iter().chain(app.due()).min()
    }

    /// With no engine, it reads the journal and writes the tester's edits itself.
    fn stand_in(&mut self, app: &mut App) -> bool {
        let mut changed = false;
        for command in app.take_commands() {
            if let Command::Edit(request) = command {
                let answer = self.edit(app, request).unwrap_or_else(|error| match error {
                    SessionError::Locked(_) => Err("A run is writing this session. Vet it when that has ended.".into()),
                    error => Err(format!("Not recorded: {error}.")),
                });
                app.update(Update::Answer(answer));
                changed = true;
            }
        }
        if self.next_look.is_some_and(|due| due <= Instant::now()) {
            let read = self.read_on(app);
            let knowledge = app.present();
            let unended = knowledge.import.is_none() && knowledge.seq == 0
                || knowledge.settings.is_some() && knowledge.ending.is_none();
            self.next_look = read.is_ok().then(|| Instant::now() + if unended { LOOK_OFTEN } else { LOOK_SELDOM });
            changed |= read.unwrap_or_else(|error| {
                app.fail(format!("{error}."));
                true
            });
        }
        changed
    }

    /// Whether there was anything new. What the engine has told already is passed over.
    fn read_on(&mut self, app: &mut App) -> Result<bool, SessionError> {
        let known = app.present().seq;
        self.follower.read_on(|entry| match entry.seq {
            seq if seq <= known => Ok(()),
            _ => app.record(entry).map_err(|cause| cause.to_string()),
        })?;
        Ok(app.present().seq > known)
    }

    fn edit(&mut self, app: &mut App, request: Request) -> Result<Result<String, String>, SessionError> {
        let pen = self.follower.take_pen()?;
        self.read_on(app)?;
        let granted = match vetting::grant(app.present(), request) {
            Ok(granted) => granted,
            Err(refusal) => return Ok(Err(refusal)),
        };
        for record in granted.records {
            self.follower.append(&pen, app.present(), record)?;
            self.read_on(app)?;
        }
        Ok(Ok(granted.news))
    }
}

/// Whether it failed, which the tester is told. The journal has the decisions all the same.
fn save_verdicts(app: &mut App) -> bool {
    let Some(path) = std::mem::take(&mut app.unsaved).then(|| app.model.verdicts.clone()).flatten() else {
        return false;
    };
    let target = app.model.target.clone();
    verdicts::save(&path, &target, app.present()).map_err(|error| app.warn(format!("Not saved: {error}."))).is_err()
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

    /// An engine that has ended reads no more commands, so the last edits must wait for it to let the journal go.
    fn drain(&mut self, app: &mut App) {
        if let Some(updates) = self.updates.take() {
            updates.iter().for_each(|update| app.update(update));
            app.engine_ended();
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
