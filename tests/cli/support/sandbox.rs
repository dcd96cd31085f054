//! Keeps the binary from the user's files, settings and adb server.

use std::ffi::OsString;
use std::fs;
use std::net::{SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::Command;

use epiweave::model::Record;
use epiweave::session::Session;
use serde_json::Value;
use tempfile::TempDir;

use super::{Finished, Running};

/// A working folder that is also the home folder.
pub struct Sandbox {
    folder: TempDir,
    server: SocketAddr,
    /// Holds a port for the commands that should need no server.
    _idle: TcpListener,
}

impl Sandbox {
    pub const BINARY: &str = env!("CARGO_BIN_EXE_epiweave");

    pub fn new() -> Self {
        let idle = TcpListener::bind("127.0.0.1:0").unwrap();
        Self { folder: tempfile::tempdir().unwrap(), server: idle.local_addr().unwrap(), _idle: idle }
    }

    pub fn with_server(server: SocketAddr) -> Self {
        Self { server, ..Self::new() }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// All of it: with nothing on PATH, no `adb` can be started.
    pub fn environment(&self) -> Vec<(&'static str, OsString)> {
        let folders = [("HOME", ""), ("XDG_DATA_HOME", "data"), ("XDG_CACHE_HOME", "cache"), ("PATH", "bin")];
        let folders = folders.into_iter().map(|(name, folder)| (name, self.path(folder).into()));
        folders.chain([("ADB_SERVER_SOCKET", format!("tcp:{}", self.server).into())]).collect()
    }

    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().envs(self.environment()).current_dir(self.folder.path());
        command
    }

    /// The arguments are split at spaces.
    pub fn start(&self, arguments: &str) -> Running {
        Running::start(self.program(Self::BINARY).args(arguments.split_whitespace()))
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> Finished {
        self.start(arguments).finish()
    }

    #[track_caller]
    pub fn summary(&self, session: &str) -> Value {
        self.run(&format!("summary {session} --json")).json()
    }

    pub fn session(&self, name: &str) -> Session {
        Session::open(&self.path(name)).unwrap()
    }

    /// A session's journal without its times.
    pub fn records(&self, session: &str) -> Vec<Record> {
        self.session(session).entries().unwrap().into_iter().map(|entry| entry.record).collect()
    }
}
