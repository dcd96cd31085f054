//! Progress as plain lines and a bar on standard error.

use std::time::Instant;

use super::bar::Bar;
use super::coverage::Gauge;
use super::output::progress;
use crate::analysis::verdicts::FROM_FILE;
use crate::engine::link::{Remote, Update};
use crate::model::{Call, Ending, Entry, Knowledge, Record, Settings, Stage};

/// An action may take this many events, and is then not begun.
const FEW: u64 = 3;
/// A line of figures comes this often, in events.
const EVERY: u64 = 100;

/// How far a run is, from before it starts.
pub struct Progress {
    events: u64,
    pages: u32,
    coverage: Gauge,
    /// The budget of events, or else of seconds, and what earlier runs have spent of it.
    budget: (Option<u64>, u64),
    spent: u64,
}

impl Progress {
    pub fn of(knowledge: &Knowledge, settings: &Settings) -> Self {
        let seconds = knowledge.milliseconds.saturating_sub(knowledge.case_milliseconds) / 1000;
        Self {
            events: knowledge.events,
            pages: knowledge.pages.len() as u32,
            coverage: Gauge::of(knowledge),
            budget: (settings.events, settings.seconds.unwrap_or(0)),
            spent: if settings.events.is_some() { knowledge.explored_events() } else { seconds },
        }
    }
}

/// Returns when the engine has ended.
pub fn follow(remote: Remote, Progress { mut events, mut pages, mut coverage, budget, spent }: Progress) {
    let bar = budget.0.map_or_else(|| Bar::of(budget.1, "seconds"), |events| Bar::of(events, "events"));
    let (started, earlier) = (Instant::now(), events);
    for update in &remote.updates {
        let Update::Entry(entry) = update else { continue };
        report(&entry.record);
        coverage.take_in(&entry.record);
        match entry.record {
            Record::Stage { stage, iteration } if iteration == 1 || stage == Stage::Recompose => {
                progress(&format!("Stage: {stage}, iteration {iteration}"))
            }
            Record::Page(page) => pages = pages.max(page.id.0),
            Record::Step(step) => {
                let before = events;
                events += u64::from(step.events);
                bar.set(spent + if budget.0.is_some() { events - earlier } else { started.elapsed().as_secs() });
                let figures = || format!("{}, {pages} pages", coverage.line());
                bar.say(figures);
                if events / EVERY > before / EVERY {
                    progress(&format!("{events} events: {}", figures()));
                }
            }
            Record::Edit(edit) if edit.what.ends_with(FROM_FILE) => progress(&format!("{}.", edit.what)),
            Record::Held(held) => progress(&format!("Held as {}: {}", held.risk, held.reason)),
            Record::End { why: Ending::Exhausted, .. } => progress("Nothing is left to try."),
            Record::End { why: Ending::Events, .. } => {
                let left = budget.0.unwrap_or(0).saturating_sub(spent + events - earlier);
                if left > FEW {
                    progress(&format!("{left} events that were kept for shrinking and putting back were not needed."));
                }
                progress("The budget of events is spent. To go on, use --resume with a larger --events.")
            }
            Record::End { why: Ending::Time, .. } => {
                progress("The budget of time is spent. To go on, use --resume with a larger --time.")
            }
            _ => {}
        }
    }
}

pub fn follow_errand(remote: Remote) {
    Bar::during("On the device", || {
        for update in &remote.updates {
            match update {
                // What a plan gained says nothing of whether a finding holds.
                Update::Entry(Entry { record: Record::Note(note), .. }) if note.subject.starts_with("Plan ") => {}
                Update::Entry(entry) => report(&entry.record),
                _ => {}
            }
        }
    });
}

/// What is worth a line in any run.
pub fn report(record: &Record) {
    match record {
        Record::Device(device) => progress(&format!("On {} ({})", device.name, device.serial)),
        Record::Lost { detail, .. } => {
            progress(&format!("A device is lost, and the others take over its work. {detail}"))
        }
        Record::Note(note) if note.source == "device" => progress(&format!("{}. {}", note.subject, note.text)),
        Record::Call(Call { question, fault: Some(fault), .. }) => {
            progress(&format!("The offline answer stands ({question}): {fault}"))
        }
        Record::Crash(crash) if !crash.reproduced && !crash.replayed => {
            progress(&format!("Crash {}: {}: {}", crash.id, crash.exception, crash.message))
        }
        _ => {}
    }
}
