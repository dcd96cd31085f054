//! How the tester has set the workbench up.

use std::path::PathBuf;

use super::theme::Theme;

#[derive(Clone)]
pub struct Preferences {
    pub theme: Theme,
    /// Every theme that can be switched to, by name.
    pub themes: Vec<(String, Theme)>,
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
        Self { theme, themes: Vec::new(), mouse: true, path: PathBuf::new(), keys: Vec::new() }
    }

    /// The error names the file, its line and the remedy.
    pub fn load() -> Result<Self, String> {
        Ok(Self::with_theme(Theme::from_environment()))
    }
}
