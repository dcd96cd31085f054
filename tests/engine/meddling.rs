//! A tester on the demo phone who does anything at any time.

use epiweave::analysis::vetting::Request;
use epiweave::demo::{Options, Phone};
use epiweave::device::android::{self, Android};
use epiweave::engine::link::{Command, Mode, Waiting};
use epiweave::model::*;
use epiweave::screen::{Action, Verb};
use epiweave::session::Session;
use fastrand::Rng;

use crate::tester::{Tester, settings};

fn whim(knowledge: &Knowledge, random: &mut Rng) -> Option<Command> {
    let [page, other] = [(); 2].map(|()| random.choice(knowledge.pages.iter()).map(|page| page.id));
    let (page, state) = (page?, knowledge.current()?);
    let mse = random.choice(knowledge.mses.iter());
    let setting =
        mse.map(|mse| Setting { mse: mse.id, value: mse.values[random.usize(..mse.values.len())].name.clone() });
    let dependency = random.choice(knowledge.dependencies.iter()).map(|it| it.id);
    let seen = random.choice(&knowledge.graph[page].states).copied();
    let verbs =
        [Verb::Tap, Verb::Tap, Verb::Input, Verb::ScrollDown, Verb::Back, Verb::Enter, Verb::Other, Verb::Resume];
    let action = Action { verb: random.choice(verbs)?, widget: Some(random.usize(..12)), text: Some("x".into()) };
    Some(Command::Edit(match random.usize(..20) {
        0 => return Some(Command::TakeOver),
        1 => return Some(Command::Visit(page)),
        2..5 => return Some(Command::Act(state, action)),
        5 => Request::Merge { page, into: other? },
        6 => Request::Split { states: vec![seen?], title: "Part".into() },
        7 => Request::Undo,
        8 => Request::Place(mse?.id, random.choice(Standing::ALL).copied()),
        9 => Request::Judge(dependency?, random.choice(Verdict::ALL).copied()),
        10 => Request::Retest(dependency?),
        11 => {
            let widget = random.choice(0..knowledge.screen(seen?).widgets.len()).filter(|_| random.bool());
            Request::Add { causes: vec![setting?], effect: Effect { state: seen?, widget, via: None } }
        }
        12 => {
            Request::Compose { wipe: random.bool(), settings: vec![setting?], targets: vec![page], reason: "".into() }
        }
        _ => return Some(Command::HandBack),
    }))
}

#[test]
fn every_strategy_runs_to_its_budget_and_answers_every_edit() {
    for (seed, (strategy, events)) in
        [(Strategy::Full, 700), (Strategy::Epidroid, 400), (Strategy::Dfs, 200)].into_iter().enumerate()
    {
        let phone = Phone::start(Options::default()).unwrap();
        let options = android::Options::new(Some(phone.address()), phone.package());
        let device = Android::connect(options, Default::default()).unwrap();
        let mut tester = Tester::start(device, settings(strategy, Reset::Clear, events), Some(Mode::Step));
        let (mut random, mut edits) = (Rng::with_seed(seed as u64), 0);
        while tester.hear() {
            let Some(waiting) = tester.waiting.clone().filter(|_| tester.answers.len() == edits) else { continue };
            let is_due = !matches!(waiting, Waiting::Step(_)) || random.usize(..6) == 0;
            match whim(&tester.knowledge, &mut random).filter(|_| is_due) {
                Some(command @ Command::Edit(_)) => {
                    edits += 1;
                    tester.send(command);
                    continue;
                }
                Some(command @ Command::Visit(_)) => tester.send(command),
                Some(command) if (waiting == Waiting::Manual) != (command == Command::TakeOver) => tester.send(command),
                _ => tester.send(match waiting {
                    Waiting::Plan(plan) => Command::Approve(plan),
                    Waiting::Step(_) => Command::Step,
                    Waiting::Idle => Command::Finish,
                    Waiting::Manual => Command::HandBack,
                }),
            }
            tester.waiting = None;
        }
        assert!(edits > 10 && tester.answers.len() + 1 >= edits, "{} of {edits}", tester.answers.len());
        assert_eq!(Session::open(tester.folder.path()).unwrap().knowledge.seq, tester.knowledge.seq);
        assert!(matches!(tester.join().ending, Some((Ending::Events | Ending::Exhausted, _))));
    }
}
