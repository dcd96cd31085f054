//! `bench --phones`: how much sooner several demo phones reach a coverage than one does.

use super::runner::{Runner, in_parallel};
use super::simulated::claims;
use super::{Contender, DEMO_RISKS};
use crate::cli::demo_session::Demo;
use crate::cli::error::{Exit, Outcome};
use crate::cli::output;
use crate::demo::{self, Phone, Score};
use crate::engine::{self, Assigned, Job, Team};
use crate::model::{Record, Reset};
use crate::session::Writer;

const EVENTS: u64 = 1500;
/// In percent of the methods that one phone covers with the whole budget.
const LEVELS: [u32; 5] = [50, 70, 80, 90, 95];
/// The runs mostly wait.
const AT_ONCE: usize = 20;

struct Measured {
    /// The methods covered after each step, with the milliseconds since the run began.
    curve: Vec<(u64, u32)>,
    score: Score,
}

impl Measured {
    fn methods(&self) -> u32 {
        self.curve.last().map_or(0, |(_, methods)| *methods)
    }
}

struct Pair<'a> {
    app: &'a str,
    alone: Measured,
    shared: Measured,
}

pub fn run(runner: &Runner, phones: u8) -> Outcome {
    let options = runner.options;
    let jobs = runner.apps().into_iter().flat_map(|app| (1..=options.seeds).map(move |seed| (app, seed))).collect();
    let pairs = in_parallel(AT_ONCE, jobs, |(app, seed)| {
        let (alone, shared) = (explore(runner, app, seed, 1)?, explore(runner, app, seed, phones)?);
        output::progress(&format!("{app}, seed {seed}: done."));
        Ok(Pair { app, alone, shared })
    })?;
    let clock = match options.speedup {
        1 => "in real time".to_owned(),
        speedup => format!("on a clock {speedup} times as fast"),
    };
    let (events, seeds) = (options.events.unwrap_or(EVENTS), options.seeds);
    let mut lines = vec![
        format!("Simulated phones with stock dumps, {clock}: {events} events a run, seeds 1 to {seeds}."),
        format!(
            "How many times sooner {phones} phones reach a share of the methods that one covers in the end,\nand what a run has in the end, on one phone and on {phones}.\n"
        ),
        format!(
            "| App | {} | Methods | Dependencies | Wrong claims |",
            LEVELS.map(|level| format!("{level}%")).join(" | ")
        ),
        format!("|---|{}---|---|---|", "---|".repeat(LEVELS.len())),
    ];
    let of_app = |app| row(app, &Vec::from_iter(pairs.iter().filter(|pair| pair.app == app)));
    lines.extend(runner.apps().into_iter().map(of_app).chain([row("all", &Vec::from_iter(&pairs))]));
    output::text(&lines.join("\n")).map(|()| Exit::Clean)
}

fn explore(runner: &Runner, app: &str, seed: u64, count: u8) -> Outcome<Measured> {
    let speedup = runner.options.speedup;
    let start = |index| Phone::start(demo::Options { app: app.into(), seed: seed + index, ..demo::Options::default() });
    let phones: Vec<Phone> = (0..count.into()).map(start).collect::<Result<_, _>>()?;
    let connect = |(index, phone): (usize, &Phone)| {
        let device = runner.connect_to_demo(phone, false, speedup)?;
        phone.slow_down(speedup);
        Ok(Assigned { serial: Demo::serial(index), ..Assigned::of(device) })
    };
    let devices = phones.iter().enumerate().map(connect).collect::<Outcome<_>>()?;
    let settings = Contender::Full.settings(seed, runner.options.events.unwrap_or(EVENTS), Reset::Clear, &DEMO_RISKS);
    let folder = runner.folder(&format!("{app}-{seed}-on-{count}"));
    let writer = Writer::create(&folder, phones[0].package(), Some(settings.clone()))?;
    let conduct = |run| engine::run_job(run, Team::default(), Job::Explore);
    let session = runner.drive(writer, devices, runner.reasoner()?, settings, conduct)?;
    let (mut curve, mut began, mut methods) = (Vec::new(), None, 0);
    for entry in session.entries()? {
        let began = *began.get_or_insert(entry.time);
        if let Record::Step(step) = entry.record {
            methods += step.methods_gained();
            curve.push((entry.time.saturating_sub(began), methods));
        }
    }
    runner.discard(&session);
    Ok(Measured { curve, score: phones[0].truth().judge(&claims(&session.knowledge)) })
}

/// Each cell is a ratio of summed times. Runs in which the phones never got there are counted beside it.
fn row(name: &str, pairs: &[&Pair]) -> String {
    let cell = |level: u32| {
        let times = |pair: &&Pair| {
            let time = |run: &Measured| {
                run.curve.iter().find(|(_, it)| it * 100 >= pair.alone.methods() * level).map(|it| it.0)
            };
            time(&pair.alone).zip(time(&pair.shared))
        };
        let (alone, shared): (Vec<u64>, Vec<u64>) = pairs.iter().filter_map(times).unzip();
        let ratio = alone.iter().sum::<u64>() as f64 / shared.iter().sum::<u64>().max(1) as f64;
        match pairs.len() - alone.len() {
            0 => format!("{ratio:.1}"),
            _ if alone.is_empty() => "never".to_owned(),
            short => format!("{ratio:.1} ({short} never)"),
        }
    };
    let sums = |figure: fn(&Measured) -> usize| {
        let sum = |run: for<'p> fn(&'p Pair) -> &'p Measured| {
            pairs.iter().map(|pair| figure(run(pair))).sum::<usize>() as f64
        };
        let runs = pairs.len().max(1) as f64;
        format!("{:.1} → {:.1}", sum(|pair| &pair.alone) / runs, sum(|pair| &pair.shared) / runs)
    };
    let ends = [sums(|run| run.methods() as usize), sums(|run| run.score.right), sums(|run| run.score.wrong)];
    format!("| {name} | {} | {} |", LEVELS.map(cell).join(" | "), ends.join(" | "))
}
