//! For each question, what the model is told and how its answer is read. No I/O.

pub mod annotate;
pub mod assess;
pub mod complete;
mod describe;
pub mod excerpt;
pub mod fill;
pub mod ground;
pub mod impact;
pub mod judge;
pub mod map;
pub mod summarize;

use serde_json::Value;

pub use describe::is_secret;

/// The most characters kept of a summary or a reason.
const MAX_SENTENCE: usize = 240;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Summarize,
    Assess,
    Impact,
    Fill,
    Complete,
    AnnotatePages,
    AnnotateInteractions,
    Map,
    Ground,
    Judge,
}

impl Question {
    /// Also the name of its template.
    pub fn name(self) -> &'static str {
        match self {
            Self::Summarize => "summarize",
            Self::Assess => "assess",
            Self::Impact => "impact",
            Self::Fill => "fill",
            Self::Complete => "complete",
            Self::AnnotatePages => "annotate_pages",
            Self::AnnotateInteractions => "annotate_interactions",
            Self::Map => "map",
            Self::Ground => "ground",
            Self::Judge => "judge",
        }
    }

    /// The most items in one prompt.
    pub fn batch_size(self) -> usize {
        match self {
            Self::Summarize | Self::Impact | Self::Fill => 24,
            Self::Assess => 40,
            Self::AnnotateInteractions => 20,
            Self::Map => 10,
            // Models mix up what they see in many screenshots.
            Self::AnnotatePages => 6,
            Self::Complete | Self::Ground | Self::Judge => 1,
        }
    }

    /// About how long the answer to one item is.
    pub fn answer_tokens(self) -> u64 {
        match self {
            Self::Summarize | Self::Assess | Self::AnnotateInteractions | Self::Ground => 60,
            Self::Impact | Self::AnnotatePages | Self::Judge => 120,
            Self::Map => 300,
            Self::Fill | Self::Complete => 40,
        }
    }

    /// The checks that a schema cannot state.
    pub fn vet(self, item: &Value, pages: &[Value], answer: &Value) -> Result<(), String> {
        match self {
            Self::Summarize if summarize::read(answer).is_empty() => Err("\"summary\" is empty".into()),
            Self::Fill => fill::vet(answer),
            Self::AnnotatePages | Self::AnnotateInteractions => annotate::vet(answer),
            Self::Map => map::vet(item, pages, answer),
            _ => Ok(()),
        }
    }
}

fn sentence(text: &Value) -> String {
    super::bounded(text.as_str().unwrap_or_default(), MAX_SENTENCE)
}
