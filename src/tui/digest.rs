//! The lists and the tree of the moment on show, made again only when something in them has changed.

use std::collections::BTreeSet;

use super::page_tree::PageTree;
use super::subject::Subject;
use super::timeline::Index;
use crate::analysis::redundancy::Redundancy;
use crate::model::*;

const STATUS_ORDER: [Status; 4] = [Status::Confirmed, Status::Proposed, Status::Unreachable, Status::Refuted];

/// Which dependencies are listed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sieve {
    #[default]
    All,
    Unvetted,
    Status(Status),
    Verdict(Verdict),
}

impl Sieve {
    pub fn all() -> impl Iterator<Item = Self> {
        let verdicts = Verdict::ALL.iter().copied().map(Self::Verdict);
        [Self::All, Self::Unvetted].into_iter().chain(STATUS_ORDER.map(Self::Status)).chain(verdicts)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Unvetted => "to vet",
            Self::Status(status) => status.name(),
            Self::Verdict(verdict) => verdict.name(),
        }
    }

    pub fn lets_through(self, knowledge: &Knowledge, dependency: &Dependency) -> bool {
        match self {
            Self::All => true,
            Self::Unvetted => dependency.status != Status::Refuted && knowledge.verdict(dependency.id).is_none(),
            Self::Status(status) => dependency.status == status,
            Self::Verdict(verdict) => knowledge.verdict(dependency.id) == Some(verdict),
        }
    }

    pub fn count(self, knowledge: &Knowledge) -> usize {
        knowledge.listed_dependencies().filter(|it| self.lets_through(knowledge, it)).count()
    }
}

#[derive(Default)]
pub struct Digest {
    pub sieve: Sieve,
    pub folded: BTreeSet<PageId>,
    pub tree: PageTree,
    pub queue: Vec<Ranked>,
    pub queue_rows: Vec<Subject>,
    pub dependency_rows: Vec<Subject>,
    pub finding_rows: Vec<Subject>,
    /// The verdict of the cases that are listed.
    pub case_sieve: Option<CaseVerdict>,
    pub case_rows: Vec<Subject>,
    pub redundancy: Redundancy,
    pub confirmed: usize,
    pub activities: Figure,
    pub tree_fresh: bool,
    pub lists_fresh: bool,
    /// The cases that `redundancy` is of, or None once one has changed.
    cases_counted: Option<usize>,
}

impl Digest {
    /// Notes what a record puts out of date. Call it before the record is applied.
    pub fn expect(&mut self, record: &Record, knowledge: &Knowledge) {
        self.cases_counted.take_if(|_| matches!(record, Record::Case(_) | Record::Edit(_)));
        match record {
            Record::State(state) => {
                let has_states = |page| knowledge.pages.has(page) && !knowledge.graph[page].states.is_empty();
                self.tree_fresh &= state.page.is_none_or(has_states);
            }
            Record::Mse(_) | Record::Assessment(_) | Record::Dependency(_) | Record::Crash(_) | Record::Edit(_) => {
                self.expire();
            }
            Record::Page(_) => self.tree_fresh = false,
            Record::Held(_) | Record::Plan(_) | Record::Case(_) | Record::CaseRun(_) => self.lists_fresh = false,
            _ => {}
        }
    }

    pub fn expire(&mut self) {
        (self.tree_fresh, self.lists_fresh) = (false, false);
    }

    pub fn refresh(&mut self, knowledge: &Knowledge, index: &Index) {
        if !std::mem::replace(&mut self.tree_fresh, true) {
            let crashes = index.crash_steps.values().filter(|step| knowledge.steps.has(**step));
            let crashed = crashes.filter_map(|step| knowledge.page_of(knowledge.steps[*step].from?)).collect();
            let home = index.homes.iter().rfind(|(step, _)| knowledge.steps.has(*step)).map(|(_, page)| *page);
            self.tree = PageTree::grow(knowledge, &index.links, home, &crashed, &self.folded);
            self.activities = knowledge.totals.visited(knowledge.activities());
        }
        if !std::mem::replace(&mut self.lists_fresh, true) {
            self.list(knowledge);
        }
    }

    fn list(&mut self, knowledge: &Knowledge) {
        self.queue = knowledge.queue();
        let dismissed = knowledge.mses.iter().map(|mse| mse.id).filter(|mse| !knowledge.is_valid(*mse));
        self.queue_rows = self.queue.iter().map(|ranked| ranked.mse).chain(dismissed).map(Subject::Mse).collect();
        let with_status = |status| knowledge.listed_dependencies().filter(move |it| it.status == status);
        let listed = STATUS_ORDER.into_iter().flat_map(with_status).filter(|it| self.sieve.lets_through(knowledge, it));
        self.dependency_rows = listed.map(|it| Subject::Dependency(it.id)).collect();
        self.confirmed = with_status(Status::Confirmed).count();
        let crashes = knowledge.crashes.iter().map(|crash| Subject::Crash(crash.id));
        let held = knowledge.held.iter().map(|held| Subject::Held(held.id));
        let without_effect =
            knowledge.case_runs.values().flat_map(|run| &run.without_effect).copied().map(Subject::Step);
        self.finding_rows = crashes.chain(without_effect).chain(held).collect();
        let listed =
            knowledge.cases.iter().filter(|case| self.case_sieve.is_none_or(|it| it == case_verdict(knowledge, case)));
        self.case_rows = listed.map(|case| Subject::Case(case.id)).collect();
        if self.cases_counted.replace(knowledge.cases.len()) != Some(knowledge.cases.len()) {
            self.redundancy = Redundancy::of(knowledge.cases.iter().map(|case| &case.mapping));
        }
    }
}

/// That of its latest run, or else of its mapping.
pub fn case_verdict(knowledge: &Knowledge, case: &Case) -> CaseVerdict {
    knowledge.case_runs.get(&case.id).map_or(case.mapping.verdict(), |run| run.verdict)
}
