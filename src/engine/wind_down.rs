//! The end of a run: shrinking its crashes and putting back its changes, from what the budget has kept for both.

use super::executor::Spending;
use super::pilot::Pilot;
use super::restore::Restorer;
use super::{Failure, Going, Halt, crashes, plans};
use crate::model::{Ending, Purpose, Record, Reset, Strategy};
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

/// Tells whether there was a crash to shrink.
pub fn shrink_crashes(pilot: &mut Pilot) -> Going<bool> {
    let mut any = false;
    while let Some(id) = { pilot.executor.crashes_to_shrink().next() } {
        spend_on(pilot, Spending::Shrinking, |pilot| {
            pilot.executor.check_budget().and_then(|()| crashes::shrink(pilot, id))
        })?;
        any |= pilot.executor.reserve.shrunk.insert(id);
    }
    Ok(any)
}

/// The work has stopped for this reason. Tells whether it can go on, as it can with what shrinking did not need.
pub fn run(pilot: &mut Pilot, restorer: &mut Restorer, ending: Ending) -> Going<bool> {
    plans::close_unfinished(&mut pilot.executor.recorder)?;
    let is_spent = matches!(ending, Ending::Events | Ending::Time);
    match ending {
        Ending::Interrupted => return Ok(false),
        Ending::Quit => pilot.executor.gate.detach(),
        _ if !pilot.executor.unbounded && shrink_crashes(pilot)? && is_spent => return Ok(true),
        _ => {}
    }
    if pilot.executor.restores() {
        spend_on(pilot, Spending::Restoring, |pilot| {
            restorer.run(pilot)?;
            let must_spend = ending == Ending::Events && pilot.executor.settings.strategy == Strategy::Random;
            if must_spend { wander(pilot) } else { Ok(()) }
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

pub fn report(pilot: &mut Pilot, restorer: &Restorer, ending: &Result<Ending, Failure>) -> Result<(), Failure> {
    let otherwise = match ending {
        _ if !pilot.executor.restores() => "--keep-changes was given",
        Ok(Ending::Events) => "the budget ran out",
        _ => "the run was cut short",
    };
    let restoration = (pilot.executor.settings.reset == Reset::Restart).then(|| restorer.report(pilot, otherwise));
    match restoration.filter(|it| *it != Default::default()) {
        Some(restoration) => Ok(pilot.executor.recorder.emit(Record::Restoration(restoration))?),
        None => Ok(()),
    }
}
