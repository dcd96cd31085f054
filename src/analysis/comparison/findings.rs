//! What became of each dependency and crash.

use super::Change;
use super::bridge::{Bridge, Counterpart};
use crate::analysis::crashes;
use crate::analysis::matching::phrase::Phrase;
use crate::model::*;
use crate::screen::Verb;
use crate::screen::text::mask_numbers;

const SAME_LABEL: f64 = 0.8;

impl Bridge<'_, '_> {
    pub fn dependencies(&self) -> Vec<Change> {
        let (knowledge, other, missing) = (self.own.knowledge, self.other.knowledge, &self.missing);
        let change = |dependency: &Dependency| {
            let page = knowledge.page_at(dependency.effect.state);
            let has_its_effect = |it: &&Dependency| {
                let label = knowledge.effect_label(dependency.effect);
                let is_namesake = knowledge.place_name(dependency.effect.state) == other.place_name(it.effect.state);
                self.pages.get(&page) == Some(&other.page_at(it.effect.state))
                    || (is_namesake && label == other.effect_label(it.effect))
            };
            let has_its_causes = |it: &&Dependency| {
                let is_there = |own: &Setting| it.causes.iter().any(|cause| self.is_same_mse(own.mse, cause.mse));
                it.causes.len() == dependency.causes.len() && dependency.causes.iter().all(is_there)
            };
            let (twins, rest): (Vec<&Dependency>, Vec<&Dependency>) =
                other.dependencies.iter().filter(has_its_effect).partition(has_its_causes);
            if twins.iter().any(|it| it.status == Status::Confirmed) {
                return None;
            }
            let label = knowledge.effect_label(dependency.effect);
            if let Some(now) = rest
                .iter()
                .find(|it| it.status == Status::Confirmed && label.is_some() && other.effect_label(it.effect) == label)
            {
                let causes = Vec::from_iter(now.causes.iter().map(|it| other.describe_setting(it))).join(" and ");
                let ids = (dependency.id.to_string(), now.id.to_string());
                return self.changed(
                    ids,
                    knowledge.describe_dependency(dependency),
                    format!("it now follows {causes}"),
                );
            }
            let lost = dependency.causes.iter().map(|it| knowledge.mses[it.mse].at).find_map(|at| {
                match self.counterpart(at, Verb::Tap) {
                    Counterpart::Missing => Some(self.lacks(at)),
                    _ => missing.get(&knowledge.page_at(at.state)).cloned(),
                }
            });
            let session = if self.is_from_old { "new" } else { "old" };
            let refuted = twins
                .iter()
                .find(|it| it.status == Status::Refuted)
                .map(|it| format!("the {session} session refuted it, as {}", it.id));
            let proof = lost.or(missing.get(&page).cloned()).or(refuted).or_else(|| self.missing_effect(dependency));
            Some(self.alone(dependency.id.to_string(), knowledge.describe_dependency(dependency), proof))
        };
        knowledge.listed_dependencies().filter(|it| it.status == Status::Confirmed).filter_map(change).collect()
    }

    fn is_same_mse(&self, own: MseId, theirs: MseId) -> bool {
        let (mse, other) = (&self.own.knowledge.mses[own], &self.other.knowledge.mses[theirs]);
        let is_on_its_page =
            self.pages.get(&self.own.knowledge.mse_page(own)) == Some(&self.other.knowledge.mse_page(theirs));
        is_on_its_page
            && mse.kind == other.kind
            && Phrase::new(&mse.label).likeness(&Phrase::new(&other.label)) >= SAME_LABEL
    }

    /// Whether the other session held these values after a step.
    fn holds(&self, settings: &[Setting], step: StepId) -> bool {
        let other = self.other;
        settings.iter().all(|setting| {
            let has_it = |id: MseId| {
                other
                    .insight
                    .values
                    .at(id, step)
                    .is_some_and(|now| other.knowledge.mses[id].value(&setting.value) == Some(now))
            };
            other.knowledge.mses.iter().any(|it| self.is_same_mse(setting.mse, it.id) && has_it(it.id))
        })
    }

    /// The other session came to the page with every cause set, and never saw the control that they bring.
    fn missing_effect(&self, dependency: &Dependency) -> Option<String> {
        let at = WidgetRef { state: dependency.effect.state, widget: dependency.effect.widget? };
        let (widget, page) = (self.own.knowledge.widget(at), *self.pages.get(&self.own.knowledge.page_at(at.state))?);
        let is_fixed = widget.role.is_interactive() && widget.group.is_none();
        let visits =
            self.other.knowledge.graph[page].arrivals.iter().filter(|step| self.holds(&dependency.causes, **step));
        let is_missing = is_fixed
            && self.other.has_seen_whole(page)
            && !matches!(self.counterpart(at, Verb::Tap), Counterpart::Widget(..));
        (is_missing && visits.count() > 0).then(|| format!("{}, even with its causes set", self.lacks(at)))
    }

    pub fn crashes(&self) -> Vec<Change> {
        let knowledge = self.own.knowledge;
        let key = |crash: &Crash| crashes::key(&crash.exception, &crash.stack);
        let change = |crash: &Crash| {
            let name = format!("{}: {}", crash.exception, crash.message);
            if let Some(twin) = self.other.knowledge.crashes.iter().find(|it| key(it) == key(crash)) {
                let is_as_before = mask_numbers(&twin.message) == mask_numbers(&crash.message);
                let reason = (!is_as_before).then(|| format!("its message is now \"{}\"", twin.message))?;
                return self.changed((crash.id.to_string(), twin.id.to_string()), name, reason);
            }
            let step = knowledge.steps.iter().find(|step| step.crash == Some(crash.id));
            let proof = step.and_then(|step| Some((step, knowledge.target_of(step)?))).and_then(|(step, at)| {
                let always_crashed = || {
                    let tries =
                        knowledge.move_of(step).and_then(|(page, action)| knowledge.graph[page].edges.get(&action));
                    tries.is_some_and(|tries| {
                        tries.len() > 1 && tries.iter().all(|it| knowledge.steps[*it].crash.is_some())
                    })
                };
                // Without a flow, what else it needed is not known.
                let is_fair = |it: &&Step| {
                    crash.flow.as_ref().map_or_else(always_crashed, |flow| {
                        flow.ending.len() == 1
                            && self
                                .other
                                .knowledge
                                .before(it.id)
                                .is_some_and(|before| self.holds(&flow.settings, before.id))
                    })
                };
                match self.counterpart(at, step.action.verb) {
                    Counterpart::Missing => Some(self.lacks(at)),
                    Counterpart::Widget(_, steps)
                        if steps.iter().copied().filter(is_fair).any(|it| it.crash.is_none()) =>
                    {
                        Some(format!(
                            "{} {} not crash",
                            knowledge.describe(step),
                            if self.is_from_old { "does" } else { "did" }
                        ))
                    }
                    _ => None,
                }
            });
            Some(self.alone(crash.id.to_string(), name, proof))
        };
        knowledge.crashes.iter().filter_map(change).collect()
    }
}
