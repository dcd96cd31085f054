//! The agent, the entrance and the phone's settings, from the command line.

use std::io::{Read, Write};
use std::net::TcpStream;

use epiweave::demo::Phone;
use epiweave::model::Ending;

use crate::support::{Running, Sandbox, apps, number};

const ENDLESS: &str = "explore org.example.lamp --strategy random --events 1000000000 --session s";
const JOURNAL: &str = "s/journal.jsonl";

fn animation_scale(phone: &Phone) -> String {
    let (mut socket, service) =
        (TcpStream::connect(phone.address()).unwrap(), "shell:settings get global window_animation_scale");
    write!(socket, "0012host:transport-any{:04x}{service}", service.len()).unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).unwrap();
    answer.trim_start_matches("OKAY").trim().to_owned()
}

#[test]
fn a_jar_that_is_not_the_pinned_one_is_neither_installed_nor_run() {
    let (_phone, sandbox) = apps::installed(apps::LAMP);
    sandbox.write("u2.jar", "something else");
    sandbox.run("agent install --from u2.jar").refuses(2, &["u2.jar", "SHA-256", "pip download"]);
    sandbox.run("agent status").refuses(3, &["not installed", "epiweave agent install"]);
    let said = sandbox.run("explore org.example.lamp --events 2").exits(0).stderr;
    assert!(said.contains("No agent. The agent is not installed"), "{said}");

    sandbox.write("data/epiweave/agent/u2.jar", "something else");
    sandbox.run("explore org.example.lamp --agent required").refuses(3, &["pinned hash", "--agent auto"]);
    assert!(!sandbox.run("explore org.example.lamp --events 2 --agent off").exits(0).stderr.contains("agent"));
}

#[test]
fn a_run_starts_at_its_link_and_a_wrong_one_leaves_no_session() {
    let (_phone, sandbox) = apps::installed(apps::LAMP);
    sandbox.run("explore org.example.lamp --start lamp://nowhere --session s").refuses(2, &["lamp://nowhere"]);
    assert!(!sandbox.path("s").exists());
    sandbox.run("explore org.example.lamp --start lamp://settings --events 1 --session s").exits(0);
    assert_eq!(sandbox.summary("s")["pages"][0]["title"], "Settings");
}

#[test]
fn settings_are_put_back_on_ctrl_c_and_by_the_run_after_a_kill() {
    let (phone, sandbox) = apps::installed(apps::LAMP);
    let mut run = sandbox.start(ENDLESS);
    run.wait_for_size(&sandbox.path(JOURNAL), 2_000);
    run.kill();
    assert_eq!(animation_scale(&phone), "0");

    let so_far = sandbox.path(JOURNAL).metadata().unwrap().len();
    let mut run = sandbox.start(&format!("{ENDLESS} --resume"));
    run.wait_for_size(&sandbox.path(JOURNAL), so_far + 2_000);
    run.signal("INT");
    run.finish().exits(130);
    assert_eq!(animation_scale(&phone), "null");
}

/// A limit on the size of files stands in for the full disk.
#[test]
fn a_full_disk_under_the_session_ends_the_run_and_loses_nothing_written() {
    let (phone, sandbox) = apps::installed(apps::LAMP);
    let limited = format!("trap '' XFSZ; ulimit -f 200; exec \"$0\" {ENDLESS}");
    let said =
        Running::start(sandbox.program("/bin/sh").args(["-c", &limited, Sandbox::BINARY])).finish().exits(3).stderr;
    assert!(said.contains("cannot write") && said.contains("free space"), "{said}");
    assert_eq!(animation_scale(&phone), "null");

    let events = number(&sandbox.summary("s")["events"]);
    assert!(events > 0);
    sandbox.run(&format!("explore org.example.lamp --session s --resume --events {}", events + 3)).exits(0);
    assert_eq!(sandbox.session("s").knowledge.ending.unwrap().0, Ending::Events);
}

#[test]
fn the_served_phone_takes_faults() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("phone --fault drops=2").exits(2).stderr.contains("a share from 0 to 1"));
    let mut phone = sandbox.start("phone --app generated-5 --fault no-input,two-displays");
    let user = Sandbox::with_server(phone.first_line().trim().parse().unwrap());
    let package = Phone::start(epiweave::demo::Options { app: "generated-5".into(), ..Default::default() }).unwrap();
    let said = user.run(&format!("explore {}", package.package())).exits(3).stderr;
    assert!(said.contains("USB debugging (Security settings)"), "{said}");
}

/// On a clock that runs 20 times as fast, at which the rates mean little.
#[test]
fn bench_finds_stale_screens_only_where_nothing_waits() {
    let table = Sandbox::new().run("bench --speed --speedup 20 --apps generated-5 --events 12").exits(0).stdout;
    let stale = |row: &str| table.lines().find(|line| line.contains(row)).unwrap().split(" | ").nth(3).unwrap();
    assert!(stale("stock dumps").starts_with("0 of") && stale("epiweave, agent").starts_with("0 of"), "{table}");
    assert!(stale("control").ends_with(" of 12"), "{table}");
}

#[test]
fn bench_compares_a_flaky_phone_with_a_sound_one() {
    let table = Sandbox::new().run("bench --faults --apps generated-5 --seeds 1 --events 30").exits(0).stdout;
    for driver in ["| stock dumps", "| agent"] {
        let cells: Vec<&str> = table.lines().find(|line| line.starts_with(driver)).unwrap().split(" | ").collect();
        assert!(cells[2] != "0" && cells[4].trim_end_matches('%').parse::<f64>().unwrap() >= 90.0, "{table}");
    }
}
