//! The command line.

mod agent;
mod args;
mod bench;
mod cases;
mod device;
mod error;
mod explore;
mod headless;
mod home;
mod inspect;
mod open;
mod output;
mod phone;
mod places;
mod reasoner;
mod signals;
mod summary;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::args::{Arguments, Command};
use self::error::{Exit, Outcome};

pub fn run(args: impl Iterator<Item = OsString>) -> ExitCode {
    let arguments = match Arguments::try_parse_from(args) {
        Ok(arguments) => arguments,
        Err(error) => {
            error.print().ok();
            return if error.use_stderr() { Exit::Usage } else { Exit::Clean }.into();
        }
    };
    let Some(command) = arguments.command else {
        if output::is_terminal() {
            return report(home::run());
        }
        Arguments::command().print_help().ok();
        return Exit::Clean.into();
    };
    let result = match command {
        Command::Demo { app, options } => explore::demo(app, options),
        Command::Explore { target, options } => explore::android(&target, options),
        Command::Open { path, verdicts } => open::open(path, verdicts),
        Command::Import { path, session, reasoner } => open::import(&path, &session, &reasoner),
        Command::Cases(command) => cases::run(&command),
        Command::Summary { session, json } => summary::run(&session, json),
        Command::Inspect { dump, json } => inspect::run(&dump, json),
        Command::Bench(options) => bench::run(&options),
        Command::Agent(command) => agent::run(&command),
        Command::Phone(options) => phone::serve(options),
    };
    report(result)
}

fn report(result: Outcome) -> ExitCode {
    let exit = result.unwrap_or_else(|error| {
        output::progress(&format!("epiweave: {}", error.message));
        error.exit
    });
    exit.into()
}
