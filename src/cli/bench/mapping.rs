//! How long a large suite takes to map onto a large graph.

use std::collections::BTreeMap;
use std::time::Instant;

use super::long_session;
use super::runner::Runner;
use crate::analysis::Insight;
use crate::analysis::mapping::{Conventions, Mapper};
use crate::cli::error::{Error, Exit, Outcome};
use crate::cli::output;
use crate::model::*;
use crate::screen::{Action, Role, Screen, Verb, Widget};
use crate::session::Session;

/// A long session has a page for every 50 events.
const EVENTS: u64 = 100_000;
const CASES: usize = 1_000;

pub fn run(runner: &Runner) -> Outcome {
    let folder = long_session::make(runner, runner.options.events.unwrap_or(EVENTS))?;
    let start = Instant::now();
    let mut knowledge = Session::open(&folder)?.knowledge;
    let opened = start.elapsed().as_secs_f64();
    join_copies(&mut knowledge).map_err(Error::outside)?;
    let scripts = suite(&knowledge);
    let start = Instant::now();
    let insight = Insight::of(&knowledge);
    let mapper = Mapper::new(&knowledge, &insight, &Conventions::default());
    let indexed = start.elapsed().as_secs_f64();
    let mapped = scripts.iter().filter(|script| mapper.map(script).is_mapped()).count();
    let searched = start.elapsed().as_secs_f64() - indexed;
    output::text(&format!(
        "{} cases on {} pages and {} events: {mapped} mapped.\n\
         Open {opened:.1} s, index {indexed:.1} s, map {searched:.1} s: {:.1} s in all.",
        scripts.len(),
        knowledge.live_pages().count(),
        knowledge.events,
        opened + indexed + searched,
    ))
    .map(|()| Exit::Clean)
}

/// The copies of the run lie apart, so the first page is given a button for each. Every page can then be reached.
fn join_copies(knowledge: &mut Knowledge) -> Result<(), Invalid> {
    let starts = knowledge.steps.iter().filter(|step| step.action.verb == Verb::Wipe);
    let homes = starts.filter_map(|step| Some((knowledge.page_of(step.to)?, step.to)));
    let homes: BTreeMap<PageId, StateId> = homes.filter(|(page, _)| !knowledge.pages[*page].overlay).collect();
    let (Some(first), Some(step)) = (homes.values().next(), knowledge.steps.last().cloned()) else { return Ok(()) };
    let button = |page: &PageId| Widget {
        key: page.to_string(),
        label: format!("Wing {page}"),
        role: Role::Button,
        ..Widget::default()
    };
    let screen = Screen { widgets: homes.keys().skip(1).map(button).collect(), ..knowledge.screen(*first).clone() };
    let hall = knowledge.states.next_id();
    let state = Record::State(Box::new(State { id: hall, screen, ..knowledge.states[*first].clone() }));
    let steps = homes.values().skip(1).enumerate().map(|(index, to)| {
        let (id, action) = (StepId(step.id.0 + 1 + index as u32), Action::on(Verb::Tap, index));
        Record::Step(Step { id, from: Some(hall), action, to: *to, gained: None, crash: None, ..step.clone() })
    });
    let mut records = [state].into_iter().chain(steps);
    records.try_for_each(|record| knowledge.apply(Entry { seq: knowledge.seq + 1, time: 0, device: None, record }))
}

/// Cases of two clauses and an expectation, about widgets from all over the graph.
fn suite(knowledge: &Knowledge) -> Vec<Script> {
    let seen = knowledge.live_pages().flat_map(|page| knowledge.graph[page.id].candidates.values());
    let worded = seen.filter_map(|candidate| {
        let (widget, page) = (knowledge.widget(candidate.first), knowledge.place_name(candidate.first.state));
        let deed = match widget.role {
            Role::Switch => format!("turn off {}", widget.label.to_lowercase()),
            Role::Radio => format!("choose {}", widget.label.to_lowercase()),
            Role::Input => format!("type \"abc\" into {}", widget.label.to_lowercase()),
            _ => return None,
        };
        Some(format!("Open {page} and {deed}, then check that it is saved"))
    });
    let texts: Vec<String> = worded.collect();
    let spread = (0..CASES).filter_map(|index| texts.get(index * texts.len() / CASES));
    spread.map(|text| Script { text: text.clone(), ..Script::default() }).collect()
}
