//! Everything that the panes draw from.

use std::path::PathBuf;

use super::digest::Digest;
use super::nav::Pane;
use super::run_state::RunState;
use super::subject::{Rows, Subject};
use super::transcript::Transcript;
use crate::engine::link::{Update, Waiting};
use crate::model::*;

pub struct Model {
    pub target: String,
    pub folder: PathBuf,
    pub knowledge: Knowledge,
    pub digest: Digest,
    /// None for a recorded session.
    pub run: Option<RunState>,
    /// Why the workbench could not follow the journal.
    pub fault: Option<String>,
    /// Of the note that is open.
    pub transcript: Option<Transcript>,
}

impl Model {
    pub fn update(&mut self, update: Update) {
        let Some(run) = &mut self.run else { return };
        match update {
            Update::Intent(action) => {
                run.intent = Some(action);
                // Fragments are all recorded first, and then replayed in order.
                if self.stage() == Some(Stage::Stabilize) {
                    let replayed = self.knowledge.fragments.iter().find(|it| it.stability == Stability::Unverified);
                    self.digest.fragment = replayed.map(|it| it.id).or(self.digest.fragment);
                }
            }
            Update::Answer(_) | Update::Notice(_) => {}
            Update::Waiting(waiting) => run.wait(waiting),
            Update::Entry(entry) => {
                match entry.record {
                    Record::Step(_) => run.intent = None,
                    Record::End { .. } => run.ended = true,
                    _ => {}
                }
                self.digest.expect(&entry.record, &self.knowledge);
                if let Err(cause) = self.knowledge.apply(entry) {
                    self.fault.get_or_insert(format!("A record was refused, as {cause}. Reopen the session."));
                }
            }
        }
    }

    /// The run, while it goes on.
    pub fn live(&self) -> Option<&RunState> {
        self.run.as_ref().filter(|run| !run.ended)
    }

    pub fn waiting(&self) -> Option<&Waiting> {
        self.live()?.waiting.as_ref()
    }

    pub fn waiting_plan(&self) -> Option<PlanId> {
        match self.waiting()? {
            Waiting::Plan(plan) if self.knowledge.plans.has(*plan) => Some(*plan),
            _ => None,
        }
    }

    /// The plan that waits or runs.
    pub fn open_plan(&self) -> Option<&Plan> {
        let running = |id: &PlanId| self.live().is_some() && self.knowledge.plans[*id].status == PlanStatus::Running;
        Some(&self.knowledge.plans[self.waiting_plan().or(self.digest.plan.filter(running))?])
    }

    pub fn current_page(&self) -> Option<PageId> {
        self.knowledge.page_of(self.knowledge.current()?)
    }

    pub fn stage(&self) -> Option<Stage> {
        self.knowledge.stage.map(|(stage, _)| stage)
    }

    /// The model call that a note came from, and its index.
    pub fn call_of(&self, note: usize) -> Option<(usize, &Call)> {
        let index = self.knowledge.notes.get(note)?.call?;
        Some((index, self.knowledge.calls.get(index)?))
    }

    pub fn still_held(&self) -> impl Iterator<Item = &Held> {
        self.knowledge.held.iter().filter(|held| !held.allowed)
    }

    /// What the engine is doing.
    pub fn activity(&self) -> Subject {
        let subject = match (self.waiting(), self.stage()) {
            _ if self.live().is_none() => Some(Subject::Session),
            (Some(Waiting::Idle), _) => Some(Subject::StillHeld),
            (_, Some(Stage::Stabilize)) => self.digest.fragment.map(Subject::Fragment),
            (_, Some(Stage::Recompose)) => self.digest.plan.map(Subject::Plan),
            _ => None,
        };
        self.open_plan().map(|plan| Subject::Plan(plan.id)).or(subject).unwrap_or(Subject::RecentSteps)
    }

    pub fn rows(&self, pane: Pane) -> Rows<'_> {
        let Self { knowledge, digest, .. } = self;
        match pane {
            Pane::Pages => Rows::Listed(&digest.tree.rows),
            Pane::Queue => Rows::Listed(&digest.queue_rows),
            Pane::Dependencies => Rows::Listed(&digest.dependency_rows),
            Pane::Findings => Rows::Listed(&digest.finding_rows),
            Pane::Reasoning => Rows::Counted(knowledge.notes.len(), Subject::Note),
            Pane::Fragments => Rows::Counted(knowledge.fragments.len(), |at| Subject::Fragment(Id::from_index(at))),
            Pane::Plans => Rows::Counted(knowledge.plans.len(), |at| Subject::Plan(Id::from_index(at))),
            Pane::Device | Pane::Detail | Pane::Popup => Rows::Listed(&[]),
        }
    }

    /// The row that a list is on until the tester chooses one.
    pub fn followed(&self, pane: Pane) -> Option<Subject> {
        let followed = match pane {
            Pane::Reasoning => self.rows(pane).last(),
            _ if self.run.is_none() => None,
            Pane::Pages => self.current_page().map(Subject::Page),
            Pane::Fragments => self.digest.fragment.map(Subject::Fragment),
            Pane::Plans => self.waiting_plan().or(self.digest.plan).map(Subject::Plan),
            Pane::Findings if self.waiting() == Some(&Waiting::Idle) => {
                self.still_held().next().map(|held| Subject::Held(held.id))
            }
            _ => None,
        };
        followed.or(self.rows(pane).get(0))
    }
}
