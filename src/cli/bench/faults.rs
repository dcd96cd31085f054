//! `bench --faults`: the coverage of a run on a flaky phone, against that of the same run on a sound one.

use super::runner::{Runner, cores, in_parallel};
use super::{Contender, DEMO_RISKS};
use crate::cli::error::{Exit, Outcome};
use crate::cli::output;
use crate::demo::{self, Fault, Phone};
use crate::model::Reset;

/// Few enough that coverage is still rising, so that lost events show.
const EVENTS: u64 = 400;
const FAULTS: [Fault; 2] = [Fault::DumpErrors(0.1), Fault::Drops(0.02)];
/// The phone is instant, so the waits for its screens are cut short.
const SPEEDUP: u32 = 100;

struct Pair {
    agent: bool,
    clean: u32,
    faulty: u32,
    failed_dumps: u64,
    dropped_requests: u64,
}

pub fn run(runner: &Runner) -> Outcome {
    let (apps, options) = (runner.apps(), runner.options);
    let seeds = |app| (1..=options.seeds).flat_map(move |seed| [(app, seed, false), (app, seed, true)]);
    let pairs = in_parallel(cores(), apps.iter().copied().flat_map(seeds).collect(), |(app, seed, agent)| {
        let (clean, _) = explore(runner, app, seed, agent, &[])?;
        let (faulty, (failed_dumps, dropped_requests)) = explore(runner, app, seed, agent, &FAULTS)?;
        output::progress(&format!("{app}, seed {seed}, {}: {faulty} methods against {clean}", path(agent)));
        Ok(Pair { agent, clean, faulty, failed_dumps, dropped_requests })
    })?;
    let rows = [false, true].map(|agent| row(agent, &Vec::from_iter(pairs.iter().filter(|pair| pair.agent == agent))));
    output::text(&format!(
        "Simulated phone: {}, {} events, {}. 10% of dumps fail, and 2% of requests are dropped.\n\n\
         | Driver | Runs | Failed dumps | Dropped requests | Coverage of the clean run, mean | Worst |\n\
         |---|---|---|---|---|---|\n{}",
        apps.join(", "),
        options.events.unwrap_or(EVENTS),
        output::count(options.seeds as usize, "seed", "seeds"),
        rows.join("\n")
    ))?;
    Ok(Exit::Clean)
}

fn path(agent: bool) -> &'static str {
    if agent { "agent" } else { "stock dumps" }
}

/// The methods that the session holds, and how often each fault struck. A run that does not finish is an error.
fn explore(runner: &Runner, app: &str, seed: u64, agent: bool, faults: &[Fault]) -> Outcome<(u32, (u64, u64))> {
    let phone = Phone::start(demo::Options { app: app.to_owned(), seed, ..demo::Options::default() })?;
    faults.iter().for_each(|fault| phone.inflict(*fault));
    let settings = Contender::Full.settings(seed, runner.options.events.unwrap_or(EVENTS), Reset::Clear, &DEMO_RISKS);
    let (driver, kind) = (if agent { "agent" } else { "stock" }, if faults.is_empty() { "clean" } else { "faulty" });
    let device = runner.connect_to_demo(&phone, agent, if agent { SPEEDUP } else { 1 })?;
    let session = runner.run(&format!("{app}-{driver}-{kind}-{seed}"), phone.package(), device, settings, None)?;
    runner.discard(&session);
    Ok((session.knowledge.methods, phone.faults_struck()))
}

fn row(agent: bool, pairs: &[&Pair]) -> String {
    let shares = || pairs.iter().map(|pair| 100.0 * f64::from(pair.faulty) / f64::from(pair.clean.max(1)));
    format!(
        "| {} | {} | {} | {} | {:.1}% | {:.1}% |",
        path(agent),
        pairs.len(),
        pairs.iter().map(|pair| pair.failed_dumps).sum::<u64>(),
        pairs.iter().map(|pair| pair.dropped_requests).sum::<u64>(),
        shares().sum::<f64>() / pairs.len() as f64,
        shares().fold(f64::INFINITY, f64::min),
    )
}
