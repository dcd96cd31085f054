//! The terminal workbench.

use tokio_util::sync::CancellationToken;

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
    drop(workbench);
    Err(std::io::ErrorKind::Unsupported.into())
}
