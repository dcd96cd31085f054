//! Bare `epiweave`: shows the home screen, and carries out what is chosen there.

use std::ffi::OsString;
use std::path::Path;

use super::error::{Exit, Outcome};
use super::signals::Interruption;
use super::{open, output, places};
use crate::demo;
use crate::tui::home::{self, Choice, DemoApp};

/// `call` carries out a command line.
pub fn run(call: fn(Vec<OsString>) -> Outcome) -> Outcome {
    let call = |arguments: &[&str]| call(["epiweave"].iter().chain(arguments).map(OsString::from).collect());
    match choose()? {
        Choice::Explore { serial, package } => {
            output::progress(&format!("Connecting to {package} on {serial}."));
            call(&["explore", &format!("--device={serial}"), "--", &package])
        }
        Choice::Demo(app) => call(&["demo", "--app", &app]),
        Choice::Open(folder) => open::open(Some(folder), None, None),
        Choice::Quit => Ok(Exit::Clean),
        Choice::Interrupt => Ok(Exit::Interrupted),
    }
}

fn choose() -> Outcome<Choice> {
    let (preferences, interruption) = (open::preferences()?, Interruption::watch()?);
    let demos = demo::app_names().into_iter().map(|name| DemoApp { name, about: about(name) }).collect();
    // Sessions are listed from where the next one would go.
    let sessions = places::new_session("app").ok().and_then(|next| next.parent().map(Path::to_owned));
    home::run(demos, sessions, &preferences, &interruption.token).map_err(open::terminal_failure)
}

fn about(demo_app: &str) -> &'static str {
    match demo_app {
        "media" => "videos and podcasts",
        "shop" => "a shop, in Compose",
        "notes" => "notes and tasks",
        "reise" => "rail travel, in German",
        _ => "",
    }
}
