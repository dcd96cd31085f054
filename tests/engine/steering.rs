//! Verdicts and standings change what the engine does.

use epiweave::analysis::Insight;
use epiweave::analysis::ledger::Ledger;
use epiweave::analysis::ledger::design::Designer;
use epiweave::analysis::ledger::gates::Gates;
use epiweave::analysis::vetting::Request;
use epiweave::engine::link::{Command, Mode, Waiting};
use epiweave::model::*;

use crate::dependencies::{roses, when, with_settings};
use crate::tester::Tester;
use crate::toy::{Toy, confirmed, text};

const PLANNERS: [Strategy; 2] = [Strategy::Full, Strategy::Epidroid];

/// Every page and MSE is known, and the engine has yet to start.
fn acquainted(toy: Toy, strategy: Strategy) -> Tester {
    let mut tester = Tester::in_control(toy, strategy, Reset::Clear);
    tester.tap(&["Garden", "<", "Cellar", "<", "Settings"]);
    tester
}

#[test]
fn no_strategy_touches_a_banned_mse_or_wipes_its_value_away() {
    for strategy in Strategy::ALL {
        let mut tester = acquainted(roses(), *strategy);
        tester.tap(&["Beta"]);
        for label in ["Beta", "Gamma"] {
            tester.edit(Request::Place(tester.mse(label), Some(Standing::Banned)));
        }
        tester.send(Command::Mode(Mode::Run));
        tester.send(Command::HandBack);
        tester.until(|tester| tester.waiting == Some(Waiting::Idle) || tester.knowledge.events > 400);
        let wipes = tester.knowledge.steps.iter().filter(|step| step.action.verb == epiweave::screen::Verb::Wipe);
        assert_eq!([tester.uses("Beta").len(), tester.uses("Gamma").len(), wipes.count()], [1, 0, 1], "{strategy}");
        assert!(!tester.uses("Alpha").is_empty());
    }
}

#[test]
fn the_testers_plan_may_change_a_banned_mse_and_lifting_a_ban_is_new_work() {
    let mut tester = acquainted(roses(), Strategy::Full);
    for label in ["Beta", "Gamma"] {
        tester.edit(Request::Place(tester.mse(label), Some(Standing::Banned)));
    }
    let (settings, targets) = (vec![tester.on("Gamma")], vec![tester.page("Garden")]);
    tester.command(Command::Edit(Request::Compose { wipe: false, settings, targets, reason: String::new() }));
    tester.run_until_idle();
    assert_eq!((tester.uses("Gamma").len(), confirmed(&tester.knowledge).len()), (1, 0));
    assert_eq!(tester.command(Command::Edit(Request::Place(tester.mse("Beta"), None))), Waiting::Idle);
    assert!(!tester.uses("Beta").is_empty());
}

#[test]
fn a_ban_withdraws_the_plan_that_waits() {
    for strategy in PLANNERS {
        let mut tester = Tester::at_first_wait(roses(), strategy, Reset::Clear, Mode::Approve);
        let waiting = |tester: &Tester| tester.knowledge.plans.last().unwrap().clone();
        while waiting(&tester).settings.is_empty() {
            tester.command(Command::Approve(waiting(&tester).id));
        }
        let (plan, mse) = (waiting(&tester).id, waiting(&tester).settings[0].mse);
        let next = tester.command(Command::Edit(Request::Place(mse, Some(Standing::Banned))));
        assert_eq!((next, tester.knowledge.plans[plan].status), (Waiting::Plan(PlanId(plan.0 + 1)), PlanStatus::Done));
        assert!(waiting(&tester).settings.iter().all(|setting| setting.mse != mse));
    }
}

#[test]
fn an_accepted_dependency_is_tried_first_and_then_a_pinned_mse() {
    for strategy in PLANNERS {
        let mut tester = acquainted(roses(), strategy);
        let id = tester.add(&["Beta"], "Garden", None);
        tester.edit(Request::Place(tester.mse("Omega"), Some(Standing::Pinned)));
        tester.run_until_idle();
        let plans = &tester.knowledge.plans;
        assert_eq!((plans[PlanId(1)].tests, &plans[PlanId(1)].targets), (Some(id), &vec![tester.page("Garden")]));
        assert_eq!(plans[PlanId(2)].settings, [tester.on("Omega")]);
        assert_eq!(plans.iter().filter(|plan| plan.tests.is_some()).count(), 1);
    }
}

#[test]
fn a_pin_wakes_an_idle_run() {
    for strategy in PLANNERS {
        let mut tester = Tester::at_first_wait(roses(), strategy, Reset::Clear, Mode::Run);
        let next = tester.knowledge.plans.next_id();
        tester.command(Command::Edit(Request::Place(tester.mse("Delta"), Some(Standing::Pinned))));
        assert_eq!(tester.knowledge.plans[next].settings, [tester.on("Delta")]);
    }
}

#[test]
fn a_demoted_mse_comes_last_and_a_new_scope_counts() {
    let mut tester = acquainted(roses(), Strategy::Epidroid);
    tester.edit(Request::Place(tester.mse("Alpha"), Some(Standing::Demoted)));
    tester.edit(Request::Rescope(tester.mse("Gamma"), Some(Scope::IntraPage)));
    tester.run_until_idle();
    let plans = &tester.knowledge.plans;
    assert_eq!(plans.last().unwrap().settings, [tester.on("Alpha")]);
    assert_eq!(
        plans.iter().find(|plan| plan.settings == [tester.on("Gamma")]).unwrap().targets,
        [tester.page("Settings")]
    );
}

#[test]
fn a_rejected_dependency_gets_no_guess() {
    let guesses = |rejects: bool| {
        let toy = Toy::new(|_, page| with_settings(page, when(page == "Garden", text("No Beta flowers yet"))));
        let mut tester = acquainted(toy, Strategy::Epidroid);
        if rejects {
            let id = tester.add(&["Beta"], "Garden", None);
            tester.edit(Request::Judge(id, Some(Verdict::Rejected)));
        }
        tester.run_until_idle();
        let is_it =
            |plan: &&Plan| plan.settings == [tester.on("Beta")] && plan.targets.contains(&tester.page("Garden"));
        tester.knowledge.plans.iter().filter(is_it).count()
    };
    assert_eq!([guesses(false), guesses(true)], [1, 0]);
}

#[test]
fn an_accepted_dependency_gets_no_proof() {
    let controls = |verdict: Option<Verdict>| {
        let toy = Toy::new(|app, page| {
            with_settings(page, when(page == "Garden" && app.has("Beta") && app.has("Delta"), text("Roses")))
        });
        let mut tester = acquainted(toy, Strategy::Full);
        tester.tap(&["Beta", "Delta", "<", "Garden"]);
        let id = tester.add(&["Beta", "Delta"], "Garden", Some("Roses"));
        tester.edit(Request::Judge(id, verdict));
        tester.run_until_idle();
        tester.knowledge.plans.iter().filter(|plan| plan.kind == PlanKind::Control).count()
    };
    assert_eq!([None, Some(Verdict::Accepted)].map(|verdict| controls(verdict) > 0), [true, false]);
}

#[test]
fn no_experiment_is_designed_for_a_rejected_dependency() {
    let mut tester = acquainted(roses(), Strategy::Full);
    tester.tap(&["Beta", "<", "Garden"]);
    let id = tester.add(&["Beta"], "Garden", None);
    let has_experiment = |verdict| {
        tester.edit(Request::Judge(id, verdict));
        let (knowledge, insight) = (&tester.knowledge, Insight::of(&tester.knowledge));
        let ledger = Ledger::of(knowledge, &insight, true);
        let gates = Gates::new(knowledge, &insight, &ledger);
        let designer = Designer::new(&gates, &Default::default(), &|_| false);
        designer.design(&ledger.world_now(&insight), true, &mut fastrand::Rng::with_seed(1)).is_some()
    };
    assert_eq!([None, Some(Verdict::Rejected)].map(has_experiment), [true, false]);
}
