//! The uiautomator2 agent: its life, and that it shows what stock dumps show.

use std::time::Duration;

use epiweave::device::android::AgentChoice;
use epiweave::device::{Device, Glance, Input};

use crate::assert_fails;
use crate::demo::{Bench, find, tap, title};
use crate::server::Server;

#[test]
fn every_way_of_reading_gives_one_and_the_same_run() {
    let stock = Bench::new("", false).explore(40);
    assert_eq!(stock.found_everything().notes, [""; 0]);
    for faults in ["", "old-agent"] {
        let explored = Bench::new(faults, true).explore(40);
        assert_eq!((explored.course(), &explored.notes), (stock.course(), &stock.notes));
        assert!(explored.knowledge.states.iter().all(|state| state.page.is_none() || state.picture.is_some()));
    }
}

#[test]
fn our_agent_ends_with_the_run_even_after_an_interruption() {
    let bench = Bench::new("", true);
    let device = bench.launched();
    assert!(bench.has_agent() && device.watch().glance == Glance::Snapshot);
    bench.cancel.cancel();
    drop(device);
    assert!(!bench.has_agent());
}

#[test]
fn a_dead_agent_is_restarted_once_and_then_done_without() {
    let explored = Bench::new("agent-death=4", true).explore(40);
    explored.found_everything().noted("Using stock dumps");
    assert_eq!(explored.notes.iter().filter(|note| note.starts_with("Agent restarted")).count(), 1);
}

#[test]
fn an_agent_that_cannot_start_is_done_without_unless_it_is_required() {
    for (faults, cause) in [("no-agent", "Aborted"), ("full-disk", "No space left"), ("", "Get it")] {
        let mut bench = Bench::new(faults, true);
        let jar = if faults.is_empty() { Err("Get it.".to_owned()) } else { Ok([1].into()) };
        bench.options.agent = AgentChoice::On { jar: jar.clone(), required: false };
        let mut device = bench.launched();
        assert_eq!(title(&device.look().unwrap()), "Home");
        assert!(device.agent_state().unwrap_err().contains(cause) && device.notices()[0].text.contains(cause));
        bench.options.agent = AgentChoice::On { jar, required: true };
        assert_fails(bench.try_connect(), "Failed", [cause, "--agent auto"]);
    }
}

#[test]
fn a_phone_that_serves_only_a_shell_is_done_without_it_too() {
    let server = Server::start();
    let mut options = server.options();
    options.agent = AgentChoice::On { jar: Ok([1].into()), required: false };
    assert!(server.try_connect(options).unwrap().agent_state().is_err());
}

/// On a clock that runs four times as fast.
#[test]
fn a_screen_that_takes_time_to_change_is_waited_for() {
    let mut bench = Bench::new("", true);
    bench.phone.slow_down(4);
    (bench.timeouts.response, bench.options.leave_settings) = (Duration::from_millis(250), true);
    assert_eq!(bench.explore(14).course(), Bench::new("", false).explore(14).course());
}

#[test]
fn a_picture_of_a_screen_that_has_changed_since_the_look_is_refused() {
    let bench = Bench::new("", true);
    let mut device = bench.launched();
    let point = find(&mut device, "Settings").bounds.centre();
    assert!(device.screenshot().is_ok());
    bench.shell(&format!("input tap {} {}", point.x, point.y));
    assert!(device.screenshot().is_err());
}

#[test]
fn text_does_not_go_to_a_field_that_was_not_tapped() {
    let bench = Bench::new("", true);
    let mut device = bench.launched();
    tap(&mut device, "Settings");
    assert_fails(device.send(&Input::Text("中".into())), "Unsupported", ["Cannot type", "focus"]);
}
