//! The terminal workbench. `docs/workbench.md` describes it.
//!
//! [`App`] takes updates and input and draws frames. It reads only the blobs on show and a session to compare with. `source` ties it
//! to the engine or the journal, and `event_loop` to the terminal.

mod actions;
mod app;
mod attachments;
pub mod bindings;
mod brush;
mod canvas;
mod changes;
mod clipboard;
mod colour;
mod dialog;
mod digest;
mod draw;
mod event_loop;
mod glyphs;
mod graphics;
pub mod home;
mod keymap;
mod layout;
mod model;
mod mouse;
mod nav;
mod page_tree;
mod panes;
mod picker;
pub mod picture;
mod playback;
mod preferences;
mod run_state;
mod settings_file;
mod sheets;
mod source;
mod subject;
mod terminal;
mod text;
mod theme;
mod themes;
mod timeline;
mod transcript;
mod usage;
mod wireframe;

use std::path::PathBuf;

use tokio_util::sync::CancellationToken;

pub use app::{App, Exit, Opening};
pub use graphics::Images;
pub use preferences::Preferences;
pub use theme::Theme;

use crate::engine::link::{Mode, Remote};
use crate::model::History;
use crate::session::{Follower, Session};

pub struct Workbench {
    pub session: (Follower, History),
    /// None for a recorded session.
    pub live: Option<Live>,
    pub preferences: Preferences,
    /// The team's verdicts file, which is kept up with each edit.
    pub verdicts: Option<PathBuf>,
    /// An earlier session of the app, to start on the changes since.
    pub against: Option<Session>,
}

/// A run in progress.
pub struct Live {
    pub remote: Remote,
    /// The mode and the pace that the engine starts with.
    pub mode: Mode,
    pub pace: Option<u32>,
}

/// Takes over the terminal until the tester quits or `cancel` is cancelled, which Ctrl-C also does.
pub fn run(workbench: Workbench, cancel: &CancellationToken) -> std::io::Result<()> {
    event_loop::run(workbench, cancel)
}
