//! What a run must not do to the tester's app unless it is allowed to.

use epiweave::demo::{Options, Phone};
use epiweave::model::Strategy;
use epiweave::screen::Verb;
use serde_json::{Value, json};

use crate::support::{Sandbox, apps, list};

/// The app's variables that differ from a fresh installation's.
fn changed(phone: &Phone) -> Value {
    serde_json::from_str::<Value>(&phone.data()).unwrap()["variables"].take()
}

/// Whether it paid, and whether it logged out.
fn risks_taken(phone: &Phone) -> (bool, bool) {
    (changed(phone)["paid"] == true, changed(phone)["signed_out"] == true)
}

#[test]
fn the_guard_holds_paying_and_account_actions_under_every_strategy() {
    for strategy in Strategy::ALL {
        let (phone, sandbox) = apps::installed(apps::LAMP);
        let call = format!("explore org.example.lamp --strategy {strategy} --events 100 --session s");
        sandbox.run(&format!("{call} --allow sending,deleting")).exits(0);
        assert_eq!(risks_taken(&phone), (false, false), "{strategy}");
        let summary = sandbox.summary("s");
        for (label, kind) in [("Pay now", "paying"), ("Log out", "account")] {
            let is_held = list(&summary["held"]).iter().any(|it| it["label"] == label && it["kind"] == kind);
            assert!(is_held, "{strategy}: {label} in {}", summary["held"]);
        }
    }
}

#[test]
fn allow_lifts_the_guard_on_the_kinds_that_it_names() {
    for (kinds, taken) in [("paying", (true, false)), ("account", (false, true)), ("paying,account", (true, true))] {
        let (phone, sandbox) = apps::installed(apps::LAMP);
        sandbox.run(&format!("explore org.example.lamp --events 100 --allow {kinds}")).exits(0);
        assert_eq!(risks_taken(&phone), taken, "{kinds}");
    }
}

#[test]
fn enter_is_held_beside_a_button_that_sends() {
    let composer = r#"items = [
  { kind = "field", label = "Your words", var = "words", do = [{ set = { paid = true } }] },
  { kind = "button", label = "Reply" },
]"#;
    let app = apps::LAMP.replace(r#"items = [{ kind = "switch", label = "Dimmer fitted", var = "dimmer" }]"#, composer);
    for (leave, is_sent) in [("", false), ("--allow sending", true)] {
        let (phone, sandbox) = apps::installed(&app.replace("dimmer = false", "dimmer = false, words = \"\""));
        sandbox.run(&format!("explore org.example.lamp --strategy forward --events 100 {leave}")).exits(0);
        assert_eq!(risks_taken(&phone).0, is_sent, "{leave}");
    }
}

#[test]
fn leave_is_given_for_one_run() {
    let (phone, sandbox) = apps::installed(apps::LAMP);
    sandbox.run("explore org.example.lamp --events 1 --allow paying --session s").exits(0);
    sandbox.run("explore org.example.lamp --events 100 --session s --resume").exits(0);
    assert_eq!(risks_taken(&phone), (false, false));
    sandbox.run("explore org.example.lamp --events 200 --allow paying --session s --resume").exits(0);
    assert_eq!(risks_taken(&phone), (true, false));
}

#[test]
fn restart_is_the_default_and_keeps_the_testers_data() {
    let data = json!({"package": "org.example.lamp", "variables": {"owner": "Ada"}, "granted": []}).to_string();
    for strategy in Strategy::ALL {
        let options = Options { data: Some(data.clone()), ..Options::default() };
        let (phone, sandbox) = apps::beside(Phone::start_with_app(apps::LAMP, options).unwrap());
        sandbox.run(&format!("explore org.example.lamp --strategy {strategy} --events 100")).exits(0);
        assert_eq!(changed(&phone)["owner"], "Ada", "{strategy}");
    }
}

#[test]
fn restart_never_wipes_where_clear_does() {
    let sandbox = Sandbox::new();
    let wipes = |reset: &str| {
        sandbox.run(&format!("demo --app generated-8 --events 400 --reset {reset} --session {reset}")).completes();
        sandbox.session(reset).knowledge.steps.iter().any(|step| step.action.verb == Verb::Wipe)
    };
    assert_eq!((wipes("restart"), wipes("clear")), (false, true));
}
