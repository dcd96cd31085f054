//! What the tester has decided. It outranks the reasoner and the device, and each decision can be undone.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::run::named;
use super::{CaseId, CrashId, DependencyId, Knowledge, Mapping, MseId, PageId, Scope, StateId};

named!(Verdict { Accepted "accepted", Rejected "rejected" });

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Vetting {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub comment: String,
    /// It was added by hand, and that was undone.
    #[serde(skip_serializing_if = "Not::not")]
    pub withdrawn: bool,
}

named!(
    /// Where the tester has put an MSE in the queue. A banned one is never changed.
    Standing { Pinned "pinned", Demoted "demoted", Banned "banned" }
);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Steering {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
    /// Replaces the reasoner's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Scope>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Triage {
    /// A known crash does not fail a headless run.
    #[serde(skip_serializing_if = "Not::not")]
    pub known: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub comment: String,
}

/// Each replaces what was there, so its inverse is another of its kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Dependency {
        id: DependencyId,
        vetting: Vetting,
    },
    Mse {
        id: MseId,
        steering: Steering,
    },
    Crash {
        id: CrashId,
        triage: Triage,
    },
    Title {
        page: PageId,
        title: String,
    },
    Regroup {
        states: Vec<StateId>,
        page: PageId,
    },
    /// It drops the case's run.
    Mapping {
        case: CaseId,
        mapping: Box<Mapping>,
    },
}

named!(EditKind {
    Made "made",
    /// It takes back the latest edit that still stood.
    Undone "undone",
    Redone "redone",
    /// It comes from a verdicts file, and is not on the undo stack.
    Carried "carried",
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub kind: EditKind,
    /// For people: `accept d3`.
    pub what: String,
    pub changes: Vec<Change>,
}

/// What a change is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Dependency(DependencyId),
    Mse(MseId),
    Crash(CrashId),
    Title(PageId),
    /// The states that the page has.
    Grouping(PageId),
    Case(CaseId),
}

impl Change {
    pub fn topic(&self) -> Topic {
        match self {
            Self::Dependency { id, .. } => Topic::Dependency(*id),
            Self::Mse { id, .. } => Topic::Mse(*id),
            Self::Crash { id, .. } => Topic::Crash(*id),
            Self::Title { page, .. } => Topic::Title(*page),
            Self::Regroup { page, .. } => Topic::Grouping(*page),
            Self::Mapping { case, .. } => Topic::Case(*case),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Vetted {
    pub dependencies: BTreeMap<DependencyId, Vetting>,
    pub mses: BTreeMap<MseId, Steering>,
    pub crashes: BTreeMap<CrashId, Triage>,
    /// The titles that renamed pages were found with.
    pub found_titles: BTreeMap<PageId, String>,
    /// The pages that moved states were found on.
    pub found_pages: BTreeMap<StateId, PageId>,
    /// What was decided in this session, and not carried over from a file.
    pub own: BTreeSet<Topic>,
    /// Counts the merges and splits. What is worked out from pages is stale once it moves.
    pub regroupings: u32,
    /// The edits that would undo and redo, the next one last.
    pub undo: Vec<Edit>,
    pub redo: Vec<Edit>,
}

impl Knowledge {
    pub fn vetting(&self, id: DependencyId) -> Vetting {
        self.vetted.dependencies.get(&id).cloned().unwrap_or_default()
    }

    pub fn verdict(&self, id: DependencyId) -> Option<Verdict> {
        self.vetted.dependencies.get(&id)?.verdict
    }

    pub fn steering(&self, id: MseId) -> Steering {
        self.vetted.mses.get(&id).copied().unwrap_or_default()
    }

    pub fn triage(&self, id: CrashId) -> Triage {
        self.vetted.crashes.get(&id).cloned().unwrap_or_default()
    }

    /// The title that another session of the app would give the page.
    pub fn found_title(&self, page: PageId) -> &str {
        self.vetted.found_titles.get(&page).unwrap_or(&self.pages[page].title)
    }

    pub fn is_banned(&self, id: MseId) -> bool {
        self.steering(id).standing == Some(Standing::Banned)
    }

    pub fn banned(&self) -> impl Iterator<Item = MseId> {
        self.vetted.mses.iter().filter(|(_, it)| it.standing == Some(Standing::Banned)).map(|(id, _)| *id)
    }

    /// The page itself, or the one that it was merged into. None if it has no states and never had its own.
    pub fn successor(&self, page: PageId) -> Option<PageId> {
        if self.pages.has(page) && !self.graph[page].states.is_empty() {
            return Some(page);
        }
        self.vetted.found_pages.iter().find(|(_, found)| **found == page).and_then(|(state, _)| self.page_of(*state))
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        let mut topics: Vec<Topic> = edit.changes.iter().map(Change::topic).collect();
        let mut changes: Vec<Change> = edit.changes.into_iter().flat_map(|change| self.change(change)).collect();
        topics.extend(changes.iter().map(Change::topic));
        self.vetted.own.extend(topics.into_iter().filter(|_| edit.kind != EditKind::Carried));
        changes.reverse();
        let Vetted { undo, redo, .. } = &mut self.vetted;
        let inverse = |kind| Edit { kind, what: edit.what, changes };
        match edit.kind {
            EditKind::Carried => {}
            EditKind::Undone => {
                undo.pop();
                redo.push(inverse(EditKind::Redone));
            }
            EditKind::Redone => {
                redo.pop();
                undo.push(inverse(EditKind::Undone));
            }
            EditKind::Made => {
                redo.clear();
                undo.push(inverse(EditKind::Undone));
            }
        }
    }

    /// Returns the changes that take it back.
    fn change(&mut self, change: Change) -> Vec<Change> {
        let vetted = &mut self.vetted;
        vec![match change {
            Change::Dependency { id, vetting } => {
                Change::Dependency { id, vetting: vetted.dependencies.insert(id, vetting).unwrap_or_default() }
            }
            Change::Mse { id, steering } => {
                Change::Mse { id, steering: vetted.mses.insert(id, steering).unwrap_or_default() }
            }
            Change::Crash { id, triage } => {
                Change::Crash { id, triage: vetted.crashes.insert(id, triage).unwrap_or_default() }
            }
            Change::Title { page, title } => {
                let title = std::mem::replace(&mut self.pages[page].title, title);
                if *vetted.found_titles.entry(page).or_insert_with(|| title.clone()) == self.pages[page].title {
                    vetted.found_titles.remove(&page);
                }
                Change::Title { page, title }
            }
            Change::Regroup { states, page } => return self.regroup(&states, page),
            Change::Mapping { case, mapping } => {
                self.case_runs.remove(&case);
                Change::Mapping { case, mapping: Box::new(std::mem::replace(&mut self.cases[case].mapping, *mapping)) }
            }
        }]
    }

    fn regroup(&mut self, states: &[StateId], page: PageId) -> Vec<Change> {
        let mut sources: BTreeMap<PageId, Vec<StateId>> = BTreeMap::new();
        for state in states {
            let Some(source) = self.states[*state].page.replace(page).filter(|source| *source != page) else {
                continue;
            };
            sources.entry(source).or_default().push(*state);
            if *self.vetted.found_pages.entry(*state).or_insert(source) == page {
                self.vetted.found_pages.remove(state);
            }
        }
        self.vetted.regroupings += 1;
        let touched: Vec<PageId> = sources.keys().copied().chain([page]).collect();
        self.graph.rebuild(&touched, &self.states, &self.steps);
        sources.into_iter().map(|(page, states)| Change::Regroup { states, page }).collect()
    }
}
