//! However a run ends, it says so in its exit code and leaves a session that opens and resumes.

use std::io::Read;
use std::sync::mpsc::channel;
use std::time::Duration;

use epiweave::model::Ending;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::support::{Running, Sandbox, apps, list, number, wait_until};

const JOURNAL: &str = "s/journal.jsonl";
/// Only a signal or a failure ends this run.
const ENDLESS: &str = "--strategy random --events 1000000000 --session s";
/// Bytes of journal: the run is well under way.
const UNDER_WAY: u64 = 40_000;

fn ending(sandbox: &Sandbox) -> Option<Ending> {
    sandbox.session("s").knowledge.ending.map(|(why, _)| why)
}

#[test]
fn a_killed_run_opens_and_resumes_within_its_budget() {
    const BUDGET: u64 = 250;
    for (strategy, bytes) in [("full", 0), ("random", 1), ("full", 20_000), ("random", 50_000), ("epidroid", 120_000)] {
        let sandbox = Sandbox::new();
        let call = format!("demo --strategy {strategy} --events {BUDGET} --session s");
        let mut demo = sandbox.start(&call);
        demo.wait_for_size(&sandbox.path("s/session.json"), 1);
        demo.wait_for_size(&sandbox.path(JOURNAL), bytes);
        assert_eq!(demo.kill().code, None);
        let (before, kept) = (number(&sandbox.summary("s")["events"]), sandbox.records("s"));
        assert!(before < BUDGET && ending(&sandbox).is_none());

        sandbox.run("demo --session s --resume").completes();
        let after = number(&sandbox.summary("s")["events"]);
        assert!(before < after && after <= BUDGET, "{strategy} at {bytes}: {before}, then {after}");
        assert!(sandbox.records("s").starts_with(&kept));
        assert_eq!(sandbox.session("s").knowledge.settings.unwrap().strategy.name(), strategy);
    }
}

#[test]
fn a_run_killed_before_its_first_record_keeps_its_settings() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --strategy random --seed 5 --events 12 --session s").completes();
    sandbox.write(JOURNAL, "");
    sandbox.run("demo --session s --resume").completes();
    let session = sandbox.session("s");
    assert_eq!((session.knowledge.events, session.knowledge.settings), (12, session.header.settings));
}

#[test]
fn a_signal_ends_the_run_and_keeps_the_session() {
    for signal in ["INT", "TERM", "HUP"] {
        let sandbox = Sandbox::new();
        // A test run under `nohup` would pass its deafness to SIGHUP on.
        let mut command = sandbox.program("/usr/bin/env");
        command.args(cfg!(target_os = "linux").then_some("--default-signal=HUP"));
        let mut demo = Running::start(command.args([Sandbox::BINARY, "demo"]).args(ENDLESS.split(' ')));
        demo.wait_for_size(&sandbox.path(JOURNAL), UNDER_WAY);
        demo.signal(signal);
        assert!(demo.finish().exits(130).stdout.contains("epiweave open s"));
        assert_eq!(ending(&sandbox), Some(Ending::Interrupted), "{signal}");

        let budget = number(&sandbox.summary("s")["events"]) + 5;
        sandbox.run(&format!("demo --session s --resume --events {budget}")).completes();
        assert_eq!(sandbox.summary("s")["events"], budget);
    }
}

#[test]
fn a_run_under_nohup_outlives_a_hangup() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.program("/usr/bin/nohup");
    let mut demo = Running::start(command.args([Sandbox::BINARY, "demo"]).args(ENDLESS.split(' ')));
    demo.wait_for_size(&sandbox.path(JOURNAL), 1);
    demo.signal("HUP");
    demo.wait_for_size(&sandbox.path(JOURNAL), sandbox.path(JOURNAL).metadata().unwrap().len() + 2 * UNDER_WAY);
    assert_eq!(ending(&sandbox), None);
}

#[test]
fn a_signal_closes_an_open_session() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --events 3 --session s").exits(0);
    let terminal = native_pty_system().openpty(PtySize { rows: 40, cols: 140, ..PtySize::default() }).unwrap();
    let mut command = CommandBuilder::new(Sandbox::BINARY);
    command.env_clear();
    sandbox.environment().into_iter().for_each(|(name, value)| command.env(name, value));
    command.args(["open".into(), sandbox.path("s")]);
    let mut open = terminal.slave.spawn_command(command).unwrap();
    let (mut screen, (drawn, drawing)) = (terminal.master.try_clone_reader().unwrap(), channel());
    std::thread::spawn(move || while screen.read(&mut [0; 4096]).is_ok_and(|it| it > 0) && drawn.send(()).is_ok() {});
    drawing.recv_timeout(Duration::from_secs(120)).unwrap();
    Running::signal_id(open.process_id().unwrap(), "TERM");
    wait_until("the workbench to close", || open.try_wait().unwrap().is_some());
    assert_eq!(open.wait().unwrap().exit_code(), 130);
}

#[test]
fn a_lost_phone_fails_the_run_and_keeps_the_session() {
    let (phone, sandbox) = apps::media();
    let mut run = sandbox.start(&format!("explore {} {ENDLESS} --device-wait 1s", phone.package()));
    run.wait_for_size(&sandbox.path(JOURNAL), UNDER_WAY);
    drop(phone);
    let said = run.finish().exits(3).stderr;
    assert!(said.lines().last().unwrap().starts_with("epiweave: Lost the device"), "{said}");
    assert_eq!(ending(&sandbox), Some(Ending::Failed));

    let budget = number(&sandbox.summary("s")["events"]) + 5;
    sandbox.run(&format!("demo --session s --resume --events {budget}")).completes();
    assert_eq!(sandbox.summary("s")["events"], budget);
}

#[test]
fn a_crash_is_reported_and_exits_1() {
    let (phone, sandbox) = apps::installed(apps::FUSE);
    let run = sandbox.run("explore org.example.fuse --events 40 --session s").exits(1);
    assert!(run.stdout.contains("The fuse has blown") && phone.truth().crashes > 0, "{run:?}");
    let summary = sandbox.summary("s");
    let [crash] = list(&summary["crashes"]) else { panic!("{summary:#}") };
    assert_eq!(crash["exception"], "java.lang.IllegalStateException");
    assert!(number(&crash["steps"]) > 0 && crash["reproduced"].is_boolean() && crash["id"] == "c1");
}
