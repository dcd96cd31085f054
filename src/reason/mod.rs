//! The questions that need judgement. Every answer is checked against the graph or the device before it counts.

mod offline;

pub use offline::Offline;

/// A guess this sure is worth a plan of its own.
pub const CONFIDENT: f64 = 0.4;

use crate::analysis::Insight;
use crate::model::{Assessment, Knowledge, MseId, PageId, WidgetRef};

/// What a reasoner may look at.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub knowledge: &'a Knowledge,
    pub insight: &'a Insight,
}

/// A page that an MSE may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Impact {
    pub page: PageId,
    /// From 0 to 1.
    pub confidence: f64,
    pub reason: String,
}

/// One method a question. Each takes a batch, and answers in its order.
pub trait Reasoner: Send {
    /// Shown beside its conclusions.
    fn name(&self) -> &str;

    /// What each page is for, in a sentence.
    fn summarize(&mut self, view: View, pages: &[PageId]) -> Vec<String>;

    /// Whether each MSE changes what the app remembers, and how far that reaches.
    fn assess(&mut self, view: View, mses: &[MseId]) -> Vec<Assessment>;

    /// The pages that each MSE is likely to change, likeliest first.
    fn infer_impact(&mut self, view: View, mses: &[MseId]) -> Vec<Vec<Impact>>;

    /// What to type to complete a form. `refusals` are the app's answers to earlier tries.
    fn fill(&mut self, view: View, field: WidgetRef, refusals: &[String]) -> String;
}
