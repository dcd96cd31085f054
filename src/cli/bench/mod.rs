//! `bench`: strategies side by side at equal events. `docs/benchmarks.md` defines each figure.

mod cases;
mod faults;
mod figures;
mod long_session;
mod mapping;
mod memory;
mod phones;
mod protocol;
mod runner;
mod scale;
mod simulated;
mod sizes;
mod speed;
mod table;
mod witness;
mod workbench;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::args::one_of;
use super::demo_session::phone_count;
use super::error::Outcome;
use super::project::{Project, ProjectOptions};
use super::reasoner::ReasonerOptions;
use super::signals::Interruption;
use crate::model::{Reset, Risk, Settings, Strategy};

#[derive(Args)]
pub struct BenchOptions {
    /// The demo phone's apps to run on [default: all four]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', conflicts_with = "target")]
    apps: Vec<String>,
    /// What to compare [default: all; with --target, forward, epidroid and full]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    strategies: Vec<Contender>,
    /// Runs of each, with seeds from 1
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// The budget of each run [default: 1500; with --scale, ten a page]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
    events: Option<u64>,
    /// `clear` lets a run erase the app's data [default: clear; with --target, restart]
    #[arg(long, value_parser = one_of(Reset::ALL, Reset::name))]
    reset: Option<Reset>,
    /// Run the paper's protocol on this app of your own: one warm-up of half the events, then each strategy from it
    #[arg(long, value_name = "PACKAGE")]
    target: Option<String>,
    /// The device for --target
    #[arg(long, value_name = "SERIAL", requires = "target")]
    device: Option<String>,
    /// Lift the guard on these kinds of action, for --target
    #[arg(long, value_name = "KIND,…", value_delimiter = ',', requires = "target", value_parser = one_of(Risk::LIFTABLE, Risk::name))]
    allow: Vec<Risk>,
    /// The logcat tag of AndroLog's lines, for --target
    #[arg(long, value_name = "TAG", default_value = "ANDROLOG")]
    coverage_tag: String,
    /// Measure epiweave's own time per event, on a generated app of this many pages
    #[arg(long, value_name = "PAGES", conflicts_with_all = ["target", "apps", "strategies", "csv"])]
    scale: Option<u64>,
    /// Time the workbench on this session, or on one that is made with --events events [default: 100000]
    #[arg(long, value_name = "SESSION", conflicts_with_all = ["target", "apps", "strategies", "csv", "scale"])]
    workbench: Option<Option<PathBuf>>,
    /// Time the mapping of 1,000 cases, on a session that is made with --events events [default: 100000]
    #[arg(long, conflicts_with_all = ["target", "apps", "strategies", "csv", "scale", "workbench"])]
    mapping: bool,
    /// Run each app's sample cases on its first release and on its next, and check them against their goals
    #[arg(long, conflicts_with_all = ["target", "strategies", "csv", "scale", "workbench", "mapping"])]
    cases: bool,
    /// Measure events a minute on a demo phone that is as slow as a real one, with --events events [default: 150]
    #[arg(long, group = "timed", conflicts_with_all = ["target", "strategies", "seeds", "reset", "csv", "scale", "workbench", "mapping", "cases"])]
    speed: bool,
    /// Measure how much sooner so many slow demo phones reach a coverage than one, at --events events [default: 1500]
    #[arg(long, value_name = "N", group = "timed", value_parser = phone_count(), conflicts_with_all = ["target", "strategies", "reset", "csv", "scale", "workbench", "mapping", "cases", "faults"])]
    phones: Option<u8>,
    /// For --speed and --phones, run the phone's clock this many times as fast. Our own time then weighs that much more
    #[arg(long, value_name = "N", default_value_t = 1, requires = "timed", value_parser = clap::value_parser!(u32).range(1..=100))]
    speedup: u32,
    /// Compare coverage with and without failing dumps and dropped requests, at --events events [default: 400]
    #[arg(long, conflicts_with_all = ["target", "strategies", "reset", "csv", "scale", "workbench", "mapping", "cases", "speed"])]
    faults: bool,
    /// Measure the time and memory of commands on input of the usual size, and of ten times that
    #[arg(long, conflicts_with_all = ["target", "apps", "strategies", "seeds", "events", "reset", "csv", "scale", "workbench", "mapping", "cases", "timed", "faults"])]
    sizes: bool,
    /// One command of --sizes, which gets a process of its own
    #[arg(last = true, hide = true, requires = "sizes")]
    measured: Vec<OsString>,
    /// Write a row for each run
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Keep each run's session in this folder
    #[arg(long, value_name = "DIR")]
    sessions: Option<PathBuf>,
    /// Name each missed dependency and each wrong claim
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    reasoner: ReasonerOptions,
    #[command(flatten)]
    project: ProjectOptions,
}

/// A strategy, or one of the paper's ablations of `epidroid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
enum Contender {
    Random,
    Dfs,
    Forward,
    Epidroid,
    NoStabilize,
    NoReasoning,
    Full,
}

impl Contender {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    fn settings(self, seed: u64, events: u64, reset: Reset, allow: &[Risk]) -> Settings {
        let strategy = match self {
            Self::Random => Strategy::Random,
            Self::Dfs => Strategy::Dfs,
            Self::Forward => Strategy::Forward,
            Self::Epidroid | Self::NoStabilize | Self::NoReasoning => Strategy::Epidroid,
            Self::Full => Strategy::Full,
        };
        let (stabilize, reasoning) = (self != Self::NoStabilize, self != Self::NoReasoning);
        let depth = super::leave::DEFAULT_DEPTH;
        Settings {
            strategy,
            seed,
            events: Some(events),
            seconds: None,
            depth,
            reset,
            allow: allow.to_vec(),
            stabilize,
            reasoning,
            within: Vec::new(),
        }
    }
}

const DEFAULT_EVENTS: u64 = 1500;
/// What the demo allows.
const DEMO_RISKS: [Risk; 2] = [Risk::Sending, Risk::Deleting];

pub fn run(options: &BenchOptions, project: &Project) -> Outcome {
    if !options.measured.is_empty() {
        return sizes::call_and_tell_memory(&options.measured);
    }
    let interruption = Interruption::watch()?;
    let runner = runner::Runner::new(options, project.playbook(1)?, interruption.token.clone())?;
    if let Some(session) = &options.workbench {
        return workbench::run(&runner, session.as_deref());
    }
    if let Some(count) = options.phones {
        return phones::run(&runner, count);
    }
    if options.mapping {
        return mapping::run(&runner);
    }
    match (&options.target, options.scale) {
        (Some(target), _) => protocol::run(&runner, target),
        (None, Some(pages)) => scale::run(&runner, pages),
        (None, None) if options.speed => speed::run(&runner),
        (None, None) if options.sizes => sizes::run(&runner),
        (None, None) if options.faults => faults::run(&runner),
        (None, None) if options.cases => cases::run(&runner),
        (None, None) => simulated::run(&runner),
    }
}
