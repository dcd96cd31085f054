//! The options that choose a reasoner.

use clap::Args;
use tokio_util::sync::CancellationToken;

use super::error::Outcome;
use crate::reason::{Offline, Reasoner};

#[derive(Args, Clone, Default)]
pub struct ReasonerOptions {
    /// The reasoner
    #[arg(long, value_name = "NAME", value_parser = ["offline"])]
    pub llm: Option<String>,
}

impl ReasonerOptions {
    pub fn build(&self, _cancel: CancellationToken) -> Outcome<Box<dyn Reasoner>> {
        Ok(Box::new(Offline))
    }
}
