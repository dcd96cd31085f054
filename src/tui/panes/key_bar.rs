//! The keys that can act now. Help and quit always stay.

use ratatui::layout::Rect;

use crate::engine::link::Mode;
use crate::tui::bindings::{Action, Binding};
use crate::tui::canvas::{Canvas, Hit};
use crate::tui::text::line;
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect, usable: &[&Binding]) {
    let paused = canvas.model.live().is_some_and(|run| run.mode == Mode::Step);
    let (screenshot, zoomed) = (canvas.nav.screenshot, canvas.nav.zoomed);
    let item = |binding: &&Binding| {
        let label = match binding.action {
            Action::Pause if paused => "resume",
            Action::Screenshot if screenshot => "text",
            Action::Zoom if zoomed => "restore",
            _ => binding.label,
        };
        (binding.action, line(format!(" {}", binding.keys[0]), Tone::Accent).put(format!(" {label} "), Tone::Plain))
    };
    // The pace gives way while the run stands still.
    let waiting = paused || canvas.model.waiting().is_some();
    let relevant = |binding: &&&Binding| !(waiting && matches!(binding.action, Action::Faster | Action::Slower));
    let (fixed, others): (Vec<_>, Vec<_>) =
        usable.iter().filter(relevant).map(item).partition(|(action, _)| matches!(action, Action::Help | Action::Quit));
    let mut used: usize = fixed.iter().map(|(_, text)| text.width()).sum();
    let fitting = others.into_iter().take_while(|(_, text)| {
        used += text.width();
        used <= area.width.into()
    });
    let mut column = 0;
    for (action, text) in fitting.chain(fixed) {
        let place = canvas.write(area, column, 0, text);
        canvas.hits.push((place, Hit::Action(action)));
        column += usize::from(place.width);
    }
}
