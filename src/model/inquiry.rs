//! Mutable state elements, the plans that change them, and the dependencies that those show.

use serde::{Deserialize, Serialize};

use super::run::named;
use super::{Blob, DependencyId, MseId, PageId, PlanId, StateId, StepId, WidgetRef};

named!(MseKind {
    Switch "switch",
    Input "input",
    Expandable "expandable",
    Container "container",
    Radio "radio",
    /// A button whose label flips, or whose press the app remembers.
    Button "button",
    /// Fields with the button that submits them.
    Form "form",
    Slider "slider",
    Dropdown "dropdown",
    /// A calendar, a clock or a wheel.
    Picker "picker",
    /// A pager, or a list that scrolls sideways.
    Pager "pager",
});

impl MseKind {
    /// Each of its values has an option to tap.
    pub fn is_choice(self) -> bool {
        matches!(self, Self::Radio | Self::Dropdown | Self::Picker)
    }
}

named!(
    /// How far a change reaches, in the order of the queue.
    Scope { InterPage "inter-page", Global "global", IntraPage "intra-page" }
);

/// A control whose use changes what the app remembers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mse {
    pub id: MseId,
    pub kind: MseKind,
    pub label: String,
    /// Where it was first seen.
    pub at: WidgetRef,
    /// The first is the value that it had when first seen.
    pub values: Vec<MseValue>,
    /// The steps that first changed it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trigger: Vec<StepId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MseValue {
    pub name: String,
    /// It has had this value.
    pub seen: bool,
    /// The widget to use to get this value. None when there is no known way.
    pub setter: Option<WidgetRef>,
    /// A widget that is there only under this value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sign: Option<WidgetRef>,
    /// Where it lies: in percent along a slider, or in slides or notches from the first value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<i32>,
    /// The text that a slider or a pager shows under this value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reading: Option<String>,
}

impl Mse {
    pub fn value(&self, name: &str) -> Option<usize> {
        self.values.iter().position(|value| value.name == name)
    }

    pub fn unseen(&self) -> usize {
        self.values.iter().filter(|value| !value.seen).count()
    }
}

/// Stage 2's judgement of an MSE.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub mse: MseId,
    /// False for a change that is only in the looks.
    pub valid: bool,
    pub scope: Scope,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Setting {
    pub mse: MseId,
    pub value: String,
}

named!(PlanKind {
    /// One value, and the pages that the reasoner expects it to change.
    Guess "guess",
    /// Many values at once, and a tour of the pages.
    Sweep "sweep",
    /// Values chosen to tell apart the explanations of what has changed.
    Control "control",
    /// Made or edited by the tester.
    Composed "composed",
    /// One dependency and its controls, at the tester's word.
    Retest "retest",
});

impl PlanKind {
    /// Such a plan needs no approval, and goes before the engine's own.
    pub fn is_the_testers(self) -> bool {
        matches!(self, Self::Composed | Self::Retest)
    }
}

/// Mutations, then the pages to replay under them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub id: PlanId,
    pub kind: PlanKind,
    /// The iteration of stages 2 and 3 that made it, from 1.
    #[serde(default)]
    pub iteration: u32,
    /// Erases the app's data first.
    pub wipe: bool,
    pub settings: Vec<Setting>,
    pub targets: Vec<PageId>,
    pub reason: String,
    pub status: PlanStatus,
    pub outcome: Option<Outcome>,
    /// What a retest is of, or the accepted dependency that a guess sets out to use.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tests: Option<DependencyId>,
}

impl Plan {
    /// It has had its turn, or is having it on some device.
    pub fn is_taken(&self) -> bool {
        self.status == PlanStatus::Running || self.has_had_its_turn()
    }

    /// It was skipped, or it ran and was not cut short.
    pub fn has_had_its_turn(&self) -> bool {
        self.status == PlanStatus::Skipped || self.outcome.as_ref().is_some_and(|it| it.feedback != Feedback::Cut)
    }
}

named!(PlanStatus { Proposed "proposed", Skipped "skipped", Running "running", Done "done" });

named!(Feedback {
    /// New states or new coverage.
    Discovery "positive discovery",
    /// It ran, and nothing was new.
    Mismatch "semantic mismatch",
    /// It could not be run to its end.
    Failure "operational failure",
    /// The run ended first, or the tester stepped in.
    Cut "cut short",
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub feedback: Feedback,
    pub events: u64,
    /// What it gained.
    pub methods: u32,
    pub states: usize,
    pub pages: usize,
    /// What went wrong, or empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// After a failure, the shortest run of recorded steps that did not replay.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed_prefix: Vec<StepId>,
}

named!(Status { Proposed "proposed", Confirmed "confirmed", Refuted "refuted", Unreachable "unreachable" });

named!(Proof {
    /// The effect was absent when each cause alone was undone.
    Control "control",
    /// The paper's rule: something new followed the mutation.
    Novelty "novelty",
});

/// These values, together, change that page or widget.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dependency {
    pub id: DependencyId,
    /// Names the dependency across sessions.
    pub key: String,
    pub causes: Vec<Setting>,
    pub effect: Effect,
    pub status: Status,
    pub proof: Option<Proof>,
    /// One sentence on what was expected or seen.
    pub reason: String,
    pub evidence: Option<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    /// A state of the page that changes.
    pub state: StateId,
    /// The widget in that state that appears or starts to work.
    pub widget: Option<usize>,
    /// The button that opens the page, when the effect shows only in what runs on the way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub via: Option<WidgetRef>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The step that showed the effect.
    pub treated: StepId,
    /// For each cause, a step without it that did not. Empty for proof by novelty.
    pub controls: Vec<StepId>,
    /// The numbers of the methods that ran only with the causes.
    pub methods: Vec<u32>,
}

/// A conclusion and its reason, for the reasoning pane.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub stage: super::Stage,
    pub subject: String,
    pub text: String,
    /// Who concluded it: `offline`, a model's name, or `device`.
    pub source: String,
    /// The model call that it comes from, as an index into the session's calls.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<usize>,
}

/// One question put to a language model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The name of its template.
    pub question: String,
    pub model: String,
    pub prompt: Blob,
    pub answer: Blob,
    pub usage: Usage,
    /// Why the offline answer stood in for all or part of it.
    pub fault: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Requests sent: 0 for an answer from the cache.
    pub calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub usd: f64,
    pub milliseconds: u64,
}
