//! Chooses the values and visits that tell most about all open effects at once.

use std::collections::{BTreeMap, HashSet};

use super::gates::Gates;
use super::interest::{interest, is_judged, surprise};
use super::{Inquiry, Site, World};
use crate::analysis::trail::Place;
use crate::model::{MseId, MseKind, WidgetRef};
use crate::screen::Verb;

/// The bits that an event must bring.
const PRICES: [f64; 2] = [0.045, 0.015];
/// A site is left out when a visit would tell less.
const WORTHWHILE: f64 = 0.12;
const STARTS: usize = 3;
/// One experiment is about this many effects at most, and varies this many values: the search is quadratic in each.
const MAX_OPEN: usize = 120;
const MAX_VARIED: usize = 100;

pub struct Experiment {
    pub wipe: bool,
    pub world: World,
    /// Each with the widgets to look for or to press.
    pub sites: Vec<(Site, Vec<WidgetRef>)>,
    pub effects: usize,
    pub bits: f64,
}

struct Setter {
    place: Place,
    gates: Vec<usize>,
    events: f64,
}

struct Target<'a> {
    site: &'a Site,
    gates: Vec<usize>,
    inquiries: Vec<&'a Inquiry>,
    /// How much each matters.
    interests: Vec<f64>,
    /// By variable, whether a visit's worth depends on it.
    reads: Vec<bool>,
}

/// The worth of each target under the values that were last weighed. A climb changes few of them at a time.
struct Appraisal {
    world: World,
    nets: Vec<f64>,
}

pub struct Designer<'a> {
    gates: &'a Gates<'a>,
    /// By variable and value.
    setters: Vec<Vec<Option<Setter>>>,
    targets: Vec<Target<'a>>,
    /// The variables that an experiment may change.
    varied: Vec<usize>,
}

impl<'a> Designer<'a> {
    /// `stuck` values cannot be set, and `spent` sites are not worth another visit.
    pub fn new(gates: &'a Gates<'a>, stuck: &HashSet<(MseId, usize)>, spent: &dyn Fn(&Site) -> bool) -> Self {
        let is_settable = |mse: MseId, value: usize| !stuck.contains(&(mse, value)) && gates.knowledge.may_vary(mse);
        let setter = |mse: MseId, value: usize| {
            let (place, before) = gates.before_setting(mse, value).filter(|_| is_settable(mse, value))?;
            let events = match gates.knowledge.mses[mse].kind {
                MseKind::Form => 4.0,
                MseKind::Picker | MseKind::Pager => 2.5,
                _ => 1.3,
            };
            Some(Setter { place, gates: before, events })
        };
        let values =
            |mse: &MseId| (0..gates.knowledge.mses[*mse].values.len()).map(|value| setter(*mse, value)).collect();
        let mut open: BTreeMap<&Site, Vec<&Inquiry>> = BTreeMap::new();
        let is_open =
            |it: &&Inquiry| !it.own && (!it.is_proven() || !it.bystanders.is_empty()) && !spent(&it.effect.site);
        let mut inquiries: Vec<&Inquiry> = gates.ledger.inquiries.iter().filter(is_open).collect();
        inquiries.retain(|inquiry| gates.knowledge.is_within(inquiry.effect.site.place.page));
        inquiries.retain(|inquiry| inquiry.lane == gates.knowledge.focus);
        inquiries.retain(|inquiry| !is_judged(gates.knowledge, gates.ledger, inquiry));
        inquiries.sort_by_key(|inquiry| inquiry.is_proven());
        let mut suspicion = vec![0.0; gates.ledger.variables.len()];
        for inquiry in inquiries.into_iter().take(MAX_OPEN) {
            open.entry(&inquiry.effect.site).or_default().push(inquiry);
            for explanation in &inquiry.explanations {
                explanation.variables.iter().for_each(|index| suspicion[*index] += explanation.weight);
            }
        }
        let mut varied: Vec<usize> = (0..suspicion.len()).collect();
        varied.sort_by(|a, b| f64::total_cmp(&suspicion[*b], &suspicion[*a]));
        varied.truncate(MAX_VARIED);
        varied.sort_unstable();
        let targets = open.into_iter().filter_map(|(site, inquiries)| {
            let key = site.action.as_ref().filter(|action| action.verb == Verb::Tap).map(|action| action.key.as_str());
            let mut before = gates.before(site.place, key)?;
            // A press whose outcome is the question need not lead anywhere.
            before.retain(|gate| gates.ledger.inquiries[*gate].effect.site != *site);
            let interests = inquiries.iter().map(|inquiry| interest(gates.knowledge, gates.ledger, inquiry)).collect();
            let mut reads = vec![false; gates.ledger.variables.len()];
            for inquiry in before.iter().map(|gate| &gates.ledger.inquiries[*gate]).chain(inquiries.iter().copied()) {
                let suspects = inquiry.explanations.iter().flat_map(|it| &it.variables);
                suspects.chain(&inquiry.bystanders).for_each(|index| reads[*index] = true);
            }
            Some(Target { site, gates: before, inquiries, interests, reads })
        });
        Self { gates, setters: gates.ledger.variables.iter().map(values).collect(), targets: targets.collect(), varied }
    }

    /// The best experiment. What pays well for its events comes first, and then what pays at all.
    pub fn design(&self, now: &World, can_wipe: bool, random: &mut fastrand::Rng) -> Option<Experiment> {
        PRICES.into_iter().find_map(|price| self.design_at(price, now, can_wipe, random))
    }

    fn design_at(&self, price: f64, now: &World, can_wipe: bool, random: &mut fastrand::Rng) -> Option<Experiment> {
        let fresh: World = vec![1; now.len()];
        let bases = [(false, now)].into_iter().chain(can_wipe.then_some((true, &fresh)));
        let mut best: Option<(f64, bool, World)> = None;
        let nets = self.targets.iter().map(|target| self.net(target, now, price)).collect();
        let mut last = Appraisal { world: now.clone(), nets };
        for (wipe, base) in bases {
            for start in 0..STARTS + self.targets.len().min(STARTS) {
                let mut world = self.starting_point(base, start, random);
                let score = self.climb(base, &mut world, price, |world| self.worth(world, price, &mut last));
                if best.as_ref().is_none_or(|(top, ..)| score > *top) {
                    best = Some((score, wipe, world));
                }
            }
        }
        let (_, wipe, world) = best?;
        let visited: Vec<(&Target, f64)> = self
            .targets
            .iter()
            .map(|it| (it, self.bits(it, &world)))
            .filter(|(it, bits)| *bits > self.trip(it.site.place) * price)
            .collect();
        let witnesses = |target: &Target| target.inquiries.iter().map(|it| it.effect.signs[0].1).collect();
        (!visited.is_empty()).then(|| Experiment {
            wipe,
            sites: visited.iter().map(|(target, _)| (target.site.clone(), witnesses(target))).collect(),
            effects: visited.iter().map(|(target, _)| target.inquiries.len()).sum(),
            bits: visited.iter().map(|it| it.1).sum(),
            world,
        })
    }

    /// The values that bring together most pairs of values that no earlier sweep had.
    pub fn cover_pairs(&self, base: &World, swept: &[World]) -> (World, usize) {
        let together = |a: usize, b: usize, world: &World| {
            swept.iter().any(|old| old.get(a) == world.get(a) && old.get(b) == world.get(b))
        };
        let new_pairs = |world: &World| {
            let with_earlier = |(count, a): (usize, &usize)| {
                self.varied[..=count].iter().filter(|b| !together(*a, **b, world)).count()
            };
            self.varied.iter().enumerate().map(with_earlier).sum::<usize>()
        };
        let mut world = base.clone();
        self.climb(base, &mut world, PRICES[1], |world| new_pairs(world) as f64);
        let pairs = new_pairs(&world);
        (world, pairs)
    }

    /// Drops the wishes that cannot be met from `base`.
    pub fn feasible(&self, base: &World, mut world: World) -> World {
        let mut dropped = true;
        while std::mem::take(&mut dropped) {
            for index in 0..world.len() {
                if self.setter(base, &world, index).is_none() {
                    (world[index], dropped) = (base[index], true);
                }
            }
        }
        world
    }

    /// The base itself, random halves of the changes, or the values under which one of the effects was seen.
    fn starting_point(&self, base: &World, start: usize, random: &mut fastrand::Rng) -> World {
        let mut world = base.clone();
        if start >= STARTS {
            let target = &self.targets[random.usize(..self.targets.len())];
            let gating = target.gates.iter().map(|gate| &self.gates.ledger.inquiries[*gate]);
            let mut pending: Vec<&Inquiry> =
                gating.chain([target.inquiries[random.usize(..target.inquiries.len())]]).collect();
            // The causes of a cause's own gates are needed too.
            for _ in 0..64 {
                let Some(inquiry) = pending.pop() else { break };
                for index in inquiry.explanations.iter().take(40).flat_map(|it| &it.variables) {
                    let allowed = inquiry.allowed[*index];
                    if allowed != 0 && world[*index] & allowed == 0 {
                        world[*index] = 1 << allowed.trailing_zeros();
                        let setter =
                            self.setters[*index].get(allowed.trailing_zeros() as usize).and_then(Option::as_ref);
                        pending.extend(
                            setter.into_iter().flat_map(|it| &it.gates).map(|gate| &self.gates.ledger.inquiries[*gate]),
                        );
                    }
                }
            }
        } else if start > 0 {
            for index in &self.varied {
                world[*index] = 1 << random.usize(..self.setters[*index].len());
            }
        }
        self.feasible(base, world)
    }

    /// Changes one value at a time for as long as that pays, and returns what the result is worth.
    fn climb(&self, base: &World, world: &mut World, price: f64, mut worth: impl FnMut(&World) -> f64) -> f64 {
        let mut score = |world: &World| self.cost(base, world).map_or(f64::MIN, |events| worth(world) - events * price);
        let mut top = score(world);
        for _ in 0..6 {
            let before = top;
            for index in self.varied.iter().copied() {
                for value in (0..self.setters[index].len()).map(|value| 1 << value).chain([base[index]]) {
                    let old = std::mem::replace(&mut world[index], value);
                    match Some(old != value).filter(|changed| *changed).map(|_| score(world)) {
                        Some(new) if new > top + 1e-9 => top = new,
                        _ => world[index] = old,
                    }
                }
            }
            if top <= before {
                break;
            }
        }
        top
    }

    /// The setter that a variable needs, if any. None when it cannot be given its value.
    fn setter(&self, base: &World, world: &World, index: usize) -> Option<Option<&Setter>> {
        if world[index] == base[index] {
            return Some(None);
        }
        let setter = self.setters[index].get(world[index].trailing_zeros() as usize)?.as_ref()?;
        let open_by_then = || {
            let mut before = world.clone();
            before[index] = base[index];
            self.gates.ledger.are_open(&setter.gates, &before)
        };
        (self.gates.ledger.are_open(&setter.gates, base) || open_by_then()).then_some(Some(setter))
    }

    fn cost(&self, base: &World, world: &World) -> Option<f64> {
        let mut places: Vec<Place> = Vec::new();
        let mut events = 0.0;
        for index in (0..world.len()).filter(|index| world[*index] != base[*index]) {
            if let Some(setter) = self.setter(base, world, index)? {
                events += setter.events;
                if !places.contains(&setter.place) {
                    places.push(setter.place);
                    events += self.trip(setter.place);
                }
            }
        }
        Some(events)
    }

    fn trip(&self, place: Place) -> f64 {
        1.0 + self.gates.route(place).map_or(4.0, |route| route.len() as f64) / 2.0
    }

    fn worth(&self, world: &World, price: f64, last: &mut Appraisal) -> f64 {
        let changed = Vec::from_iter((0..world.len()).filter(|index| world[*index] != last.world[*index]));
        for (target, net) in self.targets.iter().zip(&mut last.nets) {
            if changed.iter().any(|index| target.reads[*index]) {
                *net = self.net(target, world, price);
            }
        }
        last.world.clone_from(world);
        last.nets.iter().sum()
    }

    fn net(&self, target: &Target, world: &World, price: f64) -> f64 {
        (self.bits(target, world) - self.trip(target.site.place) * price).max(0.0)
    }

    /// What a visit would tell. Effects at one site mostly share a cause, so the rest count for less than the first.
    fn bits(&self, target: &Target, world: &World) -> f64 {
        if !self.gates.ledger.are_open(&target.gates, world) {
            return 0.0;
        }
        let (top, sum) = target
            .inquiries
            .iter()
            .zip(&target.interests)
            .map(|(it, interest)| interest * surprise(it, world))
            .fold((0.0, 0.0), |(top, sum), bits| (bits.max(top), sum + bits));
        Some(top + 0.5 * (sum - top)).filter(|bits| *bits >= WORTHWHILE).unwrap_or(0.0)
    }
}
