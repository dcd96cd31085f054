//! A dependency as a flow: open the gates, set each cause, and check the effect.

mod effect;
mod keys;

use crate::analysis::contrast::Probe;
use crate::analysis::controls::verb_of;
use crate::analysis::ledger::Ledger;
use crate::analysis::ledger::gates::Gates;
use crate::analysis::routes::Way;
use crate::analysis::trail::Place;
use crate::analysis::{Insight, cues};
use crate::export::maestro::script::Script;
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
}
