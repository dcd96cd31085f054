//! The `full` strategy: cover first by exploring and sweeping, then spend what is left on proof.

use std::collections::{BTreeMap, HashSet};

use super::frontier::Tier;
use super::pilot::Pilot;
use super::plans::{self, Draft, Mishap};
use super::tour::{self, Presses, Stop};
use super::{Going, profile, proof, stabilize};
use crate::analysis::controls::is_one_way;
use crate::analysis::ledger::design::{Designer, Gates};
use crate::analysis::ledger::{Ledger, Sign, Site, World};
use crate::model::*;
use crate::reason::{Answer, CONFIDENT, Impact};
use crate::screen::Verb;

/// A value that could not be set this often is not asked for again.
const MAX_FAILURES: u32 = 2;
/// A site whose effects stay open after this many experiments shows something that no MSE explains.
const MAX_EXPERIMENTS: u32 = 12;
/// Sweeps in a row that may find nothing before the run ends.
const DRY_SWEEPS: usize = 3;
const MAX_COVER_SWEEPS: usize = 3;
/// Exploring is measured over spells of this many events, and goes on for at least this many.
const SPELL: u64 = 60;
const MIN_EXPLORED: u64 = 180;
/// A budget of this many events has room to look around after each press that cannot be undone.
const ROOMY: u64 = 800;
const MAX_DEAD_ENDS: usize = 10;
/// A sweep tests every guess at once, so only the surest few get a plan of their own.
const MAX_GUESSES: usize = 4;

/// What has been tried, beyond what the journal says.
#[derive(Default)]
struct Campaign {
    failures: BTreeMap<(MseId, usize), u32>,
    experiments: BTreeMap<Site, u32>,
    guessed: HashSet<(MseId, usize)>,
    /// The values of each sweep, by MSE.
    swept: Vec<BTreeMap<MseId, u32>>,
}

pub fn run(pilot: &mut Pilot) -> Going {
    let mut campaign = Campaign::default();
    // With no wipe, the only control for a press is the time before it. That takes events, so a short run does without.
    let settings = &pilot.executor.settings;
    pilot.frontier.defers_lasting = !pilot.executor.can_wipe()
        && settings.events.is_none_or(|events| events >= ROOMY)
        && settings.seconds.is_none_or(|seconds| seconds >= 3600);
    campaign.alternate(pilot)?;
    if pilot.frontier.defers_lasting {
        campaign.cover_once(pilot)?;
        campaign.press_one_by_one(pilot)?;
        // The values have yet to be swept with what those presses made.
        campaign.swept.clear();
    }
    campaign.cover(pilot)?;
    // What is taken away can be had again only by a wipe. Without one, it waits for the end of the budget.
    let tier = if pilot.executor.can_wipe() { Tier::Removal } else { Tier::Dull };
    pilot.executor.recorder.enter(Stage::Explore)?;
    pilot.explore_briefly(tier)?;
    campaign.sweep_untouched(pilot)?;
    campaign.prove(pilot)?;
    let mut dry = 0;
    while dry < DRY_SWEEPS {
        let before = (pilot.haul(), confirmed(pilot));
        if !campaign.sweep_pairs(pilot)? {
            break;
        }
        campaign.prove(pilot)?;
        dry = if (pilot.haul(), confirmed(pilot)) == before { dry + 1 } else { 0 };
    }
    pilot.executor.recorder.enter(Stage::Explore)?;
    pilot.forgive();
    pilot.explore(Tier::Removal, u64::MAX)?;
    campaign.prove(pilot)
}

fn confirmed(pilot: &Pilot) -> usize {
    pilot.knowledge().dependencies.iter().filter(|dependency| dependency.status == Status::Confirmed).count()
}

/// Stages 1 and 2 for what is new, and the ledger as it then stands.
fn take_stock(pilot: &mut Pilot) -> Going<Ledger> {
    let settings = pilot.executor.settings.clone();
    let knowledge = pilot.knowledge();
    if knowledge.assessments.len() < knowledge.mses.len()
        || knowledge.stage.is_none_or(|(stage, _)| stage != Stage::Recompose)
    {
        if settings.stabilize {
            stabilize::in_passing(pilot)?;
        }
        pilot.executor.recorder.enter(Stage::Profile)?;
        profile::update(&mut pilot.executor.recorder, &mut pilot.counsel, settings.reasoning)?;
        pilot.executor.recorder.enter(Stage::Recompose)?;
    }
    Ok(proof::update(&mut pilot.executor.recorder, &settings)?)
}

impl Campaign {
    fn stuck(&self) -> HashSet<(MseId, usize)> {
        self.failures.iter().filter(|(_, count)| **count >= MAX_FAILURES).map(|(value, _)| *value).collect()
    }

    /// Explores until nothing is untried, and recomposes in between whenever that has gained more for each event.
    fn alternate(&mut self, pilot: &mut Pilot) -> Going {
        let mut recomposing_pays = None;
        let mut explored = 0;
        loop {
            pilot.executor.recorder.enter(Stage::Explore)?;
            let (events, gain) = pilot.measure(|pilot| pilot.explore(Tier::Fresh, pilot.knowledge().events + SPELL))?;
            if events < SPELL {
                return Ok(());
            }
            explored += events;
            let knowledge = pilot.knowledge();
            // Until it has been measured, it is taken to pay a third of what exploring has.
            let expected = recomposing_pays.unwrap_or(pilot.yield_so_far() / knowledge.events as f64 / 3.0);
            let overdue = recomposing_pays.is_none() && pilot.executor.share_spent() > 0.7;
            if explored >= MIN_EXPLORED && (gain / (events as f64) < expected || overdue) {
                let (events, gain) = pilot.measure(|pilot| self.cover_once(pilot).map(drop))?;
                (recomposing_pays, explored) = (Some(gain / events.max(1) as f64), 0);
            }
        }
    }

    /// After each lasting press, looks at once at the pages that it may have changed.
    fn press_one_by_one(&mut self, pilot: &mut Pilot) -> Going {
        let mut hops = 0;
        while pilot.executor.share_spent() < 0.6 {
            pilot.executor.recorder.enter(Stage::Explore)?;
            pilot.explore(Tier::Fresh, pilot.knowledge().events + SPELL)?;
            pilot.recover()?;
            let known = pilot.knowledge().mses.len();
            let Some((task, route)) = pilot.nearest(|place| pilot.frontier.next(&pilot.executor, place, Tier::Lasting))
            else {
                break;
            };
            pilot.advance(&task, route.first().copied(), &mut hops, Purpose::Explore)?;
            let pressed = pilot.knowledge().mses.iter().skip(known).find(|mse| {
                is_one_way(mse) && mse.trigger.last() == pilot.knowledge().steps.last().map(|step| &step.id)
            });
            let Some((id, cause)) = pressed.map(|mse| (mse.id, plans::setting(mse, 1))) else { continue };
            take_stock(pilot)?;
            let answers = pilot.ask(|reasoner, view| reasoner.infer_impact(view, &[id]))?;
            let impacts: Vec<Impact> = answers.into_iter().flat_map(|answer| answer.value).take(3).collect();
            let mut draft = Draft::guess(cause, &impacts);
            let mut stops: Vec<Stop> =
                draft.targets.iter().flat_map(|page| pilot.stops_on(*page, Presses::Harmless)).collect();
            stops.extend(
                pilot.dead_ends().into_iter().filter(|stop| !draft.targets.contains(&stop.0.page)).take(MAX_DEAD_ENDS),
            );
            draft.targets = tour::pages_of(&stops);
            draft.reason =
                format!("This press cannot be undone, so look for its effects before the next one. {}", draft.reason);
            plans::run(pilot, draft, |pilot| pilot.tour(stops, false).map(|_| None))?;
        }
        pilot.frontier.defers_lasting = false;
        pilot.executor.recorder.enter(Stage::Explore)?;
        pilot.explore(Tier::Fresh, u64::MAX)
    }

    /// Sweeps with everything changed, for as long as that finds code.
    fn cover(&mut self, pilot: &mut Pilot) -> Going {
        for _ in 0..MAX_COVER_SWEEPS {
            let before = pilot.haul();
            if !self.cover_once(pilot)? || (self.swept.len() > 1 && pilot.haul() == before) {
                break;
            }
        }
        Ok(())
    }

    /// Tells whether there was a value that no sweep had had.
    fn cover_once(&mut self, pilot: &mut Pilot) -> Going<bool> {
        take_stock(pilot)?;
        if pilot.knowledge().plans.iter().all(|plan| plan.status == PlanStatus::Proposed) {
            self.guess(pilot)?;
        }
        let ledger = take_stock(pilot)?;
        let wished = self.all_changed(pilot, &ledger);
        let is_new = |(mse, value): (&MseId, &u32)| self.swept.iter().all(|swept| swept.get(mse) != Some(value));
        if !ledger.variables.iter().zip(&wished).any(is_new) {
            return Ok(false);
        }
        let (presses, reason) = match self.swept.len() {
            0 => (Presses::All, "Change every value at once, then look at every page and press its buttons again."),
            _ => (Presses::Quick, "Sweep again with the values that no sweep has had."),
        };
        self.sweep(pilot, &ledger, false, wished, presses, reason).map(|()| true)
    }

    /// For each variable, a value other than its first, and one that no sweep has had if there is any.
    fn all_changed(&self, pilot: &Pilot, ledger: &Ledger) -> World {
        let now = ledger.world_now(pilot.insight());
        let choose = |(id, now): (&MseId, u32)| {
            let mse = &pilot.knowledge().mses[*id];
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

    /// A plan for each value whose likely pages have not been seen under it.
    fn guess(&mut self, pilot: &mut Pilot) -> Going {
        let knowledge = pilot.knowledge();
        let reaching =
            knowledge.queue().into_iter().filter(|it| it.scope.is_some_and(|scope| scope != Scope::IntraPage));
        let mses: Vec<MseId> =
            reaching.map(|it| it.mse).filter(|mse| knowledge.mses[*mse].kind != MseKind::Container).collect();
        if !pilot.executor.settings.reasoning {
            return Ok(());
        }
        let impacts = pilot.ask(|reasoner, view| reasoner.infer_impact(view, &mses))?;
        let mut guesses: Vec<_> = mses.into_iter().zip(impacts).collect();
        let confidence = |answer: &Answer<Vec<Impact>>| answer.value.first().map_or(0.0, |impact| impact.confidence);
        guesses.sort_by(|a, b| confidence(&b.1).total_cmp(&confidence(&a.1)));
        let mut left = MAX_GUESSES;
        for (id, Answer { value: mut impacts, exchange }) in guesses {
            let mse = pilot.knowledge().mses[id].clone();
            let now =
                pilot.insight().values.now(id).filter(|value| *value != 0 && !self.guessed.contains(&(id, *value)));
            let Some(value) = now.or(plans::value_to_try(&mse, |value| !self.guessed.contains(&(id, value)))) else {
                continue;
            };
            let seen_under = |page: PageId| {
                pilot.knowledge().graph[page]
                    .arrivals
                    .iter()
                    .any(|step| pilot.insight().values.at(id, *step) == Some(value))
            };
            impacts.retain(|impact| impact.confidence >= CONFIDENT);
            impacts.truncate(2);
            impacts.retain(|impact| !seen_under(impact.page) && !pilot.stops_on(impact.page, Presses::All).is_empty());
            self.guessed.insert((id, value));
            if impacts.is_empty() || left == 0 {
                continue;
            }
            left -= 1;
            let cause = plans::setting(&mse, value);
            for impact in &impacts {
                plans::suppose(&mut pilot.executor.recorder, (&pilot.counsel, exchange), &cause, impact)?;
            }
            let stops = impacts.iter().flat_map(|impact| pilot.stops_on(impact.page, Presses::All)).collect();
            plans::run(pilot, Draft::guess(cause, &impacts), |pilot| match pilot.ensure(id, value)? {
                Ok(()) => pilot.tour(stops, false).map(|missed| unreached(pilot, &missed)),
                Err(detail) => Ok(Some(Mishap { detail, failed_prefix: Vec::from_iter(pilot.last_miss) })),
            })?;
        }
        Ok(())
    }

    /// A gate that was open when it was first met looks like none, until it is seen shut.
    fn sweep_untouched(&mut self, pilot: &mut Pilot) -> Going {
        let ledger = take_stock(pilot)?;
        let reason = "Put every value back as it was found, to see what goes away.";
        self.sweep(
            pilot,
            &ledger,
            pilot.executor.can_wipe(),
            vec![1; ledger.variables.len()],
            Presses::Harmless,
            reason,
        )?;
        let ledger = take_stock(pilot)?;
        let pages: Vec<PageId> = pilot.knowledge().live_pages().map(|page| page.id).collect();
        let harmless: Vec<Stop> = pages.iter().flat_map(|page| pilot.stops_on(*page, Presses::Harmless)).collect();
        let stops = pages
            .iter()
            .flat_map(|page| pilot.stops_on(*page, Presses::All))
            .filter(|stop| !harmless.contains(stop))
            .collect();
        let reason = "Press the buttons that the app remembers, with the settings still as they were found.";
        let world = ledger.world_now(pilot.insight());
        self.carry_out(
            pilot,
            &ledger,
            Trial { kind: PlanKind::Sweep, wipe: false, world, stops, reason: reason.into() },
        )
    }

    /// Tells whether there was a pair of values left to try.
    fn sweep_pairs(&mut self, pilot: &mut Pilot) -> Going<bool> {
        let ledger = take_stock(pilot)?;
        let gates = Gates::new(pilot.knowledge(), pilot.insight(), &ledger);
        let swept: Vec<World> = self
            .swept
            .iter()
            .map(|it| ledger.variables.iter().map(|mse| it.get(mse).copied().unwrap_or(1)).collect())
            .collect();
        let wipe = pilot.executor.can_wipe();
        let base = if wipe { vec![1; ledger.variables.len()] } else { ledger.world_now(pilot.insight()) };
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
        let base = if wipe { vec![1; wished.len()] } else { ledger.world_now(pilot.insight()) };
        let gates = Gates::new(pilot.knowledge(), pilot.insight(), ledger);
        let world = Designer::new(&gates, &self.stuck(), &|_| true).feasible(&base, wished);
        let stops = pilot.knowledge().live_pages().flat_map(|page| pilot.stops_on(page.id, presses)).collect();
        self.carry_out(pilot, ledger, Trial { kind: PlanKind::Sweep, wipe, world, stops, reason: reason.into() })
    }

    /// Runs the most telling experiment, again and again, until none is worth its events.
    fn prove(&mut self, pilot: &mut Pilot) -> Going {
        loop {
            if !pilot.executor.can_wipe() && pilot.executor.share_spent() > 0.9 {
                pilot.explore_briefly(Tier::Removal)?;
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
            let stops = experiment.sites.iter().flat_map(|(site, widgets)| tour::stops_at(site, widgets)).collect();
            let reason = format!(
                "Tell apart the explanations of what has been seen to change. Open changes: {}; expected to learn: {:.1} bits.",
                experiment.effects, experiment.bits
            );
            self.carry_out(
                pilot,
                &ledger,
                Trial { kind: PlanKind::Control, wipe: experiment.wipe, world: experiment.world, stops, reason },
            )?;
        }
    }

    fn carry_out(&mut self, pilot: &mut Pilot, ledger: &Ledger, trial: Trial) -> Going {
        let Trial { kind, wipe, world, stops, reason } = trial;
        if stops.is_empty() {
            return Ok(());
        }
        let base = if wipe { vec![1; world.len()] } else { ledger.world_now(pilot.insight()) };
        let changes: Vec<usize> =
            (0..world.len()).filter(|index| world[*index] != base[*index] && world[*index] != 0).collect();
        let settings = changes.iter().map(|index| {
            plans::setting(&pilot.knowledge().mses[ledger.variables[*index]], world[*index].trailing_zeros() as usize)
        });
        let draft = Draft { kind, wipe, settings: settings.collect(), targets: tour::pages_of(&stops), reason };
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
            if wipe || restart_loses && watches_code {
                pilot.send(if wipe { Verb::Wipe } else { Verb::Restart }, Purpose::Mutate)?;
            }
            let mishap = self.set_all(pilot, ledger, &world)?;
            if !restart_loses && (watches_code || changes.is_empty()) && !(wipe && changes.is_empty()) {
                pilot.send(Verb::Restart, Purpose::Navigate)?;
            }
            let missed = pilot.tour(stops, kind == PlanKind::Sweep)?;
            Ok(mishap.or(unreached(pilot, &missed).filter(|_| kind == PlanKind::Control)))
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
            let readiness = |(index, (_, before)): &(usize, (_, Vec<usize>))| {
                let mut after = now.clone();
                after[*index] = world[*index];
                let shuts = pending.iter().any(|(other, (_, gates))| {
                    other != index && ledger.are_open(gates, &now) && !ledger.are_open(gates, &after)
                });
                (retried.contains(index), !ledger.are_open(before, &now), shuts)
            };
            let readiness: Vec<_> = pending.iter().map(readiness).collect();
            let ready = |position: &usize| Some(&readiness[*position]) == readiness.iter().min();
            let nearest = pilot
                .nearest(|place| (0..pending.len()).filter(ready).find(|position| pending[*position].1.0 == place));
            let position = nearest.map(|(position, _)| position).or((0..pending.len()).find(ready)).unwrap_or(0);
            let wish = pending.remove(position);
            let (mse, value) = (ledger.variables[wish.0], world[wish.0].trailing_zeros() as usize);
            match pilot.ensure(mse, value)? {
                Ok(()) => drop(self.failures.remove(&(mse, value))),
                // A gate that we do not know of may be among the values still to set.
                Err(_) if !pending.is_empty() && retried.insert(wish.0) => pending.push(wish),
                Err(detail) => {
                    *self.failures.entry((mse, value)).or_default() += 1;
                    mishap = Some(Mishap { detail, failed_prefix: Vec::from_iter(pilot.last_miss) });
                }
            }
        }
        Ok(mishap)
    }
}

/// The values to have, and the stops to make under them.
struct Trial {
    kind: PlanKind,
    wipe: bool,
    world: World,
    stops: Vec<Stop>,
    reason: String,
}

fn unreached(pilot: &Pilot, missed: &[Stop]) -> Option<Mishap> {
    let (place, _) = missed.first()?;
    let detail = format!("{} could not be reached", pilot.knowledge().pages[place.page].title);
    Some(Mishap { detail, failed_prefix: Vec::from_iter(pilot.last_miss) })
}
