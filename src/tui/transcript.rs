//! The prompt and the answer of one model call, wrapped once for each width.

use std::cell::RefCell;

use super::text::{Line, line};
use super::theme::Tone;
use crate::model::{Blob, Call};
use crate::screen::text::clean;
use crate::session::Blobs;

const TAB: usize = 4;

pub struct Transcript {
    /// Its index in the session's calls.
    pub call: usize,
    pub prompt: Passage,
    pub answer: Passage,
}

impl Transcript {
    pub fn read(blobs: &Blobs, index: usize, call: &Call) -> Self {
        let prompt = Passage::read(blobs, &call.prompt, "prompt");
        Self { call: index, prompt, answer: Passage::read(blobs, &call.answer, "answer") }
    }
}

/// A blob's text, or why there is none.
pub struct Passage {
    /// Each line with its indentation, in cells.
    lines: Vec<(usize, Line)>,
    /// For the width last asked for, since a prompt is too long to wrap in every frame.
    wrapped: RefCell<Option<(usize, Vec<Line>)>>,
}

impl Passage {
    fn read(blobs: &Blobs, blob: &Blob, name: &str) -> Self {
        let lines = match blobs.lines(blob) {
            Err(error) => vec![(0, line(format!("The {name} cannot be shown: {error}"), Tone::Attention))],
            Ok(lines) if lines.iter().all(|text| text.trim().is_empty()) => {
                vec![(0, line(format!("The {name} is empty."), Tone::Faint))]
            }
            Ok(lines) => lines.iter().map(|text| (indentation(text), line(clean(text), Tone::Plain))).collect(),
        };
        Self { lines, wrapped: RefCell::default() }
    }

    pub fn wrap(&self, width: usize) -> Vec<Line> {
        // Deep indentation must leave room for the text.
        let hang =
            |(indent, text): &(usize, Line)| Line::default().space((*indent).min(width / 2)).hang(text.clone(), width);
        let mut wrapped = self.wrapped.borrow_mut();
        wrapped.take_if(|(old, _)| *old != width);
        wrapped.get_or_insert_with(|| (width, self.lines.iter().flat_map(hang).collect())).1.clone()
    }
}

fn indentation(text: &str) -> usize {
    let blanks = text.chars().take_while(|c| matches!(c, ' ' | '\t'));
    blanks.fold(0, |cells, c| if c == '\t' { (cells / TAB + 1) * TAB } else { cells + 1 })
}
