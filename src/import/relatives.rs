//! Recognizes forks of DroidBot whose folders look like its own but cannot be read as such.

use std::path::Path;

use serde_json::Value;

use super::files;

pub fn recognize(folder: &Path) -> Option<&'static str> {
    let states = files::list(&folder.join("states"), "state_");
    if !files::list(&folder.join("all_states"), "state_").is_empty() {
        return Some("Kea");
    }
    // LLMDroid writes the views as one HTML string. One odd file among DroidBot's own is only a broken file.
    let mut readable = states.iter().filter_map(|path| files::read_json::<Value>(path).ok()).peekable();
    (readable.peek().is_some() && readable.all(|state| state["views"].is_string())).then_some("LLMDroid")
}
