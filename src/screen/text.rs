//! Text from apps and files: decoding, cleaning and masking.

use std::borrow::Cow;

/// Decodes UTF-8, or the UTF-16 that PowerShell writes when output is redirected.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest),
        _ => String::from_utf8_lossy(bytes),
    }
}

/// A few bytes of JSON can stand for a large object, so a limit on bytes is none on memory. The error says what is over.
pub fn check_json_size(json: &[u8]) -> Result<(), String> {
    const MAX_OBJECTS: usize = 400_000;
    const MAX_VALUES: usize = 4_000_000;
    let (mut objects, mut values, mut in_string) = (0, 0, false);
    let mut bytes = json.iter().take_while(|_| json.len() > 2 * MAX_OBJECTS);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string ^= true,
            b'{' if !in_string => objects += 1,
            b',' | b'[' if !in_string => values += 1,
            _ => {}
        }
    }
    match objects > MAX_OBJECTS || values > MAX_VALUES {
        true => Err(format!("it has over {MAX_OBJECTS} objects or {MAX_VALUES} values")),
        false => Ok(()),
    }
}

/// One line that is safe to print: no control characters, direction overrides or icon-font glyphs.
pub fn clean(text: &str) -> String {
    let invisible = |c: char| {
        matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(c, '\u{feff}' | '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
    };
    let visible: String = text.chars().filter(|c| !invisible(*c)).collect();
    let words = visible.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// Each emoji as `..`, which is how the agent writes one. No key may depend on how the screen was read.
pub fn mask_emoji(text: &str) -> Cow<'_, str> {
    let is_emoji = |character: char| character.len_utf16() == 2 && !character.is_alphanumeric();
    if text.contains(is_emoji) { text.replace(is_emoji, "..").into() } else { text.into() }
}

/// Lower case with each number as `#`, so that "3 new" and "12 new" compare equal.
pub fn mask_numbers(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    for character in mask_emoji(text).chars() {
        if !character.is_numeric() {
            masked.extend(character.to_lowercase());
        } else if !masked.ends_with('#') {
            masked.push('#');
        }
    }
    masked
}

/// Whether the text holds a time such as `9:41`.
pub fn has_clock(text: &str) -> bool {
    text.as_bytes().windows(4).any(|w| w[0].is_ascii_digit() && w[1] == b':' && w[2..].iter().all(u8::is_ascii_digit))
}

/// The lower-case words of a label or an id: `btnAdd_to-queue` gives btn, add, to, queue.
pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let mut word = String::new();
        let mut after_lower = false;
        for character in run.chars() {
            if after_lower && character.is_uppercase() {
                words.push(std::mem::take(&mut word));
            }
            after_lower = character.is_lowercase();
            word.extend(character.to_lowercase());
        }
        words.push(word);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleaning_removes_what_a_terminal_would_obey() {
        assert_eq!(clean("a\u{1b}[2J\n b\u{202e}c\u{e5c4}\u{9b}"), "a [2J bc");
    }

    #[test]
    fn numbers_and_clocks() {
        assert_eq!(mask_numbers("12 New, 3 old"), "# new, # old");
        assert!(has_clock("at 9:41") && !has_clock("16:9"));
    }

    #[test]
    fn splits_ids_into_words() {
        assert_eq!(words("btnAdd_to-queue OK"), ["btn", "add", "to", "queue", "ok"]);
    }
}
