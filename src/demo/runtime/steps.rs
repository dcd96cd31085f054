//! Carries out the steps of an item or a page.

use std::collections::VecDeque;

use super::{Frame, Process, World};
use crate::demo::app::methods::Method;
use crate::demo::app::{Crash, OtherApp, Permission, Step, Value, Window};

const SNACKBAR_MILLISECONDS: u64 = 2750;

/// Steps yet to run. A permission dialog suspends them.
pub struct Task {
    steps: VecDeque<Step>,
    entry: String,
    dismisses: bool,
}

impl Task {
    pub fn new(steps: &[Step], entry: &str) -> Self {
        Self { steps: steps.iter().cloned().collect(), entry: entry.to_owned(), dismisses: false }
    }

    /// Closes the dialog or menu that it runs in, unless a step refuses.
    pub fn dismissing(self) -> Self {
        Self { dismisses: true, ..self }
    }
}

/// What only the system can do for the app.
pub enum Request {
    Permission(Permission, Task),
    Launch(OtherApp),
    /// With the methods on the stack, outermost first.
    Crash(Crash, Vec<Method>),
    Finish,
}

impl Process {
    pub fn run(&mut self, world: &mut World, mut task: Task) -> Option<Request> {
        while let Some(step) = task.steps.pop_front() {
            let scope = self.stack.last()?.scope(world, &task.entry);
            if step.only_if.as_ref().is_some_and(|condition| !condition.holds(&scope)) {
                continue;
            }
            if let Some(permission) = step.permission.clone().filter(|it| !world.storage.granted.contains(&it.name)) {
                task.steps.push_front(step);
                return Some(Request::Permission(permission, task));
            }
            let [refusal, message, subject] =
                [&step.refuse, &step.say, &step.with].map(|text| text.as_ref().map(|text| text.fill(&scope)));
            let methods = step.run.as_ref().map(|group| group.methods(&world.app)).unwrap_or_default();
            self.cover(world, methods.clone());
            if let Some(crash) = step.crash {
                return Some(Request::Crash(crash, methods));
            }
            if let Some(refusal) = refusal {
                match step.at {
                    Some(field) => self.stack.last_mut()?.error = Some((field, refusal)),
                    None => self.say(world, refusal),
                }
                return None;
            }
            write(world, self.stack.last_mut()?, &step, &task.entry);
            let navigates = step.close || step.open.is_some() || step.launch.is_some();
            if navigates || message.is_some() {
                self.snackbar = None;
            }
            if let Some(message) = message {
                self.say(world, message);
            }
            if navigates {
                return self.navigate(world, step, &subject.unwrap_or(task.entry));
            }
        }
        if task.dismisses {
            self.dismiss();
        }
        None
    }

    fn say(&mut self, world: &World, message: String) {
        self.snackbar = Some((message, world.now.plus(SNACKBAR_MILLISECONDS)));
    }

    fn dismiss(&mut self) {
        if self.stack.pop_if(|frame| frame.page.window != Window::Screen).is_some() {
            self.keyboard = false;
        }
    }

    fn navigate(&mut self, world: &mut World, step: Step, subject: &str) -> Option<Request> {
        self.dismiss();
        self.keyboard = false;
        if step.close {
            self.stack.pop();
        }
        match (step.open, step.launch) {
            (Some(page), _) => self.open(world, &page, subject),
            (None, Some(other)) => Some(Request::Launch(other)),
            (None, None) => self.stack.is_empty().then_some(Request::Finish),
        }
    }
}

fn write(world: &mut World, frame: &mut Frame, step: &Step, entry: &str) {
    let scope = frame.scope(world, entry);
    let mut changes = Vec::new();
    for (list, text) in step.add.iter().chain(&step.remove) {
        let (mut entries, text) = (scope.get(list).entries().to_vec(), text.fill(&scope));
        entries.retain(|kept| *kept != text);
        if step.add.contains_key(list) {
            entries.insert(0, text);
        }
        changes.push((list, Value::List(entries)));
    }
    changes.extend(step.set.iter().map(|(name, assigned)| (name, assigned.value(&scope))));
    for name in &step.reset {
        changes.extend(frame.page.locals.get(name).or(world.app.vars.get(name)).map(|first| (name, first.clone())));
    }
    for (name, value) in changes {
        if let Some(slot) = frame.variable_mut(world, name) {
            *slot = value;
        }
    }
}
