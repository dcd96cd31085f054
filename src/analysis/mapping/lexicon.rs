//! The words of an app's labels, and which of them a case's word may stand for.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::tokens::{self, Token, is_ideograph};
use crate::analysis::vocabulary::language::{self, Cue, Cues, Language};

const SYNONYM: f32 = 0.8;
const NEAR_SPELLING: f32 = 0.75;
/// Such a start turns a word into its opposite.
const REVERSALS: [&str; 4] = ["un", "de", "dis", "ab"];

pub type WordId = usize;

#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub id: WordId,
    pub cues: Cues,
    /// How much of its label it is.
    pub weight: f32,
}

pub type Phrase = Rc<[Word]>;

pub struct Lexicon {
    language: &'static Language,
    ids: BTreeMap<String, WordId>,
    /// How many distinct texts have each word.
    counts: Vec<u32>,
    phrases: HashMap<String, Phrase>,
}

impl Lexicon {
    pub fn new(language: &'static Language) -> Self {
        Self { language, ids: BTreeMap::new(), counts: Vec::new(), phrases: HashMap::new() }
    }

    pub fn add(&mut self, text: &str) -> Phrase {
        if let Some(known) = self.phrases.get(text) {
            return known.clone();
        }
        let mut tokens = tokens::label(text, self.language);
        if !tokens.iter().all(|token| token.is(Cue::Filler)) {
            tokens.retain(|token| !token.is(Cue::Filler));
        }
        let phrase: Phrase = tokens.into_iter().map(|token| self.word(token)).collect();
        self.phrases.insert(text.to_owned(), phrase.clone());
        phrase
    }

    fn word(&mut self, token: Token) -> Word {
        let is_light = token.cues.meets(Cues::MANNERS) || token.cues.any(&[Cue::Light, Cue::App, Cue::Not]);
        let id = *self.ids.entry(token.key).or_insert(self.counts.len());
        self.counts.resize(self.ids.len(), 0);
        self.counts[id] += 1;
        Word { id, cues: token.cues, weight: if is_light { 0.35 } else { 1.0 } }
    }

    pub fn id(&self, key: &str) -> Option<WordId> {
        self.ids.get(key).copied()
    }

    /// From 1 for a word of one label, down to 0.6 for one that is everywhere.
    pub fn rarity(&self, key: &str) -> f32 {
        let count = self.id(key).map_or(1, |id| self.counts[id]) as f32;
        1.0 - 0.4 * count.ln() / (self.phrases.len() as f32 + 2.0).ln().max(count.ln())
    }

    /// The words that this one may stand for, each with how surely.
    pub fn kin(&self, token: &Token) -> Vec<(WordId, f32)> {
        let key = token.key.as_str();
        let mut kin = Vec::from_iter(self.id(key).map(|id| (id, 1.0)));
        if token.is_number() {
            return kin;
        }
        kin.extend(language::synonyms(key).iter().filter_map(|it| Some((self.id(it)?, SYNONYM))));
        if key.contains(' ') {
            // A label may have the phrase as one word, or with other words in between.
            kin.extend(self.id(&language::key(&token.lower.replace(' ', ""))).map(|id| (id, 1.0)));
            let parts = key.split(' ').filter(|part| part.len() > 3 && !token.is_verb());
            kin.extend(parts.filter_map(|part| Some((self.id(part)?, 0.6))));
        } else if key.chars().count() >= 4 && !token.cues.meets(Cues::MANNERS) && !key.starts_with(is_ideograph) {
            let is_unknown = kin.is_empty() && token.cues == Cues::default();
            let near = self.ids.iter().filter(|(other, _)| is_near(key, other, is_unknown));
            kin.extend(near.map(|(_, id)| (*id, NEAR_SPELLING)));
            let meant = language::with_synonyms()
                .filter(|other| is_unknown && other.len() == key.len() && is_near(key, other, true));
            kin.extend(
                meant.flat_map(language::synonyms).filter_map(|it| Some((self.id(it)?, NEAR_SPELLING * SYNONYM))),
            );
        }
        kin
    }

    /// The two words of "fontsize".
    pub fn halves(&self, token: &Token) -> Option<[Token; 2]> {
        let part = |text: &str| {
            let key = language::key(text);
            self.id(&key).filter(|_| text.len() >= 3).map(|_| Token { lower: text.into(), key, ..token.clone() })
        };
        let is_unknown = self.id(&token.key).is_none() && token.literal.is_none() && token.cues == Cues::default();
        let mut cuts = token.lower.char_indices().map(|(at, _)| token.lower.split_at(at)).take_while(|_| is_unknown);
        cuts.find_map(|(first, second)| Some([part(first)?, part(second)?]))
    }
}

/// Another ending or a compound, and for a word that nothing knows, a slip of the pen.
fn is_near(key: &str, other: &str, is_unknown: bool) -> bool {
    let (short, long) = if key.len() <= other.len() { (key, other) } else { (other, key) };
    if short.len() < 4 || short == long {
        return false;
    }
    if let Some(rest) = long.strip_prefix(short) {
        return (rest.len() <= 2 && (short.len() >= 5 || is_unknown))
            || (is_unknown && short.len() >= 5 && rest.len() >= 3)
            || (rest.starts_with(' ') && long == other && rest.len() > 4);
    }
    if let Some(start) = long.strip_suffix(short) {
        return is_unknown && short.len() >= 5 && start.len() >= 3 && !REVERSALS.contains(&start);
    }
    let (short, long) = (short.as_bytes(), long.as_bytes());
    is_unknown && short.len() >= 5 && short[0] == long[0] && (is_slip(short, long) || shares_trigrams(short, long))
}

/// One letter is wrong or missing, or two have changed places.
fn is_slip(short: &[u8], long: &[u8]) -> bool {
    let start = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    let end = short[start..].iter().rev().zip(long.iter().rev()).take_while(|(a, b)| a == b).count();
    match (&short[start..short.len() - end], &long[start..long.len() - end]) {
        ([], [_]) => true,
        ([_], [_]) => short.len() >= 6,
        ([a, b], [c, d]) => (a, b) == (d, c),
        _ => false,
    }
}

fn shares_trigrams(short: &[u8], long: &[u8]) -> bool {
    let shared = short.windows(3).filter(|gram| long.windows(3).any(|other| other == *gram)).count();
    shared * 20 >= (short.len() + long.len() - 4) * 7
}
