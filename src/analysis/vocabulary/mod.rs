//! General words of user interfaces, by language. No app's own words belong here.

pub mod language;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::screen::text::words;

const LANGUAGES: [&str; 5] = [
    include_str!("en.toml"),
    include_str!("de.toml"),
    include_str!("es.toml"),
    include_str!("fr.toml"),
    include_str!("zh.toml"),
];

/// What a word is a sign of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sense {
    Confirm,
    Cancel,
    Expand,
    Commit,
    Removal,
    Drastic,
    Refusal,
    Invalid,
    Emptiness,
    Settings,
    Global,
    Local,
    Sending,
    Deleting,
    Paying,
    Account,
    Harmless,
    Email,
    Url,
    Phone,
    Number,
    Code,
    Password,
    Date,
    Search,
    Optional,
}

#[derive(Default, Deserialize)]
struct Vocabulary {
    #[serde(default)]
    related: Vec<Vec<String>>,
    #[serde(flatten)]
    phrases: BTreeMap<Sense, Vec<String>>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut all = Vocabulary::default();
    for source in LANGUAGES {
        let language: Vocabulary = toml::from_str(source).expect("the compiled-in vocabulary is valid");
        all.related.extend(language.related);
        for (sense, phrases) in language.phrases {
            all.phrases.entry(sense).or_default().extend(phrases);
        }
    }
    all
});

/// Groups of words that often name the two ends of one dependency.
pub fn related() -> &'static [Vec<String>] {
    &VOCABULARY.related
}

impl Sense {
    fn phrases(self) -> impl Iterator<Item = &'static str> {
        VOCABULARY.phrases.get(&self).into_iter().flatten().map(String::as_str)
    }

    /// The first phrase of this sense that the text holds.
    pub fn find(self, text: &str) -> Option<&'static str> {
        let words = words(text);
        self.phrases().find(|phrase| (0..words.len()).any(|start| matches_at(phrase, &words[start..])))
    }

    pub fn within(self, text: &str) -> bool {
        self.find(text).is_some()
    }

    /// Whether the text starts or ends with such a phrase, which is where a command has its verb.
    pub fn leads(self, text: &str) -> bool {
        let words = words(text);
        let last = &words[words.len().saturating_sub(1)..];
        self.phrases().any(|phrase| matches_at(phrase, &words) || (words.len() <= 3 && matches_at(phrase, last)))
    }

    /// Whether the text is such a phrase and nothing more.
    pub fn is_all(self, text: &str) -> bool {
        let text = words(text).join(" ");
        self.phrases().any(|phrase| phrase == text)
    }
}

fn matches_at(phrase: &str, words: &[String]) -> bool {
    if phrase.starts_with(|c: char| c >= '\u{2e80}') {
        return words.first().is_some_and(|run| run.contains(phrase));
    }
    let mut words = words.iter();
    phrase.split(' ').all(|part| {
        words.next().is_some_and(|word| part.strip_suffix('*').map_or(word == part, |stem| word.starts_with(stem)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_match_whole_words_in_any_language() {
        assert_eq!(Sense::Account.find("Log out of all devices"), Some("log out"));
        assert!(Sense::Deleting.within("btn_deleteAll") && Sense::Deleting.within("全部删除"));
        assert!(!Sense::Paying.within("Display") && !Sense::Sending.within("Recall"));
        assert!(Sense::Expand.within("Collapsed") && Sense::Removal.leads("Verlauf löschen"));
        assert!(Sense::Cancel.is_all("CANCEL") && !Sense::Cancel.is_all("Cancel order"));
    }
}
