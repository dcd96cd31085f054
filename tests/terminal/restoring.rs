//! The terminal is given back, whatever happens.

use std::io::Read;
use std::net::{TcpListener, TcpStream};

use epiweave::session::Follower;
use epiweave::tui::{self, Preferences, Theme, Workbench};
use tokio_util::sync::CancellationToken;

use crate::pty::{BINARY, Launch};
use crate::{SAMPLE, WORKBENCH};

/// Set when the test runs itself: the address whose closing is the cue to panic.
const CUE: &str = "EPIWEAVE_TEST_PANIC_CUE";

#[test]
fn after_a_panic_on_another_thread() {
    if let Ok(address) = std::env::var(CUE) {
        return run_until_a_thread_panics(&address);
    }
    let cue = TcpListener::bind("127.0.0.1:0").unwrap();
    let arguments = ["--exact", "restoring::after_a_panic_on_another_thread", "--nocapture", "--color=never"];
    let launch = Launch::program(std::env::current_exe().unwrap(), &arguments);
    let mut terminal = launch.env(CUE, cue.local_addr().unwrap().to_string()).start();
    terminal.wait_for(WORKBENCH);
    assert!(terminal.screen().alternate_screen());
    drop(cue.accept().unwrap());
    assert_eq!(terminal.exit_code(), 0);
    let screen = terminal.screen().contents();
    assert!(screen.contains("\nthe worker broke\n") && !screen.contains(WORKBENCH), "{screen}");
}

fn run_until_a_thread_panics(address: &str) {
    let mut cue = TcpStream::connect(address).unwrap();
    std::thread::spawn(move || {
        let _ = cue.read_to_end(&mut Vec::new());
        panic!("the worker broke");
    });
    let (session, preferences) = (Follower::open(SAMPLE.as_ref()).unwrap(), Preferences::with_theme(Theme::Indexed));
    let workbench = Workbench { session, live: None, preferences, verdicts: None, against: None };
    assert!(tui::run(workbench, &CancellationToken::new()).is_err());
}

#[test]
fn a_closed_terminal_ends_the_process_even_with_no_signal() {
    for script in ["exec \"$0\" open \"$1\"", "trap '' HUP; exec \"$0\" open \"$1\""] {
        let mut terminal = Launch::program("/bin/sh", &["-c", script, BINARY, SAMPLE]).start();
        terminal.wait_for(WORKBENCH);
        assert_eq!(terminal.hang_up(), 130, "{script}");
    }
}

#[test]
fn suspending_gives_it_to_the_shell_and_fg_takes_it_again() {
    let mut terminal = Launch::program("/bin/sh", &["-i"]).env("PS1", "ready> ").start();
    terminal.wait_for("ready>");
    terminal.press(&format!("'{BINARY}' open '{SAMPLE}'\r"));
    let before = terminal.wait_for(WORKBENCH);
    for by_key in [true, false] {
        terminal.take_bytes();
        if by_key {
            terminal.press("\x1a")
        } else {
            terminal.signal("TSTP")
        }
        terminal.wait_for_bytes("ready>");
        assert!(!terminal.screen().alternate_screen() && !terminal.screen().hide_cursor());
        terminal.press("fg\r");
        assert_eq!(terminal.wait_for(WORKBENCH), before);
        assert_ne!(terminal.screen().mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    }
    terminal.press("q");
    terminal.wait_for_bytes("ready>");
    terminal.press("exit\r");
    assert_eq!(terminal.exit_code(), 0);
}

#[test]
fn with_no_shell_to_wake_it_ctrl_z_does_nothing() {
    let mut terminal = Launch::epiweave(&["open", SAMPLE]).start();
    terminal.wait_for(WORKBENCH);
    terminal.press("\x1aq");
    assert_eq!(terminal.exit_code(), 0);
}
