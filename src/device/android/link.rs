//! Runs commands on the chosen device, and rides out losses of it.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::time::{Duration, Instant};

use super::backoff::Backoff;
use super::{Timeouts, excerpt};
use crate::adb::{AdbError, Output, Shell};
use crate::device::{DeviceError, Notice};

/// How often a harmless command is sent before a connection that keeps breaking counts as lost.
pub const MAX_TRIES: usize = 8;
/// Whoever stopped the server usually starts another at once, and two starts would collide.
const SERVER_GRACE: Duration = Duration::from_secs(2);

pub struct Link {
    pub shell: Shell,
    pub timeouts: Timeouts,
    notices: RefCell<Vec<Notice>>,
    outages: Cell<usize>,
}

/// What became of a command that the device may have accepted.
pub enum Outcome {
    Finished(Output),
    /// The connection broke. The command may have run.
    Cut,
    Overdue,
}

/// The request cannot have reached the device.
fn is_undelivered(error: &AdbError) -> bool {
    matches!(error, AdbError::NoServer(_) | AdbError::Refused(_))
}

/// The device did not take the request up, as far as we know.
pub fn is_unanswered(error: &AdbError) -> bool {
    is_undelivered(error) || matches!(error, AdbError::NotAccepted | AdbError::Silent)
}

impl Link {
    pub fn new(shell: Shell, timeouts: Timeouts) -> Self {
        Self { shell, timeouts, notices: RefCell::default(), outages: Cell::new(0) }
    }

    pub fn serial(&self) -> &str {
        self.shell.serial()
    }

    pub fn tell(&self, subject: &str, text: impl Into<String>) {
        let (notice, mut notices) = (Notice { subject: subject.into(), text: text.into() }, self.notices.borrow_mut());
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }

    pub fn take_notices(&self) -> Vec<Notice> {
        self.notices.take()
    }

    /// How often the device has been away and come back.
    pub fn outages(&self) -> usize {
        self.outages.get()
    }

    /// Repeats a request while its error `is_away`, and fails when the device stays so. Other errors are the caller's.
    pub async fn persist<T>(
        &self,
        is_away: impl Fn(&AdbError) -> bool,
        request: impl AsyncFn() -> Result<T, AdbError>,
    ) -> Result<Result<T, AdbError>, DeviceError> {
        let (started, mut backoff) = (Instant::now(), Backoff::new());
        let (mut outage, mut may_start_server) = (None, true);
        loop {
            match request().await {
                Err(error) if is_away(&error) => {
                    let is_blip = matches!(error, AdbError::NotAccepted);
                    if started.elapsed() >= self.timeouts.recovery.max(Duration::from_secs(is_blip.into())) {
                        return Err(self.lost(error));
                    }
                    let is_serverless = matches!(error, AdbError::NoServer(_)) && started.elapsed() >= SERVER_GRACE;
                    if is_serverless && std::mem::take(&mut may_start_server) {
                        // If that fails, so does the next request, with the same cause.
                        self.shell.client().ensure_server(Path::new("adb")).await.ok();
                    }
                    outage = outage.or((!is_blip).then(|| cause(&error)));
                    backoff.pause().await;
                }
                answer => {
                    if let Some(cause) = outage {
                        self.outages.set(self.outages() + 1);
                        self.tell("Device back", format!("{} was out of reach: {cause}.", self.serial()));
                    }
                    return Ok(answer);
                }
            }
        }
    }

    /// Runs a command that must not run twice, waiting for a device that is away.
    pub async fn run_at_most_once(&self, command: &str) -> Result<Outcome, DeviceError> {
        self.outcome(self.persist(is_undelivered, async || self.shell.run(command, self.timeouts.command).await).await?)
    }

    /// Runs a command until the device takes it up.
    pub async fn run_once(&self, command: &str) -> Result<Outcome, DeviceError> {
        self.run_once_in(&self.shell, command).await
    }

    pub async fn run_once_in(&self, shell: &Shell, command: &str) -> Result<Outcome, DeviceError> {
        self.outcome(self.persist(is_unanswered, async || shell.run(command, self.timeouts.command).await).await?)
    }

    fn outcome(&self, answer: Result<Output, AdbError>) -> Result<Outcome, DeviceError> {
        match answer {
            Ok(output) => Ok(Outcome::Finished(output)),
            Err(AdbError::Lost | AdbError::NotAccepted | AdbError::Silent) => Ok(Outcome::Cut),
            Err(AdbError::Unfinished) => Ok(Outcome::Overdue),
            Err(error) => Err(self.lost(error)),
        }
    }

    /// Runs a command that does no harm when repeated. `None` means that it did not finish in time.
    pub async fn try_run(&self, command: &str) -> Result<Option<Output>, DeviceError> {
        for _ in 0..MAX_TRIES {
            match self.run_once(command).await? {
                Outcome::Finished(output) => return Ok(Some(output)),
                Outcome::Overdue => return Ok(None),
                Outcome::Cut => {}
            }
        }
        Err(self.lost(AdbError::Lost))
    }

    /// Like [`Link::try_run`], for a command that a working device always finishes.
    pub async fn run(&self, command: &str) -> Result<Output, DeviceError> {
        self.try_run(command).await?.ok_or_else(|| self.lost(AdbError::Unfinished))
    }

    pub fn lost(&self, error: AdbError) -> DeviceError {
        let (serial, cause) = (self.serial(), cause(&error));
        DeviceError::Failed(format!(
            "Lost the device {serial}: {cause}. Check its cable or connection, and that `adb devices` lists it."
        ))
    }
}

fn cause(error: &AdbError) -> String {
    match error {
        AdbError::NoServer(_) => "the adb server is gone".to_owned(),
        other => excerpt(&other.to_string()),
    }
}
