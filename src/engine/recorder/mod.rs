//! Turns what was seen and done into records. Live and imported steps both pass through here.

mod crashes;
mod states;
mod steps;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use crate::analysis::Insight;
use crate::analysis::cluster::Clusters;
use crate::analysis::verdicts::Carrier;
use crate::device::Signals;
use crate::engine::link::Update;
use crate::engine::masking::Masks;
use crate::engine::vault::Vault;
use crate::model::*;
use crate::reason::View;
use crate::screen::{Action, Screen, Tree};
use crate::session::{Blobs, SessionError, Writer};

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
    /// What to black out in a picture of each state that has anything to hide, as each device last saw it.
    masks: HashMap<(Lane, StateId), Masks>,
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
}

fn place_of(knowledge: &Knowledge, at: WidgetRef) -> (PageId, String) {
    (knowledge.page_at(at.state), knowledge.widget(at).key.clone())
}

fn held_by_place(knowledge: &Knowledge) -> HashMap<(PageId, String), HeldId> {
    knowledge.held.iter().map(|held| (place_of(knowledge, held.at), held.id)).collect()
}
