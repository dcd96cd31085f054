//! The state files, and where in one of them an event's view is.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::view::{self, View};
use super::{html, placement};
use crate::import::{RawState, files};
use crate::screen::{Bounds, Node, Tree, short_hash};

/// The display of a state that does not give its own.
const USUAL_SIZE: (i32, i32) = (1080, 1920);

#[derive(Deserialize)]
struct StateFile {
    state_str: String,
    foreground_activity: Option<String>,
    #[serde(default)]
    tag: Value,
    #[serde(default)]
    views: Value,
    #[serde(default)]
    width: Value,
    #[serde(default)]
    height: Value,
}

/// What events know a state's nodes by, one for each node.
enum Marks {
    /// Hashes of their `view_str`.
    Hashes(Vec<Option<u32>>),
    /// In HTML, the `temp_id` of the node or else of the last one before it that has one.
    Numbers(Vec<i64>),
}

#[derive(Default)]
pub struct States {
    pub raw: Vec<RawState>,
    marks: Vec<Marks>,
    ids: HashMap<String, usize>,
    /// LLM-Explorer calls a popup `PARENT/OWN` or only `OWN`, depending on when it writes.
    own_ids: HashMap<String, usize>,
}

fn own_id(id: &str) -> &str {
    id.rsplit('/').next().unwrap_or_default()
}

impl States {
    /// Of files with one id, the first counts.
    pub fn add(&mut self, path: &Path) -> Result<(), String> {
        let file: StateFile = files::read_json(path)?;
        if self.ids.contains_key(&file.state_str) {
            return Ok(());
        }
        let side = |side: &Value| side.as_i64().and_then(|side| i32::try_from(side).ok()).filter(|side| *side >= 200);
        let size = side(&file.width).zip(side(&file.height)).unwrap_or(USUAL_SIZE);
        let (tree, marks) = tree(file.views, size)?;
        let activity = file.foreground_activity.unwrap_or_default();
        let (owner, class) = activity.split_once('/').unwrap_or((&activity, ""));
        let class = class.trim_end_matches('}');
        let location = if class.starts_with('.') { format!("{owner}{class}") } else { class.to_owned() };
        let owner = tree.nodes.first().filter(|_| owner.is_empty()).map_or(owner, |root| &root.package).to_owned();
        // LLMDroid numbers its states, and names its pictures for their time.
        let suffix = files::name(path).trim_start_matches("state_").trim_end_matches(".json");
        let mut suffixes = [suffix].into_iter().chain(file.tag.as_str());
        let picture = suffixes.find_map(|suffix| files::picture_beside(path, &format!("screen_{suffix}")));
        self.own_ids.entry(own_id(&file.state_str).to_owned()).or_insert(self.raw.len());
        self.ids.insert(file.state_str, self.raw.len());
        self.raw.push(RawState { owner, location, tree, picture });
        self.marks.push(marks);
        Ok(())
    }

    pub fn index(&self, id: &str) -> Option<usize> {
        self.ids.get(id).or_else(|| self.own_ids.get(own_id(id))).copied()
    }

    pub fn are_html(&self) -> bool {
        (0..self.raw.len()).any(|state| self.is_html(state))
    }

    /// Such a state's bounds are made up, so an event's coordinates mean nothing in it.
    pub fn is_html(&self, state: usize) -> bool {
        matches!(self.marks[state], Marks::Numbers(_))
    }

    pub fn have_short_ids(&self) -> bool {
        self.own_ids.keys().all(|id| id.len() == 6 && id.chars().all(|c| c.is_ascii_hexdigit()))
    }

    /// Where a view is in a state. An id is blind to bounds, so the saved screen may have it elsewhere than the event did.
    pub fn bounds_of(&self, state: usize, view: &View) -> Option<Bounds> {
        let node = self.node_of(state, view).map(|node| self.raw[state].tree.nodes[node].bounds);
        node.or(view.bounds().filter(|_| !self.is_html(state)))
    }

    fn node_of(&self, state: usize, view: &View) -> Option<usize> {
        let (nodes, wanted) = (&self.raw[state].tree.nodes, view.clone().into_node(0));
        let all = |is_it: &dyn Fn(usize, &Node) -> bool| -> Vec<usize> {
            (0..nodes.len()).filter(|index| !nodes[*index].hidden && is_it(*index, &nodes[*index])).collect()
        };
        let only = |found: Vec<usize>| <[usize; 1]>::try_from(found).ok().map(|[only]| only);
        let same_class = |node: &Node| node.short_class() == wanted.short_class();
        let same_text = |node: &Node| !wanted.text.trim().is_empty() && node.text.trim() == wanted.text.trim();
        let is_twin = |node: &Node| {
            same_class(node)
                && node.short_id() == wanted.short_id()
                && (node.text.trim(), &node.description) == (wanted.text.trim(), &wanted.description)
        };
        match (&self.marks[state], view.bounds()) {
            (Marks::Hashes(_), Some(bounds)) if nodes.iter().any(|node| node.bounds == bounds) => None,
            (Marks::Hashes(_), Some(_)) => only(all(&|_, node| is_twin(node))),
            (Marks::Hashes(hashes), None) => {
                let hash = short_hash([view.view_str.as_deref()?]);
                hashes.iter().position(|other| *other == Some(hash))
            }
            (Marks::Numbers(numbers), Some(_)) => {
                let number = view.temp_id.unwrap_or(i64::MAX);
                let first_with =
                    |number: i64| numbers.iter().position(|other| *other == number).filter(|_| number >= 0);
                let nearest = |found: Vec<usize>| {
                    found.into_iter().rev().max_by_key(|index| Some(numbers[*index]).filter(|it| *it <= number))
                };
                let same_id = |node: &Node| !wanted.id.is_empty() && node.short_id() == wanted.short_id();
                // An only child is merged into its parent's tag, which takes its text and its id.
                (first_with(number).filter(|index| same_class(&nodes[*index])))
                    .or_else(|| nearest(all(&|_, node| is_twin(node) && (same_text(node) || same_id(node)))))
                    .or_else(|| nearest(all(&|_, node| same_text(node))))
                    .or_else(|| first_with(view.parent?))
                    .or_else(|| nearest(all(&|_, node| same_id(node))))
            }
            // Only its class and the start of its text are known.
            (Marks::Numbers(_), None) if wanted.text.is_empty() => {
                let bare = |node: &Node| same_class(node) && node.text.is_empty();
                only(all(&|_, node| bare(node) && (node.clickable || node.checkable || node.scrollable)))
            }
            (Marks::Numbers(_), None) => only(all(&|_, node| same_text(node)))
                .or_else(|| only(all(&|_, node| node.text.trim().starts_with(wanted.text.trim())))),
        }
    }

    /// HTML does not say what is checked or secret, but an event does of its own view. A touch flips a check box.
    pub fn learn(&mut self, from: usize, view: &View, touched_into: Option<usize>) {
        let Some(index) = self.node_of(from, view).filter(|_| self.is_html(from)) else { return };
        let node = &mut self.raw[from].tree.nodes[index];
        node.password |= node.editable && view.is_password == Some(true);
        let Some(checked) = view.checked.filter(|_| node.checkable && view.clone().into_node(0).checkable) else {
            return;
        };
        node.checked = checked;
        let (before, is_radio) = (node.clone(), node.class.contains("Radio"));
        let after = touched_into.filter(|to| *to != from).and_then(|to| self.raw[to].tree.nodes.get_mut(index));
        if let Some(after) =
            after.filter(|after| after.checkable && (&after.id, &after.text) == (&before.id, &before.text))
        {
            after.checked = is_radio || !checked;
        }
    }
}

fn tree(views: Value, size: (i32, i32)) -> Result<(Tree, Marks), String> {
    if let Value::String(text) = views {
        let (mut tree, numbers) = html::parse(&text)?;
        placement::place(&mut tree, size);
        return Ok((tree, Marks::Numbers(numbers)));
    }
    let views = serde_json::from_value::<Option<Vec<View>>>(views)
        .map_err(|_| "its views are not in DroidBot's format")?
        .unwrap_or_default();
    let hashes = views.iter().map(|view| view.view_str.as_deref().map(|hash| short_hash([hash]))).collect();
    Ok((view::tree(views)?, Marks::Hashes(hashes)))
}
