//! `epiweave.toml`: a project's options, rules, input values and setup flow.

pub mod accounts;
mod file;
mod options;
mod saving;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, Command, CommandFactory};

use self::file::ProjectFile;
use self::options::Call;
use super::args::Arguments;
use super::error::{Error, Outcome};
use super::target::Target;
use super::{demo_session, output};
use crate::model::Playbook;
use crate::session::read_header;

const NAME: &str = "epiweave.toml";
const HEADING: &str = "Project";

/// A command that has these options reads the project file. They are taken before the others are parsed.
#[derive(Args, Clone, Default)]
pub struct ProjectOptions {
    /// The project file [default: epiweave.toml, here or further up in this git repository]
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    config: Option<PathBuf>,
    /// Read no project file
    #[arg(long, conflicts_with = "config", help_heading = HEADING)]
    no_config: bool,
}

#[derive(Default)]
pub struct Project {
    file: Option<ProjectFile>,
}

impl Project {
    /// Finds the file for a call, and adds the options that it gives to the arguments.
    pub fn complete(arguments: &mut Vec<OsString>) -> Outcome<Self> {
        let mut root = Arguments::command().ignore_errors(true);
        root.build();
        // A call that cannot be parsed is reported when it is parsed in earnest.
        let Ok(given) = root.clone().try_get_matches_from(arguments.iter()) else { return Ok(Self::default()) };
        let mut call = Call { command: &root, given: &given };
        while let Some((command, given)) =
            call.given.subcommand().and_then(|(name, given)| Some((call.command.find_subcommand(name)?, given)))
        {
            call = Call { command, given };
        }
        let Some(path) = locate(&call) else { return Ok(Self::default()) };
        let file = ProjectFile::read(&path)?;
        let added = options::arguments(&file, &readers(&root), &call)?;
        if call.text("config").is_none() {
            check_app(&file, &call)?;
        }
        output::progress(&format!("Project file: {}", path.display()));
        let end = arguments.iter().position(|argument| argument == "--").unwrap_or(arguments.len());
        arguments.splice(end..end, added);
        Ok(Self { file: Some(file) })
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.path.as_path())
    }

    /// The rules, values and setup flow, with the secrets read from the environment.
    pub fn playbook(&self, devices: usize) -> Outcome<Playbook> {
        let Some(file) = &self.file else { return Ok(Playbook::default()) };
        let mut playbook = file.playbook.clone();
        let names = file.variables.iter().map(String::as_str);
        accounts::read_secrets(&mut playbook, names, &accounts::first(devices), &file.path)?;
        Ok(playbook)
    }
}

fn reads_it(command: &Command) -> bool {
    command.get_arguments().any(|option| option.get_id() == "no_config")
}

fn readers(command: &Command) -> Vec<&Command> {
    let own = (reads_it(command) && !["demo", "bench"].contains(&command.get_name())).then_some(command);
    own.into_iter().chain(command.get_subcommands().flat_map(readers)).collect()
}

/// The built-in phone has nothing to do with the project that it happens to be run in.
fn locate(call: &Call) -> Option<PathBuf> {
    if !reads_it(call.command) || call.text("no_config").is_some_and(|flag| flag == "true") {
        return None;
    }
    let is_demo = match call.command.get_name() {
        "demo" => true,
        "bench" => call.text("target").is_none(),
        _ => call.text("session").is_some_and(|folder| demo_session::saved_app(Path::new(folder)).is_some()),
    };
    call.text("config").map(PathBuf::from).or_else(|| nearest().filter(|_| !is_demo))
}

/// A file can run commands, so one that lies above the repository, or above a folder in none, is not taken.
fn nearest() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let levels = here.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let mut paths = (0..=levels).map(|level| PathBuf::from_iter(std::iter::repeat_n("..", level)).join(NAME));
    paths.find(|path| path.exists())
}

/// One app's secrets must not be typed into another, and its rules must not be dropped unnoticed for another build.
fn check_app(file: &ProjectFile, call: &Call) -> Outcome<()> {
    // An APK that cannot be read is reported by the command that needs it.
    let package = |name: &std::ffi::OsStr| Target::named(&name.to_string_lossy()).ok().map(|target| target.package);
    let of_session = || read_header(Path::new(call.text("session")?)).ok().map(|header| header.target);
    let called = call.text("target").map_or_else(of_session, package);
    match called.and_then(|called| Some((package(&file.target()?)?, called))) {
        Some((own, called)) if own != called => Err(Error::usage(format!(
            "{path} is for {own}, not for {called}. Use it all the same with --config {path}, or leave it out with --no-config.",
            path = file.path.display()
        ))),
        _ => Ok(()),
    }
}
