//! What changed between two sessions of one app, as JSON and as text.

use std::path::Path;

use serde_json::json;

use super::error::{Error, Exit, Outcome};
use super::output;
use crate::analysis::comparison::{Change, Comparison, compare, is_same_app};
use crate::session::Session;

/// The version of the JSON document.
const FORMAT: u32 = 1;
/// Of what one session did not reach, so many of each kind are named in the text. The JSON has them all.
const MAX_UNREACHED: usize = 5;

pub fn run(old: &Path, new: &Path, as_json: bool) -> Outcome {
    let (old, new) = (Session::open(old)?, Session::open(new)?);
    check_app(&old, &new.folder, &new.header.target)?;
    for session in [&old, &new].into_iter().filter(|it| !it.knowledge.release_starts.is_empty()) {
        let folder = session.folder.display();
        output::progress(&format!(
            "{folder} has run on more than one version of the app, so changes between those are missed."
        ));
    }
    let comparison = compare(&old.knowledge, &new.knowledge);
    if !as_json {
        return output::text(&text(&old, &new, &comparison)).map(|()| Exit::Clean);
    }
    let side =
        |it: &Session| json!({"target": it.header.target, "version": version(it), "events": it.knowledge.events});
    let Comparison { pages, transitions, dependencies, crashes } = comparison;
    let document = json!({
        "format": FORMAT, "old": side(&old), "new": side(&new),
        "pages": pages, "transitions": transitions, "dependencies": dependencies, "crashes": crashes,
    });
    output::json(&document).map(|()| Exit::Clean)
}

/// `new` is the later session's folder, and `target` its app.
pub fn check_app(old: &Session, new: &Path, target: &str) -> Outcome<()> {
    if is_same_app(&old.header.target, target) {
        return Ok(());
    }
    let (old, was, new) = (old.folder.display(), &old.header.target, new.display());
    Err(Error::usage(format!("{old} is of {was}, and {new} is of {target}. Name two sessions of one app.")))
}

fn version(session: &Session) -> Option<&str> {
    session.knowledge.devices.last()?.app_version.as_deref()
}

fn text(old: &Session, new: &Session, comparison: &Comparison) -> String {
    let side = |it: &Session| {
        let version = version(it).map(|version| format!("version {version}, ")).unwrap_or_default();
        format!("{} ({version}{} events)", it.folder.display(), it.knowledge.events)
    };
    let mut lines = vec![format!("{}: {} → {}", new.header.target, side(old), side(new))];
    let Comparison { pages, transitions, dependencies, crashes } = comparison;
    let kinds = [("Crashes", crashes), ("Dependencies", dependencies), ("Pages", pages), ("Transitions", transitions)];
    for (heading, changes) in kinds.into_iter().filter(|(_, changes)| !changes.is_empty()) {
        lines.push(format!("\n{heading}"));
        for alike in changes.chunk_by(|a, b| a.change == b.change) {
            let is_unsure = !alike[0].change.is_sure() && heading != "Crashes";
            let shown = if is_unsure { alike.len().min(MAX_UNREACHED) } else { alike.len() };
            lines.extend(alike[..shown].iter().map(line));
            lines.extend(
                (shown < alike.len())
                    .then(|| format!("  {:<14}and {} more, which --json lists", "", alike.len() - shown)),
            );
        }
    }
    if lines.len() == 1 {
        lines.push("\nNo differences.".into());
    } else if output::is_terminal() {
        let (old, new) = (output::quoted(&old.folder), output::quoted(&new.folder));
        lines.push(format!("\nSee the screens with: epiweave open {new} --against {old}"));
    }
    lines.join("\n")
}

fn line(change: &Change) -> String {
    let fate = change.change.name();
    let id = change.new.as_ref().or(change.old.as_ref()).map_or("", String::as_str);
    let reason = if change.reason.is_empty() { String::new() } else { format!(": {}", change.reason) };
    format!("  {fate:<14}{id:<4} {}{reason}", change.name)
}
