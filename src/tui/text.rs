//! Lines of toned text, measured in cells. Every text on screen comes through [`Line::put`], which cleans it.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::theme::Tone;
use crate::screen::text::clean;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    spans: Vec<(String, Tone)>,
    width: usize,
}

pub fn line(text: impl AsRef<str>, tone: Tone) -> Line {
    Line::default().put(text, tone)
}

/// `1 page`, `2 pages`, `3 activities`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match (number.try_into().unwrap_or(u64::MAX), noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (number, Some(stem)) => format!("{number} {stem}ies"),
        (number, None) if noun.ends_with("sh") => format!("{number} {noun}es"),
        (number, None) => format!("{number} {noun}s"),
    }
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Cleans each word, so that padding survives.
fn printable(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let cleaned = text.split(' ').map(clean).collect::<Vec<_>>().join(" ");
    // Terminals disagree on the width of emoji sequences, but not on that of their first character.
    let joins = |c: char| matches!(c, '\u{200d}' | '\u{fe0f}' | '\u{20e3}' | '\u{1f3fb}'..='\u{1f3ff}');
    let mut plain = String::with_capacity(cleaned.len());
    for grapheme in cleaned.graphemes(true).filter(|grapheme| grapheme.width() > 0) {
        let is_letter = grapheme.starts_with(char::is_alphabetic) && !grapheme.contains('\u{fe0f}');
        plain.extend(
            grapheme.chars().enumerate().take_while(|(at, c)| *at == 0 || is_letter || !joins(*c)).map(|it| it.1),
        );
    }
    plain
}

impl Line {
    pub fn put(mut self, text: impl AsRef<str>, tone: Tone) -> Self {
        self.push(&printable(text.as_ref()), tone);
        self
    }

    pub fn put_if(self, wanted: bool, text: impl AsRef<str>, tone: Tone) -> Self {
        if wanted { self.put(text, tone) } else { self }
    }

    fn push(&mut self, text: &str, tone: Tone) {
        // Cell by cell, as it is drawn: measured whole, Arabic's lam and alef would count as one.
        self.width += if text.is_ascii() { text.len() } else { text.graphemes(true).map(|it| it.width()).sum() };
        match self.spans.last_mut() {
            Some((last, same)) if *same == tone => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.spans.push((text.to_owned(), tone)),
        }
    }

    pub fn then(mut self, other: &Self) -> Self {
        other.spans.iter().for_each(|(text, tone)| self.push(text, *tone));
        self
    }

    pub fn space(mut self, cells: usize) -> Self {
        self.push(&" ".repeat(cells), Tone::Plain);
        self
    }

    pub fn toned(mut self, tone: Tone) -> Self {
        self.spans.iter_mut().for_each(|span| span.1 = tone);
        self
    }

    pub fn spans(&self) -> &[(String, Tone)] {
        &self.spans
    }

    pub fn plain(&self) -> String {
        self.spans.iter().map(|(text, _)| text.as_str()).collect()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    fn graphemes(&self) -> impl Iterator<Item = (&str, Tone)> {
        self.spans.iter().flat_map(|(text, tone)| text.graphemes(true).map(|grapheme| (grapheme, *tone)))
    }

    /// At most `width` cells, ending in an ellipsis if anything is lost.
    pub fn cut(self, width: usize) -> Self {
        if self.width <= width {
            return self;
        }
        let mut kept = Self::default();
        for (grapheme, tone) in self.graphemes().filter(|_| width > 0) {
            if kept.width + grapheme.width() >= width {
                kept.push("…", tone);
                break;
            }
            kept.push(grapheme, tone);
        }
        kept
    }

    /// Exactly `width` cells.
    pub fn fit(self, width: usize) -> Self {
        let cut = self.cut(width);
        let missing = width.saturating_sub(cut.width);
        cut.space(missing)
    }

    /// Without its first cells.
    pub fn skip(self, cells: usize) -> Self {
        if cells == 0 {
            return self;
        }
        let (mut kept, mut passed) = (Self::default(), 0);
        for (grapheme, tone) in self.graphemes() {
            if passed >= cells {
                kept.push(grapheme, tone);
            } else if passed + grapheme.width() > cells {
                kept.push(" ", tone);
            }
            passed += grapheme.width();
        }
        kept
    }

    /// With `right` at the far end of `width` cells. It gets up to half of them, and more if there is room.
    pub fn spread(self, right: Self, width: usize) -> Self {
        let right = right.cut((width / 2).max(width.saturating_sub(self.width + 1)));
        let gap = usize::from(right.width > 0);
        self.fit(width.saturating_sub(right.width + gap)).space(gap).then(&right)
    }

    /// Breaks at spaces, and inside words that are longer than a line.
    pub fn wrap(self, width: usize) -> Vec<Self> {
        let width = width.max(2);
        if self.width <= width {
            return vec![self];
        }
        let mut words = vec![Self::default()];
        for (grapheme, tone) in self.graphemes() {
            match words.last_mut() {
                Some(word) if grapheme != " " && word.width + grapheme.width() <= width => word.push(grapheme, tone),
                _ => words.push(line(grapheme.trim(), tone)),
            }
        }
        words.retain(|word| word.width > 0);
        flow(words, &Self::default().space(1), width)
    }

    /// Wraps `body` to the right of this line.
    pub fn hang(self, body: Self, width: usize) -> Vec<Self> {
        let room = width.saturating_sub(self.width);
        self.beside(body.wrap(room))
    }

    /// Puts `lines` to the right of this line.
    pub fn beside(self, lines: Vec<Self>) -> Vec<Self> {
        let indent = Self::default().space(self.width);
        let starts = std::iter::once(self).chain(std::iter::repeat(indent));
        starts.zip(lines).map(|(start, rest)| start.then(&rest)).collect()
    }
}

/// Fills lines with whole items.
pub fn flow(items: impl IntoIterator<Item = Line>, separator: &Line, width: usize) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(last) if last.width + separator.width + item.width <= width => {
                *last = std::mem::take(last).then(separator).then(&item);
            }
            _ => lines.push(item.cut(width)),
        }
    }
    lines
}

/// The first `most` lines, with an ellipsis if there were more.
pub fn at_most(mut lines: Vec<Line>, most: usize, width: usize) -> Vec<Line> {
    if lines.len() > most {
        lines.truncate(most);
        let last = lines.pop().map(|last| last.put(" …", Tone::Faint).cut(width));
        lines.extend(last);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleans_but_keeps_padding() {
        assert_eq!(line("  a\u{1b}[2J\u{202e}b  ", Tone::Plain).plain(), "  a [2Jb  ");
    }

    #[test]
    fn emoji_sequences_shrink_to_their_first_character() {
        assert_eq!(line("👩\u{200d}💻 ❤\u{fe0f} 👍🏽", Tone::Plain).plain(), "👩 ❤ 👍");
    }

    #[test]
    fn letters_that_join_keep_a_cell_each() {
        assert_eq!(line("لا שלום", Tone::Plain).width(), 7);
    }

    #[test]
    fn wide_characters_are_never_split() {
        let text = line("设置 播放速度", Tone::Plain);
        assert!((0..16).all(|width| text.clone().fit(width).width() == width));
        assert_eq!(text.clone().skip(1).plain(), " 置 播放速度");
        assert_eq!(text.wrap(5).iter().map(Line::plain).collect::<Vec<_>>(), ["设置", "播放", "速度"]);
    }
}
