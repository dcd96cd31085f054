//! A run with somebody's account: it logs in, keeps to the team's rules, and leaves the app as it found it.

use epiweave::demo::{Options, Phone};
use epiweave::model::{Purpose, Strategy};
use serde_json::json;

use crate::support::club::{self, Club};
use crate::support::{list, number, text};

#[test]
fn a_run_logs_in_keeps_to_the_rules_and_puts_everything_back() {
    let club = Club::new();
    let said = club.run("explore --session s --events 900").exits(1).stdout;
    let (data, summary) = (club.data(), club.sandbox.summary("s"));
    assert_eq!(data["member"], "ada.king@example.com");
    assert!(list(&data["attempts"]).len() > 1, "it never logged in again: {data}");
    assert_eq!((&data["closed"], &data["basket"]), (&json!(null), &json!(false)), "deny and allow");
    let held = |label: &str| list(&summary["held"]).iter().find(|it| it["label"] == label).map(|it| text(&it["kind"]));
    assert_eq!([held("Wind up membership"), held("Clear basket")], [Some("denied"), None]);
    assert!(said.contains("denied   \"Wind up membership\" on Profile"), "{said}");

    assert_eq!(club.changed_settings(), [""; 0], "{said}");
    assert!(number(&summary["restoration"]["restored"]) > 0);
    let left = list(&summary["restoration"]["left"]);
    assert!(
        left.iter().all(|it| it["was"].is_null()) && left.iter().any(|it| it["label"] == "Join the raffle"),
        "{said}"
    );
    assert!(list(&summary["mses"]).iter().all(|mse| mse["label"] != "Remember me"));

    assert_eq!(held("OK"), Some("deleting"));
    assert_eq!(data["notes"], json!(["Test 77", "Shopping"]));
}

/// The question names no note, so only what opened it tells whose it is.
#[test]
fn what_the_run_has_made_it_may_delete() {
    let mut club = Club::new();
    club.install(&club::APP.replace("[\"Shopping\"]", "[]"));
    club.run("explore --session s --strategy forward --events 400").completes();
    let knowledge = club.sandbox.session("s").knowledge;
    assert!(knowledge.steps.iter().any(|step| knowledge.describe(step) == "tap \"OK\""));
    assert!(knowledge.held.iter().all(|held| held.risk != epiweave::model::Risk::Deleting));
}

#[test]
fn every_strategy_puts_back_the_users_own_values_within_its_budget() {
    let variables = json!({"signed_in": true, "units": "Nautical", "sound": true, "nickname": "Countess"});
    let data = json!({"package": "org.example.club", "variables": variables, "granted": []}).to_string();
    for (strategy, events) in Strategy::ALL.iter().zip([150, 120, 90, 80, 160]) {
        let phone = Phone::start_with_app(club::APP, Options { data: Some(data.clone()), ..Options::default() });
        let club = Club { phone: phone.unwrap(), ..Club::new() };
        let said = club.run(&format!("explore --session s --strategy {strategy} --events {events}")).completes().stdout;
        assert_eq!(club.changed_settings(), ["sound", "units", "nickname"], "{strategy}: {said}");
        assert!(["units", "nickname"].iter().all(|name| club.data()[name] == variables[name]), "{strategy}: {said}");
        let sent = club.phone.truth().events;
        assert!(sent <= events && (sent == events || *strategy != Strategy::Random), "{strategy} sent {sent}");
        assert!(said.contains("Put back"), "{strategy} changed nothing: {said}");
    }
}

#[test]
fn what_a_run_leaves_changed_is_listed_and_can_be_put_back_later() {
    let club = Club::new();
    let said = club.run("explore --session s --events 70 --keep-changes").completes().stdout;
    assert!(!club.changed_settings().is_empty() && said.contains("\"Units\" on Settings was \"Metric\""), "{said}");
    assert!(club.run("restore s").exits(0).stdout.starts_with("Put back"));
    assert_eq!(club.changed_settings(), [""; 0]);
}

#[test]
fn a_text_that_could_not_be_typed_back_is_not_typed_over() {
    for nickname in ["Adelaïde", &"Ada ".repeat(30)] {
        let mut club = Club::new();
        club.install(&club::APP.replace("Ada L", nickname));
        let said = club.run("explore --session s --strategy forward --events 90 --keep-changes").completes().stdout;
        assert!(club.data()["nickname"].is_null() && said.contains("deleting \"Nickname\" on Profile"), "{said}");
    }
}

#[test]
fn each_wipe_is_followed_by_a_login_and_the_app_starts_behind_it() {
    let club = Club::new();
    club.run("explore --session s --events 400 --reset clear").completes();
    let knowledge = club.sandbox.session("s").knowledge;
    let on_login = |step: &&epiweave::model::Step| {
        step.from.is_some_and(|from| ["Welcome", "Sign in"].contains(&knowledge.place_name(from)))
    };
    assert!(knowledge.steps.iter().filter(on_login).all(|step| step.purpose == Purpose::Setup));
    assert!(knowledge.steps.iter().filter(|step| step.action.verb == epiweave::screen::Verb::Wipe).count() > 1);
    let (attempted, finished) = knowledge.replays();
    assert!(attempted > 0 && finished == attempted, "{finished} of {attempted}");
}

#[test]
fn a_wrong_password_is_tried_once() {
    let club = Club { password: "Tr0ub4dor-4", ..Club::new() };
    let said = club.run("explore --session s").exits(3).stderr;
    assert!(
        said.contains("setup flow failed") && said.contains("Wrong password") && !said.contains("Tr0ub4dor"),
        "{said}"
    );
    assert_eq!(list(&club.data()["attempts"]).len(), 1);
}

#[test]
fn a_case_names_a_secret_as_the_project_does() {
    let club = Club::new();
    club.run("explore --session s --events 150").completes();
    club.sandbox.write("cases.txt", "Type \"${CLUB_USER}\" into Nickname\n");
    club.run("cases run cases.txt --session s --keep-changes").exits(0);
    assert_eq!(club.data()["nickname"], "ada.king@example.com");
    assert!(!club.sandbox.read("s/journal.jsonl").contains("ada.king"));
    club.sandbox.write("cases.txt", "Type \"${UNSET}\" into Nickname\n");
    assert!(club.run("cases run cases.txt --session s").exits(2).stderr.contains("cases.txt names the secret UNSET"));
}
