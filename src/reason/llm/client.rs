//! Gets one reply from a model: within the budget, with retries, and with the key kept out of every message.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::breaker::Breaker;
use super::cost::{Purse, image_tokens, tokens_at_most};
use super::provider::Endpoint;
use super::schema::Detail;
use super::transport::{Response, Silence, Transport};
use super::wire::errors::{self, Trouble};
use super::wire::{Dialect, LimitField, Reply, Request};
use super::{Config, bounded};
use crate::model::Usage;
use crate::reason::Rejected;

const RETRIES: u32 = 2;
/// Two steps down in the schema, the other name for the limit, and no images.
const REPHRASINGS: u32 = 4;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// A longer `Retry-After` is honoured by doing without the model for that long.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A hosted model's thinking counts against the limit on its answer.
const THINKING_TOKENS: u64 = 8000;
const MAX_MESSAGE: usize = 240;

/// Why there is no reply, as a sentence for the user.
pub type Fault = String;

/// What follows a request that brought no reply.
enum Next {
    Retry {
        cause: Fault,
        wait: Option<Duration>,
    },
    /// Sends it again at once, in a form that the server may take.
    Rephrase,
    GiveUp(Fault),
}

struct State {
    purse: Purse,
    breaker: Breaker,
    dialect: Dialect,
    has_taken_images: bool,
}

pub struct Client {
    pub endpoint: Endpoint,
    transport: Transport,
    timeout: Duration,
    cancel: CancellationToken,
    state: Mutex<State>,
    rejection: OnceLock<Rejected>,
    image_trial: tokio::sync::Mutex<()>,
}

impl Client {
    pub fn new(config: &Config, cancel: CancellationToken) -> Result<Self, String> {
        let endpoint = config.endpoint.clone();
        let detail = if endpoint.provider.self_hosted { Detail::Lengths } else { Detail::Shape };
        let state = State {
            purse: Purse { price: config.price, limit: config.max_cost, spent: 0.0 },
            breaker: Breaker::default(),
            dialect: Dialect {
                limit_field: endpoint.provider.limit_field,
                schema: Some(detail),
                images: config.images,
            },
            has_taken_images: false,
        };
        Ok(Self {
            transport: Transport::new(&endpoint, config.timeout)?,
            endpoint,
            timeout: config.timeout,
            cancel,
            state: Mutex::new(state),
            rejection: OnceLock::new(),
            image_trial: tokio::sync::Mutex::new(()),
        })
    }

    pub fn rejection(&self) -> Option<Rejected> {
        self.rejection.get().cloned()
    }

    pub fn count_spent(&self, usd: f64) {
        self.state().purse.spent += usd;
    }

    pub fn sends_images(&self) -> bool {
        self.state().dialect.images
    }

    /// Until the model has taken images or refused them, requests with any hold this in turn. So one alone is refused.
    pub async fn image_trial(&self) -> Option<tokio::sync::MutexGuard<'_, ()>> {
        let turn = self.image_trial.lock().await;
        let state = self.state();
        (state.dialect.images && !state.has_taken_images).then_some(turn)
    }

    /// Adds to `usage` whether or not a reply comes.
    pub async fn ask(&self, request: &Request, usage: &mut Usage) -> Result<Reply, Fault> {
        let start = Instant::now();
        let reply = self.cancel.run_until_cancelled(self.persist(request, usage)).await;
        usage.milliseconds += start.elapsed().as_millis() as u64;
        reply.unwrap_or_else(|| Err("The run ended before the model answered.".into()))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn persist(&self, request: &Request, usage: &mut Usage) -> Result<Reply, Fault> {
        let (mut retries, mut rephrasings) = (0, 0);
        loop {
            match self.attempt(request, usage).await {
                Ok(reply) => return Ok(reply),
                Err(Next::GiveUp(fault)) => return Err(fault),
                Err(Next::Rephrase) if rephrasings < REPHRASINGS => rephrasings += 1,
                Err(Next::Rephrase) => return Err("The server takes the request in none of its forms.".into()),
                Err(Next::Retry { cause, wait }) => {
                    let hopeless = retries == RETRIES || (wait.is_none() && self.state().breaker.is_wary());
                    if hopeless || wait.is_some_and(|wait| wait > LONGEST_WAIT) {
                        let breaker = &mut self.state().breaker;
                        breaker.fail(Instant::now(), &cause);
                        breaker.pause(Instant::now(), wait.unwrap_or_default(), &cause);
                        return Err(cause);
                    }
                    let backoff = (FIRST_BACKOFF * (1 << retries)).mul_f64(1.0 - fastrand::f64() / 4.0);
                    tokio::time::sleep(wait.unwrap_or(backoff)).await;
                    retries += 1;
                }
            }
        }
    }

    async fn attempt(&self, request: &Request, usage: &mut Usage) -> Result<Reply, Next> {
        let bytes = request.system.len() + request.turns.iter().map(String::len).sum::<usize>();
        let input_tokens = tokens_at_most(bytes + request.schema.json(Detail::Shape).to_string().len());
        let images = request.images.iter().filter(|_| self.sends_images());
        let input_tokens = input_tokens + images.map(|(_, png)| image_tokens(png.pixels)).sum::<u64>();
        let (dialect, max_tokens) = self.permit(request, input_tokens).map_err(Next::GiveUp)?;
        let has_images = dialect.images && !request.images.is_empty();
        let protocol = self.endpoint.provider.protocol;
        let body = protocol.body(&self.endpoint.model, request, dialect, max_tokens);
        usage.calls += 1;
        let response = match self.transport.post(&self.endpoint, body.to_string()).await {
            Ok(response) => response,
            Err(Silence::Broken(cause)) => {
                let cause = format!("{} cannot be reached: {}.", self.endpoint.address(), self.safe(&cause));
                return Err(Next::Retry { cause, wait: None });
            }
            Err(Silence::TimedOut) => {
                let limit = humantime::format_duration(self.timeout);
                let cause = format!("The model did not answer within {limit}. See --llm-timeout and --llm-batch.");
                let mut state = self.state();
                state.purse.spent += state.purse.usd(input_tokens, max_tokens);
                state.breaker.fail(Instant::now(), &cause);
                return Err(Next::GiveUp(cause));
            }
        };
        let json: Value = serde_json::from_str(&response.body).unwrap_or_default();
        let succeeded = (200..300).contains(&response.status);
        let Some(mut reply) = protocol.reply(&json).filter(|_| succeeded) else {
            let status = errors::inner_status(&json).filter(|_| succeeded).unwrap_or(response.status);
            if has_images && errors::blames_images(status, &response.body) {
                self.state().dialect.images = false;
                return Err(Next::Rephrase);
            }
            return Err(self.diagnose(&Response { status, ..response }, dialect));
        };
        if let Some(key) = &self.endpoint.key {
            reply.text = key.hide_whole(&reply.text);
        }
        let input_tokens = reply.input_tokens.unwrap_or(input_tokens);
        let output_tokens = reply.output_tokens.unwrap_or(tokens_at_most(reply.text.len()));
        let mut state = self.state();
        let usd = reply.usd.unwrap_or(state.purse.usd(input_tokens, output_tokens));
        state.purse.spent += usd;
        state.breaker.succeed();
        state.has_taken_images |= has_images;
        usage.input_tokens = usage.input_tokens.saturating_add(input_tokens);
        usage.output_tokens = usage.output_tokens.saturating_add(output_tokens);
        usage.usd += usd;
        Ok(reply)
    }

    /// The form that the request may take and the limit on its answer, or why it may not be sent.
    fn permit(&self, request: &Request, input_tokens: u64) -> Result<(Dialect, u64), Fault> {
        let state = self.state();
        if let Some(objection) = self.rejection().map(|it| it.0).or_else(|| state.breaker.objection(Instant::now())) {
            return Err(objection);
        }
        // A local model has a small context, and one that rambles holds up the run.
        let thinking = if self.endpoint.provider.self_hosted { THINKING_TOKENS / 8 } else { THINKING_TOKENS };
        let max_tokens = state.purse.affords(input_tokens, 2 * request.answer_tokens + thinking);
        if max_tokens < request.answer_tokens {
            let limit = state.purse.limit.unwrap_or_default();
            return Err(format!("Asking could take the session past --max-cost {limit}."));
        }
        Ok((state.dialect, max_tokens))
    }

    fn diagnose(&self, response: &Response, sent: Dialect) -> Next {
        let Endpoint { provider, model, key, .. } = &self.endpoint;
        let (address, variable) = (self.endpoint.address(), provider.key_variable);
        let said = format!("HTTP {}: {}", response.status, self.safe(&errors::message(&response.body)));
        let said = said.trim_end_matches([':', ' ', '.']);
        let reject = |message: String| Next::GiveUp(self.rejection.get_or_init(|| Rejected(message)).0.clone());
        match errors::classify(response.status, &response.body) {
            Trouble::Key if key.is_none() => reject(format!("{address} wants a key ({said}). Set {variable}.")),
            Trouble::Key => reject(format!("{address} rejects the key ({said}). Set {variable} to a valid key.")),
            Trouble::Model => reject(format!(
                "{address} does not serve the model {model} ({said}). Check the name in --llm, and that it is \
                 installed or open to your account."
            )),
            Trouble::Address => reject(format!("{address} serves no models ({said}). Check --llm-url.")),
            Trouble::Redirect => reject(format!(
                "{address} redirects (HTTP {}), and redirects are not followed. Give the final address in --llm-url.",
                response.status
            )),
            Trouble::Credit => {
                let cause = format!("The account is out of credit ({said}).");
                self.state().breaker.pause(Instant::now(), Duration::MAX, &cause);
                Next::GiveUp(cause)
            }
            Trouble::Schema if sent.schema.is_some() => {
                self.state().dialect.schema = (sent.schema == Some(Detail::Lengths)).then_some(Detail::Shape);
                Next::Rephrase
            }
            Trouble::LimitField => {
                self.state().dialect.limit_field = match sent.limit_field {
                    LimitField::MaxTokens => LimitField::MaxCompletionTokens,
                    LimitField::MaxCompletionTokens => LimitField::MaxTokens,
                };
                Next::Rephrase
            }
            Trouble::TooLong => Next::GiveUp(format!(
                "The prompt is too long for the model ({said}). Give it a larger context, or lower --llm-batch."
            )),
            Trouble::Passing => {
                Next::Retry { cause: format!("The server failed ({said})."), wait: response.retry_after }
            }
            Trouble::Schema | Trouble::Other => {
                let cause = format!("The server sent no answer ({said}).");
                self.state().breaker.fail(Instant::now(), &cause);
                Next::GiveUp(cause)
            }
        }
    }

    /// A server's words, fit to show and to store.
    fn safe(&self, text: &str) -> String {
        let text = bounded(text, 16 * MAX_MESSAGE);
        bounded(&self.endpoint.key.as_ref().map_or(text.clone(), |key| key.hide_traces(&text)), MAX_MESSAGE)
    }
}
