//! Drives a device: exploring, stabilizing, profiling, recomposing and running cases.

mod baselines;
mod cases;
mod conduct;
mod counsel;
mod crashes;
mod crew;
mod epidroid;
mod errands;
mod executor;
mod forward;
mod frontier;
mod full;
mod gate;
mod gestures;
mod guard;
mod handling;
mod launch;
pub mod link;
mod masking;
mod mutate;
mod pilot;
mod plans;
mod profile;
mod proof;
mod readings;
mod recorder;
mod replay;
mod restore;
mod retest;
mod scouting;

mod stabilize;
mod steering;
mod summon;
mod tour;
mod vault;
pub mod verdicts;
pub mod warm_up;
mod wind_down;

use tokio_util::sync::CancellationToken;

pub use self::cases::Suite;
pub use self::launch::run_job;
use self::link::{Link, Mode};
pub use self::replay::Finding;
use crate::device::host_command::HostCommand;
use crate::device::{Device, DeviceError};
use crate::model::{Ending, Playbook, Settings, Verdicts};
use crate::reason::{Reasoner, Rejected};
use crate::session::{Session, SessionError, Writer};

pub struct Run {
    pub writer: Writer,
    /// At least one, and at most `MAX_LANES`.
    pub devices: Vec<Assigned>,
    pub reasoner: Box<dyn Reasoner>,
    pub settings: Settings,
    pub link: Link,
    /// None when nobody can answer: plans are approved, and held actions skipped.
    pub mode: Option<Mode>,
    /// Actions a second.
    pub pace: Option<u32>,
    pub cancel: CancellationToken,
}

/// A device, as one run has it.
pub struct Assigned {
    pub device: Box<dyn Device>,
    /// Tells it from the run's other devices, which may be behind other servers.
    pub serial: String,
    /// Gives JaCoCo's report.
    pub jacoco: Option<HostCommand>,
}

impl Assigned {
    pub fn of(device: impl Device + 'static) -> Self {
        Self::from(Box::new(device) as Box<dyn Device>)
    }
}

impl From<Box<dyn Device>> for Assigned {
    fn from(device: Box<dyn Device>) -> Self {
        Self { serial: device.info().id.clone(), device, jacoco: None }
    }
}

/// Why a run cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Device(DeviceError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error(transparent)]
    Model(#[from] Rejected),
    /// The app could not be logged in.
    #[error("{0}")]
    Setup(String),
}

impl Failure {
    fn is_of_one_device(&self) -> bool {
        matches!(self, Self::Device(_) | Self::Setup(_))
    }
}

/// Why the work in hand stops.
#[derive(Debug)]
enum Halt {
    End(Ending),
    Failed(Failure),
    /// The tester comes first. The strategy is entered again afterwards.
    Detour,
}

type Going<T = ()> = Result<T, Halt>;

impl From<DeviceError> for Halt {
    fn from(error: DeviceError) -> Self {
        match error {
            DeviceError::Interrupted => Self::End(Ending::Interrupted),
            error => Self::Failed(Failure::Device(error)),
        }
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<SessionError> for Halt {
    fn from(error: SessionError) -> Self {
        Self::Failed(error.into())
    }
}

/// What a team brings to a run.
#[derive(Default)]
pub struct Team {
    /// They are carried over as the run finds what they name.
    pub verdicts: Verdicts,
    pub playbook: Playbook,
}

pub enum Job {
    /// Follow the strategy.
    Explore,
    /// Run these cases. With a tester, then idle until they finish.
    Cases(Suite),
    Replay(Finding),
    /// Only put back what earlier runs left changed.
    Restore,
}

/// Runs a strategy to its end. The session comes back however it ended.
pub fn run(run: Run) -> (Session, Result<Ending, Failure>) {
    run_job(run, Team::default(), Job::Explore)
}
