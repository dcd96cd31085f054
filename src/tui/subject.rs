//! The things that can be chosen and opened. A choice is held by id, so it survives reordering.

use crate::model::{CrashId, DependencyId, FragmentId, HeldId, Id, MseId, PageId, PlanId};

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
    /// All the actions that are still held.
    StillHeld,
    RecentSteps,
    Session,
    Help,
}

/// A list's rows. Those that grow with the run are counted, not stored.
pub enum Rows<'a> {
    Listed(&'a [Subject]),
    Counted(usize, fn(usize) -> Subject),
}

impl Rows<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Listed(rows) => rows.len(),
            Self::Counted(count, _) => *count,
        }
    }

    pub fn get(&self, index: usize) -> Option<Subject> {
        match self {
            Self::Listed(rows) => rows.get(index).copied(),
            Self::Counted(count, subject) => (index < *count).then(|| subject(index)),
        }
    }

    pub fn last(&self) -> Option<Subject> {
        self.get(self.len().checked_sub(1)?)
    }

    pub fn position(&self, subject: Subject) -> Option<usize> {
        match (self, subject) {
            (Self::Listed(rows), _) => rows.iter().position(|row| *row == subject),
            (_, Subject::Note(index)) => Some(index),
            (_, Subject::Fragment(id)) => Some(id.index()),
            (_, Subject::Plan(id)) => Some(id.index()),
            _ => None,
        }
    }
}
