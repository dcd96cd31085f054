//! The kinds of word that an expected result is made of.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use serde::Deserialize;

use crate::screen::text::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Filler,
    Being,
    Showing,
    Place,
    Denial,
    Absence,
    Undoing,
    Pronoun,
    On,
    Off,
    Message,
    Error,
    Dialog,
    Field,
    Empty,
    Crash,
    Typing,
    Number,
}

static CLASSES: LazyLock<BTreeMap<Class, Vec<String>>> =
    LazyLock::new(|| toml::from_str(include_str!("words.toml")).expect("the compiled-in words are valid"));

impl Class {
    fn position(self, word: &str) -> Option<usize> {
        CLASSES.get(&self)?.iter().position(|it| it == word)
    }

    pub fn has(self, word: &str) -> bool {
        self.position(word).is_some()
    }

    pub fn within(self, text: &str) -> bool {
        words(text).iter().any(|word| self.has(word))
    }
}

pub fn number(word: &str) -> Option<usize> {
    word.parse().ok().or_else(|| Class::Number.position(word).map(|index| index + 2))
}

/// Without the words that hold a sentence together.
pub fn telling_words(text: &str) -> Vec<String> {
    let is_glue = |word: &String| [Class::Filler, Class::Place, Class::Showing].iter().any(|it| it.has(word));
    words(text).into_iter().filter(|word| !is_glue(word)).collect()
}

pub fn is_same_word(a: &str, b: &str) -> bool {
    let stemmer = Stemmer::create(Algorithm::English);
    a == b || (a.chars().next() == b.chars().next() && stemmer.stem(a) == stemmer.stem(b))
}

/// Whether the text has this word, with any ending.
pub fn mentions(text: &str, word: &str) -> bool {
    words(text).iter().any(|own| is_same_word(own, word))
}
