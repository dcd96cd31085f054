//! The pages that an MSE may change.

use serde_json::Value;

use super::{Question, describe, sentence};
use crate::model::{MseId, PageId};
use crate::reason::llm::batch::Batch;
use crate::reason::llm::schema::Schema;
use crate::reason::{Impact, Offline, Reasoner, View};

/// The most pages in one prompt.
const MAX_PAGES: usize = 60;
const LINES: usize = 10;
const MAX_IMPACTS: usize = 4;
const CONFIDENCES: [(&str, f64); 3] = [("high", 0.8), ("medium", 0.5), ("low", 0.25)];

fn page_id(index: usize) -> String {
    format!("page-{}", index + 1)
}

/// The pages to choose from: all of a small app's, and of a large one's those that the offline ranker favours.
pub fn shortlist(view: View, mses: &[MseId]) -> Vec<PageId> {
    let knowledge = view.knowledge;
    let mut pages: Vec<PageId> = knowledge.live_pages().map(|page| page.id).collect();
    if pages.len() > MAX_PAGES {
        let guesses = Offline.infer_impact(view, mses);
        let rank = |page: &PageId| {
            guesses.iter().filter_map(|guess| guess.value.iter().position(|impact| impact.page == *page)).min()
        };
        pages.sort_by_cached_key(|page| rank(page).unwrap_or(usize::MAX));
        pages.truncate(MAX_PAGES);
    }
    // Not in the order of discovery, which differs between sessions that could share answers.
    pages.sort_by_key(|page| (&knowledge.pages[*page].title, &knowledge.pages[*page].key));
    pages
}

pub fn batch(view: View, mses: &[MseId], offered: &[PageId]) -> Batch {
    let impact = Schema::Object(vec![
        ("page", Schema::one_of((0..offered.len()).map(page_id))),
        ("reason", Schema::Text),
        ("confidence", Schema::one_of(CONFIDENCES.map(|(name, _)| name))),
    ]);
    let page = |(index, page): (usize, &PageId)| {
        let mut page = describe::page(view.knowledge, *page, LINES);
        page["id"] = page_id(index).into();
        page
    };
    let items = mses.iter().map(|mse| describe::mse(view, *mse)).collect();
    Batch {
        pages: offered.iter().enumerate().map(page).collect(),
        ..Batch::new(Question::Impact, items, vec![("impacts", Schema::List(Box::new(impact), 0..=MAX_IMPACTS))])
    }
}

/// The model's guesses, and the offline ones for pages that the model was not offered.
pub fn read(view: View, mse: MseId, offered: &[PageId], offline: &[Impact], answer: &Value) -> Vec<Impact> {
    let knowledge = view.knowledge;
    let guess = |entry: &Value| {
        let page = offered[(0..offered.len()).find(|index| entry["page"] == page_id(*index))?];
        let (_, confidence) = CONFIDENCES.into_iter().find(|(name, _)| entry["confidence"] == *name)?;
        Some(Impact { page, confidence, reason: sentence(&entry["reason"]) })
    };
    let unoffered = offline.iter().filter(|impact| !offered.contains(&impact.page));
    let unoffered = unoffered.map(|it| Impact { reason: format!("Offline guess: {}", it.reason), ..it.clone() });
    let guesses = answer["impacts"].as_array().into_iter().flatten().filter_map(guess);
    let mut impacts: Vec<Impact> = Vec::new();
    for impact in guesses.chain(unoffered) {
        let is_elsewhere = impact.page != knowledge.mse_page(mse) && !knowledge.graph[impact.page].states.is_empty();
        if is_elsewhere && impacts.iter().all(|known| known.page != impact.page) {
            impacts.push(impact);
        }
    }
    impacts.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    impacts.truncate(MAX_IMPACTS);
    impacts
}
