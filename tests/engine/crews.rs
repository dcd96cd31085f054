//! Several devices in one run. Who does what differs from run to run, so each test holds for every order.

use std::collections::BTreeSet;
use std::sync::{Arc, Barrier};

use epiweave::device::{Device, DeviceError, DeviceInfo, Input, Launch, Look, Signals};
use epiweave::engine::Assigned;
use epiweave::engine::link::{Command, Mode, Waiting};
use epiweave::model::*;
use epiweave::session::Writer;

use crate::tester::{Tester, settings};
use crate::toy::Item::{Button, Link, Switch};
use crate::toy::{App, Item, Toy, text};

fn house(app: &App, page: &str) -> Vec<Item> {
    let shown = |flag, item| Vec::from_iter(app.has(flag).then_some(item));
    match page {
        "Home" => vec![Link("Cellar"), Link("Kitchen"), Link("Attic"), Link("Garden")],
        "Cellar" => vec![Switch("Gas"), Switch("Water"), Switch("Power")],
        "Kitchen" => [vec![text("A stove")], shown("Gas", text("A flame"))].concat(),
        "Attic" => [vec![text("A trunk")], shown("premium", text("A telescope"))].concat(),
        _ => [vec![Button("Rake")], shown("Water", text("A fountain"))].concat(),
    }
}

const PLANTED: [(&str, &str); 2] = [("Gas", "A flame"), ("Water", "A fountain")];

/// It starts together with the others, and is lost after so many events.
struct Frail {
    toy: Toy,
    start: Option<Arc<Barrier>>,
    events_left: usize,
}

impl Frail {
    fn wear(&mut self) -> Result<(), DeviceError> {
        self.start.take().map(|start| start.wait());
        self.events_left = self.events_left.checked_sub(1).ok_or(DeviceError::Failed("It was unplugged.".into()))?;
        Ok(())
    }
}

impl Device for Frail {
    fn info(&self) -> &DeviceInfo {
        self.toy.info()
    }

    fn launch(&mut self, how: Launch) -> Result<(), DeviceError> {
        self.wear().and_then(|()| self.toy.launch(how))
    }

    fn send(&mut self, input: &Input) -> Result<(), DeviceError> {
        self.wear().and_then(|()| self.toy.send(input))
    }

    fn look(&mut self) -> Result<Look, DeviceError> {
        self.toy.look()
    }

    fn signals(&mut self) -> Result<Signals, DeviceError> {
        self.toy.signals()
    }

    fn screenshot(&mut self) -> Result<Vec<u8>, DeviceError> {
        self.toy.screenshot()
    }
}

const STURDY: usize = usize::MAX;

fn start(toys: Vec<(Toy, usize)>, settings: Settings, mode: Option<Mode>) -> Tester {
    let start = (mode != Some(Mode::Step)).then(|| Arc::new(Barrier::new(toys.len())));
    let assign = |(index, (toy, events_left))| Assigned {
        serial: format!("toy-{index}"),
        ..Assigned::of(Frail { toy, start: start.clone(), events_left })
    };
    let folder = tempfile::tempdir().unwrap();
    Writer::create(folder.path(), "toy", None).unwrap();
    Tester::resume_on(folder, toys.into_iter().enumerate().map(assign).collect(), settings, mode)
}

fn houses(lives: &[usize]) -> Vec<(Toy, usize)> {
    lives.iter().map(|life| (Toy::new(house), *life)).collect()
}

#[track_caller]
fn assert_finds_what_was_planted(knowledge: &Knowledge) {
    let confirmed = knowledge.dependencies.iter().filter(|it| it.status == Status::Confirmed);
    let found =
        confirmed.map(|it| (&*knowledge.mses[it.causes[0].mse].label, knowledge.effect_label(it.effect).unwrap()));
    let story = |lane| {
        let steps = knowledge.steps.iter().filter(|step| knowledge.lane_of(step.id) == lane);
        String::from_iter(steps.map(|it| {
            format!("{}{} {}, ", it.id, it.plan.map_or("".into(), |it| format!("/{}", it.0)), knowledge.describe(it))
        })) + "\n"
    };
    assert_eq!(BTreeSet::from_iter(found), PLANTED.into(), "{}", String::from_iter(knowledge.lanes().map(story)));
}

#[track_caller]
fn assert_each_thing_is_on_one_device(knowledge: &Knowledge) {
    let lanes = |steps: Vec<StepId>| BTreeSet::from_iter(steps.into_iter().map(|it| knowledge.lane_of(it))).len();
    for step in knowledge.steps.iter().filter(|step| step.from.is_some()) {
        assert_eq!(step.from, knowledge.before(step.id).map(|it| it.to), "{step:?}");
    }
    for plan in knowledge.plans.iter() {
        let steps = knowledge.steps.iter().filter(|step| step.plan == Some(plan.id)).map(|step| step.id);
        assert!(lanes(steps.collect()) <= 1 && plan.status != PlanStatus::Running, "{plan:?}");
    }
    for evidence in knowledge.dependencies.iter().filter_map(|it| it.evidence.as_ref()) {
        assert_eq!(lanes([&evidence.controls[..], &[evidence.treated]].concat()), 1, "{evidence:?}");
    }
    assert!(knowledge.fragments.iter().all(|fragment| lanes(fragment.raw.clone()) == 1));
}

#[test]
fn every_strategy_shares_one_graph_and_one_budget() {
    for (strategy, reset) in Strategy::ALL.iter().flat_map(|it| [(*it, Reset::Clear), (*it, Reset::Restart)]) {
        for budget in [9, 200] {
            let knowledge = start(houses(&[STURDY; 3]), settings(strategy, reset, budget), None).join();
            assert_each_thing_is_on_one_device(&knowledge);
            assert!(knowledge.events <= budget, "{strategy} sent {}", knowledge.events);
            assert!(budget < 200 || strategy == Strategy::Random || knowledge.pages.len() == 5, "{strategy}");
        }
    }
}

#[test]
fn what_differs_between_accounts_is_no_dependency_and_each_gets_its_own_values_back() {
    let accounts: [&[&str]; 3] = [&[], &["premium", "Gas", "Power"], &["Water"]];
    let toys = accounts.map(|flags| (Toy::new(house).with_flags(flags), STURDY));
    let knowledge = start(toys.into(), settings(Strategy::Full, Reset::Restart, 3000), None).join();
    assert_each_thing_is_on_one_device(&knowledge);
    assert_finds_what_was_planted(&knowledge);
    for (lane, flags) in knowledge.lanes().zip(accounts) {
        let in_cellar = |step: &&Step| knowledge.lane_of(step.id) == lane && knowledge.place_name(step.to) == "Cellar";
        let Some(last) = knowledge.steps.iter().rfind(in_cellar) else { continue };
        for switch in
            knowledge.screen(last.to).widgets.iter().filter(|it| ["Gas", "Water", "Power"].contains(&&*it.label))
        {
            assert_eq!(switch.on, flags.contains(&&*switch.label), "{} in {lane:?}", switch.label);
        }
    }
}

#[test]
fn whenever_a_device_is_lost_the_other_finishes_its_work() {
    let mut losses = 0;
    for life in [0, 1, 3, 6, 10, 15, 22, 30] {
        let knowledge = start(houses(&[life, STURDY]), settings(Strategy::Full, Reset::Clear, 3000), None).join();
        assert_each_thing_is_on_one_device(&knowledge);
        assert_eq!(knowledge.ending.as_ref().unwrap().0, Ending::Exhausted);
        assert_finds_what_was_planted(&knowledge);
        losses += knowledge.lost.len();
    }
    assert!(losses > 0);
}

#[test]
fn a_run_that_loses_every_device_has_failed() {
    let mut tester = start(houses(&[2, 4]), settings(Strategy::Full, Reset::Clear, 300), None);
    tester.hear_out();
    assert_eq!(tester.knowledge.ending, Some((Ending::Failed, "It was unplugged.".into())));
    assert_eq!(tester.knowledge.lost.len(), 1);
}

#[test]
fn stepping_and_taking_over_move_only_the_device_that_is_watched() {
    let mut tester = start(houses(&[STURDY; 3]), settings(Strategy::Full, Reset::Clear, 3000), Some(Mode::Step));
    let lanes = |tester: &Tester| Vec::from_iter(tester.knowledge.progress.iter().map(|it| it.lane.0));
    tester.next_wait();
    tester.command(Command::Step);
    tester.command(Command::Step);
    tester.command(Command::Watch(Lane(2)));
    tester.command(Command::Step);
    assert_eq!((tester.watched, lanes(&tester)), (Lane(2), vec![0, 0, 2]));

    assert_eq!(tester.command(Command::TakeOver), Waiting::Manual);
    tester.send(Command::Mode(Mode::Run));
    tester.tap(&["Cellar", "Gas", "<", "Kitchen"]);
    assert_eq!(lanes(&tester)[3..], [2; 4]);

    tester.run_until_idle();
    assert_finds_what_was_planted(&tester.knowledge);
    assert_eq!(tester.command(Command::Watch(Lane((tester.watched.0 + 1) % 3))), Waiting::Idle);
    let (watched, before) = (tester.watched, tester.knowledge.steps.len());
    let page = tester.page("Attic");
    assert_eq!(tester.command(Command::Visit(page)), Waiting::Manual);
    assert!(lanes(&tester)[before..].iter().all(|lane| *lane == watched.0));
    tester.knowledge.focus = watched;
    assert_eq!(tester.here(), "Attic");
    tester.quit();
}

#[test]
fn a_plan_is_asked_about_with_its_own_device_in_view() {
    let mut tester = start(houses(&[STURDY; 3]), settings(Strategy::Full, Reset::Clear, 3000), Some(Mode::Approve));
    let mut asked = Vec::new();
    let mut waiting = tester.next_wait();
    while let Waiting::Plan(plan) = waiting {
        asked.push((plan, tester.watched));
        waiting = tester.command(Command::Approve(plan));
    }
    tester.send(Command::Finish);
    let knowledge = tester.join();
    assert_finds_what_was_planted(&knowledge);
    for step in knowledge.steps.iter() {
        assert!(step.plan.is_none_or(|plan| asked.contains(&(plan, knowledge.lane_of(step.id)))), "{step:?}");
    }
}

#[test]
fn an_allowed_action_stays_with_the_device_that_was_watched() {
    fn shop(_: &App, page: &str) -> Vec<Item> {
        if page == "Home" { vec![Link("Till")] } else { vec![Button("Pay now")] }
    }
    let toys = vec![(Toy::new(shop), STURDY), (Toy::new(shop), STURDY)];
    let mut tester = start(toys, settings(Strategy::Forward, Reset::Restart, 3000), Some(Mode::Run));
    tester.next_wait();
    let watched = tester.watched;
    tester.send(Command::Allow(HeldId(1)));
    tester.command(Command::Watch(Lane(1 - watched.0)));
    tester.send(Command::Finish);
    let knowledge = tester.join();
    let payments = knowledge.steps.iter().filter(|step| knowledge.describe(step).contains("Pay now"));
    assert_eq!(BTreeSet::from_iter(payments.map(|step| knowledge.lane_of(step.id))), [watched].into());
}

#[test]
fn stepping_through_a_whole_run_never_hangs() {
    let mut tester = start(houses(&[STURDY; 3]), settings(Strategy::Forward, Reset::Clear, 3000), Some(Mode::Step));
    let mut waiting = tester.next_wait();
    while waiting != Waiting::Idle {
        waiting = tester.command(Command::Step);
        if waiting != Waiting::Idle && tester.knowledge.steps.len().is_multiple_of(2) {
            waiting = tester.command(Command::Watch(Lane((tester.watched.0 + 1) % 3)));
        }
    }
    assert_eq!(tester.knowledge.pages.len(), 5);
    tester.quit();
}

#[test]
fn a_new_device_leaves_the_lane_of_a_lost_one_free() {
    let knowledge = start(houses(&[STURDY, 0]), settings(Strategy::Forward, Reset::Restart, 100), None).join();
    assert_eq!(knowledge.lanes_for(&["spare", "toy-0"]), [Lane(2), Lane(0)]);
    assert_eq!(knowledge.lanes_for(&["toy-1"]), [Lane(1)]);
}
