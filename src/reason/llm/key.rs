//! A provider's key, and its removal from whatever a server sends back.

use std::fmt;

const HIDDEN: &str = "[key]";
/// A run of this many of a key's characters is taken for an echo of it.
const TELLTALE: usize = 8;

#[derive(Clone)]
pub struct Key(String);

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(HIDDEN)
    }
}

impl Key {
    pub fn parse(text: &str) -> Result<Option<Self>, &'static str> {
        let text = text.trim();
        if !text.chars().all(|c| c.is_ascii_graphic()) {
            return Err("holds a space or a character that no key has");
        }
        Ok((!text.is_empty()).then(|| Self(text.to_owned())))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Sixteen bits: enough to notice a change of key, and too few to tell anything about it.
    pub fn change_mark(&self) -> String {
        blake3::hash(self.0.as_bytes()).to_hex()[..4].to_owned()
    }

    /// For a model's answer. A short key is a placeholder such as `none`, which an answer may well say.
    pub fn hide_whole(&self, text: &str) -> String {
        if self.0.len() < TELLTALE { text.to_owned() } else { text.replace(&self.0, HIDDEN) }
    }

    /// For an error message, which may quote the key in part, or with its middle starred out.
    pub fn hide_traces(&self, text: &str) -> String {
        let echoes = |word: &str| {
            let mut runs = word.as_bytes().windows(TELLTALE).filter_map(|run| str::from_utf8(run).ok());
            word.contains("***")
                || word.trim_matches(|c: char| c.is_ascii_punctuation()) == self.0
                || runs.any(|run| self.0.contains(run))
        };
        text.split_whitespace().map(|word| if echoes(word) { HIDDEN } else { word }).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hides_whole_partial_and_starred_echoes() {
        let key = Key("sk-0123456789abcdef".into());
        let message = "Bad key 'sk-0123456789abcdef', or sk-0123456… or sk-0***cdef. Retry.";
        assert_eq!(key.hide_traces(message), "Bad key [key] or [key] or [key] Retry.");
        assert_eq!(format!("{key:?}"), "[key]");
    }
}
