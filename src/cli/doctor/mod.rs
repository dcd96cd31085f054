//! `doctor`: checks what a run needs, and gives the remedy for each fault. It installs nothing, and starts no app.

mod check;
mod phone;
mod terminal;
mod web;

use clap::Args;

use self::check::Check;
use super::coverage::CoverageOptions;
use super::device::DeviceOptions;
use super::error::{Error, Exit, Outcome};
use super::output;
use super::project::{Project, ProjectOptions, accounts};
use super::reach::Reach;
use super::reasoner::ReasonerOptions;
use super::signals::Interruption;

#[derive(Args)]
pub struct DoctorOptions {
    /// The app to check: a package name, an .apk or a web address
    target: Option<String>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    phone: DeviceOptions,
    #[command(flatten)]
    coverage: CoverageOptions,
    #[command(flatten)]
    reasoner: ReasonerOptions,
    #[command(flatten)]
    project: ProjectOptions,
}

/// A project file that cannot be read is one more fault, and the rest is checked without it.
pub fn run(options: &DoctorOptions, project: Outcome<Project>) -> Outcome {
    let interruption = Interruption::watch()?;
    let reaches = Reach::all(None, &options.phone.device, &interruption.token)?;
    let reach = &reaches[0];
    let mut checks = Vec::new();
    // Some checks are slow, so each is printed as it ends.
    let mut report = |check: Check| {
        if !options.json && !reach.cancel.is_cancelled() {
            output::text(&check.lines()).ok();
        }
        checks.push(check);
    };
    report(Check::of("project", project.and_then(|project| project_file(&project, reaches.len()))));
    match options.target.as_deref().filter(|target| crate::device::web::is_address(target)) {
        Some(address) => web::examine(options, address, reach, &mut report),
        None => phone::examine(options, &reaches, &mut report),
    }
    report(Check::of("model", model(&options.reasoner, reach)));
    report(terminal::examine());
    if reach.cancel.is_cancelled() {
        return Ok(Exit::Interrupted);
    }
    let exit = checks.iter().find_map(Check::exit).unwrap_or(Exit::Clean);
    if options.json {
        let checks: Vec<_> = checks.iter().map(Check::document).collect();
        output::json(&serde_json::json!({"ok": exit == Exit::Clean, "checks": checks}))?;
    }
    Ok(exit)
}

fn project_file(project: &Project, devices: usize) -> Outcome<String> {
    accounts::check(&project.playbook(devices)?, &accounts::first(devices))?;
    Ok(match project.path() {
        Some(path) => format!("{} is valid, and the secrets that it names are set.", path.display()),
        None => "No epiweave.toml is in use, and none is needed.".into(),
    })
}

fn model(options: &ReasonerOptions, reach: &Reach) -> Outcome<String> {
    // An earlier answer in the cache would stand in for the server's.
    let options = ReasonerOptions { llm_cache: None, no_llm_cache: true, ..options.clone() };
    let asked = options.build(reach.cancel.clone())?.exchanges().map_err(Error::usage)?;
    if let Some(fault) = asked.into_iter().find_map(|exchange| exchange.fault) {
        let (fault, remedy) = (fault.trim_end_matches('.'), "Check --llm-url and the server, or use --llm offline.");
        return Err(Error::outside(format!("The model gave no answer: {fault}. {remedy}")));
    }
    Ok(match options.llm.as_deref().filter(|name| *name != "offline") {
        Some(name) => format!("{name} answers."),
        None => "Offline: no model is needed, and nothing leaves this machine.".into(),
    })
}
