//! A model server that answers as a script tells it, in OpenAI's protocol or Anthropic's.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Value,
    pub arrived: Instant,
}

pub enum Reply {
    Http(u16, Vec<(&'static str, String)>, String),
    /// Holds the connection until the client gives up.
    Silence,
    HangUp,
}

impl Reply {
    pub fn error(status: u16, message: &str) -> Self {
        Self::Http(status, Vec::new(), json!({"error": {"message": message}}).to_string())
    }

    pub fn retry_after(seconds: &str) -> Self {
        Self::Http(429, vec![("retry-after", seconds.into())], "{}".into())
    }
}

impl Request {
    fn turns(&self) -> Vec<&str> {
        let messages = self.body["messages"].as_array().unwrap().iter().filter(|it| it["role"] != "system");
        let contents = messages.map(|message| &message["content"]);
        contents
            .map(|it| it.as_array().map_or(it, |blocks| &blocks.last().unwrap()["text"]).as_str().unwrap())
            .collect()
    }

    /// The blocks before the prompt, which are pairs of a caption and an image.
    pub fn attachments(&self) -> &[Value] {
        let first = self.body["messages"].as_array().unwrap().iter().find(|it| it["role"] == "user").unwrap();
        first["content"].as_array().map_or(&[], |blocks| &blocks[..blocks.len() - 1])
    }

    pub fn prompt(&self) -> &str {
        self.turns()[0]
    }

    pub fn is_repair(&self) -> bool {
        self.turns().len() > 1
    }

    /// Told by the answer that the prompt's schema asks for.
    pub fn question(&self) -> &'static str {
        let fields = [
            ("summary", "summarize"),
            ("scope", "assess"),
            ("impacts", "impact"),
            ("sidebar", "annotate_pages"),
            ("description", "annotate_interactions"),
            ("steps", "map"),
            ("number", "ground"),
            ("verdict", "judge"),
            ("value", "fill"),
            ("press", "complete"),
        ];
        let asked = fields.into_iter().find(|(field, _)| self.prompt().contains(&format!("\"{field}\":{{")));
        asked.map_or("check", |(_, question)| question)
    }

    /// The quoted lines whose ids start so.
    pub fn quoted(&self, prefix: &str) -> Vec<Value> {
        let lines = self.prompt().lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        lines.filter(|line| line["id"].as_str().is_some_and(|id| id.starts_with(prefix))).collect()
    }

    /// A valid answer to each item, after `edit` has had its way with it.
    pub fn answers(&self, edit: impl Fn(&Value, &mut Value)) -> String {
        let pages = self.quoted("page");
        let answer = |item: &Value| {
            let mut answer = match self.question() {
                "summarize" => json!({"summary": format!("Scripted: {}", item["title"].as_str().unwrap())}),
                "assess" => json!({"reason": "Scripted.", "valid": true, "scope": "inter-page"}),
                "impact" => {
                    let page = &pages[item["label"].to_string().len() % pages.len()]["id"];
                    json!({"impacts": [{"page": page, "reason": "Scripted.", "confidence": "high"}]})
                }
                "annotate_pages" => {
                    let function = format!("Scripted: {}", item["title"].as_str().unwrap());
                    json!({"type": "T", "header": "H", "content": "C", "footer": "", "sidebar": "", "function": function})
                }
                "annotate_interactions" => {
                    let function = format!("Scripted: {}", item["label"].as_str().unwrap());
                    json!({"action": "tap", "description": "D", "function": function})
                }
                "map" => json!({"reason": "Scripted.", "steps": []}),
                "ground" => json!({"reason": "Scripted.", "number": "none"}),
                "judge" => json!({"reason": "Scripted.", "evidence": [], "uses_history": false, "verdict": "unknown"}),
                "fill" => json!({"value": ""}),
                _ => json!({"press": "choice-1"}),
            };
            answer["id"] = item["id"].clone();
            edit(item, &mut answer);
            answer
        };
        json!({"answers": self.quoted("item").iter().map(answer).collect::<Vec<_>>()}).to_string()
    }

    pub fn answer(&self) -> Reply {
        self.answer_with(|_, _| ())
    }

    pub fn answer_with(&self, edit: impl Fn(&Value, &mut Value)) -> Reply {
        self.say(&self.answers(edit), ["stop", "end_turn"])
    }

    /// `endings` are OpenAI's word for why the text ends, and Anthropic's.
    pub fn say(&self, text: &str, endings: [&str; 2]) -> Reply {
        let body = if self.path.ends_with("/messages") {
            let content = json!([{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}]);
            json!({"content": content, "stop_reason": endings[1], "usage": {"input_tokens": 1000, "output_tokens": 100}})
        } else {
            let choice = json!({"message": {"content": text, "refusal": null}, "finish_reason": endings[0]});
            json!({"choices": [choice], "usage": {"prompt_tokens": 1000, "completion_tokens": 100}})
        };
        Reply::Http(200, Vec::new(), body.to_string())
    }
}

pub struct Server {
    address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
    stopped: Arc<AtomicBool>,
}

impl Server {
    pub fn start(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { address: listener.local_addr().unwrap(), requests: Arc::default(), stopped: Arc::default() };
        let (script, requests, stopped) = (Arc::new(script), server.requests.clone(), server.stopped.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !stopped.load(Ordering::SeqCst)) {
                let (script, requests) = (script.clone(), requests.clone());
                std::thread::spawn(move || {
                    let Some(request) = read(&stream) else { return };
                    requests.lock().unwrap().push(request.clone());
                    write(stream, script(&request));
                });
            }
        });
        server
    }

    /// Follows the script for one question, and answers the others well.
    pub fn scripting(question: &'static str, script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::start(move |request| if request.question() == question { script(request) } else { request.answer() })
    }

    pub fn url(&self) -> String {
        format!("http://{}/v1", self.address)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn asked(&self, question: &str) -> Vec<Request> {
        self.requests().into_iter().filter(|request| request.question() == question).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        TcpStream::connect(self.address).ok();
    }
}

fn read(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let path = lines.next()?.split(' ').nth(1)?.to_owned();
    let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<String, String> = lines.filter_map(header).collect();
    let mut body = vec![0; headers.get("content-length").map_or(Some(0), |length| length.parse().ok())?];
    reader.read_exact(&mut body).ok()?;
    Some(Request { path, headers, body: serde_json::from_slice(&body).unwrap_or_default(), arrived: Instant::now() })
}

fn write(mut stream: TcpStream, reply: Reply) {
    match reply {
        Reply::Http(status, headers, body) => {
            let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
            let head = format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n", body.len());
            stream.write_all(format!("{head}{headers}\r\n{body}").as_bytes()).ok();
        }
        Reply::Silence => drop(stream.read_to_end(&mut Vec::new())),
        Reply::HangUp => {}
    }
}
