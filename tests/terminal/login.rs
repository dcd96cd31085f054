//! Recording a setup flow by taking over.

use std::process::Command;

use epiweave::demo::{Options, Phone};

use crate::pty::{BINARY, Launch};

const CLUB: &str = include_str!("../apps/club.toml");
const PASSWORD: &str = "Tr0ub4dor-3";

#[test]
fn a_login_that_was_shown_once_logs_a_later_run_in() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("epiweave.toml");
    std::fs::write(&project, "# Ours\ntarget = \"org.example.club\"").unwrap();
    let [first, second] = [(); 2].map(|()| Phone::start_with_app(CLUB, Options::default()).unwrap());
    let socket = |phone: &Phone| format!("tcp:{}", phone.address());
    let mut run =
        Launch::epiweave(&["explore", "--config"]).arg(&project).env("ADB_SERVER_SOCKET", socket(&first)).start();
    run.wait_for("is waiting for you");
    let password = format!("j\r\x15{PASSWORD}\r");
    let steps = [
        ("m", "Yours · "),
        ("X", "manual   restart the app"),
        ("\r", "Yours · Sign in"),
        ("gj\r\x15ada@example.com\r", "ada@example.com"),
        (&password, "[••••]"),
        ("G\r", "Yours · Home"),
    ];
    for (keys, shown) in steps {
        run.press(keys);
        run.wait_until(|screen| screen.contains(shown) && screen.contains("You have the device."));
    }
    run.press("w");
    run.wait_for("Later runs need $APP_PASSWORD");
    run.press("q");
    assert_eq!(run.exit_code(), 0);
    let saved = std::fs::read_to_string(&project).unwrap();
    assert!(saved.starts_with("# Ours\n") && saved.contains("${APP_PASSWORD}") && !saved.contains(PASSWORD), "{saved}");

    let mut later = Command::new(BINARY);
    later.args(["explore", "--events", "12", "--session", "s"]).current_dir(folder.path()).env_clear();
    later.env("HOME", folder.path()).env("ADB_SERVER_SOCKET", socket(&second)).env("APP_PASSWORD", PASSWORD);
    let output = later.output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{saved}{output:?}");
    assert!(second.data().contains("ada@example.com"));
}
