//! A sheet, in its own pane or in a popup.

use ratatui::layout::Rect;

use crate::tui::bindings::Action;
use crate::tui::canvas::Canvas;
use crate::tui::nav::Pane;
use crate::tui::sheets;
use crate::tui::text::line;
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, pane: Pane, mut area: Rect) {
    let Some(subject) = canvas.nav.subject(canvas.model, pane) else {
        let framed = canvas.frame(pane, area, line("Detail", Tone::Strong));
        return canvas.empty(framed, "The chosen row shows here in full.");
    };
    let inner = |outer: u16, border: usize| usize::from(outer).saturating_sub(border);
    let sheet = sheets::of(canvas.model, subject, inner(area.width, 4), inner(area.height, 2), pane == Pane::Popup);
    let hidden = sheet.lines.len().saturating_sub(inner(area.height, 2));
    if pane == Pane::Popup && !canvas.nav.zoomed && area.x > 0 && area.right() < canvas.buffer.area.right() {
        let spare = inner(area.height, 2).saturating_sub(sheet.lines.len()) as u16;
        (area.y, area.height) = (area.y + spare / 2, area.height - spare);
    }
    let framed = canvas.frame(pane, area, sheet.title);
    if let Some(anchor) = sheet.anchor.filter(|_| canvas.nav.active() != pane) {
        canvas.nav.cursor(pane).top = (anchor + 2).saturating_sub(framed.height());
    }
    canvas.text(pane, framed, Some(subject), 1, sheet.lines);
    let below = hidden.saturating_sub(canvas.nav.cursor(pane).top);
    let hint = match (pane, below) {
        (Pane::Popup, 0) => format!("{} closes", canvas.model.key(Action::Back)),
        (Pane::Popup, _) => format!("↓ {below} more · {} closes", canvas.model.key(Action::Back)),
        (_, 0) => return,
        _ if canvas.nav.active() == pane => format!("↓ {below} more"),
        _ if canvas.nav.openable(canvas.model) == Some(subject) => {
            format!("↓ {below} more · {} opens", canvas.model.key(Action::Open))
        }
        _ => format!("↓ {below} more · {} here to scroll", canvas.model.key(Action::NextPane)),
    };
    canvas.footer(framed, line(hint, Tone::Faint));
}
