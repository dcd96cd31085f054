//! The real binary, run as a tester runs it. One test binary, since each takes long to link.
#![cfg(unix)]

mod accounts;
mod bad_input;
mod bench;
mod comparing;
mod confining;
mod corpus;
mod coverage;
mod devices;
mod docs;
mod doctor;
mod exploring;
mod exporting;
mod fleets;
mod frozen;
mod fuzzing;
mod importing;
mod installing;
mod journal;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(unix)]
mod links;
mod mapping;
mod project_file;
#[path = "../pty/mod.rs"]
mod pty;
mod replaying;
mod reports;
mod running_cases;
mod safety;
mod samples;
mod stopping;
mod support;
mod verdicts;
mod vetting_recordings;
mod warming_up;
mod web;
mod web_coverage;
mod webviews;
mod widgets;
