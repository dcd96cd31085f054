//! Which variables a page reads and writes.

use std::collections::{BTreeMap, BTreeSet};

use super::spec::Assigned;
use super::{App, Condition, Item, Name, Page, Step, Template};

/// An item, and the page that it is on.
pub type Control<'a> = (&'a Page, &'a Item);

/// Every name in the page's texts and conditions.
pub fn names(page: &Page) -> Vec<&Name> {
    let mut names: Vec<_> = page.title.names().chain(page.web.iter().flat_map(|web| web.names())).collect();
    for item in page.all_items() {
        let texts = [&item.label_on, &item.summary, &item.empty].into_iter().flatten().chain([&item.label]);
        names.extend(texts.flat_map(Template::names).chain(gates(item)));
    }
    names.extend(page.all_steps().flat_map(step_names));
    names
}

/// The names that decide whether an item is shown and works.
pub fn gates(item: &Item) -> impl Iterator<Item = &Name> {
    [&item.visible, &item.enabled].into_iter().flatten().flat_map(Condition::names)
}

pub fn step_names(step: &Step) -> impl Iterator<Item = &Name> {
    let assigned = step.set.values().filter_map(|assigned| match assigned {
        Assigned::Text(template) => Some(template),
        Assigned::Flag(_) => None,
    });
    let texts = [&step.refuse, &step.say, &step.with].into_iter().flatten();
    let texts = texts.chain(step.add.values()).chain(step.remove.values()).chain(assigned);
    texts.flat_map(Template::names).chain(step.only_if.iter().flat_map(Condition::names))
}

pub fn reads(page: &Page) -> Vec<&str> {
    let bound = page.all_items().into_iter().flat_map(|item| item.var.iter().chain(&item.each));
    names(page).into_iter().map(|name| &name.variable).chain(bound).map(String::as_str).collect()
}

pub fn step_writes(step: &Step) -> impl Iterator<Item = &str> {
    step.add.keys().chain(step.remove.keys()).chain(step.set.keys()).chain(&step.reset).map(String::as_str)
}

pub fn writes(item: &Item) -> BTreeSet<&str> {
    item.var.as_deref().into_iter().chain(item.all_steps().flat_map(step_writes)).collect()
}

/// The controls that write each persistent variable.
pub fn controls_by_variable(app: &App) -> BTreeMap<&str, Vec<Control<'_>>> {
    let mut writers = BTreeMap::<_, Vec<_>>::new();
    for page in app.pages.values() {
        for item in page.all_items() {
            for variable in writes(item).into_iter().filter(|name| app.vars.contains_key(*name)) {
                writers.entry(variable).or_default().push((page.as_ref(), item));
            }
        }
    }
    writers
}

/// Whether the item writes the variable, other than by only taking a value away.
pub fn establishes(item: &Item, variable: &str) -> bool {
    item.var.as_deref() == Some(variable)
        || item.all_steps().any(|step| step.add.contains_key(variable) || step.set.contains_key(variable))
}
