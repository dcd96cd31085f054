//! Names that hold in any session of an app, and the verdicts that are filed under them.

use std::ops::Not;

use serde::{Deserialize, Deserializer, Serialize};

use super::{MseKind, Scope, Standing, Verdict};
use crate::screen::text::clean;

/// The longest title, label or comment, in characters.
pub const MAX_TEXT: usize = 2_000;

/// A file's texts end up on the terminal, like the app's.
fn text<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Some(clean(&String::deserialize(from)?))
        .filter(|text| text.chars().count() <= MAX_TEXT)
        .ok_or_else(|| serde::de::Error::custom(format!("a text is over {MAX_TEXT} characters")))
}

fn name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Some(text(from)?).filter(|name| !name.is_empty()).ok_or_else(|| serde::de::Error::custom("a name is empty"))
}

/// A page's title, with more to know it by where another session may title it otherwise. Alone, the title is a string.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct PageName {
    #[serde(deserialize_with = "name")]
    pub title: String,
    #[serde(default, deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub tab: String,
    /// The labels of some of its fixed controls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<String>,
}

impl Serialize for PageName {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.tab.is_empty() && self.controls.is_empty() {
            self.title.serialize(to)
        } else {
            Self::serialize(self, to)
        }
    }
}

impl<'de> Deserialize<'de> for PageName {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(TitleOrTable)
    }
}

struct TitleOrTable;

impl<'de> serde::de::Visitor<'de> for TitleOrTable {
    type Value = PageName;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a page's title, or a table with one")
    }

    fn visit_str<E: serde::de::Error>(self, title: &str) -> Result<PageName, E> {
        Ok(PageName { title: name(serde::de::value::StrDeserializer::<E>::new(title))?, ..PageName::default() })
    }

    fn visit_map<M: serde::de::MapAccess<'de>>(self, table: M) -> Result<PageName, M::Error> {
        PageName::deserialize(serde::de::value::MapAccessDeserializer::new(table))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PageRuling {
    pub page: PageName,
    #[serde(default, deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub rename: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub merge_into: Option<PageName>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MseRuling {
    pub page: PageName,
    #[serde(deserialize_with = "name")]
    pub label: String,
    /// Tells apart two on one page that have the same label.
    #[serde(default, deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub section: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<MseKind>,
    /// The other labels of the buttons that set it, such as the OK of its dialog.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub buttons: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scope: Option<Scope>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CauseName {
    pub page: PageName,
    #[serde(deserialize_with = "name")]
    pub label: String,
    #[serde(deserialize_with = "name")]
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DependencyRuling {
    /// The page that changes, and the widget there.
    pub page: PageName,
    #[serde(default, deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub widget: String,
    pub causes: Vec<CauseName>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    #[serde(default, deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub comment: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CrashRuling {
    #[serde(deserialize_with = "name")]
    pub exception: String,
    /// The top frames.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub known: bool,
    #[serde(default, deserialize_with = "text", skip_serializing_if = "String::is_empty")]
    pub comment: String,
}

/// One entry of a verdicts file: a name, and what has been decided about it.
pub trait Ruling: Clone + Ord + Serialize {
    /// Whether nothing has been decided.
    fn is_blank(&self) -> bool;
}

impl Ruling for PageRuling {
    fn is_blank(&self) -> bool {
        self.rename.is_empty() && self.merge_into.is_none()
    }
}

impl Ruling for MseRuling {
    fn is_blank(&self) -> bool {
        self.standing.is_none() && self.scope.is_none()
    }
}

impl Ruling for DependencyRuling {
    fn is_blank(&self) -> bool {
        self.verdict.is_none() && self.comment.is_empty()
    }
}

impl Ruling for CrashRuling {
    fn is_blank(&self) -> bool {
        !self.known && self.comment.is_empty()
    }
}

/// What a verdicts file holds, in its order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdicts {
    pub pages: Vec<PageRuling>,
    pub mses: Vec<MseRuling>,
    pub dependencies: Vec<DependencyRuling>,
    pub crashes: Vec<CrashRuling>,
}
