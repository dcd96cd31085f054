//! A dependency, with its control and treated screens side by side.

use super::Sheet;
use crate::model::{Dependency, DependencyId, Evidence, Knowledge, Proof, StateId, Status};
use crate::screen::selector::Diff;
use crate::tui::text::{Line, count, line};
use crate::tui::theme::Tone;
use crate::tui::wireframe::{self, Mark, Marks};

pub fn status(status: Status) -> Line {
    let (sign, tone) = match status {
        Status::Confirmed => ("✓", Tone::Good),
        Status::Proposed => ("○", Tone::Plain),
        Status::Unreachable => ("?", Tone::Attention),
        Status::Refuted => ("✗", Tone::Faint),
    };
    line(format!("{sign} {status}"), tone)
}

/// Lists the dependencies that bear on another subject, if there are any.
pub fn write_related(sheet: &mut Sheet, knowledge: &Knowledge, bears: impl Fn(&Dependency) -> bool) {
    let mut related: Vec<&Dependency> = knowledge.dependencies.iter().filter(|it| bears(it)).collect();
    related.sort_by_key(|it| it.status != Status::Confirmed);
    if !related.is_empty() {
        sheet.heading(count(related.len(), "dependency"));
    }
    for dependency in related {
        sheet.item(status(dependency.status).fit(14), line(knowledge.describe_dependency(dependency), Tone::Plain));
    }
}

pub fn write(sheet: &mut Sheet, knowledge: &Knowledge, id: DependencyId) {
    let dependency = &knowledge.dependencies[id];
    let proof = match dependency.proof {
        Some(Proof::Control) => " against a control",
        Some(Proof::Novelty) => " by novelty, with no control",
        None => "",
    };
    sheet.title = line(format!("Dependency {id}"), Tone::Strong)
        .put(" · ", Tone::Faint)
        .then(&status(dependency.status))
        .put(proof, Tone::Plain);
    sheet.say(knowledge.describe_dependency(dependency), Tone::Strong);
    sheet.say(&dependency.reason, Tone::Plain);
    match &dependency.evidence {
        Some(evidence) => write_evidence(sheet, knowledge, dependency, evidence),
        None => {
            sheet.say("The device has shown no evidence for it.", Tone::Faint);
            sheet.heading(format!("{}, as recorded", knowledge.place_name(dependency.effect.state)));
            let marks = dependency.effect.widget.map(|widget| (widget, Mark::Target)).into_iter().collect();
            let screen = knowledge.screen(dependency.effect.state);
            sheet.lines.extend(wireframe::render(screen, &marks, sheet.width.min(50)).lines);
        }
    }
}

fn write_evidence(sheet: &mut Sheet, knowledge: &Knowledge, dependency: &Dependency, evidence: &Evidence) {
    let treated = &knowledge.steps[evidence.treated];
    if !evidence.methods.is_empty() {
        sheet.say(format!("{} ran only with these values.", count(evidence.methods.len(), "method")), Tone::Good);
    }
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
    let diff = Diff::between(knowledge.screen(left.1), knowledge.screen(right.1));
    let marks = |only_here: &[usize], mark: Mark, side: fn(&(usize, usize)) -> usize| -> Marks {
        let changed = diff.changed.iter().map(|pair| (side(pair), Mark::Changed));
        only_here.iter().map(|index| (*index, mark)).chain(changed).collect()
    };
    let half = sheet.half();
    let screen = |state, marks: Marks| wireframe::render(knowledge.screen(state), &marks, half.min(60)).lines;
    sheet.gap();
    if diff == Diff::default() {
        sheet.say("The two screens read the same.", Tone::Faint);
    } else {
        let differences = wireframe::differences(knowledge.screen(left.1), knowledge.screen(right.1));
        sheet.lines.push(differences.cut(sheet.width));
    }
    sheet.columns(line(&left.0, Tone::Accent).wrap(half), line(&right.0, Tone::Accent).wrap(half));
    sheet.columns(
        screen(left.1, marks(&diff.removed, Mark::Removed, |pair| pair.0)),
        screen(right.1, marks(&diff.added, Mark::Added, |pair| pair.1)),
    );
}
