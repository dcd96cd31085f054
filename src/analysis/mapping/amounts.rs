//! Where a clause wants a slider: at a number, at a share of its length, or at one of its ends.

use super::clause::Clause;
use super::fit::Cover;
use crate::analysis::vocabulary::language::Cue;

const PLACES: [(Cue, &str); 3] = [(Cue::Most, "100%"), (Cue::Least, "0%"), (Cue::Half, "50%")];

/// The text of the drag, with the words that it accounts for added to `cover`.
pub fn take(clause: &Clause, cover: &mut Cover) -> Option<String> {
    if clause.manner.any(&[Cue::Grave, Cue::Open, Cue::Search, Cue::Create]) {
        return None;
    }
    let number = clause.values.iter().rfind(|value| clause.terms[value.terms.start].token.is_number());
    let (text, terms) = match number {
        Some(number) => {
            let token = &clause.terms[number.terms.start].token;
            let is_share = number.text.contains('%') || clause.cues.has(Cue::Percent);
            // Its unit may follow it.
            let is_unit =
                clause.terms.get(number.terms.end).is_some_and(|next| next.token.span.start <= token.span.end + 1);
            let digits = number.text.trim_end_matches(|c: char| !c.is_ascii_digit());
            (
                format!("{digits}{}", if is_share { "%" } else { "" }),
                number.terms.start..number.terms.end + usize::from(is_unit),
            )
        }
        None => clause.terms.iter().enumerate().rev().find_map(|(index, term)| {
            let (_, place) = PLACES.iter().find(|(cue, _)| term.token.is(*cue))?;
            Some(((*place).to_owned(), index..index + 1))
        })?,
    };
    cover[terms].fill(1.0);
    // Whatever the verb is, the drag carries it out.
    clause.verb.into_iter().for_each(|verb| cover[verb] = 1.0);
    Some(text)
}
