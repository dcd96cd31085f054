//! The page graph: reading, folding, searching and arrows.

use epiweave::engine::link::Mode;

use crate::bench::{Bench, lacks, shows};
use crate::large;
use crate::story::Story;

#[test]
fn every_page_of_a_large_graph_can_be_reached_and_read() {
    let mut bench = Bench::live(large(), Mode::Run);
    let mut screens = bench.press("g");
    (0..205).for_each(|_| screens += &bench.press("j"));
    (1..200).for_each(|number| shows(&screens, &format!("○ Room {number}")));
}

#[test]
fn folding_counts_what_it_hides_and_a_search_unfolds_the_way() {
    let mut bench = Bench::live(large(), Mode::Run);
    bench.size = (160, 40);
    let screen = bench.press("gzO");
    ["Pages 205", "Room 1 +120", "Room 2 +78"].into_iter().for_each(|text| shows(&screen, text));
    lacks(&screen, "Room 3 ");
    shows(&bench.press("/room 150\n"), "○ Room 150");
    shows(&bench.press("ho"), "Room 50 +3");
    shows(&bench.press("l"), "○ Room 151");
}

#[test]
fn an_arrow_runs_from_cause_to_effect_until_the_dependency_is_rejected() {
    let mut bench = Bench::recorded(Story::finished());
    bench.size = (160, 40);
    let screen = bench.screen();
    let row = |text: &str| screen.lines().find(|line| line.contains(text)).unwrap();
    assert!(row("Player ◆ ◂┄").contains("┄╮") && row("Settings ✎ ┄").contains("┄╯"), "{screen}");
    lacks(&bench.edit("4x1"), "◂┄");
}

#[test]
fn a_deep_graph_pans() {
    let mut story = Story::explored();
    for depth in 0..12 {
        let state = story.page(&format!("Depth {depth}"), vec![crate::widget(crate::Role::Button, "On")]);
        story.tap(1, state, 0);
    }
    let mut bench = Bench::recorded(story);
    shows(&bench.screen(), "○ Home");
    lacks(&bench.press("L"), "○ Home");
    shows(&bench.press("H"), "○ Home");
}
