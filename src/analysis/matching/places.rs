//! Whether a screen is a page that an earlier release showed, whatever it is now called.

use std::collections::BTreeSet;

use super::phrase::Phrase;
use crate::analysis::cues;
use crate::analysis::trail::Trail;
use crate::model::{Knowledge, PageId, StateId};
use crate::screen::selector::dice;
use crate::screen::text::mask_numbers;
use crate::screen::{Role, Screen, Widget};

/// A page is compared by this many of its first states.
const MAX_STATES: usize = 40;

pub fn is_same_page(knowledge: &Knowledge, then: StateId, now: StateId) -> bool {
    let Some((old, new)) = knowledge.page_of(then).zip(knowledge.page_of(now)) else { return false };
    let (old, new) = (&knowledge.pages[old], &knowledge.pages[new]);
    if old.id == new.id {
        return true;
    }
    let shares_activity = |id| knowledge.pages[id].location == old.location && !knowledge.pages[id].overlay;
    // Pages are numbered as they are found, so a later one may be this very page in a new release.
    let has_activity_alone = (1..new.id.0).map(PageId).filter(|id| shares_activity(*id)).eq([old.id]);
    let is_renamed_activity = has_activity_alone && shares_activity(new.id) && is_new(knowledge, new.id);
    let mut states = knowledge.states_of(old.id).iter().take(MAX_STATES).chain([&then]);
    is_renamed_activity || states.any(|state| look_alike(knowledge.screen(*state), knowledge.screen(now)))
}

/// Whether it was a case, and no exploration, that first came to the page.
fn is_new(knowledge: &Knowledge, page: PageId) -> bool {
    let first = knowledge.graph[page].arrivals.first();
    first.is_some_and(|step| knowledge.steps[*step].purpose == crate::model::Purpose::Case)
}

pub fn look_alike(old: &Screen, new: &Screen) -> bool {
    let is_like = |a: &str, b: &str| Phrase::new(a).likeness(&Phrase::new(b)) > 0.9;
    let same_tab = old.tab.is_empty() || new.tab.is_empty() || is_like(&old.tab, &new.tab);
    let labels = |screen| Vec::from_iter(content(screen).map(|it| mask_numbers(&it.label)).collect::<BTreeSet<_>>());
    let (old_labels, old_ids) = (labels(old), own_ids(old));
    old.overlay == new.overlay
        && ((!old.title.is_empty() && is_like(&old.title, &new.title) && same_tab)
            || (!old_labels.is_empty() && dice(&old_labels, &labels(new)) >= 0.5)
            || (old_ids.len() >= 2 && dice(&old_ids, &own_ids(new)) >= 0.7))
}

/// What is the page's own, without the bars that it shares with others.
fn content(screen: &Screen) -> impl Iterator<Item = &Widget> {
    let is_chrome = |it: &Widget| it.in_bar || it.fleeting || it.id == "button1" || cues::is_way_back(it);
    let is_content = move |it: &&Widget| !matches!(it.role, Role::Tab | Role::List) && !is_chrome(it);
    screen.widgets.iter().filter(is_content).filter(|it| !it.label.is_empty())
}

/// The ids that name one control each.
fn own_ids(screen: &Screen) -> Vec<&str> {
    let controls = content(screen).filter(|it| it.role.is_interactive());
    controls.filter(|it| has_own_id(screen, it)).map(|it| it.id.as_str()).collect()
}

pub fn has_own_id(screen: &Screen, widget: &Widget) -> bool {
    !widget.id.is_empty() && screen.widgets.iter().filter(|other| other.id == widget.id).count() == 1
}

/// Whether the page has shown several items, or is a menu or a dialog over one that has.
pub fn is_item_page(knowledge: &Knowledge, trail: &Trail, page: PageId) -> bool {
    let has_subjects = |page: PageId| {
        let mut subjects = knowledge.states_of(page).iter().filter_map(|state| trail.place_of(*state));
        let first = subjects.next();
        !knowledge.pages[page].overlay && subjects.any(|place| Some(place) != first)
    };
    let mut hosts = knowledge.graph[page].arrivals.iter().filter_map(|step| trail.mark(*step).from);
    has_subjects(page) || (knowledge.pages[page].overlay && hosts.any(|host| has_subjects(host.page)))
}
