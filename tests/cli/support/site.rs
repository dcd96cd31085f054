//! A web server on loopback, and a sandbox whose browser reaches nothing else.

use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::{Running, Sandbox};

pub const LOOPBACK_ONLY: [&str; 2] = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"];

pub struct Site {
    address: SocketAddr,
    asked: Arc<Mutex<Vec<String>>>,
    is_closed: Arc<AtomicBool>,
}

impl Site {
    /// `files` gives the content of a path.
    pub fn serve(files: impl Fn(&str) -> Option<Vec<u8>> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { address: listener.local_addr().unwrap(), asked: Arc::default(), is_closed: Arc::default() };
        let (files, asked, is_closed) = (Arc::new(files), site.asked.clone(), site.is_closed.clone());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten().take_while(|_| !is_closed.load(Ordering::SeqCst)) {
                let (files, asked) = (files.clone(), asked.clone());
                std::thread::spawn(move || {
                    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                    let Some(path) = head.first().and_then(|line| line.split([' ', '?']).nth(1)) else { return };
                    asked.lock().unwrap().push(path.to_owned());
                    let (status, body) = files(path).map_or(("404 Not Found", b"No".into()), |body| ("200 OK", body));
                    let kind = match path.rsplit('.').next() {
                        Some("js") => "text/javascript",
                        Some("css") => "text/css",
                        _ => "text/html; charset=utf-8",
                    };
                    write!(stream, "HTTP/1.0 {status}\r\nContent-Type: {kind}\r\n\r\n").ok();
                    stream.write_all(&body).ok();
                });
            }
        });
        site
    }

    pub fn of_page(page: impl Into<String>) -> Self {
        let page = page.into();
        Self::serve(move |path| (path == "/").then(|| page.clone().into_bytes()))
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    pub fn was_asked_for(&self, path: &str) -> bool {
        self.asked.lock().unwrap().iter().any(|asked| asked == path)
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.is_closed.store(true, Ordering::SeqCst);
        TcpStream::connect(self.address).ok();
    }
}

impl Sandbox {
    /// With the real PATH, for the browser, whose profile is made in `tmp`.
    pub fn browse(&self, arguments: &str) -> Running {
        std::fs::create_dir_all(self.path("tmp")).unwrap();
        let mut command = self.program(Self::BINARY);
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("TMPDIR", self.path("tmp"));
        let confined = LOOPBACK_ONLY.map(|argument| format!("--browser-arg={argument}"));
        Running::start(command.args(arguments.split_whitespace()).args(confined))
    }

    /// The processes of the browser that [`Sandbox::browse`] started, which name its profile.
    pub fn browser_processes(&self) -> Vec<u32> {
        let profile = format!("--user-data-dir={}", self.path("tmp").display());
        let is_ours = |id: &u32| {
            let line = std::fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default();
            String::from_utf8_lossy(&line).contains(&profile)
        };
        let all = std::fs::read_dir("/proc").unwrap().flatten();
        all.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(is_ours).collect()
    }

    pub fn has_profile(&self) -> bool {
        let mut entries = std::fs::read_dir(self.path("tmp")).unwrap().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().starts_with("epiweave-browser"))
    }
}
