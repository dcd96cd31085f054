//! The things that can be chosen and opened. A choice is held by id, so it survives reordering.

use crate::model::{CaseId, CrashId, DependencyId, FragmentId, HeldId, Id, MseId, PageId, PlanId, StepId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Page(PageId),
    Mse(MseId),
    Note(usize),
    Fragment(FragmentId),
    Plan(PlanId),
    Dependency(DependencyId),
    Crash(CrashId),
    Held(HeldId),
    Step(StepId),
    Case(CaseId),
    /// A node of the view tree that is being inspected.
    Node(usize),
    /// A row of the comparison with an earlier session.
    Change(usize),
    /// What can still be done when the engine has nothing left to try.
    Idle,
    RecentSteps,
    Session,
    Help,
}

/// A list's rows. Those that grow with the run are counted, not stored.
pub enum Rows<'a> {
    Listed(&'a [Subject]),
    Counted(usize, fn(usize) -> Subject),
    /// In ascending order.
    Steps(&'a [StepId]),
}

impl Rows<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Listed(rows) => rows.len(),
            Self::Counted(count, _) => *count,
            Self::Steps(steps) => steps.len(),
        }
    }

    pub fn get(&self, index: usize) -> Option<Subject> {
        match self {
            Self::Listed(rows) => rows.get(index).copied(),
            Self::Counted(count, subject) => (index < *count).then(|| subject(index)),
            Self::Steps(steps) => steps.get(index).copied().map(Subject::Step),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Subject> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    pub fn last(&self) -> Option<Subject> {
        self.get(self.len().checked_sub(1)?)
    }

    pub fn position(&self, subject: Subject) -> Option<usize> {
        let position = match (self, subject) {
            (Self::Listed(rows), _) => rows.iter().position(|row| *row == subject),
            (Self::Steps(steps), Subject::Step(id)) => steps.binary_search(&id).ok(),
            (_, Subject::Note(index) | Subject::Node(index) | Subject::Change(index)) => Some(index),
            (_, Subject::Fragment(id)) => Some(id.index()),
            (_, Subject::Plan(id)) => Some(id.index()),
            (_, Subject::Step(id)) => Some(id.index()),
            _ => None,
        };
        position.filter(|at| self.get(*at) == Some(subject))
    }
}
