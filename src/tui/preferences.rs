//! How the tester has set the workbench up. `docs/configuration.md` describes the files.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use toml::de::DeValue;

use super::graphics::Images;
use super::keymap::Keymap;
use super::settings_file::{Setting, SettingsFile};
use super::theme::Theme;
use super::themes;

const KEYS: [&str; 5] = ["theme", "glyphs", "images", "mouse", "[keys]"];

#[derive(Clone)]
pub struct Preferences {
    pub theme: Theme,
    /// Every theme that can be switched to, by name.
    pub themes: Vec<(String, Theme)>,
    pub images: Images,
    pub mouse: bool,
    /// The config file, which may not exist.
    pub path: PathBuf,
    pub keys: Vec<Rebinding>,
}

/// One line of the config's `[keys]`.
#[derive(Clone)]
pub struct Rebinding {
    pub line: usize,
    pub action: String,
    pub keys: Vec<String>,
}

impl Preferences {
    /// The defaults, with no file read.
    pub fn with_theme(theme: Theme) -> Self {
        Self { theme, themes: Vec::new(), images: Images::Auto, mouse: true, path: PathBuf::new(), keys: Vec::new() }
    }

    /// The error names the file, its line and the remedy.
    pub fn load() -> Result<Self, String> {
        let folder = etcetera::choose_base_strategy().ok().map(|home| home.config_dir().join("epiweave"));
        Self::read(folder.as_deref(), Theme::from_environment())
    }

    /// From a folder with `config.toml` and `themes/`, for a terminal that shows as much colour as `base`.
    pub fn read(folder: Option<&Path>, mut base: Theme) -> Result<Self, String> {
        let path = folder.map(|folder| folder.join("config.toml"));
        let file = path.as_deref().map(SettingsFile::read).transpose()?.flatten();
        let palettes = themes::find(folder.map(|folder| folder.join("themes")).as_deref());
        let by_name: Vec<_> = palettes.iter().map(|(name, palette)| (name.as_str(), palette)).collect();

        let mut preferences = Self { path: path.unwrap_or_default(), ..Self::with_theme(base) };
        let mut chosen = by_name.iter().find(|(name, _)| *name == themes::DEFAULT).map(|(_, palette)| *palette);
        if let Some(file) = &file {
            for setting in file.settings()? {
                match setting.key.as_str() {
                    "theme" => chosen = Some(setting.one_of(&by_name)?),
                    "glyphs" => base.ascii = setting.one_of(&[("unicode", false), ("ascii", true)])?,
                    "images" => preferences.images = setting.one_of(&Images::NAMES)?,
                    "mouse" => {
                        let remedy = "Use true or false, with no quotes";
                        preferences.mouse = setting.value.as_bool().ok_or_else(|| setting.wrong_value(remedy))?;
                    }
                    "keys" => preferences.keys = rebindings(file, &setting)?,
                    _ => return Err(setting.unknown_key(&KEYS)),
                }
            }
        }
        preferences.theme = base.painted(chosen.cloned().unwrap_or(Ok(base.palette))?);
        preferences.themes =
            palettes.into_iter().filter_map(|(name, palette)| Some((name, base.painted(palette.ok()?)))).collect();
        // `NO_COLOR` wins, and a terminal's graphics have colours of their own.
        if !base.has_colour() {
            preferences.images = Images::Blocks;
        }
        Ok(preferences)
    }
}

fn rebindings(file: &SettingsFile, section: &Setting) -> Result<Vec<Rebinding>, String> {
    let table =
        section.value.as_table().ok_or_else(|| section.wrong_value("Write [keys], and the actions below it"))?;
    let rebinding = |setting: Setting| {
        // TOML puts everything below a heading into its table.
        if ["glyphs", "images"].contains(&setting.key.as_str()) || setting.value.is_bool() {
            return Err(setting.wrong_value("If it is a setting and not an action, move it above [keys]"));
        }
        let keys = match &setting.value {
            DeValue::Array(keys) => keys.iter().map(|key| key.get_ref().as_str().map(str::to_owned)).collect(),
            key => key.as_str().map(|key| vec![key.to_owned()]),
        };
        let keys = keys.ok_or_else(|| setting.wrong_value("Use a key in quotes, or a list such as [\"a\", \"1\"]"))?;
        Ok(Rebinding { line: setting.line, action: setting.key, keys })
    };
    let rebindings = file.settings_of(table.clone()).into_iter().map(rebinding).collect::<Result<Vec<_>, _>>()?;
    Keymap::with(&rebindings).map_err(|(line, cause)| file.fault(line, format!("{cause}.")))?;
    Ok(rebindings)
}
