//! Works the widgets that take more than a tap: sliders, pagers and the dials of pickers.

use super::Going;
use super::pilot::Pilot;
use crate::analysis::ledger::is_variable;
use crate::analysis::sight::{self, Presence};
use crate::analysis::{controls, pagers, sliders};
use crate::model::{Move, Mse, MseKind, Purpose, StepId, WidgetRef};
use crate::screen::{Action, Kind, Verb};

/// The most drags in search of one value, swipes in search of one slide, and taps to bring a cell into view.
const MAX_DRAGS: usize = 7;
const MAX_SWIPES: usize = 16;
const MAX_NOTCHES: usize = 3;

impl Pilot {
    /// Drags a slider in view until it shows a number. Returns the last drag.
    pub fn drag_until(&mut self, key: &str, wanted: f64, purpose: Purpose) -> Going<Option<StepId>> {
        let mut last = None;
        for _ in 0..MAX_DRAGS {
            let Some(slider) = self.screen().position(key) else { break };
            let shown = &self.screen().widgets[slider].detail;
            if last.is_some() && sliders::number(shown).is_none_or(|shown| shown == wanted) {
                break;
            }
            let seen = self.readings(key);
            let as_share = (shown.ends_with('%') && seen.is_empty()).then_some(wanted.clamp(0.0, 100.0) as u8);
            let Some(percent) = as_share.or_else(|| sliders::aim(wanted, &seen)) else { break };
            let Some(step) = self.executor.act(Action::drag(slider, percent), purpose)? else { break };
            last = Some(step);
        }
        Ok(last)
    }

    /// The number that the slider last showed at each place that it has been dragged to.
    fn readings(&self, key: &str) -> Vec<(u8, f64)> {
        let knowledge = self.knowledge();
        let drags = self.here().and_then(|here| knowledge.graph[here.page].edges.get(&Move::new(Verb::Drag, key)));
        let mut seen: Vec<(u8, f64)> = Vec::new();
        for step in drags.into_iter().flatten().map(|step| &knowledge.steps[*step]) {
            let shown = knowledge.screen(step.to).widget(key).and_then(|slider| sliders::number(&slider.detail));
            if let Some((place, shown)) = step.action.percent().zip(shown) {
                seen.retain(|(known, _)| *known != place);
                seen.push((place, shown));
            }
        }
        seen
    }

    /// Tells whether there was a way to try.
    pub(super) fn slide_to(&mut self, mse: &Mse, value: usize, slider: usize) -> Going<bool> {
        let (value, key) = (&mse.values[value], self.screen().widgets[slider].key.clone());
        let step = match (value.position, value.reading.as_deref().and_then(sliders::number)) {
            (Some(percent), _) => {
                self.executor.act(Action::drag(slider, percent.clamp(0, 100) as u8), Purpose::Mutate)?
            }
            (None, Some(wanted)) => self.drag_until(&key, wanted, Purpose::Mutate)?,
            (None, None) => None,
        };
        Ok(step.is_some())
    }

    /// Brings a value's cell into view: a wheel is turned towards it, and a clock is turned back to its hours.
    pub(super) fn turn_dial(&mut self, mse: &Mse, value: usize) -> Going {
        let Some(wanted) = mse.values[value].setter.map(|at| self.knowledge().widget(at).key.clone()) else {
            return Ok(());
        };
        for _ in 0..MAX_NOTCHES {
            let mut cells = (0..self.screen().widgets.len()).filter(|it| self.screen().widgets[*it].kind == Kind::Dial);
            let cell = if mse.values[value].position < Some(0) { cells.next() } else { cells.next_back() };
            let Some(cell) = cell.filter(|_| self.screen().position(&wanted).is_none()) else { break };
            self.tap(cell, Purpose::Mutate)?;
        }
        Ok(())
    }

    /// The MSE of a pager that was seen on this page.
    fn pager(&self, at: WidgetRef) -> Option<&Mse> {
        let knowledge = self.knowledge();
        let ids = self.insight().controls.set_by(knowledge.page_of(at.state)?, &knowledge.widget(at).key);
        ids.iter().map(|id| &knowledge.mses[*id]).find(|mse| mse.kind == MseKind::Pager)
    }

    /// What every slide has, such as a Next, is still to be used on the slide where it was seen.
    pub(super) fn is_on_another_slide(&self, seen: WidgetRef, found: Presence) -> bool {
        let (knowledge, widget) = (self.knowledge(), self.knowledge().widget(seen));
        let follows_slide = widget.slides || pagers::is_next_button(knowledge.screen(seen.state), widget);
        let is_aside = || sight::is_aside(knowledge, &self.insight().trail, seen, self.state());
        found == Presence::Aside || (matches!(found, Presence::At(_)) && follows_slide && is_aside())
    }

    /// Swipes until the slide on which a widget was seen is in view.
    pub(super) fn turn_to(&mut self, seen: WidgetRef, purpose: Purpose) -> Going {
        let Some(widget) = pagers::host(self.knowledge().screen(seen.state), seen.widget) else { return Ok(()) };
        let pager = WidgetRef { state: seen.state, widget };
        let position = |pilot: &Self, state| {
            let mse = pilot.pager(pager)?;
            mse.values[pagers::read(pilot.knowledge(), mse, state)?].position
        };
        let (wanted, now) = (position(self, seen.state), position(self, self.state()));
        let is_behind = wanted.is_some() && (now.is_none() || wanted < now);
        let mut ways = [Verb::ScrollRight, Verb::ScrollLeft];
        ways.rotate_left(usize::from(is_behind));
        let (start, mut swipes) = (self.here(), 0..MAX_SWIPES);
        for verb in ways {
            loop {
                let is_away = pagers::is_turned_away(self.knowledge().screen(seen.state), seen.widget, self.screen());
                // What is not on its own slide is nowhere.
                let is_there = self.knowledge().widget(pager).kind == Kind::Pager
                    && wanted.is_some()
                    && wanted == position(self, self.state());
                if !is_away || is_there || self.here() != start || swipes.next().is_none() {
                    return Ok(());
                }
                if !self.turn_once(pager, verb, purpose, wanted > position(self, self.state()))? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Tells whether it moved. With `goes_on`, a pager that ignores swipes is turned by its Next.
    fn turn_once(&mut self, pager: WidgetRef, verb: Verb, purpose: Purpose, goes_on: bool) -> Going<bool> {
        let before = self.state();
        let Some(list) = self.screen().position(&self.knowledge().widget(pager).key) else { return Ok(false) };
        self.executor.act(Action::on(verb, list), purpose)?;
        let screen = self.screen();
        let next = screen.widgets.iter().position(|widget| pagers::is_next_button(screen, widget));
        if let Some(next) = next.filter(|_| goes_on && verb == Verb::ScrollRight && self.state() == before) {
            self.tap(next, purpose)?;
        }
        Ok(self.state() != before)
    }

    /// The pagers of this page that a look may go through, since the app does not keep their place.
    pub(super) fn pagers_to_leaf(&self, page: crate::model::PageId) -> Vec<Mse> {
        let (knowledge, insight) = (self.knowledge(), self.insight());
        let mses = insight.controls.on_page(page).iter().map(|id| &knowledge.mses[*id]);
        let is_free = |mse: &&Mse| !is_variable(knowledge, insight, mse) && self.executor.may_change(mse.id);
        // One that goes on and on is content.
        mses.filter(|mse| mse.kind == MseKind::Pager && !pagers::is_full(knowledge, mse))
            .filter(is_free)
            .cloned()
            .collect()
    }

    /// Goes on to the last known slide of each such pager in view.
    pub(super) fn leaf_through(&mut self, purpose: Purpose) -> Going {
        for mse in self.here().map(|here| self.pagers_to_leaf(here.page)).unwrap_or_default() {
            let shown = controls::read(self.knowledge(), &self.insight().trail, &mse, self.state());
            let last = mse.values.iter().max_by_key(|value| value.position).and_then(|value| value.sign);
            if let Some(last) = last.filter(|_| shown.is_some()) {
                self.turn_to(last, purpose)?;
            }
        }
        Ok(())
    }
}
