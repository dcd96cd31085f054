//! `cases`: test cases written in plain language.

mod adviser;
mod args;
mod folder;
mod kept;
mod map;
mod progress;
mod report;
mod run;
mod taken;

pub use args::CasesCommand;

use super::error::Outcome;
use super::project::Project;

pub fn run(command: &CasesCommand, project: &Project) -> Outcome {
    match command {
        CasesCommand::Map(options) => map::run(options),
        CasesCommand::Run(options) => run::run(options, project),
    }
}
