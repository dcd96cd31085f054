//! Finds a written step's widget in this session.

use super::atlas::{Atlas, SpotId, TargetId};
use crate::model::Selector;
use crate::screen::Role;

/// The widget with that label on a page of that title. An id, a context or a role that is given breaks a tie.
pub fn target(atlas: &Atlas, wanted: &Selector) -> Option<TargetId> {
    let (page, label) = (wanted.page.to_lowercase(), wanted.label.to_lowercase());
    let spots = (0..atlas.spots.len()).filter(|spot| is_titled(atlas, *spot, &page));
    let targets = spots.flat_map(|spot| atlas.spots[spot].targets.iter().copied());
    let named = targets.filter(|id| atlas.knowledge.label(atlas.targets[*id].at).to_lowercase() == label);
    named.min_by_key(|id| {
        let widget = atlas.widget(*id);
        (
            wanted.role != Role::Text && widget.role != wanted.role,
            widget.id != wanted.id,
            widget.context != wanted.context,
        )
    })
}

fn is_titled(atlas: &Atlas, spot: SpotId, lower: &str) -> bool {
    let titles = [atlas.title(spot), &atlas.knowledge.pages[crate::model::Id::from_index(spot)].title];
    titles.iter().any(|title| title.to_lowercase() == lower)
}
