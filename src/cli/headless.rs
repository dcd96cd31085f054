//! Progress as plain lines on standard error.

use super::coverage::Gauge;
use super::output::progress;
use crate::analysis::verdicts::FROM_FILE;
use crate::engine::link::{Remote, Update};
use crate::model::{Call, Ending, Record, Stage};

/// A line of figures comes this often, in events.
const EVERY: u64 = 100;

/// Returns when the engine has ended.
pub fn follow(remote: Remote, mut events: u64, mut coverage: Gauge) {
    let mut pages = 0;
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
                if events / EVERY > before / EVERY {
                    progress(&format!(
                        "{events} events: {}{}",
                        coverage.line(),
                        if pages > 0 { format!(", {pages} pages") } else { String::new() }
                    ));
                }
            }
            Record::Edit(edit) if edit.what.ends_with(FROM_FILE) => progress(&format!("{}.", edit.what)),
            Record::Held(held) => progress(&format!("Held as {}: {}", held.risk, held.reason)),
            Record::End { why: Ending::Exhausted, .. } => progress("Nothing is left to try."),
            Record::End { why: Ending::Events, .. } => {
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
    for update in &remote.updates {
        if let Update::Entry(entry) = update {
            report(&entry.record);
        }
    }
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
