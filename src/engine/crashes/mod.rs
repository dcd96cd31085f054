//! Brings a crash about again, and shrinks the way to it.

mod shrink;

pub use self::shrink::shrink;
use super::pilot::Pilot;
use super::{Going, plans, restore};
use crate::analysis::changes::Owed;
use crate::analysis::crashes::{Suspect, suspects};
use crate::model::*;
use crate::screen::Verb;

/// The most steps before a crash that are replayed for it.
const MAX_ENDING: usize = 60;

/// The steps from a launch to the crash, or why it did not come.
type Trial = Result<(StepId, StepId), String>;

/// What is known of one crash before it is replayed.
struct Scene {
    crash: CrashId,
    suspects: Vec<Suspect>,
    /// The crashing step alone, then with what was done on its page, then with all since the app started.
    endings: Vec<Vec<StepId>>,
}

impl Scene {
    fn of(pilot: &Pilot, crash: CrashId) -> Option<Self> {
        let (knowledge, trail) = (pilot.knowledge(), &pilot.insight().trail);
        let step = knowledge.steps.iter().find(|step| step.crash == Some(crash))?;
        let mark = trail.mark(step.id);
        let before = || knowledge.back_from(step.id).skip(1).take(MAX_ENDING);
        let in_process = before().take_while(|it| trail.mark(it.id).process == mark.process && it.crash.is_none());
        let acts =
            |it: &&Step| !it.action.verb.is_scroll() && !matches!(it.action.verb, Verb::HideKeyboard | Verb::Other);
        let mut whole: Vec<StepId> =
            in_process.filter(acts).filter(|it| it.purpose != Purpose::Setup).map(|it| it.id).collect();
        whole.retain(|_| !step.action.verb.is_launch());
        whole.reverse();
        whole.push(step.id);
        let on_page = whole.iter().copied().filter(|it| Some(*it) > mark.opener).collect();
        let mut endings = vec![vec![step.id], on_page, whole];
        endings.dedup();
        Some(Self { crash, suspects: suspects(knowledge, pilot.insight(), step, &pilot.keys_to(&[step.id])), endings })
    }

    /// In the order in which they were set, since one may have opened the way to another.
    fn settings(knowledge: &Knowledge, suspects: &[Suspect]) -> Vec<Setting> {
        let mut suspects = suspects.to_vec();
        suspects.sort_by_key(|it| it.since);
        suspects.iter().map(|it| plans::setting(&knowledge.mses[it.mse], it.value)).collect()
    }

    /// With no wipe, what a trial must do without is put back by hand.
    fn undo_all_but(&self, pilot: &mut Pilot, kept: &[Suspect]) -> Going {
        let spare = |pilot: &Pilot| {
            let is_kept = |it: &&Suspect| kept.iter().any(|kept| kept.mse == it.mse);
            let set = self.suspects.iter().filter(|it| !is_kept(it) && pilot.insight().values.now(it.mse) != Some(0));
            set.map(|it| Owed { mse: it.mse, was: 0 }).collect()
        };
        if pilot.executor.can_wipe() || spare(pilot) == Vec::new() {
            return Ok(());
        }
        restore::set_back(pilot, spare).map(drop)
    }
}

/// As the first step of a run, it also drops every belief about the app's values.
pub fn start_afresh(pilot: &mut Pilot) -> Going {
    pilot.send(if pilot.executor.can_wipe() { Verb::Wipe } else { Verb::Restart }, Purpose::Reproduce).map(drop)
}

/// Starts the app afresh, gives the values, and takes the steps.
fn attempt(pilot: &mut Pilot, crash: CrashId, settings: &[Setting], ending: &[StepId]) -> Going<Trial> {
    let first = pilot.knowledge().steps.next_id();
    let came = |pilot: &Pilot| {
        let since = || pilot.knowledge().since(first);
        Some((since().next()?.id, since().find(|step| step.crash == Some(crash))?.id))
    };
    pilot.forgive();
    start_afresh(pilot)?;
    let mut outcome = if came(pilot).is_some() { Ok(()) } else { pilot.ensure_all(settings)? };
    for id in ending {
        if outcome.is_err() || came(pilot).is_some() {
            break;
        }
        outcome = take(pilot, *id)?;
    }
    Ok(came(pilot).ok_or_else(|| outcome.err().unwrap_or_else(|| "every step ran, and the app did not crash".into())))
}

fn take(pilot: &mut Pilot, id: StepId) -> Going<Result<(), String>> {
    let step = pilot.knowledge().steps[id].clone();
    if step.action.verb.is_launch() {
        return pilot.send(Verb::Restart, Purpose::Reproduce).map(|_| Ok(()));
    }
    let (from, what) = (pilot.insight().trail.mark(id).from, pilot.knowledge().describe(&step));
    let page = step.from.map_or("", |from| pilot.knowledge().place_name(from)).to_owned();
    if from.is_some() && !pilot.go(|place| Some(place) == from, Purpose::Reproduce)? {
        return Ok(Err(format!("{page} could not be reached")));
    }
    let taken = pilot.repeat(id, Purpose::Reproduce)?;
    Ok(taken.map(drop).ok_or_else(|| format!("{what} on {page} could not be done: it is missing, held or banned")))
}

/// Replays its flow, or else what led to it, and labels it by the result. The error says why it did not come.
pub fn replay(pilot: &mut Pilot, id: CrashId) -> Going<Result<(), String>> {
    let (settings, endings) = match (pilot.knowledge().crashes[id].flow.clone(), Scene::of(pilot, id)) {
        (Some(flow), _) => (flow.settings, vec![flow.ending]),
        (None, Some(scene)) => (Scene::settings(pilot.knowledge(), &scene.suspects), scene.endings),
        (None, None) => return Ok(Err("no step is known to lead to it".into())),
    };
    let mut trial = Err(String::new());
    for ending in &endings {
        if trial.is_err() {
            trial = attempt(pilot, id, &settings, ending)?;
        }
    }
    let crash = Crash { reproduced: trial.is_ok(), replayed: true, ..pilot.knowledge().crashes[id].clone() };
    pilot.executor.recorder.emit(Record::Crash(crash))?;
    Ok(trial.map(drop))
}
