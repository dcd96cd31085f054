//! How a run was set up, and where it stands.

use serde::{Deserialize, Serialize};

use super::{DeviceId, Lane, Pattern};

/// An enum whose names are the same in JSON, on the command line and on screen.
macro_rules! named {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident $text:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $text)] $variant),*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text),*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(super) use named;

named!(Strategy { Full "full", Epidroid "epidroid", Forward "forward", Dfs "dfs", Random "random" });

named!(
    /// How far a run may go to get a fresh app.
    Reset { Restart "restart", Clear "clear" }
);

named!(
    /// The kinds of action that the guard holds.
    Risk { Sending "sending", Deleting "deleting", Paying "paying", Account "account", Denied "denied" }
);

impl Risk {
    /// Those that `--allow` lifts. What the team denies is not among them.
    pub const LIFTABLE: &[Self] = &[Self::Sending, Self::Deleting, Self::Paying, Self::Account];
}

named!(Stage { Explore "explore", Stabilize "stabilize", Profile "profile", Recompose "recompose" });

named!(
    /// Why a run ended.
    Ending {
        Exhausted "exhausted",
        Events "events",
        Time "time",
        Quit "quit",
        Interrupted "interrupted",
        Failed "failed",
    }
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub strategy: Strategy,
    pub seed: u64,
    /// Budgets for the whole session.
    pub events: Option<u64>,
    pub seconds: Option<u64>,
    /// Bounds `dfs`.
    pub depth: usize,
    pub reset: Reset,
    pub allow: Vec<Risk>,
    /// False in the paper's ablations.
    pub stabilize: bool,
    pub reasoning: bool,
    /// The locations and page titles that the run is confined to. Empty for the whole app.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Pattern>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeviceFacts {
    pub id: DeviceId,
    pub serial: String,
    pub name: String,
    pub app_version: Option<String>,
    /// The display's width and height in pixels.
    pub size: (i32, i32),
    #[serde(default, skip_serializing_if = "Lane::is_first")]
    pub lane: Lane,
}

/// What was read from another explorer's recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    pub format: String,
    pub states: usize,
    pub events: usize,
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    /// Relative to the recording.
    pub file: String,
    pub cause: String,
}
