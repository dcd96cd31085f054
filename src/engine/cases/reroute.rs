//! Gets one step done, by another way or another widget if need be.

use super::attempt::Attempt;
use super::locate::Found;
use super::perform::Performed;
use super::{Stop, Trying, failed};
use crate::analysis::matching::places::is_item_page;
use crate::analysis::matching::widgets;
use crate::analysis::trail::Place;
use crate::model::{CaseVerdict, Gesture, Part, Selector, WidgetRef};
use crate::screen::Verb;

/// A search starts again from a page that it was for, and after a stand-in that was not it.
const MAX_SEARCHES: usize = 3;

impl Attempt<'_> {
    /// Does the step, or a later one that it only leads to. Returns how many steps are then done.
    pub fn advance(&mut self, index: usize) -> Trying<usize> {
        let step = self.step(index);
        if step.target.at.is_none() && step.target.label.is_empty() && !step.any
            || matches!(step.action, Gesture::Scroll | Gesture::Swipe | Gesture::Back | Gesture::Enter)
        {
            return self.perform_bare(index).map(|()| index + 1);
        }
        if step.part == Part::Finish && !self.has_come_up(index) {
            return Ok(index + 1);
        }
        if self.pilot.here().is_none() {
            self.pilot.recover()?;
        }
        if let Some(done) = self.try_in_view(index)? {
            return Ok(done);
        }
        if step.part != Part::Finish
            && self.close_overlay(index)?
            && let Some(done) = self.try_in_view(index)?
        {
            return Ok(done);
        }
        if let Some(done) = self.try_on_page(index)? {
            return Ok(done);
        }
        let last = self.last_led_to(index);
        match self.step(last).part {
            _ if step.part == Part::Finish => Ok(index + 1),
            Part::Setup if self.is_believed_done(last) => Ok(self.end_of_setup(last)),
            part => match self.try_elsewhere(index, last)? {
                Some(done) => Ok(done),
                // If the case needs it, its goal will fail.
                None if part == Part::Setup && self.step(last).because.is_some() => Ok(self.end_of_setup(last)),
                None if part == Part::Setup => {
                    let reason = format!("{} is for a precondition, and its widget was not found.", self.name(index));
                    Err(Stop::Verdict(CaseVerdict::Blocked, reason))
                }
                None => failed(format!(
                    "{} could not be done: it is not on {}, and a search of the app did not find it.",
                    self.name(index),
                    step.target.page
                )),
            },
        }
    }

    fn has_come_up(&self, index: usize) -> bool {
        let target = &self.step(index).target;
        widgets::same(self.knowledge(), target, self.pilot.state()).is_some()
            || (target.at.is_some() && widgets::is_at_home(self.knowledge(), target, self.pilot.state()))
    }

    /// The step that a run of `Way` steps is for. An expectation on the way must not be passed by.
    fn last_led_to(&self, index: usize) -> usize {
        let mapping = &self.case.mapping;
        let ends = |at: &usize| {
            let next = mapping.steps.get(at + 1).filter(|_| mapping.steps[*at].part == Part::Way);
            next.is_none_or(|next| {
                next.part != Part::Way && (next.target.label.is_empty() || next.part == Part::Finish)
            }) || mapping.expectations.iter().any(|it| it.after == at + 1)
        };
        (index..mapping.steps.len()).find(ends).unwrap_or(index)
    }

    fn end_of_setup(&self, index: usize) -> usize {
        let (steps, first) = (&self.case.mapping.steps, self.step(index));
        let belongs = |at: &usize| {
            matches!(steps[*at].part, Part::Setup | Part::Finish) && steps[*at].target.page == first.target.page
        };
        (index + 1..steps.len()).find(|at| !belongs(at)).unwrap_or(steps.len())
    }

    /// A sign-in page is out of reach because we are signed in.
    fn is_believed_done(&self, index: usize) -> bool {
        let (knowledge, insight) = (self.knowledge(), self.pilot.insight());
        let mut targets = (index..self.end_of_setup(index)).filter_map(|at| self.step(at).target.at);
        targets.any(|at| {
            let key = &knowledge.widget(at).key;
            insight.controls.set_by(knowledge.page_at(at.state), key).iter().any(|mse| {
                let held = insight.values.now(*mse).filter(|value| *value > 0);
                let setter = held.and_then(|value| knowledge.mses[*mse].values.get(value)?.setter);
                setter.is_some_and(|setter| knowledge.widget(setter).key == *key)
            })
        })
    }

    fn try_found(&mut self, index: usize, found: Found) -> Trying<Option<usize>> {
        Ok(matches!(self.perform(index, found)?, Performed::Done).then_some(index + 1))
    }

    /// The step, or else the furthest that it leads to whose page this is already.
    fn try_in_view(&mut self, index: usize) -> Trying<Option<usize>> {
        if let Some(found) = self.in_view(index) {
            return self.try_found(index, found);
        }
        let is_here = |later: &usize| self.is_on_page_of(*later) && !self.is_on_page_of(index);
        Ok((index + 1..=self.last_led_to(index)).rev().find(is_here))
    }

    pub fn is_on_page_of(&self, index: usize) -> bool {
        let target = &self.step(index).target;
        target.at.is_some()
            && widgets::is_at_home(self.knowledge(), target, self.pilot.state())
            && self.pilot.here().is_some_and(|here| self.may_use(here))
    }

    fn try_on_page(&mut self, index: usize) -> Trying<Option<usize>> {
        let sweep = self.sweep(|it| it.in_view(index))?;
        if let Some(found) = sweep.found {
            return self.try_found(index, found);
        }
        if let Some(found) = self.search_by_typing(index)? {
            return self.try_found(index, found);
        }
        let page = self.pilot.here();
        // A widget that is folded away, or behind a filter.
        if let Some(at) =
            self.step(index).target.at.filter(|at| self.knowledge().page_of(at.state) == page.map(|it| it.page))
        {
            self.pilot.reveal(at, super::PURPOSE)?;
            if let Some(found) = self.in_view(index) {
                return self.try_found(index, found);
            }
        }
        let has_moved = self
            .knowledge()
            .grounding(&self.step(index).target)
            .is_some_and(|known| !widgets::is_at_home(self.knowledge(), &known.now, self.pilot.state()));
        if has_moved {
            return Ok(None);
        }
        for stand_in in self.stand_ins(index, &sweep.states) {
            if self.pilot.here() == page && self.try_found(index, Found::Healed(stand_in))?.is_some() {
                return Ok(Some(index + 1));
            }
        }
        match self.is_on_page_of(index) || self.step(index).target.at.is_none() {
            true => self.ask_for_stand_in(index)?.map_or(Ok(None), |it| self.try_found(index, Found::Healed(it))),
            false => Ok(None),
        }
    }

    /// By the ways that the graph knows, and then by a search of the app.
    fn try_elsewhere(&mut self, index: usize, last: usize) -> Trying<Option<usize>> {
        for later in (index..=last).rev() {
            let target = &self.step(later).target;
            let known = self.knowledge().grounding(target).and_then(|known| known.now.at);
            let own = target.at.filter(|_| later == last && !self.is_on_page_of(later));
            if let Some(at) = known.or(own.filter(|_| later == index))
                && self.go_to(at)?
                && let Some(found) = self.sweep(|it| it.in_view(later))?.found
                && let Some(done) = self.try_found(later, found)?
            {
                return Ok(Some(done));
            }
        }
        let mut first = index;
        for _ in 0..MAX_SEARCHES {
            let Some((later, found)) = self.search(first, last)? else { break };
            let rejected = self.rejected.len();
            let done = match found {
                Some(found) => self.try_found(later, found)?,
                None => self.try_on_page(later)?,
            };
            if done.is_some() {
                return Ok(done.inspect(|_| self.note_detour(index, later)));
            }
            if later == first && rejected == self.rejected.len() {
                break;
            }
            first = later;
        }
        let own = self.step(last).target.at.filter(|_| last > first);
        if own.map_or(Ok(false), |at| self.go_to(at))? {
            return Ok(self.try_on_page(last)?.inspect(|_| self.note_detour(index, last)));
        }
        Ok(None)
    }

    /// A way that is gone is worth showing, and the other way worth keeping, even if the widget is as it was.
    fn note_detour(&mut self, missing: usize, reached: usize) {
        let knowledge = self.knowledge();
        let pressed = knowledge.latest().filter(|it| matches!(it.action.verb, Verb::Tap | Verb::Input));
        let target = &self.step(reached).target;
        let at =
            pressed.take(2).filter_map(|it| knowledge.target_of(it)).find(|at| knowledge.label(*at) == target.label);
        if missing < reached && self.run.healings.iter().all(|it| it.step != reached) {
            let Selector { label, page, .. } = &self.step(missing).target;
            let reason = format!("\"{label}\" is gone from {page}, and another way leads here");
            self.heal(reached, at.or(target.at), reason);
        }
    }

    fn go_to(&mut self, at: WidgetRef) -> Trying<bool> {
        let (knowledge, trail) = (self.knowledge(), &self.pilot.insight().trail);
        let Some(seen) = trail.place_of(at.state) else { return Ok(false) };
        let is_of_items = is_item_page(knowledge, trail, seen.page);
        let subject = self.item.filter(|_| is_of_items).map(|item| item.subject);
        let subject = subject.or(Some(seen.subject).filter(|_| is_of_items && !knowledge.pages[seen.page].overlay));
        self.go(|place| place.page == seen.page && subject.is_none_or(|subject| subject == place.subject))
    }

    pub fn may_use(&self, place: Place) -> bool {
        let is_of_items = || is_item_page(self.knowledge(), &self.pilot.insight().trail, place.page);
        self.item.is_none_or(|item| item.subject == place.subject || !is_of_items())
    }
}
