//! Runs batches in the background, and hands out their answers item by item.
//!
//! An answer is looked at only when it is needed, and is waited for then. So nothing depends on when it arrived.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::runtime::Runtime;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::Config;
use super::batch::{Batch, numbered};
use super::cache::{Cache, Digest, digest};
use super::client::Client;
use super::consult::{Consultation, consult, printable, transcript};
use super::prompts::Prompts;
use super::questions::{Question, map};
use super::schema::Schema;
use super::wire::Request;
use crate::model::Call;
use crate::reason::{Answer, Exchange, Rejected};

/// Requests under way at once, to a hosted model.
const LANES: usize = 4;
/// How long the end of a run waits for answers that are being paid for, so that they reach the cache.
const GRACE: Duration = Duration::from_secs(5);

/// Where an item's answer will be.
#[derive(Clone, Copy)]
pub struct Ticket {
    exchange: u64,
    index: usize,
}

impl Ticket {
    pub fn exchange(self) -> u64 {
        self.exchange
    }
}

enum Progress {
    Running(JoinHandle<Consultation>),
    Ready(Consultation),
}

pub struct Desk {
    /// None only while it is dropped.
    runtime: Option<Runtime>,
    client: Arc<Client>,
    prompts: Arc<Prompts>,
    cache: Cache,
    lanes: Arc<Semaphore>,
    cancel: CancellationToken,
    /// What decides an answer besides the prompt. It leaves out the port, which a local server may change.
    identity: String,
    images: bool,
    knows_earlier_runs: bool,
    exchanges: u64,
    tickets: HashMap<Digest, Ticket>,
    /// Exchanges that nobody has needed yet, with their questions.
    unread: BTreeMap<u64, (&'static str, Progress)>,
    answers: HashMap<u64, Vec<Option<Value>>>,
    unreported: Vec<Exchange>,
}

impl Desk {
    pub fn new(config: Config, cancel: &CancellationToken) -> Result<Self, String> {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build();
        let runtime = runtime.map_err(|error| format!("cannot start a thread for the model: {error}."))?;
        let (endpoint, cancel) = (&config.endpoint, cancel.child_token());
        // A limit on cost is exact only if each request knows what those before it cost.
        let one_lane = endpoint.provider.self_hosted || config.max_cost.is_some();
        Ok(Self {
            runtime: Some(runtime),
            client: Arc::new(Client::new(&config, cancel.clone())?),
            lanes: Arc::new(Semaphore::new(if one_lane { 1 } else { LANES })),
            cancel,
            identity: format!("{} {} {}", endpoint.provider.name, endpoint.host(), endpoint.model),
            prompts: Arc::new(config.prompts),
            cache: Cache(config.cache),
            images: config.images,
            knows_earlier_runs: false,
            exchanges: 0,
            tickets: HashMap::new(),
            unread: BTreeMap::new(),
            answers: HashMap::new(),
            unreported: Vec::new(),
        })
    }

    /// Tries the address, the key and the model with a tiny question, unless they have worked together before.
    pub fn check(&mut self) -> Result<(), Rejected> {
        let key = self.client.endpoint.key.as_ref().map(|key| key.change_mark()).unwrap_or_default();
        let mark = digest(&["check", &self.identity, &key]);
        let (None, Some(runtime)) = (self.cache.get(mark), &self.runtime) else { return Ok(()) };
        let request = Request {
            name: "check",
            system: self.prompts.render("system", &[]),
            turns: vec![self.prompts.render("check", &[])],
            images: Vec::new(),
            schema: Schema::Object(vec![("ready", Schema::Flag)]),
            answer_tokens: 16,
        };
        let mut checked = Consultation { prompt: transcript(&request), ..Consultation::default() };
        match runtime.block_on(self.client.ask(&request, &mut checked.usage)) {
            Ok(reply) => {
                checked.reply = printable(&reply.text);
                self.cache.put(mark, &json!(true));
            }
            Err(fault) => checked.fault = Some(fault),
        }
        let exchange = self.file(request.name, Progress::Ready(checked));
        self.read(exchange);
        self.client.rejection().map_or(Ok(()), Err)
    }

    /// The limit on cost is the session's, so what its earlier runs spent counts. Only the first call has an effect.
    pub fn count_earlier_runs(&mut self, journalled: &[Call]) {
        if !std::mem::replace(&mut self.knows_earlier_runs, true) {
            let own = self.answers.len() - self.unreported.len();
            self.client.count_spent(journalled.iter().rev().skip(own).map(|call| call.usage.usd).sum());
        }
    }

    pub fn model(&self) -> &str {
        &self.client.endpoint.model
    }

    /// Keeps an answer under less than its whole question, for [`Desk::suggest`] to offer to others like it.
    pub fn keep(&self, question: Question, subject: &Value, answer: &Value) {
        self.cache.put(self.name_of(question, subject), answer);
    }

    /// Lets what was kept for this subject answer a batch of one item, if `adapt` can make it fit.
    pub fn suggest(&self, batch: &Batch, subject: &Value, adapt: impl FnOnce(&Value) -> Option<Value>) {
        let kept = self.cache.get(self.name_of(batch.question, subject));
        let names = self.as_sent(batch).digests(&self.identity, &self.prompts);
        if let Some((name, answer)) = names.first().zip(kept.as_ref().and_then(adapt))
            && self.cache.get(*name).is_none()
        {
            self.cache.put(*name, &answer);
        }
    }

    fn name_of(&self, question: Question, subject: &Value) -> Digest {
        let templates = ["system", question.name()].map(|name| self.prompts.source(name));
        digest(&["kept", &self.identity, templates[0], templates[1], &subject.to_string()])
    }

    /// It goes by the user's choice and not by a refusal, which a later run does not know of.
    fn as_sent(&self, batch: &Batch) -> Batch {
        Batch { pictures: if self.images { batch.pictures.clone() } else { Vec::new() }, ..batch.clone() }
    }

    /// Sends the items that neither this run nor the cache has had. It does not wait.
    pub fn submit(&mut self, batch: &Batch) -> Vec<Ticket> {
        let batch = &self.as_sent(batch);
        let digests = batch.digests(&self.identity, &self.prompts);
        let is_new = |index: &usize| {
            !self.tickets.contains_key(&digests[*index]) && !digests[..*index].contains(&digests[*index])
        };
        let (mut hits, mut answers, mut misses) = (Vec::new(), Vec::new(), Vec::new());
        for index in (0..digests.len()).filter(is_new) {
            match self.cache.get(digests[index]).and_then(|answer| batch.accept(index, &answer).ok()) {
                Some(answer) => {
                    hits.push(index);
                    answers.push(answer);
                }
                None => misses.push(index),
            }
        }
        let recalled = (!hits.is_empty()).then(|| self.recall(&batch.only(&hits), answers));
        let names = misses.iter().map(|index| digests[*index]).collect();
        let sent = (!misses.is_empty()).then(|| self.send(batch.only(&misses), names));
        for (progress, items) in [(recalled, hits), (sent, misses)] {
            let Some(progress) = progress else { continue };
            let exchange = self.file(batch.question.name(), progress);
            self.tickets
                .extend(items.iter().enumerate().map(|(index, item)| (digests[*item], Ticket { exchange, index })));
        }
        digests.iter().map(|name| self.tickets[name]).collect()
    }

    /// Waits for the answer. None if the model gave none that can be used.
    pub fn answer(&mut self, ticket: Ticket) -> Option<Answer<Value>> {
        self.read(ticket.exchange);
        let value = self.answers.get(&ticket.exchange)?.get(ticket.index)?.clone()?;
        Some(Answer { value, exchange: Some(ticket.exchange) })
    }

    pub fn report(&mut self) -> Result<Vec<Exchange>, Rejected> {
        self.client.rejection().map_or_else(|| Ok(std::mem::take(&mut self.unreported)), Err)
    }

    pub fn close(&mut self) -> Vec<Exchange> {
        let cancel = self.cancel.clone();
        if let Some(runtime) = &self.runtime {
            runtime.spawn(async move {
                tokio::time::sleep(GRACE).await;
                cancel.cancel();
            });
        }
        while let Some(exchange) = self.unread.keys().next().copied() {
            self.read(exchange);
        }
        self.unreported.drain(..).filter(|exchange| exchange.usage.calls > 0).collect()
    }

    fn recall(&self, batch: &Batch, answers: Vec<Value>) -> Progress {
        Progress::Ready(Consultation {
            prompt: transcript(&batch.request(&self.prompts)),
            reply: printable(&json!({"answers": numbered(&answers)}).to_string()),
            answers: answers.into_iter().map(Some).collect(),
            ..Consultation::default()
        })
    }

    fn send(&self, batch: Batch, names: Vec<Digest>) -> Progress {
        let Some(runtime) = &self.runtime else { return Progress::Ready(Consultation::default()) };
        let (client, prompts) = (self.client.clone(), self.prompts.clone());
        let (cache, lanes) = (self.cache.clone(), self.lanes.clone());
        Progress::Running(runtime.spawn(async move {
            let _lane = lanes.acquire().await;
            let consultation = consult(&client, &prompts, &batch).await;
            for (name, answer) in names.into_iter().zip(&consultation.answers) {
                let harmless = answer.iter().filter(|answer| !map::holds_a_password(&batch.pages, answer));
                harmless.for_each(|answer| cache.put(name, answer));
            }
            consultation
        }))
    }

    fn file(&mut self, question: &'static str, progress: Progress) -> u64 {
        self.exchanges += 1;
        self.unread.insert(self.exchanges, (question, progress));
        self.exchanges
    }

    fn read(&mut self, id: u64) {
        let (Some((question, progress)), Some(runtime)) = (self.unread.remove(&id), &self.runtime) else { return };
        let Consultation { answers, prompt, reply, usage, fault, refused_images } = match progress {
            Progress::Ready(consultation) => consultation,
            Progress::Running(task) => runtime.block_on(task).unwrap_or_else(|_| Consultation {
                fault: Some("The request stopped on a fault of its own.".into()),
                ..Consultation::default()
            }),
        };
        self.answers.insert(id, answers);
        let model = self.client.endpoint.model.clone();
        self.unreported.push(Exchange {
            id,
            question: question.into(),
            model,
            prompt,
            answer: reply,
            usage,
            fault,
            refused_images,
        });
    }
}

impl Drop for Desk {
    /// A plain drop would wait for a name lookup that hangs.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
