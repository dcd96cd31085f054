//! Pages and controls as a model is told of them. What a field holds is left out, and so is any password field.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::analysis::cues;
use crate::analysis::vocabulary::Sense;
use crate::model::{Knowledge, MseId, MseKind, PageId, StateId, WidgetRef};
use crate::reason::View;
use crate::reason::llm::batch::SHOWS;
use crate::reason::llm::bounded;
use crate::screen::Role;
use crate::screen::text::mask_numbers;

const STATES_READ: usize = 12;
const MAX_TEXT: usize = 80;
const MAX_VALUES: usize = 8;

pub fn short(text: &str) -> String {
    bounded(text, MAX_TEXT)
}

/// A password field stays one while "show password" is on.
pub fn is_secret(knowledge: &Knowledge, at: WidgetRef) -> bool {
    let widget = knowledge.widget(at);
    let known = || knowledge.graph[knowledge.page_of(at.state)?].candidates.get(&widget.key);
    let was_masked = || known().is_some_and(|it| [it.first, it.last].iter().any(|at| knowledge.widget(*at).password));
    let named_so = || Sense::Password.within(&format!("{} {}", knowledge.label(at), widget.id));
    widget.password || (widget.role == Role::Input && (was_masked() || named_so()))
}

pub fn widgets(knowledge: &Knowledge, state: StateId) -> impl Iterator<Item = WidgetRef> {
    let all = (0..knowledge.screen(state).widgets.len()).map(move |widget| WidgetRef { state, widget });
    all.filter(|at| !is_secret(knowledge, *at))
}

/// A field with no hint is labelled by its text. In a focused field, that may be what someone typed.
pub fn label(knowledge: &Knowledge, at: WidgetRef) -> String {
    let widget = knowledge.widget(at);
    let known = knowledge.page_of(at.state).and_then(|page| knowledge.graph[page].candidates.get(&widget.key));
    let first = known.map_or(widget, |known| knowledge.widget(known.first));
    let may_be_content = widget.role == Role::Input && first.label == first.detail;
    if may_be_content && first.focused { short(&widget.id) } else { short(knowledge.label(at)) }
}

/// The texts of a screen that are not controls.
pub fn texts(knowledge: &Knowledge, state: StateId, most: usize) -> Vec<String> {
    let texts = widgets(knowledge, state).filter(|at| knowledge.widget(*at).role == Role::Text);
    texts.take(most).map(|at| label(knowledge, at)).collect()
}

/// Up to `most` things that the page has shown. Signs that it waits for something come first.
fn shows(knowledge: &Knowledge, states: &[StateId], most: usize) -> Vec<String> {
    let (mut lines, mut seen) = (Vec::new(), HashSet::new());
    for state in states.iter().take(STATES_READ) {
        let screen = knowledge.screen(*state);
        let telling = [cues::empty_notice(screen), cues::refusal(screen)];
        for at in widgets(knowledge, *state) {
            let (widget, label) = (knowledge.widget(at), label(knowledge, at));
            if label.is_empty() || label == screen.title || widget.role == Role::Tab || cues::is_way_back(widget) {
                continue;
            }
            let line = format!("{}{}: {label}", if widget.disabled { "disabled " } else { "" }, widget.role.name());
            if seen.insert(mask_numbers(&line)) {
                lines.push((!widget.disabled && !telling.contains(&Some(widget)), line));
            }
        }
    }
    lines.sort_by_key(|(ordinary, _)| *ordinary);
    lines.into_iter().take(most).map(|(_, line)| line).collect()
}

pub fn page(knowledge: &Knowledge, id: PageId, most: usize) -> Value {
    page_in(knowledge, id, &knowledge.graph[id].states, most)
}

/// A page as some of its states show it.
pub fn page_in(knowledge: &Knowledge, id: PageId, states: &[StateId], most: usize) -> Value {
    let page = &knowledge.pages[id];
    let kind = if page.overlay { "dialog or menu" } else { "page" };
    json!({"title": short(&page.title), "kind": kind, SHOWS: shows(knowledge, states, most)})
}

pub fn mse(view: View, id: MseId) -> Value {
    let knowledge = view.knowledge;
    let mse = &knowledge.mses[id];
    let widget = knowledge.widget(mse.at);
    let is_field = widget.role == Role::Input;
    let fields = widgets(knowledge, mse.at.state).filter(|at| knowledge.widget(*at).role == Role::Input);
    let fields = fields.filter(|_| mse.kind == MseKind::Form).map(|at| label(knowledge, at));
    let beside = [widget.context.as_str(), if is_field { "" } else { &widget.detail }];
    let beside = beside.into_iter().map(short).chain(fields.take(MAX_VALUES)).filter(|text| !text.is_empty());
    let values = mse.values.iter().filter(|_| !is_field).take(MAX_VALUES).map(|value| short(&value.name));
    json!({
        "label": if is_field { label(knowledge, mse.at) } else { short(&mse.label) },
        "kind": mse.kind.name(),
        "on_page": short(&knowledge.pages[knowledge.mse_page(id)].title),
        "values": values.collect::<Vec<_>>(),
        SHOWS: beside.collect::<Vec<_>>(),
    })
}
