//! Real recordings and dumps, and a phone that was written independently of this project.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::reports::check_summary;
use crate::support::{Finished, Running, Sandbox, list, number};

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

fn expected(folder: &str) -> Vec<HashMap<String, String>> {
    let table = fs::read_to_string(shared(folder).join("expected.tsv")).unwrap();
    let mut lines = table.lines().map(|line| line.split('\t').map(str::to_owned).collect::<Vec<_>>());
    let names = lines.next().unwrap();
    lines.map(|cells| names.iter().cloned().zip(cells).collect()).collect()
}

fn names_in(folder: &str) -> Vec<String> {
    let files = shared(folder).read_dir().unwrap();
    let mut names: Vec<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn run_on(sandbox: &Sandbox, arguments: &str, path: &str) -> Finished {
    Running::start(sandbox.program(Sandbox::BINARY).args(arguments.split(' ')).arg(shared(path))).finish()
}

fn import(path: &str) -> Value {
    let sandbox = Sandbox::new();
    run_on(&sandbox, "import --session s", path).exits(0);
    let summary = sandbox.summary("s");
    check_summary(&summary);
    assert!(!list(&summary["pages"]).is_empty() && number(&summary["transitions"]) > 0, "{path}");
    summary
}

#[test]
#[ignore = "needs ../shared"]
fn real_recordings_give_their_counts() {
    let rows = expected("corpus/traces");
    let rows: Vec<_> = rows.iter().filter(|row| row["states"] != "-").collect();
    assert!(rows.len() >= 5);
    for row in rows {
        let name = &row["directory"];
        let summary = import(&format!("corpus/traces/{name}"));
        assert_eq!(summary["target"], row["package"]);
        for key in ["states", "events"] {
            assert_eq!(summary["imported"][key].to_string(), row[key], "{key} of {name}");
        }
        // The table counts the activities of other apps too: launchers, a browser, the permission dialog.
        let foreign = match name.rsplit('-').next().unwrap() {
            "qqmusic" | "agram" => 2,
            "myexpenses" | "tomatodo" => 1,
            _ => 0,
        };
        assert_eq!((list(&summary["activities"]).len() + foreign).to_string(), row["activities"], "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn droidtask_apps_give_their_counts() {
    let apps = [
        ("applauncher", [58, 152, 0]),
        ("calendar", [133, 227, 0]),
        ("clock", [67, 169, 0]),
        ("contacts", [114, 325, 2]),
        ("dialer", [109, 339, 0]),
        ("messenger", [65, 204, 0]),
        ("notes", [51, 151, 0]),
    ];
    assert_eq!(names_in("corpus/cases/droidtask"), apps.map(|(name, _)| name));
    for (name, counts) in apps {
        let summary = import(&format!("corpus/cases/droidtask/{name}"));
        assert_eq!(["states", "events", "skipped"].map(|key| number(&summary["imported"][key])), counts, "{name}");
        assert!(!list(&summary["mses"]).is_empty(), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_monkey_log_is_refused_with_advice() {
    let sandbox = Sandbox::new();
    run_on(&sandbox, "import --session s", "corpus/traces/monkey-2014-tripcomputer").refuses(2, &["Monkey log"]);
    assert!(!sandbox.path("s").exists());
}

#[test]
#[ignore = "needs ../shared"]
fn inspect_gives_the_counts_of_real_dumps() {
    let (sandbox, rows) = (Sandbox::new(), expected("corpus/dumps"));
    assert_eq!(rows.len(), names_in("corpus/dumps").iter().filter(|name| name.ends_with(".xml")).count());
    for row in rows {
        let report = run_on(&sandbox, "inspect --json", &format!("corpus/dumps/{}", row["file"])).json();
        for key in ["nodes", "clickable", "checkable", "scrollable", "editable"] {
            assert_eq!(report[key].to_string(), row[key], "{key} of {}", row["file"]);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_rig_confirms_what_is_found_on_it() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.program(shared("tools/score-rig"));
    // For Python. The rig names its own port by address, and no adb server is started for such an address.
    command.envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name.to_string_lossy().starts_with("PYENV")));
    let printed = Running::start(command.args(["explore", Sandbox::BINARY, "--seeds", "1"])).finish().exits(0).stdout;
    let scores: Value = serde_json::from_str(printed.lines().last().unwrap()).unwrap();
    let score = |strategy: &str, key: &str| scores[strategy][key].as_f64().unwrap();
    assert!(score("epidroid", "right") >= 2.0 && score("full", "right") >= 2.0, "{printed}");
    // What the rig's own greedy explorer covers.
    assert!(score("forward", "methods") >= 81.4, "{printed}");
    for strategy in ["forward", "epidroid", "full"] {
        assert_eq!(score(strategy, "over_budget"), 0.0, "{printed}");
    }
}
