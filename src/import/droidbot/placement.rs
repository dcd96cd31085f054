//! Makes bounds up for views that were saved with none, since titles, rows and dialogs are recognized by their place.
//! No input is ever sent to these bounds: a replay finds its widget on the live screen.

use crate::screen::{Bounds, Node, Tree};

/// The most views side by side in one row.
const MAX_ROW: usize = 6;

/// A view's children, from top to bottom. Those in one line are side by side, and one row high.
type Lines = Vec<Vec<usize>>;

pub fn place(tree: &mut Tree, (width, height): (i32, i32)) {
    let children = children(tree);
    let nodes = &mut tree.nodes;
    children.iter().for_each(|own| select_tab(nodes, own));
    let lines: Vec<Lines> = (0..nodes.len()).map(|index| lines(nodes, index, &children)).collect();
    let mut rows = vec![1; nodes.len()];
    for index in (0..nodes.len()).rev() {
        let height = |line: &Vec<usize>| if let [only] = line[..] { rows[only] } else { 1 };
        rows[index] = lines[index].iter().map(height).sum::<i32>().max(1);
    }
    let Some(all_rows) = rows.first().copied() else { return };
    let (width, height) = (width.min(10_000), height.min(10_000));
    let floating = [width / 10, height / 5, width * 9 / 10, height * 4 / 5];
    let window = Bounds::from(if floats(nodes) { floating } else { [0, 0, width, height] });
    // Only the first row is high enough to be the toolbar.
    let (bar, below) = (window.height() / 10, window.height() / 7);
    let step = ((window.height() - below) / all_rows).clamp(1, window.height() / 12);
    let top_of = |row: i32| window.top + if row == 0 { 0 } else { below + (row - 1) * step };
    let bottom_of = |row: i32| if row == 0 { window.top + bar } else { top_of(row + 1) };
    // Each node's first row, and its left and right. The margin keeps a last row from passing for a snackbar.
    let margin = window.width() / 25;
    let mut cells = vec![(0, window.left + margin, window.right - margin); nodes.len()];
    for index in 0..nodes.len() {
        let (mut row, left, right) = cells[index];
        // Nested views differ by a pixel, so that bounds tell them apart and no row touches its list's edge.
        let inset = (nodes[index].depth as i32).min(step / 3);
        let bounds = [left, top_of(row) + inset, right.max(left + 1), bottom_of(row + rows[index] - 1) - inset];
        nodes[index].bounds = if nodes[index].depth == 0 { window } else { bounds.into() };
        let one_line = [children[index].clone()];
        for line in if rows[index] == 1 { &one_line } else { &lines[index][..] } {
            let is_icon =
                |child: &usize| line.len() > 1 && nodes[*child].text.is_empty() && children[*child].is_empty();
            let weight = |child: &usize| if is_icon(child) { 1 } else { 8 };
            let (unit, mut x) = ((right - left) / line.iter().map(weight).sum::<i32>().max(8), left);
            for child in line {
                rows[*child] = if line.len() > 1 { 1 } else { rows[*child].min(rows[index]) };
                cells[*child] = (row, x, x + unit * weight(child));
                x += unit * weight(child);
            }
            row += line.first().map_or(0, |child| rows[*child]);
        }
    }
}

fn children(tree: &Tree) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); tree.nodes.len()];
    let mut open: Vec<usize> = Vec::new();
    for (index, node) in tree.nodes.iter().enumerate() {
        open.truncate(node.depth);
        if let Some(parent) = open.last() {
            children[*parent].push(index);
        }
        open.push(index);
    }
    children
}

/// Of a few like views that describe themselves, the one that takes no taps is the selected tab.
fn select_tab(nodes: &mut [Node], siblings: &[usize]) {
    let is_like = |tab: &usize| !nodes[*tab].description.is_empty() && nodes[*tab].class == nodes[siblings[0]].class;
    let inert: Vec<usize> = siblings.iter().copied().filter(|tab| !nodes[*tab].clickable).collect();
    if let ([selected], true) = (&inert[..], (2..=MAX_ROW).contains(&siblings.len()) && siblings.iter().all(is_like)) {
        nodes[*selected].selected = true;
    }
}

fn lines(nodes: &[Node], index: usize, children: &[Vec<usize>]) -> Lines {
    let (node, own) = (&nodes[index], &children[index]);
    let below = || nodes[index + 1..].iter().take_while(|other| other.depth > node.depth);
    // Each view before it is its ancestor.
    let is_at_top = index == node.depth;
    let is_bar = is_at_top && !is_frame(node) && below().count() <= 2 * MAX_ROW && below().all(|it| !it.scrollable);
    let is_bar = is_bar && own.iter().any(|child| children[*child].is_empty());
    let valued = below().filter(|other| other.checkable || other.editable).count();
    let is_plain = own.len() <= MAX_ROW && below().count() == own.len() && valued <= 1;
    if node.depth > 0 && !node.scrollable && (is_bar || is_plain || own.iter().any(|tab| nodes[*tab].selected)) {
        return vec![own.clone()];
    }
    // Compose and Flutter put the Up arrow and the heading straight into the window.
    let has_arrow = matches!(own[..], [arrow, heading, ..] if is_at_top
        && heading == arrow + 1 && nodes[arrow].clickable && nodes[arrow].text.is_empty()
        && children[heading].is_empty() && !nodes[heading].clickable);
    let (bar, rest) = own.split_at(if has_arrow { 2 } else { 0 });
    has_arrow.then(|| bar.to_vec()).into_iter().chain(rest.iter().map(|child| vec![*child])).collect()
}

/// What each activity's window starts with.
fn is_frame(node: &Node) -> bool {
    !node.clickable && matches!(node.id.as_str(), "content" | "action_bar_root" | "decor_content_parent")
}

/// A dialog has its panels, and a menu has no frame.
fn floats(nodes: &[Node]) -> bool {
    let is_panel =
        |node: &Node| matches!(node.id.as_str(), "parentPanel" | "topPanel" | "buttonPanel" | "contentPanel");
    let is_menu = !nodes.iter().any(is_frame) && nodes.get(1).is_some_and(|first| first.clickable || first.checkable);
    is_menu || nodes.iter().any(is_panel)
}
