//! Which pages and methods a user can reach, judged from the app's data.
//!
//! A variable keeps its first value until a reachable control writes it, and may hold anything after that.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::methods::{self, Method};
use super::{App, Condition, Item, Lookup, Name, Page, Step, Value, usage};

/// Whether guarded items are left alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    Holds,
    Lifted,
}

pub struct Reach<'a> {
    pub pages: BTreeSet<&'a str>,
    /// Signatures.
    pub methods: BTreeSet<String>,
    app: &'a App,
    guard: Guard,
    written: BTreeSet<&'a str>,
    pending: Vec<&'a Page>,
}

pub fn of(app: &App, guard: Guard) -> Reach<'_> {
    let (pages, methods, written, pending) = Default::default();
    let mut reach = Reach { pages, methods, app, guard, written, pending };
    reach.cover(methods::on_start(app));
    loop {
        let written = reach.written.len();
        reach.walk();
        if reach.written.len() == written {
            return reach;
        }
    }
}

impl<'a> Reach<'a> {
    fn walk(&mut self) {
        let app = self.app;
        self.pages.clear();
        let unasked = app.interruption.iter().map(|noise| &noise.dialog).chain(app.welcome.iter().map(|it| &it.page));
        app.tabs.iter().chain([&app.start]).chain(unasked).for_each(|id| self.open(id));
        while let Some(page) = self.pending.pop() {
            self.cover(methods::on_open(app, page));
            page.menu.iter().chain(&page.drawer).for_each(|id| self.open(id));
            self.run(&page.on_open);
            self.show(page, &page.actions);
            self.show(page, &page.items);
        }
    }

    fn open(&mut self, id: &'a str) {
        if self.pages.insert(id) {
            self.pending.extend(self.app.pages.get(id).map(Arc::as_ref));
        }
    }

    fn show(&mut self, page: &'a Page, items: &'a [Arc<Item>]) {
        for item in items {
            let stays_empty = item.each.iter().any(|list| self.fixed(list).is_some_and(|value| !value.is_set()));
            if stays_empty || !self.may_hold(&item.visible) {
                continue;
            }
            self.cover(methods::on_show(self.app, page, item));
            self.show(page, &item.items);
            if self.may_hold(&item.enabled) && !(item.guarded && self.guard == Guard::Holds) {
                self.cover(item.is_interactive().then(|| methods::on_use(self.app, page, item)));
                self.written.extend(item.var.as_deref());
                self.run(&item.steps);
                self.run(&item.on_long_press);
            }
        }
    }

    fn run(&mut self, steps: &'a [Step]) {
        for step in steps {
            if self.may_hold(&step.only_if) {
                self.cover(step.run.iter().flat_map(|group| group.methods(self.app)));
                self.written.extend(usage::step_writes(step));
                step.open.iter().for_each(|id| self.open(id));
            }
        }
    }

    fn cover(&mut self, methods: impl IntoIterator<Item = Method>) {
        self.methods.extend(methods.into_iter().map(|method| method.signature()));
    }

    /// The value of a persistent variable that nothing has written.
    fn fixed(&self, variable: &str) -> Option<&Value> {
        self.app.vars.get(variable).filter(|_| !self.written.contains(variable))
    }

    fn may_hold(&self, condition: &Option<Condition>) -> bool {
        condition.as_ref().is_none_or(|condition| self.may_be(condition, true))
    }

    fn may_be(&self, condition: &Condition, wanted: bool) -> bool {
        match (condition, wanted) {
            (Condition::Not(inner), _) => self.may_be(inner, !wanted),
            (Condition::All(parts), true) | (Condition::Any(parts), false) => {
                parts.iter().all(|part| self.may_be(part, wanted))
            }
            (Condition::All(parts) | Condition::Any(parts), _) => parts.iter().any(|part| self.may_be(part, wanted)),
            (term, _) => {
                let varies = |name: &&Name| name.field.is_some() || self.fixed(&name.variable).is_none();
                term.names().iter().any(varies) || term.holds(self) == wanted
            }
        }
    }
}

impl Lookup for Reach<'_> {
    fn value(&self, name: &Name) -> Value {
        self.fixed(&name.variable).cloned().unwrap_or(Value::Flag(false))
    }
}
