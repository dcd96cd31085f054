//! A session of a long run on a large app, made by repeating a real run with its ids moved on.

use std::fs::OpenOptions;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use super::runner::Runner;
use super::{Contender, DEMO_RISKS};
use crate::cli::error::{Error, Outcome};
use crate::cli::output;
use crate::demo::{self, Phone};
use crate::model::*;

const APP: &str = "generated-50";
const RUN_EVENTS: u64 = 2_500;
const EVENTS_A_PAGE: u64 = 50;

/// It has at least `events` events, and a page for every 50 of them.
pub fn make(runner: &Runner, events: u64) -> Outcome<PathBuf> {
    output::progress(&format!("Running full on {APP}, and repeating that run up to {events} events."));
    let phone = Phone::start(demo::Options { app: APP.into(), port: 0, seed: 1, data: None })?;
    let settings = Contender::Full.settings(1, RUN_EVENTS.min(events), Reset::Clear, &DEMO_RISKS);
    let session = runner.run(
        "workbench",
        phone.package(),
        runner.connect(Some(phone.address()), phone.package())?,
        settings,
        None,
    )?;
    let (entries, run) = (session.entries()?, &session.knowledge);
    let copies =
        events.div_ceil(run.events.max(1)).max((events / EVENTS_A_PAGE).div_ceil(run.pages.len().max(1) as u64));
    let path = session.folder.join("journal.jsonl");
    let write = || -> std::io::Result<()> {
        let mut journal = BufWriter::new(OpenOptions::new().append(true).open(&path)?);
        for copy in 1..copies as u32 {
            for mut entry in entries.iter().cloned() {
                entry.seq += run.seq * u64::from(copy);
                entry.time += run.milliseconds * u64::from(copy);
                Shift { run, copy }.record(&mut entry.record);
                serde_json::to_writer(&mut journal, &entry)?;
                journal.write_all(b"\n")?;
            }
        }
        journal.flush()
    };
    write()
        .map_err(|error| Error::outside(format!("cannot write {}: {error}. Check the free space.", path.display())))?;
    Ok(session.folder)
}

/// Moves each id past those of the copies before.
struct Shift<'a> {
    run: &'a Knowledge,
    copy: u32,
}

impl Shift<'_> {
    fn ids<'i, I: Id + 'i, T>(&self, table: &Table<I, T>, ids: impl IntoIterator<Item = &'i mut I>) {
        ids.into_iter().for_each(|id| *id = I::from_index(id.index() + table.len() * self.copy as usize));
    }

    fn widgets<'i>(&self, widgets: impl IntoIterator<Item = &'i mut WidgetRef>) {
        self.ids(&self.run.states, widgets.into_iter().map(|at| &mut at.state));
    }

    fn methods<'i>(&self, numbers: impl Iterator<Item = &'i mut u32>) {
        numbers.for_each(|number| *number += self.run.methods * self.copy);
    }

    fn record(&self, record: &mut Record) {
        let run = self.run;
        match record {
            Record::Device(device) => self.ids(&run.devices, [&mut device.id]),
            Record::Page(page) => {
                self.ids(&run.pages, [&mut page.id]);
                page.title += &format!(" {}", self.copy);
            }
            Record::State(state) => {
                self.ids(&run.states, [&mut state.id]);
                self.ids(&run.pages, &mut state.page);
            }
            Record::Picture { state, .. } => self.ids(&run.states, [state]),
            Record::Step(step) => {
                self.ids(&run.steps, [&mut step.id]);
                self.ids(&run.states, step.from.iter_mut().chain([&mut step.to]));
                self.ids(&run.plans, &mut step.plan);
                self.ids(&run.crashes, &mut step.crash);
                self.methods(step.methods.iter_mut().flat_map(|(first, last)| [first, last]));
            }
            Record::Crash(crash) => self.ids(&run.crashes, [&mut crash.id]),
            Record::Held(held) => {
                self.ids(&run.held, [&mut held.id]);
                self.widgets([&mut held.at]);
            }
            Record::Fragment(fragment) => {
                self.ids(&run.fragments, [&mut fragment.id]);
                self.ids(&run.steps, fragment.raw.iter_mut().chain(&mut fragment.steps));
                self.ids(&run.steps, fragment.fallbacks.iter_mut().map(|it| &mut it.0));
                self.ids(&run.steps, fragment.removed.iter_mut().map(|it| &mut it.0));
            }
            Record::Mse(mse) => {
                self.ids(&run.mses, [&mut mse.id]);
                self.ids(&run.steps, &mut mse.trigger);
                self.widgets(
                    mse.values.iter_mut().flat_map(|it| it.setter.iter_mut().chain(&mut it.sign)).chain([&mut mse.at]),
                );
            }
            Record::Summary { page, .. } => self.ids(&run.pages, [page]),
            Record::Assessment(assessment) => self.ids(&run.mses, [&mut assessment.mse]),
            Record::Plan(plan) => {
                self.ids(&run.plans, [&mut plan.id]);
                self.ids(&run.pages, &mut plan.targets);
                self.ids(&run.mses, plan.settings.iter_mut().map(|it| &mut it.mse));
            }
            Record::Dependency(dependency) => self.dependency(dependency),
            _ => {}
        }
    }

    fn dependency(&self, dependency: &mut Dependency) {
        self.ids(&self.run.dependencies, [&mut dependency.id]);
        self.ids(&self.run.mses, dependency.causes.iter_mut().map(|it| &mut it.mse));
        self.ids(&self.run.states, [&mut dependency.effect.state]);
        self.widgets(&mut dependency.effect.via);
        if let Some(evidence) = &mut dependency.evidence {
            self.ids(&self.run.steps, evidence.controls.iter_mut().chain([&mut evidence.treated]));
            self.methods(evidence.methods.iter_mut());
        }
    }
}
