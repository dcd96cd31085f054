//! Tells the name of a slider or a dropdown from its value. Both are often texts beside it.

use super::extract::line;
use super::layout::Layout;
use super::text::{has_clock, words};
use super::{Kind, Node, Role, Widget};

/// A title, a summary and a value may stand before a control.
const MAX_BEFORE: usize = 3;

pub fn is_slider(node: &Node) -> bool {
    node.class.ends_with("SeekBar") || node.class.ends_with("RatingBar")
}

/// Material's exposed menu reports itself as a spinner, and Compose gives that class to a child.
pub fn is_dropdown(layout: &Layout, index: usize) -> bool {
    let is_spinner = |node: usize| layout.nodes[node].class.ends_with("Spinner");
    let is_role = |child: usize| is_spinner(child) && !layout.nodes[child].clickable && layout.ends[child] == child + 1;
    let node = &layout.nodes[index];
    (is_spinner(index) && (node.clickable || node.scrollable || node.disabled))
        || (node.clickable && layout.children(index).any(is_role))
}

/// A number with at most a unit: `30%`, `1.5×`, `€20`, `12 min`.
fn is_readout(text: &str) -> bool {
    text.contains(char::is_numeric)
        && !text.starts_with(char::is_alphabetic)
        && text.chars().count() <= 14
        && text.split(' ').count() <= 3
        && !has_clock(text)
}

/// `Volume: 30%` as its name and its value.
fn split_readout(text: &str) -> Option<(&str, &str)> {
    let (at, _) = text.match_indices(' ').find(|(at, _)| is_readout(text[at + 1..].trim_matches(['(', ')'])))?;
    Some((text[..at].trim_end_matches([':', ',', ' ']), text[at + 1..].trim_matches(['(', ')'])))
}

pub fn name_controls(layout: &Layout, widgets: &mut Vec<Widget>) {
    let mut taken = vec![false; widgets.len()];
    for index in 0..widgets.len() {
        if widgets[index].role == Role::Slider {
            name_slider(layout, widgets, index, &mut taken);
        } else if widgets[index].role == Role::Button && is_dropdown(layout, widgets[index].node) {
            name_dropdown(layout, widgets, index, &mut taken);
        }
    }
    let mut taken = taken.into_iter();
    widgets.retain(|_| taken.next() != Some(true));
}

/// The texts right before a control, on its line or stacked above it, nearest first.
fn texts_before(widgets: &[Widget], index: usize, taken: &[bool]) -> Vec<usize> {
    let mut top = widgets[index].bounds.top;
    let is_next = |other: &usize| {
        let text = &widgets[*other];
        let is_near = top - text.bounds.bottom < text.bounds.height() * 2;
        top = top.min(text.bounds.top);
        text.role == Role::Text && !text.in_bar && !taken[*other] && is_near
    };
    (0..index).rev().take(MAX_BEFORE).take_while(is_next).collect()
}

/// A preference's title wins over the summary under it.
fn caption(widgets: &[Widget], before: &[usize]) -> Option<usize> {
    let mut worded = before.iter().copied().filter(|text| {
        let label = &widgets[*text].label;
        label.contains(char::is_alphabetic) && !is_readout(label)
    });
    let (nearest, next) = (worded.next()?, worded.next());
    Some(next.filter(|_| widgets[nearest].id == "summary").unwrap_or(nearest))
}

/// The heading of a dialog names its control, and stays its heading.
fn take_caption(layout: &Layout, widgets: &mut [Widget], index: usize, caption: usize, taken: &mut [bool]) {
    taken[caption] = !(layout.overlay && caption == 0);
    (widgets[index].label, widgets[index].label_node) = (widgets[caption].label.clone(), widgets[caption].label_node);
}

fn name_slider(layout: &Layout, widgets: &mut [Widget], index: usize, taken: &mut [bool]) {
    let (at, bounds) = (widgets[index].node, widgets[index].bounds);
    let own = [&layout.nodes[at].description, &layout.nodes[at].text].map(|text| line(text));
    // Each thumb of a Material slider is a child, whose description ends with its value.
    let shown_by = |thumb: usize| {
        let texts = [&layout.nodes[thumb].description, &layout.nodes[thumb].text].map(|text| line(text));
        texts.iter().filter_map(|text| text.rsplit(", ").next()).find(|text| is_readout(text)).map(str::to_owned)
    };
    let thumbs: Vec<String> = layout.children(at).filter_map(shown_by).collect();
    let mut value = Some(thumbs.join(" – ")).filter(|text| !text.is_empty());
    // Beside a time it shows how far something has played, which changes by itself.
    let mut around = widgets[index.saturating_sub(2)..].iter().take(5);
    let plays = around.any(|it| it.role == Role::Text && has_clock(&it.label));
    value = value.or_else(|| own.iter().find(|text| is_readout(text)).cloned()).filter(|_| !plays);
    let name = own.iter().find(|text| !text.is_empty() && !is_readout(text));
    (widgets[index].label, widgets[index].label_node) = (name.cloned().unwrap_or_default(), name.map(|_| at));

    let holds = |row: &usize| widgets[*row].role == Role::Button && at < layout.ends[widgets[*row].node];
    if let Some(row) = (0..index).rev().take(MAX_BEFORE).find(holds) {
        // The stars in a row of a list only show a rating.
        taken[index] = layout.nodes[at].class.ends_with("RatingBar");
        // The row of a `SeekBarPreference` does nothing of its own.
        taken[row] = widgets[index].id == "seekbar";
        value = widgets[row].detail.split(" · ").find(|part| is_readout(part)).map(str::to_owned).or(value);
        // A row that has lost its title to the edge of a list is labelled by the value.
        if !is_readout(&widgets[row].label) {
            (widgets[index].label, widgets[index].label_node) = (widgets[row].label.clone(), widgets[row].label_node);
        }
    } else {
        let before = texts_before(widgets, index, taken);
        let caption = caption(widgets, &before);
        let is_beside = |text: &usize| widgets[*text].role == Role::Text && widgets[*text].bounds.same_line(bounds);
        let is_own = |text: &usize| {
            caption.is_none_or(|caption| *text > caption) || is_beside(text) || is_on_line_of(widgets, *text, caption)
        };
        let after = (index + 1..widgets.len()).take(2).take_while(is_beside);
        let numbers = before.iter().copied().filter(is_own).chain(after).filter(|it| is_readout(&widgets[*it].label));
        let (beside, above): (Vec<usize>, Vec<usize>) = numbers.partition(is_beside);
        // Two numbers on one line are the ends of the scale.
        if let Some([readout]) = [&beside[..], &above[..]].into_iter().find(|texts| texts.len() == 1) {
            (value, taken[*readout]) = (Some(widgets[*readout].label.clone()), true);
        }
        if let Some(caption) = caption.filter(|it| name.is_none_or(|name| widgets[*it].label.starts_with(name))) {
            take_caption(layout, widgets, index, caption, taken);
        }
    }
    let slider = &mut widgets[index];
    let is_labelled_with_value = |(name, _): &(&str, &str)| value.is_none() || slider.label[name.len()..].contains(':');
    match split_readout(&slider.label).filter(is_labelled_with_value) {
        Some((name, value)) => (slider.label, slider.detail) = (name.to_owned(), value.to_owned()),
        None => slider.detail = value.unwrap_or_default(),
    }
}

fn is_on_line_of(widgets: &[Widget], text: usize, other: Option<usize>) -> bool {
    other.is_some_and(|other| widgets[other].bounds.same_line(widgets[text].bounds))
}

fn name_dropdown(layout: &Layout, widgets: &mut [Widget], index: usize, taken: &mut [bool]) {
    let at = widgets[index].node;
    let node = &layout.nodes[at];
    let mut texts = (at..layout.ends[at]).map(|part| line(&layout.nodes[part].text)).filter(|text| !text.is_empty());
    let value = texts.next().unwrap_or_default();
    let frame = layout.ancestors(at).take(2).map(|it| &layout.nodes[it]).find(|it| it.class.ends_with("InputLayout"));
    let names =
        [&node.hint, &node.description].into_iter().chain(frame.into_iter().flat_map(|it| [&it.hint, &it.text]));
    let floating = texts.next().filter(|_| !node.text.is_empty());
    let name = names.map(|text| line(text)).chain(floating).find(|text| !text.is_empty());
    let caption = caption(widgets, &texts_before(widgets, index, taken)).filter(|_| !widgets[index].in_bar);
    let dropdown = &mut widgets[index];
    dropdown.kind = Kind::Dropdown;
    dropdown.detail = if name.as_ref() == Some(&value) { String::new() } else { value.clone() };
    match (name, caption) {
        (Some(name), _) => (dropdown.label, dropdown.label_node) = (name, Some(at)),
        (None, Some(caption)) => take_caption(layout, widgets, index, caption, taken),
        (None, None) if dropdown.id.is_empty() => (dropdown.label, dropdown.key) = (value, "button:dropdown:".into()),
        (None, None) => (dropdown.label, dropdown.label_node) = (words(&dropdown.id).join(" "), None),
    }
}
