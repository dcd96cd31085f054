//! What the tester wants of the device comes before the strategy: their actions, their visits, their plans and their cases.

use super::gate::Wish;
use super::pilot::Pilot;
use super::plans::{self, Mishap};
use super::tour::Presses;
use super::{Going, Halt, cases, proof, retest, stabilize};
use crate::model::{PageId, Plan, PlanKind, PlanStatus, Purpose, Strategy};
use crate::screen::Verb;

/// Starts the app if need be, and returns once the tester wants nothing more.
pub fn attend(pilot: &mut Pilot) -> Going {
    pilot.executor.gate.set_on_errand(true);
    let attended = loop {
        match serve(pilot) {
            Ok(true) | Err(Halt::Detour) => {}
            other => break other.map(drop),
        }
    };
    pilot.executor.gate.set_on_errand(false);
    attended
}

/// Does one thing for the tester, and tells whether there was one.
fn serve(pilot: &mut Pilot) -> Going<bool> {
    pilot.executor.crew.drop_claim();
    pilot.executor.stand_by();
    pilot.executor.check_ending()?;
    pilot.catch_up();
    if !pilot.executor.gate.is_watched() {
        return if pilot.executor.unbounded { Ok(false) } else { pilot.executor.start_app().map(|()| false) };
    }
    let wish = pilot.executor.gate.next_wish();
    if let Some(case) = wish.is_none().then(|| pilot.executor.gate.cases.pop_front()).flatten() {
        let ran = cases::run(pilot, case);
        if let Err(Halt::Failed(_)) = ran {
            pilot.executor.gate.cases.push_front(case);
        }
        return ran.map(|()| true);
    }
    // A case starts the app by itself.
    if wish.is_some() || !pilot.executor.unbounded {
        pilot.executor.start_app()?;
    }
    match wish {
        Some(Wish::TakeOver) => {}
        Some(Wish::Visit(page)) => visit(pilot, page)?,
        Some(Wish::Act(state, action)) => pilot.executor.act_by_hand(state, action)?,
        Some(Wish::KeepSetup) => pilot.executor.keep_setup()?,
        Some(Wish::HandBack) => {
            stabilize::slice_manual(&mut pilot.executor.recorder, &pilot.executor.settings)?;
            // What the tester did may have opened the ways that missed.
            pilot.forgive();
        }
        None => {
            pilot.executor.gate.plan_queued = false;
            let is_queued = |plan: &&Plan| plan.kind.is_the_testers() && plan.status == PlanStatus::Proposed;
            match pilot.knowledge().plans.iter().find(is_queued).cloned() {
                Some(plan) => pilot.executor.start_app().and_then(|()| run_plan(pilot, plan))?,
                None if pilot.executor.gate.is_manual() => {
                    pilot.executor.record_allowances()?;
                    pilot.executor.gate.await_wish(&mut pilot.executor.recorder)?;
                }
                None => return Ok(false),
            }
        }
    }
    Ok(true)
}

fn visit(pilot: &mut Pilot, page: PageId) -> Going {
    let Some(page) = pilot.knowledge().successor(page) else {
        return pilot.executor.gate.notice("That page has no states to go to.");
    };
    pilot.forgive();
    let arrived = pilot.go(|place| place.page == page, Purpose::Navigate)?;
    let title = &pilot.knowledge().pages[page].title;
    pilot.executor.gate.notice(if arrived {
        format!("Arrived at {title}.")
    } else {
        format!("{title} could not be reached: the known ways there are shut, held or banned.")
    })
}

fn run_plan(pilot: &mut Pilot, plan: Plan) -> Going {
    match plan.tests.filter(|_| plan.kind == PlanKind::Retest) {
        Some(dependency) => {
            plans::carry_out(pilot, plan, |pilot| Ok(retest::run(pilot, dependency, retest::ROUNDS)?.mishap))?
        }
        None => plans::carry_out(pilot, plan.clone(), |pilot| composed(pilot, &plan))?,
    };
    if pilot.executor.settings.strategy == Strategy::Full {
        proof::update(&mut pilot.executor.recorder, &pilot.executor.settings)?;
    }
    Ok(())
}

fn composed(pilot: &mut Pilot, plan: &Plan) -> Going<Option<Mishap>> {
    if plan.wipe && pilot.executor.has_leave_to_wipe() {
        pilot.send(Verb::Wipe, Purpose::Mutate)?;
    } else if plan.wipe {
        pilot
            .executor
            .recorder
            .note(format!("Plan {}: no wipe", plan.id.0), "Clearing the app's data needs --reset clear.")?;
    }
    if let Err(detail) = pilot.ensure_all(&plan.settings)? {
        return Ok(Some(pilot.mishap(detail)));
    }
    let pages: Vec<PageId> = plan.targets.iter().filter_map(|page| pilot.knowledge().successor(*page)).collect();
    if pages.is_empty() {
        return Ok(Some(pilot.mishap("its pages no longer have states".into())));
    }
    pilot.replay_pages(&pages, Presses::All, false)
}
