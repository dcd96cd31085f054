//! Reads the terminal and its signals.
//!
//! crossterm's reader would drop the terminal's answers, could not be stopped, and spins once the terminal is closed.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;

use crossterm::event::Event;
use filedescriptor::{POLLIN, poll, pollfd};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::{getpgrp, getsid};
use signal_hook::consts::{SIGTSTP, SIGWINCH};
use signal_hook::iterator::{Handle, Signals};

use super::parser::Parser;
use super::{Incoming, Post};

pub const HEARS_ANSWERS: bool = true;

/// A signal that was once caught has lost its default, so this stands in for it between screens.
static STOPS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(false));
    let _ = signal_hook::flag::register_conditional_default(SIGTSTP, flag.clone());
    flag
});

/// Its threads end when it is dropped.
pub struct Reader {
    signals: Handle,
    _stop: UnixStream,
}

impl Reader {
    pub fn start(post: Post) -> io::Result<Self> {
        let input = io::stdin();
        let keys =
            if input.is_terminal() { input.as_fd().try_clone_to_owned()?.into() } else { File::open("/dev/tty")? };
        let (stop, stopped) = UnixStream::pair()?;
        let mut signals = Signals::new([SIGWINCH, SIGTSTP])?;
        STOPS_AT_ONCE.store(false, Ordering::SeqCst);
        let (reader, post_signal) = (Self { signals: signals.handle(), _stop: stop }, post.clone());
        thread::spawn(move || {
            for signal in signals.forever() {
                if signal == SIGTSTP {
                    post_signal.send(Incoming::Suspend);
                } else if let Ok((columns, rows)) = crossterm::terminal::size() {
                    post_signal.send(Incoming::Event(Event::Resize(columns, rows)));
                }
            }
        });
        thread::spawn(move || read(keys, &stopped, &post));
        Ok(reader)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.signals.close();
        STOPS_AT_ONCE.store(can_suspend(), Ordering::SeqCst);
    }
}

fn read(mut keys: File, stopped: &UnixStream, post: &Post) {
    let (mut parser, mut bytes) = (Parser::default(), [0; 1024]);
    loop {
        let mut watched = [stopped.as_raw_fd(), keys.as_raw_fd()].map(|fd| pollfd { fd, events: POLLIN, revents: 0 });
        let count = match poll(&mut watched, None) {
            Ok(_) if watched[0].revents != 0 => return,
            Ok(_) => keys.read(&mut bytes),
            Err(filedescriptor::Error::Poll(error) | filedescriptor::Error::Io(error)) => Err(error),
            Err(error) => Err(io::Error::other(error)),
        };
        match count {
            Ok(count @ 1..) => {
                parser.feed(&bytes[..count], count == bytes.len()).into_iter().for_each(|it| post.send(it))
            }
            Err(error) if matches!(error.kind(), io::ErrorKind::Interrupted | io::ErrorKind::WouldBlock) => {}
            _ => return post.send(Incoming::Closed),
        }
    }
}

/// False with no shell to wake it again, as under `ssh -t` or `xterm -e`.
pub fn can_suspend() -> bool {
    getsid(None).is_ok_and(|session| session != getpgrp())
}

/// Returns on `fg`. The whole job stops, as with Ctrl-Z, or the shell would go on waiting for a wrapper script.
pub fn suspend() {
    let _ = killpg(getpgrp(), Signal::SIGSTOP);
}
