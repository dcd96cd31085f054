//! Labels for widgets that have none of their own, their keys, and the screen's title.

use std::collections::HashMap;

use super::layout::Layout;
use super::text::{has_clock, mask_numbers, words};
use super::{PAGE_CLASS, Role, Widget};

/// How many widgets away a label may be. Keeps huge screens linear.
const NEARBY: usize = 4;

pub fn borrow_labels(layout: &Layout, widgets: &mut Vec<Widget>) {
    let mut lent = vec![false; widgets.len()];
    let mut section = String::new();
    for index in 0..widgets.len() {
        if widgets[index].role == Role::Text && !widgets[index].in_bar {
            section = widgets[index].label.clone();
        }
        if matches!(widgets[index].role, Role::Text | Role::Message | Role::List | Role::Tab) {
            continue;
        }
        let beside = neighbour(layout, widgets, index).map(|other| (other, widgets[other].clone()));
        let widget = &mut widgets[index];
        let needs_label = widget.label.is_empty() && widget.role != Role::Button;
        match beside {
            Some((position, other)) if needs_label => {
                lent[position] = other.role == Role::Text;
                (widget.label, widget.label_node) = (other.label, other.label_node);
            }
            Some((_, other)) if !widget.in_bar => widget.context = other.label,
            _ if matches!(widget.role, Role::Radio | Role::Input | Role::Switch) => widget.context = section.clone(),
            _ => {}
        }
        widget.up = is_up(layout, widget);
        if widget.label.is_empty() {
            widget.label = if widget.up { "Navigate up".into() } else { words(&widget.id).join(" ") };
        }
    }
    let mut lent = lent.into_iter();
    widgets.retain(|_| lent.next() != Some(true));
}

/// The row that holds the widget, or else the first text on its line.
fn neighbour(layout: &Layout, widgets: &[Widget], index: usize) -> Option<usize> {
    let widget = &widgets[index];
    let mut nearby = index.saturating_sub(NEARBY)..widgets.len().min(index + NEARBY);
    let holds = |other: &Widget| {
        other.role == Role::Button && other.node < widget.node && widget.node < layout.ends[other.node]
    };
    let row = nearby.clone().rev().find(|other| holds(&widgets[*other]) && !widgets[*other].label.is_empty());
    row.or_else(|| {
        let holder = layout.ancestors(widget.node).take(3).find(|holder| {
            let inside = |other: usize| {
                widgets[other].role == Role::Text && (*holder..layout.ends[*holder]).contains(&widgets[other].node)
            };
            nearby.clone().any(inside)
        })?;
        let is_row = layout.nodes[holder].bounds.height() <= widget.bounds.height() * 3;
        nearby.find(|other| {
            let other = &widgets[*other];
            let inside = (holder..layout.ends[holder]).contains(&other.node);
            other.role == Role::Text && inside && (is_row || other.bounds.same_line(widget.bounds))
        })
    })
}

/// The arrow at the toolbar's start. A drawer's button sits there too, and says so.
fn is_up(layout: &Layout, widget: &Widget) -> bool {
    let window = layout.window;
    let at_start = (widget.bounds.right - window.left) * 5 < window.width()
        && (widget.bounds.bottom - window.top) * 6 < window.height();
    let says_up = words(&format!("{} {}", widget.label, widget.id)).iter().any(|word| word == "up" || word == "back");
    widget.role == Role::Button
        && at_start
        && (says_up || (widget.in_bar && widget.label.is_empty() && widget.id.is_empty()))
}

/// A button that is labelled with the date or the time that it lets one pick.
fn shows_moment(widget: &Widget) -> bool {
    let says_so = || words(&widget.id).iter().any(|word| word == "date" || word == "time");
    widget.group.is_none() && widget.detail.is_empty() && widget.label.contains(char::is_numeric) && says_so()
}

/// Items such as "Task 1" and "Task 2" would change their keys whenever the other came or went.
pub fn key_items_by_position(widgets: &mut [Widget]) {
    let is_numbered = |label: &str| label.contains(char::is_numeric) && label.contains(char::is_alphabetic);
    for index in 0..widgets.len() {
        let widget = &widgets[index];
        let is_item = |it: &Widget| it.role == Role::Switch && it.id.is_empty() && it.label == widget.label;
        if is_numbered(&widget.label) && widgets[index..].iter().take(2).any(is_item) {
            widgets[index].key = stem(widget, &mask_numbers(&widget.label));
        }
    }
}

fn stem(widget: &Widget, name: &str) -> String {
    let name: String = name.chars().filter(|c| *c != '~').take(60).collect();
    format!("{}:{}:{name}", widget.role.name(), widget.id)
}

/// Numbers in a label are masked, since counts change, unless they are what tells two widgets apart.
/// A key that is given already is kept.
pub fn assign_keys(widgets: &mut [Widget]) {
    let mut spellings: HashMap<String, (&str, bool)> = HashMap::new();
    for widget in widgets.iter() {
        let entry = spellings.entry(stem(widget, &mask_numbers(&widget.label))).or_insert((&widget.label, false));
        entry.1 |= entry.0 != widget.label;
    }
    let stems: Vec<String> = widgets
        .iter()
        .map(|widget| {
            let masked = stem(widget, &mask_numbers(&widget.label));
            let told_apart = spellings.get(&masked).is_some_and(|(_, differs)| *differs) && !has_clock(&widget.label);
            match widget.role {
                _ if !widget.key.is_empty() => widget.key.clone(),
                Role::Button if shows_moment(widget) => stem(widget, ""),
                Role::Input | Role::List => stem(widget, ""),
                role if role == Role::Radio || told_apart => stem(widget, &widget.label.to_lowercase()),
                _ => masked,
            }
        })
        .collect();
    let mut seen: HashMap<&str, usize> = HashMap::new();
    for (widget, stem) in widgets.iter_mut().zip(&stems) {
        let count = seen.entry(stem).or_default();
        *count += 1;
        widget.key = if *count == 1 { stem.clone() } else { format!("{stem}~{count}") };
    }
}

/// Where columns have tabs of their own, the first column's name the page. Each mix of them would be a page otherwise.
pub fn selected_tabs(layout: &Layout, widgets: &[Widget]) -> String {
    let is_bar = |a: &Widget, b: &Widget| {
        a.role == Role::Tab && b.role == Role::Tab && layout.parents[a.node] == layout.parents[b.node]
    };
    let bars = widgets.chunk_by(is_bar).filter(|bar| bar[0].role == Role::Tab);
    let selected: Vec<(&[Widget], &Widget)> =
        bars.filter_map(|bar| Some((bar, bar.iter().find(|tab| tab.on)?))).collect();
    let first_column = selected.iter().map(|(bar, _)| bar[0].bounds.left).min().unwrap_or(0);
    let is_wide = layout.window.width() > layout.window.height();
    let is_beside = |bar: &[Widget]| is_wide && (bar[0].bounds.left - first_column) * 3 > layout.window.width();
    let labels = selected.iter().filter(|(bar, _)| !is_beside(bar)).map(|(_, tab)| tab.label.as_str());
    labels.take(3).collect::<Vec<_>>().join(" / ")
}

pub fn title(layout: &Layout, widgets: &[Widget]) -> String {
    if let Some(page) = layout.web_page().filter(|_| !layout.overlay) {
        return super::extract::line(&page.hint);
    }
    let window = layout.window;
    let worded = |widget: &&Widget| widget.label.chars().any(char::is_alphabetic) && !has_clock(&widget.label);
    let texts = || widgets.iter().filter(|widget| widget.role == Role::Text && !widget.slides).filter(worded);
    let named_title = |widget: &&Widget| widget.id.to_lowercase().contains("title") && !widget.in_list;
    let at_top = |widget: &&Widget| (widget.bounds.centre().y - window.top) * 8 < window.height();
    let heading = if layout.overlay {
        let first = widgets.iter().find(|widget| widget.role != Role::List);
        let leads = first.filter(|first| first.role == Role::Text && first.label.chars().count() <= 60);
        texts().find(named_title).or(leads)
    } else {
        let in_bar = texts().find(|widget| widget.in_bar);
        in_bar.or_else(|| texts().filter(at_top).find(|widget| !widget.in_list))
    };
    let Some(page) = embedded_page(layout) else {
        return heading.map(|widget| widget.label.clone()).unwrap_or_default();
    };
    // A WebView may show page after page under one toolbar.
    let own = super::extract::line(&layout.nodes[page].hint);
    let bar = heading.filter(|bar| !(page..layout.ends[page]).contains(&bar.node) && bar.label != own);
    bar.map(|bar| format!("{} · {own}", bar.label)).unwrap_or(own)
}

/// A web page that has a heading, and fills most of a native screen.
fn embedded_page(layout: &Layout) -> Option<usize> {
    layout.shown().find(|index| {
        let node = &layout.nodes[*index];
        node.class == PAGE_CLASS && !node.hint.is_empty() && node.bounds.area() * 2 > layout.window.area()
    })
}
