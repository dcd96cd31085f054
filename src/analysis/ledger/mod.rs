//! Every visit is an experiment: a place, the values then held, and what showed or ran.
//!
//! [`effects`] lists what has been seen both ways, [`explain`] weighs the values that could account for each,
//! [`claims`] words those that one explanation is left for, and [`design`] picks the visits that tell most.

pub mod claims;
pub mod design;
mod effects;
mod explain;
pub mod gates;
mod interest;

pub use effects::{Sign, Site};
pub use explain::Inquiry;

use super::values::Value;
use super::{Insight, cues};
use crate::model::{Knowledge, Mse, MseId, MseKind};
use crate::screen::{Kind, Role};

/// For each variable, the bit of its value, or 0 when that is unknown.
pub type World = Vec<u32>;

pub struct Ledger {
    /// The MSEs that can be causes.
    pub variables: Vec<MseId>,
    /// The effects that some values can explain.
    pub inquiries: Vec<Inquiry>,
}

/// Whether the MSE's value can reach beyond the visit to its own page.
pub fn is_variable(knowledge: &Knowledge, insight: &Insight, mse: &Mse) -> bool {
    let persists = insight.values.persists(mse.id);
    let screen = knowledge.screen(mse.at.state);
    // What is entered on a form counts through its submit button.
    let on_form = || screen.has(Role::Input) && screen.widgets.iter().any(cues::is_confirm);
    match mse.kind {
        MseKind::Expandable | MseKind::Container => false,
        MseKind::Input => persists == Some(true) && !on_form(),
        MseKind::Pager => persists == Some(true) && knowledge.widget(mse.at).kind == Kind::Pager,
        MseKind::Switch | MseKind::Radio | MseKind::Slider | MseKind::Dropdown | MseKind::Picker
            if persists.is_none() =>
        {
            !on_form()
        }
        _ => persists != Some(false),
    }
}

impl Ledger {
    /// `can_wipe` tells whether a press can be undone, and so whether a proof must see it undone.
    pub fn of(knowledge: &Knowledge, insight: &Insight, can_wipe: bool) -> Self {
        let variables: Vec<MseId> =
            knowledge.mses.iter().filter(|mse| is_variable(knowledge, insight, mse)).map(|mse| mse.id).collect();
        let mut explainer = explain::Explainer::new(knowledge, insight, &variables, can_wipe);
        let inquiries =
            effects::collect(knowledge, insight).into_iter().flat_map(|pool| explainer.explain_pool(pool)).collect();
        Self { variables, inquiries }
    }

    /// Whether each of these inquiries' effects is likely to show under the values.
    pub fn are_open(&self, gates: &[usize], world: &[u32]) -> bool {
        gates.iter().all(|gate| self.inquiries[*gate].chance(world) >= 0.85)
    }

    /// The values that a plan starts from.
    pub fn world_before(&self, insight: &Insight, wipe: bool) -> World {
        if wipe { vec![1; self.variables.len()] } else { self.world_now(insight) }
    }

    pub fn world_now(&self, insight: &Insight) -> World {
        self.variables.iter().map(|mse| bit(insight.values.now(*mse))).collect()
    }
}

fn bit(value: Value) -> u32 {
    value.and_then(|value| 1u32.checked_shl(value as u32)).unwrap_or(0)
}
