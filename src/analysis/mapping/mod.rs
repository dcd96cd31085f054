//! Maps cases in plain language onto the page graph, with no model.

mod conventions;
mod steps;

pub use conventions::Conventions;
pub use steps::{case_step, selector};

use super::Insight;
use super::routes::{Router, Way};
use crate::model::{CaseStep, Gap, Knowledge, Mapping, PageId, Part, Script, WidgetRef};
use crate::screen::Screen;
use crate::screen::selector::dice;
use crate::screen::text::words;

/// The graph, indexed once for any number of cases.
pub struct Mapper<'a> {
    knowledge: &'a Knowledge,
    insight: &'a Insight,
}

impl<'a> Mapper<'a> {
    pub fn new(knowledge: &'a Knowledge, insight: &'a Insight, _conventions: &Conventions) -> Self {
        Self { knowledge, insight }
    }

    pub fn map(&self, script: &Script) -> Mapping {
        let (knowledge, wanted) = (self.knowledge, words(&script.text));
        let seen = knowledge.live_pages().flat_map(|page| knowledge.graph[page.id].candidates.values());
        let scored = seen.map(|it| (dice(&wanted, &words(knowledge.label(it.first))), it.first));
        let best = scored.filter(|(score, _)| *score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0));
        let mut mapping = Mapping { source: Mapping::OFFLINE.into(), ..Mapping::default() };
        match best.and_then(|(_, at)| Some((self.way(None, at)?, at))) {
            Some((way, at)) => {
                mapping.steps = way;
                mapping.steps.push(CaseStep::new(crate::model::Gesture::Tap, Part::Goal, selector(knowledge, at)));
            }
            None => mapping.gaps.push(Gap { clause: script.text.clone(), ..Gap::default() }),
        }
        mapping
    }

    /// The `Way` steps from a page, or else from the app's first screen, to where a widget can be used.
    pub fn way(&self, _from: Option<PageId>, to: WidgetRef) -> Option<Vec<CaseStep>> {
        let (knowledge, trail) = (self.knowledge, &self.insight.trail);
        let mut search = Router { knowledge, trail, toll: &|_, _| Some(0) }.starting_afresh();
        let (goal, _) = search.find(|(place, _)| Some(place.page) == knowledge.page_of(to.state))?;
        let steps = search.route(goal).into_iter().filter_map(|hop| match hop.way {
            Way::Repeat(step) => case_step(knowledge, &knowledge.steps[step], Part::Way),
            _ => None,
        });
        Some(steps.collect())
    }

    /// How well each widget of a screen answers a clause, from 0 to 1, as (index, score) with the best first.
    pub fn rank(&self, clause: &str, screen: &Screen) -> Vec<(usize, f64)> {
        let scores = screen.widgets.iter().map(|widget| dice(&words(clause), &words(&widget.label))).enumerate();
        let mut scores: Vec<_> = scores.filter(|(_, score)| *score > 0.0).collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        scores
    }
}
