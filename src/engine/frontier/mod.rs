//! What is left to try on each page, and how promising it is.

mod gambles;
mod sliding;
mod survey;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

pub use self::gambles::{Gamble, Winnings};
pub use self::sliding::STOPS;
use self::survey::{Survey, Turn};
use super::executor::Executor;
use super::guard;
use crate::analysis::contrast::is_lacking;
use crate::analysis::trail::Place;
use crate::analysis::vocabulary::Sense;
use crate::analysis::{cues, pagers};
use crate::model::{Candidate, Knowledge, PageId, StepId, WidgetRef};
use crate::screen::{Kind, Role, Verb, short_hash};

/// How promising a task is. Explorers finish each tier before the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Fresh,
    /// A press that cannot be undone, put off until the pages have been seen without it.
    Lasting,
    /// Much like something that has been tried.
    Similar,
    /// Ways back, and ways to undo.
    Dull,
    /// It takes state away, so it comes late.
    Removal,
    /// It may take everything away.
    Drastic,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub place: Place,
    pub verb: Verb,
    /// The widget to use, or for a scroll or a swipe, what to go on from.
    pub at: WidgetRef,
    /// Fill the page's fields first.
    pub fill: bool,
    pub gamble: Option<Gamble>,
}

/// What a widget's words say, which is slow to work out and does not change.
#[derive(Clone, Copy)]
pub struct Verdict {
    pub risky: bool,
    pub takes_away: bool,
    pub way_back: bool,
    pub confirms: bool,
    pub lasts: bool,
}

pub struct Frontier {
    seed: String,
    /// Steps before this one do not count as tries: a new round tries everything again.
    pub since: StepId,
    /// Passes over the tier of similar tasks, which is large and seldom pays.
    pub skips_similar: bool,
    pub defers_lasting: bool,
    given_up: HashSet<(PageId, Verb, String)>,
    verdicts: RefCell<HashMap<(u32, usize), Verdict>>,
}

impl Frontier {
    pub fn new(seed: u64) -> Self {
        Self {
            seed: seed.to_string(),
            since: StepId(0),
            skips_similar: false,
            defers_lasting: false,
            given_up: HashSet::new(),

            verdicts: RefCell::default(),
        }
    }

    pub fn give_up(&mut self, knowledge: &Knowledge, task: &Task) {
        self.given_up.insert((task.place.page, task.verb, knowledge.widget(task.at).key.clone()));
    }

    pub fn forgive(&mut self) {
        self.given_up.clear();
    }

    pub fn forget_widgets(&mut self) {
        self.given_up.clear();
        self.verdicts.get_mut().clear();
    }

    /// Breaks ties, in the same way for one seed.
    pub fn lot(&self, key: &str) -> u32 {
        short_hash([self.seed.as_str(), key])
    }

    pub fn verdict(&self, executor: &Executor, at: WidgetRef) -> Verdict {
        let (screen, widget) = (executor.knowledge().screen(at.state), executor.knowledge().widget(at));
        *self.verdicts.borrow_mut().entry((at.state.0, at.widget)).or_insert_with(|| Verdict {
            risky: executor.is_held(at),
            takes_away: cues::takes_away(screen, widget),
            way_back: cues::is_way_back(widget),
            confirms: cues::is_confirm(widget),
            lasts: Sense::Commit.leads(&widget.label)
                && (widget.group.is_none() || screen.overlay || widget.detail.is_empty()),
        })
    }

    /// The task to do first at a place, of those up to a tier.
    pub fn next(&self, executor: &Executor, place: Place, limit: Tier) -> Option<Task> {
        executor.knowledge().is_within(place.page).then(|| self.best(executor, place, limit, &|_| true))?
    }

    /// What one widget has left to offer, however unpromising.
    pub fn offers(&self, executor: &Executor, place: Place, at: WidgetRef) -> Vec<(Tier, Task)> {
        let page = Survey { frontier: self, executor, view: executor.recorder.view(), place };
        page.tasks(at).map(|(tier, _, task)| (tier, task)).collect()
    }

    /// Outside the run's module, the first task that does no more than show something.
    pub fn door(&self, executor: &Executor, place: Place, limit: Tier, fits: &dyn Fn(&Task) -> bool) -> Option<Task> {
        let (knowledge, insight) = (executor.knowledge(), &executor.recorder.insight);
        let only_shows = |task: &Task| {
            let (widget, verdict) = (knowledge.widget(task.at), self.verdict(executor, task.at));
            let is_first_page = insight.trail.start().is_none();
            let answers = verdict.confirms && knowledge.pages[place.page].overlay && !is_first_page;
            // What the run is allowed to risk is still no way to anywhere.
            let is_risky =
                verdict.risky || !guard::risks(knowledge.screen(task.at.state), widget, &|_| false).is_empty();
            let acts = is_risky || verdict.takes_away || verdict.lasts || verdict.way_back || answers;
            let opens = matches!(widget.role, Role::Button | Role::Tab)
                && matches!(widget.kind, Kind::Plain | Kind::Tool)
                && !acts;
            // A low pager is more often a choice than a way on.
            let is_choice = || {
                let screen = knowledge.screen(task.at.state);
                let pager = screen.pager_of(task.at.widget).unwrap_or(task.at.widget);
                screen.widgets[pager].kind == Kind::Pager && pagers::main_pager(screen) != Some(pager)
            };
            match task.verb {
                Verb::Tap => opens && !task.fill && insight.controls.set_by(place.page, &widget.key).is_empty(),
                verb => verb.is_scroll() && !(verb.is_sideways() && is_choice()),
            }
        };
        let is_door =
            |task: &Task| task.gamble.is_none_or(|it| it == Gamble::SharedButton) && only_shows(task) && fits(task);
        (!knowledge.is_within(place.page)).then(|| self.best(executor, place, limit, &is_door))?
    }

    fn best(&self, executor: &Executor, place: Place, limit: Tier, fits: &dyn Fn(&Task) -> bool) -> Option<Task> {
        let view = executor.recorder.view();
        let (knowledge, trail) = (view.knowledge, &view.insight.trail);
        let in_view = knowledge.current().filter(|_| trail.here() == Some(place));
        let sighting = |key: &str, candidate: &Candidate| {
            let now =
                in_view.and_then(|state| Some(WidgetRef { state, widget: knowledge.screen(state).position(key)? }));
            let was_here =
                |at: &WidgetRef| knowledge.pages[place.page].overlay || trail.place_of(at.state) == Some(place);
            now.or([candidate.last, candidate.first].into_iter().find(was_here))
        };
        let page = Survey { frontier: self, executor, view, place };
        let widgets =
            knowledge.graph[place.page].candidates.iter().filter_map(|(key, candidate)| sighting(key, candidate));
        let tasks =
            widgets.filter(|at| !executor.is_banned(*at)).flat_map(|at| page.tasks(at)).chain(page.scroll(in_view));
        let is_open = |task: &Task| {
            let key = &knowledge.widget(task.at).key;
            let is_given_up =
                !self.given_up.is_empty() && self.given_up.contains(&(place.page, task.verb, key.clone()));
            !is_given_up && !is_only_elsewhere(executor, task.at) && !executor.crew.is_claimed(place.page, key)
        };
        let best = tasks
            .filter(|(tier, _, task)| {
                *tier <= limit && !(self.skips_similar && *tier == Tier::Similar) && is_open(task) && fits(task)
            })
            .min_by_key(|(tier, turn, task)| {
                let widget = knowledge.widget(task.at);
                let order = if widget.role == Role::Input { task.at.widget as u32 } else { self.lot(&widget.key) };
                (*tier, *turn == Turn::Tab, Some(task.at.state) != in_view, *turn, order)
            });
        best.map(|(_, _, task)| task)
    }
}

/// Whether another device has shown the widget, and this one had none when it last came to the page.
fn is_only_elsewhere(executor: &Executor, at: WidgetRef) -> bool {
    if executor.crew.is_alone() || executor.states.contains(&at.state) {
        return false;
    }
    let (knowledge, insight) = (executor.knowledge(), &executor.recorder.insight);
    let last = knowledge.last_arrival(knowledge.page_at(at.state)).map(|step| knowledge.steps[step].to);
    last.is_some_and(|state| {
        insight.trail.place_of(state) == insight.trail.place_of(at.state) && is_lacking(knowledge, insight, at, state)
    })
}
