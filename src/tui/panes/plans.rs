//! The list of plans, with what each gained.

use ratatui::layout::Rect;

use crate::model::{Knowledge, Plan};
use crate::tui::bindings::{Action, Vet};
use crate::tui::canvas::{Canvas, title};
use crate::tui::nav::Pane;
use crate::tui::sheets::plan::{gain, standing};
use crate::tui::subject::Subject;
use crate::tui::text::{count, line};
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let knowledge = model.knowledge();
    let framed = canvas.frame(Pane::Plans, area, title("Plans", knowledge.plans.len()));
    let promise = &format!(
        "A plan sets MSEs and then replays the pages that they may change. {} composes one.",
        model.key(Action::Vet(Vet::Compose))
    );
    canvas.list(Pane::Plans, framed, promise, |subject, width| {
        let Subject::Plan(id) = subject else { return Vec::new() };
        let plan = &knowledge.plans[id];
        let (sign, word, tone) = standing(model, plan);
        let result =
            plan.outcome.as_ref().filter(|_| sign == "✓").map_or(line(word, tone), |it| gain(model.knowledge(), it));
        let start =
            line(format!("{:<4}", id.0), Tone::Faint).put(sign, tone).put(format!(" {:9}", plan.kind), Tone::Faint);
        vec![start.put(gist(knowledge, plan), Tone::Plain).spread(result, width)]
    });
}

/// `Autoplay = on → Player`.
pub fn gist(knowledge: &Knowledge, plan: &Plan) -> String {
    let settings = match &plan.settings[..] {
        [] => "values as they are".into(),
        [only] => knowledge.describe_setting(only),
        many => count(many.len(), "value"),
    };
    let targets = match plan.targets[..] {
        [only] => knowledge.pages[only].title.clone(),
        ref many => count(many.len(), "page"),
    };
    format!("{settings} → {targets}")
}
