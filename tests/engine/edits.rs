//! Edits that reach a run in progress.

use epiweave::analysis::vetting::{Request, grant};
use epiweave::engine::link::{Command, Mode, Waiting};
use epiweave::model::*;
use epiweave::session::Writer;

use crate::dependencies::{roses, when, with_settings};
use crate::tester::{Tester, settings};
use crate::toy::Item::{Button, Link};
use crate::toy::{Toy, confirmed, text};

fn compose(tester: &Tester, wipe: bool, cause: &str, page: &str) -> Request {
    Request::Compose { wipe, settings: vec![tester.on(cause)], targets: vec![tester.page(page)], reason: String::new() }
}

fn shows_roses(knowledge: &Knowledge, plan: PlanId) -> bool {
    let mut steps = knowledge.steps.iter().filter(|step| step.plan == Some(plan));
    steps.any(|step| knowledge.screen(step.to).widgets.iter().any(|widget| widget.label == "Roses"))
}

#[test]
fn each_edit_is_answered_in_order_and_the_paused_action_stays_valid() {
    let mut tester = Tester::at_first_wait(roses(), Strategy::Full, Reset::Clear, Mode::Step);
    let Waiting::Step(next) = tester.command(Command::Step) else { panic!() };
    for request in [Request::Undo, Request::Rename(PageId(1), "Porch".into()), Request::Undo] {
        tester.send(Command::Edit(request));
    }
    tester.until(|tester| tester.answers.len() == 3);
    assert_eq!(tester.answers.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, true, true]);
    tester.command(Command::Step);
    assert_eq!(tester.knowledge.describe(&tester.knowledge.steps[StepId(2)]), next);
}

#[test]
fn edits_on_their_way_when_a_run_ends_are_kept_and_the_lock_is_free_by_then() {
    for ending in [Ending::Quit, Ending::Interrupted] {
        let mut tester = Tester::in_control(roses(), Strategy::Full, Reset::Clear);
        // Their updates are more than the link holds, so the engine is still at them when the end comes.
        let rename =
            |tester: &Tester, count| tester.send(Command::Edit(Request::Rename(PageId(1), format!("Take {count}"))));
        (0..200).for_each(|count| rename(&tester, count));
        if ending == Ending::Quit {
            tester.send(Command::Quit)
        } else {
            tester.cancel.cancel()
        }
        rename(&tester, 200);
        tester.hear_out();
        let knowledge = Writer::resume(tester.folder.path()).unwrap().session.knowledge;
        assert_eq!((tester.answers.len(), knowledge.pages[PageId(1)].title.as_str()), (201, "Take 200"));
        assert_eq!(knowledge.ending.unwrap().0, ending);
    }
}

#[test]
fn an_edited_plan_runs_with_no_approval_and_wipes_only_with_leave() {
    for reset in [Reset::Restart, Reset::Clear] {
        let mut tester = Tester::at_first_wait(roses(), Strategy::Epidroid, reset, Mode::Approve);
        tester.send(Command::Skip(PlanId(1)));
        tester.edit(compose(&tester, true, "Beta", "Garden"));
        let id = tester.knowledge.plans.last().unwrap().id;
        tester.until(|tester| tester.knowledge.plans[id].status == PlanStatus::Done);
        assert!(shows_roses(&tester.knowledge, id));
        let first = tester.knowledge.steps.iter().find(|step| step.plan.is_some()).unwrap();
        assert_eq!((first.plan, first.action.verb == epiweave::screen::Verb::Wipe), (Some(id), reset == Reset::Clear));
    }
}

#[test]
fn a_plan_queued_in_manual_runs_and_returns_there_even_if_its_page_was_merged_away() {
    let mut tester = Tester::in_control(roses(), Strategy::Dfs, Reset::Restart);
    tester.tap(&["Garden", "<", "Cellar", "<", "Settings"]);
    let plan = compose(&tester, false, "Beta", "Garden");
    tester.edit(Request::Merge { page: tester.page("Garden"), into: tester.page("Cellar") });
    assert_eq!(tester.command(Command::Edit(plan)), Waiting::Manual);
    assert_ne!(tester.knowledge.plans[PlanId(1)].outcome.as_ref().unwrap().feedback, Feedback::Failure);
    assert_eq!((tester.here(), tester.uses("Beta").len()), ("Cellar", 1));
}

#[test]
fn a_plan_queued_with_no_device_runs_first_when_the_session_is_resumed() {
    let mut tester = Tester::in_control(roses(), Strategy::Full, Reset::Restart);
    tester.tap(&["Garden", "<", "Settings"]);
    let plan = compose(&tester, false, "Beta", "Garden");
    let folder = tester.quit();
    let mut writer = Writer::resume(folder.path()).unwrap();
    writer.append(grant(&writer.session.knowledge, plan).unwrap().records.remove(0)).unwrap();
    drop(writer);
    let knowledge = Tester::resume(folder, roses(), settings(Strategy::Full, Reset::Restart, 20), None).join();
    assert_eq!(knowledge.steps[StepId(6)].plan, Some(PlanId(1)));
    assert!(shows_roses(&knowledge, PlanId(1)));
}

#[test]
fn a_new_state_follows_the_states_that_were_merged() {
    let mut tester = Tester::in_control(roses(), Strategy::Full, Reset::Clear);
    tester.tap(&["Garden", "<", "Cellar", "<"]);
    tester.edit(Request::Merge { page: tester.page("Garden"), into: tester.page("Cellar") });
    tester.tap(&["Settings", "Beta", "<", "Garden"]);
    assert_eq!((tester.here(), tester.knowledge.pages.len()), ("Cellar", 4));
}

#[test]
fn a_new_state_follows_the_states_that_were_split_off() {
    let toy = Toy::new(|app, _| match app.has("Bloom") {
        false => vec![Button("Bloom"), Link("Shed")],
        true => [vec![Button("Pick"), Button("Water")], when(app.has("Pick"), text("A vase"))].concat(),
    });
    let mut tester = Tester::in_control(toy, Strategy::Full, Reset::Clear);
    tester.tap(&["Bloom"]);
    tester.edit(Request::Split { states: vec![tester.state()], title: "In bloom".into() });
    tester.tap(&["Pick"]);
    assert_eq!((tester.here(), tester.state()), ("In bloom", StateId(3)));
}

#[test]
fn a_dependency_is_not_recorded_twice_after_a_merge_or_its_undo() {
    let mut tester = Tester::at_first_wait(roses(), Strategy::Full, Reset::Clear, Mode::Run);
    let count = tester.knowledge.dependencies.len();
    let merge = Request::Merge { page: tester.page("Garden"), into: tester.page("Cellar") };
    for (request, expected) in [(merge, "Beta>Cellar"), (Request::Undo, "Beta>Garden")] {
        tester.edit(request);
        tester.command(Command::TakeOver);
        tester.run_until_idle();
        assert_eq!(Vec::from_iter(confirmed(&tester.knowledge)), [expected]);
        assert_eq!(tester.knowledge.dependencies.len(), count);
    }
}

#[test]
fn renaming_a_page_changes_no_key() {
    let keys = |title: &str| {
        let toy = Toy::new(|app, page| with_settings(page, when(app.has("Beta"), text("Roses"))));
        let mut tester = Tester::in_control(toy, Strategy::Full, Reset::Clear);
        tester.edit(Request::Rename(PageId(1), title.into()));
        tester.run_until_idle();
        let confirmed = tester.knowledge.dependencies.iter().filter(|it| it.status == Status::Confirmed);
        let mut keys: Vec<String> =
            tester.knowledge.pages.iter().map(|it| &it.key).chain(confirmed.map(|it| &it.key)).cloned().collect();
        keys.sort();
        keys
    };
    assert_eq!(keys("Garden"), keys("Home"));
}
