//! Cheapest ways between places, with Back and a restart as edges like any other.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::trail::{Place, Trail};
use crate::model::{Knowledge, Move, StepId};
use crate::screen::Verb;

/// Costs are in tenths of an event.
pub type Cost = u32;
pub const EVENT: Cost = 10;
/// One event, but a slow one.
const RESTART: Cost = 16;
/// An edge is judged by this many of its latest outcomes.
const RECENT: usize = 6;
const STATES_READ: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Back,
    Restart,
    /// Do what this step did.
    Repeat(StepId),
}

#[derive(Clone, Copy, Debug)]
pub struct Hop {
    pub way: Way,
    pub to: Place,
}

pub struct Router<'a> {
    pub knowledge: &'a Knowledge,
    pub trail: &'a Trail,
    /// What a move costs beyond its events, or None if it may not be used.
    pub toll: &'a dyn Fn(Place, &Move) -> Option<Cost>,
}

/// The last hop to a place, and where it started. A restart starts anywhere.
type Via = (Option<Place>, Way);

/// Places in order of cost. It searches only as far as it is read.
pub struct Search<'a> {
    router: Router<'a>,
    queue: BinaryHeap<Reverse<(Cost, Place)>>,
    best: HashMap<Place, (Cost, Option<Via>)>,
}

impl<'a> Router<'a> {
    pub fn starting_here(self) -> Search<'a> {
        let stack: Vec<Place> = self.trail.here().map(|_| self.trail.stack().collect()).unwrap_or_default();
        let mut search = Search { router: self, queue: BinaryHeap::new(), best: HashMap::new() };
        if let Some(here) = stack.first() {
            search.offer(*here, 0, None);
        }
        let back = Move::new(Verb::Back, "");
        let mut cost = 0;
        for pair in stack.windows(2) {
            let Some(toll) = (search.router.toll)(pair[0], &back) else { break };
            cost += EVENT + toll;
            search.offer(pair[1], cost, Some((Some(pair[0]), Way::Back)));
        }
        search.offer_restart();
        search
    }

    pub fn starting_afresh(self) -> Search<'a> {
        let mut search = Search { router: self, queue: BinaryHeap::new(), best: HashMap::new() };
        search.offer_restart();
        search
    }

    /// Where each move from a place has led lately, and at what cost.
    fn edges(&self, from: Place) -> Vec<(Place, Cost, StepId)> {
        let (knowledge, trail) = (self.knowledge, self.trail);
        let mut edges = Vec::new();
        for (action, steps) in &knowledge.graph[from.page].edges {
            if matches!(action.verb, Verb::Back | Verb::HideKeyboard | Verb::Other | Verb::ScrollDown | Verb::ScrollUp)
            {
                continue;
            }
            let mut recent: Vec<StepId> =
                steps.iter().rev().copied().filter(|step| trail.mark(*step).from == Some(from)).take(RECENT).collect();
            let mut doubt = 0;
            if recent.is_empty() {
                // Another item's page has the same buttons, but rows of its own.
                let is_row = |step: &StepId| {
                    knowledge.target_of(&knowledge.steps[*step]).is_some_and(|at| knowledge.widget(at).group.is_some())
                };
                let mut states = knowledge.graph[from.page]
                    .states
                    .iter()
                    .take(STATES_READ)
                    .filter(|state| trail.place_of(**state) == Some(from));
                let was_here = states.any(|state| knowledge.screen(*state).position(&action.key).is_some());
                let is_shared = |step: &StepId| was_here || knowledge.pages[from.page].overlay || !is_row(step);
                recent.extend(steps.last().copied().filter(is_shared));
                doubt = EVENT;
            }
            let lead = |step: &StepId| {
                trail.destination(knowledge, *step, from).filter(|_| knowledge.steps[*step].crash.is_none())
            };
            let mut toll = None;
            for (age, step) in recent.iter().enumerate() {
                let mark = trail.mark(*step);
                let Some(to) = lead(step).filter(|_| mark.from != mark.to && !mark.returned) else { continue };
                if recent[..age].iter().any(|newer| lead(newer) == Some(to) && !trail.mark(*newer).returned) {
                    continue;
                }
                let Some(toll) = *toll.get_or_insert_with(|| (self.toll)(from, action)) else { break };
                let misses = recent.iter().filter(|other| lead(other) != Some(to)).count();
                let scrolled = knowledge
                    .target_of(&knowledge.steps[*step])
                    .is_some_and(|at| knowledge.widget(at).in_list && !trail.at_top(at.state));
                let events = 1 + Cost::from(scrolled) + 2 * Cost::from(mark.filled || action.verb == Verb::Input);
                edges.push((
                    to,
                    events * EVENT + doubt + toll + (4 * EVENT * misses as Cost) / recent.len() as Cost,
                    *step,
                ));
            }
        }
        // A tab leads to the same page from every other.
        let node = &knowledge.graph[from.page];
        for (key, candidate) in &node.candidates {
            let Some(step) = trail.used_on_any_tab(knowledge, candidate.first) else { continue };
            let action = Move::new(Verb::Tap, key);
            let to =
                trail.mark(step).to.filter(|to| !knowledge.pages[to.page].overlay && !node.edges.contains_key(&action));
            if let Some((to, toll)) = to.and_then(|to| Some((to, (self.toll)(from, &action)?))) {
                edges.push((to, EVENT + 1 + toll, step));
            }
        }
        edges
    }
}

impl Search<'_> {
    fn offer_restart(&mut self) {
        if let Some(start) = self.router.trail.start() {
            let toll = (self.router.toll)(start, &Move::new(Verb::Restart, "")).unwrap_or(0);
            self.offer(start, RESTART + toll, Some((None, Way::Restart)));
        }
    }

    fn offer(&mut self, place: Place, cost: Cost, via: Option<Via>) {
        if self.best.get(&place).is_none_or(|(known, _)| cost < *known) {
            self.best.insert(place, (cost, via));
            self.queue.push(Reverse((cost, place)));
        }
    }

    /// The way to a place that the search has given.
    pub fn route(&self, goal: Place) -> Vec<Hop> {
        let mut hops = Vec::new();
        let mut at = Some(goal);
        while let Some((to, (from, way))) = at.and_then(|place| Some((place, self.best.get(&place)?.1?))) {
            hops.push(Hop { way, to });
            at = from;
        }
        hops.reverse();
        hops
    }
}

impl Iterator for Search<'_> {
    type Item = (Place, Cost);

    fn next(&mut self) -> Option<(Place, Cost)> {
        let (cost, place) = loop {
            let Reverse((cost, place)) = self.queue.pop()?;
            if self.best.get(&place).is_some_and(|(best, _)| *best == cost) {
                break (cost, place);
            }
        };
        for (to, price, step) in self.router.edges(place) {
            self.offer(to, cost + price, Some((Some(place), Way::Repeat(step))));
        }
        Some((place, cost))
    }
}
