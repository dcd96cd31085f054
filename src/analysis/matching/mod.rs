//! Gives what a session knows names that hold in another, and finds what such a name means in this one.
//!
//! Every match has a score from 0 to 1. A name that fits two things about equally well matches neither.

pub mod outcomes;
mod pages;
pub mod phrase;
pub mod places;
pub mod widgets;

use std::collections::BTreeMap;

use self::pages::{Profile, Wanted};
use self::phrase::{EXACT, Phrase, likest};
use crate::model::*;
use crate::screen::Widget;
use crate::screen::text::mask_numbers;

/// The least scores of a match. A label is looked for on one page only, so less likeness will do.
const PAGE: f64 = 0.7;
const LABEL: f64 = 0.55;

/// What a name means. Several are one thing to a tester, as the Subscribe buttons of two channels are.
pub type Found<T> = Vec<(T, f64)>;

pub struct Matcher<'k> {
    pub knowledge: &'k Knowledge,
    profiles: Vec<Profile<'k>>,
}

impl<'k> Matcher<'k> {
    pub fn new(knowledge: &'k Knowledge) -> Self {
        let mut states: BTreeMap<PageId, Vec<StateId>> = BTreeMap::new();
        for state in knowledge.states.iter().filter(|state| state.page.is_some()) {
            states.entry(origin(knowledge, state.id)).or_default().push(state.id);
        }
        Self {
            knowledge,
            profiles: states.iter().map(|(page, states)| Profile::new(knowledge, *page, states)).collect(),
        }
    }

    fn profile(&self, page: PageId) -> Option<&Profile<'k>> {
        self.profiles.binary_search_by_key(&page, |profile| profile.page).ok().map(|index| &self.profiles[index])
    }

    /// None for a page that the tester made, which no other session has.
    pub fn page_name(&self, page: PageId) -> Option<PageName> {
        Some(self.profile(page)?.name(&self.profiles))
    }

    /// The name of the page that a state was found on. Merging and renaming leave it as it is.
    pub fn place_name(&self, state: StateId) -> PageName {
        self.page_name(origin(self.knowledge, state)).unwrap_or_default()
    }

    pub fn page(&self, name: &PageName) -> Option<(PageId, f64)> {
        let wanted = Wanted::new(name);
        likest(self.profiles.iter().map(|profile| (profile.page, profile.likeness(&wanted))), PAGE)
    }

    /// Whether the name fits the state's page, however many others it fits.
    pub fn may_be_on(&self, name: &PageName, state: StateId) -> bool {
        let pages = [Some(origin(self.knowledge, state)), self.knowledge.page_of(state)];
        let wanted = Wanted::new(name);
        pages
            .into_iter()
            .flatten()
            .filter_map(|page| self.profile(page))
            .any(|profile| profile.likeness(&wanted) >= PAGE)
    }

    /// A state that was moved to the page counts for a little less than one that was found on it.
    fn share_of(&self, page: PageId, state: StateId) -> f64 {
        match origin(self.knowledge, state) == page {
            true => EXACT,
            false if self.knowledge.page_of(state) == Some(page) => 0.95,
            false => 0.0,
        }
    }

    /// With a section, even an empty one, two that have the same label in different sections are different things.
    pub fn mses(&self, page: &PageName, label: &str, section: Option<&str>, kind: Option<MseKind>) -> Found<MseId> {
        let Some((page, on_page)) = self.page(page) else { return Vec::new() };
        let mut twins: BTreeMap<(&str, &str), Vec<&Mse>> = BTreeMap::new();
        for mse in self.knowledge.mses.iter().filter(|mse| self.share_of(page, mse.at.state) > 0.0) {
            let own_section = section.map_or("", |_| &self.knowledge.widget(mse.at).context);
            if kind.is_none_or(|kind| kind == mse.kind) {
                twins.entry((&mse.label, own_section)).or_default().push(mse);
            }
        }
        let (label, section) = (Phrase::new(label), section.filter(|it| !it.is_empty()).map(Phrase::new));
        let scored = twins.into_iter().map(|((own_label, own_section), mses)| {
            let in_section = section.as_ref().map_or(EXACT, |section| section.likeness(&Phrase::new(own_section)));
            (mses, label.likeness(&Phrase::new(own_label)) * in_section)
        });
        let (mses, score) = likest(scored, LABEL).unwrap_or_default();
        mses.into_iter().map(|mse| (mse.id, on_page * score * self.share_of(page, mse.at.state))).collect()
    }

    /// The widgets in a state whose labels are the likest. Here, two that fit equally well are both meant.
    pub fn widgets(&self, state: StateId, label: &str, fits: impl Fn(&Widget) -> bool) -> Found<WidgetRef> {
        let (label, widgets) = (Phrase::new(label), &self.knowledge.screen(state).widgets);
        let fitting =
            (0..widgets.len()).filter(|index| fits(&widgets[*index])).map(|widget| WidgetRef { state, widget });
        let mut found: Found<_> =
            fitting.map(|at| (at, label.likeness(&Phrase::new(self.knowledge.label(at))))).collect();
        let best = found.iter().map(|(_, score)| *score).fold(LABEL, f64::max);
        found.retain(|(_, score)| *score >= best);
        found
    }

    /// Like a dependency's key, this leaves out the values and the widget: on shows what off hides.
    pub fn dependencies(&self, causes: &[CauseName], page: &PageName) -> Found<DependencyId> {
        let Some((page, on_page)) = self.page(page) else { return Vec::new() };
        let causes: Vec<Found<MseId>> = causes.iter().map(|it| self.mses(&it.page, &it.label, None, None)).collect();
        let score = |dependency: &Dependency| {
            let is_cause = |mse: MseId| dependency.causes.iter().any(|cause| cause.mse == mse);
            let is_named = |cause: &Setting| causes.iter().flatten().any(|(mse, _)| *mse == cause.mse);
            let each = causes.iter().map(|found| found.iter().find(|(mse, _)| is_cause(*mse)).map_or(0.0, |it| it.1));
            let same_causes = dependency.causes.len() == causes.len() && dependency.causes.iter().all(is_named);
            if same_causes {
                each.product::<f64>() * on_page * self.share_of(page, dependency.effect.state)
            } else {
                0.0
            }
        };
        self.knowledge.dependencies.iter().map(|it| (it.id, score(it))).filter(|(_, score)| *score > 0.0).collect()
    }

    /// Line numbers do not count, since they move with every build.
    pub fn crash(&self, exception: &str, frames: &[String]) -> Option<(CrashId, f64)> {
        let is_it = |crash: &&Crash| {
            let mut pairs = frames.iter().zip(&crash.stack);
            crash.exception == exception
                && frames.len() <= crash.stack.len()
                && pairs.all(|(wanted, own)| mask_numbers(wanted.trim()) == mask_numbers(own))
        };
        let score = if frames.is_empty() { 0.9 } else { EXACT };
        likest(self.knowledge.crashes.iter().filter(is_it).map(|crash| (crash.id, score)), 0.0)
    }
}

/// The page that a state was found on.
fn origin(knowledge: &Knowledge, state: StateId) -> PageId {
    knowledge.vetted.found_pages.get(&state).copied().unwrap_or_else(|| knowledge.page_at(state))
}
