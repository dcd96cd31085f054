//! Runs commands on the chosen device, and rides out short losses of it.

use std::time::Instant;

use super::backoff::Backoff;
use super::{Timeouts, excerpt};
use crate::adb::{AdbError, Output, Shell};
use crate::device::DeviceError;

/// How often a harmless command is sent before a connection that keeps breaking counts as lost.
pub const MAX_TRIES: usize = 8;

pub struct Link {
    pub shell: Shell,
    pub timeouts: Timeouts,
}

/// What became of a command that the device accepted.
pub enum Outcome {
    Finished(Output),
    /// The connection broke. The command has probably run.
    Cut,
    Overdue,
}

impl Link {
    pub fn serial(&self) -> &str {
        self.shell.serial()
    }

    /// Runs a command at most once, waiting for a device that is briefly away.
    pub async fn run_once(&self, command: &str) -> Result<Outcome, DeviceError> {
        let started = Instant::now();
        let mut backoff = Backoff::new();
        loop {
            match self.shell.run(command, self.timeouts.command).await {
                Ok(output) => return Ok(Outcome::Finished(output)),
                Err(AdbError::Lost) => return Ok(Outcome::Cut),
                Err(AdbError::Unfinished) => return Ok(Outcome::Overdue),
                Err(AdbError::NoServer(_) | AdbError::Refused(_) | AdbError::NotAccepted)
                    if started.elapsed() < self.timeouts.recovery =>
                {
                    backoff.pause().await;
                }
                Err(error) => return Err(self.lost(error)),
            }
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
        let cause = match error {
            AdbError::NoServer(_) => "the adb server is gone".to_owned(),
            other => excerpt(&other.to_string()),
        };
        let serial = self.serial();
        DeviceError::Failed(format!(
            "Lost the device {serial}: {cause}. Check its cable or connection, and that `adb devices` lists it."
        ))
    }
}
