//! Whether a step did what its widget did when the app was explored.

use std::collections::BTreeSet;

use super::places::is_same_page;
use crate::analysis::cues;
use crate::analysis::identity::steady_text;
use crate::analysis::trail::Trail;
use crate::model::{Knowledge, Move, Purpose, StateId, Step, WidgetRef};
use crate::screen::{Role, Screen, Verb};

#[derive(Clone, Debug, PartialEq)]
pub enum Likeness {
    /// With what shows it.
    Same(String),
    Different(String),
    Unknown,
}

/// What a widget has done. Cases teach it nothing, or a broken release would set the standard.
pub struct Precedent<'k> {
    knowledge: &'k Knowledge,
    trail: &'k Trail,
    steps: Vec<&'k Step>,
}

impl<'k> Precedent<'k> {
    pub fn of(knowledge: &'k Knowledge, trail: &'k Trail, at: Option<WidgetRef>, verb: Verb) -> Self {
        let edge = at.and_then(|at| {
            knowledge.graph[knowledge.page_of(at.state)?].edges.get(&Move::new(verb, &knowledge.widget(at).key))
        });
        let on_any_tab = at.filter(|_| edge.is_none() && verb == Verb::Tap);
        let shared = on_any_tab.and_then(|at| trail.used_on_any_tab(knowledge, at));
        let steps = edge.into_iter().flatten().copied().chain(shared).map(|step| &knowledge.steps[step]);
        let went_well = |step: &&Step| step.crash.is_none() && refusal(knowledge, step).is_none();
        Self { knowledge, trail, steps: steps.filter(|it| it.purpose != Purpose::Case).filter(went_well).collect() }
    }

    fn opens(&self, step: &Step) -> bool {
        let mark = self.trail.mark(step.id);
        mark.to != mark.from && !mark.returned
    }

    /// The screens of the app that it has opened.
    pub fn destinations(&self) -> impl Iterator<Item = StateId> {
        let opened = self.steps.iter().filter(|step| self.opens(step)).map(|step| step.to);
        opened.filter(|state| self.knowledge.page_of(*state).is_some())
    }

    /// Whether it led there more often than not.
    pub fn leads_to(&self, state: StateId) -> bool {
        self.destinations().filter(|to| is_same_page(self.knowledge, *to, state)).count() * 2 > self.steps.len()
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn compare(&self, step: &Step) -> Likeness {
        let knowledge = self.knowledge;
        let (here, shows) = (knowledge.place_name(step.to), has_visible_effect(knowledge, step));
        let leaves = |step: &Step| knowledge.page_of(step.to).is_none();
        let message = |step: &Step| knowledge.screen(step.to).with_role(Role::Message).next().map(|it| &it.label);
        let usually =
            |holds: &dyn Fn(&Step) -> bool| self.steps.iter().filter(|it| holds(it)).count() * 2 > self.steps.len();
        if shows && self.destinations().any(|to| is_same_page(knowledge, to, step.to)) {
            return Likeness::Same(format!("it leads to {here}"));
        }
        if let Some(message) = message(step).filter(|now| self.steps.iter().any(|old| message(old) == Some(now))) {
            return Likeness::Same(format!("the app answers \"{message}\""));
        }
        match self.steps.first() {
            None => Likeness::Unknown,
            Some(_) if !shows && usually(&|old| has_visible_effect(knowledge, old)) => {
                Likeness::Different("it changed nothing on the screen, as it used to".into())
            }
            Some(_) if leaves(step) && self.steps.iter().any(|old| leaves(old)) => {
                Likeness::Same("it opens another app".into())
            }
            Some(old) if self.steps.iter().all(|old| self.opens(old)) => {
                Likeness::Different(format!("it led to {here}, and used to lead to {}", knowledge.place_name(old.to)))
            }
            Some(_) if self.runs_own_code(step) => Likeness::Same("it runs the same code".into()),
            Some(_) if self.opens(step) && !knowledge.screen(step.to).overlay && !usually(&|old| self.opens(old)) => {
                // A form that closes may return to a page that the new release has renamed.
                let closed = self.steps.iter().any(|old| self.trail.mark(old.id).returned);
                if closed { Likeness::Unknown } else { Likeness::Different(format!("it led away, to {here}")) }
            }
            Some(_) => Likeness::Unknown,
        }
    }

    /// Whether the step ran a method that only this widget had run.
    fn runs_own_code(&self, step: &Step) -> bool {
        let own: BTreeSet<u32> = self.steps.iter().flat_map(|old| old.method_numbers()).collect();
        let mut shared: BTreeSet<u32> = step.method_numbers().filter(|method| own.contains(method)).collect();
        let label = |step: &Step| self.knowledge.target_of(step).map(|at| &self.knowledge.widget(at).label);
        let own_label = self.steps.first().and_then(|old| label(old));
        for other in self.knowledge.steps.iter().filter(|it| it.purpose != Purpose::Case && label(it) != own_label) {
            shared.retain(|method| other.methods.iter().all(|(first, last)| !(*first..=*last).contains(method)));
        }
        !shared.is_empty()
    }
}

fn lasting(screen: &Screen) -> Vec<(Role, String, bool, bool)> {
    let widgets = screen.widgets.iter().filter(|it| !it.fleeting);
    widgets.map(|it| (it.role, steady_text(it), it.on, it.disabled)).collect()
}

fn changes_content(knowledge: &Knowledge, step: &Step) -> bool {
    step.from
        .is_none_or(|from| from != step.to && lasting(knowledge.screen(from)) != lasting(knowledge.screen(step.to)))
}

/// A message that only goes away is no effect.
pub fn has_visible_effect(knowledge: &Knowledge, step: &Step) -> bool {
    changes_content(knowledge, step) || knowledge.screen(step.to).with_role(Role::Message).any(|it| it.fleeting)
}

/// What the app said, if it turned the step down. A passing message beside a real change only reports that change.
pub fn refusal<'k>(knowledge: &'k Knowledge, step: &Step) -> Option<&'k crate::screen::Widget> {
    let in_menu =
        step.from.is_some_and(|from| knowledge.screen(from).overlay && !knowledge.screen(from).has(Role::Radio));
    let message = cues::refusal(knowledge.screen(step.to)).filter(|_| step.action.verb != Verb::Input)?;
    (!message.fleeting || in_menu || !changes_content(knowledge, step)).then_some(message)
}
