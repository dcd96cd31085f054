//! One device meets what its values unlock as it explores. Of several, each holds some values and has seen some pages.

use super::{Campaign, take_stock};
use crate::engine::Going;
use crate::engine::pilot::Pilot;
use crate::engine::plans::{self, Draft};
use crate::engine::tour::{self, Errand, Presses, Stop};
use crate::model::PlanKind;

impl Campaign {
    /// Looks where this device's own values may show, which takes no setting of any.
    pub(super) fn catch_up(&mut self, pilot: &mut Pilot) -> Going {
        let reason = "With the values that this device holds, try again what was empty, disabled or refused.";
        visit_unseen(pilot, Pilot::dead_ends, reason)?;
        if !self.has_looked_around {
            visit_unseen(pilot, looks, "With the values that this device holds, look at every page.")?;
            self.has_looked_around = true;
        }
        Ok(())
    }
}

fn looks(pilot: &Pilot) -> Vec<Stop> {
    let pages = pilot.knowledge().live_pages().filter(|page| !page.overlay);
    pages.flat_map(|page| pilot.stops_on(page.id, Presses::Harmless)).filter(|(_, it)| *it == Errand::Look).collect()
}

/// Leaves out the pages that this device has seen since it last changed a value.
fn visit_unseen(pilot: &mut Pilot, stops: impl Fn(&Pilot) -> Vec<Stop>, reason: &str) -> Going {
    let ledger = take_stock(pilot)?;
    let (knowledge, mut stops) = (pilot.knowledge(), stops(pilot));
    let changed =
        ledger.variables.iter().flat_map(|mse| pilot.insight().values.changed_at(*mse, knowledge.focus)).max();
    stops.retain(|(place, _)| knowledge.last_arrival(place.page) < changed);
    if stops.is_empty() {
        return Ok(());
    }
    let (targets, reason) = (tour::pages_of(&stops), reason.to_owned());
    let draft = Draft { kind: PlanKind::Sweep, wipe: false, settings: Vec::new(), targets, reason, tests: None };
    plans::run(pilot, draft, |pilot| pilot.tour(stops, true).map(|_| None)).map(drop)
}
