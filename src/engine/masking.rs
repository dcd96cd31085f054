//! Blacks out the parts of a screenshot that may show a secret.

use std::io::Cursor;

use image::{ImageFormat, ImageReader, Rgb};

use super::vault::Vault;
use crate::screen::{Bounds, Tree};

/// Text can overhang its view by this many pixels.
const MARGIN: i32 = 4;
const COVER: Rgb<u8> = Rgb([0, 0, 0]);

#[derive(Clone, Default)]
pub struct Masks {
    areas: Vec<Bounds>,
    /// A keyboard echoes what is typed, in its suggestions.
    keyboard: bool,
}

impl Masks {
    pub fn of(tree: &Tree, vault: &Vault) -> Self {
        let secret = || tree.nodes.iter().filter(|node| vault.may_show(node));
        let keyboard = secret().any(|node| node.focused && node.editable && !node.password);
        Self { areas: secret().map(|node| node.bounds).collect(), keyboard }
    }

    /// A dump of a dialog leaves out the page that shows around it.
    pub fn add_beneath(&mut self, page: &Self) {
        let new: Vec<Bounds> = page.areas.iter().filter(|area| !self.areas.contains(area)).copied().collect();
        self.areas.extend(new);
    }

    pub fn is_empty(&self) -> bool {
        self.areas.is_empty()
    }

    /// None if the picture cannot be read, and so must not be kept.
    pub fn apply(&self, picture: &[u8]) -> Option<Vec<u8>> {
        let reader = ImageReader::new(Cursor::new(picture)).with_guessed_format().ok()?;
        let format = reader.format().unwrap_or(ImageFormat::Png);
        let mut image = reader.decode().ok()?.into_rgb8();
        let (width, height) = (i32::try_from(image.width()).ok()?, i32::try_from(image.height()).ok()?);
        let keyboard = self.keyboard.then(|| Bounds::from([0, height / 2, width, height]));
        for area in self.areas.iter().copied().chain(keyboard) {
            let span = |from: i32, to: i32, end| from.saturating_sub(MARGIN).max(0)..to.saturating_add(MARGIN).min(end);
            for y in span(area.top, area.bottom, height) {
                span(area.left, area.right, width).for_each(|x| image.put_pixel(x as u32, y as u32, COVER));
            }
        }
        let mut masked = Cursor::new(Vec::new());
        image.write_to(&mut masked, format).ok()?;
        Some(masked.into_inner())
    }
}
