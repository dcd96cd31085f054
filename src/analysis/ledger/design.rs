//! Chooses the values and visits that tell most about all open effects at once.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Inquiry, Ledger, Sign, Site, World};
use crate::analysis::Insight;
use crate::analysis::routes::{EVENT, Router, Way};
use crate::analysis::trail::Place;
use crate::model::{Knowledge, Move, MseId, MseKind, PageId, WidgetRef};
use crate::screen::Verb;

/// An event is worth spending for this many bits.
const BITS_PER_EVENT: f64 = 0.02;
/// A site is left out when a visit would tell less.
const WORTHWHILE: f64 = 0.12;
const STARTS: usize = 3;
const MAX_OPEN: usize = 120;

pub struct Experiment {
    pub wipe: bool,
    pub world: World,
    /// Each with the widgets to look for or to press.
    pub sites: Vec<(Site, Vec<WidgetRef>)>,
    pub effects: usize,
    pub bits: f64,
}

/// What must be open on the way to each place and widget, as indices of inquiries.
pub struct Gates<'a> {
    knowledge: &'a Knowledge,
    insight: &'a Insight,
    ledger: &'a Ledger,
    of_widget: HashMap<(PageId, &'a str), Vec<usize>>,
    of_place: HashMap<Place, Vec<usize>>,
    depth: HashMap<Place, f64>,
}

impl<'a> Gates<'a> {
    pub fn new(knowledge: &'a Knowledge, insight: &'a Insight, ledger: &'a Ledger) -> Self {
        let mut of_widget: HashMap<(PageId, &str), Vec<usize>> = HashMap::new();
        for (index, inquiry) in ledger.inquiries.iter().enumerate() {
            let site = &inquiry.effect.site;
            let gating = inquiry.effect.signs.iter().filter_map(|(sign, _)| match (sign, &site.action) {
                (Sign::Widget(key), _) => Some(key.as_str()),
                (Sign::Works, Some(action)) => Some(action.key.as_str()),
                // Of the pages that a press leads to, the one to call open is the one that needs a change.
                (Sign::Leads(Some(page)), Some(action)) if *page != site.place.page && needs_change(inquiry) => {
                    Some(action.key.as_str())
                }
                _ => None,
            });
            gating
                .filter(|_| !inquiry.own && inquiry.doubt < 0.9)
                .for_each(|key| of_widget.entry((site.place.page, key)).or_default().push(index));
        }
        let toll = |place: Place, action: &Move| {
            Some(if of_widget.contains_key(&(place.page, action.key.as_str())) { 10 * EVENT } else { 0 })
        };
        let mut search = Router { knowledge, trail: &insight.trail, toll: &toll }.starting_afresh();
        let (mut of_place, mut depth) = (HashMap::new(), HashMap::new());
        while let Some((place, _)) = search.next() {
            let route = search.route(place);
            let gates = route.windows(2).filter_map(|pair| {
                let Way::Repeat(step) = pair[1].way else { return None };
                let (_, action) = knowledge.move_of(&knowledge.steps[step])?;
                of_widget.get(&(pair[0].to.page, action.key.as_str())).cloned()
            });
            of_place.insert(place, gates.flatten().collect());
            depth.insert(place, route.len() as f64);
        }
        Self { knowledge, insight, ledger, of_widget, of_place, depth }
    }

    /// None when no way there is known.
    pub fn before(&self, place: Place, key: Option<&str>) -> Option<Vec<usize>> {
        let own = key.and_then(|key| self.of_widget.get(&(place.page, key))).into_iter().flatten();
        Some(self.of_place.get(&place)?.iter().chain(own).copied().collect())
    }

    /// Where a value is set, and the gates before that.
    pub fn before_setting(&self, mse: MseId, value: usize) -> Option<(Place, Vec<usize>)> {
        let mse = &self.knowledge.mses[mse];
        let setter = mse.values.get(value)?.setter?;
        let place = self.insight.trail.place_of_use(self.knowledge, mse, setter)?;
        Some((place, self.before(place, Some(&self.knowledge.widget(setter).key))?))
    }
}

fn needs_change(inquiry: &Inquiry) -> bool {
    inquiry.explanations[0].variables.iter().any(|index| inquiry.allowed[*index] & 1 == 0)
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
}

impl<'a> Designer<'a> {
    /// `stuck` values cannot be set, and `spent` sites are not worth another visit.
    pub fn new(gates: &'a Gates<'a>, stuck: &HashSet<(MseId, usize)>, spent: &dyn Fn(&Site) -> bool) -> Self {
        let setter = |mse: MseId, value: usize| {
            let (place, before) = gates.before_setting(mse, value).filter(|_| !stuck.contains(&(mse, value)))?;
            let events = if gates.knowledge.mses[mse].kind == MseKind::Form { 4.0 } else { 1.3 };
            Some(Setter { place, gates: before, events })
        };
        let values =
            |mse: &MseId| (0..gates.knowledge.mses[*mse].values.len()).map(|value| setter(*mse, value)).collect();
        let mut open: BTreeMap<&Site, Vec<&Inquiry>> = BTreeMap::new();
        for inquiry in gates
            .ledger
            .inquiries
            .iter()
            .filter(|it| !it.own && (!it.is_proven() || !it.bystanders.is_empty()) && !spent(&it.effect.site))
            .take(MAX_OPEN)
        {
            open.entry(&inquiry.effect.site).or_default().push(inquiry);
        }
        let targets = open.into_iter().filter_map(|(site, inquiries)| {
            let key = site.action.as_ref().filter(|action| action.verb == Verb::Tap).map(|action| action.key.as_str());
            let mut before = gates.before(site.place, key)?;
            // A press whose outcome is the question need not lead anywhere.
            before.retain(|gate| gates.ledger.inquiries[*gate].effect.site != *site);
            let interests = inquiries.iter().map(|inquiry| interest(gates.knowledge, gates.ledger, inquiry)).collect();
            Some(Target { site, gates: before, inquiries, interests })
        });
        Self { gates, setters: gates.ledger.variables.iter().map(values).collect(), targets: targets.collect() }
    }

    /// The best experiment, if any is worth its events.
    pub fn design(&self, now: &World, can_wipe: bool, random: &mut fastrand::Rng) -> Option<Experiment> {
        let fresh: World = vec![1; now.len()];
        let bases = [(false, now)].into_iter().chain(can_wipe.then_some((true, &fresh)));
        let mut best: Option<(f64, bool, World)> = None;
        for (wipe, base) in bases {
            for start in 0..STARTS + self.targets.len().min(STARTS) {
                let mut world = self.starting_point(base, start, random);
                let score = self.climb(base, &mut world, &|world| self.worth(world));
                if best.as_ref().is_none_or(|(top, ..)| score > *top) {
                    best = Some((score, wipe, world));
                }
            }
        }
        let (_, wipe, world) = best?;
        let visited: Vec<(&Target, f64)> =
            self.targets.iter().map(|it| (it, self.bits(it, &world))).filter(|it| it.1 > 0.0).collect();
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
            (0..world.len()).map(|a| (0..=a).filter(|b| !together(a, *b, world)).count()).sum::<usize>()
        };
        let mut world = base.clone();
        // The search is cubic, so a very large app gets one pass of single values instead.
        let worth = |world: &World| {
            if world.len() <= 150 {
                new_pairs(world)
            } else {
                (0..world.len()).filter(|a| !together(*a, *a, world)).count()
            }
        };
        self.climb(base, &mut world, &|world| worth(world) as f64);
        let pairs = worth(&world);
        (world, pairs)
    }

    /// Drops the wishes that cannot be met from `base`.
    pub fn feasible(&self, base: &World, mut world: World) -> World {
        while let Some(index) = (0..world.len()).find(|index| self.price(base, &world, *index).is_none()) {
            world[index] = base[index];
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
            for (value, setters) in world.iter_mut().zip(&self.setters).filter(|(_, setters)| !setters.is_empty()) {
                *value = 1 << random.usize(..setters.len());
            }
        }
        self.feasible(base, world)
    }

    /// Changes one value at a time for as long as that pays, and returns what the result is worth.
    fn climb(&self, base: &World, world: &mut World, worth: &dyn Fn(&World) -> f64) -> f64 {
        let score =
            |world: &World| self.cost(base, world).map_or(f64::MIN, |events| worth(world) - events * BITS_PER_EVENT);
        let mut top = score(world);
        for _ in 0..6 {
            let before = top;
            for index in 0..world.len() {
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
    fn price(&self, base: &World, world: &World, index: usize) -> Option<Option<&Setter>> {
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
        for index in 0..world.len() {
            if let Some(setter) = self.price(base, world, index)? {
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
        1.0 + self.gates.depth.get(&place).copied().unwrap_or(4.0) / 2.0
    }

    fn worth(&self, world: &World) -> f64 {
        let net = |target: &Target| (self.bits(target, world) - self.trip(target.site.place) * BITS_PER_EVENT).max(0.0);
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
        Some(top + (0.3 * (sum - top)).min(1.0)).filter(|bits| *bits >= WORTHWHILE).unwrap_or(0.0)
    }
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
    novelty * (1.0 - inquiry.doubt).max(0.1).sqrt() * (1.0 + inquiry.explanations[0].weight)
}
