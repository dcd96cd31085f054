//! Sets a whole set of values and makes a round of visits under them, for a sweep or for proof.

use std::collections::{BTreeSet, HashSet};

use super::{Campaign, take_stock};
use crate::analysis::controls::is_one_way;
use crate::analysis::ledger::design::Designer;
use crate::analysis::ledger::gates::Gates;
use crate::analysis::ledger::{Ledger, Sign, Site, World};
use crate::engine::Going;
use crate::engine::crew::Shared;
use crate::engine::frontier::Tier;
use crate::engine::pilot::Pilot;
use crate::engine::plans::{self, Draft, Mishap};
use crate::engine::tour::{self, Itinerary};
use crate::model::{MseId, PlanKind, Purpose};
use crate::screen::Verb;

/// A value that could not be set this often is not asked for again.
const MAX_FAILURES: u32 = 2;
/// A site whose effects stay open after this many experiments shows something that no MSE explains.
const MAX_EXPERIMENTS: u32 = 12;
/// The next value to set is chosen among this many.
const LOOKAHEAD: usize = 100;

impl Campaign {
    /// Runs the most telling experiment, again and again, until none is worth its events.
    pub(super) fn prove(&mut self, pilot: &mut Pilot) -> Going {
        loop {
            if !pilot.executor.can_wipe() && pilot.executor.share_spent() > 0.9 {
                pilot.explore_distinct(Tier::Drastic)?;
            }
            let ledger = take_stock(pilot)?;

            let mut random = pilot.random.fork();
            let gates = Gates::new(pilot.knowledge(), pilot.insight(), &ledger);
            let spent = |site: &Site| self.experiments.get(site).is_some_and(|count| *count >= MAX_EXPERIMENTS);
            let designer = Designer::new(&gates, &self.stuck(), &spent);
            let Some(experiment) =
                designer.design(&ledger.world_now(pilot.insight()), pilot.executor.can_wipe(), &mut random)
            else {
                return Ok(());
            };
            for (site, _) in &experiment.sites {
                *self.experiments.entry(site.clone()).or_default() += 1;
            }
            let stops = experiment.sites.iter().flat_map(|(site, widgets)| tour::stops_at(site, widgets));
            let itinerary = Itinerary::of(stops.collect());
            let reason = format!(
                "Tell apart the explanations of what has been seen to change. Open changes: {}; expected to learn: {:.1} bits.",
                experiment.effects, experiment.bits
            );
            self.carry_out(
                pilot,
                &ledger,
                Trial { kind: PlanKind::Control, wipe: experiment.wipe, world: experiment.world, itinerary, reason },
            )?;
        }
    }

    pub(super) fn carry_out(&mut self, pilot: &mut Pilot, ledger: &Ledger, trial: Trial) -> Going {
        let Trial { kind, wipe, world, itinerary, reason } = trial;
        let stops = itinerary.lock().stops.clone();
        if stops.is_empty() {
            return Ok(());
        }
        let base = ledger.world_before(pilot.insight(), wipe);
        let changes: Vec<usize> =
            (0..world.len()).filter(|index| world[*index] != base[*index] && world[*index] != 0).collect();
        let settings = changes.iter().map(|index| {
            plans::setting(&pilot.knowledge().mses[ledger.variables[*index]], world[*index].trailing_zeros() as usize)
        });
        let draft =
            Draft { kind, wipe, settings: settings.collect(), targets: tour::pages_of(&stops), reason, tests: None };
        let is_about_code = |site: &Site| {
            ledger.inquiries.iter().any(|it| {
                it.effect.site == *site && it.effect.signs.iter().any(|(sign, _)| matches!(sign, Sign::Method(_)))
            })
        };
        let watches_code = kind == PlanKind::Sweep
            || self
                .experiments
                .keys()
                .any(|site| stops.iter().any(|(place, _)| *place == site.place) && is_about_code(site));
        let body = |pilot: &mut Pilot| {
            // A method is logged once a process, so its absence shows only after a restart.
            let restart_loses = ledger
                .variables
                .iter()
                .zip(&world)
                .any(|(mse, value)| *value != 1 && pilot.insight().values.lost_on_restart(*mse));
            // Where a restart would undo the values, the tour does without.
            let may_restart = pilot.executor.restart_keeps_data();
            if wipe || restart_loses && watches_code && may_restart {
                pilot.send(if wipe { Verb::Wipe } else { Verb::Restart }, Purpose::Mutate)?;
            }
            let mishap = self.set_all(pilot, ledger, &world)?;
            let may_restart = may_restart && (changes.is_empty() || !pilot.executor.is_unsaved());
            if may_restart && !restart_loses && (watches_code || changes.is_empty()) && !(wipe && changes.is_empty()) {
                pilot.send(Verb::Restart, Purpose::Navigate)?;
            }
            let missed = pilot.join_tour(&itinerary, kind == PlanKind::Sweep)?;
            Ok(mishap.or(pilot.unreached(&missed).filter(|_| kind == PlanKind::Control)))
        };
        plans::run(pilot, draft, body).map(drop)
    }

    /// Nearest first, but a value waits for the gates before it, and one that shuts a gate waits for those behind it.
    fn set_all(&mut self, pilot: &mut Pilot, ledger: &Ledger, world: &World) -> Going<Option<Mishap>> {
        let gates = Gates::new(pilot.knowledge(), pilot.insight(), ledger);
        let now = ledger.world_now(pilot.insight());
        let way = |index: usize| {
            Some((index, gates.before_setting(ledger.variables[index], world[index].trailing_zeros() as usize)?))
        };
        let mut pending: Vec<_> =
            (0..world.len()).filter(|index| world[*index] != now[*index]).filter_map(way).collect();
        let mut mishap = None;
        let mut retried = HashSet::new();
        while !pending.is_empty() {
            pilot.recover()?;
            let now = ledger.world_now(pilot.insight());
            let near = &pending[..pending.len().min(LOOKAHEAD)];
            let open: BTreeSet<usize> = near
                .iter()
                .flat_map(|(_, (_, gates))| gates)
                .copied()
                .filter(|gate| ledger.are_open(&[*gate], &now))
                .collect();
            let mut after = now.clone();
            let readiness = |(index, (_, before)): &(usize, (_, Vec<usize>))| {
                after[*index] = world[*index];
                let shuts = open.iter().any(|gate| !ledger.are_open(&[*gate], &after));
                after[*index] = now[*index];
                (retried.contains(index), !ledger.are_open(before, &now), shuts)
            };
            let readiness: Vec<_> = near.iter().map(readiness).collect();
            let best = readiness.iter().min();
            let ready: Vec<usize> = (0..near.len()).filter(|position| Some(&readiness[*position]) == best).collect();
            let nearest = pilot.nearest(|place| ready.iter().copied().find(|position| near[*position].1.0 == place));
            let position = nearest.map(|(position, _)| position).or(ready.first().copied()).unwrap_or(0);
            let wish = pending.remove(position);
            let (mse, value) = (ledger.variables[wish.0], world[wish.0].trailing_zeros() as usize);
            match pilot.ensure(mse, value)? {
                Ok(()) => drop(self.failures.remove(&(mse, value))),
                // A gate that we do not know of may be among the values still to set.
                Err(_) if !pending.is_empty() && retried.insert(wish.0) => pending.push(wish),
                Err(detail) => {
                    // A row is content, which comes and goes for reasons of its own.
                    let found = &pilot.knowledge().mses[mse];
                    let is_row = is_one_way(found) && pilot.knowledge().widget(found.at).group.is_some();
                    *self.failures.entry((mse, value)).or_default() += if is_row { MAX_FAILURES } else { 1 };
                    mishap = Some(pilot.mishap(detail));
                }
            }
        }
        Ok(mishap)
    }

    pub(super) fn stuck(&self) -> HashSet<(MseId, usize)> {
        self.failures.iter().filter(|(_, count)| **count >= MAX_FAILURES).map(|(value, _)| *value).collect()
    }
}

/// The values to have, and the stops to make under them.
pub(super) struct Trial {
    pub kind: PlanKind,
    pub wipe: bool,
    pub world: World,
    pub itinerary: Shared<Itinerary>,
    pub reason: String,
}
