//! Drives one app on an Android device through adb. `docs/android.md` lists the commands.

mod agent;
mod app;
mod backoff;
mod blocking;
mod camera;
mod cover;
pub mod crashes;
mod delivery;
mod discovery;
mod driver;
mod dumps;
pub mod dumpsys;
mod entrance;
pub mod front;
mod handset;
pub mod hierarchy;
mod input;
mod link;
mod log_reader;
mod log_state;
pub mod logcat;
mod observe;
mod settings;
mod webview;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use self::agent::Agent;
use self::app::App;
use self::blocking::Blocking;
pub use self::discovery::check_ready;
use self::driver::Driver;
pub use self::entrance::Entrance;
pub use self::handset::{Handset, Installed};
use self::log_reader::LogReader;
use self::observe::Observer;
use self::webview::WebViews;
use super::{Device, DeviceError, DeviceInfo, Front, Glance, Input, Launch, Look, Notice, Signals, Watch};
use crate::adb::Listed;

#[derive(Clone, Debug)]
pub struct Options {
    /// `None` finds the server as adb does, and may start one.
    pub server: Option<SocketAddr>,
    /// `None` takes `ANDROID_SERIAL`, or else the only device.
    pub serial: Option<String>,
    pub package: String,
    /// The log tag of AndroLog's lines.
    pub coverage_tag: String,
    pub agent: AgentChoice,
    pub entrance: Entrance,
    /// Whether animations stay on, and the screen may go to sleep.
    pub leave_settings: bool,
}

impl Options {
    /// For the only device, with stock commands.
    pub fn new(server: Option<SocketAddr>, package: &str) -> Self {
        Self {
            server,
            serial: None,
            package: package.to_owned(),
            coverage_tag: "ANDROLOG".to_owned(),
            agent: AgentChoice::Off,
            entrance: Entrance::default(),
            leave_settings: false,
        }
    }
}

/// Whether to use the uiautomator2 agent.
#[derive(Clone, Debug)]
pub enum AgentChoice {
    Off,
    On {
        /// Or else why there is none, and the remedy. An agent that is running already needs no jar.
        jar: Result<Arc<[u8]>, String>,
        /// Whether to fail rather than fall back to stock commands.
        required: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// For the server to accept a request.
    pub request: Duration,
    /// For a command to finish.
    pub command: Duration,
    /// For a lost or locked device to come back.
    pub recovery: Duration,
    /// For a marker to show in the log before the stream counts as stalled.
    pub marker: Duration,
    /// For the app to begin to answer an input, when the agent watches.
    pub response: Duration,
    /// How long a stock dump waits for the screen to be still. Android fixes it.
    pub idle: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        let [request, command, recovery, marker, response, idle] = [10, 25, 30, 3, 1, 1].map(Duration::from_secs);
        Self { request, command, recovery, marker, response, idle }
    }
}

/// Its calls block, so it must not be used from async code.
pub struct Android {
    info: DeviceInfo,
    app: App,
    driver: Driver,
    webviews: WebViews,
    blocking: Blocking,
}

impl Android {
    /// Finds the device and the app, follows the log, changes the settings and starts the agent. It sends no event.
    pub fn connect(options: Options, cancel: CancellationToken) -> Result<Self, DeviceError> {
        Self::connect_with(options, Timeouts::default(), cancel)
    }

    pub fn connect_with(options: Options, timeouts: Timeouts, cancel: CancellationToken) -> Result<Self, DeviceError> {
        let Options { server, serial, package, coverage_tag, agent, entrance, leave_settings } = options;
        app::check_package_name(&package)?;
        log_reader::check_tag(&coverage_tag)?;
        entrance.check(&package)?;
        let webviews = WebViews::new(package.clone(), cancel.clone());
        let blocking = Blocking::new(cancel)?;
        let (link, phone, app, log) = blocking.run(async {
            let link = discovery::connect(server, serial, timeouts).await?;
            let app = App::find(&link, &package, &entrance).await?;
            let phone = discovery::describe(&link).await?;
            let log = LogReader::start(&link, &package, &coverage_tag).await?;
            Ok((link, phone, app, log))
        })?;
        let info = DeviceInfo {
            id: link.serial().to_owned(),
            name: phone.name,
            app_version: app.version.clone(),
            size: phone.size,
            restart_keeps_data: true,
        };
        let (agent, observer) = (Agent::new(agent), Observer::new(package, phone.api_level));
        let driver = Driver { link, log, agent, observer, changes: Default::default(), shot: None, unseen: None };
        // Made first, so that dropping it undoes whatever is done before a failure.
        let mut android = Self { info, app, driver, webviews, blocking };
        let Driver { link, agent, changes, .. } = &mut android.driver;
        android.blocking.run(async {
            agent.start(link).await?;
            changes.make(link, leave_settings).await
        })?;
        Ok(android)
    }

    /// A sentence on the agent that is in use, or on why none is.
    pub fn agent_state(&self) -> Result<&'static str, String> {
        self.driver.agent.state()
    }
}

impl Device for Android {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn launch(&mut self, how: Launch) -> Result<(), DeviceError> {
        (self.driver.shot, self.driver.observer.seen) = (None, None);
        self.webviews.forget();
        self.blocking.run(self.app.launch(&self.driver.link, how))
    }

    fn send(&mut self, input: &Input) -> Result<(), DeviceError> {
        self.blocking.run(self.driver.send(input))
    }

    fn look(&mut self) -> Result<Look, DeviceError> {
        let mut look = self.blocking.run(self.driver.look())?;
        if look.front == Front::App {
            self.webviews.fill(&mut look.tree, &self.driver.link, &self.blocking)?;
        }
        // Only the native hierarchy vouches for a picture that was taken during the look.
        self.driver.shot.take_if(|_| self.webviews.show_a_page());
        Ok(look)
    }

    fn signals(&mut self) -> Result<Signals, DeviceError> {
        self.blocking.run(self.driver.log.signals(&self.driver.link))
    }

    fn screenshot(&mut self) -> Result<Vec<u8>, DeviceError> {
        self.blocking.run(self.driver.screenshot())
    }

    fn watch(&self) -> Watch {
        let glance = match self.driver.glance() {
            Glance::Idle if self.webviews.show_a_page() => Glance::Unknown,
            glance => glance,
        };
        Watch { glance, response: self.driver.link.timeouts.response }
    }

    fn expect_picture(&mut self) {
        if !self.webviews.show_a_page() {
            self.blocking.finish(async { self.driver.expect_picture() });
        }
    }

    fn notices(&mut self) -> Vec<Notice> {
        self.driver.link.take_notices()
    }

    fn close(&mut self) {
        self.blocking.finish(self.driver.close());
    }
}

impl Drop for Android {
    fn drop(&mut self) {
        self.close();
    }
}

/// Every device that the server knows, usable or not.
pub fn devices(server: Option<SocketAddr>, cancel: CancellationToken) -> Result<Vec<Listed>, DeviceError> {
    Blocking::new(cancel)?.run(async { Ok(discovery::list(server, Timeouts::default()).await?.1) })
}

/// The packages that the user installed on a device, sorted.
pub fn apps(
    server: Option<SocketAddr>,
    serial: Option<String>,
    cancel: CancellationToken,
) -> Result<Vec<String>, DeviceError> {
    Blocking::new(cancel)?
        .run(async { app::installed(&discovery::connect(server, serial, Timeouts::default()).await?).await })
}

/// A device's own words, made fit for one line of a message.
fn excerpt(text: &str) -> String {
    crate::screen::text::clean(&text.split_whitespace().take(60).collect::<Vec<_>>().join(" "))
        .chars()
        .take(200)
        .collect()
}
