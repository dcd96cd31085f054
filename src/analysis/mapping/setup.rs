//! Meets a case's unstated preconditions from the dependencies that are confirmed or accepted.

use std::collections::BTreeMap;

use super::atlas::{Atlas, Lead, SpotId, TargetId};
use super::forms;
use super::walk::{Stride, Walk};
use crate::analysis::cues;
use crate::model::{Dependency, DependencyId, MseId, MseKind, MseValue, Part, Status, Verdict, WidgetRef};
use crate::screen::{Role, Verb};

/// The longest chain of dependencies that is followed.
const MAX_DEPTH: usize = 5;

#[derive(Clone)]
struct Need {
    because: DependencyId,
    /// Each MSE with the index of its value.
    values: Vec<(MseId, usize)>,
}

#[derive(Default)]
pub struct Needs {
    of_targets: BTreeMap<TargetId, Need>,
    /// Of pages that are empty or shut without it.
    of_spots: BTreeMap<SpotId, Need>,
}

impl Needs {
    pub fn new(atlas: &Atlas) -> Self {
        let knowledge = atlas.knowledge;
        let holds = |it: &&Dependency| {
            knowledge.verdict(it.id).map_or(it.status == Status::Confirmed, |it| it == Verdict::Accepted)
        };
        // What makes the app crash is no precondition.
        let crashes =
            |it: &Dependency| it.evidence.as_ref().is_some_and(|it| knowledge.steps[it.treated].crash.is_some());
        let mut dependencies = Vec::from_iter(knowledge.listed_dependencies().filter(holds).filter(|it| !crashes(it)));
        dependencies.sort_by_key(|it| it.causes.len());
        let mut needs = Self::default();
        for dependency in dependencies {
            needs.add(atlas, dependency);
        }
        needs
    }

    fn add(&mut self, atlas: &Atlas, dependency: &Dependency) -> Option<()> {
        let (knowledge, effect) = (atlas.knowledge, dependency.effect);
        let spot = atlas.spot_of(effect.state)?;
        let values =
            dependency.causes.iter().map(|cause| Some((cause.mse, knowledge.mses[cause.mse].value(&cause.value)?)));
        let mut values: Vec<(MseId, usize)> = values.collect::<Option<_>>()?;
        let shown = effect.widget.map(|widget| WidgetRef { state: effect.state, widget });
        let notice = cues::empty_notice(knowledge.screen(effect.state));
        let is_absence = shown.is_some_and(|at| notice == Some(knowledge.widget(at)));
        match &mut values[..] {
            // "With no subscription, the feed says that it is empty" tells what fills it.
            [(mse, value @ 0)] if is_absence && knowledge.mses[*mse].values.len() == 2 => *value = 1,
            _ if is_absence => return None,
            _ => values.retain(|(_, value)| *value != 0),
        }
        let need = Some(Need { because: dependency.id, values }).filter(|need| !need.values.is_empty())?;
        let controls = dependency.evidence.iter().flat_map(|it| &it.controls).map(|step| knowledge.steps[*step].to);
        let was_shut = controls.into_iter().any(|state| {
            let screen = knowledge.screen(state);
            (cues::empty_notice(screen).is_some() && cues::empty_notice(knowledge.screen(effect.state)).is_none())
                || (shown.is_none() && atlas.spot_of(state) != Some(spot))
        });
        if is_absence || was_shut || (shown.is_none() && dependency.evidence.is_none()) {
            self.of_spots.entry(spot).or_insert(need.clone());
        }
        let gated = atlas.target_at(shown?)?;
        let rows = atlas.spots[spot]
            .targets
            .iter()
            .copied()
            .filter(|id| atlas.targets[gated].item && atlas.targets[*id].late && atlas.are_alike(*id, gated));
        for id in rows.chain([gated]) {
            self.of_targets.entry(id).or_insert(need.clone());
        }
        Some(())
    }

    fn of(&self, atlas: &Atlas, stride: &Stride, is_last: bool) -> impl Iterator<Item = &Need> {
        let target = stride.target.map(|id| &atlas.targets[id]);
        let filled = target.filter(|it| it.item || it.late).map(|it| it.spot).filter(|_| stride.sought.is_none());
        let opened = stride.leads_to.filter(|to| {
            is_last
                && stride.part == Part::Goal
                && target.is_some_and(|it| it.lead == Lead::Opens(*to) && it.role != Role::Radio)
        });
        let own = stride.target.and_then(|id| self.of_targets.get(&id));
        own.or_else(|| self.of_spots.get(&filled?)).into_iter().chain(opened.and_then(|spot| self.of_spots.get(&spot)))
    }

    /// Walks on until the values that these steps need are set.
    pub fn meet(&self, atlas: &Atlas, walk: &mut Walk, strides: &[Stride], met: &mut Vec<MseId>, depth: usize) {
        let last_goal = strides.iter().rposition(|stride| stride.part == Part::Goal).filter(|_| depth == 0);
        for (index, stride) in strides.iter().enumerate() {
            for need in self.of(atlas, stride, last_goal == Some(index)) {
                for (mse, value) in need.values.iter().copied() {
                    let setters = atlas.knowledge.mses[mse].values.iter().filter_map(|it| atlas.target_at(it.setter?));
                    let is_own = setters.into_iter().any(|id| strides[..=index].iter().any(|it| it.target == Some(id)));
                    if !is_own && !met.contains(&mse) && depth < MAX_DEPTH {
                        met.push(mse);
                        self.set(atlas, walk, (mse, value), need.because, met, depth);
                    }
                }
            }
        }
    }

    fn set(
        &self,
        atlas: &Atlas,
        walk: &mut Walk,
        setting: (MseId, usize),
        because: DependencyId,
        met: &mut Vec<MseId>,
        depth: usize,
    ) {
        let mut trial = walk.clone();
        if use_setter(atlas, &mut trial, setting, because).is_some() {
            self.meet(atlas, walk, &trial.strides[walk.strides.len()..], met, depth + 1);
            use_setter(atlas, walk, setting, because);
        }
    }
}

fn use_setter(atlas: &Atlas, walk: &mut Walk, (mse, value): (MseId, usize), because: DependencyId) -> Option<()> {
    let mse = &atlas.knowledge.mses[mse];
    if mse.kind == MseKind::Pager {
        return turn_pager(atlas, walk, &mse.values[value], because);
    }
    let setter = atlas.target_at(mse.values[value].setter?)?;
    walk.approach(setter)?;
    let first = walk.strides.len();
    for field in atlas.spots[atlas.targets[setter].spot].form.fields.iter().filter(|_| mse.kind == MseKind::Form) {
        if !atlas.targets[*field].steps.is_empty() {
            walk.act(*field, Part::Setup)?.text = forms::accepted_text(atlas, *field);
        }
    }
    let stride = walk.act(setter, Part::Setup)?;
    match atlas.targets[setter].role {
        Role::Switch => stride.ensure = Some(mse.values[value].name == "on"),
        Role::Slider => {
            let value = &mse.values[value];
            stride.text = value.position.map(|percent| format!("{percent}%")).or(value.reading.clone());
        }
        Role::Input => stride.text = forms::accepted_text(atlas, setter),
        _ => {}
    }
    walk.strides[first..].iter_mut().for_each(|stride| stride.because = Some(because));
    walk.await_answer();
    walk.finish();
    Some(())
}

/// A fresh app's pager is on the slide that it was first seen on.
fn turn_pager(atlas: &Atlas, walk: &mut Walk, slide: &MseValue, because: DependencyId) -> Option<()> {
    let position = slide.position?;
    let swipe = atlas.find(slide.setter?, if position < 0 { Verb::ScrollLeft } else { Verb::ScrollRight })?;
    (0..position.abs()).try_for_each(|_| walk.act(swipe, Part::Setup).map(|stride| stride.because = Some(because)))
}
