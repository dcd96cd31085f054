//! Conclusions and their reasons, newest last.

use ratatui::layout::Rect;

use crate::tui::bindings::{Action, Motion, key_for};
use crate::tui::canvas::{Canvas, title};
use crate::tui::nav::Pane;
use crate::tui::subject::Subject;
use crate::tui::text::{at_most, line};
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let notes = &canvas.model.knowledge.notes;
    let framed = canvas.frame(Pane::Reasoning, area, title("Reasoning", notes.len()));
    let promise = "Each conclusion about pages, MSEs and plans appears here, with its reason.";
    canvas.list(framed, promise, |subject, width| {
        let Subject::Note(index) = subject else { return Vec::new() };
        let note = &notes[index];
        let text = line(&note.subject, Tone::Strong).put(": ", Tone::Faint).put(&note.text, Tone::Plain);
        let most = (framed.height() / 2).clamp(1, 3);
        let wrapped =
            at_most(text.cut(width * (most + 1)).wrap(width.saturating_sub(2)), most, width.saturating_sub(2));
        line("• ", Tone::Faint).beside(wrapped)
    });
    if canvas.nav.chosen(Pane::Reasoning).is_some() && canvas.model.live().is_some() {
        canvas.footer(framed, line(format!("{} follows again", key_for(Action::Move(Motion::Last))), Tone::Faint));
    }
}
