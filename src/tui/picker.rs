//! A line to type in, and a list that it narrows by fuzzy search.

use crossterm::event::{Event, KeyCode, KeyModifiers};
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use ratatui::layout::Rect;
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

use super::brush::{Border, Brush, cells};
use super::text::{Line, line};
use super::theme::Tone;
use crate::screen::text::clean;

/// A paste is cut off here.
const MAX_TYPED: usize = 4_000;

#[derive(Default)]
pub struct Field(Input);

impl Field {
    pub fn holding(text: &str) -> Self {
        Self(Input::new(text.to_owned()))
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    /// Whether the text changed.
    pub fn input(&mut self, event: &Event) -> bool {
        if let Event::Paste(text) = event {
            let room = MAX_TYPED.saturating_sub(self.text().chars().count());
            for letter in clean(text).chars().take(room) {
                self.0.handle(InputRequest::InsertChar(letter));
            }
            return true;
        }
        to_input_request(event).and_then(|request| self.0.handle(request)).is_some_and(|changed| changed.value)
    }

    /// On the first row of `area`. A secret is drawn as dots.
    pub(super) fn draw(&self, brush: &mut Brush, area: Rect, hint: &str, secret: bool) {
        let shown = |most: usize| -> Line {
            let letters = self.text().chars().take(most).map(|letter| if secret { '•' } else { letter });
            line(letters.collect::<String>(), Tone::Plain)
        };
        let (room, cursor) = (usize::from(area.width).saturating_sub(5), shown(self.0.cursor()).width());
        let passed = cursor.saturating_sub(room);
        let text = if self.text().is_empty() { line(hint, Tone::Faint) } else { shown(usize::MAX).skip(passed) };
        brush.write(area, 1, 0, line("› ", Tone::Accent).then(&text));
        brush.reverse(cells(area, 3 + cursor - passed, 0, 1));
    }
}

pub struct Item<T> {
    pub value: T,
    /// Both are searched.
    pub label: Line,
    pub aside: Line,
}

pub struct Picker<T> {
    pub field: Field,
    items: Vec<Item<T>>,
    /// Indices of the items that match, the best first.
    matches: Vec<usize>,
    /// A place in `matches`.
    at: usize,
    top: usize,
    height: usize,
}

impl<T> Picker<T> {
    pub fn new(items: Vec<Item<T>>) -> Self {
        Self { field: Field::default(), matches: (0..items.len()).collect(), items, at: 0, top: 0, height: 1 }
    }

    pub fn items(&self) -> &[Item<T>] {
        &self.items
    }

    pub fn chosen(&self) -> Option<&T> {
        self.matches.get(self.at).map(|index| &self.items[*index].value)
    }

    /// Keeps what was typed.
    pub fn replace(&mut self, items: Vec<Item<T>>) {
        self.items = items;
        self.search();
    }

    /// Moves to the first match that is wanted, if there is one.
    pub fn choose(&mut self, wanted: impl Fn(&T) -> bool) {
        self.at = self.matches.iter().position(|index| wanted(&self.items[*index].value)).unwrap_or(self.at);
    }

    /// Moves to a row that [`Picker::draw`] returned.
    pub fn choose_row(&mut self, row: usize) {
        self.at = row.min(self.matches.len().saturating_sub(1));
    }

    pub fn step(&mut self, by: isize) {
        self.choose_row(self.at.saturating_add_signed(by));
    }

    /// Takes the keys that move and type. Enter and Esc are the caller's.
    pub fn input(&mut self, event: &Event) {
        let key = event.as_key_event().map(|key| (key.code, key.modifiers.contains(KeyModifiers::CONTROL)));
        match key {
            Some((KeyCode::Up, _) | (KeyCode::Char('p' | 'k'), true)) => self.step(-1),
            Some((KeyCode::Down, _) | (KeyCode::Char('n' | 'j'), true)) => self.step(1),
            Some((KeyCode::PageUp, _)) => self.step(-(self.height as isize)),
            Some((KeyCode::PageDown, _)) => self.step(self.height as isize),
            _ if self.field.input(event) => self.search(),
            _ => {}
        }
    }

    fn search(&mut self) {
        let pattern = Pattern::new(self.field.text(), CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let mut config = Config::DEFAULT;
        config.prefer_prefix = true;
        let (mut matcher, mut letters) = (Matcher::new(config), Vec::new());
        let score = |(index, item): (usize, &Item<T>)| {
            let text = format!("{} {}", item.label.plain(), item.aside.plain());
            Some((std::cmp::Reverse(pattern.score(Utf32Str::new(&text, &mut letters), &mut matcher)?), index))
        };
        let mut scored: Vec<_> = self.items.iter().enumerate().filter_map(score).collect();
        scored.sort_unstable();
        (self.matches, self.at, self.top) = (scored.into_iter().map(|(_, index)| index).collect(), 0, 0);
    }

    /// The field, then the matches, each after what `mark` gives it. Returns where each row is, for the mouse.
    pub(super) fn draw(
        &mut self,
        brush: &mut Brush,
        border: Border,
        hint: &str,
        mark: impl Fn(&T) -> Line,
    ) -> Vec<(Rect, usize)> {
        self.field.draw(brush, border.inner, hint, false);
        self.height = border.height().saturating_sub(1).max(1);
        self.top = self.top.clamp((self.at + 1).saturating_sub(self.height), self.at);
        if self.matches.is_empty() && !self.items.is_empty() {
            brush.write(border.inner, 3, 1, line("Nothing matches.", Tone::Faint));
        }
        brush.scrollbar(border, self.top, self.height, self.matches.len());
        let rows = self.matches.iter().enumerate().skip(self.top).take(self.height);
        rows.map(|(at, index)| {
            let (item, row) = (&self.items[*index], 1 + at - self.top);
            let text = mark(&item.value).then(&item.label).spread(item.aside.clone(), border.width().saturating_sub(4));
            brush.write(border.inner, 1, row, line(if at == self.at { "▸ " } else { "  " }, Tone::Accent).then(&text));
            let whole = cells(border.inner, 0, row, border.width());
            if at == self.at {
                brush.highlight(whole);
            }
            (whole, at)
        })
        .collect()
    }
}
