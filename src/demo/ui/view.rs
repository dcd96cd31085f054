//! The view tree: one structure serves dumps, screenshots and touches.

use super::Color;
use super::dragging::Drag;
use super::font::Font;
use crate::demo::app::Toolkit;
use crate::demo::runtime::Press;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub const fn new(left: i32, top: i32, right: i32, bottom: i32) -> Self {
        Self { left, top, right, bottom }
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn contains(self, (x, y): (i32, i32)) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    pub fn within(self, other: Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let common = Self::new(left, top, self.right.min(other.right), self.bottom.min(other.bottom));
        (common.width() > 0 && common.height() > 0).then_some(common)
    }

    pub fn inset(self, x: i32, y: i32) -> Self {
        Self::new(self.left + x, self.top + y, self.right - x, self.bottom - y)
    }

    /// A rectangle of this size with the same centre.
    pub fn centered(self, width: i32, height: i32) -> Self {
        let (left, top) = (self.left + (self.width() - width) / 2, self.top + (self.height() - height) / 2);
        Self::new(left, top, left + width, top + height)
    }
}

#[derive(Clone, Debug)]
pub enum Touch {
    App(Press),
    Grant(bool),
    CloseCrashReport,
    AppIcon,
    /// Takes the touch and does nothing.
    Absorb,
}

/// What a view draws over its background.
#[derive(Clone, Debug, Default)]
pub enum Drawing {
    #[default]
    Nothing,
    Text {
        font: Font,
        color: Color,
        centered: bool,
    },
    Icon(String, Font, Color),
    Switch,
    Checkbox,
    Radio,
    Field,
    Spinner,
    /// A slider, with where its thumb is.
    Track(i32),
}

#[derive(Clone, Debug, Default)]
pub struct View {
    pub class: &'static str,
    /// With no colon, it is in the window's own package.
    pub id: String,
    pub text: String,
    pub description: String,
    pub hint: String,
    /// Before clipping by its ancestors.
    pub bounds: Rect,
    pub checked: Option<bool>,
    pub selected: bool,
    pub disabled: bool,
    pub focused: bool,
    pub password: bool,
    /// The rows of a `ListView` take taps without being marked clickable.
    pub hides_click: bool,
    /// How far a list is scrolled, and how far it can be.
    pub scroll: (i32, i32),
    /// Pagers, wheels and spinners are reported as scrollable too.
    pub says_it_scrolls: bool,
    /// A slider's value, which a stock dump leaves out.
    pub progress: Option<String>,
    pub drag: Option<Drag>,
    pub tap: Option<Touch>,
    pub long_press: Option<Touch>,
    /// A colour and a corner radius.
    pub background: Option<(Color, i32)>,
    pub drawing: Drawing,
    pub children: Vec<View>,
}

pub const FRAME: &str = "android.widget.FrameLayout";
pub const LINEAR: &str = "android.widget.LinearLayout";
pub const GROUP: &str = "android.view.ViewGroup";
pub const TEXT: &str = "android.widget.TextView";
pub const IMAGE: &str = "android.widget.ImageView";
pub const BUTTON: &str = "android.widget.Button";
pub const EDIT_TEXT: &str = "android.widget.EditText";
pub const PROGRESS: &str = "android.widget.ProgressBar";
pub const SPINNER: &str = "android.widget.Spinner";
pub const WEB_VIEW: &str = "android.webkit.WebView";
pub const RECYCLER: &str = "androidx.recyclerview.widget.RecyclerView";

impl View {
    pub fn new(class: &'static str, id: &str, bounds: Rect) -> Self {
        Self { class, id: id.to_owned(), bounds, ..Self::default() }
    }

    /// A `TextView` as large as its text, wrapped to end before `right`.
    pub fn label(id: &str, text: &str, font: Font, color: Color, (left, top): (i32, i32), right: i32) -> Self {
        let lines = font.wrap(text, right - left);
        let width = lines.iter().map(|line| font.width(line)).max().unwrap_or(0);
        let bounds = Rect::new(left, top, left + width, top + font.line_height() * lines.len() as i32);
        Self {
            text: text.to_owned(),
            drawing: Drawing::Text { font, color, centered: false },
            ..Self::new(TEXT, id, bounds)
        }
    }

    pub fn icon(id: &str, glyph: &str, size: u16, color: Color, bounds: Rect) -> Self {
        Self { drawing: Drawing::Icon(glyph.to_owned(), Font::regular(size), color), ..Self::new(IMAGE, id, bounds) }
    }

    pub fn with_centered_text(self, text: &str, font: Font, color: Color) -> Self {
        Self { text: text.to_owned(), drawing: Drawing::Text { font, color, centered: true }, ..self }
    }

    pub fn with_children(self, children: impl IntoIterator<Item = View>) -> Self {
        Self { children: children.into_iter().collect(), ..self }
    }

    pub fn with_background(self, color: Color, radius: i32) -> Self {
        Self { background: Some((color, radius)), ..self }
    }

    pub fn on_tap(self, touch: Touch) -> Self {
        Self { tap: Some(touch), ..self }
    }

    /// Puts the view in parents of its own size, given outermost first as class and id.
    pub fn wrapped_in(self, parents: &[(&'static str, &str)]) -> Self {
        parents.iter().rfold(self, |child, (class, id)| Self::new(class, id, child.bounds).with_children([child]))
    }

    pub fn visit(&mut self, change: &impl Fn(&mut View)) {
        change(self);
        self.children.iter_mut().for_each(|child| child.visit(change));
    }

    pub fn move_down(&mut self, distance: i32) {
        self.visit(&|view| {
            view.bounds.top += distance;
            view.bounds.bottom += distance;
        });
    }

    pub fn is_scrollable(&self) -> bool {
        self.scrolls_down() || self.says_it_scrolls
    }

    pub fn scrolls_down(&self) -> bool {
        self.scroll.1 > 0
    }

    /// The frontmost view under a point that passes the test.
    pub fn at(&self, point: (i32, i32), test: &impl Fn(&View) -> bool) -> Option<&View> {
        if !self.bounds.contains(point) {
            return None;
        }
        self.children.iter().rev().find_map(|child| child.at(point, test)).or_else(|| test(self).then_some(self))
    }
}

pub struct Window {
    pub package: String,
    pub toolkit: Toolkit,
    pub root: View,
    /// Whether the windows behind it are darkened.
    pub dims: bool,
    /// What a touch beside the window does.
    pub outside: Option<Touch>,
}

impl Window {
    pub fn new(package: &str, root: View) -> Self {
        Self { package: package.to_owned(), toolkit: Toolkit::Views, root, dims: false, outside: None }
    }
}
