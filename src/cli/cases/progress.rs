//! A line on standard error for each case, as it ends.

use crate::cli::bar::Bar;
use crate::cli::headless;
use crate::cli::output::progress;
use crate::engine::link::{Remote, Update};
use crate::model::{CaseId, CaseRun, CaseVerdict, Record};

/// Returns when the engine has ended.
pub fn follow(remote: Remote, cases: &[(CaseId, String)]) {
    let bar = Bar::of(cases.len() as u64, "cases");
    for update in &remote.updates {
        let Update::Entry(entry) = update else { continue };
        match entry.record {
            Record::CaseRun(run) if run.verdict != CaseVerdict::Running && run.reason != CaseRun::CUT_SHORT => {
                if let Some(index) = cases.iter().position(|(id, _)| *id == run.case) {
                    progress(&format!("[{}/{}] {} {}", index + 1, cases.len(), cases[index].1, run.verdict));
                    bar.advance(1);
                }
            }
            record => headless::report(&record),
        }
    }
}
