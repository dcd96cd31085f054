//! Feeds the app from the terminal, the engine and the picture decoder, and sleeps when all are quiet.

use std::collections::VecDeque;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, sync_channel};
use std::task::{Context, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event};
use tokio_util::sync::CancellationToken;

use super::picture::Decoder;
use super::terminal::Terminal;
use super::{App, Exit, Theme, Workbench};
use crate::engine::link::{Command, Remote, Update};

/// The least time between frames, after an update and after a key.
const FRAME: Duration = Duration::from_millis(33);
const KEY_FRAME: Duration = Duration::from_millis(8);
/// The longest that updates are taken in before keys are looked at again.
const UPDATE_SLICE: Duration = Duration::from_millis(4);
/// How long the input thread may outlive the workbench.
const INPUT_LINGER: Duration = Duration::from_millis(500);
const BACKLOG: usize = 64;

pub fn run(Workbench { session, live }: Workbench, cancel: &CancellationToken) -> io::Result<()> {
    let mut terminal = Terminal::take()?;
    let decoder = Decoder::start(session.blobs.clone(), thread::current());
    let mut app = App::new(session, live.as_ref().map(|live| (live.mode, live.pace)), Theme::from_environment());
    let mut engine = live.map(|live| Engine::connect(live.remote));

    let closed = CancellationToken::new();
    let _close = closed.clone().drop_guard();
    let input = read_input(closed);
    let waker = Waker::from(Arc::new(Unpark(thread::current())));
    let mut cancelled = pin!(cancel.cancelled());

    let mut drawn = Instant::now();
    let mut due = Some(drawn);
    while terminal.is_ours() && cancelled.as_mut().poll(&mut Context::from_waker(&waker)).is_pending() {
        let mut draw_by = |time: Instant| due = Some(due.map_or(time, |due| due.min(time)));
        for event in input.try_iter().take(BACKLOG) {
            if app.input(event?) {
                draw_by(drawn + KEY_FRAME);
            }
        }
        if let Some(engine) = &mut engine {
            if app.exit().is_none() && engine.feed(&mut app) {
                draw_by(drawn + FRAME);
            }
            engine.send(app.take_commands());
        }
        match app.exit() {
            Some(Exit::Quit) => break,
            Some(Exit::Interrupt) => cancel.cancel(),
            None => {}
        }
        if let Some(decoded) = decoder.take() {
            app.show_picture(decoded);
            draw_by(drawn + FRAME);
        }
        if due.is_some_and(|due| due <= Instant::now()) {
            terminal.capture_mouse(app.wants_mouse())?;
            terminal.draw(|frame| app.draw(frame))?;
            (drawn, due) = (Instant::now(), None);
            if let Some(request) = app.take_picture_request() {
                decoder.request(request);
            }
        }
        match due {
            Some(due) => thread::park_timeout(due.saturating_duration_since(Instant::now())),
            None => thread::park(),
        }
    }
    Ok(())
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

fn read_input(closed: CancellationToken) -> Receiver<io::Result<Event>> {
    let (send, events) = sync_channel(BACKLOG);
    let owner = thread::current();
    thread::spawn(move || {
        while !closed.is_cancelled() {
            let event = match event::poll(INPUT_LINGER) {
                Ok(false) => continue,
                Ok(true) => event::read(),
                Err(error) => Err(error),
            };
            if send.send(event).is_err() {
                break;
            }
            owner.unpark();
        }
    });
    events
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
