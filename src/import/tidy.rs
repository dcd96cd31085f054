//! Rewrites a recording's events as the executor would have taken them, so that more of them replay.

use super::{RawEvent, RawState, Recording};
use crate::screen::Verb;

/// The system's report of a crash or a hang comes over the app's activity, and so passes for a screen of the app.
pub fn owners(recording: &mut Recording) {
    let is_report = |state: &&mut RawState| state.tree.nodes.iter().any(|node| node.short_id().starts_with("aerr_"));
    recording.states.iter_mut().filter(is_report).for_each(|state| state.owner = "android".into());
}

pub fn events(recording: &mut Recording) {
    let Recording { package, states, events, .. } = recording;
    let state = |index: Option<usize>| index.and_then(|index| states.get(index));
    let is_outside = |index| state(index).is_some_and(|state| state.owner != *package);
    let mut kept: Vec<RawEvent> = Vec::with_capacity(events.len());
    for event in std::mem::take(events) {
        let before = kept.last_mut().filter(|before| before.to.is_some() && before.to == event.from);
        match before {
            // The executor grants a permission as part of the action that asked for it. The step into the dialog
            // stays too, since a test case that is mapped onto it must say Allow.
            Some(before) if event.to.is_some() && state(event.from).is_some_and(|it| grants(it, &event)) => {
                let granted = RawEvent { to: event.to, ..before.clone() };
                kept.push(granted);
            }
            // Stopping the app is the first half of a restart.
            Some(before) if before.verb == Verb::Other && event.verb == Verb::Restart && event.to.is_some() => {
                *before = RawEvent { from: before.from, ..event };
            }
            _ if is_outside(event.from) && is_outside(event.to) && !event.verb.is_launch() => {}
            _ => kept.push(event),
        }
    }
    *events = kept;
}

fn grants(state: &RawState, event: &RawEvent) -> bool {
    let touched = event.target.filter(|_| event.verb == Verb::Tap);
    let mut buttons = state.tree.nodes.iter().filter(|node| node.short_id().starts_with("permission_allow"));
    touched.is_some_and(|touched| buttons.any(|button| button.bounds.contains(touched.centre())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Import;
    use crate::screen::{Bounds, Node, Tree};

    const HOME: Option<usize> = Some(0);
    const CAMERA: Option<usize> = Some(1);
    const ASKING: Option<usize> = Some(2);
    const LAUNCHER: Option<usize> = Some(3);

    fn tidied(events: &[(Option<usize>, Verb, i32, Option<usize>)]) -> Vec<(Option<usize>, Verb, Option<usize>)> {
        let allow = Node { id: "x:id/permission_allow_button".into(), bounds: [0, 0, 9, 9].into(), ..Node::default() };
        let states = ["app", "app", "permissions", "launcher"].map(|owner| RawState {
            owner: owner.into(),
            location: String::new(),
            tree: Tree { nodes: Vec::from_iter((owner == "permissions").then(|| allow.clone())) },
            picture: None,
        });
        let event = |(from, verb, at, to): &(_, _, i32, _)| RawEvent {
            target: Some(Bounds::from([*at; 4])),
            ..RawEvent::bare(*from, *verb, *to)
        };
        let mut recording = Recording {
            package: "app".into(),
            states: states.into(),
            events: events.iter().map(event).collect(),
            report: Import { format: String::new(), states: 0, events: 0, skipped: Vec::new() },
            gaps: Vec::new(),
        };
        super::events(&mut recording);
        recording.events.iter().map(|event| (event.from, event.verb, event.to)).collect()
    }

    #[test]
    fn a_granted_permission_is_part_of_the_tap_that_asked() {
        let asks = (HOME, Verb::Tap, 0, ASKING);
        assert_eq!(
            tidied(&[asks, (ASKING, Verb::Tap, 5, CAMERA)]),
            [(HOME, Verb::Tap, ASKING), (HOME, Verb::Tap, CAMERA)]
        );
        assert_eq!(tidied(&[asks, (ASKING, Verb::Tap, 50, HOME)])[1], (ASKING, Verb::Tap, HOME));
    }

    #[test]
    fn a_stop_and_a_start_are_one_restart() {
        let (stop, idle) = ((CAMERA, Verb::Other, 0, LAUNCHER), (LAUNCHER, Verb::Tap, 0, LAUNCHER));
        assert_eq!(tidied(&[stop, idle, (LAUNCHER, Verb::Restart, 0, HOME)]), [(CAMERA, Verb::Restart, HOME)]);
    }
}
