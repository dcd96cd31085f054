//! One reading of the screen, by a stock dump or through the agent.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde_json::json;

use super::agent::{Agent, Answer};
use super::link::{Link, MAX_TRIES, Outcome};
use super::log_reader::LogReader;
use super::{excerpt, hierarchy};
use crate::adb::{AdbError, Output};
use crate::device::DeviceError;
use crate::screen::Tree;
use crate::screen::xml::{self, DumpError};

const DUMP_FILE: &str = "/data/local/tmp/epiweave.xml";
/// Ends the hierarchy. Its last occurrence counts, so an app that shows these words changes nothing.
const SEPARATOR: &str = "epiweave-focus";
/// From Android 10 on, the focus and the lock are reported by display.
const FOCUS_BY_DISPLAY: u32 = 29;
const FOCUS_LINES: &str = "'mCurrentFocus|mFocusedApp|mAwake=|Lockscreen=|KeyguardShowing=| cur='";
/// The agent drops deeper nodes without a word.
const AGENT_DEPTH: usize = 300;
const TIMED_DUMPS: usize = 7;

pub struct Reading {
    pub tree: Result<Tree, Failure>,
    /// What the window manager and the keyboard report.
    pub focus: String,
}

pub enum Failure {
    /// Android allows one UI automation client, and kills the second.
    Rival,
    /// The dump was made, but its file could not be written.
    NoFile,
    Overdue,
    Unreadable(String),
}

pub struct Dumper {
    focus_command: String,
    /// The phone's storage is full, so dumps are printed to a terminal.
    pub without_file: bool,
    /// An agent from before version 0.4.1 cannot leave the other windows out.
    all_windows: bool,
    /// How long the latest good stock dumps took.
    durations: VecDeque<Duration>,
    fastest: Duration,
}

impl Dumper {
    pub fn new(api_level: Option<u32>) -> Self {
        let is_old = api_level.is_some_and(|level| level < FOCUS_BY_DISPLAY);
        let sections: &[&str] = if is_old { &["windows", "policy"] } else { &["displays"] };
        let windows: String =
            sections.iter().map(|it| format!("dumpsys window {it} | grep -E {FOCUS_LINES}; ")).collect();
        Self {
            focus_command: format!("{windows}dumpsys input_method | grep mInputShown"),
            without_file: false,
            all_windows: false,
            durations: VecDeque::new(),
            fastest: Duration::MAX,
        }
    }

    /// How long a stock dump usually takes, if it waits for the screen to be idle. One that is faster than `idle` cannot.
    pub fn idle_dump_time(&self, idle: Duration) -> Option<Duration> {
        let mut durations = Vec::from_iter(&self.durations);
        durations.sort();
        (durations.len() > 1 && self.fastest >= idle).then(|| *durations[durations.len() / 2])
    }

    pub async fn focus(&self, link: &Link) -> Result<String, DeviceError> {
        Ok(link.run(&self.focus_command).await?.text())
    }

    /// Every reading writes a marker of its own, so the log is read up to the one that counted.
    pub async fn read(&mut self, link: &Link, log: &mut LogReader, agent: &mut Agent) -> Result<Reading, DeviceError> {
        if agent.is_running() {
            let command = format!("{}; {}", self.focus_command, log.next_marker());
            let (dump, focus) = tokio::join!(self.ask(link, agent), link.run(&command));
            if let Some(dump) = dump? {
                let focus = focus?.text();
                let tree = dump.and_then(|xml| parse(xml.as_bytes(), b""));
                return Ok(Reading { tree: tree.map(|tree| hierarchy::from_agent(tree, &focus)), focus });
            }
        }
        self.read_stock(link, log).await
    }

    /// The agent's hierarchy alone, with no marker and no second try.
    pub async fn peek(&mut self, link: &Link, agent: &mut Agent, focus: &str) -> Result<Option<Tree>, DeviceError> {
        let tree = self.ask(link, agent).await?.and_then(|dump| parse(dump.ok()?.as_bytes(), b"").ok());
        Ok(tree.map(|tree| hierarchy::from_agent(tree, focus)))
    }

    /// `None` once the agent has been given up.
    async fn ask(&mut self, link: &Link, agent: &mut Agent) -> Result<Option<Result<String, Failure>>, DeviceError> {
        for _ in 0..MAX_TRIES {
            let parameters =
                if self.all_windows { json!([false, AGENT_DEPTH]) } else { json!([false, AGENT_DEPTH, true]) };
            return Ok(Some(match agent.call(link, "dumpWindowHierarchy", &parameters).await? {
                Answer::Value(xml) => Ok(xml.as_str().unwrap_or_default().to_owned()),
                Answer::Error(error) if !self.all_windows && error.to_lowercase().contains("param") => {
                    self.all_windows = true;
                    continue;
                }
                Answer::Error(error) => Err(Failure::Unreadable(format!("the agent says \"{}\"", excerpt(&error)))),
                Answer::Overdue => Err(Failure::Overdue),
                Answer::Cut => continue,
                Answer::Gone => return Ok(None),
            }));
        }
        Ok(Some(Err(Failure::Unreadable("the agent keeps hanging up".to_owned()))))
    }

    async fn read_stock(&mut self, link: &Link, log: &mut LogReader) -> Result<Reading, DeviceError> {
        let (shell, dump) = match self.without_file {
            true => (link.shell.on_terminal(), "uiautomator dump /dev/tty".to_owned()),
            // A failed dump exits with 0 and leaves the old file, hence the first `rm`.
            false => (
                link.shell.clone(),
                format!("rm -f {DUMP_FILE} && uiautomator dump {DUMP_FILE} && cat {DUMP_FILE}; rm -f {DUMP_FILE}"),
            ),
        };
        for _ in 0..MAX_TRIES {
            let command = format!("{dump}; echo {SEPARATOR}; {}; {}", self.focus_command, log.next_marker());
            let started = Instant::now();
            match link.run_once_in(&shell, &command).await? {
                Outcome::Finished(output) => return Ok(self.take(&output, started.elapsed())),
                Outcome::Overdue => return Ok(Reading { tree: Err(Failure::Overdue), focus: String::new() }),
                Outcome::Cut => {}
            }
        }
        Err(link.lost(AdbError::Lost))
    }

    fn take(&mut self, Output { stdout, stderr, .. }: &Output, duration: Duration) -> Reading {
        let at = stdout.windows(SEPARATOR.len()).rposition(|window| window == SEPARATOR.as_bytes());
        let (dump, focus) = stdout.split_at(at.unwrap_or(stdout.len()));
        let tree = parse(dump, stderr);
        if tree.is_ok() {
            self.fastest = self.fastest.min(duration);
            self.durations.push_front(duration);
            self.durations.truncate(TIMED_DUMPS);
        }
        Reading { tree, focus: String::from_utf8_lossy(focus).into_owned() }
    }
}

fn parse(dump: &[u8], stderr: &[u8]) -> Result<Tree, Failure> {
    let cause = match xml::parse(dump) {
        Ok(tree) if tree.nodes.is_empty() => "its hierarchy has no nodes".to_owned(),
        Ok(tree) => return Ok(tree),
        Err(DumpError::Empty | DumpError::NoHierarchy | DumpError::DeviceMessage(_)) => {
            let said = format!("{}\n{}", String::from_utf8_lossy(stderr), String::from_utf8_lossy(dump));
            if said.contains("Killed") || said.contains("already registered") {
                return Err(Failure::Rival);
            }
            // uiautomator reports success even when it could not write.
            if said.contains("No space left") || said.contains(&format!("dumped to: {DUMP_FILE}")) {
                return Err(Failure::NoFile);
            }
            let first_line = said.trim().lines().next().unwrap_or_default();
            format!("uiautomator gave no hierarchy, only \"{}\"", excerpt(first_line))
        }
        Err(error) => format!("the dump is no use, as {}", excerpt(&error.to_string())),
    };
    Err(Failure::Unreadable(cause))
}
