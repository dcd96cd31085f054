//! General words of user interfaces, by language. No app's own words belong here.

pub mod language;
mod phrase;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use self::phrase::Phrase;

const LANGUAGES: [&str; 5] = [
    include_str!("en.toml"),
    include_str!("de.toml"),
    include_str!("es.toml"),
    include_str!("fr.toml"),
    include_str!("zh.toml"),
];

/// These have only the words that the guard needs. What deletes or logs out is also a removal.
const GUARD_LANGUAGES: [&str; 15] = [
    include_str!("guard/pt.toml"),
    include_str!("guard/it.toml"),
    include_str!("guard/nl.toml"),
    include_str!("guard/pl.toml"),
    include_str!("guard/ru.toml"),
    include_str!("guard/uk.toml"),
    include_str!("guard/tr.toml"),
    include_str!("guard/id.toml"),
    include_str!("guard/vi.toml"),
    include_str!("guard/ar.toml"),
    include_str!("guard/hi.toml"),
    include_str!("guard/th.toml"),
    include_str!("guard/ja.toml"),
    include_str!("guard/ko.toml"),
    include_str!("guard/zh-hant.toml"),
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
    Records,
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

#[derive(Deserialize)]
struct Language {
    #[serde(default)]
    related: Vec<Vec<String>>,
    #[serde(flatten)]
    phrases: BTreeMap<Sense, Vec<String>>,
}

#[derive(Default)]
struct Vocabulary {
    related: Vec<Vec<String>>,
    phrases: BTreeMap<Sense, Vec<Phrase>>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut all = Vocabulary::default();
    for source in LANGUAGES.into_iter().chain(GUARD_LANGUAGES) {
        let language: Language = toml::from_str(source).expect("the compiled-in vocabulary is valid");
        all.related.extend(language.related);
        for (sense, phrases) in language.phrases {
            let removes = matches!(sense, Sense::Deleting | Sense::Account) && GUARD_LANGUAGES.contains(&source);
            for sense in [sense].into_iter().chain(removes.then_some(Sense::Removal)) {
                all.phrases.entry(sense).or_default().extend(phrases.iter().map(|text| Phrase::new(text)));
            }
        }
    }
    all
});

/// Groups of words that often name the two ends of one dependency.
pub fn related() -> &'static [Vec<String>] {
    &VOCABULARY.related
}

impl Sense {
    fn phrases(self) -> impl Iterator<Item = &'static Phrase> {
        VOCABULARY.phrases.get(&self).into_iter().flatten()
    }

    /// The first phrase of this sense that the text holds.
    pub fn find(self, text: &str) -> Option<&'static str> {
        let words = phrase::words(text);
        let found = self.phrases().find(|phrase| (0..words.len()).any(|start| phrase.starts(&words[start..])));
        found.map(|phrase| phrase.written.as_str())
    }

    pub fn within(self, text: &str) -> bool {
        self.find(text).is_some()
    }

    /// Whether the text starts or ends with such a phrase, which is where a command has its verb.
    pub fn leads(self, text: &str) -> bool {
        let words = phrase::words(text);
        self.phrases().any(|phrase| phrase.starts(&words) || phrase.ends(&words))
    }

    /// Whether the text is such a phrase and nothing more.
    pub fn is_all(self, text: &str) -> bool {
        let words = phrase::words(text);
        self.phrases().any(|phrase| phrase.is(&words))
    }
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
