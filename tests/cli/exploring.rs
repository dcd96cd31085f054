//! What every strategy promises, and what the two that recompose find.

use epiweave::model::{Stability, Strategy};
use serde_json::Value;

use crate::reports::check_summary;
use crate::support::{Sandbox, apps, list, number, recording, text, title};

fn confirmed(summary: &Value) -> Vec<&Value> {
    list(&summary["dependencies"]).iter().filter(|it| it["status"] == "confirmed").collect()
}

#[track_caller]
fn assert_proved(summary: &Value, cause: &str, page: &str) {
    let is_it = |it: &&Value| {
        matches!(list(&it["causes"]), [only] if only["label"] == cause) && title(summary, &it["effect"]["page"]) == page
    };
    let found = confirmed(summary).into_iter().find(is_it);
    assert!(found.is_some_and(|it| it["proof"] == "control"), "{cause} → {page} in {:#}", summary["dependencies"]);
}

#[test]
fn a_tab_that_a_dialog_hid_is_tapped_again() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --seed 4 --events 200 --session s").completes();
    let knowledge = sandbox.session("s").knowledge;
    let taps = knowledge.steps.iter().filter(|step| knowledge.describe(step) == "tap \"Library\"");
    let reached: Vec<&str> = taps.map(|step| knowledge.place_name(step.to)).take(2).collect();
    assert_eq!(reached, ["Enjoying Tidecast?", "Library"]);
}

#[test]
fn the_same_seed_gives_the_same_run() {
    let sandbox = Sandbox::new();
    let run = |strategy: &Strategy, seed: u64, copy: u8| {
        let session = format!("{strategy}-{seed}-{copy}");
        // The app is small, so that the later stages begin within the budget.
        let call = format!("demo --app generated-8 --events 200 --strategy {strategy} --seed {seed}");
        sandbox.run(&format!("{call} --session {session}")).completes();
        session
    };
    for strategy in Strategy::ALL {
        let [first, second] = [1, 2].map(|copy| sandbox.records(&run(strategy, 7, copy)));
        assert_eq!(first.iter().zip(&second).find(|(a, b)| a != b), None, "{strategy}");
        assert_eq!(first.len(), second.len(), "{strategy}");
    }
    let actions = |session: &str| -> Vec<_> {
        sandbox.session(session).knowledge.steps.iter().map(|step| step.action.clone()).collect()
    };
    assert_ne!(actions(&run(&Strategy::Random, 8, 1)), actions("random-7-1"));
}

#[test]
fn the_budget_holds_by_the_phones_own_count() {
    for strategy in Strategy::ALL {
        for budget in [0, 1, 2, 97] {
            let (phone, sandbox) = apps::media();
            let call = format!("explore {} --strategy {strategy} --events {budget} --session s", phone.package());
            sandbox.run(&call).completes();
            let (summary, truth) = (sandbox.summary("s"), phone.truth());
            assert_eq!(summary["events"], truth.events, "{call}");
            assert!(truth.events <= budget && (*strategy != Strategy::Random || truth.events == budget), "{call}");
            if budget > 0 {
                assert_eq!(summary["coverage"]["covered"], truth.methods_covered, "{call}");
            }
        }
    }
}

#[test]
fn the_budget_is_for_the_whole_session() {
    let (phone, sandbox) = apps::media();
    let call = format!("explore {} --strategy random --session s", phone.package());
    for (options, spent) in [("--events 20", 20), ("--resume", 20), ("--resume --events 35", 35)] {
        sandbox.run(&format!("{call} {options}")).completes();
        assert_eq!((number(&sandbox.summary("s")["events"]), phone.truth().events), (spent, spent), "{options}");
    }
}

#[test]
fn the_phone_command_serves_explore() {
    let host = Sandbox::new();
    let mut phone = host.start("phone");
    let sandbox = Sandbox::with_server(phone.first_line().parse().unwrap());
    sandbox.run(&format!("explore {} --strategy random --events 20", apps::MEDIA_PACKAGE)).completes();
    // With no folder named, the session is kept in the data folder, where `open` finds it.
    assert_eq!(sandbox.path("data/epiweave/sessions").read_dir().unwrap().count(), 1);
    assert!(sandbox.run("open").exits(0).stdout.contains("20 events"));
    phone.signal("INT");
    phone.finish().exits(130);
}

#[test]
fn a_run_carries_on_from_a_recording() {
    let (phone, sandbox) = apps::installed(apps::LAMP);
    recording::write(&sandbox, "r");
    sandbox.run("explore org.example.lamp --from r --events 150 --session s").exits(0);
    let summary = sandbox.summary("s");
    check_summary(&summary);
    assert_eq!(summary["imported"]["events"], recording::EVENTS);
    assert_eq!(summary["events"], phone.truth().events);
    assert!(list(&summary["pages"]).iter().any(|page| page["title"] == "Member"), "{summary:#}");
}

#[test]
fn a_run_carries_on_from_a_session_and_leaves_it_as_it_was() {
    let (phone, sandbox) = apps::installed(apps::LAMP);
    sandbox.run("explore org.example.lamp --strategy forward --events 30 --session warm").exits(0);
    let (journal, warm) = (sandbox.read("warm/journal.jsonl"), sandbox.summary("warm"));
    sandbox.run("explore org.example.lamp --from warm --events 150 --session s").exits(0);
    assert_eq!(sandbox.read("warm/journal.jsonl"), journal);
    std::fs::remove_dir_all(sandbox.path("warm")).unwrap();

    let summary = sandbox.summary("s");
    assert_eq!(number(&summary["events"]), phone.truth().events - number(&warm["events"]));
    assert!(number(&summary["states"]) >= number(&warm["states"]));
    assert_proved(&summary, "Dimmer fitted", "Home");
    let session = sandbox.session("s");
    let mut blobs = session.knowledge.states.iter().flat_map(|state| state.tree.iter().chain(&state.picture));
    assert!(blobs.all(|blob| session.blobs.get(blob).is_ok()));
}

#[test]
fn full_proves_both_motivating_cases() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --app media --events 1500 --session s").completes();
    let summary = sandbox.summary("s");
    check_summary(&summary);
    assert!(number(&summary["events"]) <= 1500);
    assert!(confirmed(&summary).iter().all(|it| it["proof"] == "control"));
    assert_proved(&summary, "Default resolution", "Now playing");
    assert_proved(&summary, "Subscribe", "Subscriptions");
}

#[test]
fn epidroid_verifies_fragments_and_confirms_by_novelty() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --app media --strategy epidroid --events 1500 --session s").completes();
    let summary = sandbox.summary("s");
    check_summary(&summary);
    let proofs: Vec<&str> = confirmed(&summary).iter().map(|it| text(&it["proof"])).collect();
    assert!(!proofs.is_empty() && proofs.iter().all(|proof| *proof == "novelty"), "{proofs:?}");
    assert!(number(&summary["replay"]["succeeded"]) > 0 && number(&summary["events"]) <= 1500);
    assert!(sandbox.session("s").knowledge.fragments.iter().any(|it| it.stability == Stability::Stable));
}
