//! The uiautomator2 agent's HTTP server, with the methods that the driver calls.

use std::io;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::Server;
use crate::demo::fault::{Fate, Quirk};
use crate::demo::pace;
use crate::demo::runtime::Edit;
use crate::demo::shell::input::{INJECTION_REFUSED, key};
use crate::demo::system::{Event, Key};
use crate::demo::ui::Dialect;

const KEEP_ALIVE: Duration = Duration::from_secs(5);
const MAX_REQUEST: usize = 1 << 20;
const EMPTY: &str = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n<hierarchy rotation=\"0\" />";
const BAD_PARAMETERS: &str = "method parameters invalid";

pub async fn serve(server: &Server, socket: &mut TcpStream) -> io::Result<()> {
    while let Ok(request) = timeout(KEEP_ALIVE, read_request(socket)).await {
        let (path, body) = request?;
        let call: Value = serde_json::from_slice(&body).unwrap_or_default();
        let method = call["method"].as_str().unwrap_or_default();
        let fate = server.system().faults.fate(matches!(method, "click" | "swipe" | "pressKeyCode" | "setText"));
        if matches!(fate, Fate::Ignored | Fate::Lost) {
            break;
        }
        let reply = match path.as_str() {
            "/ping" => "pong".to_owned(),
            "/stop" => {
                server.change(|system| system.agent.take().map(|_| "Server stopped!!!".into()).unwrap_or_default())
            }
            _ => match answer(server, method, call["params"].as_array().map_or(&[], Vec::as_slice)).await {
                Ok(result) => json!({ "jsonrpc": "2.0", "id": call["id"], "result": result }).to_string(),
                Err(cause) => json!({ "jsonrpc": "2.0", "id": call["id"], "error": { "message": cause } }).to_string(),
            },
        };
        if fate == Fate::Unanswered {
            break;
        }
        let head = format!("HTTP/1.1 200 OK \r\nConnection: keep-alive\r\nContent-Length: {}\r\n\r\n", reply.len());
        socket.write_all((head + &reply).as_bytes()).await?;
    }
    Ok(())
}

/// Its path and body.
async fn read_request(socket: &mut TcpStream) -> io::Result<(String, Vec<u8>)> {
    let mut bytes = Vec::with_capacity(1024);
    while socket.read_buf(&mut bytes).await? > 0 && bytes.len() <= MAX_REQUEST {
        let mut headers = [httparse::EMPTY_HEADER; 32];
        let mut request = httparse::Request::new(&mut headers);
        let httparse::Status::Complete(start) = request.parse(&bytes).map_err(io::Error::other)? else { continue };
        let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
        let length = header.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok()).unwrap_or(0);
        if bytes.len() - start >= length {
            return Ok((request.path.unwrap_or_default().to_owned(), bytes[start..].to_vec()));
        }
    }
    Err(io::ErrorKind::UnexpectedEof.into())
}

async fn answer(server: &Server, method: &str, parameters: &[Value]) -> Result<Value, String> {
    let numbers: Vec<i32> =
        parameters.iter().filter_map(Value::as_i64).map(|it| it.clamp(-99_999, 99_999) as i32).collect();
    let touch =
        |from, to, milliseconds: u64| (Event::Touch { from, to, milliseconds: milliseconds as u32 }, milliseconds);
    let (event, duration) = match (method, &numbers[..], parameters) {
        ("dumpWindowHierarchy", _, [_, _, rest @ ..]) => return dump(server, rest.first()).await,
        ("takeScreenshot", ..) => return screenshot(server).await,
        ("click", &[x, y], _) => touch((x, y), (x, y), pace::AGENT_CLICK),
        ("click", &[x, y, held], _) => touch((x, y), (x, y), held.unsigned_abs().into()),
        ("swipe", &[x1, y1, x2, y2, steps], _) => {
            touch((x1, y1), (x2, y2), u64::from(steps.unsigned_abs()) * pace::AGENT_STEP)
        }
        ("pressKeyCode", &[code, ..], _) => (Event::Keys(Vec::from_iter(key(&code.to_string()))), 0),
        ("setText", _, [selector, Value::String(text)]) if selector["focused"] == true => {
            if !server.system().has_focused_field() {
                return Err("androidx.test.uiautomator.UiObjectNotFoundException".to_owned());
            }
            (Event::Keys([Edit::SelectAll, Edit::Insert(text.clone())].map(Key::Edit).into()), pace::AGENT_CLICK)
        }
        _ => return Err(format!("the demo phone's agent does not simulate this call of {method:?}")),
    };
    server.take(Instant::now(), pace::AGENT_CALL + duration).await;
    server.change(|system| match system.faults.has(Quirk::NoInput) {
        true => Err(INJECTION_REFUSED.to_owned()),
        false => {
            system.receive(event);
            Ok(true.into())
        }
    })
}

async fn dump(server: &Server, active_only: Option<&Value>) -> Result<Value, String> {
    let (started, is_hung) = (Instant::now(), server.system().is_hung());
    server.take(started, if is_hung { pace::STALL } else { pace::AGENT_DUMP / 2 }).await;
    let xml = server.change(|system| {
        if active_only.is_some() && system.faults.has(Quirk::OldAgent) {
            return Err(BAD_PARAMETERS.to_owned());
        }
        let failures =
            [Ok(EMPTY.into()), Ok("".into()), Ok(Value::Null), Err("java.lang.StackOverflowError".to_owned())];
        system.faults.dump_failure(failures).unwrap_or_else(|| {
            Ok(system.dump(Dialect::Agent, active_only != Some(&Value::Bool(true))).unwrap_or(EMPTY.into()).into())
        })
    });
    server.take(started, pace::AGENT_DUMP).await;
    xml
}

async fn screenshot(server: &Server) -> Result<Value, String> {
    let started = Instant::now();
    server.take(started, pace::AGENT_CALL).await;
    let encoded = STANDARD.encode(server.screenshot().await?);
    server.take(started, pace::AGENT_SCREENSHOT).await;
    // Android breaks base64 into lines.
    let lines: Vec<_> = encoded.as_bytes().chunks(76).map(String::from_utf8_lossy).collect();
    Ok(lines.join("\n").into())
}
