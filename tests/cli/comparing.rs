//! `diff`, between two builds of a small app.

use serde_json::Value;

use crate::support::{Sandbox, apps, list, text};

const FIRST: &str = r#"
name = "Barn"
package = "org.example.barn"
version = "1.0"
start = "home"
vars = { lamp = false, dust = false }

[pages.home]
title = "Home"
items = [
  { label = "Settings", do = [{ open = "settings" }] },
  { label = "Stable", do = [{ open = "stable" }] },
  { label = "Hayloft", do = [{ open = "loft" }] },
]

[pages.settings]
title = "Settings"
items = [{ kind = "switch", label = "Lamp", var = "lamp" }]

[pages.stable]
title = "Stable"
items = [
  { kind = "button", label = "Read the ledger", if = "lamp", do = [{ say = "All is well" }] },
  { kind = "button", label = "Whistle", do = [{ crash = { exception = "java.lang.IllegalStateException", message = "no" } }] },
]

[pages.loft]
title = "Hayloft"
items = [{ kind = "button", label = "Count bales", do = [{ say = "Twelve" }] }]
"#;

fn second() -> String {
    let fixed = FIRST.replace(
        r#"{ crash = { exception = "java.lang.IllegalStateException", message = "no" } }"#,
        r#"{ say = "A horse comes" }"#,
    );
    let moved = fixed.replace("Hayloft", "Cellar").replace("Count bales", "Taste cider");
    moved.replace(r#"if = "lamp""#, r#"if = "dust""#).replace("1.0", "2.0")
}

fn explore(into: &Sandbox, app: &str, name: &str, events: u32) {
    let (_phone, beside) = apps::installed(app);
    beside.run(&format!("explore org.example.barn --session s --reset clear --events {events}")).completes();
    std::fs::rename(beside.path("s"), into.path(name)).unwrap();
}

fn fates(diff: &Value, kind: &str) -> Vec<String> {
    list(&diff[kind]).iter().map(|it| format!("{} {}", text(&it["change"]), text(&it["name"]))).collect()
}

#[test]
fn what_is_gone_is_told_from_what_was_not_reached() {
    let sandbox = Sandbox::new();
    for (app, name, events) in [(FIRST, "old", 600), (&second(), "new", 600), (FIRST, "short", 1)] {
        explore(&sandbox, app, name, events);
    }
    let diff = |sessions: &str| sandbox.run(&format!("diff {sessions} --json")).exits(0).json();
    let builds = diff("old new");
    assert_eq!(fates(&builds, "pages"), ["new Cellar", "gone Hayloft", "changed Home"], "{builds:#}");
    assert_eq!(fates(&builds, "transitions").len(), 2, "{builds:#}");
    assert!(matches!(&fates(&builds, "dependencies")[..], [one] if one.starts_with("gone Lamp = on")), "{builds:#}");
    assert!(matches!(&fates(&builds, "crashes")[..], [one] if one.starts_with("gone java")), "{builds:#}");
    assert!(fates(&diff("new old"), "crashes")[0].starts_with("new java"));

    let cut_short = diff("old short");
    for kind in ["pages", "transitions", "dependencies", "crashes"] {
        let fates = fates(&cut_short, kind);
        assert!(!fates.is_empty() && fates.iter().all(|it| it.starts_with("not_reached")), "{fates:?}");
    }
    assert!(sandbox.run("diff old old").exits(0).stdout.contains("No differences."));
    sandbox.run("demo --session other --events 1").completes();
    sandbox.run("diff old other").refuses(2, &["org.example.barn", "one app"]);
    sandbox.run("diff old none").refuses(2, &["none"]);
}
