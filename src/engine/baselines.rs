//! The two plain explorers: TestWeaver's depth-first search, and random.

use std::collections::HashSet;

use super::Going;
use super::pilot::Pilot;
use crate::model::{Move, PageId, Purpose, Stage, StepId, Strategy, WidgetRef};
use crate::screen::{Action, Kind, Role, Verb};

/// One in this many random actions is Back.
const BACK_ODDS: usize = 12;
/// The most scrolls down one page in a depth-first search.
const MAX_SCROLLS: usize = 10;

/// The plain use of a widget.
fn use_widget(pilot: &mut Pilot, widget: usize) -> Going<Option<StepId>> {
    let (verb, text) = match pilot.screen().widgets[widget].role {
        Role::Input => (Verb::Input, Some(pilot.value_for(widget)?)),
        Role::List if pilot.screen().widgets[widget].kind.is_sideways() => (Verb::ScrollRight, None),
        Role::List => (Verb::ScrollDown, None),
        Role::Slider => {
            let is_random = pilot.executor.settings.strategy == Strategy::Random;
            (Verb::Drag, Action::drag(widget, if is_random { pilot.random.u8(..=4) * 25 } else { 100 }).text)
        }
        _ => (Verb::Tap, None),
    };
    pilot.executor.act(Action { verb, widget: Some(widget), text }, Purpose::Explore)
}

/// From outside the run's module, goes to any of its pages. Tells whether the device is then in it.
fn enter_module(pilot: &mut Pilot) -> Going<bool> {
    let here = pilot.recover()?;
    let knowledge = pilot.knowledge();
    if knowledge.is_within(here.page) {
        return Ok(true);
    }
    let inside: Vec<PageId> =
        knowledge.live_pages().map(|page| page.id).filter(|it| knowledge.is_within(*it)).collect();
    let any = pilot.random.choice(inside.iter().copied());
    pilot.forgive();
    Ok(pilot.go(|place| Some(place.page) == any, Purpose::Navigate)?
        || pilot.go(|place| inside.contains(&place.page), Purpose::Navigate)?)
}

pub fn random(pilot: &mut Pilot) -> Going {
    pilot.executor.recorder.enter(Stage::Explore)?;
    loop {
        if !enter_module(pilot)? {
            return Ok(());
        }
        let state = pilot.state();
        let usable = |index: &usize| {
            let (widget, at) = (&pilot.screen().widgets[*index], WidgetRef { state, widget: *index });
            let known_held = pilot.executor.held_record(at).is_some() && pilot.executor.is_held(at);
            widget.role.is_interactive()
                && widget.kind != Kind::PickerPart
                && !widget.disabled
                && !known_held
                && !pilot.executor.is_banned(at)
        };
        let choices: Vec<usize> = (0..pilot.screen().widgets.len()).filter(usable).collect();
        let choice = pilot.random.choice(choices).filter(|_| pilot.random.usize(..BACK_ODDS) != 0);
        let rarely = pilot.random.usize(..3) == 0;
        match choice.map(|index| (index, &pilot.screen().widgets[index])) {
            None => pilot.send(Verb::Back, Purpose::Explore)?,
            Some((index, widget)) if rarely && widget.role == Role::List => {
                let verb = if widget.kind.is_sideways() { Verb::ScrollLeft } else { Verb::ScrollUp };
                pilot.executor.act(Action::on(verb, index), Purpose::Explore)?
            }
            Some((index, widget)) if rarely && widget.long_press => {
                pilot.executor.act(Action::on(Verb::LongPress, index), Purpose::Explore)?
            }
            Some((index, _)) => use_widget(pilot, index)?,
        };
    }
}

/// A page under way, and the steps from the start that lead to it.
struct Visit {
    page: PageId,
    path: Vec<StepId>,
    depth: usize,
    scrolls: usize,
}

/// Algorithm 1 of TestWeaver: use each widget once, descend into each new page, and return by restarting and replaying.
#[derive(Default)]
pub struct DepthFirst {
    pages: HashSet<PageId>,
    used: HashSet<(PageId, String)>,
    stack: Vec<Visit>,
}

impl DepthFirst {
    pub fn run(&mut self, pilot: &mut Pilot) -> Going {
        let Self { pages, used, stack } = self;
        pilot.executor.recorder.enter(Stage::Explore)?;
        if pages.is_empty() {
            let (here, knowledge) = (pilot.recover()?.page, pilot.knowledge());
            // A module may have several ways in.
            let inside = knowledge.live_pages().map(|page| page.id).filter(|page| knowledge.is_within(*page));
            let roots = if knowledge.within().is_empty() { vec![here] } else { inside.collect() };
            pages.extend(&roots);
            stack.extend(roots.into_iter().map(|page| Visit { page, path: Vec::new(), depth: 1, scrolls: 0 }));
        }
        loop {
            let Some(visit) = stack.last_mut() else { return Ok(()) };
            visit.page = pilot.knowledge().successor(visit.page).unwrap_or(visit.page);
            let Some(seen) = next_widget(pilot, visit, used) else {
                stack.pop();
                continue;
            };
            pilot.claim(seen);
            if !return_to(pilot, visit)? {
                stack.pop();
                continue;
            }
            if pilot.knowledge().widget(seen).kind.is_sideways() {
                // A restart has turned it back to its start.
                pilot.leaf_through(Purpose::Navigate)?;
            }
            let widget = pilot.reveal(seen, Purpose::Navigate)?;
            let known = pilot.knowledge().graph[visit.page].candidates.len();
            let step = widget.map(|widget| use_widget(pilot, widget)).transpose()?.flatten();
            let (knowledge, is_list) = (pilot.knowledge(), pilot.knowledge().widget(seen).role == Role::List);
            visit.scrolls += usize::from(is_list);
            // A list is scrolled for as long as that shows new rows.
            if !(is_list && step.is_some() && knowledge.graph[visit.page].candidates.len() > known) {
                used.insert((visit.page, knowledge.widget(seen).key.clone()));
            }
            let Some(step) = step else { continue };
            let path = visit.path.iter().copied().chain([step]).collect();
            let (depth, inside) = (visit.depth + 1, pilot.here().filter(|here| pilot.knowledge().is_within(here.page)));
            if let Some(here) = inside.filter(|here| depth <= pilot.executor.settings.depth && pages.insert(here.page))
            {
                stack.push(Visit { page: here.page, path, depth, scrolls: 0 });
            }
        }
    }
}

/// In the order in which they were seen, but a list is scrolled after its rows.
fn next_widget(pilot: &Pilot, visit: &Visit, used: &HashSet<(PageId, String)>) -> Option<WidgetRef> {
    let knowledge = pilot.knowledge();
    let unused =
        knowledge.graph[visit.page].candidates.iter().filter(|(key, _)| !used.contains(&(visit.page, (*key).clone())));
    let is_list = |at: WidgetRef| knowledge.widget(at).role == Role::List;
    // Each turn of a wheel shows another number.
    let is_spare = |at: WidgetRef| {
        let cell = knowledge.widget(at);
        cell.kind == Kind::Dial && pilot.insight().controls.set_by(visit.page, &cell.key).is_empty()
    };
    // What a device that is lost has tried is tried again, for the pages behind it.
    let is_anothers = |step: &StepId| {
        let lane = knowledge.lane_of(*step);
        knowledge.steps[*step].purpose == Purpose::Explore
            && pilot.executor.crew.others().any(|(other, _)| other == lane)
    };
    let is_taken = |key: &str| {
        let taps = knowledge.graph[visit.page].edges.get(&Move::new(Verb::Tap, key));
        pilot.executor.crew.is_claimed(visit.page, key) || taps.is_some_and(|taps| taps.iter().any(is_anothers))
    };
    let open = unused
        .filter(|(key, _)| !is_taken(key))
        .map(|(_, it)| it)
        .filter(|it| !is_spare(it.last))
        .filter(|it| !knowledge.widget(it.last).disabled && (!is_list(it.last) || visit.scrolls < MAX_SCROLLS));
    open.min_by_key(|candidate| (is_list(candidate.last), candidate.order)).map(|candidate| candidate.last)
}

fn return_to(pilot: &mut Pilot, visit: &Visit) -> Going<bool> {
    let arrived = |pilot: &Pilot| pilot.here().is_some_and(|here| here.page == visit.page);
    if !arrived(pilot) {
        pilot.send(Verb::Restart, Purpose::Navigate)?;
        if !pilot.knowledge().within().is_empty() {
            let root = visit.path.first().and_then(|step| pilot.insight().trail.mark(*step).from);
            root.map(|root| pilot.go(|place| place == root, Purpose::Navigate)).transpose()?;
        }
        for step in &visit.path {
            if pilot.here().is_none() || pilot.repeat(*step, Purpose::Navigate)?.is_none() {
                break;
            }
        }
    }
    Ok(arrived(pilot) || pilot.go(|place| place.page == visit.page, Purpose::Navigate)?)
}
