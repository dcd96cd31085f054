//! Paints lines, borders and lists into a frame, and notes what the mouse can hit.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::bindings::Action;
use super::model::Model;
use super::nav::{Nav, Pane, View};
use super::subject::Subject;
use super::text::{Line, line};
use super::theme::{Theme, Tone};

#[derive(Clone, Copy, Debug)]
pub enum Hit {
    Action(Action),
    Pane(Pane),
    Row(Pane, Subject),
}

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
    pub model: &'a Model,
    pub nav: &'a mut Nav,
    pub hits: Vec<(Rect, Hit)>,
}

/// A pane whose border has been drawn.
#[derive(Clone, Copy)]
pub struct Framed {
    pub pane: Pane,
    outer: Rect,
    pub inner: Rect,
}

impl Framed {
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

impl Canvas<'_> {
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

    pub fn frame(&mut self, pane: Pane, area: Rect, title: Line) -> Framed {
        let (border, tone) = match self.nav.active() == pane {
            true => (BorderType::Thick, Tone::Accent),
            false => (BorderType::Rounded, Tone::Faint),
        };
        if pane == Pane::Popup {
            self.cut_wide_characters_before(area);
            Clear.render(area, self.buffer);
        }
        Block::bordered().border_type(border).border_style(self.theme.style(tone)).render(area, self.buffer);
        self.hits.push((area, Hit::Pane(pane)));
        self.caption(area, 0, title);
        Framed { pane, outer: area, inner: area.inner(Margin::new(1, 1)) }
    }

    /// A wide character just left of a popup would cover its border.
    fn cut_wide_characters_before(&mut self, area: Rect) {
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
    pub fn footer(&mut self, framed: Framed, text: Line) {
        self.caption(framed.outer, usize::from(framed.outer.height).saturating_sub(1), text);
    }

    /// Says what will fill a pane.
    pub fn empty(&mut self, framed: Framed, promise: &str) {
        for (row, text) in line(promise, Tone::Faint).wrap(framed.width().saturating_sub(2)).into_iter().enumerate() {
            self.write(framed.inner, 1, row, text);
        }
    }

    /// Marks on the right border which part is in sight.
    pub fn scrollbar(&mut self, framed: Framed, top: usize, shown: usize, total: usize) {
        let height = framed.height();
        if shown >= total || height == 0 {
            return;
        }
        let length = (height * shown / total).max(1);
        let start = (top * (height - length)).div_ceil(total - shown).min(height - length);
        for row in start..start + length {
            self.write(framed.outer, framed.width() + 1, row + 1, line("▐", Tone::Plain));
        }
    }

    /// Scrolling text, which starts at the top for each new subject.
    pub fn text(&mut self, framed: Framed, subject: Option<Subject>, indent: usize, lines: Vec<Line>) {
        let (height, total) = (framed.height(), lines.len());
        let cursor = self.nav.cursor(framed.pane);
        if std::mem::replace(&mut cursor.subject, subject) != subject {
            cursor.top = 0;
        }
        (cursor.top, cursor.height) = (cursor.top.min(total.saturating_sub(height)), height);
        let top = cursor.top;
        for (row, text) in lines.into_iter().skip(top).take(height).enumerate() {
            self.write(framed.inner, indent, row, text);
        }
        self.scrollbar(framed, top, height, total);
    }

    /// A list whose rows may take several lines. Only the rows near those in sight are made.
    pub fn list(&mut self, framed: Framed, promise: &str, lines_of: impl Fn(Subject, usize) -> Vec<Line>) {
        let (pane, height, rows) = (framed.pane, framed.height(), self.model.rows(framed.pane));
        let Some(at) = self.nav.subject(self.model, pane).and_then(|subject| rows.position(subject)) else {
            return self.empty(framed, promise);
        };
        let lines_at = |index| rows.get(index).map(|row| lines_of(row, framed.width().saturating_sub(3)));
        let top_to_end_on = |last: usize| {
            let mut used = 0;
            let fits = |index: &usize| {
                used += lines_at(*index).map_or(1, |lines| lines.len().max(1));
                used <= height
            };
            (0..=last).rev().take_while(fits).last().unwrap_or(last)
        };
        let top = self.nav.cursor(pane).top.min(top_to_end_on(rows.len() - 1)).clamp(top_to_end_on(at), at);
        let focused = self.nav.active() == pane;
        let marked = focused || self.nav.chosen(pane).is_some() || self.nav.view != View::Explore;
        let (mut row, mut index) = (0, top);
        while let Some((subject, lines)) = rows.get(index).zip(lines_at(index)).filter(|_| row < height) {
            if index == at && marked {
                self.write(framed.inner, 0, row, line("▸", Tone::Accent));
            }
            for text in lines {
                self.write(framed.inner, 2, row, text);
                let whole = cells(framed.inner, 0, row, framed.width());
                self.hits.push((whole, Hit::Row(pane, subject)));
                if index == at && focused {
                    self.highlight(whole);
                }
                row += 1;
            }
            index += 1;
        }
        let cursor = self.nav.cursor(pane);
        (cursor.top, cursor.height) = (top, index - top);
        self.scrollbar(framed, top, index - top, rows.len());
    }
}

/// `Pages 23`.
pub fn title(name: &str, count: usize) -> Line {
    line(name, Tone::Strong).put_if(count > 0, format!(" {count}"), Tone::Plain)
}
