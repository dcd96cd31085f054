//! What has been reported against other Android automation tools, a test for each kind.

use std::time::Duration;

use epiweave::device::android::{AgentChoice, dumpsys};
use epiweave::device::{Device, Front, Input, Launch};
use epiweave::model::Ending;
use epiweave::screen::{Point, Screen, Verb};

use crate::assert_fails;
use crate::demo::{Bench, KILN, PACKAGE, find, tap, title};

#[test]
fn a_failed_dump_records_no_state_and_never_reads_the_old_file() {
    let clean = Bench::new("", false).explore(40).course();
    for bench in Bench::both("dump-errors=0.2") {
        bench.shell("uiautomator dump /data/local/tmp/epiweave.xml");
        assert_eq!(bench.explore(40).course(), clean);
        assert!(bench.phone.faults_struck().0 > 3);
    }
}

#[test]
fn the_activity_is_found_on_android_13_and_later() {
    let bench = Bench::new("", false);
    assert!(!bench.shell("dumpsys window windows").contains("mCurrentFocus"));
    assert_eq!(bench.launched().look().unwrap().location, format!("{PACKAGE}.MainActivity"));
    let record = "mFocusedApp=ActivityRecord{d9b8281 u0 a.b/.Main} t57}";
    assert_eq!(dumpsys::foreground(record, "").unwrap().class, "a.b.Main");
}

#[test]
fn the_outer_display_of_a_flip_phone_is_not_taken_for_the_front() {
    let clean = Bench::new("", false).explore(40).course();
    for bench in Bench::both("two-displays") {
        assert_eq!(bench.explore(40).course(), clean);
    }
}

#[test]
fn a_screen_that_never_idles_is_read_by_the_agent_or_else_left_with_a_note() {
    Bench::new("never-idle", true).explore(40).found_everything();
    let explored = Bench::new("never-idle", false).explore(40);
    assert!(explored.noted("could not get idle state").ending.is_ok());
    assert_eq!(explored.titles(), ["Help", "Home", "Profile", "Settings"]);
}

#[test]
fn a_live_agent_is_reused_and_a_rival_is_named_and_is_no_crash() {
    let mut bench = Bench::new("leftover-agent", true);
    assert_eq!(bench.explore(40).found_everything().notes, [""; 0]);
    bench.options.agent = AgentChoice::On { jar: Err("None.".into()), required: false };
    bench.explore(40).found_everything().noted("Agent found");
    assert!(bench.has_agent(), "it was not ours to stop");

    for bench in Bench::both("rival") {
        assert_fails(bench.launched().look(), "Failed", ["another tool", "Stop Appium"]);
        let mut device = bench.launched();
        assert!(device.look().is_err() && device.signals().unwrap().crashes.is_empty());
        assert!(bench.shell("logcat -d").contains("FATAL EXCEPTION"));
    }
}

#[test]
fn a_control_with_an_emoji_is_the_same_on_both_paths() {
    let [stock, agent] = Bench::both("").map(|bench| Screen::from_tree(&bench.launched().look().unwrap().tree));
    let firing = |screen: &Screen| screen.widgets.iter().find(|it| it.label.starts_with("Firing ")).unwrap().clone();
    assert_eq!(firing(&stock).key, firing(&agent).key);
    assert!(!firing(&stock).label.is_ascii() && firing(&agent).label.ends_with(".."));
}

#[test]
fn text_beyond_ascii_is_typed_without_the_hint_or_else_refused() {
    let text = "Wünderbar 中文 \"\\";
    let [stock, agent] = Bench::both("").map(|bench| {
        let mut device = bench.launched();
        tap(&mut device, "Profile");
        tap(&mut device, "Owner");
        (device.send(&Input::Text(text.into())), find(&mut device, "Owner").text)
    });
    assert!(agent.0.is_ok() && agent.1 == text, "{agent:?}");
    assert_eq!(stock.1, "Owner");
    assert_fails(stock.0, "Unsupported", ["ASCII", "agent install"]);
}

#[test]
fn erasing_takes_what_is_on_both_sides_of_the_cursor() {
    let app = KILN.replace(r#"owner = """#, r#"owner = "Bernard Leach of St Ives""#);
    let bench = Bench::with_app(&app, "mid-cursor", false);
    let mut device = bench.launched();
    tap(&mut device, "Profile");
    tap(&mut device, "Owner");
    device.send(&Input::Text("|".into())).unwrap();
    assert_eq!(find(&mut device, "Owner").text, "Bernard Leac|h of St Ives");
    device.send(&Input::Erase(25)).and_then(|()| device.send(&Input::Text("Lucie".into()))).unwrap();
    assert_eq!(find(&mut device, "Owner").text, "Lucie");
}

/// The late keyboard is on a clock that runs ten times as fast.
#[test]
fn back_hides_only_a_keyboard_that_is_up() {
    let mut late = Bench::new("", true);
    late.phone.slow_down(10);
    late.timeouts.response = Duration::from_millis(100);
    for (bench, has_keyboard) in [(late, true), (Bench::new("no-keyboard", false), false)] {
        let knowledge = bench.explore(40).knowledge;
        let steps = || knowledge.steps.iter();
        assert!(steps().any(|step| step.action.verb == Verb::Input));
        for step in steps().filter(|step| step.action.verb == Verb::HideKeyboard) {
            assert!(has_keyboard && knowledge.page_of(step.to) == knowledge.page_of(step.from.unwrap()));
        }
    }
}

#[test]
fn a_long_splash_is_waited_for_and_an_endless_one_is_explained() {
    let clean = Bench::new("", false).explore(40).course();
    for bench in Bench::both("splash") {
        assert_eq!(bench.explore(40).course(), clean);
    }
    let bare = "name = 'B'\npackage = 'a.b'\nversion = '1'\nstart = 'a'\nvars = {}\npages.a = { title = 'Wait' }";
    let explored = Bench::with_app(bare, "", false).explore(500);
    assert!(matches!(explored.noted("nothing to act on").ending, Ok(Ending::Exhausted)));
    assert!(explored.knowledge.events < 10);
}

#[test]
fn the_notification_shade_is_closed_and_never_acted_on() {
    let screens = |knowledge: &epiweave::model::Knowledge| {
        std::collections::BTreeSet::from_iter(knowledge.states.iter().map(|state| state.screen.title.clone()))
    };
    let clean = screens(&Bench::new("", false).explore(40).knowledge);
    // A shade that falls between a tap and its text costs the text, so the course may differ by a retyping.
    for bench in Bench::both("shade=3").into_iter().chain([Bench::new("shade=3 old-agent", true)]) {
        let explored = bench.explore(40);
        assert_eq!(screens(&explored.noted("Notification shade").found_everything().knowledge), clean);
    }
    let bench = Bench::new("", false);
    let mut device = bench.launched();
    device.send(&Input::Swipe { from: Point { x: 9, y: 9 }, to: Point { x: 9, y: 900 }, fling: true }).unwrap();
    assert!(device.look().unwrap().front == Front::App && device.notices().len() == 1);
}

#[test]
fn a_run_leaves_the_rotation_lock_alone() {
    for bench in Bench::both("") {
        bench.shell("settings put system accelerometer_rotation 0");
        bench.explore(5);
        assert_eq!(bench.shell("settings get system accelerometer_rotation"), "0\n");
    }
}

#[test]
fn the_apps_own_launcher_is_preferred_and_the_user_can_name_another() {
    let mut bench = Bench::new("two-launchers", false);
    assert_eq!(title(&bench.launched().look().unwrap()), "Home");
    bench.options.entrance.activity = Some(".FiringActivity".into());
    assert_eq!(title(&bench.launched().look().unwrap()), "Firing");
}

#[test]
fn a_hang_is_one_anr_against_its_tap_and_the_app_is_restarted() {
    let app = KILN.replace(r#"{ run = "oven.Vent: open" }"#, r#"{ crash = { exception = "ANR", message = "" } }"#);
    for agent in [false, true] {
        let explored = Bench::with_app(&app, "", agent).explore(40);
        let knowledge = &explored.found_everything().knowledge;
        assert_eq!(Vec::from_iter(knowledge.crashes.iter().map(|crash| &crash.exception)), ["ANR"]);
        let mut steps = knowledge.steps.iter().skip_while(|step| step.crash.is_none());
        assert_eq!(knowledge.widget(knowledge.target_of(steps.next().unwrap()).unwrap()).label, "Vent");
        assert!(steps.next().is_none_or(|step| step.action.verb.is_launch()));
    }
}

#[test]
fn refused_input_ends_the_run_with_the_option_to_turn_on() {
    for bench in Bench::both("no-input") {
        bench.explore(40).failed_with("USB debugging (Security settings)");
        assert!(bench.launched().launch(Launch::Resume).is_ok());
    }
}
