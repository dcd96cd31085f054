//! Screenshots as a model is shown them: small, with password fields covered, and perhaps with numbered marks.

use std::io::Cursor;

use ab_glyph::{Font, FontRef, ScaleFont, point};
use image::{ImageFormat, Rgb, RgbImage, imageops};

use super::questions::is_secret;
use crate::model::{Blob, Knowledge, StateId, WidgetRef};
use crate::reason::View;
use crate::screen::Bounds;
use crate::session::Blobs;

/// In pixels of the image that is sent.
const LONGEST_SIDE: u32 = 1024;
const DIGIT_HEIGHT: f32 = 20.0;
const LINE: i32 = 2;
/// Neighbours differ in colour, so that a number is not read as the next box's.
const COLOURS: [Rgb<u8>; 3] = [Rgb([220, 0, 60]), Rgb([0, 70, 220]), Rgb([0, 120, 40])];
/// An import has no device, so its display is told from this many screens.
const SCREENS_READ: usize = 20;

/// How to make an image. It is made only if the cache has no answer.
#[derive(Clone)]
pub struct Picture {
    blobs: Blobs,
    blob: Blob,
    /// The display's shorter side, in the pixels of widgets' bounds.
    display: i32,
    covered: Vec<Bounds>,
    marks: Vec<Bounds>,
    part: Option<Bounds>,
}

#[derive(Clone, Debug)]
pub struct Png {
    pub bytes: Vec<u8>,
    pub pixels: u64,
}

impl Picture {
    pub fn of(view: View, state: StateId) -> Option<Self> {
        let knowledge = view.knowledge;
        let widgets = (0..knowledge.screen(state).widgets.len()).map(|widget| WidgetRef { state, widget });
        Some(Self {
            blobs: view.blobs.clone(),
            blob: knowledge.states[state].picture.clone()?,
            display: shorter_side(knowledge)?,
            covered: widgets.filter(|at| is_secret(knowledge, *at)).map(|at| knowledge.widget(at).bounds).collect(),
            marks: Vec::new(),
            part: None,
        })
    }

    /// Numbers the boxes from 1.
    pub fn marked(self, marks: Vec<Bounds>) -> Self {
        Self { marks, ..self }
    }

    pub fn cropped(self, part: Bounds) -> Self {
        Self { part: Some(part), ..self }
    }

    /// None if the screenshot is missing or damaged.
    pub fn draw(&self) -> Option<Png> {
        let mut image = image::load_from_memory(&self.blobs.get(&self.blob).ok()?).ok()?.into_rgb8();
        let (width, height) = image.dimensions();
        if width.max(height) > LONGEST_SIDE {
            let shrunk = |side: u32| (u64::from(side) * u64::from(LONGEST_SIDE) / u64::from(width.max(height))) as u32;
            image = imageops::thumbnail(&image, shrunk(width).max(1), shrunk(height).max(1));
        }
        let scale = image.width().min(image.height()) as f32 / self.display as f32;
        let whole = Bounds::from([0, 0, image.width() as i32, image.height() as i32]);
        let scaled = |bounds: &Bounds| {
            Bounds::from(<[i32; 4]>::from(*bounds).map(|side| (side as f32 * scale).round() as i32)).intersection(whole)
        };
        self.covered.iter().for_each(|field| fill(&mut image, scaled(field), Rgb([0, 0, 0])));
        draw_marks(&mut image, &self.marks.iter().map(scaled).collect::<Vec<_>>())?;
        if let Some(part) = self.part.as_ref().map(scaled) {
            let [x, y, width, height] = [part.left, part.top, part.width(), part.height()].map(i32::unsigned_abs);
            image = (part.area() > 0).then(|| imageops::crop_imm(&image, x, y, width, height).to_image())?;
        }
        let mut bytes = Vec::new();
        image.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png).ok()?;
        Some(Png { bytes, pixels: u64::from(image.width()) * u64::from(image.height()) })
    }
}

fn shorter_side(knowledge: &Knowledge) -> Option<i32> {
    let windows = knowledge.states.iter().take(SCREENS_READ).map(|state| state.screen.bounds);
    let by_windows = || windows.map(|window| window.right.min(window.bottom)).max();
    knowledge.devices.last().map(|device| device.size.0.min(device.size.1)).or_else(by_windows).filter(|side| *side > 0)
}

fn fill(image: &mut RgbImage, area: Bounds, colour: Rgb<u8>) {
    for y in area.top.max(0)..area.bottom.min(image.height() as i32) {
        for x in area.left.max(0)..area.right.min(image.width() as i32) {
            image.put_pixel(x as u32, y as u32, colour);
        }
    }
}

/// The numbers come last, so that no line crosses one.
fn draw_marks(image: &mut RgbImage, marks: &[Bounds]) -> Option<()> {
    let colours = || COLOURS.into_iter().cycle();
    for (&Bounds { left, top, right, bottom }, colour) in marks.iter().zip(colours()) {
        let sides = [
            [left, top, right, top + LINE],
            [left, bottom - LINE, right, bottom],
            [left, top, left + LINE, bottom],
            [right - LINE, top, right, bottom],
        ];
        sides.into_iter().for_each(|side| fill(image, side.into(), colour));
    }
    let font = FontRef::try_from_slice(dejavu::sans::bold()).ok()?;
    let mut tags: Vec<Bounds> = Vec::new();
    for (index, (mark, colour)) in marks.iter().zip(colours()).enumerate().filter(|(_, (mark, _))| mark.area() > 0) {
        let number = (index + 1).to_string();
        let advance = font.as_scaled(DIGIT_HEIGHT).h_advance(font.glyph_id('0')).ceil() as i32;
        let width = advance * number.len() as i32 + 2 * LINE;
        let mut tag = Bounds::from([mark.left, mark.top, mark.left + width, mark.top + DIGIT_HEIGHT as i32]);
        // A list and its first row share a corner.
        while let Some(taken) = tags.iter().find(|other| other.intersection(tag).area() > 0) {
            (tag.left, tag.right) = (taken.right, taken.right + width);
        }
        fill(image, tag, colour);
        for (place, digit) in (0..).zip(number.chars()) {
            write(image, &font, digit, (tag.left + LINE + place * advance, tag.bottom - 2 * LINE));
        }
        tags.push(tag);
    }
    Some(())
}

/// In white, with the pen on the baseline.
fn write(image: &mut RgbImage, font: &FontRef, digit: char, (x, y): (i32, i32)) {
    let glyph = font.glyph_id(digit).with_scale_and_position(DIGIT_HEIGHT, point(x as f32, y as f32));
    let Some(outline) = font.outline_glyph(glyph) else { return };
    let corner = outline.px_bounds().min;
    outline.draw(|x, y, coverage| {
        if let Some(pixel) = image.get_pixel_mut_checked(corner.x as u32 + x, corner.y as u32 + y) {
            pixel.0 = pixel.0.map(|level| level + (f32::from(255 - level) * coverage.min(1.0)) as u8);
        }
    });
}
