use serde::{Deserialize, Serialize};

use super::{
    Annotation, Assessment, Blob, Call, Case, CaseRun, Crash, Dependency, DeviceFacts, DeviceId, Edit, Ending,
    Fragment, Held, Import, Mse, Note, Page, PageId, Plan, Reading, Replay, Restoration, Settings, Setup, Stage, State,
    StateId, Step, Totals,
};

/// One line of the journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Counts from 1.
    pub seq: u64,
    /// Milliseconds since 1970, UTC.
    pub time: u64,
    /// The device in use, which also gives the app's version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<DeviceId>,
    pub record: Record,
}

/// A fact or a conclusion. It names only what earlier records made.
///
/// A page, fragment, MSE, plan, dependency, crash, held action or case with an id in use replaces the earlier one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    /// A run starts or resumes.
    Run(Settings),
    Device(DeviceFacts),
    /// The device has failed, and the run goes on with the others.
    Lost {
        device: DeviceId,
        detail: String,
    },
    Import(Import),
    Totals(Totals),
    Reading(Reading),
    Stage {
        stage: Stage,
        iteration: u32,
    },
    Page(Page),
    State(Box<State>),
    Picture {
        state: StateId,
        picture: Blob,
    },
    /// Widgets at this location whose keys start like this change with no action.
    Noise {
        location: String,
        stem: String,
    },
    Step(Step),
    /// Inputs that were sent, but whose result was never seen.
    Spent {
        events: u32,
    },
    Crash(Crash),
    Held(Held),
    Fragment(Fragment),
    Mse(Mse),
    Summary {
        page: PageId,
        text: String,
    },
    Annotation(Annotation),
    Assessment(Assessment),
    Call(Call),
    Note(Note),
    Plan(Plan),
    Dependency(Dependency),
    Case(Box<Case>),
    CaseRun(CaseRun),
    Edit(Edit),
    /// The tester has recorded a setup flow.
    Setup(Setup),
    Replay(Replay),
    Restoration(Restoration),
    End {
        why: Ending,
        detail: String,
    },
}
