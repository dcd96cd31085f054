//! `doctor`, on the demo phone and on servers that the test runs.

use std::io::Write;
use std::net::TcpListener;

use serde_json::Value;

use crate::support::apps::{self, FUSE, LAMP};
use crate::support::{Running, Sandbox, list, text};

#[track_caller]
fn doctor(sandbox: &Sandbox, arguments: &[&str], exit: i32) -> Value {
    let printed = Running::start(sandbox.program(Sandbox::BINARY).args(["doctor", "--json"]).args(arguments));
    let report: Value = serde_json::from_str(&printed.finish().exits(exit).stdout).unwrap();
    assert_eq!(report["ok"], exit == 0);
    for check in list(&report["checks"]) {
        assert_eq!(check["remedy"].is_string(), ["warning", "failed"].contains(&text(&check["status"])), "{check}");
    }
    report
}

#[track_caller]
fn finds(report: &Value, name: &str, status: &str, words: &str) {
    let check = list(&report["checks"]).iter().find(|check| check["name"] == name).unwrap();
    assert!(check["status"] == status && check.to_string().contains(words), "{check}");
}

#[test]
fn a_working_phone_passes_and_is_left_as_it_was() {
    let (phone, sandbox) = apps::installed(LAMP);
    let report = doctor(&sandbox, &["org.example.lamp"], 0);
    for name in ["project", "adb server", "device", "app", "screen", "model", "terminal"] {
        finds(&report, name, "ok", "");
    }
    finds(&report, "agent", "warning", "epiweave agent install");
    finds(&report, "coverage", "warning", "start it once");
    finds(&report, "activities", "ok", "declares 1");
    assert_eq!(phone.truth().events, 0);

    sandbox.run("explore org.example.lamp --events 1").exits(0);
    finds(&doctor(&sandbox, &["org.example.lamp", "--coverage-total", "90"], 0), "coverage", "ok", "of 90");
    let said = sandbox.run("doctor").exits(0).stdout;
    assert!(said.contains("skipped  app") && said.contains("Remedy: Run `epiweave agent install`"), "{said}");
}

#[test]
fn each_fault_has_the_exit_code_of_a_run() {
    let (_phone, sandbox) = apps::installed(LAMP);
    let lamp = "org.example.lamp";
    finds(&doctor(&sandbox, &["org.example.other"], 2), "app", "failed", "adb install");
    finds(&doctor(&sandbox, &["--device", "other"], 3), "device", "failed", "--device");
    finds(&doctor(&sandbox, &[lamp, "--agent", "required"], 3), "agent", "failed", "agent install");
    finds(&doctor(&sandbox, &[lamp, "--coverage-total", "0"], 2), "coverage", "failed", "-j FILE");
    finds(
        &doctor(&sandbox, &[lamp, "--jacoco-command", "echo No. Never; false"], 3),
        "coverage",
        "failed",
        "No. Never",
    );
    sandbox.write(".config/epiweave/config.toml", "theme = 3");
    finds(&doctor(&sandbox, &[], 2), "terminal", "failed", "config.toml");
}

#[test]
fn a_broken_project_file_is_one_fault_among_the_checks() {
    let (_phone, sandbox) = apps::installed(LAMP);
    sandbox.write("epiweave.toml", "evnts = 3");
    let report = doctor(&sandbox, &[], 2);
    finds(&report, "project", "failed", "evnts");
    finds(&report, "device", "ok", "demo-phone");
    sandbox.write("epiweave.toml", "target = 'org.example.lamp'\nsecrets = ['LAMP_PIN']");
    let report = doctor(&sandbox, &[], 2);
    finds(&report, "project", "failed", "LAMP_PIN");
    finds(&report, "app", "ok", "org.example.lamp 1.0");
}

#[test]
fn an_apk_is_read_and_not_installed() {
    let (phone, sandbox) = apps::installed(FUSE);
    let before = phone.apk();
    sandbox.write("lamp.apk", apps::installed(LAMP).0.apk());
    finds(&doctor(&sandbox, &["lamp.apk"], 0), "app", "ok", "a run will install");
    assert!(phone.apk() == before);
}

#[test]
fn a_server_that_is_neither_adb_nor_a_model_fails_both_checks() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            socket.write_all(b"HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n").ok();
            std::io::copy(&mut socket, &mut std::io::sink()).ok();
        }
    });
    let report =
        doctor(&Sandbox::with_server(address), &["--llm", "vllm:m", "--llm-url", &format!("http://{address}/v1")], 3);
    finds(&report, "adb server", "failed", "adb kill-server");
    finds(&report, "device", "skipped", "");
    finds(&report, "model", "failed", "");
}
