//! Looks through the app for a widget that is not where it was, from the nearest pages out. It only opens things.

use std::collections::BTreeSet;

use super::attempt::Attempt;
use super::locate::Found;
use super::{PURPOSE, Trying};
use crate::analysis::cues;
use crate::analysis::judging::wording::{mentions, telling_words};
use crate::analysis::matching::widgets::Missing;
use crate::analysis::trail::Place;
use crate::analysis::vocabulary::Sense;
use crate::engine::guard;
use crate::engine::pilot::Pilot;
use crate::model::{Move, MseKind, PageId, Step, WidgetRef};
use crate::screen::{Action, Role, Verb};

/// The most events that one search sends.
const MAX_EVENTS: u64 = 200;
/// What it costs to look one page further: behind a widget that is new or promising, or behind any other.
const NEAR: u32 = 1;
const FAR: u32 = 3;

/// A way on from a place. With no widget, the place itself is to be looked at.
struct Door {
    cost: u32,
    place: Place,
    widget: Option<WidgetRef>,
    /// The page that it has opened before.
    leads_to: Option<PageId>,
}

/// The last time that a widget like this was pressed, on any page.
fn last_use(pilot: &Pilot, at: WidgetRef) -> Option<&Step> {
    let knowledge = pilot.knowledge();
    let tap = Move::new(Verb::Tap, &knowledge.widget(at).key);
    let on = |page: PageId| knowledge.graph[page].edges.get(&tap)?.last().copied();
    let anywhere = || knowledge.live_pages().filter_map(|page| on(page.id)).max();
    knowledge.page_of(at.state).and_then(on).or_else(anywhere).map(|step| &knowledge.steps[step])
}

/// Whether pressing it will, as far as can be told, only show something.
pub fn only_opens(pilot: &Pilot, at: WidgetRef) -> bool {
    let (knowledge, insight) = (pilot.knowledge(), pilot.insight());
    let (screen, widget) = (knowledge.screen(at.state), knowledge.widget(at));
    let is_plain = widget.role == Role::Button && !cues::is_way_back(widget) && !cues::takes_away(screen, widget);
    let is_usable = (is_plain || widget.role == Role::Tab && !widget.on) && !widget.disabled && !widget.fleeting;
    let answers = screen.overlay && cues::is_confirm(widget);
    if !is_usable || answers || !guard::risks(screen, widget, &|_| false).is_empty() {
        return false;
    }
    let Some(step) = last_use(pilot, at) else {
        return widget.role == Role::Tab || !(Sense::Commit.leads(&widget.label) || cues::is_confirm(widget));
    };
    let mark = insight.trail.mark(step.id);
    let mses = mark.from.iter().flat_map(|from| insight.controls.set_by(from.page, &widget.key));
    let unfolds = mses.into_iter().any(|mse| knowledge.mses[*mse].kind == MseKind::Expandable);
    let opens = mark.to.is_some() && mark.to != mark.from && (!mark.returned || knowledge.screen(at.state).overlay);
    widget.role == Role::Tab
        || unfolds
        || (opens && !mark.filled && !insight.mutates(knowledge, step) && step.crash.is_none())
}

impl Attempt<'_> {
    /// The furthest of these steps that can be done from somewhere, with its widget if that is in view.
    pub fn search(&mut self, first: usize, last: usize) -> Trying<Option<(usize, Option<Found>)>> {
        let Some(start) = self.pilot.here() else { return Ok(None) };
        let trail = &self.pilot.insight().trail;
        let behind = trail.stack().chain(trail.start()).zip((0..).step_by(FAR as usize));
        let mut doors: Vec<Door> =
            behind.map(|(place, cost)| Door { cost, place, widget: None, leads_to: None }).collect();
        let is_item = (first..=last).any(|index| self.step(index).target.at.is_none());
        let (mut places, mut pages, mut pressed) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let limit = self.pilot.executor.events + MAX_EVENTS;
        while let Some(next) = (0..doors.len()).min_by_key(|door| doors[*door].cost) {
            let door = doors.remove(next);
            if self.pilot.executor.events >= limit {
                break;
            }
            let is_seen = door.widget.map_or(places.contains(&door.place), |_| {
                !is_item && door.leads_to.is_some_and(|page| pages.contains(&page))
            });
            if is_seen || !self.open(&door)? {
                continue;
            }
            let Some(here) = self.pilot.here() else { continue };
            let unfolded = door.widget.is_some() && here == door.place;
            if !places.insert(here) && !unfolded {
                continue;
            }
            pages.insert(here.page);
            let sweep = self.sweep(|it| it.spot(first, last, here))?;
            let is_its_page = |index: &usize| self.is_on_page_of(*index) && (*index > first || here != start);
            let page = (first..=last).rev().find(is_its_page).map(|index| (index, None));
            if let Some(spotted) = sweep.found.map(|(index, found)| (index, Some(found))).or(page) {
                return Ok(Some(spotted));
            }
            for state in sweep.states {
                for widget in 0..self.knowledge().screen(state).widgets.len() {
                    let at = WidgetRef { state, widget };
                    let own = self.knowledge().widget(at);
                    let scope = (own.role != Role::Tab).then_some(here);
                    if only_opens(self.pilot, at) && pressed.insert((scope, own.key.clone())) {
                        doors.push(self.door(at, here, door.cost, last));
                    }
                }
            }
        }
        Ok(None)
    }

    fn door(&self, at: WidgetRef, place: Place, cost: u32, sought: usize) -> Door {
        let (knowledge, target) = (self.knowledge(), &self.step(sought).target);
        let widget = knowledge.widget(at);
        let used = last_use(self.pilot, at);
        let leads_to = used.and_then(|step| knowledge.page_of(step.to)).filter(|page| *page != place.page);
        let wanted = format!("{} {}", target.label, target.page);
        let is_promising = telling_words(&widget.label).iter().any(|word| mentions(&wanted, word));
        let is_menu = widget.in_bar && leads_to.is_some_and(|page| knowledge.pages[page].overlay);
        let is_new = used.is_none() && (widget.group.is_none() || widget.detail.is_empty());
        Door {
            cost: cost + if is_new || is_promising || is_menu { NEAR } else { FAR },
            place,
            widget: Some(at),
            leads_to,
        }
    }

    fn open(&mut self, door: &Door) -> Trying<bool> {
        let is_in_view = |at: WidgetRef| {
            let tab = self.knowledge().widget(at);
            tab.role == Role::Tab && self.screen().position(&tab.key).is_some()
        };
        if !door.widget.is_some_and(is_in_view) && !self.go(|place| place == door.place)? {
            return Ok(false);
        }
        let Some(at) = door.widget else { return Ok(true) };
        let Some(widget) = self.pilot.reveal(at, PURPOSE)? else { return Ok(false) };
        self.act(Action::on(Verb::Tap, widget))?;
        self.dismiss_interruption(None).map(|()| true)
    }

    fn spot(&self, first: usize, last: usize, here: Place) -> Option<(usize, Found)> {
        let (knowledge, state) = (self.knowledge(), self.pilot.state());
        (first..=last).rev().filter(|_| self.may_use(here)).find_map(|index| {
            let step = self.step(index);
            let is_on_its_page = step.target.at.is_none() || self.is_on_page_of(index);
            let moved = || {
                let moved = Missing::new(knowledge, step.target.at?).moved(state);
                moved.filter(|it| self.is_worth_a_try(index, it)).map(Found::Healed)
            };
            let is_sought = !step.target.label.is_empty() && step.target.role != Role::List;
            let found = self.in_view(index).filter(|found| is_on_its_page || matches!(found, Found::Healed(_)));
            found.or_else(moved).filter(|_| is_sought).map(|found| (index, found))
        })
    }
}
