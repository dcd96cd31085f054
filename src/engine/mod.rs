//! Drives a device: exploring, stabilizing, profiling and recomposing.

pub mod link;
