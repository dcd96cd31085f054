//! Draws windows, the system bars and the keyboard.

use super::canvas::Canvas;
use super::color::{ACCENT, DISABLED, DISABLED_FILL, INK, MUTED, RAISED, SURFACE, WHITE};
use super::dragging::TRACK_PADDING;
use super::font::Font;
use super::system_windows::keyboard_keys;
use super::view::Drawing;
use super::{DISPLAY, HEIGHT, KEYBOARD_TOP, MARGIN, NAVIGATION_BAR_TOP, Rect, STATUS_BAR_BOTTOM, View, WIDTH, Window};

const ROUND: i32 = i32::MAX;

/// What the system draws around the windows.
pub struct Decor {
    pub time: String,
    pub keyboard: bool,
}

/// A PNG file of the windows, given back to front.
pub fn screenshot(windows: &[Window], decor: &Decor) -> Result<Vec<u8>, String> {
    let mut canvas = Canvas::new();
    for (depth, window) in windows.iter().enumerate() {
        if window.dims {
            canvas.dim();
        }
        draw(&mut canvas, &window.root);
        if depth == 0 {
            draw_system_bars(&mut canvas, &decor.time);
        }
    }
    if decor.keyboard {
        canvas.fill(Rect::new(0, KEYBOARD_TOP, WIDTH, NAVIGATION_BAR_TOP), DISABLED_FILL, 0);
        for (letter, key) in keyboard_keys() {
            canvas.fill(key.inset(4, 8), WHITE, 12);
            canvas.centered_text(&letter.to_string(), Font::TITLE, INK, key);
        }
    }
    canvas.png().map_err(|error| error.to_string())
}

fn draw_system_bars(canvas: &mut Canvas, time: &str) {
    canvas.clip = DISPLAY;
    canvas.fill(Rect::new(0, 0, WIDTH, STATUS_BAR_BOTTOM), RAISED, 0);
    canvas.text(time, Font::SMALL, INK, (MARGIN, 8));
    for (bar, left) in (1..=4).zip((WIDTH - 124..).step_by(8)) {
        canvas.fill(Rect::new(left, 36 - 5 * bar, left + 5, 36), INK, 0);
    }
    canvas.fill(Rect::new(WIDTH - 76, 16, WIDTH - 36, 36), INK, 5);
    let navigation_bar = Rect::new(0, NAVIGATION_BAR_TOP, WIDTH, HEIGHT);
    canvas.fill(navigation_bar, RAISED, 0);
    canvas.fill(navigation_bar.centered(200, 8), MUTED, ROUND);
}

fn draw(canvas: &mut Canvas, view: &View) {
    let outer = canvas.clip;
    let Some(clip) = view.bounds.within(outer) else { return };
    canvas.clip = clip;
    if let Some((color, radius)) = view.background {
        canvas.fill(view.bounds, color, radius);
    }
    draw_content(canvas, view);
    view.children.iter().for_each(|child| draw(canvas, child));
    canvas.clip = outer;
}

fn draw_content(canvas: &mut Canvas, view: &View) {
    let bounds = view.bounds;
    let ink = |color| if view.disabled { DISABLED } else { color };
    let on = view.checked == Some(true);
    let tint = ink(if on || view.focused { ACCENT } else { MUTED });
    match &view.drawing {
        Drawing::Nothing => {}
        Drawing::Text { font, color, centered: true } => canvas.centered_text(&view.text, *font, ink(*color), bounds),
        Drawing::Text { font, color, centered: false } => {
            let tops = (bounds.top..bounds.bottom).step_by(font.line_height() as usize);
            for (top, line) in tops.zip(font.wrap(&view.text, bounds.width())) {
                canvas.text(line, *font, ink(*color), (bounds.left, top));
            }
        }
        // The font has no magnifying glass.
        Drawing::Icon(name, _, color) if name == "search" => {
            let icon = bounds.centered(38, 38);
            canvas.outline(Rect::new(icon.left, icon.top, icon.left + 28, icon.top + 28), *color, RAISED, ROUND, 4);
            for along in 22..34 {
                let (x, y) = (icon.left + along, icon.top + along);
                canvas.fill(Rect::new(x, y, x + 4, y + 4), *color, 1);
            }
        }
        Drawing::Icon(glyph, font, color) => canvas.centered_text(glyph, *font, ink(*color), bounds),
        Drawing::Switch => {
            let track = bounds.centered(96, 56);
            canvas.outline(track, tint, if on { tint } else { DISABLED_FILL }, ROUND, 3);
            let end =
                if on { Rect { left: track.right - 56, ..track } } else { Rect { right: track.left + 56, ..track } };
            let (size, color) = if on { (42, WHITE) } else { (30, tint) };
            canvas.fill(end.centered(size, size), color, ROUND);
        }
        Drawing::Checkbox => {
            canvas.outline(bounds.centered(38, 38), tint, if on { tint } else { SURFACE }, 6, 4);
            if on {
                canvas.centered_text("✓", Font::STRONG, WHITE, bounds);
            }
        }
        Drawing::Radio => {
            let ring = Rect { right: bounds.left + 104, ..bounds }.centered(40, 40);
            canvas.outline(ring, tint, SURFACE, ROUND, 4);
            if on {
                canvas.fill(ring.inset(10, 10), tint, ROUND);
            }
            let top = bounds.centered(0, Font::BODY.line_height()).top;
            canvas.text(&view.text, Font::BODY, ink(INK), (bounds.left + 104, top));
        }
        Drawing::Field => {
            canvas.outline(bounds, tint, SURFACE, 12, if view.focused { 4 } else { 2 });
            let line = bounds.centered(bounds.width() - 56, Font::BODY.line_height());
            let is_empty = view.text == view.hint;
            canvas.text(&view.text, Font::BODY, ink(if is_empty { MUTED } else { INK }), (line.left, line.top));
            if view.focused {
                let cursor = line.left + if is_empty { -3 } else { Font::BODY.width(&view.text) + 2 };
                canvas.fill(Rect { left: cursor, right: cursor + 3, ..line }, ACCENT, 0);
            }
        }
        Drawing::Track(thumb) => {
            let track = bounds.centered(bounds.width() - 2 * TRACK_PADDING, 8);
            canvas.fill(track, DISABLED_FILL, ROUND);
            canvas.fill(Rect { right: *thumb, ..track }, ink(ACCENT), ROUND);
            canvas.fill(Rect { left: *thumb, right: *thumb, ..track }.centered(40, 40), ink(ACCENT), ROUND);
        }
        Drawing::Spinner => {
            canvas.outline(bounds, ACCENT, SURFACE, ROUND, 8);
            let half = bounds.width() / 2;
            canvas.fill(Rect { left: bounds.left + half, bottom: bounds.top + half, ..bounds }, SURFACE, 0);
        }
    }
}
