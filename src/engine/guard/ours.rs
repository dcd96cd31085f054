//! Knows which items a run has made, since only those may be deleted unasked.

use std::collections::BTreeMap;

use crate::analysis::changes::types_over;
use crate::analysis::trail::Trail;
use crate::model::{Knowledge, Purpose, Step, StepId};
use crate::reason::OUR_MARK;
use crate::screen::{Role, Verb};

/// A question may come from a menu, that came from another.
const MAX_OVERLAYS: usize = 3;

/// Each marked text that was typed, and whether it has only ever named things of our own.
#[derive(Default)]
pub struct Ours(BTreeMap<String, bool>);

impl Ours {
    pub fn of(knowledge: &Knowledge) -> Self {
        let mut ours = Self::default();
        knowledge.since(StepId(1)).for_each(|step| ours.add(knowledge, step));
        ours
    }

    pub fn add(&mut self, knowledge: &Knowledge, step: &Step) {
        let Some(text) = step.action.text.as_ref().filter(|text| text.starts_with(OUR_MARK)) else { return };
        // Typing over a name renames something that is the user's.
        let was_ours = knowledge.target_of(step).is_some_and(|at| self.names(&knowledge.widget(at).detail));
        let renames = types_over(knowledge, step) && !was_ours;
        let is_theirs = match step.purpose {
            Purpose::Manual | Purpose::Setup => true,
            // A case may type the name of a thing that is the user's.
            Purpose::Case => !self.0.contains_key(text),
            _ => false,
        };
        if step.events > 0 {
            *self.0.entry(text.clone()).or_insert(true) &= !renames && !is_theirs;
        }
    }

    /// "Test 42" does not name "Test 421".
    pub fn names(&self, text: &str) -> bool {
        let holds = |typed: &str| {
            text.match_indices(typed).any(|(at, _)| !text[at + typed.len()..].starts_with(char::is_alphanumeric))
        };
        self.0.iter().any(|(typed, is_ours)| *is_ours && holds(typed))
    }

    /// Whether the dialog or menu that this step left open was opened for one of our items.
    pub fn opened(&self, knowledge: &Knowledge, trail: &Trail, arrival: StepId) -> bool {
        let mut opener = Some(arrival);
        for _ in 0..=MAX_OVERLAYS {
            let Some(step) = opener.map(|step| &knowledge.steps[step]) else { break };
            let Some(at) =
                knowledge.target_of(step).filter(|_| matches!(step.action.verb, Verb::Tap | Verb::LongPress))
            else {
                break;
            };
            let (screen, widget) = (knowledge.screen(at.state), knowledge.widget(at));
            if !screen.overlay {
                // A row of a list is about its own item, whatever page lists it.
                let is_row = widget.role == Role::Button && widget.group.is_some();
                return self.names(&widget.label)
                    || self.names(&widget.context)
                    || (!is_row && self.names(&screen.title));
            }
            opener = trail.mark(step.id).opener;
        }
        false
    }
}
