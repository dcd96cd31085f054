use epiweave::tui::{Images, Preferences, Theme};

fn read(files: &[(&str, &str)], theme: Theme) -> Result<Preferences, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("themes")).unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    Preferences::read(Some(folder.path()), theme)
}

pub fn theme(config: &str, own_theme: &str, depth: Theme) -> Theme {
    read(&[("config.toml", config), ("themes/own.toml", own_theme)], depth).unwrap().theme
}

#[track_caller]
fn refuses(files: &[(&str, &str)], words: &[&str]) {
    let message = read(files, Theme::Indexed).err().expect("it was accepted");
    assert!(words.iter().all(|word| message.contains(word)), "{message} lacks one of {words:?}");
    assert!(!message.contains(char::is_control) && message.len() < 400, "{message:?}");
}

#[test]
fn the_samples_in_the_docs_are_valid() {
    let docs = include_str!("../../docs/configuration.md");
    let samples: Vec<_> = docs.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let found = read(&[("config.toml", samples[0]), ("themes/sepia.toml", samples[1])], Theme::Indexed).unwrap();
    let names: Vec<_> = found.themes.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["terminal", "dark", "light", "high-contrast", "sepia"]);
    assert_eq!(found.theme, found.themes[1].1);
    let keys: Vec<_> = found.keys.iter().map(|it| (it.action.as_str(), it.keys.join(" "))).collect();
    assert_eq!(keys, [("quit", "Q".to_owned()), ("help", "? F1".to_owned())]);
}

#[test]
fn settings_and_the_lines_of_keys_are_read_as_notepad_saves_them() {
    let config = "\u{feff}mouse = false\r\nimages = 'sixel'\r\n\r\n[keys]\r\nzoom = []\r\napprove = 'y'\r\n";
    let found = read(&[("config.toml", config)], Theme::Indexed).unwrap();
    assert_eq!((found.mouse, found.images), (false, Images::Sixel));
    assert_eq!(Vec::from_iter(found.keys.iter().map(|it| (it.line, it.keys.len()))), [(5, 0), (6, 1)]);
}

#[test]
fn a_broken_config_names_its_line_and_the_remedy() {
    for (second_line, words) in [
        ("theme = \"drak\"", ["\"drak\"", "\"light\" or \"high-contrast\""]),
        ("theme = dark", ["not TOML", "key = \"value\""]),
        ("theme =\u{a0}'dark'", ["theme =\\u{a0}'dark'", "not TOML"]),
        ("colour = 1", ["`colour`", "theme, glyphs"]),
        ("\"\\u001b[2J\" = 1", ["[2J", "not a known key"]),
        ("mouse = \"no\"", ["\"no\"", "true or false"]),
        ("glyphs = \"ascii\"", ["duplicate", "once"]),
        ("images = true", ["true", "\"auto\""]),
        ("keys = \"vim\"", ["\"vim\"", "Write [keys]"]),
        ("keys.quit = [\"q\", 1]", ["quit", "in quotes"]),
        ("keys.mouse = false", ["mouse", "above [keys]"]),
    ] {
        let config = format!("glyphs = \"ascii\"\n{second_line}\n");
        refuses(&[("config.toml", &config)], &["config.toml, line 2: ", words[0], words[1]]);
    }
    refuses(&[("config.toml", &"#".repeat(65_537))], &["config.toml", "64 KiB"]);
}

#[test]
fn a_broken_theme_matters_only_when_it_is_used() {
    for broken in ["accent = \"#12345\"", "accent = #123456", "accent = 256", "acent = \"red\"", "error = \"#+12345\""]
    {
        let file = ("themes/own.toml", &*format!("# Mine\n{broken}"));
        refuses(&[("config.toml", "theme = 'own'"), file], &["own.toml, line 2: "]);
        assert_eq!(read(&[file], Theme::Indexed).unwrap().themes.len(), 4);
    }
}

#[test]
fn a_file_named_as_a_built_in_theme_changes_only_its_own_roles() {
    let dark =
        |file| read(&[("config.toml", "theme = 'dark'"), ("themes/dark.toml", file)], Theme::TrueColour).unwrap();
    assert_eq!(dark("").theme, theme("theme = 'dark'", "", Theme::TrueColour));
    assert_ne!(dark("").theme, dark("accent = 208").theme);
}

#[test]
fn no_color_wins_over_themes_and_graphics() {
    let found = read(&[("config.toml", "theme = 'light'\nimages = 'kitty'")], Theme::Monochrome).unwrap();
    assert_eq!(found.images, Images::Blocks);
    assert!(found.themes.iter().all(|(_, theme)| *theme == found.theme));
}
