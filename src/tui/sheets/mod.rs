//! Each subject in full, as lines of text for a given width.

pub mod case;
pub mod change;
pub mod dependency;
pub mod finding;
pub mod fragment;
mod help;
pub mod methods;
pub mod mse;
mod node;
mod note;
pub mod page;
pub mod plan;
pub mod session;
pub mod steps;

use super::model::Model;
use super::subject::Subject;
use super::text::{Line, flow, line};
use super::theme::Tone;
use super::wireframe::{self, Mark, Marks};
use crate::screen::Screen;
use crate::screen::selector::Diff;

pub struct Sheet {
    pub title: Line,
    pub lines: Vec<Line>,
    /// A line to keep in sight until the tester scrolls.
    pub anchor: Option<usize>,
    width: usize,
    /// The lines that are in sight at once.
    height: usize,
    /// It is in the popup.
    opened: bool,
}

pub fn of(model: &Model, subject: Subject, width: usize, height: usize, opened: bool) -> Sheet {
    let mut sheet = Sheet { title: Line::default(), lines: Vec::new(), anchor: None, width, height, opened };
    let knowledge = model.knowledge();
    match subject {
        Subject::Page(id) => page::write(&mut sheet, knowledge, id),
        Subject::Mse(id) => mse::write(&mut sheet, model, id),
        Subject::Fragment(id) => fragment::write(&mut sheet, model, id),
        Subject::Plan(id) => plan::write(&mut sheet, model, id),
        Subject::Dependency(id) => dependency::write(&mut sheet, model, id),
        Subject::Crash(id) => finding::write_crash(&mut sheet, model, id),
        Subject::Held(id) => finding::write_held(&mut sheet, knowledge, id),
        Subject::Step(id) => steps::write_one(&mut sheet, model, id),
        Subject::Node(index) => node::write(&mut sheet, model, index),
        Subject::Case(id) => case::write(&mut sheet, model, id),
        Subject::Change(index) => {
            model.changes.iter().filter_map(|it| it.rows.get(index)).for_each(|row| change::write(&mut sheet, row))
        }
        Subject::Idle => finding::write_idle(&mut sheet, model),
        Subject::RecentSteps => steps::write_recent(&mut sheet, knowledge),
        Subject::Session => session::write(&mut sheet, model),
        Subject::Help => help::write(&mut sheet, &model.keys),
        Subject::Note(index) => note::write(&mut sheet, model, index),
    }
    sheet
}

impl Sheet {
    /// A paragraph, unless it is empty.
    fn say(&mut self, text: impl AsRef<str>, tone: Tone) {
        if !text.as_ref().is_empty() {
            self.wrap(line(text, tone));
        }
    }

    fn wrap(&mut self, text: Line) {
        self.lines.extend(text.wrap(self.width));
    }

    fn item(&mut self, start: Line, body: Line) {
        self.lines.extend(start.hang(body, self.width));
    }

    fn field(&mut self, name: &str, body: Line) {
        self.item(line(name, Tone::Faint).fit(10), body);
    }

    /// Whole items, as many to a line as fit.
    fn flow(&mut self, start: Line, items: impl IntoIterator<Item = Line>) {
        let room = self.width.saturating_sub(start.width());
        self.lines.extend(start.beside(flow(items, &line(" · ", Tone::Faint), room)));
    }

    /// An empty line, where there is room for one.
    fn gap(&mut self) {
        if self.height > 12 && !self.lines.is_empty() {
            self.lines.push(Line::default());
        }
    }

    fn heading(&mut self, text: impl AsRef<str>) {
        self.gap();
        self.say(text, Tone::Strong);
    }

    /// The width of each of two columns.
    fn half(&self) -> usize {
        self.width.saturating_sub(3) / 2
    }

    fn columns(&mut self, left: Vec<Line>, right: Vec<Line>) {
        let (rows, half) = (left.len().max(right.len()), self.half());
        let (mut left, mut right) = (left.into_iter(), right.into_iter());
        for _ in 0..rows {
            let (left, right) = (left.next().unwrap_or_default(), right.next().unwrap_or_default());
            self.lines.push(left.fit(half).put(" │ ", Tone::Faint).then(&right.cut(half)));
        }
    }

    /// Two screens under their captions, with what differs marked.
    fn side_by_side(&mut self, left: (&str, &Screen), right: (&str, &Screen)) {
        let (diff, half) = (Diff::between(left.1, right.1), self.half());
        let marks = |only_here: &[usize], mark: Mark, side: fn(&(usize, usize)) -> usize| -> Marks {
            let changed = diff.changed.iter().map(|pair| (side(pair), Mark::Changed));
            only_here.iter().map(|index| (*index, mark)).chain(changed).collect()
        };
        let lines = |screen, marks: Marks| wireframe::render(screen, &marks, half.min(60)).lines;
        self.gap();
        if diff == Diff::default() {
            self.say("The two screens read the same.", Tone::Faint);
        } else {
            self.lines.push(wireframe::differences(left.1, right.1).cut(self.width));
        }
        self.columns(line(left.0, Tone::Accent).wrap(half), line(right.0, Tone::Accent).wrap(half));
        self.columns(
            lines(left.1, marks(&diff.removed, Mark::Removed, |pair| pair.0)),
            lines(right.1, marks(&diff.added, Mark::Added, |pair| pair.1)),
        );
    }

    /// Says how many items were left out.
    fn more(&mut self, total: usize, shown: usize) {
        if total > shown {
            self.say(format!("and {} more", total - shown), Tone::Faint);
        }
    }
}
