//! The driver, and the engine over it, on a demo phone with faults.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use epiweave::demo::{self, Phone, STAND_IN_JAR};
use epiweave::device::android::{AgentChoice, Android, Options, Timeouts};
use epiweave::device::{Device, DeviceError, Input, Launch, Look};
use epiweave::engine::link::link;
use epiweave::engine::{self, Failure, Run};
use epiweave::model::{Ending, Knowledge, Record, Reset, Settings, Strategy};
use epiweave::reason::Offline;
use epiweave::screen::{Node, Screen};
use epiweave::session::Writer;
use tokio_util::sync::CancellationToken;

pub const PACKAGE: &str = "org.example.kiln";

pub const KILN: &str = r#"
name = "Kiln"
package = "org.example.kiln"
version = "1.0"
start = "home"
vars = { fan = false, owner = "" }

[pages.home]
title = "Home"
items = [
  { label = "Settings", do = [{ open = "settings" }] },
  { label = "Firing 🔥", do = [{ open = "firing" }] },
  { label = "Profile", do = [{ open = "profile" }] },
  { label = "Help", do = [{ open = "help" }] },
]

[pages.settings]
title = "Settings"
activity = "SettingsActivity"
items = [{ kind = "switch", label = "Fan", var = "fan" }]

[pages.firing]
title = "Firing"
activity = "FiringActivity"
items = [
  { kind = "text", label = "Ends at 12:30" },
  { kind = "button", label = "Vent", do = [{ run = "oven.Vent: open" }] },
]

[pages.profile]
title = "Profile"
items = [{ kind = "field", label = "Owner", var = "owner" }]

[pages.help]
title = "Help"
window = "dialog"
items = [{ kind = "text", label = "Keep the lid shut" }]
actions = [{ label = "Fine" }]
"#;

pub const PAGES: [&str; 5] = ["Firing", "Help", "Home", "Profile", "Settings"];

pub struct Bench {
    pub phone: Phone,
    pub options: Options,
    pub timeouts: Timeouts,
    pub cancel: CancellationToken,
}

pub struct Explored {
    pub knowledge: Knowledge,
    pub ending: Result<Ending, Failure>,
    /// The device's notes, as the headless output prints them.
    pub notes: Vec<String>,
}

impl Bench {
    pub fn new(faults: &str, agent: bool) -> Self {
        Self::with_app(KILN, faults, agent)
    }

    pub fn with_app(app: &str, faults: &str, agent: bool) -> Self {
        let phone = Phone::start_with_app(app, demo::Options::default()).unwrap();
        let mut options = Options::new(Some(phone.address()), phone.package());
        if agent {
            options.agent = AgentChoice::On { jar: Ok(STAND_IN_JAR.into()), required: false };
        }
        // The phone is instant, so there is little to wait for.
        let timeouts = Timeouts { response: Duration::from_millis(20), ..Timeouts::default() };
        let bench = Self { phone, options, timeouts, cancel: CancellationToken::new() };
        bench.inflict(faults);
        bench
    }

    pub fn both(faults: &str) -> [Self; 2] {
        [false, true].map(|agent| Self::new(faults, agent))
    }

    pub fn inflict(&self, faults: &str) {
        faults.split_whitespace().for_each(|fault| self.phone.inflict(fault.parse().unwrap()));
    }

    pub fn shell(&self, line: &str) -> String {
        let mut socket = TcpStream::connect(self.phone.address()).unwrap();
        write!(socket, "0012host:transport-any{:04x}shell:{line}", line.len() + 6).unwrap();
        let mut answer = String::new();
        socket.read_to_string(&mut answer).unwrap();
        answer.trim_start_matches("OKAY").to_owned()
    }

    pub fn has_agent(&self) -> bool {
        self.shell("uiautomator dump /dev/null").contains("Killed")
    }

    pub fn try_connect(&self) -> Result<Android, DeviceError> {
        Android::connect_with(self.options.clone(), self.timeouts, self.cancel.clone())
    }

    pub fn launched(&self) -> Android {
        let mut device = self.try_connect().unwrap();
        device.launch(Launch::Restart).unwrap();
        device
    }

    pub fn explore(&self, events: u64) -> Explored {
        let folder = tempfile::tempdir().unwrap();
        let settings = Settings {
            strategy: Strategy::Forward,
            seed: 1,
            events: Some(events),
            seconds: None,
            depth: 5,
            reset: Reset::Clear,
            allow: Vec::new(),
            stabilize: true,
            reasoning: true,
            within: Vec::new(),
        };
        let (writer, (link, remote)) = (Writer::create(folder.path(), self.phone.package(), None).unwrap(), link());
        let (devices, reasoner, cancel) =
            (vec![engine::Assigned::of(self.try_connect().unwrap())], Box::new(Offline), self.cancel.clone());
        let engine = std::thread::spawn(|| {
            engine::run(Run { writer, devices, reasoner, settings, link, mode: None, pace: None, cancel })
        });
        remote.updates.iter().for_each(drop);
        let (session, ending) = engine.join().unwrap();
        let notes = session.entries().unwrap().into_iter().filter_map(|entry| match entry.record {
            Record::Note(note) if note.source == "device" => Some(format!("{}. {}", note.subject, note.text)),
            _ => None,
        });
        Explored { notes: notes.collect(), knowledge: session.knowledge, ending }
    }
}

impl Explored {
    pub fn titles(&self) -> Vec<&str> {
        let mut titles: Vec<&str> = self.knowledge.pages.iter().map(|page| page.title.as_str()).collect();
        titles.sort();
        titles
    }

    #[track_caller]
    pub fn found_everything(&self) -> &Self {
        assert!(matches!(self.ending, Ok(Ending::Exhausted | Ending::Events)), "{:?} {:?}", self.ending, self.notes);
        assert_eq!(self.titles(), PAGES, "{:?}", self.notes);
        self
    }

    #[track_caller]
    pub fn noted(&self, words: &str) -> &Self {
        assert!(self.notes.iter().any(|note| note.contains(words)), "no {words:?} in {:?}", self.notes);
        self
    }

    #[track_caller]
    pub fn failed_with(&self, words: &str) {
        assert!(self.ending.as_ref().is_err_and(|error| error.to_string().contains(words)), "{:?}", self.ending);
    }

    /// What each step did, and the key of the state that it led to.
    pub fn course(&self) -> Vec<String> {
        let steps = self.knowledge.steps.iter();
        steps.map(|step| format!("{:?} {}", step.action, self.knowledge.states[step.to].key)).collect()
    }
}

pub fn title(look: &Look) -> String {
    Screen::from_tree(&look.tree).title
}

#[track_caller]
pub fn find(device: &mut Android, label: &str) -> Node {
    let is_it = |node: &Node| node.text.starts_with(label) || node.hint == label;
    device.look().unwrap().tree.nodes.into_iter().rfind(is_it).unwrap_or_else(|| panic!("no {label:?} on the screen"))
}

#[track_caller]
pub fn tap(device: &mut Android, label: &str) {
    let point = find(device, label).bounds.centre();
    device.send(&Input::Tap(point)).unwrap();
}
