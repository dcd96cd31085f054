//! `utg.js`: the app's name, and the edges that stand in for event files that are lost or left over from another run.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;

use super::events::{Event, EventFile};
use super::states::States;
use super::view::View;
use crate::import::files;
use crate::screen::text::{check_json_size, decode};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Graph {
    #[serde(skip)]
    pub package: Option<String>,
    edges: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    from: String,
    to: String,
    events: Vec<Summary>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Summary {
    event_id: i64,
    event_type: Option<String>,
    event_str: String,
}

impl Graph {
    /// The file is optional, so one that cannot be read gives what it can.
    pub fn read(path: &Path) -> Self {
        let bytes = files::read(path).unwrap_or_default();
        let text = decode(&bytes);
        let package =
            text.split_once("\"app_package\"").and_then(|(_, rest)| rest.split('"').nth(1)).map(str::to_owned);
        let object = &text[text.find('{').unwrap_or_default()..];
        let object = check_json_size(object.as_bytes()).map_or("", |()| object);
        let graph = serde_json::Deserializer::from_str(object).into_iter::<Self>().next().and_then(Result::ok);
        Self { package, ..graph.unwrap_or_default() }
    }

    /// Events for the edges that no file has, if that is most of them. Files say more, and keep the true order.
    pub fn events_beyond(&self, files: &[EventFile], states: &States) -> Vec<EventFile> {
        let ends = |from: &str, to: &str| states.index(from).zip(states.index(to));
        let filed: HashSet<_> =
            files.iter().filter_map(|file| ends(file.start_state.as_ref()?, file.stop_state.as_ref()?)).collect();
        let (known, lost): (Vec<_>, Vec<_>) = (self.edges.iter())
            .filter_map(|edge| Some((edge, ends(&edge.from, &edge.to)?)))
            .partition(|(_, ends)| filed.contains(ends));
        if lost.len() <= known.len() {
            return Vec::new();
        }
        let views = files.iter().filter_map(|file| file.event.view.as_ref());
        let views: HashMap<&str, &View> = views.filter_map(|view| Some((view.view_str.as_deref()?, view))).collect();
        let mut taken: Vec<_> = lost.iter().filter_map(|(edge, _)| Some((edge, edge.events.first()?))).collect();
        taken.sort_by_key(|(_, summary)| summary.event_id);
        let file = |(edge, summary): (&&Edge, &Summary)| {
            let mut event = summary.event();
            let whole = event.view.as_ref().and_then(|view| views.get(view.view_str.as_deref()?));
            event.view = whole.map(|view| (*view).clone()).or(event.view);
            EventFile { event, start_state: Some(edge.from.clone()), stop_state: Some(edge.to.clone()) }
        };
        taken.into_iter().map(file).collect()
    }
}

impl Summary {
    /// Reads `ScrollEvent(state=S, view=HASH(Activity/Class-text), direction=UP)`. Typed text is left out: nothing here
    /// says whether it is a password.
    fn event(&self) -> Event {
        let inside = self.event_str.split_once('(').map_or("", |(_, rest)| rest.strip_suffix(')').unwrap_or(rest));
        let last = |key: &str| inside.rsplit_once(key).map(|(_, value)| value.trim_matches('\'').to_owned());
        let view = inside.split_once("view=").map(|(_, rest)| {
            let rest = ["), direction=", "), text="]
                .iter()
                .find_map(|end| rest.split_once(end))
                .map_or_else(|| rest.strip_suffix(')').unwrap_or(rest), |(view, _)| view);
            let (hash, rest) = rest.split_once('(').unwrap_or((rest.split(',').next().unwrap_or_default(), ""));
            let (class, text) = rest.split_once('/').and_then(|(_, rest)| rest.split_once('-')).unwrap_or_default();
            View::described(hash, class, text.split("\\n").next().unwrap_or_default())
        });
        Event {
            event_type: self.event_type.clone(),
            text: Some(String::new()),
            direction: last("direction="),
            name: last("name="),
            intent: last("intent="),
            view,
            ..Event::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn event(text: &str) -> Event {
        Summary { event_str: text.into(), ..Summary::default() }.event()
    }

    #[test]
    fn reads_each_years_descriptions() {
        assert_eq!(event("TouchEvent(view=ab12)").view, Some(View::described("ab12", "", "")));
        assert_eq!(event("KeyEvent(state=f0, name=BACK)").name.as_deref(), Some("BACK"));
        assert_eq!(event("IntentEvent(intent='am start a.b/.C')").intent.as_deref(), Some("am start a.b/.C"));
        let scroll = event("ScrollEvent(state=f0, view=ab12(Main/ListView-), direction=UP)");
        assert_eq!((scroll.view, scroll.direction), (Some(View::described("ab12", "ListView", "")), Some("UP".into())));
        assert_eq!(event("SetTextEvent(state=f0, view=ab12(Main/EditText-), text=hunter2)").text.as_deref(), Some(""));
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(256))]

        #[test]
        fn a_views_text_comes_back(text in "[^\\\\]{0,10}") {
            let found = event(&format!("TouchEvent(state=f0, view=ab12(Main/Button-{text}))")).view;
            prop_assert_eq!(found, Some(View::described("ab12", "Button", &text)));
        }
    }
}
