//! Cuts a trace into fragments, and removes what they can do without.

use super::Insight;
use crate::model::{Id, Knowledge, Lane, Purpose, Removal, StepId};
use crate::screen::Verb;

/// A slice ends here at the latest, so that one flaky step spoils little.
const MAX_STEPS: usize = 12;
/// A slice this long ends when it is back on a page that it has passed.
const ENOUGH_STEPS: usize = 5;

/// Slices a lane's steps from `first` on. Launches, logins, exits, crashes and gaps in a recording end a slice and belong to none.
pub fn slice(knowledge: &Knowledge, insight: &Insight, lane: Lane, first: StepId) -> Vec<Vec<StepId>> {
    let mut slices: Vec<Vec<StepId>> = vec![Vec::new()];
    let mut last_page = None;
    for step in knowledge.steps.iter().skip(first.index()).filter(|step| knowledge.lane_of(step.id) == lane) {
        let mark = insight.trail.mark(step.id);
        let replayable = !step.action.verb.is_launch() && step.action.verb != Verb::Other && step.crash.is_none();
        let usable = replayable && step.purpose != Purpose::Setup && mark.from.is_some() && mark.to.is_some();
        let length = slices.last().map_or(0, Vec::len);
        if length > 0 && (!usable || length >= MAX_STEPS || mark.from.map(|from| from.page) != last_page) {
            slices.push(Vec::new());
        }
        last_page = mark.to.map(|to| to.page);
        let Some(open) = slices.last_mut().filter(|_| usable) else { continue };
        open.push(step.id);
        if open.len() >= ENOUGH_STEPS && mark.returned {
            slices.push(Vec::new());
        }
    }
    slices.retain(|slice| !slice.is_empty());
    slices
}

/// Removes loops and tail events that bring nothing. With `keep_mutations`, a step that changes an MSE brings something.
pub fn reduce(
    knowledge: &Knowledge,
    insight: &Insight,
    steps: &[StepId],
    keep_mutations: bool,
) -> (Vec<StepId>, Vec<(StepId, Removal)>) {
    let contributes = |id: &StepId| {
        let step = &knowledge.steps[*id];
        let states_before =
            id.index().checked_sub(1).map_or(0, |before| knowledge.progress[StepId::from_index(before)].states);
        let is_new = step.methods_gained() > 0 || knowledge.progress[*id].states > states_before;
        is_new || (keep_mutations && insight.mutates(knowledge, step))
    };
    let mut kept: Vec<StepId> = Vec::new();
    let mut removed = Vec::new();
    for id in steps {
        kept.push(*id);
        let barren = kept.iter().rposition(contributes).map_or(0, |last| last + 1);
        let to = knowledge.steps[*id].to;
        if let Some(start) = (barren..kept.len()).find(|start| knowledge.steps[kept[*start]].from == Some(to)) {
            removed.extend(kept.drain(start..).map(|step| (step, Removal::Loop)));
        }
    }
    let end = kept.iter().rposition(contributes).map_or(0, |last| last + 1);
    removed.extend(kept.drain(end..).map(|step| (step, Removal::Tail)));
    removed.sort();
    (kept, removed)
}

/// Whether each step has since been taken again and led to the same page.
pub fn replayed_in_passing(knowledge: &Knowledge, steps: &[StepId]) -> bool {
    steps.iter().map(|id| &knowledge.steps[*id]).all(|step| {
        let Some((page, action)) = knowledge.move_of(step) else { return false };
        let again = knowledge.graph[page].edges.get(&action).into_iter().flatten().filter(|later| **later > step.id);
        again
            .map(|later| &knowledge.steps[*later])
            .any(|later| later.events > 0 && knowledge.page_of(later.to) == knowledge.page_of(step.to))
    })
}
