//! The app's process: its back stack, and what presses do to it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Draft, Frame, Request, Shown, Target, Task, World};
use crate::demo::app::methods::{self, Method};
use crate::demo::app::{Kind, Value, Window};
use crate::demo::clock::Moment;

/// What a touch on one of the app's views means.
#[derive(Clone, Debug)]
pub enum Press {
    Use(Target),
    Hold(Target),
    Pick(Target, String),
    Draft(Draft),
    /// Moves the pager or the sideways list with this id.
    Shift(String, i32),
    Tab(String),
    Overflow,
    Drawer,
    /// The toolbar's arrow, a dialog's Cancel, or a touch outside a dialog.
    Close,
}

pub struct Process {
    pub pid: u32,
    pub stack: Vec<Frame>,
    pub keyboard: bool,
    /// A message, and when it goes away.
    pub(super) snackbar: Option<(String, Moment)>,
    /// Whether the next edit replaces all of the focused field.
    pub(super) all_selected: bool,
    logged: BTreeSet<String>,
}

impl Process {
    pub fn start(world: &mut World, pid: u32) -> Self {
        let mut process = Self {
            pid,
            stack: Vec::new(),
            keyboard: false,
            snackbar: None,
            all_selected: false,
            logged: BTreeSet::new(),
        };
        process.cover(world, methods::on_start(&world.app));
        process
    }

    pub fn snackbar(&self, now: Moment) -> Option<&str> {
        self.snackbar.as_ref().filter(|(_, until)| now < *until).map(|(text, _)| text.as_str())
    }

    /// The topmost page that is no dialog, menu or drawer.
    pub fn screen(&self) -> Option<&Frame> {
        self.stack.iter().rfind(|frame| frame.page.window == Window::Screen)
    }

    pub fn press(&mut self, world: &mut World, press: Press) -> Option<Request> {
        match press {
            Press::Use(target) => self.use_item(world, target),
            Press::Hold(target) => self.run(world, Task::new(&target.item.on_long_press, &target.entry)),
            Press::Pick(target, option) => {
                let frame = self.stack.last_mut()?;
                frame.choosing = None;
                *frame.variable_mut(world, target.item.var.as_ref()?)? = Value::Text(option);
                self.handle(world, &target)
            }
            Press::Draft(draft) => {
                self.stack.last_mut()?.draft = draft;
                None
            }
            Press::Shift(id, to) => {
                self.stack.last_mut()?.shifts.insert(id, to);
                None
            }
            Press::Tab(page) => {
                self.stack.clear();
                self.snackbar = None;
                self.open(world, &page, "")
            }
            Press::Overflow => {
                let frame = self.stack.last()?;
                let (menu, subject) = (frame.page.menu.clone()?, frame.subject.clone());
                self.open(world, &menu, &subject)
            }
            Press::Drawer => {
                let drawer = self.stack.last()?.page.drawer.clone()?;
                self.open(world, &drawer, "")
            }
            Press::Close => {
                self.keyboard = false;
                self.back(world)
            }
        }
    }

    pub fn back(&mut self, world: &mut World) -> Option<Request> {
        if std::mem::take(&mut self.keyboard) || self.stack.last_mut()?.choosing.take().is_some() {
            return None;
        }
        self.snackbar = None;
        let left = self.stack.pop()?;
        if self.stack.is_empty() && left.page.id != world.app.start && welcome(world) != Some(&left.page.id) {
            return self.open(world, &world.app.start.clone(), "");
        }
        self.stack.is_empty().then_some(Request::Finish)
    }

    fn use_item(&mut self, world: &mut World, target: Target) -> Option<Request> {
        let frame = self.stack.last_mut()?;
        match target.item.kind {
            kind if kind.opens_chooser() => {
                frame.draft = Draft { value: frame.scope(world, &target.entry).text_of(&target.item), page: 0 };
                frame.choosing = Some(target);
                self.keyboard = false;
                return None;
            }
            Kind::Field => {
                frame.focus = Some(target);
                (self.keyboard, self.all_selected) = (true, false);
                return None;
            }
            _ => {}
        }
        match target.item.var.as_ref().and_then(|variable| frame.variable_mut(world, variable)) {
            Some(Value::Flag(on)) => *on = !*on,
            Some(Value::List(entries)) if entries.contains(&target.entry) => {
                entries.retain(|kept| *kept != target.entry)
            }
            Some(Value::List(entries)) => entries.push(target.entry.clone()),
            _ => {}
        }
        self.handle(world, &target)
    }

    /// Runs an item's listener. A dialog or menu closes after any item that is not an input.
    pub(super) fn handle(&mut self, world: &mut World, target: &Target) -> Option<Request> {
        let page = self.stack.last()?.page.clone();
        self.cover(world, [methods::on_use(&world.app, &page, &target.item)]);
        let task = Task::new(&target.item.steps, &target.entry);
        self.run(world, if target.item.var.is_none() { task.dismissing() } else { task })
    }

    pub fn open(&mut self, world: &mut World, id: &str, subject: &str) -> Option<Request> {
        let app = world.app.clone();
        let page = app.pages.get(welcome(world).filter(|_| id == app.start).map_or(id, String::as_str))?;
        self.keyboard = false;
        if page.drawer.is_some() {
            self.stack.clear();
        }
        self.stack.push(Frame {
            page: page.clone(),
            subject: subject.to_owned(),
            locals: page.locals.clone(),
            opened: world.now,
            slow: page.loads && world.rng.u32(..3) == 0,
            scroll: 0,
            focus: None,
            error: None,
            choosing: None,
            draft: Draft::default(),
            shifts: BTreeMap::new(),
        });
        world.tally.pages.insert(page.id.clone());
        self.cover(world, methods::on_open(&app, page));
        let request = self.run(world, Task::new(&page.on_open, subject));
        self.bind(world);
        let interruption = app.interruption.as_ref().filter(|noise| request.is_none() && noise.on.contains(&page.id));
        match interruption.filter(|noise| noise.dialog != id && world.rng.u32(..noise.one_in.get()) == 0) {
            Some(noise) => self.open(world, &noise.dialog, ""),
            None => request,
        }
    }

    /// Runs the methods that put the top page's conditional items on it.
    pub fn bind(&mut self, world: &mut World) {
        let Some(frame) = self.stack.last() else { return };
        let mut pending = frame.show(world, &frame.page.actions, &frame.subject);
        pending.extend(frame.show(world, &frame.page.items, &frame.subject));
        let mut ran = Vec::new();
        while let Some(shown) = pending.pop() {
            if let Shown::Item { target, children } = shown {
                ran.extend(methods::on_show(&world.app, &frame.page, &target.item));
                pending.extend(children);
            }
        }
        self.cover(world, ran);
    }

    /// Like AndroLog, logs each method once in a process.
    pub(super) fn cover(&mut self, world: &mut World, methods: impl IntoIterator<Item = Method>) {
        for signature in methods.into_iter().map(|method| method.signature()) {
            if self.logged.insert(signature.clone()) {
                world.log(self.pid, 'D', "ANDROLOG", &format!("METHOD={signature}"));
                world.tally.methods.insert(signature);
            }
        }
    }
}

/// The page that stands in for the first, while the app has yet to be introduced.
fn welcome(world: &World) -> Option<&String> {
    let welcome = world.app.welcome.as_ref()?;
    world.storage.variables.get(&welcome.until).is_some_and(|done| !done.is_set()).then_some(&welcome.page)
}
