//! Finds a phrase of the vocabulary in a text, in any script.

/// A command that ends in its verb has at most this many words before it.
const MAX_BEFORE_VERB: usize = 2;

pub struct Phrase {
    pub written: String,
    /// Each word, and whether any ending may follow it.
    words: Vec<(String, bool)>,
    /// Its script sets no spaces between words, or joins endings to them, so it may stand inside one.
    unspaced: bool,
}

/// Without the differences that capitals and optional marks make: Turkish i, Russian ё, Arabic vowels and hamza.
pub fn words(text: &str) -> Vec<String> {
    if text.is_ascii() {
        return crate::screen::text::words(text);
    }
    let fold = |c: char| match c {
        'ı' => Some('i'),
        'İ' => Some('I'),
        'ё' => Some('е'),
        'Ё' => Some('Е'),
        'أ' | 'إ' | 'آ' => Some('ا'),
        // Thai tone marks and Devanagari's virama and nukta are no letters, and would split a word.
        '\u{64b}'..='\u{652}' | '\u{640}' | '\u{e47}'..='\u{e4c}' | '\u{93c}' | '\u{94d}' | '\u{ad}' => None,
        c => Some(c),
    };
    crate::screen::text::words(&text.chars().filter_map(fold).collect::<String>())
}

impl Phrase {
    pub fn new(written: &str) -> Self {
        let parts = written.split(' ').flat_map(|part| words(part).into_iter().map(|word| (word, part.ends_with('*'))));
        let unspaced = written.starts_with(|c| matches!(c, '\u{e00}'..='\u{e7f}' | '\u{2e80}'..));
        Self { written: written.to_owned(), words: parts.collect(), unspaced }
    }

    pub fn starts(&self, words: &[String]) -> bool {
        let fits = |((own, is_stem), word): (&(String, bool), &String)| match () {
            () if self.unspaced => !word.is_ascii() && word.contains(own.as_str()),
            () if *is_stem => word.starts_with(own.as_str()),
            () => word == own,
        };
        words.len() >= self.words.len() && self.words.iter().zip(words).all(fits)
    }

    /// English never ends a command in a verb of several words: "Time to check out" is a title.
    pub fn ends(&self, words: &[String]) -> bool {
        let before = words.len().saturating_sub(self.words.len());
        before <= MAX_BEFORE_VERB
            && (self.words.len() == 1 || !self.written.is_ascii())
            && self.starts(&words[before..])
    }

    pub fn is(&self, words: &[String]) -> bool {
        self.words.iter().map(|(word, _)| word).eq(words)
    }
}
