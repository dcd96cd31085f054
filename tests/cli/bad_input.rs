//! Each wrong call gets one clear message and its exit code, and changes nothing.

use epiweave::session::Writer;

use crate::support::{Sandbox, apps, listing};

const EXPLORE: &str = "explore org.example.lamp --session s";

#[test]
fn no_command_and_no_terminal_prints_the_help() {
    let help = Sandbox::new().run("").exits(0);
    assert!(help.stdout.contains("Usage:") && help.stdout.contains("epiweave demo") && help.stderr.is_empty());
}

#[test]
fn a_wrong_option_is_named() {
    let sandbox = Sandbox::new();
    for (call, word) in [("frob", "frob"), ("demo --strategy best", "best"), ("demo --resume", "--session")] {
        assert!(sandbox.run(call).exits(2).stderr.contains(word), "{call}");
    }
    sandbox.run("demo --app chess").refuses(2, &["chess", "media"]);
    sandbox.run("open").refuses(2, &["no session yet"]);
}

#[test]
fn devices_that_cannot_be_used() {
    for (devices, option, code, words) in [
        ("", "", 3, &["No device is connected"][..]),
        ("first\tdevice\nsecond\tdevice\n", "", 2, &["Several devices", "first, second", "--device"]),
        ("first\tunauthorized\n", "", 3, &["first is unauthorized", "USB debugging"]),
        ("first\toffline\n", "", 3, &["first is offline"]),
        ("first\tdevice\n", "--device third", 3, &["third", "not found", "first"]),
    ] {
        let sandbox = Sandbox::with_server(listing::serve(devices));
        sandbox.run(&format!("{EXPLORE} {option}")).refuses(code, words);
        assert!(!sandbox.path("s").exists());
    }
}

#[test]
fn an_app_that_is_not_installed() {
    let (phone, sandbox) = apps::media();
    sandbox.run(EXPLORE).refuses(2, &["org.example.lamp is not installed", "adb install"]);
    assert!(!sandbox.path("s").exists());
    assert_eq!(phone.truth().events, 0);
}

#[test]
fn dumps_that_hold_no_screen() {
    let sandbox = Sandbox::new();
    for (dump, cause) in [
        (r#"<hierarchy rotation="0"><node text="A" bounds="[0,0][9,9]"/>"#, "cut short"),
        (r#"<hierarchy rotation="0"><node text="A" bou"#, "cut short"),
        ("ERROR: could not get idle state.\n", "could not get idle state"),
        ("", "empty"),
    ] {
        sandbox.write("dump.xml", dump);
        sandbox.run("inspect dump.xml --json").refuses(2, &["dump.xml", cause, "uiautomator dump"]);
    }
    sandbox.run("inspect absent.xml").refuses(2, &["cannot read absent.xml"]);
}

#[test]
fn a_folder_that_is_no_recording_or_session() {
    let sandbox = Sandbox::new();
    sandbox.write("photos/list.txt", "mine");
    for call in ["open photos", "import photos --session s", "demo --from photos --session s"] {
        sandbox.run(call).refuses(2, &["photos is no recording", "DroidBot"]);
    }
    sandbox.run("import absent --session s").refuses(2, &["cannot read absent"]);
    sandbox.run("summary photos").refuses(2, &["photos is not a session"]);
    sandbox.run("demo --session photos").refuses(2, &["photos is not empty"]);
    assert!(!sandbox.path("s").exists());
    assert_eq!(sandbox.path("photos").read_dir().unwrap().count(), 1);
}

#[test]
fn a_locked_session_can_be_read_but_not_resumed() {
    let sandbox = Sandbox::new();
    let _writer = Writer::create(&sandbox.path("s"), apps::MEDIA_PACKAGE, None).unwrap();
    sandbox.run("demo --session s --resume").refuses(2, &["s is locked"]);
    assert_eq!(sandbox.summary("s")["target"], apps::MEDIA_PACKAGE);
}

#[test]
fn a_session_from_a_newer_format() {
    let sandbox = Sandbox::new();
    sandbox.write("s/session.json", r#"{"format": 999, "shape": "unknown"}"#);
    for call in ["summary s", "open s", "demo --session s --resume", "demo --from s"] {
        sandbox.run(call).refuses(2, &["format 999", "Upgrade"]);
    }
    assert_eq!(sandbox.path("s").read_dir().unwrap().count(), 1);
}

#[test]
fn a_session_is_never_overwritten_or_resumed_on_another_app() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --events 3 --session s").exits(0);
    let journal = sandbox.read("s/journal.jsonl");
    sandbox.run("demo --session s").refuses(2, &["already holds a session", "--resume"]);
    sandbox.run(&format!("{EXPLORE} --resume")).refuses(2, &[apps::MEDIA_PACKAGE, "org.example.lamp"]);
    assert_eq!(sandbox.read("s/journal.jsonl"), journal);
}

#[test]
fn a_damaged_journal_line_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --events 3 --session s").exits(0);
    sandbox.write("s/journal.jsonl", sandbox.read("s/journal.jsonl").replacen("\"seq\":3,", "\"seq\":3", 1));
    sandbox.run("summary s").refuses(2, &["journal.jsonl, line 3, is damaged"]);
}
