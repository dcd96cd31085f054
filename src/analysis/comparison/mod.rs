//! What came, went or changed between two sessions of one app.
//!
//! A thing that one session lacks has gone only if that session looked where it would have been.

mod bridge;
mod findings;
mod pages;
mod transitions;

use serde::Serialize;

use self::bridge::{Bridge, Side};
use crate::model::Knowledge;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    New,
    Gone,
    Changed,
    /// Only the new session has it, and the old one did not look.
    FirstReached,
    /// Only the old session has it, and the new one did not look.
    NotReached,
}

impl Fate {
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Gone => "gone",
            Self::Changed => "changed",
            Self::FirstReached => "first reached",
            Self::NotReached => "not reached",
        }
    }

    /// Whether both sessions looked.
    pub fn is_sure(self) -> bool {
        self <= Self::Changed
    }
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub change: Fate,
    pub name: String,
    /// Its id in each session. A transition goes by the page that it starts on.
    pub old: Option<String>,
    pub new: Option<String>,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub pages: Vec<Change>,
    pub transitions: Vec<Change>,
    pub dependencies: Vec<Change>,
    pub crashes: Vec<Change>,
}

/// Two builds of a web app are often served side by side, and a debug build's package has a suffix.
pub fn is_same_app(old: &str, new: &str) -> bool {
    let extends =
        |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    extends(old, new) || extends(new, old) || (old.contains("://") && new.contains("://"))
}

pub fn compare(old: &Knowledge, new: &Knowledge) -> Comparison {
    let (old, new) = (Side::of(old), Side::of(new));
    let (forth, back) = (Bridge::new(&old, &new, true), Bridge::new(&new, &old, false));
    let both = |list: fn(&Bridge) -> Vec<Change>| {
        let mut changes: Vec<Change> = [&forth, &back].into_iter().flat_map(list).collect();
        changes.sort_by_key(|it| it.change);
        changes
    };
    Comparison {
        pages: both(|it| it.pages()),
        transitions: both(|it| it.transitions()),
        dependencies: both(|it| it.dependencies()),
        crashes: both(|it| it.crashes()),
    }
}
