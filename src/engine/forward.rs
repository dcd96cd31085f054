//! The forward explorer: untried widgets first, by the shortest path.

use super::Going;
use super::executor::Executor;
use super::frontier::{STOPS, Task, Tier};
use super::pilot::{MAX_HOPS, Pilot};
use crate::analysis::routes::Hop;
use crate::analysis::trail::Place;
use crate::model::{Move, Purpose, Stage, StepId, Strategy, WidgetRef};
use crate::screen::{Action, Role, Verb};

/// This many rounds in a row with nothing new end the run.
const DRY_ROUNDS: usize = 2;
/// The events spent on unpromising tasks before they are left.
const PATIENCE: u64 = 25;
/// How often, in events, the reasoner may ask ahead.
const ASK_EVERY: u64 = 25;

/// Tries everything, then everything again for as long as that finds something.
pub fn run(pilot: &mut Pilot) -> Going {
    pilot.executor.recorder.enter(Stage::Explore)?;
    let mut dry = 0;
    while dry < DRY_ROUNDS {
        let before = pilot.haul();
        let first = pilot.frontier.since == StepId(0);
        // What is taken away cannot unlock anything, so that waits until a round has found nothing.
        pilot.explore(
            if dry > 0 {
                Tier::Drastic
            } else if first {
                Tier::Dull
            } else {
                Tier::Fresh
            },
            u64::MAX,
        )?;
        dry = if pilot.haul() == before { dry + 1 } else { 0 };
        pilot.frontier.since = pilot.knowledge().steps.next_id();
        pilot.forgive();
    }
    pilot.frontier.since = StepId(0);
    Ok(())
}

impl Pilot {
    /// What has been found so far: methods, pages and MSEs.
    pub fn haul(&self) -> (u32, usize, usize) {
        let knowledge = self.knowledge();
        (knowledge.methods, knowledge.pages.len(), knowledge.mses.len())
    }

    /// Methods, or where none are reported, pages and MSEs.
    pub fn yield_so_far(&self) -> f64 {
        let knowledge = self.knowledge();
        if knowledge.methods > 0 {
            knowledge.methods.into()
        } else {
            (3 * knowledge.pages.len() + knowledge.mses.len()) as f64
        }
    }

    /// The events that some work took, and what it gained.
    pub fn measure(&mut self, work: impl FnOnce(&mut Self) -> Going) -> Going<(u64, f64)> {
        let (events, gained) = (self.knowledge().events, self.yield_so_far());
        work(self)?;
        Ok((self.knowledge().events - events, self.yield_so_far() - gained))
    }

    /// Works through the frontier up to a tier, but for the tasks that are much like what has been tried.
    pub fn explore_distinct(&mut self, limit: Tier) -> Going {
        self.forgive();
        self.frontier.skips_similar = true;
        let done = self.explore(limit, u64::MAX);
        self.frontier.skips_similar = false;
        done
    }

    /// Then those too, for as long as they keep finding something.
    pub fn explore_briefly(&mut self, limit: Tier) -> Going {
        self.explore_distinct(limit)?;
        while self.measure(|pilot| pilot.explore(Tier::Similar, pilot.knowledge().events + PATIENCE))?.1 > 0.0 {}
        Ok(())
    }

    /// Works through the frontier up to a tier, or until the session has sent `until` events.
    pub fn explore(&mut self, limit: Tier, until: u64) -> Going {
        self.explore_while(limit, |pilot| pilot.knowledge().events < until)
    }

    pub fn explore_while(&mut self, limit: Tier, goes_on: impl Fn(&Self) -> bool) -> Going {
        let tiers = [Tier::Fresh, Tier::Similar, Tier::Dull, Tier::Removal, Tier::Drastic]
            .into_iter()
            .filter(|tier| *tier <= limit);
        let mut reached = if self.frontier.skips_similar { limit } else { Tier::Fresh };
        let mut hops = 0;
        while goes_on(self) {
            self.recover()?;
            // Once a tier is open it stays open, so that its tasks are done in passing.
            let floor = reached;
            let found = tiers.clone().filter(|tier| *tier >= floor).find_map(|tier| {
                reached = tier;
                self.nearest_task(tier)
            });
            let Some((task, route)) = found else {
                // Another device's next try may open more.
                if self.executor.crew.claims().next().is_none() {
                    break;
                }
                reached = floor;
                self.executor.await_others()?;
                continue;
            };
            let before = self.knowledge().events;
            self.advance(&task, route.first().copied(), &mut hops, Purpose::Explore)?;
            let recomposes = matches!(self.executor.settings.strategy, Strategy::Full | Strategy::Epidroid);
            if recomposes
                && self.executor.settings.reasoning
                && self.knowledge().events / ASK_EVERY > before / ASK_EVERY
            {
                self.ask(|reasoner, view| reasoner.prepare(view))?;
            }
            if !self.frontier.skips_similar {
                reached = reached.min(Tier::Dull);
            }
        }
        self.executor.crew.drop_claim();
        Ok(())
    }

    /// A page that another device is bound for is left to it, for as long as there is work elsewhere.
    fn nearest_task(&self, tier: Tier) -> Option<(Task, Vec<Hop>)> {
        let (crew, here) = (&self.executor.crew, self.here());
        let is_free = |place: Place| Some(place) == here || crew.claims().all(|claim| claim.page != place.page);
        let among = |fits: &dyn Fn(Place) -> bool| {
            self.nearest(|place| fits(place).then(|| self.frontier.next(&self.executor, place, tier))?)
        };
        among(&is_free).or_else(|| crew.claims().next().and_then(|_| among(&|place| !is_free(place))))
    }

    /// Keeps the other devices from a widget, until this one turns to something else.
    pub fn claim(&mut self, at: WidgetRef) {
        let Executor { recorder, crew, .. } = &mut self.executor;
        crew.claim(recorder.knowledge().page_at(at.state), &recorder.knowledge().widget(at).key);
    }

    /// Takes the next hop toward a task, or does it.
    pub fn advance(&mut self, task: &Task, hop: Option<Hop>, hops: &mut usize, purpose: Purpose) -> Going {
        self.claim(task.at);
        match hop {
            Some(hop) if *hops < MAX_HOPS => {
                *hops += 1;
                return self.hop(hop, Purpose::Navigate);
            }
            None if self.perform(task, purpose)?.is_some() => {}
            _ => self.frontier.give_up(self.executor.knowledge(), task),
        }
        *hops = 0;
        Ok(())
    }

    /// The place that a slider has yet to be dragged to in this round.
    fn next_stop(&self, task: &Task) -> u8 {
        let knowledge = self.knowledge();
        let drags = knowledge.graph[task.place.page].edges.get(&Move::new(Verb::Drag, &knowledge.widget(task.at).key));
        STOPS[drags.into_iter().flatten().filter(|step| **step >= self.frontier.since).count() % STOPS.len()]
    }

    /// Does a task at the current place. None if it could not be done as asked.
    pub fn perform(&mut self, task: &Task, purpose: Purpose) -> Going<Option<StepId>> {
        let before = self.executor.finds;
        let values: usize = self.knowledge().mses.iter().map(|it| it.values.len()).sum();
        if task.fill {
            self.fill_form(task.at, purpose)?;
        }
        let found = match purpose {
            Purpose::Explore if self.is_worth_summoning(task) => self.summon(task.at, purpose)?,
            _ => self.reveal(task.at, purpose)?,
        };
        let found = if task.verb == Verb::Enter && !task.fill { self.fill_field(found, purpose)? } else { found };
        let Some(found) = found else { return Ok(None) };
        let same = self.screen().widgets[found].key == self.knowledge().widget(task.at).key;
        let widget = match task.verb {
            Verb::ScrollDown => self.screen().main_list(),
            verb if verb.is_sideways() && self.screen().widgets[found].role != Role::List => {
                self.screen().pager_of(found)
            }
            _ => Some(found),
        };
        let Some(widget) = widget.filter(|widget| same && !self.screen().widgets[*widget].disabled) else {
            return Ok(None);
        };
        let text = (task.verb == Verb::Input).then(|| self.value_for(widget)).transpose()?;
        let action = match task.verb {
            Verb::Drag => Action::drag(widget, self.next_stop(task)),
            verb => Action { verb, widget: Some(widget), text },
        };
        let step = self.executor.act(action, purpose)?;
        if let Some(gamble) = task.gamble {
            let paid = self.executor.finds > before;
            self.executor.crew.winnings.settle(gamble, paid);
        }
        let was_in_vain = self.knowledge().widget(task.at).role != Role::List
            && task.verb.is_sideways()
            && self.knowledge().mses.iter().map(|it| it.values.len()).sum::<usize>() == values;
        if task.verb == Verb::ScrollDown || was_in_vain {
            // The row or the slide may no longer be the last in view, and then this would not count as a move from it.
            self.frontier.give_up(self.executor.knowledge(), task);
        }
        Ok(step)
    }
}
