//! What is on a screen: hierarchies, widgets, selectors, actions and diffs. No I/O.

mod geometry;
pub mod text;
mod tree;
pub mod xml;

pub use geometry::{Bounds, Point};
pub use tree::{MAX_DEPTH, MAX_NODES, Node, Tree};

/// Property tests draw the same cases on every run.
#[cfg(test)]
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
