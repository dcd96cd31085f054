//! `--warmup-command`, with shell lines for explorers.

use std::fs;

use crate::support::apps::{self, LAMP};
use crate::support::recording::{self, EVENTS};
use crate::support::{Running, Sandbox, wait_until};

/// Leaves a child of its own running, and names it.
const LINGER: &str = "/bin/sh -c 'echo $$ > child; exec /bin/sleep 600'; true";

fn start(sandbox: &Sandbox, command: &str, options: &str) -> Running {
    let mut call = sandbox.program(Sandbox::BINARY);
    call.args([
        "explore",
        "org.example.lamp",
        "--events",
        "5",
        "--session",
        "it's a $run",
        "--warmup-command",
        command,
    ]);
    Running::start(call.args(["--reset", "clear"]).args(options.split_whitespace()))
}

fn child(sandbox: &Sandbox) -> String {
    wait_until("the child to start", || fs::read_to_string(sandbox.path("child")).is_ok_and(|it| it.ends_with('\n')));
    sandbox.read("child").trim().to_owned()
}

fn is_running(id: &str) -> bool {
    fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn the_run_takes_over_from_what_the_command_recorded() {
    let (_phone, sandbox) = apps::installed(LAMP);
    recording::write(&sandbox, "r");
    let command = "echo chatter {package} $ANDROID_SERIAL; echo chatter >&2; /bin/cp -r r/. {out}";
    let ended = start(&sandbox, command, "").finish().exits(0);
    assert!(!ended.stdout.contains("chatter") && !ended.stderr.contains("chatter"), "{ended:?}");
    assert_eq!(sandbox.read("it's a $run-warmup/explorer.log"), "chatter org.example.lamp demo-phone\nchatter\n");
    let knowledge = sandbox.session("it's a $run").knowledge;
    assert_eq!((knowledge.import.unwrap().events as u64, knowledge.events), (EVENTS, 5));
}

#[test]
fn the_explorer_may_be_epiweave() {
    let (_phone, sandbox) = apps::installed(LAMP);
    let command = format!("'{}' explore {{package}} --events 9 --reset clear --session {{out}}", Sandbox::BINARY);
    start(&sandbox, &command, "").finish().exits(0);
    let knowledge = sandbox.session("it's a $run").knowledge;
    assert!(knowledge.events == 5 && knowledge.steps.len() > 10);
}

#[test]
fn at_its_time_limit_the_explorer_is_stopped_with_its_children() {
    let (_phone, sandbox) = apps::installed(LAMP);
    recording::write(&sandbox, "r");
    let running = start(&sandbox, &format!("/bin/cp -r r {{out}}; {LINGER}"), "--warmup-time 2s");
    assert!(running.finish().exits(0).stderr.contains("its time is up"));
    assert!(!is_running(&child(&sandbox)) && sandbox.session("it's a $run").knowledge.import.is_some());
}

#[test]
fn ctrl_c_ends_the_explorer_and_its_children() {
    let (_phone, sandbox) = apps::installed(LAMP);
    let running = start(&sandbox, LINGER, "");
    let child = child(&sandbox);
    running.signal("INT");
    running.finish().exits(130);
    assert!(!is_running(&child) && !sandbox.path("it's a $run").exists());
}

#[test]
fn a_failure_or_an_empty_folder_ends_the_call() {
    let (_phone, sandbox) = apps::installed(LAMP);
    let said = start(&sandbox, "echo No API key; exit 4", "").finish().exits(3).stderr;
    assert!(["exit status: 4", "No API key", "explorer.log", "--from"].iter().all(|it| said.contains(it)), "{said}");
    let said = start(&sandbox, "true", "").finish().exits(2).stderr;
    assert!(said.contains("it's a $run-warmup-2 is no recording"), "{said}");
    assert!(!sandbox.path("it's a $run").exists());
}

#[test]
fn the_projects_secrets_are_masked_in_what_is_imported() {
    let (_phone, sandbox) = apps::installed(LAMP);
    recording::write(&sandbox, "r");
    sandbox
        .write("r/states/state_4.json", sandbox.read("r/states/state_4.json").replace("\"Dim\"", "\"Code k7-hidden\""));
    sandbox.write("epiweave.toml", "secrets = ['CODE']\nwarmup-command = '/bin/cp -r r {out}'");
    let call = "explore org.example.lamp --events 1 --session s".split(' ');
    Running::start(sandbox.program(Sandbox::BINARY).args(call).env("CODE", "k7-hidden")).finish().exits(0);
    let journal = sandbox.read("s/journal.jsonl");
    assert!(journal.contains("Code ") && !journal.contains("k7-hidden"));
}
