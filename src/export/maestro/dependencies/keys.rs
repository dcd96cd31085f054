//! The values that must be set before a cause can be reached.

use std::collections::BTreeSet;

use super::{MAX_CHAIN, Planner};
use crate::analysis::cues;
use crate::analysis::ledger::is_variable;
use crate::analysis::routes::Way;
use crate::model::*;

impl Planner<'_> {
    /// One cause may open the way to another, and was then found first.
    pub(super) fn causes(&self, dependency: &Dependency) -> BTreeSet<(MseId, usize)> {
        let mses = &self.session.knowledge.mses;
        dependency.causes.iter().filter_map(|it| Some((it.mse, mses[it.mse].value(&it.value)?))).collect()
    }

    /// The values that the step's control needs: those of its dependency, or else a few that it was never seen shut under.
    fn keys_to(&self, step: &Step) -> BTreeSet<(MseId, usize)> {
        let (knowledge, values) = (&self.session.knowledge, &self.insight.values);
        let Some((at, (page, action))) = knowledge.target_of(step).zip(knowledge.move_of(step)) else {
            return BTreeSet::new();
        };
        let opens_it = |it: &&Dependency| {
            let widget = it.effect.widget.map(|widget| &knowledge.screen(it.effect.state).widgets[widget]);
            it.status == Status::Confirmed
                && knowledge.page_of(it.effect.state) == Some(page)
                && widget.is_some_and(|it| it.key == action.key)
        };
        if let Some(dependency) = knowledge.dependencies.iter().find(opens_it) {
            return self.causes(dependency);
        }
        let node = &knowledge.graph[page];
        let after = |step: &StepId| knowledge.screen(knowledge.steps[*step].to);
        let disabled = node.arrivals.iter().filter(|it| after(it).widget(&action.key).is_some_and(|it| it.disabled));
        let presses = node.edges.get(&action).into_iter().flatten();
        let refused =
            presses.filter(|it| cues::refusal(after(it)).is_some_and(|message| !cues::is_about_input(message)));
        let is_form = cues::is_confirm(knowledge.widget(at));
        let shut: Vec<StepId> = disabled.filter(|_| !is_form).chain(refused).copied().collect();
        let held = knowledge.mses.iter().filter(|mse| !shut.is_empty() && is_variable(knowledge, self.insight, mse));
        let held = held.filter_map(|mse| Some((mse.id, values.before(mse.id, step.id).filter(|value| *value != 0)?)));
        let mut keys: Vec<_> =
            held.filter(|(mse, value)| shut.iter().all(|it| values.at(*mse, *it) != Some(*value))).collect();
        // The likeliest are those that came with the opening most often.
        let opened = |mse: MseId, value| {
            node.edges.get(&action).into_iter().flatten().filter(|it| values.at(mse, **it) == Some(value)).count()
        };
        keys.sort_by_key(|(mse, value)| {
            (knowledge.mses[*mse].kind != MseKind::Button, std::cmp::Reverse(opened(*mse, *value)))
        });
        keys.into_iter().take(MAX_CHAIN).collect()
    }

    /// Adds a value after those that each control on the way to it needs.
    pub(super) fn add_with_keys(&self, (mse, value): (MseId, usize), values: &mut Vec<(MseId, usize)>, depth: usize) {
        let knowledge = &self.session.knowledge;
        let route = self.gates.before_setting(mse, value).and_then(|(place, _)| self.gates.route(place));
        let steps = route
            .into_iter()
            .flatten()
            .filter_map(|hop| if let Way::Repeat(step) = hop.way { Some(step) } else { None });
        for step in steps.chain(knowledge.mses[mse].trigger.last().copied()).filter(|_| depth > 0) {
            let keys = self.keys_to(&knowledge.steps[step]).into_iter();
            keys.filter(|(key, _)| *key != mse).for_each(|key| self.add_with_keys(key, values, depth - 1));
        }
        values.extend(values.iter().all(|(known, _)| *known != mse).then_some((mse, value)));
    }
}
