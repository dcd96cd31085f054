//! Test cases: as they were written, as paths on the graph, and as they ran.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::run::named;
use super::{CaseId, CrashId, DependencyId, Knowledge, StateId, StepId, WidgetRef};
use crate::screen::Role;

/// A case as a team wrote it, whatever file it came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Script {
    /// The team's own, or else one made from its place in the file. Unique in its suite.
    pub id: String,
    /// Its title or sentence. With no steps, this is what to do.
    pub text: String,
    /// Its folder, feature or heading.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub section: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preconditions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Instruction>,
}

/// Any part may be empty. An expectation with no action holds after what came before it, or after the title.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Instruction {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub action: String,
    /// What to type or choose.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub data: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub expected: String,
}

/// A case in a session. One with the same script id replaces it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    pub id: CaseId,
    pub script: Script,
    pub mapping: Mapping,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mapping {
    /// From the app's first screen. When `gaps` is not empty, as far as it could be mapped.
    pub steps: Vec<CaseStep>,
    pub expectations: Vec<Expectation>,
    /// The clauses that nothing on the graph clearly answers. A case with any is unmapped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<Gap>,
    pub reason: String,
    /// `offline`, a model's name, or `tester`. The tester's is never mapped again by itself.
    pub source: String,
}

impl Mapping {
    pub const OFFLINE: &str = "offline";
    pub const TESTER: &str = "tester";

    pub fn is_mapped(&self) -> bool {
        self.gaps.is_empty()
    }

    pub fn verdict(&self) -> CaseVerdict {
        if self.is_mapped() { CaseVerdict::Mapped } else { CaseVerdict::Unmapped }
    }
}

impl Knowledge {
    /// The case with this script id.
    pub fn case_named(&self, id: &str) -> Option<&Case> {
        self.cases.iter().find(|case| case.script.id == id)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gap {
    pub clause: String,
    /// How many of the steps come before it.
    pub after: usize,
    /// The best first.
    pub nearest: Vec<Selector>,
}

/// Names a widget in any session and any release of the app.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Selector {
    /// The title that its page was found with.
    pub page: String,
    pub label: String,
    pub role: Role,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// The label of its row or section.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub context: String,
    /// Where this session saw it. None for an item that only the case names. Mapping files leave it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<WidgetRef>,
}

named!(Gesture {
    Tap "tap", LongPress "long_press", Input "input", Select "select", Drag "drag",
    Scroll "scroll", Swipe "swipe", Back "back", Enter "enter",
});

named!(Direction { Down "down", Up "up", Left "left", Right "right" });

named!(
    /// Why a step is in its case, which says how freely it may be healed.
    Part {
        /// It only leads to the next step's page. Any other way there will do.
        Way "way",
        /// It meets a precondition, stated or known from a dependency.
        Setup "setup",
        /// The case's own words ask for it. If it cannot be done, the case fails.
        Goal "goal",
        /// It completes a form or answers a dialog, if that comes up.
        Finish "finish",
    }
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseStep {
    pub action: Gesture,
    pub part: Part,
    /// Of a step with no widget, only the page is given.
    pub target: Selector,
    /// What to type. None on an `input` leaves the value to the reasoner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Towards what a scroll or a swipe shows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    /// The value that a switch or an option must have afterwards. It is not tapped if it has it already.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ensure: Option<bool>,
    /// Any row like the target will do, as for "an episode".
    #[serde(default, skip_serializing_if = "Not::not")]
    pub any: bool,
    /// The title of the page that it should lead to. None where it was never tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leads_to: Option<String>,
    /// The words of the case that it answers.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub clause: String,
    /// The confirmed dependency that asks for a setup step. Mapping files leave it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub because: Option<DependencyId>,
}

impl CaseStep {
    pub fn new(action: Gesture, part: Part, target: Selector) -> Self {
        let (text, direction, ensure, leads_to, because) = (None, None, None, None, None);
        Self { action, part, target, text, direction, ensure, any: false, leads_to, clause: String::new(), because }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Expectation {
    /// As it was written.
    pub text: String,
    /// How many of the steps come before it. Those that lead to where it can be seen are among them.
    pub after: usize,
}

named!(CaseVerdict {
    Mapped "mapped", Unmapped "unmapped", Running "running",
    Passed "passed", Failed "failed", Blocked "blocked", Flaky "flaky", Unchecked "unchecked",
});

/// A case's latest run. It is recorded as it goes, and replaces the one before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseRun {
    pub case: CaseId,
    pub verdict: CaseVerdict,
    pub reason: String,
    /// How many of the mapping's steps are done. After a failure, the next is the one that failed.
    pub done: usize,
    /// The first and the last step that it took on the device.
    pub span: Option<(StepId, StepId)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub healings: Vec<Healing>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub judgements: Vec<Judgement>,
    /// The steps that changed nothing on the screen and ran no code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub without_effect: Vec<StepId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crash: Option<CrashId>,
    pub model_calls: u64,
    pub milliseconds: u64,
}

impl CaseRun {
    /// The reason of a case that is blocked by the end of its run, or the loss of its device.
    pub const CUT_SHORT: &str = "The run was cut short.";

    /// Before its first step.
    pub fn new(case: CaseId, verdict: CaseVerdict, reason: &str) -> Self {
        let (healings, judgements, without_effect) = (Vec::new(), Vec::new(), Vec::new());
        let (reason, done, span, crash, model_calls, milliseconds) = (reason.to_owned(), 0, None, None, 0, 0);
        Self {
            case,
            verdict,
            reason,
            done,
            span,
            healings,
            judgements,
            without_effect,
            crash,
            model_calls,
            milliseconds,
        }
    }
}

impl Knowledge {
    /// What last stood in for this widget, in any case and any run.
    pub fn grounding(&self, target: &Selector) -> Option<&Healing> {
        self.groundings.iter().find(|known| known.was.names_the_same(target))
    }

    /// The labels of the widgets that one with this label has stood in for.
    pub fn former_labels(&self, label: &str) -> impl Iterator<Item = &str> {
        self.groundings.iter().filter(move |known| known.now.label == label).map(|known| known.was.label.as_str())
    }

    pub(super) fn add_case_run(&mut self, run: CaseRun) {
        for healing in &run.healings {
            self.groundings.retain(|known| !known.was.names_the_same(&healing.was));
            self.groundings.push(healing.clone());
        }
        self.case_runs.insert(run.case, run);
    }
}

impl Selector {
    fn names_the_same(&self, other: &Self) -> bool {
        (&self.page, &self.label, self.role, &self.id, &self.context)
            == (&other.page, &other.label, other.role, &other.id, &other.context)
    }
}

/// A step whose widget was not as mapped, and what stood in for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Healing {
    /// An index into the mapping's steps.
    pub step: usize,
    pub was: Selector,
    pub now: Selector,
    pub reason: String,
}

impl std::fmt::Display for Healing {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { step, was, now, reason } = self;
        write!(f, "Healed step {}, \"{}\"", step + 1, was.label)?;
        if was.label != now.label {
            write!(f, ", now \"{}\"", now.label)?;
        }
        write!(f, ": {reason}.")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    /// An index into the mapping's expectations.
    pub expectation: usize,
    /// None when it could not be judged.
    pub holds: Option<bool>,
    pub reason: String,
    /// The screen that it was judged on.
    pub state: StateId,
}
