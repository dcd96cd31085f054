//! The operating system: which app is in front, its process, and the system's own dialogs.

mod display;
mod input;
mod messages;
mod mishaps;
mod webview;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

pub use display::Focus;
use display::{Change, Served};
pub use input::{Event, Key};
use mishaps::{Cover, Outage};
use webview::WebView;
pub use webview::{Browser, WebInput};

use super::app::{App, OtherApp, Permission};
use super::clock::Moment;
use super::fault::{Faults, Quirk};
use super::logbook::Logbook;
use super::pace::{self, Pace};
use super::runtime::{Process, Request, Storage, Tally, Task, World};
use super::ui::{self, Window, system_windows};

pub const SYSTEM_PID: u32 = 612;
const EVENT_MILLISECONDS: u64 = 500;
const DUMP_MILLISECONDS: u64 = 1000;

enum Front {
    Launcher,
    App,
    Permission(Permission, Task),
    Other(OtherApp),
    CrashReport,
    /// The app answers nothing, and the system reports that at this time.
    Hung(Moment),
    HangReport,
}

pub struct System {
    pub world: World,
    pub files: BTreeMap<String, Vec<u8>>,
    /// By namespace and key.
    pub settings: BTreeMap<(String, String), String>,
    process: Option<Process>,
    front: Front,
    last_pid: u32,
    pub faults: Faults,
    /// The latest one, which may be over.
    pub outage: Option<Outage>,
    pub landscape: bool,
    cover: Option<Cover>,
    /// By the phone's clock, and by the host's if the phone has a pace.
    splash_until: Option<(Moment, Option<Instant>)>,
    /// The keyboard is up, and the app has not made room for it.
    keyboard_over: bool,
    /// How many characters of the focused field lie behind the cursor.
    behind_cursor: usize,
    /// The process id of the running agent.
    pub agent: Option<u32>,
    agents_started: u32,
    /// None on an instant phone.
    pub pace: Option<Pace>,
    timing: fastrand::Rng,
    change: Option<Change>,
    pub served: Served,
    pub webview: WebView,
    /// Whether the screen has been dumped since the latest event.
    dumped: bool,
}

/// An activity: its package and its full class name.
#[derive(Clone, PartialEq)]
pub struct Component {
    pub package: String,
    pub class: String,
}

impl Component {
    /// `org.example/.Main`
    pub fn short(&self) -> String {
        let class = self.class.strip_prefix(&self.package).filter(|rest| rest.starts_with('.'));
        format!("{}/{}", self.package, class.unwrap_or(&self.class))
    }
}

impl System {
    pub fn boot(app: App, storage: Storage, seed: u64) -> Self {
        let mut world = World {
            app: Arc::new(app),
            storage,
            now: Moment::default(),
            rng: fastrand::Rng::with_seed(seed),
            logbook: Logbook::default(),
            tally: Tally::default(),
        };
        messages::boot(&mut world);
        let (files, settings) = Default::default();
        Self {
            world,
            files,
            settings,
            process: None,
            front: Front::Launcher,
            last_pid: 4200,
            faults: Faults::none(seed),
            outage: None,
            landscape: false,
            cover: None,
            splash_until: None,
            keyboard_over: false,
            behind_cursor: 0,
            agent: None,
            agents_started: 0,
            pace: None,
            timing: fastrand::Rng::with_seed(seed),
            change: None,
            served: Served::default(),
            webview: WebView::default(),
            dumped: false,
        }
    }

    pub fn app_pid(&self) -> Option<u32> {
        self.process.as_ref().map(|process| process.pid)
    }

    pub fn launcher_component(&self) -> Component {
        Component { package: self.world.app.package.clone(), class: self.world.app.launcher_activity() }
    }

    pub fn resumed_activity(&self) -> Component {
        let inside =
            |package: &str, class: &str| Component { package: package.into(), class: format!("{package}.{class}") };
        let app = &self.world.app;
        match (&self.front, self.process.as_ref().and_then(Process::screen)) {
            (Front::App | Front::Hung(_) | Front::HangReport, Some(frame)) => {
                Component { package: app.package.clone(), class: app.activity(&frame.page) }
            }
            (Front::Other(other), _) => inside(&other.package, &other.activity),
            (Front::Permission(..), _) => {
                inside(system_windows::PERMISSION_CONTROLLER, "permission.ui.GrantPermissionsActivity")
            }
            _ => inside(system_windows::LAUNCHER, "Launcher"),
        }
    }

    fn focused_window_title(&self) -> String {
        let top = self.process.as_ref().and_then(|process| process.stack.last());
        let Component { package, class } = self.resumed_activity();
        match self.front {
            _ if self.cover == Some(Cover::Dialog) => "Battery low".into(),
            _ if self.cover.is_some() => "NotificationShade".into(),
            Front::HangReport => format!("Application Not Responding: {}", self.world.app.package),
            Front::CrashReport => format!("Application Error: {}", self.world.app.package),
            Front::App if top.is_some_and(|frame| frame.page.window == super::app::Window::Menu) => {
                "Pop-Up Window".into()
            }
            _ => format!("{package}/{class}"),
        }
    }

    /// It may still be on its way up.
    fn has_keyboard(&self) -> bool {
        let is_up = self.process.as_ref().is_some_and(|process| process.keyboard || self.keyboard_over);
        matches!(self.front, Front::App) && self.cover.is_none() && is_up
    }

    pub fn has_focused_field(&self) -> bool {
        let frame = self.process.as_ref().and_then(|process| process.stack.last());
        matches!(self.front, Front::App) && frame.is_some_and(|frame| frame.focus.is_some())
    }

    /// The visible windows, back to front.
    fn windows(&self, settled: bool) -> Vec<Window> {
        let name = &self.world.app.name;
        let launcher = || system_windows::launcher(name, self.world.now);
        let app = || self.process.iter().flat_map(|process| ui::app_windows(&self.world, process, settled));
        let mut windows = match &self.front {
            Front::Launcher => vec![launcher()],
            Front::App if self.is_splashing() => vec![system_windows::splash(&self.world.app.package, name)],
            Front::App | Front::Hung(_) => app().collect(),
            Front::HangReport => app().chain([system_windows::hang_dialog(name)]).collect(),
            Front::Permission(permission, _) => {
                app().chain([system_windows::permission_dialog(name, permission)]).collect()
            }
            Front::Other(other) => vec![system_windows::other_app(other)],
            Front::CrashReport => vec![launcher(), system_windows::crash_dialog(name)],
        };
        windows.extend(self.cover.map(|cover| match cover {
            Cover::Lock { .. } => system_windows::lock_screen(self.world.now),
            Cover::Shade => system_windows::shade(),
            Cover::Dialog => system_windows::battery_dialog(),
        }));
        windows
    }

    pub fn pass(&mut self, milliseconds: u64) {
        self.world.now = self.world.now.plus(milliseconds);
        self.report_hang_if_due();
    }

    /// Counts one input event and delivers it.
    pub fn receive(&mut self, event: Event) {
        self.world.tally.events += 1;
        self.change_by(matches!(event, Event::Launch { .. }), |system| system.handle(event));
        self.dumped = false;
        self.strike_those_due();
    }

    fn handle(&mut self, event: Event) {
        // With a pace, dumps leave the clock alone, so that a screen that has settled stays as it is.
        self.pass(EVENT_MILLISECONDS + self.pace.map_or(0, |_| DUMP_MILLISECONDS));
        let before = self.resumed_activity();
        self.deliver(event);
        if let (Front::App, Some(process)) = (&self.front, &mut self.process) {
            process.bind(&mut self.world);
        }
        self.load_web_page();
        let after = self.resumed_activity();
        if after != before {
            messages::displayed(&mut self.world, &after);
        }
        messages::chatter(&mut self.world);
    }

    /// `page` is where it starts if it has no screen open.
    fn bring_app_forward(&mut self, page: Option<String>) {
        if self.process.is_none() {
            let splash =
                (self.world.now.plus(pace::SPLASH), self.pace.map(|it| Instant::now() + it.time(pace::SPLASH)));
            (self.splash_until, self.keyboard_over) = (self.faults.has(Quirk::Splash).then_some(splash), false);
            self.last_pid += self.world.rng.u32(20..200);
            messages::process_started(&mut self.world, self.last_pid);
            self.process = Some(Process::start(&mut self.world, self.last_pid));
        }
        // The permission dialog belongs to the app's task, and stays on top of it.
        if !matches!(self.front, Front::Permission(..)) {
            self.front = Front::App;
        }
        let start = page.unwrap_or_else(|| self.world.app.start.clone());
        self.in_app(|process, world| if process.stack.is_empty() { process.open(world, &start, "") } else { None });
    }

    pub fn force_stop(&mut self) {
        messages::force_stopped(&mut self.world);
        (self.process, self.change) = (None, None);
        self.front = Front::Launcher;
    }

    pub fn clear_data(&mut self) {
        self.force_stop();
        self.world.storage = Storage::fresh(&self.world.app);
        self.tell_browser(WebInput::ClearData);
    }

    /// Lets the app act if it is in front, and grants what it then asks of the system.
    fn in_app(&mut self, act: impl FnOnce(&mut Process, &mut World) -> Option<Request>) {
        let (Front::App, Some(process)) = (&self.front, &mut self.process) else { return };
        process.keyboard |= self.keyboard_over;
        let request = act(process, &mut self.world);
        process.keyboard &= !self.faults.has(Quirk::NoKeyboard);
        self.keyboard_over = self.faults.has(Quirk::KeyboardOver) && std::mem::take(&mut process.keyboard);
        self.front = match request {
            None => return,
            Some(Request::Finish) => Front::Launcher,
            Some(Request::Launch(other)) => Front::Other(other),
            Some(Request::Permission(permission, task)) => Front::Permission(permission, task),
            Some(Request::Crash(crash, _)) if crash.exception == "ANR" => self.hang(),
            Some(Request::Crash(crash, methods)) => {
                messages::crashed(&mut self.world, process.pid, &crash, &methods);
                self.world.tally.crashes += 1;
                self.process = None;
                Front::CrashReport
            }
        };
    }

    fn answer_permission(&mut self, granted: bool) {
        if let (Front::Permission(permission, task), true) = (std::mem::replace(&mut self.front, Front::App), granted) {
            self.world.storage.granted.insert(permission.name);
            self.in_app(|process, world| process.run(world, task));
        }
    }
}
