//! The engine on tiny apps that are written out in each test.

mod dependencies;
mod screens;
mod stabilization;
mod toy;
