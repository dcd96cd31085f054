//! Runs test cases: follows each mapping on the device, heals it where the app has changed, and gives a verdict.

mod attempt;
mod consent;
mod dragging;
mod expect;
mod gaps;
mod interruptions;
mod locate;
mod perform;
mod reroute;
mod search;

use self::attempt::Attempt;
use super::pilot::Pilot;
use super::{Going, Halt};
use crate::analysis::mapping::Conventions;
use crate::model::{Case, CaseId, CaseRun, CaseVerdict, Purpose, Record};

const PURPOSE: Purpose = Purpose::Case;

/// The cases that a run is for.
#[derive(Clone, Default)]
pub struct Suite {
    /// They are in the session already, but only here with their passwords.
    pub cases: Vec<Case>,
    pub conventions: Conventions,
    /// How often a case that fails is run again.
    pub retries: u32,
}

/// Why a case goes no further.
enum Stop {
    Halt(Halt),
    Verdict(CaseVerdict, String),
}

type Trying<T = ()> = Result<T, Stop>;

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

fn failed<T>(reason: String) -> Trying<T> {
    Err(Stop::Verdict(CaseVerdict::Failed, reason))
}

/// A case that this device does not finish goes back into the queue.
pub fn run_queue(pilot: &mut Pilot) -> Going {
    while let Some(id) = pilot.executor.crew.cases.pop_front() {
        run(pilot, id).inspect_err(|_| {
            pilot.executor.crew.cases.push_front(id);
            pilot.executor.crew.reopen();
        })?;
    }
    Ok(())
}

pub fn run(pilot: &mut Pilot, id: CaseId) -> Going {
    if !pilot.knowledge().cases.has(id) {
        return pilot.executor.gate.notice("The session has no such case.");
    }
    let suite = std::mem::take(&mut pilot.suite);
    pilot.executor.testing = true;
    let ran = run_with_retries(pilot, id, &suite);
    (pilot.executor.testing, pilot.executor.consent, pilot.suite) = (false, None, suite);
    ran
}

fn run_with_retries(pilot: &mut Pilot, id: CaseId, suite: &Suite) -> Going {
    let mut case = pilot.knowledge().cases[id].clone();
    if let Some(written) = suite.cases.iter().find(|it| it.id == id) {
        // The tester may have corrected it since.
        let is_as_written = written.without_passwords(pilot.knowledge()) == case;
        case = if is_as_written { written.clone() } else { case.with_passwords(&written.script).unwrap_or(case) };
    }
    let spent = attempt::Spent::from_now(pilot);
    if !case.mapping.is_mapped() {
        let Some(mapped) = gaps::close(pilot, &case, &suite.conventions, &spent)? else { return Ok(()) };
        case = mapped;
    }
    let mut first_failure: Option<CaseRun> = None;
    for tries_left in (0..=suite.retries).rev() {
        let mut run = Attempt::new(pilot, &case, &suite.conventions, spent).run()?;
        if run.verdict == CaseVerdict::Failed && tries_left > 0 {
            first_failure.get_or_insert(run);
            continue;
        }
        if let Some(failure) = first_failure.filter(|_| run.verdict != CaseVerdict::Failed) {
            let verdict = if run.verdict == CaseVerdict::Passed { CaseVerdict::Flaky } else { run.verdict };
            let reason = format!("{} It had failed before: {}", run.reason, failure.reason);
            run = CaseRun { verdict, reason, crash: failure.crash, ..run };
        }
        spent.stamp(pilot, &mut run);
        return Ok(pilot.executor.recorder.emit(Record::CaseRun(run))?);
    }
    Ok(())
}
