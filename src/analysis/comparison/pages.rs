//! What became of each page.

use std::collections::{BTreeMap, BTreeSet};

use super::Change;
use super::bridge::{Bridge, Counterpart, Side};
use crate::analysis::matching::places::is_item_page;
use crate::model::*;
use crate::screen::{Role, Verb};

impl<'k> Bridge<'_, 'k> {
    /// For each page that the other session lacks, how it is known to be missing there: every way to it is.
    pub fn missing_pages(&self) -> BTreeMap<PageId, String> {
        let knowledge = self.own.knowledge;
        let mut ways: BTreeMap<PageId, Vec<(&Step, WidgetRef)>> = BTreeMap::new();
        self.own.ways().for_each(|(step, at)| ways.entry(knowledge.page_at(step.to)).or_default().push((step, at)));
        let mut missing: BTreeMap<PageId, String> = BTreeMap::new();
        // A page is found after the one that opens it.
        for (page, ways) in ways.into_iter().filter(|(page, _)| !self.pages.contains_key(page)) {
            let shut = |(step, at): &(&Step, WidgetRef)| match self.counterpart(*at, step.action.verb) {
                _ if missing.contains_key(&knowledge.page_at(at.state)) => {
                    Some(format!("it opens from {}", knowledge.place_name(at.state)))
                }
                Counterpart::Missing => Some(self.lacks(*at)),
                _ => None,
            };
            let from_before = ways.iter().filter(|(_, at)| {
                knowledge.page_at(at.state) < page || self.pages.contains_key(&knowledge.page_at(at.state))
            });
            let reasons: Option<Vec<String>> = from_before.map(shut).collect();
            missing.extend(reasons.and_then(|reasons| reasons.into_iter().next()).map(|reason| (page, reason)));
        }
        missing
    }

    pub fn pages(&self) -> Vec<Change> {
        let knowledge = self.own.knowledge;
        let change = |page: &Page| {
            let Some(other) = self.pages.get(&page.id) else {
                return Some(self.alone(page.id.to_string(), page.title.clone(), self.missing.get(&page.id).cloned()));
            };
            let reasons =
                [self.retitled(page.id, *other)].into_iter().flatten().chain(self.controls_changed(page.id, *other));
            let reason = Some(Vec::from_iter(reasons).join("; ")).filter(|it| !it.is_empty())?;
            self.changed((page.id.to_string(), other.to_string()), page.title.clone(), reason)
        };
        knowledge.live_pages().filter_map(change).collect()
    }

    /// An item's page has a heading for each item, and is no other page for that.
    fn retitled(&self, page: PageId, other: PageId) -> Option<String> {
        let only_heading = |side: &Side<'k>, page| {
            let headings: BTreeSet<&str> =
                side.knowledge.states_of(page).iter().map(|it| side.knowledge.screen(*it).title.as_str()).collect();
            let is_items = is_item_page(side.knowledge, &side.insight.trail, page);
            headings.first().copied().filter(|_| headings.len() == 1 && !is_items)
        };
        let (was, now) = only_heading(self.own, page).zip(only_heading(self.other, other))?;
        (was != now).then(|| format!("its heading is now \"{now}\""))
    }

    fn controls_changed(&self, page: PageId, other: PageId) -> Vec<String> {
        let back = Bridge {
            own: self.other,
            other: self.own,
            is_from_old: !self.is_from_old,
            pages: [(other, page)].into(),
            missing: BTreeMap::new(),
        };
        let fixed =
            |side: &Side<'k>, page| {
                let controls = side.knowledge.graph[page].candidates.values().map(|it| it.first);
                Vec::from_iter(controls.filter(|at| {
                    side.knowledge.widget(*at).role != Role::List && !side.knowledge.label(*at).is_empty()
                }))
            };
        let ours = fixed(self.own, page).into_iter().filter_map(|at| {
            let was = self.own.knowledge.label(at);
            match self.counterpart(at, Verb::Tap) {
                Counterpart::Missing => Some(format!("lost \"{was}\"")),
                Counterpart::Widget(found, _)
                    if self.own.knowledge.widget(at).key != self.other.knowledge.widget(found).key =>
                {
                    let now = self.other.knowledge.label(found);
                    (was != now && self.own.is_always_there(at)).then(|| format!("\"{was}\" is now \"{now}\""))
                }
                _ => None,
            }
        });
        let theirs = fixed(self.other, other)
            .into_iter()
            .filter(|at| matches!(back.counterpart(*at, Verb::Tap), Counterpart::Missing));
        ours.chain(theirs.map(|at| format!("gained \"{}\"", self.other.knowledge.label(at)))).collect()
    }
}
