//! DroidBot's output folder (`states/`, `events/` and `utg.js`), and its forks': AutoDroid, Humanoid, Kea, LLMDroid and
//! LLM-Explorer.

mod events;
mod graph;
mod html;
mod placement;
mod states;
mod view;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use self::events::EventFile;
use self::graph::Graph;
use self::states::States;
use super::files::{self, Skips};
use super::{ImportError, Recording, choose_package, commonest};
use crate::model::Import;
use crate::screen::text::clean;

/// `root` is what the user named, and `folder` is in it.
pub fn read(root: &Path, folder: &Path, state_files: &[PathBuf]) -> Result<Recording, ImportError> {
    let mut skips = Skips::under(root);
    let mut states = States::default();
    for path in state_files {
        skips.sift(path, states.add(path));
    }
    if states.raw.is_empty() {
        return Err(skips.into_error());
    }
    let paths = files::list(&folder.join("events"), "event_");
    let event_files: Vec<EventFile> =
        paths.iter().filter_map(|path| skips.sift(path, files::read_json(path))).collect();
    let graph = Graph::read(&folder.join("utg.js"));
    let started = commonest(event_files.iter().flat_map(|file| file.event.packages()));
    let package = choose_package([graph.package.clone(), started], &states.raw)
        .ok_or_else(|| ImportError::Nameless(root.to_owned()))?;
    let format = tool(state_files, &states).into();
    let report = Import { format, states: states.raw.len(), events: event_files.len(), skipped: skips.files };
    let from_graph = graph.events_beyond(&event_files, &states);
    let gaps = gaps(&event_files, &states, from_graph.len());
    let mut events = events::in_order(&event_files, &mut states);
    events.extend(events::in_order(&from_graph, &mut states));
    Ok(Recording { package, states: states.raw, events, report, gaps })
}

fn tool(state_files: &[PathBuf], states: &States) -> &'static str {
    let in_all_states = state_files.first().and_then(|file| file.parent()).map(files::name) == Some("all_states");
    match () {
        () if in_all_states => "kea",
        () if states.are_html() => "llmdroid",
        () if states.have_short_ids() => "llm-explorer",
        () => "droidbot",
    }
}

/// A state's file is named for its time, so one that is gone shows only in the events that name its id.
fn gaps(events: &[EventFile], states: &States, from_graph: usize) -> Vec<String> {
    let mut gaps = Vec::new();
    let named = events.iter().flat_map(|file| [&file.start_state, &file.stop_state]).flatten();
    let absent: BTreeSet<&String> = named.filter(|id| states.index(id).is_none()).collect();
    if let Some(first) = absent.first() {
        let first: String = clean(first).chars().take(32).collect();
        let more = if absent.len() > 1 { format!(" and {} more", absent.len() - 1) } else { String::new() };
        gaps.push(format!("the state {first}{more}, which events name. An event whose result is unknown is skipped"));
    }
    if from_graph > 0 {
        gaps.push(format!("the files of {from_graph} events in utg.js. They are read from its shorter descriptions"));
    } else if events.is_empty() {
        gaps.push("events/event_*.json, so its pages have no links between them".into());
    }
    gaps
}
