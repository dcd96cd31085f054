//! Finds the module that a run is confined to, by opening pages and changing nothing on them.

use super::Going;
use super::frontier::{Task, Tier};
use super::pilot::Pilot;
use crate::analysis::routes::Hop;
use crate::model::{Purpose, Stage, Strategy};
use crate::screen::Role;
use crate::screen::text::words;

/// Once a part of the module is found, the search for the rest has this share of the budget before that part's turn.
const SEARCH_SHARE: f64 = 0.25;
/// Words this long match their longer forms too.
const STEM: usize = 4;

type Fits<'a> = &'a dyn Fn(&Task) -> bool;

/// Tells whether any page of the module is known.
pub fn find_module(pilot: &mut Pilot) -> Going<bool> {
    let is_found = |pilot: &Pilot| pilot.knowledge().unmatched_patterns().len() < pilot.knowledge().within().len();
    // A random walk never ends, so there is no later.
    let share = if pilot.executor.settings.strategy == Strategy::Random { 0.5 } else { SEARCH_SHARE };
    search(pilot, |pilot| is_found(pilot) && pilot.executor.share_spent() > share)?;
    Ok(pilot.knowledge().within().is_empty() || is_found(pilot))
}

/// Looks for the parts that are still missing, and tells whether one turned up.
pub fn find_rest(pilot: &mut Pilot) -> Going<bool> {
    let missing = pilot.knowledge().unmatched_patterns().len();
    search(pilot, |pilot| pilot.knowledge().unmatched_patterns().len() < missing)?;
    let left = Vec::from_iter(pilot.knowledge().unmatched_patterns().into_iter().cloned());
    for pattern in left.iter().filter(|_| left.len() == missing) {
        let subject = format!("Nothing matches \"{}\"", pattern.as_str());
        pilot
            .executor
            .recorder
            .note(subject, "No page that opens without changing the app has that location or title.")?;
    }
    Ok(left.len() < missing)
}

fn search(pilot: &mut Pilot, is_enough: impl Fn(&Pilot) -> bool) -> Going {
    let mut hops = 0;
    while !pilot.knowledge().unmatched_patterns().is_empty() && !is_enough(pilot) {
        pilot.executor.recorder.enter(Stage::Explore)?;
        pilot.recover()?;
        let Some((task, route)) = next_door(pilot) else { break };
        pilot.advance(&task, route.first().copied(), &mut hops, Purpose::Navigate)?;
    }
    Ok(())
}

/// A widget that shares a word with a pattern comes first, however far away it is. Then come tabs and the first toolbar.
fn next_door(pilot: &Pilot) -> Option<(Task, Vec<Hop>)> {
    let (knowledge, package) = (pilot.knowledge(), words(pilot.executor.recorder.target()));
    let mut sought: Vec<String> = knowledge.unmatched_patterns().iter().flat_map(|it| words(it.as_str())).collect();
    sought.retain(|word| word != "activity" && !package.contains(word));
    let is_like =
        |a: &String, b: &String| a == b || (a.len().min(b.len()) >= STEM && (a.starts_with(b) || b.starts_with(a)));
    let is_promising = |task: &Task| {
        let widget = knowledge.widget(task.at);
        let own = words(&format!("{} {}", widget.label, widget.id));
        !task.verb.is_scroll() && own.iter().any(|word| sought.iter().any(|other| is_like(word, other)))
    };
    let is_signpost = |task: &Task| {
        let (screen, widget) = (knowledge.screen(task.at.state), knowledge.widget(task.at));
        widget.role == Role::Tab
            || (widget.in_bar && !screen.overlay && pilot.insight().trail.start() == Some(task.place))
    };
    let choices: [(Tier, Fits); 4] = [
        (Tier::Similar, &is_promising),
        (Tier::Fresh, &is_signpost),
        (Tier::Fresh, &|_| true),
        (Tier::Similar, &|_| true),
    ];
    choices
        .into_iter()
        .find_map(|(limit, fits)| pilot.nearest(|place| pilot.frontier.door(&pilot.executor, place, limit, fits)))
}
