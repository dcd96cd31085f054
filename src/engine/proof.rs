//! Brings the recorded dependencies in line with what the visits so far prove.

use std::collections::BTreeSet;

use super::recorder::{Recorded, Recorder};
use crate::analysis::ledger::Ledger;
use crate::analysis::ledger::claims::{Claim, claims, dependency_key};
use crate::model::*;

pub fn update(recorder: &mut Recorder, settings: &Settings) -> Recorded<Ledger> {
    let ledger = Ledger::of(recorder.knowledge(), &recorder.insight, settings.reset == Reset::Clear);
    let mut standing = BTreeSet::new();
    for claim in claims(recorder.knowledge(), &recorder.insight, &ledger, true) {
        standing.insert(record(recorder, claim, Status::Confirmed)?);
    }
    let knowledge = recorder.knowledge();
    let mut changed = Vec::new();
    for dependency in knowledge.dependencies.iter().filter(|it| !standing.contains(&it.id)) {
        let (status, reason) = match (dependency.status, is_still_possible(knowledge, &ledger, dependency)) {
            (Status::Confirmed, _) if dependency.proof != Some(Proof::Control) => continue,
            (Status::Confirmed, true) => {
                (Status::Proposed, "A later visit left room for another explanation.".to_owned())
            }
            (Status::Confirmed, false) => (Status::Refuted, "A later visit went against it.".to_owned()),
            (Status::Proposed, false) if was_seen_both_ways(recorder, dependency) => {
                (Status::Refuted, format!("{} Nothing on the page followed this value alone.", dependency.reason))
            }
            _ => continue,
        };
        changed.push(Dependency { status, reason, proof: None, evidence: None, ..dependency.clone() });
    }
    for dependency in changed {
        if recorder.knowledge().dependencies[dependency.id].status == Status::Confirmed {
            let subject = format!("Withdrawn: {}", recorder.knowledge().describe_dependency(&dependency));
            recorder.note(subject, dependency.reason.clone())?;
        }
        recorder.emit(Record::Dependency(dependency))?;
    }
    Ok(ledger)
}

/// At the end of a run, the likeliest explanation of each open effect is left as a proposal.
pub fn conclude(recorder: &mut Recorder, settings: &Settings) -> Recorded {
    let ledger = update(recorder, settings)?;
    for mut claim in claims(recorder.knowledge(), &recorder.insight, &ledger, false) {
        claim.reason.push_str(" Other explanations have not been ruled out.");
        record(recorder, claim, Status::Proposed)?;
    }
    Ok(())
}

fn record(recorder: &mut Recorder, claim: Claim, status: Status) -> Recorded<DependencyId> {
    let knowledge = recorder.knowledge();
    let Claim { causes, effect, evidence, reason, .. } = claim;
    let key = dependency_key(knowledge, &causes, knowledge.page_at(effect.state));
    let known = knowledge.dependencies.iter().find(|dependency| dependency.key == key);
    let was_confirmed = known.is_some_and(|known| known.status == Status::Confirmed);
    let id = known.map_or(knowledge.dependencies.next_id(), |known| known.id);
    let as_recorded = known
        .is_some_and(|known| known.proof == Some(Proof::Control) && known.causes == causes && known.effect == effect);
    if was_confirmed && (status != Status::Confirmed || as_recorded) {
        return Ok(id);
    }
    let proof = (status == Status::Confirmed).then_some(Proof::Control);
    let dependency = Dependency { id, key, causes, effect, status, proof, reason, evidence: Some(evidence) };
    if status == Status::Confirmed && !was_confirmed {
        recorder
            .note(format!("Confirmed: {}", knowledge.describe_dependency(&dependency)), dependency.reason.clone())?;
    }
    recorder.emit(Record::Dependency(dependency))?;
    Ok(id)
}

/// Whether its causes are still an explanation of something on its page.
fn is_still_possible(knowledge: &Knowledge, ledger: &Ledger, dependency: &Dependency) -> bool {
    let page = knowledge.page_at(dependency.effect.state);
    let causes: BTreeSet<MseId> = dependency.causes.iter().map(|cause| cause.mse).collect();
    ledger.inquiries.iter().any(|inquiry| {
        let opens =
            || inquiry.last_seen().is_some_and(|seen| knowledge.page_of(knowledge.steps[seen.step].to) == Some(page));
        let names_them = |variables: &[usize]| {
            variables.iter().map(|index| ledger.variables[*index]).collect::<BTreeSet<_>>() == causes
        };
        (inquiry.effect.site.place.page == page || opens())
            && inquiry.explanations.iter().any(|it| names_them(&it.variables))
    })
}

fn was_seen_both_ways(recorder: &Recorder, dependency: &Dependency) -> bool {
    let knowledge = recorder.knowledge();
    let arrivals = &knowledge.graph[knowledge.page_at(dependency.effect.state)].arrivals;
    let held = |step: &StepId| {
        let is_set = |cause: &Setting| {
            Some(recorder.insight.values.at(cause.mse, *step)? == knowledge.mses[cause.mse].value(&cause.value)?)
        };
        dependency.causes.iter().map(is_set).collect::<Option<Vec<bool>>>().map(|set| set.into_iter().all(|it| it))
    };
    [true, false].iter().all(|wanted| arrivals.iter().any(|step| held(step) == Some(*wanted)))
}
