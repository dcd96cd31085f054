//! Conclusions and their reasons, newest last.

use ratatui::layout::Rect;

use crate::model::Call;
use crate::tui::bindings::{Action, Motion};
use crate::tui::canvas::{Canvas, title};
use crate::tui::nav::Pane;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, at_most, count, flow, line};
use crate::tui::theme::Tone;
use crate::tui::usage;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let notes = &model.knowledge().notes;
    let framed = canvas.frame(Pane::Reasoning, area, title("Reasoning", notes.len()));
    let promise = "Each conclusion about pages, MSEs and plans appears here, with its reason.";
    canvas.list(Pane::Reasoning, framed, promise, |subject, width| {
        let Subject::Note(index) = subject else { return Vec::new() };
        let note = &notes[index];
        let text = line(&note.subject, Tone::Strong).put(": ", Tone::Faint).put(&note.text, Tone::Plain);
        let most = (framed.height() / 2).clamp(1, 3);
        let room = width.saturating_sub(2);
        let mut lines = at_most(text.cut(width * (most + 1)).wrap(room), most, room);
        let call = model.call_of(index).map(|(_, call)| call);
        lines.extend(call.into_iter().flat_map(|call| figures(call, room)));
        let faulty = call.is_some_and(|call| call.fault.is_some());
        let bullet = if faulty { line("! ", Tone::Attention) } else { line("• ", Tone::Faint) };
        bullet.beside(lines)
    });
    if canvas.nav.chosen(Pane::Reasoning).is_some() && canvas.model.live().is_some() {
        canvas.footer(framed, line(format!("{} follows again", model.key(Action::Move(Motion::Last))), Tone::Faint));
    }
}

fn figures(call: &Call, width: usize) -> Vec<Line> {
    let used = call.usage;
    let figures = match usage::unsent(call) {
        Some(word) => vec![word.to_owned()],
        None => vec![
            count(used.input_tokens.saturating_add(used.output_tokens), "token"),
            usage::cost(used.usd),
            usage::latency(used.milliseconds),
        ],
    };
    let fault = call.fault.as_ref().map(|_| line("offline answer stood in", Tone::Attention));
    let facts = std::iter::once(&call.model).chain(&figures).map(|text| line(text, Tone::Faint));
    flow(fault.into_iter().chain(facts), &line(" · ", Tone::Faint), width)
}
