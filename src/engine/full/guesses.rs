//! Plans for one value at a time, on the pages that the reasoner names.

use super::{Campaign, SPELL, profile_new};
use crate::analysis::controls::is_one_way;
use crate::engine::frontier::Tier;
use crate::engine::pilot::Pilot;
use crate::engine::plans::{self, Draft};
use crate::engine::steering::{self, Pin};
use crate::engine::tour::{self, Presses, Stop};
use crate::engine::{Going, Halt};
use crate::model::{MseId, MseKind, PageId, Purpose, Scope, Stage, Standing};
use crate::reason::{Answer, CONFIDENT, Impact};

/// A sweep tests every guess at once, so only the surest few get a plan of their own.
const MAX_GUESSES: usize = 3;
const MAX_DEAD_ENDS: usize = 10;

/// What each round of waiting adds to a guess's confidence, so that the queue's tail gets its turn.
const AGEING: f64 = 0.1;

fn priority(impacts: &[Impact], rounds_waited: u32) -> f64 {
    impacts.first().map_or(0.0, |impact| impact.confidence) + AGEING * f64::from(rounds_waited)
}

/// The plans for accepted dependencies and pinned MSEs.
pub(super) fn favoured(pilot: &mut Pilot) -> Going {
    loop {
        steering::try_accepted(pilot)?;
        let Some(Pin { mse, value, impacts }) = steering::next_pin(pilot)? else { return Ok(()) };
        try_guess(pilot, mse, value, &impacts)?;
    }
}

fn try_guess(pilot: &mut Pilot, mse: MseId, value: usize, impacts: &Answer<Vec<Impact>>) -> Going {
    let cause = plans::setting(&pilot.knowledge().mses[mse], value);
    for impact in impacts.value.iter().filter(|impact| impact.confidence >= CONFIDENT) {
        plans::suppose(&mut pilot.executor.recorder, (&pilot.counsel.lock(), impacts.exchange), &cause, impact)?;
    }
    let stops = impacts.value.iter().flat_map(|impact| pilot.stops_on(impact.page, Presses::All)).collect();
    let draft = steering::guess(pilot.knowledge(), cause, &impacts.value);
    let body = |pilot: &mut Pilot| match pilot.ensure(mse, value)? {
        Ok(()) => pilot.tour(stops, false).map(|missed| pilot.unreached(&missed)),
        Err(detail) => Ok(Some(pilot.mishap(detail))),
    };
    plans::run(pilot, draft, body).map(drop)
}

impl Campaign {
    /// A plan for each value whose likely pages have not been seen under it.
    pub(super) fn guess(&mut self, pilot: &mut Pilot) -> Going {
        favoured(pilot)?;
        let knowledge = pilot.knowledge();
        let reaching =
            knowledge.queue().into_iter().filter(|it| it.scope.is_some_and(|scope| scope != Scope::IntraPage));
        let mses: Vec<MseId> = reaching
            .map(|it| it.mse)
            .filter(|mse| {
                knowledge.mses[*mse].kind != MseKind::Container && knowledge.is_within(knowledge.mse_page(*mse))
            })
            .collect();
        if !pilot.executor.settings.reasoning {
            return Ok(());
        }
        let impacts = pilot.ask(|reasoner, view| reasoner.infer_impact(view, &mses))?;
        let mut guesses: Vec<_> = mses.into_iter().zip(impacts).collect();
        let priority = |(mse, answer): &(MseId, Answer<Vec<Impact>>)| {
            priority(&answer.value, self.waited.get(mse).copied().unwrap_or(0))
        };
        let is_demoted = |mse: MseId| pilot.knowledge().steering(mse).standing == Some(Standing::Demoted);
        guesses.sort_by(|a, b| is_demoted(a.0).cmp(&is_demoted(b.0)).then(priority(b).total_cmp(&priority(a))));
        let mut left = MAX_GUESSES;
        for (id, Answer { value: mut impacts, exchange }) in guesses {
            favoured(pilot)?;
            if matches!(pilot.knowledge().steering(id).standing, Some(Standing::Pinned | Standing::Banned)) {
                continue;
            }
            let mse = pilot.knowledge().mses[id].clone();
            let now =
                pilot.insight().values.now(id).filter(|value| *value != 0 && !self.guessed.contains(&(id, *value)));
            let Some(value) = now.or(plans::value_to_try(&mse, |value| !self.guessed.contains(&(id, value)))) else {
                continue;
            };
            let seen_under = |page: PageId| {
                pilot.knowledge().graph[page]
                    .arrivals
                    .iter()
                    .any(|step| pilot.insight().values.at(id, *step) == Some(value))
            };
            impacts.retain(|impact| impact.confidence >= CONFIDENT);
            steering::drop_judged(pilot.knowledge(), &plans::setting(&mse, value), &mut impacts);
            impacts.truncate(2);
            impacts.retain(|impact| !seen_under(impact.page) && !pilot.stops_on(impact.page, Presses::All).is_empty());
            if impacts.is_empty() || left == 0 {
                *self.waited.entry(id).or_default() += u32::from(!impacts.is_empty());
                continue;
            }
            self.guessed.insert((id, value));
            self.waited.remove(&id);
            left -= 1;
            let tried = try_guess(pilot, id, value, &Answer { value: impacts, exchange });
            if matches!(tried, Err(Halt::Detour)) {
                self.guessed.remove(&(id, value));
            }
            tried?;
        }
        Ok(())
    }

    /// After each lasting press, looks at once at the pages that it may have changed.
    pub(super) fn press_one_by_one(&mut self, pilot: &mut Pilot) -> Going {
        let mut hops = 0;
        while pilot.executor.share_spent() < 0.6 {
            pilot.executor.recorder.enter(Stage::Explore)?;
            pilot.explore(Tier::Fresh, pilot.knowledge().events + SPELL)?;
            pilot.recover()?;
            let known = pilot.knowledge().mses.len();
            let Some((task, route)) = pilot.nearest(|place| pilot.frontier.next(&pilot.executor, place, Tier::Lasting))
            else {
                break;
            };
            pilot.advance(&task, route.first().copied(), &mut hops, Purpose::Explore)?;
            let pressed = pilot.knowledge().mses.iter().skip(known).find(|mse| {
                is_one_way(mse) && mse.trigger.last() == pilot.knowledge().last_step().map(|step| &step.id)
            });
            let Some((id, cause)) = pressed.map(|mse| (mse.id, plans::setting(mse, 1))) else { continue };
            profile_new(pilot)?;
            let answers = pilot.ask(|reasoner, view| reasoner.infer_impact(view, &[id]))?;
            let mut impacts: Vec<Impact> = answers.into_iter().flat_map(|answer| answer.value).take(3).collect();
            steering::drop_judged(pilot.knowledge(), &cause, &mut impacts);
            let mut draft = Draft::guess(cause, &impacts);
            let mut stops: Vec<Stop> =
                draft.targets.iter().flat_map(|page| pilot.stops_on(*page, Presses::Harmless)).collect();
            stops.extend(
                pilot.dead_ends().into_iter().filter(|stop| !draft.targets.contains(&stop.0.page)).take(MAX_DEAD_ENDS),
            );
            draft.targets = tour::pages_of(&stops);
            draft.reason =
                format!("This press cannot be undone, so look for its effects before the next one. {}", draft.reason);
            plans::run(pilot, draft, |pilot| pilot.tour(stops, false).map(|_| None))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weak_guess_that_has_waited_overtakes_a_strong_new_one() {
        let guess = |confidence| [Impact { page: PageId(1), confidence, reason: String::new() }];
        assert!(priority(&guess(CONFIDENT), 1) < priority(&guess(0.9), 0));
        assert!(priority(&guess(CONFIDENT), 7) > priority(&guess(1.0), 0));
    }
}
