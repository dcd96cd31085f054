//! The reasoner that needs no model: it ranks by structure, words and evidence.

mod fields;
mod impact;
mod scope;
mod summary;

use super::{Impact, Reasoner, View};
use crate::model::{Assessment, MseId, PageId, WidgetRef};

pub struct Offline;

impl Reasoner for Offline {
    fn name(&self) -> &str {
        "offline"
    }

    fn summarize(&mut self, view: View, pages: &[PageId]) -> Vec<String> {
        pages.iter().map(|page| summary::summarize(view, *page)).collect()
    }

    fn assess(&mut self, view: View, mses: &[MseId]) -> Vec<Assessment> {
        let index = impact::PageIndex::of(view);
        mses.iter().map(|mse| scope::assess(view, *mse, &index.rank(view, *mse))).collect()
    }

    fn infer_impact(&mut self, view: View, mses: &[MseId]) -> Vec<Vec<Impact>> {
        let index = impact::PageIndex::of(view);
        mses.iter().map(|mse| index.rank(view, *mse)).collect()
    }

    fn fill(&mut self, view: View, field: WidgetRef, refusals: &[String]) -> String {
        fields::value(view, field, refusals)
    }
}
