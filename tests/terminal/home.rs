//! The home screen on a terminal in memory.

use std::time::{Duration, SystemTime};

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use epiweave::adb::Listed;
use epiweave::model::{Ending, Record};
use epiweave::session::{Session, Writer};
use epiweave::tui::Theme;
use epiweave::tui::home::{Choice, DemoApp, Home, News, Recent, Standing, recent};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::style::Color;
use unicode_width::UnicodeWidthStr;

use crate::config::theme;

fn empty(theme: Theme) -> Home {
    let demos = [("media", "videos and podcasts"), ("shop", "a shop, in Compose")];
    Home::new(demos.map(|(name, about)| DemoApp { name, about }).into(), theme)
}

fn device(serial: &str, state: &str, model: Option<&str>) -> Listed {
    Listed { serial: serial.into(), state: state.into(), model: model.map(Into::into) }
}

fn apps(serial: &str, packages: &[&str]) -> News {
    News::Apps { serial: serial.into(), packages: Ok(packages.iter().map(|it| it.to_string()).collect()) }
}

fn filled(theme: Theme) -> Home {
    let mut home = empty(theme);
    let odd = device("lab:5555", "device", Some("小米\x1b[2J 14"));
    home.hear(News::Devices(Ok(vec![
        device("3A1F", "device", Some("Pixel 8")),
        device("R5CT", "unauthorized", None),
        odd,
    ])));
    let session = |app: &str, minutes: u64, standing| Recent {
        folder: format!("{app}-1").into(),
        app: app.into(),
        age: Duration::from_secs(minutes * 60),
        standing,
    };
    home.hear(News::Sessions(vec![
        session("org.example.tunes", 0, Standing::NotEnded),
        session("org.example.shop", 42, Standing::Ended(Ending::Exhausted)),
        session("org.example.notes", 5000, Standing::Imported),
    ]));
    home
}

fn buffer(home: &mut Home, (columns, rows): (u16, u16)) -> Buffer {
    Terminal::new(TestBackend::new(columns, rows)).unwrap().draw(|frame| home.draw(frame)).unwrap().buffer.clone()
}

fn screen(home: &mut Home, size: (u16, u16)) -> String {
    let buffer = buffer(home, size);
    String::from_iter((0..size.1).map(|y| {
        let mut line = String::new();
        while line.width() < size.0.into() {
            line += buffer[(line.width() as u16, y)].symbol();
        }
        line.trim_end().to_owned() + "\n"
    }))
}

fn press(home: &mut Home, keys: &str) -> String {
    for key in keys.chars() {
        let code = match key {
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            '\x1b' => KeyCode::Esc,
            letter => KeyCode::Char(letter),
        };
        home.input(&Event::Key(code.into()));
    }
    screen(home, (80, 24))
}

fn click(home: &mut Home, text: &str) {
    let screen = press(home, "");
    let place = (0..).zip(screen.lines()).find_map(|(row, line)| Some((line[..line.find(text)?].width() as u16, row)));
    let (kind, (column, row)) = (MouseEventKind::Down(MouseButton::Left), place.expect(&screen));
    home.input(&Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
}

/// Each state of the screen, by name.
fn states(theme: Theme) -> [(&'static str, Home); 4] {
    let (mut first, mut searching, mut help) = (empty(theme), filled(theme), filled(theme));
    first.hear(News::Devices(Ok(Vec::new())));
    first.hear(News::Sessions(Vec::new()));
    press(&mut searching, "\n");
    searching.hear(apps("3A1F", &["com.acme.bank", "org.example.notes", "org.example.tunes"]));
    press(&mut searching, "exes");
    press(&mut help, "?");
    [("first", first), ("filled", filled(theme)), ("apps", searching), ("help", help)]
}

#[test]
fn snapshots() {
    for (name, mut home) in states(Theme::Indexed) {
        for size in [(80, 24), (240, 70)] {
            let path =
                format!("{}/tests/terminal/snapshots/{name}_{}x{}.txt", env!("CARGO_MANIFEST_DIR"), size.0, size.1);
            let drawn = screen(&mut home, size);
            if std::env::var_os("UPDATE_EXPECTED").is_some() {
                std::fs::write(&path, &drawn).unwrap();
            }
            let stored = std::fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
            assert!(stored == drawn, "{path} is stale; UPDATE_EXPECTED=1 rewrites it as\n{drawn}");
        }
    }
}

#[test]
fn any_size_is_drawn_and_keeps_the_help_key() {
    for (name, mut home) in states(Theme::Indexed) {
        for size in [0, 1, 2, 3, 5, 9, 20, 69, 70].into_iter().flat_map(|x| [0, 1, 2, 3, 4, 12, 20, 32].map(|y| (x, y)))
        {
            let drawn = screen(&mut home, size);
            assert!(drawn.contains("? help") || size.0 < 9 || size.1 == 0 || name == "help", "{name}\n{drawn}");
        }
    }
}

#[test]
fn a_device_and_then_an_app_are_found_by_search() {
    let mut home = filled(Theme::Indexed);
    assert!(press(&mut home, "j\n").contains("accept the USB debugging"));
    assert_eq!(home.device(), None);
    assert!(press(&mut home, "/pxl\n").contains("Listing its apps"));
    assert!(!home.hear(apps("lab:5555", &["late.answer"])));
    press(&mut home, "quir");
    home.hear(apps("3A1F", &["com.acme.bank", "org.example.quire"]));
    press(&mut home, "\n");
    assert_eq!(home.choice(), Some(&Choice::Explore { serial: "3A1F".into(), package: "org.example.quire".into() }));
}

#[test]
fn esc_backs_out_one_level_at_a_time() {
    let mut home = filled(Theme::Indexed);
    assert!(press(&mut home, "G\nabc\x1b").contains("Type to search"));
    assert!(press(&mut home, "\x1b").contains("lists the apps on lab:5555"));
    press(&mut home, "q");
    assert_eq!(home.choice(), Some(&Choice::Quit));
}

#[test]
fn the_chosen_device_stays_chosen_when_another_is_plugged_in() {
    let mut home = filled(Theme::Indexed);
    home.hear(News::Devices(Ok(vec![device("0001", "device", None), device("3A1F", "device", None)])));
    press(&mut home, "\n");
    assert_eq!(home.device(), Some("3A1F"));
}

#[test]
fn with_no_adb_it_says_so_and_offers_the_demo() {
    let mut home = empty(Theme::Indexed);
    home.hear(News::Devices(Err("Install platform-tools.".into())));
    assert!(press(&mut home, "\n").contains("Install platform-tools."));
    assert_eq!(home.choice(), Some(&Choice::Demo("media".into())));
}

#[test]
fn a_click_chooses_and_a_second_opens() {
    let mut home = filled(Theme::Indexed);
    click(&mut home, "org.example.shop");
    assert_eq!(home.choice(), None);
    click(&mut home, "org.example.shop");
    assert_eq!(home.choice(), Some(&Choice::Open("org.example.shop-1".into())));
    click(&mut home, "quit");
    assert_eq!(home.choice(), Some(&Choice::Quit));
}

#[test]
fn a_theme_colours_every_cell_as_deeply_as_the_terminal_allows() {
    let own = "background = '#ff0000'\nforeground = 'bright-blue'";
    for (depth, background) in [
        (Theme::TrueColour, Color::Rgb(255, 0, 0)),
        (Theme::Indexed, Color::Indexed(196)),
        (Theme::Monochrome, Color::Reset),
    ] {
        let drawn = buffer(&mut filled(theme("theme = 'own'", own, depth)), (80, 24));
        assert!(drawn.content.iter().all(|cell| cell.bg == background));
        assert!(drawn.content.iter().all(|cell| (cell.fg == Color::Reset) == (depth == Theme::Monochrome)));
    }
}

#[test]
fn ascii_glyphs_leave_only_the_letters_of_apps() {
    let ascii = theme("glyphs = 'ascii'", "", Theme::Indexed);
    let drawn = String::from_iter(states(ascii).map(|(_, mut home)| screen(&mut home, (100, 40))));
    assert_eq!(String::from_iter(drawn.chars().filter(|letter| !letter.is_ascii())), "小米小米");
}

#[test]
fn sessions_are_listed_newest_first_with_how_they_stand() {
    let sessions = tempfile::tempdir().unwrap();
    let sample = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_sessions/full");
    let settings = Session::open(&sample).unwrap().header.settings.unwrap();
    let (run, end) = (Record::Run(settings.clone()), Record::End { why: Ending::Time, detail: String::new() });
    let journals = [vec![run.clone(), end.clone()], vec![run.clone(), end, run], Vec::new(), Vec::new()];
    for (hours, records) in (1..).zip(journals) {
        let folder = sessions.path().join(hours.to_string());
        let settings = (!records.is_empty()).then(|| settings.clone());
        let mut writer = Writer::create(&folder, "org.example", settings).unwrap();
        records.into_iter().for_each(|record| drop(writer.append(record).unwrap()));
        let journal = std::fs::File::options().write(true).open(folder.join("journal.jsonl")).unwrap();
        journal.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours)).unwrap();
    }
    std::fs::write(sessions.path().join("4/session.json"), "{").unwrap();
    std::fs::create_dir(sessions.path().join("other")).unwrap();
    let standings = Vec::from_iter(recent(sessions.path()).iter().map(|session| session.standing));
    assert_eq!(
        standings,
        [Standing::Ended(Ending::Time), Standing::NotEnded, Standing::Imported, Standing::Unreadable]
    );
}
