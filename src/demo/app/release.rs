//! An app's next release, as a list of changes to its data, and the goals of its sample cases.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Table, Value};

use super::Condition;

const BUILT_IN: &[(&str, &str, &str)] = &[
    ("media", include_str!("../releases/media.toml"), include_str!("../../../sample_cases/media.txt")),
    ("shop", include_str!("../releases/shop.toml"), include_str!("../../../sample_cases/shop.txt")),
    ("notes", include_str!("../releases/notes.toml"), include_str!("../../../sample_cases/notes.txt")),
    ("reise", include_str!("../releases/reise.toml"), include_str!("../../../sample_cases/reise.txt")),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Release {
    version: String,
    tabs: Option<Vec<String>>,
    titles: BTreeMap<String, String>,
    /// The pages whose rows are in the opposite order.
    reversed: Vec<String>,
    changes: Vec<Change>,
    /// One for each line of the app's sample cases.
    pub goals: Vec<Goal>,
    #[serde(skip)]
    pub cases: &'static str,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    page: String,
    label: String,
    /// Keys of the item that take new values.
    #[serde(default)]
    set: Table,
    /// A page, and its `items` or its `actions`.
    to: Option<(String, String)>,
    #[serde(default)]
    removed: bool,
}

/// What is so on the phone once a case has done what it says. All that is given must hold.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    pub(crate) holds: Option<Condition>,
    /// A page that was opened.
    pub(crate) saw: Option<String>,
    /// Part of the signature of a method that ran.
    pub(crate) ran: Option<String>,
    /// The next release has removed or broken the feature.
    #[serde(default)]
    pub lost: bool,
}

impl Release {
    pub fn of(app: &str) -> Option<Self> {
        let (_, source, cases) = BUILT_IN.iter().find(|(name, ..)| *name == app)?;
        Some(Self { cases, ..toml::from_str(source).expect("the compiled-in releases are valid") })
    }

    /// The data of the release, from that of the one before.
    pub fn apply(&self, source: &str) -> Result<String, String> {
        let mut app: Table = toml::from_str(source).map_err(|error| error.to_string())?;
        app.remove("planted");
        app.insert("version".into(), self.version.clone().into());
        app.extend(self.tabs.clone().map(|tabs| ("tabs".into(), tabs.into())));
        for change in &self.changes {
            let own = page(&mut app, &change.page)?;
            let missing = || format!("{} has no item labelled {:?}", change.page, change.label);
            let Some(destination) = change.to.as_ref().map(Some).or(change.removed.then_some(None)) else {
                edit(own, &change.label, &mut |items, index| set(&mut items[index], &change.set))
                    .ok_or_else(missing)?;
                continue;
            };
            let mut item = edit(own, &change.label, &mut |items, index| items.remove(index)).ok_or_else(missing)?;
            set(&mut item, &change.set);
            if let Some((name, list)) = destination {
                let list = page(&mut app, name)?.entry(list).or_insert(Value::Array(Vec::new()));
                list.as_array_mut().ok_or("a page's items are a list")?.push(item);
            }
        }
        for (name, title) in &self.titles {
            page(&mut app, name)?.insert("title".into(), title.clone().into());
        }
        for name in &self.reversed {
            page(&mut app, name)?
                .get_mut("items")
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|it| it.reverse());
        }
        toml::to_string(&app).map_err(|error| error.to_string())
    }
}

fn page<'a>(app: &'a mut Table, name: &str) -> Result<&'a mut Table, String> {
    let page = app.get_mut("pages").and_then(|pages| pages.get_mut(name));
    page.and_then(Value::as_table_mut).ok_or_else(|| format!("there is no page {name}"))
}

fn set(item: &mut Value, keys: &Table) {
    item.as_table_mut().into_iter().for_each(|item| item.extend(keys.clone()));
}

/// Hands `change` the list that holds the item with this label, however deep, and its index there.
fn edit<T>(holder: &mut Table, label: &str, change: &mut impl FnMut(&mut Vec<Value>, usize) -> T) -> Option<T> {
    ["actions", "items"].into_iter().find_map(|list| {
        let items = holder.get_mut(list)?.as_array_mut()?;
        match items.iter().position(|item| item.get("label").and_then(Value::as_str) == Some(label)) {
            Some(index) => Some(change(items, index)),
            None => items.iter_mut().find_map(|item| edit(item.as_table_mut()?, label, change)),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::demo::app::{names, parse, source};

    #[test]
    fn each_app_has_a_next_release_and_a_goal_for_each_case() {
        for name in names() {
            let release = Release::of(name).unwrap();
            let next = parse(&release.apply(&source(name).unwrap()).unwrap()).unwrap();
            assert_eq!((next.version, release.goals.len()), (release.version, release.cases.lines().count()));
            assert!(release.goals.iter().filter(|goal| goal.lost).count() >= 2, "{name}");
        }
    }
}
