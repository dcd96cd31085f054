//! A process that a test started. It never outlives the test.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(600);
const POLL: Duration = Duration::from_millis(2);

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let since = Instant::now();
    while !holds() {
        assert!(since.elapsed() < PATIENCE, "timed out waiting for {what}");
        std::thread::sleep(POLL);
    }
}

pub struct Running {
    child: Child,
    /// Output goes to files, since a pipe that nobody reads would stall the process.
    output: TempDir,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let output = tempfile::tempdir().unwrap();
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| File::create(output.path().join(name)).unwrap());
        Self { child: command.stdin(Stdio::null()).stdout(stdout).stderr(stderr).spawn().unwrap(), output }
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path().join(name)).unwrap()).into_owned()
    }

    #[track_caller]
    fn wait_for(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        wait_until(what, || {
            assert!(self.child.try_wait().unwrap().is_none(), "it ended before {what}: {}", self.read("stderr"));
            holds(self)
        });
    }

    #[track_caller]
    pub fn wait_for_size(&mut self, file: &Path, bytes: u64) {
        self.wait_for("the file grew", |_| file.metadata().is_ok_and(|it| it.len() >= bytes));
    }

    #[track_caller]
    pub fn first_line(&mut self) -> String {
        self.wait_for("it printed a line", |it| it.read("stdout").contains('\n'));
        self.read("stdout").lines().next().unwrap().to_owned()
    }

    pub fn signal(&self, name: &str) {
        Self::signal_id(self.child.id(), name);
    }

    pub fn signal_id(id: u32, name: &str) {
        assert!(Command::new("sh").args(["-c", "kill -s $0 $1", name, &id.to_string()]).status().unwrap().success());
    }

    pub fn kill(mut self) -> Finished {
        self.child.kill().unwrap();
        self.finish()
    }

    #[track_caller]
    pub fn finish(mut self) -> Finished {
        wait_until("the process to end", || self.child.try_wait().unwrap().is_some());
        Finished { code: self.child.wait().unwrap().code(), stdout: self.read("stdout"), stderr: self.read("stderr") }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[derive(Debug)]
pub struct Finished {
    /// None if a signal killed it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    /// For a run on an app that has a crash, which it may or may not come upon.
    #[track_caller]
    pub fn completes(self) -> Self {
        assert!(matches!(self.code, Some(0 | 1)), "{self:?}");
        self
    }

    /// It printed one short message, with all these words, and nothing else.
    #[track_caller]
    pub fn refuses(self, code: i32, words: &[&str]) {
        let Self { stdout, stderr, .. } = self.exits(code);
        assert!(stdout.is_empty(), "{stdout}");
        assert!(stderr.starts_with("epiweave: ") && stderr.lines().count() == 1 && stderr.len() < 500, "{stderr}");
        assert!(words.iter().all(|word| stderr.contains(word)), "{stderr} lacks one of {words:?}");
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.exits(0).stdout).unwrap()
    }
}
