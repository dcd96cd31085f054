//! The life of a composite plan: proposed, approved or skipped, run, and scored.

use super::counsel::Counsel;
use super::pilot::Pilot;
use super::recorder::{Recorded, Recorder};
use super::{Failure, Going, Halt, errands, steering};
use crate::analysis::ledger::claims::{dependency_key, find_dependency};
use crate::model::*;
use crate::reason::Impact;

const INTERRUPTED: &str = "The tester stepped in, or merged or split a page.";
const LOST: &str = "Its device failed.";
const OVERTAKEN: &str = "Withdrawn before it ran, after an edit.";

/// A plan before it has an id.
pub struct Draft {
    pub kind: PlanKind,
    pub wipe: bool,
    pub settings: Vec<Setting>,
    pub targets: Vec<PageId>,
    pub reason: String,
    pub tests: Option<DependencyId>,
}

impl Draft {
    pub fn guess(setting: Setting, impacts: &[Impact]) -> Self {
        let reason = impacts.iter().map(|impact| impact.reason.as_str()).collect::<Vec<_>>().join(" ");
        Self {
            kind: PlanKind::Guess,
            wipe: false,
            settings: vec![setting],
            targets: impacts.iter().map(|it| it.page).collect(),
            reason,
            tests: None,
        }
    }

    /// A guess is offered once by its own rules, but a sweep or a control may come out the same again.
    fn was_skipped(&self, knowledge: &Knowledge) -> bool {
        let mut skipped = knowledge.plans.iter().filter(|plan| plan.status == PlanStatus::Skipped);
        self.kind != PlanKind::Guess
            && skipped.any(|plan| {
                (plan.kind, plan.wipe, &plan.settings, &plan.targets)
                    == (self.kind, self.wipe, &self.settings, &self.targets)
            })
    }
}

/// Why a plan did not run to its end.
pub struct Mishap {
    pub detail: String,
    pub failed_prefix: Vec<StepId>,
}

/// The value to try next: one that has not been seen, or else the last that was not there from the start.
pub fn value_to_try(mse: &Mse, is_open: impl Fn(usize) -> bool) -> Option<usize> {
    let settable = || (1..mse.values.len()).filter(|index| mse.values[*index].setter.is_some() && is_open(*index));
    settable().find(|index| !mse.values[*index].seen).or_else(|| settable().next_back())
}

pub fn setting(mse: &Mse, value: usize) -> Setting {
    Setting { mse: mse.id, value: mse.values[value].name.clone() }
}

/// Records a plan as proposed. It takes over the id of a like plan that never ran, unless another device has that `taken`.
pub fn propose(recorder: &mut Recorder, draft: Draft, taken: &[PlanId]) -> Recorded<Plan> {
    let Draft { kind, wipe, settings, targets, reason, tests } = draft;
    let plans = &recorder.knowledge().plans;
    let is_free = |plan: &&Plan| plan.status == PlanStatus::Proposed && !taken.contains(&plan.id);
    let waiting = plans.iter().filter(is_free).find(|plan| plan.kind == kind && plan.settings == settings);
    let id = waiting.map_or(plans.next_id(), |plan| plan.id);
    let iteration = recorder.knowledge().stage.map_or(1, |(_, iteration)| iteration);
    let plan = Plan {
        id,
        kind,
        iteration,
        wipe,
        settings,
        targets,
        reason,
        status: PlanStatus::Proposed,
        outcome: None,
        tests,
    };
    recorder.emit(Record::Plan(plan.clone()))?;
    Ok(plan)
}

/// Records a guess as a proposed dependency, unless there is one already.
pub fn suppose(
    recorder: &mut Recorder,
    (counsel, exchange): (&Counsel, Option<u64>),
    cause: &Setting,
    impact: &Impact,
) -> Recorded<Option<DependencyId>> {
    let knowledge = recorder.knowledge();
    let causes = vec![cause.clone()];
    let key = dependency_key(knowledge, &causes, impact.page);
    if let Some(known) = find_dependency(knowledge, &key) {
        return Ok(Some(known.id));
    }
    let Some(state) = knowledge.graph[impact.page].states.first().copied() else { return Ok(None) };
    let (id, effect) = (knowledge.dependencies.next_id(), Effect { state, widget: None, via: None });
    let dependency = Dependency {
        id,
        key,
        causes,
        effect,
        status: Status::Proposed,
        proof: None,
        reason: impact.reason.clone(),
        evidence: None,
    };
    counsel.note(
        recorder,
        exchange,
        format!("Perhaps {}", knowledge.describe_dependency(&dependency)),
        impact.reason.clone(),
    )?;
    recorder.emit(Record::Dependency(dependency))?;
    Ok(Some(id))
}

/// Asks the tester, runs `body` and records what it gained. None if the plan was skipped.
pub fn run(
    pilot: &mut Pilot,
    draft: Draft,
    body: impl FnOnce(&mut Pilot) -> Going<Option<Mishap>>,
) -> Going<Option<Outcome>> {
    if draft.was_skipped(pilot.knowledge()) {
        return Ok(None);
    }
    let taken = Vec::from_iter(pilot.executor.crew.others().filter_map(|(_, other)| other.proposal));
    let plan = propose(&mut pilot.executor.recorder, draft, &taken)?;
    pilot.executor.crew.tell(|member| member.proposal = Some(plan.id));
    let approved = is_approved(pilot, &plan);
    pilot.executor.crew.tell(|member| member.proposal = None);
    if !approved? {
        pilot.executor.recorder.emit(Record::Plan(Plan { status: PlanStatus::Skipped, ..plan }))?;
        return Ok(None);
    }
    carry_out(pilot, plan, body).map(Some)
}

/// The plan keeps waiting while the tester uses the device. An edit that speaks against it withdraws it.
fn is_approved(pilot: &mut Pilot, plan: &Plan) -> Going<bool> {
    let (regroupings, objections) =
        (pilot.knowledge().vetted.regroupings, steering::objections(pilot.knowledge(), plan));
    let is_overtaken = |knowledge: &Knowledge| {
        knowledge.vetted.regroupings != regroupings || steering::objections(knowledge, plan) > objections
    };
    loop {
        if let Some(approved) = pilot.executor.gate.approves(&mut pilot.executor.recorder, plan.id, is_overtaken)? {
            return Ok(approved);
        }
        if is_overtaken(pilot.knowledge()) {
            cut(&mut pilot.executor.recorder, plan.clone(), OVERTAKEN)?;
            return Err(Halt::Detour);
        }
        errands::attend(pilot)?;
    }
}

/// Runs a plan that needs no more approval, and records what it gained.
pub fn carry_out(
    pilot: &mut Pilot,
    plan: Plan,
    body: impl FnOnce(&mut Pilot) -> Going<Option<Mishap>>,
) -> Going<Outcome> {
    pilot.executor.recorder.emit(Record::Plan(Plan { status: PlanStatus::Running, ..plan.clone() }))?;
    pilot.readings.take(&mut pilot.executor)?;
    pilot.forgive();
    pilot.executor.plan = Some(plan.id);
    let mishap = body(pilot);
    pilot.executor.plan = None;
    pilot.executor.crew.drop_claim();
    if matches!(mishap, Ok(_) | Err(Halt::End(_))) {
        pilot.readings.take(&mut pilot.executor)?;
    }
    let cause = match &mishap {
        Ok(_) | Err(Halt::Failed(Failure::Session(_))) => None,
        Err(Halt::Detour) => Some(INTERRUPTED),
        Err(Halt::Failed(failure)) if failure.is_of_one_device() => Some(LOST),
        Err(_) => Some(""),
    };
    cause.map(|cause| cut(&mut pilot.executor.recorder, plan.clone(), cause)).transpose()?;
    let mishap = mishap?;
    let mut outcome = gains(pilot.knowledge(), plan.id);
    outcome.feedback = match mishap {
        Some(mishap) => {
            (outcome.detail, outcome.failed_prefix) = (mishap.detail, mishap.failed_prefix);
            Feedback::Failure
        }
        None if outcome.methods > 0 || outcome.states > 0 => Feedback::Discovery,
        None => Feedback::Mismatch,
    };
    let Outcome { feedback, events, methods, states, detail, .. } = &outcome;
    let unit = pilot.knowledge().totals.unit();
    let text = format!("{methods} new {unit}s and {states} new states in {events} events. {detail}");
    pilot.executor.recorder.note(format!("Plan {}: {feedback}", plan.id.0), text.trim_end())?;
    pilot.executor.recorder.emit(Record::Plan(Plan {
        status: PlanStatus::Done,
        outcome: Some(outcome.clone()),
        ..plan
    }))?;
    Ok(outcome)
}

fn gains(knowledge: &Knowledge, plan: PlanId) -> Outcome {
    let steps = || knowledge.steps.iter().filter(|step| step.plan == Some(plan));
    let is_first_there = |step: &&Step| {
        let earlier = step.id.index().checked_sub(1).map(StepId::from_index);
        step.to.index() >= earlier.map_or(0, |earlier| knowledge.progress[earlier].states)
    };
    let new_states = || steps().filter(is_first_there).filter_map(|step| Some((step.to, knowledge.page_of(step.to)?)));
    Outcome {
        feedback: Feedback::Cut,
        events: steps().map(|step| u64::from(step.events)).sum(),
        methods: steps().map(Step::methods_gained).sum::<u32>().max(knowledge.reported_gain(plan)),
        states: new_states().count(),
        pages: new_states().filter(|(state, page)| knowledge.graph[*page].states.first() == Some(state)).count(),
        detail: String::new(),
        failed_prefix: Vec::new(),
    }
}

/// Scores the plans that a kill left running.
pub fn close_unfinished(recorder: &mut Recorder) -> Recorded {
    let running = recorder.knowledge().plans.iter().filter(|plan| plan.status == PlanStatus::Running);
    Vec::from_iter(running.cloned()).into_iter().try_for_each(|plan| cut(recorder, plan, ""))
}

fn cut(recorder: &mut Recorder, plan: Plan, detail: &str) -> Recorded {
    let outcome = Some(Outcome { detail: detail.to_owned(), ..gains(recorder.knowledge(), plan.id) });
    recorder.emit(Record::Plan(Plan { status: PlanStatus::Done, outcome, ..plan }))
}

/// Whether the strategy's own choice is behind the plan, and has been dealt with. One that gave way to the tester, or lost its device, has not.
pub fn is_spent(plan: &Plan) -> bool {
    let gave_way = plan.outcome.as_ref().is_some_and(|it| it.feedback == Feedback::Cut && !it.detail.is_empty());
    plan.status != PlanStatus::Proposed && !gave_way && !plan.kind.is_the_testers() && plan.tests.is_none()
}
