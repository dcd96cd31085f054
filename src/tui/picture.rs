//! Decodes, shrinks and encodes screenshots off the drawing thread. The newest request wins.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};

use image::imageops::FilterType;
use image::{Rgb, RgbImage};
use ratatui::layout::Size;

use super::graphics::{Encoded, Graphics};
use crate::model::Blob;
use crate::screen::Bounds;
use crate::session::Blobs;

/// A cell of half blocks shows two pixels, one above the other.
const BLOCK_CELL: (u32, u32) = (1, 2);
/// The target's box, from its edge inward. The dark rim makes it show on any app.
const BOX: [[u8; 3]; 5] = [[0, 0, 0], [255, 176, 0], [255, 176, 0], [255, 176, 0], [0, 0, 0]];

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub blob: Blob,
    /// The room for it, in cells.
    pub room: Size,
    pub target: Option<Bounds>,
}

/// It fills a whole number of cells, so that a cell's place on the device is a matter of proportion.
pub struct Picture {
    pub cells: Size,
    /// For half blocks.
    pub pixels: RgbImage,
    /// For the terminal's graphics, with the target's box drawn in.
    pub encoded: Option<Encoded>,
    /// The size before shrinking.
    pub full_size: (u32, u32),
}

pub struct Decoded {
    pub request: Request,
    pub picture: Result<Picture, String>,
}

/// What the device pane has, and what it has asked for.
#[derive(Default)]
pub(super) struct Pictures {
    pub latest: Option<Decoded>,
    pub unsent: Option<Request>,
    asked: Option<Request>,
}

impl Pictures {
    pub fn want(&mut self, request: Request) {
        if self.asked.as_ref() != Some(&request) {
            self.asked = Some(request.clone());
            self.unsent = Some(request);
        }
    }
}

/// For half blocks alone.
pub fn decode(blobs: &Blobs, request: Request) -> Decoded {
    Decoded { picture: Shrunk::read(blobs, &request, None).map(|shrunk| shrunk.picture(request.target)), request }
}

/// A screenshot at its size on the terminal, kept while only the target moves.
struct Shrunk {
    cells: Size,
    blocks: RgbImage,
    sharp: Option<(Graphics, RgbImage)>,
    full_size: (u32, u32),
}

impl Shrunk {
    fn read(blobs: &Blobs, request: &Request, graphics: Option<Graphics>) -> Result<Self, String> {
        let bytes = blobs.get(&request.blob).map_err(|error| error.to_string())?;
        let image = image::load_from_memory(&bytes).map_err(|error| error.to_string())?;
        let full_size = (image.width(), image.height());
        let cells = fit(full_size, request.room, graphics);
        let (columns, rows) = (u32::from(cells.width), u32::from(cells.height));
        let sharp = graphics.map(|it| {
            (it, image.resize_exact(columns * it.cell.0, rows * it.cell.1, FilterType::Triangle).into_rgb8())
        });
        Ok(Self { cells, blocks: image.thumbnail_exact(columns, rows * BLOCK_CELL.1).into_rgb8(), sharp, full_size })
    }

    fn picture(&self, target: Option<Bounds>) -> Picture {
        let encoded = self.sharp.clone().and_then(|(graphics, mut sharp)| {
            if let Some(target) = target {
                draw_box(&mut sharp, target, self.full_size);
            }
            graphics.encode(sharp, self.cells)
        });
        Picture { cells: self.cells, pixels: self.blocks.clone(), encoded, full_size: self.full_size }
    }
}

/// The most cells of `room` that keep the picture's shape.
fn fit((width, height): (u32, u32), room: Size, graphics: Option<Graphics>) -> Size {
    let (cell, longest) = graphics.map_or((BLOCK_CELL, u32::MAX), |it| (it.cell, it.longest_side));
    let most = |room: u16, cell: u32| f64::from(u32::from(room).min(longest / cell));
    let (columns, rows) = (f64::from(width) / f64::from(cell.0), f64::from(height) / f64::from(cell.1));
    let scale = (most(room.width, cell.0) / columns).min(most(room.height, cell.1) / rows);
    let whole = |cells: f64| ((cells * scale).round() as u16).max(1);
    Size::new(whole(columns), whole(rows))
}

fn draw_box(picture: &mut RgbImage, target: Bounds, full_size: (u32, u32)) {
    let (width, height) = picture.dimensions();
    let scale = |pixel: i32, small: u32, full: u32| {
        (i64::from(pixel) * i64::from(small) / i64::from(full.max(1))).clamp(0, small.into()) as u32
    };
    let [left, right] = [target.left, target.right].map(|x| scale(x, width, full_size.0));
    let [top, bottom] = [target.top, target.bottom].map(|y| scale(y, height, full_size.1));
    for (x, y) in (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))) {
        let from_edge = (x - left).min(right - 1 - x).min(y - top).min(bottom - 1 - y);
        if let Some(colour) = BOX.get(from_edge as usize) {
            picture.put_pixel(x, y, Rgb(*colour));
        }
    }
}

/// Holds only the last value put in it.
struct Slot<T>(Mutex<Option<T>>);

impl<T> Slot<T> {
    fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(None)))
    }

    fn swap(&self, value: Option<T>) -> Option<T> {
        self.0.lock().ok().and_then(|mut slot| std::mem::replace(&mut slot, value))
    }
}

pub(super) struct Decoder {
    waiting: Arc<Slot<(Request, Option<Graphics>)>>,
    done: Arc<Slot<Decoded>>,
    bell: SyncSender<()>,
    graphics: Option<Graphics>,
    last: Option<Request>,
}

impl Decoder {
    /// Unparks `owner` whenever a picture is ready.
    pub fn start(blobs: Blobs, owner: Thread) -> Self {
        let (bell, rings) = sync_channel(1);
        let decoder = Self { waiting: Slot::new(), done: Slot::new(), bell, graphics: None, last: None };
        let (waiting, done) = (decoder.waiting.clone(), decoder.done.clone());
        thread::spawn(move || {
            let mut kept = None;
            for (request, graphics) in rings.iter().filter_map(|()| waiting.swap(None)) {
                let key = (request.blob.clone(), request.room, graphics);
                kept.take_if(|(known, _)| *known != key);
                let (_, shrunk) = kept.get_or_insert_with(|| (key, Shrunk::read(&blobs, &request, graphics)));
                let picture = shrunk.as_ref().map(|shrunk| shrunk.picture(request.target)).map_err(String::clone);
                done.swap(Some(Decoded { request, picture }));
                owner.unpark();
            }
        });
        decoder
    }

    pub fn request(&mut self, request: Request) {
        self.last = Some(request.clone());
        self.waiting.swap(Some((request, self.graphics)));
        // If it is full, the worker has yet to look.
        let _ = self.bell.try_send(());
    }

    /// Makes the last picture again, for these graphics.
    pub fn restart(&mut self, graphics: Option<Graphics>) {
        self.graphics = graphics;
        if let Some(request) = self.last.take() {
            self.request(request);
        }
    }

    pub fn take(&self) -> Option<Decoded> {
        self.done.swap(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_box_lies_on_the_target_and_is_cut_at_the_picture_s_edge() {
        let mut picture = RgbImage::from_pixel(100, 200, Rgb([9; 3]));
        draw_box(&mut picture, [200, -50, 5000, 600].into(), (1000, 2000));
        let seen = [(19, 30), (22, 30), (50, 30), (97, 30), (50, 57), (50, 60)].map(|at| picture[at].0 == BOX[2]);
        assert_eq!(seen, [false, true, false, true, true, false]);
    }
}
