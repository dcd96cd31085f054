//! Splits a case into the things to do and the things to expect.

use super::conventions::Conventions;
use super::tokens::{self, Token};
use crate::analysis::vocabulary::language::{Cue, Language};
use crate::model::{Instruction, Script};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Precondition,
    Action,
    Expectation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub kind: Kind,
    pub text: String,
}

pub fn texts(script: &Script) -> impl Iterator<Item = &str> {
    let steps = script.steps.iter().flat_map(|step| [&step.action, &step.data, &step.expected]);
    [&script.text].into_iter().chain(&script.preconditions).chain(steps).map(String::as_str)
}

pub fn pieces(script: &Script, conventions: &Conventions, language: &Language) -> Vec<Piece> {
    let split = |text: &str| split(&conventions.translate(text), language);
    let conditions = script.preconditions.iter().flat_map(|text| split(text));
    let mut pieces: Vec<Piece> = conditions.map(|piece| Piece { kind: Kind::Precondition, ..piece }).collect();
    if script.steps.iter().all(|step| step.action.is_empty()) {
        pieces.extend(split(&script.text));
    }
    for step in &script.steps {
        pieces.extend(split(&with_data(step)));
        let expected = Some(&step.expected).filter(|text| !text.is_empty());
        pieces.extend(expected.map(|text| Piece { kind: Kind::Expectation, text: conventions.translate(text) }));
    }
    pieces
}

/// The action with its data in quotes: `Log in` and `user: ann; pin: 12` give `Log in user “ann” pin “12”`.
fn with_data(Instruction { action, data, .. }: &Instruction) -> String {
    if data.is_empty() || tokens::quotations(action).iter().any(|span| action[span.clone()] == *data) {
        return action.clone();
    }
    let quoted = |value: &str| format!("“{}”", value.trim().trim_matches(['"', '\'', '“', '”']));
    let pair = |part: &str| {
        let (name, value) = part.split_once(": ").or_else(|| part.split_once('=').filter(|_| !part.contains("://")))?;
        Some(format!("{} {}", name.trim(), quoted(value)))
    };
    let parts = data.split(['\n', ';', ',']).filter(|part| !part.trim().is_empty());
    let pairs: Option<Vec<String>> = parts.map(pair).collect();
    format!("{} {}", action.trim_end_matches(['.', ':']), pairs.map_or_else(|| quoted(data), |pairs| pairs.join(" ")))
}

/// A new clause starts after a full stop or "then", and at a verb that follows a comma or "and".
pub fn split(text: &str, language: &Language) -> Vec<Piece> {
    let tokens = tokens::sentence(text, language);
    let is_joint = |token: &Token| token.is(Cue::And) || token.is(Cue::Then);
    let (mut pieces, mut first, mut start): (Vec<Piece>, usize, usize) = (Vec::new(), 0, 0);
    for at in 1..=tokens.len() {
        let words = &tokens[first..at];
        let Some(last) = words.iter().rposition(|token| !is_joint(token)).map(|last| first + last) else { continue };
        let Some(next) = tokens.get(at) else {
            pieces.push(piece(&text[start..], words));
            break;
        };
        let edge = |token: &Token| token.literal.clone().unwrap_or(token.span.clone());
        let (end, next_start) = (edge(&tokens[last]).end, edge(next).start);
        let Some(between) = text.get(end..next_start).filter(|_| !is_joint(next)) else { continue };
        let joints = &tokens[last + 1..at];
        let stops = between.contains([';', '\n', '。', '；', '>', '→', '›'])
            || ([". ", "! "].iter().any(|stop| between.contains(stop)) && tokens[last].lower.len() > 1)
            || joints.iter().any(|joint| joint.is(Cue::Then));
        let pauses = between.contains([',', '，']) || !joints.is_empty();
        // In an expectation, "and shows its price" goes on with it.
        let goes_on = kind(words) == Kind::Expectation && !next.is(Cue::Check) && !is_imperative(next);
        let starts_clause = is_imperative(next) || states_a_result(&tokens[at..]);
        if stops || (pauses && starts_clause && !goes_on) {
            let closing = between.chars().next().filter(|_| tokens[last].quoted).map_or(0, char::len_utf8);
            let opening = between.chars().next_back().filter(|_| next.quoted).map_or(0, char::len_utf8);
            pieces.push(piece(&text[start..end + closing], &tokens[first..=last]));
            (first, start) = (at, next_start - opening);
        }
    }
    pieces
}

/// A verb in its plain form: "open", and not "opens" or "opened".
fn is_imperative(token: &Token) -> bool {
    let is_bent = token.lower != token.key && ["s", "ed", "ing"].iter().any(|ending| token.lower.ends_with(ending));
    token.is_verb() && !is_bent && !(token.is(Cue::Light) && token.is(Cue::Create))
}

fn states_a_result(tokens: &[Token]) -> bool {
    tokens.iter().take_while(|token| !token.is(Cue::And) && !token.is(Cue::Then)).take(4).any(|it| it.is(Cue::Should))
}

fn piece(text: &str, words: &[Token]) -> Piece {
    Piece { kind: kind(words), text: text.trim().trim_end_matches(['.', '。']).to_owned() }
}

fn kind(words: &[Token]) -> Kind {
    let has = |cue: Cue| words.iter().any(|word| word.is(cue));
    let lead = words.iter().find(|word| !word.is(Cue::Filler) && !word.is(Cue::Then));
    let checks = lead
        .is_some_and(|lead| lead.is(Cue::Check) || (lead.is(Cue::Open) && lead.lower == "check" && has(Cue::Copula)));
    let can_be_done = words.windows(2).any(|pair| pair[0].is(Cue::Able) && !pair[1].is(Cue::Not))
        && !words.windows(2).any(|pair| pair[0].is(Cue::Not) && pair[1].is(Cue::Able));
    if (checks || has(Cue::Should)) && !can_be_done { Kind::Expectation } else { Kind::Action }
}
