//! A simulated Android phone behind an adb server on loopback. `docs/demo-phone.md` describes it.

mod apk;
mod app;
mod clock;
mod fault;
mod logbook;
mod pace;
mod runtime;
mod score;
mod server;
mod shell;
mod system;
mod truth;
mod ui;
mod wiring;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

pub use app::Goal;
pub use fault::Fault;
pub use score::{Claim, ClaimedCause, Score};
pub use system::{Browser, WebInput};
use tokio_util::sync::CancellationToken;
pub use truth::{Cause, Dependency, Effect, Link, Place, Truth};

use self::runtime::Storage;
use self::server::Server;
use self::system::System;

const SERIAL: &str = "demo-phone";
/// The phone simulates the agent, so any file does for its jar.
pub const STAND_IN_JAR: &[u8] = b"a stand-in for u2.jar";

#[derive(Clone, Debug)]
pub struct Options {
    /// One of [`app_names`], `generated-PAGES` or `generated-PAGES-SEED`.
    pub app: String,
    /// 0 takes any free port.
    pub port: u16,
    /// Decides the noise. The same seed and commands give the same run.
    pub seed: u64,
    /// What [`Phone::data`] returned earlier. `None` is a fresh installation.
    pub data: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { app: "media".to_owned(), port: 0, seed: 0, data: None }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The demo phone has no app named {0:?}. Choose one of: {names}, {widgets}, or generated-PAGES[-SEED] with {least} to {most} pages.", names = app_names().join(", "), widgets = app::WIDGETS_NAME, least = app::GENERATED_SIZES.start(), most = app::GENERATED_SIZES.end())]
    UnknownApp(String),
    #[error(
        "The demo app {0} has no release {1}. The apps with sample cases have releases 1 and 2, and the others only 1."
    )]
    UnknownRelease(String, u32),
    #[error("The demo app's data file is wrong: {0}")]
    InvalidApp(String),
    #[error("The saved data does not fit the demo app: {0}. Use the app that saved it, or start a new session.")]
    InvalidData(String),
    #[error("The demo phone cannot listen on port {port}: {cause}. Choose another with --port, or 0 for any free one.")]
    Port { port: u16, cause: io::Error },
    #[error("The demo phone cannot start: {0}. Check the limits on threads and open files.")]
    Start(#[from] io::Error),
}

pub fn app_names() -> Vec<&'static str> {
    app::names()
}

/// The sample cases of a built-in app, each with the goal that it is to reach.
pub fn cases(app: &str) -> Option<Vec<(&'static str, Goal)>> {
    app::Release::of(app).map(|release| release.cases.lines().zip(release.goals).collect())
}

/// A running phone, showing its launcher. It stops when dropped.
pub struct Phone {
    server: Arc<Server>,
    address: SocketAddr,
    package: String,
    /// The truth before any event, which is slow to work out for a large app.
    first_truth: OnceLock<Truth>,
    stop: CancellationToken,
    thread: Option<JoinHandle<()>>,
}

impl Phone {
    pub fn start(options: Options) -> Result<Self, Error> {
        Self::start_release(options, 1)
    }

    /// Release 2 of a built-in app has relabelled, moved, removed and broken some of its features.
    pub fn start_release(options: Options, release: u32) -> Result<Self, Error> {
        let first = app::source(&options.app).ok_or_else(|| Error::UnknownApp(options.app.clone()))?;
        let source = match (release, app::Release::of(&options.app)) {
            (1, _) => first,
            (2, Some(next)) => next.apply(&first).map_err(Error::InvalidApp)?,
            _ => return Err(Error::UnknownRelease(options.app, release)),
        };
        Self::start_with_app(&source, options)
    }

    /// Runs the app that this TOML text describes, in place of [`Options::app`].
    pub fn start_with_app(source: &str, options: Options) -> Result<Self, Error> {
        let Options { port, seed, data, .. } = options;
        let app = app::parse(source).map_err(Error::InvalidApp)?;
        let storage = match data {
            Some(text) => Storage::restore(&app, &text).map_err(Error::InvalidData)?,
            None => Storage::fresh(&app),
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|cause| Error::Port { port, cause })?;
        listener.set_nonblocking(true)?;
        let (address, package) = (listener.local_addr()?, app.package.clone());
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = {
            let _context = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        let (path, apk) = (apk::path(&app), apk::build(&app, source)?);
        let server = Arc::new(Server::new(System::boot(app, storage, seed)));
        server.system().files.insert(path, apk);
        let stop = CancellationToken::new();
        let serving = stop.clone().run_until_cancelled_owned(server.clone().serve(listener));
        let thread = std::thread::Builder::new().name("demo phone".to_owned()).spawn(move || {
            runtime.block_on(serving);
        })?;
        Ok(Self { server, address, package, first_truth: OnceLock::new(), stop, thread: Some(thread) })
    }

    /// Where its adb server listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn serial(&self) -> &str {
        SERIAL
    }

    pub fn package(&self) -> &str {
        &self.package
    }

    /// The installed app's file, which any demo phone can install.
    pub fn apk(&self) -> Vec<u8> {
        let system = self.server.system();
        system.files.get(&apk::path(&system.world.app)).cloned().unwrap_or_default()
    }

    /// The app's persistent data, for [`Options::data`].
    pub fn data(&self) -> String {
        let world = &self.server.system().world;
        world.storage.save(&world.app)
    }

    /// Turns debugging on in the app's WebView, and has this browser stand behind it.
    pub fn attach(&self, browser: Browser) {
        self.server.system().webview.browser = Some(browser);
    }

    pub fn inflict(&self, fault: Fault) {
        self.server.change(|system| system.inflict(fault));
    }

    /// From now on commands take as long as on a real phone, divided by `speedup`, and screens take time to change.
    pub fn slow_down(&self, speedup: u32) {
        self.server.system().pace = Some(pace::Pace(speedup));
    }

    /// For tests and benchmarks only: how many dumps have failed and requests been dropped by chance.
    pub fn faults_struck(&self) -> (u64, u64) {
        self.server.system().faults.struck
    }

    /// For tests and benchmarks only: whether the latest dump of a slowed phone was of a screen still to change.
    pub fn served_stale_screen(&self) -> bool {
        self.server.system().served.is_stale()
    }

    /// For tests and benchmarks only: whether a screenshot of a slowed phone shows what its latest dump did.
    pub fn shows_latest_dump(&self, picture: &[u8]) -> bool {
        self.server.system().served.shows_latest_dump(picture)
    }

    /// For tests and benchmarks only.
    pub fn has_reached(&self, goal: &Goal) -> bool {
        truth::has_reached(&self.server.system().world, goal)
    }

    /// For tests and benchmarks only.
    pub fn truth(&self) -> Truth {
        let world = &self.server.system().world;
        self.first_truth.get_or_init(|| Truth::of(&world.app)).after(&world.app, &world.tally)
    }
}

impl Drop for Phone {
    fn drop(&mut self) {
        self.stop.cancel();
        if let Some(thread) = self.thread.take() {
            // A panic on that thread has already been printed.
            thread.join().ok();
        }
    }
}
