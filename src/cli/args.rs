use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use super::agent::AgentCommand;
use super::bench::BenchOptions;
use super::cases::CasesCommand;
use super::coverage::CoverageOptions;
use super::demo_session::phone_count;
use super::device::DeviceOptions;
use super::doctor::DoctorOptions;
use super::examples;
use super::export::ExportOptions;
use super::leave::Leave;
use super::module::ModuleOptions;
use super::phone::PhoneOptions;
use super::project::ProjectOptions;
use super::reasoner::ReasonerOptions;
use super::replay::{Errand, ReplayOptions};
use super::warmup::WarmupOptions;
use crate::model::Strategy;

/// Finds and proves cross-page state dependencies in Android apps.
#[derive(Parser)]
#[command(name = "epiweave", version, after_help = examples::ROOT)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Explore an app on the built-in phone
    #[command(after_help = examples::DEMO)]
    Demo {
        /// Which of the phone's apps [default: media]
        #[arg(long, value_name = "NAME")]
        app: Option<String>,
        /// How many phones share the work [default: 1, or as many as the resumed session had]
        #[arg(long, value_name = "N", value_parser = phone_count())]
        phones: Option<u8>,
        #[command(flatten)]
        options: Options,
    },
    /// Explore an app on a phone or an emulator, or a web app in Chromium
    #[command(after_help = examples::EXPLORE)]
    Explore {
        /// The app's package name, an .apk to install, or a web address. epiweave.toml can give it
        target: String,
        #[command(flatten)]
        options: Options,
    },
    /// Open a session or another explorer's recording, with no device
    #[command(after_help = examples::OPEN)]
    Open {
        /// The folder [default: the latest session]
        path: Option<PathBuf>,
        /// The team's verdicts: they are carried over, and yours are saved there
        #[arg(long, value_name = "FILE")]
        verdicts: Option<PathBuf>,
        /// Start on what has changed since this earlier session
        #[arg(long, value_name = "OLD")]
        against: Option<PathBuf>,
    },
    /// Turn another explorer's recording into a session
    #[command(after_help = examples::IMPORT)]
    Import {
        /// The folder that DroidBot, Kea, LLMDroid, LLM-Explorer or Fastbot wrote
        path: PathBuf,
        /// The folder to make
        #[arg(long, value_name = "DIR")]
        session: PathBuf,
        #[command(flatten)]
        reasoner: ReasonerOptions,
    },
    /// Work with test cases written in plain language
    #[command(subcommand, after_help = examples::CASES)]
    Cases(CasesCommand),
    /// Replay a crash, a dependency, a fragment or a case on a device
    #[command(after_help = examples::REPLAY)]
    Replay(ReplayOptions),
    /// Put back the app's settings that a run has left changed
    #[command(after_help = examples::RESTORE)]
    Restore(Errand),
    /// Print what a session knows
    #[command(after_help = examples::SUMMARY)]
    Summary {
        /// The session's folder
        session: PathBuf,
        /// Print one JSON document
        #[arg(long)]
        json: bool,
    },
    /// Write a report, Maestro flows, JUnit XML or the page graph
    #[command(after_help = examples::EXPORT)]
    Export(ExportOptions),
    /// Print what came, went or changed between two sessions of one app
    #[command(after_help = examples::DIFF)]
    Diff {
        /// The session of the earlier build
        old: PathBuf,
        /// The session of the later one
        new: PathBuf,
        /// Print one JSON document
        #[arg(long)]
        json: bool,
    },
    /// List the widgets of a UI hierarchy file
    #[command(after_help = examples::INSPECT)]
    Inspect {
        /// XML from `uiautomator dump`
        dump: PathBuf,
        /// Print one JSON document
        #[arg(long)]
        json: bool,
    },
    /// Get the on-device agent, which reads the screen many times faster
    #[command(subcommand, after_help = examples::AGENT)]
    Agent(AgentCommand),
    /// Check the adb server, device, app, agent, coverage, model and terminal, and give remedies
    #[command(after_help = examples::DOCTOR)]
    Doctor(DoctorOptions),
    /// Serve the built-in phone as an adb server, and print its address
    #[command(after_help = examples::PHONE)]
    Phone(PhoneOptions),
    /// Compare the strategies, on the built-in phone or on an app of your own
    #[command(after_help = examples::BENCH)]
    Bench(BenchOptions),
    /// Print a script that completes commands and options in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Default)]
pub struct Options {
    /// Where to keep the session [default: a new folder in your data folder]
    #[arg(long, value_name = "DIR")]
    pub session: Option<PathBuf>,
    /// Carry on with an existing session
    #[arg(long, requires = "session")]
    pub resume: bool,
    /// The most inputs to send in the whole session
    #[arg(long, value_name = "N")]
    pub events: Option<u64>,
    /// The most time to spend in the whole session, such as 30m
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub time: Option<Duration>,
    /// How to explore [default: full]
    #[arg(long, value_parser = one_of(Strategy::ALL, Strategy::name))]
    pub strategy: Option<Strategy>,
    /// How many pages deep `dfs` goes [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub depth: Option<u16>,
    /// Ablation: replay the raw trace, with no stage 1
    #[arg(long)]
    pub no_stabilize: bool,
    /// Ablation: choose MSEs and pages with no reasoner
    #[arg(long)]
    pub no_reasoning: bool,
    /// The same seed gives the same run [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// No workbench and no questions: plans are approved, held actions skipped
    #[arg(long)]
    pub headless: bool,
    /// A session or a recording to take as the warm-up
    #[arg(long, value_name = "PATH", conflicts_with = "resume")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub module: ModuleOptions,
    #[command(flatten)]
    pub leave: Leave,
    /// The team's vetted dependencies, known crashes and bans. The workbench saves yours there
    #[arg(long, value_name = "FILE")]
    pub verdicts: Option<PathBuf>,
    #[command(flatten)]
    pub phone: DeviceOptions,
    #[command(flatten)]
    pub coverage: CoverageOptions,
    #[command(flatten)]
    pub warmup: WarmupOptions,
    #[command(flatten)]
    pub reasoner: ReasonerOptions,
    #[command(flatten)]
    pub project: ProjectOptions,
}

pub fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(all.iter().map(|value| name(*value)));
    names.try_map(move |text| all.iter().copied().find(|value| name(*value) == text).ok_or("unknown value"))
}
