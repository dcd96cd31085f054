//! A line on standard error for each case, as it ends.

use crate::cli::output::progress;
use crate::engine::link::{Remote, Update};
use crate::model::{Call, CaseId, CaseVerdict, Record};

/// Returns when the engine has ended.
pub fn follow(remote: Remote, cases: &[(CaseId, String)]) {
    for update in &remote.updates {
        let Update::Entry(entry) = update else { continue };
        match entry.record {
            Record::Device(device) => progress(&format!("On {} ({})", device.name, device.serial)),
            Record::CaseRun(run) if run.verdict != CaseVerdict::Running => {
                if let Some(index) = cases.iter().position(|(id, _)| *id == run.case) {
                    progress(&format!("[{}/{}] {} {}", index + 1, cases.len(), cases[index].1, run.verdict));
                }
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
