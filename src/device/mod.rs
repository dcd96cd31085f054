//! The boundary between the engine and whatever runs the app.

pub mod android;
pub mod apk;
pub mod cdp;
pub mod coverage;
pub mod host_command;
pub mod web;

use std::time::Duration;

use crate::model::Functions;
use crate::screen::{Point, Tree};

/// One app on one device. Every call is bounded in time.
pub trait Device: Send {
    fn info(&self) -> &DeviceInfo;

    /// Brings the app to the front. One event.
    fn launch(&mut self, how: Launch) -> Result<(), DeviceError>;

    /// Sends one event.
    fn send(&mut self, input: &Input) -> Result<(), DeviceError>;

    /// Reads the screen once. It may still be changing: settling is the caller's job.
    fn look(&mut self) -> Result<Look, DeviceError>;

    /// What the app ran and how it failed, from the previous call up to the latest [`Device::look`].
    fn signals(&mut self) -> Result<Signals, DeviceError>;

    /// For an app whose code arrives as it runs: all of it so far, if that has changed since the previous call.
    fn loaded_code(&mut self) -> Option<Functions> {
        None
    }

    /// What the latest look saw, as a PNG or JPEG file. It fails rather than show a screen that has changed since.
    fn screenshot(&mut self) -> Result<Vec<u8>, DeviceError>;

    /// Whether the app is known to have stored nothing since it started, so that a restart would undo all that was done.
    fn is_unsaved(&self) -> bool {
        false
    }

    /// How looks are taken at present.
    fn watch(&self) -> Watch {
        Watch::default()
    }

    /// A hint that a screenshot may be asked for after the next look, so that it can be taken meanwhile.
    fn expect_picture(&mut self) {}

    /// What the device has ridden out or done without, since the previous call.
    fn notices(&mut self) -> Vec<Notice> {
        Vec::new()
    }

    /// Puts back what was changed on the device, even after an interruption. Dropping it does the same.
    fn close(&mut self) {}
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Watch {
    pub glance: Glance,
    /// How long the app may take to begin to answer an input.
    pub response: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Glance {
    /// Only a second look tells whether the screen stands still.
    #[default]
    Unknown,
    /// A look waits until the screen has been still for a while.
    Idle,
    /// A look is quick and waits for nothing, so it may show the screen from before the input.
    Snapshot,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub subject: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeviceInfo {
    /// Tells devices apart: an adb serial.
    pub id: String,
    /// For people: "Pixel 8, Android 14".
    pub name: String,
    pub app_version: Option<String>,
    /// The display's width and height in pixels, unrotated.
    pub size: (i32, i32),
    /// Whether the app's data outlives [`Launch::Restart`].
    pub restart_keeps_data: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Launch {
    /// Return to the app as it was left.
    Resume,
    /// End the process, and start at the first screen.
    Restart,
    /// Erase the app's data, and start at the first screen.
    Wipe,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Tap(Point),
    LongPress(Point),
    /// A slow drag scrolls by its own length; a fling keeps going.
    Swipe {
        from: Point,
        to: Point,
        fling: bool,
    },
    /// Types into the focused field. Text beyond ASCII replaces what it holds, so empty it first.
    Text(String),
    /// Deletes this many characters on each side of the cursor.
    Erase(usize),
    Back,
    Enter,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub tree: Tree,
    /// Opaque to the engine: an activity's full class name. Empty when unknown.
    pub location: String,
    /// Whose window this is: a package name.
    pub owner: String,
    pub front: Front,
    /// Whether an on-screen keyboard covers the lower part of the display.
    pub keyboard: bool,
}

/// What is in front. Node numbers index [`Look::tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Front {
    App,
    /// The system asks for a permission; tapping this node grants it.
    Permission {
        allow: usize,
    },
    /// The system reports a crash or a hang; tapping this node closes the report.
    Failure {
        dismiss: usize,
    },
    /// Another app, the launcher or the system's own screens.
    Elsewhere,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signals {
    /// Method signatures, in the order in which they were reported.
    pub methods: Vec<String>,
    /// Failures of the target app only.
    pub crashes: Vec<CrashReport>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CrashReport {
    pub kind: CrashKind,
    /// The outermost exception class, the signal's name, or "ANR".
    pub exception: String,
    pub message: String,
    /// The stack, a frame or a "Caused by" a line.
    pub stack: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrashKind {
    /// An uncaught exception, of a web page too.
    Java,
    Native,
    Anr,
}

/// Each message is whole: it names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
pub enum DeviceError {
    /// The call is wrong: an app that is not installed, or several devices and none chosen.
    #[error("{0}")]
    Usage(String),
    /// The device or its server is missing, lost or refusing.
    #[error("{0}")]
    Failed(String),
    /// The device answers, but this screen cannot be read. Another screen may be.
    #[error("{0}")]
    Unreadable(String),
    /// The device cannot do this one input, and did nothing.
    #[error("{0}")]
    Unsupported(String),
    #[error("interrupted")]
    Interrupted,
}
