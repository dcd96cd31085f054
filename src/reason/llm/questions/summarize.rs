//! What a page is for.

use serde_json::Value;

use super::{Question, describe, sentence};
use crate::model::PageId;
use crate::reason::View;
use crate::reason::llm::batch::Batch;
use crate::reason::llm::schema::Schema;

const LINES: usize = 20;

pub fn batch(view: View, pages: &[PageId]) -> Batch {
    let items = pages.iter().map(|page| describe::page(view.knowledge, *page, LINES)).collect();
    Batch::new(Question::Summarize, items, vec![("summary", Schema::Text)])
}

pub fn read(answer: &Value) -> String {
    sentence(&answer["summary"])
}
