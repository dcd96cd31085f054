//! A session on disk: `session.json`, `journal.jsonl` and `blobs/`. `docs/session-format.md` specifies it.

mod blobs;
mod error;
mod files;
mod follower;
mod journal;
mod store;
pub mod verdicts;

pub use blobs::Blobs;
pub use error::SessionError;
pub use files::{read_whole, write_whole};
pub use follower::Follower;
pub use store::{FORMAT, Header, Session, Writer, is_session, read_header};
