//! What runs have changed in an app that they may not wipe, and have yet to put back.

use super::ledger::is_variable;
use super::trail::Place;
use super::{Insight, cues};
use crate::model::*;
use crate::screen::Verb;

/// An MSE that does not have the value that it had before we changed it.
#[derive(Clone, Copy, PartialEq)]
pub struct Owed {
    pub mse: MseId,
    pub was: usize,
}

/// A text of the user's that we typed over, or an empty field of a form that has kept what we typed.
#[derive(Clone, Copy)]
pub struct Overwritten {
    /// The field, with that text in it.
    pub field: WidgetRef,
    pub was_empty: bool,
    /// The last step that typed into it.
    pub last: StepId,
}

fn is_the_engines(step: &Step) -> bool {
    !matches!(step.purpose, Purpose::Manual | Purpose::Setup | Purpose::Imported)
}

pub fn owed(knowledge: &Knowledge, insight: &Insight) -> Vec<Owed> {
    let lasts = |mse: &&Mse| is_variable(knowledge, insight, mse) && !insight.values.is_fickle(mse.id);
    let changed = knowledge.mses.iter().filter_map(|mse| Some((mse, value_before(knowledge, insight, mse)?)));
    // A field that held a text is given that text again, not emptied.
    let is_retyped = |mse: &Mse| {
        mse.kind == MseKind::Input && mse.trigger.iter().any(|step| types_over(knowledge, &knowledge.steps[*step]))
    };
    changed.filter(|(mse, _)| lasts(mse) && !is_retyped(mse)).map(|(mse, was)| Owed { mse: mse.id, was }).collect()
}

/// What the tester sets is theirs, and so is what changed between runs.
fn value_before(knowledge: &Knowledge, insight: &Insight, mse: &Mse) -> Option<usize> {
    let first = insight.values.at_first(mse.id);
    let (mut was, mut previous, mut known) = (None, first, first.unwrap_or(0));
    for id in insight.values.changed_at(mse.id, knowledge.focus) {
        let value = insight.values.in_lane(knowledge.focus, mse.id, id);
        if let Some(step) = knowledge.steps.get(id.index()).filter(|_| knowledge.is_owed_for(id)) {
            let used =
                knowledge.move_of(step).filter(|(page, it)| insight.controls.set_by(*page, &it.key).contains(&mse.id));
            let changed_it = used.is_some() || (previous.is_some() && value.is_some() && !step.action.verb.is_launch());
            if changed_it {
                was = was.or(Some(known)).filter(|_| is_the_engines(step));
            }
            was = was.filter(|was| Some(*was) != value);
        }
        (previous, known) = (value, value.unwrap_or(known));
    }
    was
}

/// Whether a step replaced a field's text. One that is also the label is a hint, unless it had to be erased.
pub fn types_over(knowledge: &Knowledge, step: &Step) -> bool {
    knowledge.target_of(step).filter(|_| step.action.verb == Verb::Input).is_some_and(|at| {
        let before = &knowledge.widget(at).detail;
        !before.is_empty() && (before != knowledge.label(at) || step.events > 2)
    })
}

/// Whether the form was later opened with that text in it, as one that edits something is.
fn is_kept_by_form(knowledge: &Knowledge, insight: &Insight, typing: &Step, key: &str) -> bool {
    let Some((place, text)) = insight.trail.mark(typing.id).from.zip(typing.action.text.as_ref()) else { return false };
    let arrivals = &knowledge.graph[place.page].arrivals;
    let shows_it = |arrival: &StepId| {
        let (mark, screen) = (insight.trail.mark(*arrival), knowledge.screen(knowledge.steps[*arrival].to));
        let has_it = screen.widget(key).is_some_and(|field| field.detail == *text);
        has_it
            && knowledge.is_own(*arrival)
            && mark.to == Some(place)
            && !mark.returned
            && cues::confirm_button(screen).is_some()
    };
    !text.is_empty() && arrivals[arrivals.partition_point(|arrival| *arrival < typing.id)..].iter().any(shows_it)
}

impl Overwritten {
    /// As one line.
    pub fn text<'k>(&self, knowledge: &'k Knowledge) -> &'k str {
        if self.was_empty { "" } else { &knowledge.widget(self.field).detail }
    }
}

/// `typing` are the steps that typed, in order. A text is the user's unless one of them has typed it.
pub fn overwritten(knowledge: &Knowledge, insight: &Insight, typing: &[StepId]) -> Vec<Overwritten> {
    let mut found: Vec<(Option<Place>, Overwritten)> = Vec::new();
    let mut typed = std::collections::HashSet::new();
    for step in typing.iter().map(|id| &knowledge.steps[*id]).filter(|step| knowledge.is_owed_for(step.id)) {
        let Some(field) = knowledge.target_of(step) else { continue };
        let (place, widget) = (insight.trail.mark(step.id).from, knowledge.widget(field));
        let same = found.iter().position(|(at, it)| *at == place && knowledge.widget(it.field).key == widget.key);
        match same {
            Some(index) if !is_the_engines(step) => drop(found.remove(index)),
            Some(index) => found[index].1.last = step.id,
            None if is_the_engines(step) && !widget.password && !typed.contains(widget.detail.as_str()) => {
                let was_empty = !types_over(knowledge, step);
                let is_changed = !was_empty || is_kept_by_form(knowledge, insight, step, &widget.key);
                found.extend(is_changed.then_some((place, Overwritten { field, was_empty, last: step.id })));
            }
            None => {}
        }
        typed.extend(step.action.text.as_deref().filter(|_| is_the_engines(step) && step.purpose != Purpose::Restore));
    }
    let is_open = |it: &Overwritten| knowledge.steps[it.last].purpose != Purpose::Restore;
    found.into_iter().map(|(_, it)| it).filter(is_open).collect()
}
