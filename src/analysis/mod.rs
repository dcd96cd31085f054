//! Conclusions drawn from knowledge: pages, routes, MSEs, fragments and explanations. No I/O.

pub mod case_edits;
pub mod changes;
pub mod choices;
pub mod cluster;
pub mod comparison;
pub mod contrast;
pub mod controls;
pub mod crashes;
pub mod cues;
pub mod detect;
pub mod fragments;
pub mod identity;
pub mod judging;
pub mod leads;
pub mod ledger;
pub mod mapping;
pub mod matching;
pub mod naming;
pub mod openers;
pub mod pagers;
pub mod panes;
mod quotations;
pub mod redundancy;
pub mod routes;
pub mod setup;
pub mod sight;
pub mod sliders;
pub mod trail;
pub mod unnamed_pagers;
pub mod values;
pub mod verdicts;
pub mod vetting;
pub mod vocabulary;

use crate::model::{Knowledge, Lane, MseKind, Step};
use crate::screen::Verb;

/// What follows from the journal without being in it. It is rebuilt when a session is resumed.
#[derive(Default)]
pub struct Insight {
    pub trail: trail::Trail,
    pub controls: controls::Controls,
    pub values: values::Values,
}

impl Insight {
    pub fn of(knowledge: &Knowledge) -> Self {
        let mut insight = Self::default();
        for mse in knowledge.mses.iter() {
            insight.controls.add(knowledge, mse);
        }
        for step in knowledge.steps.iter() {
            insight.trail.add(knowledge, step);
            insight.controls.share(knowledge, &insight.trail, step.to);
            insight.values.add(knowledge, &insight.trail, &insight.controls, step);
        }
        insight.focus_on(knowledge.focus);
        insight
    }

    /// Makes "here" and "now" those of this lane's device.
    pub fn focus_on(&mut self, lane: Lane) {
        self.trail.focus_on(lane);
        self.values.focus_on(lane);
    }

    /// Whether the step used an MSE that is more than a fold in its page.
    pub fn mutates(&self, knowledge: &Knowledge, step: &Step) -> bool {
        let verb = step.action.verb;
        let used =
            knowledge.target_of(step).filter(|_| matches!(verb, Verb::Tap | Verb::Input | Verb::Drag | Verb::Enter));
        used.zip(knowledge.move_of(step)).is_some_and(|(at, (page, _))| {
            self.controls
                .set_by(page, &controls::key_of(verb, knowledge.widget(at)))
                .iter()
                .any(|mse| knowledge.mses[*mse].kind != MseKind::Expandable)
        })
    }
}
