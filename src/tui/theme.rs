//! Colours by role, from the terminal's own palette and on its own background.

use ratatui::style::{Color, Style};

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

/// How much colour the terminal is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Monochrome,
    Indexed,
    TrueColour,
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

    pub(super) fn style(self, tone: Tone) -> Style {
        let plain = Style::new();
        let (style, colour) = match tone {
            Tone::Plain => return plain,
            Tone::Faint => return plain.dim(),
            Tone::Strong => return plain.bold(),
            Tone::Accent => (plain.bold(), Color::Cyan),
            Tone::Good => (plain, Color::Green),
            Tone::Attention => (plain.bold(), Color::Yellow),
            Tone::Bad => (plain, Color::Red),
            Tone::Cause => (plain, Color::Magenta),
        };
        if self == Self::Monochrome { style } else { style.fg(colour) }
    }

    /// A cell that shows two pixels of a screenshot.
    pub(super) fn pixels(self, upper: [u8; 3], lower: [u8; 3]) -> (&'static str, Style) {
        let colour = match self {
            Self::TrueColour => |[red, green, blue]: [u8; 3]| Color::Rgb(red, green, blue),
            Self::Indexed => nearest_indexed,
            Self::Monochrome => {
                let light: usize = upper.iter().chain(&lower).map(|part| usize::from(*part)).sum();
                return ([" ", "░", "▒", "▓", "█"][light * 5 / (6 * 255 + 1)], Style::new());
            }
        };
        ("▀", Style::new().fg(colour(upper)).bg(colour(lower)))
    }
}

/// From xterm's grey ramp or its colour cube.
fn nearest_indexed(pixel: [u8; 3]) -> Color {
    let [red, green, blue] = pixel;
    let (low, high) = (red.min(green).min(blue), red.max(green).max(blue));
    if high - low < 20 && (4..=246).contains(&green) {
        return Color::Indexed(232 + ((green - 3) / 10).min(23));
    }
    let [red, green, blue] = pixel.map(|part| if part < 48 { 0 } else { ((part - 35) / 40).max(1) });
    Color::Indexed(16 + 36 * red + 6 * green + blue)
}
