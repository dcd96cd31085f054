//! Plans that set many values at once, and tour every page.

use super::trials::Trial;
use super::{Campaign, profile_new, take_stock};
use crate::analysis::controls::is_one_way;
use crate::analysis::ledger::design::Designer;
use crate::analysis::ledger::gates::Gates;
use crate::analysis::ledger::{Ledger, World};
use crate::engine::frontier::Tier;
use crate::engine::pilot::Pilot;
use crate::engine::tour::{Presses, Stop};
use crate::engine::{Going, Halt, plans, steering};
use crate::model::{Feedback, MseId, MseKind, PageId, Plan, PlanKind, Stage};

const MAX_COVER_SWEEPS: usize = 3;
const UNTOUCHED: &str = "Put every value back as it was found, to see what goes away.";

impl Campaign {
    /// Takes up the sweeps that earlier runs of the session finished.
    pub(super) fn resumed(pilot: &Pilot) -> Self {
        let knowledge = pilot.knowledge();
        let finished =
            knowledge.plans.iter().filter(|plan| plan.outcome.as_ref().is_some_and(|it| it.feedback != Feedback::Cut));
        let ends = finished
            .filter(|plan| plan.kind == PlanKind::Sweep)
            .filter_map(|plan| knowledge.steps.iter().rfind(|step| step.plan == Some(plan.id)));
        let values = |after| {
            knowledge
                .mses
                .iter()
                .filter_map(|mse| Some((mse.id, 1u32.checked_shl(pilot.insight().values.at(mse.id, after)? as u32)?)))
                .collect()
        };
        Self { swept: ends.filter(|step| step.events > 0).map(|step| values(step.id)).collect(), ..Self::default() }
    }

    /// Sweeps with everything changed, for as long as that finds code.
    pub(super) fn cover(&mut self, pilot: &mut Pilot) -> Going {
        for round in 0..MAX_COVER_SWEEPS {
            if round == 1 && pilot.executor.can_wipe() {
                // One sweep has seen what the presses made, and each Delete is a surer gain than a second sweep.
                pilot.executor.recorder.enter(Stage::Explore)?;
                pilot.explore_distinct(Tier::Removal)?;
            }
            let before = pilot.haul();
            if !self.cover_once(pilot)? || (self.swept.len() > 1 && pilot.haul() == before) {
                break;
            }
        }
        Ok(())
    }

    /// Tells whether there was a value that no sweep had had.
    pub(super) fn cover_once(&mut self, pilot: &mut Pilot) -> Going<bool> {
        profile_new(pilot)?;
        if !pilot.knowledge().plans.iter().any(|plan| plans::is_spent(plan) && !steering::is_for_pin(plan)) {
            self.guess(pilot)?;
        }
        let ledger = take_stock(pilot)?;
        let wished = self.all_changed(pilot, &ledger);
        let is_new =
            |(mse, value): (&MseId, &u32)| *value != 0 && self.swept.iter().all(|swept| swept.get(mse) != Some(value));
        let changes_nothing = !self.swept.is_empty() && wished == ledger.world_now(pilot.insight());
        if changes_nothing || !ledger.variables.iter().zip(&wished).any(is_new) {
            return Ok(false);
        }
        let (presses, reason) = match self.swept.len() {
            0 => (Presses::All, "With every value changed at once, look at every page and press its buttons again."),
            _ => (Presses::Quick, "Sweep again with the values that no sweep has had."),
        };
        self.sweep(pilot, &ledger, false, wished, presses, reason).map(|()| true)
    }

    /// For each variable, a value other than its first, and one that no sweep has had if there is any.
    fn all_changed(&self, pilot: &Pilot, ledger: &Ledger) -> World {
        let now = ledger.world_now(pilot.insight());
        let choose = |(id, now): (&MseId, u32)| {
            let mse = &pilot.knowledge().mses[*id];
            if !pilot.knowledge().may_vary(*id) {
                return now;
            }
            if now == 0 && mse.kind == MseKind::Button && is_one_way(mse) {
                // It was most likely not undone, and the tour presses it again.
                return now;
            }
            let is_unswept = |value: &usize| self.swept.iter().all(|swept| swept.get(id) != Some(&(1 << value)));
            let current = Some(now.trailing_zeros() as usize).filter(|value| (1..mse.values.len()).contains(value));
            // A switch that starts on may be what shows something, so it is swept both ways.
            let first = Some(0).filter(|_| mse.kind == MseKind::Switch && mse.values[0].name == "on");
            let others = (1..mse.values.len()).filter(|value| mse.values[*value].setter.is_some());
            let value = current.into_iter().chain(others).chain(first).find(is_unswept).or(first).or(current);
            value.or(plans::value_to_try(mse, |_| true)).map_or(now, |value| 1 << value)
        };
        ledger.variables.iter().zip(now).map(choose).collect()
    }

    /// A gate that was open when it was first met looks like none, until it is seen shut.
    pub(super) fn sweep_untouched(&mut self, pilot: &mut Pilot) -> Going {
        let mut earlier = pilot.knowledge().plans.iter().filter(|plan| plan.reason == UNTOUCHED);
        if earlier.any(Plan::has_had_its_turn) {
            return Ok(());
        }
        let ledger = take_stock(pilot)?;
        let first_values = vec![1; ledger.variables.len()];
        self.sweep(pilot, &ledger, pilot.executor.can_wipe(), first_values, Presses::Harmless, UNTOUCHED)?;
        let ledger = take_stock(pilot)?;
        let pages: Vec<PageId> = pilot.knowledge().live_pages().map(|page| page.id).collect();
        let remembered = |page: &PageId| -> Vec<Stop> {
            let harmless = pilot.stops_on(*page, Presses::Harmless);
            pilot.stops_on(*page, Presses::All).into_iter().filter(|stop| !harmless.contains(stop)).collect()
        };
        let stops = pages.iter().flat_map(remembered).collect();
        let reason = "Press the buttons that the app remembers, with the settings still as they were found.";
        let world = ledger.world_now(pilot.insight());
        self.carry_out(
            pilot,
            &ledger,
            Trial { kind: PlanKind::Sweep, wipe: false, world, stops, reason: reason.into() },
        )
    }

    /// Tells whether there was a pair of values left to try.
    pub(super) fn sweep_pairs(&mut self, pilot: &mut Pilot) -> Going<bool> {
        let ledger = take_stock(pilot)?;
        let gates = Gates::new(pilot.knowledge(), pilot.insight(), &ledger);
        let swept: Vec<World> = self
            .swept
            .iter()
            .map(|it| ledger.variables.iter().map(|mse| it.get(mse).copied().unwrap_or(1)).collect())
            .collect();
        let wipe = pilot.executor.can_wipe();
        let base = ledger.world_before(pilot.insight(), wipe);
        let (world, pairs) = Designer::new(&gates, &self.stuck(), &|_| false).cover_pairs(&base, &swept);
        if pairs > 0 {
            let reason = format!("Try {pairs} pairs of values that no sweep has had together.");
            self.sweep(pilot, &ledger, wipe, world, Presses::Thorough, &reason)?;
        }
        Ok(pairs > 0)
    }

    fn sweep(
        &mut self,
        pilot: &mut Pilot,
        ledger: &Ledger,
        wipe: bool,
        wished: World,
        presses: Presses,
        reason: &str,
    ) -> Going {
        self.swept.push(ledger.variables.iter().copied().zip(wished.iter().copied()).collect());
        let base = ledger.world_before(pilot.insight(), wipe);
        let gates = Gates::new(pilot.knowledge(), pilot.insight(), ledger);
        let world = Designer::new(&gates, &self.stuck(), &|_| true).feasible(&base, wished);
        let stops = pilot.knowledge().live_pages().flat_map(|page| pilot.stops_on(page.id, presses)).collect();
        let trial = Trial { kind: PlanKind::Sweep, wipe, world, stops, reason: reason.into() };
        let swept = self.carry_out(pilot, ledger, trial);
        self.swept.pop_if(|_| matches!(swept, Err(Halt::Detour)));
        swept
    }
}
