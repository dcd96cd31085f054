//! Plain annotations, from structure alone.

use std::collections::BTreeSet;

use super::summary::{self, some_of};
use crate::analysis::cues;
use crate::model::{Annotation, InteractionAnnotation, Knowledge, Mapping, PageAnnotation, PageId, Step};
use crate::reason::View;
use crate::reason::explored::Explored;
use crate::screen::{Role, Screen, Verb, Widget};

/// An app of at most this many pages is annotated whole.
const SMALL_APP: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Region {
    Header,
    Content,
    Footer,
    Sidebar,
}

/// All of a small app, and of a large one the pages that the mappings pass through.
pub fn annotations(view: View, mappings: &[&Mapping]) -> Vec<Annotation> {
    let (knowledge, explored) = (view.knowledge, Explored::of(view.knowledge));
    let mut pages: BTreeSet<PageId> = explored.pages().collect();
    if pages.len() > SMALL_APP {
        let steps = mappings.iter().flat_map(|mapping| &mapping.steps);
        pages = steps.filter_map(|step| knowledge.page_of(step.target.at?.state)).collect();
    }
    let of_page = |id: PageId| {
        let edges = explored.interactions(id).map(|step| Annotation::Interaction(interaction(knowledge, step)));
        [Annotation::Page(page(view, id))].into_iter().chain(edges)
    };
    pages.into_iter().flat_map(of_page).collect()
}

pub fn page(view: View, page: PageId) -> PageAnnotation {
    let knowledge = view.knowledge;
    let screen = knowledge.graph[page].states.first().map(|state| knowledge.screen(*state));
    let labels = |wanted: Region| {
        let widgets = screen.iter().flat_map(|screen| screen.widgets.iter().map(|it| (region(screen, it), it)));
        let within = widgets.filter(|(region, it)| *region == wanted && it.role != Role::List && !it.password);
        some_of(&within.map(|(_, it)| it.label.as_str()).filter(|label| !label.is_empty()).collect::<Vec<_>>())
    };
    PageAnnotation {
        page,
        kind: summary::kind(view, page).to_owned(),
        header: labels(Region::Header),
        content: labels(Region::Content),
        footer: labels(Region::Footer),
        sidebar: labels(Region::Sidebar),
        function: summary::summarize(view, page),
        source: Mapping::OFFLINE.into(),
    }
}

fn region(screen: &Screen, widget: &Widget) -> Region {
    let window = screen.bounds;
    let is_drawer = || {
        let (left, right) = (window.left + window.width() / 20, window.right - window.width() / 10);
        screen.overlay && window.height() > window.width() && window.top <= window.height() / 20 && {
            widget.bounds.left <= left && widget.bounds.right <= right
        }
    };
    match () {
        () if is_drawer() => Region::Sidebar,
        () if widget.in_bar || widget.label == screen.title => Region::Header,
        () if !widget.in_list && widget.bounds.centre().y > window.bottom - window.height() / 6 => Region::Footer,
        () if widget.role == Role::Tab => Region::Header,
        () => Region::Content,
    }
}

pub fn interaction(knowledge: &Knowledge, step: &Step) -> InteractionAnnotation {
    let description = knowledge.target_of(step).map(|at| {
        let (widget, label) = (knowledge.widget(at), knowledge.label(at));
        let thing = if widget.role == Role::Button && widget.group.is_some() { "row" } else { widget.role.name() };
        let place = match region(knowledge.screen(at.state), widget) {
            Region::Header => " in the header",
            Region::Content => "",
            Region::Footer => " in the footer",
            Region::Sidebar => " in the sidebar",
        };
        if label.is_empty() {
            format!("An unlabelled {thing}{place}.")
        } else {
            format!("The {thing} \"{label}\"{place}.")
        }
    });
    InteractionAnnotation {
        step: step.id,
        action: step.action.verb.name().to_owned(),
        description: description.unwrap_or_default(),
        function: function(knowledge, step),
        source: Mapping::OFFLINE.into(),
    }
}

fn function(knowledge: &Knowledge, step: &Step) -> String {
    let widget = knowledge.target_of(step).map(|at| knowledge.widget(at));
    let (from, to) = (step.from.and_then(|from| knowledge.page_of(from)), knowledge.page_of(step.to));
    let destination = knowledge.place_name(step.to);
    match widget.map(|widget| widget.role) {
        _ if step.crash.is_some() => "Crashed the app.".into(),
        _ if to.is_none() => "Leaves the app.".into(),
        _ if step.action.verb == Verb::Input => "Takes text.".into(),
        Some(Role::Switch) if from == to => "Turns it on or off.".into(),
        Some(Role::Radio) => "Chooses this option.".into(),
        _ if from != to && widget.is_some_and(cues::is_way_back) => format!("Returns to {destination}."),
        _ if from != to => format!("Leads to {destination}."),
        _ if step.from == Some(step.to) => "Changed nothing on the screen.".into(),
        _ => "Changes this page.".into(),
    }
}
