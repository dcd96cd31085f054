//! What one check found, as text and as JSON.

use serde_json::{Value, json};

use crate::cli::error::{Error, Exit, Outcome};

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Ok,
    /// A run works, but less well.
    Warning,
    /// A run would end with this exit code, or lack what it was told to use.
    Failed(Exit),
    Skipped,
}

pub struct Check {
    name: &'static str,
    status: Status,
    detail: String,
    remedy: Option<String>,
}

impl Check {
    pub fn ok(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, status: Status::Ok, detail: detail.into(), remedy: None }
    }

    pub fn skipped(name: &'static str, why: &str) -> Self {
        Self { status: Status::Skipped, ..Self::ok(name, why) }
    }

    /// Like every error's, the message is a sentence on the cause and then the remedy.
    pub fn warning(name: &'static str, message: &str) -> Self {
        let is_unquoted = |at: &usize| message[..*at].matches('"').count().is_multiple_of(2);
        let end = message.match_indices(". ").map(|(at, _)| at).find(is_unquoted);
        let (detail, remedy) = end.map_or((message, None), |end| (&message[..=end], Some(message[end + 2..].into())));
        Self { name, status: Status::Warning, detail: detail.into(), remedy }
    }

    pub fn failed(name: &'static str, error: Error) -> Self {
        Self { status: Status::Failed(error.exit), ..Self::warning(name, &error.message) }
    }

    pub fn of(name: &'static str, found: Outcome<String>) -> Self {
        found.map_or_else(|error| Self::failed(name, error), |detail| Self::ok(name, detail))
    }

    pub fn exit(&self) -> Option<Exit> {
        if let Status::Failed(exit) = self.status { Some(exit) } else { None }
    }

    fn status(&self) -> &'static str {
        match self.status {
            Status::Ok => "ok",
            Status::Warning => "warning",
            Status::Failed(_) => "failed",
            Status::Skipped => "skipped",
        }
    }

    pub fn lines(&self) -> String {
        let remedy = self.remedy.as_ref().map(|remedy| format!("\n{:21}Remedy: {remedy}", "")).unwrap_or_default();
        format!("{:<8} {:<11} {}{remedy}", self.status(), self.name, self.detail)
    }

    pub fn document(&self) -> Value {
        json!({"name": self.name, "status": self.status(), "detail": self.detail, "remedy": self.remedy})
    }
}
