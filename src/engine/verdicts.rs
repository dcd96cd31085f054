//! Keeps a verdicts file and a session in line when no run does it.

use std::path::Path;

use crate::analysis::verdicts::{Carrier, amend};
use crate::model::{History, Knowledge, Verdicts};
use crate::session::verdicts::{VerdictsError, VerdictsFile};
use crate::session::{Follower, SessionError};

/// Merges the session's own decisions into the file as it is now. A missing file is created once there is one.
pub fn save(path: &Path, target: &str, knowledge: &Knowledge) -> Result<(), VerdictsError> {
    let file = VerdictsFile::open_or_new(path, target)?;
    let amended = amend(&file.verdicts, knowledge);
    file.save(&amended)
}

/// Journals the file's decisions in a session that no run is writing.
pub fn carry_over(follower: &mut Follower, history: &mut History, verdicts: Verdicts) -> Result<(), SessionError> {
    let pen = follower.take_pen()?;
    let mut carrier = Carrier::new(verdicts);
    let read_on = |follower: &mut Follower, history: &mut History| {
        follower.read_on(|entry| history.apply(entry).map_err(|cause| cause.to_string()))
    };
    read_on(follower, history)?;
    while let Some(records) = Some(carrier.next(history.knowledge())).filter(|records| !records.is_empty()) {
        for record in records {
            follower.append(&pen, history.knowledge(), record)?;
            read_on(follower, history)?;
        }
    }
    Ok(())
}
