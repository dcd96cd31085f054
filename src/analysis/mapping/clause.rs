//! One thing to do: its verb, the words that name a widget, and its values.

use std::ops::Range;

use super::lexicon::{Lexicon, WordId};
use super::tokens::{self, Token};
use crate::analysis::vocabulary::language::{self, Cue, Cues, Language};

/// The weight of a word that counts where a label has it, and is not missed where none does.
const LIGHT: f32 = 0.3;
/// The weight of a value, however many words it has.
const VALUE: f32 = 1.3;

#[derive(Clone, Debug)]
pub struct Term {
    pub token: Token,
    pub weight: f32,
    /// A mapping must account for it.
    pub meaningful: bool,
    /// It follows "a" or "any", so an item of that kind may be meant.
    pub indefinite: bool,
    /// It follows "in" or "on".
    pub locative: bool,
    pub value: Option<usize>,
    pub kin: Vec<(WordId, f32)>,
    pub opposites: Vec<WordId>,
}

/// Something to type, or the name of an item or an option.
#[derive(Clone, Debug)]
pub struct Value {
    pub text: String,
    pub terms: Range<usize>,
    /// Quoted, or an address or a number. Otherwise only its capitals or its place suggest a value.
    pub literal: bool,
    pub quoted: bool,
    /// A new name or content, so no item that the app has already.
    pub fresh: bool,
    /// It stands where an item's name would.
    pub may_name: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Clause {
    pub terms: Vec<Term>,
    pub values: Vec<Value>,
    /// The cues of its verb, and that verb's place among the terms.
    pub manner: Cues,
    pub verb: Option<usize>,
    /// The cues of all its words.
    pub cues: Cues,
    /// The value for a switch, and whether the clause can mean nothing but a switch or an option.
    pub polarity: Option<bool>,
    pub switches: bool,
    /// It names several things: "A and B".
    pub lists: bool,
}

impl Clause {
    /// `app_words` are those of the app's own name.
    pub fn parse(text: &str, language: &Language, lexicon: &Lexicon, app_words: &[String]) -> Self {
        let mut tokens = respell(tokens::sentence(text, language), lexicon);
        let cues = tokens.iter().filter(|it| it.literal.is_none()).fold(Cues::default(), |all, it| all.and(it.cues));
        let verb = find_verb(&tokens);
        let manner = verb.map_or(Cues::default(), |verb| tokens[verb].cues);
        mark_states(&mut tokens, manner);
        let lists = cues.has(Cue::And) || text.contains(',');
        let mut clause = Self { manner, cues, lists, ..Self::default() };
        let negations = tokens.iter().filter(|it| it.is(Cue::Off) || it.is(Cue::Not)).count();
        clause.switches = tokens.iter().any(|it| it.is(Cue::On) || it.is(Cue::Off));
        clause.polarity = (clause.switches || negations > 0).then_some(negations % 2 == 0);
        let former = former_value(&tokens, manner);
        let names = value_spans(text, &tokens, verb, lexicon);
        for (at, token) in tokens.iter().enumerate().filter(|(at, _)| !former.contains(at)) {
            let names_app = tokens.get(at + 1).is_some_and(|next| next.is(Cue::App)) || app_words.contains(&token.key);
            let name = names.iter().find(|name| name.contains(&at)).filter(|_| token.literal.is_some() || !names_app);
            if let Some(name) = name.filter(|name| name.start == at) {
                clause.values.push(value(text, &tokens, name.clone(), clause.terms.len(), manner));
            }
            let is_noise = token.cues.any(&[Cue::Filler, Cue::Then, Cue::Check, Cue::Able]);
            if is_noise && name.is_none_or(|name| tokens[name.clone()].iter().any(|it| !it.cues.has(Cue::Filler))) {
                continue;
            }
            let is_verb = verb == Some(at);
            // "Podcast" in "the podcast Night Owls" only says what kind of thing that is.
            let classifies = !is_verb
                && names.iter().any(|name| name.start == at + 1 && !tokens[name.start].is_number())
                && name.is_none();
            let says_how =
                token.cues.meets(Cues::MANNERS) && !(is_verb && manner.has(Cue::Create) && !clause.cues.has(Cue::To));
            let is_light = token.cues.any(&[Cue::Light, Cue::App, Cue::Naming]) && !is_verb;
            let meaningful = name.is_some() || !(says_how || is_light || classifies || (names_app && !is_verb));
            let is_soft = !says_how && !is_light;
            let before =
                |cue: Cue| tokens[..at].iter().rev().take(3).take_while(|it| !it.is_verb()).any(|it| it.is(cue));
            clause.verb = clause.verb.or(is_verb.then_some(clause.terms.len()));
            let value = name.and_then(|_| clause.values.len().checked_sub(1));
            clause.terms.push(Term {
                weight: if meaningful { lexicon.rarity(&token.key) } else { LIGHT * if is_soft { 2.0 } else { 1.0 } },
                meaningful,
                indefinite: tokens[..at].last().is_some_and(|it| it.is(Cue::Any)),
                locative: before(Cue::Place),
                value,
                kin: lexicon.kin(token),
                opposites: language::opposites(&token.key).iter().filter_map(|it| lexicon.id(it)).collect(),
                token: token.clone(),
            });
            if let Some(value) = value {
                clause.values[value].terms.end = clause.terms.len();
            }
        }
        clause.weigh_values(lexicon);
        clause
    }

    fn weigh_values(&mut self, lexicon: &Lexicon) {
        for value in &self.values {
            let count = value.terms.len() as f32;
            for term in &mut self.terms[value.terms.clone()] {
                term.weight = VALUE * count.sqrt().min(1.5) / count;
                // A quotation is taken at its word.
                term.kin.retain(|(id, _)| !value.quoted || lexicon.id(&term.token.key) == Some(*id));
            }
        }
        // "Turn off the timer" may mean the option "Off".
        for term in self.terms.iter_mut().filter(|term| term.token.is(Cue::Off) || term.token.is(Cue::On)) {
            let state = if term.token.is(Cue::Off) { "off" } else { "on" };
            term.kin.extend(lexicon.kin(&Token { lower: state.into(), key: state.into(), ..Token::default() }));
        }
    }

    /// It says nothing but how: "open the app", "go back".
    pub fn is_bare(&self) -> bool {
        self.terms.iter().all(|term| !term.meaningful)
    }

    /// It asks for one gesture, and for nothing that would follow from it.
    pub fn is_literal(&self) -> bool {
        self.manner.any(&[Cue::Tap, Cue::LongPress, Cue::Type, Cue::Open, Cue::Back]) && !self.manner.has(Cue::Search)
    }
}

/// Writes compounds as the app does: "fontsize" as two words, or "play list" as one.
fn respell(tokens: Vec<Token>, lexicon: &Lexicon) -> Vec<Token> {
    let mut spelled: Vec<Token> = Vec::new();
    for token in tokens {
        let is_plain = |it: &Token| it.literal.is_none() && !it.is(Cue::Filler);
        let joined = spelled.last().filter(|last| is_plain(last) && is_plain(&token)).and_then(|last| {
            let lower = format!("{}{}", last.lower, token.lower);
            let key = language::key(&lower);
            let is_whole = lexicon.id(&key).is_some() && (spelled.len() > 1 || !last.is_verb());
            is_whole.then(|| Token { span: last.span.start..token.span.end, lower, key, ..Token::default() })
        });
        match (joined, lexicon.halves(&token)) {
            (Some(joined), _) => drop(spelled.splice(spelled.len() - 1.., [joined])),
            (None, Some(halves)) => spelled.extend(halves),
            (None, None) => spelled.push(token),
        }
    }
    spelled
}

/// The first word that says anything, or in "flights can be sorted", the one after "can".
fn find_verb(tokens: &[Token]) -> Option<usize> {
    let start = tokens.iter().position(|token| token.is(Cue::Able)).unwrap_or(0);
    let is_noise = |token: &Token| [Cue::Filler, Cue::Then, Cue::Check, Cue::Able].iter().any(|cue| token.is(*cue));
    let first = (start..tokens.len()).find(|at| !is_noise(&tokens[*at]))?;
    let follows_article = first > start && !tokens[first].is_verb();
    Some(first).filter(|_| {
        tokens[first].literal.is_none()
            && !follows_article
            && (tokens[first].is_verb() || !tokens[first].is(Cue::Light))
    })
}

/// The "off" of "turn the sound off" and of "the sound is off".
fn mark_states(tokens: &mut [Token], manner: Cues) {
    let may_switch = manner.any(&[Cue::Change, Cue::Toggle, Cue::Choose]) || tokens.iter().any(|it| it.is(Cue::Copula));
    for at in (1..tokens.len()).filter(|_| may_switch) {
        let ends = tokens.get(at + 1).is_none_or(|next| next.is(Cue::Place) || next.lower == "again");
        if tokens[at].is(Cue::StateOff) {
            tokens[at].cues = Cues::of(&[Cue::Off]);
        } else if tokens[at].is(Cue::StateOn) && ends {
            tokens[at].cues = Cues::of(&[Cue::On]);
        }
    }
}

/// The "from A" of "change it from A to B", which names nothing to use.
fn former_value(tokens: &[Token], manner: Cues) -> Range<usize> {
    let from = tokens.iter().position(|it| it.is(Cue::From)).filter(|_| manner.has(Cue::Change));
    let span = from.and_then(|from| Some(from..from + tokens[from..].iter().position(|it| it.is(Cue::To))?));
    span.unwrap_or_default()
}

/// The runs of tokens that are values.
fn value_spans(text: &str, tokens: &[Token], verb: Option<usize>, lexicon: &Lexicon) -> Vec<Range<usize>> {
    let has_capital = |token: &Token| text[token.span.start..].starts_with(char::is_uppercase);
    let plain = || tokens.iter().filter(|it| it.literal.is_none() && !it.is(Cue::Filler));
    let is_heading = plain().count() > 3 && plain().all(has_capital);
    let manner = verb.map_or(Cues::default(), |verb| tokens[verb].cues);
    let has_quotation = tokens.iter().any(|token| token.quoted);
    let (mut spans, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        let run = |goes_on: &dyn Fn(&Token) -> bool| {
            let joined =
                |pair: &[Token]| text.get(pair[0].span.end..pair[1].span.start).is_none_or(|gap| !gap.contains(','));
            1 + tokens[at..]
                .windows(2)
                .take_while(|pair| pair[1].literal.is_none() && goes_on(&pair[1]) && joined(pair))
                .count()
        };
        let before = tokens[..at].last();
        let follows_verb = verb.is_some_and(|verb| verb + 1 == at) && !has_quotation;
        let is_told = before.is_some_and(|it| it.is(Cue::Naming))
            || (follows_verb && manner.has(Cue::Search) && !manner.has(Cue::Open))
            || (follows_verb && manner.has(Cue::Type) && lexicon.kin(token).is_empty() && !token.is(Cue::Light));
        let is_outcome = before.is_some_and(|it| it.is(Cue::To))
            && (manner.has(Cue::Change) || lexicon.kin(token).is_empty())
            && !token.is_verb()
            && !token.is(Cue::Light)
            && !manner.has(Cue::Open)
            && !has_quotation;
        // In `type "x" into Nickname`, the capital is the field's.
        let since_value = || tokens[..at].iter().rev().take_while(|it| !it.quoted);
        let names_field = manner.has(Cue::Type)
            && since_value().count() < at
            && since_value().any(|it| it.is(Cue::Place))
            && !lexicon.kin(token).is_empty();
        let length = match &token.literal {
            Some(_) => tokens[at..].iter().take_while(|it| it.literal == token.literal).count(),
            None if token.is(Cue::Filler) || verb == Some(at) || token.is(Cue::On) || token.is(Cue::Off) => 0,
            None if token.is_number() => 1,
            None if at > 0 && has_capital(token) && !is_heading && !is_told && !names_field => {
                run(&|it| has_capital(it) && it.lower != "i")
            }
            None if is_told
                && !tokens.get(at + 1).is_some_and(|next| next.literal.is_some() || (next.is(Cue::Naming))) =>
            {
                run(&|it| !it.is(Cue::Place) && !it.is(Cue::And) && !it.is(Cue::To))
            }
            None if is_outcome => {
                run(&|it| it.cues == Cues::default() && lexicon.kin(it).is_empty() && lexicon.kin(token).is_empty())
            }
            None => 0,
        };
        spans.extend((length > 0).then_some(at..at + length));
        at += length.max(1);
    }
    spans
}

fn value(text: &str, tokens: &[Token], span: Range<usize>, term: usize, manner: Cues) -> Value {
    let (first, last) = (&tokens[span.start], &tokens[span.end - 1]);
    let follows = |cue: Cue| tokens[..span.start].last().is_some_and(|it| it.is(cue));
    let is_rename = manner.has(Cue::Change) || tokens.iter().any(|it| it.key == language::key("rename"));
    let fresh = (follows(Cue::Naming) && manner.has(Cue::Create))
        || (follows(Cue::To) && is_rename)
        || manner.has(Cue::Type)
        || (manner.has(Cue::Search) && !manner.has(Cue::Open));
    let spelled = &text[first.literal.clone().unwrap_or(first.span.start..last.span.end)];
    let is_rewritten = first.literal.is_none() && first.is_number();
    Value {
        text: if is_rewritten { first.lower.clone() } else { spelled.to_owned() },
        terms: term..term,
        literal: first.literal.is_some() || is_rewritten,
        quoted: first.quoted,
        fresh,
        may_name: !fresh && (first.quoted || !(first.is_number() || follows(Cue::To) || follows(Cue::Place))),
    }
}
