//! Drives a device: exploring, stabilizing, profiling and recomposing.

mod baselines;
mod counsel;
mod epidroid;
mod executor;
mod forward;
mod frontier;
mod full;
mod gate;
mod gestures;
mod guard;
pub mod link;
mod mutate;
mod pilot;
mod plans;
mod profile;
mod proof;
mod recorder;
mod settle;
mod stabilize;
mod tour;
pub mod warm_up;

use tokio_util::sync::CancellationToken;

use self::counsel::Counsel;
use self::executor::Executor;
use self::gate::Gate;
use self::link::{Link, Mode};
use self::pilot::Pilot;
use self::recorder::Recorder;
use crate::device::{Device, DeviceError};
use crate::model::{Ending, Record, Settings, Strategy};
use crate::reason::{Offline, Reasoner, Rejected};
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
}

/// Why the work in hand stops.
#[derive(Debug)]
enum Halt {
    End(Ending),
    Failed(Failure),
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

/// Runs a strategy to its end. The session comes back however it ended.
pub fn run(run: Run) -> (Session, Result<Ending, Failure>) {
    let Run { writer, device, reasoner, settings, link, mode, pace, cancel } = run;
    let gate = Gate::new(link.commands, link.updates.clone(), mode, pace, cancel);
    let mut pilot =
        Pilot::new(Executor::new(device, Recorder::new(writer, Some(link.updates)), gate, settings), reasoner);
    let ending = match drive(&mut pilot) {
        Ok(()) => Ok(Ending::Exhausted),
        Err(Halt::End(ending)) => Ok(ending),
        Err(Halt::Failed(failure)) => Err(failure),
    };
    // A journal that has refused a write may end in half a line, which must stay its last.
    let closed = if matches!(ending, Err(Failure::Session(_))) { Ok(()) } else { close(&mut pilot, &ending) };
    (pilot.executor.recorder.into_writer().session, closed.and(ending))
}

fn drive(pilot: &mut Pilot) -> Going {
    let carries_on = pilot.knowledge().ending.is_some();
    pilot.executor.begin()?;
    plans::close_unfinished(&mut pilot.executor.recorder)?;
    pilot.executor.start_app(carries_on)?;
    loop {
        match pilot.executor.settings.strategy {
            Strategy::Full => full::run(pilot)?,
            Strategy::Epidroid => epidroid::run(pilot)?,
            Strategy::Forward => forward::run(pilot)?,
            Strategy::Dfs => baselines::depth_first(pilot)?,
            Strategy::Random => baselines::random(pilot)?,
        }
        if !pilot.executor.await_allowance()? {
            return Ok(());
        }
    }
}

/// Draws the conclusions that need no device, so that even a short run leaves a readable session.
fn close(pilot: &mut Pilot, ending: &Result<Ending, Failure>) -> Result<(), Failure> {
    let (recorder, settings) = (&mut pilot.executor.recorder, &pilot.executor.settings);
    plans::close_unfinished(recorder)?;
    pilot.counsel.close(recorder)?;
    profile::update(recorder, &mut Counsel::new(Box::new(Offline)), settings.reasoning)?;
    if settings.strategy == Strategy::Full {
        proof::conclude(recorder, settings)?;
    }
    let (why, detail) = match ending {
        Ok(ending) => (*ending, String::new()),
        Err(failure) => (Ending::Failed, failure.to_string()),
    };
    recorder.emit(Record::End { why, detail })?;
    Ok(recorder.sync()?)
}
