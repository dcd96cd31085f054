//! Which elements a person can use.

use std::collections::HashMap;

use url::Url;

use super::dom::{Dom, Element, is_viewport};
use super::snapshot::Style;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Button,
    /// Only a listener or the cursor says that it takes clicks.
    Clickable,
    CheckBox,
    Radio,
    Field,
    Dropdown,
    Slider,
    Canvas,
}

/// A higher element with controls in it listens on their behalf.
const MAX_ROW_HEIGHT: f64 = 120.0;
const MIN_CANVAS_SIDE: f64 = 150.0;

pub fn mark(dom: &mut Dom, follows: &dyn Fn(&Url) -> bool) {
    let mut index = 0;
    while index < dom.elements.len() {
        let control = by_role(&dom.elements[index]).filter(|_| !leaves(&dom.elements[index], follows));
        dom.elements[index].control = control;
        let is_whole = matches!(control, Some(Control::Field | Control::Dropdown | Control::Slider));
        index = if is_whole { dom.elements[index].end } else { index + 1 };
    }
    // From the inside out, since what an element holds decides what it is.
    for index in (0..dom.elements.len()).rev() {
        let element = &dom.elements[index];
        let is_free = |it: &Element| it.control.is_none() && it.tag != "label" && !leaves(it, follows);
        if element.is_drawn() && !element.is_text() && !is_viewport(element) && is_free(element) {
            let control = by_behaviour(dom, index);
            let is_part = |outer: usize| !is_free(&dom.elements[outer]);
            dom.elements[index].control = control.filter(|_| !dom.ancestors(index).take(4).any(is_part));
        }
    }
    // Many a check box is transparent, over a picture of one.
    let is_unseen = |it: &Element| !it.is_drawn() || (it.transparent && !matches!(it.tag.as_str(), "input" | "select"));
    for element in dom.elements.iter_mut().filter(|it| it.control.is_some()) {
        element.out_of_use = is_unseen(element) || element.style(Style::PointerEvents) == "none";
    }
}

fn leaves(element: &Element, follows: &dyn Fn(&Url) -> bool) -> bool {
    element.link.as_ref().is_some_and(|link| link.scheme() != "javascript" && !follows(link))
}

fn by_role(element: &Element) -> Option<Control> {
    let kind = element.attribute("type").unwrap_or_default().to_ascii_lowercase();
    let has = |property| element.accessible.is_some_and(|it| it.has(property));
    Some(match (element.tag.as_str(), element.role()) {
        ("input", _) => match kind.as_str() {
            "checkbox" => Control::CheckBox,
            "radio" => Control::Radio,
            "range" => Control::Slider,
            "hidden" => return None,
            "button" | "submit" | "reset" | "image" | "file" => Control::Button,
            _ if element.attribute("readonly").is_some() => Control::Button,
            _ => Control::Field,
        },
        ("textarea", _) => Control::Field,
        ("select", role) if role != "listbox" => Control::Dropdown,
        (_, _) if element.attribute("contenteditable").is_some_and(|it| it != "false") => Control::Field,
        (_, "checkbox" | "switch" | "menuitemcheckbox") => Control::CheckBox,
        (_, "radio" | "menuitemradio") => Control::Radio,
        (_, "slider") => Control::Slider,
        (_, "button") if has("pressed") => Control::CheckBox,
        (_, "button" | "link" | "tab" | "menuitem" | "option" | "treeitem" | "combobox") => Control::Button,
        ("button" | "summary", _) => Control::Button,
        _ if element.link.is_some() => Control::Button,
        _ => return None,
    })
}

fn by_behaviour(dom: &Dom, index: usize) -> Option<Control> {
    let element = &dom.elements[index];
    let points = |it: &Element| it.style(Style::Cursor) == "pointer";
    let boxed_parent = || dom.ancestors(index).map(|at| &dom.elements[at]).find(|it| it.has_box);
    // A framework may listen at the root, and then the cursor is the only sign.
    let starts_pointing = points(element) && !boxed_parent().is_some_and(points);
    let listens = element.takes_clicks || element.listens_to("dblclick") || element.listens_to("pointerdown");
    if !listens && !starts_pointing {
        return None;
    }
    let controls: Vec<usize> = (index + 1..element.end)
        .filter(|at| dom.elements[*at].control.is_some() && dom.elements[*at].is_drawn())
        .collect();
    let side = f64::from(element.bounds.width().min(element.bounds.height())) / dom.scale;
    if controls.is_empty() {
        let is_picture =
            |it: &Element| matches!(it.tag.as_str(), "canvas" | "svg") && it.bounds.area() * 2 > element.bounds.area();
        let is_pressed = element.listens_to("mousedown") || element.listens_to("pointerdown");
        let is_canvas =
            is_pressed && side >= MIN_CANVAS_SIDE && dom.elements[index..element.end].iter().any(is_picture);
        let is_backdrop = element.bounds.area() * 2 > dom.frame.area();
        return if is_canvas { Some(Control::Canvas) } else { (!is_backdrop).then_some(Control::Clickable) };
    }
    let is_own_text =
        |at: usize| dom.elements[at].has_words() && !controls.iter().any(|control| dom.holds(*control, at));
    let is_row = f64::from(element.bounds.height()) / dom.scale <= MAX_ROW_HEIGHT && controls.len() <= 4;
    let is_label = || dom.inside(index).iter().any(|it| it.tag == "label" && it.takes_clicks);
    ((starts_pointing || (is_row && !is_label())) && (index + 1..element.end).any(is_own_text))
        .then_some(Control::Clickable)
}

/// A label is part of its control, or takes the place of a check box that is styled away.
pub fn join_labels(dom: &mut Dom) {
    let controls = dom.elements.iter().enumerate().filter(|(_, it)| it.control.is_some());
    let by_id: HashMap<&str, usize> = controls.filter_map(|(at, it)| Some((it.attribute("id")?, at))).collect();
    for label in 0..dom.elements.len() {
        let element = &dom.elements[label];
        if element.tag != "label" || !element.is_drawn() {
            continue;
        }
        let range = label + 1..element.end;
        let held =
            || range.clone().find(|at| matches!(dom.elements[*at].tag.as_str(), "input" | "select" | "textarea"));
        let Some(at) = element.attribute("for").map_or_else(held, |id| by_id.get(id).copied()) else { continue };
        let control = &dom.elements[at];
        let is_tiny = f64::from(control.bounds.width().min(control.bounds.height())) / dom.scale < 6.0;
        if matches!(control.control, Some(Control::CheckBox | Control::Radio)) && (control.out_of_use || is_tiny) {
            (dom.elements[label].control, dom.elements[label].stands_for) = (control.control, Some(at));
            dom.elements[at].out_of_use = true;
        } else if !control.out_of_use && control.accessible.is_some_and(|it| !it.name.is_empty()) {
            dom.elements[range].iter_mut().filter(|it| it.is_text()).for_each(|it| it.out_of_use = true);
        }
    }
}
