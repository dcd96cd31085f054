//! Takes screenshots while the screen is being read, so that they cost a step little time.

use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::agent::http::{Connection, SERVICE};
use crate::adb::{Output, Shell};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const JPEG_QUALITY: u8 = 80;

pub struct Picture {
    pub bytes: Vec<u8>,
    /// The display was captured at some time between these.
    pub began: Instant,
    pub ended: Instant,
}

/// A screenshot under way. Dropping it calls it off.
pub struct Shot {
    task: JoinHandle<Option<Picture>>,
    dump_ended: CancellationToken,
    pub by_agent: bool,
}

impl Drop for Shot {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Shot {
    /// On a connection of its own, so that looks go on meanwhile.
    pub fn by_agent(shell: Shell, limit: Duration) -> Self {
        let task = tokio::spawn(async move {
            let began = Instant::now();
            let bytes = match timeout(limit, ask_agent(&shell)).await.ok()? {
                Some(bytes) => bytes,
                None => png(shell.run("screencap -p", limit).await.ok()?)?,
            };
            Some(Picture { bytes, began, ended: Instant::now() })
        });
        Self { task, dump_ended: CancellationToken::new(), by_agent: true }
    }

    /// Aims at the `idle` time before a stock dump's end, in which the dump has seen nothing change.
    pub fn during_dump(shell: Shell, dump_time: Duration, idle: Duration, limit: Duration) -> Self {
        let dump_ended = CancellationToken::new();
        let ended = dump_ended.clone();
        let task = tokio::spawn(async move {
            timeout(dump_time.saturating_sub(idle * 4 / 5), ended.cancelled()).await.ok();
            loop {
                let began = Instant::now();
                let bytes = png(shell.run("screencap -p", limit).await.ok()?)?;
                let picture = Picture { bytes, began, ended: Instant::now() };
                if timeout(idle.saturating_sub(began.elapsed()), ended.cancelled()).await.is_ok() {
                    return Some(picture);
                }
            }
        });
        Self { task, dump_ended, by_agent: false }
    }

    pub fn end_dump(&self) {
        self.dump_ended.cancel();
    }

    pub async fn finish(mut self) -> Option<Picture> {
        self.end_dump();
        (&mut self.task).await.ok().flatten()
    }
}

async fn ask_agent(shell: &Shell) -> Option<Vec<u8>> {
    let mut connection = Connection::new(shell.open(SERVICE).await.ok()?);
    let answer = connection.call("takeScreenshot", &json!([1, JPEG_QUALITY])).await.ok()?.ok()?;
    STANDARD.decode(answer.as_str()?.replace(['\r', '\n'], "")).ok().filter(|bytes| !bytes.is_empty())
}

/// What `screencap -p` printed. A device with several displays prints a warning first.
pub fn png(mut output: Output) -> Option<Vec<u8>> {
    let start = output.stdout.windows(PNG_SIGNATURE.len()).position(|window| window == PNG_SIGNATURE)?;
    (output.status == 0).then(|| output.stdout.split_off(start))
}
