//! A frame of the workbench as it is painted: panes, lists and scrolling text, and what the mouse can hit.

use std::ops::{Deref, DerefMut};

use ratatui::layout::Rect;

use super::bindings::Action;
use super::brush::{Border, Brush, cells};
use super::model::Model;
use super::nav::{Nav, Pane};
use super::subject::Subject;
use super::text::{Line, line};
use super::theme::Tone;
use crate::model::StateId;

#[derive(Clone, Copy, Debug)]
pub enum Hit {
    Action(Action),
    Pane(Pane),
    Row(Pane, Subject),
    /// On a device that has been taken over: a widget, and a screenshot of this many pixels.
    Widget(StateId, usize),
    Picture(StateId, (u32, u32)),
    /// The coverage curve, which spans the session's time.
    Curve,
    /// The dialog, and one of its rows.
    Dialog(Option<usize>),
}

impl Hit {
    pub fn pane(self) -> Option<Pane> {
        match self {
            Self::Pane(pane) | Self::Row(pane, _) => Some(pane),
            Self::Widget(..) | Self::Picture(..) => Some(Pane::Device),
            Self::Curve => Some(Pane::Timeline),
            Self::Action(_) | Self::Dialog(_) => None,
        }
    }
}

pub struct Canvas<'a> {
    pub brush: Brush<'a>,
    pub model: &'a Model,
    pub nav: &'a mut Nav,
    pub hits: Vec<(Rect, Hit)>,
    /// A dialog lies over the panes, and has the keys.
    pub modal: bool,
}

impl<'a> Deref for Canvas<'a> {
    type Target = Brush<'a>;

    fn deref(&self) -> &Self::Target {
        &self.brush
    }
}

impl DerefMut for Canvas<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.brush
    }
}

impl Canvas<'_> {
    pub fn is_active(&self, pane: Pane) -> bool {
        !self.modal && self.nav.active() == pane
    }

    pub fn frame(&mut self, pane: Pane, area: Rect, title: Line) -> Border {
        if pane == Pane::Popup {
            self.clear(area);
        }
        self.hits.push((area, Hit::Pane(pane)));
        self.brush.border(area, title, self.is_active(pane))
    }

    /// Scrolling text, which starts at the top for each new subject.
    pub fn text(&mut self, pane: Pane, framed: Border, subject: Option<Subject>, indent: usize, lines: Vec<Line>) {
        let (height, total) = (framed.height(), lines.len());
        let cursor = self.nav.cursor(pane);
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
    pub fn list(&mut self, pane: Pane, framed: Border, promise: &str, lines_of: impl Fn(Subject, usize) -> Vec<Line>) {
        let (height, rows) = (framed.height(), self.model.rows(pane));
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
        let focused = self.is_active(pane);
        let marked = focused || self.nav.chosen(pane).is_some() || self.nav.view.main_pane() == pane;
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
