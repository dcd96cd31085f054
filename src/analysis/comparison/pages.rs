//! What became of each page, and of each way between two.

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

    pub fn transitions(&self) -> Vec<Change> {
        let (knowledge, other, missing) = (self.own.knowledge, self.other.knowledge, &self.missing);
        let theirs: BTreeMap<(PageId, PageId), WidgetRef> =
            self.other.ways().map(|(step, at)| ((other.page_at(at.state), other.page_at(step.to)), at)).collect();
        let change = |(step, at): (&Step, WidgetRef)| {
            let (from, to) = (knowledge.page_at(at.state), knowledge.page_at(step.to));
            let name = format!(
                "{} on {} → {}",
                knowledge.describe(step),
                knowledge.place_name(at.state),
                knowledge.place_name(step.to)
            );
            let like_it =
                self.pages.get(&from).zip(self.pages.get(&to)).and_then(|(from, to)| theirs.get(&(*from, *to)));
            let proof = match self.counterpart(at, step.action.verb) {
                Counterpart::Missing if like_it.is_some() => {
                    let now = like_it?;
                    let reason = format!("it goes by \"{}\" now", other.label(*now));
                    return self.changed((from.to_string(), other.page_at(now.state).to_string()), name, reason);
                }
                Counterpart::Widget(found, steps) if steps.iter().any(|it| self.other.opens(it)) => {
                    let leads =
                        || steps.iter().filter(|it| self.other.opens(it)).map(|it| self.other.knowledge.page_at(it.to));
                    let own_steps = knowledge.graph[from].edges.get(&knowledge.move_of(step)?.1)?;
                    let mut expected =
                        own_steps.iter().filter_map(|it| self.pages.get(&knowledge.page_of(knowledge.steps[*it].to)?));
                    let is_same = expected.any(|page| leads().any(|it| it == *page))
                        || !(self.pages.contains_key(&to) || missing.contains_key(&to));
                    let now = &self.other.knowledge.pages[leads().next().filter(|_| !is_same)?].title;
                    let ids = (from.to_string(), self.other.knowledge.page_at(found.state).to_string());
                    return self.changed(ids, name, format!("it now leads to {now}"));
                }
                Counterpart::Widget(_, steps) if !steps.is_empty() => {
                    // It may have been refused for want of a value, unless it never needed one.
                    let always_opens = knowledge.graph[from]
                        .edges
                        .get(&knowledge.move_of(step)?.1)?
                        .iter()
                        .all(|it| self.own.opens(&knowledge.steps[*it]));
                    let stays = |it: &&Step| it.from == Some(it.to) || it.crash.is_some();
                    let opens = if self.is_from_old { "opens nothing now" } else { "opened nothing" };
                    (always_opens && steps.iter().all(stays)).then(|| format!("the press {opens}"))
                }
                Counterpart::Missing => Some(self.lacks(at)),
                _ => missing.get(&from).cloned(),
            };
            // One row of a list is as good as another.
            (proof.is_some() || like_it.is_none()).then(|| self.alone(from.to_string(), name, proof))
        };
        self.own.ways().filter_map(change).collect()
    }
}
