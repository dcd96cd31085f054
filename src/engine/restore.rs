//! Puts back the values and texts that a run has changed.

use std::collections::BTreeMap;

use super::Going;
use super::pilot::Pilot;
use crate::analysis::changes::{Overwritten, Owed};
use crate::analysis::controls::is_one_way;
use crate::analysis::cues;
use crate::model::*;
use crate::screen::{Action, Verb};

/// One value may have to be changed again to reach another.
const MAX_TRIES: u32 = 3;

/// What putting things back has come to, in this run.
#[derive(Default)]
pub struct Restorer {
    restored: std::collections::BTreeSet<MseId>,
    failures: BTreeMap<MseId, String>,
    /// The fields that have been seen to, by the step that last typed into each, and why it failed.
    texts: BTreeMap<StepId, (Overwritten, Result<bool, String>)>,
}

impl Restorer {
    pub fn run(&mut self, pilot: &mut Pilot) -> Going {
        let before = pilot.executor.owed();
        let done = self.put_back(pilot);
        let after = pilot.executor.owed();
        self.restored.extend(before.iter().filter(|owed| !after.contains(owed)).map(|owed| owed.mse));
        done
    }

    fn put_back(&mut self, pilot: &mut Pilot) -> Going {
        let (texts, owed) = (pilot.executor.overwritten(), pilot.executor.owed());
        let count = texts.len() + owed.iter().filter(|owed| has_way_back(pilot.knowledge(), owed)).count();
        if count == 0 {
            return Ok(());
        }
        pilot
            .executor
            .recorder
            .note("Putting back", format!("The run has changed {count} of the app's settings and texts."))?;
        pilot.executor.start_app()?;
        pilot.forgive();
        // A field may be there only under a value that is about to be put back.
        for text in texts.into_iter().filter(|text| !self.texts.contains_key(&text.last)).collect::<Vec<_>>() {
            let result = retype(pilot, text)?;
            self.texts.insert(text.last, (text, result));
        }
        self.failures = set_back(pilot, |pilot| pilot.executor.owed())?;
        Ok(())
    }

    /// `otherwise` says why a thing that was not tried is still changed.
    pub fn report(&self, pilot: &Pilot, otherwise: &str) -> Restoration {
        let (knowledge, device) = (pilot.knowledge(), pilot.executor.serial_among_others());
        let value = |owed: Owed| {
            let mse = &knowledge.mses[owed.mse];
            let (was, reason) = match self.failures.get(&mse.id) {
                _ if is_one_way(mse) => (None, "nothing is known to undo it"),
                _ if !has_way_back(knowledge, &owed) => {
                    (Some(mse.values[owed.was].name.clone()), "no way back to that is known")
                }
                failure => (Some(mse.values[owed.was].name.clone()), failure.map_or(otherwise, String::as_str)),
            };
            Leftover { at: mse.at, label: mse.label.clone(), was, device: device.clone(), reason: reason.to_owned() }
        };
        let text = |text: &Overwritten, reason: &str| {
            let (label, was) = (knowledge.label(text.field).to_owned(), Some(text.text(knowledge).to_owned()));
            Leftover { at: text.field, label, was, device: device.clone(), reason: reason.to_owned() }
        };
        let untried = pilot.executor.overwritten().into_iter().filter(|it| !self.texts.contains_key(&it.last));
        let failed = self.texts.values().filter_map(|(it, result)| Some(text(it, result.as_ref().err()?)));
        let values = pilot.executor.owed().into_iter().map(value);
        let mut left: Vec<Leftover> = failed.chain(untried.map(|it| text(&it, otherwise))).chain(values).collect();
        left.sort_by_key(|it| it.was.is_none());
        let retyped = self.texts.values().filter(|(_, result)| *result == Ok(true)).count();
        Restoration { restored: self.restored.len() + retyped, left }
    }
}

pub fn has_way_back(knowledge: &Knowledge, owed: &Owed) -> bool {
    knowledge.mses[owed.mse].values[owed.was].setter.is_some()
}

/// Gives values until `wanted` lists no more, the nearest first, but none that shuts the way to another. Returns why some failed.
pub fn set_back(pilot: &mut Pilot, wanted: impl Fn(&Pilot) -> Vec<Owed>) -> Going<BTreeMap<MseId, String>> {
    let keys = keys_by_mse(pilot);
    let keys_of = |mse: MseId| keys.get(&mse).map_or(&[][..], Vec::as_slice);
    let (mut tries, mut failures) = (BTreeMap::<MseId, u32>::new(), BTreeMap::new());
    loop {
        pilot.recover()?;
        let mut open = wanted(pilot);
        open.retain(|it| {
            has_way_back(pilot.knowledge(), it) && tries.get(&it.mse).is_none_or(|count| *count < MAX_TRIES)
        });
        let is_key = |it: &Owed| open.iter().any(|other| keys_of(other.mse).iter().any(|(key, _)| *key == it.mse));
        let rank = |it: &Owed| (failures.contains_key(&it.mse), is_key(it));
        let Some(first) = open.iter().map(rank).min() else { return Ok(failures) };
        let ready: Vec<Owed> = open.iter().filter(|it| rank(it) == first).copied().collect();
        let next = nearest(pilot, &ready).unwrap_or(ready[0]);
        if failures.remove(&next.mse).is_some() {
            pilot.forgive();
            *tries.entry(next.mse).or_default() += 1;
            for (key, value) in keys_of(next.mse) {
                drop(pilot.ensure(*key, *value)?);
            }
        }
        *tries.entry(next.mse).or_default() += 1;
        failures.extend(pilot.ensure(next.mse, next.was)?.err().map(|cause| (next.mse, cause)));
    }
}

/// On one page, what is further down often shows only while something above it is on.
fn nearest(pilot: &Pilot, among: &[Owed]) -> Option<Owed> {
    let (knowledge, trail) = (pilot.knowledge(), &pilot.insight().trail);
    let place_of = |it: &Owed| {
        let mse = &knowledge.mses[it.mse];
        trail.place_of_use(knowledge, mse, mse.values[it.was].setter?)
    };
    let places: BTreeMap<_, Owed> = among.iter().filter_map(|it| Some((place_of(it)?, *it))).collect();
    pilot.nearest(|place| places.get(&place).copied()).map(|(found, _)| found)
}

/// The values that open the way to each MSE.
fn keys_by_mse(pilot: &Pilot) -> BTreeMap<MseId, Vec<(MseId, usize)>> {
    pilot.with_gates(|gates| {
        let keys = |mse: &Mse| {
            let mut keys = gates.keys_to(gates.before_setting(mse.id, 0)?.1);
            keys.retain(|(key, _)| *key != mse.id);
            Some((mse.id, keys))
        };
        pilot.knowledge().mses.iter().filter_map(keys).collect()
    })
}

/// Tells whether the text had to be put back: a form that was left unsaved has it still.
fn retype(pilot: &mut Pilot, text: Overwritten) -> Going<Result<bool, String>> {
    let knowledge = pilot.knowledge();
    let (was, page) = (knowledge.widget(text.field).clone(), knowledge.place_name(text.field.state).to_owned());
    let line = text.text(knowledge).to_owned();
    let place = pilot.insight().trail.mark(text.last).from;
    // Its lines and spaces are only in the tree.
    let tree = knowledge.states[text.field.state]
        .tree
        .as_ref()
        .and_then(|blob| pilot.executor.recorder.blobs().tree(blob).ok());
    let exact = tree.and_then(|tree| Some(tree.nodes.get(was.node)?.text.clone()));
    let exact = exact.filter(|exact| crate::screen::text::clean(exact) == line).unwrap_or(line.clone());
    // What the form shows while it is still open says nothing of what was saved.
    if pilot.here() == place {
        pilot.send(Verb::Restart, Purpose::Restore)?;
    }
    let arrived = pilot.go(|at| Some(at) == place, Purpose::Restore)?;
    let found = if arrived { pilot.reveal(text.field, Purpose::Restore)? } else { None };
    let Some(widget) = found else { return Ok(Err(format!("it was not found again on {page}"))) };
    let shown = pilot.screen().widgets[widget].detail.clone();
    if !pilot.knowledge().steps.iter().any(|step| step.action.text.as_ref() == Some(&shown)) || shown == was.detail {
        return Ok(Ok(false));
    }
    pilot.executor.act(Action { verb: Verb::Input, widget: Some(widget), text: Some(exact) }, Purpose::Restore)?;
    if pilot.screen().widget(&was.key).is_none_or(|field| field.detail != was.detail && field.detail != line) {
        return Ok(Err("its text could not be typed".into()));
    }
    let Some(button) = cues::confirm_button(pilot.screen()) else {
        let cannot_save = pilot.screen().widgets.iter().any(cues::is_confirm);
        return Ok(if cannot_save { Err("the form cannot be saved with that".into()) } else { Ok(true) });
    };
    Ok(match (pilot.tap(button, Purpose::Restore)?, cues::refusal(pilot.screen())) {
        (None, _) => Err("the guard holds the button that saves it".into()),
        (_, Some(message)) => Err(format!("the app answered \"{}\"", message.label)),
        _ => Ok(true),
    })
}

impl Pilot {
    /// The changed values that open the way to these steps.
    pub fn keys_to(&self, steps: &[StepId]) -> Vec<(MseId, usize)> {
        let (knowledge, insight) = (self.knowledge(), self.insight());
        self.with_gates(|gates| {
            let before = |step: &StepId| {
                let (_, action) = knowledge.move_of(&knowledge.steps[*step])?;
                gates.before(insight.trail.mark(*step).from?, Some(&action.key))
            };
            gates.keys_to(steps.iter().filter_map(before).flatten().collect())
        })
    }
}
