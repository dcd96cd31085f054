//! Drives a program through a pseudo-terminal, apart from the user's files, settings and adb server.
// Each test binary uses a part of it.
#![allow(dead_code)]

use std::ffi::OsStr;
use std::io::{BufReader, Read, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_epiweave");
const PATIENCE: Duration = Duration::from_secs(120);
const START_OF_FRAME: &[u8; 8] = b"\x1b[?2026h";
const END_OF_FRAME: &[u8; 8] = b"\x1b[?2026l";

pub struct Launch {
    command: CommandBuilder,
    size: PtySize,
    home: TempDir,
    /// Stands in for the adb server, and never answers.
    silent: TcpListener,
}

impl Launch {
    /// On 140×40, with a home folder of its own and nothing on PATH.
    pub fn epiweave(arguments: &[&str]) -> Self {
        Self::program(BINARY, arguments)
    }

    pub fn program(program: impl AsRef<OsStr>, arguments: &[&str]) -> Self {
        let (home, silent) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
        let mut command = CommandBuilder::new(program);
        command.args(arguments);
        command.cwd(home.path());
        command.env_clear();
        for (name, folder) in [("HOME", ""), ("XDG_CONFIG_HOME", "config"), ("XDG_DATA_HOME", "data"), ("PATH", "bin")]
        {
            command.env(name, home.path().join(folder));
        }
        command.env("ADB_SERVER_SOCKET", format!("tcp:{}", silent.local_addr().unwrap()));
        command.env("TERM", "xterm-256color");
        Self { command, size: PtySize { rows: 40, cols: 140, ..PtySize::default() }, home, silent }
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn size(mut self, columns: u16, rows: u16) -> Self {
        (self.size.cols, self.size.rows) = (columns, rows);
        self
    }

    /// Writes a file, such as `config.toml`, into epiweave's config folder.
    pub fn config(self, name: &str, text: &str) -> Self {
        let path = self.home.path().join("config/epiweave").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        self
    }

    /// Where sessions go when no folder is named.
    pub fn sessions(&self) -> PathBuf {
        self.home.path().join("data/epiweave/sessions")
    }

    pub fn start(self) -> Terminal {
        let pair = native_pty_system().openpty(self.size).unwrap();
        let child = Process(pair.slave.spawn_command(self.command).unwrap());
        let (reader, (send, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || relay(reader, &send));
        let parser = vt100::Parser::new(self.size.rows.try_into().unwrap(), self.size.cols.try_into().unwrap(), 0);
        let (keyboard, master) = (pair.master.take_writer().unwrap(), pair.master);
        Terminal { child, master, keyboard, output, parser, bytes: Vec::new(), _held: (self.home, self.silent) }
    }
}

/// Holds a frame back until it is whole, so that no wait sees half of one.
fn relay(reader: impl Read, send: &Sender<Vec<u8>>) {
    let (mut reader, mut held, mut last, mut in_frame) = (BufReader::new(reader), Vec::new(), [0; 8], false);
    loop {
        last.rotate_left(1);
        if reader.read_exact(&mut last[7..]).is_err() {
            return drop(send.send(held));
        }
        held.push(last[7]);
        in_frame = (in_frame || last == *START_OF_FRAME) && last != *END_OF_FRAME;
        let whole = last == *END_OF_FRAME || (!in_frame && reader.buffer().is_empty());
        if whole && send.send(std::mem::take(&mut held)).is_err() {
            return;
        }
    }
}

struct Process(Box<dyn Child + Send + Sync>);

impl Drop for Process {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            let _ = self.0.kill();
        }
    }
}

pub struct Terminal {
    child: Process,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// Read, and not yet taken.
    bytes: Vec<u8>,
    _held: (TempDir, TcpListener),
}

impl Terminal {
    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// As far as it has been read.
    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    /// The raw output that has been read since the last call.
    pub fn take_bytes(&mut self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut self.bytes)).into_owned()
    }

    /// False once the program has closed the terminal.
    #[track_caller]
    fn read(&mut self, since: Instant) -> bool {
        match self.output.recv_timeout(PATIENCE.saturating_sub(since.elapsed())) {
            Ok(bytes) => {
                self.parser.process(&bytes);
                self.bytes.extend(bytes);
                true
            }
            Err(RecvTimeoutError::Disconnected) => false,
            Err(RecvTimeoutError::Timeout) => panic!("timed out on\n{}", self.screen().contents()),
        }
    }

    #[track_caller]
    fn read_until(&mut self, holds: impl Fn(&Self) -> bool) {
        let since = Instant::now();
        while !holds(self) {
            assert!(self.read(since), "it exited on\n{}", self.screen().contents());
        }
    }

    #[track_caller]
    pub fn wait_until(&mut self, holds: impl Fn(&str) -> bool) -> String {
        self.read_until(|terminal| holds(&terminal.screen().contents()));
        self.screen().contents()
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        self.wait_until(|screen| screen.contains(text))
    }

    /// Takes the raw output, once it holds `text`.
    #[track_caller]
    pub fn wait_for_bytes(&mut self, text: &str) -> String {
        self.read_until(|terminal| String::from_utf8_lossy(&terminal.bytes).contains(text));
        self.take_bytes()
    }

    pub fn terminate(&self) {
        self.signal("TERM");
    }

    /// To the job in the foreground.
    pub fn signal(&self, name: &str) {
        let id = self.master.process_group_leader().unwrap().to_string();
        assert!(std::process::Command::new("sh").args(["-c", "kill -s $0 $1", name, &id]).status().unwrap().success());
    }

    #[track_caller]
    pub fn assert_given_back(&self) {
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }

    /// Reads to the end, and checks that the terminal was given back.
    #[track_caller]
    pub fn exit_code(&mut self) -> u32 {
        let since = Instant::now();
        while self.read(since) {}
        self.assert_given_back();
        self.child.0.wait().unwrap().exit_code()
    }

    /// Closes the terminal under the program, and returns its exit code.
    pub fn hang_up(self) -> u32 {
        let Self { mut child, master, keyboard, output, .. } = self;
        // The relay lets go of its end at the next output, which a new size brings.
        drop(output);
        master.resize(PtySize { rows: 30, cols: 100, ..PtySize::default() }).unwrap();
        drop((keyboard, master));
        let (send, code) = channel();
        let mut killer = child.0.clone_killer();
        std::thread::spawn(move || send.send(child.0.wait().unwrap().exit_code()));
        code.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("it outlived its terminal: {:?}", killer.kill()))
    }
}
