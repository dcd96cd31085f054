//! A device whose app is two functions over a set of flags.

use std::collections::{BTreeMap, BTreeSet};

use epiweave::device::{Device, DeviceError, DeviceInfo, Front, Input, Launch, Look, Signals};
use epiweave::model::{Knowledge, Reset, Status, Strategy};
use epiweave::screen::{Bounds, Node, Tree};

use crate::tester::{Tester, settings};

#[derive(Clone)]
pub enum Item {
    Text(String),
    /// Opens the page of its own name.
    Link(&'static str),
    /// Sets the flag of its own name.
    Button(&'static str),
    Switch(&'static str),
    /// It reports what was typed, even if it is named Password.
    Field(&'static str),
}

pub fn text(text: impl ToString) -> Item {
    Item::Text(text.to_string())
}

#[derive(Default)]
pub struct App {
    pub flags: BTreeSet<&'static str>,
    /// These outlive a wipe, as a server's state does.
    pub wipes: u32,
    pub looks: u32,
    pub opened: u32,
    pub typed: BTreeMap<&'static str, String>,
    focus: &'static str,
    stack: Vec<&'static str>,
    logged: BTreeSet<String>,
    unread: Vec<String>,
}

impl App {
    pub fn has(&self, flag: &str) -> bool {
        self.flags.contains(flag)
    }

    pub fn run(&mut self, method: &str) {
        if self.logged.insert(method.to_owned()) {
            self.unread.push(method.to_owned());
        }
    }
}

pub struct Toy {
    app: App,
    info: DeviceInfo,
    page: fn(&App, &str) -> Vec<Item>,
    on_open: fn(&mut App, &str),
}

fn row(index: usize) -> Bounds {
    let top = 300 + 120 * index as i32;
    [0, top, 1000, top + 110].into()
}

impl Toy {
    pub fn new(page: fn(&App, &str) -> Vec<Item>) -> Self {
        let (id, name) = ("toy".to_owned(), "Toy".to_owned());
        let info = DeviceInfo { id, name, app_version: None, size: (1000, 2000), restart_keeps_data: true };
        Self { app: App::default(), info, page, on_open: |_, _| () }
    }

    pub fn with_flags(mut self, flags: &[&'static str]) -> Self {
        self.app.flags.extend(flags);
        self
    }

    pub fn on_open(self, on_open: fn(&mut App, &str)) -> Self {
        Self { on_open, ..self }
    }

    fn items(&self) -> Vec<Item> {
        self.app.stack.last().map_or_else(Vec::new, |page| (self.page)(&self.app, page))
    }

    fn open(&mut self, page: &'static str) {
        self.app.stack.push(page);
        self.app.opened += 1;
        self.app.run(&format!("open {page}"));
        (self.on_open)(&mut self.app, page);
    }

    pub fn explore(self, strategy: Strategy, reset: Reset, events: u64) -> Knowledge {
        Tester::start(self, settings(strategy, reset, events), None).join()
    }
}

impl Device for Toy {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn launch(&mut self, how: Launch) -> Result<(), DeviceError> {
        if how == Launch::Wipe {
            self.app.flags.clear();
            self.app.typed.clear();
            self.app.wipes += 1;
        }
        self.app.stack.clear();
        self.app.logged.clear();
        self.open("Home");
        Ok(())
    }

    fn send(&mut self, input: &Input) -> Result<(), DeviceError> {
        let Input::Tap(point) = input else {
            match input {
                Input::Text(text) => self.app.typed.entry(self.app.focus).or_default().push_str(text),
                Input::Erase(_) => drop(self.app.typed.remove(self.app.focus)),
                _ => drop(self.app.stack.pop()),
            }
            return Ok(());
        };
        match self.items().into_iter().enumerate().find(|(index, _)| row(*index).contains(*point)).map(|it| it.1) {
            Some(Item::Link(page)) => self.open(page),
            Some(Item::Field(name)) => self.app.focus = name,
            Some(Item::Switch(flag)) if self.app.has(flag) => drop(self.app.flags.remove(flag)),
            Some(Item::Switch(flag) | Item::Button(flag)) => {
                self.app.flags.insert(flag);
                self.app.run(flag);
            }
            _ => {}
        }
        Ok(())
    }

    fn look(&mut self) -> Result<Look, DeviceError> {
        self.app.looks += 1;
        let node = |class: &str, text: &str, bounds: Bounds| Node {
            depth: 1,
            class: class.into(),
            text: text.into(),
            bounds,
            ..Node::default()
        };
        let page = self.app.stack.last().copied().unwrap_or_default();
        let mut nodes = vec![
            Node { depth: 0, ..node("FrameLayout", "", [0, 0, 1000, 2000].into()) },
            node("TextView", page, [0, 60, 600, 180].into()),
        ];
        nodes.extend(self.items().iter().enumerate().map(|(index, item)| match item {
            Item::Text(text) => node("TextView", text, row(index)),
            Item::Link(label) | Item::Button(label) => Node { clickable: true, ..node("Button", label, row(index)) },
            Item::Field(name) => Node {
                clickable: true,
                editable: true,
                password: *name == "Password",
                id: format!("toy:id/{name}"),
                hint: name.to_string(),
                ..node("EditText", self.app.typed.get(name).map_or("", String::as_str), row(index))
            },
            Item::Switch(flag) => Node {
                clickable: true,
                checkable: true,
                checked: self.app.has(flag),
                ..node("Switch", flag, row(index))
            },
        }));
        let front = if page.is_empty() { Front::Elsewhere } else { Front::App };
        Ok(Look { tree: Tree { nodes }, location: format!("toy.{page}"), owner: "toy".into(), front, keyboard: false })
    }

    fn signals(&mut self) -> Result<Signals, DeviceError> {
        Ok(Signals { methods: std::mem::take(&mut self.app.unread), crashes: Vec::new() })
    }

    fn screenshot(&mut self) -> Result<Vec<u8>, DeviceError> {
        Err(DeviceError::Unreadable("no pictures".into()))
    }
}

/// Each confirmed dependency as `A+B>Page`, sorted.
pub fn confirmed(knowledge: &Knowledge) -> BTreeSet<String> {
    let confirmed = knowledge.dependencies.iter().filter(|it| it.status == Status::Confirmed);
    confirmed
        .map(|dependency| {
            let causes: BTreeSet<&str> =
                dependency.causes.iter().map(|cause| knowledge.mses[cause.mse].label.as_str()).collect();
            format!("{}>{}", Vec::from_iter(causes).join("+"), knowledge.place_name(dependency.effect.state))
        })
        .collect()
}
