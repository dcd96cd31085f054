//! Brings back a widget that is gone: one in a menu, a card or an editor that has been closed since.

use std::collections::HashMap;

use super::Going;
use super::frontier::{Gamble, Task};
use super::pilot::Pilot;
use crate::analysis::openers::{First, Spot, Tolls};
use crate::analysis::panes::is_crowded_app;
use crate::analysis::routes::{Cost, EVENT};
use crate::model::{Purpose, Step, WidgetRef};
use crate::screen::{Role, Verb};

/// The most that is spent on bringing one widget back in passing, and on fetching one that a plan needs.
const NEARBY: Cost = 5 * EVENT;
const FAR: Cost = 14 * EVENT;
const MAX_MOVES: usize = 10;

impl Pilot {
    /// Like [`Pilot::reveal`], and among panes it may also press again what made the widget appear. That can change values.
    pub fn summon(&mut self, seen: WidgetRef, purpose: Purpose) -> Going<Option<usize>> {
        let (start, key) = (self.here(), self.knowledge().widget(seen).key.clone());
        if self.is_among_panes() && !self.screen().overlay && self.screen().position(&key).is_none() {
            self.fetch(seen, NEARBY, purpose)?;
        }
        let is_lost = self.here() != start && self.screen().position(&key).is_none();
        if is_lost { Ok(None) } else { self.reveal(seen, purpose) }
    }

    /// The second of two like widgets is not, and neither is one that has been used on another page.
    pub fn is_worth_summoning(&self, task: &Task) -> bool {
        let is_twin = self.knowledge().widget(task.at).key.contains('~');
        !(task.verb.is_scroll() || is_twin || task.gamble == Some(Gamble::SharedPane))
    }

    /// In a crowded app, brings a widget into view on whichever page. Tells whether it did.
    pub fn fetch_from_crowd(&mut self, seen: WidgetRef) -> Going<bool> {
        Ok(is_crowded_app(self.knowledge()) && self.fetch(seen, FAR, Purpose::Navigate)?)
    }

    fn fetch(&mut self, seen: WidgetRef, limit: Cost, purpose: Purpose) -> Going<bool> {
        for _ in 0..MAX_MOVES {
            let reach = self.reach(None);
            let wanted = self.openers.spot(seen);
            match reach.into_iter().find(|(spot, cost, _)| Some(*spot) == wanted && *cost <= limit) {
                Some((_, _, First::InView(_))) => return Ok(true),
                Some((_, _, first)) if self.make_move(first, purpose)? => {}
                _ => break,
            }
        }
        Ok(false)
    }

    /// The widgets that can be brought into view, nearest first.
    pub fn reach(&mut self, restart: Option<Cost>) -> Vec<(Spot, Cost, First)> {
        self.openers.catch_up(self.executor.knowledge());
        let (knowledge, trail) = (self.knowledge(), &self.insight().trail);
        let last = knowledge.latest().take(3);
        let in_vain = last.take_while(|it| it.purpose != Purpose::Explore && it.from == Some(it.to)).count();
        let leave = (in_vain < 3).then_some(EVENT);
        self.openers.reach(
            knowledge,
            trail,
            &Tolls { from_here: true, leave, restart, step: &|step| self.toll_of_opener(step) },
        )
    }

    /// What it costs to bring each widget into view once the app has been started afresh.
    pub fn depths(&mut self) -> HashMap<Spot, Cost> {
        self.openers.catch_up(self.executor.knowledge());
        let tolls = Tolls { from_here: false, leave: None, restart: Some(0), step: &|step| self.toll_of_opener(step) };
        let reach = self.openers.reach(self.knowledge(), &self.insight().trail, &tolls);
        reach.into_iter().map(|(spot, cost, _)| (spot, cost)).collect()
    }

    fn toll_of_opener(&self, step: &Step) -> Option<Cost> {
        let at = self.knowledge().target_of(step)?;
        let verdict = self.frontier.verdict(&self.executor, at);
        if verdict.takes_away || (verdict.risky && self.executor.is_held(at)) || self.executor.is_banned(at) {
            return None;
        }
        let sets_value = matches!(self.knowledge().widget(at).role, Role::Switch | Role::Radio);
        Some(if sets_value { 2 * EVENT } else { 0 })
    }

    /// Takes again those of the steps that only led somewhere. Tells whether each could be taken.
    pub fn retrace(&mut self, steps: &[Step]) -> Going<bool> {
        for step in steps.iter().filter(|step| step.purpose == Purpose::Navigate && !step.action.verb.is_launch()) {
            if self.repeat(step.id, Purpose::Replay)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Tells whether anything was done.
    pub fn make_move(&mut self, first: First, purpose: Purpose) -> Going<bool> {
        let step = match first {
            First::InView(_) => None,
            First::Leave => self.leave(purpose)?,
            // A restart may lose some values and keep others, and a wipe leaves no doubt.
            First::Restart => self.send(if self.executor.can_wipe() { Verb::Wipe } else { Verb::Restart }, purpose)?,
            First::Repeat(step) => self.repeat(step, purpose)?,
        };
        Ok(step.is_some())
    }
}
