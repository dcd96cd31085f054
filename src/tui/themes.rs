//! Finds the built-in themes and the tester's own.

use std::path::Path;

use super::colour;
use super::settings_file::SettingsFile;
use super::theme::Palette;

pub const DEFAULT: &str = "terminal";

const BUILT_IN: [(&str, &str); 4] = [
    (DEFAULT, include_str!("../../themes/terminal.toml")),
    ("dark", include_str!("../../themes/dark.toml")),
    ("light", include_str!("../../themes/light.toml")),
    ("high-contrast", include_str!("../../themes/high-contrast.toml")),
];

/// By name, built-in ones first. A broken one carries its fault, which matters only if it is used.
pub fn find(folder: Option<&Path>) -> Vec<(String, Result<Palette, String>)> {
    let mut themes = Vec::from_iter(BUILT_IN.map(|(name, text)| {
        (name.to_owned(), parse(&SettingsFile { path: name.into(), text: text.to_owned() }, Palette::TERMINAL))
    }));
    let files = folder.and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let mut paths: Vec<_> = files.map(|file| file.path()).collect();
    paths.sort();
    for path in paths {
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".toml"));
        let Some(name) = name.filter(|name| !name.is_empty() && !name.starts_with('.')) else { continue };
        let Some(file) = SettingsFile::read(&path).transpose() else { continue };
        match themes.iter_mut().find(|(known, _)| known == name) {
            Some((_, palette)) => *palette = file.and_then(|file| parse(&file, palette.clone()?)),
            None => themes.push((name.to_owned(), file.and_then(|file| parse(&file, Palette::TERMINAL)))),
        }
    }
    themes
}

/// Roles that the file leaves out stay as they are in `palette`.
fn parse(file: &SettingsFile, mut palette: Palette) -> Result<Palette, String> {
    let keys = palette.roles().map(|(key, _)| key);
    for setting in file.settings()? {
        let role = palette.roles().into_iter().find(|(key, _)| *key == setting.key);
        let (_, colour) = role.ok_or_else(|| setting.unknown_key(&keys))?;
        *colour = colour::parse(setting.value.as_str().unwrap_or(setting.written)).ok_or_else(|| {
            setting.wrong_value(
                "Use \"#rrggbb\", an index from 0 to 255, \"default\", or a name such as \"cyan\" or \"bright-red\"",
            )
        })?;
    }
    Ok(palette)
}

#[cfg(test)]
mod tests {
    use ratatui::style::Color;

    use super::*;
    use crate::tui::Theme;

    /// As WCAG 2 defines it.
    fn luminance(colour: Color) -> f64 {
        let parts = match colour {
            Color::Rgb(red, green, blue) => [red, green, blue],
            Color::Indexed(grey @ 232..) => [8 + 10 * (grey - 232); 3],
            Color::Indexed(at @ 16..) => {
                [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from(at - 16) / unit % 6])
            }
            _ => panic!("{colour} depends on the terminal's palette"),
        };
        let linear = |part: f64| if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) };
        parts.iter().zip([0.2126, 0.7152, 0.0722]).map(|(part, share)| linear(f64::from(*part) / 255.0) * share).sum()
    }

    #[test]
    fn themes_that_state_a_background_are_readable_on_it_with_256_colours_too() {
        let stated: Vec<_> = find(None).into_iter().filter(|(name, _)| name != DEFAULT).collect();
        assert_eq!(stated.len(), 3);
        for (name, palette) in stated {
            for depth in [Theme::TrueColour, Theme::Indexed] {
                let mut palette = depth.painted(palette.clone().unwrap()).palette;
                let behind = luminance(palette.background) + 0.05;
                for (role, colour) in palette.roles().into_iter().skip(1) {
                    let ratio = (luminance(*colour) + 0.05) / behind;
                    let least = if name == "high-contrast" { 7.0 } else { 4.5 };
                    assert!(ratio.max(1.0 / ratio) >= least, "{name}: {role} = {colour} has {ratio:.2}");
                }
            }
        }
    }

    #[test]
    fn the_default_file_is_the_default_palette() {
        assert_eq!(find(None)[0], (DEFAULT.to_owned(), Ok(Palette::TERMINAL)));
    }
}
