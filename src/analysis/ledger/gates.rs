//! The effects that stand between the app's first page and each place.

use std::collections::HashMap;

use super::{Inquiry, Ledger, Sign};
use crate::analysis::routes::{EVENT, Hop, Router, Way};
use crate::analysis::trail::Place;
use crate::analysis::{Insight, sliders};
use crate::model::{Dependency, Knowledge, Move, MseId, MseKind, PageId, Setting};

/// The most gates, one behind another, that are traced back.
const MAX_CHAIN: usize = 32;

/// What must be open on the way to each place and widget, as indices of inquiries.
pub struct Gates<'a> {
    pub(super) knowledge: &'a Knowledge,
    insight: &'a Insight,
    pub(super) ledger: &'a Ledger,
    of_widget: HashMap<(PageId, &'a str), Vec<usize>>,
    of_place: HashMap<Place, Vec<usize>>,
    routes: HashMap<Place, Vec<Hop>>,
}

impl<'a> Gates<'a> {
    pub fn new(knowledge: &'a Knowledge, insight: &'a Insight, ledger: &'a Ledger) -> Self {
        let mut of_widget: HashMap<(PageId, &str), Vec<usize>> = HashMap::new();
        for (index, inquiry) in ledger.inquiries.iter().enumerate() {
            let site = &inquiry.effect.site;
            let gating = inquiry.effect.signs.iter().filter_map(|(sign, _)| match (sign, &site.action) {
                (Sign::Widget(key), _) => Some(key.as_str()),
                (Sign::Works, Some(action)) => Some(action.key.as_str()),
                // Of the pages that a press leads to, the one to call open is the one that needs a change.
                (Sign::Leads(Some(_)), Some(action)) if needs_change(inquiry) => Some(action.key.as_str()),
                _ => None,
            });
            gating
                .filter(|_| !inquiry.own && inquiry.doubt < 0.9)
                .for_each(|key| of_widget.entry((site.place.page, key)).or_default().push(index));
        }
        // Any way with no gate is best. Of gated ones the oldest is, since a later gate may need what lies behind it.
        let toll = |place: Place, action: &Move| {
            let first_use = || {
                knowledge.graph[place.page]
                    .edges
                    .get(action)
                    .and_then(|steps| steps.first())
                    .map_or(0, |step| step.0.min(100_000))
            };
            Some(if of_widget.contains_key(&(place.page, action.key.as_str())) { 20 * EVENT + first_use() } else { 0 })
        };
        let mut search = Router { knowledge, trail: &insight.trail, toll: &toll }.starting_afresh();
        let (mut of_place, mut routes) = (HashMap::new(), HashMap::new());
        while let Some((place, _)) = search.next() {
            let route = search.route(place);
            let gates = route.windows(2).filter_map(|pair| {
                let Way::Repeat(step) = pair[1].way else { return None };
                let (_, action) = knowledge.move_of(&knowledge.steps[step])?;
                of_widget.get(&(pair[0].to.page, action.key.as_str())).cloned()
            });
            of_place.insert(place, gates.flatten().collect());
            routes.insert(place, route);
        }
        Self { knowledge, insight, ledger, of_widget, of_place, routes }
    }

    /// The way from a restart that passes the fewest gates.
    pub fn route(&self, place: Place) -> Option<&[Hop]> {
        self.routes.get(&place).map(Vec::as_slice)
    }

    /// The other values that open the way to a dependency's causes and to its page.
    pub fn keys_to_dependency(&self, dependency: &Dependency) -> Vec<(MseId, usize)> {
        let before = |it: &Setting| Some(self.before_setting(it.mse, self.knowledge.mses[it.mse].value(&it.value)?)?.1);
        let before_page =
            self.insight.trail.place_of(dependency.effect.state).and_then(|place| self.before(place, None));
        let mut keys = self.keys_to(dependency.causes.iter().filter_map(before).chain(before_page).flatten().collect());
        keys.retain(|(mse, _)| dependency.causes.iter().all(|cause| cause.mse != *mse));
        keys
    }

    /// None when no way there is known.
    pub fn before(&self, place: Place, key: Option<&str>) -> Option<Vec<usize>> {
        let own = key.and_then(|key| self.of_widget.get(&(place.page, key))).into_iter().flatten();
        Some(self.of_place.get(&place)?.iter().chain(own).copied().collect())
    }

    /// Where a value is set, and the gates before that.
    pub fn before_setting(&self, mse: MseId, value: usize) -> Option<(Place, Vec<usize>)> {
        let mse = &self.knowledge.mses[mse];
        let setter =
            mse.values.get(value).filter(|it| mse.kind != MseKind::Slider || sliders::can_be_set(it))?.setter?;
        let place = self.insight.trail.place_of_use(self.knowledge, mse, setter)?;
        Some((place, self.before(place, Some(&self.knowledge.widget(setter).key))?))
    }

    /// The changed values that most likely open these gates and the gates before those, in the order to set them.
    pub fn keys_to(&self, mut gates: Vec<usize>) -> Vec<(MseId, usize)> {
        let mut keys = Vec::new();
        while let Some(gate) = gates.pop().filter(|_| keys.len() < MAX_CHAIN) {
            let inquiry = &self.ledger.inquiries[gate];
            for index in inquiry.explanations.iter().take(1).filter(|it| it.weight > 0.5).flat_map(|it| &it.variables) {
                let key = (self.ledger.variables[*index], inquiry.allowed[*index].trailing_zeros() as usize);
                if let Some((_, before)) = self.before_setting(key.0, key.1).filter(|_| !keys.contains(&key)) {
                    keys.push(key);
                    gates.extend(before);
                }
            }
        }
        keys.reverse();
        keys
    }
}

fn needs_change(inquiry: &Inquiry) -> bool {
    inquiry.explanations[0].variables.iter().any(|index| inquiry.allowed[*index] & 1 == 0)
}
