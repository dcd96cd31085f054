//! Dependency arrows, which run in lanes to the right of the page tree.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::tui::page_tree::{PageTree, Spot};
use crate::tui::text::Line;
use crate::tui::theme::Tone;

/// In a narrower pane, the titles need the room.
const LEAST_WIDTH: usize = 34;

/// From one page to those that it changes, by row.
struct Lane {
    source: usize,
    targets: BTreeSet<usize>,
    span: (usize, usize),
}

pub struct Arrows {
    /// From left to right.
    lanes: Vec<Lane>,
}

/// The columns to keep free in a pane of this width.
pub fn gutter(tree: &PageTree, width: usize) -> usize {
    let sources = tree.branches.iter().filter(|branch| !branch.changes.is_empty()).count();
    if sources == 0 || width < LEAST_WIDTH { 0 } else { 2 + 2 * sources.min((width / 14).clamp(1, 8)) }
}

impl Arrows {
    /// Those of the focused branch if it has any, so that they can be told from the rest. Else the shortest in sight.
    pub fn choose(tree: &PageTree, spots: &[Spot], focus: Option<usize>, rows: Range<usize>, gutter: usize) -> Self {
        let lanes = |focus: Option<usize>| {
            let lane = |(source, changes): (usize, &BTreeSet<usize>)| {
                let wanted = changes.iter().filter(|target| focus.is_none_or(|it| it == source || it == **target));
                let (source, targets) = (spots[source].row, BTreeSet::from_iter(wanted.map(|it| spots[*it].row)));
                let span = (source.min(*targets.first()?), source.max(*targets.last()?));
                (rows.contains(&source) || targets.range(rows.clone()).next().is_some()).then_some(Lane {
                    source,
                    targets,
                    span,
                })
            };
            tree.branches.iter().map(|branch| &branch.changes).enumerate().filter_map(lane).collect::<Vec<_>>()
        };
        let mut lanes = Some(lanes(focus)).filter(|own| !own.is_empty()).unwrap_or_else(|| lanes(None));
        lanes.sort_by_key(|lane| lane.span.1 - lane.span.0);
        lanes.truncate(gutter.saturating_sub(2) / 2);
        Self { lanes }
    }

    pub fn starts_at(&self, row: usize) -> bool {
        self.lanes.iter().any(|lane| lane.source == row)
    }

    /// Carries a row's text on to the lanes, which begin at `column`.
    pub fn extend(&self, text: Line, row: usize, column: usize) -> Line {
        let joins = |lane: &Lane| lane.source == row || lane.targets.contains(&row);
        let reach = self.lanes.iter().rposition(joins);
        let mut text = text.cut(column);
        let gap = column - text.width();
        text = match reach {
            None => text.space(gap + 2),
            Some(_) => {
                let head = if self.lanes.iter().any(|lane| lane.targets.contains(&row)) { " ◂" } else { " ┄" };
                text.put(head, Tone::Cause).put("┄".repeat(gap), Tone::Cause)
            }
        };
        for (index, lane) in self.lanes.iter().enumerate() {
            let (reached, passed) = (reach >= Some(index), reach > Some(index));
            let sign = match (joins(lane), row == lane.span.0, row == lane.span.1, passed) {
                (true, true, _, false) => "╮",
                (true, true, _, true) => "┬",
                (true, _, true, false) => "╯",
                (true, _, true, true) => "┴",
                (true, .., false) => "┤",
                (true, .., true) => "┼",
                _ if (lane.span.0..lane.span.1).contains(&row) => "┊",
                _ if passed => "┄",
                _ => " ",
            };
            text = text.put(if reached { "┄" } else { " " }, Tone::Cause).put(sign, Tone::Cause);
        }
        text
    }
}
