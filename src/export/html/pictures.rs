//! Screenshots, each made small and held once, and drawings of screens that have none.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::Cursor;

use base64::Engine;
use image::codecs::jpeg::JpegEncoder;

use crate::export::{markup, short};
use crate::model::StateId;
use crate::screen::{Bounds, Role};
use crate::session::Session;

/// The longer side of a picture, in pixels. Evidence must be readable; the map's pictures need only be recognised.
pub const LARGE: u32 = 800;
pub const SMALL: u32 = 320;
const QUALITY: u8 = 65;

pub struct Album<'s> {
    session: &'s Session,
    has_screenshots: bool,
    /// By state and size: the picture as SVG, and the box that it fills in the display's pixels.
    pictures: BTreeMap<(StateId, u32), (String, Bounds)>,
}

impl<'s> Album<'s> {
    pub fn new(session: &'s Session, has_screenshots: bool) -> Self {
        Self { session, has_screenshots, pictures: BTreeMap::new() }
    }

    /// An `<svg>` of the state with these attributes, and a frame round the marked widget.
    pub fn show(&mut self, state: StateId, size: u32, marked: Option<usize>, attributes: &str) -> String {
        if !self.pictures.contains_key(&(state, size)) {
            let picture = self.screenshot(state, size).unwrap_or_else(|| self.outline(state));
            self.pictures.insert((state, size), picture);
        }
        let (knowledge, area) = (&self.session.knowledge, self.pictures[&(state, size)].1);
        let frame = marked
            .and_then(|widget| knowledge.screen(state).widgets.get(widget))
            .map(|it| rectangle(it.bounds, "mark"));
        format!(
            "<svg {attributes} viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"{}\"><use href=\"#{state}-{size}\"/>{}</svg>",
            area.width(),
            area.height(),
            markup(&short(knowledge.place_name(state), 80)),
            frame.unwrap_or_default(),
        )
    }

    /// None also for a picture that cannot be read: a report is still of use without it.
    fn screenshot(&self, state: StateId, size: u32) -> Option<(String, Bounds)> {
        let blob = self.session.knowledge.states[state].picture.as_ref().filter(|_| self.has_screenshots)?;
        let whole = image::load_from_memory(&self.session.blobs.get(blob).ok()?).ok()?;
        let mut jpeg = Cursor::new(Vec::new());
        let small = if whole.width().max(whole.height()) > size { whole.thumbnail(size, size) } else { whole.clone() };
        small.into_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, QUALITY)).ok()?;
        // The picture may have been stored smaller than the display, or turned.
        let display = self.display(state);
        let longest = display.width().max(display.height());
        let side = |side: u32| {
            i32::try_from(i64::from(side) * i64::from(longest) / i64::from(whole.width().max(whole.height()).max(1)))
        };
        let (width, height) = (side(whole.width()).ok()?, side(whole.height()).ok()?);
        let data = base64::engine::general_purpose::STANDARD.encode(jpeg.into_inner());
        let image = format!("<image width=\"{width}\" height=\"{height}\" href=\"data:image/jpeg;base64,{data}\"/>");
        Some((image, Bounds::from([0, 0, width, height])))
    }

    /// Where the widgets are, with none of their text.
    fn outline(&self, state: StateId) -> (String, Bounds) {
        let (screen, display) = (self.session.knowledge.screen(state), self.display(state));
        let widgets = screen.widgets.iter().filter(|it| it.role != Role::List).take(300);
        let boxes = widgets.map(|it| rectangle(it.bounds, if it.role.is_interactive() { "control" } else { "words" }));
        ([rectangle(display, "blank")].into_iter().chain(boxes).collect(), display)
    }

    fn display(&self, state: StateId) -> Bounds {
        let knowledge = &self.session.knowledge;
        let window = knowledge.screen(state).bounds;
        let size = knowledge.devices.last().map(|device| device.size);
        // A recording names no device, but its first page fills the display.
        let first =
            || knowledge.states.iter().find(|it| it.page.is_some() && !it.screen.overlay).map(|it| it.screen.bounds);
        let (width, height) =
            size.or_else(|| first().map(|it| (it.right, it.bottom))).unwrap_or((window.right, window.bottom));
        let (width, height) = if window.right > width { (height, width) } else { (width, height) };
        Bounds::from([0, 0, width.max(1), height.max(1)])
    }

    pub fn definitions(&self) -> String {
        let mut svg = "<svg class=\"album\" aria-hidden=\"true\"><defs>\n".to_owned();
        for ((state, size), (picture, _)) in &self.pictures {
            writeln!(svg, "<g id=\"{state}-{size}\">{picture}</g>").ok();
        }
        svg + "</defs></svg>\n"
    }
}

fn rectangle(bounds: Bounds, class: &str) -> String {
    let (Bounds { left, top, .. }, width, height) = (bounds, bounds.width().max(0), bounds.height().max(0));
    format!("<rect class=\"{class}\" x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\"/>")
}
