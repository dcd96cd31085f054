//! A screenshot inside a pane, with the next target marked.

use ratatui::layout::Rect;

use crate::model::Blob;
use crate::screen::Bounds;
use crate::tui::brush::{Border, Brush, cells};
use crate::tui::picture::{Picture, Pictures, Request};
use crate::tui::text::line;
use crate::tui::theme::Tone;

pub struct Wanted<'a> {
    pub blob: &'a Blob,
    pub target: Option<Bounds>,
    /// Something will be drawn over part of the pane.
    pub covered: bool,
}

/// Where a picture stands in the frame.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub area: Rect,
    /// In device pixels.
    pub full_size: (u32, u32),
}

/// None until the wanted picture is the one on show.
pub fn draw(brush: &mut Brush, border: Border, wanted: Wanted, pictures: &mut Pictures) -> Option<Placement> {
    pictures.want(Request { blob: wanted.blob.clone(), columns: border.inner.width, rows: border.inner.height });
    // The picture before stays until the next is ready, so that the pane does not flicker.
    match pictures.latest.as_ref().map(|decoded| (&decoded.picture, decoded.request.blob == *wanted.blob)) {
        Some((Ok(picture), current)) => {
            let placement = paint(brush, border, picture, wanted.target.filter(|_| current && !wanted.covered));
            return current.then_some(placement);
        }
        Some((Err(cause), true)) => brush.empty(border, &format!("The screenshot cannot be read: {cause}")),
        _ => brush.empty(border, "Reading the screenshot…"),
    }
    None
}

fn paint(brush: &mut Brush, border: Border, picture: &Picture, target: Option<Bounds>) -> Placement {
    let (width, height) = picture.pixels.dimensions();
    let left = border.width().saturating_sub(width as usize) / 2;
    for (x, y) in (0..height).step_by(2).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let place = cells(border.inner, left + x as usize, y as usize / 2, 1);
        let (upper, lower) = (picture.pixels[(x, y)], picture.pixels[(x, (y + 1).min(height - 1))]);
        let (symbol, style) = brush.theme.pixels(upper.0, lower.0);
        if let Some(cell) = brush.buffer.cell_mut(place.as_position()).filter(|_| !place.is_empty()) {
            cell.set_symbol(symbol).set_style(style);
        }
    }
    let scale = |pixel: i32| pixel.max(0) as usize * width as usize / picture.full_size.0.max(1) as usize;
    if let Some(bounds) = target {
        for (pixel, sign) in [(bounds.left, "▸"), (bounds.right - 1, "◂")] {
            let row = scale(bounds.centre().y) / 2;
            let place = brush.write(border.inner, left + scale(pixel), row, line(sign, Tone::Attention));
            brush.highlight(place);
        }
    }
    let area = Rect { height: height.div_ceil(2) as u16, ..cells(border.inner, left, 0, width as usize) };
    Placement { area, full_size: picture.full_size }
}
