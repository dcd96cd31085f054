//! A Chromium that stands behind the demo phone's WebView.

use std::collections::HashMap;
use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use epiweave::demo::{Browser, Phone, WebInput};
use epiweave::device::cdp::Client;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::site::Site;
use super::{text, wait_until};

/// That of the demo phone.
const DENSITY: i32 = 2;
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --no-proxy-server --remote-debugging-port=0 --hide-scrollbars";

pub struct Chromium {
    process: Child,
    _folder: TempDir,
    /// Not files: under load, a `file:` page now and then finds its local storage empty.
    assets: Site,
}

impl Chromium {
    /// `files` are the app's assets, which a page's `web` names.
    pub fn behind(phone: &Phone, files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let files: HashMap<_, _> =
            files.iter().map(|(name, content)| (format!("/{name}"), content.to_string())).collect();
        let assets = Site::serve(move |path| files.get(path).cloned().map(String::into_bytes));
        let (profile, is_root) = (folder.path().join("profile"), folder.path().metadata().unwrap().uid() == 0);
        let mut command = Command::new("chromium");
        command.args(FLAGS.split_whitespace()).args(is_root.then_some("--no-sandbox"));
        command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        command.arg(format!("--force-device-scale-factor={DENSITY}"));
        command.arg(format!("--user-data-dir={}", profile.display())).arg("about:blank");
        command.envs(["HOME", "TMPDIR"].map(|name| (name, folder.path()))).process_group(0);
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("chromium is on PATH");
        let chromium = Self { process, _folder: folder, assets };

        let announced = || fs::read_to_string(profile.join("DevToolsActivePort")).unwrap_or_default();
        wait_until("Chromium listens", || announced().lines().count() == 2);
        let announced = announced();
        let (port, path) = announced.split_once('\n').unwrap();
        let devtools = SocketAddr::from((Ipv4Addr::LOCALHOST, port.parse().unwrap()));
        let open = |path: &str| {
            let socket = TcpStream::connect(devtools).unwrap();
            socket.set_nodelay(true).unwrap();
            let url = format!("ws://localhost{path}");
            Client::open(Box::new(socket), &url, Duration::from_secs(30), Default::default()).unwrap()
        };
        let target = open(path.trim()).call("Target.createTarget", json!({"url": "about:blank"})).unwrap();
        let page = text(&target["targetId"]).to_owned();
        let assets = chromium.assets.url();
        let mut tab = Tab { client: open(&format!("/devtools/page/{page}")), assets };
        phone.attach(Browser { devtools, page, receive: Box::new(move |input| tab.receive(input)) });
        chromium
    }

    pub fn kill(&mut self) {
        if self.process.try_wait().unwrap().is_none() {
            killpg(Pid::from_raw(self.process.id() as i32), Signal::SIGKILL).ok();
            self.process.wait().ok();
        }
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.kill();
    }
}

struct Tab {
    client: Client,
    assets: String,
}

impl Tab {
    /// A test may have killed the browser.
    fn call(&mut self, method: &str, params: Value) {
        self.client.call(method, params).ok();
    }

    fn run(&mut self, script: &str) -> Value {
        self.client.evaluate(script).unwrap_or_default()
    }

    /// The CSS pixels in so many of the phone's.
    fn css(&mut self, pixels: i32) -> f64 {
        f64::from(pixels) / f64::from(DENSITY) / self.run("visualViewport.scale").as_f64().unwrap_or(1.0)
    }

    fn receive(&mut self, input: WebInput) {
        match input {
            WebInput::Load { address, size: (width, height) } => {
                let (width, height) = (width / DENSITY, height / DENSITY);
                let metrics = json!({"width": width, "height": height, "deviceScaleFactor": DENSITY, "mobile": true});
                self.call("Emulation.setDeviceMetricsOverride", metrics);
                self.call("Page.navigate", json!({"url": format!("{}{address}", self.assets)}));
                // Touches that come before the first frame are dropped.
                let drawn = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";
                self.call("Runtime.evaluate", json!({"expression": drawn, "awaitPromise": true}));
            }
            WebInput::Tap((x, y)) => {
                let (x, y) = (self.css(x), self.css(y));
                for kind in ["mousePressed", "mouseReleased"] {
                    let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
                    self.call("Input.dispatchMouseEvent", event);
                }
            }
            WebInput::Swipe { from, to } => {
                let (across, down) = (self.css(from.0 - to.0), self.css(from.1 - to.1));
                self.run(&format!("scrollBy({across}, {down})"));
            }
            WebInput::Text(text) => self.call("Input.insertText", json!({"text": text})),
            WebInput::Key(key) => {
                let (code, text) = match key {
                    "Enter" => (13, "\r"),
                    "Backspace" => (8, ""),
                    _ => (46, ""),
                };
                let event = json!({"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": text});
                self.call("Input.dispatchKeyEvent", event);
            }
            WebInput::SelectAll => drop(self.run("document.execCommand('selectAll')")),
            WebInput::ClearData => drop(self.run("localStorage.clear()")),
        }
    }
}
