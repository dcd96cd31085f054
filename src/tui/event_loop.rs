//! Feeds the app from the terminal, the engine and the picture decoder, and sleeps when all are quiet.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, sync_channel};
use std::task::{Context, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event};
use tokio_util::sync::CancellationToken;

use super::picture::Decoder;
use super::source::Source;
use super::terminal::Terminal;
use super::{Exit, Workbench};

/// The least time between frames, after an update and after a key.
const FRAME: Duration = Duration::from_millis(33);
const KEY_FRAME: Duration = Duration::from_millis(8);
/// How long the input thread may outlive the workbench.
const INPUT_LINGER: Duration = Duration::from_millis(500);
const BACKLOG: usize = 64;

pub fn run(workbench: Workbench, cancel: &CancellationToken) -> io::Result<()> {
    let mut terminal = Terminal::take()?;
    let decoder = Decoder::start(workbench.session.0.blobs.clone(), thread::current());
    let (mut source, mut app) = Source::connect(workbench);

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
        if source.exchange(&mut app) {
            draw_by(drawn + FRAME);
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
        match due.into_iter().chain(source.due(&app)).min() {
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
