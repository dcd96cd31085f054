//! Runs on several phones, each behind an adb server of its own.

use epiweave::demo::{Options, Phone};
use epiweave::model::Lane;
use serde_json::{Value, json};

use crate::support::{Running, Sandbox, apps, club, list, number, text};

fn phones(app: &str, count: usize) -> Vec<Phone> {
    (0..count).map(|_| Phone::start_with_app(app, Options::default()).unwrap()).collect()
}

fn named<'a>(phones: impl IntoIterator<Item = &'a Phone>) -> String {
    phones.into_iter().map(|phone| format!(" --device demo-phone@{}", phone.address())).collect()
}

fn variables(phone: &Phone) -> Value {
    serde_json::from_str::<Value>(&phone.data()).unwrap()["variables"].take()
}

#[test]
fn each_phone_logs_in_to_its_own_account_and_is_left_as_it_was() {
    let (phones, sandbox) = (phones(club::APP, 2), Sandbox::new());
    sandbox.write("epiweave.toml", club::PROJECT);
    let run = |secrets: &[(&str, &str)]| {
        let mut command = sandbox.program(Sandbox::BINARY);
        command.env("CLUB_USER", "ada.king@example.com").env("CLUB_PASSWORD", "Tr0ub4dor-3").envs(secrets.to_vec());
        let call = format!("explore --session s --events 500{}", named(&phones));
        Running::start(command.args(call.split_whitespace())).finish()
    };
    let refusal = run(&[]).exits(2).stderr;
    assert!(refusal.contains("device 2 has no account of its own. Export CLUB_USER_2"), "{refusal}");
    run(&[("CLUB_USER_2", "ada.king@example.com")]).exits(2);
    assert!(!sandbox.path("s").exists());

    let said = run(&[("CLUB_USER_2", "grace.h@example.com")]).completes().stdout;
    for (phone, user) in phones.iter().zip(["ada.king@example.com", "grace.h@example.com"]) {
        assert_eq!(variables(phone)["member"], user);
        assert!(!sandbox.read("s/journal.jsonl").contains(user));
        for setting in ["news", "digest", "weekly", "sound", "beta", "units", "vectors"] {
            assert_eq!(variables(phone)[setting], json!(null), "{setting} of {user}: {said}");
        }
    }
    let summary = sandbox.summary("s");
    let sent = Vec::from_iter(list(&summary["devices"]).iter().map(|it| it["events"].as_u64().unwrap()));
    assert_eq!(sent, Vec::from_iter(phones.iter().map(|phone| phone.truth().events)));
    assert!(sent.iter().sum::<u64>() <= 500);

    // Alone, and wiped so that it must log in again, the second phone still has the second account.
    let again = format!("explore --session s --resume --reset clear --events 560{}", named(&phones[1..]));
    let mut command = sandbox.program(Sandbox::BINARY);
    command.args(again.split_whitespace()).env("CLUB_USER", "ada.king@example.com").env("CLUB_PASSWORD", "Tr0ub4dor-3");
    assert!(Running::start(&mut command).finish().exits(2).stderr.contains("CLUB_USER_2"));
    Running::start(command.env("CLUB_USER_2", "grace.h@example.com")).finish().completes();
    assert!(!variables(&phones[1]).to_string().contains("ada.king"));
}

#[test]
fn a_phone_that_goes_away_is_named_and_the_run_finishes() {
    let (mut phones, sandbox) = (phones(apps::LAMP, 2), Sandbox::new());
    let call = format!(
        "explore org.example.lamp --session s --strategy random --events 600 --device-wait 200ms{}",
        named(&phones)
    );
    let mut running = sandbox.start(&call);
    running.wait_for_size(&sandbox.path("s/journal.jsonl"), 1000);
    let gone = phones.remove(0).address();
    let said = running.finish().exits(0);
    assert!(said.stdout.contains(&format!("demo-phone@{gone} had")) && said.stdout.contains("was lost"), "{said:?}");
    let summary = sandbox.summary("s");
    assert_eq!(Vec::from_iter(list(&summary["devices"]).iter().map(|it| it["lost"].is_string())), [true, false]);
    assert_eq!(summary["events"], 600);

    let again = format!("explore org.example.lamp --session s --resume --events 610{}", named(&phones));
    sandbox.run(&again).exits(0);
    assert_eq!(sandbox.session("s").knowledge.fleet()[0].lane, Lane(1), "it goes on from its own values");
}

#[test]
fn the_phones_of_a_demo_share_a_suite_and_give_the_verdicts_of_one() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --app notes --events 250 --session s").completes();
    let cases = epiweave::demo::cases("notes").unwrap();
    sandbox.write("cases.txt", String::from_iter(cases.iter().take(9).map(|(case, _)| format!("{case}\n"))));
    let verdicts = |phones: usize| {
        let run = sandbox.run(&format!("cases run cases.txt --session s --json --phones {phones}")).completes();
        let document: Value = serde_json::from_str(&run.stdout).unwrap();
        Vec::from_iter(
            list(&document["cases"]).iter().map(|it| (text(&it["verdict"]).to_owned(), list(&it["steps"]).len())),
        )
    };
    // The first run maps what it has to explore for.
    verdicts(1);
    let (alone, shared) = (verdicts(1), verdicts(3));
    let passed = |all: &[(String, usize)]| Vec::from_iter(all.iter().map(|it| it.0 == "passed"));
    assert!(passed(&alone) == passed(&shared) && passed(&shared).contains(&true), "{alone:?} {shared:?}");
    let summary = sandbox.summary("s");
    assert!(list(&summary["devices"]).iter().filter(|it| number(&it["events"]) > 0).count() > 1, "{summary}");
}

#[test]
fn devices_that_cannot_share_a_run_are_refused() {
    let (lamps, sandbox) = (phones(apps::LAMP, 1), Sandbox::new());
    let newer = phones(&apps::LAMP.replace("version = \"1.0\"", "version = \"2.0\""), 1);
    let (one, port) = (named(&lamps), lamps[0].address().port());
    for (devices, words) in [
        (format!("{one}{one}"), &["given twice"][..]),
        (format!("{one} --device @127.0.0.1:{port}"), &["under two names"]),
        (format!("{one}{}", named(&newer)), &["1.0", "2.0", "one build"]),
        (format!("{one} --device pixel@farm"), &["pixel@farm", "SERIAL@HOST:PORT"]),
        (String::from_iter((0..33).map(|number| format!(" --device p{number}"))), &["at most 32"]),
    ] {
        sandbox.run(&format!("explore org.example.lamp --session s{devices}")).refuses(2, words);
    }
    assert!(!sandbox.path("s").exists());
}

#[test]
fn restore_knows_its_phone_under_another_name_and_refuses_a_stranger() {
    let phones = phones(apps::LAMP, 3);
    let sandbox = Sandbox::with_server(phones[0].address());
    let explore = |session, on| {
        let call =
            format!("explore org.example.lamp --strategy forward --keep-changes --events 12 --session {session}");
        sandbox.run(&(call + &named(on))).exits(0).stdout
    };
    let said = explore("one", &phones[..1]);
    assert!(said.contains(&format!("demo-phone@{}", phones[0].address())), "{said}");
    assert_eq!(variables(&phones[0])["dimmer"], true);
    sandbox.run("restore one").exits(0);
    assert_eq!(variables(&phones[0])["dimmer"], json!(null));

    explore("two", &phones[1..]);
    let before = sandbox.read("two/journal.jsonl");
    sandbox.run("restore two").refuses(2, &["has not run on demo-phone", &phones[2].address().to_string()]);
    assert_eq!(sandbox.read("two/journal.jsonl"), before);
}

#[test]
fn doctor_fails_devices_with_different_builds() {
    let both = [phones(apps::LAMP, 1), phones(&apps::LAMP.replace("1.0", "2.0"), 1)];
    let said = Sandbox::new().run(&format!("doctor org.example.lamp{}", named(both.iter().flatten()))).exits(2).stdout;
    assert!(said.contains("Install one build on all"), "{said}");
}
