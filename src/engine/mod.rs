//! Drives a device: exploring, stabilizing, profiling, recomposing and running cases.

mod baselines;
mod cases;
mod conduct;
mod counsel;
mod crashes;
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
mod settle;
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
use self::executor::Executor;
use self::gate::Gate;
use self::link::{Link, Mode};
use self::pilot::Pilot;
use self::readings::Readings;
use self::recorder::Recorder;
pub use self::replay::Finding;
use self::restore::Restorer;
use crate::analysis::verdicts::Carrier;
use crate::device::host_command::HostCommand;
use crate::device::{Device, DeviceError};
use crate::model::{Ending, Playbook, Settings, Verdicts};
use crate::reason::{Reasoner, Rejected};
use crate::session::{Session, SessionError, Writer};

pub struct Run {
    pub writer: Writer,
    pub device: Box<dyn Device>,
    pub reasoner: Box<dyn Reasoner>,
    pub settings: Settings,
    pub link: Link,
    /// None when nobody can answer: plans are approved, and held actions skipped.
    pub mode: Option<Mode>,
    /// Actions a second.
    pub pace: Option<u32>,
    pub cancel: CancellationToken,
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
    /// Gives JaCoCo's report.
    pub jacoco: Option<HostCommand>,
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

pub fn run_job(run: Run, team: Team, mut job: Job) -> (Session, Result<Ending, Failure>) {
    let Run { writer, device, reasoner, settings, link, mode, pace, cancel } = run;
    let updates = link.updates;
    let gate = Gate::new(link.commands, updates.clone(), mode, pace, cancel);
    let mut recorder = Recorder::new(writer, Some(updates.clone()));
    recorder.carrier = Carrier::new(team.verdicts);
    let mut pilot = Pilot::new(Executor::new(device, recorder, gate, settings, team.playbook), reasoner);
    pilot.executor.unbounded = !matches!(job, Job::Explore);
    if let Job::Cases(suite) = &mut job {
        pilot.suite = std::mem::take(suite);
    }
    pilot.readings = Readings::new(team.jacoco);
    let mut restorer = Restorer::default();
    let ending = conduct::drive(&mut pilot, &mut restorer, &job);
    // A journal that has refused a write may end in half a line, which must stay its last.
    let closed = if matches!(ending, Err(Failure::Session(_))) {
        Ok(())
    } else {
        conduct::close(&mut pilot, &restorer, &ending)
    };
    let session = pilot.executor.recorder.into_writer().into_session();
    // The watcher writes edits itself once its updates end, so they end only after the lock has been given up.
    drop(updates);
    (session, closed.and(ending))
}
