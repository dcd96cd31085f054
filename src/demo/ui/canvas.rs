//! The display's pixels.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageResult};

use super::font::Font;
use super::{Color, DISPLAY, HEIGHT, Rect, WIDTH};

pub struct Canvas {
    pixels: Vec<u8>,
    /// Nothing is drawn outside this. It lies within the display.
    pub clip: Rect,
}

impl Canvas {
    pub fn new() -> Self {
        Self { pixels: vec![0; (WIDTH * HEIGHT * 3) as usize], clip: DISPLAY }
    }

    fn blend(&mut self, x: i32, y: i32, color: Color, alpha: u8) {
        if alpha > 0 && self.clip.contains((x, y)) {
            let alpha = u32::from(alpha);
            for (old, new) in self.pixels[((y * WIDTH + x) * 3) as usize..].iter_mut().zip(color) {
                *old = ((u32::from(*old) * (255 - alpha) + u32::from(new) * alpha) / 255) as u8;
            }
        }
    }

    pub fn fill(&mut self, area: Rect, color: Color, radius: i32) {
        let Some(visible) = area.within(self.clip) else { return };
        let radius = radius.min(area.width() / 2).min(area.height() / 2);
        let solid = color.repeat(visible.width() as usize);
        for y in visible.top..visible.bottom {
            let into_corner = radius - (y - area.top).min(area.bottom - 1 - y);
            let corner = if into_corner > 0 { radius } else { 0 };
            for step in 0..corner {
                let distance = ((radius - step) as f32 - 0.5).hypot(into_corner as f32 - 0.5);
                let alpha = ((radius as f32 - distance + 0.5) * 255.0) as u8;
                self.blend(area.left + step, y, color, alpha);
                self.blend(area.right - 1 - step, y, color, alpha);
            }
            if let Some(span) = area.inset(corner, 0).within(visible) {
                let (start, length) = (((y * WIDTH + span.left) * 3) as usize, span.width() as usize * 3);
                self.pixels[start..start + length].copy_from_slice(&solid[..length]);
            }
        }
    }

    pub fn outline(&mut self, area: Rect, color: Color, inside: Color, radius: i32, thickness: i32) {
        self.fill(area, color, radius);
        self.fill(area.inset(thickness, thickness), inside, (radius - thickness).max(0));
    }

    pub fn dim(&mut self) {
        for channel in &mut self.pixels {
            *channel = (*channel >> 1) + (*channel >> 3);
        }
    }

    /// Draws one line whose top left corner is given.
    pub fn text(&mut self, text: &str, font: Font, color: Color, (left, top): (i32, i32)) {
        let mut pen = left as f32;
        for character in text.chars() {
            let glyph = font.glyph(character);
            let (left, top) = (pen.round() as i32 + glyph.left, top + font.ascent() + glyph.top);
            for (y, row) in (top..).zip(glyph.coverage.chunks(glyph.width.max(1))) {
                for (x, &alpha) in (left..).zip(row) {
                    self.blend(x, y, color, alpha);
                }
            }
            pen += glyph.advance;
        }
    }

    pub fn centered_text(&mut self, text: &str, font: Font, color: Color, area: Rect) {
        let line = area.centered(font.width(text), font.line_height());
        self.text(text, font, color, (line.left.max(area.left), line.top));
    }

    pub fn png(&self) -> ImageResult<Vec<u8>> {
        let mut file = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Up);
        encoder.write_image(&self.pixels, WIDTH as u32, HEIGHT as u32, ExtendedColorType::Rgb8)?;
        Ok(file)
    }
}
