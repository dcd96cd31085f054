//! What a team tells a run about its app: what to press and not to, what to type, and how to log in.

use std::ops::Not;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::run::named;
use super::{Secrets, WidgetName};

#[derive(Clone, Debug, Default)]
pub struct Playbook {
    pub rules: Rules,
    /// The text for each field. The first that fits counts.
    pub inputs: Vec<(WidgetName, String)>,
    pub setup: Option<Setup>,
    pub secrets: Secrets,
    /// The run does not put back what it changes.
    pub keeps_changes: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub allow: Vec<WidgetName>,
    /// It outranks `allow` and `--allow`.
    pub deny: Vec<WidgetName>,
}

/// The steps that log in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// What shows only while nobody is logged in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<WidgetName>,
    /// How long a step waits for its widget.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Span>,
    pub steps: Vec<SetupStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Span(pub Duration);

impl TryFrom<String> for Span {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let span = humantime::parse_duration(&text).ok().filter(|span| span.as_secs() <= 3600);
        span.map(Self).ok_or("it is no time such as \"45s\", of up to an hour")
    }
}

impl From<Span> for String {
    fn from(span: Span) -> Self {
        humantime::format_duration(span.0).to_string()
    }
}

named!(Key { Back "back", Enter "enter" });

#[derive(Clone, Debug, PartialEq)]
pub enum SetupAction {
    Tap(WidgetName),
    LongPress(WidgetName),
    Type(String, WidgetName),
    Press(Key),
    WaitFor(WidgetName),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "WrittenStep", into = "WrittenStep")]
pub struct SetupStep {
    pub action: SetupAction,
    /// It is left out when its widget does not show.
    pub optional: bool,
}

impl SetupAction {
    pub fn widget(&self) -> Option<&WidgetName> {
        match self {
            Self::Tap(name) | Self::LongPress(name) | Self::Type(_, name) | Self::WaitFor(name) => Some(name),
            Self::Press(_) => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Type(text, _) = self { Some(text) } else { None }
    }
}

impl Playbook {
    /// Every text that it may type.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let steps = self.setup.iter().flat_map(|setup| &setup.steps).filter_map(|step| step.action.text());
        self.inputs.iter().map(|(_, text)| text.as_str()).chain(steps)
    }
}

/// A step as files have it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenStep {
    #[serde(skip_serializing_if = "Option::is_none")]
    tap: Option<WidgetName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    long_press: Option<WidgetName>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    into: Option<WidgetName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    press: Option<Key>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wait_for: Option<WidgetName>,
    #[serde(skip_serializing_if = "Not::not")]
    optional: bool,
}

impl TryFrom<WrittenStep> for SetupStep {
    type Error = &'static str;

    fn try_from(step: WrittenStep) -> Result<Self, Self::Error> {
        let action = match (step.tap, step.long_press, step.text, step.into, step.press, step.wait_for) {
            (Some(name), None, None, None, None, None) => SetupAction::Tap(name),
            (None, Some(name), None, None, None, None) => SetupAction::LongPress(name),
            (None, None, Some(text), Some(name), None, None) => SetupAction::Type(text, name),
            (None, None, None, None, Some(key), None) => SetupAction::Press(key),
            (None, None, None, None, None, Some(name)) => SetupAction::WaitFor(name),
            _ => return Err("a step needs just one of tap, long_press, type with into, press and wait_for"),
        };
        let is_vague = action.widget().is_some_and(WidgetName::names_only_a_page);
        if is_vague && !matches!(action, SetupAction::WaitFor(_)) {
            return Err("a step needs the label or the id of its widget");
        }
        Ok(Self { action, optional: step.optional })
    }
}

impl From<SetupStep> for WrittenStep {
    fn from(SetupStep { action, optional }: SetupStep) -> Self {
        let bare = Self { optional, ..Self::default() };
        match action {
            SetupAction::Tap(name) => Self { tap: Some(name), ..bare },
            SetupAction::LongPress(name) => Self { long_press: Some(name), ..bare },
            SetupAction::Type(text, name) => Self { text: Some(text), into: Some(name), ..bare },
            SetupAction::Press(key) => Self { press: Some(key), ..bare },
            SetupAction::WaitFor(name) => Self { wait_for: Some(name), ..bare },
        }
    }
}
