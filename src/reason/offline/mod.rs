//! The reasoner that needs no model: it ranks by structure, words and evidence.

pub(super) mod annotation;
mod fields;
mod impact;
mod scope;
mod summary;

use super::{Answer, Impact, Reasoner, View};
use crate::analysis::cues;
use crate::model::{Assessment, MseId, PageId, Setting, StateId, WidgetRef};

pub struct Offline;

fn own<T>(value: T) -> Answer<T> {
    Answer { value, exchange: None }
}

impl Reasoner for Offline {
    fn summarize(&mut self, view: View, pages: &[PageId]) -> Vec<Answer<String>> {
        pages.iter().map(|page| own(summary::summarize(view, *page))).collect()
    }

    fn assess(&mut self, view: View, mses: &[MseId]) -> Vec<Answer<Assessment>> {
        let index = impact::PageIndex::of(view);
        mses.iter().map(|mse| own(scope::assess(view, *mse, &index.rank(view, *mse)))).collect()
    }

    fn infer_impact(&mut self, view: View, mses: &[MseId]) -> Vec<Answer<Vec<Impact>>> {
        let index = impact::PageIndex::of(view);
        mses.iter().map(|mse| own(index.rank(view, *mse))).collect()
    }

    fn fill(&mut self, view: View, field: WidgetRef, refusals: &[String]) -> Answer<String> {
        own(fields::value(view, field, refusals))
    }

    fn complete(&mut self, view: View, state: StateId, _goal: &Setting) -> Answer<Option<usize>> {
        own(cues::confirm_button(view.knowledge.screen(state)))
    }
}
