//! What to press in a dialog that stands between a control and its new value.

use serde_json::{Value, json};

use super::{Question, describe};
use crate::analysis::cues;
use crate::model::{Setting, StateId, WidgetRef};
use crate::reason::View;
use crate::reason::llm::batch::Batch;
use crate::reason::llm::schema::Schema;
use crate::screen::Role;

const MAX_CHOICES: usize = 20;
const TEXTS: usize = 6;
const NONE: &str = "none";

fn choice_id(index: usize) -> String {
    format!("choice-{}", index + 1)
}

/// What a model may choose from. It is offered nothing that takes data away, beyond the dialog's own OK.
pub fn choices(view: View, state: StateId) -> Vec<usize> {
    let screen = view.knowledge.screen(state);
    let confirm = cues::confirm_button(screen);
    let is_offered = |index: &usize| {
        let widget = &screen.widgets[*index];
        let usable = matches!(widget.role, Role::Button | Role::Radio | Role::Switch) && !widget.disabled;
        let harmless = confirm == Some(*index) || !cues::takes_away(screen, widget);
        usable && harmless && !widget.fleeting && !cues::is_way_back(widget)
    };
    describe::widgets(view.knowledge, state).map(|at| at.widget).filter(is_offered).take(MAX_CHOICES).collect()
}

pub fn batch(view: View, state: StateId, goal: &Setting, choices: &[usize]) -> Batch {
    let knowledge = view.knowledge;
    let choice = |(index, widget): (usize, &usize)| {
        let at = WidgetRef { state, widget: *widget };
        let widget = knowledge.widget(at);
        json!({"id": choice_id(index), "role": widget.role.name(), "label": describe::label(knowledge, at), "on": widget.on})
    };
    let item = json!({
        "goal": describe::short(&knowledge.describe_setting(goal)),
        "texts": describe::texts(knowledge, state, TEXTS),
        "choices": choices.iter().enumerate().map(choice).collect::<Vec<_>>(),
    });
    let press = Schema::one_of((0..choices.len()).map(choice_id).chain([NONE.to_owned()]));
    Batch::new(Question::Complete, vec![item], vec![("press", press)])
}

pub fn read(choices: &[usize], answer: &Value) -> Option<usize> {
    (0..choices.len()).find(|index| answer["press"] == choice_id(*index)).map(|index| choices[index])
}
