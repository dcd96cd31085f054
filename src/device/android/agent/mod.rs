//! The uiautomator2 agent: keeps it running, or gives it up and says so.

pub mod http;
mod process;

use std::sync::Arc;

use serde_json::Value;
use tokio::time::timeout;

use self::http::Connection;
use self::process::Process;
use super::AgentChoice;
use super::link::{Link, MAX_TRIES};
use crate::device::DeviceError;

/// An agent that dies again within this many answers of a restart is given up.
const PROBATION: usize = 500;
/// It still answers, but has lost the system.
const DEAD_ERRORS: [&str; 3] = ["UiAutomation not connected", "DeadObjectException", "DeadSystem"];

pub struct Agent {
    choice: AgentChoice,
    /// Or why not.
    running: Result<(), String>,
    /// `None` too for an agent that another tool started.
    process: Option<Process>,
    connection: Option<Connection>,
    /// The answers that it must still give before it may be restarted again.
    probation: usize,
    /// The link's count when it started. An outage ends the agent through no fault of its own.
    outages: usize,
}

pub enum Answer {
    Value(Value),
    /// The Java exception, and its stack.
    Error(String),
    /// The call may or may not have been carried out.
    Cut,
    Overdue,
    /// There is no agent, and nothing was sent.
    Gone,
}

impl Agent {
    pub fn new(choice: AgentChoice) -> Self {
        let running = Err("The agent is turned off.".to_owned());
        Self { choice, running, process: None, connection: None, probation: 0, outages: 0 }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_ok()
    }

    pub fn state(&self) -> Result<&'static str, String> {
        let whose = if self.process.is_some() { "The agent runs." } else { "Another tool's agent runs, and is used." };
        self.running.clone().map(|()| whose)
    }

    pub async fn start(&mut self, link: &Link) -> Result<(), DeviceError> {
        let AgentChoice::On { jar, required } = &self.choice else { return Ok(()) };
        // With no jar, an agent is looked for only once it is in the way of a stock dump.
        if let (Err(cause), false) = (jar, required) {
            return self.give_up(link, cause.clone());
        }
        match find_or_start(link, jar).await? {
            Ok(process) => (self.running, self.process, self.outages) = (Ok(()), process, link.outages()),
            Err(cause) => self.give_up(link, cause)?,
        }
        Ok(())
    }

    /// Tells whether another tool's agent has turned up, and is now used. One that was given up is not tried again.
    pub async fn adopt(&mut self, link: &Link) -> Result<bool, DeviceError> {
        let is_wanted = matches!(self.choice, AgentChoice::On { .. }) && self.probation == 0;
        if is_wanted && process::is_alive(link).await? {
            self.running = Ok(());
            link.tell("Agent found", "Another tool's agent is running, and is used in place of stock dumps.");
        }
        Ok(self.is_running())
    }

    /// Leaves an agent that is not ours running.
    pub async fn stop(&mut self, link: &Link) {
        self.connection = None;
        if let Some(process) = self.process.take() {
            process.stop(link).await;
        }
    }

    /// For an agent that has died or is of no use.
    pub async fn revive(&mut self, link: &Link) -> Result<(), DeviceError> {
        self.stop(link).await;
        let is_blameless = link.outages() != self.outages;
        if self.probation > 0 && !is_blameless {
            return self.give_up(link, "The agent stopped working again soon after a restart.".to_owned());
        }
        self.probation = if is_blameless { self.probation } else { PROBATION };
        self.start(link).await?;
        if self.is_running() {
            link.tell("Agent restarted", "It had stopped working.");
        }
        Ok(())
    }

    fn give_up(&mut self, link: &Link, cause: String) -> Result<(), DeviceError> {
        self.running = Err(cause.clone());
        if matches!(self.choice, AgentChoice::On { required: true, .. }) {
            return Err(DeviceError::Failed(format!("{cause} With --agent auto, a run goes on without the agent.")));
        }
        link.tell("No agent", format!("{cause} Using stock dumps, which are slower, and typing only ASCII."));
        Ok(())
    }

    /// Sends a call at most once.
    pub async fn call(&mut self, link: &Link, method: &str, parameters: &Value) -> Result<Answer, DeviceError> {
        let Some(mut connection) = self.connection(link).await? else { return Ok(Answer::Gone) };
        let answer = match timeout(link.timeouts.command / 2, connection.call(method, parameters)).await {
            Ok(Ok(Err(error))) if DEAD_ERRORS.iter().any(|words| error.contains(words)) => {
                return self.revive(link).await.map(|()| Answer::Cut);
            }
            Ok(Ok(result)) => {
                (self.connection, self.probation) = (Some(connection), self.probation.saturating_sub(1));
                return Ok(result.map_or_else(Answer::Error, Answer::Value));
            }
            Ok(Err(_)) => Answer::Cut,
            Err(_) => Answer::Overdue,
        };
        drop(connection);
        if !process::is_alive(link).await? {
            self.revive(link).await?;
        }
        Ok(answer)
    }

    async fn connection(&mut self, link: &Link) -> Result<Option<Connection>, DeviceError> {
        if let Some(kept) = self.connection.take().filter(Connection::is_fresh) {
            return Ok(Some(kept));
        }
        for _ in 0..MAX_TRIES {
            if !self.is_running() {
                return Ok(None);
            }
            match process::connect(link).await? {
                None => self.revive(link).await?,
                opened => return Ok(opened),
            }
        }
        self.stop(link).await;
        self.give_up(link, "The agent does not stay up.".to_owned()).map(|()| None)
    }
}

async fn find_or_start(
    link: &Link,
    jar: &Result<Arc<[u8]>, String>,
) -> Result<Result<Option<Process>, String>, DeviceError> {
    Ok(match jar {
        _ if process::is_alive(link).await? => Ok(None),
        Ok(jar) => Process::start(link, jar).await?.map(Some),
        Err(cause) => Err(cause.clone()),
    })
}
