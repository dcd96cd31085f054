//! The workbench's three jobs, each from start to finish, on the real binary and the demo phone.

use std::path::Path;
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use epiweave::model::{PlanKind, PlanStatus, Purpose, Standing};
use epiweave::session::Session;
use serde_json::Value;

use crate::pty::{BINARY, Launch, Terminal};

const ESC: &str = "\x1b[27u";

fn headless(session: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.args(["demo", "--app", "generated-12", "--headless", "--session"]).arg(session).args(arguments);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn explored(session: &Path, arguments: &[&str]) {
    assert!(matches!(headless(session, arguments).status().unwrap().code(), Some(0 | 1)));
}

fn dependencies(session: &Path) -> Vec<Value> {
    let output = Command::new(BINARY).args(["summary", "--json"]).arg(session).output().unwrap();
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["dependencies"].as_array().unwrap().clone()
}

/// The number before `after` on the screen.
fn number_before(screen: &str, after: &str) -> Option<u64> {
    screen.split_once(after)?.0.rsplit(' ').next()?.parse().ok()
}

#[track_caller]
fn step(terminal: &mut Terminal, keys: &str, expected: &str) -> String {
    terminal.press(keys);
    terminal.wait_for(expected)
}

#[test]
fn a_tester_steps_takes_over_edits_a_plan_and_steers_the_queue() {
    let folder = tempfile::tempdir().unwrap();
    let session = folder.path().join("session");
    let arguments = ["demo", "--app", "generated-12", "--strategy", "epidroid", "--events", "400", "--session"];
    let mut demo = Launch::epiweave(&arguments).arg(&session).start();
    let events = |screen: &str| number_before(screen, "/400 events");
    demo.wait_for("Device · ");
    let before = events(&step(&mut demo, " ", "Paused. Next:"));
    demo.press("n");
    demo.wait_until(|screen| screen.contains("Paused. Next:") && events(screen) > before);

    for keys in ["m", "X", "j\r"] {
        let before = events(&demo.screen().contents()).filter(|_| keys != "m");
        demo.press(keys);
        demo.wait_until(|screen| screen.contains("You have the device.") && events(screen) > before);
    }
    step(&mut demo, "m", "Paused. Next:");
    step(&mut demo, "++++ ", "Plan 1 is waiting for you");
    step(&mut demo, "a", "Plan 2 is waiting for you");
    demo.wait_for("Last plan (1): ");
    step(&mut demo, "e", "Edit plan 2");
    demo.press("add a page\r\r\r");
    demo.wait_until(|screen| !screen.contains("Last plan (1)") && screen.contains("is waiting for you"));
    step(&mut demo, "\tGB", "You banned");
    step(&mut demo, "\x1b[Zgd", "MANUAL");
    demo.wait_for("Yours · ");
    demo.press("q");
    assert_eq!(demo.exit_code(), 0);

    let knowledge = Session::open(&session).unwrap().knowledge;
    assert!(knowledge.steps.iter().filter(|step| step.purpose == Purpose::Manual).count() >= 2);
    let (skipped, own) =
        (&(*knowledge.plans)[1], knowledge.plans.iter().find(|it| it.kind == PlanKind::Composed).unwrap());
    assert_eq!((skipped.status, own.status), (PlanStatus::Skipped, PlanStatus::Done));
    assert_eq!(own.targets.len(), skipped.targets.len() + 1);
    assert_eq!(knowledge.queue().last().unwrap().standing, Some(Standing::Banned));
    assert_eq!(knowledge.page_of(knowledge.current().unwrap()), knowledge.home());
}

#[test]
fn verdicts_given_with_no_device_reach_a_later_headless_run() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, verdicts] = ["first", "second", "verdicts.toml"].map(|name| folder.path().join(name));
    explored(&first, &["--events", "600"]);
    let mut desk = Launch::epiweave(&["open", "--verdicts"]).arg(&verdicts).arg(&first).start();
    desk.wait_for("RECORDED");
    step(&mut desk, "4", "Treated: with");
    step(&mut desk, "cSeen by hand\r", "Comment   Seen by hand");
    step(&mut desk, "aa", "You accepted");
    step(&mut desk, "u", "Undone: accepted");
    step(&mut desk, "x", "⊘ rejected");
    step(&mut desk, "gt", "It runs when this session is resumed");
    desk.press("q");
    assert_eq!(desk.exit_code(), 0);
    assert!(std::fs::read_to_string(&verdicts).unwrap().contains("Seen by hand"));

    explored(&second, &["--events", "600", "--seed", "5", "--verdicts", verdicts.to_str().unwrap()]);
    let accepted = |session: &Path| {
        let accepted = dependencies(session).into_iter().filter(|it| it["vetted"] == "accepted");
        accepted.map(|it| it["causes"][0]["label"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(accepted(&first).len(), 1);
    assert_eq!(accepted(&second), accepted(&first));

    explored(&first, &["--resume", "--events", "700"]);
    let knowledge = Session::open(&first).unwrap().knowledge;
    assert_eq!(knowledge.plans.iter().find(|plan| plan.kind == PlanKind::Retest).unwrap().status, PlanStatus::Done);
}

#[test]
fn a_headless_run_is_followed_and_then_scrubbed() {
    let folder = tempfile::tempdir().unwrap();
    let session = folder.path().join("session");
    explored(&session, &["--events", "40"]);
    let mut desk = Launch::epiweave(&["open"]).arg(&session).start();
    desk.wait_for("40/40 events");
    explored(&session, &["--resume", "--events", "300"]);
    desk.wait_for("300/300 events");

    step(&mut desk, "6g", "PAST  Step 1 of");
    desk.wait_for("Pages 1 ");
    step(&mut desk, ")", "Pages 2 ");
    step(&mut desk, "}", "· plan 1 ·");
    step(&mut desk, "/restart\r", "· \"restart\"");
    step(&mut desk, ESC, " tap \"");
    step(&mut desk, "gp", "PLAYING");
    step(&mut desk, "+++++", "RECORDED");
    desk.take_bytes();
    desk.press("Y");
    let bytes = desk.wait_for_bytes("clipboard");
    let copied = bytes.split_once("\x1b]52;c;").unwrap().1.split(['\x07', '\x1b']).next().unwrap();
    assert!(BASE64_STANDARD.decode(copied).unwrap().starts_with(b"Step e"));
    desk.press("q");
    assert_eq!(desk.exit_code(), 0);
}

#[test]
fn cases_are_watched_and_one_is_recorded_by_hand_and_run() {
    let folder = tempfile::tempdir().unwrap();
    let [session, suite] = ["session", "suite.txt"].map(|name| folder.path().join(name));
    explored(&session, &["--events", "150"]);
    std::fs::write(&suite, "Turn on the beta channel\n").unwrap();
    let mut desk = Launch::epiweave(&["cases", "run"]).arg(&suite).arg("--session").arg(&session).start();
    desk.wait_for("1 of 1 case passed.");
    desk.wait_for("turn \"Beta channel\" on");
    let events = |screen: &str| number_before(screen.lines().nth_back(1)?, " events");
    let mut before = events(&desk.screen().contents());
    for keys in ["NOpen the first row\r", "\r"] {
        desk.press(keys);
        before = events(&desk.wait_until(|screen| screen.contains("Do the case's steps.") && events(screen) > before));
    }
    step(&mut desk, "m\r", "Case R1 · ○ mapped");
    step(&mut desk, "t", "Case R1 · ✓ passed");
    desk.press("q");
    assert_eq!(desk.exit_code(), 0);
}

#[test]
fn a_session_that_a_run_holds_can_be_watched_but_not_vetted() {
    let folder = tempfile::tempdir().unwrap();
    let session = folder.path().join("session");
    let mut demo = Launch::epiweave(&["demo", "--session"]).arg(&session).start();
    demo.wait_for("Pages 2");
    let mut desk = Launch::epiweave(&["open"]).arg(&session).start();
    desk.wait_for("FOLLOWING");
    step(&mut desk, "r!\r", "A run is writing this session.");
    demo.press("q");
    assert_eq!(demo.exit_code(), 0);
    step(&mut desk, "gr!\r", "You renamed");
}

#[test]
fn an_interruption_gives_the_terminal_back_and_keeps_the_session() {
    for interrupt in [|demo: &mut Terminal| demo.press("\x03"), |demo: &mut Terminal| demo.terminate()] {
        let folder = tempfile::tempdir().unwrap();
        let session = folder.path().join("session");
        let mut demo = Launch::epiweave(&["demo", "--session"]).arg(&session).start();
        demo.wait_for("MSE queue");
        step(&mut demo, " ", "Paused. Next:");
        interrupt(&mut demo);
        assert_eq!(demo.exit_code(), 130);

        let mut reopened = Launch::epiweave(&["open"]).arg(&session).start();
        reopened.wait_for("The run was interrupted.");
        reopened.press("q");
        assert_eq!(reopened.exit_code(), 0);
    }
}

#[test]
fn rebound_keys_act_and_show_and_a_wrong_one_names_its_line() {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_sessions/epidroid");
    let open = |config: &str| Launch::epiweave(&["open"]).arg(&sample).config("config.toml", config).start();
    let mut desk = open("[keys]\nquit = \"ctrl+q\"\n");
    desk.wait_for("Ctrl-Q quit");
    step(&mut desk, "q", "q does nothing here.");
    desk.press("\x11");
    assert_eq!(desk.exit_code(), 0);
    let mut refused = open("[keys]\nquit = \"Q\"\nfly = \"f\"\n");
    assert_eq!(refused.exit_code(), 2);
    assert!(refused.take_bytes().contains("line 3: there is no action named \"fly\""));
}
