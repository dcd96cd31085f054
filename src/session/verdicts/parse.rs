//! From the file's text to its entries, or to the line that is wrong.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::VerdictsError;
use crate::model::{CrashRuling, DependencyRuling, MseRuling, PageRuling, Verdicts};
use crate::screen::text::clean;

/// A cause may quote from the file.
const MAX_CAUSE: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Document {
    app: Option<Spanned<String>>,
    page: Vec<PageRuling>,
    mse: Vec<MseRuling>,
    dependency: Vec<Spanned<DependencyRuling>>,
    crash: Vec<CrashRuling>,
}

pub fn parse(path: &Path, text: &str, target: &str) -> Result<Verdicts, VerdictsError> {
    let fault = |offset: usize, cause: &str, remedy: &str| VerdictsError::Line {
        path: path.to_owned(),
        line: 1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count(),
        cause: clean(cause).chars().take(MAX_CAUSE).collect(),
        remedy: remedy.to_owned(),
    };
    // A label with a letter lost would match nothing, and nobody would be told.
    if let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
        return Err(fault(offset, "it is not UTF-8", "Save the file as UTF-8"));
    }
    let document: Document = toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        match text.find("\n<<<<<<< ") {
            Some(marker) => fault(marker + 1, "a merge conflict is unresolved", "Keep the entries of both sides"),
            None => fault(offset, error.message(), "Correct that line, or remove its entry"),
        }
    })?;
    if let Some(ruling) = document.dependency.iter().find(|ruling| ruling.get_ref().causes.is_empty()) {
        return Err(fault(ruling.span().start, "a dependency has no cause", "Add one, or remove the entry"));
    }
    let dependencies = document.dependency.into_iter().map(Spanned::into_inner).collect();
    let verdicts = Verdicts { pages: document.page, mses: document.mse, dependencies, crashes: document.crash };
    match document.app {
        Some(app) if app.get_ref() != target => {
            let cause = format!("these are the verdicts of {}, not of {target}", app.get_ref());
            Err(fault(app.span().start, &cause, "Name that app, or another file"))
        }
        None if verdicts != Verdicts::default() => {
            Err(fault(0, "the file does not name its app", &format!("Begin it with app = \"{target}\"")))
        }
        _ => Ok(verdicts),
    }
}
