//! The reasoner that asks a language model. `docs/models.md` describes it for users.
//!
//! A question goes from `reasoner` (what to ask, and when) through `desk` (cache and background), `consult` (repair)
//! and `client` (budget and retries) to `transport`.

mod annotator;
mod batch;
mod breaker;
mod cache;
mod cases;
mod client;
mod consult;
mod cost;
mod desk;
mod key;
mod picture;
mod prompts;
mod provider;
mod questions;
mod ration;
mod reasoner;
mod schema;
mod transport;
mod wire;

use std::path::PathBuf;
use std::time::Duration;

pub use cost::{Price, dollars};
pub use prompts::Prompts;
pub use provider::Endpoint;
pub use reasoner::Llm;

use crate::screen::text::clean;

pub struct Config {
    pub endpoint: Endpoint,
    pub prompts: Prompts,
    /// The cache's folder. None turns it off.
    pub cache: Option<PathBuf>,
    /// For one request.
    pub timeout: Duration,
    /// The most items in one prompt, where that is fewer than a question's own limit.
    pub batch: Option<usize>,
    /// Whether screenshots go with the questions that have any.
    pub images: bool,
    pub price: Option<Price>,
    /// In US dollars, for the whole session. It needs a price.
    pub max_cost: Option<f64>,
}

/// One clean line of at most `most` characters.
fn bounded(text: &str, most: usize) -> String {
    let line = clean(text);
    if line.chars().count() <= most { line } else { line.chars().take(most - 1).chain(['…']).collect() }
}
