//! A plan: what it sets, what it replays, why, and what it gained.

use std::collections::{BTreeMap, BTreeSet};

use super::{Sheet, dependency, methods, steps};
use crate::model::{Feedback, Knowledge, Outcome, PageId, Plan, PlanId, PlanStatus, Purpose};
use crate::tui::model::Model;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, capitalized, count, line};
use crate::tui::theme::Tone;

const MOST_STEPS: usize = 200;

/// A sign and a word for where a plan stands.
pub fn standing(model: &Model, plan: &Plan) -> (&'static str, &'static str, Tone) {
    match (plan.outcome.as_ref().map(|outcome| outcome.feedback), plan.status) {
        _ if model.waiting_plan() == Some(plan.id) => ("?", "waiting for you", Tone::Attention),
        (Some(Feedback::Discovery), _) => ("✓", "found something", Tone::Good),
        (Some(Feedback::Mismatch), _) => ("=", "nothing new", Tone::Faint),
        (Some(Feedback::Failure), _) => ("✗", "failed", Tone::Bad),
        (None, PlanStatus::Running) if model.is_under_way() => ("●", "running", Tone::Accent),
        (Some(Feedback::Cut), _) | (None, PlanStatus::Running) => ("◐", "cut short", Tone::Faint),
        (None, PlanStatus::Skipped) => ("-", "skipped", Tone::Faint),
        (None, PlanStatus::Proposed) if plan.kind.is_the_testers() => ("○", "queued", Tone::Attention),
        (None, status) => ("○", status.name(), Tone::Plain),
    }
}

/// `+12 methods +2 states`.
pub fn gain(knowledge: &Knowledge, outcome: &Outcome) -> Line {
    let gains =
        [(outcome.methods as usize, knowledge.totals.unit()), (outcome.states, "state"), (outcome.pages, "page")];
    let gains: Vec<String> = gains.iter().filter(|it| it.0 > 0).map(|it| format!("+{}", count(it.0, it.1))).collect();
    if gains.is_empty() { line("no new coverage", Tone::Faint) } else { line(gains.join(" "), Tone::Good) }
}

pub fn write(sheet: &mut Sheet, model: &Model, id: PlanId) {
    let knowledge = model.knowledge();
    let plan = &knowledge.plans[id];
    let (_, word, tone) = standing(model, plan);
    sheet.title = line(capitalized(&id.to_string()), Tone::Strong)
        .put(format!(" · {} · ", plan.kind), Tone::Faint)
        .put(word, tone);
    if let Some(outcome) = &plan.outcome {
        sheet.wrap(
            gain(model.knowledge(), outcome)
                .put(format!(" in {} ({})", count(outcome.events, "event"), outcome.feedback), Tone::Plain),
        );
        sheet.say(
            capitalized(&outcome.detail),
            if outcome.feedback == Feedback::Failure { Tone::Bad } else { Tone::Plain },
        );
        sheet.gap();
    }
    if plan.wipe {
        sheet.say("! It erases the app's data first.", Tone::Attention);
    }
    // A long plan leads with its size, its reason and its gains, which would otherwise be out of sight.
    let long = plan.settings.len() + plan.targets.len() > 6;
    if long {
        let (values, pages) = (count(plan.settings.len(), "value"), count(plan.targets.len(), "page"));
        sheet.wrap(line(format!("Sets {values}, then replays {pages}. "), Tone::Strong).put(&plan.reason, Tone::Plain));
        write_gains(sheet, model, plan);
        sheet.gap();
    }
    write_settings(sheet, model, plan);
    let taken = model
        .steps_of(id)
        .into_iter()
        .filter(|step| plan.status == PlanStatus::Running && step.purpose != Purpose::Mutate);
    let replayed: BTreeSet<PageId> = taken.filter_map(|step| knowledge.page_of(step.to)).collect();
    let target = |page: &PageId| {
        line(&knowledge.pages[*page].title, Tone::Plain).put_if(replayed.contains(page), " ✓", Tone::Good)
    };
    sheet.flow(line("Replay ", Tone::Faint), plan.targets.iter().map(target));
    if !long && !plan.reason.is_empty() {
        sheet.item(line("Why    ", Tone::Faint), line(&plan.reason, Tone::Plain));
    }
    if !long {
        write_gains(sheet, model, plan);
    }
    write_results(sheet, model, plan);
}

/// The settings, by page.
fn write_settings(sheet: &mut Sheet, model: &Model, plan: &Plan) {
    let knowledge = model.knowledge();
    if plan.settings.is_empty() {
        return sheet.item(line("Set    ", Tone::Faint), line("nothing: the values stay as they are", Tone::Plain));
    }
    let mut by_page: BTreeMap<PageId, Vec<Line>> = BTreeMap::new();
    for setting in &plan.settings {
        let value = line(" = ", Tone::Faint).put(&setting.value, Tone::Cause).cut(sheet.width / 2);
        let label =
            line(&knowledge.mses[setting.mse].label, Tone::Plain).cut(sheet.width.saturating_sub(value.width() + 7));
        by_page.entry(knowledge.mse_page(setting.mse)).or_default().push(label.then(&value));
    }
    for (index, (page, settings)) in by_page.into_iter().enumerate() {
        let start = line(if index == 0 { "Set" } else { "" }, Tone::Faint).fit(7);
        let page = line(&knowledge.pages[page].title, Tone::Strong).cut(sheet.width / 3).put(": ", Tone::Faint);
        if settings.iter().all(|setting| 7 + page.width() + setting.width() <= sheet.width) {
            sheet.flow(start.then(&page), settings);
        } else {
            sheet.lines.push(start.then(&page));
            sheet.flow(Line::default().space(7), settings);
        }
    }
}

fn write_results(sheet: &mut Sheet, model: &Model, plan: &Plan) {
    let knowledge = model.knowledge();
    dependency::write_related(sheet, knowledge, |it| {
        it.evidence.as_ref().is_some_and(|evidence| knowledge.steps[evidence.treated].plan == Some(plan.id))
    });
    if let Some(outcome) = plan.outcome.as_ref().filter(|outcome| !outcome.failed_prefix.is_empty()) {
        sheet.heading("The steps that did not replay");
        outcome.failed_prefix.iter().for_each(|step| sheet.wrap(steps::sentence(knowledge, &knowledge.steps[*step])));
    }
    let taken = model.steps_of(plan.id);
    if !taken.is_empty() {
        sheet.heading(count(taken.len(), "step"));
        if plan.status == PlanStatus::Running {
            let room = sheet.height.saturating_sub(sheet.lines.len()).max(3);
            return steps::write(sheet, knowledge, &taken[taken.len().saturating_sub(room)..]);
        }
        steps::write(sheet, knowledge, &taken[..taken.len().min(MOST_STEPS)]);
        sheet.more(taken.len(), MOST_STEPS);
    }
}

fn write_gains(sheet: &mut Sheet, model: &Model, plan: &Plan) {
    let (index, taken) = (&model.timeline.index, model.steps_of(plan.id));
    if taken.is_empty() || plan.status == PlanStatus::Running {
        return;
    }
    let activities = Vec::from_iter(taken.iter().filter_map(|step| index.new_activities.get(&step.id)));
    let pages =
        taken.iter().filter_map(|step| Some(&model.knowledge().pages[*index.new_pages.get(&step.id)?].title)).collect();
    for (noun, names) in [("activity", activities), ("page", pages)].into_iter().filter(|(_, names)| !names.is_empty())
    {
        sheet.heading(format!("{} gained", count(names.len(), noun)));
        sheet.flow(Line::default(), names.into_iter().map(|name| line(name, Tone::Plain)));
    }
    methods::write(sheet, model, Subject::Plan(plan.id), "gained");
}

/// How a plan that has ended went, in a sentence.
pub fn result(knowledge: &Knowledge, id: PlanId) -> String {
    let plan = &knowledge.plans[id];
    match (&plan.outcome, plan.tests) {
        (Some(outcome), _) if !outcome.detail.is_empty() => format!("Plan {}: {}", id.0, outcome.detail),
        (Some(outcome), _) if outcome.feedback == Feedback::Cut => format!("Plan {} was cut short.", id.0),
        (Some(_), Some(tested)) => format!("Plan {} left {tested} {}.", id.0, knowledge.dependencies[tested].status),
        (Some(outcome), None) => format!("Plan {} ran: {}.", id.0, gain(knowledge, outcome).plain()),
        (None, _) => {
            format!("Plan {} is {}.", id.0, if plan.status == PlanStatus::Running { "running" } else { "queued" })
        }
    }
}
