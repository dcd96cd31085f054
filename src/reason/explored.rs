//! The graph as exploration left it. Running cases adds to a session, and must not change the questions about it.

use crate::model::{Knowledge, PageId, Purpose, StateId, Step, WidgetRef};
use crate::screen::Verb;

#[derive(Clone, Copy)]
pub struct Explored<'a> {
    pub knowledge: &'a Knowledge,
    /// How many of each count.
    steps: usize,
    states: usize,
}

impl<'a> Explored<'a> {
    pub fn of(knowledge: &'a Knowledge) -> Self {
        let explores = |step: &Step| !matches!(step.purpose, Purpose::Case | Purpose::Navigate | Purpose::Recover);
        let steps = knowledge.steps.iter();
        let last_explored = steps.clone().rposition(explores).unwrap_or(0);
        let first_of_cases = steps.skip(last_explored).find(|step| step.purpose == Purpose::Case);
        match first_of_cases.filter(|_| last_explored > 0) {
            Some(step) => {
                let steps = step.id.0 as usize - 1;
                let states = knowledge.progress.get(steps.saturating_sub(1)).map_or(0, |progress| progress.states);
                Self { knowledge, steps, states }
            }
            None => Self { knowledge, steps: usize::MAX, states: usize::MAX },
        }
    }

    fn has(self, state: StateId) -> bool {
        state.0 as usize <= self.states
    }

    pub fn pages(self) -> impl Iterator<Item = PageId> + 'a {
        self.knowledge.live_pages().map(|page| page.id).filter(move |page| !self.states(*page).is_empty())
    }

    pub fn states(self, page: PageId) -> &'a [StateId] {
        let states = &self.knowledge.graph[page].states;
        &states[..states.partition_point(|state| self.has(*state))]
    }

    /// The interactive widgets, tried or not, in the order that they were seen.
    pub fn widgets(self, page: PageId) -> Vec<WidgetRef> {
        let mut seen: Vec<_> = self.knowledge.graph[page].candidates.values().collect();
        seen.sort_by_key(|candidate| candidate.order);
        seen.into_iter().map(|candidate| candidate.first).filter(|at| self.has(at.state)).collect()
    }

    /// For each edge that uses a widget, the first step that took it.
    pub fn interactions(self, page: PageId) -> impl Iterator<Item = &'a Step> {
        let edges = self.knowledge.graph[page].edges.iter();
        let uses = edges.filter(|(edge, _)| matches!(edge.verb, Verb::Tap | Verb::LongPress | Verb::Input));
        let firsts = uses.filter_map(|(_, steps)| steps.first()).filter(move |step| step.0 as usize <= self.steps);
        firsts.map(move |step| &self.knowledge.steps[*step]).filter(|step| step.action.widget.is_some())
    }
}
