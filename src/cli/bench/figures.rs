//! What one run is measured by.

use super::Contender;
use crate::model::{Knowledge, Purpose, Status, Step};

/// What only a simulated phone knows.
pub struct Marks {
    /// The methods that need no paying or account action.
    pub methods: usize,
    pub activities: usize,
    pub planted: usize,
    pub right: usize,
    pub real: usize,
    pub wrong: usize,
}

pub struct Figures {
    pub app: String,
    pub contender: Contender,
    pub seed: u64,
    pub events: u64,
    /// Events sent and methods covered, after each step.
    curve: Vec<(u64, u32)>,
    /// The events sent when the warm-up ended, for a run that had one.
    pub warm_up: Option<u64>,
    /// What `forward` with the same seed gained after that many events.
    pub carried_on: Option<u32>,
    pub activities: usize,
    pub pages: usize,
    pub plans: (usize, usize),
    pub confirmed: usize,
    pub crashes: usize,
    /// The steps that stage 1 was given, and those that it kept.
    pub trace: (usize, usize),
    pub iterations: usize,
    pub calls: u64,
    pub marks: Option<Marks>,
}

impl Figures {
    pub fn of(app: &str, contender: Contender, seed: u64, knowledge: &Knowledge) -> Self {
        let recomposes = |step: &&Step| step.plan.is_some() || step.purpose == Purpose::Verify;
        let first = knowledge.steps.iter().find(recomposes);
        let warm_up = first.map(|step| knowledge.progress[step.id].events - u64::from(step.events));
        let fragments = || knowledge.fragments.iter();
        let sliced = fragments().filter_map(|fragment| fragment.raw.last()).max();
        let explored = |step: &&Step| {
            Some(&step.id) <= sliced
                && step.plan.is_none()
                && warm_up.is_none_or(|end| knowledge.progress[step.id].events <= end)
        };
        let given: Vec<_> = knowledge.steps.iter().filter(explored).map(|step| step.id).collect();
        let kept =
            fragments().flat_map(|fragment| &fragment.steps).filter(|step| given.binary_search(step).is_ok()).count();
        let mut paying: Vec<u32> = knowledge
            .plans
            .iter()
            .filter(|plan| plan.outcome.as_ref().is_some_and(|it| it.methods > 0))
            .map(|plan| plan.iteration)
            .collect();
        paying.dedup();
        Self {
            app: app.to_owned(),
            contender,
            seed,
            events: knowledge.events,
            curve: knowledge.progress.iter().map(|progress| (progress.events, progress.methods)).collect(),
            warm_up,
            carried_on: None,
            activities: knowledge.activities().len(),
            pages: knowledge.live_pages().count(),
            plans: knowledge.replays(),
            confirmed: knowledge
                .dependencies
                .iter()
                .filter(|dependency| dependency.status == Status::Confirmed)
                .count(),
            crashes: knowledge.crashes.len(),
            trace: (given.len(), kept),
            iterations: paying.len(),
            calls: knowledge.usage().calls,
            marks: None,
        }
    }

    pub fn methods_at(&self, events: u64) -> u32 {
        self.curve[..self.curve.partition_point(|(sent, _)| *sent <= events)].last().map_or(0, |(_, methods)| *methods)
    }

    pub fn methods(&self) -> u32 {
        self.methods_at(u64::MAX)
    }

    pub fn gain_after(&self, events: u64) -> u32 {
        self.methods() - self.methods_at(events)
    }

    pub fn events_to(&self, methods: f64) -> Option<u64> {
        self.curve.iter().find(|(_, covered)| f64::from(*covered) >= methods).map(|(events, _)| *events)
    }
}

/// Sets what carrying on gained beside each run that had a warm-up.
pub fn compare_with_forward(runs: &mut [Figures]) {
    for index in 0..runs.len() {
        let run = &runs[index];
        let forward = runs
            .iter()
            .find(|other| other.contender == Contender::Forward && (&other.app, other.seed) == (&run.app, run.seed));
        runs[index].carried_on = forward.zip(run.warm_up).map(|(forward, warm_up)| forward.gain_after(warm_up));
    }
}
