//! Colours by role, fitted to what the terminal can show.

use ratatui::style::{Color, Style};

use super::colour::nearest_indexed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Faint,
    Strong,
    /// Focus, keys and the device's place.
    Accent,
    Good,
    /// Waits for the tester, or is about to happen.
    Attention,
    Bad,
    /// MSEs, their values and their dependencies.
    Cause,
}

/// What a theme's file holds. `Color::Reset` is the terminal's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Palette {
    pub background: Color,
    pub foreground: Color,
    pub muted: Color,
    pub accent: Color,
    pub success: Color,
    pub warning: Color,
    pub error: Color,
    pub dependency: Color,
}

impl Palette {
    pub const TERMINAL: Self = Self {
        background: Color::Reset,
        foreground: Color::Reset,
        muted: Color::Reset,
        accent: Color::Cyan,
        success: Color::Green,
        warning: Color::Yellow,
        error: Color::Red,
        dependency: Color::Magenta,
    };

    /// By their keys in the file.
    pub fn roles(&mut self) -> [(&'static str, &mut Color); 8] {
        [
            ("background", &mut self.background),
            ("foreground", &mut self.foreground),
            ("muted", &mut self.muted),
            ("accent", &mut self.accent),
            ("success", &mut self.success),
            ("warning", &mut self.warning),
            ("error", &mut self.error),
            ("dependency", &mut self.dependency),
        ]
    }
}

/// How much colour the terminal is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Depth {
    Monochrome,
    Indexed,
    TrueColour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    depth: Depth,
    pub(super) palette: Palette,
    pub(super) ascii: bool,
}

/// The default theme at each depth of colour.
#[allow(non_upper_case_globals)]
impl Theme {
    pub const Monochrome: Self = Self { depth: Depth::Monochrome, palette: Palette::TERMINAL, ascii: false };
    pub const Indexed: Self = Self { depth: Depth::Indexed, ..Self::Monochrome };
    pub const TrueColour: Self = Self { depth: Depth::TrueColour, ..Self::Monochrome };
}

impl Theme {
    pub fn from_environment() -> Self {
        if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
            Self::Monochrome
        } else if std::env::var("COLORTERM").is_ok_and(|value| value == "truecolor" || value == "24bit") {
            Self::TrueColour
        } else {
            Self::Indexed
        }
    }

    pub(super) fn has_colour(self) -> bool {
        self.depth != Depth::Monochrome
    }

    /// This theme with another palette, stepped down to its depth.
    pub(super) fn painted(self, mut palette: Palette) -> Self {
        palette.roles().into_iter().for_each(|(_, colour)| *colour = self.step_down(*colour));
        Self { palette, ..self }
    }

    fn step_down(self, colour: Color) -> Color {
        match (self.depth, colour) {
            (Depth::Monochrome, _) => Color::Reset,
            (Depth::Indexed, Color::Rgb(red, green, blue)) => nearest_indexed([red, green, blue]),
            _ => colour,
        }
    }

    /// Text with no colour of its own is given the theme's by `Brush::finish`.
    pub(super) fn style(self, tone: Tone) -> Style {
        let (plain, palette) = (Style::new(), self.palette);
        let (style, colour) = match tone {
            Tone::Plain => return plain,
            Tone::Strong => return plain.bold(),
            Tone::Faint if palette.muted == Color::Reset => return plain.dim(),
            Tone::Faint => (plain, palette.muted),
            Tone::Accent => (plain.bold(), palette.accent),
            Tone::Good => (plain, palette.success),
            Tone::Attention => (plain.bold(), palette.warning),
            Tone::Bad => (plain, palette.error),
            Tone::Cause => (plain, palette.dependency),
        };
        if self.has_colour() { style.fg(colour) } else { style }
    }

    /// A cell that shows two pixels of a screenshot.
    pub(super) fn pixels(self, upper: [u8; 3], lower: [u8; 3]) -> (&'static str, Style) {
        let colour = |[red, green, blue]: [u8; 3]| self.step_down(Color::Rgb(red, green, blue));
        if !self.has_colour() {
            let light: usize = upper.iter().chain(&lower).map(|part| usize::from(*part)).sum();
            ([" ", "░", "▒", "▓", "█"][light * 5 / (6 * 255 + 1)], Style::new())
        } else if self.ascii {
            (" ", Style::new().bg(colour(std::array::from_fn(|at| upper[at].midpoint(lower[at])))))
        } else {
            ("▀", Style::new().fg(colour(upper)).bg(colour(lower)))
        }
    }
}
