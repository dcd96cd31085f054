//! The list of fragments.

use ratatui::layout::Rect;

use crate::model::{FragmentId, Knowledge};
use crate::tui::canvas::{Canvas, title};
use crate::tui::nav::Pane;
use crate::tui::sheets::fragment::stability;
use crate::tui::subject::Subject;
use crate::tui::text::line;
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let knowledge = canvas.model.knowledge();
    let framed = canvas.frame(Pane::Fragments, area, title("Fragments", knowledge.fragments.len()));
    let promise = "Stabilization cuts the trace into short runs that can be replayed. They are listed here.";
    canvas.list(Pane::Fragments, framed, promise, |subject, width| {
        let Subject::Fragment(id) = subject else { return Vec::new() };
        let fragment = &knowledge.fragments[id];
        let kept = line(format!("{} of {} kept", fragment.steps.len(), fragment.raw.len()), Tone::Faint);
        let start = line(format!("{id:5}"), Tone::Faint).then(&stability(fragment.stability).fit(13));
        vec![start.put(route(knowledge, id), Tone::Plain).spread(kept, width)]
    });
}

/// `Home → Settings`.
pub fn route(knowledge: &Knowledge, id: FragmentId) -> String {
    let fragment = &knowledge.fragments[id];
    let steps = if fragment.steps.is_empty() { &fragment.raw } else { &fragment.steps };
    let from = steps.first().and_then(|step| knowledge.steps[*step].from).map(|it| knowledge.place_name(it));
    let to = steps.last().map(|step| knowledge.place_name(knowledge.steps[*step].to));
    from.zip(to).map(|(from, to)| format!("{from} → {to}")).unwrap_or_default()
}
