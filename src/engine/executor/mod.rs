//! The one path to the device: guard, gate, act, settle, observe, record.

mod bans;
mod budget;
mod by_hand;
mod holding;
mod login;
mod observing;
mod pictures;
mod settle;
mod turns;
mod typing;

use std::collections::HashSet;

pub use self::budget::Spending;
use super::crew::{Crew, InTurn, Shared};
use super::gate::Gate;
use super::guard::Ours;
use super::recorder::{Deed, Recorder, Sighting};
use super::{Going, Halt, gestures};
use crate::analysis::cluster::Arrival;
use crate::device::{Device, DeviceError, Input, Launch, Signals};
use crate::model::*;
use crate::screen::{Action, Role, Screen, Verb};

/// What all devices of a run share.
pub struct Commons {
    pub recorder: Shared<Recorder>,
    pub gate: Shared<Gate>,
    pub crew: Shared<Crew>,
    pub settings: Settings,
    pub playbook: Playbook,
    /// The last run ended in a known state.
    pub ended_well: bool,
}

/// Which of a run's devices it is.
#[derive(Clone, Copy)]
pub struct Seat {
    pub device: DeviceId,
    /// That of its lane, so that it keeps its account from run to run.
    pub number: usize,
}

pub struct Executor {
    device: Box<dyn Device>,
    pub seat: Seat,
    pub recorder: InTurn<Recorder>,
    pub gate: InTurn<Gate>,
    pub crew: InTurn<Crew>,
    pub settings: Settings,
    /// Stamped on each step.
    pub plan: Option<PlanId>,
    /// A case is in hand: every step is its own, and no budget counts them.
    pub testing: bool,
    /// The run is for cases, so the budgets in its settings are only kept for a later exploration.
    pub unbounded: bool,
    /// The key of the widget that a case is about to press, and the risks that its words ask for.
    pub consent: Option<(String, Vec<Risk>)>,
    /// None until the app has been started in this run.
    state: Option<StateId>,
    /// The current state's widgets, where they are now.
    live: Screen,
    pub keyboard: bool,
    /// The latest screen, kept where a look may show it again after an input.
    seen: Option<Sighting>,
    /// Events sent for the step in hand.
    sent: u32,
    /// Those that this device has had in this run, but for the step in hand.
    pub events: u64,
    /// The methods, pages and MSEs that it was the first to find.
    pub finds: usize,
    /// Those that it has shown in this run.
    pub states: HashSet<StateId>,
    unreadable: usize,
    /// Methods that a look with no step saw. The next step takes them.
    unclaimed: Vec<String>,
    ours: Ours,
    /// The steps that typed.
    typing: Vec<StepId>,
    playbook: Playbook,
    login: login::Login,
    pub reserve: budget::Reserve,
    /// The regroupings that the work in hand allows for.
    regroupings: u32,
    /// The last run left this device in a known state.
    carries_on: bool,
}

impl Executor {
    /// Waits for the turn.
    pub fn new(device: Box<dyn Device>, seat: Seat, commons: &Commons) -> Self {
        let mut recorder = commons.recorder.lock_arc();
        let (gate, crew) = (commons.gate.lock_arc(), commons.crew.lock_arc());
        recorder.turn_to(seat.device);
        let knowledge = recorder.knowledge();
        let ours = Ours::of(knowledge);
        let typing =
            knowledge.since(StepId(1)).filter(|step| step.action.verb == Verb::Input).map(|step| step.id).collect();
        let regroupings = knowledge.vetted.regroupings;
        let carries_on = commons.ended_well && knowledge.last_step().is_some();
        let (settings, playbook, live) = (commons.settings.clone(), commons.playbook.clone(), Screen::default());
        let mut executor = Self {
            device,
            seat,
            recorder,
            gate,
            crew,
            events: 0,
            finds: 0,
            states: HashSet::new(),
            settings,
            plan: None,
            testing: false,
            unbounded: false,
            consent: None,
            state: None,
            live,
            keyboard: false,
            seen: None,
            sent: 0,
            unreadable: 0,
            unclaimed: Vec::new(),
            ours,
            typing,
            playbook,
            login: Default::default(),
            reserve: Default::default(),
            regroupings,
            carries_on,
        };
        executor.take_turn();
        executor
    }

    pub fn knowledge(&self) -> &Knowledge {
        self.recorder.knowledge()
    }

    /// Starts the app, once. A run that may wipe it does, unless it carries on from one that ended in a known state.
    pub fn start_app(&mut self) -> Going {
        if self.state.is_none() {
            let fresh = self.can_wipe() && !self.carries_on;
            self.act(Action::bare(if fresh { Verb::Wipe } else { Verb::Restart }), Purpose::Explore)?;
        }
        Ok(())
    }

    /// Tells whether pages have been merged or split since the last call.
    pub fn catch_up(&mut self) -> bool {
        let regroupings = self.knowledge().vetted.regroupings;
        std::mem::replace(&mut self.regroupings, regroupings) != regroupings
    }

    /// Takes an action in the current state. None if it was held or banned, or its widget went away.
    pub fn act(&mut self, action: Action, purpose: Purpose) -> Going<Option<StepId>> {
        self.check_regrouping()?;
        let Some(action) = self.clear_of_keyboard(action, purpose)?.filter(|it| !self.breaks_ban(it)) else {
            return Ok(None);
        };
        // The team has written the setup flow, and with it the leave to take its steps.
        if let Some(at) = self.held_by(&action).filter(|_| purpose != Purpose::Setup) {
            return self.hold(at).map(|()| None);
        }
        self.check_budget_for(&action)?;
        let (intent, description) = (self.recorder.secrets.left_out_of(&action), action.describe(Some(&self.live)));
        self.gate.announce(&mut self.recorder, intent)?;
        self.pause(&description)?;
        self.record_allowances()?;
        // The tester may have banned it while it waited.
        let verb = action.verb;
        let step = if self.breaks_ban(&action) { None } else { Some(self.take(action, purpose)?) };
        self.keep_logged_in(verb)?;
        self.check_regrouping().map(|()| step)
    }

    /// A strategy holds places and routes, which a merge or a split leaves stale.
    fn check_regrouping(&self) -> Going {
        let is_stale = self.regroupings != self.knowledge().vetted.regroupings;
        if is_stale && !self.gate.is_on_errand() { Err(Halt::Detour) } else { Ok(()) }
    }

    fn take(&mut self, action: Action, purpose: Purpose) -> Going<StepId> {
        let step = self.carry_out(action, purpose);
        let events = std::mem::take(&mut self.sent);
        if matches!(step, Err(Halt::End(_) | Halt::Failed(super::Failure::Device(_)))) && events > 0 {
            self.recorder.emit(Record::Spent { events })?;
        }
        step
    }

    /// The action as it stands once the keyboard is out of its way. None if its widget went with it.
    fn clear_of_keyboard(&mut self, action: Action, purpose: Purpose) -> Going<Option<Action>> {
        if !self.keyboard || !self.is_under_keyboard(&action) {
            return Ok(Some(action));
        }
        let key = action.widget.map(|index| self.live.widgets[index].key.clone());
        match purpose {
            Purpose::Manual => drop(self.take(Action::bare(Verb::HideKeyboard), purpose)?),
            _ => drop(self.act(Action::bare(Verb::HideKeyboard), purpose)?),
        }
        let widget = key.as_ref().and_then(|key| self.live.position(key));
        Ok((key.is_none() || widget.is_some()).then_some(Action { widget, ..action }))
    }

    /// Back would close only the keyboard, and a touch low on the display would land on it.
    fn is_under_keyboard(&self, action: &Action) -> bool {
        let (width, height) = self.device.info().size;
        // On a phone that lies on its side, the keyboard leaves only a strip.
        let keyboard_top = if self.live.bounds.right > width { width * 30 / 100 } else { height * 55 / 100 };
        let is_low = |index: usize| gestures::touch_point(&self.live, index).y > keyboard_top;
        let needs_touch = |index: &usize| {
            !(action.verb == Verb::Input && self.live.widgets[*index].focused) && action.verb != Verb::Enter
        };
        action.verb == Verb::Back || action.verb.is_scroll() || action.widget.filter(needs_touch).is_some_and(is_low)
    }

    fn send(&mut self, input: &Input) -> Going {
        self.check_budget()?;
        self.sent += 1;
        let sent = self.wait_on_device(|device| device.send(input));
        match sent {
            Err(DeviceError::Unsupported(cause)) => {
                self.sent -= 1;
                if self.gate.is_manual() {
                    self.gate.notice(&cause)?;
                }
                // The cause quotes from the text.
                let is_secret = matches!(input, Input::Text(text) if self.recorder.secrets.has(text));
                Ok(self
                    .recorder
                    .note("Input not sent", if is_secret { "The secret cannot be typed." } else { &cause })?)
            }
            sent => Ok(sent?),
        }
    }

    fn launch(&mut self, how: Launch) -> Going {
        self.check_budget()?;
        self.sent += 1;
        Ok(self.wait_on_device(|device| device.launch(how)).inspect_err(|_| self.sent -= 1)?)
    }

    fn carry_out(&mut self, mut action: Action, purpose: Purpose) -> Going<StepId> {
        if action.verb == Verb::Restart && !self.restart_keeps_data() {
            action.verb = Verb::Wipe;
        }
        let text = self.text_to_send(&action, purpose);
        let point = action.widget.map(|index| gestures::touch_point(&self.live, index));
        match (action.verb, action.widget.zip(point)) {
            (Verb::Tap, Some((_, point))) => self.send(&Input::Tap(point))?,
            (Verb::LongPress, Some((_, point))) => self.send(&Input::LongPress(point))?,
            (Verb::Input, Some((field, _))) => {
                let is_typed = self.type_into(field, &text)?;
                // What the device could not type must not be on record as typed.
                action.text = action.text.map(|text| if is_typed { text } else { String::new() });
            }
            (verb, Some((list, _))) if verb.is_scroll() => {
                self.send(&gestures::scroll(&self.live.widgets[list], verb))?
            }
            (Verb::Drag, Some((slider, _))) => {
                self.send(&gestures::drag(&self.live, slider, action.percent().unwrap_or(100)))?
            }
            (Verb::Back | Verb::HideKeyboard, _) => self.send(&Input::Back)?,
            (Verb::Enter, field) => {
                let is_idle = |(field, _): &(usize, _)| {
                    self.live.widgets[*field].role == Role::Input && !self.live.widgets[*field].focused
                };
                if let Some((_, point)) = field.filter(is_idle) {
                    self.send(&Input::Tap(point))?;
                }
                self.send(&Input::Enter)?
            }
            (Verb::Resume, _) => self.launch(Launch::Resume)?,
            (Verb::Restart, _) => self.launch(Launch::Restart)?,
            (Verb::Wipe, _) => self.launch(Launch::Wipe)?,
            _ => {}
        }
        let arrival = self.arrival(&action);
        let mut signals = Signals::default();
        let mut sighting = self.observe(arrival, &mut signals)?;
        if let Some(length) = self.mistyped(&action, &sighting.screen) {
            self.send(&Input::Erase(length))?;
            self.send(&Input::Text(text))?;
            sighting = self.observe(arrival, &mut signals)?;
        }
        self.record(action, purpose, sighting, signals)
    }

    fn arrival<'a>(&self, action: &'a Action) -> Option<Arrival<'a>> {
        self.state.filter(|_| !action.verb.is_launch()).map(|from| Arrival { from, action })
    }

    fn record(&mut self, action: Action, purpose: Purpose, sighting: Sighting, signals: Signals) -> Going<StepId> {
        let (from, action) = (self.state, self.recorder.secrets.left_out_of(&action));
        let vertical = action.widget.filter(|_| matches!(action.verb, Verb::ScrollDown | Verb::ScrollUp));
        let at_end = vertical.is_some_and(|list| gestures::fell_short(&self.live, list, &sighting.screen));
        let picture = self.picture(&sighting)?;
        let count = |it: &Knowledge| it.methods as usize + it.pages.len() + it.mses.len();
        let known = count(self.knowledge());
        self.live = sighting.screen.clone();
        let arrival = self.arrival(&action);
        let to = self.recorder.state(sighting, arrival, picture.as_deref())?;
        self.state = Some(to);
        self.states.insert(to);
        let events = std::mem::take(&mut self.sent);
        self.events += u64::from(events);
        self.crew.tell(|member| member.sent = 0);
        self.crew.bell.ring();
        let purpose = if self.testing && purpose != Purpose::Setup { Purpose::Case } else { purpose };
        let id = self.recorder.step(Deed { from, action, to, purpose, plan: self.plan, events, at_end, signals })?;
        let knowledge = self.recorder.knowledge();
        self.finds += count(knowledge) - known;
        if knowledge.steps[id].action.verb == Verb::Input {
            self.ours.add(knowledge, &knowledge.steps[id]);
            self.typing.push(id);
        }
        Ok(id)
    }
}
