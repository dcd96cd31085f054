//! What became of each way between two pages.

use std::collections::BTreeMap;

use super::Change;
use super::bridge::{Bridge, Counterpart};
use crate::model::*;

impl Bridge<'_, '_> {
    pub fn transitions(&self) -> Vec<Change> {
        let (own, other) = (self.own.knowledge, self.other.knowledge);
        let theirs: BTreeMap<(PageId, PageId), WidgetRef> =
            self.other.ways().map(|(step, at)| ((other.page_at(at.state), other.page_at(step.to)), at)).collect();
        let change = |(step, at): (&Step, WidgetRef)| {
            let ends = self.pages.get(&own.page_at(at.state)).zip(self.pages.get(&own.page_at(step.to)));
            self.transition(step, at, ends.and_then(|(from, to)| theirs.get(&(*from, *to))).copied())
        };
        self.own.ways().filter_map(change).collect()
    }

    /// `like_it` is the widget that joins the same two pages in the other session.
    fn transition(&self, step: &Step, at: WidgetRef, like_it: Option<WidgetRef>) -> Option<Change> {
        let (own, other) = (self.own.knowledge, self.other.knowledge);
        let from = own.page_at(at.state);
        let name = format!("{} on {} → {}", own.describe(step), own.place_name(at.state), own.place_name(step.to));
        let ids = |now: WidgetRef| (from.to_string(), other.page_at(now.state).to_string());
        let proof = match (self.counterpart(at, step.action.verb), like_it) {
            (Counterpart::Missing, Some(now)) => {
                return self.changed(ids(now), name, format!("it goes by \"{}\" now", other.label(now)));
            }
            (Counterpart::Missing, None) => Some(self.lacks(at)),
            (Counterpart::Widget(now, theirs), _) if theirs.iter().any(|it| self.other.opens(it)) => {
                let page = self.other_destination(step, &theirs)?;
                return self.changed(ids(now), name, format!("it now leads to {}", other.pages[page].title));
            }
            (Counterpart::Widget(_, theirs), _) if !theirs.is_empty() => self.dead_press(step, &theirs),
            _ => self.missing.get(&from).cloned(),
        };
        // One row of a list is as good as another.
        (proof.is_some() || like_it.is_none()).then(|| self.alone(from.to_string(), name, proof))
    }

    /// Each time that this session made the step's move.
    fn repeats(&self, step: &Step) -> impl Iterator<Item = &Step> {
        let own = self.own.knowledge;
        let steps = own.move_of(step).and_then(|(page, action)| own.graph[page].edges.get(&action));
        steps.into_iter().flatten().map(|id| &own.steps[*id])
    }

    /// Where the other session's presses led, if that is surely not where ours did.
    fn other_destination(&self, step: &Step, theirs: &[&Step]) -> Option<PageId> {
        let (own, other) = (self.own.knowledge, self.other.knowledge);
        let opened = Vec::from_iter(theirs.iter().filter(|it| self.other.opens(it)).map(|it| other.page_at(it.to)));
        let mut expected = self.repeats(step).filter_map(|it| self.pages.get(&own.page_of(it.to)?));
        let to = own.page_at(step.to);
        let is_judged = self.pages.contains_key(&to) || self.missing.contains_key(&to);
        opened.first().copied().filter(|_| is_judged && !expected.any(|page| opened.contains(page)))
    }

    /// A press that opens nothing may have been refused for want of a value, unless it never needed one.
    fn dead_press(&self, step: &Step, theirs: &[&Step]) -> Option<String> {
        let always_opens = self.repeats(step).all(|it| self.own.opens(it));
        let stays = |it: &&Step| it.from == Some(it.to) || it.crash.is_some();
        let opens = if self.is_from_old { "opens nothing now" } else { "opened nothing" };
        (always_opens && theirs.iter().all(stays)).then(|| format!("the press {opens}"))
    }
}
