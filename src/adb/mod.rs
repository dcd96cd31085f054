//! The protocol of the adb server's smart socket.

pub mod wire;
