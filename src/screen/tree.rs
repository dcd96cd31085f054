use std::ops::{Not, Range};

use serde::{Deserialize, Serialize};

use super::Bounds;

/// The most nodes in one hierarchy. Real screens have a few hundred.
pub const MAX_NODES: usize = 200_000;
/// The deepest nesting of one hierarchy. Real screens stay under 100.
pub const MAX_DEPTH: usize = 1_000;

/// The class of the root of a web page. Its hint is the page's heading.
pub const PAGE_CLASS: &str = "web.Page";

/// One view, as the device reported it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Node {
    /// 0 for the root of a window.
    pub depth: usize,
    pub class: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub package: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hint: String,
    pub bounds: Bounds,
    #[serde(skip_serializing_if = "Not::not")]
    pub clickable: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub long_clickable: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub checkable: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub checked: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub scrollable: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub editable: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub selected: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub focused: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub password: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub hidden: bool,
}

impl Node {
    /// The class without its package: `Switch`.
    pub fn short_class(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }

    /// The resource id without its package: `title`.
    pub fn short_id(&self) -> &str {
        self.id.rsplit('/').next().unwrap_or_default()
    }
}

/// A view hierarchy, flat and in document order, so that nothing has to recurse over it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub nodes: Vec<Node>,
}

impl Tree {
    /// The node at `index` and everything below it.
    pub fn subtree(&self, index: usize) -> Range<usize> {
        let depth = self.nodes[index].depth;
        let below = self.nodes[index + 1..].iter().take_while(|node| node.depth > depth).count();
        index..index + 1 + below
    }

    /// The root of each window.
    pub fn roots(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().enumerate().filter(|(_, node)| node.depth == 0).map(|(index, _)| index)
    }
}
