//! Where on the display an action lands.

use crate::device::Input;
use crate::screen::{Bounds, Point, Role, Screen, Verb};

/// The widget's centre, or else a spot on it that nothing is drawn over.
pub fn touch_point(screen: &Screen, index: usize) -> Point {
    let bounds = screen.widgets[index].bounds;
    let on_top = || screen.widgets[index + 1..].iter().filter(|other| !matches!(other.role, Role::Text | Role::List));
    let spots = [(4, 4), (2, 4), (1, 4), (6, 4), (4, 1), (1, 1), (4, 7), (1, 7)].map(|(x, y)| at(bounds, x, y));
    spots.into_iter().find(|spot| on_top().all(|other| !other.bounds.contains(*spot))).unwrap_or(bounds.centre())
}

/// A point given in eighths of the width and height.
fn at(bounds: Bounds, x: i32, y: i32) -> Point {
    Point { x: bounds.left + bounds.width() * x / 8, y: bounds.top + bounds.height() * y / 8 }
}

/// Moves a list by five eighths, so that some rows stay in view, and keeps off the edges where system gestures start.
pub fn scroll(list: Bounds, verb: Verb) -> Input {
    let (from, to) = match verb {
        Verb::ScrollUp => ((4, 1), (4, 6)),
        Verb::ScrollRight => ((7, 4), (1, 4)),
        Verb::ScrollLeft => ((1, 4), (7, 4)),
        _ => ((4, 6), (4, 1)),
    };
    let sideways = matches!(verb, Verb::ScrollLeft | Verb::ScrollRight);
    Input::Swipe { from: at(list, from.0, from.1), to: at(list, to.0, to.1), fling: sideways }
}

/// Whether a list moved clearly less than it was dragged, which it does at its end.
pub fn fell_short(before: &Screen, list: usize, after: &Screen) -> bool {
    let rows = before.widgets.iter().filter(|row| row.in_list && !row.key.contains('~'));
    let moves = rows.filter_map(|row| {
        let now = after.widget(&row.key)?.bounds;
        Some((row.bounds.top - now.top).abs().max((row.bounds.bottom - now.bottom).abs()))
    });
    moves.max().is_some_and(|moved| moved * 2 < before.widgets[list].bounds.height())
}
