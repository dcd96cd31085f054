//! Fastbot's log, joined with the view trees that it saved before each step.

mod log;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use self::log::Step;
use super::files::{self, Skips};
use super::{ImportError, RawEvent, RawState, Recording, choose_package};
use crate::model::Import;
use crate::screen::text::decode;
use crate::screen::{Tree, Verb, xml};

/// A night's run at `-v -v` prints a few hundred MiB.
const MAX_LOG: u64 = 1 << 30;

/// A file `step-N-STATE-ACTION-MILLISECONDS.xml`.
pub struct Saved {
    path: PathBuf,
    number: u64,
    state: String,
    pub time: u64,
}

/// In the order of their steps.
pub fn saved_trees(folder: &Path) -> Vec<Saved> {
    let saved = |path: PathBuf| {
        let parts: Vec<&str> = files::name(&path).strip_prefix("step-")?.strip_suffix(".xml")?.split('-').collect();
        let [number, state, .., time] = parts[..] else { return None };
        let (number, state, time) = (number.parse().ok()?, state.to_owned(), time.parse().ok()?);
        Some(Saved { path, number, state, time })
    };
    let mut trees: Vec<Saved> = files::entries(folder).into_iter().filter_map(saved).collect();
    trees.sort_by_key(|tree| tree.number);
    trees
}

pub fn read(root: &Path, log: &Path, trees: &[Saved]) -> Result<Recording, ImportError> {
    let unreadable = |cause| ImportError::Unreadable { path: log.to_owned(), source: std::io::Error::other(cause) };
    let log = log::parse(&decode(&files::read_up_to(log, MAX_LOG).map_err(unreadable)?));
    check(&log, trees).map_err(|lack| ImportError::NoLog { path: root.to_owned(), lack })?;
    let steps: HashMap<u64, &Step> = log.steps.iter().map(|step| (step.number, step)).collect();
    let (mut skips, mut ids) = (Skips::under(root), BTreeSet::new());
    // Fastbot's own ids are blind to texts and values, so states are told apart by their content.
    let (mut states, mut by_content, mut by_step) = (Vec::new(), HashMap::new(), HashMap::new());
    for saved in trees {
        let Some((hash, tree)) = skips.sift(&saved.path, read_tree(&saved.path)) else { continue };
        ids.insert(&saved.state);
        // With no line in the log, its activity is unknown.
        let Some(step) = steps.get(&saved.number) else { continue };
        let index = *by_content.entry((hash, &step.activity)).or_insert(states.len());
        if index == states.len() {
            let owner = tree.nodes.first().map(|root| root.package.clone()).unwrap_or_default();
            let picture = files::picture_beside(&saved.path, files::name(&saved.path).trim_end_matches(".xml"));
            states.push(RawState { owner, location: step.activity.clone(), tree, picture });
        }
        by_step.insert(saved.number, index);
    }
    if states.is_empty() {
        return Err(skips.into_error());
    }
    let package =
        choose_package([log.package.clone()], &states).ok_or_else(|| ImportError::Nameless(root.to_owned()))?;
    let saved: BTreeSet<u64> = trees.iter().map(|tree| tree.number).collect();
    let gaps = [
        (log.steps.iter().filter(|step| !saved.contains(&step.number)).count(), "the view trees"),
        (saved.iter().filter(|number| !steps.contains_key(number)).count(), "the log's lines"),
    ];
    let gap = |(count, what): (usize, &str)| {
        (count > 0).then(|| format!("{what} of {count} of its steps, which are skipped"))
    };
    let report = Import { format: "fastbot".into(), states: ids.len(), events: log.steps.len(), skipped: skips.files };
    let events = events(&log.steps, |number| by_step.get(&number).copied());
    Ok(Recording { package, states, events, report, gaps: gaps.into_iter().filter_map(gap).collect() })
}

/// Trees and steps are paired by counting, so a log that starts late would pair each tap with the wrong screen.
fn check(log: &log::Log, trees: &[Saved]) -> Result<(), &'static str> {
    let taps = || log.steps.iter().filter(|step| step.verb == Verb::Tap);
    match log.steps.last() {
        None => Err("its log has no `action type:` line"),
        Some(last) if !log.is_anchored && trees.iter().any(|tree| tree.number > last.number.saturating_add(1)) => {
            Err("its log lacks the start of the run")
        }
        Some(_) if taps().next().is_some() && taps().all(|tap| tap.touch.is_none()) => {
            Err("its log does not say where it touched")
        }
        Some(_) => Ok(()),
    }
}

/// Fastbot writes the nodes with no `<hierarchy>` around them.
fn read_tree(path: &Path) -> Result<(blake3::Hash, Tree), String> {
    let bytes = files::read(path)?;
    let text = decode(&bytes);
    let parsed = match text.find("<node").filter(|_| !text.contains("<hierarchy")) {
        Some(start) => xml::parse(format!("<hierarchy>{}</hierarchy>", &text[start..]).as_bytes()),
        None => xml::parse(&bytes),
    };
    Ok((blake3::hash(&bytes), parsed.map_err(|error| error.to_string())?))
}

fn events(steps: &[Step], state: impl Fn(u64) -> Option<usize>) -> Vec<RawEvent> {
    let mut events = vec![RawEvent::bare(None, Verb::Restart, state(1))];
    for step in steps {
        let (from, to) = (state(step.number), state(step.number.saturating_add(1)));
        events.push(match step.relaunch {
            // What the action itself led to was never saved.
            Some(launch) => RawEvent::bare(from, launch, to),
            None => RawEvent { from, to, verb: step.verb, target: step.touch, text: step.text.clone() },
        });
    }
    events
}
