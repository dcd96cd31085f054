//! What is on a screen: hierarchies, widgets, selectors, actions and diffs. No I/O.

mod action;
mod captions;
mod extract;
mod geometry;
mod layout;
mod naming;
mod pickers;
mod regions;
pub mod selector;
mod sideways;
pub mod text;
mod tree;
mod widget;
pub mod xml;

pub use action::{Action, Verb};
pub use geometry::{Bounds, Point};
pub use tree::{MAX_DEPTH, MAX_NODES, Node, PAGE_CLASS, Tree};
pub use widget::{Kind, Role, Screen, Widget, short_hash};

/// Property tests draw the same cases on every run.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
