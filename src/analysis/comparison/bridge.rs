//! Finds the pages and widgets of one session in the other.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Change, Fate};
use crate::analysis::matching::Matcher;
use crate::analysis::matching::phrase::likest;
use crate::analysis::matching::places::is_item_page;
use crate::analysis::sight::{Presence, presence};
use crate::analysis::trail::Place;
use crate::analysis::{Insight, cues};
use crate::model::*;
use crate::screen::selector::{dice, resolve};
use crate::screen::{Role, Verb};

/// A page is judged by this many of its states.
const MAX_STATES: usize = 60;
const SAME_CONTENT: f64 = 0.6;

pub struct Side<'k> {
    pub knowledge: &'k Knowledge,
    pub matcher: Matcher<'k>,
    pub insight: Insight,
    /// What each page says on its first screen, apart from its heading.
    labels: BTreeMap<PageId, Vec<&'k str>>,
    /// The headings of the pages that show one item of many, and the texts that were typed.
    items: BTreeSet<&'k str>,
}

impl<'k> Side<'k> {
    pub fn of(knowledge: &'k Knowledge) -> Self {
        let insight = Insight::of(knowledge);
        let labels = |page: &Page| {
            let screen = knowledge.screen(*knowledge.states_of(page.id).first()?);
            let own = screen.widgets.iter().filter(|it| !it.in_bar && it.role != Role::Tab && !cues::is_way_back(it));
            Some((
                page.id,
                own.map(|it| it.label.as_str()).filter(|it| !it.is_empty() && *it != screen.title).take(40).collect(),
            ))
        };
        let item_pages = knowledge.live_pages().filter(|page| is_item_page(knowledge, &insight.trail, page.id));
        let items = item_pages
            .flat_map(|page| knowledge.states_of(page.id))
            .map(|it| knowledge.screen(*it).title.as_str())
            .chain(knowledge.steps.iter().filter_map(|step| step.action.text.as_deref()))
            .collect();
        Self {
            knowledge,
            matcher: Matcher::new(knowledge),
            labels: knowledge.live_pages().filter_map(labels).collect(),
            items,
            insight,
        }
    }

    /// Content comes and goes in any build.
    pub fn is_item(&self, at: WidgetRef) -> bool {
        self.items.contains(self.knowledge.label(at))
    }

    fn likeness(&self, page: PageId, other: &Self, theirs: PageId) -> f64 {
        let is_same_kind = self.knowledge.pages[page].overlay == other.knowledge.pages[theirs].overlay;
        self.labels
            .get(&page)
            .zip(other.labels.get(&theirs))
            .filter(|_| is_same_kind)
            .map_or(0.0, |(ours, theirs)| dice(ours, theirs))
    }

    /// The first press of each widget that opened another page.
    pub fn ways(&self) -> impl Iterator<Item = (&'k Step, WidgetRef)> {
        let knowledge = self.knowledge;
        let edges = knowledge.live_pages().flat_map(|page| &knowledge.graph[page.id].edges);
        let presses = edges.filter(|(action, _)| matches!(action.verb, Verb::Tap | Verb::LongPress));
        presses.filter_map(move |(_, steps)| {
            let step = steps.iter().map(|step| &knowledge.steps[*step]).find(|step| self.opens(step))?;
            Some((step, knowledge.target_of(step)?)).filter(|(_, at)| !cues::is_way_back(knowledge.widget(*at)))
        })
    }

    pub fn opens(&self, step: &Step) -> bool {
        let (mark, page) = (self.insight.trail.mark(step.id), |place: Option<Place>| place.map(|it| it.page));
        mark.to.is_some() && page(mark.from) != page(mark.to) && !mark.returned && step.crash.is_none()
    }

    /// Whether every visit to its page showed it. What comes and goes may only be waiting for a value.
    pub fn is_always_there(&self, at: WidgetRef) -> bool {
        let states = self.knowledge.states_of(self.knowledge.page_at(at.state));
        states
            .iter()
            .take(MAX_STATES)
            .all(|state| presence(self.knowledge, &self.insight.trail, at, *state) != Presence::Absent)
    }

    /// Whether the page was seen from its top to its end.
    pub fn has_seen_whole(&self, page: PageId) -> bool {
        let states = self.knowledge.states_of(page);
        states
            .iter()
            .any(|state| self.knowledge.screen(*state).main_list().is_none() || self.insight.trail.at_end(*state))
    }
}

/// What the other session has in a widget's place.
pub enum Counterpart<'k> {
    /// With the steps that used it in that way.
    Widget(WidgetRef, Vec<&'k Step>),
    Missing,
    Unseen,
}

/// Looks for the things of one session in the other.
pub struct Bridge<'a, 'k> {
    pub own: &'a Side<'k>,
    pub other: &'a Side<'k>,
    pub is_from_old: bool,
    pub pages: BTreeMap<PageId, PageId>,
    /// The pages that the other session is known to lack, each with how that is known.
    pub missing: BTreeMap<PageId, String>,
}

impl<'a, 'k> Bridge<'a, 'k> {
    pub fn new(own: &'a Side<'k>, other: &'a Side<'k>, is_from_old: bool) -> Self {
        let named = |page: &Page| {
            // Pages with no heading may share a key.
            let namesakes = other.knowledge.live_pages().filter(|it| it.key == page.key);
            let rank =
                |it: &PageId| ((own.likeness(page.id, other, *it) * 100.0) as u32, Reverse(it.0.abs_diff(page.id.0)));
            let same_key = namesakes.map(|it| it.id).max_by_key(rank);
            let like = || Some(other.matcher.page(&own.matcher.page_name(page.id)?)?.0);
            let twin = other.knowledge.successor(same_key.or_else(like)?)?;
            // A menu is named after the item that it was first opened on.
            (!page.overlay || own.likeness(page.id, other, twin) > 0.0).then_some((page.id, twin))
        };
        let mut bridge = Self {
            own,
            other,
            is_from_old,
            pages: own.knowledge.live_pages().filter_map(named).collect(),
            missing: BTreeMap::new(),
        };
        // A page under a new heading is known by what it says or by the way to it, and by having no match of its own.
        let taken: BTreeSet<PageId> = bridge.pages.values().copied().collect();
        for page in own.labels.keys().filter(|page| !own.labels[page].is_empty()) {
            let free = other.labels.keys().filter(|it| !bridge.pages.contains_key(page) && !taken.contains(it));
            let likest = likest(free.map(|theirs| (*theirs, own.likeness(*page, other, *theirs))), SAME_CONTENT);
            bridge.pages.extend(likest.map(|(theirs, _)| (*page, theirs)));
        }
        for (step, at) in own.ways() {
            let Counterpart::Widget(_, steps) = bridge.counterpart(at, step.action.verb) else { continue };
            let mut there = steps.iter().filter(|it| other.opens(it)).map(|it| other.knowledge.page_at(it.to));
            if let Some(there) = there.next_back().filter(|page| !taken.contains(page)) {
                bridge.pages.entry(own.knowledge.page_at(step.to)).or_insert(there);
            }
        }
        bridge.missing = bridge.missing_pages();
        bridge
    }

    pub fn counterpart(&self, at: WidgetRef, verb: Verb) -> Counterpart<'k> {
        let (knowledge, widget) = (self.other.knowledge, self.own.knowledge.widget(at));
        let Some(page) = self.own.knowledge.page_of(at.state).and_then(|page| self.pages.get(&page)) else {
            return Counterpart::Unseen;
        };
        let mut states = knowledge.states_of(*page).iter().take(MAX_STATES);
        let like = || {
            states
                .find_map(|state| Some(WidgetRef { state: *state, widget: resolve(widget, knowledge.screen(*state))? }))
        };
        match knowledge.graph[*page].candidates.get(&widget.key).map(|it| it.first).or_else(like) {
            Some(found) => {
                let steps = knowledge.graph[*page].edges.get(&Move::new(verb, &knowledge.widget(found).key));
                Counterpart::Widget(found, steps.into_iter().flatten().map(|step| &knowledge.steps[*step]).collect())
            }
            None if self.own.is_always_there(at) && !self.own.is_item(at) && self.other.has_seen_whole(*page) => {
                Counterpart::Missing
            }
            None => Counterpart::Unseen,
        }
    }

    /// Something that only this session has.
    pub fn alone(&self, id: String, name: String, proof: Option<String>) -> Change {
        let change = match (self.is_from_old, proof.is_some()) {
            (true, true) => Fate::Gone,
            (true, false) => Fate::NotReached,
            (false, true) => Fate::New,
            (false, false) => Fate::FirstReached,
        };
        let (old, new) = if self.is_from_old { (Some(id), None) } else { (None, Some(id)) };
        Change { change, name, old, new, reason: proof.unwrap_or_default() }
    }

    /// Both directions find it, so only one tells it.
    pub fn changed(&self, (old, new): (String, String), name: String, reason: String) -> Option<Change> {
        self.is_from_old.then_some(Change { change: Fate::Changed, name, old: Some(old), new: Some(new), reason })
    }

    pub fn lacks(&self, at: WidgetRef) -> String {
        let (knowledge, has) = (self.own.knowledge, if self.is_from_old { "no longer has" } else { "did not have" });
        format!("{} {has} \"{}\"", knowledge.place_name(at.state), knowledge.label(at))
    }
}
