//! Tells one crash from another by its stack, and finds the values that may have caused it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Insight;
use super::controls::is_one_way;
use super::identity::digest;
use super::ledger::is_variable;
use crate::model::*;
use crate::screen::text::{mask_numbers, words};

const CAUSED_BY: &str = "Caused by: ";
const TOP_FRAMES: usize = 3;
const OWN_FRAMES: usize = 2;
/// Frames that many crashes share: the platform's, the languages' and the system's libraries.
const COMMON: [&str; 10] =
    ["android.", "androidx.", "com.android.", "dalvik.", "java.", "javax.", "kotlin", "libcore.", "/apex/", "/system/"];

/// Without what changes from one build or process to the next: line numbers, addresses and install folders.
fn steady(line: &str) -> String {
    if let Some(cause) = line.strip_prefix(CAUSED_BY) {
        return cause.split(':').next().unwrap_or_default().to_owned();
    }
    let Some((_, native)) = line.split_once(" pc ") else {
        return mask_numbers(line.trim().trim_start_matches("at "));
    };
    let place = native.trim_start().split_once(' ').map_or("", |(_, rest)| rest.trim_start());
    let place = place.split(" (BuildId").next().unwrap_or_default();
    let installed = place.strip_prefix("/data/").and_then(|path| path.rsplit('/').next());
    mask_numbers(installed.unwrap_or(place))
}

/// The lines that tell a crash apart: its root cause, where that was thrown, and the app's own frames below.
pub fn telling_lines(stack: &[String]) -> Vec<usize> {
    let cause = stack.iter().rposition(|line| line.starts_with(CAUSED_BY));
    let frames = cause.map_or(0, |line| line + 1)..stack.len();
    let is_own = |line: &usize| !COMMON.iter().any(|prefix| steady(&stack[*line]).starts_with(prefix));
    let own = frames.clone().filter(is_own).take(OWN_FRAMES);
    let mut lines: Vec<usize> = cause.into_iter().chain(frames.take(TOP_FRAMES)).chain(own).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

pub fn key(exception: &str, stack: &[String]) -> String {
    let lines: Vec<String> = telling_lines(stack).into_iter().map(|line| steady(&stack[line])).collect();
    digest([exception].into_iter().chain(lines.iter().map(String::as_str)))
}

/// A value that had been changed when a crash came.
#[derive(Clone, Copy)]
pub struct Suspect {
    pub mse: MseId,
    pub value: usize,
    /// The step that gave it that value.
    pub since: StepId,
    /// It opens the way to the crash.
    pub is_gate: bool,
    /// It opens the way, the same action did no harm only without it, or the report has a word of its label.
    pub is_likely: bool,
}

/// "Tunneling" and `TunnelRenderer` start alike.
fn stems(text: &str) -> BTreeSet<String> {
    words(text)
        .into_iter()
        .filter(|word| word.chars().count() >= 4)
        .map(|word| word.chars().take(5).collect())
        .collect()
}

/// The likeliest first. `gates` are the values that open the way to the step.
pub fn suspects(knowledge: &Knowledge, insight: &Insight, step: &Step, gates: &[(MseId, usize)]) -> Vec<Suspect> {
    let values = &insight.values;
    let before = |mse: &Mse, step: StepId| {
        // A press is in doubt after any Clear, but has most likely lasted.
        values.before(mse.id, step).or_else(|| (is_one_way(mse) && !mse.trigger.is_empty()).then_some(1))
    };
    let action = knowledge.move_of(step);
    let alike =
        knowledge.steps.iter().filter(|it| it.action.verb == step.action.verb && knowledge.move_of(it) == action);
    let (crashed, harmless): (Vec<&Step>, Vec<&Step>) = alike.partition(|it| it.crash == step.crash);
    let page = step.from.and_then(|from| knowledge.page_of(from));
    let bears_on_page = |mse: MseId| {
        let on_page = |it: &&Dependency| it.status != Status::Refuted && knowledge.page_of(it.effect.state) == page;
        knowledge.dependencies.iter().filter(on_page).any(|it| it.causes.iter().any(|cause| cause.mse == mse))
    };
    let report = step.crash.map(|id| &knowledge.crashes[id]).map(|crash| {
        let frames = telling_lines(&crash.stack).into_iter().map(|line| &crash.stack[line]);
        stems(&Vec::from_iter(frames.chain([&crash.message]).map(String::as_str)).join(" "))
    });
    let is_mentioned = |mse: &Mse| report.as_ref().is_some_and(|report| !report.is_disjoint(&stems(&mse.label)));
    let mut ranked = Vec::new();
    for mse in knowledge.mses.iter().filter(|mse| is_variable(knowledge, insight, mse)) {
        let Some(value) = before(mse, step.id).filter(|it| *it != 0 && mse.values[*it].setter.is_some()) else {
            continue;
        };
        let differs = |other: &&&Step| before(mse, other.id).is_some_and(|then| then != value);
        let (is_gate, contrasts) = (gates.contains(&(mse.id, value)), harmless.iter().filter(differs).count());
        let is_cleared = crashed.iter().any(|other| differs(&other));
        let since = values
            .changed_at(mse.id, knowledge.lane_of(step.id))
            .take_while(|change| *change < step.id)
            .last()
            .unwrap_or(step.id);
        let is_likely = is_gate || (!is_cleared && contrasts == harmless.len() && (contrasts > 0 || is_mentioned(mse)));
        let rank = (!is_gate, is_cleared, Reverse((contrasts, is_mentioned(mse), bears_on_page(mse.id), since)));
        ranked.push((rank, Suspect { mse: mse.id, value, since, is_gate, is_likely }));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, suspect)| suspect).collect()
}

#[cfg(test)]
mod tests {
    use super::key;

    fn key_of(stack: &[&str]) -> String {
        key("E", &Vec::from_iter(stack.iter().map(|line| line.to_string())))
    }

    #[test]
    fn a_wrapped_exception_is_known_by_its_root_cause() {
        let wrapped = |cause: &str, frame: &str| {
            let launch = "at android.app.ActivityThread.performLaunchActivity(ActivityThread.java:3449)";
            key_of(&[launch, launch, launch, cause, frame])
        };
        let first = wrapped("Caused by: x.Missing: id 7", "at app.Feed.load(Feed.kt:10)");
        assert_eq!(first, wrapped("Caused by: x.Missing: name Ada", "at app.Feed.load(Feed.kt:12)"));
        assert_ne!(first, wrapped("Caused by: x.Missing: id 7", "at app.Cart.sum(Cart.kt:10)"));
        assert_ne!(first, wrapped("Caused by: x.Other", "at app.Feed.load(Feed.kt:10)"));
    }

    #[test]
    fn a_native_crash_is_known_by_the_apps_frames_wherever_it_is_installed() {
        let aborted = |frame: &str| {
            let abort = "#00 pc 000000000005a1fc /apex/com.android.runtime/lib64/bionic/libc.so (abort+164)";
            key_of(&[abort, abort, abort, frame])
        };
        let first =
            aborted("#03 pc 00000000000f1a /data/app/~~aB==/a.b-x==/lib/arm64/libapp.so (decode+12) (BuildId: ab)");
        assert_eq!(
            first,
            aborted("#03 pc 00000000000e2c /data/app/~~Zq==/a.b-y==/lib/arm64/libapp.so (decode+20) (BuildId: f)")
        );
        assert_ne!(first, aborted("#03 pc 00000000000f1a /data/app/~~aB==/a.b-x==/lib/arm64/libapp.so (render+12)"));
    }
}
