//! Which widget on a screen a step means, by Set-of-Mark: the widgets are numbered, in a list and on the screenshot.

use serde_json::{Value, json};

use super::{Question, describe, is_secret, sentence};
use crate::model::{CaseStep, Gesture, Knowledge, Selector, StateId, WidgetRef};
use crate::reason::llm::batch::Batch;
use crate::reason::llm::picture::Picture;
use crate::reason::llm::schema::Schema;
use crate::reason::{Pick, View};
use crate::screen::text::mask_numbers;
use crate::screen::{Role, Screen, Widget};

const MAX_MARKS: usize = 80;
const NONE: &str = "none";

pub struct Marks<'a> {
    view: View<'a>,
    state: StateId,
    step: &'a CaseStep,
    /// In the order of their numbers, each with whether it could be the step's widget.
    widgets: Vec<(WidgetRef, bool)>,
}

impl<'a> Marks<'a> {
    pub fn new(view: View<'a>, state: StateId, step: &'a CaseStep) -> Self {
        let knowledge = view.knowledge;
        let former = screen_when_mapped(knowledge, &step.target).filter(|_| !step.any);
        // What stood beside the step's widget is another feature, and cannot stand in for one that is gone.
        let is_neighbour = |widget: &Widget| {
            let is_same = |old: &Widget| old.label == widget.label && old.role == widget.role && old.id == widget.id;
            widget.label != step.target.label && former.is_some_and(|screen| screen.widgets.iter().any(is_same))
        };
        let all = knowledge.screen(state).widgets.iter().enumerate().filter(|(_, it)| it.role.is_interactive());
        let widgets = all
            .take(MAX_MARKS)
            .map(|(widget, it)| (WidgetRef { state, widget }, takes(it, step) && !it.disabled && !is_neighbour(it)));
        Self { view, state, step, widgets: widgets.collect() }
    }

    /// Those that may be chosen, with their numbers.
    fn choices(&self) -> impl Iterator<Item = (String, WidgetRef)> {
        let numbered = self.widgets.iter().enumerate().filter(|(_, (_, fits))| *fits);
        numbered.map(|(index, (at, _))| ((index + 1).to_string(), *at))
    }

    pub fn offers_a_choice(&self) -> bool {
        self.choices().next().is_some()
    }

    /// Counts in labels change from run to run. They matter only to a step that has a number of its own.
    fn steady(&self, text: String) -> String {
        let own = [&self.step.target.label, &self.step.target.context];
        if own.iter().any(|it| it.contains(char::is_numeric)) { text } else { mask_numbers(&text) }
    }

    fn describe(&self, at: WidgetRef) -> Value {
        let (knowledge, widget) = (self.view.knowledge, self.view.knowledge.widget(at));
        let label = if is_secret(knowledge, at) { "a password field".into() } else { describe::label(knowledge, at) };
        let (name, section) = (describe::short(&widget.id), describe::short(&widget.context));
        json!({"role": widget.role.name(), "label": label, "name": name, "section": section})
    }

    /// The step's edge, whichever case takes it and whatever else is on the screen.
    pub fn edge(&self) -> Value {
        let Selector { page, label, role, id, context, .. } = &self.step.target;
        json!({
            "gesture": self.step.action.name(),
            "role": role.name(),
            "label": describe::short(label),
            "name": describe::short(id),
            "section": describe::short(context),
            "on_page": describe::short(page),
            "now_at": self.view.knowledge.states[self.state].location,
        })
    }

    pub fn batch(&self) -> Batch {
        let knowledge = self.view.knowledge;
        let mark = |(index, (at, fits)): (usize, &(WidgetRef, bool))| {
            let mut mark = self.describe(*at);
            (mark["number"], mark["may_choose"]) = ((index + 1).to_string().into(), (*fits).into());
            mark
        };
        let marks: Vec<Value> = self.widgets.iter().enumerate().map(mark).collect();
        let steady: Vec<String> = marks.iter().map(|mark| self.steady(mark.to_string())).collect();
        let known = self.step.target.at.and_then(|at| {
            let (page, key) = (knowledge.page_of(at.state)?, &knowledge.widget(at).key);
            let edges = knowledge.graph[page].edges.keys().filter(|edge| edge.key == *key);
            edges.filter_map(|edge| knowledge.edge_annotation(page, edge)).next()
        });
        let item = json!({
            "step": self.edge(),
            "looked_like": known.map(|it| &it.description),
            "was_for": known.map(|it| &it.function),
            "screen": describe::short(knowledge.place_name(self.state)),
            "marks": marks,
        });
        let boxes = self.widgets.iter().map(|(at, _)| knowledge.widget(*at).bounds).collect();
        let numbers = Schema::one_of(self.choices().map(|(number, _)| number).chain([NONE.to_owned()]));
        Batch {
            pictures: vec![Picture::of(self.view, self.state).map(|picture| picture.marked(boxes))],
            cached_by: vec![json!([self.edge(), steady])],
            ..Batch::new(Question::Ground, vec![item], vec![("reason", Schema::Text), ("number", numbers)])
        }
    }

    pub fn read(&self, answer: &Value) -> Option<Pick> {
        let reason = format!("the model chose it, saying \"{}\"", sentence(&answer["reason"]));
        self.chosen(answer).map(|at| Pick { widget: at.widget, reason })
    }

    fn chosen(&self, answer: &Value) -> Option<WidgetRef> {
        self.choices().find(|(number, _)| answer["number"] == *number).map(|(_, at)| at)
    }

    /// An answer with the widget in place of its number, so that it holds on other screens of the page.
    pub fn by_widget(&self, answer: &Value) -> Option<Value> {
        let widget = self.steady(self.describe(self.chosen(answer)?).to_string());
        Some(json!({"reason": answer["reason"], "widget": widget}))
    }

    /// The reverse, if this screen has just one such widget.
    pub fn by_number(&self, kept: &Value) -> Option<Value> {
        let mut same = self.choices().filter(|(_, at)| kept["widget"] == self.steady(self.describe(*at).to_string()));
        let (number, _) = same.next().filter(|_| same.next().is_none())?;
        Some(json!({"reason": kept["reason"], "number": number}))
    }
}

fn screen_when_mapped<'k>(knowledge: &'k Knowledge, target: &Selector) -> Option<&'k Screen> {
    let by_name = || {
        let pages = knowledge.live_pages().filter(|page| knowledge.found_title(page.id) == target.page);
        let mut seen = pages.flat_map(|page| knowledge.graph[page.id].candidates.values()).map(|it| it.first);
        seen.find(|at| knowledge.label(*at) == target.label)
    };
    target.at.or_else(by_name).map(|at| knowledge.screen(at.state))
}

fn takes(widget: &Widget, step: &CaseStep) -> bool {
    match step.action {
        Gesture::Input | Gesture::Enter => widget.role == Role::Input,
        Gesture::Scroll | Gesture::Swipe => widget.role == Role::List || widget.group.is_some(),
        Gesture::Drag => widget.role == Role::Slider,
        Gesture::Back => false,
        _ if step.ensure.is_some() && step.target.role != Role::Button => {
            matches!(widget.role, Role::Switch | Role::Radio)
        }
        Gesture::Tap | Gesture::LongPress | Gesture::Select => widget.role != Role::List,
    }
}
