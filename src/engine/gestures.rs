//! Where on the display an action lands.

use crate::device::Input;
use crate::screen::{Bounds, Kind, Point, Role, Screen, Verb, Widget};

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
/// A pager is flung, since it may spring back from a drag.
pub fn scroll(list: &Widget, verb: Verb) -> Input {
    let (from, to) = match verb {
        Verb::ScrollUp => ((4, 1), (4, 6)),
        Verb::ScrollRight => ((7, 4), (1, 4)),
        Verb::ScrollLeft => ((1, 4), (7, 4)),
        _ => ((4, 6), (4, 1)),
    };
    let fling = verb.is_sideways() && list.kind != Kind::Strip;
    Input::Swipe { from: at(list.bounds, from.0, from.1), to: at(list.bounds, to.0, to.1), fling }
}

/// A slider's thumb goes to the finger, wherever that comes down. Its ends are dragged to the very edge.
pub fn drag(screen: &Screen, slider: usize, percent: u8) -> Input {
    let bounds = screen.widgets[slider].bounds;
    let upright = bounds.height() > bounds.width();
    let length = bounds.width().max(bounds.height());
    // The track stops about 16 dp short of each edge, which is a 24th of a phone's width.
    let inset = (screen.bounds.width().min(screen.bounds.height()) / 24).min(length / 10);
    let end = match percent {
        0 => 1,
        100.. => length - 1,
        _ => inset + (length - 2 * inset) * i32::from(percent) / 100,
    };
    let point = |along: i32| match upright {
        true => Point { y: bounds.bottom - along, ..bounds.centre() },
        false => Point { x: bounds.left + along, ..bounds.centre() },
    };
    Input::Swipe { from: point(length * if percent < 50 { 5 } else { 2 } / 7), to: point(end), fling: false }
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
