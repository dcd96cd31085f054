//! Brings the recorded dependencies in line with what the visits so far prove.

use std::collections::BTreeSet;

use super::recorder::{Recorded, Recorder};
use crate::analysis::contrast::{is_contradicted, retested_at};
use crate::analysis::ledger::Ledger;
use crate::analysis::ledger::claims::{Claim, claims, dependency_key, find_dependency, with_key};
use crate::analysis::panes::is_crowded_app;
use crate::model::*;

pub fn update(recorder: &mut Recorder, settings: &Settings) -> Recorded<Ledger> {
    let ledger = Ledger::of(recorder.knowledge(), &recorder.insight, settings.reset == Reset::Clear);
    if is_crowded_app(recorder.knowledge()) {
        // Panes come and go for reasons that the ledger does not know, so there only a trial confirms or withdraws.
        for claim in claims(recorder.knowledge(), &recorder.insight, &ledger, true) {
            propose(recorder, claim)?;
        }
        return Ok(ledger);
    }
    let mut standing = BTreeSet::new();
    for claim in claims(recorder.knowledge(), &recorder.insight, &ledger, true) {
        let key = record(recorder, claim, Status::Confirmed)?;
        standing.extend(with_key(recorder.knowledge(), &key).map(|dependency| dependency.id));
    }
    let knowledge = recorder.knowledge();
    let mut changed = Vec::new();
    for dependency in knowledge.dependencies.iter().filter(|it| !standing.contains(&it.id)) {
        if let Some(since) = retested_at(knowledge, dependency) {
            // The ledger weighs all visits alike, and would undo a retest with the very visits that called for it.
            if dependency.status == Status::Confirmed
                && is_contradicted(knowledge, &recorder.insight, dependency, since)
            {
                let (status, reason) = (Status::Proposed, "A visit after its retest went against it.".to_owned());
                changed.push(Dependency { status, reason, proof: None, evidence: None, ..dependency.clone() });
            }
            continue;
        }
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
    let is_crowded = is_crowded_app(recorder.knowledge());
    for mut claim in claims(recorder.knowledge(), &recorder.insight, &ledger, false).into_iter().filter(|_| !is_crowded)
    {
        claim.reason.push_str(" Other explanations have not been ruled out.");
        record(recorder, claim, Status::Proposed)?;
    }
    Ok(())
}

fn propose(recorder: &mut Recorder, claim: Claim) -> Recorded {
    let knowledge = recorder.knowledge();
    let key = dependency_key(knowledge, &claim.causes, knowledge.page_at(claim.effect.state));
    if find_dependency(knowledge, &key).is_some() {
        Ok(())
    } else {
        record(recorder, claim, Status::Proposed).map(drop)
    }
}

/// Returns the claim's key.
fn record(recorder: &mut Recorder, claim: Claim, status: Status) -> Recorded<String> {
    let knowledge = recorder.knowledge();
    let Claim { causes, effect, evidence, reason, .. } = claim;
    let key = dependency_key(knowledge, &causes, knowledge.page_at(effect.state));
    let known = find_dependency(knowledge, &key);
    let was_confirmed = known.is_some_and(|known| known.status == Status::Confirmed);
    let id = known.map_or(knowledge.dependencies.next_id(), |known| known.id);
    let as_recorded = known
        .is_some_and(|known| known.proof == Some(Proof::Control) && known.causes == causes && known.effect == effect);
    let retested = known.and_then(|known| retested_at(knowledge, known));
    let is_old_news =
        retested.is_some_and(|since| was_confirmed || status != Status::Confirmed || evidence.treated <= since);
    if is_old_news || (was_confirmed && (status != Status::Confirmed || as_recorded)) {
        return Ok(key);
    }
    let proof = (status == Status::Confirmed).then_some(Proof::Control);
    let dependency =
        Dependency { id, key: key.clone(), causes, effect, status, proof, reason, evidence: Some(evidence) };
    if status == Status::Confirmed && !was_confirmed {
        recorder
            .note(format!("Confirmed: {}", knowledge.describe_dependency(&dependency)), dependency.reason.clone())?;
    }
    recorder.emit(Record::Dependency(dependency))?;
    Ok(key)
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
