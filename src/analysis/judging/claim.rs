//! Takes an expected result apart.

use super::wording::Class;
use crate::analysis::quotations::quotations;
use crate::screen::text::words;

enum Token {
    Word(String),
    Quote(String),
}

/// One statement about the screen.
#[derive(Debug, Default, PartialEq)]
pub struct Claim {
    pub quotes: Vec<String>,
    /// The words for what is looked for, for what is said of it, and for where.
    pub thing: Vec<String>,
    pub said: Vec<String>,
    pub place: Vec<String>,
    pub denied: bool,
    /// The value that a switch or an option is said to have.
    pub value: Option<bool>,
    /// The kinds of general word that it has.
    pub classes: Vec<Class>,
}

impl Claim {
    pub fn has(&self, class: Class) -> bool {
        self.classes.contains(&class)
    }

    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.thing.iter().chain(&self.said).chain(&self.place)
    }
}

/// The statements that "and" joins. All of them must hold.
pub fn claims(text: &str) -> Vec<Claim> {
    let tokens = tokens(text);
    let is_verb = |token: &Token| matches!(token, Token::Word(it) if Class::Being.has(it) || Class::Showing.has(it));
    let joins =
        |token: &Token| matches!(token, Token::Word(it) if ["and", "but", "und", "aber"].contains(&it.as_str()));
    let mut claims = Vec::new();
    let mut start = 0;
    for (index, token) in tokens.iter().enumerate() {
        if joins(token) && tokens[start..index].iter().any(is_verb) && tokens[index..].iter().any(is_verb) {
            claims.push(claim(&tokens[start..index]));
            start = index + 1;
        }
    }
    claims.push(claim(&tokens[start..]));
    claims
}

fn tokens(text: &str) -> Vec<Token> {
    let plain = |text: &str| words(&text.to_lowercase()).into_iter().map(Token::Word);
    let (mut tokens, mut end) = (Vec::new(), 0);
    for span in quotations(text) {
        tokens.extend(plain(&text[end..span.start]));
        end = span.end;
        tokens.push(Token::Quote(text[span].to_owned()));
    }
    tokens.extend(plain(&text[end..]));
    // "List" is a noun, except in "does not list".
    for index in 1..tokens.len() {
        if let [Token::Word(before), Token::Word(word)] = &mut tokens[index - 1..=index]
            && word == "list"
            && ["t", "not"].contains(&before.as_str())
        {
            word.push('s');
        }
    }
    tokens
}

fn claim(tokens: &[Token]) -> Claim {
    #[derive(Clone, Copy, PartialEq)]
    enum Part {
        Thing,
        Said,
        Place,
    }
    const MARKS: [Class; 7] =
        [Class::Pronoun, Class::Message, Class::Error, Class::Dialog, Class::Field, Class::Empty, Class::Crash];
    let (mut claim, mut part, mut has_verb) = (Claim::default(), Part::Thing, false);
    for (index, token) in tokens.iter().enumerate() {
        let word = match token {
            Token::Word(word) => word,
            Token::Quote(quote) if part == Part::Place && has_verb && !claim.quotes.is_empty() => {
                claim.place.extend(words(quote));
                continue;
            }
            Token::Quote(quote) => {
                claim.quotes.push(quote.clone());
                continue;
            }
        };
        // "On" is a value where no place follows it, and "an" and "ein" are German articles elsewhere.
        let ends = tokens.get(index + 1).is_none_or(|next| matches!(next, Token::Word(it) if Class::Place.has(it)));
        let is_value = has_verb && (ends || !(Class::Place.has(word) || Class::Filler.has(word)));
        if is_value && (Class::On.has(word) || Class::Off.has(word)) {
            claim.value = Some(Class::On.has(word));
        } else if Class::Denial.has(word) || Class::Absence.has(word) {
            claim.denied = !claim.denied;
        } else if Class::Showing.has(word) {
            claim.classes.push(Class::Showing);
            if !has_verb && !matches!(tokens.get(index + 1), Some(Token::Word(it)) if it == "up" || it == "been") {
                claim.place.append(&mut claim.thing);
                part = Part::Thing;
            }
            has_verb = true;
        } else if Class::Being.has(word) {
            (part, has_verb) = (if part == Part::Place && has_verb { part } else { Part::Said }, true);
        } else if Class::Place.has(word) {
            part = Part::Place;
        } else if let Some(mark) = MARKS.into_iter().find(|mark| mark.has(word)) {
            claim.classes.push(mark);
        } else if !Class::Filler.has(word) {
            match part {
                Part::Thing => &mut claim.thing,
                Part::Said => &mut claim.said,
                Part::Place => &mut claim.place,
            }
            .push(word.clone());
        }
    }
    claim
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_the_thing_from_its_place() {
        let [first, second] = &claims("The basket doesn't list 'Anna's mug' and Tips is on")[..] else { panic!() };
        assert_eq!((&first.quotes[..], first.denied), (&["Anna's mug".to_owned()][..], true));
        assert_eq!((&second.thing[..], second.value), (&["tips".to_owned()][..], Some(true)));
        let claim = &claims("it shows up on the wall")[0];
        assert_eq!((&claim.place[..], claim.value, claim.has(Class::Pronoun)), (&["wall".to_owned()][..], None, true));
    }
}
