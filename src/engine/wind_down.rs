//! The end of a run: shrinking its crashes and putting back its changes, from what the budget has kept for both.

use super::executor::{Executor, Spending};
use super::pilot::Pilot;
use super::restore::Restorer;
use super::{Failure, Going, Halt, crashes};
use crate::model::{CrashId, Ending, Purpose, Reset, Strategy};
use crate::screen::{Action, Role, Verb};

fn spend_on(pilot: &mut Pilot, spending: Spending, work: impl FnOnce(&mut Pilot) -> Going) -> Going {
    pilot.executor.reserve.spending = spending;
    let done = work(pilot);
    pilot.executor.reserve.spending = Spending::Strategy;
    match done {
        Err(Halt::End(Ending::Events | Ending::Time)) => Ok(()),
        done => done,
    }
}

/// A crash may lean on what its own device holds, so it is shrunk there.
fn next_to_shrink(pilot: &Pilot) -> Option<CrashId> {
    let knowledge = pilot.knowledge();
    pilot.executor.crashes_to_shrink().find(|crash| {
        let first = knowledge.steps.iter().find(|step| step.crash == Some(*crash));
        first.is_none_or(|step| pilot.executor.crew.answers_for(knowledge.lane_of(step.id)))
    })
}

/// Tells whether there was a crash to shrink.
pub fn shrink_crashes(pilot: &mut Pilot) -> Going<bool> {
    let mut any = false;
    while let Some(id) = next_to_shrink(pilot) {
        spend_on(pilot, Spending::Shrinking, |pilot| {
            pilot.executor.check_budget().and_then(|()| crashes::shrink(pilot, id))
        })?;
        any |= pilot.executor.crew.shrunk.insert(id);
        pilot.executor.crew.bell.ring();
    }
    Ok(any)
}

/// What was kept for the other devices' crashes may be left over too. Tells whether there was a crash to shrink.
fn see_all_shrunk(pilot: &mut Pilot) -> Going<bool> {
    let mut any = shrink_crashes(pilot)?;
    // While the tester has this device, the others stand still.
    let others_go_on = |executor: &Executor| executor.crew.ending().is_none() && !executor.gate.is_manual();
    while pilot.executor.crashes_to_shrink().next().is_some() && others_go_on(&pilot.executor) {
        spend_on(pilot, Spending::Shrinking, |pilot| pilot.executor.await_others())?;
        shrink_crashes(pilot)?;
        any = true;
    }
    Ok(any)
}

/// The work has stopped for this reason. Tells whether it can go on, as it can with what shrinking did not need.
pub fn run(pilot: &mut Pilot, restorer: &mut Restorer, ending: Ending) -> Going<bool> {
    pilot.executor.crew.drop_claim();
    let is_spent = matches!(ending, Ending::Events | Ending::Time);
    match ending {
        Ending::Interrupted => {
            pilot.executor.crew.end(ending);
            return Ok(false);
        }
        Ending::Quit => pilot.executor.gate.detach(),
        _ if pilot.executor.unbounded => {}
        _ if is_spent && see_all_shrunk(pilot)? => return Ok(true),
        _ => drop(shrink_crashes(pilot)?),
    }
    pilot.executor.crew.end(ending);
    if pilot.executor.restores() {
        spend_on(pilot, Spending::Restoring, |pilot| {
            restorer.run(pilot)?;
            let must_spend = ending == Ending::Events && pilot.executor.settings.strategy == Strategy::Random;
            if must_spend && pilot.executor.await_all_restored() { wander(pilot) } else { Ok(()) }
        })?;
    }
    Ok(false)
}

/// `random` always spends its budget, and what is left now must change nothing.
fn wander(pilot: &mut Pilot) -> Going {
    loop {
        pilot.recover()?;
        let harmless = pilot.screen().widgets.iter().enumerate().filter_map(|(index, widget)| match widget.role {
            Role::Tab => Some(Action::on(Verb::Tap, index)),
            Role::List => Some(Action::on(Verb::ScrollDown, index)),
            _ => None,
        });
        let choices: Vec<Action> =
            harmless.filter(|_| !pilot.screen().overlay).chain([Action::bare(Verb::Back)]).collect();
        let action = pilot.random.choice(choices).unwrap_or(Action::bare(Verb::Back));
        pilot.executor.act(action, Purpose::Explore)?;
    }
}

/// Adds what this device has put back, and has not, to the run's report.
pub fn report(pilot: &mut Pilot, restorer: &Restorer, ending: &Result<Ending, Failure>) {
    let otherwise = match ending {
        _ if !pilot.executor.restores() => "--keep-changes was given",
        Ok(Ending::Events) => "the budget ran out",
        _ => "the run was cut short",
    };
    if pilot.executor.settings.reset == Reset::Restart {
        let (own, all) = (restorer.report(pilot, otherwise), &mut pilot.executor.crew.restoration);
        all.restored += own.restored;
        all.left.extend(own.left);
    }
}
