//! Starts a session from work done elsewhere: another explorer's recording, or another session.

use super::counsel::Counsel;
use super::plans::{self, Draft};
use super::recorder::{Deed, Recorded, Recorder};
use super::{Failure, profile, stabilize};
use crate::analysis::cluster::Arrival;
use crate::device::Signals;
use crate::import::{RawEvent, Recording};
use crate::model::*;
use crate::reason::{Answer, CONFIDENT, Reasoner};
use crate::screen::{Action, Bounds, Role, Screen, Verb};
use crate::session::{Session, Writer};

/// Passes a recording through the analysis that live steps get, then profiles it and proposes plans.
pub fn import(
    recording: &Recording,
    writer: Writer,
    reasoner: Box<dyn Reasoner>,
    secrets: Secrets,
    after_each_event: impl Fn(),
) -> Result<Writer, Failure> {
    let mut importer =
        Importer { recording, recorder: Recorder::new(writer, None), states: vec![None; recording.states.len()] };
    importer.recorder.secrets.named = secrets;
    importer.recorder.emit(Record::Import(recording.report.clone()))?;
    importer.recorder.enter(Stage::Explore)?;
    for event in &recording.events {
        importer.step(event)?;
        after_each_event();
    }
    for index in 0..recording.states.len() {
        importer.state(index, None)?;
    }
    let mut recorder = importer.recorder;
    recorder.enter(Stage::Stabilize)?;
    stabilize::slice(&mut recorder, true)?;
    recorder.enter(Stage::Profile)?;
    let mut counsel = Counsel::new(reasoner);
    profile::update(&mut recorder, &mut counsel, true)?;
    propose_plans(&mut recorder, &mut counsel)?;
    counsel.close(&mut recorder)?;
    recorder.sync()?;
    Ok(recorder.into_writer())
}

struct Importer<'a> {
    recording: &'a Recording,
    recorder: Recorder,
    /// Our state for each of the recording's.
    states: Vec<Option<StateId>>,
}

impl Importer<'_> {
    fn state(&mut self, index: usize, arrival: Option<Arrival>) -> Recorded<StateId> {
        if let Some(state) = self.states[index] {
            return Ok(state);
        }
        let raw = &self.recording.states[index];
        let (sighting, picture) = if raw.owner == self.recording.package && !raw.tree.nodes.is_empty() {
            (self.recorder.sight(&raw.location, raw.tree.clone(), arrival), raw.picture())
        } else {
            (Recorder::sight_elsewhere(&raw.owner, &raw.location), None)
        };
        let state = self.recorder.state(sighting, arrival, picture.as_deref())?;
        self.states[index] = Some(state);
        Ok(state)
    }

    /// An event whose result was not saved teaches nothing, and nor does one that hit nothing and changed nothing.
    fn step(&mut self, event: &RawEvent) -> Recorded {
        let Some(to) = event.to.filter(|_| event.from.is_some() || event.verb.is_launch()) else { return Ok(()) };
        let from = event.from.map(|from| self.state(from, None)).transpose()?;
        let screen = from.map(|from| self.recorder.knowledge().screen(from));
        let action = screen.map_or(Action::bare(event.verb), |screen| action_on(screen, event));
        let action = self.recorder.secrets.left_out_of(&action);
        if action.verb == Verb::Other && event.from == event.to {
            return Ok(());
        }
        let arrival = from.filter(|_| !action.verb.is_launch()).map(|from| Arrival { from, action: &action });
        let to = self.state(to, arrival)?;
        let signals = Signals::default();
        self.recorder
            .step(Deed { from, action, to, purpose: Purpose::Imported, plan: None, events: 0, at_end: false, signals })
            .map(drop)
    }
}

/// Explorers name the view under the finger, which is often a label inside the widget that takes the touch.
fn action_on(screen: &Screen, event: &RawEvent) -> Action {
    let fits = |role: Role| match event.verb {
        Verb::Input => role == Role::Input,
        verb if verb.is_scroll() => role == Role::List,
        _ => role.is_interactive() && role != Role::List,
    };
    let under = |target: Bounds, fits: &dyn Fn(Role) -> bool| {
        let covering =
            screen.widgets.iter().enumerate().filter(|(_, it)| fits(it.role) && it.bounds.contains(target.centre()));
        covering.min_by_key(|(_, it)| (it.bounds != target, it.bounds.area())).map(|(index, _)| index)
    };
    let otherwise = || match (event.verb, event.target) {
        (verb, _) if verb.is_scroll() => screen.list_for(verb),
        (Verb::Input, None) => screen.widgets.iter().position(|widget| widget.focused),
        // A text may take touches without saying so.
        (Verb::Tap | Verb::LongPress, Some(target)) if event.from != event.to => {
            under(target, &|role| role == Role::Text)
        }
        _ => None,
    };
    let widget = event.target.and_then(|target| under(target, &fits)).or_else(otherwise);
    let needs_widget = matches!(event.verb, Verb::Tap | Verb::LongPress | Verb::Input) || event.verb.is_scroll();
    match widget.filter(|_| needs_widget) {
        None if needs_widget => Action::bare(Verb::Other),
        widget => {
            let secret = widget.is_some_and(|index| screen.widgets[index].password);
            Action {
                verb: event.verb,
                widget,
                text: event.text.clone().map(|text| if secret { String::new() } else { text }),
            }
        }
    }
}

fn propose_plans(recorder: &mut Recorder, counsel: &mut Counsel) -> Result<(), Failure> {
    let reaching =
        recorder.knowledge().queue().into_iter().filter(|it| it.scope.is_some_and(|scope| scope != Scope::IntraPage));
    let mses: Vec<MseId> = reaching.map(|ranked| ranked.mse).collect();
    let impacts = counsel.ask(recorder, |reasoner, view| reasoner.infer_impact(view, &mses))?;
    for (mse, Answer { value: mut impacts, exchange }) in mses.into_iter().zip(impacts) {
        let mse = &recorder.knowledge().mses[mse];
        let Some(cause) = plans::value_to_try(mse, |_| true).map(|value| plans::setting(mse, value)) else { continue };
        let confident = impacts.iter().filter(|impact| impact.confidence >= CONFIDENT).count();
        impacts.truncate(confident.clamp(1, 3));
        for impact in &impacts[..confident.min(impacts.len())] {
            plans::suppose(recorder, (counsel, exchange), &cause, impact)?;
        }
        if !impacts.is_empty() {
            plans::propose(recorder, Draft::guess(cause, &impacts), &[])?;
        }
    }
    Ok(())
}

/// Copies what another session knows. Its events and its time count against no budget here.
pub fn copy(source: &Session, writer: &mut Writer) -> Recorded {
    for mut entry in source.entries()? {
        let blobs = match &mut entry.record {
            Record::Run(_) | Record::End { .. } | Record::Spent { .. } => continue,
            Record::Step(step) => {
                step.events = 0;
                Vec::from_iter(step.gained.as_ref().map(|gained| &gained.names))
            }
            // The tester allowed it on that run's device and account.
            Record::Held(held) => {
                held.allowed = false;
                Vec::new()
            }
            Record::State(state) => state.tree.iter().chain(&state.picture).collect(),
            Record::Call(call) => {
                call.usage = Usage::default();
                vec![&call.prompt, &call.answer]
            }
            Record::Reading(reading) => Vec::from_iter(reading.gained.as_ref().map(|gained| &gained.names)),
            Record::Picture { picture, .. } => vec![&*picture],
            _ => Vec::new(),
        };
        blobs.into_iter().try_for_each(|blob| writer.session.blobs.copy_from(&source.blobs, blob))?;
        entry.seq = writer.session.knowledge.seq + 1;
        writer.append_entry(entry)?;
    }
    writer.sync()
}
