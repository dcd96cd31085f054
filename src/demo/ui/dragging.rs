//! What a finger does to sliders, pagers, wheels and lists that scroll sideways.

use super::{Rect, View};
use crate::demo::runtime::{Press, Target};

/// A track stops 16 dp short of its view's edges.
pub const TRACK_PADDING: i32 = 32;

#[derive(Clone, Debug)]
pub enum Drag {
    /// The thumb goes to where the finger lifts.
    Track(Target),
    /// What a swipe back does, and what a swipe on does.
    Slides([Option<Press>; 2]),
    Wheel([Option<Press>; 2]),
    /// The item's id, how far it is scrolled, and how far it can be.
    Strip(String, i32, i32),
}

impl View {
    /// The press that a touch amounts to, if such a view takes it. A tap has no `movement`.
    pub fn dragged(&self, from: (i32, i32), movement: Option<(i32, i32)>, flung: bool) -> Option<Press> {
        let (across, down) = movement.unwrap_or_default();
        let takes_it = |view: &View| match view.drag {
            _ if view.disabled => false,
            Some(Drag::Track(_)) => across.abs() >= down.abs(),
            Some(Drag::Slides(_) | Drag::Strip(..)) => across.abs() > down.abs(),
            Some(Drag::Wheel(_)) => down.abs() > across.abs(),
            None => false,
        };
        let view = self.at(from, &takes_it)?;
        match view.drag.as_ref()? {
            Drag::Track(target) => Some(Press::Pick(target.clone(), value_at(target, view.bounds, from.0 + across))),
            // A slow drag of less than half the width springs back.
            Drag::Slides(ways) => {
                ways[usize::from(across < 0)].clone().filter(|_| flung || across.abs() * 2 > view.bounds.width())
            }
            Drag::Wheel(ways) => ways[usize::from(down < 0)].clone(),
            Drag::Strip(id, offset, range) => {
                Some(Press::Shift(id.clone(), (offset - across * if flung { 3 } else { 1 }).clamp(0, *range)))
            }
        }
    }
}

fn value_at(target: &Target, bounds: Rect, x: i32) -> String {
    let ([low, high], track) = (target.item.range, bounds.inset(TRACK_PADDING, 0));
    let share = f64::from((x - track.left).clamp(0, track.width())) / f64::from(track.width());
    (low + (share * f64::from(high - low)).round() as i32).to_string()
}
