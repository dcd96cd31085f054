//! Commands on a device, over shell v2 or the services before it.

use std::time::Duration;

use tokio::io::{AsyncReadExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::wire::{self, channel};
use super::{AdbError, Client};

/// The most that one command may print. A screenshot of a tablet is about 10 MiB.
pub(super) const MAX_OUTPUT: usize = 64 << 20;
const KEPT_OUTPUT: usize = 8 << 10;

/// The older services have no exit status, so the command prints it after this. Without it the output was cut.
const STATUS_MARK: &str = "epiweave-status:";

/// Makes any text one word to the device's shell.
pub fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    pub stdout: Vec<u8>,
    /// Empty without shell v2, where errors are part of `stdout`.
    pub stderr: Vec<u8>,
    pub status: u8,
}

impl Output {
    /// Everything that was printed, errors last.
    pub fn text(&self) -> String {
        format!("{}{}", String::from_utf8_lossy(&self.stdout), String::from_utf8_lossy(&self.stderr))
    }
}

#[derive(Clone, Debug)]
pub struct Shell {
    client: Client,
    serial: String,
    has_v2: bool,
}

impl Shell {
    pub(super) fn new(client: Client, serial: String, has_v2: bool) -> Self {
        Self { client, serial, has_v2 }
    }

    pub fn serial(&self) -> &str {
        &self.serial
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    /// The same device through `exec:`, whose commands have a `/dev/tty`.
    pub fn on_terminal(&self) -> Self {
        Self { has_v2: false, ..self.clone() }
    }

    /// Opens another service of the same device, such as `tcp:9008`.
    pub async fn open(&self, service: &str) -> Result<TcpStream, AdbError> {
        self.client.open(&self.serial, service).await
    }

    /// Runs a command to its end. `limit` counts from when the device accepts it.
    pub async fn run(&self, command: &str, limit: Duration) -> Result<Output, AdbError> {
        let suffix = if self.has_v2 { String::new() } else { format!("; echo {STATUS_MARK}$?") };
        let stream = self.stream(&format!("{command}{suffix}")).await?;
        timeout(limit, stream.collect()).await.unwrap_or(Err(AdbError::Unfinished))
    }

    /// Starts a command. Dropping the stream hangs up on it.
    pub async fn stream(&self, command: &str) -> Result<Stream, AdbError> {
        let open = async |service: &str| self.open(&format!("{service}:{command}")).await;
        let socket = match open(if self.has_v2 { "shell,v2,raw" } else { "exec" }).await {
            Err(AdbError::Refused(cause)) if !self.has_v2 && cause == "closed" => open("shell").await,
            opened => opened,
        };
        Ok(Stream { socket: BufReader::new(socket?), has_v2: self.has_v2 })
    }
}

/// A running command.
pub struct Stream {
    socket: BufReader<TcpStream>,
    has_v2: bool,
}

enum Piece {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    /// With the exit status, if the protocol has one.
    End(Option<u8>),
}

impl Stream {
    /// The next bytes of standard output, or `None` at its end. A quiet command is no error, so the caller bounds the wait.
    pub async fn read(&mut self) -> Result<Option<Vec<u8>>, AdbError> {
        loop {
            match self.next_piece().await? {
                Piece::Stdout(bytes) => return Ok(Some(bytes)),
                Piece::Stderr(_) => {}
                Piece::End(_) => return Ok(None),
            }
        }
    }

    /// Reads a long-running command to its end, so that it never blocks on its output. Gives the start of that.
    pub async fn drain(mut self) -> Result<String, AdbError> {
        let mut start = Vec::new();
        while let Piece::Stdout(bytes) | Piece::Stderr(bytes) = self.next_piece().await? {
            start.extend(bytes.into_iter().take(KEPT_OUTPUT - start.len()));
        }
        Ok(String::from_utf8_lossy(&start).into_owned())
    }

    async fn collect(mut self) -> Result<Output, AdbError> {
        let mut output = Output::default();
        while output.stdout.len() + output.stderr.len() <= MAX_OUTPUT {
            match self.next_piece().await? {
                Piece::Stdout(bytes) => output.stdout.extend(bytes),
                Piece::Stderr(bytes) => output.stderr.extend(bytes),
                Piece::End(Some(status)) => return Ok(Output { status, ..output }),
                Piece::End(None) => return split_status(output.stdout).ok_or(AdbError::Lost),
            }
        }
        Err(AdbError::TooLarge)
    }

    async fn next_piece(&mut self) -> Result<Piece, AdbError> {
        let lost = |error| AdbError::from_io(error, AdbError::Lost);
        if !self.has_v2 {
            let mut bytes = Vec::with_capacity(64 << 10);
            let count = self.socket.read_buf(&mut bytes).await.map_err(lost)?;
            return Ok(if count == 0 { Piece::End(None) } else { Piece::Stdout(bytes) });
        }
        match wire::read_packet(&mut self.socket).await.map_err(lost)? {
            (channel::STDOUT, bytes) => Ok(Piece::Stdout(bytes)),
            (channel::STDERR, bytes) => Ok(Piece::Stderr(bytes)),
            (channel::EXIT, bytes) if bytes.len() == 1 => Ok(Piece::End(Some(bytes[0]))),
            (other, _) => Err(AdbError::Protocol(format!("an unexpected packet on shell channel {other}"))),
        }
    }
}

fn split_status(mut stdout: Vec<u8>) -> Option<Output> {
    let at = stdout.windows(STATUS_MARK.len()).rposition(|window| window == STATUS_MARK.as_bytes())?;
    let trailer = stdout.split_off(at);
    let status = str::from_utf8(&trailer[STATUS_MARK.len()..]).ok()?.strip_suffix('\n')?;
    // A terminal put a carriage return before this line feed, and so before every other.
    if status.ends_with('\r') {
        let added = |at: usize| stdout[at..].starts_with(b"\r\n");
        stdout = (0..stdout.len()).filter(|at| !added(*at)).map(|at| stdout[at]).collect();
    }
    Some(Output { stdout, stderr: Vec::new(), status: status.trim_end().parse().ok()? })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[cfg(unix)]
    #[test]
    fn a_shell_reads_quoted_text_as_one_word() {
        for text in ["", "it's", "'; echo no; '", "$(echo no) `echo no` $HOME", "a  b\n*", "\\'\"&|#~"] {
            let command = format!("printf '[%s]' {}", quote(text));
            let printed = std::process::Command::new("sh").args(["-c", &command]).output().unwrap().stdout;
            assert_eq!(String::from_utf8(printed).unwrap(), format!("[{text}]"));
        }
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(128))]

        #[test]
        fn legacy_output_comes_back_whole_or_not_at_all(
            stdout in prop::collection::vec(prop::sample::select(b"\r\n\0a\xff".to_vec()), 0..20),
            status: u8,
            terminal: bool,
        ) {
            let mut sent = Vec::new();
            for byte in stdout.iter().copied().chain(format!("{STATUS_MARK}{status}\n").bytes()) {
                sent.extend((terminal && byte == b'\n').then_some(b'\r'));
                sent.push(byte);
            }
            for length in 0..sent.len() {
                prop_assert_eq!(split_status(sent[..length].to_vec()), None);
            }
            prop_assert_eq!(split_status(sent), Some(Output { stdout, stderr: Vec::new(), status }));
        }
    }
}
