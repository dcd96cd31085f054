//! Paints lines and borders into a frame.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style};
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::glyphs;
use super::text::{Line, line};
use super::theme::{Theme, Tone};

pub struct Brush<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
}

/// A border that has been drawn.
#[derive(Clone, Copy)]
pub struct Border {
    outer: Rect,
    pub inner: Rect,
}

impl Border {
    pub fn width(&self) -> usize {
        self.inner.width.into()
    }

    pub fn height(&self) -> usize {
        self.inner.height.into()
    }
}

/// The part of a row of `area` that lies inside it.
pub fn cells(area: Rect, column: usize, row: usize, width: usize) -> Rect {
    let small = |number: usize| u16::try_from(number).unwrap_or(u16::MAX);
    let (x, y) = (area.x.saturating_add(small(column)), area.y.saturating_add(small(row)));
    let inside = x < area.right() && y < area.bottom();
    if inside { Rect::new(x, y, small(width).min(area.right() - x), 1) } else { Rect::ZERO }
}

impl Brush<'_> {
    /// Returns the cells that it took.
    pub fn write(&mut self, area: Rect, column: usize, row: usize, text: Line) -> Rect {
        let place = cells(area, column, row, text.width()).intersection(self.buffer.area);
        let mut x = place.x;
        for (span, tone) in text.cut(place.width.into()).spans() {
            let room = place.right().saturating_sub(x).into();
            x = self.buffer.set_stringn(x, place.y, span, room, self.theme.style(*tone)).0;
        }
        place
    }

    pub fn write_right(&mut self, area: Rect, row: usize, text: Line) -> Rect {
        self.write(area, usize::from(area.width).saturating_sub(text.width()), row, text)
    }

    pub fn reverse(&mut self, area: Rect) {
        self.buffer.set_style(area, Style::new().reversed());
    }

    /// One even bar, whatever tones lie under it.
    pub fn highlight(&mut self, area: Rect) {
        self.buffer.set_style(area, Style::reset().patch(self.theme.style(Tone::Accent)).reversed());
    }

    pub fn border(&mut self, area: Rect, title: Line, active: bool) -> Border {
        let (kind, tone) = if active { (BorderType::Thick, Tone::Accent) } else { (BorderType::Rounded, Tone::Faint) };
        Block::bordered().border_type(kind).border_style(self.theme.style(tone)).render(area, self.buffer);
        self.caption(area, 0, title);
        Border { outer: area, inner: area.inner(Margin::new(1, 1)) }
    }

    /// Makes room for something that lies over the rest.
    pub fn clear(&mut self, area: Rect) {
        Clear.render(area, self.buffer);
        // A wide character just to the left would cover its border.
        let Some(x) = area.x.checked_sub(1) else { return };
        for y in area.top()..area.bottom() {
            if let Some(cell) = self.buffer.cell_mut((x, y)).filter(|it| line(it.symbol(), Tone::Plain).width() > 1) {
                cell.reset();
            }
        }
    }

    fn caption(&mut self, outer: Rect, row: usize, text: Line) {
        let text = Line::default().space(1).then(&text.cut(usize::from(outer.width).saturating_sub(4))).space(1);
        let edge = outer.inner(Margin::new(1, 0));
        self.buffer.set_style(cells(edge, 0, row, text.width()), Style::reset());
        self.write(edge, 0, row, text);
    }

    /// Writes on the lower border.
    pub fn footer(&mut self, border: Border, text: Line) {
        self.caption(border.outer, usize::from(border.outer.height).saturating_sub(1), text);
    }

    /// Says what will fill a pane.
    pub fn empty(&mut self, border: Border, promise: &str) {
        for (row, text) in line(promise, Tone::Faint).wrap(border.width().saturating_sub(2)).into_iter().enumerate() {
            self.write(border.inner, 1, row, text);
        }
    }

    /// Marks on the right border which part is in sight.
    pub fn scrollbar(&mut self, border: Border, top: usize, shown: usize, total: usize) {
        let height = border.height();
        if shown >= total || height == 0 {
            return;
        }
        let length = (height * shown / total).max(1);
        let start = (top * (height - length)).div_ceil(total - shown).min(height - length);
        for row in start..start + length {
            self.write(border.outer, border.width() + 1, row + 1, line("▐", Tone::Plain));
        }
    }

    /// Ends a frame: gives the theme's own colours to what has none, and swaps signs for ASCII if it asks for that.
    pub fn finish(&mut self) {
        let Theme { palette, ascii, .. } = self.theme;
        for cell in &mut self.buffer.content {
            if cell.fg == Color::Reset {
                cell.fg = palette.foreground;
            }
            if cell.bg == Color::Reset {
                cell.bg = palette.background;
            }
            if ascii && let Some(stand_in) = cell.symbol().parse().ok().and_then(glyphs::ascii) {
                cell.set_char(stand_in);
            }
        }
    }
}
