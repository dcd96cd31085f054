//! Dependencies that one step gives away: what it typed or brought shows on another page.
//!
//! A crowded app has too many values for sweeps to tell apart, and so each lead gets a trial of its own.

use std::collections::{BTreeSet, HashSet};

use super::{Insight, controls, cues};
use crate::model::{Effect, Knowledge, Mse, MseKind, Setting, StateId, Step, StepId};
use crate::screen::text::words;
use crate::screen::{Role, Screen, Verb, Widget};

/// The effect is looked for in this many steps after its cause.
const HORIZON: usize = 200;
/// A step that brings more widgets than this has opened something.
const MAX_BROUGHT: usize = 6;

/// The surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clue {
    /// The typed text shows where its field does not.
    Echo,
    /// What came with the value stays when its control has gone.
    Widget,
    /// The typed text shows on a page that has its field too.
    NearEcho,
}

pub struct Lead {
    pub cause: Setting,
    pub effect: Effect,
    pub clue: Clue,
    /// The step that set the cause, and the one that showed the effect.
    pub set: StepId,
    pub seen: StepId,
}

/// At most one for each value.
pub fn find(knowledge: &Knowledge, insight: &Insight) -> Vec<Lead> {
    let (mut leads, mut served) = (Vec::new(), BTreeSet::new());
    let mut typed = HashSet::new();
    for step in knowledge.steps.iter() {
        typed.extend(step.action.text.as_deref().filter(|text| step.action.verb == Verb::Input && is_telling(text)));
        if let Some((mse, value)) =
            set_by(knowledge, insight, step).filter(|(mse, value)| !served.contains(&(mse.id, *value)))
        {
            let host = knowledge.back_from(step.id).skip(1).map(|it| it.to).find(|to| !knowledge.screen(*to).overlay);
            let lead = Cause { knowledge, insight, step, mse, value }.follow(&typed, host);
            served.extend(lead.as_ref().map(|_| (mse.id, value)));
            leads.extend(lead);
        }
    }
    leads
}

/// A word or a number alone may be on any page.
fn is_telling(text: &str) -> bool {
    text.chars().count() >= 5 && text.contains(char::is_alphabetic) && !text.chars().all(char::is_alphabetic)
}

fn set_by<'k>(knowledge: &'k Knowledge, insight: &Insight, step: &Step) -> Option<(&'k Mse, usize)> {
    let widget = knowledge.widget(knowledge.target_of(step).filter(|_| step.crash.is_none())?);
    let key = controls::key_of(step.action.verb, widget);
    let mse = insight.controls.find(knowledge, &insight.trail, insight.trail.mark(step.id).from?, &key)?;
    let value = insight.values.at(mse.id, step.id).filter(|value| *value != 0)?;
    let is_only_shown = matches!(mse.kind, MseKind::Expandable | MseKind::Container | MseKind::Pager);
    let is_search = mse.kind == MseKind::Input && cues::is_search(widget);
    // A field with no name is known only by its place among others, and may not be found again.
    let is_nameless = mse.kind == MseKind::Input && widget.id.is_empty() && widget.label.is_empty();
    (!is_only_shown && !is_search && !is_nameless).then_some((mse, value))
}

/// Whether the step opened a page, and can be counted on to do so again.
pub fn is_door(knowledge: &Knowledge, insight: &Insight, step: &Step) -> bool {
    let Some(at) = knowledge.target_of(step).filter(|_| step.action.verb == Verb::Tap && step.crash.is_none()) else {
        return false;
    };
    let (mark, widget) = (insight.trail.mark(step.id), knowledge.widget(at));
    let closes = knowledge.screen(at.state).overlay && mark.returned;
    let acts =
        cues::is_confirm(widget) || cues::is_way_back(widget) || cues::takes_away(knowledge.screen(at.state), widget);
    let moves = mark.to.is_some() && knowledge.page_of(at.state) != knowledge.page_of(step.to);
    moves && matches!(widget.role, Role::Button | Role::Tab) && !closes && !acts && !insight.mutates(knowledge, step)
}

struct Cause<'a> {
    knowledge: &'a Knowledge,
    insight: &'a Insight,
    step: &'a Step,
    mse: &'a Mse,
    value: usize,
}

impl Cause<'_> {
    fn follow(&self, typed: &HashSet<&str>, host: Option<StateId>) -> Option<Lead> {
        let Self { knowledge, insight, step, mse, value } = *self;
        let at = knowledge.target_of(step)?;
        let before = knowledge.screen(at.state);
        let page = host.map_or(before, |host| knowledge.screen(host));
        let texts = self.texts(typed, page);
        let brought = self.brought(page, before.overlay);
        let holds = |later: &&Step| {
            later.action.verb != Verb::Wipe && insight.values.at(mse.id, later.id).is_none_or(|now| now == value)
        };
        let later = knowledge.on_from(step.id).take(HORIZON).take_while(holds);
        let elsewhere = later.filter(|later| {
            let is_other = knowledge
                .page_of(later.to)
                .is_some_and(|page| page != knowledge.mse_page(mse.id) && page != knowledge.page_at(at.state));
            is_other && (later.id == step.id || is_door(knowledge, insight, later))
        });
        let found = elsewhere.filter_map(|later| {
            let screen = knowledge.screen(later.to);
            let is_near = screen.position(&knowledge.widget(at).key).is_some();
            let is_own =
                |it: &Widget| it.role == Role::Input && before.with_role(Role::Input).any(|field| field.id == it.id);
            let echo = screen.widgets.iter().position(|it| texts.iter().any(|text| shows(it, text)) && !is_own(it));
            let is_brought = |it: &Widget| brought.contains(&it.key.as_str()) && !it.disabled;
            let widget = || screen.widgets.iter().position(is_brought).filter(|_| !is_near);
            let echo = echo.map(|widget| (if is_near { Clue::NearEcho } else { Clue::Echo }, widget));
            echo.or_else(|| Some((Clue::Widget, widget()?))).map(|(clue, widget)| (clue, later, widget))
        });
        // A tab is the cheapest door to find again.
        let is_far = |later: &Step| knowledge.target_of(later).is_none_or(|at| knowledge.widget(at).role != Role::Tab);
        let (clue, seen, widget) =
            found.take(8).min_by_key(|(clue, later, _)| (*clue, later.id != step.id && is_far(later)))?;
        Some(Lead {
            cause: Setting { mse: mse.id, value: mse.values.get(value)?.name.clone() },
            effect: Effect { state: seen.to, widget: Some(widget), via: None },
            clue,
            set: step.id,
            seen: seen.id,
        })
    }

    /// The keys that came with the value. Of several, only those that share a word with it: the rest may have moved into view.
    fn brought(&self, page: &Screen, is_from_dialog: bool) -> Vec<&str> {
        let (mse, after) = (self.mse, self.knowledge.screen(self.step.to));
        let is_new = |it: &&Widget| page.position(&it.key).is_none() && !it.fleeting && it.role != Role::List;
        let mut brought: Vec<&Widget> = after.widgets.iter().filter(is_new).collect();
        // A press on the page itself more often opens something, or brings a passing notice.
        let is_setting =
            mse.kind == MseKind::Switch || mse.kind.is_choice() || (is_from_dialog && mse.kind == MseKind::Form);
        if after.overlay || brought.len() > MAX_BROUGHT || !is_setting || self.knowledge.widget(mse.at).label.is_empty()
        {
            return Vec::new();
        }
        if brought.len() > 1 {
            let own = words(&format!("{} {}", mse.label, mse.values[self.value].name));
            brought.retain(|it| words(&it.label).iter().any(|word| word.len() > 3 && own.contains(word)));
        }
        // Once the setting's own row has gone, a twin of its caption is the only one.
        brought.into_iter().map(Widget::twin_key).collect()
    }

    /// The texts that the step handed to the app, and that the page did not show already.
    fn texts(&self, typed: &HashSet<&str>, page: &Screen) -> Vec<&str> {
        let (before, after) =
            (self.step.from.map(|from| self.knowledge.screen(from)), self.knowledge.screen(self.step.to));
        let mut texts: Vec<&str> = match self.mse.kind {
            // What waits for a button is the form's.
            MseKind::Input if after.overlay && cues::confirm_button(after).is_some() => Vec::new(),
            MseKind::Input => Vec::from_iter(self.step.action.text.as_deref()),
            MseKind::Form => {
                let is_taken = |field: &&Widget| after.widget(&field.key).is_none_or(|now| now.detail != field.detail);
                before
                    .into_iter()
                    .flat_map(|it| it.with_role(Role::Input))
                    .filter(is_taken)
                    .map(|it| it.detail.as_str())
                    .collect()
            }
            _ => Vec::new(),
        };
        let is_old = |text: &str| page.widgets.iter().any(|it| it.role != Role::Input && it.label == text);
        texts.retain(|text| typed.contains(text) && !is_old(text));
        texts
    }
}

fn shows(widget: &Widget, text: &str) -> bool {
    !widget.fleeting && widget.role != Role::Message && (widget.label.contains(text) || widget.detail.contains(text))
}

/// For a cause that cannot be undone: a visit to the page from before it without the effect, if two visits since have had it.
pub fn control_on_record(knowledge: &Knowledge, lead: &Lead) -> Option<StepId> {
    let seen = &knowledge.screen(lead.effect.state).widgets[lead.effect.widget?];
    let has_it = |step: &&StepId| {
        let there = knowledge.screen(knowledge.steps[**step].to).widget(&seen.key);
        there.is_some_and(|it| (&it.label, &it.detail) == (&seen.label, &seen.detail))
    };
    let mut arrivals = knowledge.graph[knowledge.page_at(lead.effect.state)].arrivals.clone();
    arrivals.retain(|step| knowledge.lane_of(*step) == knowledge.lane_of(lead.set));
    let (before, since) = arrivals.split_at(arrivals.partition_point(|step| *step < lead.set));
    let is_proven =
        lead.clue == Clue::Echo && !before.iter().any(|it| has_it(&it)) && since.iter().filter(has_it).count() >= 2;
    before.last().copied().filter(|_| is_proven)
}
