//! The tester takes the device.

use epiweave::engine::link::{Command, Mode, Waiting};
use epiweave::model::*;
use epiweave::screen::{Action, Verb};

use crate::dependencies::{roses, when};
use crate::tester::{Tester, settings};
use crate::toy::Item::{Button, Field, Link};
use crate::toy::{Toy, confirmed, text};

#[test]
fn what_the_tester_does_is_recorded_and_learned_from() {
    let mut tester = Tester::in_control(roses(), Strategy::Full, Reset::Clear);
    tester.tap(&["Settings", "Beta", "<", "Garden"]);
    let manual = tester.knowledge.steps.iter().filter(|step| step.purpose == Purpose::Manual);
    assert_eq!((manual.count(), tester.knowledge.events, tester.knowledge.mses.len()), (4, 5, 5));
    assert!(matches!(tester.command(Command::HandBack), Waiting::Step(_)));
    assert_eq!(tester.knowledge.fragments[FragmentId(1)].raw[0], StepId(2));
    tester.run_until_idle();
    assert!(tester.uses("Beta").iter().all(|step| step.purpose != Purpose::Explore));
    assert_eq!(Vec::from_iter(confirmed(&tester.knowledge)), ["Beta>Garden"]);
}

#[test]
fn an_action_that_cannot_be_taken_gets_a_notice_and_costs_nothing() {
    let mut tester = Tester::in_control(roses(), Strategy::Full, Reset::Restart);
    let home = tester.state();
    tester.tap(&["Settings"]);
    tester.command(Command::Act(home, Action::on(Verb::Tap, 1)));
    for action in
        [Action::on(Verb::Tap, 99), Action::on(Verb::Input, 1), Action::bare(Verb::Wipe), Action::bare(Verb::Other)]
    {
        tester.act(action);
    }
    assert!(tester.notices[0].contains("has changed") && tester.notices[3].contains("--reset clear"));
    assert_eq!((tester.notices.len(), tester.knowledge.steps.len(), tester.knowledge.events), (5, 2, 2));
}

#[test]
fn looking_again_records_a_change_at_no_event() {
    let toy = Toy::new(|app, _| {
        vec![text(if app.looks > 2 { "Done by hand" } else { "Untouched" }), crate::toy::Item::Button("Stay")]
    });
    let mut tester = Tester::in_control(toy, Strategy::Full, Reset::Restart);
    tester.act(Action::bare(Verb::Other));
    let step = tester.knowledge.steps.last().unwrap();
    assert_eq!((step.action.verb, step.purpose, step.events, step.to), (Verb::Other, Purpose::Manual, 0, StateId(2)));
}

#[test]
fn outside_the_app_nothing_recovers_by_itself() {
    let mut tester = Tester::in_control(roses(), Strategy::Full, Reset::Restart);
    tester.tap(&["<"]);
    assert_eq!(tester.here(), "outside the app");
    tester.act(Action::bare(Verb::Resume));
    assert_eq!((tester.here(), tester.knowledge.steps.len()), ("Home", 3));
}

#[test]
fn the_testers_tap_passes_the_guard_and_is_never_repeated() {
    let toy = Toy::new(|_, page| match page {
        "Home" => vec![Link("Pay now"), Button("Send message"), Link("Help")],
        _ => vec![Button("Rate")],
    });
    let mut tester = Tester::in_control(toy, Strategy::Full, Reset::Clear);
    tester.tap(&["Send message", "Pay now", "<"]);
    tester.run_until_idle();
    tester.command(Command::Visit(tester.page("Pay now")));
    assert!(tester.notices[0].contains("could not be reached"));
    assert_eq!([tester.uses("Pay now").len(), tester.uses("Send message").len()], [1, 1]);
}

#[test]
fn a_name_that_the_tester_typed_is_not_ours_to_delete() {
    let toy = Toy::new(|_, _| vec![Field("Name"), Button("Save"), Button("Delete Test plan")]);
    let mut tester = Tester::in_control(toy, Strategy::Random, Reset::Restart);
    tester.type_into("Name", "Test plan");
    tester.send(Command::Mode(Mode::Run));
    tester.send(Command::HandBack);
    tester.until(|tester| tester.knowledge.events > 100);
    assert!(tester.uses("Name").len() > 1 && tester.uses("Delete Test plan").is_empty());
}

#[test]
fn the_engine_signs_in_with_what_it_was_taught_and_keeps_no_password() {
    let toy = Toy::new(|app, page| match page {
        "Home" => vec![Link("Door"), Link("Vault")],
        "Door" => vec![Field("User"), Field("Password"), Button("Submit")],
        _ => {
            let typed = |name| app.typed.get(name).map_or("", String::as_str);
            when(app.has("Submit") && [typed("User"), typed("Password")] == ["ada", "open sesame"], text("Gold"))
        }
    });
    let mut tester = Tester::in_control(toy, Strategy::Full, Reset::Clear);
    tester.tap(&["Door"]);
    tester.type_into("User", "ada");
    tester.type_into("Password", "open sesame");
    tester.act(Action::bare(Verb::Wipe));
    tester.run_until_idle();
    let knowledge = &tester.knowledge;
    assert!(knowledge.states.iter().any(|state| state.screen.widgets.iter().any(|widget| widget.label == "Gold")));
    let folder = tester.quit();
    let session = epiweave::session::Session::open(folder.path()).unwrap();
    let trees = session
        .knowledge
        .states
        .iter()
        .flat_map(|state| &state.tree)
        .map(|tree| String::from_utf8(session.blobs.get(tree).unwrap()).unwrap());
    assert!(!format!("{:?}{:?}", session.entries().unwrap(), Vec::from_iter(trees)).contains("sesame"));
}

#[test]
fn a_visit_passes_the_step_gate_and_ends_in_the_testers_hands() {
    let mut tester = Tester::at_first_wait(roses(), Strategy::Forward, Reset::Restart, Mode::Run);
    tester.send(Command::Mode(Mode::Step));
    for page in ["Garden", "Settings"] {
        assert_eq!(tester.command(Command::Visit(tester.page(page))), Waiting::Manual);
        assert_eq!((tester.here(), tester.notices.last()), (page, Some(&format!("Arrived at {page}."))));
    }
}

#[test]
fn a_waiting_plan_is_offered_again_and_a_running_one_is_cut_short_and_made_anew() {
    for strategy in [Strategy::Full, Strategy::Epidroid] {
        let mut tester = Tester::at_first_wait(roses(), strategy, Reset::Clear, Mode::Approve);
        tester.command(Command::TakeOver);
        tester.act(Action::bare(Verb::Restart));
        assert_eq!((tester.command(Command::HandBack), tester.knowledge.plans.len()), (Waiting::Plan(PlanId(1)), 1));

        tester.send(Command::Mode(Mode::Step));
        assert!(matches!(tester.command(Command::Approve(PlanId(1))), Waiting::Step(_)));
        tester.command(Command::TakeOver);
        assert_eq!(tester.knowledge.plans[PlanId(1)].outcome.as_ref().unwrap().feedback, Feedback::Cut);
        tester.send(Command::Mode(Mode::Approve));
        assert_eq!(tester.command(Command::HandBack), Waiting::Plan(PlanId(2)));
        let plan = |tester: &Tester, id| {
            (tester.knowledge.plans[id].settings.clone(), tester.knowledge.plans[id].reason.clone())
        };
        assert_eq!(plan(&tester, PlanId(2)), plan(&tester, PlanId(1)));

        tester.command(Command::Skip(PlanId(2)));
        tester.command(Command::TakeOver);
        tester.run_until_idle();
        assert!(tester.knowledge.plans.iter().skip(2).all(|later| plan(&tester, later.id) != plan(&tester, PlanId(2))));
        assert!(tester.knowledge.plans.iter().all(|plan| plan.status != PlanStatus::Proposed));
    }
}

#[test]
fn an_idle_run_has_drawn_its_conclusions_and_stays_idle_after_a_takeover() {
    for strategy in [Strategy::Full, Strategy::Epidroid, Strategy::Forward, Strategy::Dfs] {
        let mut tester = Tester::at_first_wait(roses(), strategy, Reset::Clear, Mode::Run);
        assert_eq!((&tester.waiting, tester.knowledge.assessments.len()), (&Some(Waiting::Idle), 5));
        let events = tester.knowledge.events;
        tester.command(Command::TakeOver);
        assert_eq!((tester.command(Command::HandBack), tester.knowledge.events), (Waiting::Idle, events), "{strategy}");
        tester.send(Command::Quit);
        assert_eq!(tester.join().ending.unwrap().0, Ending::Exhausted);
    }
}

#[test]
fn an_idle_run_goes_on_with_what_the_tester_opens() {
    for strategy in [Strategy::Full, Strategy::Forward] {
        let toy = Toy::new(|app, page| match page {
            "Home" => [vec![Button("Pay now")], when(app.has("Pay now"), Link("Lounge"))].concat(),
            _ => vec![Button("Rate")],
        });
        let mut tester = Tester::at_first_wait(toy, strategy, Reset::Restart, Mode::Run);
        tester.command(Command::TakeOver);
        tester.act(Action::bare(Verb::Restart));
        tester.tap(&["Pay now"]);
        tester.run_until_idle();
        assert!(!tester.uses("Rate").is_empty());
    }
}

#[test]
fn manual_steps_count_against_the_budget_of_events() {
    let mut tester = Tester::start(roses(), settings(Strategy::Full, Reset::Restart, 3), Some(Mode::Step));
    tester.next_wait();
    tester.command(Command::TakeOver);
    tester.tap(&["Settings", "Beta"]);
    tester.send(Command::Act(tester.state(), Action::bare(Verb::Back)));
    let knowledge = tester.join();
    assert_eq!((knowledge.events, knowledge.ending.unwrap().0), (3, Ending::Events));
}
