//! The terminal workbench. `docs/workbench.md` describes it.
//!
//! [`App`] takes updates and input and draws frames. Its only I/O is to read a model call's text when its note is
//! opened. `event_loop` ties it to the terminal and the engine.

mod actions;
mod app;
pub mod bindings;
mod canvas;
mod digest;
mod draw;
mod event_loop;
mod layout;
mod model;
mod nav;
mod page_tree;
mod panes;
pub mod picture;
mod run_state;
mod sheets;
mod subject;
mod terminal;
mod text;
mod theme;
mod transcript;
mod usage;
mod wireframe;

use tokio_util::sync::CancellationToken;

pub use app::{App, Exit};
pub use theme::Theme;

use crate::engine::link::{Mode, Remote};
use crate::session::Session;

pub struct Workbench {
    /// The state at the start.
    pub session: Session,
    /// None for a recorded session.
    pub live: Option<Live>,
}

/// A run in progress.
pub struct Live {
    pub remote: Remote,
    /// The mode and the pace that the engine starts with.
    pub mode: Mode,
    pub pace: Option<u32>,
    pub cancel: CancellationToken,
}

/// Takes over the terminal until the tester quits or the token is cancelled.
pub fn run(workbench: Workbench) -> std::io::Result<()> {
    let cancel = workbench.live.as_ref().map(|live| live.cancel.clone()).unwrap_or_default();
    event_loop::run(workbench, &cancel)
}

/// Shows a recorded session until the tester quits or `cancel` is cancelled, which Ctrl-C also does.
pub fn browse(session: Session, cancel: &CancellationToken) -> std::io::Result<()> {
    event_loop::run(Workbench { session, live: None }, cancel)
}
