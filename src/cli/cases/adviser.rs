//! Has the reasoner map cases, and journals how it did: calls, annotations, and a note for each mapping.

use std::collections::{BTreeSet, HashMap};

use crate::analysis::mapping::Conventions;
use crate::cli::error::{Error, Outcome};
use crate::cli::output;
use crate::model::{Annotation, Case, CaseId, Mapping, Note, Record, Script, Stage};
use crate::reason::{Answer, Exchange, Reasoner, View};
use crate::session::Writer;

pub struct Adviser<'r> {
    reasoner: &'r mut dyn Reasoner,
    exchanges: Vec<Exchange>,
    annotations: Vec<Annotation>,
    /// By script id, for the mappings that are new or changed.
    notes: Vec<(String, Answer<Mapping>)>,
    calls: MappingCalls,
}

/// By script id, the requests that its batch took.
#[derive(Default)]
pub struct MappingCalls(HashMap<String, u64>);

impl MappingCalls {
    pub fn of(&self, script: &Script) -> u64 {
        self.0.get(&script.id).copied().unwrap_or_default()
    }
}

impl<'r> Adviser<'r> {
    pub fn new(reasoner: &'r mut dyn Reasoner) -> Self {
        let (exchanges, annotations, notes, calls) = Default::default();
        Self { reasoner, exchanges, annotations, notes, calls }
    }

    /// One for each script.
    pub fn map_cases(&mut self, view: View, scripts: &[Script], conventions: &Conventions) -> Outcome<Vec<Mapping>> {
        let answers = self.reasoner.map_cases(view, scripts, conventions);
        self.annotations = self.reasoner.annotations(view, &Vec::from_iter(answers.iter().map(|it| &it.value)));
        self.collect()?;
        let known: HashMap<&str, _> =
            view.knowledge.cases.iter().map(|it| (it.script.id.as_str(), &it.mapping)).collect();
        for (script, answer) in scripts.iter().zip(&answers) {
            let asked_in = self.exchanges.iter().find(|exchange| Some(exchange.id) == answer.exchange);
            self.calls.0.extend(asked_in.map(|exchange| (script.id.clone(), exchange.usage.calls)));
            // No session keeps a password.
            let case = Case { id: CaseId(1), script: script.clone(), mapping: answer.value.clone() };
            for password in case.passwords(view.knowledge) {
                self.exchanges.iter_mut().for_each(|exchange| exchange.hide(&password));
            }
            let value = case.without_passwords(view.knowledge).mapping;
            if known.get(script.id.as_str()) != Some(&&value) {
                self.notes.push((script.id.clone(), Answer { value, exchange: answer.exchange }));
            }
        }
        Ok(answers.into_iter().map(|answer| answer.value).collect())
    }

    /// Takes over the reasoner's exchanges, and tells of their faults.
    fn collect(&mut self) -> Outcome<()> {
        let exchanges = self.reasoner.exchanges().map_err(Error::usage)?;
        let remarks: BTreeSet<_> = exchanges.iter().flat_map(Exchange::remarks).collect();
        remarks.iter().for_each(|(subject, text)| output::progress(&format!("{subject}: {text}")));
        self.exchanges.extend(exchanges);
        Ok(())
    }

    /// With no writer, as in a shard, nothing is kept.
    pub fn finish(mut self, writer: Option<&mut Writer>) -> Outcome<MappingCalls> {
        // The connection may have been checked with nothing left to map.
        self.collect()?;
        let Some(writer) = writer else { return Ok(self.calls) };
        let stage = writer.session.knowledge.stage.map_or(Stage::Explore, |(stage, _)| stage);
        let mut journalled = HashMap::new();
        for exchange in &self.exchanges {
            let call = Some(writer.session.knowledge.calls.len());
            writer.append(Record::Call(exchange.store(&writer.session.blobs)?))?;
            journalled.insert(Some(exchange.id), call);
            for (subject, text) in exchange.remarks() {
                writer.append(Record::Note(Note { stage, subject, text, source: exchange.model.clone(), call }))?;
            }
        }
        for annotation in self.annotations {
            // A later run with no model does not undo what was paid for.
            let outranks = |old: Annotation| {
                old == annotation || (annotation.source() == Mapping::OFFLINE && old.source() != Mapping::OFFLINE)
            };
            if !writer.session.knowledge.annotation_like(&annotation).is_some_and(outranks) {
                writer.append(Record::Annotation(annotation))?;
            }
        }
        for (id, Answer { value: mapping, exchange }) in self.notes {
            let (subject, call) =
                (format!("Case {id}: {}", mapping.verdict()), journalled.get(&exchange).copied().flatten());
            writer.append(Record::Note(Note { stage, subject, text: mapping.reason, source: mapping.source, call }))?;
        }
        Ok(self.calls)
    }
}
