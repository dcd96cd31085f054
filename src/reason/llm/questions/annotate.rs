//! What a page is made of and is for, and what an interaction does.

use serde_json::{Value, json};

use super::{Question, describe, sentence};
use crate::model::{InteractionAnnotation, PageAnnotation, PageId, StateId, Step};
use crate::reason::View;
use crate::reason::explored::Explored;
use crate::reason::llm::batch::{Batch, SHOWS, masked};
use crate::reason::llm::picture::Picture;
use crate::reason::llm::schema::Schema;
use crate::screen::text::mask_numbers;

const LINES: usize = 30;
const NEW_TEXTS: usize = 4;
const PAGE_FIELDS: [&str; 6] = ["type", "header", "content", "footer", "sidebar", "function"];
const INTERACTION_FIELDS: [&str; 3] = ["action", "description", "function"];

fn texts(names: &[&'static str]) -> Vec<(&'static str, Schema)> {
    names.iter().map(|name| (*name, Schema::Text)).collect()
}

pub fn pages(view: View, explored: Explored, pages: &[PageId]) -> Batch {
    let item = |page: &PageId| describe::page_in(view.knowledge, *page, explored.states(*page), LINES);
    let picture = |page: &PageId| {
        let is_clear = |state: &&StateId| !view.knowledge.screen(**state).busy;
        explored.states(*page).iter().filter(is_clear).find_map(|state| Picture::of(view, *state))
    };
    Batch {
        pictures: pages.iter().map(picture).collect(),
        ..Batch::new(Question::AnnotatePages, pages.iter().map(item).collect(), texts(&PAGE_FIELDS))
    }
}

pub fn read_page(page: PageId, model: &str, answer: &Value) -> PageAnnotation {
    let [kind, header, content, footer, sidebar, function] = PAGE_FIELDS.map(|name| sentence(&answer[name]));
    PageAnnotation { page, kind, header, content, footer, sidebar, function, source: model.to_owned() }
}

/// `function` says what a page is for. It is a model's own wording, so the cache does not go by it.
pub fn interactions(view: View, steps: &[&Step], function: impl Fn(PageId) -> Option<String>) -> Batch {
    let knowledge = view.knowledge;
    let plain: Vec<Value> = steps.iter().map(|step| interaction(view, step)).collect();
    let with_functions = |(step, item): (&&Step, &Value)| {
        let mut item = item.clone();
        for (name, state) in [("on_page_is_for", step.from), ("then_page_is_for", Some(step.to))] {
            item[name] = state.and_then(|state| function(knowledge.page_of(state)?)).into();
        }
        item
    };
    let picture = |step: &&Step| {
        let at = knowledge.target_of(step)?;
        Some(Picture::of(view, at.state)?.cropped(knowledge.widget(at).bounds))
    };
    let items = steps.iter().zip(&plain).map(with_functions).collect();
    Batch {
        pictures: steps.iter().map(picture).collect(),
        cached_by: plain.iter().map(masked).collect(),
        ..Batch::new(Question::AnnotateInteractions, items, texts(&INTERACTION_FIELDS))
    }
}

fn interaction(view: View, step: &Step) -> Value {
    let knowledge = view.knowledge;
    let Some(at) = knowledge.target_of(step) else { return json!({}) };
    let widget = knowledge.widget(at);
    let old: Vec<String> = knowledge.screen(at.state).widgets.iter().map(|it| mask_numbers(&it.label)).collect();
    let after = describe::widgets(knowledge, step.to).map(|at| describe::label(knowledge, at));
    let new = after.filter(|label| !label.is_empty() && !old.contains(&mask_numbers(label)));
    json!({
        "gesture": step.action.verb.name(),
        "role": widget.role.name(),
        "label": describe::label(knowledge, at),
        "name": describe::short(&widget.id),
        "section": describe::short(&widget.context),
        "on_page": describe::short(knowledge.place_name(at.state)),
        "then_page": describe::short(knowledge.place_name(step.to)),
        SHOWS: new.take(NEW_TEXTS).collect::<Vec<_>>(),
    })
}

pub fn read_interaction(step: &Step, model: &str, answer: &Value) -> InteractionAnnotation {
    let [action, description, function] = INTERACTION_FIELDS.map(|name| sentence(&answer[name]));
    InteractionAnnotation { step: step.id, action, description, function, source: model.to_owned() }
}

pub fn vet(answer: &Value) -> Result<(), String> {
    if sentence(&answer["function"]).is_empty() { Err("\"function\" is empty".into()) } else { Ok(()) }
}
