//! HTTP with the agent, over a stream that adb has opened to its port.

use std::io;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::screen::xml::MAX_BYTES;

pub const SERVICE: &str = "tcp:9008";
/// The agent hangs up on a connection that has been idle for 5 s, and a tap sent just then would be in doubt.
const MAX_IDLE: Duration = Duration::from_secs(3);
const MAX_HEAD: usize = 64 << 10;

pub struct Connection {
    socket: TcpStream,
    /// `None` once the agent has said that it hangs up.
    used: Option<Instant>,
}

struct Head {
    length: usize,
    body_length: Option<usize>,
    closes: bool,
}

impl Connection {
    pub fn new(socket: TcpStream) -> Self {
        Self { socket, used: Some(Instant::now()) }
    }

    pub fn is_fresh(&self) -> bool {
        self.used.is_some_and(|used| used.elapsed() < MAX_IDLE)
    }

    pub async fn get(&mut self, path: &str) -> io::Result<Vec<u8>> {
        self.exchange(&format!("GET {path}"), "").await
    }

    /// The method's result, or the agent's words on why there is none.
    pub async fn call(&mut self, method: &str, parameters: &Value) -> io::Result<Result<Value, String>> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": parameters });
        let body = self.exchange("POST /jsonrpc/0", &in_ascii(&request)).await?;
        let mut answer: Value = serde_json::from_slice(&body).unwrap_or_default();
        Ok(answer.get_mut("result").map(Value::take).ok_or_else(|| match answer.get("error") {
            Some(error) => ["message", "data"].map(|part| error[part].as_str().unwrap_or_default()).join(" "),
            None => String::from_utf8_lossy(&body).into_owned(),
        }))
    }

    /// With no `Accept-Encoding` the agent does not compress, which leaks its memory.
    async fn exchange(&mut self, line: &str, body: &str) -> io::Result<Vec<u8>> {
        let request = format!(
            "{line} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json; charset=UTF-8\r\n\
             Content-Length: {}\r\n\r\n{body}",
            body.len()
        );
        self.socket.write_all(request.as_bytes()).await?;
        let mut bytes = Vec::with_capacity(MAX_HEAD);
        let head = loop {
            if self.socket.read_buf(&mut bytes).await? == 0 || bytes.len() > MAX_BYTES {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            if let Some(head) = parse_head(&bytes)? {
                break head;
            }
        };
        let mut body = bytes.split_off(head.length);
        let missing = head.body_length.unwrap_or(MAX_BYTES).min(MAX_BYTES).saturating_sub(body.len());
        (&mut self.socket).take(missing as u64).read_to_end(&mut body).await?;
        if head.body_length.is_some_and(|length| length != body.len()) {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.used = (!head.closes && head.body_length.is_some()).then(Instant::now);
        Ok(body)
    }
}

fn parse_head(bytes: &[u8]) -> io::Result<Option<Head>> {
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut response = httparse::Response::new(&mut headers);
    let httparse::Status::Complete(length) = response.parse(bytes).map_err(io::Error::other)? else { return Ok(None) };
    let value = |name: &str| {
        let header = response.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        str::from_utf8(header.value).ok().map(str::trim)
    };
    let closes = response.version == Some(0) || value("connection").is_some_and(|it| it.eq_ignore_ascii_case("close"));
    Ok(Some(Head { length, body_length: value("content-length").and_then(|text| text.parse().ok()), closes }))
}

/// The agent decodes a body in the phone's default character set, so only escapes are safe.
fn in_ascii(value: &Value) -> String {
    let unit = |unit: u16| match u8::try_from(unit).ok().filter(u8::is_ascii) {
        Some(byte) => char::from(byte).to_string(),
        None => format!("\\u{unit:04x}"),
    };
    value.to_string().encode_utf16().map(unit).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::screen::seeded(128))]

        #[test]
        fn any_text_travels_as_ascii(text in ".{0,20}") {
            let sent = in_ascii(&json!([text]));
            prop_assert!(sent.is_ascii());
            prop_assert_eq!(serde_json::from_str::<Value>(&sent).unwrap(), json!([text]));
        }
    }
}
