//! Puts questions to the reasoner, and journals what a model said.

use std::collections::HashMap;

use super::Failure;
use super::recorder::Recorder;
use crate::model::Record;
use crate::reason::{Exchange, Reasoner, View};
use crate::session::SessionError;

pub struct Counsel {
    reasoner: Box<dyn Reasoner>,
    /// The journal's call for each exchange.
    calls: HashMap<u64, usize>,
}

impl Counsel {
    pub fn new(reasoner: Box<dyn Reasoner>) -> Self {
        Self { reasoner, calls: HashMap::new() }
    }

    pub fn ask<T>(
        &mut self,
        recorder: &mut Recorder,
        question: impl FnOnce(&mut dyn Reasoner, View) -> T,
    ) -> Result<T, Failure> {
        let answer = question(self.reasoner.as_mut(), recorder.view());
        for exchange in self.reasoner.exchanges()? {
            self.journal(recorder, exchange)?;
        }
        Ok(answer)
    }

    pub fn close(&mut self, recorder: &mut Recorder) -> Result<(), SessionError> {
        self.reasoner.close().into_iter().try_for_each(|exchange| self.journal(recorder, exchange))
    }

    /// Shows a conclusion under the name of whoever drew it.
    pub fn note(
        &self,
        recorder: &mut Recorder,
        exchange: Option<u64>,
        subject: String,
        text: String,
    ) -> Result<(), SessionError> {
        let call = exchange.and_then(|exchange| self.calls.get(&exchange)).copied();
        let source = call.map_or("offline", |call| &recorder.knowledge().calls[call].model).to_owned();
        recorder.conclusion(source, call, subject, text)
    }

    fn journal(&mut self, recorder: &mut Recorder, mut exchange: Exchange) -> Result<(), SessionError> {
        // An expectation may quote a password that its case has typed.
        if exchange.question == "judge" {
            for text in [&mut exchange.prompt, &mut exchange.answer] {
                *text = recorder.secrets.hidden_in(text);
            }
        }
        self.calls.insert(exchange.id, recorder.knowledge().calls.len());
        recorder.emit(Record::Call(exchange.store(recorder.blobs())?))?;
        exchange
            .remarks()
            .into_iter()
            .try_for_each(|(subject, text)| self.note(recorder, Some(exchange.id), subject, text))
    }
}
