//! One file for each part of the frame.

pub mod coverage;
pub mod dependencies;
pub mod detail;
pub mod device;
pub mod findings;
pub mod fragments;
pub mod header;
pub mod key_bar;
pub mod pages;
pub mod plans;
pub mod queue;
pub mod reasoning;
#[allow(dead_code)]
pub mod screenshot;
pub mod status;
