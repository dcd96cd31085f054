//! A blocking client over a WebSocket. Every wait is bounded.

use std::collections::{HashMap, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

/// How often a wait looks for an interruption.
const SLICE: Duration = Duration::from_millis(50);
/// The snapshot of a page holds its inline scripts.
const MAX_MESSAGE: usize = 256 << 20;
/// The oldest events go first, when nobody takes them.
const MAX_EVENTS: usize = 50_000;

pub trait Stream: Read + Write + Send {
    /// A read that waits longer must fail with `WouldBlock` or `TimedOut`. The limit is never zero.
    fn limit_reads(&mut self, limit: Duration) -> io::Result<()>;
}

impl Stream for TcpStream {
    fn limit_reads(&mut self, limit: Duration) -> io::Result<()> {
        self.set_read_timeout(Some(limit))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub method: String,
    pub params: Value,
    /// The attached target that it came from.
    pub session: Option<String>,
}

/// What a hook does about an event, at once. The event is queued in any case.
pub enum Reaction {
    Nothing,
    /// Sends this command to where the event came from, and drops its reply.
    Send(&'static str, Value),
    /// Sends these commands, which take no parameters. Each reply is queued as an event of its command's name.
    Ask(&'static [&'static str]),
    /// Gives up the call in hand with [`CdpError::Blocked`], as when a dialog is to stay open.
    Abandon,
}

#[derive(Debug, thiserror::Error)]
pub enum CdpError {
    #[error("the connection was lost ({0})")]
    Lost(String),
    #[error("{0} got no answer in time")]
    Timeout(String),
    #[error("{method} was refused ({message})")]
    Refused { method: String, message: String },
    #[error("a dialog blocks the page")]
    Blocked,
    #[error("interrupted")]
    Interrupted,
}

type Hook = Box<dyn FnMut(&Event) -> Reaction + Send>;

pub struct Client {
    socket: WebSocket<Box<dyn Stream>>,
    /// Where [`Client::call`] goes. None is the target that the socket was opened to.
    pub session: Option<String>,
    /// How long a call may take.
    pub patience: Duration,
    pub cancel: CancellationToken,
    last_id: u64,
    events: VecDeque<Event>,
    hook: Option<Hook>,
    /// What hooks have asked, by id.
    asked: HashMap<u64, &'static str>,
}

enum Received {
    Nothing,
    Event { abandons: bool },
    Reply(Value),
}

impl Client {
    /// `url` is a `webSocketDebuggerUrl`. It only names the path and the host: `stream` is connected already.
    pub fn open(
        mut stream: Box<dyn Stream>,
        url: &str,
        patience: Duration,
        cancel: CancellationToken,
    ) -> Result<Self, CdpError> {
        stream.limit_reads(patience.max(SLICE)).map_err(lost)?;
        let config = WebSocketConfig::default().max_message_size(Some(MAX_MESSAGE)).max_frame_size(Some(MAX_MESSAGE));
        let (socket, _) = tungstenite::client::client_with_config(url, stream, Some(config)).map_err(lost)?;
        let (events, asked) = Default::default();
        Ok(Self { socket, session: None, patience, cancel, last_id: 0, events, hook: None, asked })
    }

    /// The hook sees each event as it arrives, so it can answer a dialog that keeps a call from returning.
    pub fn on_event(&mut self, hook: impl FnMut(&Event) -> Reaction + Send + 'static) {
        self.hook = Some(Box::new(hook));
    }

    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, CdpError> {
        self.call_in(self.session.clone().as_deref(), method, params)
    }

    pub fn call_in(&mut self, session: Option<&str>, method: &str, params: Value) -> Result<Value, CdpError> {
        let id = self.post_in(session, method, params)?;
        let reply = self.replies_to(id..=id, method)?.pop().unwrap_or_default();
        result(method, reply)
    }

    /// Sends all the commands before it waits for any. The results come in any order, and one that is refused gives null.
    pub fn call_each(&mut self, method: &str, params: impl Iterator<Item = Value>) -> Result<Vec<Value>, CdpError> {
        let (session, first) = (self.session.clone(), self.last_id + 1);
        for params in params {
            self.post_in(session.as_deref(), method, params)?;
        }
        let replies = self.replies_to(first..=self.last_id, method)?;
        replies.into_iter().map(|reply| unless_refused(result(method, reply))).collect()
    }

    fn replies_to(&mut self, ids: RangeInclusive<u64>, method: &str) -> Result<Vec<Value>, CdpError> {
        let (deadline, count, mut replies) = (Instant::now() + self.patience, ids.clone().count(), Vec::new());
        while replies.len() < count {
            match self.receive(SLICE)? {
                Received::Reply(reply) if reply["id"].as_u64().is_some_and(|id| ids.contains(&id)) => {
                    replies.push(reply)
                }
                Received::Event { abandons: true } => return Err(CdpError::Blocked),
                _ if Instant::now() >= deadline => return Err(CdpError::Timeout(method.into())),
                _ => {}
            }
        }
        Ok(replies)
    }

    /// Sends a command without waiting, and gives its id. Its reply is dropped.
    pub fn post_in(&mut self, session: Option<&str>, method: &str, params: Value) -> Result<u64, CdpError> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        self.socket.send(Message::text(command.to_string())).map_err(lost)?;
        Ok(self.last_id)
    }

    /// The value of an expression in the page, or null if it throws.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value, CdpError> {
        let params = json!({ "expression": expression, "returnByValue": true, "silent": true });
        Ok(self.call("Runtime.evaluate", params)?["result"]["value"].take())
    }

    /// Queues the events that arrive in this time.
    pub fn listen(&mut self, time: Duration) -> Result<(), CdpError> {
        let deadline = Instant::now() + time;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            self.receive(left.clamp(Duration::from_millis(1), SLICE))?;
        }
        Ok(())
    }

    /// The queued events, oldest first.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.events.drain(..).collect()
    }

    fn receive(&mut self, limit: Duration) -> Result<Received, CdpError> {
        if self.cancel.is_cancelled() {
            return Err(CdpError::Interrupted);
        }
        self.socket.get_mut().limit_reads(limit).map_err(lost)?;
        let text = match self.socket.read() {
            Ok(Message::Text(text)) => text,
            Ok(_) => return Ok(Received::Nothing),
            Err(tungstenite::Error::Io(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) =>
            {
                return Ok(Received::Nothing);
            }
            Err(error) => return Err(lost(error)),
        };
        let Some(mut message) = parse(&text) else { return Ok(Received::Nothing) };
        if let Some(method) = message["id"].as_u64().and_then(|id| self.asked.remove(&id)) {
            (message["method"], message["params"]) = (method.into(), message["result"].take());
        }
        let Some(method) = message["method"].as_str().map(str::to_owned) else { return Ok(Received::Reply(message)) };
        let session = message["sessionId"].as_str().map(str::to_owned);
        let event = Event { method, params: message["params"].take(), session };
        let reaction = self.hook.as_mut().map_or(Reaction::Nothing, |hook| hook(&event));
        let abandons = matches!(reaction, Reaction::Abandon);
        match reaction {
            Reaction::Send(method, params) => drop(self.post_in(event.session.as_deref(), method, params)?),
            Reaction::Ask(methods) => {
                for method in methods {
                    let id = self.post_in(event.session.as_deref(), method, json!({}))?;
                    self.asked.insert(id, method);
                }
            }
            Reaction::Nothing | Reaction::Abandon => {}
        }
        if self.events.len() >= MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
        Ok(Received::Event { abandons })
    }
}

fn result(method: &str, mut reply: Value) -> Result<Value, CdpError> {
    match reply["error"]["message"].as_str() {
        Some(message) => Err(CdpError::Refused { method: method.into(), message: message.into() }),
        None => Ok(reply["result"].take()),
    }
}

/// A frame or a node may be gone by the time that it is asked about.
pub(super) fn unless_refused(reply: Result<Value, CdpError>) -> Result<Value, CdpError> {
    match reply {
        Err(CdpError::Refused { .. }) => Ok(Value::Null),
        reply => reply,
    }
}

fn lost(error: impl ToString) -> CdpError {
    CdpError::Lost(error.to_string())
}

fn parse(text: &str) -> Option<Value> {
    let message = serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_lone_surrogates(text)));
    message.ok().filter(Value::is_object)
}

/// A page's strings may hold half of a surrogate pair, which Rust's cannot. The replacement is as long in UTF-16.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, is_lone) = match unit(rest) {
            Some(0xD800..0xDC00) if matches!(unit(&rest[6..]), Some(0xDC00..0xE000)) => (12, false),
            Some(unit) => (6, (0xD800..0xE000).contains(&unit)),
            None => (if rest.starts_with("\\\\") { 2 } else { 1 }, false),
        };
        mended.push_str(if is_lone { "\\ufffd" } else { &rest[..length] });
        rest = &rest[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_text_that_was_cut_in_the_middle_of_an_emoji() {
        let message = parse(r#"{"a":"\ud83d\ude00 \ud83d \\ud83d \ude00"}"#).unwrap();
        assert_eq!(message["a"], "😀 \u{fffd} \\ud83d \u{fffd}");
    }
}
