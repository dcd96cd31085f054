//! The model's part in test cases: mapping, grounding and judging.

use std::collections::BTreeSet;

use super::annotator::annotate;
use super::desk::{Desk, Ticket};
use super::questions::Question;
use super::questions::excerpt::{Finder, Notes};
use super::questions::ground::Marks;
use super::questions::judge::Exhibit;
use super::questions::map::{self, Brief};
use crate::analysis::mapping::{Conventions, Mapper};
use crate::model::{Annotation, CaseStep, Mapping, PageId, Script, StateId};
use crate::reason::explored::Explored;
use crate::reason::{Answer, Judged, Pick, Trial, View};

/// How much one prompt may hold.
#[derive(Clone, Copy)]
pub struct Room {
    pub items: usize,
    pub pages: usize,
}

/// The mappings, and the annotations that were made for them.
pub fn map_cases(
    desk: &mut Desk,
    view: View,
    (scripts, conventions): (&[Script], &Conventions),
    room: Room,
) -> (Vec<Answer<Mapping>>, Notes) {
    let (explored, mapper) = (Explored::of(view.knowledge), Mapper::new(view.knowledge, view.insight, conventions));
    let (finder, start) = (Finder::new(explored, room.pages), conventions.start_page(view.knowledge));
    let brief = |script| {
        let pieces = mapper.pieces(script);
        let pages = finder.pages(&pieces, start);
        (!pieces.is_empty() && !pages.is_empty()).then_some(Brief { script, pieces, pages })
    };
    let (places, briefs): (Vec<usize>, Vec<Brief>) =
        scripts.iter().enumerate().filter_map(|(place, script)| Some((place, brief(script)?))).unzip();
    let notes = annotate(desk, view, &briefs.iter().flat_map(|brief| &brief.pages).copied().collect(), room.items);
    let batches = split(&briefs, room).into_iter();
    let batches = batches.map(|briefs| map::batch(explored, briefs, conventions, &notes, !finder.gives_all()));
    let tickets: Vec<Ticket> = batches.flat_map(|batch| desk.submit(&batch)).collect();

    let mut answers: Vec<_> =
        scripts.iter().map(|script| Answer { value: mapper.map(script), exchange: None }).collect();
    for ((place, brief), ticket) in places.into_iter().zip(&briefs).zip(tickets) {
        let Answer { value: mapping, exchange } = &mut answers[place];
        *exchange = Some(ticket.exchange());
        match desk.answer(ticket).map(|answer| map::read(explored, &mapper, brief, mapping, &answer.value)) {
            Some(Ok(own)) => *mapping = Mapping { source: desk.model().to_owned(), ..own },
            Some(Err(why)) => mapping.reason += &format!(" The model's mapping was set aside: {why}."),
            None => {}
        }
    }
    (answers, notes)
}

/// Runs of cases whose pages fit in one prompt together.
fn split<'b, 'a>(mut briefs: &'b [Brief<'a>], room: Room) -> Vec<&'b [Brief<'a>]> {
    let mut batches = Vec::new();
    while !briefs.is_empty() {
        let mut pages: BTreeSet<PageId> = BTreeSet::new();
        let fitting = briefs.iter().take(Question::Map.batch_size().min(room.items)).take_while(|brief| {
            pages.extend(&brief.pages);
            pages.len() <= room.pages
        });
        let (batch, rest) = briefs.split_at(fitting.count().max(1));
        batches.push(batch);
        briefs = rest;
    }
    batches
}

/// The model's annotations, and the offline ones for what it has not annotated.
pub fn merge(notes: Notes, mut offline: Vec<Annotation>) -> Vec<Annotation> {
    offline.retain(|annotation| match annotation {
        Annotation::Page(it) => !notes.pages.contains_key(&it.page),
        Annotation::Interaction(it) => !notes.edges.contains_key(&it.step),
    });
    notes.pages.into_values().chain(notes.edges.into_values()).chain(offline).collect()
}

/// A grounding is kept by its edge, so that other cases and runs share it even if the screen differs.
pub fn ground(desk: &mut Desk, view: View, state: StateId, step: &CaseStep) -> Option<Answer<Option<Pick>>> {
    let marks = Some(Marks::new(view, state, step)).filter(Marks::offers_a_choice)?;
    let (batch, edge) = (marks.batch(), marks.edge());
    desk.suggest(&batch, &edge, |kept| marks.by_number(kept));
    let ticket = desk.submit(&batch).pop()?;
    let Answer { value, exchange } = desk.answer(ticket)?;
    marks.by_widget(&value).iter().for_each(|kept| desk.keep(Question::Ground, &edge, kept));
    Some(Answer { value: marks.read(&value), exchange })
}

/// A second run may come to the same screen another way, as when a switch is already on.
pub fn judge(desk: &mut Desk, view: View, trial: &Trial) -> Option<Answer<Judged>> {
    let exhibit = Exhibit::new(view.knowledge, trial);
    let (batch, present) = (exhibit.batch(), exhibit.present());
    desk.suggest(&batch, &present, |kept| Some(kept.clone()));
    let ticket = desk.submit(&batch).pop()?;
    let Answer { value, exchange } = desk.answer(ticket)?;
    if value["uses_history"] == false {
        desk.keep(Question::Judge, &present, &value);
    }
    Some(Answer { value: exhibit.read(&value), exchange })
}
