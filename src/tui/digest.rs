//! What the panes need from the steps, kept up as they arrive so that no frame has to walk them.

use std::collections::{BTreeMap, BTreeSet};

use super::page_tree::{Links, PageTree};
use super::subject::Subject;
use crate::model::*;
use crate::screen::Verb;

pub const STATUS_ORDER: [Status; 4] = [Status::Confirmed, Status::Proposed, Status::Unreachable, Status::Refuted];

#[derive(Default)]
pub struct Digest {
    /// The first and the last step of each plan that ran.
    pub plan_steps: BTreeMap<PlanId, (StepId, StepId)>,
    /// The step at which each plan began, in order.
    pub plan_starts: Vec<StepId>,
    /// The pages that the latest plan has replayed.
    pub replayed: BTreeSet<PageId>,
    pub crash_steps: BTreeMap<CrashId, StepId>,
    /// The plan and the fragment that were recorded last, and the plan that ended last.
    pub plan: Option<PlanId>,
    pub fragment: Option<FragmentId>,
    pub finished_plan: Option<PlanId>,
    pub tree: PageTree,
    pub queue: Vec<Ranked>,
    pub queue_rows: Vec<Subject>,
    pub dependency_rows: Vec<Subject>,
    pub finding_rows: Vec<Subject>,
    pub confirmed: usize,
    pub activities: usize,
    links: Links,
    start: Option<StateId>,
    steps_read: usize,
    tree_fresh: bool,
    lists_fresh: bool,
}

impl Digest {
    pub fn of(knowledge: &Knowledge) -> Self {
        let mut digest = Self {
            plan: knowledge.plans.last().map(|plan| plan.id),
            fragment: knowledge.fragments.last().map(|fragment| fragment.id),
            finished_plan: knowledge.plans.iter().rfind(|plan| plan.outcome.is_some()).map(|plan| plan.id),
            ..Self::default()
        };
        digest.refresh(knowledge);
        digest
    }

    /// Notes what a record puts out of date. Call it before the record is applied.
    pub fn expect(&mut self, record: &Record, knowledge: &Knowledge) {
        match record {
            Record::Edit(_) => {
                let (plan, fragment, finished_plan) = (self.plan, self.fragment, self.finished_plan);
                *self = Self { plan, fragment, finished_plan, ..Self::default() };
            }
            Record::State(state) => {
                let has_states = |page| knowledge.pages.has(page) && !knowledge.graph[page].states.is_empty();
                self.tree_fresh &= state.page.is_none_or(has_states);
            }
            Record::Page(_) => self.tree_fresh = false,
            Record::Mse(_) | Record::Assessment(_) | Record::Dependency(_) | Record::Crash(_) => {
                (self.tree_fresh, self.lists_fresh) = (false, false);
            }
            Record::Held(_) => self.lists_fresh = false,
            Record::Fragment(fragment) => self.fragment = Some(fragment.id),
            Record::Plan(plan) => {
                (self.plan, self.lists_fresh) = (Some(plan.id), false);
                self.finished_plan = plan.outcome.as_ref().map(|_| plan.id).or(self.finished_plan);
            }
            _ => {}
        }
    }

    pub fn refresh(&mut self, knowledge: &Knowledge) {
        for step in knowledge.steps.get(self.steps_read..).unwrap_or_default() {
            self.read_step(knowledge, step);
        }
        self.steps_read = knowledge.steps.len();
        // A record that was refused leaves its id here.
        self.plan = self.plan.filter(|id| knowledge.plans.has(*id));
        self.finished_plan = self.finished_plan.filter(|id| knowledge.plans.has(*id));
        self.fragment = self.fragment.filter(|id| knowledge.fragments.has(*id));
        if !std::mem::replace(&mut self.tree_fresh, true) {
            let crashed = self.crash_steps.values().filter_map(|step| knowledge.page_of(knowledge.steps[*step].from?));
            let home = self.start.and_then(|state| knowledge.page_of(state));
            self.tree = PageTree::grow(knowledge, &self.links, home, &crashed.collect());
            self.activities = knowledge.activities().len();
        }
        if !std::mem::replace(&mut self.lists_fresh, true) {
            self.list(knowledge);
        }
    }

    fn read_step(&mut self, knowledge: &Knowledge, step: &Step) {
        let to = knowledge.page_of(step.to);
        if step.action.verb == Verb::Restart && to.is_some_and(|page| !knowledge.pages[page].overlay) {
            self.tree_fresh &= self.start.and_then(|state| knowledge.page_of(state)) == to;
            self.start = Some(step.to);
        }
        self.tree_fresh &= !self.links.add(knowledge, step);
        if let Some(crash) = step.crash {
            self.crash_steps.entry(crash).or_insert(step.id);
            self.tree_fresh = false;
        }
        if let Some(plan) = step.plan {
            let span = self.plan_steps.entry(plan).or_insert_with(|| {
                self.plan_starts.push(step.id);
                self.replayed.clear();
                (step.id, step.id)
            });
            span.1 = step.id;
            self.replayed.extend(to.filter(|_| step.purpose != Purpose::Mutate));
        }
    }

    fn list(&mut self, knowledge: &Knowledge) {
        self.queue = knowledge.queue();
        self.queue_rows = self.queue.iter().map(|ranked| Subject::Mse(ranked.mse)).collect();
        let with_status = |status| knowledge.dependencies.iter().filter(move |it| it.status == status);
        self.dependency_rows =
            STATUS_ORDER.into_iter().flat_map(with_status).map(|it| Subject::Dependency(it.id)).collect();
        self.confirmed = with_status(Status::Confirmed).count();
        let crashes = knowledge.crashes.iter().map(|crash| Subject::Crash(crash.id));
        self.finding_rows = crashes.chain(knowledge.held.iter().map(|held| Subject::Held(held.id))).collect();
    }
}
