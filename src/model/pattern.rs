//! How a team names widgets in its project file.

use serde::{Deserialize, Deserializer, Serialize};

use crate::screen::Widget;
use crate::screen::text::clean;

/// A whole text in any letter case, where `*` stands for anything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(String);

impl TryFrom<String> for Pattern {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Some(Self::of(&text)).filter(|it| !it.is_empty()).ok_or("a name is empty")
    }
}

impl Pattern {
    pub fn of(text: &str) -> Self {
        Self(clean(text))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn matches(&self, text: &str) -> bool {
        // Apps show the apostrophe that keyboards lack.
        let fold = |text: &str| text.to_lowercase().replace('’', "'");
        let (pattern, text) = (fold(&self.0), fold(text));
        let mut parts = pattern.split('*');
        let Some(rest) = text.strip_prefix(parts.next().unwrap_or_default()) else { return false };
        let Some(last) = parts.next_back() else { return rest.is_empty() && !text.is_empty() };
        let rest = parts.try_fold(rest, |rest, part| rest.split_once(part).map(|(_, after)| after));
        rest.is_some_and(|rest| rest.ends_with(last))
    }

    fn admits(&self, text: &str) -> bool {
        self.is_empty() || self.matches(text)
    }
}

/// The widgets that fit every part given. Alone, a string is a `name`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default, deny_unknown_fields)]
pub struct WidgetName {
    /// The label or the id.
    #[serde(skip)]
    pub name: Pattern,
    #[serde(skip_serializing_if = "Pattern::is_empty")]
    pub label: Pattern,
    #[serde(skip_serializing_if = "Pattern::is_empty")]
    pub id: Pattern,
    /// The page's title or its activity.
    #[serde(skip_serializing_if = "Pattern::is_empty")]
    pub page: Pattern,
}

/// A widget, with what it is called and where it is.
#[derive(Clone, Copy)]
pub struct Situated<'a> {
    pub widget: &'a Widget,
    /// For a field, the label that it had while empty.
    pub label: &'a str,
    /// The heading on screen, the page's title and its location.
    pub page: [&'a str; 3],
}

impl WidgetName {
    pub fn named(name: &str) -> Self {
        Self { name: Pattern::of(name), ..Self::default() }
    }

    pub fn names_only_a_page(&self) -> bool {
        self.name.is_empty() && self.label.is_empty() && self.id.is_empty()
    }

    pub fn fits(&self, it: Situated) -> bool {
        // People copy an id from an inspector, with its package.
        let is_id = |id: &Pattern| Pattern(id.0.rsplit(":id/").next().unwrap_or_default().into()).admits(&it.widget.id);
        (self.name.admits(it.label) || is_id(&self.name))
            && self.label.admits(it.label)
            && is_id(&self.id)
            && it.page.iter().any(|page| self.page.admits(page))
    }
}

impl std::fmt::Display for WidgetName {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match [&self.name, &self.label, &self.id].into_iter().find(|it| !it.is_empty()) {
            Some(name) => write!(f, "\"{}\"", name.0)?,
            None => f.write_str("anything")?,
        }
        if self.page.is_empty() { Ok(()) } else { write!(f, " on \"{}\"", self.page.0) }
    }
}

impl Serialize for WidgetName {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if self.name.is_empty() { Self::serialize(self, to) } else { self.name.serialize(to) }
    }
}

impl<'de> Deserialize<'de> for WidgetName {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let name = from.deserialize_any(NameOrTable)?;
        if name == Self::default() { Err(serde::de::Error::custom("it names no widget")) } else { Ok(name) }
    }
}

struct NameOrTable;

impl<'de> serde::de::Visitor<'de> for NameOrTable {
    type Value = WidgetName;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a label or an id in quotes, or a table with label, id or page")
    }

    fn visit_str<E: serde::de::Error>(self, name: &str) -> Result<WidgetName, E> {
        Ok(WidgetName::named(name))
    }

    fn visit_map<M: serde::de::MapAccess<'de>>(self, table: M) -> Result<WidgetName, M::Error> {
        WidgetName::deserialize(serde::de::value::MapAccessDeserializer::new(table))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_takes_the_whole_text_and_a_star_any_part() {
        let fits = |pattern, text| Pattern::of(pattern).matches(text);
        assert!(fits("sign in", "SIGN IN") && fits("Don't ask", "Don’t ask") && fits("*", ""));
        assert!(fits("Close *", "Close ticket") && fits("*pay*now", "Just pay it now") && fits("a*a", "aa"));
        assert!(!fits("Sign", "Sign in") && !fits("a*a", "a") && !fits("*pay*now", "now pay"));
    }
}
