//! The event files, and the verb that each one is.

use serde::Deserialize;

use super::states::States;
use super::view::View;
use crate::import::RawEvent;
use crate::screen::{Bounds, Verb};

#[derive(Deserialize)]
pub struct EventFile {
    pub event: Event,
    pub start_state: Option<String>,
    pub stop_state: Option<String>,
}

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Event {
    pub event_type: Option<String>,
    pub view: Option<View>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub text: Option<String>,
    pub direction: Option<String>,
    pub name: Option<String>,
    pub intent: Option<String>,
    pub stop_intent: Option<String>,
    /// Kea's `kill_app` starts the app again if it has this.
    pub start_intent: Option<String>,
    pub start_view: Option<View>,
    pub start_x: Option<f64>,
    pub start_y: Option<f64>,
    pub end_view: Option<View>,
    pub end_x: Option<f64>,
    pub end_y: Option<f64>,
}

fn spot(x: Option<f64>, y: Option<f64>) -> Option<Bounds> {
    x.zip(y).map(|(x, y)| Bounds::from([x, y, x + 1.0, y + 1.0].map(|side| side as i32)))
}

impl Event {
    /// The packages that it starts or stops.
    pub fn packages(&self) -> impl Iterator<Item = &str> {
        let commands = [&self.intent, &self.stop_intent].into_iter().flatten();
        commands.filter_map(|command| command.split_whitespace().next_back()?.split('/').next())
    }

    /// `stopped` tells whether the app has been stopped since it was last started.
    fn verb(&self, stopped: &mut bool) -> Verb {
        let lower = |text: &Option<String>| text.as_deref().unwrap_or_default().to_lowercase();
        let (name, intent) = (lower(&self.name), lower(&self.intent));
        let verb = match (lower(&self.event_type).as_str(), lower(&self.direction).as_str()) {
            ("touch" | "click" | "select" | "unselect", _) => Verb::Tap,
            ("long_touch" | "long_click", _) => Verb::LongPress,
            ("set_text" | "set_text_and_search", _) => Verb::Input,
            ("scroll", "up") => Verb::ScrollUp,
            ("scroll", "left") => Verb::ScrollLeft,
            ("scroll", "right") => Verb::ScrollRight,
            ("scroll", _) => Verb::ScrollDown,
            ("swipe", _) => self.swipe().unwrap_or(Verb::Other),
            ("key" | "press", _) if name.trim_start_matches("keycode_") == "back" => Verb::Back,
            ("key" | "press", _) if name.trim_start_matches("keycode_") == "enter" => Verb::Enter,
            ("search", _) => Verb::Enter,
            ("restart", _) => Verb::Restart,
            ("kill_app", _) if self.start_intent.is_some() => Verb::Restart,
            ("fresh_reinstall_app", _) => Verb::Wipe,
            ("intent", _) if intent.contains("am start") && *stopped => Verb::Restart,
            ("intent", _) if intent.contains("am start") => Verb::Resume,
            (kind, _) => {
                *stopped |= kind == "kill_app" || intent.contains("force-stop");
                Verb::Other
            }
        };
        *stopped &= !verb.is_launch();
        verb
    }

    /// A finger that moves up shows what is further down.
    fn swipe(&self) -> Option<Verb> {
        let start = spot(self.start_x, self.start_y).or_else(|| self.start_view.as_ref()?.bounds())?.centre();
        let end = spot(self.end_x, self.end_y).or_else(|| self.end_view.as_ref()?.bounds())?.centre();
        let (right, down) = (end.x - start.x, end.y - start.y);
        (start != end).then_some(match right.abs() > down.abs() {
            true if right > 0 => Verb::ScrollLeft,
            true => Verb::ScrollRight,
            false if down > 0 => Verb::ScrollUp,
            false => Verb::ScrollDown,
        })
    }

    fn target(&self, from: usize, states: &States) -> Option<Bounds> {
        let of_view = self.view.as_ref().or(self.start_view.as_ref()).and_then(|view| states.bounds_of(from, view));
        of_view.or(spot(self.x, self.y).or(spot(self.start_x, self.start_y)).filter(|_| !states.is_html(from)))
    }
}

pub fn in_order(files: &[EventFile], states: &mut States) -> Vec<RawEvent> {
    let (mut stopped, mut last, mut events) = (true, None, Vec::new());
    for (index, EventFile { event, start_state, stop_state }) in files.iter().enumerate() {
        let state = |id: &Option<String>| states.index(id.as_ref()?);
        let verb = event.verb(&mut stopped);
        // A snapshot taken while the screen still moved has no file, but its neighbour's often has.
        let from = state(start_state).or(last);
        let to = state(stop_state).or_else(|| state(&files.get(index + 1)?.start_state));
        if let Some((from, view)) = from.zip(event.view.as_ref()) {
            states.learn(from, view, to.filter(|_| verb == Verb::Tap));
        }
        let is_secret = event.view.as_ref().is_some_and(|view| view.is_password == Some(true));
        let text =
            event.text.clone().filter(|_| verb == Verb::Input).map(|it| if is_secret { String::new() } else { it });
        let taken = RawEvent { from, to, verb, target: from.and_then(|from| event.target(from, states)), text };
        if event.event_type.as_deref() == Some("set_text_and_search") {
            events.extend([RawEvent { to: from, ..taken }, RawEvent::bare(from, Verb::Enter, to)]);
        } else {
            events.push(taken);
        }
        last = to;
    }
    events
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;

    fn verbs(events: Value) -> Vec<Verb> {
        let events: Vec<Event> = serde_json::from_value(events).unwrap();
        let files = events.into_iter().map(|event| EventFile { event, start_state: None, stop_state: None });
        in_order(&files.collect::<Vec<_>>(), &mut States::default()).iter().map(|event| event.verb).collect()
    }

    #[test]
    fn each_fork_has_its_own_words() {
        let start = json!({"event_type": "intent", "intent": "am start a.b/.C"});
        let events = json!([
            {"event_type": "restart"}, start, {"event_type": "kill_app"}, start,
            {"event_type": "kill_app", "start_intent": "am start a.b/.C"}, {"event_type": "fresh_reinstall_app"},
            {"event_type": "press", "name": "BACK"}, {"event_type": "set_text_and_search"}, {"event_type": null},
            {"event_type": "swipe", "start_x": 5, "start_y": 900, "end_x": 50, "end_y": 100},
        ]);
        use Verb::*;
        assert_eq!(
            verbs(events),
            [Restart, Resume, Other, Restart, Restart, Wipe, Back, Input, Enter, Other, ScrollDown]
        );
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(128))]

        #[test]
        fn a_swipe_and_its_reverse_are_opposite_scrolls(ends in prop::array::uniform4(-3e9..3e9_f64)) {
            let swipe = |[a, b, c, d]: [f64; 4]| json!({"event_type": "swipe", "start_x": a, "start_y": b, "end_x": c, "end_y": d});
            let [a, b, c, d] = ends;
            let mut both = verbs(json!([swipe(ends), swipe([c, d, a, b])]));
            both.sort();
            use Verb::*;
            prop_assert!(matches!(both[..], [ScrollDown, ScrollUp] | [ScrollRight, ScrollLeft] | [Other, Other]));
        }
    }
}
