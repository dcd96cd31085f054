//! The one path to the device: guard, gate, act, settle, observe, record.

use std::collections::{BTreeSet, HashMap};

use super::gate::Gate;
use super::recorder::{Deed, Recorder, Sighting};
use super::settle::{Settled, settle};
use super::{Going, Halt, gestures, guard};
use crate::analysis::cluster::Arrival;
use crate::device::{Device, DeviceError, Input, Launch, Signals};
use crate::model::*;
use crate::reason::OUR_MARK;
use crate::screen::{Action, Screen, Verb};

/// The most system dialogs answered after one action, and the most unreadable screens in a row.
const MAX_QUESTIONS: usize = 6;
const MAX_UNREADABLE: usize = 4;

pub struct Executor {
    device: Box<dyn Device>,
    pub recorder: Recorder,
    pub gate: Gate,
    pub settings: Settings,
    /// Stamped on each step.
    pub plan: Option<PlanId>,
    /// None until the app has been started in this run.
    state: Option<StateId>,
    /// The current state's widgets, where they are now.
    live: Screen,
    pub keyboard: bool,
    /// Events sent for the step in hand.
    sent: u32,
    unreadable: usize,
    typed: BTreeSet<String>,
    held: HashMap<(PageId, String), HeldId>,
}

impl Executor {
    pub fn new(device: Box<dyn Device>, recorder: Recorder, gate: Gate, settings: Settings) -> Self {
        let knowledge = recorder.knowledge();
        let ours = knowledge.steps.iter().filter(|step| step.events > 0);
        let typed = ours.filter_map(|step| step.action.text.clone()).collect();
        let place = |at: WidgetRef| (knowledge.page_at(at.state), knowledge.widget(at).key.clone());
        let held = knowledge.held.iter().map(|held| (place(held.at), held.id)).collect();
        let live = Screen::default();
        Self {
            device,
            recorder,
            gate,
            settings,
            plan: None,
            state: None,
            live,
            keyboard: false,
            sent: 0,
            unreadable: 0,
            typed,
            held,
        }
    }

    pub fn knowledge(&self) -> &Knowledge {
        self.recorder.knowledge()
    }

    pub fn begin(&mut self) -> Going {
        self.recorder.load_methods()?;
        self.recorder.emit(Record::Run(self.settings.clone()))?;
        let info = self.device.info().clone();
        let id = self.knowledge().devices.next_id();
        let facts =
            DeviceFacts { id, serial: info.id, name: info.name, app_version: info.app_version, size: info.size };
        Ok(self.recorder.emit(Record::Device(facts))?)
    }

    /// A run that may wipe the app does, unless it carries on from one that ended in a known state.
    pub fn start_app(&mut self, carries_on: bool) -> Going {
        let fresh = self.can_wipe() && !carries_on;
        self.act(Action::bare(if fresh { Verb::Wipe } else { Verb::Restart }), Purpose::Explore).map(drop)
    }

    pub fn can_wipe(&self) -> bool {
        self.settings.reset == Reset::Clear
    }

    /// Whether the guard would stop a tap on this widget.
    pub fn is_held(&self, at: WidgetRef) -> bool {
        self.risk(at).is_some() && !self.held_record(at).is_some_and(|held| held.allowed)
    }

    /// Whether the tester has been told so.
    pub fn held_record(&self, at: WidgetRef) -> Option<&Held> {
        let knowledge = self.knowledge();
        self.held.get(&(knowledge.page_of(at.state)?, knowledge.widget(at).key.clone())).map(|id| &knowledge.held[*id])
    }

    fn risk(&self, at: WidgetRef) -> Option<(Risk, String)> {
        let is_ours =
            |text: &str| self.typed.iter().any(|typed| typed.starts_with(OUR_MARK) && text.contains(typed.as_str()));
        let risks = guard::risks(self.knowledge().screen(at.state), self.knowledge().widget(at), &is_ours);
        risks.into_iter().find(|(risk, _)| !self.settings.allow.contains(risk))
    }

    fn hold(&mut self, at: WidgetRef) -> Going {
        let Some((risk, reason)) = self.risk(at).filter(|_| self.held_record(at).is_none()) else { return Ok(()) };
        let knowledge = self.recorder.knowledge();
        let id = knowledge.held.next_id();
        self.held.insert((knowledge.page_at(at.state), knowledge.widget(at).key.clone()), id);
        Ok(self.recorder.emit(Record::Held(Held { id, at, risk, reason, allowed: false }))?)
    }

    /// Waits for the tester if actions are held, and tells whether one was allowed.
    pub fn await_allowance(&mut self) -> Going<bool> {
        if self.knowledge().held.iter().any(|held| !held.allowed) {
            self.gate.await_allowance()?;
        }
        self.record_allowances()
    }

    fn record_allowances(&mut self) -> Going<bool> {
        let mut ids = std::mem::take(&mut self.gate.allowed);
        ids.retain(|id| self.knowledge().held.has(*id));
        for id in &ids {
            self.recorder.emit(Record::Held(Held { allowed: true, ..self.knowledge().held[*id].clone() }))?;
        }
        Ok(!ids.is_empty())
    }

    /// Takes an action in the current state. None if it was held, or its widget went away.
    pub fn act(&mut self, mut action: Action, purpose: Purpose) -> Going<Option<StepId>> {
        if self.keyboard && self.is_under_keyboard(&action) {
            let key = action.widget.map(|index| self.live.widgets[index].key.clone());
            self.act(Action::bare(Verb::HideKeyboard), purpose)?;
            action.widget = key.as_ref().and_then(|key| self.live.position(key));
            if key.is_some() && action.widget.is_none() {
                return Ok(None);
            }
        }
        let target = self.state.zip(action.widget).map(|(state, widget)| WidgetRef { state, widget });
        if let Some(at) = target.filter(|at| matches!(action.verb, Verb::Tap | Verb::LongPress) && self.is_held(*at)) {
            return self.hold(at).map(|()| None);
        }
        self.check_budget()?;
        self.gate.before_action(&action, action.describe(Some(&self.live)))?;
        self.record_allowances()?;
        let step = self.carry_out(action, purpose);
        let events = std::mem::take(&mut self.sent);
        if matches!(step, Err(Halt::End(_) | Halt::Failed(super::Failure::Device(_)))) && events > 0 {
            self.recorder.emit(Record::Spent { events })?;
        }
        step.map(Some)
    }

    /// Back would close only the keyboard, and a touch low on the display would land on it.
    fn is_under_keyboard(&self, action: &Action) -> bool {
        let is_low = |index: usize| gestures::touch_point(&self.live, index).y * 100 > self.device.info().size.1 * 55;
        let needs_touch = |index: &usize| {
            !(action.verb == Verb::Input && self.live.widgets[*index].focused) && action.verb != Verb::Enter
        };
        action.verb == Verb::Back || action.verb.is_scroll() || action.widget.filter(needs_touch).is_some_and(is_low)
    }

    fn seconds(&self) -> u64 {
        self.knowledge().milliseconds.saturating_sub(self.gate.waited.as_millis() as u64) / 1000
    }

    /// How much is gone of the tighter budget, from 0 to 1.
    pub fn share_spent(&self) -> f64 {
        let share = |spent: u64, budget: Option<u64>| budget.map_or(0.0, |budget| spent as f64 / budget.max(1) as f64);
        share(self.knowledge().events, self.settings.events).max(share(self.seconds(), self.settings.seconds))
    }

    fn check_budget(&self) -> Going {
        let (knowledge, seconds) = (self.knowledge(), self.seconds());
        if self.settings.events.is_some_and(|budget| knowledge.events + u64::from(self.sent) >= budget) {
            return Err(Halt::End(Ending::Events));
        }
        if self.sent == 0 && self.settings.seconds.is_some_and(|budget| seconds >= budget) {
            return Err(Halt::End(Ending::Time));
        }
        Ok(())
    }

    fn send(&mut self, input: &Input) -> Going {
        self.check_budget()?;
        match self.device.send(input) {
            Err(DeviceError::Unsupported(cause)) => Ok(self.recorder.note("Input not sent", cause)?),
            sent => {
                self.sent += 1;
                Ok(sent?)
            }
        }
    }

    fn launch(&mut self, how: Launch) -> Going {
        self.device.launch(how)?;
        self.sent += 1;
        Ok(())
    }

    fn carry_out(&mut self, action: Action, purpose: Purpose) -> Going<StepId> {
        let from = self.state;
        let point = action.widget.map(|index| gestures::touch_point(&self.live, index));
        match (action.verb, action.widget.zip(point)) {
            (Verb::Tap, Some((_, point))) => self.send(&Input::Tap(point))?,
            (Verb::LongPress, Some((_, point))) => self.send(&Input::LongPress(point))?,
            (Verb::Input, Some((field, _))) => self.type_into(field, action.text.as_deref().unwrap_or_default())?,
            (verb, Some((list, _))) if verb.is_scroll() => {
                self.send(&gestures::scroll(self.live.widgets[list].bounds, verb))?
            }
            (Verb::Back | Verb::HideKeyboard, _) => self.send(&Input::Back)?,
            (Verb::Enter, _) => self.send(&Input::Enter)?,
            (Verb::Resume, _) => self.launch(Launch::Resume)?,
            (Verb::Restart, _) => self.launch(Launch::Restart)?,
            (Verb::Wipe, _) => self.launch(Launch::Wipe)?,
            _ => {}
        }
        let arrival = from.filter(|_| !action.verb.is_launch()).map(|from| Arrival { from, action: &action });
        let mut signals = Signals::default();
        let mut sighting = self.observe(arrival, &mut signals)?;
        if let Some(length) = self.mixed_with_old_text(&action, &sighting.screen) {
            self.send(&Input::Erase(length))?;
            self.send(&Input::Text(action.text.clone().unwrap_or_default()))?;
            sighting = self.observe(arrival, &mut signals)?;
        }
        let vertical = action.widget.filter(|_| matches!(action.verb, Verb::ScrollDown | Verb::ScrollUp));
        let at_end = vertical.is_some_and(|list| gestures::fell_short(&self.live, list, &sighting.screen));
        let picture = self.picture(&sighting)?;
        self.live = sighting.screen.clone();
        let to = self.recorder.state(sighting, arrival, picture.as_deref())?;
        self.state = Some(to);
        let events = std::mem::take(&mut self.sent);
        Ok(self.recorder.step(Deed { from, action, to, purpose, plan: self.plan, events, at_end, signals })?)
    }

    fn type_into(&mut self, index: usize, text: &str) -> Going {
        let field = self.live.widgets[index].clone();
        if !field.focused {
            self.send(&Input::Tap(gestures::touch_point(&self.live, index)))?;
        }
        // A text that is also the label may be only a hint.
        let hint = self.state.map(|state| self.knowledge().label(WidgetRef { state, widget: index }));
        if !field.detail.is_empty() && (hint != Some(&field.detail) || text.is_empty()) {
            self.send(&Input::Erase(field.detail.chars().count()))?;
        }
        if !text.is_empty() {
            self.typed.insert(text.to_owned());
            self.send(&Input::Text(text.to_owned()))?;
        }
        Ok(())
    }

    /// The length of a field whose supposed hint turned out to be text, and is now around what was typed.
    fn mixed_with_old_text(&self, action: &Action, after: &Screen) -> Option<usize> {
        let (typed, before) = (action.text.as_ref()?, &self.live.widgets[action.widget?]);
        let now = &after.widget(&before.key)?.detail;
        let mixed = !typed.is_empty()
            && !before.detail.is_empty()
            && now.replacen(typed, "", 1) == before.detail
            && now != &before.detail;
        mixed.then(|| now.chars().count())
    }

    /// Settles, answering the system's questions on the way.
    fn observe(&mut self, arrival: Option<Arrival>, signals: &mut Signals) -> Going<Sighting> {
        let expected = self.expected(arrival);
        let mut sighting = Recorder::sight_elsewhere("a system dialog", "");
        self.keyboard = false;
        for _ in 0..MAX_QUESTIONS {
            match settle(self.device.as_mut(), &mut self.recorder, arrival, &expected)? {
                Settled::Question(answer) => {
                    self.send(&Input::Tap(answer))?;
                    continue;
                }
                Settled::Unreadable(cause) => {
                    self.unreadable += 1;
                    if self.unreadable >= MAX_UNREADABLE {
                        return Err(DeviceError::Unreadable(cause).into());
                    }
                    self.recorder.note("Unreadable screen", cause)?;
                    sighting = Recorder::sight_elsewhere("an unreadable screen", "");
                }
                Settled::Screen { sighting: seen, keyboard } => {
                    self.keyboard = keyboard && seen.tree.is_some();
                    // The launcher can be read even when no screen of the app can.
                    self.unreadable *= usize::from(seen.tree.is_none());
                    sighting = *seen;
                }
            }
            break;
        }
        let Signals { methods, crashes } = self.device.signals()?;
        signals.methods.extend(methods);
        signals.crashes.extend(crashes);
        Ok(sighting)
    }

    fn expected(&self, arrival: Option<Arrival>) -> Vec<StateId> {
        let knowledge = self.knowledge();
        let Some((arrival, page)) = arrival.and_then(|arrival| Some((arrival, knowledge.page_of(arrival.from)?)))
        else {
            return Vec::new();
        };
        let key = arrival.action.widget.map_or("", |index| &self.live.widgets[index].key);
        let earlier = knowledge.graph[page].edges.get(&Move::new(arrival.action.verb, key)).into_iter().flatten();
        earlier.rev().take(8).map(|step| knowledge.steps[*step].to).filter(|to| *to != arrival.from).collect()
    }

    /// One picture a state. A run does not stop for want of one: an app may forbid them.
    fn picture(&mut self, sighting: &Sighting) -> Going<Option<Vec<u8>>> {
        let has_one =
            self.recorder.known_state(sighting).is_some_and(|state| self.knowledge().states[state].picture.is_some());
        if has_one || sighting.tree.is_none() {
            return Ok(None);
        }
        match self.device.screenshot() {
            Err(DeviceError::Interrupted) => Err(Halt::End(Ending::Interrupted)),
            picture => Ok(picture.ok()),
        }
    }
}
