//! The adb server's smart socket, with the demo phone as its only device.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use super::SERIAL;
use super::shell::{self, Follower, Output};
use super::system::System;
use crate::adb::wire::{self, FAIL, OKAY, channel};

/// 41, as current adb reports. A client restarts a server of any other version.
const VERSION: &str = "0029";
const FEATURES: &str = "shell_v2,cmd";
const TRANSPORT_ID: u64 = 1;

pub struct Server {
    system: Mutex<System>,
    /// Wakes the followers of the log after each command.
    commands: watch::Sender<()>,
}

impl Server {
    pub fn new(system: System) -> Self {
        Self { system: Mutex::new(system), commands: watch::Sender::new(()) }
    }

    pub fn system(&self) -> MutexGuard<'_, System> {
        self.system.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn serve(self: Arc<Self>, listener: TcpListener) {
        loop {
            match listener.accept().await {
                Ok((socket, _)) => {
                    let server = self.clone();
                    // A connection that breaks concerns only its own client.
                    tokio::spawn(async move { server.converse(socket).await.ok() });
                }
                // Out of file descriptors, most likely: let the open connections finish.
                Err(_) => tokio::task::yield_now().await,
            }
        }
    }

    async fn converse(&self, mut socket: TcpStream) -> io::Result<()> {
        socket.set_nodelay(true)?;
        let request = wire::read_text(&mut socket).await?;
        match host_service(&request) {
            Ok(Host::Answer(text)) => reply(&mut socket, OKAY, &text).await,
            Ok(Host::Track(listing)) => {
                reply(&mut socket, OKAY, &listing).await?;
                hang_up(&mut socket).await
            }
            Ok(Host::Ready) => socket.write_all(&OKAY.repeat(2)).await,
            Ok(Host::Select { tells_id }) => {
                let id = TRANSPORT_ID.to_ne_bytes();
                socket.write_all(&[OKAY.as_slice(), if tells_id { &id } else { &[] }].concat()).await?;
                let service = wire::read_text(&mut socket).await?;
                self.device_service(&mut socket, &service).await
            }
            Err(cause) => reply(&mut socket, FAIL, &cause).await,
        }
    }

    async fn device_service(&self, socket: &mut TcpStream, service: &str) -> io::Result<()> {
        // The adb client asks for features on a socket that has already chosen the device.
        if let Ok(Host::Answer(text)) = host_service(service) {
            return reply(socket, OKAY, &text).await;
        }
        if service == "sync:" {
            socket.write_all(OKAY).await?;
            return super::sync::serve(self, socket).await;
        }
        let (head, line) = service.split_once(':').unwrap_or_default();
        let options: Vec<_> = head.split(',').collect();
        if !matches!(options[..], ["shell" | "exec", ..]) {
            return reply(socket, FAIL, "closed").await;
        }
        if line.is_empty() {
            return reply(socket, FAIL, "the demo phone has no interactive shell: give `adb shell` a command").await;
        }
        let framed = options.contains(&"v2");
        let mut commands = self.commands.subscribe();
        let Output { stdout, stderr, status, follower } = shell::run(&mut self.system(), line, !framed);
        self.commands.send_replace(());
        let mut answer = OKAY.to_vec();
        answer.extend(encode(framed, channel::STDOUT, stdout).await?);
        answer.extend(encode(framed, channel::STDERR, stderr).await?);
        if framed && follower.is_none() {
            answer.extend(encode(framed, channel::EXIT, vec![status]).await?);
        }
        socket.write_all(&answer).await?;
        match follower {
            Some(follower) => self.follow(socket, framed, follower, &mut commands).await,
            None => {
                // Closing with the client's last packets unread would reset the connection and lose output.
                socket.shutdown().await?;
                hang_up(socket).await
            }
        }
    }

    async fn follow(
        &self,
        socket: &mut TcpStream,
        framed: bool,
        mut follower: Follower,
        commands: &mut watch::Receiver<()>,
    ) -> io::Result<()> {
        loop {
            tokio::select! {
                ended = hang_up(socket) => return ended,
                _ = commands.changed() => {}
            }
            let lines = follower.read(&self.system().world.logbook);
            socket.write_all(&encode(framed, channel::STDOUT, lines).await?).await?;
        }
    }
}

enum Host {
    Answer(String),
    Track(String),
    /// The answer to `wait-for-device`.
    Ready,
    Select {
        tells_id: bool,
    },
}

fn host_service(request: &str) -> Result<Host, String> {
    let unknown = || "unknown host service".to_owned();
    let check = |serial: &str| if serial == SERIAL { Ok(()) } else { Err(format!("device '{serial}' not found")) };
    let service = match request.split_once(':').ok_or_else(unknown)? {
        ("host" | "host-usb" | "host-local", service) => service,
        ("host-serial", rest) => {
            let (serial, service) = rest.rsplit_once(':').ok_or_else(unknown)?;
            check(serial).map(|()| service)?
        }
        ("host-transport-id", rest) => rest.strip_prefix("1:").ok_or("no device with that transport id")?,
        _ => return Err(unknown()),
    };
    let short = || format!("{SERIAL}\tdevice\n");
    let long =
        || format!("{SERIAL:<22} device product:demo model:Demo_phone device:demo transport_id:{TRANSPORT_ID}\n");
    if let Some(serial) = service.strip_prefix("transport:").or(service.strip_prefix("tport:serial:")) {
        return check(serial).map(|()| Host::Select { tells_id: service.starts_with("tport") });
    }
    Ok(match service {
        "version" => Host::Answer(VERSION.to_owned()),
        "devices" => Host::Answer(short()),
        "devices-l" => Host::Answer(long()),
        "track-devices" => Host::Track(short()),
        "track-devices-l" => Host::Track(long()),
        "features" | "host-features" => Host::Answer(FEATURES.to_owned()),
        "get-state" => Host::Answer("device".to_owned()),
        "get-serialno" => Host::Answer(SERIAL.to_owned()),
        "transport-any" | "transport-usb" | "transport-local" | "transport-id:1" => Host::Select { tells_id: false },
        "tport:any" | "tport:usb" | "tport:local" => Host::Select { tells_id: true },
        "kill" => return Err("the demo phone stops with the program that started it".to_owned()),
        _ if service.starts_with("wait-for-") && service.ends_with("-device") => Host::Ready,
        _ => return Err(unknown()),
    })
}

async fn reply(socket: &mut TcpStream, verdict: &[u8; 4], text: &str) -> io::Result<()> {
    let mut answer = verdict.to_vec();
    wire::write_text(&mut answer, text).await?;
    socket.write_all(&answer).await
}

async fn encode(framed: bool, channel: u8, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if !framed {
        return Ok(bytes);
    }
    let mut packets = Vec::new();
    wire::write_packets(&mut packets, channel, &bytes).await?;
    Ok(packets)
}

/// Discards input until the client closes the connection.
async fn hang_up(socket: &mut TcpStream) -> io::Result<()> {
    while socket.read(&mut [0; 256]).await? > 0 {}
    Ok(())
}
