//! One open page, and what it shows.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::World;
use crate::demo::app::{Item, Kind, Lookup, Name, Page, Style, Value, Variables};
use crate::demo::clock::Moment;

pub struct Frame {
    pub page: Arc<Page>,
    /// What the page is about: the video, the channel.
    pub subject: String,
    pub locals: Variables,
    pub opened: Moment,
    /// Whether it shows a spinner at the moment it opens.
    pub slow: bool,
    /// Pixels scrolled. Layout bounds it, since the content may have shrunk.
    pub scroll: i32,
    pub focus: Option<Target>,
    /// A field's variable, and the message under it.
    pub error: Option<(String, String)>,
    /// The choice whose dialog is open.
    pub choosing: Option<Target>,
    pub draft: Draft,
    /// By item: the slide that a pager shows, or the pixels that a sideways list is scrolled.
    pub shifts: BTreeMap<String, i32>,
}

/// What an open picker shows, until it is accepted.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub value: String,
    /// The months that a calendar has been turned by, or 1 while a clock shows minutes.
    pub page: i32,
}

/// An item, and the list entry that it stands for.
#[derive(Clone, Debug)]
pub struct Target {
    pub item: Arc<Item>,
    pub entry: String,
}

pub enum Shown {
    Item {
        target: Target,
        children: Vec<Shown>,
    },
    /// The note in place of an empty list.
    Empty(String),
}

impl Frame {
    pub fn scope<'a>(&'a self, world: &'a World, entry: &'a str) -> Scope<'a> {
        Scope { world, frame: self, entry }
    }

    pub fn variable_mut<'a>(&'a mut self, world: &'a mut World, name: &str) -> Option<&'a mut Value> {
        self.locals.get_mut(name).or_else(|| world.storage.variables.get_mut(name))
    }

    /// Which of its slides a pager shows.
    pub fn slide(&self, world: &World, pager: &Item) -> usize {
        let chosen = self.scope(world, "").text_of(pager);
        let named = pager.items.iter().position(|slide| pager.var.is_some() && slide.label.source() == chosen);
        named.unwrap_or_else(|| self.shifts.get(&pager.id).map_or(0, |index| index.unsigned_abs() as usize))
    }

    /// The items that are present now, with lists spelled out.
    pub fn show(&self, world: &World, items: &[Arc<Item>], entry: &str) -> Vec<Shown> {
        let mut shown = Vec::new();
        for item in items {
            let outer = self.scope(world, entry);
            let entries = item.each.as_ref().map_or(vec![entry.to_owned()], |list| outer.get(list).entries().to_vec());
            let before = shown.len();
            for entry in entries {
                let scope = self.scope(world, &entry);
                if item.visible.as_ref().is_some_and(|condition| !condition.holds(&scope)) {
                    continue;
                }
                let slide = || self.slide(world, item);
                let children = match item.kind {
                    Kind::Expander if !scope.is_on(item) => Vec::new(),
                    Kind::Pager if item.style == Style::Endless => {
                        self.show(world, &item.items, &(slide() + 1).to_string())
                    }
                    Kind::Pager => self.show(world, item.items.get(slide()..=slide()).unwrap_or_default(), &entry),
                    _ => self.show(world, &item.items, &entry),
                };
                shown.push(Shown::Item { target: Target { item: item.clone(), entry }, children });
            }
            if shown.len() == before {
                shown.extend(item.empty.as_ref().map(|note| Shown::Empty(note.fill(&outer))));
            }
        }
        shown
    }
}

pub struct Scope<'a> {
    world: &'a World,
    frame: &'a Frame,
    entry: &'a str,
}

impl Scope<'_> {
    pub fn get(&self, variable: &str) -> Value {
        match variable {
            "item" => Value::Text(self.entry.to_owned()),
            "subject" => Value::Text(self.frame.subject.clone()),
            "elapsed" => {
                let seconds = (self.world.now.0 - self.frame.opened.0) / 1000;
                Value::Text(format!("{}:{:02}", seconds / 60, seconds % 60))
            }
            _ => {
                let value = self.frame.locals.get(variable).or_else(|| self.world.storage.variables.get(variable));
                value.cloned().unwrap_or(Value::Flag(false))
            }
        }
    }

    /// The text in a field, or the chosen option.
    pub fn text_of(&self, item: &Item) -> String {
        item.var.as_ref().map(|variable| self.get(variable).text()).unwrap_or_default()
    }

    /// A toggle on a list is on while the list has its entry.
    pub fn is_on(&self, item: &Item) -> bool {
        item.var.as_ref().is_some_and(|variable| match self.get(variable) {
            list @ Value::List(_) => list.has(self.entry),
            other => other.is_set(),
        })
    }

    pub fn is_enabled(&self, item: &Item) -> bool {
        item.enabled.as_ref().is_none_or(|condition| condition.holds(self))
    }

    pub fn label(&self, item: &Item) -> String {
        item.label_on.as_ref().filter(|_| self.is_on(item)).unwrap_or(&item.label).fill(self)
    }
}

impl Lookup for Scope<'_> {
    fn value(&self, name: &Name) -> Value {
        let value = self.get(&name.variable);
        match name.field.as_deref() {
            None => value,
            Some("count") => Value::Text(value.entries().len().to_string()),
            Some(field) => {
                let record = self.world.app.records.get(&value.text());
                Value::Text(record.and_then(|record| record.get(field)).cloned().unwrap_or_default())
            }
        }
    }
}
