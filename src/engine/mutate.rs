//! Gives an MSE a value: reads it, acts only if needed, and finishes the form or dialog on the way.

use super::pilot::Pilot;
use super::{Going, plans};
use crate::analysis::controls::verb_of;
use crate::analysis::cues;
use crate::analysis::ledger::gates::Gates;
use crate::analysis::ledger::{Ledger, is_variable};
use crate::model::{Dependency, MseId, MseKind, Purpose, Setting, StepId, WidgetRef};
use crate::reason::OUR_MARK;
use crate::screen::{Action, Role, Verb, Widget};

/// The most fields filled in one form.
const MAX_FIELDS: usize = 12;
/// The most dialogs answered to finish one mutation.
const MAX_DIALOGS: usize = 3;

impl Pilot {
    /// Why not, if the value could not be had.
    pub fn ensure(&mut self, id: MseId, value: usize) -> Going<Result<(), String>> {
        let mse = self.knowledge().mses[id].clone();
        let holds = |pilot: &Self| pilot.insight().values.now(id) == Some(value);
        // What a page forgets has to be read on that page.
        if holds(self) && is_variable(self.knowledge(), self.insight(), &mse) {
            return Ok(Ok(()));
        }
        if !self.executor.may_change(id) {
            return Ok(Err(format!("{} is banned", mse.label)));
        }
        let Some(setter) = mse.values[value].setter else {
            return Ok(Err(format!("no way is known to make {} {}", mse.label, mse.values[value].name)));
        };
        let place = self.insight().trail.place_of_use(self.knowledge(), &mse, setter);
        let page = self.knowledge().place_name(setter.state).to_owned();
        if !self.fetch_from_crowd(setter)? && !self.go(|at| Some(at) == place, Purpose::Navigate)? {
            return Ok(Err(format!("{page} could not be reached")));
        }
        let submits = mse.kind == MseKind::Form
            || mse
                .trigger
                .last()
                .is_some_and(|step| self.insight().trail.mark(*step).filled && mse.kind == MseKind::Container);
        let verb = verb_of(self.knowledge(), &mse, setter);
        if submits && verb != Verb::Enter {
            self.fill_form(setter, Purpose::Mutate)?;
        }
        if mse.kind == MseKind::Picker && !holds(self) {
            self.turn_dial(&mse, value)?;
        }
        // A slide is had by bringing it into view.
        let sought = mse.values[value].sign.filter(|_| mse.kind == MseKind::Pager);
        let purpose = if sought.is_some() { Purpose::Mutate } else { Purpose::Navigate };
        let widget = if holds(self) { None } else { self.summon(sought.unwrap_or(setter), purpose)? };
        let widget = if verb == Verb::Enter { self.fill_field(widget, Purpose::Mutate)? } else { widget };
        if holds(self) {
            return Ok(Ok(()));
        }
        let Some(widget) = widget.filter(|it| sought.is_none() && !self.screen().widgets[*it].disabled) else {
            return Ok(Err(format!("\"{}\" is missing or disabled on {page}", self.knowledge().label(setter))));
        };
        let text = match mse.kind {
            MseKind::Input if value == 0 => Some(String::new()),
            MseKind::Input => Some(self.value_for(widget)?),
            _ => None,
        };
        let action = Action { verb: if text.is_some() { Verb::Input } else { verb }, widget: Some(widget), text };
        if mse.kind == MseKind::Slider {
            if !self.slide_to(&mse, value, widget)? {
                return Ok(Err(format!("no way is known to make {} {}", mse.label, mse.values[value].name)));
            }
        } else if mse.kind == MseKind::Picker && self.screen().widgets[widget].on {
            // It waits only for the dialog's OK. A tap on the middle of a wheel would open the keyboard.
        } else if self.executor.act(action, Purpose::Mutate)?.is_none() {
            return Ok(Err(format!("the guard holds \"{}\"", mse.label)));
        }
        let goal = plans::setting(&mse, value);
        for _ in 0..MAX_DIALOGS {
            let state = self.state();
            if !self.screen().overlay
                || holds(self)
                || mse.kind == MseKind::Input
                || cues::refusal(self.screen()).is_some()
            {
                break;
            }
            let next = self.ask(|reasoner, view| reasoner.complete(view, state, &goal))?.value;
            let Some(widget) = next.filter(|widget| *widget < self.screen().widgets.len()) else { break };
            let key = self.screen().widgets[widget].key.clone();
            self.fill_form(WidgetRef { state, widget }, Purpose::Mutate)?;
            let Some(widget) = self.screen().position(&key) else { break };
            if self.tap(widget, Purpose::Mutate)?.is_none() {
                break;
            }
        }
        let refusal = cues::refusal(self.screen()).map(|message| message.label.clone());
        // A container shows its value on its own page, which the plan may not be on.
        Ok(match refusal {
            _ if holds(self) => Ok(()),
            Some(message) => Err(format!("the app answered \"{message}\"")),
            None if mse.kind == MseKind::Container => Ok(()),
            None => Err(format!("{} did not become {}", mse.label, mse.values[value].name)),
        })
    }

    /// Gives each its value, or says why one could not be had. One may open the way to another, so failures get a second try.
    pub fn ensure_all(&mut self, settings: &[Setting]) -> Going<Result<(), String>> {
        let mut failed = Vec::new();
        for setting in settings {
            if let Err(detail) = self.ensure_named(setting)? {
                failed.push((setting, detail));
            }
        }
        let worth_retrying = failed.len() < settings.len();
        for (setting, detail) in failed {
            if !worth_retrying || self.ensure_named(setting)?.is_err() {
                return Ok(Err(detail));
            }
        }
        Ok(Ok(()))
    }

    fn ensure_named(&mut self, setting: &Setting) -> Going<Result<(), String>> {
        let mse = &self.knowledge().mses[setting.mse];
        match mse.value(&setting.value) {
            Some(value) => self.ensure(setting.mse, value),
            None => Ok(Err(format!("{} has no value \"{}\"", mse.label, setting.value))),
        }
    }

    /// Weighs all visits so far, which is slow on a large app.
    pub fn with_gates<T>(&self, ask: impl FnOnce(&Gates) -> T) -> T {
        let ledger = Ledger::of(self.knowledge(), self.insight(), self.executor.can_wipe());
        ask(&Gates::new(self.knowledge(), self.insight(), &ledger))
    }

    /// The other values that open the way to a dependency's causes and to its page.
    pub fn prerequisites(&self, dependency: &Dependency) -> Vec<Setting> {
        let keys = self.with_gates(|gates| gates.keys_to_dependency(dependency));
        keys.into_iter().map(|(mse, value)| plans::setting(&self.knowledge().mses[mse], value)).collect()
    }

    /// A gate that stays shut shows in what it keeps from being reached.
    pub fn open_gates(&mut self, prerequisites: &[Setting]) -> Going {
        prerequisites.iter().try_for_each(|setting| self.ensure_named(setting).map(drop))
    }

    /// What to type into a field in view, given what the app has said to earlier tries on this page.
    pub fn value_for(&mut self, widget: usize) -> Going<String> {
        let field = WidgetRef { state: self.state(), widget };
        if let Some(text) = self.executor.taught(field) {
            return Ok(text);
        }
        let view = self.executor.recorder.view();
        let knowledge = view.knowledge;
        let edges = knowledge.page_of(field.state).into_iter().flat_map(|page| knowledge.graph[page].edges.iter());
        let mut tries: Vec<_> =
            edges.filter(|(action, _)| action.verb == Verb::Tap).flat_map(|(_, steps)| steps.iter().copied()).collect();
        tries.retain(|step| view.insight.trail.mark(*step).filled);
        tries.sort();
        let submits = |step: &StepId| {
            knowledge.target_of(&knowledge.steps[*step]).is_some_and(|at| cues::is_confirm(knowledge.widget(at)))
        };
        // Once the form has been accepted, the values that did it are kept.
        let errors = tries
            .into_iter()
            .filter(submits)
            .map_while(|step| cues::refusal(knowledge.screen(knowledge.steps[step].to)));
        let refusals: Vec<String> =
            errors.filter(|error| cues::is_about_input(error)).map(|error| error.label.clone()).collect();
        Ok(self.ask(|reasoner, view| reasoner.fill(view, field, &refusals))?.value)
    }

    /// Types into one field unless it has just been typed into, and gives its index after that.
    pub fn fill_field(&mut self, widget: Option<usize>, purpose: Purpose) -> Going<Option<usize>> {
        let Some(widget) = widget else { return Ok(None) };
        let field = self.screen().widgets[widget].clone();
        if field.detail.is_empty() || !self.insight().trail.filled_here() {
            let text = Some(self.value_for(widget)?);
            self.executor.act(Action { verb: Verb::Input, widget: Some(widget), text }, purpose)?;
        }
        Ok(self.screen().position(&field.key))
    }

    /// Types into each field of the button's form that does not hold its value yet.
    pub fn fill_form(&mut self, button: WidgetRef, purpose: Purpose) -> Going {
        let (start, screen, trail) = (self.here(), self.screen(), &self.insight().trail);
        let mut fields: Vec<&Widget> = screen.with_role(Role::Input).filter(|field| !field.disabled).collect();
        // A page of panes has many forms, so what a field holds is left alone. One must be typed into for a form to be sent.
        if trail.panes.has(self.knowledge(), self.state()) && cues::refusal(screen).is_none() {
            fields = cues::fields_of(screen, &self.knowledge().widget(button).key);
            let first =
                fields.first().copied().filter(|first| !trail.filled_here() || !first.detail.starts_with(OUR_MARK));
            fields.retain(|field| field.detail.is_empty() || Some(*field) == first);
        }
        let keys: Vec<String> = fields.iter().take(MAX_FIELDS).map(|field| field.key.clone()).collect();
        for key in keys {
            let Some(widget) = self.screen().position(&key).filter(|_| self.here() == start) else { continue };
            let text = self.value_for(widget)?;
            let field = &self.screen().widgets[widget];
            let has_it =
                field.detail == text || (field.password && field.detail.chars().count() == text.chars().count());
            if !has_it || !self.insight().trail.filled_here() {
                self.executor.act(Action { verb: Verb::Input, widget: Some(widget), text: Some(text) }, purpose)?;
            }
        }
        Ok(())
    }
}
