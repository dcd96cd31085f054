//! Recordings by other explorers, whole and broken.

use std::fs;

use serde_json::json;

use crate::support::recording::{self, EVENTS, STATES};
use crate::support::{Sandbox, list};

fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    recording::write(&sandbox, "r");
    sandbox
}

#[test]
fn a_recording_becomes_a_session() {
    let sandbox = recorded();
    assert_eq!(sandbox.run("import r --session s").exits(0).stderr, "");
    let summary = sandbox.summary("s");
    assert_eq!(summary["imported"], json!({"states": STATES, "events": EVENTS, "skipped": 0}));
    assert_eq!((&summary["target"], &summary["events"]), (&json!("org.example.lamp"), &json!(0)));
    assert_eq!(summary["activities"], json!(["org.example.lamp.HomeActivity", "org.example.lamp.SettingsActivity"]));
    assert!(list(&summary["mses"]).iter().any(|mse| mse["label"] == "Dimmer fitted" && mse["kind"] == "switch"));
    sandbox.run("import r --session s").refuses(2, &["already holds a session"]);
}

#[test]
fn opening_a_recording_writes_nothing_into_it() {
    let sandbox = recorded();
    assert!(sandbox.run("open r").exits(0).stdout.contains("Dimmer fitted"));
    assert_eq!(sandbox.path("r").read_dir().unwrap().count(), 2);
}

#[test]
fn a_broken_file_is_skipped_and_named() {
    let huge = json!({"state_str": "x", "views": "<p>".repeat(5000)}).to_string();
    for (content, cause) in
        [("", "empty"), ("{\"tag\": ", "cut short"), ("<html>", "not valid JSON"), ("{}", "format"), (&huge, "")]
    {
        let sandbox = recorded();
        let files = ["r/states/state_4.json", "r/events/event_5.json"];
        files.iter().for_each(|file| sandbox.write(file, content));
        let said = sandbox.run("import r --session s").exits(0).stderr;
        for file in files {
            let line = said.lines().find(|line| line.starts_with(&format!("Skipped {file}: ")));
            assert!(line.is_some_and(|line| line.contains(cause) && line.len() < 300), "{said}");
        }
        assert_eq!(sandbox.summary("s")["imported"], json!({"states": STATES - 1, "events": EVENTS - 1, "skipped": 2}));
    }
}

#[test]
fn what_is_missing_is_named() {
    let sandbox = recorded();
    fs::remove_file(sandbox.path("r/states/state_4.json")).unwrap();
    let said = sandbox.run("import r --session s").exits(0).stderr;
    assert!(said.contains("Missing from r: the state dimmable"), "{said}");
    assert_eq!(sandbox.summary("s")["imported"], json!({"states": STATES - 1, "events": EVENTS, "skipped": 0}));

    fs::remove_dir_all(sandbox.path("r/events")).unwrap();
    let said = sandbox.run("import r --session t").exits(0).stderr;
    assert!(said.contains("Missing from r: events/"), "{said}");
    assert_eq!(sandbox.summary("t")["imported"], json!({"states": STATES - 1, "events": 0, "skipped": 0}));
}

#[test]
fn a_recording_with_no_readable_state_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("r/states/state_1.json", "");
    sandbox.run("import r --session s").refuses(2, &["no state that can be read", "state_1.json", "empty"]);
}

#[test]
fn forks_of_droidbot_are_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("a/all_states/state_1.json", r#"{"state_str": "a", "views": []}"#);
    sandbox.write("b/states/state_1.json", r#"{"state_str": "a", "views": "<button>OK</button>"}"#);
    sandbox.run("import a --session s").refuses(2, &["Kea", "cannot import"]);
    sandbox.run("import b --session s").refuses(2, &["LLMDroid", "cannot import"]);
    assert!(!sandbox.path("s").exists());
}
