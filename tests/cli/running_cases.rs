//! `cases run`, on a small app and on releases of it in which things have moved or broken.

use epiweave::demo::{Options, Phone};
use epiweave::model::Ending;
use serde_json::Value;

use crate::support::{Finished, Running, Sandbox, apps, list, number, text};

const GARDEN: &str = r#"
name = "Garden"
package = "org.example.garden"
version = "1.0"
start = "home"
vars = { sprinkler = false, beds = [], code = "", paid = false, out = false, mown = false }

[pages.home]
title = "Home"
items = [
  { label = "Settings", do = [{ open = "settings" }] },
  { label = "Beds", do = [{ open = "beds" }] },
  { label = "Member", do = [{ open = "member" }] },
  { kind = "button", label = "Mow the lawn", do = [{ say = "Lawn mown" }] },
]

[pages.settings]
title = "Settings"
items = [
  { kind = "switch", label = "Sprinkler", var = "sprinkler" },
  { kind = "field", label = "Gate password", var = "code", password = true },
]

[pages.beds]
title = "Beds"
locals = { name = "" }
items = [
  { kind = "field", label = "Bed name", var = "name" },
  { kind = "button", label = "Add bed", enabled = "name", do = [{ add = { beds = "{name}" }, reset = ["name"] }] },
  { each = "beds", label = "{item}", empty = "No beds yet" },
]

[pages.member]
title = "Member"
items = [
  { kind = "button", label = "Pay now", guarded = true, do = [{ set = { paid = true }, say = "Paid" }] },
  { kind = "button", label = "Log out", guarded = true, do = [{ set = { out = true }, say = "Goodbye" }] },
]
"#;

const SPRINKLER: &str = "  { kind = \"switch\", label = \"Sprinkler\", var = \"sprinkler\" },\n";

fn explored() -> (Phone, Sandbox) {
    let (phone, sandbox) = apps::installed(GARDEN);
    sandbox.run("explore org.example.garden --session s --events 150 --reset clear").exits(0);
    (phone, sandbox)
}

/// Runs the cases on a fresh phone that has this release, and leaves it as they did.
fn run_on(app: &str, sandbox: &Sandbox, cases: &str, options: &str) -> (Phone, Finished) {
    let phone = Phone::start_with_app(app, Options::default()).unwrap();
    sandbox.write("cases.txt", cases);
    let mut command = sandbox.program(Sandbox::BINARY);
    command.env("ADB_SERVER_SOCKET", format!("tcp:{}", phone.address()));
    command.args("cases run cases.txt --session s --json --keep-changes".split(' ')).args(options.split_whitespace());
    let finished = Running::start(&mut command).finish();
    (phone, finished)
}

fn cases(finished: &Finished) -> Vec<Value> {
    list(&serde_json::from_str::<Value>(&finished.stdout).unwrap()["cases"]).to_vec()
}

#[track_caller]
fn assert_verdicts(finished: &Finished, verdicts: &[&str]) {
    let cases = cases(finished);
    assert_eq!(cases.iter().map(|case| text(&case["verdict"])).collect::<Vec<_>>(), verdicts, "{}", finished.stdout);
}

#[test]
fn a_case_passes_only_on_what_was_judged_to_hold() {
    let (_phone, sandbox) = explored();
    let suite = "Turn on the sprinkler and check that it is on\n\
        Add a bed named \"Roses\" and check that \"Roses\" is listed\n\
        Add a bed named \"Beans\" and check that \"Beans\" is not listed\n\
        Mow the lawn and check that the screen shows \"Hedge <cut> & done\"\n\
        Mow the lawn and check that the neighbours are delighted\n\
        Launch the rocket\n";
    let (phone, finished) = run_on(GARDEN, &sandbox, suite, "--junit out.xml");
    assert_verdicts(&finished, &["passed", "passed", "failed", "failed", "unchecked", "unmapped"]);
    assert!(finished.exits(1).stderr.contains("[6/6]") && phone.data().contains("\"sprinkler\":true"));
    let xml = sandbox.read("out.xml");
    assert!(xml.contains("failures=\"2\" errors=\"2\"") && xml.contains("Hedge &lt;cut&gt; &amp; done"), "{xml}");
}

#[test]
fn a_new_release_heals_once_and_for_every_case() {
    let (_phone, sandbox) = explored();
    let moved = GARDEN
        .replace(SPRINKLER, "")
        .replace("title = \"Member\"\nitems = [\n", &format!("title = \"Member\"\nitems = [\n{SPRINKLER}"))
        .replace("label = \"Beds\"", "label = \"Plots\"");
    let suite = "Turn on the sprinkler\nAdd a bed named \"Roses\"\n";
    let (phone, first) = run_on(&moved, &sandbox, suite, "");
    assert_verdicts(&first, &["passed", "passed"]);
    assert!(phone.data().contains("\"sprinkler\":true") && phone.data().contains("Roses"));
    let healed = cases(&first);
    assert_eq!(
        (&healed[0]["healings"][0]["now_on"], &healed[1]["healings"][0]["now"]),
        (&"Member".into(), &"Plots".into())
    );
    let (_, again) = run_on(&moved, &sandbox, suite, "");
    assert_eq!(cases(&again)[0]["healed"], true);
    assert!(list(&cases(&again)[0]["steps"]).len() < list(&healed[0]["steps"]).len(), "{}", again.stdout);
}

#[test]
fn what_is_gone_or_broken_is_not_healed_into_a_pass() {
    let (_phone, sandbox) = explored();
    let suite = "Turn on the sprinkler\nMow the lawn\n";
    let replaced = GARDEN.replace("label = \"Sprinkler\", var = \"sprinkler\"", "label = \"Robot\", var = \"mown\"");
    let (phone, dead) = run_on(&replaced.replace("{ say = \"Lawn mown\" }", ""), &sandbox, suite, "");
    assert_verdicts(&dead, &["failed", "failed"]);
    assert!(!phone.data().contains("mown"), "the switch that was tried is put back");
    let crash = "{ crash = { exception = \"java.lang.Error\", message = \"Blade\" } }";
    let (_, crashed) = run_on(&GARDEN.replace("{ say = \"Lawn mown\" }", crash), &sandbox, suite, "--retries 1");
    assert_verdicts(&crashed, &["passed", "failed"]);
    assert_eq!(sandbox.summary("s")["crashes"][0]["id"], cases(&crashed)[1]["crash"]);
}

#[test]
fn a_case_that_passes_on_a_retry_is_flaky() {
    let (_phone, sandbox) = explored();
    let second_time = "{ if = \"mown\", say = \"Lawn mown\" }, { set = { mown = true } }";
    let (_, finished) =
        run_on(&GARDEN.replace("{ say = \"Lawn mown\" }", second_time), &sandbox, "Mow the lawn", "--retries 2");
    assert_verdicts(&finished.exits(1), &["flaky"]);
}

#[test]
fn a_case_may_log_out_but_needs_leave_to_pay() {
    let (_phone, sandbox) = explored();
    let (phone, finished) = run_on(GARDEN, &sandbox, "Log out\nPay now\n", "");
    assert_verdicts(&finished, &["passed", "blocked"]);
    assert!(phone.data().contains("\"out\":true") && !phone.data().contains("paid"));
    assert_verdicts(&run_on(GARDEN, &sandbox, "Pay now", "--allow paying").1, &["passed"]);
}

#[test]
fn a_password_is_typed_and_never_kept() {
    let (_phone, sandbox) = explored();
    for _ in 0..2 {
        let (phone, finished) =
            run_on(GARDEN, &sandbox, "Type \"hunter-77\" into the gate password", "--junit out.xml");
        assert_verdicts(&finished, &["passed"]);
        assert!(phone.data().contains("hunter-77"));
        assert!(
            ![sandbox.read("s/journal.jsonl"), sandbox.read("out.xml"), finished.stdout].concat().contains("hunter")
        );
    }
}

#[test]
fn shards_only_read_the_session_and_a_bad_report_path_touches_nothing() {
    let (_phone, sandbox) = explored();
    let (journal, suite) = (sandbox.read("s/journal.jsonl"), "Mow the lawn\nTurn on the sprinkler\nOpen the beds\n");
    assert_verdicts(&run_on(GARDEN, &sandbox, suite, "--shard 1/2").1, &["passed", "passed"]);
    let (phone, refused) = run_on(GARDEN, &sandbox, suite, "--junit missing/out.xml");
    refused.refuses(2, &["missing/out.xml", "--junit"]);
    assert_eq!((phone.truth().events, sandbox.read("s/journal.jsonl")), (0, journal));
}

#[test]
fn the_demo_runs_cases_with_no_adb_and_keeps_its_budget() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --session s --events 60 --seed 3").completes();
    sandbox.write("cases.txt", "Open the library\n");
    sandbox.run("cases run cases.txt --session s --release 2").exits(0);
    sandbox.run("cases run cases.txt --session s --release 3").refuses(2, &["release 3"]);
    let spent = sandbox.session("s").knowledge.case_events;
    sandbox.run("demo --session s --resume --events 70").completes();
    let knowledge = sandbox.session("s").knowledge;
    assert_eq!((knowledge.events - spent, knowledge.settings.unwrap().seed), (70, 3));
    assert!(spent > 0 && number(&sandbox.summary("s")["events"]) == 70 + spent);
}

#[test]
fn a_run_cut_short_reports_what_is_known() {
    for (is_signalled, code, ending) in [(true, 130, Ending::Interrupted), (false, 3, Ending::Failed)] {
        let (phone, sandbox) = explored();
        sandbox.write("cases.txt", "Mow the lawn\n".repeat(2000));
        let mut running = sandbox.start("cases run cases.txt --session s --json --junit out.xml");
        crate::support::wait_until("two cases", || sandbox.session("s").knowledge.case_runs.len() > 1);
        running.wait_for_size(&sandbox.path("s/journal.jsonl"), 1);
        let _kept = is_signalled.then(|| (running.signal("INT"), phone));
        let cases = cases(&running.finish().exits(code));
        assert_eq!((text(&cases[0]["verdict"]), text(&cases[1999]["verdict"])), ("passed", "blocked"));
        assert!(sandbox.read("out.xml").contains("tests=\"2000\""));
        assert_eq!(sandbox.session("s").knowledge.ending.unwrap().0, ending);
    }
}
