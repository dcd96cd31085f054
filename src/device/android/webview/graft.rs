//! Puts a page into the native hierarchy, at its place on the display. No I/O.

use serde_json::Value;

use crate::device::cdp::Placement;
use crate::screen::{Bounds, MAX_DEPTH, MAX_NODES, Node, Tree};

/// A subclass reports this name too.
const CLASS: &str = "android.webkit.WebView";

/// The outermost WebViews. Accessibility gives the document inside one the same class.
pub fn views(tree: &Tree) -> Vec<usize> {
    let mut views: Vec<usize> = Vec::new();
    let mut end = 0;
    for (index, node) in tree.nodes.iter().enumerate() {
        if index >= end && node.class == CLASS && !node.hidden && node.bounds.area() > 0 {
            end = tree.subtree(index).end;
            views.push(index);
        }
    }
    views
}

/// `metrics` answers `Page.getLayoutMetrics`. The view shows the visual viewport, which a zoom makes a part of the
/// layout viewport. So the view's width gives the scale, whatever the density.
pub fn placement(view: Bounds, metrics: &Value) -> Option<Placement> {
    // The older fields are in units of the layout, and at first there were no others.
    let css = |new: &str, old: &str| metrics.get(new).unwrap_or(&metrics[old]);
    let (visual, layout) = (css("cssVisualViewport", "visualViewport"), css("cssLayoutViewport", "layoutViewport"));
    let across =
        |viewport: &Value| Some(f64::from(view.width()) / viewport["clientWidth"].as_f64().filter(|it| *it > 0.0)?);
    let zoom = across(visual)?;
    let pixels = |length: &Value| length.as_f64().map(|length| length * zoom);
    let left = f64::from(view.left) - pixels(&visual["offsetX"])?;
    let top = f64::from(view.top) - pixels(&visual["offsetY"])?;
    let sides = [left, top, left + pixels(&layout["clientWidth"])?, top + pixels(&layout["clientHeight"])?];
    Some(Placement { frame: sides.map(|side| side.round() as i32).into(), scale: across(&metrics["visualViewport"])? })
}

/// Replaces what the view holds with as much of the page as shows in it.
pub fn graft(tree: &mut Tree, view: usize, page: Tree) {
    let below = view + 1..tree.subtree(view).end;
    let room = MAX_NODES.saturating_sub(tree.nodes.len() - below.len());
    let host = &mut tree.nodes[view];
    // It would take the page's texts for its label, or its scrolling.
    (host.clickable, host.long_clickable, host.scrollable) = (false, false, false);
    let mut depths: Vec<usize> = Vec::new();
    let mut nodes = Vec::new();
    for node in page.nodes {
        depths.truncate(depths.partition_point(|depth| *depth < node.depth));
        let bounds = node.bounds.intersection(host.bounds);
        if bounds.area() > 0 && nodes.len() < room {
            depths.push(node.depth);
            let depth = (host.depth + depths.len()).min(MAX_DEPTH);
            nodes.push(Node { depth, bounds, package: host.package.clone(), ..node });
        }
    }
    tree.nodes.splice(below, nodes);
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_zoomed_page_lies_partly_outside_its_view() {
        let metrics = json!({
            "visualViewport": {"clientWidth": 360},
            "cssVisualViewport": {"offsetX": 10, "offsetY": 50, "clientWidth": 180},
            "cssLayoutViewport": {"clientWidth": 360, "clientHeight": 500},
        });
        let Placement { frame, scale } = placement([0, 160, 720, 1160].into(), &metrics).unwrap();
        assert_eq!((frame, scale), ([-40, -40, 1400, 1960].into(), 2.0));
        assert!(placement(frame, &json!({"visualViewport": {"clientWidth": 0}})).is_none());
    }

    #[test]
    fn the_page_takes_the_place_of_what_accessibility_gave_and_is_cut_to_the_view() {
        let tree = |nodes: &[(usize, &str, i32, i32)]| {
            let node = |&(depth, class, top, bottom): &(usize, &str, i32, i32)| Node {
                depth,
                class: class.into(),
                bounds: [0, top, 100, bottom].into(),
                ..Node::default()
            };
            Tree { nodes: nodes.iter().map(node).collect() }
        };
        let (root, view, bar) = ((0, "root", 0, 900), (1, CLASS, 100, 800), (1, "bar", 800, 900));
        let mut native = tree(&[root, view, (2, CLASS, 100, 800), (3, "old", 100, 200), bar]);
        assert_eq!(views(&native), [1]);
        graft(
            &mut native,
            1,
            tree(&[(0, "page", 0, 900), (1, "above", 0, 90), (2, "fixed", 200, 300), (1, "cut", 750, 850)]),
        );
        assert_eq!(
            native,
            tree(&[root, view, (2, "page", 100, 800), (3, "fixed", 200, 300), (3, "cut", 750, 800), bar])
        );
    }
}
