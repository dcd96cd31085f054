//! A screenshot inside a pane, with the next target marked.

use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use ratatui_image::Image;

use crate::model::Blob;
use crate::screen::Bounds;
use crate::tui::brush::{Border, Brush};
use crate::tui::picture::{Picture, Pictures, Request};
use crate::tui::text::line;
use crate::tui::theme::Tone;

pub struct Wanted<'a> {
    pub blob: &'a Blob,
    pub target: Option<Bounds>,
    /// Something will be drawn over part of the pane.
    pub covered: bool,
}

/// Where a picture stands in the frame. It fills `area` from edge to edge.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub area: Rect,
    /// In device pixels.
    pub full_size: (u32, u32),
}

/// None until the wanted picture is the one on show.
pub fn draw(brush: &mut Brush, border: Border, wanted: Wanted, pictures: &mut Pictures) -> Option<Placement> {
    let room = border.inner.intersection(brush.buffer.area);
    if room.is_empty() {
        return None;
    }
    pictures.want(Request { blob: wanted.blob.clone(), room: room.as_size(), target: wanted.target });
    // The picture before stays until the next is ready, so that the pane does not flicker.
    match pictures.latest.as_ref().map(|decoded| (&decoded.picture, decoded.request.blob == *wanted.blob)) {
        Some((Ok(picture), current)) => {
            let left = room.x + room.width.saturating_sub(picture.cells.width) / 2;
            let area = Rect::new(left, room.y, picture.cells.width, picture.cells.height).intersection(room);
            let whole = area.as_size() == picture.cells;
            match &picture.encoded {
                Some(encoded) if whole && !wanted.covered => Image::new(encoded).render(area, brush.buffer),
                _ => paint_blocks(brush, area, picture, wanted.target.filter(|_| current && !wanted.covered)),
            }
            return (current && whole).then_some(Placement { area, full_size: picture.full_size });
        }
        Some((Err(cause), true)) => brush.empty(border, &format!("The screenshot cannot be read: {cause}")),
        _ => brush.empty(border, "Reading the screenshot…"),
    }
    None
}

/// A box would hide most of a target at this size, so two signs stand at its ends.
fn paint_blocks(brush: &mut Brush, area: Rect, picture: &Picture, target: Option<Bounds>) {
    for place in area.positions() {
        let (x, y) = (u32::from(place.x - area.x), u32::from(place.y - area.y) * 2);
        let (symbol, style) = brush.theme.pixels(picture.pixels[(x, y)].0, picture.pixels[(x, y + 1)].0);
        brush.buffer[place].set_symbol(symbol).set_style(style);
    }
    let Some(bounds) = target else { return };
    let cell = |pixel: i32, cells: u16, full: u32| pixel.max(0) as usize * usize::from(cells) / full.max(1) as usize;
    let row = cell(bounds.centre().y, picture.cells.height, picture.full_size.1);
    for (pixel, sign) in [(bounds.left, "▸"), (bounds.right - 1, "◂")] {
        let column = cell(pixel, picture.cells.width, picture.full_size.0);
        let place = brush.write(area, column, row, line(sign, Tone::Attention));
        brush.highlight(place);
    }
}

#[cfg(test)]
mod tests {
    use image::{ImageFormat, Rgb, RgbImage};
    use ratatui::buffer::Buffer;
    use ratatui::style::Color;

    use super::*;
    use crate::session::Writer;
    use crate::tui::{Theme, picture};

    #[test]
    fn each_cell_shows_the_part_of_the_device_that_its_placement_says() {
        let folder = tempfile::tempdir().unwrap();
        let blobs = Writer::create(folder.path(), "org.example", None).unwrap().session.blobs;
        // A pixel's colour is its position.
        let mut png = std::io::Cursor::new(Vec::new());
        RgbImage::from_fn(120, 250, |x, y| Rgb([x as u8, y as u8, 1])).write_to(&mut png, ImageFormat::Png).unwrap();
        let blob = blobs.put_picture(png.get_ref()).unwrap();
        for (columns, rows) in [(3, 3), (40, 13), (21, 60), (100, 70)] {
            let (mut buffer, mut pictures) = (Buffer::empty(Rect::new(0, 0, 110, 80)), Pictures::default());
            let brush = &mut Brush { buffer: &mut buffer, theme: Theme::TrueColour };
            let border = brush.border(Rect::new(5, 2, columns, rows), Default::default(), false);
            let wanted = || Wanted { blob: &blob, target: None, covered: false };
            assert!(draw(brush, border, wanted(), &mut pictures).is_none());
            pictures.latest = pictures.unsent.take().map(|request| picture::decode(&blobs, request));
            let Placement { area, full_size } = draw(brush, border, wanted(), &mut pictures).unwrap();
            assert_eq!(buffer.content.iter().filter(|cell| cell.symbol() == "▀").count() as u32, area.area());
            let lies_in = |pixel: u8, cell: u16, cells: u16, full: u32| {
                u32::from(pixel) * u32::from(cells) / full == u32::from(cell)
            };
            for place in area.positions() {
                let Color::Rgb(x, y, _) = buffer[place].fg else { panic!("{place} has no colour") };
                assert!(lies_in(x, place.x - area.x, area.width, full_size.0), "{place} of {area}");
                assert!(lies_in(y, place.y - area.y, area.height, full_size.1), "{place} of {area}");
            }
        }
    }
}
