//! A synthetic DroidBot recording of the lamp app.

use serde_json::{Value, json};

use super::Sandbox;

const PACKAGE: &str = "org.example.lamp";
pub const STATES: u64 = 4;
pub const EVENTS: u64 = 5;

fn row(index: i32, class: &str, label: &str, checked: bool) -> Value {
    let top = 200 + 120 * index;
    json!({
        "parent": 0, "class": format!("android.widget.{class}"), "package": PACKAGE, "text": label,
        "resource_id": format!("{PACKAGE}:id/{}", label.to_lowercase().replace(' ', "_")),
        "bounds": [[0, top], [720, top + 120]], "visible": true, "enabled": true,
        "clickable": class != "TextView", "checkable": class == "Switch", "checked": checked,
    })
}

fn state(id: &str, title: &str, rows: &[Value]) -> Value {
    let root = json!({"parent": -1, "class": "android.widget.FrameLayout", "package": PACKAGE, "bounds": [[0, 0], [720, 1520]]});
    let views = [&[root, row(-1, "TextView", title, false)], rows].concat();
    json!({"state_str": id, "foreground_activity": format!("{PACKAGE}/.{title}Activity"), "views": views})
}

/// Writes `states/state_N.json` and `events/event_N.json`, with N from 1.
pub fn write(sandbox: &Sandbox, folder: &str) {
    let (settings, dim) = (row(0, "Button", "Settings", false), row(1, "Button", "Dim", false));
    let switch = |on| row(0, "Switch", "Dimmer fitted", on);
    let states = [
        state("home", "Home", std::slice::from_ref(&settings)),
        state("off", "Settings", &[switch(false)]),
        state("on", "Settings", &[switch(true)]),
        state("dimmable", "Home", &[settings.clone(), dim.clone()]),
    ];
    let touch = |view: &Value| json!({"event_type": "touch", "view": view});
    let events = [
        (None, json!({"event_type": "intent", "intent": format!("am start {PACKAGE}/.HomeActivity")}), "home"),
        (Some("home"), touch(&settings), "off"),
        (Some("off"), touch(&switch(false)), "on"),
        (Some("on"), json!({"event_type": "key", "name": "BACK"}), "dimmable"),
        (Some("dimmable"), touch(&dim), "dimmable"),
    ];
    for (number, state) in (1..).zip(states) {
        sandbox.write(&format!("{folder}/states/state_{number}.json"), format!("{state:#}"));
    }
    for (number, (from, event, to)) in (1..).zip(events) {
        let file = json!({"start_state": from, "event": event, "stop_state": to});
        sandbox.write(&format!("{folder}/events/event_{number}.json"), format!("{file:#}"));
    }
}
