//! One file for each part of the frame.

mod arrows;
pub mod cases;
pub mod changes;
pub mod coverage;
pub mod curve;
pub mod dependencies;
pub mod detail;
pub mod device;
pub mod findings;
pub mod fragments;
pub mod header;
pub mod inspector;
pub mod key_bar;
pub mod pages;
pub mod plans;
pub mod queue;
pub mod reasoning;
pub mod screenshot;
pub mod status;
pub mod timeline;
