//! Turns what was seen and done into records. Live and imported steps both pass through here.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use super::link::Update;
use super::masking::Masks;
use super::vault::Vault;
use crate::analysis::cluster::{Arrival, Clusters};
use crate::analysis::detect::Detector;
use crate::analysis::identity::{digest, state_key};
use crate::analysis::verdicts::Carrier;
use crate::analysis::{Insight, crashes, naming, setup};
use crate::device::{CrashKind, CrashReport, Signals};
use crate::model::*;
use crate::reason::View;
use crate::screen::text::clean;
use crate::screen::{Action, Screen, Tree};
use crate::session::{Blobs, Session, SessionError, Writer};

/// The most MSEs that one step may bring.
const MAX_DETECTIONS: usize = 200;
const MAX_FRAMES: usize = 200;

type Ranges = Vec<(u32, u32)>;
pub type Recorded<T = ()> = Result<T, SessionError>;

/// A screen that has been read, and not yet recorded.
#[derive(Clone)]
pub struct Sighting {
    pub location: String,
    pub screen: Screen,
    pub key: String,
    /// None outside the app.
    pub tree: Option<Tree>,
}

/// A step, before it has its place in the journal.
pub struct Deed {
    pub from: Option<StateId>,
    pub action: Action,
    pub to: StateId,
    pub purpose: Purpose,
    pub plan: Option<PlanId>,
    pub events: u32,
    pub at_end: bool,
    pub signals: Signals,
}

pub struct Recorder {
    writer: Writer,
    pub insight: Insight,
    pub secrets: Vault,
    pub setup: Option<Arc<Setup>>,
    /// What to black out in a picture of each state that has anything to hide, as it was last seen.
    masks: HashMap<StateId, Masks>,
    pub carrier: Carrier,
    clusters: Clusters,
    states: HashMap<String, StateId>,
    methods: HashMap<String, u32>,
    /// By page and widget key.
    held: HashMap<(PageId, String), HeldId>,
    watcher: Option<SyncSender<Update>>,
}

impl Recorder {
    pub fn new(writer: Writer, watcher: Option<SyncSender<Update>>) -> Self {
        let knowledge = &writer.session.knowledge;
        let states = knowledge.states.iter().map(|state| (state.key.clone(), state.id)).collect();
        Self {
            insight: Insight::of(knowledge),
            held: held_by_place(knowledge),
            secrets: Vault::default(),
            setup: None,
            masks: HashMap::new(),
            carrier: Carrier::default(),
            clusters: Clusters::default(),
            states,
            methods: HashMap::new(),
            writer,
            watcher,
        }
    }

    /// Reads the names of the methods that earlier runs covered.
    pub fn load_methods(&mut self) -> Recorded {
        let Session { knowledge, blobs, .. } = &self.writer.session;
        let mut next = 0;
        for gained in knowledge.steps.iter().filter_map(|step| step.gained.as_ref()) {
            self.methods.extend(blobs.lines(&gained.names)?.into_iter().zip(next..next + gained.count));
            next += gained.count;
        }
        Ok(())
    }

    pub fn knowledge(&self) -> &Knowledge {
        &self.writer.session.knowledge
    }

    /// What follows is done on this device.
    pub fn turn_to(&mut self, device: DeviceId) {
        let lane = self.knowledge().devices[device].lane;
        (self.writer.device, self.writer.session.knowledge.focus) = (Some(device), lane);
        self.insight.focus_on(lane);
    }

    /// The record of the guard's having stopped this widget.
    pub fn held_at(&self, at: WidgetRef) -> Option<&Held> {
        let knowledge = self.knowledge();
        knowledge.page_of(at.state).and_then(|_| self.held.get(&place_of(knowledge, at))).map(|id| &knowledge.held[*id])
    }

    pub fn view(&self) -> View<'_> {
        View { knowledge: self.knowledge(), insight: &self.insight, blobs: self.blobs() }
    }

    pub fn target(&self) -> &str {
        &self.writer.session.header.target
    }

    pub fn blobs(&self) -> &Blobs {
        &self.writer.session.blobs
    }

    pub fn into_writer(self) -> Writer {
        self.writer
    }

    pub fn sync(&self) -> Recorded {
        self.writer.sync()
    }

    pub fn emit(&mut self, record: Record) -> Recorded {
        let device = if let Record::Device(facts) = &record { Some(facts.id) } else { self.writer.device };
        let regroupings = self.knowledge().vetted.regroupings;
        let entry = self.writer.append(record)?;
        if self.knowledge().vetted.regroupings != regroupings {
            (self.insight, self.held) = (Insight::of(self.knowledge()), held_by_place(self.knowledge()));
        }
        self.writer.device = device;
        if let Record::Mse(mse) = &entry.record {
            self.insight.controls.add(&self.writer.session.knowledge, mse);
        }
        if let Record::Held(held) = &entry.record {
            self.held.insert(place_of(self.knowledge(), held.at), held.id);
        }
        // A watcher that has gone is noticed at the gate.
        self.watcher.take_if(|watcher| watcher.send(Update::Entry(entry)).is_err());
        Ok(())
    }

    /// Shows something that was seen on the device.
    pub fn note(&mut self, subject: impl Into<String>, text: impl Into<String>) -> Recorded {
        self.conclusion("device".into(), None, subject.into(), text.into())
    }

    pub fn conclusion(&mut self, source: String, call: Option<usize>, subject: String, text: String) -> Recorded {
        let stage = self.knowledge().stage.map_or(Stage::Explore, |(stage, _)| stage);
        let [subject, text] = [subject, text].map(|text| self.secrets.named.hidden(&text).into_owned());
        self.emit(Record::Note(Note { stage, subject, text, source, call }))
    }

    /// Each return to stage 2 starts an iteration.
    pub fn enter(&mut self, stage: Stage) -> Recorded {
        let knowledge = self.knowledge();
        if knowledge.stage.is_some_and(|(current, _)| current == stage) {
            return Ok(());
        }
        let again = stage == Stage::Profile && knowledge.stages_begun.contains(&Stage::Recompose);
        let iteration = knowledge.stage.map_or(1, |(_, iteration)| iteration.saturating_add(u32::from(again)));
        self.emit(Record::Stage { stage, iteration })
    }

    pub fn sight(&self, location: &str, mut tree: Tree, arrival: Option<Arrival>) -> Sighting {
        self.secrets.hide_in(&mut tree);
        let mut screen = Screen::from_tree(&tree);
        if let Some(arrival) = arrival {
            naming::interpret(self.knowledge(), &mut screen, arrival);
        }
        let location = clean(&self.secrets.named.hidden(location));
        self.insight.trail.pagers.mark(self.knowledge(), &location, &mut screen, arrival);
        Sighting { key: state_key(&location, &screen, &self.knowledge().noise), location, screen, tree: Some(tree) }
    }

    /// Nothing of another app's screen is kept but its name: it may be someone's mail.
    pub fn sight_elsewhere(name: &str, location: &str) -> Sighting {
        let screen = Screen { title: clean(name), ..Screen::default() };
        Sighting { key: digest(["elsewhere", name, location]), location: clean(location), screen, tree: None }
    }

    pub fn known_state(&self, sighting: &Sighting) -> Option<StateId> {
        self.states.get(&sighting.key).copied()
    }

    pub fn state(&mut self, sighting: Sighting, arrival: Option<Arrival>, picture: Option<&[u8]>) -> Recorded<StateId> {
        let id = self.known_state(&sighting).unwrap_or(self.knowledge().states.next_id());
        self.note_masks(id, &sighting, arrival);
        let picture = picture.map(|bytes| self.store_picture(id, bytes)).transpose()?.flatten();
        if let Some(state) = self.known_state(&sighting) {
            if let Some(picture) = picture.filter(|_| self.knowledge().states[state].picture.is_none()) {
                self.emit(Record::Picture { state, picture })?;
            }
            return Ok(state);
        }
        let Sighting { location, screen, key, tree } = sighting;
        let page = if tree.is_some() { Some(self.page(&location, &screen, arrival)?) } else { None };
        let tree = tree.map(|tree| self.blobs().put_tree(&tree)).transpose()?;
        self.states.insert(key.clone(), id);
        self.emit(Record::State(Box::new(State { id, page, key, location, screen, tree, picture })))?;
        Ok(id)
    }

    fn note_masks(&mut self, state: StateId, sighting: &Sighting, arrival: Option<Arrival>) {
        let mut masks = sighting.tree.as_ref().map(|tree| Masks::of(tree, &self.secrets)).unwrap_or_default();
        let beneath = arrival.filter(|_| sighting.screen.overlay).and_then(|arrival| self.masks.get(&arrival.from));
        beneath.into_iter().for_each(|page| masks.add_beneath(page));
        self.masks.extend((!masks.is_empty()).then_some((state, masks)));
    }

    /// The one way for a picture into the session. None if it had something to hide, and could not be read.
    fn store_picture(&self, state: StateId, bytes: &[u8]) -> Recorded<Option<Blob>> {
        match self.masks.get(&state) {
            Some(masks) => masks.apply(bytes).map(|masked| self.blobs().put_picture(&masked)).transpose(),
            None => self.blobs().put_picture(bytes).map(Some),
        }
    }

    fn page(&mut self, location: &str, screen: &Screen, arrival: Option<Arrival>) -> Recorded<PageId> {
        if let Some(page) = self.clusters.find(&self.writer.session.knowledge, location, screen, arrival) {
            return Ok(page);
        }
        let heading = self.insight.trail.panes.first_heading(&screen.title);
        let page = naming::new_page(self.knowledge(), location, screen, heading, arrival);
        let id = page.id;
        let way = arrival.map(|it| {
            format!(
                "Reached from {} by {}.",
                self.knowledge().place_name(it.from),
                it.action.describe(Some(self.knowledge().screen(it.from)))
            )
        });
        let subject = format!("New page: {}", page.title);
        self.emit(Record::Page(page))?;
        self.conclusion(
            "offline".into(),
            None,
            subject,
            way.unwrap_or_else(|| "Found with no action before it.".into()),
        )?;
        Ok(id)
    }

    pub fn step(&mut self, deed: Deed) -> Recorded<StepId> {
        let Deed { from, action, to, purpose, plan, events, at_end, signals } = deed;
        let (methods, gained) = self.number_methods(&signals.methods)?;
        let id = self.knowledge().steps.next_id();
        let mut step = Step { id, from, action, to, purpose, plan, events, at_end, methods, gained, crash: None };
        for report in signals.crashes {
            step.crash = Some(self.crash(report, &step)?);
        }
        self.emit(Record::Step(step.clone()))?;
        self.digest_step(&step)?;
        self.carry_over()?;
        Ok(id)
    }

    /// Journals what the verdicts file says about the things found so far.
    pub fn carry_over(&mut self) -> Recorded {
        loop {
            let records = self.carrier.next(&self.writer.session.knowledge);
            if records.is_empty() {
                return Ok(());
            }
            records.into_iter().try_for_each(|record| self.emit(record))?;
        }
    }

    fn digest_step(&mut self, step: &Step) -> Recorded {
        self.insight.trail.add(&self.writer.session.knowledge, step);
        self.insight.controls.share(&self.writer.session.knowledge, &self.insight.trail, step.to);
        // No plan could use what is on a login page, since a run does not stay there.
        let is_logged_out = |flow: &Arc<Setup>| setup::logged_out_at(self.knowledge(), step.to, flow).is_some();
        let is_login = step.purpose == Purpose::Setup || self.setup.as_ref().is_some_and(is_logged_out);
        for _ in 0..if is_login { 0 } else { MAX_DETECTIONS } {
            let detector =
                Detector { knowledge: self.knowledge(), trail: &self.insight.trail, controls: &self.insight.controls };
            // A button that a new release has relabelled would pass for one that flips.
            let is_trusted = |mse: &Mse| step.purpose != Purpose::Case || mse.kind != MseKind::Button;
            let Some(mse) = detector.next(step).filter(is_trusted) else { break };
            self.emit(Record::Mse(mse))?;
        }
        let Insight { trail, controls, values } = &mut self.insight;
        for id in values.add(&self.writer.session.knowledge, trail, controls, step) {
            let mse = &self.knowledge().mses[id];
            let Some(value) =
                self.insight.values.now(id).filter(|value| mse.values.get(*value).is_some_and(|it| !it.seen))
            else {
                continue;
            };
            let mut mse = mse.clone();
            mse.values[value].seen = true;
            if mse.trigger.is_empty() && self.insight.mutates(self.knowledge(), step) {
                mse.trigger.push(step.id);
            }
            self.emit(Record::Mse(mse))?;
        }
        Ok(())
    }

    fn number_methods(&mut self, names: &[String]) -> Recorded<(Ranges, Option<Gained>)> {
        let mut new: Vec<&str> = Vec::new();
        let mut numbers: Vec<u32> = Vec::with_capacity(names.len());
        for name in names {
            let next = self.knowledge().methods + new.len() as u32;
            let number = *self.methods.entry(name.clone()).or_insert(next);
            new.extend((number == next).then_some(name.as_str()));
            numbers.push(number);
        }
        numbers.sort_unstable();
        numbers.dedup();
        let ranges = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1])).collect();
        let names = (!new.is_empty()).then(|| self.blobs().put_lines(&new)).transpose()?;
        Ok((ranges, names.map(|names| Gained { count: new.len() as u32, names })))
    }

    fn crash(&mut self, report: CrashReport, step: &Step) -> Recorded<CrashId> {
        let knowledge = self.knowledge();
        let kept = |text: &str| clean(&self.secrets.hidden_in(text));
        let mut stack: Vec<String> = report.stack.iter().map(|frame| kept(frame)).collect();
        // The root cause comes last, so a long stack loses its middle.
        let cause = crashes::telling_lines(&stack).first().copied().unwrap_or(0);
        stack.drain(cause.min(MAX_FRAMES / 2)..cause);
        stack.truncate(MAX_FRAMES);
        // A hang has no stack in the log, and is known by where it came.
        if stack.is_empty() && report.kind == CrashKind::Anr {
            let page = step.from.filter(|_| !step.action.verb.is_launch()).map(|from| knowledge.place_name(from));
            stack.push(
                page.map_or("as the app starts".into(), |page| format!("after {} on {page}", knowledge.describe(step))),
            );
        }
        let (exception, message) = (kept(&report.exception), kept(&report.message));
        let key = crashes::key(&exception, &stack);
        if let Some(known) = knowledge.crashes.iter().find(|crash| crashes::key(&crash.exception, &crash.stack) == key)
        {
            let same_action = |earlier: &Step| {
                earlier.crash == Some(known.id) && knowledge.move_of(earlier) == knowledge.move_of(step)
            };
            let id = known.id;
            if !known.reproduced && !known.replayed && knowledge.steps.iter().any(same_action) {
                self.emit(Record::Crash(Crash { reproduced: true, ..known.clone() }))?;
            }
            return Ok(id);
        }
        let since_start = knowledge.latest().take_while(|it| !it.action.verb.is_launch() && it.crash.is_none()).count();
        let id = knowledge.crashes.next_id();
        self.emit(Record::Crash(Crash {
            id,
            key,
            exception,
            message,
            stack,
            steps: if step.action.verb.is_launch() { 0 } else { since_start + 1 },
            reproduced: false,
            replayed: false,
            flow: None,
        }))?;
        Ok(id)
    }
}

fn place_of(knowledge: &Knowledge, at: WidgetRef) -> (PageId, String) {
    (knowledge.page_at(at.state), knowledge.widget(at).key.clone())
}

fn held_by_place(knowledge: &Knowledge) -> HashMap<(PageId, String), HeldId> {
    knowledge.held.iter().map(|held| (place_of(knowledge, held.at), held.id)).collect()
}
