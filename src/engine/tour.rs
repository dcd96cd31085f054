//! Visits a set of places and presses a set of buttons, nearest first, exploring what turns up on the way.

use std::collections::{BTreeMap, BTreeSet};

use super::crew::{Shared, share};
use super::frontier::{Task, Tier};
use super::pilot::{MAX_HOPS, Pilot};
use super::plans::Mishap;
use super::{Going, Halt};
use crate::analysis::controls::is_one_way;
use crate::analysis::ledger::Site;
use crate::analysis::sight::{Presence, presence};
use crate::analysis::trail::Place;
use crate::analysis::{cues, pagers};
use crate::model::{Id, Lane, Move, MseKind, PageId, Purpose, StepId, WidgetRef};
use crate::screen::{Action, Kind, Role, Verb};

/// How far down a page a look goes.
const MAX_SCROLLS: usize = 3;
const MAX_NEW_PAGES: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Errand {
    /// See the whole page.
    Look,
    /// See whether this widget is there.
    Find(WidgetRef),
    Press(Verb, WidgetRef),
}

pub type Stop = (Place, Errand);

/// The stops of a tour, which devices that hold the same values can share.
#[derive(Default)]
pub struct Itinerary {
    pub stops: Vec<Stop>,
    /// All that it had at first.
    pub pages: Vec<PageId>,
    /// Where each device is bound for.
    taken: BTreeMap<Lane, Place>,
}

impl Itinerary {
    pub fn of(stops: Vec<Stop>) -> Shared<Self> {
        share(Self { pages: pages_of(&stops), stops, taken: BTreeMap::new() })
    }

    fn is_open(&self, lane: Lane, place: Place) -> bool {
        self.taken.iter().all(|(other, taken)| *other == lane || *taken != place)
    }
}

pub fn stops_at(site: &Site, widgets: &[WidgetRef]) -> Vec<Stop> {
    match &site.action {
        Some(action) => widgets.first().map(|at| (site.place, Errand::Press(action.verb, *at))).into_iter().collect(),
        None => widgets.iter().map(|at| (site.place, Errand::Find(*at))).collect(),
    }
}

pub fn pages_of(stops: &[Stop]) -> Vec<PageId> {
    stops.iter().map(|(place, _)| place.page).collect::<BTreeSet<_>>().into_iter().collect()
}

/// Which buttons a tour of a page presses.
#[derive(Clone, Copy, PartialEq)]
pub enum Presses {
    /// Only those that the app does not remember, so that the values stay as they were set.
    Harmless,
    /// All but the forms that have been sent.
    Quick,
    All,
    /// All, and dialogs of choices are looked into as well.
    Thorough,
}

impl Pilot {
    /// A look at the page, and a press of each button that does more than open a page.
    pub fn stops_on(&self, page: PageId, presses: Presses) -> Vec<Stop> {
        let (knowledge, insight) = (self.knowledge(), self.insight());
        let node = &knowledge.graph[page];
        let Some(place) = self.usual_place(page).filter(|_| self.may_tour(page)) else { return Vec::new() };
        let is_choice = knowledge.pages[page].overlay
            && node.candidates.values().any(|it| knowledge.widget(it.first).role == Role::Radio);
        let mut stops = Vec::from_iter((!is_choice || presses == Presses::Thorough).then_some((place, Errand::Look)));
        let mut rows = BTreeSet::new();
        for (action, steps) in node.edges.iter().filter(|(action, _)| action.verb == Verb::Tap) {
            let (Some(candidate), Some(last)) = (node.candidates.get(&action.key), steps.last()) else { continue };
            let (widget, mark) = (knowledge.widget(candidate.first), insight.trail.mark(*last));
            let verdict = self.frontier.verdict(&self.executor, candidate.first);
            let mse = insight.controls.find(knowledge, &insight.trail, place, &action.key);
            let remembered = mse.is_some_and(|mse| insight.values.now(mse.id) != Some(1));
            let crashes_again = knowledge.steps[*last].crash.is_some_and(|crash| knowledge.crashes[crash].reproduced);
            let leaves_app = mark.to.is_none() && knowledge.steps[*last].crash.is_none();
            let refused_switch =
                widget.role == Role::Switch && cues::refusal(knowledge.screen(knowledge.steps[*last].to)).is_some();
            if (widget.role != Role::Button && !refused_switch)
                || widget.kind.is_of_picker()
                || widget.kind == Kind::Tool
                || verdict.way_back
                || verdict.takes_away
                || crashes_again
                || leaves_app
                || self.executor.is_banned(candidate.first)
            {
                continue;
            }
            let flips = insight.controls.set_by(page, &action.key).iter().any(|mse| !is_one_way(&knowledge.mses[*mse]));
            let is_sent_form =
                mse.is_some_and(|mse| mse.kind == MseKind::Form && insight.values.now(mse.id) != Some(0));
            let has_fields = knowledge.screen(candidate.first.state).has(Role::Input);
            let is_unsent_form =
                verdict.confirms && has_fields && !steps.iter().any(|step| insight.trail.mark(*step).filled);
            let turns = pagers::Turn::of(knowledge, &knowledge.steps[*last]).is_some();
            if (flips && !refused_switch)
                || turns
                || is_unsent_form
                || (is_sent_form && matches!(presses, Presses::Harmless | Presses::Quick))
                || (remembered && presses == Presses::Harmless)
            {
                continue;
            }
            let only_opens = mark.from != mark.to && !mark.returned && mse.is_none() && mark.to.is_some();
            let opened = knowledge.screen(knowledge.steps[*last].to);
            let names_it = mark.from != mark.to
                && opened.widgets.iter().take(4).any(|it| it.role == Role::Text && it.label == widget.label);
            let opens_choice = opened.overlay && opened.has(Role::Radio);
            let is_plain_way = names_it || (only_opens && (widget.group.is_some() || widget.in_bar || opens_choice));
            let accepts_choice =
                verdict.confirms && mse.is_none() && knowledge.screen(candidate.first.state).has(Role::Radio);
            let is_repeat = mse.is_none_or(|mse| mse.kind != MseKind::Form)
                && !knowledge.pages[page].overlay
                && widget.group.is_some_and(|group| {
                    !rows.insert((
                        group,
                        knowledge
                            .screen(knowledge.steps[*last].to)
                            .with_role(Role::Message)
                            .next()
                            .map(|it| it.key.clone()),
                    ))
                });
            if !is_plain_way && !accepts_choice && !is_repeat {
                let place =
                    mark.from.filter(|_| widget.group.is_some() || knowledge.pages[page].overlay).unwrap_or(place);
                stops.push((place, Errand::Press(Verb::Tap, candidate.last)));
            }
        }
        stops
    }

    /// The first page, and each page that was last seen empty or with something disabled, and each press that was refused.
    pub fn dead_ends(&self) -> Vec<Stop> {
        let (knowledge, trail) = (self.knowledge(), &self.insight().trail);
        let mut stops = Vec::from_iter(trail.start().map(|start| (start, Errand::Look)));
        for page in knowledge.live_pages() {
            let node = &knowledge.graph[page.id];
            let Some((step, place)) = node.arrivals.last().and_then(|step| Some((*step, trail.mark(*step).to?))) else {
                continue;
            };
            let screen = knowledge.screen(knowledge.steps[step].to);
            let waits = cues::empty_notice(screen).is_some() || screen.widgets.iter().any(|widget| widget.disabled);
            stops.extend(waits.then_some((place, Errand::Look)));
            let last_tries = node.edges.values().filter_map(|steps| steps.last()).map(|step| &knowledge.steps[*step]);
            let refused = last_tries.filter(|step| {
                step.action.verb == Verb::Tap
                    && cues::refusal(knowledge.screen(step.to)).is_some_and(|it| !cues::is_about_input(it))
            });
            stops.extend(refused.filter_map(|step| {
                Some((trail.mark(step.id).from?, Errand::Press(Verb::Tap, knowledge.target_of(step)?)))
            }));
        }
        stops.retain(|(place, _)| self.may_tour(place.page));
        stops
    }

    /// Only a plan of the tester's goes outside the run's module.
    fn may_tour(&self, page: PageId) -> bool {
        let knowledge = self.knowledge();
        knowledge.is_within(page) || self.executor.plan.is_some_and(|plan| knowledge.plans[plan].kind.is_the_testers())
    }

    /// Of an item's page, the item that has been opened most: visits to it can be compared.
    fn usual_place(&self, page: PageId) -> Option<Place> {
        let arrivals =
            self.knowledge().graph[page].arrivals.iter().filter_map(|step| self.insight().trail.mark(*step).to);
        let mut counts: Vec<(Place, usize)> = Vec::new();
        for place in arrivals {
            match counts.iter_mut().find(|(known, _)| *known == place) {
                Some((_, count)) => *count += 1,
                None => counts.push((place, 1)),
            }
        }
        counts.into_iter().rev().max_by_key(|(_, count)| *count).map(|(place, _)| place)
    }

    /// Returns the stops that no open way led to.
    pub fn tour(&mut self, stops: Vec<Stop>, explore: bool) -> Going<Vec<Stop>> {
        self.join_tour(&Itinerary::of(stops), explore)
    }

    /// Those that another device is seeing to are not among the stops that it returns.
    pub fn join_tour(&mut self, itinerary: &Shared<Itinerary>, explore: bool) -> Going<Vec<Stop>> {
        let toured = self.make_stops(itinerary, explore);
        let (lane, mut itinerary) = (self.knowledge().focus, itinerary.lock());
        itinerary.taken.remove(&lane);
        toured.map(|()| itinerary.stops.iter().filter(|(place, _)| itinerary.is_open(lane, *place)).cloned().collect())
    }

    fn make_stops(&mut self, shared: &Shared<Itinerary>, explore: bool) -> Going {
        let (start, lane) = (self.knowledge().steps.next_id(), self.knowledge().focus);
        let mut unchecked = self.knowledge().last_step().map_or(start, |step| step.id);
        let known_pages = self.knowledge().pages.len();
        let mut hops = 0;
        loop {
            self.recover()?;
            // It is let go before the device is waited for.
            let mut itinerary = shared.lock();
            for step in self.knowledge().since(unchecked) {
                itinerary.stops.retain(|stop| !self.is_done_by(stop, step.id, start));
            }
            unchecked = self.knowledge().steps.next_id();
            // What the values unlock is explored, but not a whole new part of a large app.
            let explore = explore && self.knowledge().pages.len() < known_pages + MAX_NEW_PAGES;
            if itinerary.stops.is_empty() && !explore {
                return Ok(());
            }
            let found = self.nearest(|place| {
                let stops = itinerary.stops.iter().enumerate().filter(|(_, (at, _))| *at == place);
                let stop = stops.min_by_key(|(_, (_, errand))| self.turn(errand));
                let is_on_tour =
                    explore && (itinerary.pages.contains(&place.page) || place.page.index() >= known_pages);
                let fresh = || is_on_tour.then(|| self.frontier.next(&self.executor, place, Tier::Fresh)).flatten();
                let work = || stop.map(|(index, _)| Ok(index)).or_else(|| fresh().map(Err));
                Some((place, itinerary.is_open(lane, place).then(work)??))
            });
            let Some(((place, work), route)) = found else { return Ok(()) };
            itinerary.taken.insert(lane, place);
            self.executor.crew.drop_claim();
            let work = work.map(|index| route.is_empty().then(|| itinerary.stops.remove(index)));
            drop(itinerary);
            match (work, route.first().copied()) {
                (Err(task), hop) => self.advance(&task, hop, &mut hops, Purpose::Explore)?,
                (Ok(Some((place, errand))), _) => {
                    hops = 0;
                    let done = self.run_errand(place, errand.clone());
                    if let Err(Halt::Failed(_)) = done {
                        shared.lock().stops.push((place, errand));
                    }
                    done?;
                }
                (Ok(None), Some(hop)) if hops < MAX_HOPS => {
                    hops += 1;
                    self.hop(hop, Purpose::Navigate)?;
                }
                (Ok(None), _) => return Ok(()),
            }
        }
    }

    /// Tours these pages, each of which gets a look at the least.
    pub fn replay_pages(&mut self, pages: &[PageId], presses: Presses, explore: bool) -> Going<Option<Mishap>> {
        let mut stops = Vec::new();
        for page in pages {
            let own = self.stops_on(*page, presses);
            let state = self.knowledge().graph[*page].states.first().filter(|_| own.is_empty());
            let look = state.and_then(|state| self.insight().trail.place_of(*state)).map(|place| (place, Errand::Look));
            if own.is_empty() && look.is_none() {
                return Ok(Some(self.mishap(format!("no way to {} is known", self.knowledge().pages[*page].title))));
            }
            stops.extend(own.into_iter().chain(look));
        }
        let missed = self.tour(stops, explore)?;
        Ok(self.unreached(&missed))
    }

    pub fn unreached(&self, missed: &[Stop]) -> Option<Mishap> {
        let (place, _) = missed.first()?;
        Some(self.mishap(format!("{} could not be reached", self.knowledge().pages[place.page].title)))
    }

    /// What is in view comes first, then the look down the page.
    fn turn(&self, errand: &Errand) -> (u8, usize) {
        match errand {
            Errand::Find(at) => (0, at.widget),
            Errand::Press(_, at) if self.screen().position(&self.knowledge().widget(*at).key).is_some() => {
                (1, at.widget)
            }
            Errand::Look => (2, 0),
            Errand::Press(_, at) => (3, at.widget),
        }
    }

    fn is_done_by(&self, (place, errand): &Stop, step: StepId, start: StepId) -> bool {
        let (knowledge, trail) = (self.knowledge(), &self.insight().trail);
        let (mark, step) = (trail.mark(step), &knowledge.steps[step]);
        match errand {
            Errand::Look => {
                mark.to == Some(*place)
                    && (knowledge.screen(step.to).main_list().is_none() || trail.at_end(step.to))
                    && self.pagers_to_leaf(place.page).is_empty()
            }
            Errand::Find(at) => {
                mark.to == Some(*place) && matches!(presence(knowledge, trail, *at, step.to), Presence::At(_))
            }
            Errand::Press(verb, at) => {
                let pressed = || {
                    knowledge
                        .move_of(step)
                        .is_some_and(|(_, action)| action == Move::new(*verb, &knowledge.widget(*at).key))
                };
                step.id >= start && mark.from == Some(*place) && pressed()
            }
        }
    }

    pub fn run_errand(&mut self, place: Place, errand: Errand) -> Going {
        match errand {
            Errand::Look => {
                self.leaf_through(Purpose::Replay)?;
                for _ in 0..MAX_SCROLLS {
                    let goes_on = self.here() == Some(place) && !self.insight().trail.at_end(self.state());
                    let Some(list) = self.screen().main_list().filter(|_| goes_on) else { break };
                    self.executor.act(Action::on(Verb::ScrollDown, list), Purpose::Replay)?;
                    self.leaf_through(Purpose::Replay)?;
                }
            }
            Errand::Find(at) => drop(self.reveal(at, Purpose::Replay)?),
            Errand::Press(verb, at) => drop(self.press(place, verb, at)?),
        }
        Ok(())
    }

    /// Presses a button here, and fills its form first if it has been sent filled before.
    pub fn press(&mut self, place: Place, verb: Verb, at: WidgetRef) -> Going<Option<StepId>> {
        let submits = |step: &StepId| self.insight().trail.mark(*step).filled;
        let earlier = self.knowledge().graph[place.page].edges.get(&Move::new(verb, &self.knowledge().widget(at).key));
        // Among panes, most buttons have nothing to do with the fields.
        let is_bystander = self.insight().trail.panes.has(self.knowledge(), at.state)
            && !cues::is_confirm(self.knowledge().widget(at));
        let fill = !is_bystander && earlier.is_some_and(|steps| steps.iter().any(submits));
        self.perform(&Task { place, verb, at, fill, gamble: None }, Purpose::Replay)
    }
}
