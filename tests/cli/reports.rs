//! The JSON that scripts are written against.

use serde_json::{Value, json};

use crate::support::{Sandbox, apps, list, number, text, title};

#[track_caller]
fn one_of(value: &Value, allowed: &[Value]) {
    assert!(allowed.contains(value), "{value} is none of {allowed:?}");
}

/// Null is a value here, so the key must be present.
#[track_caller]
fn text_or_null(object: &Value, key: &str) {
    assert!(object.get(key).is_some_and(|it| it.is_string() || it.is_null()), "{key} in {object}");
}

#[track_caller]
fn texts(object: &Value, keys: &[&str]) {
    assert!(keys.iter().all(|key| object[key].is_string()), "{keys:?} in {object}");
}

#[track_caller]
fn counts(object: &Value, keys: &[&str]) {
    assert!(keys.iter().all(|key| object[key].is_u64()), "{keys:?} in {object}");
}

pub fn check_summary(summary: &Value) {
    assert_eq!(summary["format"], 1);
    texts(summary, &["target"]);
    counts(summary, &["events", "states", "transitions", "fragments"]);
    assert!(list(&summary["activities"]).iter().all(Value::is_string));
    list(&summary["pages"]).iter().for_each(|page| texts(page, &["id", "title", "activity", "summary"]));
    let is_page = |id: &Value| assert!(!title(summary, id).is_empty());
    for mse in list(&summary["mses"]) {
        texts(mse, &["id", "kind", "label"]);
        is_page(&mse["page"]);
        one_of(&mse["scope"], &["inter-page", "global", "intra-page"].map(Value::from));
        assert!(!list(&mse["values"]).is_empty() && list(&mse["values"]).iter().all(Value::is_string));
    }
    for dependency in list(&summary["dependencies"]) {
        assert!(text(&dependency["id"]).starts_with('d') && !list(&dependency["causes"]).is_empty());
        one_of(&dependency["status"], &["proposed", "confirmed", "refuted", "unreachable"].map(Value::from));
        one_of(&dependency["proof"], &[json!("control"), json!("novelty"), json!(null)]);
        ["proof", "vetted"].iter().for_each(|key| text_or_null(dependency, key));
        for cause in list(&dependency["causes"]) {
            texts(cause, &["label", "value"]);
            is_page(&cause["page"]);
        }
        is_page(&dependency["effect"]["page"]);
        text_or_null(&dependency["effect"], "label");
    }
    for crash in list(&summary["crashes"]) {
        texts(crash, &["id", "exception"]);
        assert!(crash["steps"].is_u64() && crash["reproduced"].is_boolean());
    }
    list(&summary["held"]).iter().for_each(|held| is_page(&held["page"]));
    texts(&summary["coverage"], &["kind"]);
    counts(&summary["coverage"], &["covered"]);
    assert!(summary["coverage"].get("total").is_some_and(|it| it.is_null() || it.is_u64()));
    assert!(number(&summary["replay"]["succeeded"]) <= number(&summary["replay"]["attempted"]));
    counts(&summary["llm"], &["calls", "input_tokens", "output_tokens"]);
    assert!(summary["llm"]["usd"].is_f64());
}

#[test]
fn a_summary_has_its_shape_as_json_and_its_findings_as_text() {
    let (_phone, sandbox) = apps::installed(apps::LAMP);
    sandbox.run("explore org.example.lamp --events 150 --session s").exits(0);
    let summary = sandbox.summary("s");
    check_summary(&summary);
    assert!(["pages", "mses", "dependencies", "held"].iter().all(|key| !list(&summary[key]).is_empty()), "{summary:#}");
    assert!(summary.get("imported").is_none() && summary["coverage"]["kind"] == "methods");
    let printed = sandbox.run("summary s").exits(0).stdout;
    assert!(["Confirmed dependencies", "Dimmer fitted", "Pay now"].iter().all(|it| printed.contains(it)), "{printed}");
}

#[test]
fn inspect_counts_raw_nodes_and_lists_widgets() {
    let sandbox = Sandbox::new();
    let dump = r#"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">
        <node class="android.widget.FrameLayout" enabled="true" bounds="[0,0][1080,2400]">
          <node class="android.widget.ScrollView" scrollable="true" enabled="true" bounds="[0,200][1080,2400]">
            <node class="android.widget.LinearLayout" clickable="true" enabled="true" bounds="[0,420][1080,588]">
              <node class="android.widget.TextView" text="Autoplay" enabled="true" bounds="[40,460][800,540]"/>
              <node class="android.widget.Switch" checkable="true" checked="true" enabled="true" bounds="[900,460][1040,540]"/>
            </node>
          </node>
        </node></hierarchy>UI hierchary dumped to: /dev/tty"#;
    sandbox.write("dump.xml", dump);
    let report = sandbox.run("inspect dump.xml --json").json();
    assert_eq!(["nodes", "clickable", "checkable", "scrollable"].map(|key| number(&report[key])), [5, 1, 1, 1]);
    let switch = list(&report["widgets"]).iter().find(|it| it["role"] == "switch").unwrap();
    assert_eq!((&switch["label"], &switch["bounds"]), (&json!("Autoplay"), &json!([0, 420, 1080, 588])));
    assert!(sandbox.run("inspect dump.xml").exits(0).stdout.contains("Autoplay = on"));
}

#[test]
fn completions_name_commands_options_and_their_values() {
    let script = Sandbox::new().run("completions bash").exits(0).stdout;
    assert!(["explore", "--no-screenshots", "maestro"].iter().all(|word| script.contains(word)));
}
