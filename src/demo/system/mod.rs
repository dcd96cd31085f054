//! The operating system: which app is in front, its process, and the system's own dialogs.

mod input;
mod messages;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use input::{Event, Key};

use super::app::{App, OtherApp, Permission};
use super::clock::Moment;
use super::logbook::Logbook;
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
}

pub struct System {
    pub world: World,
    pub files: BTreeMap<String, Vec<u8>>,
    /// By namespace and key.
    pub settings: BTreeMap<(String, String), String>,
    process: Option<Process>,
    front: Front,
    last_pid: u32,
}

/// An activity: its package and its full class name.
#[derive(PartialEq)]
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
        Self { world, files, settings, process: None, front: Front::Launcher, last_pid: 4200 }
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
            (Front::App, Some(frame)) => Component { package: app.package.clone(), class: app.activity(&frame.page) },
            (Front::Other(other), _) => inside(&other.package, &other.activity),
            (Front::Permission(..), _) => {
                inside(system_windows::PERMISSION_CONTROLLER, "permission.ui.GrantPermissionsActivity")
            }
            _ => inside(system_windows::LAUNCHER, "Launcher"),
        }
    }

    pub fn focused_window_title(&self) -> String {
        let top = self.process.as_ref().and_then(|process| process.stack.last());
        let Component { package, class } = self.resumed_activity();
        match self.front {
            Front::CrashReport => format!("Application Error: {}", self.world.app.package),
            Front::App if top.is_some_and(|frame| frame.page.window == super::app::Window::Menu) => {
                "Pop-Up Window".into()
            }
            _ => format!("{package}/{class}"),
        }
    }

    pub fn shows_keyboard(&self) -> bool {
        matches!(self.front, Front::App) && self.process.as_ref().is_some_and(|process| process.keyboard)
    }

    /// The visible windows, back to front.
    fn windows(&self, settled: bool) -> Vec<Window> {
        let name = &self.world.app.name;
        let launcher = || system_windows::launcher(name, self.world.now);
        let app = || self.process.iter().flat_map(|process| ui::app_windows(&self.world, process, settled));
        match &self.front {
            Front::Launcher => vec![launcher()],
            Front::App => app().collect(),
            Front::Permission(permission, _) => {
                app().chain([system_windows::permission_dialog(name, permission)]).collect()
            }
            Front::Other(other) => vec![system_windows::other_app(other)],
            Front::CrashReport => vec![launcher(), system_windows::crash_dialog(name)],
        }
    }

    /// The hierarchy of the active window. It takes time, as on a real phone.
    pub fn dump(&mut self) -> String {
        let xml = self.windows(false).last().map(ui::hierarchy).unwrap_or_default();
        self.pass(DUMP_MILLISECONDS);
        xml
    }

    /// Takes no time, so that a viewer who asks for screenshots does not change the run.
    pub fn screenshot(&self) -> Result<Vec<u8>, String> {
        let decor = ui::Decor { time: self.world.now.hours_and_minutes(), keyboard: self.shows_keyboard() };
        ui::screenshot(&self.windows(true), &decor)
    }

    pub fn pass(&mut self, milliseconds: u64) {
        self.world.now = self.world.now.plus(milliseconds);
    }

    /// Counts one input event and delivers it.
    pub fn receive(&mut self, event: Event) {
        self.world.tally.events += 1;
        self.pass(EVENT_MILLISECONDS);
        let before = self.resumed_activity();
        self.deliver(event);
        if let (Front::App, Some(process)) = (&self.front, &mut self.process) {
            process.bind(&mut self.world);
        }
        let after = self.resumed_activity();
        if after != before {
            messages::displayed(&mut self.world, &after);
        }
        messages::chatter(&mut self.world);
    }

    fn bring_app_forward(&mut self) {
        if self.process.is_none() {
            self.last_pid += self.world.rng.u32(20..200);
            messages::process_started(&mut self.world, self.last_pid);
            self.process = Some(Process::start(&mut self.world, self.last_pid));
        }
        // The permission dialog belongs to the app's task, and stays on top of it.
        if !matches!(self.front, Front::Permission(..)) {
            self.front = Front::App;
        }
        let start = self.world.app.start.clone();
        self.in_app(|process, world| if process.stack.is_empty() { process.open(world, &start, "") } else { None });
    }

    pub fn force_stop(&mut self) {
        messages::force_stopped(&mut self.world);
        self.process = None;
        self.front = Front::Launcher;
    }

    pub fn clear_data(&mut self) {
        self.force_stop();
        self.world.storage = Storage::fresh(&self.world.app);
    }

    /// Lets the app act if it is in front, and grants what it then asks of the system.
    fn in_app(&mut self, act: impl FnOnce(&mut Process, &mut World) -> Option<Request>) {
        let (Front::App, Some(process)) = (&self.front, &mut self.process) else { return };
        self.front = match act(process, &mut self.world) {
            None => return,
            Some(Request::Finish) => Front::Launcher,
            Some(Request::Launch(other)) => Front::Other(other),
            Some(Request::Permission(permission, task)) => Front::Permission(permission, task),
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
