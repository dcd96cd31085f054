//! Replays one finding on the device, and says whether it holds.

use super::pilot::Pilot;
use super::{Going, cases, crashes, plans, retest, stabilize};
use crate::analysis::vetting::{Request, grant};
use crate::model::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Crash { id: CrashId, shrink: bool },
    Dependency(DependencyId),
    Fragment(FragmentId),
    Case(CaseId),
}

pub fn run(pilot: &mut Pilot, finding: Finding) -> Going {
    let first = pilot.knowledge().steps.next_id();
    let (of, outcome) = match finding {
        Finding::Crash { id, shrink } => (id.to_string(), crash(pilot, id, shrink)?),
        Finding::Dependency(id) => (id.to_string(), dependency(pilot, id)?),
        Finding::Fragment(id) => (id.to_string(), fragment(pilot, id)?),
        Finding::Case(id) => (pilot.knowledge().cases[id].script.id.clone(), case(pilot, id)?),
    };
    let knowledge = pilot.knowledge();
    let crashed = knowledge.steps.iter().skip(first.index()).rfind(|step| step.crash.is_some());
    let crash = crashed.and_then(|step| knowledge.describe_crash(step));
    let (result, reason) = match (finding, outcome, crash) {
        (_, _, Some(crash)) => (ReplayResult::Crashed, crash),
        (Finding::Crash { .. }, Ok(reason) | Err(reason), None) => (ReplayResult::NotReproduced, reason),
        (_, Ok(reason), None) => (ReplayResult::Held, reason),
        (_, Err(reason), None) => (ReplayResult::NotHeld, reason),
    };
    Ok(pilot.executor.recorder.emit(Record::Replay(Replay { of, result, reason }))?)
}

/// Why it holds, or why not.
type Outcome = Going<Result<String, String>>;

fn crash(pilot: &mut Pilot, id: CrashId, shrink: bool) -> Outcome {
    let came = crashes::replay(pilot, id)?;
    if shrink && came.is_ok() {
        crashes::shrink(pilot, id)?;
    }
    Ok(came.map(|()| String::new()).map_err(|cause| format!("It did not come: {cause}.")))
}

fn dependency(pilot: &mut Pilot, id: DependencyId) -> Outcome {
    crashes::start_afresh(pilot)?;
    // One that is refused is queued already.
    let queued = grant(pilot.knowledge(), Request::Retest(id)).map(|granted| granted.records).unwrap_or_default();
    queued.into_iter().try_for_each(|record| pilot.executor.recorder.emit(record))?;
    let is_it =
        |plan: &&Plan| plan.kind == PlanKind::Retest && plan.tests == Some(id) && plan.status == PlanStatus::Proposed;
    let Some(plan) = pilot.knowledge().plans.iter().rfind(is_it).cloned() else {
        return Ok(Err("It cannot be tested again.".into()));
    };
    let mut reason = String::new();
    let outcome = plans::carry_out(pilot, plan, |pilot| {
        let retested = retest::run(pilot, id, retest::ROUNDS)?;
        reason = retested.reason;
        Ok(retested.mishap)
    })?;
    let holds = outcome.feedback != Feedback::Failure && pilot.knowledge().dependencies[id].status == Status::Confirmed;
    Ok(if holds { Ok(reason) } else { Err(reason) })
}

fn fragment(pilot: &mut Pilot, id: FragmentId) -> Outcome {
    let recorded = Fragment { fallbacks: Vec::new(), ..pilot.knowledge().fragments[id].clone() };
    crashes::start_afresh(pilot)?;
    let keys = pilot.keys_to(&recorded.steps).into_iter();
    let gates: Vec<Setting> = keys.map(|(mse, value)| plans::setting(&pilot.knowledge().mses[mse], value)).collect();
    pilot.open_gates(&gates)?;
    let replayed = stabilize::replay(pilot, recorded)?;
    let knowledge = pilot.knowledge();
    Ok(match replayed.fallbacks.first() {
        Some((step, _)) => {
            Err(format!("{step}, {}, did not lead where it had.", knowledge.describe(&knowledge.steps[*step])))
        }
        None if replayed.stability == Stability::Stable => Ok("Each step led where it had.".into()),
        None => Err("Its first page could not be reached.".into()),
    })
}

fn case(pilot: &mut Pilot, id: CaseId) -> Outcome {
    cases::run(pilot, id)?;
    Ok(match pilot.knowledge().case_runs.get(&id) {
        Some(run) if run.verdict == CaseVerdict::Passed => Ok(run.reason.clone()),
        Some(run) => Err(format!("It is {}. {}", run.verdict, run.reason)),
        None => Err("It is not mapped.".into()),
    })
}
