//! Recordings by other explorers, whole and broken.

use std::fs;
use std::os::unix::fs::symlink;

use epiweave::model::{Purpose, Stability, Step, StepId};
use epiweave::screen::Verb;
use serde_json::json;

use crate::support::dialects::Trace;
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
fn each_explorers_recording_is_imported_and_replayed() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --app shop --strategy forward --events 50 --session own").exits(0);
    let trace = Trace::of(sandbox.session("own"));
    for tool in ["kea", "llmdroid", "llm-explorer", "fastbot"] {
        trace.write(&sandbox, tool);
        let said =
            sandbox.run(&format!("demo --app shop --from {tool} --strategy epidroid --events 80 --session {tool}.s"));
        assert!(!said.stderr.contains("Skipped") && !said.stderr.contains("Missing"), "{}", said.stderr);
        let knowledge = sandbox.session(&format!("{tool}.s")).knowledge;
        let import = knowledge.import.as_ref().unwrap();
        assert_eq!((import.format.as_str(), import.events), (tool, trace.events() - usize::from(tool == "fastbot")));
        assert!(trace.states() - import.states <= usize::from(tool == "fastbot"), "{tool}");
        let imported: Vec<&Step> = knowledge.steps.iter().filter(|step| step.purpose == Purpose::Imported).collect();
        let replayable = imported.iter().filter(|step| step.action.verb != Verb::Other).count();
        // Fastbot saves no screen after its last step, and has no Enter.
        assert!(
            replayable + 2 * usize::from(tool == "fastbot") >= trace.events(),
            "{tool}: {replayable} of {}",
            trace.events()
        );
        let is_imported = |step: &StepId| knowledge.steps[*step].purpose == Purpose::Imported;
        let mut theirs = knowledge.fragments.iter().filter(|fragment| fragment.raw.iter().all(is_imported));
        assert!(theirs.any(|it| it.stability == Stability::Stable && it.fallbacks.is_empty()), "{tool}");
    }
}

const FASTBOT_LOG: &str = "[Fastbot][2024-01-02 03:04:05.678] action type: BACK\n";
const FASTBOT_TREE: &str = r#"<node package="a.b" text="Hello" bounds="[0,0][9,9]"/>"#;

#[test]
fn what_cannot_be_replayed_says_how_to_record_what_can() {
    let sandbox = Sandbox::new();
    sandbox.write("monkey/out.txt", "  bash arg: -p\r\r\n:Monkey: seed=1 count=5\r\r\n");
    sandbox.write("bare/fastbot.log", FASTBOT_LOG);
    sandbox.write("kea2/res_1/fastbot_1.log", FASTBOT_LOG);
    sandbox.write("kea2/res_1/output_1/steps.log", "{}");
    sandbox.write("trees/step-1-s-a-5.xml", FASTBOT_TREE);
    sandbox.write("late/step-9-s-a-5.xml", FASTBOT_TREE);
    sandbox.write("late/fastbot.log", FASTBOT_LOG);
    let save = "max.saveGUITreeToXmlEveryStep=true";
    for (path, words) in [
        ("monkey", ["Monkey log", "droidbot -a"]),
        ("monkey/out.txt", ["Monkey log", "droidbot -a"]),
        ("bare", ["no saved view trees", save]),
        ("bare/fastbot.log", ["no saved view trees", save]),
        ("kea2", ["Kea2", save]),
        ("trees", ["not its log", save]),
        ("late", ["lacks the start", save]),
    ] {
        sandbox.run(&format!("import {path} --session s")).refuses(2, &words);
    }
    assert!(!sandbox.path("s").exists());
}

#[test]
fn a_broken_fastbot_tree_is_skipped() {
    let sandbox = Sandbox::new();
    sandbox.write("r/fastbot.log", FASTBOT_LOG.repeat(3));
    sandbox.write("r/step-1-s1-a-5.xml", FASTBOT_TREE);
    sandbox.write("r/step-2-s2-a-6.xml", &FASTBOT_TREE[..20]);
    let said = sandbox.run("import r/fastbot.log --session s").exits(0).stderr;
    assert!(said.contains("Skipped r/step-2-s2-a-6.xml") && said.contains("view trees of 1 of its steps"), "{said}");
    assert_eq!(sandbox.summary("s")["imported"], json!({"states": 1, "events": 3, "skipped": 1}));
}

#[test]
fn nothing_outside_the_folder_is_read() {
    let sandbox = recorded();
    sandbox.write("private.png", b"\x89PNG private");
    fs::create_dir(sandbox.path("r/states/screen_x")).unwrap();
    let mut state: serde_json::Value = serde_json::from_str(&sandbox.read("r/states/state_1.json")).unwrap();
    state["tag"] = "x/../../../private".into();
    sandbox.write("r/states/state_1.json", state.to_string());
    symlink(sandbox.path("private.png"), sandbox.path("r/states/screen_2.png")).unwrap();
    sandbox.run("import r --session s").exits(0);
    assert!(sandbox.session("s").knowledge.states.iter().all(|state| state.picture.is_none()));

    fs::create_dir(sandbox.path("wrapper")).unwrap();
    symlink(sandbox.path("r"), sandbox.path("wrapper/r")).unwrap();
    sandbox.run("import wrapper --session t").refuses(2, &["is no recording"]);
}
