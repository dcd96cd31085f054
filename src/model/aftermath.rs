//! What follows a finding: the flow that shows a crash, a replay's result, and what a run left changed.

use serde::{Deserialize, Serialize};

use super::run::named;
use super::{Crash, Knowledge, Purpose, Setting, Step, StepId, WidgetRef};

/// The shortest known way to a crash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    /// The values that it needs.
    pub settings: Vec<Setting>,
    /// The recorded steps to take under them, each on its own page. The last one crashes.
    pub ending: Vec<StepId>,
    /// The replay that verified it, from the launch to the crash.
    pub span: (StepId, StepId),
    /// No value and no step of the ending could be left out. False if that was not tried to the end.
    pub minimal: bool,
    /// The replay began with the app's data cleared. Otherwise it may lean on what the account holds.
    pub fresh: bool,
}

named!(ReplayResult {
    Held "held",
    NotHeld "did not hold",
    Crashed "crashed",
    NotReproduced "not reproduced",
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// The id of a crash, dependency, fragment or case.
    pub of: String,
    pub result: ReplayResult,
    pub reason: String,
}

/// How a run that may not wipe the app left it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Restoration {
    /// How many settings and texts it put back.
    pub restored: usize,
    pub left: Vec<Leftover>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leftover {
    pub at: WidgetRef,
    pub label: String,
    /// The value before the run. None for a press that nothing undoes.
    pub was: Option<String>,
    /// Its device's serial, in a run on several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    pub reason: String,
}

impl Knowledge {
    /// From the app's first screen: neither the launch nor the login is one.
    pub fn flow_steps(&self, flow: &Flow) -> impl Iterator<Item = &Step> {
        self.span(flow.span).skip(1).filter(|step| step.purpose != Purpose::Setup)
    }

    /// `reproduced in 6 steps`.
    pub fn describe_flow(&self, crash: &Crash) -> String {
        let steps = format!("{} step{}", crash.steps, if crash.steps == 1 { "" } else { "s" });
        match (&crash.flow, crash.reproduced) {
            (Some(flow), true) if flow.minimal => format!("reproduced in {steps}"),
            (Some(_), true) => format!("reproduced in {steps}, perhaps not the fewest"),
            (None, true) => "reproduced, not shrunk".into(),
            (_, false) if crash.replayed => "not reproduced".into(),
            (_, false) => "not reproduced, as no replay has been tried".into(),
        }
    }
}
