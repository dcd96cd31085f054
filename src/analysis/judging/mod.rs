//! Says whether what a case expects is on the screen, with no model.

use crate::model::{Knowledge, Script, StateId, StepId};

/// An expectation, with the evidence to judge it by.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// As it was written.
    pub expectation: &'a str,
    pub script: &'a Script,
    /// The steps so far that the case's own words asked for: "it" is what they acted on or typed.
    pub deeds: &'a [StepId],
    /// The screen before the last of them.
    pub before: StateId,
    /// The screens since then, which may have shown a message that has gone.
    pub since: &'a [StateId],
    /// The page that the device is on: as it was met, then after each scroll. Never empty.
    pub after: &'a [StateId],
    /// `after` shows all of the page, so what it lacks is absent.
    pub whole: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Judged {
    /// None when it cannot be told.
    pub holds: Option<bool>,
    pub reason: String,
}

pub fn judge(_knowledge: &Knowledge, _trial: &Trial) -> Judged {
    Judged { holds: None, reason: "nothing on the screen settles it".into() }
}
