//! `bench --cases`: each app's sample cases on two releases, checked against goals that the engine cannot see.

use super::runner::Runner;
use super::{Contender, DEFAULT_EVENTS, DEMO_RISKS};
use crate::analysis::Insight;
use crate::cli::error::{Error, Exit, Outcome};
use crate::cli::output;
use crate::demo::{self, Goal, Phone};
use crate::engine::{self, Suite};
use crate::model::*;
use crate::reason::View;
use crate::session::{Session, Writer};

/// Added to each case for a run that must not pass.
const FALSE_EXPECTATION: &str = "The screen shows \"Parcel 7734 was lost\"";

#[derive(Default)]
struct Tally {
    cases: usize,
    /// By release: passed and reached the goal.
    succeeded: [usize; 2],
    false_passes: usize,
    false_expectations: usize,
    /// On the first release: the mapped steps, those that were done, and what the cases cost.
    steps: [usize; 2],
    events: u64,
    milliseconds: u64,
    usd: f64,
}

impl Tally {
    fn row(&self, name: &str) -> String {
        let each = |total: f64| total / self.cases.max(1) as f64;
        let [first, next] = self.succeeded.map(|count| each(100.0 * count as f64));
        let accuracy = 100.0 * self.steps[1] as f64 / self.steps[0].max(1) as f64;
        format!(
            "| {name} | {} | {first:.0}% | {next:.0}% | {} | {} | {accuracy:.0}% | {:.1} | {:.2} | {:.4} |",
            self.cases,
            self.false_passes,
            self.false_expectations,
            each(self.events as f64),
            each(self.milliseconds as f64) / 1000.0,
            each(self.usd),
        )
    }
}

pub fn run(runner: &Runner) -> Outcome {
    let named = runner.options.apps.iter().map(String::as_str);
    let apps: Vec<&str> = if runner.options.apps.is_empty() { demo::app_names() } else { named.collect() };
    let suite = |app: &&str| {
        demo::cases(app).ok_or_else(|| Error::usage(format!("{app} has no sample cases. Name a built-in app.")))
    };
    let suites = apps.iter().map(suite).collect::<Outcome<Vec<_>>>()?;
    output::text(
        "| App | Cases | Succeed | On the next release | False passes | False expectations passed \
         | Steps done | Events a case | Seconds a case | USD a case |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|",
    )?;
    let mut all = Tally::default();
    for (app, cases) in apps.iter().zip(&suites) {
        let mut own = Tally::default();
        for seed in 1..=runner.options.seeds {
            output::progress(&format!("{app}, seed {seed}"));
            measure(runner, app, seed, cases, [&mut own, &mut all])?;
        }
        output::text(&own.row(app))?;
    }
    output::text(&all.row("all")).map(|()| Exit::Clean)
}

fn measure(runner: &Runner, app: &str, seed: u64, cases: &[(&str, Goal)], mut tallies: [&mut Tally; 2]) -> Outcome<()> {
    let (events, reset) =
        (runner.options.events.unwrap_or(DEFAULT_EVENTS), runner.options.reset.unwrap_or(Reset::Clear));
    let settings = Contender::Full.settings(seed, events, reset, &DEMO_RISKS);
    let options = demo::Options { app: app.to_owned(), seed, ..demo::Options::default() };
    let phone = Phone::start(options.clone())?;
    let device = runner.connect(Some(phone.address()), phone.package())?;
    let explored = runner.run(&format!("{app}-cases-{seed}"), phone.package(), device, settings.clone(), None)?;
    let (first, then_false) = (map(runner, &explored, cases, false)?, map(runner, &explored, cases, true)?);
    let attempt = |case: &Case, release, goal: &Goal| -> Outcome<(CaseRun, bool, u64, f64)> {
        let (phone, mut writer) = (Phone::start_release(options.clone(), release)?, Writer::resume(&explored.folder)?);
        let (events, usd) = (writer.session.knowledge.events, writer.session.knowledge.usage().usd);
        if writer.session.knowledge.cases.get(case.id.index()).is_none() {
            writer.append(Record::Case(Box::new(case.without_passwords(&writer.session.knowledge))))?;
        }
        let device = runner.connect(Some(phone.address()), phone.package())?;
        let suite = Suite { cases: vec![case.clone()], ..Suite::default() };
        let conduct = |run| engine::run_job(run, engine::Team::default(), engine::Job::Cases(suite));
        let knowledge = runner
            .drive(writer, vec![engine::Assigned::of(device)], runner.reasoner()?, settings.clone(), conduct)?
            .knowledge;
        let run = knowledge.case_runs.get(&case.id).cloned().unwrap_or(CaseRun::new(case.id, CaseVerdict::Blocked, ""));
        Ok((run, phone.has_reached(goal), knowledge.events - events, knowledge.usage().usd - usd))
    };
    for (suite, release, is_false) in [(&first, 1, false), (&then_false, 1, true), (&first, 2, false)] {
        for (case, (_, goal)) in suite.iter().zip(cases) {
            let (run, reached, events, usd) = attempt(case, release, goal)?;
            let passed = run.verdict == CaseVerdict::Passed;
            let should_pass = !(is_false || (goal.lost && release == 2));
            if runner.options.verbose && (passed != should_pass || (passed && !reached)) {
                let goal = if reached { "reached" } else { "not reached" };
                output::progress(&format!(
                    "  release {release}, {}, {goal}: {} ({})",
                    run.verdict, case.script.text, run.reason
                ));
            }
            for tally in &mut tallies {
                tally.false_expectations += usize::from(passed && is_false);
                tally.false_passes += usize::from(passed && !reached && !is_false);
                tally.succeeded[release as usize - 1] += usize::from(passed && reached && !is_false);
                if release == 1 && !is_false {
                    tally.steps = [tally.steps[0] + case.mapping.steps.len(), tally.steps[1] + run.done];
                    (tally.cases, tally.events, tally.usd) = (tally.cases + 1, tally.events + events, tally.usd + usd);
                    tally.milliseconds += run.milliseconds;
                }
            }
        }
    }
    runner.discard(&explored);
    Ok(())
}

/// The cases with the false expectation are numbered after the others.
fn map(runner: &Runner, session: &Session, cases: &[(&str, Goal)], is_false: bool) -> Outcome<Vec<Case>> {
    let ids = || (0..cases.len()).map(|index| CaseId::from_index(index + usize::from(is_false) * cases.len()));
    let steps =
        Vec::from_iter(is_false.then(|| Instruction { expected: FALSE_EXPECTATION.into(), ..Instruction::default() }));
    let script = |((text, _), id): (&(&str, Goal), CaseId)| Script {
        id: id.to_string(),
        text: (*text).into(),
        steps: steps.clone(),
        ..Script::default()
    };
    let scripts: Vec<Script> = cases.iter().zip(ids()).map(script).collect();
    let view = View { knowledge: &session.knowledge, insight: &Insight::of(&session.knowledge), blobs: &session.blobs };
    let mappings = runner.reasoner()?.map_cases(view, &scripts, &Default::default());
    Ok(scripts
        .into_iter()
        .zip(mappings)
        .zip(ids())
        .map(|((script, answer), id)| Case { id, script, mapping: answer.value })
        .collect())
}
