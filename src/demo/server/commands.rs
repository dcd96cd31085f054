//! The `shell:` and `exec:` services.

use std::io;
use std::time::Instant;

use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{sleep, sleep_until};

use super::{Server, hang_up};
use crate::adb::wire::{self, channel};
use crate::demo::pace;
use crate::demo::shell::{Follower, Output, Script};

/// With `framed`, it speaks shell v2.
pub async fn serve(server: &Server, socket: &mut TcpStream, line: &str, framed: bool, answers: bool) -> io::Result<()> {
    let Output { stdout, stderr, mut status, follower, agent } = run(server, line, !framed).await;
    let agent = agent.map(|pid| AgentProcess { server, pid });
    if !answers {
        return Ok(());
    }
    let mut answer = encode(framed, channel::STDOUT, stdout).await?;
    answer.extend(encode(framed, channel::STDERR, stderr).await?);
    if follower.is_some() || agent.is_some() {
        socket.write_all(&std::mem::take(&mut answer)).await?;
    }
    if let Some(follower) = follower {
        return follow(server, socket, framed, follower).await;
    }
    if let Some(agent) = agent {
        tokio::select! {
            ended = hang_up(socket) => return ended,
            () = server.until(|system| system.agent != Some(agent.pid)) => status = 137,
        }
    }
    if framed {
        answer.extend(encode(framed, channel::EXIT, vec![status]).await?);
    }
    socket.write_all(&answer).await?;
    // Closing with the client's last packets unread would reset the connection and lose output.
    socket.shutdown().await?;
    hang_up(socket).await
}

/// The agent ends with the connection that started it, however that ends.
struct AgentProcess<'a> {
    server: &'a Server,
    pid: u32,
}

impl Drop for AgentProcess<'_> {
    fn drop(&mut self) {
        self.server.change(|system| system.agent.take_if(|pid| *pid == self.pid));
    }
}

async fn run(server: &Server, line: &str, merged: bool) -> Output {
    let mut script = Script::new(line, merged);
    server.take(Instant::now(), pace::REQUEST).await;
    while script.advance() {
        let Some((before, after)) = script.timing(&server.system()) else {
            server.change(|system| script.step(system));
            continue;
        };
        if !before.is_zero() {
            sleep(before).await;
        }
        let end = Instant::now() + after;
        match line {
            // Drawing it here would hold up the dump that it runs beside.
            "screencap -p" => script.end_with(server.screenshot().await),
            _ => server.change(|system| script.step(system)),
        }
        if !after.is_zero() {
            sleep_until(end.into()).await;
        }
    }
    script.output()
}

async fn follow(server: &Server, socket: &mut TcpStream, framed: bool, mut follower: Follower) -> io::Result<()> {
    let mut changes = server.changes.subscribe();
    loop {
        let lines = follower.read(&server.system().world.logbook);
        socket.write_all(&encode(framed, channel::STDOUT, lines).await?).await?;
        tokio::select! {
            ended = hang_up(socket) => return ended,
            _ = changes.changed() => {}
        }
    }
}

async fn encode(framed: bool, channel: u8, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    if !framed {
        return Ok(bytes);
    }
    let mut packets = Vec::new();
    wire::write_packets(&mut packets, channel, &bytes).await?;
    Ok(packets)
}
