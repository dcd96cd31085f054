//! Which variables a page reads and writes.

use super::spec::Assigned;
use super::{Condition, Item, Name, Page, Step, Template};

/// Every name in the page's texts and conditions.
pub fn names(page: &Page) -> Vec<&Name> {
    let mut templates: Vec<&Template> = vec![&page.title];
    let mut conditions: Vec<&Condition> = Vec::new();
    for item in page.all_items() {
        templates.push(&item.label);
        templates.extend([&item.label_on, &item.summary, &item.empty].into_iter().flatten());
        conditions.extend([&item.visible, &item.enabled].into_iter().flatten());
    }
    for step in page.all_steps() {
        templates.extend([&step.refuse, &step.say, &step.with].into_iter().flatten());
        templates.extend(step.add.values().chain(step.remove.values()));
        templates.extend(step.set.values().filter_map(|assigned| match assigned {
            Assigned::Text(template) => Some(template),
            Assigned::Flag(_) => None,
        }));
        conditions.extend(&step.only_if);
    }
    templates.into_iter().flat_map(Template::names).chain(conditions.into_iter().flat_map(Condition::names)).collect()
}

pub fn reads(page: &Page) -> Vec<&str> {
    let bound = page.all_items().into_iter().flat_map(|item| item.var.iter().chain(&item.each));
    names(page).into_iter().map(|name| &name.variable).chain(bound).map(String::as_str).collect()
}

pub fn step_writes(step: &Step) -> impl Iterator<Item = &str> {
    step.add.keys().chain(step.remove.keys()).chain(step.set.keys()).chain(&step.reset).map(String::as_str)
}

pub fn writes(item: &Item, variable: &str) -> bool {
    item.var.as_deref() == Some(variable) || item.all_steps().flat_map(step_writes).any(|name| name == variable)
}

/// Like [`writes`], but leaves out items that only take a value away.
pub fn establishes(item: &Item, variable: &str) -> bool {
    item.var.as_deref() == Some(variable)
        || item.all_steps().any(|step| step.add.contains_key(variable) || step.set.contains_key(variable))
}
