//! How test cases are worded in each language: what a word does in a sentence, and which words mean the same.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use serde::Deserialize;

/// English comes first, and wins a tie.
const SOURCES: [&str; 5] = [
    include_str!("cases/en.toml"),
    include_str!("cases/de.toml"),
    include_str!("cases/es.toml"),
    include_str!("cases/fr.toml"),
    include_str!("cases/zh.toml"),
];

/// The most words, or Chinese characters, in a phrase.
pub const LONGEST_PHRASE: usize = 5;

/// What a word does in a case. It may do several things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// Says nothing about which widget is meant.
    Filler,
    /// Counts where a label has it, and is not missed where none does.
    Light,
    App,
    Open,
    Tap,
    LongPress,
    Type,
    Choose,
    Change,
    Toggle,
    Create,
    Search,
    Save,
    /// A button that starts with it is pressed only if the case says so.
    Grave,
    /// Any other verb that can start a clause.
    Verb,
    On,
    Off,
    /// Means on, if a switch is meant.
    Permit,
    /// Means off, if a switch is meant.
    Not,
    /// The last word of "turn it on".
    StateOn,
    StateOff,
    Back,
    Enter,
    Scroll,
    Swipe,
    /// Starts an expectation.
    Check,
    Should,
    Copula,
    /// Makes an expectation a thing to do: "check that it can be sorted".
    Able,
    Then,
    And,
    /// A new name follows.
    Naming,
    Any,
    Pronoun,
    Up,
    Down,
    Left,
    Right,
    From,
    To,
    /// A place follows.
    Place,
    /// Speaks of a dialog or a form that is still open.
    Prompt,
    /// Places on a slider.
    Most,
    Least,
    Half,
    Percent,
    FirstName,
    LastName,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cues(u64);

impl Cues {
    /// Verbs that say how to use a widget, and not which.
    pub const MANNERS: Self = Self::of(&[
        Cue::Open,
        Cue::Tap,
        Cue::LongPress,
        Cue::Type,
        Cue::Choose,
        Cue::Change,
        Cue::Toggle,
        Cue::On,
        Cue::Off,
        Cue::Permit,
        Cue::Back,
        Cue::Enter,
        Cue::Scroll,
        Cue::Swipe,
    ]);
    pub const VERBS: Self = Self::MANNERS.and(Self::of(&[
        Cue::Create,
        Cue::Search,
        Cue::Save,
        Cue::Grave,
        Cue::Verb,
        Cue::Not,
        Cue::Check,
    ]));

    pub const fn of(cues: &[Cue]) -> Self {
        match cues {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u64 | Self::of(rest).0),
        }
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, cue: Cue) -> bool {
        self.any(&[cue])
    }

    pub fn any(self, cues: &[Cue]) -> bool {
        self.meets(Self::of(cues))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Source {
    synonyms: Vec<Vec<String>>,
    opposites: Vec<Vec<String>>,
    unstemmed: Vec<Vec<String>>,
    rewrites: BTreeMap<String, String>,
    cues: BTreeMap<Cue, Vec<String>>,
}

#[derive(Default)]
pub struct Language {
    spelled: HashMap<String, Cues>,
    /// Verbs and synonyms by their keys, so that they match in any form.
    stemmed: HashMap<String, Cues>,
    rewrites: BTreeMap<String, String>,
}

#[derive(Default)]
struct Languages {
    all: Vec<Language>,
    unstemmed: HashMap<String, String>,
    synonyms: BTreeMap<String, Vec<String>>,
    opposites: BTreeMap<String, Vec<String>>,
}

static LANGUAGES: LazyLock<Languages> = LazyLock::new(|| {
    let mut languages = Languages::default();
    for source in SOURCES {
        languages.add(toml::from_str(source).expect("the compiled-in vocabulary is valid"));
    }
    languages
});

impl Languages {
    fn add(&mut self, source: Source) {
        for forms in &source.unstemmed {
            self.unstemmed.extend(forms.iter().map(|form| (form.clone(), forms[0].clone())));
        }
        let mut language = Language { rewrites: source.rewrites, ..Language::default() };
        for (cue, phrase) in source.cues.iter().flat_map(|(cue, all)| all.iter().map(move |it| (*cue, it))) {
            let cue = Cues::of(&[cue]);
            let add = |known: &mut Cues| *known = known.and(cue);
            add(language.spelled.entry(phrase.clone()).or_default());
            if cue.meets(Cues::VERBS) {
                add(language.stemmed.entry(self.key(phrase)).or_default());
            }
        }
        for (groups, are_alike) in [(&source.synonyms, true), (&source.opposites, false)] {
            for group in groups {
                let keys: Vec<String> = group.iter().map(|phrase| self.key(phrase)).collect();
                let links = if are_alike { &mut self.synonyms } else { &mut self.opposites };
                for key in &keys {
                    language.stemmed.entry(key.clone()).or_default();
                    links.entry(key.clone()).or_default().extend(keys.iter().filter(|it| *it != key).cloned());
                }
            }
        }
        self.all.push(language);
    }

    fn key(&self, phrase: &str) -> String {
        let stemmer = Stemmer::create(Algorithm::English);
        let stem = |word: &str| self.unstemmed.get(word).cloned().unwrap_or_else(|| stemmer.stem(word).into_owned());
        phrase.split(' ').map(stem).collect::<Vec<_>>().join(" ")
    }
}

/// What the forms of a lower-case word share. Other languages' endings are left to likeness of spelling.
pub fn key(word: &str) -> String {
    LANGUAGES.key(word)
}

pub fn synonyms(key: &str) -> &'static [String] {
    LANGUAGES.synonyms.get(key).map_or(&[], Vec::as_slice)
}

pub fn with_synonyms() -> impl Iterator<Item = &'static str> {
    LANGUAGES.synonyms.keys().map(String::as_str)
}

pub fn opposites(key: &str) -> &'static [String] {
    LANGUAGES.opposites.get(key).map_or(&[], Vec::as_slice)
}

impl Language {
    /// The one that knows most of these lower-case words.
    pub fn of(words: &[String]) -> &'static Self {
        let known = |language: &&Self| words.iter().filter(|word| language.spelled.contains_key(*word)).count();
        LANGUAGES.all.iter().rev().max_by_key(known).unwrap_or(&LANGUAGES.all[0])
    }

    /// Whether any language has this word, which in Chinese is how words are told apart.
    pub fn is_word(text: &str) -> bool {
        LANGUAGES.all.iter().any(|language| language.cues(text, text).is_some())
    }

    /// None for a phrase that it does not know.
    pub fn cues(&self, spelling: &str, key: &str) -> Option<Cues> {
        self.spelled.get(spelling).or_else(|| self.stemmed.get(key)).copied()
    }

    /// "30 minutes" for "half an hour".
    pub fn rewrite(&self, spelling: &str) -> Option<&str> {
        self.rewrites.get(spelling).map(String::as_str)
    }
}
