//! The terminal while one screen has it: events in, frames out. Whatever happens unparks the thread that took it.

mod abilities;
mod modes;
#[cfg(unix)]
mod parser;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "windows.rs")]
mod platform;

use std::collections::VecDeque;
use std::io::{self, Write};
use std::pin::Pin;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crossterm::event::{DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal::{BeginSynchronizedUpdate, EndSynchronizedUpdate};
use crossterm::{execute, queue};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};

pub use self::abilities::{Abilities, Multiplexer};
use self::abilities::{Answer, QUESTIONS};
use self::modes::Output;
use self::platform::Reader;

/// When full, the reader waits and the system holds the keys.
const BACKLOG: usize = 256;
/// How long after a question leaving waits for its answer, which would otherwise be typed into the shell.
const ANSWER_TIME: Duration = Duration::from_millis(500);
const SUSPEND: Event = Event::Key(KeyEvent::new(KeyCode::Char('z'), KeyModifiers::CONTROL));

/// Keys that one screen had read and not used, for the next.
static TYPED_AHEAD: Mutex<VecDeque<Incoming>> = Mutex::new(VecDeque::new());

#[derive(Debug, PartialEq)]
#[cfg_attr(not(unix), allow(dead_code))]
enum Incoming {
    Event(Event),
    Answer(Answer),
    Suspend,
    Closed,
}

#[derive(Clone)]
struct Post {
    queue: SyncSender<Incoming>,
    owner: Thread,
}

impl Post {
    fn send(&self, incoming: Incoming) {
        let _ = self.queue.send(incoming);
        self.owner.unpark();
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

pub struct Terminal {
    inner: ratatui::Terminal<CrosstermBackend<Output>>,
    reader: Option<Reader>,
    incoming: Receiver<Incoming>,
    typed_ahead: VecDeque<Incoming>,
    cancel: CancellationToken,
    cancelled: Pin<Box<WaitForCancellationFutureOwned>>,
    waker: Waker,
    mouse: bool,
    abilities: Abilities,
    /// As last handed out.
    told: Option<Abilities>,
    asked: Option<Instant>,
    unanswered: usize,
}

impl Terminal {
    /// A closed terminal cancels `cancel`.
    pub fn take(cancel: &CancellationToken) -> io::Result<Self> {
        let (queue, incoming) = sync_channel(BACKLOG);
        let mut taken = Self {
            inner: ratatui::Terminal::new(CrosstermBackend::new(Output::default()))?,
            reader: None,
            incoming,
            typed_ahead: std::mem::take(&mut TYPED_AHEAD.lock().unwrap_or_else(PoisonError::into_inner)),
            cancel: cancel.clone(),
            cancelled: Box::pin(cancel.clone().cancelled_owned()),
            waker: Waker::from(Arc::new(Unpark(thread::current()))),
            mouse: false,
            abilities: Abilities::from_environment(),
            told: None,
            asked: None,
            unanswered: 0,
        };
        modes::take()?;
        taken.reader = Some(Reader::start(Post { queue, owner: thread::current() })?);
        Ok(taken)
    }

    /// False once cancelled, and an error once a panic on any thread has given the terminal back.
    pub fn is_open(&mut self) -> io::Result<bool> {
        if !modes::is_taken() {
            return Err(io::Error::other("it was given back after a fault in epiweave"));
        }
        Ok(self.cancelled.as_mut().poll(&mut Context::from_waker(&self.waker)).is_pending())
    }

    /// Those that are waiting. It never blocks.
    pub fn events(&mut self) -> impl Iterator<Item = io::Result<Event>> {
        std::iter::from_fn(|| self.next_event().transpose())
    }

    fn next_event(&mut self) -> io::Result<Option<Event>> {
        while let Some(incoming) = self.typed_ahead.pop_front().or_else(|| self.incoming.try_recv().ok()) {
            // The caller may stop here and park, with more waiting.
            thread::current().unpark();
            match incoming {
                Incoming::Event(event) if event != SUSPEND => {
                    // The font may have changed, and clearing the screen may cost the terminal its pictures.
                    if matches!(event, Event::Resize(..)) && self.asked.is_some() {
                        self.told = None;
                        self.abilities.measure_cell();
                        self.ask_abilities()?;
                    }
                    return Ok(Some(event));
                }
                Incoming::Event(_) | Incoming::Suspend if platform::can_suspend() => return self.suspend().map(Some),
                Incoming::Event(_) | Incoming::Suspend => {}
                Incoming::Answer(answer) => self.hear(answer),
                Incoming::Closed => self.cancel.cancel(),
            }
        }
        Ok(None)
    }

    /// Returns an event that calls for a frame.
    fn suspend(&mut self) -> io::Result<Event> {
        modes::give_back();
        platform::suspend();
        modes::take()?;
        // The terminal has forgotten the mouse, the frame and the pictures.
        (self.mouse, self.told) = (false, None);
        let size = self.inner.size()?;
        self.inner.resize(size.into())?;
        Ok(Event::Resize(size.width, size.height))
    }

    /// Nothing waits for the answers. They come in among the keys, if they come at all.
    pub fn ask_abilities(&mut self) -> io::Result<()> {
        if platform::HEARS_ANSWERS {
            self.send(QUESTIONS)?;
            (self.asked, self.unanswered) = (Some(Instant::now()), self.unanswered + 1);
        }
        Ok(())
    }

    fn hear(&mut self, answer: Answer) {
        if matches!(answer, Answer::Attributes { .. }) {
            self.unanswered = self.unanswered.saturating_sub(1);
        }
        self.abilities.hear(answer);
    }

    /// Some when pictures have to be made anew.
    pub fn changed_abilities(&mut self) -> Option<&Abilities> {
        (self.told.as_ref() != Some(&self.abilities)).then(|| &*self.told.insert(self.abilities.clone()))
    }

    pub fn multiplexer(&self) -> Option<Multiplexer> {
        self.abilities.multiplexer
    }

    pub fn send(&mut self, sequence: &str) -> io::Result<()> {
        self.inner.backend_mut().write_all(sequence.as_bytes())?;
        self.inner.backend_mut().flush()
    }

    /// After a panic too.
    pub fn send_on_leaving(&mut self, sequence: String) {
        modes::send_on_leaving(sequence);
    }

    pub fn capture_mouse(&mut self, capture: bool) -> io::Result<()> {
        match (std::mem::replace(&mut self.mouse, capture), capture) {
            (false, true) => execute!(self.inner.backend_mut(), EnableMouseCapture),
            (true, false) => execute!(self.inner.backend_mut(), DisableMouseCapture),
            _ => Ok(()),
        }
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame)) -> io::Result<()> {
        queue!(self.inner.backend_mut(), BeginSynchronizedUpdate)?;
        self.inner.draw(paint)?;
        execute!(self.inner.backend_mut(), EndSynchronizedUpdate)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        while let Some(asked) = self.asked.filter(|_| self.unanswered > 0 && modes::is_taken()) {
            let left = ANSWER_TIME.checked_sub(asked.elapsed());
            match left.and_then(|left| self.incoming.recv_timeout(left).ok()) {
                Some(Incoming::Answer(answer)) => self.hear(answer),
                Some(other) => self.typed_ahead.push_back(other),
                None => break,
            }
        }
        // The channel closes when the reader's threads have ended, so none of them can take a later key.
        self.reader = None;
        self.typed_ahead.extend(self.incoming.iter());
        self.typed_ahead.retain(|it| matches!(it, Incoming::Event(Event::Key(_) | Event::Paste(_))));
        *TYPED_AHEAD.lock().unwrap_or_else(PoisonError::into_inner) = std::mem::take(&mut self.typed_ahead);
        modes::give_back();
    }
}
