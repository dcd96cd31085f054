//! A run on a phone that misbehaves.

use std::time::Duration;

use epiweave::device::android::Entrance;
use epiweave::device::{Device, Input, Launch};
use epiweave::screen::Screen;

use crate::assert_fails;
use crate::demo::{Bench, KILN, PACKAGE, find, tap, title};

const SETTINGS: &str = "settings get global window_animation_scale; settings get global animator_duration_scale; \
    settings get global stay_on_while_plugged_in; cat /data/local/tmp/epiweave-settings 2>/dev/null";

#[test]
fn what_the_driver_rides_out_leaves_the_run_as_it_was() {
    let clean = Bench::new("", false).explore(40).course();
    for (faults, note) in [
        ("offline=9", Some("device offline")),
        ("server-restart=9", Some("the adb server is gone")),
        ("lock=5", Some("Screen locked")),
        ("full-disk", Some("Storage full")),
        ("dump-errors=0.1 drops=0.05", None),
    ] {
        for bench in Bench::both(faults) {
            let explored = bench.explore(40);
            note.map(|note| explored.noted(note));
            assert_eq!(explored.course(), clean, "{faults}: {:?}", explored.notes);
        }
    }
}

#[test]
fn what_the_engine_recovers_from_costs_no_page() {
    for faults in ["rotation=3", "dialog", "dialog=7", "jump=7"] {
        for bench in Bench::both(faults) {
            bench.explore(60).found_everything();
        }
    }
}

#[test]
fn an_input_in_doubt_lands_exactly_once() {
    for fault in ["lost-input", "lost-reply"] {
        for bench in Bench::both("") {
            let mut device = bench.launched();
            tap(&mut device, "Settings");
            bench.inflict(fault);
            tap(&mut device, "Fan");
            assert!(Screen::from_tree(&device.look().unwrap().tree).widgets.iter().any(|widget| widget.on), "{fault}");

            // This one changes nothing on the screen.
            device.send(&Input::Back).unwrap();
            tap(&mut device, "Firing");
            device.look().and_then(|_| device.signals()).unwrap();
            bench.inflict(fault);
            tap(&mut device, "Vent");
            assert_eq!(bench.phone.truth().events, 6, "{fault}");
        }
    }
}

#[test]
fn a_tap_that_has_waited_is_not_sent_to_a_screen_that_has_changed_meanwhile() {
    for (fault, is_sent) in [("lock", true), ("shade", true), ("rotation", false), ("dialog", false), ("jump", false)] {
        let mut bench = Bench::new("", false);
        bench.timeouts.response = Duration::ZERO;
        let mut device = bench.launched();
        let point = find(&mut device, "Settings").bounds.centre();
        bench.inflict(fault);
        assert_eq!(device.send(&Input::Tap(point)).is_ok(), is_sent, "{fault}");
        assert_eq!(title(&device.look().unwrap()) == "Settings", is_sent, "{fault}");
        assert_eq!(bench.phone.truth().events, 1 + u64::from(is_sent));
    }
}

#[test]
fn a_lock_with_a_code_ends_the_run_with_the_remedy() {
    let mut bench = Bench::new("pin lock=3", false);
    bench.timeouts.recovery = Duration::from_millis(100);
    bench.explore(40).failed_with("is locked. Unlock it");
    assert_eq!(bench.shell(SETTINGS), "null\nnull\nnull\n");
}

#[test]
fn a_control_under_the_keyboard_is_uncovered_before_it_is_tapped() {
    let filler = r#"{ kind = "heading", label = "Glaze" }, "#.repeat(9);
    let form = format!(
        r#"var = "owner" }}, {filler}{{ kind = "button", label = "Save", enabled = "owner", do = [{{ run = "a.Form: save" }}] }}]"#
    );
    let bench = Bench::with_app(&KILN.replace(r#"var = "owner" }]"#, &form), "keyboard-over", false);
    let mut device = bench.launched();
    tap(&mut device, "Profile");
    tap(&mut device, "Owner");
    assert!(find(&mut device, "Save").bounds.top > 1000 && device.look().unwrap().keyboard);
    drop(device);
    bench.explore(40).found_everything();
    assert!(bench.shell("logcat -d").contains("save()"));
}

#[test]
fn settings_are_put_back_after_an_interruption_and_after_a_kill() {
    let bench = Bench::new("", false);
    bench.shell("settings put global window_animation_scale 0.5; settings put global stay_on_while_plugged_in 2");
    let before = bench.shell(SETTINGS);
    let killed = bench.launched();
    assert!(bench.shell(SETTINGS).starts_with("0\n0\n7\n"));
    std::mem::forget(killed);

    bench.shell("settings put global stay_on_while_plugged_in 3");
    let next = bench.launched();
    bench.cancel.cancel();
    drop(next);
    assert_eq!(bench.shell(SETTINGS), before.replace('2', "3"), "what the user has set since is kept");
}

#[test]
fn settings_that_cannot_be_put_back_are_named() {
    let bench = Bench::new("", false);
    let mut device = bench.launched();
    drop(bench);
    device.close();
    assert!(device.notices().iter().any(|it| it.text.contains("settings delete global animator_duration_scale")));
}

#[test]
fn no_setting_is_changed_that_could_not_be_written_down() {
    let bench = Bench::new("full-disk", false);
    let mut device = bench.launched();
    assert_eq!(bench.shell(SETTINGS), "null\nnull\nnull\n");
    assert_eq!(device.notices()[0].subject, "Settings unchanged");
}

fn entering(link: Option<&str>, activity: Option<&str>) -> Bench {
    let mut bench = Bench::new("", false);
    bench.options.entrance = Entrance { link: link.map(Into::into), activity: activity.map(Into::into) };
    bench
}

#[test]
fn every_launch_goes_to_the_link_or_the_activity() {
    let full = format!("{PACKAGE}/{PACKAGE}.FiringActivity");
    let activities = [".FiringActivity", "FiringActivity", &full].map(|name| entering(None, Some(name)));
    for bench in activities.into_iter().chain([entering(Some("kiln://firing?a='1' &b=$(reboot);"), None)]) {
        let mut device = bench.try_connect().unwrap();
        for how in [Launch::Resume, Launch::Restart, Launch::Wipe] {
            device.launch(how).unwrap();
            assert_eq!(title(&device.look().unwrap()), "Firing");
        }
    }
}

#[test]
fn a_wrong_entrance_is_explained_before_anything_is_launched() {
    for (link, activity, words) in [
        (Some("kiln://nowhere"), None, ["no activity of the app matches", "dumpsys package"]),
        (Some(".FiringActivity"), None, ["not a deep link", "--activity"]),
        (None, Some(".SettingsActivity"), ["not exported", "android:exported"]),
        (None, Some(".Missing"), ["at .Missing", "no activity"]),
        (None, Some("other.app/.Main"), ["not an activity of", "--activity"]),
        (None, Some(".A; reboot"), ["not an activity of", "--activity"]),
    ] {
        let bench = entering(link, activity);
        assert_fails(bench.try_connect(), "Usage", words);
        assert_eq!(bench.phone.truth().events, 0);
    }
}
