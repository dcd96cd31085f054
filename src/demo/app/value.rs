//! What a variable holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub type Variables = BTreeMap<String, Value>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Text(String),
    List(Vec<String>),
}

impl Value {
    /// On, filled or populated.
    pub fn is_set(&self) -> bool {
        match self {
            Self::Flag(on) => *on,
            Self::Text(text) => !text.trim().is_empty(),
            Self::List(entries) => !entries.is_empty(),
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Flag(on) => if *on { "on" } else { "off" }.to_owned(),
            Self::Text(text) => text.clone(),
            Self::List(entries) => entries.join(", "),
        }
    }

    pub fn entries(&self) -> &[String] {
        match self {
            Self::List(entries) => entries,
            _ => &[],
        }
    }

    /// Whether a list has this entry, or a text has this part in any letter case.
    pub fn has(&self, part: &str) -> bool {
        match self {
            Self::List(entries) => entries.iter().any(|entry| entry == part),
            other => other.text().to_lowercase().contains(&part.to_lowercase()),
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Flag(_) => "flag",
            Self::Text(_) => "text",
            Self::List(_) => "list",
        }
    }
}
