//! The benchmark on the demo phone, which knows what there is to find.

use clap::ValueEnum;

use super::figures::{Figures, Marks, compare_with_forward};
use super::runner::{Runner, cores, in_parallel};
use super::table::{self, Column};
use super::{Contender, DEFAULT_EVENTS, DEMO_RISKS};
use crate::cli::error::{Exit, Outcome};
use crate::cli::output;
use crate::demo::{self, Claim, ClaimedCause, Phone};
use crate::model::{Knowledge, Reset, Setting, Status};

/// Coverage is also shown at these event counts.
const MILESTONES: [u64; 2] = [400, 1000];

pub fn run(runner: &Runner) -> Outcome {
    let options = runner.options;
    let contenders = if options.strategies.is_empty() { Contender::value_variants() } else { &options.strategies };
    let mut jobs: Vec<(&str, Contender, u64)> = Vec::new();
    for app in runner.apps() {
        jobs.extend(
            contenders.iter().flat_map(|contender| (1..=options.seeds).map(move |seed| (app, *contender, seed))),
        );
    }
    jobs.sort_by(|a, b| b.cmp(a));
    jobs.dedup();
    let mut runs = in_parallel(cores(), jobs, |(app, contender, seed)| measure(runner, app, contender, seed))?;
    runs.sort_by(|a, b| (&a.app, a.contender, a.seed).cmp(&(&b.app, b.contender, b.seed)));
    compare_with_forward(&mut runs);
    options.csv.as_ref().map(|path| table::write_csv(path, &runs)).transpose()?;
    output::text(&report(&runs, options.events.unwrap_or(DEFAULT_EVENTS), options.seeds)).map(|()| Exit::Clean)
}

fn measure(runner: &Runner, app: &str, contender: Contender, seed: u64) -> Outcome<Figures> {
    let options = runner.options;
    let phone = Phone::start(demo::Options { app: app.to_owned(), port: 0, seed, data: None })?;
    let settings = contender.settings(
        seed,
        options.events.unwrap_or(DEFAULT_EVENTS),
        options.reset.unwrap_or(Reset::Clear),
        &DEMO_RISKS,
    );
    let name = format!("{app}-{}-{seed}", contender.name());
    let session =
        runner.run(&name, phone.package(), runner.connect(Some(phone.address()), phone.package())?, settings, None)?;
    runner.discard(&session);
    let truth = phone.truth();
    let score = truth.judge(&claims(&session.knowledge));
    let mut figures = Figures::of(app, contender, seed, &session.knowledge);
    let methods = truth.methods_total - truth.methods_guarded;
    let mut line = format!(
        "{name}: {} of {methods} methods in {} events, {} of {} dependencies",
        figures.methods(),
        figures.events,
        score.right,
        score.planted
    );
    if options.verbose && figures.plans.0 > 0 {
        line.extend(score.missed.iter().map(|name| format!("\n  missed: {name}")));
        line.extend(score.wrong_claims.iter().map(|claim| format!("\n  wrong: {claim}")));
    }
    output::progress(&line);
    let (planted, right, real, wrong) = (score.planted, score.right, score.real, score.wrong);
    figures.marks = Some(Marks { methods, activities: truth.activities.len(), planted, right, real, wrong });
    Ok(figures)
}

pub fn claims(knowledge: &Knowledge) -> Vec<Claim> {
    let cause = |cause: &Setting| ClaimedCause {
        label: knowledge.mses[cause.mse].label.clone(),
        page: knowledge.pages[knowledge.mse_page(cause.mse)].title.clone(),
        value: cause.value.clone(),
    };
    let confirmed = knowledge.dependencies.iter().filter(|dependency| dependency.status == Status::Confirmed);
    let claim = |dependency: &crate::model::Dependency| Claim {
        causes: dependency.causes.iter().map(cause).collect(),
        effect_page: knowledge.place_name(dependency.effect.state).to_owned(),
        effect_label: knowledge.effect_label(dependency.effect).map(str::to_owned),
    };
    confirmed.map(claim).collect()
}

fn report(runs: &[Figures], budget: u64, seeds: u64) -> String {
    let methods = |events: u64| {
        table::marked(&format!("Methods at {events}"), move |run, marks| {
            (run.methods_at(events) as usize, marks.methods)
        })
    };
    let recall = || {
        table::share("Recall", |run| {
            run.marks.as_ref().filter(|_| run.plans.0 > 0).map(|marks| (marks.right, marks.planted))
        })
    };
    let precision = || table::marked("Precision", |_, marks| (marks.real, marks.real + marks.wrong));
    let milestones = || MILESTONES.into_iter().filter(|events| *events < budget).chain([budget]);
    let mut coverage: Vec<Column> = milestones().map(methods).collect();
    coverage.extend([
        table::marked("Activities", |run, marks| (run.activities, marks.activities)),
        table::time_to_coverage(90),
    ]);
    let stages: Vec<Column> = [recall(), precision()].into_iter().chain(table::stage_columns()).collect();
    let mut by_app: Vec<Column> = milestones().map(methods).collect();
    by_app.extend([recall(), precision(), table::share("Plans finished", |run| Some((run.plans.1, run.plans.0)))]);
    let by_strategy = |run: &Figures| (run.contender, run.contender.name());
    let last = runs.iter().map(|run| run.contender).max();
    let tables = [
        format!("Simulated apps, {budget} events, mean of {}.\n", output::count(seeds as usize, "seed", "seeds")),
        table::markdown(runs.iter(), "Strategy", by_strategy, &coverage),
        table::markdown(runs.iter(), "Strategy", by_strategy, &stages),
        table::markdown(
            runs.iter().filter(|run| Some(run.contender) == last),
            &format!("{} on", last.map(Contender::name).unwrap_or_default()),
            |run| ((), run.app.clone()),
            &by_app,
        ),
    ];
    tables.join("\n").trim_end().to_owned()
}
