//! OpenAI's chat completions. No temperature is sent, since reasoning models reject one.

use serde_json::{Value, json};

use super::{Dialect, Finish, LimitField, Reply, Request, text_of};

pub fn headers(key: Option<&str>) -> Vec<(&'static str, String)> {
    Vec::from_iter(key.map(|key| ("authorization", format!("Bearer {key}"))))
}

pub fn body(model: &str, request: &Request, dialect: Dialect, max_tokens: u64) -> Value {
    let system = json!({"role": "system", "content": request.system});
    let image = |png| json!({"type": "image_url", "image_url": {"url": format!("data:image/png;base64,{png}")}});
    let messages: Vec<Value> = [system].into_iter().chain(request.messages(dialect, image)).collect();
    let limit = match dialect.limit_field {
        LimitField::MaxTokens => "max_tokens",
        LimitField::MaxCompletionTokens => "max_completion_tokens",
    };
    let mut body = json!({"model": model, "messages": messages, limit: max_tokens});
    if let Some(detail) = dialect.schema {
        let schema = json!({"name": request.name, "strict": true, "schema": request.schema.json(detail)});
        body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
    }
    body
}

pub fn reply(body: &Value) -> Option<Reply> {
    let (choice, usage) = (&body["choices"][0], &body["usage"]);
    let message = choice.get("message")?;
    let refusal = message["refusal"].as_str().filter(|refusal| !refusal.is_empty());
    let finish = match choice["finish_reason"].as_str() {
        _ if refusal.is_some() => Finish::Refused,
        Some("content_filter") => Finish::Refused,
        Some("length" | "error") => Finish::CutOff,
        _ => Finish::Whole,
    };
    let content = &message["content"];
    let text = refusal.or(content.as_str()).map(str::to_owned).or_else(|| content.as_array().map(|it| text_of(it)));
    let input_tokens = usage["prompt_tokens"].as_u64();
    // Some servers count a model's thinking in the total alone.
    let rest = usage["total_tokens"].as_u64().zip(input_tokens).map(|(total, input)| total.saturating_sub(input));
    Some(Reply {
        text: text.unwrap_or_default(),
        finish,
        input_tokens,
        output_tokens: usage["completion_tokens"].as_u64().max(rest),
        usd: usage["cost"].as_f64().filter(|usd| (0.0..1e6).contains(usd)),
    })
}
