//! A team's conventions file: a start page and a glossary.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::toml_file::{FileError, TomlFile};
use crate::analysis::mapping::Conventions;
use crate::model::Knowledge;
use crate::screen::text::clean;

const REMEDY: &str =
    "Write start = \"Page title\", and under [glossary], lines such as \"our term\" = \"the app's words\"";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    start: Option<Spanned<String>>,
    #[serde(default)]
    glossary: BTreeMap<String, String>,
}

/// The start page must be one that the session knows.
pub fn read(path: &Path, knowledge: &Knowledge) -> Result<Conventions, FileError> {
    let file = TomlFile::read(path, REMEDY)?;
    let Written { start, glossary } = file.parse()?;
    let conventions = Conventions {
        start: start.as_ref().map(|title| clean(title.get_ref())),
        glossary: glossary.iter().map(|(term, meaning)| (clean(term), clean(meaning))).collect(),
    };
    match start.filter(|_| conventions.start_page(knowledge).is_none()) {
        None => Ok(conventions),
        Some(title) => Err(FileError {
            remedy: "Use a title that `epiweave summary` lists",
            ..file.fault(Some(title.span().start), &format!("the session has no page \"{}\"", title.get_ref()))
        }),
    }
}
