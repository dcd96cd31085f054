//! Turns Ctrl-C and termination signals into cancellation.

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
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    })
}

#[cfg(windows)]
fn any_signal() -> io::Result<impl Future<Output = ()> + Send + use<>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
