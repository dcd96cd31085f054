//! Everything that the panes draw from.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::attachments::Attachments;
use super::bindings::Action;
use super::changes::Changes;
use super::digest::Digest;
use super::keymap::Keymap;
use super::nav::Pane;
use super::playback::Playback;
use super::run_state::RunState;
use super::subject::{Rows, Subject};
use super::timeline::Timeline;
use crate::analysis::case_edits::page_after;
use crate::analysis::vetting::Request;
use crate::engine::link::Waiting;
use crate::model::*;
use crate::screen;

/// The pages that something passes, by what it does on them.
#[derive(Default)]
pub struct Path {
    pub setups: Vec<PageId>,
    pub goals: Vec<PageId>,
    pub ways: Vec<PageId>,
}

#[derive(Default)]
pub struct Model {
    pub target: String,
    pub folder: PathBuf,
    pub verdicts: Option<PathBuf>,
    pub keys: Keymap,
    pub timeline: Timeline,
    pub digest: Digest,
    pub attachments: Attachments,
    pub playback: Playback,
    pub changes: Option<Changes>,
    /// None for a recorded session.
    pub run: Option<RunState>,
    /// Another process has been seen to write the session.
    pub following: bool,
    /// Why the workbench could not follow the journal.
    pub fault: Option<String>,
    /// Edits that have been asked for and not yet answered.
    pub pending: VecDeque<Request>,
    /// The step to show. None is the present.
    moment: Option<StepId>,
    history: History,
    timeline_fresh: bool,
    /// The plan and the fragment that were recorded last.
    plan: Option<PlanId>,
    fragment: Option<FragmentId>,
}

impl Model {
    pub fn of(history: History) -> Self {
        let mut model = Self { history, ..Self::default() };
        model.refresh();
        model
    }

    /// As of the moment on show, once [`Model::refresh`] has been called.
    pub fn knowledge(&self) -> &Knowledge {
        self.history.knowledge()
    }

    pub fn present(&mut self) -> &Knowledge {
        self.history.wind(None);
        self.knowledge()
    }

    pub fn apply(&mut self, entry: Entry) -> Result<(), Invalid> {
        self.history.wind(None);
        self.digest.expect(&entry.record, self.history.knowledge());
        let (mut plan, mut fragment) = (self.plan, self.fragment);
        let moves_pages = |change: &Change| matches!(change, Change::Regroup { .. } | Change::Title { .. });
        match &entry.record {
            Record::Plan(new) => plan = Some(new.id),
            Record::Fragment(new) => fragment = Some(new.id),
            Record::Edit(edit) if edit.changes.iter().any(moves_pages) => self.timeline.forget(),
            _ => {}
        }
        self.timeline_fresh = false;
        self.history.apply(entry)?;
        (self.plan, self.fragment) = (plan, fragment);
        Ok(())
    }

    /// Brings what is drawn in line with the entries and the moment.
    pub fn refresh(&mut self) {
        if !std::mem::replace(&mut self.timeline_fresh, true) {
            self.history.wind(None);
            self.digest.tree_fresh &= !self.timeline.read_on(self.history.knowledge());
        }
        self.history.wind(self.moment);
        self.moment = self.history.wound_to();
        let last = || self.step().map(|step| self.knowledge().lane_of(step));
        let lane = self.live().and_then(|_| self.watched()).or_else(last);
        self.history.focus_on(lane.unwrap_or_default());
        self.digest.refresh(self.history.knowledge(), &self.timeline.index);
    }

    pub fn wind(&mut self, moment: Option<StepId>) {
        self.moment = moment;
        self.digest.expire();
        self.refresh();
    }

    pub fn is_past(&self) -> bool {
        self.moment.is_some()
    }

    /// The latest step at the moment on show.
    pub fn step(&self) -> Option<StepId> {
        self.knowledge().steps.last().map(|step| step.id)
    }

    pub fn milliseconds_at(&self, step: StepId) -> u64 {
        self.history.milliseconds_at(step)
    }

    pub fn key(&self, action: Action) -> String {
        self.keys.key(action)
    }

    /// The run, while it goes on.
    pub fn running(&self) -> Option<&RunState> {
        self.run.as_ref().filter(|run| !run.ended)
    }

    /// The run, while it goes on and the present is on show.
    pub fn live(&self) -> Option<&RunState> {
        self.running().filter(|_| !self.is_past())
    }

    /// Whether the moment on show lies within a run.
    pub fn is_under_way(&self) -> bool {
        self.is_past() || self.running().is_some() || (self.following && self.knowledge().ending.is_none())
    }

    pub fn is_manual(&self) -> bool {
        self.live().is_some_and(|run| run.manual)
    }

    /// What is done next in the current state.
    pub fn intent(&self) -> Option<&screen::Action> {
        let knowledge = self.knowledge();
        match knowledge.steps.all()[knowledge.steps.len()..].iter().find(|step| knowledge.is_own(step.id)) {
            Some(next) => Some(&next.action).filter(|_| next.from == knowledge.current()),
            None => self.live()?.intent.as_ref(),
        }
    }

    /// The device that the run's steps, waits and errands are about.
    pub fn watched(&self) -> Option<Lane> {
        self.run.as_ref()?.watched.or(self.knowledge().fleet().first().map(|device| device.lane))
    }

    pub fn is_watched(&self, device: Option<DeviceId>) -> bool {
        let lane = device.and_then(|device| self.knowledge().devices.get(device.index())).map(|device| device.lane);
        lane.is_none() || lane == self.watched()
    }

    /// The serial of the device on show, if it is one of several.
    pub fn watched_serial(&self) -> Option<&str> {
        let knowledge = self.knowledge();
        knowledge.lanes().nth(1).and(knowledge.device_in(knowledge.focus)).map(|device| device.serial.as_str())
    }

    pub fn waiting(&self) -> Option<&Waiting> {
        self.live()?.waiting.as_ref()
    }

    pub fn waiting_plan(&self) -> Option<PlanId> {
        match self.waiting()? {
            Waiting::Plan(plan) if self.knowledge().plans.has(*plan) => Some(*plan),
            _ => None,
        }
    }

    fn latest_plan(&self) -> Option<PlanId> {
        let plans = &self.knowledge().plans;
        let begun = || plans.iter().rfind(|plan| plan.status != PlanStatus::Proposed).map(|plan| plan.id);
        let is_running = |plan: &PlanId| plans[*plan].status == PlanStatus::Running;
        let own = self.knowledge().last_step().and_then(|step| step.plan).filter(is_running);
        let running = own.or_else(|| plans.iter().map(|plan| plan.id).rfind(is_running));
        running.or(self.plan.filter(|_| !self.is_past())).or_else(begun)
    }

    /// The plan that waits or runs.
    pub fn open_plan(&self) -> Option<&Plan> {
        let running = |id: &PlanId| self.is_under_way() && self.knowledge().plans[*id].status == PlanStatus::Running;
        Some(&self.knowledge().plans[self.waiting_plan().or_else(|| self.latest_plan().filter(running))?])
    }

    /// The steps that a plan has taken so far.
    pub fn steps_of(&self, plan: PlanId) -> Vec<&Step> {
        let span = self.timeline.index.plan_steps.get(&plan).into_iter().flat_map(|span| self.knowledge().span(*span));
        span.take_while(|step| self.knowledge().steps.has(step.id)).collect()
    }

    /// Fragments are all recorded first, and then replayed in order.
    pub fn fragment_in_hand(&self) -> Option<FragmentId> {
        let fragments = &self.knowledge().fragments;
        let replays = self.stage() == Some(Stage::Stabilize) && (self.intent().is_some() || self.waiting().is_none());
        let next = || fragments.iter().find(|it| it.stability == Stability::Unverified).map(|it| it.id);
        let latest = self.fragment.filter(|_| !self.is_past()).or(fragments.last().map(|it| it.id));
        replays.then(next).flatten().or(latest)
    }

    /// Those of the watched device come first.
    pub fn running_cases(&self) -> impl Iterator<Item = CaseId> {
        let knowledge = self.knowledge();
        let runs =
            knowledge.case_runs.values().filter(|run| self.is_under_way() && run.verdict == CaseVerdict::Running);
        let mut runs = Vec::from_iter(runs);
        runs.sort_by_key(|run| run.span.map(|(first, _)| knowledge.lane_of(first)) != self.watched());
        runs.into_iter().map(|run| run.case)
    }

    pub fn running_case(&self) -> Option<CaseId> {
        self.running_cases().next()
    }

    pub fn path_of(&self, case: CaseId) -> Path {
        let (knowledge, mut path) = (self.knowledge(), Path::default());
        let steps = &knowledge.cases[case].mapping.steps;
        for (part, page) in steps.iter().filter_map(|step| Some((step.part, knowledge.page_of(step.target.at?.state)?)))
        {
            match part {
                Part::Setup => &mut path.setups,
                Part::Goal => &mut path.goals,
                Part::Way | Part::Finish => &mut path.ways,
            }
            .push(page);
        }
        path.goals.extend(steps.last().and_then(|last| page_after(knowledge, last)));
        path
    }

    pub fn current_page(&self) -> Option<PageId> {
        self.knowledge().page_of(self.knowledge().current()?)
    }

    pub fn stage(&self) -> Option<Stage> {
        self.knowledge().stage.map(|(stage, _)| stage)
    }

    /// The model call that a note came from, and its index.
    pub fn call_of(&self, note: usize) -> Option<(usize, &Call)> {
        let index = self.knowledge().notes.get(note)?.call?;
        Some((index, self.knowledge().calls.get(index)?))
    }

    pub fn still_held(&self) -> impl Iterator<Item = &Held> {
        self.knowledge().held.iter().filter(|held| !held.allowed)
    }

    /// With one that a busy engine has yet to journal.
    pub fn verdict(&self, id: DependencyId) -> Option<Verdict> {
        let asked = |request: &Request| match request {
            Request::Judge(judged, verdict) if *judged == id => Some(*verdict),
            _ => None,
        };
        self.pending.iter().rev().find_map(asked).unwrap_or(self.knowledge().verdict(id))
    }

    /// What the engine is doing.
    pub fn activity(&self) -> Subject {
        let subject = match (self.waiting(), self.stage()) {
            _ if !self.is_under_way() => Some(Subject::Session),
            (Some(Waiting::Idle), _) => Some(Subject::Idle),
            _ if self.is_manual() => None,
            _ if self.running_case().is_some() => self.running_case().map(Subject::Case),
            (_, Some(Stage::Stabilize)) => self.fragment_in_hand().map(Subject::Fragment),
            (_, Some(Stage::Recompose)) => self.latest_plan().map(Subject::Plan),
            _ => None,
        };
        self.open_plan().map(|plan| Subject::Plan(plan.id)).or(subject).unwrap_or(Subject::RecentSteps)
    }

    pub fn rows(&self, pane: Pane) -> Rows<'_> {
        let (knowledge, digest) = (self.knowledge(), &self.digest);
        match pane {
            Pane::Pages => Rows::Listed(&digest.tree.rows),
            Pane::Queue => Rows::Listed(&digest.queue_rows),
            Pane::Dependencies => Rows::Listed(&digest.dependency_rows),
            Pane::Findings => Rows::Listed(&digest.finding_rows),
            Pane::Reasoning => Rows::Counted(knowledge.notes.len(), Subject::Note),
            Pane::Fragments => Rows::Counted(knowledge.fragments.len(), |at| Subject::Fragment(Id::from_index(at))),
            Pane::Plans => Rows::Counted(knowledge.plans.len(), |at| Subject::Plan(Id::from_index(at))),
            Pane::Changes => Rows::Counted(self.changes.as_ref().map_or(0, |it| it.rows.len()), Subject::Change),
            Pane::Cases => Rows::Listed(&digest.case_rows),
            Pane::Timeline => self.timeline.rows(self.timeline.filter),
            Pane::Inspector => Rows::Counted(self.attachments.nodes().len(), Subject::Node),
            Pane::Device | Pane::Coverage | Pane::Detail | Pane::Popup => Rows::Listed(&[]),
        }
    }

    /// The row that a list is on until the tester chooses one.
    pub fn followed(&self, pane: Pane) -> Option<Subject> {
        let followed = match pane {
            Pane::Reasoning => self.rows(pane).last(),
            Pane::Timeline => {
                self.step().and_then(|step| self.timeline.near(self.timeline.filter, step, 0)).map(Subject::Step)
            }
            _ if self.run.is_none() && !self.is_under_way() => None,
            Pane::Pages => self.current_page().and_then(|page| self.digest.tree.row_of(page)),
            Pane::Cases => self.running_case().map(Subject::Case).filter(|case| self.digest.case_rows.contains(case)),
            Pane::Fragments => self.fragment_in_hand().map(Subject::Fragment),
            Pane::Plans => self.waiting_plan().or_else(|| self.latest_plan()).map(Subject::Plan),
            Pane::Findings if self.waiting() == Some(&Waiting::Idle) => {
                self.still_held().next().map(|held| Subject::Held(held.id))
            }
            _ => None,
        };
        followed.or(self.rows(pane).get(0))
    }
}
