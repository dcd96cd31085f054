//! The end of a flow, which asserts what the causes brought and no control showed.

use super::Planner;
use crate::analysis::contrast::Probe;
use crate::analysis::cues;
use crate::export::maestro::script::Script;
use crate::model::*;

impl Planner<'_> {
    pub(super) fn check(&self, script: &mut Script, dependency: &Dependency, probe: Probe) {
        let knowledge = &self.session.knowledge;
        probe.widget.into_iter().for_each(|at| self.unfold(script, at));
        let Some(evidence) = &dependency.evidence else { return script.assert_alive() };
        let treated = &knowledge.steps[evidence.treated];
        let is_pressed = probe.press.is_some() && knowledge.target_of(treated).is_some();
        if is_pressed {
            let submit = knowledge.target_of(treated).filter(|at| cues::is_confirm(knowledge.widget(*at)));
            if let Some(at) = submit.filter(|_| self.insight.trail.mark(treated.id).filled) {
                script.fill_form(at);
            }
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
