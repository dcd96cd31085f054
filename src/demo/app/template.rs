//! Text with `{variable}` and `{variable.field}` holes.

use serde::Deserialize;

use super::Value;

/// A variable, or one field of the record that its value names.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub variable: String,
    pub field: Option<String>,
}

impl Name {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (variable, field) = text.split_once('.').map_or((text, None), |(variable, field)| (variable, Some(field)));
        let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word(variable) || !field.is_none_or(is_word) {
            return Err(format!("`{text}` is not a variable's name"));
        }
        Ok(Self { variable: variable.to_owned(), field: field.map(str::to_owned) })
    }
}

pub trait Lookup {
    fn value(&self, name: &Name) -> Value;
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Template {
    source: String,
    /// Each hole, with the text before it.
    holes: Vec<(String, Name)>,
    tail: String,
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let mut holes = Vec::new();
        let mut rest = source.as_str();
        while let Some((before, after)) = rest.split_once('{') {
            let (name, tail) = after.split_once('}').ok_or_else(|| format!("a brace is left open in `{source}`"))?;
            holes.push((before.to_owned(), Name::parse(name)?));
            rest = tail;
        }
        let tail = rest.to_owned();
        Ok(Self { source, holes, tail })
    }
}

impl Template {
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.holes.iter().map(|(_, name)| name)
    }

    pub fn fill(&self, scope: &impl Lookup) -> String {
        let filled: String =
            self.holes.iter().map(|(before, name)| before.clone() + &scope.value(name).text()).collect();
        filled + &self.tail
    }
}
