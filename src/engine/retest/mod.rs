//! Tests one dependency on the device: without each of its causes, and with them all.

mod visit;

use crate::analysis::contrast::{Finding, Probe, Visit, compare};
use crate::analysis::controls::is_one_way;
use crate::analysis::panes::is_crowded_app;
use crate::engine::Going;
use crate::engine::pilot::Pilot;
use crate::engine::plans::{self, Mishap};
use crate::model::*;
use crate::screen::Verb;

/// Twice, so that what comes by chance or with time is not taken for the effect.
pub const ROUNDS: usize = 2;

pub struct Retested {
    /// What was seen, in a sentence or two.
    pub reason: String,
    pub mishap: Option<Mishap>,
}

struct Retest {
    dependency: Dependency,
    probe: Probe,
    /// The values that open the way, which are the same on every visit.
    gates: Vec<Setting>,
    /// What is in view depends on the whole way there, so each visit takes the same way from a fresh start.
    is_crowded: bool,
}

/// The visits without one cause, or why there is none.
struct Control {
    cause: Setting,
    visits: Vec<Visit>,
    obstacle: String,
}

pub fn run(pilot: &mut Pilot, id: DependencyId, rounds: usize) -> Going<Retested> {
    let retested = test(pilot, id, rounds);
    pilot.avoids_restart = false;
    retested
}

fn test(pilot: &mut Pilot, id: DependencyId, rounds: usize) -> Going<Retested> {
    let dependency = pilot.knowledge().dependencies[id].clone();
    let Some(probe) = Probe::of(pilot.knowledge(), pilot.insight(), &dependency) else {
        return unreachable(pilot, dependency, "no way to its page is known".into());
    };
    let is_crowded = is_crowded_app(pilot.knowledge());
    let gates = if is_crowded { Vec::new() } else { pilot.prerequisites(&dependency) };
    let retest = Retest { gates, dependency, probe, is_crowded };
    let control = |cause: &Setting| Control { cause: cause.clone(), visits: Vec::new(), obstacle: String::new() };
    let mut controls: Vec<Control> = retest.dependency.causes.iter().map(control).collect();
    // The only control for a press may be the time before it, which another cause's control would end.
    controls.sort_by_key(|control| !is_one_way(&pilot.knowledge().mses[control.cause.mse]));
    let mut treated = Vec::new();
    for _ in 0..rounds {
        // In a crowd the controls come second, so that they can take the very way that the causes took.
        if !retest.is_crowded {
            retest.visit_controls(pilot, &mut controls, &[])?;
        }
        let start = pilot.knowledge().steps.next_id();
        let visit = match retest.visit(pilot, &retest.dependency.causes, &[])? {
            Ok(visit) if visit.arrived => visit,
            Ok(_) => {
                let detail = retest.unreached(pilot);
                return unreachable(pilot, retest.dependency, detail);
            }
            Err(detail) => return unreachable(pilot, retest.dependency, detail),
        };
        if retest.is_crowded {
            let way = Vec::from_iter(pilot.knowledge().span((start, visit.first)).cloned());
            retest.visit_controls(pilot, &mut controls, &way)?;
        }
        treated.push(visit);
    }
    controls.sort_by_key(|control| control.cause.mse);
    let missing = probe.widget.filter(|_| treated.iter().all(|visit| visit.found.is_none()));
    let is_open = controls.iter().any(|control| control.visits.is_empty());
    let mishap =
        missing.filter(|_| is_open).map(|at| pilot.mishap(format!("\"{}\" was missing", pilot.knowledge().label(at))));
    retest.conclude(pilot, &treated, &controls).map(|reason| Retested { reason, mishap })
}

impl Retest {
    fn unreached(&self, pilot: &Pilot) -> String {
        format!("{} could not be reached", pilot.knowledge().pages[self.probe.place.page].title)
    }

    /// The value that stands for the cause's being undone: that of its earlier control, or else its first.
    fn undone(&self, pilot: &Pilot, cause: &Setting) -> Option<usize> {
        let mse = &pilot.knowledge().mses[cause.mse];
        let earlier = self.dependency.evidence.iter().flat_map(|evidence| &evidence.controls);
        let earlier = earlier.filter_map(|step| pilot.insight().values.at(mse.id, *step));
        earlier.chain(0..mse.values.len()).find(|value| mse.values.get(*value).is_some_and(|it| it.name != cause.value))
    }

    fn visit_controls(&self, pilot: &mut Pilot, controls: &mut [Control], way: &[Step]) -> Going {
        for control in controls {
            match self.without(pilot, &control.cause, way)? {
                Ok(visit) => control.visits.push(visit),
                Err(obstacle) => control.obstacle = obstacle,
            }
        }
        Ok(())
    }

    fn without(&self, pilot: &mut Pilot, cause: &Setting, way: &[Step]) -> Going<Result<Visit, String>> {
        let mse = pilot.knowledge().mses[cause.mse].clone();
        let Some(value) = self.undone(pilot, cause) else {
            return Ok(Err(format!("{} has no other value", mse.label)));
        };
        if mse.values[value].setter.is_none() && pilot.insight().values.now(mse.id) != Some(value) {
            if value != 0 || !pilot.executor.has_leave_to_wipe() {
                return Ok(Err(format!("{} cannot be undone without --reset clear", mse.label)));
            }
            if !self.starts_wiped(pilot) {
                pilot.send(Verb::Wipe, Purpose::Mutate)?;
            }
        }
        let others = self.dependency.causes.iter().filter(|other| other.mse != mse.id).cloned();
        let visit = self.visit(pilot, &Vec::from_iter(others.chain([plans::setting(&mse, value)])), way)?;
        // A page that is not reached says something of the page, but nothing of a widget on it.
        Ok(visit
            .and_then(|it| if it.arrived || self.probe.widget.is_none() { Ok(it) } else { Err(self.unreached(pilot)) }))
    }

    fn conclude(self, pilot: &mut Pilot, treated: &[Visit], controls: &[Control]) -> Going<String> {
        let (knowledge, mut dependency) = (pilot.knowledge(), self.dependency);
        if let Some(lacking) = controls.iter().find(|control| control.visits.is_empty()) {
            let seen = match self.probe.widget.map(|at| knowledge.label(at)) {
                Some(label) if treated.iter().all(|it| it.found.is_some()) => format!("\"{label}\" was there"),
                Some(label) => format!("\"{label}\" was missing"),
                None => "the page was reached".to_owned(),
            };
            let text = format!(
                "{}. With the causes set, {seen}. That neither confirms nor refutes it, so it stays {}.",
                lacking.obstacle, dependency.status
            );
            pilot.executor.recorder.note(format!("Retest of {}: no control", dependency.id), &text)?;
            return Ok(text);
        }
        let visits: Vec<_> = controls.iter().map(|control| (&control.cause, control.visits.as_slice())).collect();
        let Finding { status, reason, evidence } = compare(knowledge, pilot.insight(), &self.probe, treated, &visits);
        (dependency.status, dependency.reason, dependency.evidence) = (status, reason, Some(evidence));
        dependency.proof = (status == Status::Confirmed).then_some(Proof::Control);
        record(pilot, dependency)
    }
}

fn unreachable(pilot: &mut Pilot, dependency: Dependency, detail: String) -> Going<Retested> {
    let reason = format!("It could not be tested again: {detail}.");
    let reason =
        record(pilot, Dependency { status: Status::Unreachable, proof: None, evidence: None, reason, ..dependency })?;
    Ok(Retested { reason, mishap: Some(pilot.mishap(detail)) })
}

fn record(pilot: &mut Pilot, dependency: Dependency) -> Going<String> {
    let (recorder, reason) = (&mut pilot.executor.recorder, dependency.reason.clone());
    recorder.note(format!("Retest of {}: {}", dependency.id, dependency.status), &reason)?;
    recorder.emit(Record::Dependency(dependency))?;
    Ok(reason)
}
