//! Bare `epiweave`: shows the home screen, and carries out what is chosen there.

use std::path::Path;

use super::args::Options;
use super::device::DeviceOptions;
use super::error::{Exit, Outcome};
use super::signals::Interruption;
use super::{explore, open, output, places};
use crate::demo;
use crate::tui::home::{self, Choice, DemoApp};

pub fn run() -> Outcome {
    match choose()? {
        Choice::Explore { serial, package } => {
            output::progress(&format!("Connecting to {package} on {serial}."));
            let phone = DeviceOptions { device: vec![serial], ..DeviceOptions::default() };
            explore::android(&package, Options { phone, ..Options::default() })
        }
        Choice::Demo(app) => explore::demo(Some(app), Options::default()),
        Choice::Open(folder) => open::open(Some(folder), None),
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
