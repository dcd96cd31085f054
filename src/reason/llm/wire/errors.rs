//! Reads error responses. Providers agree on neither their status codes nor their shapes, so the words count too.

use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    Key,
    Model,
    /// Nothing at this address speaks the protocol.
    Address,
    Redirect,
    Credit,
    /// The server does not take a JSON schema.
    Schema,
    /// The server wants the other name for the limit on an answer.
    LimitField,
    TooLong,
    /// Worth another try.
    Passing,
    Other,
}

pub fn classify(status: u16, body: &str) -> Trouble {
    let body = body.to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
    let no_model = says(&["model_not_found", "not a valid model", "invalid model", "unknown model"])
        || says(&["model"]) && says(&["not found", "does not exist"]);
    match status {
        300..=399 => Trouble::Redirect,
        // OpenRouter's answer to a prompt that its moderation stops.
        403 if says(&["moderation", "flagged"]) => Trouble::Other,
        402 => Trouble::Credit,
        400..=499 if says(&["insufficient_quota", "spend_limit_reached", "credit balance"]) => Trouble::Credit,
        400 | 403 if no_model => Trouble::Model,
        401 | 403 => Trouble::Key,
        400 if says(&["api key", "api_key_invalid"]) => Trouble::Key,
        404 if says(&["model", "no endpoints"]) => Trouble::Model,
        404 | 405 => Trouble::Address,
        413 => Trouble::TooLong,
        400 | 422 if says(&["context", "too long"]) => Trouble::TooLong,
        400 | 422 if says(&["response_format", "output_config", "output format", "schema"]) => Trouble::Schema,
        400 | 422 if says(&["max_completion_tokens"]) => Trouble::LimitField,
        408 | 409 | 429 | 500..=599 => Trouble::Passing,
        _ => Trouble::Other,
    }
}

/// Whether a request with images may have failed for them. Some servers say only that its content is no string.
pub fn blames_images(status: u16, body: &str) -> bool {
    let lower = body.to_lowercase();
    let names_them = ["image", "vision", "multimodal", "multi-modal"]
        .iter()
        .any(|word| lower.match_indices(word).any(|(at, _)| !lower[..at].ends_with(|c: char| c.is_alphabetic())));
    match (status, classify(status, body)) {
        (400 | 404 | 422 | 500 | 501, _) if names_them => true,
        (400 | 413 | 415 | 422, trouble) => matches!(trouble, Trouble::Other | Trouble::TooLong),
        _ => false,
    }
}

/// The sentence in an error body, or else the body.
pub fn message(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    // Gemini wraps its error in a list.
    let json = json.get(0).unwrap_or(&json);
    let places = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
    places.into_iter().find_map(Value::as_str).unwrap_or(body).to_owned()
}

/// The status in an error body. A gateway that has already sent 200 has nowhere else to put it.
pub fn inner_status(body: &Value) -> Option<u16> {
    body["error"]["code"].as_u64().and_then(|code| u16::try_from(code).ok())
}

pub fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let span = |name: &str, unit: f64| Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? * unit).ok();
    let until_date =
        || Some(httpdate::parse_http_date(header("retry-after")?).ok()?.duration_since(now).unwrap_or_default());
    span("retry-after-ms", 0.001).or_else(|| span("retry-after", 1.0)).or_else(until_date)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_troubles_apart_by_status_and_words() {
        let cases = [
            (400, r#"[{"error":{"message":"API key not valid."}}]"#, Trouble::Key),
            (400, "x/y is not a valid model ID", Trouble::Model),
            (404, r#"{"error":{"type":"not_found_error","message":"model: x"}}"#, Trouble::Model),
            (404, "404 page not found", Trouble::Address),
            (429, r#"{"error":{"code":"insufficient_quota"}}"#, Trouble::Credit),
            (429, "Rate limit reached for this API key", Trouble::Passing),
            (403, "Your input was flagged", Trouble::Other),
            (400, r#"{"error":{"type":"exceed_context_size_error"}}"#, Trouble::TooLong),
            (529, "overloaded_error", Trouble::Passing),
        ];
        for (status, body, trouble) in cases {
            assert_eq!(classify(status, body), trouble, "{status} {body}");
        }
    }

    #[test]
    fn tells_a_refusal_of_images_from_other_troubles() {
        let refusals = [
            (500, "image input is not supported"),
            (404, "No endpoints found that support image input"),
            (400, "messages[1].content must be a string"),
        ];
        assert!(refusals.iter().all(|(status, body)| blames_images(*status, body)));
        let others = [(500, "provisioning failed"), (429, "too many images"), (400, "bad response_format"), (401, "")];
        assert!(!others.iter().any(|(status, body)| blames_images(*status, body)));
    }

    #[test]
    fn retry_after_is_seconds_milliseconds_or_a_date() {
        let wait = |name: &'static str, value: &str| {
            let headers = HeaderMap::from_iter([(name.parse().unwrap(), value.parse().unwrap())]);
            retry_after(&headers, SystemTime::UNIX_EPOCH).map(|wait| wait.as_millis())
        };
        assert_eq!(wait("retry-after", "2"), Some(2000));
        assert_eq!(wait("retry-after-ms", "250"), Some(250));
        assert_eq!(wait("retry-after", "Thu, 01 Jan 1970 00:00:07 GMT"), Some(7000));
        assert_eq!(["-1", "1e400", "soon"].map(|value| wait("retry-after", value)), [None; 3]);
    }
}
