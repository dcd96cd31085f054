//! The protocol of the adb server's smart socket, and a client for it.

mod address;
mod client;
mod error;
mod listing;
mod shell;
mod sync;
pub mod wire;

pub use address::Address;
pub use client::Client;
pub use error::AdbError;
pub use listing::Listed;
pub use shell::{Output, Shell, Stream, quote};
