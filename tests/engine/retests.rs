//! The tester has a dependency tested again.

use epiweave::analysis::vetting::Request;
use epiweave::engine::link::{Command, Mode, Waiting};
use epiweave::model::*;

use crate::dependencies::{roses, when, with_settings};
use crate::tester::Tester;
use crate::toy::Item::Button;
use crate::toy::{Toy, text};

fn retest(tester: &mut Tester, id: DependencyId) -> Dependency {
    assert_eq!(tester.command(Command::Edit(Request::Retest(id))), Waiting::Manual);
    tester.knowledge.dependencies[id].clone()
}

fn last_retest_note(tester: &Tester) -> &Note {
    tester.knowledge.notes.iter().rfind(|note| note.subject.starts_with("Retest")).unwrap()
}

#[test]
fn confirms_a_true_one_and_refutes_a_false_one_under_every_strategy() {
    for (strategy, label) in Strategy::ALL.iter().flat_map(|it| [(*it, None), (*it, Some("Roses"))]) {
        let mut tester = Tester::in_control(roses(), strategy, Reset::Restart);
        tester.tap(&["Settings", "Beta", "<", "Garden"]);
        let [right, wrong] = ["Beta", "Gamma"].map(|cause| tester.add(&[cause], "Garden", label));
        let Dependency { status, proof, evidence, .. } = retest(&mut tester, right);
        assert_eq!((status, proof), (Status::Confirmed, Some(Proof::Control)));
        assert_eq!(last_retest_note(&tester).subject, format!("Retest of {right}: confirmed"));
        let (knowledge, evidence) = (&tester.knowledge, evidence.unwrap());
        let shows = |step| knowledge.screen(knowledge.steps[step].to).widgets.iter().any(|it| it.label == "Roses");
        assert_eq!([evidence.treated, evidence.controls[0]].map(shows), [true, false]);
        assert_eq!(retest(&mut tester, wrong).status, Status::Refuted);
    }
}

#[test]
fn a_spare_cause_refutes_it() {
    let mut tester = Tester::in_control(roses(), Strategy::Forward, Reset::Restart);
    tester.tap(&["Settings", "Beta", "<", "Garden"]);
    let id = tester.add(&["Beta", "Gamma"], "Garden", Some("Roses"));
    assert_eq!(retest(&mut tester, id).status, Status::Refuted);
}

#[test]
fn a_press_has_a_control_only_after_a_wipe_which_must_not_shut_the_way_to_it() {
    for (reset, status) in [(Reset::Restart, Status::Proposed), (Reset::Clear, Status::Confirmed)] {
        let toy = Toy::new(|app, page| match page {
            "Garden" => when(app.has("Gamma"), Button("Plant")),
            _ => with_settings(page, when(app.has("Plant"), text("Potatoes"))),
        });
        let mut tester = Tester::in_control(toy, Strategy::Forward, reset);
        tester.tap(&["Garden", "<", "Settings", "Gamma", "<", "Garden", "Plant", "<", "Cellar"]);
        let id = tester.add(&["Plant"], "Cellar", Some("Potatoes"));
        assert_eq!(retest(&mut tester, id).status, status, "{:?}", last_retest_note(&tester));
        assert_eq!(last_retest_note(&tester).subject.ends_with("no control"), reset == Reset::Restart);
    }
}

#[test]
fn sees_what_shows_only_in_coverage_and_not_what_comes_with_time() {
    let toy =
        Toy::new(|app, page| with_settings(page, when(app.opened > 9, text("Welcome back")))).on_open(|app, page| {
            if page == "Cellar" && app.has("Omega") {
                app.run("hidden work");
            }
        });
    let mut tester = Tester::in_control(toy, Strategy::Forward, Reset::Restart);
    tester.tap(&["Settings", "<", "Garden", "<", "Cellar"]);
    let [by_time, by_code] = ["Garden", "Cellar"].map(|page| tester.add(&["Omega"], page, None));
    assert_eq!(retest(&mut tester, by_time).status, Status::Refuted);
    let dependency = retest(&mut tester, by_code);
    assert_eq!((dependency.status, dependency.evidence.unwrap().methods.len()), (Status::Confirmed, 1));
}

#[test]
fn a_cause_that_the_guard_holds_makes_it_unreachable() {
    let toy = Toy::new(|_, page| with_settings(page, vec![Button("Pay now")]));
    let mut tester = Tester::in_control(toy, Strategy::Full, Reset::Clear);
    tester.tap(&["Garden", "Pay now", "<", "Cellar"]);
    let id = tester.add(&["Pay now"], "Cellar", None);
    assert_eq!((retest(&mut tester, id).status, tester.uses("Pay now").len()), (Status::Unreachable, 1));
}

#[test]
fn its_result_stands_until_a_later_visit_goes_against_it() {
    // The first visit does not fit, so the ledger finds no explanation. After a second wipe the roses are gone for good.
    let toy = Toy::new(|app, page| {
        with_settings(
            page,
            when(page == "Garden" && (app.has("Beta") || app.opened < 3) && app.wipes < 2, text("Roses")),
        )
    });
    let mut tester = Tester::in_control(toy, Strategy::Full, Reset::Clear);
    tester.tap(&["Garden", "<", "Settings"]);
    let id = tester.add(&["Beta"], "Garden", Some("Roses"));
    assert_eq!(retest(&mut tester, id).status, Status::Confirmed);
    for (wipe, status) in [(false, Status::Confirmed), (true, Status::Proposed)] {
        let (settings, targets) = (vec![tester.on("Beta")], vec![tester.page("Garden")]);
        tester.command(Command::Edit(Request::Compose { wipe, settings, targets, reason: String::new() }));
        assert_eq!(tester.knowledge.dependencies[id].status, status);
    }
}

#[test]
fn an_idle_run_retests_what_it_confirmed_and_idles_again() {
    let mut tester = Tester::at_first_wait(roses(), Strategy::Full, Reset::Clear, Mode::Run);
    let id = tester.knowledge.dependencies.iter().find(|it| it.status == Status::Confirmed).unwrap().id;
    let plan = tester.knowledge.plans.next_id();
    assert_eq!(tester.command(Command::Edit(Request::Retest(id))), Waiting::Idle);
    let dependency = &tester.knowledge.dependencies[id];
    let treated = &tester.knowledge.steps[dependency.evidence.as_ref().unwrap().treated];
    assert_eq!((dependency.status, treated.plan), (Status::Confirmed, Some(plan)));
}
