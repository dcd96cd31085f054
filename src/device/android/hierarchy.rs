//! Makes the agent's hierarchy and the stock one alike, so that both give the same states and selectors. No I/O.

use super::{dumpsys, front};
use crate::screen::text::{has_clock, mask_numbers};
use crate::screen::{Node, Tree};

/// `focus` is the window manager's report.
pub fn from_agent(tree: Tree, focus: &str) -> Tree {
    let mut tree = active_window(tree, focus);
    tree.nodes.iter_mut().filter(|node| shows_its_range(node)).for_each(|node| node.text.clear());
    tree
}

/// The agent puts a progress bar's value in place of its text. A slider's is kept: with it, the slider can be put back.
fn shows_its_range(node: &Node) -> bool {
    node.class.ends_with("ProgressBar") && node.text.parse::<f64>().is_ok()
}

/// An older agent gives every window, in no order. Among one app's windows, the smallest lies on top.
fn active_window(tree: Tree, focus: &str) -> Tree {
    let focused = dumpsys::focused_package(focus);
    let rank = |root: &usize| {
        let node = &tree.nodes[*root];
        let is_keyboard =
            ["inputmethod", "keyboard", "honeyboard", "swiftkey"].iter().any(|it| node.package.contains(it));
        let is_bar = node.package == front::SYSTEM_UI;
        let is_shade = is_bar && dumpsys::shade_has_focus(focus);
        let area = if is_bar { node.bounds.area() } else { -node.bounds.area() };
        (
            is_shade,
            focused.as_ref() == Some(&node.package),
            !is_bar && !is_keyboard,
            tree.subtree(*root).len() > 2,
            area,
        )
    };
    match tree.roots().max_by_key(rank).filter(|_| tree.roots().count() > 1) {
        Some(root) => Tree { nodes: tree.nodes[tree.subtree(root)].to_vec() },
        None => tree,
    }
}

/// Whether two hierarchies show the same, but for a clock.
pub fn look_alike(a: &Tree, b: &Tree) -> bool {
    let steady = |node: &Node| match has_clock(&node.text) || has_clock(&node.description) {
        true => Node {
            text: mask_numbers(&node.text),
            description: mask_numbers(&node.description),
            bounds: Default::default(),
            ..node.clone()
        },
        false => node.clone(),
    };
    a.nodes.len() == b.nodes.len() && a.nodes.iter().zip(&b.nodes).all(|(a, b)| a == b || steady(a) == steady(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only(class: &str, text: &str) -> Tree {
        Tree { nodes: vec![Node { class: class.into(), text: text.into(), ..Node::default() }] }
    }

    #[test]
    fn a_progress_bar_reads_as_in_a_stock_dump() {
        assert_eq!(from_agent(only("a.ProgressBar", "35.0"), ""), only("a.ProgressBar", ""));
        assert_eq!(from_agent(only("a.TextView", "35.0"), ""), only("a.TextView", "35.0"));
    }
}
