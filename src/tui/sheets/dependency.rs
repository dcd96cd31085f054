//! A dependency, with its control and treated screens side by side.

use super::{Sheet, methods};
use crate::model::{Dependency, DependencyId, Evidence, Knowledge, PlanStatus, Proof, StateId, Status, Verdict};
use crate::tui::bindings::{Action, Vet};
use crate::tui::model::Model;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, count, line};
use crate::tui::theme::Tone;
use crate::tui::wireframe::{self, Mark};

pub fn status(status: Status) -> Line {
    let (sign, tone) = match status {
        Status::Confirmed => ("✓", Tone::Good),
        Status::Proposed => ("○", Tone::Plain),
        Status::Unreachable => ("?", Tone::Attention),
        Status::Refuted => ("✗", Tone::Faint),
    };
    line(format!("{sign} {status}"), tone)
}

pub fn verdict(verdict: Verdict) -> Line {
    match verdict {
        Verdict::Accepted => line("★ accepted", Tone::Accent),
        Verdict::Rejected => line("⊘ rejected", Tone::Bad),
    }
}

/// `When Autoplay on Settings is on, "Up next" on Player changes.`
pub fn sentence(knowledge: &Knowledge, id: DependencyId) -> Line {
    let dependency = &knowledge.dependencies[id];
    let causes = dependency.causes.iter().enumerate().fold(Line::default(), |text, (index, cause)| {
        text.put(if index == 0 { "When " } else { " and " }, Tone::Plain)
            .put(&knowledge.mses[cause.mse].label, Tone::Strong)
            .put(format!(" on {} is ", knowledge.pages[knowledge.mse_page(cause.mse)].title), Tone::Plain)
            .put(&cause.value, Tone::Cause)
    });
    let page = knowledge.place_name(dependency.effect.state);
    let effect = match knowledge.effect_label(dependency.effect) {
        Some(label) if dependency.effect.widget.is_none() => format!("{page}, opened by \"{label}\","),
        Some(label) => format!("\"{label}\" on {page}"),
        None => page.to_owned(),
    };
    causes.put(", ", Tone::Plain).put(effect, Tone::Strong).put(" changes.", Tone::Plain)
}

/// Lists the dependencies that bear on another subject, if there are any.
pub fn write_related(sheet: &mut Sheet, knowledge: &Knowledge, bears: impl Fn(&Dependency) -> bool) {
    let mut related: Vec<&Dependency> = knowledge.listed_dependencies().filter(|it| bears(it)).collect();
    related.sort_by_key(|it| it.status != Status::Confirmed);
    if !related.is_empty() {
        sheet.heading(count(related.len(), "dependency"));
    }
    for dependency in related {
        let standing = knowledge.verdict(dependency.id).map_or(status(dependency.status), verdict);
        sheet.item(standing.fit(14), line(knowledge.describe_dependency(dependency), Tone::Plain));
    }
}

pub fn write(sheet: &mut Sheet, model: &Model, id: DependencyId) {
    let knowledge = model.knowledge();
    let dependency = &knowledge.dependencies[id];
    let proof = match dependency.proof {
        Some(Proof::Control) => " against a control",
        Some(Proof::Novelty) => " by novelty, with no control",
        None => "",
    };
    sheet.title = line(format!("Dependency {id}"), Tone::Strong)
        .put(" · ", Tone::Faint)
        .then(&status(dependency.status))
        .put(proof, Tone::Plain)
        .then(&model.verdict(id).map(|it| line(" · ", Tone::Faint).then(&verdict(it))).unwrap_or_default());
    sheet.wrap(sentence(knowledge, id));
    write_reasons(sheet, model, dependency);
    match &dependency.evidence {
        Some(evidence) => {
            write_evidence(sheet, knowledge, dependency, evidence);
            methods::write(sheet, model, Subject::Dependency(id), "ran only with these values");
        }
        None => {
            let key = model.key(Action::Vet(Vet::Retest));
            sheet.say(format!("No screen shows it yet. {key} tests it on the device."), Tone::Faint);
            sheet.heading(format!("{}, as recorded", knowledge.place_name(dependency.effect.state)));
            let marks = dependency.effect.widget.map(|widget| (widget, Mark::Target)).into_iter().collect();
            let screen = knowledge.screen(dependency.effect.state);
            sheet.lines.extend(wireframe::render(screen, &marks, sheet.width.min(50)).lines);
        }
    }
}

/// What the tester, the reasoner and the device have said of it.
fn write_reasons(sheet: &mut Sheet, model: &Model, dependency: &Dependency) {
    let (knowledge, id) = (model.knowledge(), dependency.id);
    let comment = knowledge.vetting(id).comment;
    if !comment.is_empty() {
        sheet.field("Comment", line(comment, Tone::Accent));
    }
    let retest = knowledge.plans.iter().rfind(|plan| plan.tests == Some(id));
    if let Some(plan) = retest.filter(|plan| plan.status != PlanStatus::Skipped) {
        sheet.field("Retest", line(super::plan::result(knowledge, plan.id), Tone::Attention));
    }
    let assessed = dependency.causes.iter().filter_map(|cause| knowledge.assessments.get(&cause.mse));
    let expected = knowledge.expectations.get(&id).cloned();
    let expected = expected.unwrap_or_else(|| Vec::from_iter(assessed.map(|it| it.reason.as_str())).join(" "));
    let seen = dependency.reason.strip_prefix(&expected).unwrap_or(&dependency.reason).trim();
    for (name, text) in
        [("Reason", expected.as_str()), ("Device", seen)].into_iter().filter(|(_, text)| !text.is_empty())
    {
        sheet.field(name, line(text, Tone::Plain));
    }
}

fn write_evidence(sheet: &mut Sheet, knowledge: &Knowledge, dependency: &Dependency, evidence: &Evidence) {
    let treated = &knowledge.steps[evidence.treated];
    let causes: Vec<String> = dependency.causes.iter().map(|cause| knowledge.describe_setting(cause)).collect();
    let with = (format!("Treated: with {}", causes.join(" and ")), treated.to);
    for (index, control) in evidence.controls.iter().enumerate() {
        let name = causes.get(index).map_or("Control".into(), |cause| format!("Control: without {cause}"));
        compare(sheet, knowledge, &(name, knowledge.steps[*control].to), &with);
    }
    if evidence.controls.is_empty() {
        let first = knowledge.page_of(treated.to).and_then(|page| knowledge.graph[page].states.first().copied());
        let before = match first.filter(|first| *first != treated.to) {
            Some(first) => ("Not a control: the page as first seen".into(), first),
            None => ("Not a control: the screen before".into(), treated.from.unwrap_or(treated.to)),
        };
        compare(sheet, knowledge, &before, &with);
    }
}

fn compare(sheet: &mut Sheet, knowledge: &Knowledge, left: &(String, StateId), right: &(String, StateId)) {
    sheet.side_by_side((&left.0, knowledge.screen(left.1)), (&right.0, knowledge.screen(right.1)));
}
