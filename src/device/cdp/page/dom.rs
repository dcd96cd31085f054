//! The nodes of all frames in one list, each with the part of the display that it is drawn on.

use std::collections::{HashMap, HashSet};

use url::Url;

use super::controls::Control;
use super::snapshot::{Accessible, Document, Style};
use super::{Page, Placement};
use crate::screen::{Bounds, MAX_NODES};

/// Frames within frames.
const MAX_NESTING: usize = 8;
/// Content that overflows by less is a rounding error, or a shadow.
const MIN_OVERFLOW: f64 = 8.0;

#[derive(Default)]
pub struct Element<'a> {
    pub parent: Option<usize>,
    /// One past its last descendant.
    pub end: usize,
    pub backend_id: i64,
    /// In lower case: `div`, `#text`, `::before`.
    pub tag: String,
    attributes: Vec<(&'a str, &'a str)>,
    styles: Vec<&'a str>,
    /// A text node's text, or what a field holds.
    pub text: &'a str,
    pub checked: bool,
    pub takes_clicks: bool,
    pub accessible: Option<&'a Accessible>,
    listeners: Option<&'a HashSet<String>>,
    pub link: Option<Url>,
    pub has_box: bool,
    /// What is left of its box after clipping. Empty if it is not drawn.
    pub bounds: Bounds,
    pub layer: i64,
    pub scrolls_down: bool,
    pub scrolls_sideways: bool,
    /// It or an ancestor has no opacity.
    pub transparent: bool,
    /// What it leaves to its children, and to those of them that are positioned absolutely.
    clips: (Bounds, Bounds),
    pub control: Option<Control>,
    /// The check box that this label is used in place of.
    pub stands_for: Option<usize>,
    /// Drawn, but behind something, or a label that its control repeats.
    pub out_of_use: bool,
}

impl<'a> Element<'a> {
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    pub fn classes(&self) -> impl Iterator<Item = &'a str> {
        self.attribute("class").unwrap_or_default().split_whitespace()
    }

    pub fn style(&self, style: Style) -> &'a str {
        self.styles.get(style as usize).copied().unwrap_or_default()
    }

    pub fn role(&self) -> &'a str {
        self.accessible.map(|it| it.role.as_str()).or(self.attribute("role")).unwrap_or_default()
    }

    pub fn is(&self, property: &str) -> bool {
        self.accessible.is_some_and(|it| it.is(property))
    }

    pub fn listens_to(&self, event: &str) -> bool {
        self.listeners.is_some_and(|events| events.contains(event))
    }

    pub fn is_drawn(&self) -> bool {
        self.bounds.width() > 1 && self.bounds.height() > 1
    }

    pub fn is_text(&self) -> bool {
        self.tag == "#text" || self.tag.starts_with("::")
    }

    pub fn has_words(&self) -> bool {
        self.is_text() && self.is_drawn() && !self.transparent && !self.text.trim().is_empty()
    }
}

pub struct Dom<'a> {
    pub elements: Vec<Element<'a>>,
    pub frame: Bounds,
    pub title: &'a str,
    pub scale: f64,
}

impl<'a> Dom<'a> {
    pub fn new(page: &'a Page, Placement { frame, scale }: Placement) -> Self {
        let top = page.snapshot.documents.first();
        let title = top.map_or("", |document| page.snapshot.text(document.title));
        let mut dom = Self { elements: Vec::new(), frame, title, scale };
        if let Some(document) = top {
            dom.add(page, document, None, (frame, frame), 0);
        }
        for index in (0..dom.elements.len()).rev() {
            let end = dom.elements[index].end.max(index + 1);
            dom.elements[index].end = end;
            if let Some(parent) = dom.elements[index].parent {
                dom.elements[parent].end = dom.elements[parent].end.max(end);
            }
        }
        dom
    }

    pub fn inside(&self, index: usize) -> &[Element<'a>] {
        &self.elements[index + 1..self.elements[index].end]
    }

    pub fn holds(&self, outer: usize, inner: usize) -> bool {
        (outer..self.elements[outer].end).contains(&inner)
    }

    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.elements[index].parent, |at| self.elements[*at].parent)
    }

    /// All the text in an element, wherever it is scrolled to.
    pub fn text_in(&self, index: usize) -> String {
        let texts = self.inside(index).iter().filter(|it| it.tag == "#text");
        texts.flat_map(|it| it.text.split_whitespace()).collect::<Vec<_>>().join(" ")
    }

    /// `place` is the document's viewport, and `view` what can be seen of it.
    fn add(
        &mut self,
        page: &'a Page,
        document: &'a Document,
        owner: Option<usize>,
        (place, view): (Bounds, Bounds),
        nesting: usize,
    ) {
        let (snapshot, nodes, layout) = (&page.snapshot, &document.nodes, &document.layout);
        let text = |column: &[i64], at: usize| column.get(at).map_or("", |index| snapshot.text(*index));
        let base = Url::parse(snapshot.text(document.base)).ok();
        let mut boxes: HashMap<usize, Vec<usize>> = HashMap::new();
        layout.node_index.iter().enumerate().for_each(|(at, node)| boxes.entry(*node).or_default().push(at));
        let mut placed: Vec<usize> = Vec::new();
        for (node, parent) in nodes.parent_index.iter().enumerate() {
            if self.elements.len() >= MAX_NODES {
                return;
            }
            let parent = usize::try_from(*parent).ok().and_then(|parent| placed.get(parent).copied());
            let backend_id = nodes.backend_node_id.get(node).copied().unwrap_or(-1);
            let pairs = nodes.attributes.get(node).into_iter().flat_map(|list| list.chunks_exact(2));
            let value = nodes.input_value.get(node).or(nodes.text_value.get(node));
            let mut element = Element {
                parent: parent.or(owner),
                backend_id,
                tag: text(&nodes.node_name, node).to_ascii_lowercase(),
                attributes: pairs.map(|pair| (snapshot.text(pair[0]), snapshot.text(pair[1]))).collect(),
                text: value.map_or(text(&nodes.node_value, node), |value| snapshot.text(value)),
                checked: nodes.input_checked.get(node).or(nodes.option_selected.get(node)).is_some(),
                takes_clicks: nodes.is_clickable.get(node).is_some(),
                accessible: page.accessible.get(&backend_id),
                listeners: page.listeners.get(&backend_id),
                clips: parent.map_or((view, view), |parent| self.elements[parent].clips),
                transparent: parent.or(owner).is_some_and(|parent| self.elements[parent].transparent),
                ..Element::default()
            };
            let address = element.attribute("href").filter(|_| element.tag == "a");
            element.link = address.and_then(|address| Url::options().base_url(base.as_ref()).parse(address).ok());
            let own = boxes.get(&node).map_or(&[][..], Vec::as_slice);
            let mut whole = Bounds::default();
            if let Some(&first) = own.first() {
                whole = if parent.is_none() { place } else { self.placed(document, first, place) };
                let styles = layout.styles.get(first).into_iter().flatten();
                element.styles = styles.map(|style| snapshot.text(*style)).collect();
                element.layer = layout.paint_orders.get(first).copied().unwrap_or(0);
                if element.tag.starts_with("::") && element.tag != "::marker" {
                    element.text = own.iter().map(|at| text(&layout.text, *at)).find(|it| !it.is_empty()).unwrap_or("");
                }
                lay_out(&mut element, whole, view);
                let overflows = |side: usize| {
                    let length = |rects: &[Vec<f64>]| rects.get(first).and_then(|it| it.get(side)).copied();
                    length(&layout.scroll_rects)
                        .zip(length(&layout.client_rects))
                        .is_some_and(|(all, seen)| all - seen > MIN_OVERFLOW)
                };
                let scrolls = |style| matches!(element.style(style), "auto" | "scroll") && !is_viewport(&element);
                (element.scrolls_down, element.scrolls_sideways) =
                    (scrolls(Style::OverflowY) && overflows(3), scrolls(Style::OverflowX) && overflows(2));
                if parent.is_none() {
                    element.scrolls_down =
                        document.content_height * self.scale - f64::from(place.height()) > MIN_OVERFLOW;
                }
                if is_viewport(&element) && matches!(element.style(Style::OverflowY), "hidden" | "clip") {
                    placed.first().into_iter().for_each(|root| self.elements[*root].scrolls_down = false);
                }
            }
            let (index, seen) = (self.elements.len(), element.bounds);
            placed.push(index);
            self.elements.push(element);
            let inner =
                nodes.content_document_index.get(node).and_then(|at| snapshot.documents.get(usize::try_from(at).ok()?));
            if let Some((inner, first)) = inner.zip(own.first()).filter(|_| nesting < MAX_NESTING && seen.area() > 0) {
                let border = |side: usize| {
                    let width = layout.client_rects.get(*first).and_then(|it| it.get(side));
                    (width.copied().unwrap_or(0.0) * self.scale) as i32
                };
                let (x, y) = (border(0), border(1));
                let place = Bounds::from([
                    whole.left.saturating_add(x),
                    whole.top.saturating_add(y),
                    whole.right.saturating_sub(x),
                    whole.bottom.saturating_sub(y),
                ]);
                self.add(page, inner, Some(index), (place, place.intersection(seen)), nesting + 1);
                // Layers are numbered anew in each frame.
                let layer = self.elements[index].layer;
                self.elements[index..].iter_mut().for_each(|it| it.layer = layer);
            }
        }
    }

    fn placed(&self, document: &Document, at: usize, place: Bounds) -> Bounds {
        let Some(&[x, y, width, height]) = document.layout.bounds.get(at).map(Vec::as_slice) else {
            return Bounds::default();
        };
        let left = f64::from(place.left) + (x - document.scroll_offset_x) * self.scale;
        let top = f64::from(place.top) + (y - document.scroll_offset_y) * self.scale;
        Bounds::from([left, top, left + width * self.scale, top + height * self.scale].map(|side| side.round() as i32))
    }
}

/// Their overflow is that of the viewport.
pub fn is_viewport(element: &Element) -> bool {
    matches!(element.tag.as_str(), "#document" | "html" | "body")
}

fn lay_out(element: &mut Element, whole: Bounds, view: Bounds) {
    let position = if element.tag == "#text" { "static" } else { element.style(Style::Position) };
    let clip = match position {
        "fixed" => view,
        "absolute" => element.clips.1,
        _ => element.clips.0,
    };
    element.has_box = !matches!(element.style(Style::Visibility), "hidden" | "collapse");
    element.transparent |= element.style(Style::Opacity) == "0";
    if element.has_box {
        element.bounds = whole.intersection(clip);
    }
    let cuts = |style| !matches!(element.style(style), "visible" | "") && !is_viewport(element);
    let is_inline = element.style(Style::Display) == "inline" && element.tag != "svg";
    let mut inner = clip;
    if cuts(Style::OverflowX) && !is_inline {
        (inner.left, inner.right) = (clip.left.max(whole.left), clip.right.min(whole.right));
    }
    if cuts(Style::OverflowY) && !is_inline {
        (inner.top, inner.bottom) = (clip.top.max(whole.top), clip.bottom.min(whole.bottom));
    }
    element.clips = (inner, if position == "static" { element.clips.1 } else { inner });
}
