use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::cli::reasoner::ReasonerOptions;

#[derive(Subcommand)]
pub enum CasesCommand {
    /// Map cases onto a session's graph, with no device
    Map(SuiteOptions),
}

/// Which cases, and how they are mapped.
#[derive(Args)]
pub struct SuiteOptions {
    /// The cases
    pub file: PathBuf,
    /// The session whose graph they are mapped onto
    #[arg(long, value_name = "DIR")]
    pub session: PathBuf,
    /// Keep each mapped case as a file here. A file that is there, edited or not, is used as it stands
    #[arg(long, value_name = "DIR")]
    pub mappings: Option<PathBuf>,
    /// A TOML file with the page that the team's cases start on, and a glossary of its terms
    #[arg(long, value_name = "FILE")]
    pub conventions: Option<PathBuf>,
    /// Take only the case with this id. May repeat
    #[arg(long, value_name = "ID")]
    pub only: Vec<String>,
    /// Take every Nth case, starting with the Ith. A shard only reads the session
    #[arg(long, value_name = "I/N", value_parser = shard)]
    pub shard: Option<Shard>,
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reasoner: ReasonerOptions,
}

#[derive(Clone, Copy)]
pub struct Shard {
    /// From 1.
    number: usize,
    of: usize,
}

impl Shard {
    pub fn takes(self, index: usize) -> bool {
        index % self.of + 1 == self.number
    }
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text.split_once('/').and_then(|(number, of)| Some((number.parse().ok()?, of.parse().ok()?)));
    let shard = numbers.map(|(number, of)| Shard { number, of }).filter(|it| (1..=it.of).contains(&it.number));
    shard.ok_or("give a shard such as 2/4, from 1/N to N/N")
}
