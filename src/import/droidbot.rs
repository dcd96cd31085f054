//! DroidBot's output folder, which AutoDroid and Humanoid share: `states/`, `events/` and `utg.js`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use serde::Deserialize;

use super::{ImportError, RawEvent, RawState, Recording, files};
use crate::model::{Import, Skipped};
use crate::screen::text::{clean, decode};
use crate::screen::{Bounds, MAX_DEPTH, MAX_NODES, Node, Tree, Verb};

#[derive(Deserialize)]
struct StateFile {
    state_str: String,
    foreground_activity: Option<String>,
    views: Option<Vec<View>>,
}

/// Any field may be missing or null.
#[derive(Default, Deserialize)]
#[serde(default)]
struct View {
    parent: Option<i64>,
    class: Option<String>,
    resource_id: Option<String>,
    package: Option<String>,
    text: Option<String>,
    content_description: Option<String>,
    bounds: Option<[[i32; 2]; 2]>,
    visible: Option<bool>,
    enabled: Option<bool>,
    clickable: Option<bool>,
    long_clickable: Option<bool>,
    checkable: Option<bool>,
    checked: Option<bool>,
    selected: Option<bool>,
    focused: Option<bool>,
    editable: Option<bool>,
    scrollable: Option<bool>,
    is_password: Option<bool>,
}

#[derive(Deserialize)]
struct EventFile {
    event: Event,
    start_state: Option<String>,
    stop_state: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    event_type: Option<String>,
    view: Option<View>,
    x: Option<f64>,
    y: Option<f64>,
    text: Option<String>,
    direction: Option<String>,
    name: Option<String>,
    intent: Option<String>,
    stop_intent: Option<String>,
}

pub fn read(folder: &Path) -> Result<Recording, ImportError> {
    let state_files = files::list(&folder.join("states"), "state_");
    if state_files.is_empty() {
        return Err(ImportError::Unknown(folder.to_owned()));
    }
    let mut skipped = Vec::new();
    let mut skip = |path: &Path, cause: String| {
        let file = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
        skipped.push(Skipped { file: clean(&file), cause: clean(&cause) });
    };
    let (mut states, mut ids) = (Vec::new(), HashMap::new());
    for path in &state_files {
        match files::read_json::<StateFile>(path).and_then(|file| Ok((file.state_str.clone(), state(file, path)?))) {
            Ok((id, state)) if !ids.contains_key(&id) => {
                ids.insert(id, states.len());
                states.push(state);
            }
            Ok(_) => {}
            Err(cause) => skip(path, cause),
        }
    }
    let mut event_files = Vec::new();
    for path in files::list(&folder.join("events"), "event_") {
        files::read_json::<EventFile>(&path).map_or_else(|cause| skip(&path, cause), |file| event_files.push(file));
    }
    if let Some(Skipped { file, cause }) = skipped.first().filter(|_| states.is_empty()).cloned() {
        return Err(ImportError::Empty { path: folder.to_owned(), file, cause });
    }
    let package = package(folder, &event_files, &states).ok_or_else(|| ImportError::Nameless(folder.to_owned()))?;
    let report = Import { format: "droidbot".into(), states: states.len(), events: event_files.len(), skipped };
    let gaps = gaps(&event_files, &ids);
    Ok(Recording { events: events(event_files, &ids), package, states, report, gaps })
}

/// A state's file is named for its time, so one that is gone shows only in the events that name its id.
fn gaps(events: &[EventFile], ids: &HashMap<String, usize>) -> Vec<String> {
    if events.is_empty() {
        return vec!["events/event_*.json, so its pages have no links between them".into()];
    }
    let named = events.iter().flat_map(|file| [&file.start_state, &file.stop_state]).flatten();
    let absent: BTreeSet<&String> = named.filter(|id| !ids.contains_key(*id)).collect();
    let gap = |first: &&String| {
        let first: String = clean(first).chars().take(32).collect();
        let states = match absent.len() {
            1 => format!("the state {first}"),
            count => format!("the state {first} and {} more", count - 1),
        };
        format!("{states}, which events name. An event whose result is unknown is skipped")
    };
    absent.first().map(gap).into_iter().collect()
}

fn state(file: StateFile, path: &Path) -> Result<RawState, String> {
    let activity = file.foreground_activity.unwrap_or_default();
    let (owner, class) = activity.split_once('/').unwrap_or((&activity, ""));
    let class = class.trim_end_matches('}');
    let location = if class.starts_with('.') { format!("{owner}{class}") } else { class.to_owned() };
    let views = file.views.unwrap_or_default();
    let owner = Some(owner.to_owned()).filter(|owner| !owner.is_empty()).or_else(|| views.first()?.package.clone());
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replacen("state_", "screen_", 1);
    let picture = ["png", "jpg"]
        .map(|extension| path.with_file_name(format!("{stem}.{extension}")))
        .into_iter()
        .find(|it| it.exists());
    Ok(RawState { owner: owner.unwrap_or_default(), location, tree: tree(views)?, picture })
}

/// Views come flat and in document order, each after its parent.
fn tree(views: Vec<View>) -> Result<Tree, String> {
    if views.len() > MAX_NODES {
        return Err(format!("it has more than {MAX_NODES} views"));
    }
    let mut nodes: Vec<Node> = Vec::with_capacity(views.len());
    for view in views {
        let parent = view.parent.and_then(|parent| nodes.get(usize::try_from(parent).ok()?));
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        if depth >= MAX_DEPTH {
            return Err(format!("its views are nested more than {MAX_DEPTH} deep"));
        }
        let is = |flag: Option<bool>| flag == Some(true);
        nodes.push(Node {
            depth,
            bounds: view.bounds().unwrap_or_default(),
            class: view.class.unwrap_or_default(),
            id: view.resource_id.unwrap_or_default(),
            package: view.package.unwrap_or_default(),
            text: view.text.unwrap_or_default(),
            description: view.content_description.unwrap_or_default(),
            hint: String::new(),
            clickable: is(view.clickable),
            long_clickable: is(view.long_clickable),
            checkable: is(view.checkable),
            checked: is(view.checked),
            scrollable: is(view.scrollable),
            editable: is(view.editable),
            selected: is(view.selected),
            focused: is(view.focused),
            password: is(view.is_password),
            disabled: view.enabled == Some(false),
            hidden: view.visible == Some(false),
        });
    }
    Ok(Tree { nodes })
}

impl View {
    fn bounds(&self) -> Option<Bounds> {
        self.bounds.map(|[[left, top], [right, bottom]]| [left, top, right, bottom].into())
    }
}

/// `utg.js` names the app. Without it, the app is what was started and stopped, or else what was most in front.
fn package(folder: &Path, events: &[EventFile], states: &[RawState]) -> Option<String> {
    let declared = files::read(&folder.join("utg.js")).ok().and_then(|bytes| {
        let text = decode(&bytes);
        Some(text.split_once("\"app_package\"")?.1.split('"').nth(1)?.to_owned())
    });
    let commands = events.iter().flat_map(|file| [&file.event.intent, &file.event.stop_intent]).flatten();
    let started = commands.filter_map(|command| command.split_whitespace().next_back()?.split('/').next());
    let is_shown = |package: &str| states.iter().any(|state| state.owner == package);
    let owners = states.iter().map(|state| state.owner.as_str());
    let found = declared
        .filter(|it| is_shown(it))
        .or_else(|| commonest(started).filter(|it| is_shown(it)))
        .or_else(|| commonest(owners));
    found.filter(|package| *package == clean(package))
}

fn commonest<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    names.filter(|name| !name.is_empty()).for_each(|name| *counts.entry(name).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(name, _)| name.to_owned())
}

fn events(files: Vec<EventFile>, ids: &HashMap<String, usize>) -> Vec<RawEvent> {
    let state = |id: &Option<String>| ids.get(id.as_ref()?).copied();
    let starts: Vec<Option<usize>> = files.iter().map(|file| state(&file.start_state)).collect();
    let mut stopped = true;
    let mut last = None;
    let mut events = Vec::new();
    for (index, EventFile { event, stop_state, .. }) in files.into_iter().enumerate() {
        let verb = verb(&event, &mut stopped);
        // A snapshot taken while the screen still moved has no file, but its neighbour's often has.
        let to = state(&stop_state).or(starts.get(index + 1).copied().flatten());
        let point = event.x.zip(event.y).map(|(x, y)| Bounds::from([x, y, x + 1.0, y + 1.0].map(|side| side as i32)));
        let target = event.view.as_ref().and_then(View::bounds).or(point);
        events.push(RawEvent {
            from: starts[index].or(last),
            to,
            verb,
            target,
            text: event.text.filter(|_| verb == Verb::Input),
        });
        last = to;
    }
    events
}

fn verb(event: &Event, stopped: &mut bool) -> Verb {
    let lower = |text: &Option<String>| text.as_deref().unwrap_or_default().to_lowercase();
    match (lower(&event.event_type).as_str(), lower(&event.direction).as_str(), lower(&event.name).as_str()) {
        ("touch" | "click" | "select" | "unselect", ..) => Verb::Tap,
        ("long_touch" | "long_click", ..) => Verb::LongPress,
        ("set_text", ..) => Verb::Input,
        ("scroll", "up", _) => Verb::ScrollUp,
        ("scroll", "left", _) => Verb::ScrollLeft,
        ("scroll", "right", _) => Verb::ScrollRight,
        ("scroll", ..) => Verb::ScrollDown,
        ("key" | "press", _, "back") => Verb::Back,
        ("key" | "press", _, "enter") => Verb::Enter,
        ("intent", ..) if lower(&event.intent).contains("am start") => {
            if std::mem::take(stopped) {
                Verb::Restart
            } else {
                Verb::Resume
            }
        }
        (kind, ..) => {
            *stopped |= kind == "kill_app" || lower(&event.intent).contains("force-stop");
            Verb::Other
        }
    }
}
