//! The replies of `DOMSnapshot.captureSnapshot` and `Accessibility.getFullAXTree`.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

/// The styles that are asked for, in the order of [`Style`].
pub const STYLES: [&str; 9] = [
    "display",
    "visibility",
    "opacity",
    "position",
    "overflow-x",
    "overflow-y",
    "cursor",
    "pointer-events",
    "background-color",
];

#[derive(Clone, Copy)]
pub enum Style {
    Display,
    Visibility,
    Opacity,
    Position,
    OverflowX,
    OverflowY,
    Cursor,
    PointerEvents,
    Background,
}

/// An index into [`Snapshot::strings`], or -1.
type Text = i64;

#[derive(Deserialize)]
pub struct Snapshot {
    pub documents: Vec<Document>,
    strings: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    #[serde(rename = "documentURL")]
    pub url: Text,
    #[serde(rename = "baseURL")]
    pub base: Text,
    pub title: Text,
    pub frame_id: Text,
    pub nodes: Nodes,
    pub layout: Boxes,
    pub scroll_offset_x: f64,
    pub scroll_offset_y: f64,
    pub content_height: f64,
}

/// One column for each property, in the order of the flat tree: shadow roots and slots are resolved.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Nodes {
    pub parent_index: Vec<i64>,
    pub node_name: Vec<Text>,
    pub node_value: Vec<Text>,
    pub backend_node_id: Vec<i64>,
    pub attributes: Vec<Vec<Text>>,
    pub text_value: Sparse,
    pub input_value: Sparse,
    pub input_checked: Sparse,
    pub option_selected: Sparse,
    pub content_document_index: Sparse,
    pub is_clickable: Sparse,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Boxes {
    pub node_index: Vec<usize>,
    pub styles: Vec<Vec<Text>>,
    /// x, y, width and height in the document.
    pub bounds: Vec<Vec<f64>>,
    pub text: Vec<Text>,
    pub paint_orders: Vec<i64>,
    pub scroll_rects: Vec<Vec<f64>>,
    pub client_rects: Vec<Vec<f64>>,
}

/// A property that few nodes have. A flag has no values.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Sparse {
    index: Vec<usize>,
    value: Vec<i64>,
}

impl Sparse {
    pub fn get(&self, node: usize) -> Option<i64> {
        self.index.binary_search(&node).ok().map(|at| self.value.get(at).copied().unwrap_or(-1))
    }
}

impl Snapshot {
    pub fn text(&self, index: Text) -> &str {
        usize::try_from(index).ok().and_then(|index| self.strings.get(index)).map_or("", String::as_str)
    }

    pub fn drawn(&self) -> impl Iterator<Item = &Document> {
        self.documents.iter().filter(|document| document.layout.node_index.len() > 1)
    }

    /// Their backend ids.
    pub fn elements_in_view(&self, document: &Document) -> impl Iterator<Item = i64> {
        let Document { nodes, layout, scroll_offset_y: top, .. } = document;
        let height = layout.bounds.first().and_then(|viewport| viewport.get(3)).copied().unwrap_or(f64::MAX);
        let is_in_view =
            move |bounds: &[f64]| matches!(bounds, [_, y, _, tall] if y + tall > *top && *y < top + height);
        let is_element =
            |node: &usize| nodes.node_name.get(*node).is_some_and(|name| !self.text(*name).starts_with(['#', ':']));
        let boxes = layout.node_index.iter().zip(&layout.bounds).filter(move |(_, bounds)| is_in_view(bounds));
        boxes.map(|(node, _)| *node).filter(is_element).filter_map(|node| nodes.backend_node_id.get(node).copied())
    }
}

#[derive(Default)]
pub struct Accessible {
    pub role: String,
    pub name: String,
    pub value: String,
    properties: HashMap<String, Value>,
}

impl Accessible {
    pub fn read(node: &Value) -> Option<(i64, Self)> {
        let id = node["backendDOMNodeId"].as_i64().filter(|_| node["ignored"] != true)?;
        let text = |key: &str| match &node[key]["value"] {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            _ => String::new(),
        };
        let properties = node["properties"].as_array().into_iter().flatten();
        let properties = properties.filter_map(|it| Some((it["name"].as_str()?.into(), it["value"]["value"].clone())));
        Some((
            id,
            Self { role: text("role"), name: text("name"), value: text("value"), properties: properties.collect() },
        ))
    }

    pub fn has(&self, property: &str) -> bool {
        self.properties.contains_key(property)
    }

    pub fn is(&self, property: &str) -> bool {
        self.properties.get(property).is_some_and(|value| value == true || value == "true")
    }
}
