//! Copies files to and from a device, over the `sync:` service.

use std::io;
use std::time::{Duration, SystemTime};

use tokio::io::{AsyncWriteExt, BufReader};
use tokio::time::timeout;

use super::wire::{self, MAX_FRAME};
use super::{AdbError, Shell};

/// A regular file that all may read.
const MODE: u32 = 0o100_644;

impl Shell {
    /// `patience` bounds each frame, so that a large file over a slow link is no error.
    pub async fn push(&self, path: &str, content: &[u8], patience: Duration) -> Result<(), AdbError> {
        let mut socket = self.open("sync:").await?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as u32;
        let sent = async {
            within(patience, wire::write_frame(&mut socket, b"SEND", format!("{path},{MODE}").as_bytes())).await?;
            for chunk in content.chunks(MAX_FRAME) {
                within(patience, wire::write_frame(&mut socket, b"DATA", chunk)).await?;
            }
            within(patience, socket.write_all(&[*b"DONE", now.to_le_bytes()].concat())).await
        };
        // A device that hangs up early may have said why.
        let sent = sent.await;
        match within(patience, wire::read_frame(&mut socket)).await? {
            (id, _) if id == *wire::OKAY => sent,
            (id, message) => Err(refusal(id, &message)),
        }
    }

    /// Fails with [`AdbError::TooLarge`] past `most` bytes.
    pub async fn pull(&self, path: &str, most: usize, patience: Duration) -> Result<Vec<u8>, AdbError> {
        let mut socket = BufReader::new(self.open("sync:").await?);
        within(patience, wire::write_frame(&mut socket, b"RECV", path.as_bytes())).await?;
        let mut content = Vec::new();
        while content.len() <= most {
            match within(patience, wire::read_frame(&mut socket)).await? {
                (id, data) if id == *b"DATA" => content.extend(data),
                (id, _) if id == *b"DONE" => return Ok(content),
                (id, message) => return Err(refusal(id, &message)),
            }
        }
        Err(AdbError::TooLarge)
    }
}

async fn within<T>(patience: Duration, work: impl Future<Output = io::Result<T>>) -> Result<T, AdbError> {
    let done = timeout(patience, work).await.map_err(|_| AdbError::Unfinished)?;
    done.map_err(|error| AdbError::from_io(error, AdbError::Lost))
}

fn refusal(id: [u8; 4], message: &[u8]) -> AdbError {
    match &id {
        wire::FAIL => AdbError::File(String::from_utf8_lossy(message).into_owned()),
        _ => AdbError::Protocol(format!("a sync frame begins with \"{}\"", id.escape_ascii())),
    }
}
