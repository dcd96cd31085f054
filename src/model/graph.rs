//! The page graph: a multigraph keyed by page, widget and verb, with untried widgets as candidates.

use std::collections::BTreeMap;

use super::{PageId, State, StateId, Step, StepId, Table, WidgetRef};
use crate::screen::{Kind, Verb};

/// An action as it is known on a page, whichever state it is taken in.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    pub verb: Verb,
    /// The widget's key, or empty.
    pub key: String,
}

impl Move {
    pub fn new(verb: Verb, key: &str) -> Self {
        Self { verb, key: key.to_owned() }
    }
}

/// A widget that has been seen on a page.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its rank by first sighting on the page.
    pub order: usize,
    pub first: WidgetRef,
    pub last: WidgetRef,
}

/// One page's part of the graph.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub states: Vec<StateId>,
    /// Interactive widgets by key.
    pub candidates: BTreeMap<String, Candidate>,
    /// Every time that each move was made.
    pub edges: BTreeMap<Move, Vec<StepId>>,
    /// The steps that came here from another page, or from a launch.
    pub arrivals: Vec<StepId>,
    pub summary: String,
    /// The state whose widgets were looked through last.
    latest: Option<StateId>,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    nodes: Vec<Node>,
}

impl std::ops::Index<PageId> for Graph {
    type Output = Node;

    fn index(&self, page: PageId) -> &Node {
        &self.nodes[page.0 as usize - 1]
    }
}

impl Graph {
    pub(super) fn node_mut(&mut self, page: PageId) -> &mut Node {
        let count = self.nodes.len().max(page.0 as usize);
        self.nodes.resize_with(count, Node::default);
        &mut self.nodes[page.0 as usize - 1]
    }

    /// Works some pages out again, after states have moved between them.
    pub(super) fn rebuild(&mut self, pages: &[PageId], states: &Table<StateId, State>, steps: &[Step]) {
        let touches = |state: &State| state.page.is_some_and(|page| pages.contains(&page));
        let mut fresh = Self::default();
        states.iter().filter(|state| touches(state)).for_each(|state| fresh.add_state(state));
        for step in steps {
            let (from, to) = (step.from.map(|from| &states[from]), &states[step.to]);
            if touches(to) || from.is_some_and(touches) {
                fresh.add_step(step, from, to);
            }
        }
        for page in pages {
            let summary = std::mem::take(&mut self.node_mut(*page).summary);
            *self.node_mut(*page) = Node { summary, ..std::mem::take(fresh.node_mut(*page)) };
        }
    }

    pub(super) fn add_state(&mut self, state: &State) {
        if let Some(page) = state.page {
            self.node_mut(page).states.push(state.id);
            self.see(state);
        }
    }

    fn see(&mut self, state: &State) {
        let Some(page) = state.page else { return };
        let Node { candidates, latest, .. } = self.node_mut(page);
        if latest.replace(state.id) == Some(state.id) {
            return;
        }
        for (index, widget) in state.screen.widgets.iter().enumerate() {
            let here = WidgetRef { state: state.id, widget: index };
            if let Some(known) = candidates.get_mut(&widget.key) {
                known.last = here;
            } else if widget.role.is_interactive() && !widget.fleeting && widget.kind != Kind::PickerPart {
                candidates.insert(widget.key.clone(), Candidate { order: candidates.len(), first: here, last: here });
            }
        }
    }

    pub(super) fn add_step(&mut self, step: &Step, from: Option<&State>, to: &State) {
        self.see(to);
        let from = from.filter(|_| !step.action.verb.is_launch());
        if let Some((from, page)) = from.and_then(|from| Some((from, from.page?))) {
            let key = step.action.widget.map_or("", |index| &from.screen.widgets[index].key);
            self.node_mut(page).edges.entry(Move::new(step.action.verb, key)).or_default().push(step.id);
        }
        if let Some(page) = to.page.filter(|page| from.is_none_or(|from| from.page != Some(*page))) {
            self.node_mut(page).arrivals.push(step.id);
        }
    }

    /// The distinct (page, widget, verb) edges that have been taken.
    pub fn transitions(&self) -> usize {
        self.nodes.iter().map(|node| node.edges.len()).sum()
    }
}
