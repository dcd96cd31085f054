//! Where an expectation can be seen.

use super::atlas::{Atlas, Lead, SpotId};
use super::fit::{COVERED, Matcher};
use super::walk::Walk;
use crate::screen::Role;

/// The page that the expectation names, or that has the widget it speaks of. None if that is no better than staying.
pub fn place(atlas: &Atlas, matcher: &Matcher, walk: &Walk) -> Option<SpotId> {
    let terms = &matcher.clause.terms;
    // "In the queue" says where, and outweighs what is to be seen there.
    let weigh = |label: &[super::lexicon::Word], names_page: bool| {
        let cover = matcher.words(label, &[]);
        let met = || {
            terms.iter().zip(&cover).filter(|(term, cover)| {
                **cover >= COVERED && (!term.token.is_verb() || term.locative || term.meaningful)
            })
        };
        let is_placed = met().any(|(term, _)| term.locative);
        let is_quoted = met().any(|(term, _)| term.token.quoted);
        let is_telling = met().any(|(term, _)| term.meaningful || term.locative || names_page);
        let worth: f32 = met().map(|(term, cover)| term.weight * cover).sum();
        (is_telling && matcher.precision(label) > 0.7 && (is_placed || !is_quoted))
            .then_some(worth + f32::from(is_placed && names_page) * 2.0)
    };
    let words = terms.iter().flat_map(|term| &term.kin);
    let mut places: Vec<(f32, SpotId)> = Vec::new();
    for target in words.filter_map(|kin| atlas.postings.get(kin.0)).flatten().map(|id| &atlas.targets[*id]) {
        let spot = match (target.lead, target.role) {
            (Lead::Opens(spot), _) if !target.item && !atlas.spots[spot].overlay => Some((spot, true)),
            (Lead::Opens(_), Role::Button) | (_, Role::Switch) if !target.item => Some((target.spot, false)),
            _ if target.spot == walk.top().spot => Some((target.spot, false)),
            _ => None,
        };
        places.extend(spot.and_then(|(spot, names_page)| Some((weigh(&target.label, names_page)?, spot))));
    }
    let titled =
        atlas.spots.iter().enumerate().filter(|(_, spot)| !spot.overlay && !spot.shows_item && !spot.title.is_empty());
    places.extend(titled.filter_map(|(id, spot)| Some((weigh(&spot.title, true)?, id))));
    let scored = places.into_iter().filter_map(|(worth, spot)| Some((worth - 0.01 * walk.plan(spot)?.0 as f32, spot)));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot)| spot)
}
