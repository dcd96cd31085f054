//! Screenshots on scripted terminals, which answer as the real ones do.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::pty::{Launch, Terminal};
use crate::{SAMPLE, WORKBENCH};

const SHOW_SCREENSHOT: &str = "v";
const LAST_QUESTION: &str = "\x1b[c";
const BLOCKS: &str = "▀▀▀▀▀▀▀▀";
const KITTY: &str = "\x1b_Gq=2,i=";
const SIXEL: &str = "\x1bP";
const ITERM2: &str = "\x1b]1337;File=";
const PLACEHOLDER: char = '\u{10eeee}';

fn open() -> Launch {
    Launch::epiweave(&["open", SAMPLE])
}

/// The key is typed in among the answers. A cell is 9×20 pixels.
fn answering(launch: Launch, name: &str, attributes: &str) -> Terminal {
    let mut terminal = launch.start();
    terminal.wait_for_bytes(LAST_QUESTION);
    terminal.press(&format!("\x1bP>|{name}\x1b\\{SHOW_SCREENSHOT}\x1b[6;20;9t\x1b[?{attributes}c"));
    terminal
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).and_then(|(_, rest)| rest.split_once(end)).unwrap().0
}

/// Returns all that was sent and not yet taken.
fn quit(mut terminal: Terminal) -> String {
    terminal.press("\x03");
    assert_eq!(terminal.exit_code(), 130);
    terminal.take_bytes()
}

#[test]
fn kitty_gets_a_picture_that_fills_its_cells_gives_way_to_a_popup_and_is_deleted() {
    let mut terminal = answering(open(), "kitty(0.41.1)", "62;");
    let sent = terminal.wait_for_bytes(KITTY);
    let header = between(&sent, "\x1b_G", ";");
    let number = |key: &str| between(header, &format!(",{key}="), ",").parse::<usize>().unwrap();
    assert_eq!((number("s"), number("v")), (9 * number("c"), 20 * number("r")));
    assert_eq!(terminal.screen().contents().matches(PLACEHOLDER).count(), number("c") * number("r"));
    terminal.press("?");
    terminal.wait_until(|screen| !screen.contains(PLACEHOLDER));
    assert!(quit(terminal).contains(&format!("\x1b_Ga=d,d=I,i={},", number("i"))));
}

#[test]
fn a_sixel_terminal_gets_whole_bands() {
    let mut terminal = answering(open(), "XTerm(379)", "63;1;2;4;6");
    let sent = terminal.wait_for_bytes(SIXEL);
    let sixels = between(&sent, SIXEL, "\x1b\\");
    assert!(sixels.matches('-').count() > 20 && sixels.contains(";2;"), "{sixels:.80}");
    assert!(!terminal.screen().contents().contains(BLOCKS));
    assert!(quit(terminal).contains("\x1b[2J"));
}

#[test]
fn iterm2_gets_a_png_of_whole_cells() {
    let mut terminal = answering(open(), "iTerm2 3.5.4", "62;4");
    let sent = terminal.wait_for_bytes(ITERM2);
    let (header, data) = between(&sent, ITERM2, "\x07").split_once(':').unwrap();
    let png = image::load_from_memory(&BASE64_STANDARD.decode(data).unwrap()).unwrap();
    assert!(header.contains(&format!("width={}px;height={}px", png.width(), png.height())));
    assert!(png.width().is_multiple_of(9) && png.height().is_multiple_of(20) && png.height() > png.width());
}

#[test]
fn other_terminals_and_tmux_get_half_blocks() {
    for (name, attributes) in [("kitty(0.26.5)", "62;"), ("VTE(7006)", "65;1;9"), ("tmux 3.4", "1;2;4")] {
        let mut terminal = answering(open(), name, attributes);
        terminal.wait_for(BLOCKS);
        let sent = quit(terminal);
        assert!(![KITTY, SIXEL, ITERM2].iter().any(|start| sent.contains(start)), "{name}");
    }
}

#[test]
fn a_silent_terminal_loses_no_key_and_a_late_answer_still_counts() {
    let mut terminal = open().start();
    terminal.wait_for(WORKBENCH);
    terminal.press(SHOW_SCREENSHOT);
    terminal.wait_for(BLOCKS);
    terminal.press("\x1bP>|ghostty 1.1.3\x1b\\\x1b[?62;22c");
    terminal.wait_until(|screen| screen.contains(PLACEHOLDER) && !screen.contains(BLOCKS));
}

#[test]
fn kitty_can_be_forced_through_tmux() {
    let mut terminal = answering(open().config("config.toml", "images = 'kitty'"), "tmux 3.4", "1;2");
    assert!(terminal.wait_for_bytes(KITTY).contains(&format!("\x1bPtmux;\x1b{KITTY}")));
}

#[test]
fn with_no_color_nothing_is_asked_and_the_screenshot_is_in_shades() {
    let mut terminal = open().config("config.toml", "images = 'kitty'").env("NO_COLOR", "1").start();
    terminal.wait_for(WORKBENCH);
    terminal.press(SHOW_SCREENSHOT);
    terminal.wait_for("████████");
    let sent = quit(terminal);
    assert!(![LAST_QUESTION, KITTY, "[38;5;", "[48;5;"].iter().any(|sequence| sent.contains(sequence)));
}
