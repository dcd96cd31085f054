//! Elements as nodes, under the class names that Android gives to the same controls.

use super::controls::Control;
use super::dom::{Dom, Element, is_viewport};
use super::snapshot::Style;
use super::{Choice, Dropdown, Rendering};
use crate::screen::text::{mask_numbers, words};
use crate::screen::{Bounds, MAX_DEPTH, Node, PAGE_CLASS, Tree};

const TEXT: &str = "web.Text";
const BUTTON: &str = "web.Button";
/// So many buttons of one kind, one under the other, are the rows of a list and not a menu.
const MANY_ROWS: usize = 12;
const SELECTED: [&str; 3] = ["selected", "active", "current"];

pub fn render(dom: &Dom, has_modal: bool) -> Rendering {
    let mut rendering = Rendering { has_modal, ..Rendering::default() };
    // For each element, what its children have come to, the last child first.
    let mut parts: Vec<Vec<Vec<Node>>> = vec![Vec::new(); dom.elements.len()];
    let (mut content, mut unused) = (Vec::new(), Vec::new());
    for (index, element) in dom.elements.iter().enumerate().rev() {
        let inner: Vec<Node> = std::mem::take(&mut parts[index]).into_iter().rev().flatten().collect();
        let nodes = if element.out_of_use && !element.text.trim().is_empty() && element.is_drawn() {
            let password = element.attribute("type") == Some("password");
            unused.extend((!password).then(|| Node { hidden: true, depth: 1, ..text(element) }));
            inner
        } else if element.is_text() {
            let is_shown = element.has_words() || (element.has_box && element.text.trim().is_empty());
            Vec::from_iter(is_shown.then(|| text(element)))
        } else if let Some(control) = element.control.filter(|_| !element.out_of_use) {
            note(dom, index, control, &mut rendering);
            self::control(dom, index, control, joined(inner))
        } else {
            container(element, inner, has_modal)
        };
        match element.parent {
            Some(parent) => parts[parent].push(nodes),
            None => content = joined(nodes),
        }
    }
    let mut window = Node { class: PAGE_CLASS.into(), bounds: dom.frame, ..Node::default() };
    match extent(&content).filter(|_| has_modal) {
        // A window that keeps off the display's corner is a dialog.
        Some(bounds) => window.bounds = Bounds { left: bounds.left.max(1), top: bounds.top.max(1), ..bounds },
        None => window.hint = heading(dom),
    }
    let mut nodes = wrap(window, content);
    nodes.extend(unused);
    rendering.tree = Tree { nodes };
    rendering
}

/// The main heading, wherever it is scrolled to, or else the title of the tab.
fn heading(dom: &Dom) -> String {
    let first = |range: std::ops::Range<usize>, tags: &[&str]| {
        range.into_iter().find(|at| dom.elements[*at].has_box && tags.contains(&dom.elements[*at].tag.as_str()))
    };
    let all = 0..dom.elements.len();
    let in_main = first(all.clone(), &["main"]).and_then(|main| first(main..dom.elements[main].end, &["h1", "h2"]));
    let text = in_main.or_else(|| first(all, &["h1"])).map(|at| dom.text_in(at));
    text.filter(|text| !text.is_empty()).unwrap_or_else(|| dom.title.to_owned())
}

fn text(element: &Element) -> Node {
    // Icon fonts draw pictures for the characters of the private use area.
    let text = element.text.chars().filter(|c| !('\u{e000}'..='\u{f8ff}').contains(c)).collect();
    Node { class: TEXT.into(), text, bounds: element.bounds, ..Node::default() }
}

/// Joins the runs of text that markup such as `<b>` has split.
fn joined(nodes: Vec<Node>) -> Vec<Node> {
    let is_run = |node: &Node| node.depth == 0 && node.class == TEXT;
    let mut joined: Vec<Node> = Vec::with_capacity(nodes.len());
    for node in nodes {
        match joined.last_mut().filter(|last| is_run(last) && is_run(&node)) {
            Some(last) => {
                last.text.push_str(&node.text);
                last.bounds = union(last.bounds, node.bounds);
            }
            None => joined.push(node),
        }
    }
    for run in joined.iter_mut().filter(|node| is_run(node)) {
        (run.class, run.text) = ("web.TextView".into(), run.text.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    joined.retain(|node| !(node.class == "web.TextView" && node.text.is_empty()));
    joined
}

fn union(a: Bounds, b: Bounds) -> Bounds {
    match (a.area(), b.area()) {
        (0, _) => b,
        (_, 0) => a,
        _ => Bounds::from([a.left.min(b.left), a.top.min(b.top), a.right.max(b.right), a.bottom.max(b.bottom)]),
    }
}

fn extent(nodes: &[Node]) -> Option<Bounds> {
    nodes.iter().filter(|node| node.depth == 0).map(|node| node.bounds).reduce(union)
}

fn wrap(outer: Node, inner: Vec<Node>) -> Vec<Node> {
    let deeper = inner.into_iter().map(|node| Node { depth: (node.depth + 1).min(MAX_DEPTH - 1), ..node });
    std::iter::once(outer).chain(deeper).collect()
}

/// Only what scrolls or groups several things is kept.
fn container(element: &Element, inner: Vec<Node>, has_modal: bool) -> Vec<Node> {
    let is_inline = matches!(element.style(Style::Display), "inline" | "") && !is_viewport(element);
    if is_inline && inner.iter().all(|node| node.class == TEXT) {
        let space = (element.tag == "br").then(|| Node { class: TEXT.into(), text: " ".into(), ..Node::default() });
        return inner.into_iter().chain(space).collect();
    }
    let mut inner = joined(inner);
    let Some(bounds) = extent(&inner) else { return inner };
    let is_live = element.is_drawn() && !element.out_of_use && !(has_modal && is_viewport(element));
    if is_live && (element.scrolls_down || element.scrolls_sideways) {
        let class = if element.scrolls_down { "web.ScrollView" } else { "web.HorizontalScrollView" };
        let list = Node { class: class.into(), id: id(element), scrollable: true, ..Node::default() };
        return wrap(Node { bounds: element.bounds, ..list }, inner);
    }
    if element.tag.contains('-') && !id(element).is_empty() {
        name_parts(&id(element), &mut inner);
    }
    // A list is the same thing with one item as with two, and its id is not its item's.
    let is_list = matches!(element.tag.as_str(), "ul" | "ol" | "tbody");
    let is_one_thing = inner.iter().skip(1).all(|node| node.class == "web.TextView");
    let mut children: Vec<&mut Node> = inner.iter_mut().filter(|node| node.depth == 0).collect();
    if let ([only], false) = (&mut children[..], is_list) {
        if only.id.is_empty()
            && is_one_thing
            && (only.clickable || only.class == "web.TextView")
            && !is_viewport(element)
        {
            only.id = id(element);
        }
        only.selected |= only.clickable && element.tag == "li" && is_selected(element);
        return inner;
    }
    let mut rows: Vec<_> = children.into_iter().filter(|node| node.class == BUTTON && node.id.is_empty()).collect();
    if rows.windows(2).filter(|pair| pair[0].bounds.bottom <= pair[1].bounds.top + 2).count() >= MANY_ROWS {
        rows.iter_mut().for_each(|row| row.class = "web.Row".into());
    }
    let style = element.classes().next().filter(|class| is_steady(class)).map(|class| format!("-{class}"));
    let class = format!("web.{}{}", element.tag, style.unwrap_or_default().to_lowercase().replace('.', "-"));
    wrap(Node { class, id: id(element), bounds, ..Node::default() }, inner)
}

/// The ids inside a small custom element are those of every element of its kind.
fn name_parts(host: &str, nodes: &mut [Node]) {
    let mut parts: Vec<&mut Node> = nodes.iter_mut().filter(|node| node.clickable).collect();
    match &mut parts[..] {
        [only] => only.id = host.to_owned(),
        few @ ([_, _] | [_, _, _] | [_, _, _, _]) => {
            few.iter_mut().filter(|part| part.id.len() < 12).for_each(|part| part.id = format!("{host}-{}", part.id))
        }
        _ => {}
    }
}

/// The words before a field on its line, which name it where the markup does not.
fn caption(dom: &Dom, field: usize) -> String {
    let bounds = dom.elements[field].bounds;
    let is_beside = |it: &&Element| {
        it.has_words()
            && it.bounds.same_line(bounds)
            && (0..bounds.width().max(200)).contains(&(bounds.left - it.bounds.right))
    };
    dom.elements[..field].iter().rev().take(20).find(is_beside).map_or("", |it| it.text.trim()).to_owned()
}

/// Frameworks make up ids such as `:r1:` and `input-173`, which differ at the next load.
fn is_steady(name: &str) -> bool {
    !name.is_empty() && name.len() <= 60 && !name.contains(|c: char| c.is_ascii_digit() || ":/«".contains(c))
}

fn id(element: &Element) -> String {
    let mut names = ["data-testid", "id", "name"].into_iter().filter_map(|name| element.attribute(name));
    names.find(|name| is_steady(name)).unwrap_or_default().to_owned()
}

fn is_selected(element: &Element) -> bool {
    let says_so = |class: &str| class.rsplit(['-', '_']).next().is_some_and(|last| SELECTED.contains(&last));
    element.is("selected")
        || element.attribute("aria-current").is_some_and(|it| it != "false")
        || element.classes().any(says_so)
}

fn control(dom: &Dom, index: usize, control: Control, mut inner: Vec<Node>) -> Vec<Node> {
    let place = &dom.elements[index];
    let element = place.stands_for.map_or(place, |at| &dom.elements[at]);
    let has_words = inner.iter().any(|node| node.text.contains(char::is_alphanumeric));
    let mut node = Node {
        id: id(element),
        bounds: place.bounds,
        clickable: true,
        disabled: element.is("disabled") || element.attribute("disabled").is_some(),
        focused: element.is("focused"),
        ..Node::default()
    };
    let name = name(dom, place.stands_for.unwrap_or(index));
    let value = element.accessible.map_or(element.text, |it| it.value.as_str()).to_owned();
    let class = match control {
        Control::Button | Control::Clickable | Control::Canvas => {
            // An icon that is lit is a tool or a mode, and no tab.
            node.selected = is_selected(element) && (has_words || element.role() == "tab");
            node.long_clickable = element.listens_to("dblclick") || element.listens_to("contextmenu");
            if control == Control::Canvas { "web.Canvas" } else { BUTTON }
        }
        Control::CheckBox | Control::Radio => {
            (node.checkable, node.checked) = (true, element.checked || element.is("checked") || element.is("pressed"));
            if control == Control::Radio { "web.RadioButton" } else { "web.CheckBox" }
        }
        Control::Field => {
            let kind = element.attribute("type").unwrap_or_default();
            (node.editable, node.password) = (true, kind.eq_ignore_ascii_case("password"));
            node.text = match element.tag.as_str() {
                _ if node.password => "•".repeat(element.text.chars().count()),
                "input" | "textarea" => element.text.to_owned(),
                _ => dom.text_in(index),
            };
            node.hint = if name.is_empty() { caption(dom, index) } else { name };
            if node.id.is_empty() {
                // A field is known by its id, and others come and go around it.
                let kind = if kind == "text" { "" } else { kind };
                node.id = words(&format!("{} {kind}", mask_numbers(&node.hint)))
                    .into_iter()
                    .take(6)
                    .collect::<Vec<_>>()
                    .join("_");
            }
            return vec![Node { class: "web.EditText".into(), ..node }];
        }
        Control::Dropdown => return vec![Node { class: "web.Spinner".into(), text: value, hint: name, ..node }],
        Control::Slider => return vec![Node { class: "web.SeekBar".into(), text: value, description: name, ..node }],
    };
    // The number on an icon, such as a calendar's day, says less than its name.
    let is_badge = name.contains(char::is_alphabetic) && inner.iter().all(|it| !it.text.contains(char::is_alphabetic));
    if !has_words || is_badge {
        if name.is_empty() && node.id.is_empty() && !node.checkable {
            // The last class is the most particular: `icon icon-trash`.
            let mut classes = dom.elements[index..place.end].iter().take(3).filter_map(|it| {
                it.classes().filter(|class| is_steady(class) && !SELECTED.iter().any(|it| class.ends_with(it))).last()
            });
            node.id = classes.next_back().unwrap_or_default().to_owned();
        }
        // A sign such as × says less than the id does, and a tick says nothing.
        node.description = if name.is_empty() && !inner.is_empty() { words(&node.id).join(" ") } else { name };
        inner.retain(|_| !node.checkable);
    }
    wrap(Node { class: class.into(), ..node }, if control == Control::Canvas { Vec::new() } else { inner })
}

/// What has no role has no accessible name, but it or a picture in it may have a tooltip.
fn name(dom: &Dom, index: usize) -> String {
    let element = &dom.elements[index];
    let tip = |it: &Element| {
        let mut tips = ["aria-label", "title", "placeholder"].into_iter().filter_map(|name| it.attribute(name));
        tips.find(|tip| !tip.trim().is_empty()).map(str::to_owned)
    };
    let own = element.accessible.map(|it| it.name.clone()).filter(|name| name.contains(char::is_alphanumeric));
    let wrappers = dom.ancestors(index).take(3).map(|at| &dom.elements[at]);
    let wrappers = wrappers.take_while(|it| it.bounds.area() <= element.bounds.area() * 4);
    let inner = || dom.inside(index).iter().take(8);
    own.or_else(|| std::iter::once(element).chain(inner()).chain(wrappers).find_map(tip))
        .or_else(|| inner().find_map(|it| it.attribute("alt")).map(str::to_owned))
        .unwrap_or_default()
}

/// What a device must know beyond the tree, to use the control.
fn note(dom: &Dom, index: usize, control: Control, rendering: &mut Rendering) {
    let element = &dom.elements[index];
    if element.listens_to("contextmenu") && !element.listens_to("dblclick") {
        rendering.context_menus.push(element.bounds);
    }
    if control == Control::Canvas {
        rendering.canvases.push(element.bounds);
    }
    if control == Control::Dropdown {
        let choices = (index..element.end).filter(|at| dom.elements[*at].tag == "option").map(|at| {
            let option = &dom.elements[at];
            Choice {
                label: option.attribute("label").map_or_else(|| dom.text_in(at), str::to_owned),
                selected: option.checked,
                disabled: option.attribute("disabled").or(option.attribute("hidden")).is_some(),
            }
        });
        let (backend_id, bounds) = (element.backend_id, element.bounds);
        rendering.dropdowns.push(Dropdown { backend_id, bounds, choices: choices.collect() });
    }
}
