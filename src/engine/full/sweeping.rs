//! Plans that set many values at once, and tour every page.

use super::sweeps::{Part, Sweep};
use super::trials::Trial;
use super::{Campaign, profile_new, take_stock};
use crate::analysis::controls::is_one_way;
use crate::analysis::ledger::design::Designer;
use crate::analysis::ledger::gates::Gates;
use crate::analysis::ledger::{Ledger, World};
use crate::engine::frontier::Tier;
use crate::engine::pilot::Pilot;
use crate::engine::tour::{Itinerary, Presses, Stop};
use crate::engine::{Going, Halt, plans, steering};
use crate::model::{MseId, MseKind, PageId, Plan, PlanKind, Stage};

const MAX_COVER_SWEEPS: usize = 3;
const UNTOUCHED: &str = "Put every value back as it was found, to see what goes away.";

impl Campaign {
    /// Sweeps with everything changed, for as long as that finds code.
    pub(super) fn cover(&mut self, pilot: &mut Pilot) -> Going {
        for round in 0..MAX_COVER_SWEEPS {
            if round == 1 && pilot.executor.can_wipe() {
                // One sweep has seen what the presses made, and each Delete is a surer gain than a second sweep.
                pilot.executor.recorder.enter(Stage::Explore)?;
                pilot.explore_distinct(Tier::Removal)?;
            }
            let before = pilot.haul();
            if !self.cover_once(pilot)? || (self.sweeps.lock().all.len() > 1 && pilot.haul() == before) {
                break;
            }
        }
        Ok(())
    }

    /// Tells whether there was a value that no sweep had had.
    pub(super) fn cover_once(&mut self, pilot: &mut Pilot) -> Going<bool> {
        profile_new(pilot)?;
        if !pilot.executor.crew.is_alone() {
            self.catch_up(pilot)?;
        }
        if !pilot.knowledge().plans.iter().any(|plan| plans::is_spent(plan) && !steering::is_for_pin(plan)) {
            self.guess(pilot)?;
        }
        let ledger = take_stock(pilot)?;
        if self.help(pilot, &ledger)? {
            return Ok(true);
        }
        // Setting every value once more costs more than taking up the later phases meanwhile.
        if self.sweeps.lock().all.iter().any(Sweep::is_under_way) {
            return Ok(false);
        }
        let (wished, is_first) = (self.all_changed(pilot, &ledger), self.sweeps.lock().all.is_empty());
        let is_new = |(mse, value): (&MseId, &u32)| *value != 0 && !self.sweeps.lock().have_had(*mse, *value);
        let changes_nothing = !is_first && wished == ledger.world_now(pilot.insight());
        if changes_nothing || !ledger.variables.iter().zip(&wished).any(is_new) {
            return Ok(false);
        }
        let (presses, reason) = match is_first {
            true => (Presses::All, "With every value changed at once, look at every page and press its buttons again."),
            false => (Presses::Quick, "Sweep again with the values that no sweep has had."),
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
            let is_unswept = |value: &usize| !self.sweeps.lock().have_had(*id, 1 << value);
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
        let is_it = |plan: &Plan| plan.reason == UNTOUCHED;
        if pilot.knowledge().plans.iter().any(|plan| is_it(plan) && plan.has_had_its_turn()) {
            return Ok(());
        }
        let ledger = take_stock(pilot)?;
        if pilot.knowledge().plans.iter().any(|plan| is_it(plan) && plan.is_taken()) {
            return self.help(pilot, &ledger).map(drop);
        }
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
            Trial { kind: PlanKind::Sweep, wipe: false, world, itinerary: Itinerary::of(stops), reason: reason.into() },
        )
    }

    /// Tells whether there was a pair of values left to try.
    pub(super) fn sweep_pairs(&mut self, pilot: &mut Pilot) -> Going<bool> {
        let ledger = take_stock(pilot)?;
        if self.help(pilot, &ledger)? {
            return Ok(true);
        }
        let gates = Gates::new(pilot.knowledge(), pilot.insight(), &ledger);
        let swept: Vec<World> = self
            .sweeps
            .lock()
            .all
            .iter()
            .map(|it| ledger.variables.iter().map(|mse| it.values.get(mse).copied().unwrap_or(1)).collect())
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
        let stops = pilot.knowledge().live_pages().flat_map(|page| pilot.stops_on(page.id, presses)).collect();
        let values = ledger.variables.iter().copied().zip(wished).collect();
        let sweep = Sweep { values, wipe, reason: reason.into(), itinerary: Itinerary::of(stops), ..Sweep::default() };
        self.take_part(pilot, ledger, &sweep)
    }

    /// Joins another device's sweep, if there is more left of it than there are values to set first.
    fn help(&mut self, pilot: &mut Pilot, ledger: &Ledger) -> Going<bool> {
        // Each helper sets the same values again, so half of the devices are enough.
        let most = pilot.executor.crew.others().count().div_ceil(2).max(2);
        let is_worth_it = |sweep: &&Sweep| {
            let base = ledger.world_before(pilot.insight(), sweep.wipe);
            let differs =
                |(mse, now): &(&MseId, u32)| sweep.values.get(mse).is_some_and(|wished| *wished != 0 && wished != now);
            let changes = ledger.variables.iter().zip(base).filter(differs).count();
            let has_room = sweep.lanes.len() < most && !sweep.lanes.contains_key(&pilot.knowledge().focus);
            sweep.is_under_way() && has_room && sweep.itinerary.lock().stops.len() > changes
        };
        let open = self.sweeps.lock().all.iter().find(is_worth_it).cloned();
        open.map_or(Ok(false), |sweep| self.take_part(pilot, ledger, &sweep).map(|()| true))
    }

    fn take_part(&mut self, pilot: &mut Pilot, ledger: &Ledger, sweep: &Sweep) -> Going {
        let (lane, base) = (pilot.knowledge().focus, ledger.world_before(pilot.insight(), sweep.wipe));
        let wish = |(mse, now): (&MseId, &u32)| *sweep.values.get(mse).unwrap_or(now);
        let wished = ledger.variables.iter().zip(&base).map(wish).collect();
        let gates = Gates::new(pilot.knowledge(), pilot.insight(), ledger);
        let world = Designer::new(&gates, &self.stuck(), &|_| true).feasible(&base, wished);
        let (itinerary, reason) = (sweep.itinerary.clone(), sweep.reason.clone());
        self.sweeps.lock().mark(sweep, lane, Part::UnderWay);
        let trial = Trial { kind: PlanKind::Sweep, wipe: sweep.wipe, world, itinerary, reason };
        let swept = self.carry_out(pilot, ledger, trial);
        let part = if matches!(swept, Ok(()) | Err(Halt::End(_))) { Part::Done } else { Part::GivenUp };
        self.sweeps.lock().mark(sweep, lane, part);
        swept
    }
}
