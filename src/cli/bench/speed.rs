//! `bench --speed`: events a minute on a demo phone that is as slow as a real one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::runner::{Runner, in_parallel};
use super::witness::{Noted, Witness};
use super::{Contender, DEMO_RISKS};
use crate::cli::error::{Exit, Outcome};
use crate::cli::output;
use crate::demo::{self, Phone};
use crate::device::Device;
use crate::model::Reset;

const EVENTS: u64 = 150;
const SEED: u64 = 1;
/// The plain loop's wait. It is as long as the engine gives an app to answer.
const WAIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Plain,
    Stock,
    Agent,
    /// Shows that the phone does serve stale screens to whoever does not wait.
    Hasty,
}

const WAYS: [(Way, &str); 4] = [
    (Way::Plain, "act, wait 1 s, dump, screenshot"),
    (Way::Stock, "epiweave, stock dumps"),
    (Way::Agent, "epiweave, agent"),
    (Way::Hasty, "control: agent, no waiting"),
];

struct Measured {
    way: Way,
    time: Duration,
    notes: Vec<Noted>,
}

pub fn run(runner: &Runner) -> Outcome {
    let (apps, speedup) = (runner.apps(), runner.options.speedup);
    let scripts: Vec<Vec<Noted>> = apps.iter().map(|app| rehearse(runner, app)).collect::<Outcome<_>>()?;
    let jobs: Vec<_> = apps.iter().zip(&scripts).flat_map(|app| WAYS.map(|(way, _)| (app, way))).collect();
    let events = runner.options.events.unwrap_or(EVENTS);
    let seconds = Duration::from_secs(events.saturating_mul(6) / u64::from(speedup));
    output::progress(&format!("This takes about {}.", humantime::format_duration(seconds)));
    // The runs mostly wait, so many go at once. The agent's go apart, since drawing the others' screenshots would slow them.
    let (quick, slow): (Vec<_>, Vec<_>) = jobs.into_iter().partition(|(_, way)| *way == Way::Agent);
    let mut runs = Vec::new();
    for jobs in [quick, slow] {
        runs.extend(in_parallel(jobs.len(), jobs, |((app, script), way)| measure(runner, app, script, way))?);
    }
    let clock = if speedup == 1 { "in real time".to_owned() } else { format!("on a clock {speedup} times as fast") };
    let heading = format!("Simulated phone {clock}: {}, {events} events each.", apps.join(", "));
    output::text(&format!("{heading}\n\n{}", table(&runs, speedup))).map(|()| Exit::Clean)
}

fn start(app: &str) -> Outcome<Arc<Phone>> {
    Ok(Arc::new(Phone::start(demo::Options { app: app.to_owned(), seed: SEED, ..demo::Options::default() })?))
}

fn explore(runner: &Runner, name: &str, phone: &Phone, device: Witness) -> Outcome<()> {
    let settings = Contender::Full.settings(SEED, runner.options.events.unwrap_or(EVENTS), Reset::Clear, &DEMO_RISKS);
    runner.run(name, phone.package(), device, settings, None).map(|session| runner.discard(&session))
}

/// The engine's own events on an instant phone, so that the plain loop sends the same mix of them.
fn rehearse(runner: &Runner, app: &str) -> Outcome<Vec<Noted>> {
    let phone = start(app)?;
    let (device, notes) = Witness::of(runner.connect_to_demo(&phone, false, 1)?, phone.clone());
    explore(runner, &format!("{app}-instant"), &phone, device)?;
    Ok(notes.try_iter().collect())
}

fn measure(runner: &Runner, app: &str, script: &[Noted], way: Way) -> Outcome<Measured> {
    let (phone, speedup) = (start(app)?, runner.options.speedup);
    phone.slow_down(speedup);
    let started = Instant::now();
    let device = runner.connect_to_demo(&phone, matches!(way, Way::Agent | Way::Hasty), speedup)?;
    let (device, notes) = Witness::of(device, phone.clone());
    match way {
        Way::Plain => repeat(script, device, Some(WAIT / speedup))?,
        Way::Hasty => repeat(script, device, None)?,
        Way::Stock => explore(runner, &format!("{app}-stock"), &phone, device)?,
        Way::Agent => explore(runner, &format!("{app}-agent"), &phone, device)?,
    }
    let measured = Measured { way, time: started.elapsed(), notes: notes.try_iter().collect() };
    let screens = measured.notes.iter().filter(|it| matches!(it, Noted::Screen { .. })).zip(1..);
    for (_, number) in screens.filter(|(it, _)| way != Way::Hasty && matches!(it, Noted::Screen { stale: true })) {
        output::progress(&format!("{app}: screen {number} was stale"));
    }
    Ok(measured)
}

/// With no `wait` it takes no screenshots either.
fn repeat(script: &[Noted], mut device: Witness, wait: Option<Duration>) -> Outcome<()> {
    for event in script {
        match event {
            Noted::Launch(how) => device.launch(*how)?,
            Noted::Input(input) => device.send(input)?,
            Noted::Screen { .. } | Noted::Picture { .. } => continue,
        }
        std::thread::sleep(wait.unwrap_or_default());
        device.look()?;
        device.signals()?;
        wait.map(|_| device.screenshot()).transpose()?;
    }
    Ok(())
}

fn table(runs: &[Measured], speedup: u32) -> String {
    let of = |way: Way| runs.iter().filter(move |run| run.way == way);
    let count = |way, is_it: fn(&Noted) -> bool| of(way).flat_map(|run| &run.notes).filter(|it| is_it(it)).count();
    let rate = |way| {
        let minutes = of(way).map(|run| run.time.as_secs_f64()).sum::<f64>() * f64::from(speedup) / 60.0;
        count(way, |it| matches!(it, Noted::Launch(_) | Noted::Input(_))) as f64 / minutes
    };
    let rows = WAYS.map(|(way, name)| {
        format!(
            "| {name} | {:.1} | {:.2} | {} of {} | {} of {} |",
            rate(way),
            rate(way) / rate(Way::Plain),
            count(way, |it| matches!(it, Noted::Screen { stale: true })),
            count(way, |it| matches!(it, Noted::Screen { .. })),
            count(way, |it| matches!(it, Noted::Picture { stale: true })),
            count(way, |it| matches!(it, Noted::Picture { .. })),
        )
    });
    let heading = "| Loop | Events a minute | Times the plain loop | Stale screens | Wrong pictures |";
    format!("{heading}\n|---|---|---|---|---|\n{}", rows.join("\n"))
}
