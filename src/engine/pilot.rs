//! Gets the device to a place, and a widget into view.

use std::collections::HashMap;

use super::Going;
use super::cases::Suite;
use super::counsel::Counsel;
use super::crew::Shared;
use super::executor::Executor;
use super::frontier::Frontier;
use super::plans::Mishap;
use super::readings::Readings;
use crate::analysis::controls::is_one_way;
use crate::analysis::openers::Openers;
use crate::analysis::panes::is_crowded_app;
use crate::analysis::routes::{Cost, EVENT, Hop, Router, Way};
use crate::analysis::sight::{Presence, presence};
use crate::analysis::trail::Place;
use crate::analysis::{Insight, cues};
use crate::device::DeviceError;
use crate::model::{Knowledge, Move, MseKind, Purpose, StateId, StepId, WidgetRef};
use crate::reason::{Reasoner, View};
use crate::screen::selector::resolve;
use crate::screen::{Action, Role, Screen, Verb};

/// The most scrolls and unfoldings in search of one widget, and the most hops to one place.
const MAX_REVEALS: usize = 12;
pub const MAX_HOPS: usize = 40;
/// Among panes, a route that has gone wrong only opens more of them.
const MAX_HOPS_IN_CROWD: usize = 6;
/// A move that has missed this often in a row is left alone until the next plan or round.
const MAX_MISSES: u32 = 4;

/// A move that did not lead where it had.
#[derive(Clone, Copy, Default)]
struct Miss {
    count: u32,
    /// It is no use trying again until some value has changed since this count of changes.
    barred_at: Option<u64>,
}

pub struct Pilot {
    pub executor: Executor,
    pub counsel: Shared<Counsel>,
    /// The requests to a model that this device has caused.
    pub model_calls: u64,
    pub frontier: Frontier,
    pub random: fastrand::Rng,
    pub suite: Suite,
    pub readings: Readings,
    pub openers: Openers,
    /// A restart would undo the values in hand, so routes go round it.
    pub avoids_restart: bool,
    misses: HashMap<(Place, Move), Miss>,
    /// The recorded step that last failed to replay.
    pub last_miss: Option<StepId>,
}

impl Pilot {
    pub fn new(executor: Executor, counsel: Shared<Counsel>) -> Self {
        let seed = executor.settings.seed ^ (u64::from(executor.knowledge().focus.0) << 32);
        let random = fastrand::Rng::with_seed(seed ^ executor.knowledge().events);
        Self {
            executor,
            counsel,
            model_calls: 0,
            frontier: Frontier::new(seed),
            random,
            suite: Suite::default(),
            readings: Readings::default(),
            openers: Openers::default(),
            avoids_restart: false,
            misses: HashMap::new(),
            last_miss: None,
        }
    }

    pub fn knowledge(&self) -> &Knowledge {
        self.executor.knowledge()
    }

    pub fn insight(&self) -> &Insight {
        &self.executor.recorder.insight
    }

    pub fn here(&self) -> Option<Place> {
        self.insight().trail.here()
    }

    /// Every run starts with a launch, so there is always a state.
    pub fn state(&self) -> StateId {
        self.knowledge().current().unwrap_or(StateId(1))
    }

    pub fn screen(&self) -> &Screen {
        self.knowledge().screen(self.state())
    }

    /// Whether the page in view, or the one beneath its dialog, is made of panes.
    pub fn is_among_panes(&self) -> bool {
        let panes = &self.insight().trail.panes;
        panes.host().is_some_and(|host| panes.has(self.knowledge(), host))
    }

    pub fn ask<T>(&mut self, question: impl FnOnce(&mut dyn Reasoner, View) -> T) -> Going<T> {
        let earlier = self.knowledge().calls.len();
        let answer = self.counsel.lock().ask(&mut self.executor.recorder, question)?;
        self.model_calls += self.knowledge().calls.iter().skip(earlier).map(|call| call.usage.calls).sum::<u64>();
        Ok(answer)
    }

    pub fn tap(&mut self, widget: usize, purpose: Purpose) -> Going<Option<StepId>> {
        self.executor.act(Action::on(Verb::Tap, widget), purpose)
    }

    pub fn send(&mut self, verb: Verb, purpose: Purpose) -> Going<Option<StepId>> {
        self.executor.act(Action::bare(verb), purpose)
    }

    /// Gives the moves that missed another chance.
    pub fn forgive(&mut self) {
        self.misses.values_mut().for_each(|miss| *miss = Miss { count: 1, barred_at: None });
        self.frontier.forgive();
    }

    /// Forgets what was worked out from pages that have since been merged or split.
    pub fn catch_up(&mut self) {
        if self.executor.catch_up() {
            self.misses.clear();
            self.frontier.forget_widgets();
            self.openers = Openers::default();
        }
    }

    pub fn mishap(&self, detail: String) -> Mishap {
        Mishap { detail, failed_prefix: Vec::from_iter(self.last_miss) }
    }

    /// Gets back into the app, by the gentlest way that works.
    pub fn recover(&mut self) -> Going<Place> {
        let last = self.knowledge().last_step();
        let first = match last.map(|step| (step.crash.is_some(), step.action.verb)) {
            Some((true, _) | (_, Verb::Restart | Verb::Wipe)) => 2,
            Some((_, Verb::Back)) => 1,
            _ => 0,
        };
        for verb in &[Verb::Back, Verb::Resume, Verb::Restart, Verb::Restart, Verb::Restart][first..] {
            if self.here().is_some() {
                break;
            }
            self.send(*verb, Purpose::Recover)?;
            // A warning of the system's stays on top through a restart.
            let has_crashed = self.knowledge().last_step().is_some_and(|step| step.crash.is_some());
            if *verb == Verb::Restart && self.here().is_none() && !has_crashed {
                self.send(Verb::Back, Purpose::Recover)?;
            }
        }
        self.here().ok_or_else(|| {
            let (target, front) = (self.executor.recorder.target(), &self.screen().title);
            let crashed = self.knowledge().last_step().is_some_and(|step| step.crash.is_some());
            let cause = if crashed { "it crashes as it starts".to_owned() } else { format!("{front} stays in front") };
            DeviceError::Failed(format!("{target} does not come to the front: {cause}. Unlock the device, and check that the app starts by hand.")).into()
        })
    }

    fn toll(&self, place: Place, action: &Move) -> Option<Cost> {
        let (knowledge, insight) = (self.knowledge(), self.insight());
        let miss = if self.misses.is_empty() { None } else { self.misses.get(&(place, action.clone())) };
        let miss = miss.copied().unwrap_or_default();
        if miss.count >= MAX_MISSES || miss.barred_at == Some(insight.values.changes()) {
            return None;
        }
        let mut toll = miss.count * 3 * EVENT;
        if action.verb == Verb::Restart && (self.avoids_restart || !self.executor.restart_keeps_data()) {
            toll += 40 * EVENT;
        }
        if let Some(candidate) = knowledge.graph[place.page].candidates.get(&action.key) {
            let verdict = self.frontier.verdict(&self.executor, candidate.first);
            if (verdict.risky && self.executor.is_held(candidate.first)) || self.executor.is_banned(candidate.first) {
                return None;
            }
            toll += if verdict.takes_away { 100 * EVENT } else { 0 };
            toll += match insight.controls.find(knowledge, &insight.trail, place, &action.key) {
                Some(mse)
                    if mse.kind == MseKind::Button && is_one_way(mse) && insight.values.now(mse.id) == Some(1) =>
                {
                    1
                }
                Some(_) => 30 * EVENT,
                None => 0,
            };
        }
        Some(toll)
    }

    /// The nearest place for which `wanted` has something, with that and the way there.
    pub fn nearest<T>(&self, mut wanted: impl FnMut(Place) -> Option<T>) -> Option<(T, Vec<Hop>)> {
        let toll = |place: Place, action: &Move| self.toll(place, action);
        let mut search =
            Router { knowledge: self.knowledge(), trail: &self.insight().trail, toll: &toll }.starting_here();
        let (place, found) = search.by_ref().find_map(|(place, _)| Some((place, wanted(place)?)))?;
        Some((found, search.route(place)))
    }

    /// Whether it got there. It checks where it is after each hop, and plans again.
    pub fn go(&mut self, is_goal: impl Fn(Place) -> bool, purpose: Purpose) -> Going<bool> {
        let hops = if is_crowded_app(self.knowledge()) { MAX_HOPS_IN_CROWD } else { MAX_HOPS };
        for _ in 0..hops {
            self.recover()?;
            match self.nearest(|place| is_goal(place).then_some(())).map(|((), route)| route.first().copied()) {
                None => return Ok(false),
                Some(None) => return Ok(true),
                Some(Some(hop)) => self.hop(hop, purpose)?,
            }
        }
        Ok(false)
    }

    pub fn hop(&mut self, hop: Hop, purpose: Purpose) -> Going {
        let from = self.recover()?;
        let just_started = self.knowledge().last_step().is_some_and(|step| step.action.verb.is_launch());
        let (action, taken) = match hop.way {
            // A dialog that greets each start would greet the next one too.
            Way::Restart if just_started && self.screen().overlay => return self.leave(purpose).map(drop),
            Way::Restart => return self.send(Verb::Restart, purpose).map(drop),
            Way::Back => (Move::new(Verb::Back, ""), self.leave(purpose)?),
            Way::Repeat(step) => {
                let action = self.knowledge().move_of(&self.knowledge().steps[step]).map(|(_, action)| action);
                (action.unwrap_or(Move::new(Verb::Other, "")), self.repeat(step, purpose)?)
            }
        };
        if self.here() == Some(hop.to) {
            self.misses.remove(&(from, action));
            return Ok(());
        }
        if let Way::Repeat(step) = hop.way {
            self.last_miss = Some(step);
        }
        // Back follows a stack that we can only guess, so landing elsewhere in the app is no fault of its own.
        let stuck = self.here().is_none_or(|here| here == from);
        if hop.way != Way::Back || stuck {
            let changes = self.insight().values.changes();
            let miss = self.misses.entry((from, action)).or_default();
            miss.count += 1;
            miss.barred_at = (taken.is_none() || stuck || miss.count >= 2).then_some(changes);
        }
        Ok(())
    }

    /// Closes the page. Its own Up or Cancel costs no more than Back, and may run code that Back does not.
    pub fn leave(&mut self, purpose: Purpose) -> Going<Option<StepId>> {
        let knowledge = self.knowledge();
        let Some(page) = self.here().map(|here| here.page) else { return Ok(None) };
        let last = |action: Move| {
            knowledge.graph[page]
                .edges
                .get(&action)
                .and_then(|steps| steps.last())
                .map(|step| self.insight().trail.mark(*step))
        };
        let back_fails = last(Move::new(Verb::Back, "")).is_some_and(|mark| mark.to.is_none() || mark.to == mark.from);
        let own_way = self.screen().widgets.iter().position(|widget| {
            let worth_it = || {
                last(Move::new(Verb::Tap, &widget.key))
                    .is_none_or(|mark| mark.returned && (back_fails || self.executor.keyboard))
            };
            (widget.up || (self.screen().overlay && cues::is_way_back(widget))) && !widget.disabled && worth_it()
        });
        // A notice that Back does not close has only its OK.
        let only_button = || {
            let is_notice = self.screen().overlay
                && back_fails
                && self.screen().widgets.iter().filter(|it| it.role.is_interactive()).count() == 1;
            cues::confirm_button(self.screen()).filter(|_| is_notice)
        };
        match own_way.or_else(only_button) {
            Some(widget) => self.tap(widget, purpose),
            None => self.send(Verb::Back, purpose),
        }
    }

    /// Does on this page what a recorded step did. None if its widget is not to be found.
    pub fn repeat(&mut self, id: StepId, purpose: Purpose) -> Going<Option<StepId>> {
        let step = self.knowledge().steps[id].clone();
        let Some(seen) = self.knowledge().target_of(&step) else {
            let is_key = matches!(step.action.verb, Verb::Back | Verb::Enter)
                || (step.action.verb == Verb::HideKeyboard && self.executor.keyboard);
            return if is_key { self.send(step.action.verb, purpose) } else { Ok(None) };
        };
        let submits = step.action.verb == Verb::Enter
            || (step.action.verb == Verb::Tap && cues::is_confirm(self.knowledge().widget(seen)));
        let lists_results = self.knowledge().widget(seen).in_list
            && !self.is_among_panes()
            && self.screen().position(&self.knowledge().widget(seen).key).is_none();
        let enters = step.action.verb == Verb::Enter && self.is_among_panes();
        if self.insight().trail.mark(id).filled && (submits || lists_results) && !enters {
            self.fill_form(seen, purpose)?;
        }
        let found =
            if purpose == Purpose::Navigate { self.summon(seen, purpose)? } else { self.reveal(seen, purpose)? };
        let found = if enters { self.fill_field(found, purpose)? } else { found };
        let Some(widget) = found else { return Ok(None) };
        // What another explorer typed may be anything, or not typeable here, and a password is not on record.
        let is_taught = self.executor.taught(WidgetRef { state: self.state(), widget }).is_some();
        let text = match step.action.text {
            Some(_) if step.action.verb == Verb::Input && (step.events == 0 || is_taught) => {
                Some(self.value_for(widget)?)
            }
            text => text,
        };
        self.executor.act(Action { verb: step.action.verb, widget: Some(widget), text }, purpose)
    }

    /// Scrolls and unfolds until a widget that was seen on this page is in view.
    pub fn reveal(&mut self, seen: WidgetRef, purpose: Purpose) -> Going<Option<usize>> {
        let start = self.here();
        let mut unfolded = false;
        let started_at_top = self.insight().trail.at_top(self.state());
        let mut scrolls: Vec<Verb> = Vec::new();
        let mut turned = false;
        for _ in 0..MAX_REVEALS {
            if self.here() != start {
                break;
            }
            let (knowledge, state) = (self.knowledge(), self.state());
            let list = self.screen().main_list();
            let opener = if unfolded { None } else { self.fold_over(seen).or_else(|| self.filter_over(seen)) };
            match (presence(knowledge, &self.insight().trail, seen, state), list) {
                (found, _) if !turned && self.is_on_another_slide(seen, found) => {
                    turned = true;
                    self.turn_to(seen, purpose).map(|()| None)?
                }
                (Presence::At(widget), _) => return Ok(Some(widget)),
                _ if self.executor.keyboard => self.send(Verb::HideKeyboard, purpose)?,
                _ if opener.is_some() => {
                    unfolded = true;
                    opener.map(|widget| self.tap(widget, purpose)).transpose()?.flatten()
                }
                (side @ (Presence::Above | Presence::Below), Some(list)) => {
                    let verb = if side == Presence::Above { Verb::ScrollUp } else { Verb::ScrollDown };
                    scrolls.extend(Some(verb).filter(|verb| scrolls.last() != Some(verb)));
                    // Down, up and down again means that it is nowhere.
                    if scrolls.len() > 2 || (scrolls.len() == 2 && started_at_top) {
                        break;
                    }
                    self.executor.act(Action::on(verb, list), purpose)?
                }
                _ => return Ok(resolve(knowledge.widget(seen), self.screen())),
            };
        }
        Ok(None)
    }

    /// The option in view that was chosen when the widget was seen, if it only filters this page.
    fn filter_over(&self, seen: WidgetRef) -> Option<usize> {
        let (knowledge, insight) = (self.knowledge(), self.insight());
        let (then, here) = (knowledge.screen(seen.state), self.here()?);
        self.screen().widgets.iter().position(|option| {
            let differs = then
                .widget(&option.key)
                .is_some_and(|old| old.on != option.on && (old.on || option.role == Role::Switch));
            let mse = || insight.controls.find(knowledge, &insight.trail, here, &option.key);
            differs && mse().is_some_and(|mse| insight.values.is_fickle(mse.id))
        })
    }

    /// The header in view that is folded now, and was unfolded above the widget when that was seen.
    fn fold_over(&self, seen: WidgetRef) -> Option<usize> {
        let (knowledge, insight) = (self.knowledge(), self.insight());
        let page = self.here()?.page;
        let folds = insight
            .controls
            .on_page(page)
            .iter()
            .map(|id| &knowledge.mses[*id])
            .filter(|mse| mse.kind == MseKind::Expandable);
        let wanted = &knowledge.widget(seen).key;
        folds.filter(|mse| insight.values.now(mse.id) != Some(1)).find_map(|mse| {
            let (closed, open) = (knowledge.screen(mse.at.state), knowledge.screen(mse.values.get(1)?.sign?.state));
            let first_inside = &knowledge.widget(mse.values[1].sign?).key;
            let beneath = knowledge.screen(seen.state).position(first_inside).is_some_and(|first| first <= seen.widget);
            let was_hidden = closed.position(wanted).is_none() && (open.position(wanted).is_some() || beneath);
            self.screen().position(&knowledge.widget(mse.at).key).filter(|_| was_hidden)
        })
    }
}
