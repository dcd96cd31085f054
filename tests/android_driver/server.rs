//! A small adb server on loopback with one phone, whose answers a test can replace.

use std::net::SocketAddr;
use std::time::Duration;

use epiweave::adb::wire::{self, channel};
use epiweave::device::DeviceError;
use epiweave::device::android::{Android, Options, Timeouts};
use tokio::io::{self, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

pub const DUMP: &str = r#"<hierarchy><node package="org.example" text="epiweave-focus"/></hierarchy>"#;
pub const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\xff\n";

#[derive(Clone)]
pub enum Reply {
    Print(Vec<u8>),
    Fail(&'static str),
    /// Refuses the request, so the command does not run.
    Refuse(&'static str),
    /// Runs the command, and hangs up.
    Cut,
    Hang,
    Flood,
}

pub fn print(text: &str) -> Reply {
    Reply::Print(text.into())
}

pub fn screen(dump: &str) -> Reply {
    print(&format!(
        "{dump}epiweave-focus\n mFocusedApp=ActivityRecord{{1 u0 org.example/.Main t2}}\n mInputShown=true\n"
    ))
}

#[derive(Default)]
pub struct Phone {
    pub listing: &'static str,
    /// The one shell service that the phone has.
    pub service: &'static str,
    /// Every command that was accepted, but for those of the log.
    pub commands: Vec<String>,
    /// Each answers the next command that holds its words, once.
    pub replies: Vec<(&'static str, Reply)>,
    pub log: Vec<String>,
    /// Streams opened before this number was raised are closed.
    pub stream_generation: usize,
    /// How many of the coming markers the log loses.
    pub markers_to_lose: usize,
}

impl Phone {
    pub fn write_log(&mut self, tag: &str, message: &str) {
        let time = format!("03-01 09:41:{:02}.{:03}", self.log.len() / 1000, self.log.len() % 1000);
        self.log.extend(message.lines().map(|line| format!("{time}    70    70 E {tag}: {line}\n")));
    }

    fn answer(&mut self, command: &str) -> Reply {
        let scripted = self.replies.iter().position(|(words, _)| command.contains(words));
        let reply = scripted.map_or_else(|| usual_reply(command), |at| self.replies.remove(at).1);
        if !matches!(reply, Reply::Refuse(_)) && !command.starts_with("log") {
            self.commands.push(command.split(" && log ").next().unwrap().to_owned());
        }
        match command.split_once("log -t epiweave ").filter(|_| !matches!(reply, Reply::Refuse(_) | Reply::Hang)) {
            Some(_) if self.markers_to_lose > 0 => self.markers_to_lose -= 1,
            Some((_, marker)) => self.write_log("epiweave", marker),
            None => {}
        }
        reply
    }
}

fn usual_reply(command: &str) -> Reply {
    match command.split(' ').take(2).collect::<Vec<_>>()[..] {
        ["getprop", _] => print("Slab 3\n14\n34\nPhysical size: 720x1280\n"),
        ["pm", "path"] => print("package:/data/app/base.apk\n"),
        ["pm", "list"] => print("package:org.example\npackage:com.other\n"),
        ["pm", "clear"] => print("Success\n"),
        ["dumpsys", "package"] => print("    versionName=2.1\n"),
        ["cmd", "package"] => print("priority=0\norg.example/.Main$Icon\n"),
        ["screencap", _] => Reply::Print([b"[Warning] Multiple displays\n", PNG].concat()),
        ["rm", _] => screen(DUMP),
        _ => print(""),
    }
}

pub struct Server {
    pub address: SocketAddr,
    pub cancel: CancellationToken,
    pub timeouts: Timeouts,
    phone: watch::Sender<Phone>,
    runtime: Runtime,
}

impl Server {
    pub fn start() -> Self {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        let phone = watch::Sender::new(Phone { listing: "one device\n", service: "shell,v2,raw", ..Phone::default() });
        let shared = phone.clone();
        runtime.spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                let phone = shared.clone();
                tokio::spawn(async move { serve(socket, &phone).await });
            }
        });
        Self { address, cancel: CancellationToken::new(), timeouts: Timeouts::default(), phone, runtime }
    }

    pub fn change(&self, change: impl FnOnce(&mut Phone)) {
        self.phone.send_modify(change);
    }

    pub fn reply(&self, words: &'static str, replies: impl IntoIterator<Item = Reply>) {
        self.change(|phone| phone.replies.extend(replies.into_iter().map(|reply| (words, reply))));
    }

    pub fn log(&self, tag: &str, message: &str) {
        self.change(|phone| phone.write_log(tag, message));
    }

    pub fn take_commands(&self) -> Vec<String> {
        let mut commands = Vec::new();
        self.change(|phone| commands = std::mem::take(&mut phone.commands));
        commands
    }

    pub fn cancel_at_next_command(&self) {
        let (mut phone, cancel) = (self.phone.subscribe(), self.cancel.clone());
        self.runtime.spawn(async move {
            drop(phone.wait_for(|phone| !phone.commands.is_empty()).await);
            cancel.cancel();
        });
    }

    pub fn options(&self) -> Options {
        Options { coverage_tag: "COV".into(), ..Options::new(Some(self.address), "org.example") }
    }

    pub fn try_connect(&self, options: Options) -> Result<Android, DeviceError> {
        Android::connect_with(options, self.timeouts, self.cancel.clone())
    }

    pub fn connect(&self) -> Android {
        let android = self.try_connect(self.options()).unwrap();
        self.take_commands();
        android
    }
}

/// For the timeout that a test means to run into.
pub const SHORT: Duration = Duration::from_millis(700);

async fn respond(socket: &mut TcpStream, status: &[u8], text: &str) -> io::Result<()> {
    socket.write_all(status).await?;
    wire::write_text(socket, text).await
}

async fn serve(mut socket: TcpStream, phone: &watch::Sender<Phone>) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let (listing, service) = (phone.borrow().listing, phone.borrow().service);
    let v2 = service.contains("v2");
    match wire::read_text(&mut socket).await?.as_str() {
        "host:version" => return respond(&mut socket, wire::OKAY, "0029").await,
        "host:devices-l" => return respond(&mut socket, wire::OKAY, listing).await,
        "host-serial:one:features" => return respond(&mut socket, wire::OKAY, if v2 { "shell_v2" } else { "" }).await,
        "host:transport:one" => socket.write_all(wire::OKAY).await?,
        _ => return respond(&mut socket, wire::FAIL, "unknown host service").await,
    }
    let request = wire::read_text(&mut socket).await?;
    let Some(command) = request.strip_prefix(&format!("{service}:")) else {
        return respond(&mut socket, wire::FAIL, "closed").await;
    };
    let command = command.trim_end_matches("; echo epiweave-status:$?");
    let mut reply = Reply::Cut;
    phone.send_modify(|phone| reply = phone.answer(command));
    if let Reply::Refuse(cause) = reply {
        return respond(&mut socket, wire::FAIL, cause).await;
    }
    socket.write_all(wire::OKAY).await?;
    let mut terminal = Terminal { socket, service };
    match reply {
        _ if command.starts_with("logcat") => terminal.follow_log(command, phone.subscribe()).await,
        Reply::Print(bytes) => terminal.finish(channel::STDOUT, &bytes, 0).await,
        Reply::Fail(text) => terminal.finish(channel::STDERR, text.as_bytes(), 255).await,
        Reply::Hang => terminal.socket.read_u8().await.map(drop),
        Reply::Flood => loop {
            terminal.write(channel::STDOUT, &vec![b'x'; wire::MAX_PACKET]).await?;
        },
        Reply::Cut | Reply::Refuse(_) => terminal.write(channel::STDOUT, b"<hier").await,
    }
}

struct Terminal {
    socket: TcpStream,
    service: &'static str,
}

impl Terminal {
    async fn write(&mut self, channel: u8, bytes: &[u8]) -> io::Result<()> {
        match self.service {
            "exec" => self.socket.write_all(bytes).await,
            "shell" => {
                let lines: Vec<&[u8]> = bytes.split(|byte| *byte == b'\n').collect();
                self.socket.write_all(&lines.join(&b"\r\n"[..])).await
            }
            _ => wire::write_packets(&mut self.socket, channel, bytes).await,
        }
    }

    async fn finish(&mut self, channel: u8, bytes: &[u8], status: u8) -> io::Result<()> {
        self.write(channel, bytes).await?;
        let ending =
            if self.service.contains("v2") { vec![status] } else { format!("epiweave-status:{status}\n").into() };
        self.write(channel::EXIT, &ending).await
    }

    /// With no time to begin at, this replays the whole log, so that old lines reach the driver.
    async fn follow_log(&mut self, command: &str, mut phone: watch::Receiver<Phone>) -> io::Result<()> {
        let since = command.split_once("-T '").map_or("", |(_, rest)| &rest[..18]);
        let (generation, mut sent) = (phone.borrow().stream_generation, 0);
        loop {
            let fresh: String = {
                let phone = phone.borrow_and_update();
                if phone.stream_generation != generation {
                    return Ok(());
                }
                let unsent = &phone.log[std::mem::replace(&mut sent, phone.log.len())..];
                unsent.iter().map(String::as_str).filter(|line| *line >= since).collect()
            };
            self.write(channel::STDOUT, fresh.as_bytes()).await?;
            phone.changed().await.map_err(io::Error::other)?;
        }
    }
}
