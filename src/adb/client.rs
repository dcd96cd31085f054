//! Requests to the adb server. Each takes a connection of its own.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::process::Command;
use tokio::time::timeout;

use super::{AdbError, Address, Listed, Shell, listing, wire};

/// A new server looks for devices before it answers.
const START_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub struct Client {
    address: Address,
    /// How long the server may take to accept or answer a request.
    patience: Duration,
}

impl Client {
    pub fn new(address: Address, patience: Duration) -> Self {
        Self { address, patience }
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Checks that a server answers. If none does and the address allows it, has the program `adb` start one.
    pub async fn ensure_server(&self, adb: &Path) -> Result<(), AdbError> {
        match self.query("host:version").await {
            Err(AdbError::NoServer(_)) if self.address.startable => {
                self.start_server(adb).await?;
                self.query("host:version").await.map(drop)
            }
            answer => answer.map(drop),
        }
    }

    async fn start_server(&self, adb: &Path) -> Result<(), AdbError> {
        let mut command = Command::new(adb);
        command.args(["-P", &self.address.port.to_string(), "start-server"]).kill_on_drop(true);
        command.env_remove("ADB_SERVER_SOCKET").env_remove("ANDROID_ADB_SERVER_ADDRESS");
        // The server outlives the command, and would hold a pipe open.
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let cause = match timeout(START_TIMEOUT, command.status()).await {
            Ok(Ok(status)) if status.success() => return Ok(()),
            Ok(Ok(status)) => format!("`adb start-server` failed ({status})"),
            Ok(Err(error)) if error.kind() == ErrorKind::NotFound => "adb is not on PATH".to_owned(),
            Ok(Err(error)) => format!("adb cannot be run ({error})"),
            Err(_) => "`adb start-server` did not finish".to_owned(),
        };
        Err(AdbError::CannotStart(cause))
    }

    pub async fn devices(&self) -> Result<Vec<Listed>, AdbError> {
        Ok(listing::parse(&self.query("host:devices-l").await?))
    }

    /// The shell of one device, over the best protocol that the device has.
    pub async fn shell(&self, serial: &str) -> Result<Shell, AdbError> {
        let features = match self.query(&format!("host-serial:{serial}:features")).await {
            // Servers from before feature lists refuse the question.
            Err(AdbError::Refused(_)) => String::new(),
            answer => answer?,
        };
        let has_v2 = features.split(',').any(|feature| feature.trim() == "shell_v2");
        Ok(Shell::new(self.clone(), serial.to_owned(), has_v2))
    }

    /// Opens a service on a device. The socket is then that service's stream.
    pub async fn open(&self, serial: &str, service: &str) -> Result<TcpStream, AdbError> {
        self.in_time(async {
            let mut socket = self.connect().await?;
            request(&mut socket, &format!("host:transport:{serial}")).await?;
            request(&mut socket, service).await?;
            Ok(socket)
        })
        .await
    }

    async fn query(&self, question: &str) -> Result<String, AdbError> {
        self.in_time(async {
            let mut socket = self.connect().await?;
            request(&mut socket, question).await?;
            wire::read_text(&mut socket).await.map_err(not_accepted)
        })
        .await
    }

    async fn connect(&self) -> Result<TcpStream, AdbError> {
        let Address { host, port, .. } = &self.address;
        let socket = TcpStream::connect((host.as_str(), *port)).await.map_err(AdbError::NoServer)?;
        socket.set_nodelay(true).map_err(not_accepted)?;
        Ok(socket)
    }

    async fn in_time<T>(&self, work: impl Future<Output = Result<T, AdbError>>) -> Result<T, AdbError> {
        timeout(self.patience, work).await.unwrap_or(Err(AdbError::Silent))
    }
}

async fn request(socket: &mut TcpStream, text: &str) -> Result<(), AdbError> {
    wire::write_text(socket, text).await.map_err(not_accepted)?;
    let mut status = [0; 4];
    socket.read_exact(&mut status).await.map_err(not_accepted)?;
    match &status {
        wire::OKAY => Ok(()),
        wire::FAIL => Err(AdbError::Refused(wire::read_text(socket).await.map_err(not_accepted)?)),
        _ => Err(AdbError::Protocol(format!("it begins with \"{}\"", status.escape_ascii()))),
    }
}

fn not_accepted(error: std::io::Error) -> AdbError {
    AdbError::from_io(error, AdbError::NotAccepted)
}
