//! The sweeps of a session so far. One that is under way can be joined by another device.

use std::collections::BTreeMap;

use crate::engine::crew::Shared;
use crate::engine::tour::Itinerary;
use crate::model::{Feedback, Lane, MseId, PlanKind};
use crate::reason::View;

/// By MSE, the bit of its value.
pub type Values = BTreeMap<MseId, u32>;

/// What a device has done in a sweep.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    UnderWay,
    Done,
    GivenUp,
}

#[derive(Clone, Default)]
pub struct Sweep {
    pub values: Values,
    pub wipe: bool,
    pub reason: String,
    pub itinerary: Shared<Itinerary>,
    pub lanes: BTreeMap<Lane, Part>,
}

impl Sweep {
    pub fn is_under_way(&self) -> bool {
        self.lanes.values().any(|part| *part == Part::UnderWay)
    }
}

pub struct Sweeps {
    pub all: Vec<Sweep>,
    /// Some device has made the presses that cannot be undone.
    pub follow_presses: bool,
}

impl Sweeps {
    /// Those that earlier runs of the session finished.
    pub fn resumed(View { knowledge, insight, .. }: View) -> Self {
        let finished =
            knowledge.plans.iter().filter(|plan| plan.outcome.as_ref().is_some_and(|it| it.feedback != Feedback::Cut));
        let ends = finished
            .filter(|plan| plan.kind == PlanKind::Sweep)
            .filter_map(|plan| knowledge.steps.iter().rfind(|step| step.plan == Some(plan.id)));
        let sweep = |after| {
            let bit = |mse: MseId| 1u32.checked_shl(insight.values.at(mse, after)? as u32);
            let values = knowledge.mses.iter().filter_map(|mse| Some((mse.id, bit(mse.id)?))).collect();
            Sweep { values, ..Sweep::default() }
        };
        Self { all: ends.filter(|step| step.events > 0).map(|step| sweep(step.id)).collect(), follow_presses: false }
    }

    pub fn have_had(&self, mse: MseId, bit: u32) -> bool {
        self.all.iter().any(|sweep| sweep.values.get(&mse) == Some(&bit))
    }

    /// A sweep is known by its itinerary. One that its last device gives up is still to be made.
    pub fn mark(&mut self, sweep: &Sweep, lane: Lane, part: Part) {
        let is_it = |it: &Sweep| Shared::ptr_eq(&it.itinerary, &sweep.itinerary);
        if part == Part::UnderWay && !self.all.iter().any(is_it) {
            self.all.push(sweep.clone());
        }
        // The sweeps may have been forgotten meanwhile.
        let Some(index) = self.all.iter().position(is_it) else { return };
        self.all[index].lanes.insert(lane, part);
        if part == Part::GivenUp && !self.all[index].is_under_way() {
            self.all.remove(index);
        }
    }
}
