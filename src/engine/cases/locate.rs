//! Finds a step's widget on the page in view: as mapped, as healed before, by similarity, or by asking.

use super::attempt::Attempt;
use super::{PURPOSE, Trying};
use crate::analysis::cues;
use crate::analysis::matching::outcomes::Precedent;
use crate::analysis::matching::places::is_item_page;
use crate::analysis::matching::widgets::{self, Missing, StandIn};
use crate::analysis::vocabulary::Sense;
use crate::engine::guard;
use crate::model::{Part, StateId, WidgetRef};
use crate::reason::{OUR_MARK, Pick};
use crate::screen::{Action, Role, Verb};

/// The most scrolls one way on one page, and the most new widgets tried in place of one.
const MAX_SCROLLS: usize = 12;
const MAX_STAND_INS: usize = 3;

pub enum Found {
    Mapped(usize),
    /// The button has flipped to what the step would make it.
    Done,
    Healed(StandIn),
}

pub struct Sweep<T> {
    pub found: Option<T>,
    pub states: Vec<StateId>,
    /// Both ends of the page were seen.
    pub whole: bool,
}

impl Attempt<'_> {
    /// Scrolls through the page until `look` finds something.
    pub fn sweep<T>(&mut self, mut look: impl FnMut(&Self) -> Option<T>) -> Trying<Sweep<T>> {
        let mut sweep = Sweep { found: look(self), states: vec![self.pilot.state()], whole: true };
        if sweep.found.is_none() && self.pilot.executor.keyboard {
            self.act(Action::bare(Verb::HideKeyboard))?;
            sweep.states.push(self.pilot.state());
            sweep.found = look(self);
        }
        let last = self.knowledge().last_step().map(|step| self.pilot.insight().trail.mark(step.id));
        let at_top = last.is_some_and(|mark| mark.from != mark.to && !mark.returned);
        for verb in [Verb::ScrollDown, Verb::ScrollUp].into_iter().take(if at_top { 1 } else { 2 }) {
            for count in 1..=MAX_SCROLLS {
                let Some(list) = self.screen().main_list().filter(|_| sweep.found.is_none()) else { return Ok(sweep) };
                let Some(step) = self.act(Action::on(verb, list))? else { break };
                let step = &self.knowledge().steps[step];
                let has_ended = step.at_end || step.from == Some(step.to);
                sweep.states.push(step.to);
                sweep.found = look(self);
                sweep.whole &= has_ended || count < MAX_SCROLLS;
                if has_ended {
                    break;
                }
            }
        }
        Ok(sweep)
    }

    /// What needs no search: the widget as it was mapped, or as an earlier case found it.
    pub fn in_view(&self, index: usize) -> Option<Found> {
        let (knowledge, state, step) = (self.knowledge(), self.pilot.state(), self.step(index));
        let target = &step.target;
        let is_at_home = widgets::is_at_home(knowledge, target, state);
        if is_at_home && (step.any || target.label.starts_with(OUR_MARK)) {
            let (rows, screen) = (widgets::like_rows(knowledge, target, state), self.screen());
            let is_own = |row: &&usize| self.typed.iter().any(|(_, text)| screen.widgets[**row].label == *text);
            let like = rows.iter().find(is_own).copied().or_else(|| widgets::same(knowledge, target, state));
            if let Some(row) = like.or(rows.first().copied().filter(|_| step.any || step.part != Part::Goal)) {
                return Some(Found::Mapped(row));
            }
        }
        let is_shared = |widget: &usize| self.screen().widgets[*widget].in_bar || target.role == Role::Tab;
        let is_it = |widget: &usize| is_at_home || step.part == Part::Way || is_shared(widget);
        if let Some(widget) = widgets::same(knowledge, target, state).filter(is_it) {
            return Some(Found::Mapped(widget));
        }
        if is_at_home && widgets::flipped(knowledge, self.pilot.insight(), target, state).is_some() {
            return Some(Found::Done);
        }
        let cached = knowledge.grounding(target)?;
        let widget = widgets::same(knowledge, &cached.now, state)?;
        let healed = StandIn { at: WidgetRef { state, widget }, score: 1.0, reason: cached.reason.clone() };
        (widgets::is_at_home(knowledge, &cached.now, state) || is_shared(&widget)).then_some(Found::Healed(healed))
    }

    /// Looks for an item that only the case names through the page's search field.
    pub fn search_by_typing(&mut self, index: usize) -> Trying<Option<Found>> {
        let target = &self.step(index).target;
        let searches = |it: &crate::screen::Widget| {
            it.role == Role::Input && Sense::Search.within(&format!("{} {} {}", it.label, it.id, self.screen().title))
        };
        let is_item = target.at.is_none() && target.role != Role::Input && !target.label.is_empty();
        let Some(field) = self.screen().widgets.iter().position(searches).filter(|_| is_item) else { return Ok(None) };
        self.act(Action { verb: Verb::Input, widget: Some(field), text: Some(target.label.clone()) })?;
        if self.in_view(index).is_none() {
            self.act(Action::bare(Verb::Enter))?;
        }
        Ok(self.sweep(|it| it.in_view(index))?.found)
    }

    /// What may have taken the widget's place on its own page, the likeliest first.
    pub fn stand_ins(&self, index: usize, states: &[StateId]) -> Vec<StandIn> {
        let (knowledge, insight, target) = (self.knowledge(), self.pilot.insight(), &self.step(index).target);
        let is_shared = target.role == Role::Tab || target.at.is_some_and(|at| knowledge.widget(at).in_bar);
        let is_here = is_shared || states.iter().any(|state| widgets::is_at_home(knowledge, target, *state));
        let Some(at) = target.at.filter(|_| is_here) else { return Vec::new() };
        let precedent = Precedent::of(knowledge, &insight.trail, Some(at), Verb::Tap);
        // Every item's row leads to the same page, so that proves nothing.
        let mut opened = precedent
            .destinations()
            .filter(|to| knowledge.screen(*to).widgets.iter().any(|it| it.label == target.label));
        let is_item = knowledge.widget(at).group.is_some()
            && opened.any(|to| is_item_page(knowledge, &insight.trail, knowledge.page_at(to)));
        let mut found = Missing::new(knowledge, at).relabelled(states);
        found.retain(|it| match it.is_sure() {
            _ if is_item => it.is_plain(),
            true => true,
            false => self.is_worth_a_try(index, it),
        });
        found.truncate(MAX_STAND_INS);
        let (step, state) = (self.step(index), self.pilot.state());
        let is_content = is_item || (knowledge.widget(at).in_list && !knowledge.widget(at).detail.is_empty());
        if step.part == Part::Way && step.clause.is_empty() && is_content {
            let reason = "any row like it leads on".to_owned();
            let row =
                widgets::like_rows(knowledge, target, state).first().map(|widget| WidgetRef { state, widget: *widget });
            found.extend(row.map(|at| StandIn { at, score: 0.0, reason }).filter(|it| self.is_worth_a_try(index, it)));
        }
        found
    }

    /// A stand-in that is in doubt must be harmless, and what it should do must be known.
    pub fn is_worth_a_try(&self, index: usize, stand_in: &StandIn) -> bool {
        let knowledge = self.knowledge();
        let (screen, widget) = (knowledge.screen(stand_in.at.state), knowledge.widget(stand_in.at));
        let precedent = Precedent::of(knowledge, &self.pilot.insight().trail, self.step(index).target.at, Verb::Tap);
        let is_harmless = !cues::takes_away(screen, widget) && guard::risks(screen, widget, &|_| false).is_empty();
        !self.rejected.contains(&widget.key) && (stand_in.is_sure() || (is_harmless && !precedent.is_empty()))
    }

    pub fn ask_for_stand_in(&mut self, index: usize) -> Trying<Option<StandIn>> {
        let (state, step) = (self.pilot.state(), self.step(index));
        let pick = self.pilot.ask(|reasoner, view| reasoner.ground(view, state, step))?.value;
        let is_usable = |pick: &Pick| self.screen().widgets.get(pick.widget).is_some_and(|it| it.role.is_interactive());
        let stand_in = |Pick { widget, reason }| StandIn { at: WidgetRef { state, widget }, score: 1.0, reason };
        Ok(pick.filter(is_usable).map(stand_in))
    }

    /// Scrolls to a widget that was seen on this page.
    pub fn bring_into_view(&mut self, at: WidgetRef) -> Trying<Option<usize>> {
        let key = self.knowledge().widget(at).key.clone();
        let revealed = self.pilot.reveal(at, PURPOSE)?.filter(|widget| self.screen().widgets[*widget].key == key);
        if revealed.is_some() { Ok(revealed) } else { Ok(self.sweep(|it| it.screen().position(&key))?.found) }
    }
}
