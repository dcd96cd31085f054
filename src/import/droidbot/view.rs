//! A view as DroidBot writes it, in a state's list and in an event.

use serde::Deserialize;

use crate::screen::{Bounds, MAX_DEPTH, MAX_NODES, Node, Tree};

/// Any field may be missing or null.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct View {
    /// Its index among its state's views.
    pub temp_id: Option<i64>,
    pub parent: Option<i64>,
    /// A hash of it and its relatives.
    pub view_str: Option<String>,
    pub class: Option<String>,
    pub text: Option<String>,
    pub checked: Option<bool>,
    pub is_password: Option<bool>,
    resource_id: Option<String>,
    package: Option<String>,
    content_description: Option<String>,
    bounds: Option<[[i32; 2]; 2]>,
    visible: Option<bool>,
    enabled: Option<bool>,
    clickable: Option<bool>,
    long_clickable: Option<bool>,
    checkable: Option<bool>,
    selected: Option<bool>,
    focused: Option<bool>,
    editable: Option<bool>,
    scrollable: Option<bool>,
}

impl View {
    /// All that `utg.js` says of a view.
    pub fn described(hash: &str, class: &str, text: &str) -> Self {
        Self { view_str: Some(hash.into()), class: Some(class.into()), text: Some(text.into()), ..Self::default() }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds.map(|[[left, top], [right, bottom]]| [left, top, right, bottom].into())
    }

    pub fn into_node(self, depth: usize) -> Node {
        let is = |flag: Option<bool>| flag == Some(true);
        Node {
            depth,
            bounds: self.bounds().unwrap_or_default(),
            class: self.class.unwrap_or_default(),
            id: self.resource_id.unwrap_or_default(),
            package: self.package.unwrap_or_default(),
            text: self.text.unwrap_or_default(),
            description: self.content_description.unwrap_or_default(),
            clickable: is(self.clickable),
            long_clickable: is(self.long_clickable),
            checkable: is(self.checkable),
            checked: is(self.checked),
            scrollable: is(self.scrollable),
            editable: is(self.editable),
            selected: is(self.selected),
            focused: is(self.focused),
            password: is(self.is_password),
            disabled: self.enabled == Some(false),
            hidden: self.visible == Some(false),
            ..Node::default()
        }
    }
}

/// Views come flat and in document order, each after its parent.
pub fn tree(views: Vec<View>) -> Result<Tree, String> {
    if views.len() > MAX_NODES {
        return Err(format!("it has more than {MAX_NODES} views"));
    }
    let mut nodes: Vec<Node> = Vec::with_capacity(views.len());
    for view in views {
        let parent = view.parent.and_then(|parent| nodes.get(usize::try_from(parent).ok()?));
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        if depth >= MAX_DEPTH {
            return Err(format!("its views are nested more than {MAX_DEPTH} deep"));
        }
        nodes.push(view.into_node(depth));
    }
    Ok(Tree { nodes })
}
