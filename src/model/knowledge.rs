//! Everything that a session knows: the fold of its journal.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// Where a run stood after a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub events: u64,
    pub methods: u32,
    pub states: usize,
    pub lane: Lane,
    pub device: Option<DeviceId>,
}

#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    /// The number of the last entry.
    pub seq: u64,
    /// Those of the latest run. None if the session was only imported.
    pub settings: Option<Settings>,
    pub devices: Table<DeviceId, DeviceFacts>,
    /// How many of them were in earlier runs.
    pub(super) earlier_devices: usize,
    /// Why each device that left a run did.
    pub lost: BTreeMap<DeviceId, String>,
    /// The lane that "the device" and "the last step" are of. Each step moves it, and so may whoever reads.
    pub focus: Lane,
    pub import: Option<Import>,
    /// The stage in progress, and the iteration of stages 2 and 3, from 1.
    pub stage: Option<(Stage, u32)>,
    pub stages_begun: BTreeSet<Stage>,
    /// None while a run goes on, and after it was killed.
    pub ending: Option<(Ending, String)>,
    /// Inputs that we sent. Imported events are not counted.
    pub events: u64,
    /// Those of them that are in no step.
    pub(super) unseen_events: BTreeMap<Option<DeviceId>, u64>,
    /// The time that runs have taken.
    pub milliseconds: u64,
    /// Distinct methods covered.
    pub methods: u32,
    pub totals: Totals,
    /// JaCoCo's reports, each with the number of steps before it.
    pub readings: Vec<(usize, Reading)>,
    pub pages: Table<PageId, Page>,
    pub states: Table<StateId, State>,
    pub steps: Table<StepId, Step>,
    /// One for each step.
    pub progress: Table<StepId, Progress>,
    pub graph: Graph,
    /// Locations and key stems that change by themselves.
    pub noise: BTreeSet<(String, String)>,
    pub crashes: Table<CrashId, Crash>,
    pub held: Table<HeldId, Held>,
    pub fragments: Table<FragmentId, Fragment>,
    pub mses: Table<MseId, Mse>,
    pub assessments: BTreeMap<MseId, Assessment>,
    pub(super) page_annotations: BTreeMap<PageId, PageAnnotation>,
    pub(super) interaction_annotations: BTreeMap<StepId, InteractionAnnotation>,
    pub calls: Table<usize, Call>,
    pub notes: Table<usize, Note>,
    pub plans: Table<PlanId, Plan>,
    pub dependencies: Table<DependencyId, Dependency>,
    /// Why each guessed dependency was expected, which the device's own reason replaces.
    pub expectations: BTreeMap<DependencyId, String>,
    pub cases: Table<CaseId, Case>,
    /// The latest run of each case that has run as it is now mapped.
    pub case_runs: BTreeMap<CaseId, CaseRun>,
    /// The latest healing of each widget.
    pub(super) groundings: Vec<Healing>,
    /// The events and the time, of those above, that went on cases. No budget counts them.
    pub case_events: u64,
    pub case_milliseconds: u64,
    /// By lane, whether a case has begun since the last step of an exploration.
    testing: [bool; MAX_LANES],
    /// The first state that could be of each later version of the app.
    pub release_starts: Vec<StateId>,
    pub vetted: Vetted,
    /// The setup flow that was recorded in the latest run, its replay, and what it left changed.
    pub setup: Option<Setup>,
    pub replay: Option<Replay>,
    pub restoration: Restoration,
    /// By lane, nothing is owed for so many steps: they were on another device, or in a run that could wipe the app.
    settled: [usize; MAX_LANES],
    last_time: u64,
}

impl Knowledge {
    /// Takes in one entry. One that names what does not exist is refused, so ids can be trusted afterwards.
    pub fn apply(&mut self, entry: Entry) -> Result<(), Invalid> {
        self.check(&entry)?;
        // A session may be vetted days after its run was killed.
        let by_a_run = entry.device.is_some() && !matches!(entry.record, Record::Run(_));
        let running = self.settings.is_some() && self.ending.is_none() && by_a_run;
        let lane = entry.device.filter(|it| self.devices.has(*it)).map_or(0, |it| self.devices[it].lane.index());
        if running {
            let elapsed = entry.time.saturating_sub(self.last_time);
            self.milliseconds = self.milliseconds.saturating_add(elapsed);
            self.case_milliseconds =
                self.case_milliseconds.saturating_add(if self.testing[lane] { elapsed } else { 0 });
        }
        (self.seq, self.last_time) = (entry.seq, entry.time);
        match entry.record {
            Record::Run(settings) => {
                match &self.settings {
                    None => self.settled.fill(self.steps.len()),
                    Some(last) if last.reset == Reset::Clear => {
                        for device in &self.devices.all()[self.earlier_devices..] {
                            self.settled[device.lane.index()] = self.steps.len();
                        }
                    }
                    Some(_) => {}
                }
                self.earlier_devices = self.devices.len();
                (self.settings, self.ending, self.testing) = (Some(settings), None, [false; MAX_LANES]);
                (self.setup, self.replay, self.restoration) = Default::default();
            }
            Record::Device(device) => {
                if self.devices.last().is_some_and(|last| last.app_version != device.app_version) {
                    self.release_starts.push(self.states.next_id());
                }
                if self.device_in(device.lane).is_some() && self.lane_with(&device.serial) != Some(device.lane) {
                    self.settled[device.lane.index()] = self.steps.len();
                }
                self.focus = device.lane;
                self.devices.put(device.id, device);
            }
            Record::Lost { device, detail } => drop(self.lost.insert(device, detail)),
            Record::Import(import) => self.import = Some(import),
            Record::Totals(totals) => self.totals = totals,
            Record::Reading(reading) => self.readings.push((self.steps.len(), reading)),
            Record::Stage { stage, iteration } => {
                self.stage = Some((stage, iteration));
                self.stages_begun.insert(stage);
            }
            Record::Page(page) => {
                self.graph.node_mut(page.id);
                self.pages.put(page.id, page);
            }
            Record::State(state) => {
                self.graph.add_state(&state);
                self.states.put(state.id, *state);
            }
            Record::Edit(edit) => self.edit(edit),
            Record::Picture { state, picture } => self.states[state].picture = Some(picture),
            Record::Noise { location, stem } => drop(self.noise.insert((location, stem))),
            Record::Step(step) => self.add_step(step, entry.device),
            Record::Spent { events } => {
                *self.unseen_events.entry(entry.device).or_default() += u64::from(events);
                self.spend(events, lane);
            }
            Record::Crash(crash) => self.crashes.put(crash.id, crash),
            Record::Held(held) => self.held.put(held.id, held),
            Record::Fragment(fragment) => self.fragments.put(fragment.id, fragment),
            Record::Mse(mse) => self.mses.put(mse.id, mse),
            Record::Summary { page, text } => self.graph.node_mut(page).summary = text,
            Record::Annotation(annotation) => self.annotate(annotation),
            Record::Assessment(assessment) => drop(self.assessments.insert(assessment.mse, assessment)),
            Record::Call(call) => self.calls.push(call),
            Record::Note(note) => self.notes.push(note),
            Record::Plan(plan) => self.plans.put(plan.id, plan),
            Record::Dependency(dependency) => {
                if dependency.evidence.is_none() && !self.dependencies.has(dependency.id) {
                    self.expectations.insert(dependency.id, dependency.reason.clone());
                }
                self.dependencies.put(dependency.id, dependency);
            }
            Record::Case(case) => {
                self.case_runs.remove(&case.id);
                self.cases.put(case.id, *case);
            }
            Record::CaseRun(run) => {
                self.testing[lane] = true;
                self.add_case_run(run);
            }
            Record::Setup(setup) => self.setup = Some(setup),
            Record::Replay(replay) => self.replay = Some(replay),
            Record::Restoration(restoration) => self.restoration = restoration,
            Record::End { why, detail } => self.ending = Some((why, detail)),
        }
        Ok(())
    }

    /// The events that count against an exploration's budget.
    pub fn explored_events(&self) -> u64 {
        self.events.saturating_sub(self.case_events)
    }

    /// Whether the device in focus still has what this step did to it, and may not be wiped.
    pub fn is_owed_for(&self, step: StepId) -> bool {
        self.steps.has(step) && self.is_own(step) && step.index() >= self.settled[self.focus.index()]
    }

    fn spend(&mut self, events: u32, lane: usize) {
        self.events += u64::from(events);
        self.case_events += if self.testing[lane] { u64::from(events) } else { 0 };
    }

    fn add_step(&mut self, step: Step, device: Option<DeviceId>) {
        self.focus = device.map(|device| self.devices[device].lane).unwrap_or_default();
        self.graph.add_step(&step, step.from.map(|from| &self.states[from]), &self.states[step.to]);
        let lane = self.focus.index();
        self.testing[lane] = step.purpose == Purpose::Case || (self.testing[lane] && step.purpose == Purpose::Setup);
        self.spend(step.events, lane);
        self.methods += step.methods_gained();
        let states = self.progress.last().map_or(0, |last| last.states).max(step.to.0 as usize);
        self.progress
            .put(step.id, Progress { events: self.events, methods: self.methods, states, lane: self.focus, device });
        self.steps.put(step.id, step);
    }
}
