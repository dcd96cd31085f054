//! What brings each widget into view. Among panes that says more than the page graph does, since a page may be in many states.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap};

use super::routes::{Cost, EVENT};
use super::trail::Trail;
use crate::model::{Id, Knowledge, Lane, PageId, StateId, Step, StepId, WidgetRef};
use crate::screen::Verb;

/// A control, whichever page of its location it is seen on. Those of a dialog are the dialog's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spot(usize);

pub struct Sightings {
    /// The step that first showed it.
    pub born: StepId,
    pub last: WidgetRef,
    /// The steps that used it.
    pub uses: Vec<StepId>,
}

/// How often a use brought a spot that was out of view, and how often it did not.
#[derive(Clone, Copy, Default)]
struct Record {
    hits: u32,
    misses: u32,
    /// The misses since the last hit.
    lately: u32,
}

struct Opener {
    step: StepId,
    brings: BTreeMap<Spot, Record>,
}

/// The first move toward a spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum First {
    InView(usize),
    /// Close the dialog.
    Leave,
    Restart,
    /// Do what this step did.
    Repeat(StepId),
}

/// What the ways cost. None closes one.
pub struct Tolls<'a> {
    /// Whether what is in view now is a starting point.
    pub from_here: bool,
    pub leave: Option<Cost>,
    pub restart: Option<Cost>,
    pub step: &'a dyn Fn(&Step) -> Option<Cost>,
}

#[derive(Default)]
pub struct Openers {
    names: HashMap<(String, Option<PageId>, String), Spot>,
    spots: Vec<Sightings>,
    /// For each state, its controls with their indices.
    shown: HashMap<StateId, Vec<(Spot, usize)>>,
    openers: BTreeMap<Spot, BTreeMap<Verb, Opener>>,
    start: Option<StateId>,
    hosts: HashMap<Lane, StateId>,
    steps: usize,
}

impl Openers {
    /// Takes in the steps since the last call.
    pub fn catch_up(&mut self, knowledge: &Knowledge) {
        for step in knowledge.steps.iter().skip(self.steps) {
            self.add(knowledge, step);
        }
        self.steps = knowledge.steps.len();
    }

    fn add(&mut self, knowledge: &Knowledge, step: &Step) {
        let before: BTreeSet<Spot> = step.from.map(|from| self.see(knowledge, from, step.id)).unwrap_or_default();
        let (after, lane) = (self.see(knowledge, step.to, step.id), knowledge.lane_of(step.id));
        if matches!(step.action.verb, Verb::Restart | Verb::Wipe) {
            self.start = knowledge.page_of(step.to).map(|_| step.to).or(self.start);
            self.hosts.remove(&lane);
        }
        // Closing a dialog only shows again what was beneath it.
        let beneath: BTreeSet<Spot> = self.hosts.get(&lane).map(|host| self.on(*host).collect()).unwrap_or_default();
        if let Some(used) = knowledge.target_of(step).and_then(|at| self.spot(at)) {
            self.spots[used.0].uses.push(step.id);
            let fresh = || Opener { step: step.id, brings: BTreeMap::new() };
            let opener = self.openers.entry(used).or_default().entry(step.action.verb).or_insert_with(fresh);
            let is_sound = |spot: &Spot| after.contains(spot) && step.crash.is_none();
            for (_, record) in opener.brings.iter_mut().filter(|(spot, _)| !before.contains(spot) && !is_sound(spot)) {
                (record.misses, record.lately) = (record.misses + 1, record.lately + 1);
            }
            for spot in after.difference(&before).filter(|spot| is_sound(spot) && !beneath.contains(spot)) {
                let record = opener.brings.entry(*spot).or_default();
                (record.hits, record.lately) = (record.hits + 1, 0);
                opener.step = step.id;
            }
        }
        if knowledge.page_of(step.to).is_some() && !knowledge.screen(step.to).overlay {
            self.hosts.insert(lane, step.to);
        }
    }

    fn see(&mut self, knowledge: &Knowledge, id: StateId, step: StepId) -> BTreeSet<Spot> {
        let (state, Self { names, spots, shown, .. }) = (&knowledge.states[id], self);
        let name_all = || {
            let controls =
                state.screen.widgets.iter().enumerate().filter(|(_, it)| it.role.is_interactive() && !it.fleeting);
            let name = |(widget, control): (usize, &crate::screen::Widget)| {
                let name = (state.location.clone(), state.page.filter(|_| state.screen.overlay), control.key.clone());
                let spot = names.entry(name).or_insert_with(|| {
                    spots.push(Sightings { born: step, last: WidgetRef { state: id, widget }, uses: Vec::new() });
                    Spot(spots.len() - 1)
                });
                (*spot, widget)
            };
            controls.map(name).collect()
        };
        let shown: &Vec<(Spot, usize)> = shown.entry(id).or_insert_with(name_all);
        shown.iter().for_each(|(spot, widget)| spots[spot.0].last = WidgetRef { state: id, widget: *widget });
        shown.iter().map(|(spot, _)| *spot).collect()
    }

    fn on(&self, state: StateId) -> impl Iterator<Item = Spot> {
        self.shown.get(&state).into_iter().flatten().map(|(spot, _)| *spot)
    }

    pub fn spot(&self, at: WidgetRef) -> Option<Spot> {
        self.shown.get(&at.state)?.iter().find(|(_, widget)| *widget == at.widget).map(|(spot, _)| *spot)
    }

    pub fn sightings(&self, spot: Spot) -> &Sightings {
        &self.spots[spot.0]
    }

    /// The controls that a step was the first to show.
    pub fn born_in(&self, step: &Step) -> usize {
        self.on(step.to).filter(|spot| self.spots[spot.0].born == step.id).count()
    }

    /// The spots that can be brought into view, nearest first, each with its cost and the first move toward it.
    pub fn reach(&self, knowledge: &Knowledge, trail: &Trail, tolls: &Tolls) -> Vec<(Spot, Cost, First)> {
        let Some(now) = knowledge.current() else { return Vec::new() };
        let in_view = self.shown.get(&now).filter(|_| tolls.from_here).into_iter().flatten();
        let mut queue: BinaryHeap<_> =
            in_view.map(|(spot, widget)| Reverse((0, First::InView(*widget), *spot))).collect();
        let beneath = self
            .hosts
            .get(&knowledge.focus)
            .copied()
            .filter(|host| *host != now)
            .zip(tolls.leave)
            .map(|(state, cost)| (state, cost, First::Leave));
        let afresh = self.start.zip(tolls.restart).map(|(state, cost)| (state, cost, First::Restart));
        for (state, cost, first) in beneath.into_iter().chain(afresh) {
            queue.extend(self.on(state).map(|spot| Reverse((cost, first, spot))));
        }
        let (mut reached, mut is_reached) = (Vec::new(), vec![false; self.spots.len()]);
        while let Some(Reverse((cost, first, spot))) = queue.pop() {
            if std::mem::replace(&mut is_reached[spot.0], true) {
                continue;
            }
            reached.push((spot, cost, first));
            for opener in
                self.openers.get(&spot).into_iter().flat_map(BTreeMap::values).filter(|it| !it.brings.is_empty())
            {
                let step = &knowledge.steps[opener.step];
                let Some(toll) = (tolls.step)(step) else { continue };
                let types =
                    step.action.verb == Verb::Input || (step.action.verb == Verb::Enter && trail.mark(step.id).filled);
                let first = if matches!(first, First::InView(_)) { First::Repeat(step.id) } else { first };
                let is_trusted = |(_, it): &(&Spot, &Record)| it.misses <= it.hits && it.lately < 2;
                for (next, Record { hits, misses, .. }) in opener.brings.iter().filter(is_trusted) {
                    let doubt = 6 * EVENT * misses / (hits + misses);
                    // Of two ways, the older is the plainer: it has needed less to be open.
                    let age = (step.id.index() * 4 / self.steps.max(1)) as Cost;
                    queue.push(Reverse((
                        cost + toll + EVENT * (1 + 2 * Cost::from(types)) + doubt + age,
                        first,
                        *next,
                    )));
                }
            }
        }
        reached
    }
}
