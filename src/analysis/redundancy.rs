//! How much a suite's cases repeat each other, by TestWeaver's equations 3 to 5.

use std::collections::BTreeMap;

use crate::model::{CaseStep, Direction, Gesture, Mapping};

/// An edge of the graph, as any mapping names it. What is typed, and the value that is wanted, do not count.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    page: String,
    action: Gesture,
    direction: Option<Direction>,
    label: String,
    id: String,
    context: String,
}

impl Edge {
    pub fn of(step: &CaseStep) -> Self {
        let target = step.target.clone();
        let (page, label, id, context) = (target.page, target.label, target.id, target.context);
        Self { page, action: step.action, direction: step.direction, label, id, context }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Redundancy {
    /// The share of distinct edges that are taken more than once.
    pub ridr: f64,
    /// The share of cases that take such an edge.
    pub rccr: f64,
    /// In those cases, the mean share of steps that do.
    pub arp: f64,
    counts: BTreeMap<Edge, usize>,
}

impl Redundancy {
    /// Unmapped cases are left out, since their paths are not known.
    pub fn of<'a>(mappings: impl IntoIterator<Item = &'a Mapping>) -> Self {
        let mapped = mappings.into_iter().filter(|mapping| mapping.is_mapped());
        let paths: Vec<Vec<Edge>> = mapped.map(|mapping| mapping.steps.iter().map(Edge::of).collect()).collect();
        let mut counts = BTreeMap::new();
        for edge in paths.iter().flatten() {
            *counts.entry(edge.clone()).or_default() += 1;
        }
        let ratio = |part: f64, whole: usize| if whole == 0 { 0.0 } else { part / whole as f64 };
        let share = |path: &Vec<Edge>| ratio(path.iter().filter(|edge| counts[*edge] > 1).count() as f64, path.len());
        let shares: Vec<f64> = paths.iter().map(share).filter(|share| *share > 0.0).collect();
        Self {
            ridr: ratio(counts.values().filter(|count| **count > 1).count() as f64, counts.len()),
            rccr: ratio(shares.len() as f64, paths.len()),
            arp: ratio(shares.iter().sum(), shares.len()),
            counts,
        }
    }

    /// How often the suite takes this step's edge.
    pub fn count(&self, step: &CaseStep) -> usize {
        self.counts.get(&Edge::of(step)).copied().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Gap, Part, Selector};

    fn path(labels: &[&str]) -> Mapping {
        let tap = |label: &&str| {
            CaseStep::new(Gesture::Tap, Part::Goal, Selector { label: (*label).into(), ..Selector::default() })
        };
        Mapping { steps: labels.iter().map(tap).collect(), ..Mapping::default() }
    }

    #[test]
    fn follows_the_papers_equations() {
        let unmapped = Mapping { gaps: vec![Gap::default()], ..path(&["b"]) };
        let suite = [path(&["a", "b"]), path(&["a", "c", "d", "e"]), path(&["f"]), path(&["g", "h"]), unmapped];
        let redundancy = Redundancy::of(&suite);
        assert_eq!((redundancy.ridr, redundancy.rccr, redundancy.arp), (0.125, 0.5, 0.375));
        assert_eq!(redundancy.count(&suite[0].steps[0]), 2);
        assert_eq!(Redundancy::of([]), Redundancy::default());
    }
}
