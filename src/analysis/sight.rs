//! Whether a widget that is not in view is gone, or only scrolled away.

use super::pagers;
use super::trail::Trail;
use crate::model::{Knowledge, StateId, WidgetRef};
use crate::screen::{Kind, Widget};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    At(usize),
    /// It would have shown.
    Absent,
    Above,
    Below,
    /// On another slide of its pager, or further along its sideways list.
    Aside,
}

/// Judges by the rows that stood around the widget when it was seen.
pub fn presence(knowledge: &Knowledge, trail: &Trail, seen: WidgetRef, now: StateId) -> Presence {
    let (then, screen) = (knowledge.screen(seen.state), knowledge.screen(now));
    let widget = &then.widgets[seen.widget];
    if let Some(index) = screen.position(&widget.key) {
        return Presence::At(index);
    }
    if let Some(pager) = then.pager_of(seen.widget) {
        match presence(knowledge, trail, WidgetRef { widget: pager, ..seen }, now) {
            Presence::At(_) => {}
            elsewhere => return elsewhere,
        }
    }
    if is_aside(knowledge, trail, seen, now) {
        return Presence::Aside;
    }
    let in_strip = then.pager_of(seen.widget).is_some_and(|pager| then.widgets[pager].kind == Kind::Strip);
    if !widget.in_list || in_strip || screen.main_list().is_none() {
        return Presence::Absent;
    }
    // A label that repeats down the list marks no one spot.
    let is_landmark =
        |row: &&Widget| row.in_list && !row.key.contains('~') && then.position(&format!("{}~2", row.key)).is_none();
    let any_in_view =
        |rows: &[Widget]| rows.iter().filter(|row| screen.position(&row.key).is_some()).any(|row| is_landmark(&row));
    let (before, after) = (any_in_view(&then.widgets[..seen.widget]), any_in_view(&then.widgets[seen.widget + 1..]));
    let (top, end) = (trail.at_top(now), trail.at_end(now));
    match (before, after) {
        (true, false) if !end => Presence::Below,
        (false, true) if !top => Presence::Above,
        (false, false) if !top && (end || trail.at_top(seen.state) || seen_first(knowledge, seen, now)) => {
            Presence::Above
        }
        (false, false) if !end && !trail.at_top(seen.state) => Presence::Below,
        _ => Presence::Absent,
    }
}

/// A slide that scrolls by itself cannot be told from another while its top is out of view.
pub fn is_aside(knowledge: &Knowledge, trail: &Trail, seen: WidgetRef, now: StateId) -> bool {
    let (then, screen) = (knowledge.screen(seen.state), knowledge.screen(now));
    let is_scrolled = |state: StateId| {
        let screen = knowledge.screen(state);
        !trail.at_top(state) && screen.main_list().is_some_and(|list| screen.widgets[list].slides)
    };
    pagers::is_turned_away(then, seen.widget, screen) && !is_scrolled(seen.state) && !is_scrolled(now)
}

/// Whether the widget was met before the rows now in view, which on a list read from the top means above them.
fn seen_first(knowledge: &Knowledge, seen: WidgetRef, now: StateId) -> bool {
    let Some(page) = knowledge.page_of(now) else { return false };
    let order = |widget: &Widget| knowledge.graph[page].candidates.get(&widget.key).map(|candidate| candidate.order);
    let last_in_view = knowledge.screen(now).widgets.iter().filter(|row| row.in_list).filter_map(order).max();
    order(knowledge.widget(seen)).zip(last_in_view).is_some_and(|(wanted, last)| wanted < last)
}
