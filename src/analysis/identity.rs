//! When two screens are the same state.

use std::collections::BTreeSet;

use crate::screen::text::{has_clock, mask_emoji, mask_numbers};
use crate::screen::{Kind, Role, Screen, Widget};

/// Locations and stems of widgets that change with no action.
pub type Noise = BTreeSet<(String, String)>;

/// A hash for keys that outlive a session.
pub fn digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(part.as_bytes()).update(&[0]);
    }
    hasher.finalize().to_hex()[..16].to_owned()
}

/// What is left of a widget's key when its text is set aside. A row's id is shared, so it keeps its label.
pub fn stem(widget: &Widget) -> String {
    if widget.id.is_empty() || widget.in_list {
        widget.key.clone()
    } else {
        format!("{}:{}:", widget.role.name(), widget.id)
    }
}

pub fn is_noise(noise: &Noise, location: &str, widget: &Widget) -> bool {
    !noise.is_empty() && noise.contains(&(location.to_owned(), stem(widget)))
}

/// A widget's texts, with times masked.
pub fn steady_text(widget: &Widget) -> String {
    let steady = |text: &str| if has_clock(text) { mask_numbers(text) } else { mask_emoji(text).into_owned() };
    format!("{}\n{}", steady(&widget.label), steady(&widget.detail))
}

/// Equal for screens that differ only in noise, focus or a few pixels of scrolling.
/// Such screens have their widgets in the same order.
pub fn state_key(location: &str, screen: &Screen, noise: &Noise) -> String {
    let describe = |widget: &Widget| {
        let text = if is_noise(noise, location, widget) { stem(widget) } else { steady_text(widget) };
        // A list may turn out to be a pager.
        let role = if widget.kind == Kind::Pager { "pager" } else { widget.role.name() };
        format!("{role} {} {} {} {text}", widget.id, widget.on, widget.disabled)
    };
    let widgets: Vec<String> = screen.widgets.iter().map(describe).collect();
    let kind = if screen.overlay { "overlay" } else { "" };
    digest([location, kind, &mask_emoji(&screen.title)].into_iter().chain(widgets.iter().map(String::as_str)))
}

/// The stems of the widgets whose text changed in place between each of three looks with no action between them.
pub fn restless(looks: [&Screen; 3]) -> Vec<String> {
    let [first, second, third] = looks.map(|screen| &screen.widgets);
    if first.len() != second.len() || second.len() != third.len() {
        return Vec::new();
    }
    let moved = |a: &Widget, b: &Widget| a.role == b.role && a.id == b.id && steady_text(a) != steady_text(b);
    let triples = first.iter().zip(second).zip(third);
    triples
        .filter(|((a, b), c)| c.role != Role::Input && moved(a, b) && moved(b, c))
        .map(|(_, last)| stem(last))
        .collect()
}
