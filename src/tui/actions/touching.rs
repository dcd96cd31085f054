//! The tester's own actions on a device that has been taken over.

use super::{Allowed, refuse_if};
use crate::engine::link::{Command, Waiting};
use crate::model::StateId;
use crate::screen::{self, Point, Role, Screen, Verb};
use crate::tui::app::App;
use crate::tui::bindings::{Action, Steer};
use crate::tui::dialog::{Dialog, Question};

/// The smallest widget of a kind that lies over a point.
fn under(screen: &Screen, point: Point, fits: impl Fn(Role) -> bool) -> Option<usize> {
    let covering = screen.widgets.iter().enumerate().rev().filter(|(_, it)| fits(it.role) && it.bounds.contains(point));
    covering.min_by_key(|(_, widget)| widget.bounds.area()).map(|(index, _)| index)
}

impl App {
    pub(super) fn touch_for(&self, verb: Verb) -> Allowed<(StateId, screen::Action)> {
        let (model, key) = (&self.model, self.model.key(Action::Steer(Steer::TakeOver)));
        self.check_steering(Steer::TakeOver)?;
        refuse_if(!model.is_manual(), format!("The engine has the device. {key} takes it over."))?;
        let ready = model.live().is_some_and(|run| run.waiting == Some(Waiting::Manual) && !run.answered);
        let state = model.knowledge().current().filter(|_| ready).ok_or("The device is still busy.")?;
        let (screen, aimed) = (model.knowledge().screen(state), self.nav.aimed(model));
        let widget = match verb {
            Verb::Tap | Verb::LongPress => aimed.ok_or("This screen has nothing to tap.")?,
            _ if verb.is_scroll() => {
                let sideways = matches!(verb, Verb::ScrollLeft | Verb::ScrollRight);
                let around =
                    |index: usize| under(screen, screen.widgets[index].bounds.centre(), |role| role == Role::List);
                let nearest = aimed.filter(|_| sideways).and_then(around);
                nearest.or(screen.list_for(verb)).ok_or("Nothing on this screen scrolls.")?
            }
            _ => return Ok((state, screen::Action::bare(verb))),
        };
        Ok((state, screen::Action::on(verb, widget)))
    }

    pub(super) fn touch(&mut self, verb: Verb) {
        let Ok((state, action)) = self.touch_for(verb) else { return };
        let knowledge = self.model.knowledge();
        match action
            .widget
            .filter(|_| verb == Verb::Tap)
            .map(|widget| (widget, &knowledge.screen(state).widgets[widget]))
        {
            Some((widget, field)) if field.role == Role::Input => {
                let label = knowledge.label(crate::model::WidgetRef { state, widget });
                let held = if field.password || field.detail == label { "" } else { &field.detail };
                let question = Question::Type { state, widget, secret: field.password };
                self.dialog = Some(Dialog::ask(question, format!("Type into \"{label}\""), held));
            }
            Some((widget, slider)) if slider.role == Role::Slider => {
                self.dialog =
                    Some(Dialog::ask(Question::Drag { state, widget }, format!("Drag \"{}\"", slider.label), ""));
            }
            _ => self.send_action(state, action),
        }
    }

    pub(in crate::tui) fn send_action(&mut self, state: StateId, action: screen::Action) {
        self.model.run.iter_mut().for_each(|run| run.answer(Command::Act(state, action.clone())));
    }

    /// A click on a widget of the current state.
    pub(in crate::tui) fn touch_widget(&mut self, widget: usize, verb: Verb) {
        let knowledge = self.model.knowledge();
        let found = knowledge.current().and_then(|state| knowledge.screen(state).widgets.get(widget));
        self.nav.aim = found.map(|widget| widget.key.clone());
        if self.nav.aimed(&self.model) == Some(widget) {
            self.act(Action::Touch(verb));
        }
    }

    pub(in crate::tui) fn touch_point(&mut self, point: Point, verb: Verb) {
        let knowledge = self.model.knowledge();
        let usable = |role: Role| role.is_interactive() && role != Role::List;
        match knowledge.current().and_then(|state| under(knowledge.screen(state), point, usable)) {
            Some(widget) => self.touch_widget(widget, verb),
            None => self.warn("Nothing there takes a tap."),
        }
    }
}
