//! The paper's protocol on an app of the user's: one warm-up, then carrying on beside each strategy.

use super::figures::{Figures, compare_with_forward};
use super::runner::Runner;
use super::{Contender, DEFAULT_EVENTS, table};
use crate::cli::error::{Exit, Outcome};
use crate::cli::output;
use crate::model::Reset;

pub fn run(runner: &Runner, target: &str) -> Outcome {
    let options = runner.options;
    let budget = options.events.unwrap_or(DEFAULT_EVENTS);
    let mut contenders = if options.strategies.is_empty() {
        vec![Contender::Epidroid, Contender::Full]
    } else {
        options.strategies.clone()
    };
    contenders.push(Contender::Forward);
    contenders.sort();
    contenders.dedup();
    let reset = options.reset.unwrap_or(Reset::Restart);
    if reset == Reset::Restart {
        output::progress(
            "Each run starts with the data that the one before left. With --reset clear, each starts from a fresh app.",
        );
    }
    let mut runs = Vec::new();
    for seed in 1..=options.seeds {
        let settings = |contender: Contender, events: u64| contender.settings(seed, events, reset, &options.allow);
        let warm_up = runner.run(
            &format!("warm-up-{seed}"),
            target,
            runner.connect(None, target)?,
            settings(Contender::Forward, budget / 2),
            None,
        )?;
        output::progress(&format!(
            "warm-up-{seed}: {} methods in {} events",
            warm_up.knowledge.methods, warm_up.knowledge.events
        ));
        for contender in &contenders {
            let name = format!("{}-{seed}", contender.name());
            let session = runner.run(
                &name,
                target,
                runner.connect(None, target)?,
                settings(*contender, budget - budget / 2),
                Some(&warm_up),
            )?;
            runner.discard(&session);
            let mut figures = Figures::of(target, *contender, seed, &session.knowledge);
            figures.warm_up = Some(0);
            output::progress(&format!("{name}: {} more methods in {} events", figures.gain_after(0), figures.events));
            runs.push(figures);
            compare_with_forward(&mut runs);
            options.csv.as_ref().map(|path| table::write_csv(path, &runs)).transpose()?;
        }
        runner.discard(&warm_up);
    }
    let mut columns = vec![
        table::average("Methods", |run| Some(run.methods().into())),
        table::average("Activities", |run| Some(run.activities as f64)),
        table::average("Pages", |run| Some(run.pages as f64)),
        table::average("Confirmed", |run| (run.plans.0 > 0).then_some(run.confirmed as f64)),
    ];
    columns.extend(table::stage_columns());
    let heading = format!(
        "{target}: a warm-up of {} events and {} more, mean of {}.",
        budget / 2,
        budget - budget / 2,
        output::count(options.seeds as usize, "seed", "seeds")
    );
    let table = table::markdown(runs.iter(), "Strategy", |run| (run.contender, run.contender.name()), &columns);
    output::text(&format!("{heading}\n\n{}", table.trim_end())).map(|()| Exit::Clean)
}
