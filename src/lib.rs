//! A terminal workbench that finds and proves cross-page state dependencies in Android apps.
//!
//! The library has one public item, [`run`]. `docs/architecture.md` describes the rest.

use std::ffi::OsString;
use std::process::ExitCode;

#[doc(hidden)]
pub mod adb;

#[doc(hidden)]
pub mod demo;

#[doc(hidden)]
pub mod analysis;

mod cli;

#[doc(hidden)]
pub mod device;

#[doc(hidden)]
pub mod engine;

mod export;

#[doc(hidden)]
pub mod import;

#[doc(hidden)]
pub mod model;

#[doc(hidden)]
pub mod reason;

#[doc(hidden)]
pub mod screen;

#[doc(hidden)]
pub mod session;

#[doc(hidden)]
pub mod tui;

/// Runs the `epiweave` command line. The first argument is the program's name.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    cli::run(args.into_iter().map(Into::into))
}
