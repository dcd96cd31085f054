//! What model calls used, in words.

use super::text::count;
use crate::model::{Call, Usage};

/// Most calls cost less than a cent, and one that cost anything must not look free.
pub fn cost(usd: f64) -> String {
    match usd {
        _ if usd <= 0.0 => "$0".into(),
        ..0.0001 => "<$0.0001".into(),
        ..1.0 => format!("${usd:.4}"),
        _ => format!("${usd:.2}"),
    }
}

pub fn latency(milliseconds: u64) -> String {
    match milliseconds {
        ..1000 => format!("{milliseconds} ms"),
        _ => format!("{:.1} s", milliseconds as f64 / 1000.0),
    }
}

pub fn tokens_in_and_out(usage: Usage) -> String {
    format!("{} in, {} out", count(usage.input_tokens, "token"), usage.output_tokens)
}

/// What stands for the figures of a call that sent no request.
pub fn unsent(call: &Call) -> Option<&'static str> {
    // A spent budget or a resting model also sends none, and the cache had no part in that.
    (call.usage.calls == 0).then_some(if call.fault.is_some() { "not sent" } else { "cached" })
}
