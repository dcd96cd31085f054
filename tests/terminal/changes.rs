//! Two sessions, compared in the workbench.

use crate::pty::Launch;
use crate::{SAMPLE, WORKBENCH};

const EARLIER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sample_sessions/epidroid");

#[test]
fn a_change_is_listed_with_its_screen_and_its_reason() {
    let mut workbench = Launch::epiweave(&["open", SAMPLE, "--against", EARLIER]).size(140, 40).start();
    let screen = workbench.wait_for("old session refuted it");
    for part in ["since epidroid", "+ new", "not reached", "Now: Kitchen timesheet guide"] {
        assert!(screen.contains(part), "{part} is not on\n{screen}");
    }
    workbench.press("q");
    assert_eq!(workbench.exit_code(), 0);
}

#[test]
fn the_sessions_beside_this_one_are_offered_if_they_are_of_the_same_app() {
    let mut workbench = Launch::epiweave(&["open", SAMPLE]).size(140, 40).start();
    workbench.wait_for(WORKBENCH);
    workbench.press("V");
    let screen = workbench.wait_for("Another folder");
    assert!(screen.contains("epidroid") && !screen.contains("todomvc"), "{screen}");
    workbench.press("\r");
    workbench.wait_for("since epidroid");
}
