//! What is really so on the phone. For tests and benchmarks: an explorer must never see it.

use std::collections::BTreeSet;

use super::app::{App, Condition, Item, Lookup, Name, Page, Planted, Value, Window, methods, usage};
use super::runtime::Tally;

#[derive(Clone, Debug, PartialEq)]
pub struct Truth {
    /// Taps, swipes, texts, key commands and launches received.
    pub events: u64,
    pub methods_covered: usize,
    pub methods_total: usize,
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
    /// Any of these has the effect: `on`, `off`, options of a choice, or `filled` for a text or a list.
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
    pub(super) fn of(app: &App, tally: &Tally) -> Self {
        let activities = |visited_only: bool| {
            let screens = app.pages.values().filter(|page| page.window == Window::Screen);
            let counted = screens.filter(|page| !visited_only || tally.pages.contains(&page.id));
            Vec::from_iter(counted.map(|page| app.activity(page)).collect::<BTreeSet<_>>())
        };
        Self {
            events: tally.events,
            methods_covered: tally.methods.len(),
            methods_total: methods::all(app).len(),
            activities: activities(false),
            activities_visited: activities(true),
            pages_total: app.pages.len(),
            pages_visited: tally.pages.len(),
            crashes: tally.crashes,
            dependencies: app.planted.iter().filter_map(|planted| dependency(app, planted)).collect(),
            links: links(app),
        }
    }
}

/// A scope in which every name has one value.
struct Everything(Value);

impl Lookup for Everything {
    fn value(&self, _: &Name) -> Value {
        self.0.clone()
    }
}

fn place(app: &App, page: &Page) -> Place {
    let titles = match page.subjects.as_ref().and_then(|list| app.vars.get(list)) {
        Some(list) => {
            list.entries().iter().map(|entry| page.title.fill(&Everything(Value::Text(entry.clone())))).collect()
        }
        None if page.title.names().next().is_some() || page.title.source().is_empty() => Vec::new(),
        None => vec![page.title.source().to_owned()],
    };
    Place { id: page.id.clone(), titles }
}

fn controls(app: &App) -> impl Iterator<Item = (&Page, &Item)> {
    app.pages.values().flat_map(|page| page.all_items().into_iter().map(move |item| (page.as_ref(), item)))
}

fn dependency(app: &App, planted: &Planted) -> Option<Dependency> {
    Some(Dependency {
        name: planted.name.clone(),
        kind: planted.kind.clone(),
        causes: planted.causes.iter().filter_map(|condition| cause(app, condition, &planted.page)).collect(),
        effect: Effect { page: place(app, app.pages.get(&planted.page)?), label: planted.label.clone() },
    })
}

fn cause(app: &App, condition: &Condition, target: &str) -> Option<Cause> {
    let variable = &condition.names().first()?.variable;
    let (page, item) = controls(app).find(|(page, item)| page.id != target && usage::establishes(item, variable))?;
    let candidates = match app.vars.get(variable)? {
        Value::Flag(_) => vec![Value::Flag(true), Value::Flag(false)],
        _ if !item.options.is_empty() => item.options.iter().cloned().map(Value::Text).collect(),
        _ => vec![Value::Text("filled".to_owned())],
    };
    let effective = candidates.into_iter().filter(|value| condition.holds(&Everything(value.clone())));
    Some(Cause {
        label: item.label.source().to_owned(),
        page: place(app, page),
        values: effective.map(|value| value.text()).collect(),
    })
}

fn links(app: &App) -> Vec<Link> {
    let mut links = Vec::new();
    for target in app.pages.values() {
        let read: BTreeSet<_> = usage::reads(target).into_iter().filter(|name| app.vars.contains_key(*name)).collect();
        for (page, item) in controls(app) {
            if page.id != target.id && read.iter().any(|variable| usage::writes(item, variable)) {
                links.push(Link {
                    label: item.label.source().to_owned(),
                    from: place(app, page),
                    to: place(app, target),
                });
            }
        }
    }
    links
}
