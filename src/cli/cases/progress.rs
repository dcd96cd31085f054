//! A line on standard error for each case, as it ends.

use crate::cli::output::progress;
use crate::engine::link::{Remote, Update};
use crate::model::{Call, CaseId, CaseVerdict, Knowledge, Record};

/// Returns when the engine has ended.
pub fn follow(remote: Remote, knowledge: &Knowledge, cases: &[CaseId]) {
    for update in &remote.updates {
        let Update::Entry(entry) = update else { continue };
        match entry.record {
            Record::Device(device) => progress(&format!("On {} ({})", device.name, device.serial)),
            Record::CaseRun(run) if run.verdict != CaseVerdict::Running => {
                let number = cases.iter().position(|id| *id == run.case).map_or(0, |index| index + 1);
                let id = &knowledge.cases[run.case].script.id;
                progress(&format!("[{number}/{}] {id} {}", cases.len(), run.verdict));
            }
            Record::Note(note) if note.source == "device" => progress(&format!("{}. {}", note.subject, note.text)),
            Record::Call(Call { question, fault: Some(fault), .. }) => {
                progress(&format!("The offline answer stands ({question}): {fault}"))
            }
            Record::Crash(crash) if !crash.reproduced => {
                progress(&format!("Crash {}: {}: {}", crash.id, crash.exception, crash.message))
            }
            _ => {}
        }
    }
}
