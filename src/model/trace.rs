//! What was seen and done on the device.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::run::named;
use super::{Blob, CrashId, Flow, FragmentId, HeldId, PageId, PlanId, Risk, StateId, StepId};
use crate::screen::{Action, Screen};

/// A cluster of states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub id: PageId,
    /// Names the page across sessions.
    pub key: String,
    /// The heading on screen, or else a name made from what opened it. Never empty.
    pub title: String,
    /// An activity or a URL.
    pub location: String,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub overlay: bool,
}

/// One observed screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub id: StateId,
    /// None outside the app.
    pub page: Option<PageId>,
    /// A hash of the masked content.
    pub key: String,
    pub location: String,
    pub screen: Screen,
    pub tree: Option<Blob>,
    pub picture: Option<Blob>,
}

/// A widget as it stood in one state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WidgetRef {
    pub state: StateId,
    pub widget: usize,
}

named!(
    /// Why a step was taken.
    Purpose {
        Explore "explore",
        Navigate "navigate",
        /// Replaying a fragment in stage 1.
        Verify "verify",
        Mutate "mutate",
        /// Trying an affected page under a plan's values.
        Replay "replay",
        /// Getting back to the app.
        Recover "recover",
        /// Running a test case.
        Case "case",
        /// Logging in.
        Setup "setup",
        /// Bringing a crash about again, or starting a replay.
        Reproduce "reproduce",
        /// Putting back a text.
        Restore "restore",
        /// Done by the tester.
        Manual "manual",
        /// Done by another explorer.
        Imported "imported",
    }
);

/// One action, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub id: StepId,
    /// None at the start of a run.
    pub from: Option<StateId>,
    pub action: Action,
    pub to: StateId,
    pub purpose: Purpose,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<PlanId>,
    /// The inputs that it took: typing takes two, with its focusing tap.
    pub events: u32,
    /// A scroll that met the end of its list.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub at_end: bool,
    /// The methods that it was seen to run, as inclusive ranges of their numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub methods: Vec<(u32, u32)>,
    /// Those of them that had never run. They take the next free numbers, from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gained: Option<Gained>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crash: Option<CrashId>,
}

impl Step {
    pub fn method_numbers(&self) -> impl Iterator<Item = u32> {
        self.methods.iter().flat_map(|(first, last)| *first..=*last)
    }

    pub fn methods_gained(&self) -> u32 {
        self.gained.as_ref().map_or(0, |gained| gained.count)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gained {
    pub count: u32,
    /// Their signatures, one a line.
    pub names: Blob,
}

/// A short run of steps that can be done again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fragment {
    pub id: FragmentId,
    /// The slice of the trace that it was made from.
    pub raw: Vec<StepId>,
    /// What is left of it.
    pub steps: Vec<StepId>,
    pub stability: Stability,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fallbacks: Vec<(StepId, Fallback)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<(StepId, Removal)>,
}

named!(Stability {
    /// Not replayed yet.
    Unverified "unverified",
    /// Its replay ended on the expected page.
    Stable "stable",
    /// Only its first steps replay.
    Truncated "truncated",
    /// Its first page could not be reached, or its first step failed.
    Failed "failed",
});

named!(
    /// What was done when a step did not replay.
    Fallback { Reroute "reroute", Skip "skip", Truncate "truncate" }
);

named!(
    /// Why a step is not in its fragment.
    Removal { Loop "loop", Tail "tail", Skipped "skipped", Truncated "truncated" }
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crash {
    pub id: CrashId,
    /// A hash of the exception and the telling lines of its stack.
    pub key: String,
    pub exception: String,
    pub message: String,
    pub stack: Vec<String>,
    /// The steps of its flow, or else those since the app last started, the crashing one included.
    pub steps: usize,
    /// Its latest replay brought it about, or with none, it happened again on the same action.
    pub reproduced: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub replayed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flow: Option<Flow>,
}

/// An action that the guard did not let through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Held {
    pub id: HeldId,
    pub at: WidgetRef,
    pub risk: Risk,
    /// The words that gave it away.
    pub reason: String,
    /// The tester has let this one action through.
    pub allowed: bool,
}
