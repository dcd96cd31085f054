//! The home screen, the config, and what the workbench does to a terminal.

#[cfg(unix)]
mod changes;
mod config;
#[cfg(unix)]
mod graphics;
mod home;
#[cfg(unix)]
mod jobs;
#[cfg(unix)]
mod journeys;
#[cfg(unix)]
mod login;
#[cfg(unix)]
mod progress;
#[cfg(unix)]
#[path = "../pty/mod.rs"]
mod pty;
#[cfg(unix)]
mod restoring;

/// A recorded session with screenshots.
#[cfg(unix)]
const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sample_sessions/full");
/// On the workbench's first frame.
#[cfg(unix)]
const WORKBENCH: &str = "1 Explore";
