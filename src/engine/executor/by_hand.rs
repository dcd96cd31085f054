//! The tester's own actions, which pass the guard and the gate, and the values that they teach.

use super::Executor;
use crate::analysis::setup::situated;
use crate::device::Signals;
use crate::engine::Going;
use crate::engine::link::Update;
use crate::model::{Move, Purpose, StateId, WidgetRef};
use crate::screen::{Action, Role, Verb};

impl Executor {
    /// Takes an action that the tester chose on this state, or tells them why not.
    pub fn act_by_hand(&mut self, state: StateId, action: Action) -> Going {
        if action.verb == Verb::Other {
            return if self.look_again(Purpose::Manual)? {
                Ok(())
            } else {
                self.gate.notice("The screen is as it was.")
            };
        }
        let action = match self.checked(state, action) {
            Ok(action) => action,
            Err(cause) => return self.gate.notice(cause),
        };
        if let Some((widget, text)) =
            action.widget.filter(|it| self.live.widgets[*it].password).zip(action.text.as_ref())
        {
            self.recorder.secrets.keep(self.crew.lane, WidgetRef { state, widget }, text);
        }
        let Some(action) = self.clear_of_keyboard(action, Purpose::Manual)? else {
            return self.gate.notice("The widget went away with the keyboard.");
        };
        self.check_budget()?;
        self.gate.tell(Update::Intent(self.recorder.secrets.left_out_of(&action)))?;
        self.take(action, Purpose::Manual).map(drop)
    }

    /// The action with only the parts that its verb needs.
    fn checked(&self, state: StateId, Action { verb, widget, text }: Action) -> Result<Action, &'static str> {
        let widget = widget.filter(|index| *index < self.live.widgets.len());
        let is_outside = || self.knowledge().page_of(state).is_none();
        let on = |widget: Option<usize>, lack| widget.map(|widget| Action::on(verb, widget)).ok_or(lack);
        match verb {
            _ if self.state != Some(state) => Err("The screen has changed since. Choose again."),
            Verb::Back | Verb::Resume | Verb::Restart => Ok(Action::bare(verb)),
            Verb::Wipe if !self.has_leave_to_wipe() => Err("Clearing the app's data needs --reset clear."),
            Verb::Wipe => Ok(Action::bare(verb)),
            _ if is_outside() => Err("This screen is not the app's. Go back, return to the app, or restart it."),
            Verb::HideKeyboard if !self.keyboard => Err("No keyboard is showing."),
            Verb::HideKeyboard => Ok(Action::bare(verb)),
            Verb::Enter => Ok(Action { verb, widget, text: None }),
            Verb::Input => {
                let field = widget.filter(|index| self.live.widgets[*index].role == Role::Input);
                Ok(Action { text: Some(text.unwrap_or_default()), ..on(field, "Choose a text field to type into.")? })
            }
            Verb::Drag => {
                let slider = widget.filter(|index| self.live.widgets[*index].role == Role::Slider);
                let percent = Action { verb, widget, text }.percent().ok_or("Give a place from 0 to 100.")?;
                slider.map(|slider| Action::drag(slider, percent)).ok_or("Choose a slider to drag.")
            }
            _ if verb.is_scroll() => {
                let list = widget.filter(|index| self.live.widgets[*index].role == Role::List);
                on(list.or(self.live.list_for(verb)), "Nothing on this screen scrolls.")
            }
            _ => on(widget, "Choose a widget first."),
        }
    }

    /// Records what has changed with no input of ours, and tells whether anything has.
    pub(super) fn look_again(&mut self, purpose: Purpose) -> Going<bool> {
        let action = Action::bare(Verb::Other);
        let mut signals = Signals::default();
        let sighting = self.observe(self.arrival(&action), &mut signals)?;
        if self.recorder.known_state(&sighting) == self.state && signals.crashes.is_empty() && self.sent == 0 {
            (self.live, self.unclaimed) = (sighting.screen, signals.methods);
            return Ok(false);
        }
        self.record(action, purpose, sighting, signals).map(|_| true)
    }

    /// What the tester last typed into this field, or else the project's value for it.
    pub fn taught(&self, field: WidgetRef) -> Option<String> {
        let listed = || self.playbook.inputs.iter().find(|(name, _)| name.fits(situated(self.knowledge(), field)));
        self.typed_by_hand(field).or_else(|| listed().map(|(_, text)| text.clone()))
    }

    fn typed_by_hand(&self, field: WidgetRef) -> Option<String> {
        let knowledge = self.knowledge();
        let typing = Move::new(Verb::Input, &knowledge.widget(field).key);
        let steps = knowledge.graph[knowledge.page_of(field.state)?].edges.get(&typing)?;
        // A login is for the device that it was typed on.
        let is_login = knowledge.screen(field.state).widgets.iter().any(|widget| widget.password);
        let lessons = steps.iter().filter(|step| !is_login || knowledge.is_own(**step));
        let last = lessons.map(|step| &knowledge.steps[*step]).rfind(|step| step.purpose == Purpose::Manual)?;
        let journalled = last.action.text.clone().filter(|text| !text.is_empty());
        journalled.or_else(|| self.recorder.secrets.typed_into(knowledge, field).map(str::to_owned))
    }
}
