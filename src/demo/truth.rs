//! What is really so on the phone. For tests and benchmarks: an explorer must never see it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::app::reach::{self, Guard};
use super::app::usage::Control;
use super::app::{App, Condition, Goal, Kind, Lookup, Name, Page, Planted, Value, Window, methods, usage};
use super::runtime::{Tally, World};
use super::wiring::Wiring;

#[derive(Clone, Debug, PartialEq)]
pub struct Truth {
    /// Taps, swipes, texts, key commands and launches received.
    pub events: u64,
    pub methods_covered: usize,
    pub methods_total: usize,
    /// Those of the total that only paying and account actions reach.
    pub methods_guarded: usize,
    /// Full class names.
    pub activities: Vec<String>,
    pub activities_visited: Vec<String>,
    /// Screens, dialogs and menus.
    pub pages_total: usize,
    pub pages_visited: usize,
    pub crashes: u64,
    pub dependencies: Vec<Dependency>,
    /// Every control that writes what another page reads, planted or not. A finding is false unless it is
    /// one of these, follows a chain of them, or names a condition for the control's write.
    pub links: Vec<Link>,
    pub(super) wiring: Arc<Wiring>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dependency {
    pub name: String,
    pub kind: String,
    /// All are needed together.
    pub causes: Vec<Cause>,
    pub effect: Effect,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub label: String,
    pub page: Place,
    /// Any of these has the effect: `on`, `off`, options of a choice, or `filled` for a text, a list, a date or a time.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub page: Place,
    /// The widget that appears or starts to work, if it has a fixed label.
    pub label: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub label: String,
    pub from: Place,
    pub to: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// The page's name in the app's data.
    pub id: String,
    /// The headings it can have: several for a page such as a channel's, none for a menu or a name that users type.
    pub titles: Vec<String>,
}

impl Truth {
    pub(super) fn of(app: &App) -> Self {
        let writers = usage::controls_by_variable(app);
        let unguarded = reach::of(app, Guard::Holds).methods;
        Self {
            events: 0,
            methods_covered: 0,
            methods_total: methods::all(app).len(),
            methods_guarded: reach::of(app, Guard::Lifted).methods.difference(&unguarded).count(),
            activities: activities(app, app.pages.keys()),
            activities_visited: Vec::new(),
            pages_total: app.pages.len(),
            pages_visited: 0,
            crashes: 0,
            dependencies: app.planted.iter().filter_map(|planted| dependency(app, planted, &writers)).collect(),
            links: links(app, &writers),
            wiring: Arc::new(Wiring::of(app)),
        }
    }

    pub(super) fn after(&self, app: &App, tally: &Tally) -> Self {
        Self {
            events: tally.events,
            methods_covered: tally.methods.len(),
            activities_visited: activities(app, tally.pages.iter()),
            pages_visited: tally.pages.len(),
            crashes: tally.crashes,
            ..self.clone()
        }
    }
}

impl Lookup for World {
    fn value(&self, name: &Name) -> Value {
        self.storage.variables.get(&name.variable).cloned().unwrap_or(Value::Flag(false))
    }
}

pub(super) fn has_reached(world: &World, goal: &Goal) -> bool {
    goal.holds.as_ref().is_none_or(|condition| condition.holds(world))
        && goal.saw.as_ref().is_none_or(|page| world.tally.pages.contains(page))
        && goal.ran.as_ref().is_none_or(|part| world.tally.methods.iter().any(|method| method.contains(part)))
}

fn activities<'a>(app: &App, pages: impl Iterator<Item = &'a String>) -> Vec<String> {
    let screens = pages.filter_map(|id| app.pages.get(id)).filter(|page| page.window == Window::Screen);
    Vec::from_iter(screens.map(|page| app.activity(page)).collect::<BTreeSet<_>>())
}

type Writers<'a> = BTreeMap<&'a str, Vec<Control<'a>>>;

/// A scope in which every name has one value.
struct Everything(Value);

impl Lookup for Everything {
    fn value(&self, _: &Name) -> Value {
        self.0.clone()
    }
}

pub(super) fn place(app: &App, page: &Page) -> Place {
    let titles = match page.subjects.as_ref().and_then(|list| app.vars.get(list)) {
        Some(list) => {
            list.entries().iter().map(|entry| page.title.fill(&Everything(Value::Text(entry.clone())))).collect()
        }
        None if page.title.names().next().is_some() || page.title.source().is_empty() => Vec::new(),
        None => vec![page.title.source().to_owned()],
    };
    Place { id: page.id.clone(), titles }
}

fn dependency(app: &App, planted: &Planted, writers: &Writers) -> Option<Dependency> {
    Some(Dependency {
        name: planted.name.clone(),
        kind: planted.kind.clone(),
        causes: planted.causes.iter().filter_map(|condition| cause(app, condition, &planted.page, writers)).collect(),
        effect: Effect { page: place(app, app.pages.get(&planted.page)?), label: planted.label.clone() },
    })
}

fn cause(app: &App, condition: &Condition, target: &str, writers: &Writers) -> Option<Cause> {
    let variable = &condition.names().first()?.variable;
    let (page, item) = writers
        .get(variable.as_str())?
        .iter()
        .find(|(page, item)| page.id != target && usage::establishes(item, variable))?;
    let candidates = match app.vars.get(variable)? {
        Value::Flag(_) => vec![Value::Flag(true), Value::Flag(false)],
        _ if !item.values().is_empty() => item.values().into_iter().map(Value::Text).collect(),
        _ => vec![Value::Text("filled".to_owned())],
    };
    let is_moment = matches!(item.kind, Kind::Date | Kind::Time);
    let effective = candidates.into_iter().filter(|value| is_moment || condition.holds(&Everything(value.clone())));
    Some(Cause {
        label: item.label.source().to_owned(),
        page: place(app, page),
        values: effective.map(|value| value.text()).collect(),
    })
}

fn links(app: &App, writers: &Writers) -> Vec<Link> {
    let mut links = Vec::new();
    for target in app.pages.values() {
        let read: BTreeSet<_> = usage::reads(target).into_iter().collect();
        let controls = read.into_iter().filter_map(|variable| writers.get(variable)).flatten();
        let mut linked = BTreeSet::new();
        for (page, item) in controls.filter(|(page, item)| page.id != target.id && linked.insert((&page.id, &item.id)))
        {
            links.push(Link { label: item.label.source().to_owned(), from: place(app, page), to: place(app, target) });
        }
    }
    links
}
