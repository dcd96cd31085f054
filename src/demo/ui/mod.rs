//! Turns the phone's state into view trees, and those into hierarchy dumps and screenshots.

mod canvas;
mod dragging;
mod dump;
mod font;
mod paint;
mod pickers;
mod popups;
mod rows;
mod screen;
mod sliding;
pub mod system_windows;
mod toolkit;
mod view;

pub use dump::{Dialect, hierarchy, in_landscape};
pub use paint::{Decor, screenshot};
pub use screen::app_windows;
pub use view::{Rect, Touch, View, WEB_VIEW, Window};

pub const WIDTH: i32 = 720;
pub const HEIGHT: i32 = 1520;
pub const DENSITY: i32 = 320;
pub const KEYBOARD_TOP: i32 = 1000;
pub const STATUS_BAR_BOTTOM: i32 = 48;
const NAVIGATION_BAR_TOP: i32 = 1472;
const DISPLAY: Rect = Rect::new(0, 0, WIDTH, HEIGHT);
const MARGIN: i32 = 32;

type Color = [u8; 3];

mod color {
    use super::Color;

    pub const SURFACE: Color = [250, 251, 252];
    pub const RAISED: Color = [234, 241, 243];
    pub const ACCENT: Color = [0, 105, 120];
    pub const ACCENT_LIGHT: Color = [196, 231, 238];
    pub const INK: Color = [26, 30, 32];
    pub const MUTED: Color = [92, 101, 105];
    pub const DISABLED: Color = [168, 175, 178];
    pub const DISABLED_FILL: Color = [224, 228, 230];
    pub const ERROR: Color = [179, 38, 30];
    pub const WHITE: Color = [255, 255, 255];
    const PICTURES: [Color; 6] =
        [[38, 112, 140], [176, 96, 58], [86, 122, 72], [112, 84, 148], [160, 70, 96], [58, 84, 140]];

    /// The same title always gets the same thumbnail.
    pub fn picture(title: &str) -> Color {
        PICTURES[title.bytes().map(usize::from).sum::<usize>() % PICTURES.len()]
    }
}
