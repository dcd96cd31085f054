//! Says whether what a case expects is on the screen, with no model.

mod claim;
mod evidence;
mod rules;
pub mod wording;

use self::evidence::Evidence;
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

pub fn judge(knowledge: &Knowledge, trial: &Trial) -> Judged {
    let unknown = || Judged { holds: None, reason: "nothing on the screen settles it".into() };
    if trial.after.first().is_none_or(|state| knowledge.page_of(*state).is_none()) {
        return Judged { reason: "another app is in front, and its screen is not read".into(), ..unknown() };
    }
    let evidence = Evidence::of(knowledge, trial);
    let find = |claim: &claim::Claim| rules::find(&evidence, claim).map(|(found, why)| (found != claim.denied, why));
    let findings: Vec<rules::Finding> = claim::claims(trial.expectation).iter().map(find).collect();
    if let Some((_, reason)) = findings.iter().flatten().find(|(holds, _)| !holds) {
        return Judged { holds: Some(false), reason: reason.clone() };
    }
    let reasons: Option<Vec<String>> = findings.into_iter().map(|finding| Some(finding?.1)).collect();
    reasons.map_or_else(unknown, |reasons| Judged { holds: Some(true), reason: reasons.join(", and ") })
}
