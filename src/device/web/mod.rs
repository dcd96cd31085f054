//! A web app in a Chromium of our own, driven over the DevTools protocol.

mod activity;
mod browser;
mod coverage;
mod input;
mod popup;
mod site;
mod tab;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use base64::Engine;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use self::browser::Browser;
pub use self::browser::find as find_browser;
pub use self::coverage::Script;
use self::popup::Popup;
use self::site::Site;
pub use self::site::{address, is_address};
use self::tab::Tab;
use super::cdp::{CdpError, Placement, Rendering};
use super::{CrashReport, Device, DeviceError, DeviceInfo, Front, Glance, Input, Launch, Look, Notice, Signals, Watch};
use crate::model::Functions;
use crate::screen::Bounds;
use crate::screen::text::mask_numbers;

/// An app that has stored nothing after so many inputs that changed its page is taken to store nothing.
const ENOUGH_CHANGES: usize = 12;

pub struct Options {
    pub address: String,
    /// Other origins whose pages may be loaded.
    pub origins: Vec<String>,
    /// Scripts whose address holds one of these are left out of the coverage.
    pub uncovered: Vec<String>,
    pub browser: Option<PathBuf>,
    pub arguments: Vec<String>,
    pub shows_window: bool,
    pub viewport: (i32, i32),
    /// How long the app may take to answer an input.
    pub response: Duration,
    /// How long a page may hang.
    pub patience: Duration,
}

pub struct Web {
    tab: Tab,
    info: DeviceInfo,
    response: Duration,
    /// The page at the latest look, its address, and its count of changes.
    shown: Rendering,
    address: String,
    changes: u64,
    /// The document and its count of changes at that look, unless an input has followed.
    read_at: Option<(f64, u64)>,
    cookies: String,
    /// The open list of a `<select>`.
    list: Option<Popup>,
    /// The inputs that changed the page, and whether one of them was typed or ticked.
    changing_inputs: usize,
    has_edited: bool,
    /// The app stored something before its latest start.
    has_stored: bool,
    /// The exceptions that loading the app throws.
    usual_exceptions: BTreeSet<String>,
    _browser: Browser,
}

impl Web {
    /// Starts the browser and loads the app once.
    pub fn connect(options: &Options, cancel: &CancellationToken) -> Result<Self, DeviceError> {
        let site = Site::new(&options.address, &options.origins)?;
        let (browser, mut client) = Browser::start(options, cancel)?;
        let explain = |error| explain(error, &options.address, options.patience);
        let version = client.call("Browser.getVersion", json!({})).map_err(explain)?;
        let info = DeviceInfo {
            id: site.start.origin().ascii_serialization(),
            name: version["product"].as_str().unwrap_or("Chromium").replace('/', " "),
            app_version: None,
            size: options.viewport,
            restart_keeps_data: true,
        };
        let mut web = Self {
            tab: Tab::open(client, site, options).map_err(explain)?,
            info,
            response: options.response,
            shown: Rendering::default(),
            address: options.address.clone(),
            changes: 0,
            read_at: None,
            cookies: String::new(),
            list: None,
            changing_inputs: 0,
            has_edited: false,
            has_stored: false,
            usual_exceptions: BTreeSet::new(),
            _browser: browser,
        };
        web.load()?;
        web.learn_usual_exceptions();
        Ok(web)
    }

    fn learn_usual_exceptions(&mut self) {
        for exception in std::mem::take(&mut self.tab.activity.exceptions) {
            let text = format!("{}: {}. It is not counted as a crash.", exception.exception, exception.message);
            self.tab.activity.tell("Thrown at every load", text);
            self.usual_exceptions.insert(signature(&exception));
        }
    }

    fn explain(&self, error: CdpError) -> DeviceError {
        explain(error, self.tab.site.start.as_str(), self.tab.client.patience)
    }

    fn load(&mut self) -> Result<(), DeviceError> {
        // What an app stores as it starts says nothing of what it does with the user's data.
        self.has_stored |= self.tab.activity.has_stored;
        let error = self.tab.load().map_err(|error| self.explain(error))?;
        self.cookies = self.tab.pulse().map_err(|error| self.explain(error))?.unwrap_or_default().cookies;
        let (start, activity) = (&self.tab.site.start, &mut self.tab.activity);
        activity.has_stored = false;
        let remedy = "Check that its server runs, and that the address is right.";
        Err(DeviceError::Failed(match (error, &activity.refused, activity.status) {
            (Some(_), Some(other), _) => {
                format!("{start} leads on to {other}. Name that address, or allow it with --origin {other}.")
            }
            (_, _, Some(status @ 400..)) => format!("{start} answers with status {status}. {remedy}"),
            (Some(error), ..) => format!("{start} cannot be loaded: {error}. {remedy}"),
            _ => return Ok(()),
        }))
    }

    fn read(&mut self) -> Result<(), CdpError> {
        let pulse = self.tab.come_to_rest()?;
        self.changing_inputs += usize::from(pulse.changes != self.changes);
        self.tab.activity.has_stored |= self.tab.activity.dialog.is_none() && pulse.cookies != self.cookies;
        self.changes = pulse.changes;
        self.judge_storage();
        let moment = Some((pulse.since, pulse.changes));
        if self.read_at == moment {
            return Ok(());
        }
        let page = match self.tab.capture() {
            // The document was replaced while it was read.
            Err(CdpError::Refused { .. }) => self.tab.come_to_rest().and_then(|_| self.tab.capture())?,
            page => page?,
        };
        if let Some(page) = page {
            let frame = Bounds::from([0, 0, self.info.size.0, self.info.size.1]);
            self.shown = page.render(Placement { frame, scale: 1.0 }, &|url| self.tab.site.has(url));
            self.address = page.url().to_owned();
            self.read_at = moment.filter(|_| pulse.since > 0.0);
        }
        Ok(())
    }

    fn judge_storage(&mut self) {
        let activity = &mut self.tab.activity;
        let keeps = self.has_stored || activity.has_stored || !self.has_edited || self.changing_inputs < ENOUGH_CHANGES;
        match (std::mem::replace(&mut self.info.restart_keeps_data, keeps), keeps) {
            (true, false) => {
                let text = "The app has stored nothing, in the browser or on a server, so a reload counts as clearing its data.";
                activity.tell("Data is lost on reload", text.into());
            }
            (false, true) => activity.tell("Data outlives a reload", "The app has now stored something.".into()),
            _ => {}
        }
    }
}

fn signature(exception: &CrashReport) -> String {
    mask_numbers(&format!("{} {}", exception.exception, exception.message))
}

fn explain(error: CdpError, address: &str, patience: Duration) -> DeviceError {
    match error {
        CdpError::Interrupted => DeviceError::Interrupted,
        CdpError::Timeout(call) => DeviceError::Failed(format!(
            "the page of {address} has not answered for {} ({call}). A script or its server hangs. If it is only slow, raise --device-wait.",
            humantime::format_duration(patience)
        )),
        CdpError::Lost(cause) => DeviceError::Failed(format!(
            "the browser has ended: {cause}. It was killed or ran out of memory; --resume carries on with a new one."
        )),
        CdpError::Refused { .. } | CdpError::Blocked => {
            DeviceError::Unreadable(format!("the browser cannot read {address}: {error}. Try a newer Chromium."))
        }
    }
}

impl Device for Web {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn launch(&mut self, how: Launch) -> Result<(), DeviceError> {
        if how == Launch::Resume && self.tab.site.has_address(&self.address) {
            return Ok(());
        }
        // The load that checked the address must leave no trace.
        let is_first = self.shown.tree.nodes.is_empty();
        (self.list, self.read_at) = (None, None);
        let erases = how == Launch::Wipe || is_first;
        let left = self.park_mouse().and_then(|()| self.tab.leave());
        left.and_then(|()| if erases { self.tab.erase_data() } else { Ok(()) }).map_err(|error| self.explain(error))?;
        self.load()?;
        if is_first {
            self.learn_usual_exceptions();
        }
        Ok(())
    }

    fn send(&mut self, input: &Input) -> Result<(), DeviceError> {
        let ticks = |point| self.shown.tree.nodes.iter().any(|node| node.checkable && node.bounds.contains(point));
        self.has_edited |= matches!(input, Input::Text(_)) || matches!(input, Input::Tap(point) if ticks(*point));
        self.read_at = None;
        self.deliver(input).map_err(|error| self.explain(error))
    }

    fn look(&mut self) -> Result<Look, DeviceError> {
        if self.list.is_none() {
            self.read().map_err(|error| self.explain(error))?;
        }
        let popup = self.tab.activity.dialog.as_ref().or(self.list.as_ref());
        let is_ours = self.tab.site.has_address(&self.address) && !self.address.starts_with("blob:");
        Ok(Look {
            tree: popup.map_or_else(|| self.shown.tree.clone(), |popup| popup.tree(self.info.size)),
            location: site::location(&self.address),
            owner: if is_ours { self.info.id.clone() } else { "a page of the browser".into() },
            front: if is_ours { Front::App } else { Front::Elsewhere },
            keyboard: false,
        })
    }

    fn signals(&mut self) -> Result<Signals, DeviceError> {
        self.tab.take_coverage().map_err(|error| self.explain(error))?;
        let mut crashes = std::mem::take(&mut self.tab.activity.exceptions);
        crashes.retain(|exception| !self.usual_exceptions.contains(&signature(exception)));
        Ok(Signals { methods: self.tab.coverage.report(), crashes })
    }

    fn loaded_code(&mut self) -> Option<Functions> {
        self.tab.coverage.loaded()
    }

    fn screenshot(&mut self) -> Result<Vec<u8>, DeviceError> {
        let none = |why: &str| DeviceError::Unsupported(format!("There is no picture: {why}."));
        if self.tab.activity.dialog.is_some() || self.list.is_some() {
            return Err(none("the browser draws this window outside the page"));
        }
        let params = json!({ "format": "jpeg", "quality": 70, "optimizeForSpeed": true });
        let taken = self.tab.call("Page.captureScreenshot", params).and_then(|reply| Ok((reply, self.tab.pulse()?)));
        let (reply, pulse) = taken.map_err(|error| self.explain(error))?;
        if pulse.is_none_or(|pulse| pulse.changes != self.changes) {
            return Err(none("the page has changed since it was read"));
        }
        let picture =
            reply["data"].as_str().and_then(|data| base64::engine::general_purpose::STANDARD.decode(data).ok());
        picture.ok_or_else(|| none("the browser gave none"))
    }

    fn is_unsaved(&self) -> bool {
        !self.tab.activity.has_stored
    }

    fn watch(&self) -> Watch {
        Watch { glance: Glance::Idle, response: self.response }
    }

    fn notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.tab.activity.notices)
    }
}
