//! Anthropic's messages, with the headers that its Python SDK sends.

use serde_json::{Value, json};

use super::{Dialect, Finish, Reply, Request, text_of};

const VERSION: &str = "2026-10-21";

pub fn headers(key: Option<&str>) -> Vec<(&'static str, String)> {
    let key = key.map(|key| ("authorization", format!("Bearer {key}")));
    key.into_iter().chain([("anthropic-version", VERSION.to_owned())]).collect()
}

pub fn body(model: &str, request: &Request, dialect: Dialect, max_tokens: u64) -> Value {
    let image = |png| json!({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": png}});
    let messages = request.messages(dialect, image);
    let mut body = json!({"model": model, "max_tokens": max_tokens, "system": request.system, "messages": messages});
    if let Some(detail) = dialect.schema {
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": request.schema.json(detail)}});
    }
    body
}

pub fn reply(body: &Value) -> Option<Reply> {
    let finish = match body["stop_reason"].as_str() {
        Some("refusal") => Finish::Refused,
        Some("max_tokens" | "model_context_window_exceeded") => Finish::CutOff,
        _ => Finish::Whole,
    };
    let inputs = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
    Some(Reply {
        text: text_of(body["content"].as_array()?),
        finish,
        input_tokens: inputs.iter().filter_map(|name| body["usage"][name].as_u64()).reduce(u64::saturating_add),
        output_tokens: body["usage"]["output_tokens"].as_u64(),
        usd: None,
    })
}
