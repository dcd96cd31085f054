//! Drives the real binary through a pseudo-terminal.
#![cfg(unix)]

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

const ROWS: u16 = 40;
const COLUMNS: u16 = 140;
const PATIENCE: Duration = Duration::from_secs(120);
const END_OF_FRAME: &[u8] = b"\x1b[?2026l";

struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    /// Whole frames, so that no wait sees half of one.
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
}

impl Terminal {
    fn start(arguments: &[&str], session: &Path) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_epiweave"));
        command.args(arguments);
        command.arg(session);
        command.env("TERM", "xterm-256color");
        let child = pair.slave.spawn_command(command).unwrap();
        let reader = std::io::BufReader::new(pair.master.try_clone_reader().unwrap());
        let (send, output) = channel();
        std::thread::spawn(move || {
            let mut frame = Vec::new();
            for byte in reader.bytes().map_while(Result::ok) {
                frame.push(byte);
                if frame.ends_with(END_OF_FRAME) {
                    let _ = send.send(std::mem::take(&mut frame));
                }
            }
            let _ = send.send(frame);
        });
        let keyboard = pair.master.take_writer().unwrap();
        let parser = vt100::Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0);
        Self { child, master: pair.master, keyboard, output, parser }
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// False once the program has closed the terminal.
    #[track_caller]
    fn read(&mut self, since: Instant) -> bool {
        match self.output.recv_timeout(PATIENCE.saturating_sub(since.elapsed())) {
            Ok(bytes) => self.parser.process(&bytes),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => panic!("timed out on\n{}", self.parser.screen().contents()),
        }
        true
    }

    #[track_caller]
    fn wait_until(&mut self, holds: impl Fn(&str) -> bool) -> String {
        let since = Instant::now();
        loop {
            let screen = self.parser.screen().contents();
            if holds(&screen) {
                return screen;
            }
            assert!(self.read(since), "it exited on\n{}", self.parser.screen().contents());
        }
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) -> String {
        self.wait_until(|screen| screen.contains(text))
    }

    fn terminate(&self) {
        let id = self.child.process_id().unwrap().to_string();
        assert!(std::process::Command::new("sh").args(["-c", "kill -TERM $0", &id]).status().unwrap().success());
    }

    /// Checks that the terminal was given back.
    #[track_caller]
    fn exit_code(mut self) -> u32 {
        let since = Instant::now();
        while self.read(since) {}
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON"));
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}

/// The events spent, from `… 12/400 events` on the status line.
fn events(screen: &str) -> Option<u64> {
    screen.split_once("/400 events")?.0.rsplit(' ').next()?.parse().ok()
}

#[test]
fn a_tester_steps_approves_a_plan_quits_and_reopens() {
    let folder = tempfile::tempdir().unwrap();
    let session = folder.path().join("session");
    let mut demo = Terminal::start(&["demo", "--strategy", "epidroid", "--events", "400", "--session"], &session);
    demo.wait_for("MSE queue");
    demo.press(" ");
    let before = events(&demo.wait_for("Paused. Next:"));
    demo.press("n");
    demo.wait_until(|screen| screen.contains("Paused. Next:") && events(screen) > before);

    demo.press("++++ ");
    demo.wait_for("Plan 1 is waiting for you");
    demo.press("a");
    demo.wait_for("Plan 2 is waiting for you");
    demo.wait_for("Last plan (1): ");
    demo.press("x");
    demo.wait_for("Plan 3 is waiting for you");
    demo.press("q");
    assert_eq!(demo.exit_code(), 0);

    let mut reopened = Terminal::start(&["open"], &session);
    reopened.wait_for("RECORDED  The tester ended the run.");
    reopened.press("2");
    reopened.wait_for("Raw trace");
    reopened.press("3j");
    reopened.wait_for("Plan 2 · guess · skipped");
    reopened.press("q");
    assert_eq!(reopened.exit_code(), 0);
}

#[test]
fn an_interruption_gives_the_terminal_back_and_keeps_the_session() {
    for interrupt in [|demo: &mut Terminal| demo.press("\x03"), |demo: &mut Terminal| demo.terminate()] {
        let folder = tempfile::tempdir().unwrap();
        let session = folder.path().join("session");
        let mut demo = Terminal::start(&["demo", "--session"], &session);
        demo.wait_for("MSE queue");
        demo.press(" ");
        demo.wait_for("Paused. Next:");
        interrupt(&mut demo);
        assert_eq!(demo.exit_code(), 130);

        let mut reopened = Terminal::start(&["open"], &session);
        reopened.wait_for("The run was interrupted.");
        reopened.press("q");
        assert_eq!(reopened.exit_code(), 0);
    }
}
