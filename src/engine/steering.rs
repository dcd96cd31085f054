//! How the tester's verdicts change the engine's own plans.

use super::Going;
use super::pilot::Pilot;
use super::plans::{self, Draft};
use super::tour::{self, Presses};
use crate::analysis::ledger::claims::{dependency_key, find_dependency};
use crate::model::*;
use crate::reason::{Answer, Impact};

const PINNED: &str = "You pinned it.";
const MAX_PINNED_TARGETS: usize = 3;

/// A plan for a value of a pinned MSE.
pub struct Pin {
    pub mse: MseId,
    pub value: usize,
    pub impacts: Answer<Vec<Impact>>,
}

/// Whether a pinned MSE or an accepted dependency is still owed its plan.
pub fn owes_plan(knowledge: &Knowledge) -> bool {
    untried_accepted(knowledge).is_some() || untried_pin(knowledge).is_some()
}

/// How much the tester has ruled out. When it falls, there is more to try.
pub fn restraints(knowledge: &Knowledge) -> usize {
    let rejected = knowledge.vetted.dependencies.values().filter(|it| it.verdict == Some(Verdict::Rejected));
    knowledge.banned().count() + rejected.count()
}

/// How many verdicts speak against a plan. When it rises, a waiting plan is made anew.
pub fn objections(knowledge: &Knowledge, plan: &Plan) -> usize {
    let objects = |dependency: &&Dependency| {
        let is_about_it = match (plan.kind, knowledge.verdict(dependency.id)) {
            (PlanKind::Guess, Some(Verdict::Rejected)) => dependency.causes == plan.settings,
            (PlanKind::Control, Some(_)) => dependency.status != Status::Confirmed,
            _ => false,
        };
        is_about_it && plan.targets.contains(&knowledge.page_at(dependency.effect.state))
    };
    let banned = plan.settings.iter().filter(|setting| knowledge.is_banned(setting.mse));
    banned.count() + knowledge.dependencies.iter().filter(objects).count()
}

/// Leaves out the guesses that the tester has already answered.
pub fn drop_judged(knowledge: &Knowledge, cause: &Setting, impacts: &mut Vec<Impact>) {
    if knowledge.vetted.dependencies.is_empty() {
        return;
    }
    let causes = std::slice::from_ref(cause);
    impacts.retain(|impact| {
        let known = find_dependency(knowledge, &dependency_key(knowledge, causes, impact.page));
        known.is_none_or(|known| match knowledge.verdict(known.id) {
            Some(Verdict::Accepted) => known.causes != causes,
            verdict => verdict.is_none(),
        })
    });
}

/// A guess, which says so if it is owed to a pin.
pub fn guess(knowledge: &Knowledge, cause: Setting, impacts: &[Impact]) -> Draft {
    let is_pinned = knowledge.steering(cause.mse).standing == Some(Standing::Pinned);
    let draft = Draft::guess(cause, impacts);
    if is_pinned { Draft { reason: format!("{PINNED} {}", draft.reason), ..draft } } else { draft }
}

pub fn is_for_pin(plan: &Plan) -> bool {
    plan.reason.starts_with(PINNED)
}

fn untried_pin(knowledge: &Knowledge) -> Option<(MseId, usize)> {
    let mut pinned = knowledge.vetted.mses.iter().filter(|(_, it)| it.standing == Some(Standing::Pinned));
    pinned.find_map(|(id, _)| {
        let mse = &knowledge.mses[*id];
        let served = || knowledge.plans.iter().filter(|plan| is_for_pin(plan) && plan.is_taken());
        let is_open = |value| served().all(|plan| plan.settings != [plans::setting(mse, value)]);
        Some((*id, plans::value_to_try(mse, is_open)?))
    })
}

/// However unsure the reasoner is, and even if it names no page.
pub fn next_pin(pilot: &mut Pilot) -> Going<Option<Pin>> {
    let Some((mse, value)) = untried_pin(pilot.knowledge()) else { return Ok(None) };
    let mut impacts = Answer { value: Vec::new(), exchange: None };
    if pilot.executor.settings.reasoning && pilot.knowledge().scope(mse) != Some(Scope::IntraPage) {
        impacts = pilot.ask(|reasoner, view| reasoner.infer_impact(view, &[mse]))?.pop().unwrap_or(impacts);
    }
    let knowledge = pilot.knowledge();
    let cause = plans::setting(&knowledge.mses[mse], value);
    let unsure = |page, reason: String| Impact { page, confidence: 0.0, reason };
    if impacts.value.is_empty() && knowledge.steering(mse).scope != Some(Scope::IntraPage) {
        let look =
            |page: PageId| unsure(page, format!("{} may be waiting for something.", knowledge.pages[page].title));
        impacts = Answer { value: tour::pages_of(&pilot.dead_ends()).into_iter().map(look).collect(), exchange: None };
    }
    drop_judged(knowledge, &cause, &mut impacts.value);
    impacts.value.truncate(MAX_PINNED_TARGETS);
    if impacts.value.is_empty() {
        impacts.value.push(unsure(knowledge.mse_page(mse), "Its own page is the one to look at.".into()));
    }
    Ok(Some(Pin { mse, value, impacts }))
}

fn untried_accepted(knowledge: &Knowledge) -> Option<&Dependency> {
    let accepted = knowledge.vetted.dependencies.iter().filter(|(_, it)| it.verdict == Some(Verdict::Accepted));
    accepted.map(|(id, _)| &knowledge.dependencies[*id]).find(|dependency| {
        let tried = |plan: &Plan| plan.tests == Some(dependency.id) && plan.is_taken();
        dependency.status != Status::Confirmed
            && !dependency.causes.iter().any(|cause| knowledge.is_banned(cause.mse))
            && !knowledge.plans.iter().any(tried)
    })
}

/// An accepted dependency is known to unlock something, so each gets one plan, with no control.
pub fn try_accepted(pilot: &mut Pilot) -> Going {
    while let Some(dependency) = untried_accepted(pilot.knowledge()).cloned() {
        let page = pilot.knowledge().page_at(dependency.effect.state);
        let draft = Draft {
            kind: PlanKind::Guess,
            wipe: false,
            settings: dependency.causes.clone(),
            targets: vec![page],
            reason: format!("{} is accepted, so see what it unlocks.", dependency.id),
            tests: Some(dependency.id),
        };
        plans::run(pilot, draft, |pilot| {
            pilot.open_gates(&pilot.prerequisites(&dependency))?;
            match pilot.ensure_all(&dependency.causes)? {
                Ok(()) => pilot.replay_pages(&[page], Presses::All, true),
                Err(detail) => Ok(Some(pilot.mishap(detail))),
            }
        })?;
    }
    Ok(())
}
