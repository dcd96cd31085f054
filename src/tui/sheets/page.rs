//! A page: its summary, MSEs, dependencies, transitions and states.

use std::collections::BTreeSet;

use super::{Sheet, dependency, mse};
use crate::model::{Knowledge, Mapping, PageId, StateId};
use crate::tui::text::{Line, count, line};
use crate::tui::theme::Tone;
use crate::tui::wireframe;

const MOST_STATES: usize = 20;
const MOST_TRANSITIONS: usize = 100;
/// Where a move leads is read from this many of its latest uses.
const RECENT_USES: usize = 8;

pub fn write(sheet: &mut Sheet, knowledge: &Knowledge, id: PageId) {
    let (page, node) = (&knowledge.pages[id], &knowledge.graph[id]);
    sheet.title = line(&page.title, Tone::Strong).put(format!(" · {id}"), Tone::Faint).put_if(
        knowledge.found_title(id) != page.title,
        format!(" · found as {}", knowledge.found_title(id)),
        Tone::Faint,
    );
    match node.summary.as_str() {
        "" => sheet.say("No summary yet: the profile stage writes it.", Tone::Faint),
        summary => sheet.say(summary, Tone::Plain),
    }
    sheet.say(&page.location, Tone::Faint);
    if let Some(it) = knowledge.page_annotation(id) {
        let parts = [
            ("Type", &it.kind),
            ("Header", &it.header),
            ("Content", &it.content),
            ("Footer", &it.footer),
            ("Sidebar", &it.sidebar),
            ("Function", &it.function),
            ("Source", &it.source),
        ];
        sheet.gap();
        parts
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .for_each(|(name, text)| sheet.field(name, line(text, Tone::Plain)));
    }

    let mses: Vec<_> = knowledge.mses.iter().filter(|mse| knowledge.mse_page(mse.id) == id).collect();
    sheet.heading(count(mses.len(), "MSE"));
    for element in mses {
        let dismissed = !knowledge.is_valid(element.id);
        let start = line("✎ ", Tone::Cause)
            .then(&line(&element.label, Tone::Plain).cut(sheet.width / 2))
            .put(format!(" ({}{}) ", element.kind, if dismissed { ", dismissed" } else { "" }), Tone::Faint);
        sheet.flow(start, mse::values(element));
    }
    dependency::write_related(sheet, knowledge, |it| {
        knowledge.page_at(it.effect.state) == id || it.causes.iter().any(|cause| knowledge.mse_page(cause.mse) == id)
    });

    let edges =
        Vec::from_iter(node.edges.values().map(|uses| knowledge.steps.so_far(uses)).filter(|uses| !uses.is_empty()));
    sheet.heading(count(edges.len(), "transition"));
    for uses in edges.iter().take(MOST_TRANSITIONS) {
        let Some(last) = uses.last().map(|step| &knowledge.steps[*step]) else { continue };
        let ends = uses.iter().rev().take(RECENT_USES).map(|step| knowledge.steps[*step].to);
        let elsewhere = ends.filter(|to| knowledge.page_of(*to) != Some(id)).map(|to| knowledge.place_name(to));
        let places = Vec::from_iter(elsewhere.collect::<BTreeSet<_>>()).join(" or ");
        let text = line(knowledge.describe(last), Tone::Plain).put_if(
            !places.is_empty(),
            format!(" → {places}"),
            Tone::Accent,
        );
        sheet.lines.push(text.spread(line(format!("×{}", uses.len()), Tone::Faint), sheet.width.min(100)));
        let annotation = knowledge.move_of(last).and_then(|(page, edge)| knowledge.edge_annotation(page, &edge));
        // The offline one only says the line above again.
        if let Some(it) = annotation.filter(|it| it.source != Mapping::OFFLINE) {
            sheet.item(Line::default().space(2), line(format!("{} {}", it.description, it.function), Tone::Faint));
        }
    }
    sheet.more(edges.len(), MOST_TRANSITIONS);

    let states = knowledge.states_of(id);
    sheet.heading(count(states.len(), "state"));
    for state in states.iter().take(MOST_STATES) {
        let text = line(format!("{state:6}"), Tone::Faint).then(&difference(knowledge, states[0], *state));
        sheet.lines.push(text.cut(sheet.width));
    }
    sheet.more(states.len(), MOST_STATES);
}

/// How a state differs from the page's first.
pub fn difference(knowledge: &Knowledge, first: StateId, state: StateId) -> Line {
    let (before, after) = (knowledge.screen(first), knowledge.screen(state));
    if first == state {
        return line(format!("as first seen, with {}", count(after.widgets.len(), "widget")), Tone::Plain);
    }
    wireframe::differences(before, after)
}
