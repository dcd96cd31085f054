//! A web page as a [`Tree`]: its layout, joined to its accessibility tree.

mod controls;
mod dom;
mod outline;
mod snapshot;
mod visibility;

use std::collections::{HashMap, HashSet};

use serde_json::json;

use self::dom::Dom;
use self::snapshot::{Accessible, STYLES, Snapshot};
use super::client::unless_refused;
use super::{CdpError, Client};
use crate::screen::{Bounds, Tree};

/// With this many boxes, asking about each element in view is quicker than having the whole accessibility tree.
const LARGE_DOCUMENT: usize = 2500;

/// What the browser has said about a page at one moment.
pub struct Page {
    snapshot: Snapshot,
    /// By backend node id, as the other maps are.
    accessible: HashMap<i64, Accessible>,
    listeners: HashMap<i64, HashSet<String>>,
}

/// Where a page is drawn on the display.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The viewport. Its corner is the offset, and nothing is shown outside it.
    pub frame: Bounds,
    /// Display pixels for each unit of the layout. See [`Page::width`].
    pub scale: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rendering {
    /// One window. While a modal is open, that is the modal. Texts that are drawn but out of use are `hidden` nodes.
    pub tree: Tree,
    pub has_modal: bool,
    pub dropdowns: Vec<Dropdown>,
    /// What has a listener for `contextmenu` and none for `dblclick`. Both are `long_clickable`.
    pub context_menus: Vec<Bounds>,
    /// What is drawn on by dragging.
    pub canvases: Vec<Bounds>,
}

/// A native `<select>`, whose list is no part of the page.
#[derive(Clone, Debug, PartialEq)]
pub struct Dropdown {
    pub backend_id: i64,
    pub bounds: Bounds,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub label: String,
    pub selected: bool,
    pub disabled: bool,
}

impl Page {
    /// Reads the client's page, with the frames that share its process. No domain has to be enabled.
    pub fn capture(client: &mut Client) -> Result<Self, CdpError> {
        let method = "DOMSnapshot.captureSnapshot";
        let reply = client
            .call(method, json!({ "computedStyles": STYLES, "includePaintOrder": true, "includeDOMRects": true }))?;
        let snapshot: Snapshot = serde_json::from_value(reply)
            .map_err(|error| CdpError::Refused { method: method.into(), message: error.to_string() })?;
        let mut replies = Vec::new();
        for document in snapshot.drawn() {
            if document.layout.node_index.len() < LARGE_DOCUMENT {
                let frame = json!({ "frameId": snapshot.text(document.frame_id) });
                replies.push(unless_refused(client.call("Accessibility.getFullAXTree", frame))?);
            } else {
                let nodes = snapshot.elements_in_view(document).take(LARGE_DOCUMENT);
                let params = nodes.map(|node| json!({ "backendNodeId": node, "fetchRelatives": false }));
                replies.extend(client.call_each("Accessibility.getPartialAXTree", params)?);
            }
        }
        let nodes = replies.iter().flat_map(|reply| reply["nodes"].as_array().into_iter().flatten());
        let accessible = nodes.filter_map(Accessible::read).collect();
        Ok(Self { snapshot, accessible, listeners: listeners(client)? })
    }

    pub fn url(&self) -> &str {
        self.snapshot.documents.first().map_or("", |document| self.snapshot.text(document.url))
    }

    /// The viewport's width in units of the layout, which on a phone are not CSS pixels.
    pub fn width(&self) -> Option<f64> {
        self.snapshot.documents.first()?.layout.bounds.first()?.get(2).copied().filter(|width| *width > 0.0)
    }

    /// A link is a button only if `follows` accepts its address.
    pub fn render(&self, placement: Placement, follows: &dyn Fn(&url::Url) -> bool) -> Rendering {
        let mut dom = Dom::new(self, placement);
        controls::mark(&mut dom, follows);
        let has_modal = visibility::mark_covered(&mut dom);
        controls::join_labels(&mut dom);
        outline::render(&dom, has_modal)
    }
}

fn listeners(client: &mut Client) -> Result<HashMap<i64, HashSet<String>>, CdpError> {
    let document = unless_refused(client.call("Runtime.evaluate", json!({ "expression": "document" })))?;
    let object = &document["result"]["objectId"];
    let params = json!({ "objectId": object, "depth": -1, "pierce": true });
    let reply = unless_refused(client.call("DOMDebugger.getEventListeners", params))?;
    client.post_in(client.session.clone().as_deref(), "Runtime.releaseObject", json!({ "objectId": object }))?;
    let mut listeners: HashMap<i64, HashSet<String>> = HashMap::new();
    for listener in reply["listeners"].as_array().into_iter().flatten() {
        if let Some((node, kind)) = listener["backendNodeId"].as_i64().zip(listener["type"].as_str()) {
            listeners.entry(node).or_default().insert(kind.to_owned());
        }
    }
    Ok(listeners)
}
