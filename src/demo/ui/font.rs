//! Measures and rasterizes text.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ab_glyph::{Font as _, FontRef, ScaleFont};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Font {
    size: u16,
    bold: bool,
}

#[derive(Default)]
pub struct Glyph {
    pub advance: f32,
    /// The offset of the first pixel from the pen, on the baseline.
    pub left: i32,
    pub top: i32,
    pub width: usize,
    pub coverage: Vec<u8>,
}

type Glyphs = HashMap<(Font, char), Arc<Glyph>>;

static GLYPHS: LazyLock<Mutex<Glyphs>> = LazyLock::new(Mutex::default);

impl Font {
    pub const TITLE: Self = Self::regular(42);
    pub const BODY: Self = Self::regular(34);
    pub const SMALL: Self = Self::regular(28);
    pub const STRONG: Self = Self { size: 28, bold: true };

    pub const fn regular(size: u16) -> Self {
        Self { size, bold: false }
    }

    pub fn line_height(self) -> i32 {
        i32::from(self.size) * 5 / 4
    }

    /// From the top of a line to its baseline.
    pub fn ascent(self) -> i32 {
        i32::from(self.size) * 9 / 10
    }

    pub fn width(self, text: &str) -> i32 {
        text.chars().map(|character| self.glyph(character).advance).sum::<f32>().ceil() as i32
    }

    /// Breaks at spaces, and inside a word that is wider than a line.
    pub fn wrap(self, text: &str, width: i32) -> Vec<&str> {
        let mut lines = Vec::new();
        let mut rest = text;
        loop {
            let mut used = 0.0;
            let overflow = rest.char_indices().find(|&(at, character)| {
                used += self.glyph(character).advance;
                at > 0 && used > width as f32
            });
            let Some((at, character)) = overflow else { break };
            let end =
                if character == ' ' { at } else { rest[..at].rfind(' ').filter(|&space| space > 0).unwrap_or(at) };
            lines.push(&rest[..end]);
            rest = rest[end..].trim_start();
        }
        lines.push(rest);
        lines
    }

    pub fn glyph(self, character: char) -> Arc<Glyph> {
        let mut glyphs = GLYPHS.lock().unwrap_or_else(PoisonError::into_inner);
        glyphs
            .entry((self, character))
            .or_insert_with(|| Arc::new(self.rasterize(character).unwrap_or_default()))
            .clone()
    }

    fn rasterize(self, character: char) -> Option<Glyph> {
        let face = if self.bold { dejavu::sans_condensed::bold() } else { dejavu::sans_condensed::regular() };
        let face = FontRef::try_from_slice(face).ok()?;
        let scaled = face.as_scaled(f32::from(self.size));
        let shape = scaled.scaled_glyph(character);
        let advance = scaled.h_advance(shape.id);
        let Some(outline) = scaled.outline_glyph(shape) else { return Some(Glyph { advance, ..Glyph::default() }) };
        let bounds = outline.px_bounds();
        let width = bounds.width() as usize;
        let mut coverage = vec![0; width * bounds.height() as usize];
        outline.draw(|x, y, amount| coverage[y as usize * width + x as usize] = (amount * 255.0) as u8);
        Some(Glyph { advance, left: bounds.min.x as i32, top: bounds.min.y as i32, width, coverage })
    }
}
