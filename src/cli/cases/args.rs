use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::cli::demo_session::phone_count;
use crate::cli::device::DeviceOptions;
use crate::cli::examples;
use crate::cli::leave::Leave;
use crate::cli::project::ProjectOptions;
use crate::cli::reasoner::ReasonerOptions;

#[derive(Subcommand)]
pub enum CasesCommand {
    /// Map cases onto a session's graph, with no device
    #[command(after_help = examples::MAP)]
    Map(Box<SuiteOptions>),
    /// Map what is not yet mapped, and run it on a device
    #[command(after_help = examples::RUN)]
    Run(Box<RunOptions>),
}

#[derive(Args)]
pub struct RunOptions {
    /// Another build of the app: its package, or an .apk to install [default: the session's]
    #[arg(long, value_name = "PACKAGE|APK")]
    pub target: Option<String>,
    /// For a session of the demo: 2 runs the app's next release [default: 1]
    #[arg(long, value_name = "N")]
    pub release: Option<u32>,
    /// For a session of the demo: how many phones share the cases [default: as many as it had]
    #[arg(long, value_name = "N", value_parser = phone_count())]
    pub phones: Option<u8>,
    #[command(flatten)]
    pub leave: Leave,
    /// Run a case that fails up to N more times. One that then passes is flaky
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=100))]
    pub retries: u32,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// No workbench. Implied by --json and --shard
    #[arg(long)]
    pub headless: bool,
    /// The team's vetted dependencies, known crashes and bans
    #[arg(long, value_name = "FILE")]
    pub verdicts: Option<PathBuf>,
    #[command(flatten)]
    pub phone: DeviceOptions,
    #[command(flatten)]
    pub suite: SuiteOptions,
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
    #[command(flatten)]
    pub project: ProjectOptions,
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
