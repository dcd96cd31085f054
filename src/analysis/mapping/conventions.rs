//! What a team takes for granted in its cases.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conventions {
    /// The title of the page that the team's cases start on.
    pub start: Option<String>,
    /// The team's terms, each with what the app calls it.
    pub glossary: BTreeMap<String, String>,
}
