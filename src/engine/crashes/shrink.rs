//! Finds the fewest values and steps that still bring a crash about. Each smaller flow is on record as soon as it works.

use super::{Scene, attempt};
use crate::analysis::controls::is_one_way;
use crate::analysis::crashes::Suspect;
use crate::engine::Going;
use crate::engine::pilot::Pilot;
use crate::model::*;

/// The most events spent on one crash.
const ALLOWANCE: u64 = 800;
/// The most presses that a flow keeps on suspicion alone.
const MAX_UNTESTED: usize = 3;

struct Shrinker {
    scene: Scene,
    /// The presses that cannot be undone here, and so cannot be tried without.
    untested: Vec<Suspect>,
    /// The smallest that has worked.
    values: Vec<Suspect>,
    ending: Vec<StepId>,
    last_event: u64,
    /// A trial was left out, for want of events.
    is_cut: bool,
    obstacle: String,
}

pub fn shrink(pilot: &mut Pilot, id: CrashId) -> Going {
    let Some(mut scene) = Scene::of(pilot, id) else { return Ok(()) };
    pilot.executor.recorder.note(format!("Shrinking {id}"), "Replaying it with fewer values and steps.")?;
    let is_stuck = |it: &Suspect| {
        let mse = &pilot.knowledge().mses[it.mse];
        !pilot.executor.can_wipe() && is_one_way(mse) && pilot.insight().values.now(it.mse) != Some(0)
    };
    let stuck: Vec<Suspect> = scene.suspects.extract_if(.., |it| is_stuck(it)).collect();
    scene.suspects.retain(|it| pilot.executor.may_change(it.mse));
    let untested = stuck.into_iter().filter(|it| it.is_likely).take(MAX_UNTESTED).collect();
    let (last_event, obstacle) = (pilot.executor.events + ALLOWANCE, String::new());
    let mut shrinker =
        Shrinker { scene, untested, values: Vec::new(), ending: Vec::new(), last_event, is_cut: false, obstacle };
    let came = shrinker.search(pilot)?;
    let mut crash = Crash { replayed: true, reproduced: came, ..pilot.knowledge().crashes[id].clone() };
    crash
        .flow
        .iter_mut()
        .filter(|_| came)
        .for_each(|flow| flow.minimal = !shrinker.is_cut && shrinker.untested_with(&shrinker.values).is_empty());
    let text =
        if came { pilot.knowledge().describe_flow(&crash) } else { format!("not reproduced: {}", shrinker.obstacle) };
    pilot.executor.recorder.emit(Record::Crash(crash))?;
    Ok(pilot.executor.recorder.note(format!("Crash {id}"), format!("It is {text}."))?)
}

impl Shrinker {
    fn search(&mut self, pilot: &mut Pilot) -> Going<bool> {
        for (index, ending) in self.scene.endings.clone().into_iter().enumerate() {
            // Once the last step alone has failed, a longer ending is tried with every value before it is searched.
            if index > 0 && !self.crashes(pilot, &self.scene.suspects.clone(), &ending)? {
                continue;
            }
            if self.find_values(pilot, &ending)? || index > 0 {
                self.drop_steps(pilot)?;
                self.verify(pilot)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The shortest run of the likeliest suspects that crashes ends in one that is needed. The rest is searched likewise.
    fn find_values(&mut self, pilot: &mut Pilot, ending: &[StepId]) -> Going<bool> {
        let (mut needed, mut rest) = (Vec::new(), self.scene.suspects.clone());
        // With no wipe most are still set, so with nothing to go by, it is cheapest to take half away each time.
        let halves = !pilot.executor.can_wipe() && !rest.iter().any(|it| it.is_likely);
        loop {
            // All of the rest is known to do, once a needed one has been found.
            let (mut too_few, mut enough) = (0, (!needed.is_empty()).then_some(rest.len()));
            while enough.is_none_or(|enough| too_few < enough) {
                let doubled = (too_few * 2).saturating_sub(2).max(too_few).min(rest.len());
                let doubled = if halves && needed.is_empty() { rest.len() } else { doubled };
                let count = enough.map_or(doubled, |enough| doubled.min((too_few + enough) / 2));
                match self.crashes(pilot, &[&needed, &rest[..count]].concat(), ending)? {
                    true => enough = Some(count),
                    false if count == rest.len() => return Ok(false),
                    false => too_few = count + 1,
                }
            }
            rest.truncate(enough.unwrap_or(0));
            match rest.pop() {
                Some(last) => needed.push(last),
                None => return Ok(true),
            }
        }
    }

    /// Leaves out ever shorter runs of steps. The way between those that stay is found anew.
    fn drop_steps(&mut self, pilot: &mut Pilot) -> Going {
        let mut length = self.ending.len() / 2;
        while length > 0 {
            let mut start = 0;
            while start + 1 < self.ending.len() {
                let end = (start + length).min(self.ending.len() - 1);
                let fewer = [&self.ending[..start], &self.ending[end..]].concat();
                if !self.crashes(pilot, &self.values.clone(), &fewer)? {
                    start = end;
                }
            }
            length /= 2;
        }
        Ok(())
    }

    /// With no wipe, the values were mostly set before the trial began. A last one shows the steps that set them.
    fn verify(&mut self, pilot: &mut Pilot) -> Going {
        if !pilot.executor.can_wipe() && !self.values.is_empty() && !self.is_cut {
            self.scene.undo_all_but(pilot, &[])?;
            self.last_event = u64::MAX;
            self.crashes(pilot, &self.values.clone(), &self.ending.clone())?;
        }
        Ok(())
    }

    /// The presses that a flow with these values keeps: those that open its way, or all if it has no other cause.
    fn untested_with(&self, values: &[Suspect]) -> Vec<Suspect> {
        let has_cause = values.iter().any(|it| !it.is_gate);
        self.untested.iter().filter(|it| it.is_gate || !has_cause).copied().collect()
    }

    fn crashes(&mut self, pilot: &mut Pilot, values: &[Suspect], ending: &[StepId]) -> Going<bool> {
        if pilot.executor.events >= self.last_event {
            self.is_cut = true;
            return Ok(false);
        }
        self.scene.undo_all_but(pilot, values)?;
        let (id, knowledge) = (self.scene.crash, pilot.knowledge());
        let (to_set, settings) = (
            Scene::settings(knowledge, values),
            Scene::settings(knowledge, &[values, &self.untested_with(values)].concat()),
        );
        let span = match attempt(pilot, id, &to_set, ending)? {
            Ok(span) => span,
            Err(obstacle) => {
                self.obstacle = obstacle;
                return Ok(false);
            }
        };
        (self.values, self.ending) = (values.to_vec(), ending.to_vec());
        let flow = Flow { settings, ending: ending.to_vec(), span, minimal: false, fresh: pilot.executor.can_wipe() };
        let crash = pilot.knowledge().crashes[id].clone();
        let steps = pilot.knowledge().flow_steps(&flow).count();
        pilot.executor.recorder.emit(Record::Crash(Crash {
            steps,
            reproduced: true,
            replayed: true,
            flow: Some(flow),
            ..crash
        }))?;
        Ok(true)
    }
}
