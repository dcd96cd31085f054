//! Pagers and lists that scroll sideways. A dump says that a view scrolls, but not which way.

use super::layout::{Layout, is_pager};
use super::{Kind, Role, Widget};

pub fn mark(layout: &Layout, widgets: &mut [Widget]) {
    let has_tabs = widgets.iter().any(|widget| widget.role == Role::Tab);
    for index in 0..widgets.len() {
        let (list, rest) = widgets[index..].split_at_mut(1);
        let list = &mut list[0];
        if list.role != Role::List || list.kind != Kind::Plain {
            continue;
        }
        let inside = rest.partition_point(|widget| widget.node < layout.ends[list.node]);
        let content = &mut rest[..inside];
        let is_large = list.bounds.height() * 2 > layout.window.height();
        // Its slides are whole pages, which tabs or toolbars of their own tell apart.
        let holds_pages = is_large && (has_tabs || content.iter().any(|it| layout.regions[it.node].in_bar));
        list.kind = match () {
            () if holds_pages || content.iter().any(|widget| widget.role == Role::Tab) => continue,
            () if is_pager(&layout.nodes[list.node]) || layout.is_inside_of_pager(list.node) => Kind::Pager,
            () if !runs_sideways(layout, list.node) => continue,
            () if is_large => Kind::Pager,
            () => Kind::Strip,
        };
        content.iter_mut().for_each(|widget| widget.slides = true);
    }
}

fn runs_sideways(layout: &Layout, list: usize) -> bool {
    let node = &layout.nodes[list];
    let items: Vec<_> =
        layout.children(list).filter(|it| layout.regions[*it].shown).map(|it| &layout.nodes[it]).collect();
    let fills_height = |item: &&super::Node| item.bounds.height() * 2 > node.bounds.height();
    let in_a_row = items.windows(2).all(|pair| pair[0].bounds.intersection(pair[1].bounds).width() == 0);
    ["HorizontalScrollView", "Gallery"].contains(&node.short_class())
        || (items.len() >= 2
            && in_a_row
            && items.iter().all(fills_height)
            && node.bounds.height() < node.bounds.width())
}
