//! Whether the best attempt is good enough to stand for its clause.

use super::{Attempt, STEP, Search, Use};
use crate::analysis::mapping::atlas::{Lead, TargetId};
use crate::analysis::mapping::fit::COVERED;
use crate::analysis::vocabulary::language::Cue;
use crate::screen::Role;
use crate::screen::text::words;

/// The share of a clause's meaningful words that must be accounted for, and where the label too has words left over.
const ENOUGH: f32 = 0.6;
const ENOUGH_IN_DOUBT: f32 = 0.7;

impl Search<'_, '_> {
    /// "Liked videos" has the verb of "like a video", and does not carry it out.
    fn only_navigates(&self, id: TargetId) -> bool {
        let (clause, target) = (self.matcher.clause, &self.atlas.targets[id]);
        let has_deed =
            clause.verb.is_some_and(|verb| clause.terms[verb].meaningful && clause.terms[verb].token.is_verb());
        let opens_page = matches!(target.lead, Lead::Opens(spot) if !self.atlas.spots[spot].overlay);
        let words = words(&self.atlas.widget(id).label);
        let is_noun = words.first().is_some_and(|word| ["ed", "s", "ing"].iter().any(|ending| word.ends_with(ending)));
        has_deed && opens_page && target.role != Role::Radio && (is_noun || target.role == Role::Tab) && !target.item
    }

    /// Whether the attempt does what the clause says, with little enough left over on either side.
    pub fn accepts(&self, attempt: &Attempt, made: &[&str]) -> bool {
        let clause = self.matcher.clause;
        let Some(share) = self.matcher.share(&attempt.cover) else { return false };
        // A word that the app has elsewhere, and not here, suggests another place.
        let points_away = clause
            .terms
            .iter()
            .zip(&attempt.cover)
            .any(|(term, cover)| term.meaningful && *cover < COVERED && term.kin.iter().any(|kin| kin.1 >= 1.0));
        let needed = if attempt.precision < 0.7 || points_away { ENOUGH_IN_DOUBT } else { ENOUGH };
        let met = clause
            .terms
            .iter()
            .zip(&attempt.cover)
            .filter(|(term, cover)| term.meaningful && **cover >= COVERED)
            .count();
        let is_clear = attempt.precision >= 0.3 || (met >= 2 && attempt.precision > 0.1);
        let is_grounded = match attempt.uses[..] {
            // A name that the graph lacks is looked for only if something else says where.
            [Use::Seek(_, value)] => {
                let value = &clause.values[value];
                let others = attempt
                    .cover
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| !value.terms.contains(index) && clause.verb != Some(*index));
                made.contains(&value.text.as_str()) || others.into_iter().any(|(_, cover)| *cover >= COVERED)
            }
            [.., Use::Visit(_)] => {
                clause.verb.is_none_or(|verb| !clause.terms[verb].meaningful || !clause.terms[verb].token.is_verb())
                    && !clause.manner.any(&[Cue::Change, Cue::Type])
            }
            [.., Use::Press(id)] => {
                !self.only_navigates(id)
                    && (attempt.uses.len() == 1
                        || attempt.precision >= 0.6
                        || !matches!(self.atlas.targets[id].lead, Lead::Opens(_))
                        || self.atlas.targets[id].role != Role::Button)
            }
            _ => true,
        };
        share >= needed
            && is_clear
            && is_grounded
            && (attempt.set || !clause.switches)
            && attempt.score > 0.0 - STEP * 4.0
    }
}
