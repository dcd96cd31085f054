//! Dialogs that a mapping does not know: those that came unasked, and those that ask whether we mean it.

use super::attempt::Attempt;
use super::{PURPOSE, Trying, consent};
use crate::analysis::cues;
use crate::analysis::judging::wording::{Class, mentions, telling_words};
use crate::analysis::matching::outcomes::Precedent;
use crate::analysis::matching::widgets;
use crate::engine::guard;
use crate::model::{Gesture, Mapping, Part, StepId};
use crate::screen::{Action, Role, Verb};

impl Attempt<'_> {
    /// Closes a rating, tip or offer that covers the page. `after` is the step of the mapping that was just done.
    pub fn dismiss_interruption(&mut self, after: Option<usize>) -> Trying {
        let (knowledge, screen, state) = (self.knowledge(), self.screen(), self.pilot.state());
        let Some(last) = knowledge.last_step().filter(|_| screen.overlay) else { return Ok(()) };
        let buttons: Vec<usize> =
            (0..screen.widgets.len()).filter(|it| screen.widgets[*it].role == Role::Button).collect();
        let way_out = buttons.iter().find(|it| cues::is_way_back(&screen.widgets[**it]));
        let only_one = buttons.first().filter(|it| buttons.len() == 1 && cues::is_confirm(&screen.widgets[**it]));
        let Some(button) = way_out.or(only_one).copied() else { return Ok(()) };
        let pressed = knowledge.target_of(last);
        let mapped = after.and_then(|index| self.step(index).target.at);
        let precedent = Precedent::of(knowledge, &self.pilot.insight().trail, mapped.or(pressed), last.action.verb);
        let question: String = screen.widgets.iter().map(|it| format!("{} ", it.label)).collect();
        let is_unasked = pressed.map(|at| knowledge.widget(at)).is_none_or(|pressed| {
            let is_about_it = telling_words(&pressed.label).iter().any(|word| mentions(&question, word));
            pressed.role == Role::Tab
                || pressed.up
                || !(precedent.is_empty() || precedent.leads_to(state) || is_about_it)
        });
        let next = self.case.mapping.steps.get(after.map_or(self.run.done, |index| index + 1));
        let is_wanted =
            next.is_some_and(|it| it.target.at.is_some() && widgets::is_at_home(knowledge, &it.target, state));
        let stayed = last.from.is_some_and(|from| knowledge.page_of(from) == knowledge.page_of(state))
            && !last.action.verb.is_launch();
        if is_unasked && !is_wanted && !stayed && !screen.has(Role::Input) && !screen.has(Role::Radio) {
            self.act(Action::on(Verb::Tap, button))?;
        }
        Ok(())
    }

    /// Where the mapping does not, accepts a form or a chosen option, or confirms a held action.
    pub fn confirm_unmapped(&mut self, index: usize, taken: Option<StepId>) -> Trying {
        let (knowledge, screen, step) = (self.knowledge(), self.screen(), self.step(index));
        let mapping = &self.case.mapping;
        let next = mapping.steps.get(index + 1).filter(|next| next.target.at.is_some() || next.part != Part::Way);
        let goes_on_here = next
            .is_some_and(|it| it.target.at.is_none() || widgets::is_at_home(knowledge, &it.target, self.pilot.state()));
        let mut expectations = mapping.expectations.iter().filter(|it| it.after == index + 1);
        let is_expected = expectations.any(|it| Class::Dialog.within(&it.text) || mentions(&it.text, "confirmation"));
        // "Type it" asks for no more, but "add it" does.
        let is_unsaved = step.action == Gesture::Input
            && step.part != Part::Finish
            && !step.clause.is_empty()
            && !Class::Typing.within(&step.clause)
            && mapping.source != Mapping::TESTER;
        let is_next = next.is_some_and(|it| it.action == Gesture::Enter);
        if !(screen.overlay || is_unsaved) || is_next || goes_on_here || is_expected || step.part == Part::Way {
            return Ok(());
        }
        let pressed = taken.and_then(|taken| knowledge.target_of(&knowledge.steps[taken]));
        let risks = |screen, widget| guard::risks(screen, widget, &|_| false);
        let was_risky = pressed.is_some_and(|at| {
            !knowledge.screen(at.state).overlay || knowledge.page_of(at.state) != knowledge.page_of(self.pilot.state())
        } && !risks(knowledge.screen(at.state), knowledge.widget(at)).is_empty());
        let button = match step.target.role {
            Role::Radio if screen.has(Role::Radio) => cues::confirm_button(screen),
            _ if is_unsaved => cues::confirm_button(screen),
            _ if was_risky && !screen.has(Role::Input) => {
                screen.widgets.iter().rposition(|it| it.group.is_none() && !risks(screen, it).is_empty())
            }
            _ => None,
        };
        let Some(button) = button else { return Ok(()) };
        let granted = consent::asked_for(&self.case.script, step, screen, &screen.widgets[button]);
        let confirmed = self.act_with_consent(index, Action::on(Verb::Tap, button), granted)?;
        self.check_refusal(index, confirmed)
    }

    /// Closes a dialog or a menu that is not where the step is. Tells whether there was one.
    pub fn close_overlay(&mut self, index: usize) -> Trying<bool> {
        let target = &self.step(index).target;
        if !self.screen().overlay || widgets::is_at_home(self.knowledge(), target, self.pilot.state()) {
            return Ok(false);
        }
        self.pilot.leave(PURPOSE)?;
        self.check_crash().map(|()| true)
    }
}
