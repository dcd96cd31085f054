//! Chooses the values and visits that tell most about all open effects at once.

use std::collections::{BTreeMap, HashSet};

use super::gates::Gates;
use super::{Inquiry, Ledger, Site, World};
use crate::analysis::trail::Place;
use crate::model::{Knowledge, MseId, MseKind, Verdict, WidgetRef};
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
            Some(Target { site, gates: before, inquiries, interests })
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
        for (wipe, base) in bases {
            for start in 0..STARTS + self.targets.len().min(STARTS) {
                let mut world = self.starting_point(base, start, random);
                let score = self.climb(base, &mut world, price, &|world| self.worth(world, price));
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
        self.climb(base, &mut world, PRICES[1], &|world| new_pairs(world) as f64);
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
    fn climb(&self, base: &World, world: &mut World, price: f64, worth: &dyn Fn(&World) -> f64) -> f64 {
        let score = |world: &World| self.cost(base, world).map_or(f64::MIN, |events| worth(world) - events * price);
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

    fn worth(&self, world: &World, price: f64) -> f64 {
        let net = |target: &Target| (self.bits(target, world) - self.trip(target.site.place) * price).max(0.0);
        self.targets.iter().map(net).sum()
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

/// Whether the tester has accepted or rejected what the inquiry would prove.
fn is_judged(knowledge: &Knowledge, ledger: &Ledger, inquiry: &Inquiry) -> bool {
    knowledge.vetted.dependencies.iter().any(|(id, vetting)| {
        let (Some(verdict), dependency) = (vetting.verdict, &knowledge.dependencies[*id]) else { return false };
        let page = knowledge.page_at(dependency.effect.state);
        if page != inquiry.effect.site.place.page && page != inquiry.page(knowledge) {
            return false;
        }
        let is_cause = |index: &usize| dependency.causes.iter().any(|cause| cause.mse == ledger.variables[*index]);
        let mut within = inquiry.explanations.iter().filter(|it| it.variables.iter().all(is_cause));
        let widget = dependency.effect.widget.map(|index| &knowledge.screen(dependency.effect.state).widgets[index]);
        let shows_it =
            inquiry.effect.signs.iter().any(|(_, at)| widget.is_some_and(|it| it.key == knowledge.widget(*at).key));
        // The tester's word settles an accepted widget, however many other explanations fit.
        let is_settled = verdict == Verdict::Accepted && shows_it;
        within.any(|it| is_settled || (it.variables.len() == dependency.causes.len() && it.weight > 0.5))
    })
}

fn surprise(inquiry: &Inquiry, world: &World) -> f64 {
    if inquiry.is_proven() {
        // Any value that held whenever the effect showed could be a second condition.
        let undone = inquiry.bystanders.iter().filter(|index| world[**index] & inquiry.allowed[**index] == 0).count();
        return inquiry.chance(world) * (0.03 * undone as f64).min(0.5);
    }
    let chance = inquiry.chance(world).clamp(1e-9, 1.0 - 1e-9);
    let entropy = -(chance * chance.log2() + (1.0 - chance) * (1.0 - chance).log2());
    let best = &inquiry.explanations[0];
    let undone = best.variables.iter().filter(|index| world[**index] & inquiry.allowed[**index] == 0).count();
    let repetition = match (inquiry.repeated, inquiry.wants_present()) {
        (true, _) if inquiry.controls.is_none() && undone == 1 => best.weight,
        (true, _) => 0.0,
        (false, true) => chance * best.weight.max(0.3),
        (false, false) => (1.0 - chance) * best.weight.max(0.3),
    };
    entropy + 0.8 * repetition
}

/// One more sign of a dependency that is proven already adds little, and so does what is likely to be noise.
fn interest(knowledge: &Knowledge, ledger: &Ledger, inquiry: &Inquiry) -> f64 {
    if inquiry.is_proven() {
        return 1.0;
    }
    let page = inquiry.page(knowledge);
    let proven: Vec<&Inquiry> =
        ledger.inquiries.iter().filter(|it| it.is_proven() && it.page(knowledge) == page).collect();
    let is_known = |variables: &[usize]| {
        proven.iter().any(|it| variables.iter().all(|index| it.explanations[0].variables.contains(index)))
    };
    let known: f64 = inquiry.explanations.iter().filter(|it| is_known(&it.variables)).map(|it| it.weight).sum();
    let is_counterpart = inquiry
        .explanations
        .iter()
        .any(|it| it.variables.len() == 1 && is_known(&it.variables) && inquiry.allowed[it.variables[0]] & 1 == 1);
    let novelty = if is_counterpart { 0.1 } else { (1.0 - known).powi(2) };
    // What is nearly proven is worth finishing.
    let nearness = 1.0 + inquiry.explanations[0].weight;
    // What only several values together explain, and has hardly been seen to come and go, is mostly something else.
    let turns = inquiry.turns();
    let plausible = match inquiry.explanations[0].variables.len() {
        1 => 1.0,
        2 if turns >= 2 || inquiry.explanations[0].weight > 0.3 => 0.7,
        _ => 0.2,
    };
    novelty * (1.0 - inquiry.doubt).max(0.1).sqrt() * nearness * plausible
}
