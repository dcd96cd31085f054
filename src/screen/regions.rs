//! What a widget's place among the others says: a row of a list, a part of the toolbar, a snackbar.

use std::collections::{BTreeSet, HashMap};

use super::layout::{Layout, kind_of};
use super::{Kind, Role, Widget, short_hash};

/// A row that a list's edge cuts has lost its label or its switch, and would pass for another widget.
pub fn drop_cut_rows(layout: &Layout, widgets: &mut Vec<Widget>) {
    let at_edge = |widget: &Widget| {
        let list = layout.regions[widget.node].list.map(|list| &layout.nodes[list]).filter(|list| list.scrollable);
        list.is_some_and(|list| widget.bounds.top <= list.bounds.top || widget.bounds.bottom >= list.bounds.bottom)
    };
    let is_control = |widget: &Widget| matches!(widget.role, Role::Button | Role::Switch | Role::Radio);
    let mut lowest: HashMap<u32, i32> = HashMap::new();
    for row in widgets.iter().filter(|row| row.in_list && is_control(row) && !at_edge(row)) {
        let height = lowest.entry(kind_of(&layout.nodes[row.node])).or_insert(i32::MAX);
        *height = row.bounds.height().min(*height);
    }
    widgets.retain(|row| {
        let is_short =
            || lowest.get(&kind_of(&layout.nodes[row.node])).map(|height| row.bounds.height() * 10 < height * 8);
        let is_sliver = row.label.is_empty() && row.bounds.height() * 4 < row.bounds.width();
        !(is_control(row) && at_edge(row) && (is_sliver || is_short() == Some(true)))
    });
}

/// Compose and Flutter name no toolbar and no snackbar, so those are known by where they are.
pub fn mark_bare_chrome(layout: &Layout, widgets: &mut [Widget]) {
    let window = layout.window;
    if layout.overlay || layout.web_page().is_some() || widgets.iter().any(|widget| widget.in_bar) {
        return;
    }
    for widget in widgets.iter_mut().filter(|widget| !widget.in_list && !widget.slides && widget.role != Role::Tab) {
        widget.in_bar = (widget.bounds.bottom - window.top) * 9 < window.height();
    }
    let is_floating = |last: &&mut Widget| {
        let (bounds, inside) = (last.bounds, &layout.nodes[last.node..layout.ends[last.node]]);
        let spans = bounds.width() < window.width() && bounds.width() * 100 > window.width() * 93;
        let is_bare = last.id.is_empty() && inside.iter().all(|node| !node.class.ends_with("Button"));
        spans
            && is_bare
            && !last.in_list
            && !last.slides
            && !last.label.is_empty()
            && bounds.top * 4 > window.bottom * 3
    };
    if let Some(last) =
        widgets.last_mut().filter(|last| matches!(last.role, Role::Button | Role::Text)).filter(is_floating)
    {
        (last.role, last.fleeting) = (Role::Message, true);
    }
}

pub fn group(layout: &Layout, widgets: &mut [Widget]) {
    let shape = |widget: &Widget| {
        let inside = layout.nodes[widget.node..layout.ends[widget.node]].iter().take(64);
        let kinds: BTreeSet<u32> = inside.map(kind_of).collect();
        kinds.into_iter().fold(short_hash([widget.role.name()]), |hash, kind| hash.rotate_left(5) ^ kind)
    };
    // Buttons side by side are a toolbar's kind of thing; rows are stacked.
    let mut lines: HashMap<(Option<usize>, u32), BTreeSet<i32>> = HashMap::new();
    for widget in widgets.iter() {
        lines.entry((layout.parents[widget.node], shape(widget))).or_default().insert(widget.bounds.top);
    }
    let mut twins: HashMap<(u32, String), usize> = HashMap::new();
    for widget in widgets.iter() {
        *twins.entry((shape(widget), widget.label.clone())).or_default() += 1;
    }
    let mut radio_group = 0;
    let mut previous: Option<(Role, usize)> = None;
    for widget in widgets {
        let parent = layout.parents[widget.node];
        if widget.role == Role::Radio {
            let own_holder = parent.is_some_and(|parent| layout.nodes[parent].class.ends_with("RadioGroup"));
            let continues =
                previous.is_some_and(
                    |(role, node)| {
                        if own_holder { layout.parents[node] == parent } else { role == Role::Radio }
                    },
                );
            radio_group += u32::from(!continues);
            widget.group = Some(radio_group);
        } else if matches!(widget.role, Role::Button | Role::Switch) && !widget.in_bar && widget.kind.is_plain() {
            let stacked = lines.get(&(parent, shape(widget))).is_some_and(|tops| tops.len() >= 3);
            let list = layout.regions[widget.node].list.map(|list| &layout.nodes[list]);
            let recycled = list.is_some_and(|list| !list.class.ends_with("ScrollView"));
            // A real button is a row's only when other rows have the same one.
            let mut own = layout.children(widget.node).chain([widget.node]).map(|node| &layout.nodes[node]);
            let is_button = own.any(|node| node.short_class() == "Button" && (node.bounds == widget.bounds))
                || layout.nodes[widget.node].class.ends_with("Button");
            let repeats = twins.get(&(shape(widget), widget.label.clone())).is_some_and(|count| *count >= 2)
                || (stacked && !widget.id.is_empty());
            widget.group = if is_button { repeats } else { recycled || stacked }.then(|| shape(widget));
        }
        previous = Some((widget.role, widget.node));
    }
}

/// So many icons in a line are a palette of tools.
const MANY_TOOLS: usize = 8;

pub fn mark_tools(widgets: &mut [Widget]) {
    let is_icon =
        |it: &Widget| it.role == Role::Button && it.kind.is_plain() && it.group.is_none() && it.has_icon_shape();
    let lines = |it: &Widget| [(true, it.bounds.top, it.bounds.height()), (false, it.bounds.left, it.bounds.height())];
    let mut counts: HashMap<(bool, i32, i32), usize> = HashMap::new();
    widgets.iter().filter(|it| is_icon(it)).flat_map(lines).for_each(|line| *counts.entry(line).or_default() += 1);
    for icon in widgets.iter_mut().filter(|it| is_icon(it) && lines(it).iter().any(|line| counts[line] >= MANY_TOOLS)) {
        icon.kind = Kind::Tool;
    }
}
