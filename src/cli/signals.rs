//! Turns Ctrl-C, termination and a closed terminal into cancellation.

use std::io;
use std::thread::JoinHandle;

use tokio_util::sync::CancellationToken;

use super::error::{Error, Outcome};

pub struct Interruption {
    pub token: CancellationToken,
    done: CancellationToken,
    thread: Option<JoinHandle<()>>,
}

impl Interruption {
    /// Signals are caught from the moment this returns.
    pub fn watch() -> Outcome<Self> {
        Self::start().map_err(|error| {
            Error::outside(format!("cannot listen for signals: {error}. Check the limits on threads and open files."))
        })
    }

    fn start() -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let signal = {
            let _context = runtime.enter();
            any_signal()?
        };
        let (token, done) = (CancellationToken::new(), CancellationToken::new());
        let (interrupted, finished) = (token.clone(), done.clone());
        let thread = std::thread::Builder::new().name("signals".into()).spawn(move || {
            runtime.block_on(finished.run_until_cancelled(async {
                tokio::select! { () = signal => interrupted.cancel(), () = interrupted.cancelled() => {} }
            }));
        })?;
        Ok(Self { token, done, thread: Some(thread) })
    }

    /// Blocks until a signal comes.
    pub fn wait(mut self) {
        self.thread.take().map(JoinHandle::join);
    }
}

impl Drop for Interruption {
    fn drop(&mut self) {
        self.done.cancel();
    }
}

#[cfg(unix)]
fn any_signal() -> io::Result<impl Future<Output = ()> + Send + use<>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let hangup = (!under_nohup()).then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        let hung_up = async { hangup?.recv().await };
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {}, Some(()) = hung_up => {} }
    })
}

/// Catching SIGHUP would undo `nohup`. Linux tells whether it is ignored; elsewhere, `nohup` leaves no terminal.
#[cfg(unix)]
fn under_nohup() -> bool {
    use std::io::IsTerminal;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.map_or_else(|| !io::stdout().is_terminal() && !io::stderr().is_terminal(), |ignored| ignored & 1 == 1)
}

#[cfg(windows)]
fn any_signal() -> io::Result<impl Future<Output = ()> + Send + use<>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
