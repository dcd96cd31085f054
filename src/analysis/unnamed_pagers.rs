//! Compose and Flutter dump a pager as they do any list. It is known once a swipe has replaced what it shows.

use std::collections::BTreeSet;

use super::cluster::Arrival;
use crate::model::{Knowledge, Step};
use crate::screen::{Kind, Role, Screen, Widget};

/// A location, a heading, and a list's key and bounds.
type Spot = (String, String, String, [i32; 4]);

#[derive(Default)]
pub struct UnnamedPagers(BTreeSet<Spot>);

fn spot(location: &str, screen: &Screen, list: &Widget) -> Spot {
    (location.to_owned(), screen.title.clone(), list.key.clone(), list.bounds.into())
}

/// Rows of one kind make a list, and tabs make pages.
fn may_be_pager(screen: &Screen, list: &Widget) -> bool {
    let has_rows = screen.widgets.iter().any(|it| it.in_list && it.group.is_some() && it.role == Role::Button);
    list.role == Role::List && list.kind == Kind::Plain && screen.tab.is_empty() && !has_rows
}

fn first_text<'s>(screen: &'s Screen, list: &Widget) -> Option<&'s str> {
    let inside = screen.with_role(Role::Text).find(|it| it.in_list && list.bounds.contains(it.bounds.centre()));
    inside.map(|text| text.label.as_str())
}

impl UnnamedPagers {
    pub fn add(&mut self, knowledge: &Knowledge, step: &Step) {
        let swiped = knowledge.target_of(step).map(|at| knowledge.widget(at)).filter(|it| it.kind == Kind::Plain);
        let state = &knowledge.states[step.to];
        let now = swiped.filter(|_| step.action.verb.is_sideways()).and_then(|list| state.screen.widget(&list.key));
        self.0.extend(now.filter(|it| it.kind == Kind::Pager).map(|it| spot(&state.location, &state.screen, it)));
    }

    pub fn mark(&self, knowledge: &Knowledge, location: &str, screen: &mut Screen, arrival: Option<Arrival>) {
        let swipe = arrival.filter(|it| it.action.verb.is_sideways());
        let swiped = swipe.and_then(|it| Some((knowledge.screen(it.from), it.widget(knowledge)?)));
        let was_turned = |list: &Widget| {
            swiped.is_some_and(|(before, old)| {
                let texts = first_text(before, old).zip(first_text(screen, list));
                (&old.key, old.bounds) == (&list.key, list.bounds)
                    && may_be_pager(before, old)
                    && texts.is_some_and(|(old, new)| old != new)
            })
        };
        let is_known = |list: &Widget| !self.0.is_empty() && self.0.contains(&spot(location, screen, list));
        let is_pager = |list: &Widget| list.role == Role::List && (was_turned(list) || is_known(list));
        if let Some(list) = screen.widgets.iter().position(|list| is_pager(list) && may_be_pager(screen, list)) {
            screen.make_pager(list);
        }
    }
}
