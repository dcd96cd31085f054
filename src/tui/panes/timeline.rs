//! Every step of the session, or those of one kind. The chosen one is the moment that all panes show.

use ratatui::layout::Rect;

use crate::model::Step;
use crate::tui::bindings::Action;
use crate::tui::canvas::{Canvas, title};
use crate::tui::model::Model;
use crate::tui::nav::Pane;
use crate::tui::sheets::steps;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;
use crate::tui::timeline::Landmark;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let (knowledge, timeline) = (model.knowledge(), &model.timeline);
    let heading = title("Timeline", model.rows(Pane::Timeline).len());
    let (heading, promise) = match timeline.filter {
        Landmark::Step => (heading, "Each step appears here. Choose one to see every pane as it was then.".to_owned()),
        filter => {
            let name = if filter == Landmark::Found { format!("\"{}\"", timeline.query) } else { filter.name().into() };
            let promise = format!("No step is of this kind. {} shows them all.", model.key(Action::Back));
            (heading.put(format!(" · {name}"), Tone::Attention), promise)
        }
    };
    let border = canvas.frame(Pane::Timeline, area, heading);
    let id_width = knowledge.steps.all().last().map_or(0, |last| last.id.to_string().len() + 1);
    let is_shared = model.watched_serial().is_some();
    canvas.list(Pane::Timeline, border, &promise, |subject, width| {
        let Subject::Step(id) = subject else { return Vec::new() };
        let step = &knowledge.steps[id];
        let start = line(format!("{id:id_width$}"), Tone::Faint)
            .put_if(is_shared, format!("#{:<2} ", knowledge.lane_of(id).index() + 1), Tone::Accent)
            .put_if(width > 60, format!("{:9}", step.purpose), Tone::Faint);
        let sentence = steps::sentence(knowledge, step);
        let sentence = if knowledge.steps.has(id) { sentence } else { sentence.toned(Tone::Faint) };
        vec![start.then(&sentence).spread(landmarks(model, step), width)]
    });
}

fn landmarks(model: &Model, step: &Step) -> Line {
    let (index, gained) = (&model.timeline.index, step.methods_gained());
    let began = step.plan.filter(|plan| index.plan_steps.get(plan).is_some_and(|(first, _)| *first == step.id));
    line(began.map(|plan| format!(" ▴ {plan}")).unwrap_or_default(), Tone::Cause)
        .put_if(index.new_pages.contains_key(&step.id), " ★ new", Tone::Accent)
        .put(index.proofs.get(&step.id).map(|id| format!(" ◆ {id}")).unwrap_or_default(), Tone::Good)
        .put_if(step.crash.is_some(), " ✗ crash", Tone::Bad)
        .put_if(gained > 0, format!(" +{gained}"), Tone::Good)
}
