//! The one tab that the app runs in: loading it, and waiting for it.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::Options;
use super::activity::{self, Activity};
use super::coverage::{self, Coverage};
use super::site::Site;
use crate::device::cdp::{CdpError, Client, Page};

const WATCHER: &str = include_str!("watcher.js");
const POLL: Duration = Duration::from_millis(20);

// Times, in units of the time that an app has to answer.
const QUIET: f64 = 0.06;
const LOAD_QUIET: f64 = 0.2;
const LOAD_LIMIT: f64 = 6.0;
/// A longer timer is not waited for.
const LONGEST_TIMER: f64 = 0.8;
const RESTLESS_LIMIT: f64 = 3.0;
/// For a page that did not come to rest the last time either.
const KNOWN_RESTLESS_LIMIT: f64 = 0.4;
const REQUEST_LIMIT: f64 = 10.0;

pub struct Tab {
    pub client: Client,
    pub activity: Activity,
    pub coverage: Coverage,
    pub site: Site,
    response: Duration,
    is_restless: bool,
}

/// What the watcher in the page says.
#[derive(Default, Deserialize)]
pub struct Pulse {
    /// Milliseconds since anything moved.
    quiet: f64,
    busy: bool,
    /// Counts the changes to this document.
    pub changes: u64,
    /// Tells one document from the next.
    pub since: f64,
    pub cookies: String,
}

impl Tab {
    pub fn open(mut client: Client, site: Site, options: &Options) -> Result<Self, CdpError> {
        let ours = site.clone();
        client.on_event(move |event| activity::react(&ours, event));
        let targets = client.call("Target.getTargets", json!({}))?;
        let first = targets["targetInfos"].as_array().into_iter().flatten().find(|target| target["type"] == "page");
        let target = match first {
            Some(target) => target.clone(),
            None => client.call("Target.createTarget", json!({ "url": "about:blank" }))?,
        };
        client.call("Target.setDiscoverTargets", json!({ "discover": true }))?;
        client.call("Browser.setDownloadBehavior", json!({ "behavior": "deny", "eventsEnabled": true }))?;
        let attached =
            client.call("Target.attachToTarget", json!({ "targetId": target["targetId"], "flatten": true }))?;
        client.session = attached["sessionId"].as_str().map(str::to_owned);
        for domain in ["Page", "Runtime", "Network", "DOMStorage", "Inspector"] {
            client.call(&format!("{domain}.enable"), json!({}))?;
        }
        let (width, height) = options.viewport;
        let timer = options.response.mul_f64(LONGEST_TIMER).as_millis().to_string();
        let settings = [
            // At this scale and as a desktop, a pixel of the layout is a pixel of the screenshot.
            (
                "Emulation.setDeviceMetricsOverride",
                json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false }),
            ),
            ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
            (
                "Emulation.setEmulatedMedia",
                json!({ "features": [{ "name": "prefers-reduced-motion", "value": "reduce" }] }),
            ),
            ("Page.setInterceptFileChooserDialog", json!({ "enabled": true })),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": WATCHER.replace("LONGEST_TIMER", &timer) })),
            ("Fetch.enable", json!({ "patterns": [{ "resourceType": "Document" }] })),
            ("Storage.trackIndexedDBForOrigin", json!({ "origin": site.start.origin().ascii_serialization() })),
        ];
        for (method, params) in settings {
            client.call(method, params)?;
        }
        Coverage::start(&mut client)?;
        let coverage = Coverage::new(options.uncovered.clone());
        client.patience = options.patience;
        Ok(Self {
            client,
            activity: Activity::default(),
            coverage,
            site,
            response: options.response,
            is_restless: false,
        })
    }

    /// Runs calls that the page must answer. None if a dialog blocks it, before or meanwhile.
    pub fn ask<T>(&mut self, calls: impl FnOnce(&mut Client) -> Result<T, CdpError>) -> Result<Option<T>, CdpError> {
        self.take_in_events()?;
        if self.activity.dialog.is_some() {
            return Ok(None);
        }
        let result = calls(&mut self.client);
        self.take_in_events()?;
        match result {
            Err(CdpError::Blocked) => Ok(None),
            result => result.map(Some),
        }
    }

    /// Null if a dialog blocks the page, or the call is refused because its document has gone.
    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, CdpError> {
        match self.ask(|client| client.call(method, params)) {
            Err(CdpError::Refused { .. }) => Ok(Value::Null),
            reply => reply.map(Option::unwrap_or_default),
        }
    }

    fn take_in_events(&mut self) -> Result<(), CdpError> {
        for event in self.client.take_events() {
            self.activity.take_in(&self.site, &event);
            self.coverage.note(&event);
        }
        if self.activity.has_crashed { Err(CdpError::Lost("the tab crashed".into())) } else { Ok(()) }
    }

    /// Under a dialog the counts wait for the next time.
    pub fn take_coverage(&mut self) -> Result<(), CdpError> {
        let taken = self.call(coverage::TAKE, json!({}))?;
        if taken.is_null() {
            return Ok(());
        }
        match self.coverage.take_in(&mut self.client, &taken) {
            Err(CdpError::Blocked) => Ok(()),
            result => result,
        }
    }

    pub fn answer_dialog(&mut self, accept: bool) -> Result<(), CdpError> {
        let Some(mut dialog) = self.activity.dialog.take() else { return Ok(()) };
        let text = dialog.typed().cloned().unwrap_or_default();
        self.call("Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text })).map(drop)
    }

    /// Leaves the app, whose unload handlers may still write.
    pub fn leave(&mut self) -> Result<(), CdpError> {
        self.take_in_events()?;
        // A page may answer one dialog with the next.
        for _ in 0..50 {
            self.answer_dialog(false)?;
            if self.pulse()?.is_some() || self.activity.dialog.is_none() {
                break;
            }
        }
        self.take_coverage()?;
        self.call("Page.navigate", json!({ "url": "about:blank" }))?;
        self.pulse().map(|_| self.coverage.restart())
    }

    pub fn erase_data(&mut self) -> Result<(), CdpError> {
        for origin in self.site.origins.clone() {
            self.call(
                "Storage.clearDataForOrigin",
                json!({ "origin": origin.ascii_serialization(), "storageTypes": "all" }),
            )?;
        }
        self.call("Network.clearBrowserCookies", json!({})).map(drop)
    }

    /// Gives the browser's name for the error, if the first page does not load.
    pub fn load(&mut self) -> Result<Option<String>, CdpError> {
        (self.activity.status, self.activity.refused, self.is_restless) = (None, None, false);
        let reply = self.call("Page.navigate", json!({ "url": self.site.start.as_str() }))?;
        if let Some(error) = reply["errorText"].as_str().filter(|error| !error.is_empty()) {
            return Ok(Some(error.to_owned()));
        }
        self.wait(LOAD_QUIET, LOAD_LIMIT)?;
        self.call("Page.resetNavigationHistory", json!({})).map(|_| None)
    }

    /// None under a dialog.
    pub fn capture(&mut self) -> Result<Option<Page>, CdpError> {
        let tell = |client: &mut Client, what: &str| {
            let params = json!({ "expression": format!("window[Symbol.for('epiweave')].{what}()"), "silent": true });
            client.post_in(client.session.clone().as_deref(), "Runtime.evaluate", params)
        };
        self.ask(|client| {
            tell(client, "spare")?;
            let page = Page::capture(client);
            tell(client, "restore").and(page)
        })
    }

    /// None between two documents, and under a dialog.
    pub fn pulse(&mut self) -> Result<Option<Pulse>, CdpError> {
        let params =
            json!({ "expression": "window[Symbol.for('epiweave')].poll()", "returnByValue": true, "silent": true });
        let reply = self.call("Runtime.evaluate", params)?;
        Ok(Pulse::deserialize(&reply["result"]["value"]).ok())
    }

    /// Waits until no request, short timer or change is under way, or for as long as that may take.
    pub fn come_to_rest(&mut self) -> Result<Pulse, CdpError> {
        self.wait(QUIET, if self.is_restless { KNOWN_RESTLESS_LIMIT } else { RESTLESS_LIMIT })
    }

    fn wait(&mut self, quiet: f64, limit: f64) -> Result<Pulse, CdpError> {
        let response = self.response;
        let time = |units| response.mul_f64(units);
        let (started, mut loaded) = (Instant::now(), Instant::now());
        let limit = time(limit);
        let mut was_loading = false;
        loop {
            let pulse = self.pulse()?;
            let is_loading = self.activity.is_loading(time(REQUEST_LIMIT));
            let is_still = pulse.as_ref().is_some_and(|it| !it.busy && it.quiet >= time(quiet).as_secs_f64() * 1000.0);
            // What a request brought is drawn a moment after it has ended.
            let is_at_rest = self.activity.dialog.is_some() || (is_still && !is_loading && !was_loading);
            if is_loading && !self.is_restless {
                loaded = Instant::now();
            }
            if is_at_rest || loaded.elapsed() >= limit || started.elapsed() >= time(REQUEST_LIMIT) + limit {
                self.is_restless = !is_at_rest;
                return Ok(pulse.unwrap_or_default());
            }
            was_loading = is_loading;
            self.client.listen(POLL)?;
        }
    }
}
