//! The cheapest ways between pages on a fresh app.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};
use std::rc::Rc;

use super::atlas::{Atlas, Lead, SpotId, TargetId};
use super::leads::outcome;
use crate::analysis::cues;
use crate::analysis::routes::{Cost, EVENT};
use crate::analysis::trail::Trail;
use crate::analysis::vocabulary::Sense;
use crate::screen::Role;

/// Bounds the memory that the searches of a large suite keep.
const MAX_TREES: usize = 256;

#[derive(Clone, Copy)]
pub struct Link {
    pub target: TargetId,
    pub to: SpotId,
    cost: Cost,
}

/// For each page that can be reached, its cost and the last link.
type Tree = HashMap<SpotId, (Cost, Option<Link>)>;

pub struct Paths {
    links: Vec<Vec<Link>>,
    trees: RefCell<HashMap<SpotId, Rc<Tree>>>,
}

impl Paths {
    pub fn new(atlas: &Atlas, trail: &Trail) -> Self {
        let mut links = vec![Vec::new(); atlas.spots.len()];
        let first_steps = |to: SpotId| atlas.knowledge.graph[crate::model::Id::from_index(to)].arrivals.first();
        for (id, target) in atlas.targets.iter().enumerate() {
            let widget = atlas.widget(id);
            let screen = atlas.knowledge.screen(target.at.state);
            let is_risky = [Sense::Paying, Sense::Account, Sense::Sending].iter().any(|it| it.leads(&widget.label));
            let is_closed = cues::is_way_back(widget) || cues::takes_away(screen, widget);
            let outcomes = target.steps.iter().map(|step| outcome(atlas, trail, target.spot, *step));
            let opened = outcomes.chain([target.lead]).filter_map(|lead| match lead {
                Lead::Opens(to) if to != target.spot && !is_closed => Some(to),
                _ => None,
            });
            for to in opened.collect::<BTreeSet<_>>() {
                let found_from = first_steps(to).and_then(|step| atlas.spot_of(atlas.knowledge.steps[*step].from?));
                let tolls = [
                    (target.lead != Lead::Opens(to), 30),
                    (target.late, 40),
                    (target.follows_typing, 30),
                    (target.revealer.is_some(), 12),
                    (target.submits, 25),
                    (is_risky, 20),
                    (matches!(target.role, Role::Switch | Role::Radio), 20),
                    (target.steps.is_empty(), 1),
                    // A list that leads to a known page may have been filled by the explorer.
                    (found_from != Some(target.spot), if target.item { 12 } else { 2 }),
                ];
                let toll: Cost = tolls.iter().filter(|(applies, _)| *applies).map(|(_, toll)| toll).sum();
                links[target.spot].push(Link { target: id, to, cost: EVENT + toll });
            }
        }
        Self { links, trees: RefCell::default() }
    }

    fn tree(&self, from: SpotId) -> Rc<Tree> {
        let mut trees = self.trees.borrow_mut();
        if trees.len() >= MAX_TREES {
            trees.clear();
        }
        trees.entry(from).or_insert_with(|| Rc::new(self.search(from))).clone()
    }

    fn search(&self, from: SpotId) -> Tree {
        let mut tree = Tree::from([(from, (0, None))]);
        let mut queue = BinaryHeap::from([Reverse((0, from))]);
        while let Some(Reverse((cost, spot))) = queue.pop() {
            for link in &self.links[spot] {
                if tree.get(&link.to).is_none_or(|(known, _)| cost + link.cost < *known) {
                    tree.insert(link.to, (cost + link.cost, Some(*link)));
                    queue.push(Reverse((cost + link.cost, link.to)));
                }
            }
        }
        tree
    }

    pub fn cost(&self, from: SpotId, to: SpotId) -> Option<Cost> {
        self.tree(from).get(&to).map(|(cost, _)| *cost)
    }

    pub fn route(&self, atlas: &Atlas, from: SpotId, to: SpotId) -> Vec<Link> {
        let tree = self.tree(from);
        let last = |spot: SpotId| tree.get(&spot).and_then(|(_, link)| *link);
        let mut route: Vec<Link> =
            std::iter::successors(last(to), |link| last(atlas.targets[link.target].spot)).collect();
        route.reverse();
        route
    }

    pub fn neighbours(&self, from: SpotId) -> impl Iterator<Item = SpotId> {
        self.links[from].iter().map(|link| link.to)
    }
}
