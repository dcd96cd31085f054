//! What is sent to a provider and what comes back, in terms common to both protocols. No I/O.

mod anthropic;
pub mod errors;
mod openai;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::picture::Png;
use super::schema::{Detail, Schema};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    OpenAi,
    Anthropic,
}

/// Servers of OpenAI's protocol differ in what they call the limit on an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LimitField {
    MaxTokens,
    MaxCompletionTokens,
}

/// What a server has been found to accept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dialect {
    pub limit_field: LimitField,
    /// None for a server that takes no schema.
    pub schema: Option<Detail>,
    pub images: bool,
}

#[derive(Clone, Debug)]
pub struct Request {
    /// The question's name.
    pub name: &'static str,
    pub system: String,
    /// The user's and the model's, in turn.
    pub turns: Vec<String>,
    /// They go with the first turn, each under the id of its item.
    pub images: Vec<(String, Png)>,
    pub schema: Schema,
    /// About how long a whole answer is.
    pub answer_tokens: u64,
}

impl Request {
    /// `image_block` wraps a PNG file in base64. With no images a turn is a plain text, which every server takes.
    fn messages(&self, dialect: Dialect, image_block: fn(String) -> Value) -> Vec<Value> {
        let roles = ["user", "assistant"].into_iter().cycle();
        let mut messages: Vec<Value> =
            roles.zip(&self.turns).map(|(role, content)| json!({"role": role, "content": content})).collect();
        if dialect.images && !self.images.is_empty() {
            let text = |text: &str| json!({"type": "text", "text": text});
            let images = self.images.iter().flat_map(|(id, png)| {
                [text(&format!("The image of {id}:")), image_block(BASE64_STANDARD.encode(&png.bytes))]
            });
            messages[0]["content"] = images.chain([text(&self.turns[0])]).collect();
        }
        messages
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Finish {
    Whole,
    CutOff,
    Refused,
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub text: String,
    pub finish: Finish,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    /// What the provider says that it charged.
    pub usd: Option<f64>,
}

impl Protocol {
    pub fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        match self {
            Self::OpenAi => openai::headers(key),
            Self::Anthropic => anthropic::headers(key),
        }
    }

    pub fn body(self, model: &str, request: &Request, dialect: Dialect, max_tokens: u64) -> Value {
        match self {
            Self::OpenAi => openai::body(model, request, dialect, max_tokens),
            Self::Anthropic => anthropic::body(model, request, dialect, max_tokens),
        }
    }

    /// None if the body is not a reply of this protocol.
    pub fn reply(self, body: &Value) -> Option<Reply> {
        match self {
            Self::OpenAi => openai::reply(body),
            Self::Anthropic => anthropic::reply(body),
        }
    }
}

/// The text blocks of a list that may also hold a model's thinking.
fn text_of(blocks: &[Value]) -> String {
    blocks.iter().filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str()).collect()
}
