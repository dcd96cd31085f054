//! Has pages and their edges annotated, before cases are mapped on them.

use std::collections::BTreeSet;

use super::desk::{Desk, Ticket};
use super::questions::excerpt::Notes;
use super::questions::{Question, annotate, is_secret};
use crate::analysis::cues;
use crate::model::{Annotation, PageId, Step};
use crate::reason::View;
use crate::reason::explored::Explored;

/// A long list has an edge for every row.
const MAX_EDGES: usize = 24;

/// Pages go first, since an edge is described by the pages at its ends. What the model fails at has no note.
pub fn annotate(desk: &mut Desk, view: View, pages: &BTreeSet<PageId>, batch_limit: usize) -> Notes {
    let (knowledge, explored, model) = (view.knowledge, Explored::of(view.knowledge), desk.model().to_owned());
    let size = |question: Question| question.batch_size().min(batch_limit);
    let mut notes = Notes::default();

    let pages = Vec::from_iter(pages.iter().copied());
    let batches = pages.chunks(size(Question::AnnotatePages)).map(|pages| annotate::pages(view, explored, pages));
    let tickets: Vec<Ticket> = batches.flat_map(|batch| desk.submit(&batch)).collect();
    for (page, ticket) in pages.iter().zip(tickets) {
        let annotation = desk.answer(ticket).map(|answer| annotate::read_page(*page, &model, &answer.value));
        notes.pages.extend(annotation.map(|it| (*page, Annotation::Page(it))));
    }

    let is_worth_asking = |step: &&Step| {
        knowledge
            .target_of(step)
            .is_some_and(|at| !is_secret(knowledge, at) && !cues::is_way_back(knowledge.widget(at)))
    };
    let edges = |page: &PageId| explored.interactions(*page).filter(is_worth_asking).take(MAX_EDGES);
    let steps: Vec<&Step> = pages.iter().flat_map(edges).collect();
    let batches = steps.chunks(size(Question::AnnotateInteractions));
    let batches = batches.map(|steps| annotate::interactions(view, steps, |page| notes.function_of(page)));
    let tickets: Vec<Ticket> = batches.flat_map(|batch| desk.submit(&batch)).collect();
    for (step, ticket) in steps.into_iter().zip(tickets) {
        let annotation = desk.answer(ticket).map(|answer| annotate::read_interaction(step, &model, &answer.value));
        notes.edges.extend(annotation.map(|it| (step.id, Annotation::Interaction(it))));
    }
    notes
}
