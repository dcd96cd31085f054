//! From bare `epiweave` into the workbench.

use epiweave::demo::{Options, Phone};
use epiweave::session::{Session, Writer};

use crate::WORKBENCH;
use crate::pty::Launch;

const HOME: &str = "Try the demo";

#[test]
fn from_home_to_exploring_an_app_on_a_phone() {
    let phone = Phone::start(Options::default()).unwrap();
    let launch = Launch::epiweave(&[]).env("ADB_SERVER_SOCKET", format!("tcp:{}", phone.address()));
    let sessions = launch.sessions();
    let mut terminal = launch.start();
    terminal.wait_for(&format!("lists the apps on {}", phone.serial()));
    terminal.press("\rtdcst");
    terminal.wait_for(&format!("starts to tap through {}", phone.package()));
    terminal.press("\r");
    terminal.wait_for("is waiting for you");
    terminal.press("q");
    assert_eq!(terminal.exit_code(), 0);
    let session = Session::open(&sessions.read_dir().unwrap().next().unwrap().unwrap().path()).unwrap();
    assert!(session.header.target == phone.package() && session.knowledge.events > 0);
}

#[test]
fn the_demo_starts_while_adb_is_silent() {
    let mut terminal = Launch::epiweave(&[]).start();
    terminal.wait_for("Looking for devices");
    terminal.press("2/shop\r");
    terminal.wait_for("org.example.larderlane");
    terminal.press("q");
    assert_eq!(terminal.exit_code(), 0);
}

#[test]
fn a_key_typed_ahead_reaches_the_reopened_session() {
    let launch = Launch::epiweave(&[]);
    Writer::create(&launch.sessions().join("one"), "org.example.tunes", None).unwrap();
    let mut terminal = launch.start();
    terminal.wait_for("org.example.tunes");
    terminal.press("3\rq");
    assert_eq!(terminal.exit_code(), 0);
    assert_eq!(terminal.take_bytes().matches("\x1b[?1049h").count(), 2);
}

#[test]
fn home_gives_the_terminal_back_however_it_is_left() {
    for (keys, code) in [("q", 0), ("/\x03", 130), ("", 130)] {
        let mut terminal = Launch::epiweave(&[]).start();
        terminal.wait_for(HOME);
        if keys.is_empty() {
            terminal.terminate()
        } else {
            terminal.press(keys)
        }
        assert_eq!(terminal.exit_code(), code);
    }
}

#[test]
fn a_broken_config_stops_the_start_before_the_terminal_is_taken() {
    for arguments in [&[][..], &["demo"], &["open", crate::SAMPLE]] {
        let mut terminal = Launch::epiweave(arguments).config("config.toml", "\ntheme = 'drak'").start();
        assert_eq!(terminal.exit_code(), 2);
        let printed = terminal.take_bytes();
        assert!(
            printed.contains("config.toml, line 2: theme cannot be 'drak'") && !printed.contains('\x1b'),
            "{printed}"
        );
    }
}

#[test]
fn the_configured_theme_and_glyphs_reach_the_workbench() {
    let launch = Launch::epiweave(&["open", crate::SAMPLE]).config("config.toml", "theme = 'light'\nglyphs = 'ascii'");
    let mut terminal = launch.env("COLORTERM", "truecolor").start();
    let screen = terminal.wait_for(WORKBENCH);
    assert!(screen.chars().all(|sign| sign.is_ascii() || sign.is_alphabetic()), "{screen}");
    assert_eq!(terminal.screen().cell(20, 0).unwrap().bgcolor(), vt100::Color::Rgb(0xfa, 0xfa, 0xf7));
}
