//! Crashes, then the actions that the guard held.

use ratatui::layout::Rect;

use crate::tui::canvas::{Canvas, title};
use crate::tui::nav::Pane;
use crate::tui::sheets::finding::held_row;
use crate::tui::subject::Subject;
use crate::tui::text::line;
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let framed = canvas.frame(Pane::Findings, area, title("Findings", model.digest.finding_rows.len()));
    let promise =
        "Crashes are listed here, and so are actions held for your consent: sending, deleting, paying, account.";
    canvas.list(Pane::Findings, framed, promise, |subject, width| match subject {
        Subject::Crash(id) => {
            let crash = &model.knowledge.crashes[id];
            let class = crash.exception.rsplit('.').next().unwrap_or_default();
            let text = line("✗ crash   ", Tone::Bad).put(class, Tone::Plain).space(1).put(&crash.message, Tone::Faint);
            vec![text.cut(width)]
        }
        Subject::Held(id) => vec![held_row(&model.knowledge, &model.knowledge.held[id], width)],
        _ => Vec::new(),
    });
}
