//! Keeps the passwords that a case types out of the session. The case's file has them when it is run.

use super::{Case, Gesture, Knowledge, Script};

const OPENING: &str = "‹password ";

fn placeholder(index: usize) -> String {
    format!("{OPENING}{}›", index + 1)
}

/// Whether a step's text only stands for a password.
pub fn is_left_out(text: &str) -> bool {
    text.starts_with(OPENING)
}

impl Script {
    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let steps = self.steps.iter_mut().flat_map(|it| [&mut it.action, &mut it.data, &mut it.expected]);
        std::iter::once(&mut self.text).chain(&mut self.preconditions).chain(steps)
    }
}

impl Case {
    /// What it types into fields that hide their text.
    pub fn passwords(&self, knowledge: &Knowledge) -> Vec<String> {
        let typing = self.mapping.steps.iter().filter(|step| step.action == Gesture::Input);
        let hidden = typing.filter(|step| step.target.at.is_some_and(|at| knowledge.widget(at).password));
        let mut texts: Vec<String> = hidden.filter_map(|step| step.text.clone()).collect();
        texts.retain(|text| !text.is_empty() && !is_left_out(text));
        texts.sort_by_key(|text| std::cmp::Reverse(text.len()));
        texts
    }

    pub fn without_passwords(&self, knowledge: &Knowledge) -> Self {
        let passwords = self.passwords(knowledge).into_iter().enumerate();
        self.replacing(&passwords.map(|(index, password)| (password, placeholder(index))).collect::<Vec<_>>())
    }

    /// The case as this script has it. None if the two differ in more than passwords.
    pub fn with_passwords(&self, written: &Script) -> Option<Self> {
        let mut found = Vec::new();
        for (kept, written) in self.script.clone().texts().zip(written.clone().texts()) {
            found.extend(fillings(kept, written)?);
        }
        Some(self.replacing(&found)).filter(|case| case.script == *written)
    }

    fn replacing(&self, pairs: &[(String, String)]) -> Self {
        let mut case = self.clone();
        let mapping = &mut case.mapping;
        let steps = mapping.steps.iter_mut().flat_map(|step| step.text.iter_mut().chain([&mut step.clause]));
        let expectations = mapping.expectations.iter_mut().map(|it| &mut it.text);
        let gaps = mapping.gaps.iter_mut().map(|it| &mut it.clause);
        for text in case.script.texts().chain(steps).chain(expectations).chain(gaps).chain([&mut mapping.reason]) {
            *text = replace_all(text, pairs);
        }
        case
    }
}

/// In one pass, since a password may be a word or a digit of a placeholder.
fn replace_all(mut text: &str, pairs: &[(String, String)]) -> String {
    let mut result = String::new();
    while let Some(first) = text.chars().next() {
        let pair = pairs.iter().find(|(from, _)| text.starts_with(from.as_str()));
        result.push_str(pair.map_or(&text[..first.len_utf8()], |(_, to)| to));
        text = &text[pair.map_or(first.len_utf8(), |(from, _)| from.len())..];
    }
    result
}

/// Each placeholder of `kept`, with what `written` has in its place.
fn fillings(kept: &str, written: &str) -> Option<Vec<(String, String)>> {
    let mut parts = kept.split(OPENING).peekable();
    let mut rest = written.strip_prefix(parts.next()?)?;
    let mut found = Vec::new();
    while let Some(part) = parts.next() {
        let (number, after) = part.split_once('›')?;
        let end = if parts.peek().is_some() { rest.find(after)? } else { rest.strip_suffix(after)?.len() };
        found.push((format!("{OPENING}{number}›"), rest[..end].to_owned()));
        rest = &rest[end + after.len()..];
    }
    Some(found)
}
