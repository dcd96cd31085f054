//! The Cases view: results, corrections and recording.

use epiweave::analysis::mapping::case_step;
use epiweave::analysis::vetting::{Request, grant};
use epiweave::engine::link::{Command, Mode, Update, Waiting};
use epiweave::model::*;
use epiweave::screen::{Action, Verb};

use crate::bench::{Bench, lacks, shows};
use crate::story::{SETTINGS, Story};

fn add(story: &mut Story, text: &str, steps: &[(u32, Part)], expected: Option<&str>, gaps: Vec<Gap>) -> CaseId {
    let knowledge = &story.knowledge;
    let step = |(id, part): &(u32, Part)| case_step(knowledge, &knowledge.steps[StepId(*id)], *part).unwrap();
    let expectations = Vec::from_iter(expected.map(|text| Expectation { text: text.into(), after: steps.len() }));
    let (steps, reason, source) = (steps.iter().map(step).collect(), "Its words match.".into(), "offline".into());
    let id = knowledge.cases.next_id();
    let script = Script { id: format!("C{}", id.0), text: text.into(), ..Script::default() };
    story.record(Record::Case(Box::new(Case {
        id,
        script,
        mapping: Mapping { steps, expectations, gaps, reason, source },
    })));
    id
}

fn run(case: CaseId, verdict: CaseVerdict, done: usize) -> CaseRun {
    CaseRun { done, span: Some((StepId(10), StepId(11))), ..CaseRun::new(case, verdict, "") }
}

pub fn suite() -> Story {
    let mut story = Story::finished();
    let passed = add(&mut story, "Turn on the lyrics", &[(4, Part::Way), (11, Part::Goal)], None, vec![]);
    story.record(Record::CaseRun(run(passed, CaseVerdict::Passed, 2)));
    let failed =
        add(&mut story, "Check the quality", &[(4, Part::Way), (5, Part::Goal)], Some("\"Best\" is offered"), vec![]);
    let was = story.knowledge.cases[failed].mapping.steps[1].target.clone();
    let now = Selector { label: "Sound quality".into(), ..was.clone() };
    story.record(Record::CaseRun(CaseRun {
        reason: "Expected: \"Best\" is offered.".into(),
        healings: vec![Healing { step: 1, was, now, reason: "It has the same id.".into() }],
        judgements: vec![Judgement {
            expectation: 0,
            holds: Some(false),
            reason: "it is not there".into(),
            state: StateId(4),
        }],
        without_effect: vec![StepId(11)],
        ..run(failed, CaseVerdict::Failed, 2)
    }));
    add(
        &mut story,
        "Get the best sound",
        &[],
        None,
        vec![Gap { clause: "get the best sound".into(), ..Gap::default() }],
    );
    story
}

fn labels(story: &Story, case: u32) -> Vec<String> {
    story.knowledge.cases[CaseId(case)]
        .mapping
        .steps
        .iter()
        .map(|it| format!("{} {}", it.part, it.target.label))
        .collect()
}

#[test]
fn a_failure_shows_its_path_its_healing_and_the_screen_that_was_judged() {
    let mut bench = Bench::recorded(suite());
    bench.size = (160, 40);
    let screen = bench.press("7ffailed\n");
    let evidence =
        ["Cases 1 ", "shared ×2", "now \"Sound quality\"", "it is not there", "Quality, as it then was", "━ ◎ Quality"];
    evidence.into_iter().for_each(|text| shows(&screen, text));
    shows(&bench.press("5"), "tap \"Lyrics\" on Settings changed nothing");
}

#[test]
fn a_gap_is_filled_the_way_is_found_and_undoing_opens_it_again() {
    let mut bench = Bench::recorded(suite());
    shows(&bench.edit("7Gehigh\nexpected\nHigh is chosen\n\n"), "You corrected case C3.");
    assert_eq!(labels(&bench.story, 3), ["way Settings", "way Quality", "goal High"]);
    let mapping = &bench.story.knowledge.cases[CaseId(3)].mapping;
    assert_eq!((mapping.source.as_str(), mapping.expectations[0].after, mapping.is_mapped()), ("tester", 3, true));
    shows(&bench.edit("u"), "? unmapped");
}

#[test]
fn another_widget_takes_another_way_and_the_old_result_goes() {
    let mut bench = Bench::recorded(suite());
    lacks(&bench.edit("7eturn lyrics\n\ntranslate\n\n"), "✓ passed");
    assert_eq!(labels(&bench.story, 1), ["way Now playing", "goal Translate"]);
}

#[test]
fn the_running_case_is_followed_and_cannot_be_changed() {
    let mut story = suite();
    story.entries.retain(|entry| !matches!(entry.record, Record::End { .. }));
    let mut running = Story::default();
    story.entries.into_iter().for_each(|entry| running.record(entry.record));
    running.record(Record::CaseRun(run(CaseId(2), CaseVerdict::Running, 1)));
    assert!(grant(&running.knowledge, Request::Remap(CaseId(2), vec![])).is_err());
    let mut bench = Bench::live(running, Mode::Run);
    shows(&bench.screen(), "▸ goal   tap \"Quality\"");
    shows(&bench.press("e"), "It is running.");
    bench.press("gt");
    assert_eq!(bench.app.take_commands(), [Command::RunCase(CaseId(1))]);
}

#[test]
fn a_case_is_recorded_from_the_first_screen() {
    let mut bench = Bench::live(Story::explored(), Mode::Run);
    bench.press("7NSee the qualities\n");
    bench.app.update(Update::Waiting(Some(Waiting::Manual)));
    assert_eq!(bench.app.take_commands(), [Command::TakeOver, Command::Act(SETTINGS, Action::bare(Verb::Restart))]);
    for (action, to) in [(Action::bare(Verb::Restart), 1), (Action::on(Verb::Tap, 2), 3), (Action::on(Verb::Tap, 2), 4)]
    {
        let (id, from) = (bench.story.knowledge.steps.next_id(), bench.story.knowledge.current());
        let like = bench.story.knowledge.steps[StepId(3)].clone();
        bench.record(Record::Step(Step { id, from, action, to: StateId(to), purpose: Purpose::Manual, ..like }));
    }
    let mut bench = bench.waiting(Waiting::Manual);
    shows(&bench.screen(), "RECORDING");
    bench.press("m\"High\" is shown\n");
    let [Command::Edit(request), Command::HandBack] = &bench.app.take_commands()[..] else { panic!("no recording") };
    grant(&bench.story.knowledge, request.clone()).unwrap().records.into_iter().for_each(|record| bench.record(record));
    assert_eq!(labels(&bench.story, 1), ["way Settings", "goal Quality"]);
    shows(&bench.screen(), "expect \"High\" is shown");
}
