//! A dependency as a flow: open the gates, set each cause, and check the effect.

use std::collections::BTreeSet;

use super::script::Script;
use crate::analysis::contrast::Probe;
use crate::analysis::controls::verb_of;
use crate::analysis::ledger::gates::Gates;
use crate::analysis::ledger::{Ledger, is_variable};
use crate::analysis::routes::Way;
use crate::analysis::trail::Place;
use crate::analysis::{Insight, cues};
use crate::model::*;
use crate::screen::{Role, Verb};
use crate::session::Session;

/// The most dependencies, one behind another, that are traced back.
const MAX_CHAIN: usize = 4;

pub struct Planner<'a> {
    session: &'a Session,
    insight: &'a Insight,
    gates: &'a Gates<'a>,
}

impl Planner<'_> {
    pub fn with(session: &Session, work: impl FnOnce(&Planner)) {
        let insight = Insight::of(&session.knowledge);
        let ledger = Ledger::of(&session.knowledge, &insight, true);
        work(&Planner { session, insight: &insight, gates: &Gates::new(&session.knowledge, &insight, &ledger) });
    }

    pub fn flow(&self, dependency: &Dependency) -> Result<String, String> {
        let knowledge = &self.session.knowledge;
        let probe = Probe::of(knowledge, self.insight, dependency).ok_or("no way to its page is known")?;
        let name = format!("{} {}", dependency.id, knowledge.describe_dependency(dependency));
        let mut script = Script::new(self.session, &name, "dependency");
        if !script.may_wipe() {
            script.comment("It takes the app's settings to be as the session first found them.");
        }
        script.launch(script.may_wipe());
        let mut values = Vec::new();
        for value in self.gates.keys_to_dependency(dependency).into_iter().chain(self.causes(dependency)) {
            self.add_with_keys(value, &mut values, MAX_CHAIN);
        }
        for (mse, value) in values.into_iter().filter(|(_, value)| *value != 0) {
            let mse = &knowledge.mses[mse];
            script.comment(&format!("Set {} = {}", mse.label, mse.values[value].name));
            let pages = self.set(&mut script, mse, value)?;
            match self.insight.values.lost_on_restart(mse.id) {
                true => (0..pages).for_each(|_| script.command("back")),
                false => script.launch(false),
            }
        }
        script.comment("See the effect");
        self.go(&mut script, probe.place)?;
        self.check(&mut script, dependency, probe);
        Ok(script.finish())
    }

    /// One cause may open the way to another, and was then found first.
    fn causes(&self, dependency: &Dependency) -> BTreeSet<(MseId, usize)> {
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
    fn add_with_keys(&self, (mse, value): (MseId, usize), values: &mut Vec<(MseId, usize)>, depth: usize) {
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

    /// From the first screen. Gives the number of pages that it opened.
    fn go(&self, script: &mut Script, place: Place) -> Result<usize, String> {
        let knowledge = &self.session.knowledge;
        let route = self
            .gates
            .route(place)
            .ok_or_else(|| format!("no way to {} is known", knowledge.pages[place.page].title))?;
        let mut pages = 0;
        for hop in route {
            let Way::Repeat(step) = hop.way else { continue };
            let step = &knowledge.steps[step];
            if let Some(at) = knowledge.target_of(step) {
                self.unfold(script, at);
                let needs_text = cues::is_confirm(knowledge.widget(at))
                    || knowledge.widget(at).in_list
                    || step.action.verb == Verb::Enter;
                if self.insight.trail.mark(step.id).filled && needs_text {
                    script.fill_form(at);
                }
                pages += usize::from(knowledge.widget(at).role != Role::Tab && !knowledge.pages[hop.to.page].overlay);
            }
            script.repeat(step);
        }
        Ok(pages)
    }

    /// Opens the section that hides the widget, if one does.
    fn unfold(&self, script: &mut Script, at: WidgetRef) {
        let (knowledge, screen) = (&self.session.knowledge, self.session.knowledge.screen(at.state));
        let folds = self.insight.controls.on_page(knowledge.page_at(at.state)).iter().map(|id| &knowledge.mses[*id]);
        let hides = |fold: &&Mse| {
            let first_inside = fold
                .values
                .get(1)
                .and_then(|open| open.sign)
                .and_then(|sign| screen.position(&knowledge.widget(sign).key));
            let was_hidden = knowledge.screen(fold.at.state).position(&knowledge.widget(at).key).is_none();
            fold.kind == MseKind::Expandable && was_hidden && first_inside.is_some_and(|first| first <= at.widget)
        };
        folds.filter(hides).take(1).for_each(|fold| script.touch("tapOn", fold.at));
    }

    fn set(&self, script: &mut Script, mse: &Mse, value: usize) -> Result<usize, String> {
        let knowledge = &self.session.knowledge;
        let unknown = || format!("no way is known to set {}", mse.label);
        let (setter, position) = (mse.values[value].setter.ok_or_else(unknown)?, mse.values[value].position);
        let pages = self.go(script, self.insight.trail.place_of_use(knowledge, mse, setter).ok_or_else(unknown)?)?;
        let trigger = mse.trigger.last().map(|step| &knowledge.steps[*step]);
        self.unfold(script, setter);
        match mse.kind {
            MseKind::Input => {
                script.type_into(setter, trigger.and_then(|it| it.action.text.as_deref()).unwrap_or_default())
            }
            MseKind::Slider => script.drag(setter, position.ok_or_else(unknown)?),
            MseKind::Pager => {
                let slides = position.ok_or_else(unknown)?;
                let verb = if slides > 0 { Verb::ScrollRight } else { Verb::ScrollLeft };
                (0..slides.unsigned_abs().min(32)).for_each(|_| script.swipe(mse.at, verb));
            }
            kind => {
                if kind == MseKind::Form {
                    script.fill_form(setter);
                }
                match verb_of(knowledge, mse, setter) {
                    Verb::Enter => script.command("pressKey: Enter"),
                    _ => script.touch("tapOn", setter),
                }
            }
        }
        // A choice in a dialog, or a press that asks a question, counts once it is accepted.
        let after = trigger.filter(|_| !mse.kind.is_choice()).map_or(setter.state, |step| step.to);
        let is_own_button =
            matches!(mse.kind, MseKind::Form | MseKind::Button) && knowledge.screen(setter.state).overlay;
        let accept =
            cues::confirm_button(knowledge.screen(after)).filter(|_| knowledge.screen(after).overlay && !is_own_button);
        accept.into_iter().for_each(|widget| script.touch("tapOn", WidgetRef { state: after, widget }));
        Ok(pages)
    }

    fn check(&self, script: &mut Script, dependency: &Dependency, probe: Probe) {
        let knowledge = &self.session.knowledge;
        probe.widget.into_iter().for_each(|at| self.unfold(script, at));
        let Some(evidence) = &dependency.evidence else { return script.assert_alive() };
        let treated = &knowledge.steps[evidence.treated];
        let is_pressed = probe.press.is_some() && knowledge.target_of(treated).is_some();
        if is_pressed {
            knowledge
                .target_of(treated)
                .filter(|at| self.insight.trail.mark(treated.id).filled && cues::is_confirm(knowledge.widget(*at)))
                .into_iter()
                .for_each(|at| script.fill_form(at));
            script.repeat(treated);
        }
        if is_pressed && treated.crash.is_some() {
            return script.assert_alive();
        }
        let screen = knowledge.screen(treated.to);
        let in_control = |index: &usize| {
            let own = &screen.widgets[*index];
            let is_same = |state| {
                knowledge.screen(state).widgets.iter().any(|it| (&it.label, it.disabled) == (&own.label, own.disabled))
            };
            evidence.controls.iter().any(|step| is_same(knowledge.steps[*step].to))
        };
        let named = probe.widget.filter(|_| !is_pressed).and_then(|at| screen.position(&knowledge.widget(at).key));
        let others = (0..screen.widgets.len()).filter(|index| is_pressed && !screen.widgets[*index].label.is_empty());
        let telling = named.into_iter().chain(others).filter(|index| !in_control(index));
        for widget in telling.filter(|_| knowledge.page_of(treated.to).is_some()) {
            if script.assert_visible(WidgetRef { state: treated.to, widget }) {
                return;
            }
        }
        // A row keeps its label when its value changes.
        match named.map(|index| &screen.widgets[index]).filter(|it| !it.detail.is_empty()) {
            Some(row) => row.detail.split(" · ").for_each(|part| script.assert_text(part)),
            None => {
                script.comment("Its effect does not show on the screen, so this checks only that the app lives.");
                script.assert_alive();
            }
        }
    }
}
