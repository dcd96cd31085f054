//! The timeline, and the past that the panes show.

use std::path::Path;
use std::time::{Duration, Instant};

use epiweave::engine::link::Mode;
use epiweave::model::*;
use epiweave::session::{Follower, Session};

use crate::bench::{Bench, lacks, shows};
use crate::story::{SETTINGS, Story};
use crate::{CLICK, plan_waiting};

/// All that a pane can read of a moment.
fn view(knowledge: &Knowledge) -> String {
    let Knowledge { events, methods, stage, stages_begun, ending, assessments, .. } = knowledge;
    let pages = Vec::from_iter(
        knowledge.live_pages().map(|it| (it, knowledge.states_of(it.id), &knowledge.graph[it.id].summary)),
    );
    let tables =
        (&*knowledge.mses, &*knowledge.plans, &*knowledge.dependencies, &*knowledge.fragments, &*knowledge.notes);
    format!("{:?}", (events, methods, stage, stages_begun, ending, assessments, pages, tables, knowledge.current()))
}

#[test]
fn any_jump_gives_what_folding_the_journal_that_far_gives() {
    for sample in ["full", "epidroid"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_sessions").join(sample);
        let (mut folded, mut expected) = (Knowledge::default(), Vec::new());
        for entry in Session::open(&folder).unwrap().entries().unwrap() {
            let is_sighting =
                matches!(entry.record, Record::Page(_) | Record::State(_) | Record::Crash(_) | Record::Step(_));
            if is_sighting && expected.len() < folded.steps.len() {
                expected.push(view(&folded));
            }
            folded.apply(entry).unwrap();
        }
        expected.truncate(folded.steps.len() - 1);
        expected.push(view(&folded));
        let (mut history, mut random) = (Follower::open(&folder).unwrap().1, fastrand::Rng::with_seed(1));
        for index in (0..200).map(|_| random.usize(..expected.len())).chain([0, expected.len() - 1]) {
            history.wind(Some(StepId::from_index(index)));
            assert!(view(history.knowledge()) == expected[index], "{sample} at step {}", index + 1);
        }
    }
}

#[test]
fn it_jumps_by_crash_plan_and_discovery_and_every_pane_shows_the_moment() {
    let mut bench = Bench::recorded(Story::finished());
    bench.size = (160, 40);
    let screen = bench.press("<");
    ["PAST  Step 9 of 13", "● Home", "9/500 events"].into_iter().for_each(|text| shows(&screen, text));
    ["Lyrics  ", "◆", "Plans (1)"].into_iter().for_each(|text| lacks(&screen, text));
    shows(&bench.press("<"), "There are no earlier crashes.");
    shows(&bench.press("}"), "Plan 1 · guess · running");
    let screen = bench.press("((((");
    ["Step 2 of 13", "Pages 2 ", "Device · Player", "▸ back"].into_iter().for_each(|text| shows(&screen, text));
    shows(&bench.press("0"), "RECORDED");
    shows(&bench.point(CLICK, "▴"), "PAST  Step 11 of 13");
    shows(&bench.press("05T"), "Step e9");
}

#[test]
fn the_timeline_is_searched_and_filtered() {
    let mut bench = Bench::recorded(Story::finished());
    let screen = bench.press("6/TAP player\n");
    ["Timeline 2 ", "e2 ", "e13 "].into_iter().for_each(|text| shows(&screen, text));
    shows(&bench.press("k"), "Step 2 of 13");
    shows(&bench.press("fcrashes\n"), "Step 9 of 13");
    shows(&bench.press("\x1b"), "Timeline 13 ");
    shows(&bench.press("/nowhere\n"), "No step is of this kind.");
}

#[test]
fn playing_runs_to_the_present_and_then_asks_for_no_more_time() {
    let mut bench = Bench::recorded(Story::finished());
    assert_eq!(bench.app.due(), None);
    shows(&bench.press(" "), "PLAYING  Step 1 of 13");
    assert!(bench.app.tick(bench.app.due().unwrap()));
    shows(&bench.press("p"), "PAST  Step 2 of 13");
    bench.press("p");
    bench.app.tick(Instant::now() + Duration::from_secs(60));
    shows(&bench.screen(), "RECORDED");
    assert_eq!(bench.app.due(), None);
}

#[test]
fn a_run_goes_on_behind_the_past_and_no_plan_is_approved_from_there() {
    let mut bench = Bench::live(Story::explored(), Mode::Run);
    bench.press(",,");
    bench.story.tap(1, SETTINGS, 5);
    bench.catch_up();
    shows(&bench.screen(), "Step 8 of 11");
    shows(&bench.press("0"), "76 methods");
    let mut bench = plan_waiting();
    shows(&bench.press(",a"), "This is the past.");
    assert_eq!(bench.app.take_commands(), []);
}

#[test]
fn coverage_has_a_percentage_only_under_a_total_that_holds() {
    let mut bench = Bench::live(Story::explored(), Mode::Run);
    let totals = |methods| Record::Totals(Totals { methods: Some(methods), ..Totals::default() });
    bench.record(totals(142));
    shows(&bench.screen(), "71/142 methods 50.0%");
    bench.record(totals(70));
    shows(&bench.screen(), "71 methods (!)");
    bench.record(Record::Reading(Reading { covered: 7, total: 8, gained: None, plan: None }));
    shows(&bench.screen(), "7/8 methods 87.5%");
    lacks(&bench.press(","), "7/8");
    shows(&bench.press("0i"), "more than the stated total");
}
