//! Modes, plans, held actions and taking the device over.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};
use epiweave::analysis::vetting::Request;
use epiweave::engine::link::{Command, Mode, Update, Waiting};
use epiweave::model::*;
use epiweave::screen::{Action, Role, Verb, Widget};
use epiweave::tui::Exit;

use crate::bench::{Bench, lacks, shows};
use crate::story::{FIRST_PLAN, SETTINGS, Story, setting, widget};
use crate::{CLICK, large, plan_waiting};

fn take_over(story: Story) -> Bench {
    let mut bench = Bench::live(story, Mode::Run);
    bench.press("m");
    assert_eq!(bench.app.take_commands(), [Command::TakeOver]);
    bench.waiting(Waiting::Manual)
}

pub fn taken_over() -> Bench {
    take_over(Story::explored())
}

#[test]
fn a_plan_is_answered_once() {
    for (keys, command) in [("aax", Command::Approve(FIRST_PLAN)), ("xxa", Command::Skip(FIRST_PLAN))] {
        let mut bench = plan_waiting();
        shows(&bench.press(keys), "No plan is waiting.");
        assert_eq!(bench.app.take_commands(), [command]);
    }
}

#[test]
fn a_plan_is_not_approved_while_another_is_being_read() {
    let mut bench = Bench::live(large(), Mode::Approve).waiting(Waiting::Plan(PlanId(2)));
    shows(&bench.press("3ka"), "This is plan 1, but plan 2 is waiting.");
    assert_eq!(bench.app.take_commands(), []);
    bench.press("ja");
    assert_eq!(bench.app.take_commands(), [Command::Approve(PlanId(2))]);
}

#[test]
fn resuming_returns_to_the_mode_before_the_pause() {
    let mut bench = Bench::live(Story::explored(), Mode::Run);
    bench.press("  AS ");
    let modes = [Mode::Step, Mode::Run, Mode::Approve, Mode::Step, Mode::Approve];
    assert_eq!(bench.app.take_commands(), modes.map(Command::Mode));
}

#[test]
fn a_step_asked_for_early_is_taken_at_the_next_wait() {
    let mut bench = Bench::live(Story::explored(), Mode::Step).waiting(Waiting::Step("tap".into()));
    bench.press("nnn");
    assert_eq!(bench.app.take_commands(), [Command::Step]);
    let mut bench = bench.waiting(Waiting::Step("back".into()));
    assert_eq!(bench.app.take_commands(), [Command::Step]);
    assert_eq!(bench.waiting(Waiting::Step("tap".into())).app.take_commands(), []);
}

#[test]
fn the_pace_goes_up_to_full_speed() {
    let mut bench = Bench::live(Story::explored(), Mode::Run);
    shows(&bench.press("-+++++"), "This is full speed.");
    assert_eq!(bench.app.take_commands(), [Some(5), Some(10), Some(20), Some(50), None].map(Command::Pace));
}

#[test]
fn held_actions_are_allowed_in_findings() {
    let mut bench = Bench::live(Story::planned(), Mode::Run);
    shows(&bench.press("F"), "There is more to try.");
    let mut bench = bench.waiting(Waiting::Idle);
    shows(&bench.press(":allow\n"), "Choose a held action in Findings (5) first.");
    bench.press("5yF");
    assert_eq!(bench.app.take_commands(), [Command::Allow(HeldId(1)), Command::Finish]);
}

#[test]
fn quitting_tells_the_engine_and_interrupting_does_not() {
    let mut bench = plan_waiting();
    bench.app.input(Event::Key(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL)));
    assert_eq!((bench.app.exit(), bench.app.take_commands()), (Some(Exit::Interrupt), vec![]));
    let mut bench = plan_waiting();
    bench.press("q");
    assert_eq!((bench.app.exit(), bench.app.take_commands()), (Some(Exit::Quit), vec![Command::Quit]));
}

#[test]
fn the_tester_taps_by_key_and_by_mouse_and_never_on_a_stale_screen() {
    let mut bench = taken_over();
    shows(&bench.press("j\n\n"), "The device is still busy.");
    assert_eq!(bench.app.take_commands(), [Command::Act(SETTINGS, Action::on(Verb::Tap, 2))]);
    for (button, verb) in [(CLICK, Verb::Tap), (MouseEventKind::Down(MouseButton::Right), Verb::LongPress)] {
        bench.app.update(Update::Waiting(Some(Waiting::Manual)));
        bench.point(button, "Log out");
        assert_eq!(bench.app.take_commands(), [Command::Act(SETTINGS, Action::on(verb, 3))]);
    }
    let mut bench = bench.waiting(Waiting::Manual);
    shows(&bench.press("J"), "Nothing on this screen scrolls.");
    bench.press("bm");
    assert_eq!(bench.app.take_commands(), [Command::Act(SETTINGS, Action::bare(Verb::Back)), Command::HandBack]);
}

#[test]
fn letters_typed_for_a_field_are_text_and_a_password_is_not_shown() {
    let mut story = Story::explored();
    let state = story.page("Log in", vec![Widget { password: true, ..widget(Role::Input, "Password") }]);
    story.tap(1, state, 0);
    let mut bench = take_over(story);
    lacks(&bench.press("\nq:m?"), "q:m?");
    bench.app.input(Event::Paste("é\x1b\n1".into()));
    bench.press("\n");
    let typed = Action { verb: Verb::Input, widget: Some(1), text: Some("q:m?é 1".into()) };
    assert_eq!((bench.app.take_commands(), bench.app.exit()), (vec![Command::Act(state, typed)], None));
}

#[test]
fn a_slider_asks_how_far_to_drag_it() {
    let mut story = Story::explored();
    let state = story.page("Sound", vec![widget(Role::Slider, "Volume")]);
    story.tap(1, state, 0);
    let mut bench = take_over(story);
    shows(&bench.press("\n"), "Drag \"Volume\"");
    bench.press("30\n");
    let commands = bench.app.take_commands();
    assert!(matches!(&commands[..], [Command::Act(_, drag)] if drag.percent() == Some(30)), "{commands:?}");
}

#[test]
fn the_device_is_sent_to_a_page_that_was_found_by_search() {
    let mut bench = Bench::live(Story::explored(), Mode::Run);
    shows(&bench.press("/plyr\nd"), "Driving to Player…");
    assert_eq!(bench.app.take_commands(), [Command::Visit(PageId(2))]);
}

#[test]
fn an_edited_plan_takes_the_place_of_the_one_that_waits() {
    let mut bench = plan_waiting();
    bench.press("eset lyrics\noff\nreplay player\nadd a page\nhome\n\n");
    let reason = "The tester's version of plan 1.".into();
    let own = Request::Compose { wipe: false, settings: vec![setting(2, "off")], targets: vec![PageId(1)], reason };
    assert_eq!(bench.app.take_commands(), [Command::Skip(FIRST_PLAN), Command::Edit(own)]);
}

#[test]
fn leaving_the_editor_leaves_the_plan_waiting() {
    let mut bench = plan_waiting();
    shows(&bench.press("ereplay player\n\n"), "Add a page first.");
    bench.press("\x1ba");
    assert_eq!(bench.app.take_commands(), [Command::Approve(FIRST_PLAN)]);
}
