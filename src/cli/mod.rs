//! The command line.

mod agent;
mod args;
mod bar;
mod bench;
mod browser;
mod cases;
mod coverage;
mod demo_session;
mod device;
mod diff;
mod doctor;
mod drive;
mod error;
mod examples;
mod explore;
mod export;
mod findings;
mod fleet;
mod headless;
mod home;
mod inspect;
mod leave;
mod module;
mod open;
mod output;
mod phone;
mod places;
mod project;
mod reach;
mod reasoner;
mod replay;
mod signals;
mod summary;
mod target;
mod warmup;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::args::{Arguments, Command};
use self::error::{Exit, Outcome};
use self::project::Project;

pub fn run(args: impl Iterator<Item = OsString>) -> ExitCode {
    report(call(args.collect()))
}

fn call(mut args: Vec<OsString>) -> Outcome {
    let project = match Project::complete(&mut args) {
        Err(error) if args.get(1).is_none_or(|command| command != "doctor") => return Err(error),
        project => project,
    };
    let arguments = match Arguments::try_parse_from(args) {
        Ok(arguments) => arguments,
        Err(error) => {
            error.print().ok();
            return Ok(if error.use_stderr() { Exit::Usage } else { Exit::Clean });
        }
    };
    let Some(command) = arguments.command else {
        if output::is_terminal() {
            return home::run(call);
        }
        Arguments::command().print_help().ok();
        return Ok(Exit::Clean);
    };
    match command {
        Command::Demo { app, phones, options } => explore::demo(app, phones, options, &project?),
        Command::Explore { target, options } => explore::named(&target, options, &project?),
        Command::Open { path, verdicts, against } => open::open(path, verdicts, against),
        Command::Import { path, session, reasoner } => open::import(&path, &session, &reasoner),
        Command::Cases(command) => cases::run(&command, &project?),
        Command::Replay(options) => replay::replay(&options, &project?),
        Command::Restore(errand) => replay::restore(errand, &project?),
        Command::Summary { session, json } => summary::run(&session, json),
        Command::Export(options) => export::run(&options),
        Command::Diff { old, new, json } => diff::run(&old, &new, json),
        Command::Inspect { dump, json } => inspect::run(&dump, json),
        Command::Doctor(options) => doctor::run(&options, project),
        Command::Bench(options) => bench::run(&options, &project?),
        Command::Completions { shell } => completions(shell),
        Command::Agent(command) => agent::run(&command),
        Command::Phone(options) => phone::serve(options),
    }
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "epiweave", &mut script);
    output::text(String::from_utf8_lossy(&script).trim_end()).map(|()| Exit::Clean)
}

fn report(result: Outcome) -> ExitCode {
    let exit = result.unwrap_or_else(|error| {
        output::progress(&format!("epiweave: {}", error.message));
        error.exit
    });
    exit.into()
}
