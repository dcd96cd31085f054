//! Stage 1: slices the trace, replays the slices, and removes what they can do without.

use super::Going;
use super::pilot::Pilot;
use super::recorder::Recorder;
use crate::analysis::fragments;
use crate::model::{
    Fallback, Fragment, FragmentId, Knowledge, Lane, Purpose, Record, Removal, Settings, Stability, Stage, StepId,
    Strategy,
};
use crate::screen::Verb;
use crate::session::SessionError;

fn first_unsliced(knowledge: &Knowledge, lane: Lane) -> StepId {
    let mut ends = knowledge.fragments.iter().filter_map(|fragment| fragment.raw.last());
    ends.rfind(|step| knowledge.lane_of(**step) == lane).map_or(StepId(1), |step| StepId(step.0.saturating_add(1)))
}

/// Makes unverified fragments of the steps that explored since the last ones were made.
pub fn slice(recorder: &mut Recorder, keep_mutations: bool) -> Result<Vec<FragmentId>, SessionError> {
    let knowledge = recorder.knowledge();
    let explores = |step: &StepId| {
        matches!(knowledge.steps[*step].purpose, Purpose::Explore | Purpose::Imported | Purpose::Manual)
    };
    let of_lane = |lane| fragments::slice(knowledge, &recorder.insight, lane, first_unsliced(knowledge, lane));
    let mut slices = Vec::from_iter(knowledge.lanes().flat_map(of_lane));
    slices.retain(|slice| slice.iter().any(explores));
    let mut made = Vec::new();
    for raw in slices {
        let (steps, removed) = fragments::reduce(recorder.knowledge(), &recorder.insight, &raw, keep_mutations);
        let id = recorder.knowledge().fragments.next_id();
        if !steps.is_empty() {
            recorder.emit(Record::Fragment(Fragment {
                id,
                raw,
                steps,
                stability: Stability::Unverified,
                fallbacks: Vec::new(),
                removed,
            }))?;
            made.push(id);
        }
    }
    Ok(made)
}

/// What the tester did by hand becomes fragments at once, since stage 1 may not come round again.
pub fn slice_manual(recorder: &mut Recorder, settings: &Settings) -> Result<(), SessionError> {
    let knowledge = recorder.knowledge();
    if settings.stabilize
        && knowledge.since(first_unsliced(knowledge, knowledge.focus)).any(|step| step.purpose == Purpose::Manual)
    {
        slice(recorder, settings.strategy != Strategy::Epidroid)?;
    }
    Ok(())
}

/// A device sees to the fragments that it made.
fn unverified(pilot: &Pilot) -> Vec<Fragment> {
    let knowledge = pilot.knowledge();
    let is_its_own = |step: &StepId| pilot.executor.crew.answers_for(knowledge.lane_of(*step));
    let is_due = |it: &&Fragment| it.stability == Stability::Unverified && it.raw.first().is_none_or(is_its_own);
    knowledge.fragments.iter().filter(is_due).cloned().collect()
}

/// The paper's way: each fragment is replayed once, until the session has sent `until` events.
pub fn by_replay(pilot: &mut Pilot, until: u64) -> Going {
    pilot.executor.recorder.enter(Stage::Stabilize)?;
    slice(&mut pilot.executor.recorder, false)?;
    // The warm-up began on a fresh app, and so its replay does, where that is allowed.
    if pilot.executor.can_wipe()
        && pilot.knowledge().fragments.iter().all(|fragment| fragment.stability == Stability::Unverified)
    {
        pilot.send(Verb::Wipe, Purpose::Verify)?;
    }
    for fragment in unverified(pilot) {
        if pilot.knowledge().events >= until {
            let left = unverified(pilot).len();
            let text = format!("{left} fragments stay unverified, to leave events for the plans.");
            return Ok(pilot.executor.recorder.note("Stabilization", text)?);
        }
        let mut pages = fragment.steps.iter().filter_map(|step| pilot.insight().trail.mark(*step).from);
        if pages.any(|place| !pilot.knowledge().is_within(place.page)) {
            continue;
        }
        let verified = replay(pilot, fragment)?;
        report(pilot, verified)?;
    }
    Ok(())
}

/// At no cost: a fragment counts as verified once each of its steps has been taken again on some other errand.
pub fn in_passing(pilot: &mut Pilot) -> Going {
    pilot.executor.recorder.enter(Stage::Stabilize)?;
    let new = slice(&mut pilot.executor.recorder, true)?;
    for mut fragment in unverified(pilot) {
        if fragments::replayed_in_passing(pilot.knowledge(), &fragment.steps) {
            fragment.stability = Stability::Stable;
        } else if !new.contains(&fragment.id) {
            continue;
        }
        report(pilot, fragment)?;
    }
    Ok(())
}

fn report(pilot: &mut Pilot, fragment: Fragment) -> Going {
    let Fragment { id, stability, .. } = fragment;
    let text = format!("go on from {id}: {stability}, {} of {} steps kept", fragment.steps.len(), fragment.raw.len());
    pilot.executor.recorder.emit(Record::Fragment(fragment))?;
    pilot.executor.pause(&text)
}

pub fn replay(pilot: &mut Pilot, mut fragment: Fragment) -> Going<Fragment> {
    let marks: Vec<_> = fragment.steps.iter().map(|step| pilot.insight().trail.mark(*step)).collect();
    let start = marks.first().and_then(|mark| mark.from);
    let on_page_of = |pilot: &Pilot, place: Option<crate::analysis::trail::Place>| {
        pilot.here().map(|here| here.page) == place.map(|place| place.page)
    };
    let mut kept = Vec::new();
    let mut rest = if pilot.go(|place| Some(place) == start, Purpose::Navigate)? { 0..marks.len() } else { 0..0 };
    for index in rest.by_ref() {
        let (step, mark) = (fragment.steps[index], marks[index]);
        let done = pilot.here().is_some() && pilot.repeat(step, Purpose::Verify)?.is_some();
        let keyboard_was_down = pilot.knowledge().steps[step].action.verb == Verb::HideKeyboard;
        if (done || keyboard_was_down) && on_page_of(pilot, mark.to) {
            kept.push(step);
            continue;
        }
        let next_can_follow =
            |pilot: &Pilot| (index + 1 < marks.len() || !kept.is_empty()) && on_page_of(pilot, mark.to);
        let fallback = if !on_page_of(pilot, mark.to) && pilot.go(|place| Some(place) == mark.to, Purpose::Verify)? {
            kept.push(step);
            Fallback::Reroute
        } else if next_can_follow(pilot) {
            fragment.removed.push((step, Removal::Skipped));
            Fallback::Skip
        } else {
            Fallback::Truncate
        };
        fragment.fallbacks.push((step, fallback));
        if fallback == Fallback::Truncate {
            fragment.removed.extend(fragment.steps[index..].iter().map(|step| (*step, Removal::Truncated)));
            break;
        }
    }
    fragment.stability = match fragment.fallbacks.last() {
        _ if kept.is_empty() => Stability::Failed,
        Some((_, Fallback::Truncate)) => Stability::Truncated,
        _ => Stability::Stable,
    };
    fragment.steps = kept;
    fragment.removed.sort();
    Ok(fragment)
}
