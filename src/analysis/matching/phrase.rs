//! How alike two titles or labels are.

use crate::screen::text::words;

/// The scores of the same text, and of the same letters with other numbers.
pub const EXACT: f64 = 1.0;
pub const RENUMBERED: f64 = 0.9;
/// The same but for case, spacing and punctuation.
const RESPELLED: f64 = 0.98;
/// Scales the share of words that two texts have in common.
const REWORDED: f64 = 0.88;
/// A runner-up this close makes a match ambiguous.
const MARGIN: f64 = 0.04;

/// A text, made ready for comparing.
pub struct Phrase {
    text: String,
    words: Vec<String>,
    letters: String,
    digits: String,
}

impl Phrase {
    pub fn new(text: &str) -> Self {
        let plain: String = text.chars().map(half_width).collect();
        let mut words: Vec<String> = words(&plain).iter().map(|word| word.replace(char::is_numeric, "")).collect();
        words.retain(|word| !word.is_empty());
        let digits = plain.chars().filter(|character| character.is_numeric()).collect();
        Self { text: text.to_owned(), letters: words.concat(), words, digits }
    }

    /// From 0, for another thing, to [`EXACT`].
    pub fn likeness(&self, other: &Self) -> f64 {
        match self.letters == other.letters {
            _ if self.text == other.text => EXACT,
            true if self.letters.is_empty() => 0.0,
            true if self.digits == other.digits => RESPELLED,
            true => RENUMBERED,
            false => REWORDED * self.shared_words(other),
        }
    }

    /// Words may be added, but one word for another is "Upload" for "Download" unless the text is long.
    fn shared_words(&self, other: &Self) -> f64 {
        let (short, long) = if self.words.len() <= other.words.len() { (self, other) } else { (other, self) };
        let shared = short.words.iter().filter(|word| long.words.iter().any(|it| is_same_word(word, it))).count();
        let share = (2 * shared) as f64 / (short.words.len() + long.words.len()) as f64;
        let least = if shared == short.words.len() { 0.65 } else { 0.82 };
        if share >= least { share } else { 0.0 }
    }
}

/// East Asian keyboards type Latin letters and digits in a second, full-width form.
fn half_width(character: char) -> char {
    let narrow = char::from_u32(u32::from(character).wrapping_sub(0xfee0));
    narrow.filter(char::is_ascii_graphic).unwrap_or(character)
}

/// An ending may differ, but not a beginning: "Unsubscribe" is not "Subscribe".
fn is_same_word(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    a == b || (short.len() >= 4 && long.len() <= short.len() + 3 && long.starts_with(short))
}

/// The candidate that is clearly the likest, if it reaches `least`.
pub fn likest<T>(candidates: impl IntoIterator<Item = (T, f64)>, least: f64) -> Option<(T, f64)> {
    let mut ranked: Vec<(T, f64)> = candidates.into_iter().filter(|(_, score)| *score >= least).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let second = ranked.get(1).map_or(0.0, |(_, score)| *score);
    ranked.into_iter().next().filter(|(_, best)| best - second > MARGIN || (*best >= EXACT && second < EXACT))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn likeness(a: &str, b: &str) -> f64 {
        Phrase::new(a).likeness(&Phrase::new(b))
    }

    #[test]
    fn a_label_may_be_respelled_renumbered_or_lengthened() {
        let pairs = [
            ("Autoplay", "Auto-play"),
            ("Home", "Ｈｏｍｅ"),
            ("Queue (3)", "Queue"),
            ("Subtitle", "Show subtitles"),
            ("下载 3", "下载 12"),
        ];
        assert!(pairs.iter().all(|(a, b)| (0.55..EXACT).contains(&likeness(a, b))));
    }

    #[test]
    fn an_opposite_or_another_number_is_another_thing() {
        let pairs =
            [("Subscribe", "Unsubscribe"), ("Upload over Wi-Fi", "Download over Wi-Fi"), ("10", "30"), ("", "OK")];
        assert_eq!(pairs.map(|(a, b)| likeness(a, b)), [0.0; 4]);
    }

    #[test]
    fn two_near_matches_are_none_and_an_exact_one_wins() {
        let pick = |wanted| likest(["Alarm 1", "Alarm 2"].map(|it| (it, likeness(wanted, it))), 0.5).map(|it| it.0);
        assert_eq!([pick("Alarm 2"), pick("Alarm 3")], [Some("Alarm 2"), None]);
    }
}
