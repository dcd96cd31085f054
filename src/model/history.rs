//! Knowledge that can be wound back to any step, at a cost that does not grow with the steps passed.
//!
//! What is only ever added is hidden by shortening its table. What was replaced is swapped with its other version,
//! which works in both directions. The tester's names, groupings and verdicts hold at every moment.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::swap;

use super::*;

/// How things stood once a step's conclusions had been drawn.
#[derive(Clone, Copy)]
struct Moment {
    lengths: [u32; 12],
    versions: u32,
    methods: u32,
    events: u64,
    milliseconds: u64,
}

/// The version of something that is not the one on show.
enum Version {
    Run(Option<Settings>, Option<(Ending, String)>),
    Stage(Option<(Stage, u32)>, BTreeSet<Stage>),
    Summary(PageId, String),
    Assessment(MseId, Option<Assessment>),
    Crash(Crash),
    Held(Held),
    Fragment(Fragment),
    Mse(Mse),
    Plan(Plan),
    Dependency(Dependency),
    Case(Box<Case>, Option<CaseRun>),
    CaseRun(CaseId, Option<CaseRun>),
}

#[derive(Default)]
pub struct History {
    knowledge: Knowledge,
    /// One for each step, but for a last step that nothing has followed on the device.
    moments: Vec<Moment>,
    versions: Vec<Version>,
    /// While it is wound back: the step on show, and the present.
    wound: Option<(StepId, Moment)>,
}

impl History {
    /// As of the moment on show.
    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    pub fn focus_on(&mut self, lane: Lane) {
        self.knowledge.focus = lane;
    }

    /// None in the present.
    pub fn wound_to(&self) -> Option<StepId> {
        self.wound.map(|(step, _)| step)
    }

    /// The time that runs had taken by a step.
    pub fn milliseconds_at(&self, step: StepId) -> u64 {
        let present = self.wound.map_or(self.knowledge.milliseconds, |(_, present)| present.milliseconds);
        self.moments.get(step.index()).map_or(present, |moment| moment.milliseconds)
    }

    /// Takes in an entry, which returns it to the present.
    pub fn apply(&mut self, entry: Entry) -> Result<(), Invalid> {
        self.wind(None);
        let is_sighting =
            matches!(entry.record, Record::Page(_) | Record::State(_) | Record::Crash(_) | Record::Step(_));
        if is_sighting && self.moments.len() < self.knowledge.steps.len() {
            let moment = self.present();
            self.moments.push(moment);
        }
        let replaced = replaced(&self.knowledge, &entry.record);
        self.knowledge.apply(entry)?;
        self.versions.extend(replaced);
        Ok(())
    }

    /// Shows the moment after a step. None, or the last step, is the present.
    pub fn wind(&mut self, step: Option<StepId>) {
        let step = step.filter(|step| step.index() < self.knowledge.steps.all().len().saturating_sub(1));
        if step == self.wound_to() {
            return;
        }
        let present = self.wound.map(|(_, present)| present).unwrap_or_else(|| self.present());
        let moment = |step: Option<StepId>| step.map_or(present, |step| self.moments[step.index()]);
        let (from, to) = (moment(self.wound_to()).versions as usize, moment(step));
        let knowledge = &mut self.knowledge;
        match to.versions as usize {
            to if to < from => self.versions[to..from].iter_mut().rev().for_each(|it| exchange(knowledge, it)),
            to => self.versions[from..to].iter_mut().for_each(|it| exchange(knowledge, it)),
        }
        for (length, shown) in lengths(knowledge).into_iter().zip(to.lengths) {
            *length = shown as usize;
        }
        (knowledge.methods, knowledge.events, knowledge.milliseconds) = (to.methods, to.events, to.milliseconds);
        self.wound = step.map(|step| (step, present));
    }

    fn present(&mut self) -> Moment {
        let Knowledge { methods, events, milliseconds, .. } = self.knowledge;
        let lengths = lengths(&mut self.knowledge).map(|length| *length as u32);
        Moment { lengths, versions: self.versions.len() as u32, methods, events, milliseconds }
    }
}

/// Pages are left out: one shows only while it has states.
fn lengths(knowledge: &mut Knowledge) -> [&mut usize; 12] {
    [
        &mut knowledge.states.shown,
        &mut knowledge.steps.shown,
        &mut knowledge.progress.shown,
        &mut knowledge.crashes.shown,
        &mut knowledge.held.shown,
        &mut knowledge.fragments.shown,
        &mut knowledge.mses.shown,
        &mut knowledge.calls.shown,
        &mut knowledge.notes.shown,
        &mut knowledge.plans.shown,
        &mut knowledge.dependencies.shown,
        &mut knowledge.cases.shown,
    ]
}

fn replaced(knowledge: &Knowledge, record: &Record) -> Option<Version> {
    let case = |id: CaseId| {
        Some(Version::Case(knowledge.cases.get(id.index())?.clone().into(), knowledge.case_runs.get(&id).cloned()))
    };
    Some(match record {
        Record::Run(_) | Record::End { .. } => Version::Run(knowledge.settings.clone(), knowledge.ending.clone()),
        Record::Stage { .. } => Version::Stage(knowledge.stage, knowledge.stages_begun.clone()),
        Record::Summary { page, .. } if knowledge.pages.has(*page) => {
            Version::Summary(*page, knowledge.graph[*page].summary.clone())
        }
        Record::Assessment(new) => Version::Assessment(new.mse, knowledge.assessments.get(&new.mse).cloned()),
        Record::Crash(new) => Version::Crash(knowledge.crashes.get(new.id.index())?.clone()),
        Record::Held(new) => Version::Held(knowledge.held.get(new.id.index())?.clone()),
        Record::Fragment(new) => Version::Fragment(knowledge.fragments.get(new.id.index())?.clone()),
        Record::Mse(new) => Version::Mse(knowledge.mses.get(new.id.index())?.clone()),
        Record::Plan(new) => Version::Plan(knowledge.plans.get(new.id.index())?.clone()),
        Record::Dependency(new) => Version::Dependency(knowledge.dependencies.get(new.id.index())?.clone()),
        Record::Case(new) => case(new.id)?,
        // A run belongs to the mapping that it had.
        Record::Edit(edit) => match edit.changes[..] {
            [Change::Mapping { case: id, .. }] => case(id)?,
            _ => return None,
        },
        Record::CaseRun(new) => Version::CaseRun(new.case, knowledge.case_runs.get(&new.case).cloned()),
        _ => return None,
    })
}

fn exchange(knowledge: &mut Knowledge, version: &mut Version) {
    match version {
        Version::Run(settings, ending) => {
            swap(&mut knowledge.settings, settings);
            swap(&mut knowledge.ending, ending);
        }
        Version::Stage(stage, begun) => {
            swap(&mut knowledge.stage, stage);
            swap(&mut knowledge.stages_begun, begun);
        }
        Version::Summary(page, text) => swap(&mut knowledge.graph.node_mut(*page).summary, text),
        Version::Assessment(mse, other) => swap_entry(&mut knowledge.assessments, *mse, other),
        Version::Crash(other) => swap(&mut knowledge.crashes[other.id], other),
        Version::Held(other) => swap(&mut knowledge.held[other.id], other),
        Version::Fragment(other) => swap(&mut knowledge.fragments[other.id], other),
        Version::Mse(other) => swap(&mut knowledge.mses[other.id], other),
        Version::Plan(other) => swap(&mut knowledge.plans[other.id], other),
        Version::Dependency(other) => swap(&mut knowledge.dependencies[other.id], other),
        Version::Case(other, run) => {
            swap_entry(&mut knowledge.case_runs, other.id, run);
            swap(&mut knowledge.cases[other.id], other);
        }
        Version::CaseRun(case, other) => swap_entry(&mut knowledge.case_runs, *case, other),
    }
}

fn swap_entry<K: Ord, V>(map: &mut BTreeMap<K, V>, key: K, other: &mut Option<V>) {
    *other = match other.take() {
        Some(value) => map.insert(key, value),
        None => map.remove(&key),
    }
}
