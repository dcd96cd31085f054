//! Headless work shows a bar on a terminal, and none in a log.

use std::process::Command;

use crate::pty::{BINARY, Launch};

const RUN: [&str; 7] = ["demo", "--headless", "--strategy", "forward", "--events", "30", "--session"];

#[test]
fn a_bar_counts_the_events_and_leaves_no_trace() {
    let folder = tempfile::tempdir().unwrap();
    let mut run = Launch::epiweave(&RUN).arg(folder.path().join("watched")).start();
    run.wait_for_bytes("/30 events");
    assert_eq!(run.exit_code(), 0);
    assert!(!run.screen().contents().contains("/30 events"));

    let logged = Command::new(BINARY).args(RUN).arg(folder.path().join("logged")).output().unwrap();
    assert!(logged.status.success() && !logged.stderr.iter().any(|byte| b"\x1b\r".contains(byte)));
}
