//! Cuts a case or a label into words and known phrases.

use std::ops::Range;

pub use crate::analysis::quotations::{is_ideograph, quotations};
use crate::analysis::vocabulary::language::{Cue, Cues, LONGEST_PHRASE, Language, key};

#[derive(Clone, Debug, Default)]
pub struct Token {
    /// Its bytes in the text.
    pub span: Range<usize>,
    pub lower: String,
    pub key: String,
    pub cues: Cues,
    /// The span of the quotation, address or number that it is part of.
    pub literal: Option<Range<usize>>,
    pub quoted: bool,
}

impl Token {
    pub fn is(&self, cue: Cue) -> bool {
        self.literal.is_none() && self.cues.has(cue)
    }

    pub fn is_verb(&self) -> bool {
        self.literal.is_none() && self.cues.meets(Cues::VERBS)
    }

    pub fn is_number(&self) -> bool {
        self.lower.starts_with(|c: char| c.is_ascii_digit())
    }
}

pub fn language_of<'a>(texts: impl Iterator<Item = &'a str>) -> &'static Language {
    Language::of(&texts.flat_map(words).map(|word| word.lower).collect::<Vec<_>>())
}

/// The words of a label.
pub fn label(text: &str, language: &Language) -> Vec<Token> {
    join_phrases(words(text), language)
}

/// The words of a case, with what is to be taken letter for letter marked.
pub fn sentence(text: &str, language: &Language) -> Vec<Token> {
    let (mut words, quotations) = (words(text), quotations(text));
    let literals = literals(text);
    for word in &mut words {
        let holds = |span: &&Range<usize>| span.contains(&word.span.start);
        word.quoted = quotations.iter().any(|span| holds(&span));
        word.literal = quotations.iter().chain(&literals).find(holds).cloned();
    }
    // A quotation with no word in it, such as "!!!", is a value still.
    for span in quotations {
        let place = words.partition_point(|word| word.span.start < span.start);
        if words.get(place).is_none_or(|word| word.span.start >= span.end) {
            let (lower, literal) = (text[span.clone()].to_owned(), Some(span.clone()));
            words.insert(place, Token { span, key: lower.clone(), lower, literal, quoted: true, ..Token::default() });
        }
    }
    join_phrases(words, language)
}

/// Addresses, file names, and whatever has a digit.
fn literals(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    let parts = |c: char| c.is_whitespace() || is_ideograph(c) || ",;，。；()".contains(c);
    for chunk in text.split_inclusive(parts) {
        let bare = chunk.trim_end_matches(|c: char| parts(c) || ".:!?".contains(c));
        let has_ending = bare.rsplit_once('.').is_some_and(|(name, ending)| {
            name.len() > 1 && (2..=4).contains(&ending.len()) && ending.chars().all(|c| c.is_ascii_lowercase())
        });
        if has_ending
            || bare.contains(['@', '_'])
            || bare.contains("://")
            || bare.contains(|c: char| c.is_ascii_digit())
        {
            // The groups of a telephone number are one value.
            let is_digits = |part: &str| part.chars().all(|c| c.is_ascii_digit() || " +-".contains(c));
            let end = start + bare.len();
            match found.last_mut().filter(|last| last.end + 1 == start && is_digits(&text[last.start..end])) {
                Some(last) => last.end = end,
                None => found.push(start..end),
            }
        }
        start += chunk.len();
    }
    found
}

fn word(span: Range<usize>, lower: String) -> Token {
    Token { span, key: key(&lower), lower, ..Token::default() }
}

fn words(text: &str) -> Vec<Token> {
    let kind = |c: char| (c.is_alphanumeric(), c.is_ascii_digit(), is_ideograph(c));
    let (mut words, mut at): (Vec<Token>, usize) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let run =
            |from: usize| text[from..].find(|c| kind(c) != kind(first)).map_or(text.len(), |length| from + length);
        let mut end = run(at);
        if first.is_ascii_digit() && text[end..].starts_with('.') && run(end + 1) > end + 1 {
            end = run(end + 1);
        }
        let lower = text[at..end].to_lowercase();
        let contracted = words.last_mut().filter(|last| ["'", "’"].contains(&&text[last.span.end..at]));
        match contracted {
            _ if !first.is_alphanumeric() => {}
            _ if is_ideograph(first) => cut_ideographs(text, at..end, &mut words),
            Some(last) if lower == "t" => *last = word(last.span.start..end, "not".into()),
            _ if first.is_ascii_digit() => {
                let number = lower.parse::<f64>().ok().filter(|_| lower.len() < 6);
                words.push(word(at..end, number.map_or(lower, |number| number.to_string())));
            }
            _ => words.push(word(at..end, lower)),
        }
        at = end;
    }
    words
}

/// Known words are cut out, and what lies between them is taken in overlapping pairs.
fn cut_ideographs(text: &str, run: Range<usize>, words: &mut Vec<Token>) {
    let edges: Vec<usize> = text[run.clone()].char_indices().map(|(at, _)| run.start + at).chain([run.end]).collect();
    let mut push =
        |from: usize, to: usize| words.push(word(edges[from]..edges[to], text[edges[from]..edges[to]].into()));
    let (count, mut unknown, mut at) = (edges.len() - 1, 0, 0);
    while at <= count {
        let ends = at + 1..=count.min(at + LONGEST_PHRASE);
        let known = ends.rev().find(|end| Language::is_word(&text[edges[at]..edges[*end]]));
        if known.is_some() || at == count {
            match at - unknown {
                1 => push(unknown, at),
                _ => (unknown..at.saturating_sub(1)).for_each(|first| push(first, first + 2)),
            }
        }
        if let Some(end) = known {
            push(at, end);
            unknown = end;
        }
        at = known.unwrap_or(at + 1);
    }
}

fn join_phrases(words: Vec<Token>, language: &Language) -> Vec<Token> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = words.get(at) {
        let alike = words[at..].iter().take(LONGEST_PHRASE).take_while(|it| it.literal == first.literal).count();
        let joined = |count: usize| {
            let phrase = &words[at..at + count];
            let join = |part: fn(&Token) -> &str| phrase.iter().map(part).collect::<Vec<_>>().join(" ");
            let span = first.span.start..phrase[count - 1].span.end;
            (count, Token { span, lower: join(|it| &it.lower), key: join(|it| &it.key), ..first.clone() })
        };
        // In "turn the spell check off", the "off" belongs to "turn".
        let switches = tokens.iter().any(|it: &Token| it.is(Cue::Change) || it.is(Cue::Toggle) || it.is(Cue::Copula));
        let is_known = |it: &Token| match language.cues(&it.lower, &it.key) {
            Some(cues) => !(switches && cues.has(Cue::On) && words[at + it.lower.matches(' ').count()].lower == "off"),
            None => language.rewrite(&it.lower).is_some(),
        };

        let (count, token) = (2..=alike).rev().map(joined).find(|(_, it)| is_known(it)).unwrap_or((1, first.clone()));
        match language.rewrite(&token.lower) {
            Some(plain) => tokens.extend(plain.split(' ').map(|part| Token {
                lower: part.into(),
                key: key(part),
                ..token.clone()
            })),
            None => tokens.push(Token { cues: language.cues(&token.lower, &token.key).unwrap_or_default(), ..token }),
        }
        at += count;
    }
    tokens
}
