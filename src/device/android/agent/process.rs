//! Starts, finds and stops the agent's process on the phone.

use std::time::{Duration, Instant};

use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::http::{Connection, SERVICE};
use crate::adb::AdbError;
use crate::device::DeviceError;
use crate::device::android::backoff::Backoff;
use crate::device::android::excerpt;
use crate::device::android::link::{Link, MAX_TRIES, is_unanswered};

const JAR: &str = "/data/local/tmp/u2.jar";
const STOP_TIMEOUT: Duration = Duration::from_secs(3);

/// An agent that we started. It ends when its shell is hung up on, so it cannot outlive us.
pub struct Process(JoinHandle<Result<String, AdbError>>);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// `None` when nothing listens on the agent's port.
pub async fn connect(link: &Link) -> Result<Option<Connection>, DeviceError> {
    let is_away = |error: &AdbError| match error {
        AdbError::Refused(cause) => cause.contains("device"),
        other => is_unanswered(other),
    };
    Ok(link.persist(is_away, async || link.shell.open(SERVICE).await).await?.ok().map(Connection::new))
}

pub async fn is_alive(link: &Link) -> Result<bool, DeviceError> {
    for _ in 0..MAX_TRIES {
        let Some(mut connection) = connect(link).await? else { break };
        match timeout(link.timeouts.request, connection.get("/ping")).await {
            Ok(Ok(body)) => return Ok(body.trim_ascii() == b"pong"),
            Ok(Err(_)) => {}
            Err(_) => break,
        }
    }
    Ok(false)
}

impl Process {
    /// The inner error is a sentence on why the agent does not start.
    pub async fn start(link: &Link, jar: &[u8]) -> Result<Result<Self, String>, DeviceError> {
        for _ in 0..MAX_TRIES {
            // Pushed every time, so that only the checked jar is ever run.
            let push = async || link.shell.push(JAR, jar, link.timeouts.command).await;
            let is_away = |error: &AdbError| is_unanswered(error) && error.to_string() != "closed";
            match link.persist(is_away, push).await? {
                Ok(()) => {}
                Err(AdbError::Lost) => continue,
                Err(error) => {
                    let cause = excerpt(&error.to_string());
                    return Ok(Err(format!("The agent cannot be copied to {JAR}: {cause}. Check the free space.")));
                }
            }
            if let Some(started) = Self::run(link).await? {
                return Ok(started);
            }
        }
        Err(link.lost(AdbError::Lost))
    }

    /// `None` if the connection broke.
    async fn run(link: &Link) -> Result<Option<Result<Self, String>>, DeviceError> {
        let command = format!("CLASSPATH={JAR} app_process / com.wetest.uia2.Main -p 9008");
        let stream = link.persist(is_unanswered, async || link.shell.stream(&command).await).await?;
        let mut process = Self(tokio::spawn(stream.map_err(|error| link.lost(error))?.drain()));
        let (started, mut backoff) = (Instant::now(), Backoff::new());
        while started.elapsed() < link.timeouts.command {
            tokio::select! {
                ended = &mut process.0 => return Ok(ended.ok().and_then(Result::ok).map(|said| Err(explain(&said)))),
                () = backoff.pause() => {}
            }
            if is_alive(link).await? {
                return Ok(Some(Ok(process)));
            }
        }
        Ok(Some(Err("The agent did not answer in time after its start.".to_owned())))
    }

    /// Returns when the agent has let go of UI automation, which a stock dump needs.
    pub async fn stop(self, link: &Link) {
        let stopped = async {
            if let Some(mut connection) = connect(link).await? {
                // The agent may end before it answers.
                connection.get("/stop").await.ok();
            }
            drop(self);
            let mut backoff = Backoff::new();
            while is_alive(link).await? {
                backoff.pause().await;
            }
            Ok::<(), DeviceError>(())
        };
        // A device that is away has hung up on the agent already.
        timeout(STOP_TIMEOUT, stopped).await.ok();
    }
}

fn explain(said: &str) -> String {
    if said.contains("already registered") {
        return "Another tool holds UI automation. Stop Appium, Maestro or any other run on this device.".to_owned();
    }
    let is_routine = |line: &&str| line.contains("SLF4J") || line.contains("INFO:") || line.trim().is_empty();
    format!("The agent ended as it started: \"{}\".", excerpt(said.lines().find(|it| !is_routine(it)).unwrap_or("")))
}
