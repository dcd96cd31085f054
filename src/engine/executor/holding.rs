//! Puts the guard before each action, with the team's rules and what the tester has allowed.

use std::cell::LazyCell;

use super::Executor;
use crate::analysis::cues;
use crate::analysis::setup::situated;
use crate::analysis::vocabulary::Sense;
use crate::engine::{Going, guard};
use crate::model::*;
use crate::screen::{Action, Role, Verb};

/// How many openings of a dialog that is not in view are looked at.
const RECENT_OPENINGS: usize = 8;
/// In characters. Hints, names and addresses are shorter.
const LONG_TEXT: usize = 80;

impl Executor {
    /// Whether the guard would stop a tap on this widget.
    pub fn is_held(&self, at: WidgetRef) -> bool {
        self.risk(at).is_some()
            && !self.held_record(at).is_some_and(|held| held.allowed && self.gate.is_meant_by(held.id))
    }

    /// Whether the tester has been told so.
    pub fn held_record(&self, at: WidgetRef) -> Option<&Held> {
        self.recorder.held_at(at)
    }

    pub fn risk(&self, at: WidgetRef) -> Option<(Risk, String)> {
        let (knowledge, rules) = (self.knowledge(), &self.playbook.rules);
        let (screen, widget, it) = (knowledge.screen(at.state), knowledge.widget(at), situated(knowledge, at));
        // A page that is denied can still be read and left.
        let only_moves = || widget.role == Role::List || widget.role == Role::Tab || cues::is_way_back(widget);
        if let Some(rule) = rules.deny.iter().find(|rule| rule.fits(it) && !(rule.names_only_a_page() && only_moves()))
        {
            return Some((Risk::Denied, format!("the project denies {rule}")));
        }
        if rules.allow.iter().any(|rule| rule.fits(it)) {
            return None;
        }
        let is_for_ours = LazyCell::new(|| self.was_opened_for_ours(at.state));
        let mut risks = guard::risks(screen, widget, &|text| self.ours.names(text) || *is_for_ours);
        if self.would_lose_text(at) {
            risks.push((
                Risk::Deleting,
                format!("typing would replace \"{}\"", String::from_iter(widget.detail.chars().take(30))),
            ));
        }
        let consent = self.consent.as_ref().filter(|(key, _)| *key == self.knowledge().widget(at).key);
        let is_asked_for = |risk| consent.is_some_and(|(_, risks)| risks.contains(risk));
        risks.iter().find(|(risk, _)| !self.settings.allow.contains(risk) && !is_asked_for(risk)).cloned()
    }

    /// A long text is somebody's work, and one beyond ASCII may not be typed back: an emoji even reads as `..`.
    fn would_lose_text(&self, at: WidgetRef) -> bool {
        let (knowledge, field) = (self.knowledge(), self.knowledge().widget(at));
        let text = &field.detail;
        let is_hard_to_type = || (!text.is_ascii() || text.contains("..")) && text != knowledge.label(at);
        field.role == Role::Input
            && !(field.password || self.testing || self.has_leave_to_wipe())
            && (text.chars().count() > LONG_TEXT || is_hard_to_type())
            && self.typing.iter().all(|step| knowledge.steps[*step].action.text.as_ref() != Some(text))
    }

    /// A dialog looks the same for every item, so only the one in view can be known to be about ours.
    fn was_opened_for_ours(&self, state: StateId) -> bool {
        let (knowledge, trail) = (self.knowledge(), &self.recorder.insight.trail);
        let Some(page) = knowledge.page_of(state).filter(|page| knowledge.pages[*page].overlay) else { return false };
        let mut arrivals = knowledge.graph[page].arrivals.iter().rev().filter(|step| knowledge.is_own(**step));
        let is_in_view = self.state.and_then(|now| knowledge.page_of(now)) == Some(page);
        let considered = if is_in_view { 1 } else { RECENT_OPENINGS };
        arrivals.by_ref().take(considered).any(|step| self.ours.opened(knowledge, trail, *step))
    }

    /// In a chat or a comment box, Enter does what a button beside the field does.
    fn send_button(&self, enter: &Action) -> Option<WidgetRef> {
        let (state, widgets) = (self.state?, &self.live.widgets);
        let field = enter.widget.or_else(|| widgets.iter().position(|it| it.focused && it.role == Role::Input))?;
        let name = format!("{} {}", self.knowledge().label(WidgetRef { state, widget: field }), widgets[field].id);
        let buttons = (0..widgets.len()).filter(|it| widgets[*it].group.is_none() && !widgets[*it].in_bar);
        let sends =
            |at: &WidgetRef| self.risk(*at).is_some_and(|(risk, _)| matches!(risk, Risk::Sending | Risk::Paying));
        buttons.map(|widget| WidgetRef { state, widget }).find(sends).filter(|_| !Sense::Search.within(&name))
    }

    /// The widget for whose sake the guard stops an action. Enter may send the form.
    pub(super) fn held_by(&self, action: &Action) -> Option<WidgetRef> {
        let at = |widget| self.state.map(|state| WidgetRef { state, widget });
        let is_denied = |at: &WidgetRef| self.risk(*at).is_some_and(|(risk, _)| risk == Risk::Denied);
        let target = match action.verb {
            Verb::Tap | Verb::LongPress | Verb::Drag | Verb::Input => at(action.widget?),
            Verb::Enter => cues::confirm_button(&self.live)
                .and_then(at)
                .filter(|it| self.is_held(*it))
                .or_else(|| self.send_button(action)),
            _ => at(action.widget?).filter(is_denied),
        };
        target.filter(|at| self.is_held(*at))
    }

    pub(super) fn hold(&mut self, at: WidgetRef) -> Going {
        let Some((risk, reason)) = self.risk(at).filter(|_| self.held_record(at).is_none()) else { return Ok(()) };
        let id = self.knowledge().held.next_id();
        Ok(self.recorder.emit(Record::Held(Held { id, at, risk, reason, allowed: false }))?)
    }

    /// Tells whether the tester has let a held action through.
    pub fn record_allowances(&mut self) -> Going<bool> {
        let mut ids = std::mem::take(&mut self.gate.allowed);
        ids.retain(|id| self.knowledge().held.has(*id));
        for id in &ids {
            let held = Held { allowed: true, ..self.knowledge().held[*id].clone() };
            self.recorder.emit(Record::Held(held))?;
        }
        Ok(!ids.is_empty())
    }
}
