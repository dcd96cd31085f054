//! Shrinking crashes, and `replay`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::club::{self, Club};
use crate::support::{list, number, text};

fn crash<'a>(summary: &'a Value, exception: &str) -> &'a Value {
    list(&summary["crashes"])
        .iter()
        .find(|it| text(&it["exception"]).ends_with(exception))
        .unwrap_or_else(|| panic!("{summary}"))
}

fn labels(items: &Value) -> Vec<&str> {
    list(items).iter().filter_map(|it| it["label"].as_str()).collect()
}

fn replayed(club: &Club, arguments: &str, code: i32) -> Value {
    serde_json::from_str(&club.run(&format!("replay s {arguments} --json")).exits(code).stdout).unwrap()
}

#[test]
fn a_crash_is_shrunk_to_what_it_needs_and_replays_on_a_fresh_phone() {
    for reset in ["clear", "restart"] {
        let mut club = Club::new();
        club.run(&format!("explore --session s --events 1500 --reset {reset}")).exits(1);
        let summary = club.sandbox.summary("s");
        assert_eq!(list(&summary["crashes"]).len(), 2, "{reset}");

        let by_values = crash(&summary, "IllegalStateException");
        let causes = BTreeSet::from_iter(labels(&by_values["flow"]["causes"]));
        assert_eq!(causes, BTreeSet::from(["Beta renderer", "Digest", "Vector maps"]), "{reset}: {by_values}");
        let steps = labels(&by_values["flow"]["steps"]);
        assert!(
            causes.iter().all(|cause| steps.contains(cause)) && steps.ends_with(&["Draw map"]),
            "{reset}: {steps:?}"
        );
        assert!(number(&by_values["steps"]) <= 12 && by_values["flow"]["minimal"] == true, "{reset}: {by_values}");
        let by_order = crash(&summary, "NullPointerException");
        assert_eq!(labels(&by_order["flow"]["steps"]), ["Tools", "Prime", "Flush"], "{reset}: {by_order}");

        for found in [by_values, by_order] {
            club.install(club::APP);
            let result = replayed(&club, text(&found["id"]), 1);
            assert_eq!((text(&result["result"]), &result["crash"]["reproduced"]), ("crashed", &Value::Bool(true)));
            assert_eq!(club.changed_settings(), [""; 0], "{result}");
        }
    }
}

#[test]
fn replay_tells_what_still_holds_on_another_build() {
    let mut club = Club::new();
    club.run("explore --session s --events 700 --reset clear").exits(1);
    let summary = club.sandbox.summary("s");
    let on_digest = |it: &&Value| it["status"] == "confirmed" && labels(&it["causes"]) == ["Digest"];
    let dependency = text(&list(&summary["dependencies"]).iter().find(on_digest).unwrap()["id"]);
    let crash_id = text(&crash(&summary, "NullPointerException")["id"]);
    for id in [dependency, "f1"] {
        assert_eq!(replayed(&club, &format!("{id} --reset clear"), 0)["result"], "held", "{id}");
    }

    club.install(&club::APP.replace("if = \"armed\"", "if = \"closed\"").replace(", if = \"digest\"", ""));
    let journal = club.sandbox.read("s/journal.jsonl");
    assert_eq!(replayed(&club, &format!("{dependency} --no-record"), 1)["result"], "did not hold");
    assert_eq!(club.sandbox.read("s/journal.jsonl"), journal);
    assert_eq!(replayed(&club, crash_id, 0)["result"], "not reproduced");
    assert!(club.run("summary s").stdout.contains("No valve (not reproduced)"));
    assert!(club.run("replay s c99").exits(2).stderr.contains("has no crash, dependency, fragment or case c99"));
}
