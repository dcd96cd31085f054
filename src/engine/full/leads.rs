//! Gives each lead in a crowded app a trial: a fresh start with its cause, and one without.

use std::collections::BTreeMap;

use super::{Campaign, confirmed, profile_new, take_stock};
use crate::analysis::controls::is_one_way;
use crate::analysis::leads::{self, Clue, Lead, is_door};
use crate::analysis::ledger::claims::{claims, dependency_key, find_dependency};
use crate::analysis::openers::{First, Spot};
use crate::analysis::routes::{Cost, EVENT};
use crate::engine::pilot::Pilot;
use crate::engine::plans::{self, Draft};
use crate::engine::{Going, retest};
use crate::model::*;
use crate::screen::Verb;

/// A longer way from the app's start has too often needed something else to be open.
const MAX_DEPTH: Cost = 8 * EVENT;
/// What a weaker clue, or one more lead of a kind, counts for beside the length of the way.
const TURN: Cost = 3 * EVENT;

const MAX_LOOKS: usize = 6;

impl Campaign {
    /// Tries leads until `enough` dependencies are confirmed, the session has sent `until` events, or none is left.
    pub(super) fn follow_leads(&mut self, pilot: &mut Pilot, enough: usize, until: u64) -> Going {
        profile_new(pilot)?;
        if within_reach(pilot).len() < enough.saturating_mul(2) {
            look_around(pilot)?;
        }
        let ledger = take_stock(pilot)?;
        let mut proven = claims(pilot.knowledge(), pilot.insight(), &ledger, true);
        let mut leads = within_reach(pilot);
        // Leads of one kind on one page are often one dependency again, or one mistake again, so they take turns.
        let mut tried: Vec<(MseKind, PageId)> = Vec::new();
        while confirmed(pilot) < enough && pilot.knowledge().events < until {
            let knowledge = pilot.knowledge();
            let kind = |lead: &Lead| (knowledge.mses[lead.cause.mse].kind, knowledge.mse_page(lead.cause.mse));
            let toll = |index: &usize| {
                let (lead, cost) = &leads[*index];
                cost + TURN * (tried.iter().filter(|it| **it == kind(lead)).count() as Cost + lead.clue as Cost)
            };
            let Some(next) = (0..leads.len()).min_by_key(toll) else { break };
            let (lead, _) = leads.remove(next);
            let kind = kind(&lead);
            tried.extend(follow(pilot, &lead)?.then_some(kind));
        }
        // In a crowd, most buttons that seem to be remembered have only opened something.
        let is_press = |cause: &Setting| pilot.knowledge().mses[cause.mse].kind == MseKind::Button;
        proven.retain(|claim| claim.effect.widget.is_some() && !claim.causes.iter().any(is_press));
        for claim in proven {
            let knowledge = pilot.knowledge();
            let known = find_dependency(
                knowledge,
                &dependency_key(knowledge, &claim.causes, knowledge.page_at(claim.effect.state)),
            );
            let is_twin = |it: &Dependency| it.status == Status::Confirmed && it.causes == claim.causes;
            let is_due =
                confirmed(pilot) < enough && knowledge.events < until && !knowledge.dependencies.iter().any(is_twin);
            if let Some(id) = known.filter(|it| is_due && is_open(knowledge, it)).map(|it| it.id) {
                put_on_trial(pilot, id)?;
            }
        }
        Ok(())
    }
}

/// Opens the pages nearby that have not been seen since a value was last changed.
fn look_around(pilot: &mut Pilot) -> Going {
    let reach = pilot.reach(None);
    let (knowledge, insight) = (pilot.knowledge(), pilot.insight());
    let since_wipe = knowledge.latest().take_while(|step| step.action.verb != Verb::Wipe);
    let changed = since_wipe.filter(|step| insight.mutates(knowledge, step)).map(|step| step.id).max();
    let door = |(spot, cost, _): (Spot, Cost, First)| {
        let uses = &pilot.openers.sightings(spot).uses;
        let step = &knowledge.steps[*uses.first().filter(|_| cost < 2 * EVENT && uses.last().copied() < changed)?];
        let page = knowledge
            .page_of(step.to)
            .filter(|page| knowledge.is_within(*page) && is_door(knowledge, insight, step))?;
        Some((page, (step.id, knowledge.target_of(step)?)))
    };
    let mut doors = BTreeMap::new();
    for (page, door) in reach.into_iter().filter_map(door).take(MAX_LOOKS) {
        doors.entry(page).or_insert(door);
    }
    if doors.is_empty() {
        return Ok(());
    }
    let reason = "With the values as exploring has left them, look at the pages nearby again.".into();
    let targets = doors.keys().copied().collect();
    let draft = Draft { kind: PlanKind::Sweep, wipe: false, settings: Vec::new(), targets, reason, tests: None };
    let body = |pilot: &mut Pilot| {
        let mut opened = 0;
        for (step, at) in doors.into_values() {
            opened += usize::from(pilot.fetch_from_crowd(at)? && pilot.repeat(step, Purpose::Replay)?.is_some());
        }
        // As in any sweep, one page that has gone is a finding.
        Ok((opened == 0).then(|| pilot.mishap("none of the pages could be opened".into())))
    };
    plans::run(pilot, draft, body).map(drop)
}

/// Each with the cost of the way to its cause and to its page.
fn within_reach(pilot: &mut Pilot) -> Vec<(Lead, Cost)> {
    let (depths, knowledge) = (pilot.depths(), pilot.knowledge());
    let depth = |step: StepId| {
        let spot = pilot.openers.spot(knowledge.target_of(&knowledge.steps[step])?)?;
        depths.get(&spot).copied().filter(|depth| *depth <= MAX_DEPTH)
    };
    let with_cost = |lead: Lead| {
        let cost = depth(lead.set)? + if lead.seen == lead.set { 0 } else { depth(lead.seen)? };
        Some((lead, cost))
    };
    leads::find(knowledge, pilot.insight()).into_iter().filter_map(with_cost).collect()
}

fn is_open(knowledge: &Knowledge, dependency: &Dependency) -> bool {
    let has_had_trial = knowledge.plans.iter().any(|plan| plan.tests == Some(dependency.id) && plan.is_taken());
    let may_vary = dependency.causes.iter().all(|cause| knowledge.may_vary(cause.mse));
    let is_within = knowledge.is_within(knowledge.page_at(dependency.effect.state));
    dependency.status == Status::Proposed
        && knowledge.verdict(dependency.id).is_none()
        && !has_had_trial
        && may_vary
        && is_within
}

/// Tells whether the lead was new.
fn follow(pilot: &mut Pilot, lead: &Lead) -> Going<bool> {
    let (knowledge, causes) = (pilot.knowledge(), vec![lead.cause.clone()]);
    let key = dependency_key(knowledge, &causes, knowledge.page_at(lead.effect.state));
    let known = find_dependency(knowledge, &key);
    let is_settled = |it: &Dependency| it.causes == causes && it.status != Status::Proposed;
    if known.is_some_and(|known| !is_open(knowledge, known)) || knowledge.dependencies.iter().any(is_settled) {
        return Ok(false);
    }
    let (cause, label) =
        (knowledge.describe_setting(&lead.cause), knowledge.effect_label(lead.effect).unwrap_or_default());
    let page = knowledge.place_name(lead.effect.state);
    let reason = match lead.clue {
        Clue::Widget => format!("\"{label}\" came with {cause}, and stayed when the page changed."),
        Clue::Echo | Clue::NearEcho => format!("{page} shows the text that was typed for {cause}."),
    };
    let id = known.map_or(knowledge.dependencies.next_id(), |known| known.id);
    let mut dependency = Dependency {
        id,
        key,
        causes,
        effect: lead.effect,
        status: Status::Proposed,
        proof: None,
        reason,
        evidence: None,
    };
    let is_for_good = is_one_way(&knowledge.mses[lead.cause.mse]) && !pilot.executor.can_wipe();
    if let Some(control) = leads::control_on_record(knowledge, lead).filter(|_| is_for_good) {
        dependency.reason.push_str(" It was not there before, and has been on two visits since.");
        dependency.evidence = Some(Evidence { treated: lead.seen, controls: vec![control], methods: Vec::new() });
        (dependency.status, dependency.proof) = (Status::Confirmed, Some(Proof::Control));
    }
    let verb = if dependency.proof.is_some() { "Confirmed:" } else { "Perhaps" };
    let subject = format!("{verb} {}", knowledge.describe_dependency(&dependency));
    pilot.executor.recorder.note(subject, dependency.reason.clone())?;
    pilot.executor.recorder.emit(Record::Dependency(dependency))?;
    if !is_for_good && is_open(pilot.knowledge(), &pilot.knowledge().dependencies[id]) {
        put_on_trial(pilot, id)?;
    }
    Ok(true)
}

fn put_on_trial(pilot: &mut Pilot, id: DependencyId) -> Going {
    let (knowledge, dependency) = (pilot.knowledge(), &pilot.knowledge().dependencies[id]);
    let draft = Draft {
        kind: PlanKind::Control,
        wipe: pilot.executor.can_wipe(),
        settings: dependency.causes.clone(),
        targets: vec![knowledge.page_at(dependency.effect.state)],
        reason: format!("{} Look with it and without it, by one way from a fresh start.", dependency.reason),
        tests: Some(id),
    };
    // What gave the lead was the first round.
    plans::run(pilot, draft, |pilot| Ok(retest::run(pilot, id, 1)?.mishap)).map(drop)
}
