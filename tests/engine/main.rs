//! The engine on tiny apps that are written out in each test.

mod controls;
mod crews;
mod crowds;
mod dependencies;
mod edits;
mod manual;
mod meddling;
mod retests;
mod screens;
mod stabilization;
mod steering;
mod tester;
mod toy;
