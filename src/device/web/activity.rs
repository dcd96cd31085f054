//! What the page's events say: requests under way, dialogs, exceptions, and whether anything is stored.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::coverage;
use super::popup::Popup;
use super::site::Site;
use crate::device::cdp::{Event, Reaction};
use crate::device::{CrashKind, CrashReport, Notice};

#[derive(Default)]
pub struct Activity {
    requests: HashMap<String, Instant>,
    pub dialog: Option<Popup>,
    pub exceptions: Vec<CrashReport>,
    /// Since it started, the app has written to the browser's storage, or sent its server something.
    pub has_stored: bool,
    pub has_crashed: bool,
    /// The latest address that was kept from loading.
    pub refused: Option<String>,
    /// The status of the latest document.
    pub status: Option<u64>,
    pub notices: Vec<Notice>,
    told: BTreeSet<String>,
}

/// What cannot wait until the call in hand has returned.
pub fn react(site: &Site, event: &Event) -> Reaction {
    let params = &event.params;
    match event.method.as_str() {
        "Page.javascriptDialogOpening" if params["type"] == "beforeunload" => {
            Reaction::Send("Page.handleJavaScriptDialog", json!({ "accept": true }))
        }
        "Debugger.paused" => coverage::ON_PAUSE,
        "Page.javascriptDialogOpening" | "Inspector.targetCrashed" => Reaction::Abandon,
        "Fetch.requestPaused" if site.has_address(text(&params["request"]["url"])) => {
            Reaction::Send("Fetch.continueRequest", json!({ "requestId": params["requestId"] }))
        }
        // "No content" leaves the page as it is, where a failure would show an error page.
        "Fetch.requestPaused" => {
            Reaction::Send("Fetch.fulfillRequest", json!({ "requestId": params["requestId"], "responseCode": 204 }))
        }
        "Target.targetCreated"
            if params["targetInfo"]["type"] == "page" && params["targetInfo"]["openerId"].is_string() =>
        {
            Reaction::Send("Target.closeTarget", json!({ "targetId": params["targetInfo"]["targetId"] }))
        }
        _ => Reaction::Nothing,
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Activity {
    pub fn take_in(&mut self, site: &Site, event: &Event) {
        let params = &event.params;
        let request = || text(&params["requestId"]).to_owned();
        match event.method.as_str() {
            "Network.requestWillBeSent" => {
                let kind = text(&params["type"]);
                // A worker's script is reported as finished to the worker alone.
                if !matches!(kind, "EventSource" | "Ping" | "Media" | "Other") && params["loaderId"] != "" {
                    self.requests.insert(request(), Instant::now());
                }
                self.has_stored |=
                    kind != "Ping" && !matches!(text(&params["request"]["method"]), "GET" | "HEAD" | "OPTIONS");
            }
            "Network.responseReceived" if params["type"] == "Document" => {
                self.status = self.status.or(params["response"]["status"].as_u64());
            }
            "Network.loadingFinished" | "Network.loadingFailed" => drop(self.requests.remove(&request())),
            "Page.frameNavigated" if params["frame"]["parentId"].is_null() => self.requests.clear(),
            "DOMStorage.domStorageItemAdded"
            | "DOMStorage.domStorageItemUpdated"
            | "Storage.indexedDBContentUpdated"
            | "Network.webSocketFrameSent" => self.has_stored = true,
            "Page.javascriptDialogOpening" if params["type"] != "beforeunload" => {
                self.dialog = Some(Popup::dialog(
                    text(&params["type"]),
                    text(&params["message"]),
                    text(&params["defaultPrompt"]),
                ));
            }
            "Page.javascriptDialogClosed" => self.dialog = None,
            "Inspector.targetCrashed" => self.has_crashed = true,
            "Runtime.exceptionThrown" => self.exceptions.extend(exception(&params["exceptionDetails"])),
            "Fetch.requestPaused" if !site.has_address(text(&params["request"]["url"])) => {
                let origin =
                    url::Url::parse(text(&params["request"]["url"])).map(|url| url.origin().ascii_serialization());
                let origin = origin.unwrap_or_default();
                self.tell("Kept on the site", format!("A page of {origin} was not loaded. --origin {origin} lets it."));
                self.refused = Some(origin);
            }
            "Page.fileChooserOpened" => self.tell("File chooser", "The app asks for a file, and is given none.".into()),
            "Browser.downloadWillBegin" => self.tell("Download", "The app offers a download, which is refused.".into()),
            _ => {}
        }
    }

    /// Each thing is said once.
    pub fn tell(&mut self, subject: &str, text: String) {
        if self.told.insert(text.clone()) {
            self.notices.push(Notice { subject: subject.into(), text });
        }
    }

    /// An older request is a long poll.
    pub fn is_loading(&mut self, oldest: Duration) -> bool {
        self.requests.retain(|_, sent| sent.elapsed() < oldest);
        !self.requests.is_empty()
    }
}

/// None for what the browser refuses a page that nobody watches, such as the clipboard.
fn exception(details: &Value) -> Option<CrashReport> {
    let thrown = &details["exception"];
    let exception = thrown["className"].as_str().unwrap_or("Uncaught").to_owned();
    let value = thrown.get("value").map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    let description = value.unwrap_or_else(|| thrown["description"].as_str().unwrap_or(text(&details["text"])).into());
    let first = description.lines().next().unwrap_or_default();
    let message = first.strip_prefix(&format!("{exception}: ")).unwrap_or(first).to_owned();
    let frame = |frame: &Value| {
        // The path alone, so that a crash is the same on another host. Our own scripts have no address.
        let address = Some(text(&frame["url"])).filter(|address| !address.is_empty())?;
        let path = url::Url::parse(address).map_or_else(|_| address.to_owned(), |url| url.path().to_owned());
        let name = Some(text(&frame["functionName"])).filter(|name| !name.is_empty()).unwrap_or("<anonymous>");
        Some(format!("at {name} ({path}:{})", frame["lineNumber"].as_u64().unwrap_or(0) + 1))
    };
    let mut stack: Vec<String> =
        details["stackTrace"]["callFrames"].as_array().into_iter().flatten().filter_map(frame).collect();
    if stack.is_empty() {
        stack.extend(frame(details));
    }
    // Nameless functions of one file differ only in their lines, which do not tell crashes apart.
    stack.insert(0, message.split_whitespace().take(6).collect::<Vec<_>>().join(" "));
    (!first.starts_with("NotAllowedError")).then_some(CrashReport { kind: CrashKind::Java, exception, message, stack })
}
