//! Finds what a sentence quotes.

use std::ops::Range;

const QUOTES: [(char, &str); 9] = [
    ('"', "\"”"),
    ('“', "”\""),
    ('„', "“”\""),
    ('\'', "'’"),
    ('‘', "’'"),
    ('«', "»"),
    ('「', "」"),
    ('`', "`"),
    ('[', "]"),
];

pub fn is_ideograph(c: char) -> bool {
    c >= '\u{2e80}' && c.is_alphabetic() && !('\u{ac00}'..='\u{d7af}').contains(&c)
}

/// What stands between quotation marks. An apostrophe within a word is none.
pub fn quotations(text: &str) -> Vec<Range<usize>> {
    let joins = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() && !is_ideograph(c));
    let (mut found, mut next) = (Vec::new(), 0);
    for (at, mark) in text.char_indices() {
        let Some((_, closers)) = QUOTES.iter().find(|(opener, _)| *opener == mark).filter(|_| at >= next) else {
            continue;
        };
        let start = at + mark.len_utf8();
        let closes = |(offset, c): &(usize, char)| {
            closers.contains(*c) && !joins(text[start + offset + c.len_utf8()..].chars().next())
        };
        let closer = text[start..].char_indices().find(closes).filter(|_| !joins(text[..at].chars().next_back()));
        if let Some((length, closer)) = closer {
            found.push(start..start + length);
            next = start + length + closer.len_utf8();
        }
    }
    found
}
