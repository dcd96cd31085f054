//! Colours as a theme spells them, and as a terminal with 256 of them shows them.

use ratatui::style::Color;

const NAMES: [(&str, Color, Color); 8] = [
    ("black", Color::Black, Color::DarkGray),
    ("red", Color::Red, Color::LightRed),
    ("green", Color::Green, Color::LightGreen),
    ("yellow", Color::Yellow, Color::LightYellow),
    ("blue", Color::Blue, Color::LightBlue),
    ("magenta", Color::Magenta, Color::LightMagenta),
    ("cyan", Color::Cyan, Color::LightCyan),
    ("white", Color::Gray, Color::White),
];

/// A name, an index or `#rrggbb`.
pub fn parse(text: &str) -> Option<Color> {
    let text = text.trim().to_ascii_lowercase();
    if let Some(digits) = text.strip_prefix('#') {
        let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        return u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).map(Color::from_u32);
    }
    let (name, bright) = text.strip_prefix("bright-").map_or((text.as_str(), false), |name| (name, true));
    match NAMES.iter().find(|known| known.0 == name) {
        Some((_, normal, light)) => Some(if bright { *light } else { *normal }),
        None if text == "default" => Some(Color::Reset),
        None => text.parse().ok().map(Color::Indexed),
    }
}

/// From xterm's grey ramp or its colour cube. The first 16 colours are the user's, and could be anything.
pub fn nearest_indexed(pixel: [u8; 3]) -> Color {
    let steps = pixel.map(|part| if part < 48 { 0 } else { ((part - 35) / 40).max(1) });
    let in_cube = steps.map(|step| if step == 0 { 0 } else { 55 + 40 * step });
    let mean = (pixel.iter().map(|part| u16::from(*part)).sum::<u16>() / 3) as u8;
    let grey = (mean.saturating_sub(3) / 10).min(23);
    let distance = |other: [u8; 3]| (0..3).map(|at| u32::from(pixel[at].abs_diff(other[at])).pow(2)).sum::<u32>();
    if distance([8 + 10 * grey; 3]) < distance(in_cube) {
        Color::Indexed(232 + grey)
    } else {
        Color::Indexed(16 + 36 * steps[0] + 6 * steps[1] + steps[2])
    }
}
