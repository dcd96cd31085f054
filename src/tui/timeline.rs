//! The steps worth jumping to, read once from the whole session so that no frame has to walk it.

use std::collections::{BTreeMap, BTreeSet};

use super::page_tree::Links;
use super::subject::{Rows, Subject};
use crate::model::*;
use crate::screen::Verb;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Landmark {
    #[default]
    Step,
    Plan,
    /// A new page, or the step that showed a confirmed dependency.
    Discovery,
    Gain,
    Crash,
    Manual,
    /// Matches what was searched for.
    Found,
}

impl Landmark {
    pub const FILTERS: [Self; 6] = [Self::Step, Self::Plan, Self::Discovery, Self::Gain, Self::Crash, Self::Manual];

    pub fn name(self) -> &'static str {
        match self {
            Self::Step => "every step",
            Self::Plan => "starts of plans",
            Self::Discovery => "new pages and proofs",
            Self::Gain => "new methods",
            Self::Crash => "crashes",
            Self::Manual => "your own steps",
            Self::Found => "matches",
        }
    }
}

#[derive(Default)]
pub struct Timeline {
    /// Which steps the Timeline view lists.
    pub filter: Landmark,
    /// In lower case.
    pub query: String,
    pub index: Index,
    found: Vec<StepId>,
    searched: usize,
}

/// It always covers the present, whichever moment is on show.
#[derive(Default)]
pub struct Index {
    /// The first and the last step of each plan that ran.
    pub plan_steps: BTreeMap<PlanId, (StepId, StepId)>,
    pub plan_starts: Vec<StepId>,
    /// The first step of each crash.
    pub crash_steps: BTreeMap<CrashId, StepId>,
    pub new_pages: BTreeMap<StepId, PageId>,
    pub new_activities: BTreeMap<StepId, String>,
    pub proofs: BTreeMap<StepId, DependencyId>,
    pub links: Links,
    /// Each restart that led to another first page than the one before.
    pub homes: Vec<(StepId, PageId)>,
    discoveries: Vec<StepId>,
    gains: Vec<StepId>,
    crashes: Vec<StepId>,
    manual: Vec<StepId>,
    pages_seen: BTreeSet<PageId>,
    activities_seen: BTreeSet<String>,
    steps_read: usize,
}

impl Index {
    /// Whether the page tree has to be grown again.
    fn read(&mut self, knowledge: &Knowledge, step: &Step) -> bool {
        let mut reshaped = self.links.add(knowledge, step);
        if let Some(page) = knowledge.page_of(step.to).map(|page| &knowledge.pages[page]) {
            if step.action.verb == Verb::Restart && !page.overlay && self.homes.last().is_none_or(|it| it.1 != page.id)
            {
                self.homes.push((step.id, page.id));
                reshaped = true;
            }
            if self.pages_seen.insert(page.id) {
                self.new_pages.insert(step.id, page.id);
                if !page.location.is_empty() && self.activities_seen.insert(page.location.clone()) {
                    self.new_activities.insert(step.id, page.location.clone());
                }
            }
        }
        if let Some(crash) = step.crash {
            self.crash_steps.entry(crash).or_insert(step.id);
            self.crashes.push(step.id);
        }
        if let Some(plan) = step.plan {
            let span = self.plan_steps.entry(plan).or_insert_with(|| {
                self.plan_starts.push(step.id);
                (step.id, step.id)
            });
            span.1 = step.id;
        }
        self.gains.extend(step.gained.is_some().then_some(step.id));
        self.manual.extend((step.purpose == Purpose::Manual).then_some(step.id));
        reshaped || step.crash.is_some()
    }
}

impl Timeline {
    /// After pages have been regrouped or renamed.
    pub fn forget(&mut self) {
        (self.index, self.found, self.searched) = Default::default();
    }

    /// Takes in the new steps of the present. Tells whether the page tree has to be grown again.
    pub fn read_on(&mut self, knowledge: &Knowledge) -> bool {
        let index = &mut self.index;
        let new = &knowledge.steps.all()[std::mem::replace(&mut index.steps_read, knowledge.steps.len())..];
        let reshaped = new.iter().fold(false, |reshaped, step| index.read(knowledge, step) | reshaped);
        let confirmed = knowledge.dependencies.iter().filter(|it| it.status == Status::Confirmed);
        index.proofs = confirmed.filter_map(|it| Some((it.evidence.as_ref()?.treated, it.id))).collect();
        index.discoveries = index.new_pages.keys().chain(index.proofs.keys()).copied().collect();
        index.discoveries.sort();
        index.discoveries.dedup();
        self.search_on(knowledge);
        reshaped
    }

    /// Lists the steps that have every word. With no words, it lists them all.
    pub fn search(&mut self, knowledge: &Knowledge, query: &str) {
        (self.query, self.found, self.searched) = (query.trim().to_lowercase(), Vec::new(), 0);
        self.filter = if self.query.is_empty() { Landmark::Step } else { Landmark::Found };
        self.search_on(knowledge);
    }

    fn search_on(&mut self, knowledge: &Knowledge) {
        let (words, steps) = (Vec::from_iter(self.query.split_whitespace()), knowledge.steps.all());
        if words.is_empty() {
            return;
        }
        for step in &steps[std::mem::replace(&mut self.searched, steps.len())..] {
            let from = step.from.map_or("", |from| knowledge.place_name(from));
            let crash = step.crash.map(|crash| format!("crash {}", knowledge.crashes[crash].exception));
            let (action, to) = (knowledge.describe(step), knowledge.place_name(step.to));
            let text = format!("{} {from} {action} {to} {}", step.purpose, crash.unwrap_or_default()).to_lowercase();
            if words.iter().all(|word| text.contains(word)) || self.query == step.id.to_string() {
                self.found.push(step.id);
            }
        }
    }

    pub fn rows(&self, landmark: Landmark) -> Rows<'_> {
        let index = &self.index;
        Rows::Steps(match landmark {
            Landmark::Step => return Rows::Counted(index.steps_read, |at| Subject::Step(Id::from_index(at))),
            Landmark::Plan => &index.plan_starts,
            Landmark::Discovery => &index.discoveries,
            Landmark::Gain => &index.gains,
            Landmark::Crash => &index.crashes,
            Landmark::Manual => &index.manual,
            Landmark::Found => &self.found,
        })
    }

    /// The landmark `by` places after a step, or before it. With 0, the step itself or the landmark before it.
    pub fn near(&self, landmark: Landmark, step: StepId, by: isize) -> Option<StepId> {
        let rows = self.rows(landmark);
        let (before, through) = match rows {
            Rows::Steps(steps) => (steps.partition_point(|it| *it < step), steps.partition_point(|it| *it <= step)),
            _ => (step.index(), step.index() + 1),
        };
        let at = if by < 0 { before.checked_add_signed(by) } else { through.checked_add_signed(by - 1) };
        match rows.get(at?)? {
            Subject::Step(step) => Some(step),
            _ => None,
        }
    }
}
