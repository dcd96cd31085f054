//! The adb server's smart socket, with the demo phone as its only device.

mod agent;
mod commands;
mod devtools;
mod host;
mod sync;

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::watch;
use tokio::time::sleep_until;

use self::host::{Host, TRANSPORT_ID};
use super::fault::Fate;
use super::system::System;
use crate::adb::wire::{self, FAIL, OKAY};

pub struct Server {
    system: Mutex<System>,
    /// Wakes whoever waits for the phone to change, as the followers of its log do.
    changes: watch::Sender<()>,
}

impl Server {
    pub fn new(system: System) -> Self {
        Self { system: Mutex::new(system), changes: watch::Sender::new(()) }
    }

    pub fn system(&self) -> MutexGuard<'_, System> {
        self.system.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut System) -> T) -> T {
        let result = change(&mut self.system());
        self.changes.send_replace(());
        result
    }

    async fn until(&self, holds: impl Fn(&System) -> bool) {
        self.changes.subscribe().wait_for(|()| holds(&self.system())).await.ok();
    }

    /// On a phone with a pace, returns this long after `started`.
    async fn take(&self, started: Instant, milliseconds: u64) {
        let pace = self.system().pace;
        if let Some(pace) = pace {
            sleep_until((started + pace.time(milliseconds)).into()).await;
        }
    }

    async fn screenshot(&self) -> Result<Vec<u8>, String> {
        let scene = self.system().shown(false);
        let drawing = tokio::task::spawn_blocking(move || scene.screenshot().map(|png| (png, scene)));
        let (png, scene) = drawing.await.map_err(|error| error.to_string())??;
        let mut system = self.system();
        if system.pace.is_some() {
            system.served.add_picture(&png, &scene);
        }
        Ok(png)
    }

    pub async fn serve(self: Arc<Self>, mut listener: TcpListener) -> io::Result<()> {
        let is_stopped = |system: &System| system.is_away() && system.outage.is_some_and(|outage| outage.of_server);
        loop {
            match tokio::select! { biased; () = self.until(is_stopped) => None, accepted = listener.accept() => Some(accepted) }
            {
                Some(Ok((socket, _))) => {
                    let server = self.clone();
                    // A connection that breaks concerns only its own client.
                    tokio::spawn(async move { server.converse(socket).await.ok() });
                }
                // Out of file descriptors, most likely: let the open connections finish.
                Some(Err(_)) => tokio::task::yield_now().await,
                None => listener = self.restart(listener).await?,
            }
        }
    }

    /// The port refuses connections meanwhile, but stays ours.
    async fn restart(&self, listener: TcpListener) -> io::Result<TcpListener> {
        let (address, socket) = (listener.local_addr()?, TcpSocket::new_v4()?);
        drop(listener);
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        let until = self.system().outage.map_or_else(Instant::now, |outage| outage.until);
        sleep_until(until.into()).await;
        socket.listen(128)
    }

    async fn converse(&self, mut socket: TcpStream) -> io::Result<()> {
        socket.set_nodelay(true)?;
        let request = wire::read_text(&mut socket).await?;
        let is_offline = self.system().is_away();
        let outage = self.system().outage;
        match host::service(&request, is_offline) {
            Ok(Host::Answer(text)) => reply(&mut socket, OKAY, &text).await,
            Ok(Host::Track(listing)) => {
                reply(&mut socket, OKAY, &listing).await?;
                hang_up(&mut socket).await
            }
            Ok(Host::Ready) => socket.write_all(&OKAY.repeat(2)).await,
            Ok(Host::Select { .. }) if is_offline => reply(&mut socket, FAIL, "device offline").await,
            Ok(Host::Select { tells_id }) => {
                let id = TRANSPORT_ID.to_ne_bytes();
                socket.write_all(&[OKAY.as_slice(), if tells_id { &id } else { &[] }].concat()).await?;
                let service = wire::read_text(&mut socket).await?;
                tokio::select! {
                    biased;
                    () = self.until(|system| system.outage != outage) => Ok(()),
                    ended = self.device_service(&mut socket, &service) => ended,
                }
            }
            Err(cause) => reply(&mut socket, FAIL, &cause).await,
        }
    }

    async fn device_service(&self, socket: &mut TcpStream, service: &str) -> io::Result<()> {
        // The adb client asks for features on a socket that has already chosen the device.
        if let Ok(Host::Answer(text)) = host::service(service, false) {
            return reply(socket, OKAY, &text).await;
        }
        let (head, line) = service.split_once(':').unwrap_or_default();
        let options: Vec<_> = head.split(',').collect();
        let agent = self.system().agent;
        let is_debugged = |system: &System| system.debugging_socket().as_deref() == Some(line);
        match (&options[..], line) {
            (["shell" | "exec", ..], "") => {
                reply(socket, FAIL, "the demo phone has no interactive shell: give `adb shell` a command").await
            }
            (["tcp"], "9008") if agent.is_some() => {
                socket.write_all(OKAY).await?;
                tokio::select! {
                    biased;
                    () = self.until(|system| system.agent != agent) => Ok(()),
                    ended = agent::serve(self, socket) => ended,
                }
            }
            (["localabstract"], _) if is_debugged(&self.system()) => {
                socket.write_all(OKAY).await?;
                tokio::select! {
                    biased;
                    () = self.until(|system| !is_debugged(system)) => Ok(()),
                    ended = devtools::serve(self, socket) => ended,
                }
            }
            (["shell" | "exec" | "sync", ..], _) => {
                let fate = self.system().faults.fate(line.starts_with("input "));
                if fate != Fate::Ignored {
                    socket.write_all(OKAY).await?;
                }
                match (fate, head) {
                    (Fate::Served, "sync") => sync::serve(self, socket).await,
                    (Fate::Ignored | Fate::Lost, _) | (_, "sync") => Ok(()),
                    _ => commands::serve(self, socket, line, options.contains(&"v2"), fate == Fate::Served).await,
                }
            }
            _ => reply(socket, FAIL, "closed").await,
        }
    }
}

async fn reply(socket: &mut TcpStream, verdict: &[u8; 4], text: &str) -> io::Result<()> {
    let mut answer = verdict.to_vec();
    wire::write_text(&mut answer, text).await?;
    socket.write_all(&answer).await
}

/// Discards input until the client closes the connection.
async fn hang_up(socket: &mut TcpStream) -> io::Result<()> {
    while socket.read(&mut [0; 256]).await? > 0 {}
    Ok(())
}
