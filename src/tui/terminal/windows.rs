//! Reads the console, which has no job control and whose answers do not come through.

use std::io;
use std::thread;
use std::time::Duration;

use crossterm::event;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{Incoming, Post};

pub const HEARS_ANSWERS: bool = false;
/// How long the thread may take to notice that it should end.
const LINGER: Duration = Duration::from_millis(100);

/// Its thread ends when it is dropped.
pub struct Reader {
    _stop: DropGuard,
}

impl Reader {
    pub fn start(post: Post) -> io::Result<Self> {
        let stopped = CancellationToken::new();
        let reader = Self { _stop: stopped.clone().drop_guard() };
        thread::spawn(move || {
            while !stopped.is_cancelled() {
                match event::poll(LINGER).and_then(|ready| ready.then(event::read).transpose()) {
                    Ok(Some(event)) => post.send(Incoming::Event(event)),
                    Ok(None) => {}
                    Err(_) => return post.send(Incoming::Closed),
                }
            }
        });
        Ok(reader)
    }
}

pub fn can_suspend() -> bool {
    false
}

pub fn suspend() {}
