//! Does one step on its widget, and checks what came of it.

use super::attempt::Attempt;
use super::locate::Found;
use super::{PURPOSE, Stop, Trying, consent, failed};
use crate::analysis::cues;
use crate::analysis::judging::wording::Class;
use crate::analysis::mapping::selector;
use crate::analysis::matching::outcomes::{Likeness, Precedent, has_visible_effect, refusal};
use crate::analysis::matching::places::is_item_page;
use crate::analysis::matching::widgets::{self, StandIn};
use crate::model::*;
use crate::screen::{Action, Role, Verb, Widget};

/// The most times that a form is filled in anew after the app has found fault with it.
const MAX_REFILLS: usize = 2;

pub enum Performed {
    Done,
    /// The stand-in did something else, and that has been taken back.
    NotIt,
}

impl Attempt<'_> {
    pub fn perform(&mut self, index: usize, found: Found) -> Trying<Performed> {
        let step = self.step(index);
        let (widget, stand_in) = match found {
            Found::Done => return Ok(Performed::Done),
            Found::Mapped(widget) => (Some(widget), None),
            Found::Healed(stand_in) => (self.bring_into_view(stand_in.at)?, Some(stand_in)),
        };
        let Some(widget) = widget else { return Ok(Performed::NotIt) };
        let at = WidgetRef { state: self.pilot.state(), widget };
        let seen = self.knowledge().widget(at).clone();
        let has_value = matches!(seen.role, Role::Switch | Role::Radio) && step.ensure == Some(seen.on);
        if has_value || (seen.role == Role::Tab && seen.on && step.action == Gesture::Tap) {
            if stand_in.as_ref().is_some_and(|it| !it.is_sure()) {
                return Ok(Performed::NotIt);
            }
            self.note_healing(index, at, stand_in, Likeness::Unknown);
            // Choosing an option is also what closes its dialog.
            if seen.role == Role::Radio && self.screen().overlay {
                self.act(Action::on(Verb::Tap, widget))?;
            }
            return self.confirm_unmapped(index, None).map(|()| Performed::Done);
        }
        let taken = self.press(index, &seen)?;
        self.dismiss_interruption(Some(index))?;
        let likeness = self.compare(index, taken, stand_in.is_some());
        let is_refused = refusal(self.knowledge(), &self.knowledge().steps[taken]).is_some();
        match (&stand_in, &likeness) {
            (Some(_), Likeness::Same(_)) => {}
            (Some(stand_in), _) if stand_in.is_sure() && (is_refused || likeness == Likeness::Unknown) => {}
            (Some(_), _) => {
                self.rejected.push(seen.key);
                return self.take_back(taken).map(|()| Performed::NotIt);
            }
            (None, _) => {}
        }
        if step.part != Part::Way {
            self.deeds.push(taken);
            self.check_refusal(index, taken)?;
            self.check_value(index, &seen)?;
            self.check_effect(index, taken, if is_refused { &Likeness::Unknown } else { &likeness })?;
        } else if self.is_last_before_expectation(index) {
            self.check_refusal(index, taken)?;
            self.check_effect(index, taken, &likeness)?;
        }
        self.note_healing(index, at, stand_in, likeness);
        self.note_item(step, &seen);
        self.confirm_unmapped(index, Some(taken)).map(|()| Performed::Done)
    }

    /// No later step will show whether this one arrived.
    fn is_last_before_expectation(&self, index: usize) -> bool {
        let mapping = &self.case.mapping;
        index + 1 == mapping.steps.len() || mapping.expectations.iter().any(|it| it.after == index + 1)
    }

    /// A step that has no widget of its own.
    pub fn perform_bare(&mut self, index: usize) -> Trying {
        let step = self.step(index);
        let verb = match (step.action, step.direction) {
            (Gesture::Back, _) => Verb::Back,
            (Gesture::Enter, _) => Verb::Enter,
            (Gesture::Scroll | Gesture::Swipe, Some(Direction::Up)) => Verb::ScrollUp,
            (Gesture::Scroll | Gesture::Swipe, Some(Direction::Left)) => Verb::ScrollLeft,
            (Gesture::Scroll | Gesture::Swipe, Some(Direction::Right)) | (Gesture::Swipe, None) => Verb::ScrollRight,
            (Gesture::Scroll | Gesture::Swipe, _) => Verb::ScrollDown,
            _ => return Err(Stop::Verdict(CaseVerdict::Blocked, format!("{} names no widget.", self.name(index)))),
        };
        let next = Some(index + 1).filter(|next| *next < self.case.mapping.steps.len());
        let is_spare = match verb {
            // A widget is scrolled to wherever it now is.
            Verb::ScrollDown | Verb::ScrollUp => true,
            Verb::Back => !self.is_last_before_expectation(index) && next.is_some_and(|next| self.is_on_page_of(next)),
            _ => false,
        };
        let has_no_field = verb == Verb::Enter && !self.screen().has(Role::Input);
        if (step.part == Part::Way && is_spare) || (step.part == Part::Finish && has_no_field) {
            return Ok(());
        }
        let own =
            widgets::same(self.knowledge(), &step.target, self.pilot.state()).filter(|_| step.target.at.is_some());
        let widget = if verb.is_scroll() { own.or(self.screen().list_for(verb)) } else { None };
        if verb.is_scroll() && widget.is_none() {
            let doubt = format!("{} had nothing to scroll.", self.name(index));
            self.doubt = self.doubt.take().or((step.part == Part::Goal).then_some(doubt));
            return Ok(());
        }
        let Some(taken) = self.act(Action { verb, widget, text: None })? else {
            return Err(Stop::Verdict(
                CaseVerdict::Blocked,
                format!("{} would change a banned MSE.", self.name(index)),
            ));
        };
        self.dismiss_interruption(Some(index))?;
        if step.part == Part::Goal && verb != Verb::Enter {
            self.check_effect(index, taken, &Likeness::Unknown)?;
        }
        if verb == Verb::Enter {
            self.deeds.push(taken);
            self.check_refusal(index, taken)?;
        }
        Ok(())
    }

    /// Fills in what a form lacks if its button is disabled, or if the app asks for it.
    fn press(&mut self, index: usize, widget: &Widget) -> Trying<StepId> {
        let step = self.step(index);
        let may_fill = !self.expects_refusal(index) && step.action != Gesture::Input;
        if widget.disabled && may_fill {
            self.fill_in(false)?;
        }
        let mut taken = self.press_once(index, &widget.key)?;
        for round in 0..MAX_REFILLS {
            let fault = refusal(self.knowledge(), &self.knowledge().steps[taken]);
            let is_about_input =
                fault.is_some_and(cues::is_about_input) && self.screen().position(&widget.key).is_some();
            if !(may_fill && is_about_input && self.fill_in(round > 0)?) {
                break;
            }
            taken = self.press_once(index, &widget.key)?;
        }
        Ok(taken)
    }

    fn press_once(&mut self, index: usize, key: &str) -> Trying<StepId> {
        let step = self.step(index);
        let found = self.sweep(|it| it.screen().position(key))?.found;
        let Some(widget) = found.filter(|widget| !self.screen().widgets[*widget].disabled) else {
            return failed(format!("{} could not be done: it is disabled.", self.name(index)));
        };
        let action = match step.action {
            Gesture::Input => {
                Action { verb: Verb::Input, widget: Some(widget), text: Some(self.text_for(index, widget)?) }
            }
            Gesture::LongPress => Action::on(Verb::LongPress, widget),
            Gesture::Drag => return self.drag(index, widget),
            _ => Action::on(Verb::Tap, widget),
        };
        let granted = consent::asked_for(&self.case.script, step, self.screen(), &self.screen().widgets[widget]);
        let text = action.text.clone().filter(|text| !text.is_empty());
        let taken = self.act_with_consent(index, action, granted)?;
        let field = self.screen().widget(key).filter(|field| !field.password);
        let is_lost = field.zip(text).is_some_and(|(field, text)| {
            field.detail != text && !has_visible_effect(self.knowledge(), &self.knowledge().steps[taken])
        });
        if is_lost { failed(format!("{} left the field as it was.", self.name(index))) } else { Ok(taken) }
    }

    fn text_for(&mut self, index: usize, widget: usize) -> Trying<String> {
        let field = WidgetRef { state: self.pilot.state(), widget };
        let Widget { password, key, .. } = self.knowledge().widget(field).clone();
        let text = match self.step(index).text.clone().filter(|text| !(password && text.is_empty())) {
            Some(text) if is_left_out(&text) => self.pilot.executor.taught(field).ok_or_else(|| {
                let reason = format!("{} needs a password, which no session keeps. Use `cases run`.", self.name(index));
                Stop::Verdict(CaseVerdict::Blocked, reason)
            })?,
            Some(text) => text,
            None => self.pilot.value_for(widget)?,
        };
        if self
            .step(index)
            .text
            .as_deref()
            .is_some_and(|own| password || self.case.passwords(self.knowledge()).iter().any(|it| it == own))
        {
            let executor = &mut self.pilot.executor;
            executor.recorder.secrets.keep(executor.crew.lane, field, &text);
        }
        self.typed.push((key, text.clone()));
        Ok(text)
    }

    /// Gives valid values to the fields that the case leaves empty, or `again` to all that it does not type into.
    fn fill_in(&mut self, again: bool) -> Trying<bool> {
        let is_open = |it: &&Widget| {
            let is_empty = it.detail.is_empty() || it.detail == it.label;
            !it.disabled && (again || is_empty) && self.typed.iter().all(|(key, _)| *key != it.key)
        };
        let keys: Vec<String> = self.screen().with_role(Role::Input).filter(is_open).map(|it| it.key.clone()).collect();
        for key in &keys {
            if let Some(widget) = self.screen().position(key) {
                let text = Some(self.pilot.value_for(widget)?);
                self.act(Action { verb: Verb::Input, widget: Some(widget), text })?;
            }
        }
        Ok(!keys.is_empty())
    }

    pub fn act_with_consent(&mut self, index: usize, action: Action, granted: Vec<Risk>) -> Trying<StepId> {
        let key = action.widget.map(|widget| self.screen().widgets[widget].key.clone()).unwrap_or_default();
        self.pilot.executor.consent = Some((key.clone(), granted));
        let taken = self.act(action);
        let at = self.screen().position(&key).map(|widget| WidgetRef { state: self.pilot.state(), widget });
        let risk = at.and_then(|at| self.pilot.executor.risk(at));
        self.pilot.executor.consent = None;
        let cause = match (taken?, risk) {
            (Some(taken), _) => return Ok(taken),
            (None, Some((Risk::Denied, why))) => format!("is held: {why}."),
            (None, Some((risk, why))) => format!("is held as {risk}: {why}. Lift that with --allow {risk}."),
            (None, None) if at.is_some() => "would change a banned MSE.".to_owned(),
            (None, None) => return failed(format!("{} lost its widget when the keyboard closed.", self.name(index))),
        };
        Err(Stop::Verdict(CaseVerdict::Blocked, format!("{} {cause}", self.name(index))))
    }

    fn compare(&self, index: usize, taken: StepId, is_healed: bool) -> Likeness {
        let (knowledge, step) = (self.knowledge(), self.step(index));
        let mut taken = knowledge.steps[taken].clone();
        let precedent = Precedent::of(knowledge, &self.pilot.insight().trail, step.target.at, taken.action.verb);
        let pressed = knowledge.target_of(&taken).map(|at| knowledge.label(at));
        if matches!(taken.action.verb, Verb::Input | Verb::Drag) || (!is_healed && pressed != Some(&step.target.label))
        {
            return Likeness::Unknown;
        }
        // It leads to what an interruption covered.
        taken.to = self.pilot.state();
        precedent.compare(&taken)
    }

    fn take_back(&mut self, taken: StepId) -> Trying {
        let mark = self.pilot.insight().trail.mark(taken);
        let pressed = self.knowledge().target_of(&self.knowledge().steps[taken]).map(|at| self.knowledge().widget(at));
        let switch = pressed.filter(|it| it.role == Role::Switch).and_then(|it| self.screen().position(&it.key));
        match (switch, mark.from) {
            (Some(switch), _) => drop(self.pilot.tap(switch, PURPOSE)?),
            (None, Some(from)) => drop(self.go(|place| place == from)?),
            (None, None) => {}
        }
        Ok(())
    }

    /// Whether the case is there to see the app turn this step down.
    fn expects_refusal(&self, index: usize) -> bool {
        let messages = || self.screen().with_role(Role::Message);
        let mut next = self.case.mapping.expectations.iter().filter(|it| it.after == index + 1);
        next.any(|it| {
            let quotes_it = messages().any(|said| it.text.to_lowercase().contains(&said.label.to_lowercase()));
            quotes_it || (Class::Error.within(&it.text) && !Class::Denial.within(&it.text))
        })
    }

    pub fn check_refusal(&mut self, index: usize, taken: StepId) -> Trying {
        let is_a_help = self.step(index).because.is_some();
        match refusal(self.knowledge(), &self.knowledge().steps[taken]) {
            Some(message) if !is_a_help && !self.expects_refusal(index) => {
                failed(format!("{} was refused: \"{}\".", self.name(index), message.label))
            }
            _ => Ok(()),
        }
    }

    fn check_value(&self, index: usize, pressed: &Widget) -> Trying {
        let now = self.screen().widget(&pressed.key).filter(|it| matches!(it.role, Role::Switch | Role::Radio));
        match self.step(index).ensure.zip(now).filter(|(wanted, now)| now.on != *wanted) {
            Some((wanted, _)) => {
                failed(format!("{} did not turn it {}.", self.name(index), if wanted { "on" } else { "off" }))
            }
            None => Ok(()),
        }
    }

    fn check_effect(&mut self, index: usize, taken: StepId, likeness: &Likeness) -> Trying {
        let step = &self.knowledge().steps[taken];
        // What a slider shows has been checked, and it may have been there already.
        let is_read = step.action.verb == Verb::Drag
            && self.knowledge().target_of(step).is_some_and(|at| !self.knowledge().widget(at).detail.is_empty());
        let is_idle = step.action.verb != Verb::Input
            && !is_read
            && step.methods.is_empty()
            && !has_visible_effect(self.knowledge(), step);
        if self.step(index).part == Part::Setup {
            return Ok(());
        }
        if is_idle {
            self.run.without_effect.push(taken);
            self.doubt = Some(format!("{} changed nothing on the screen and ran no code.", self.name(index)));
        }
        match likeness {
            // If it led elsewhere, the next step shows whether that matters.
            Likeness::Different(how)
                if self.pilot.here() == self.pilot.insight().trail.mark(taken).from || !self.goes_on_here(index) =>
            {
                failed(format!("{} did not work: {how}.", self.name(index)))
            }
            _ => Ok(()),
        }
    }

    fn goes_on_here(&self, index: usize) -> bool {
        let next = Some(index + 1).filter(|next| *next < self.case.mapping.steps.len());
        next.is_some_and(|next| {
            self.is_on_page_of(next) || (self.step(next).part != Part::Way && self.in_view(next).is_some())
        })
    }

    fn note_healing(&mut self, index: usize, at: WidgetRef, stand_in: Option<StandIn>, likeness: Likeness) {
        let (knowledge, target) = (self.knowledge(), &self.step(index).target);
        let Some(stand_in) = stand_in else {
            let heading = |at: WidgetRef| &knowledge.screen(at.state).title;
            let is_renamed = |old: &WidgetRef| {
                let page = knowledge.page_at(old.state);
                page != knowledge.page_at(at.state)
                    && target.role != Role::Tab
                    && self.run.healings.iter().all(|it| it.now.page != *heading(at))
                    && heading(*old) != heading(at)
                    && widgets::is_at_home(knowledge, target, at.state)
                    && !is_item_page(knowledge, &self.pilot.insight().trail, page)
            };
            if target.at.filter(is_renamed).is_some() {
                self.heal(index, Some(at), format!("its page is now called {}", heading(at)));
            }
            return;
        };
        let is_cached = knowledge.grounding(target).is_some_and(|known| known.reason == stand_in.reason);
        let reason = match likeness {
            Likeness::Same(how) if !is_cached => format!("{}, and {how}", stand_in.reason),
            _ => stand_in.reason,
        };
        self.heal(index, Some(at), reason);
    }

    pub fn heal(&mut self, step: usize, at: Option<WidgetRef>, reason: String) {
        let was = self.step(step).target.clone();
        let now = at.map_or(was.clone(), |at| selector(self.knowledge(), at));
        self.run.healings.push(Healing { step, was, now, reason });
    }

    fn note_item(&mut self, step: &CaseStep, pressed: &Widget) {
        let Some(here) = self.pilot.here().filter(|_| !self.screen().overlay) else { return };
        if !is_item_page(self.knowledge(), &self.pilot.insight().trail, here.page) {
            self.item = None;
        } else if pressed.in_list && self.screen().with_role(Role::Text).any(|text| text.label == pressed.label) {
            self.item = Some(here).filter(|_| !step.any || step.part == Part::Goal);
        }
    }
}
