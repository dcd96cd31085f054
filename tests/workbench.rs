//! The workbench on a terminal in memory: snapshots, keys, the mouse, and awkward sizes and text.

#[path = "workbench/bench.rs"]
mod bench;
#[path = "workbench/calls.rs"]
mod calls;
#[path = "workbench/cases.rs"]
mod cases;
#[path = "workbench/graph.rs"]
mod graph;
#[path = "workbench/steering.rs"]
mod steering;
#[path = "workbench/story.rs"]
mod story;
#[path = "workbench/time.rs"]
mod time;
#[path = "workbench/vetting.rs"]
mod vetting;

use bench::{Bench, lacks, matches_file, shows};
use crossterm::event::{MouseButton, MouseEventKind};
use epiweave::engine::link::{Command, Mode, Update, Waiting};
use epiweave::model::*;
use epiweave::screen::{Action, Role, Verb};
use epiweave::tui::{Theme, bindings, picture};
use ratatui::style::Color;
use story::{FIRST_PLAN, SETTINGS, Story, setting, widget};
use unicode_width::UnicodeWidthStr;

const CLICK: MouseEventKind = MouseEventKind::Down(MouseButton::Left);

fn plan_waiting() -> Bench {
    Bench::live(Story::planned(), Mode::Approve).waiting(Waiting::Plan(FIRST_PLAN))
}

/// 200 more pages, each opened from the page of a third its number, and a sweep over 30 of them.
fn large() -> Story {
    let mut story = Story::finished();
    let mut states = vec![StateId(1)];
    let (mut settings, mut targets) = (Vec::new(), Vec::new());
    for number in 1..=200 {
        story.step(Action::bare(Verb::Resume), states[number / 3], 0);
        let state = story.page(&format!("Room {number}"), vec![widget(Role::Switch, &format!("Lamp {number}"))]);
        story.tap(1, state, 1);
        states.push(state);
        if number <= 30 {
            settings.push(setting(story.mse(MseKind::Switch, state, 1, &[("off", true), ("on", false)]).0, "on"));
            targets.push(story.knowledge.page_at(state));
        }
    }
    story.propose(PlanKind::Sweep, settings, targets, "No pair of these values has been held together.");
    story.entries.retain(|entry| !matches!(entry.record, Record::End { .. }));
    (1..).zip(&mut story.entries).for_each(|(seq, entry)| entry.seq = seq);
    story
}

/// Each scene has a name, a workbench, and the keys that lead to it.
fn scenes() -> Vec<(&'static str, Bench, &'static str)> {
    let mut exploring = Bench::live(Story::explored(), Mode::Run);
    exploring.app.update(Update::Intent(Action::on(Verb::Tap, 1)));
    let stabilizing = Bench::live(Story::stabilized(), Mode::Step).waiting(Waiting::Step("go on from f1".into()));
    let recorded = || Bench::recorded(Story::finished());
    vec![
        ("empty", Bench::live(Story::default(), Mode::Approve), ""),
        ("exploring", exploring, ""),
        ("stabilizing", stabilizing, ""),
        ("plan_waiting", plan_waiting(), ""),
        ("sweep_waiting", Bench::live(large(), Mode::Approve).waiting(Waiting::Plan(PlanId(2))), ""),
        ("only_held", Bench::live(Story::planned(), Mode::Run).waiting(Waiting::Idle), ""),
        ("recorded", recorded(), ""),
        ("page", recorded(), "jj\n"),
        ("fragments", recorded(), "2"),
        ("plans", recorded(), "3"),
        ("dependencies", recorded(), "4"),
        ("findings", recorded(), "5"),
        ("calls", calls::advised(), ""),
        ("call", calls::advised(), "\n"),
        ("call_fault", calls::advised(), "k\n"),
        ("call_totals", calls::advised(), "i"),
        ("timeline", recorded(), "6kk"),
        ("inspector", recorded(), "jjIj"),
        ("manual", steering::taken_over(), "j"),
        ("plan_editor", plan_waiting(), "e"),
        ("palette", recorded(), ":ren"),
        ("split", recorded(), "js↓\n"),
        ("cases", Bench::recorded(cases::suite()), "7j"),
        ("case_editor", Bench::recorded(cases::suite()), "7e"),
        ("help", recorded(), "?"),
    ]
}

#[test]
fn scenes_match_their_snapshots() {
    for size in [(80, 24), (160, 40)] {
        for (name, mut bench, keys) in scenes() {
            bench.size = size;
            matches_file(&format!("tests/workbench/snapshots/{name}_{}x{}.txt", size.0, size.1), &bench.press(keys));
        }
    }
}

#[test]
fn every_scene_takes_every_key_at_any_size() {
    let sizes = [(1, 1), (2, 5), (5, 6), (9, 9), (30, 3), (20, 40), (59, 17), (60, 17), (120, 17), (250, 5)];
    for (name, mut bench, keys) in scenes() {
        bench.press(keys);
        for size in sizes {
            bench.size = size;
            let screen =
                bench.press("\nG\x1b1jlh\n\x1b\tGg\n\x1b\tjv\tvzjz2\n3G\t\tzz4j\tj5j?i\x1b7e\n\x1b\x1b\tj6gj,f\n1IjI:q\x1boOLs\x1b0");
            assert!(screen.lines().all(|line| line.width() <= size.0.into()), "{name} at {size:?}:\n{screen}");
        }
    }
}

#[test]
fn the_docs_list_the_keys() {
    let docs = include_str!("../docs/keys.md").replace("\r\n", "\n");
    let (before, rest) = docs.split_once("| Keys |").unwrap();
    let (_, after) = rest.split_once("\n\n").unwrap();
    matches_file("docs/keys.md", &format!("{before}{}\n{after}", bindings::markdown()));
}

#[test]
fn a_key_that_cannot_act_says_why() {
    let mut bench = Bench::recorded(Story::finished());
    shows(&bench.press("a"), "This is a recorded session");
    shows(&bench.press("w"), "w does nothing here. ? lists the keys.");
    shows(&Bench::live(Story::finished(), Mode::Run).press("n"), "The run has ended.");
    shows(&plan_waiting().press("n"), "Approve or skip plan 1 first.");
}

#[test]
fn a_lost_device_and_a_silent_engine_are_states_on_screen() {
    let mut bench = plan_waiting();
    bench.record(Record::End { why: Ending::Failed, detail: "the device went offline".into() });
    bench.app.engine_ended();
    shows(&bench.screen(), "ENDED  ✗ The run failed. The device went offline");
    lacks(&bench.screen(), "waiting for you");
    assert_eq!(bench.app.exit(), None);

    let mut bench = plan_waiting();
    bench.app.engine_ended();
    shows(&bench.screen(), "The engine stopped without recording why.");
}

#[test]
fn the_fragment_being_replayed_is_the_first_unverified_one() {
    let mut bench = Bench::live(Story::stabilized(), Mode::Step);
    for (id, step) in [(2, 5), (3, 8)] {
        let (raw, stability) = (vec![StepId(step)], Stability::Unverified);
        let (id, steps) = (FragmentId(id), raw.clone());
        bench.record(Record::Fragment(Fragment { id, raw, steps, stability, fallbacks: vec![], removed: vec![] }));
    }
    bench.app.update(Update::Intent(Action::on(Verb::Tap, 2)));
    shows(&bench.screen(), "Fragment f2 · ● replaying");
    shows(&bench.screen(), "│ ▸ tap \"Quality\"");
}

#[test]
fn reasoning_follows_the_tail_until_it_is_scrolled() {
    let mut bench = Bench::live(Story::explored(), Mode::Run);
    let think = |bench: &mut Bench, numbers: std::ops::Range<u32>| {
        numbers.for_each(|number| bench.story.note(&format!("Thought {number}"), "because"));
        bench.catch_up();
        bench.screen()
    };
    shows(&think(&mut bench, 10..30), "Thought 29");
    bench.point(MouseEventKind::ScrollUp, "Thought 29");
    lacks(&think(&mut bench, 30..50), "Thought 49");
    shows(&bench.press("\t\t\n"), "Thought 28");
    bench.press("\x1bG");
    shows(&think(&mut bench, 50..70), "Thought 69");
}

#[test]
fn a_choice_stays_on_its_mse_when_the_queue_is_reordered() {
    let mut bench = Bench::live(Story::explored(), Mode::Run);
    bench.press("\tj");
    bench.record(Record::Assessment(Assessment {
        mse: MseId(2),
        valid: true,
        scope: Scope::Global,
        reason: "".into(),
    }));
    let screen = bench.press("\n");
    shows(&screen, "Lyrics · switch on Settings");
    shows(&screen, "1 of 2: global goes second");
}

#[test]
fn the_mouse_chooses_opens_and_presses_keys() {
    let mut bench = plan_waiting();
    bench.size = (160, 40);
    shows(&bench.point(CLICK, "Quality ✎"), "Page · Quality");
    shows(&bench.point(CLICK, "Quality ✎"), "1 transition");
    shows(&bench.point(CLICK, "Findings"), "NullPointerException");
    bench.point(CLICK, "a approve");
    assert_eq!(bench.app.take_commands(), [Command::Approve(FIRST_PLAN)]);
}

#[test]
fn text_from_a_session_cannot_control_the_terminal_or_bend_borders() {
    let hostile = "\x1b[2J\x07\u{202e}שלום设置👩\u{200d}💻❤\u{fe0f}\r\n".repeat(12);
    let mut story = Story::planned();
    let state = story.page(&hostile, vec![widget(Role::Switch, &hostile)]);
    story.tap(1, state, 0);
    let mse = story.mse(MseKind::Switch, state, 1, &[(&hostile, true)]);
    story.note(&hostile, &hostile);
    let plan = story.propose(PlanKind::Guess, vec![setting(mse.0, &hostile)], vec![PageId(6)], &hostile);
    let mut bench = Bench::live(story, Mode::Approve).waiting(Waiting::Plan(plan.id));
    for width in [80, 81, 131] {
        bench.size = (width, 24);
        for keys in ["1", "\n", "3", "\n"] {
            let screen = bench.press(keys);
            assert!(!screen.contains(['\x1b', '\x07', '\r', '\u{202e}', '\u{200d}', '\u{fe0f}']), "{screen:?}");
            let straight =
                |line: &str| line.width() == usize::from(width) && line.ends_with(['│', '┃', '▐', '╮', '┓', '╯', '┛']);
            assert!(screen.lines().skip(1).take(19).all(straight), "{screen}");
        }
    }
}

#[test]
fn without_colour_no_cell_has_any() {
    let mut bench = Bench::new(Story::finished(), None, Theme::Monochrome);
    for keys in ["j", "2", "3", "4", "5", "?"] {
        bench.press(keys);
        assert!(bench.buffer().content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
    }
}

#[test]
fn a_screenshot_is_asked_for_once_and_drawn_in_half_blocks() {
    let mut bench = Bench::new(Story::explored(), Some(Mode::Run), Theme::TrueColour);
    shows(&bench.press("v"), "This state has no");
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(100, 200, [10, 20, 200].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    for (bytes, expected) in [(png.get_ref().as_slice(), "▀▀▀▀▀▀▀▀"), (b"no picture", "The screenshot cannot")]
    {
        let picture = bench.blobs.put_picture(bytes).unwrap();
        bench.record(Record::Picture { state: SETTINGS, picture });
        bench.screen();
        let request = bench.app.take_picture_request().unwrap();
        bench.app.show_picture(picture::decode(&bench.blobs, request));
        shows(&bench.screen(), expected);
        assert_eq!(bench.app.take_picture_request(), None);
    }
}

#[test]
fn a_recording_says_what_was_imported_and_skipped() {
    let mut story = Story::default();
    let skipped = vec![Skipped { file: "states/7.json".into(), cause: "it is cut short".into() }];
    story.record(Record::Import(Import { format: "droidbot".into(), states: 6, events: 9, skipped }));
    let mut bench = Bench::recorded(story);
    shows(&bench.screen(), "Imported 6 states and 9 events; skipped 1 file (i)");
    shows(&bench.press("i"), "states/7.json: it is cut short");
}

#[test]
fn a_long_plan_opens_and_scrolls_to_its_last_target() {
    let mut bench = Bench::live(large(), Mode::Approve).waiting(Waiting::Plan(PlanId(2)));
    shows(&bench.screen(), "Enter opens");
    shows(&bench.press("\nG"), "  Room 30  ");
    bench.press("a");
    assert_eq!(bench.app.take_commands(), [Command::Approve(PlanId(2))]);
}

#[test]
fn repeated_rows_are_counted_but_the_target_stands_alone() {
    let mut story = Story::explored();
    let state = story.page("Month", vec![widget(Role::Button, "Day"); 30]);
    story.tap(1, state, 0);
    let mut bench = Bench::live(story, Mode::Run);
    shows(&bench.screen(), "29 more like it");
    bench.app.update(Update::Intent(Action::on(Verb::Tap, 11)));
    ["  9 more like it", "▸Day", "18 more like it"].into_iter().for_each(|text| shows(&bench.screen(), text));
}

#[test]
fn the_palette_finds_an_action_by_its_words_and_says_why_it_cannot_act() {
    let mut bench = Bench::recorded(Story::finished());
    shows(&bench.press(":evidence\n"), "Dependency d2");
    shows(&bench.press(":take-over\n"), "This is a recorded session");
    shows(&bench.press(":zzzz\n"), "Nothing matches.");
    bench.press("q");
    assert_eq!(bench.app.exit(), None);
}

#[test]
fn copying_gives_the_whole_of_what_is_chosen() {
    let mut bench = Bench::recorded(Story::finished());
    shows(&bench.press("5Y"), "to the terminal's clipboard: Crash c1");
    shows(&bench.app.take_copied().unwrap(), "\nStack\ntunes.Search.submit(Search.kt:41)\n");
}

#[test]
fn a_plan_names_what_it_gained() {
    let screen = Bench::recorded(Story::finished()).press("3\n");
    ["23 methods gained", "Main.task71(int) · tunes"].into_iter().for_each(|text| shows(&screen, text));
    lacks(&screen, "task70(");
}
