//! Looks until the screen stands still.

use super::Going;
use super::recorder::{Recorder, Sighting};
use crate::analysis::cluster::Arrival;
use crate::analysis::identity::{restless, state_key};
use crate::device::{Device, DeviceError, Front};
use crate::model::{Record, StateId};
use crate::screen::Point;

/// A screen that still moves after this many looks is taken as it is.
const MAX_LOOKS: usize = 6;

pub enum Settled {
    Screen {
        sighting: Box<Sighting>,
        keyboard: bool,
    },
    /// The system asks something that a tap here answers.
    Question(Point),
    /// The device cannot read this screen, for this reason.
    Unreadable(String),
}

/// `expected` are the other states that the action has led to before: one look at one of them is enough.
pub fn settle(
    device: &mut dyn Device,
    recorder: &mut Recorder,
    arrival: Option<Arrival>,
    expected: &[StateId],
) -> Going<Settled> {
    let mut earlier: Vec<Sighting> = Vec::new();
    loop {
        let look = match device.look() {
            Err(DeviceError::Unreadable(cause)) => return Ok(Settled::Unreadable(cause)),
            look => look?,
        };
        let mut sighting = match look.front {
            Front::Permission { allow: node } | Front::Failure { dismiss: node } if node < look.tree.nodes.len() => {
                return Ok(Settled::Question(look.tree.nodes[node].bounds.centre()));
            }
            Front::App => recorder.sight(&look.location, look.tree, arrival),
            _ => Recorder::sight_elsewhere(&look.owner, &look.location),
        };
        if let [.., first, second] = &mut earlier[..] {
            for stem in restless([&first.screen, &second.screen, &sighting.screen]) {
                recorder.emit(Record::Noise { location: sighting.location.clone(), stem })?;
                for seen in [&mut *second, &mut sighting] {
                    seen.key = state_key(&seen.location, &seen.screen, &recorder.knowledge().noise);
                }
            }
        }
        let known = recorder.known_state(&sighting);
        let blank = sighting.tree.is_some() && sighting.screen.widgets.is_empty();
        // A spinner that was waited out once is there to stay.
        let loading = (sighting.screen.busy || blank) && known.is_none();
        let still = earlier.last().is_some_and(|last| last.key == sighting.key);
        let as_expected = known.is_some_and(|state| expected.contains(&state)) && !sighting.screen.busy;
        if as_expected || (still && !loading) || earlier.len() + 1 >= MAX_LOOKS {
            return Ok(Settled::Screen { sighting: Box::new(sighting), keyboard: look.keyboard });
        }
        earlier.push(sighting);
    }
}
