//! A test case: its path, how far it ran, what was healed, and the evidence of a failure.

use super::{Sheet, steps};
use crate::model::{CaseId, CaseRun, CaseStep, CaseVerdict, Gap, Gesture, Knowledge, Part, Selector};
use crate::tui::bindings::{Action, CaseAction};
use crate::tui::digest::case_verdict;
use crate::tui::model::Model;
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;
use crate::tui::wireframe;

/// The steps on the device that are shown before a failure.
const LAST_STEPS: usize = 8;

pub fn verdict(verdict: CaseVerdict) -> Line {
    let (sign, tone) = match verdict {
        CaseVerdict::Mapped => ("○", Tone::Plain),
        CaseVerdict::Unmapped => ("?", Tone::Attention),
        CaseVerdict::Running => ("●", Tone::Accent),
        CaseVerdict::Passed => ("✓", Tone::Good),
        CaseVerdict::Failed => ("✗", Tone::Bad),
        CaseVerdict::Blocked => ("!", Tone::Attention),
        CaseVerdict::Flaky => ("◐", Tone::Attention),
        CaseVerdict::Unchecked => ("~", Tone::Attention),
    };
    line(format!("{sign} {verdict}"), tone)
}

pub fn named(target: &Selector) -> String {
    let name = [&target.label, &target.id].into_iter().find(|name| !name.is_empty());
    name.map_or(format!("a {}", target.role.name()), |name| format!("\"{name}\""))
}

/// `turn "Autoplay" off`.
pub fn describe(knowledge: &Knowledge, step: &CaseStep) -> Line {
    let name = named(&step.target);
    let name = if step.any { format!("any row like {name}") } else { name };
    let secret = step.target.at.is_some_and(|at| knowledge.widget(at).password);
    let text = match (step.action, step.ensure, &step.text) {
        (Gesture::Back, ..) => "go back".into(),
        (Gesture::Enter, ..) => "press Enter".into(),
        (Gesture::Scroll | Gesture::Swipe, ..) => format!("scroll {}", step.direction.map_or("", |it| it.name())),
        (Gesture::Input, _, Some(text)) => format!("type \"{}\" into {name}", if secret { "••••" } else { text }),
        (Gesture::Drag, _, Some(place)) => format!("drag {name} to {place}"),
        (Gesture::Input, ..) => format!("fill in {name}"),
        (_, Some(_), _) if step.target.role == crate::screen::Role::Radio => format!("choose {name}"),
        (_, Some(on), _) => format!("turn {name} {}", if on { "on" } else { "off" }),
        (action, ..) => format!("{} {name}", action.name().replace('_', " ")),
    };
    line(text, if step.part == Part::Goal { Tone::Strong } else { Tone::Plain })
}

pub fn write(sheet: &mut Sheet, model: &Model, id: CaseId) {
    let knowledge = model.knowledge();
    let (case, run) = (&knowledge.cases[id], knowledge.case_runs.get(&id));
    let (script, mapping) = (&case.script, &case.mapping);
    sheet.title = line(format!("Case {}", script.id), Tone::Strong)
        .put(" · ", Tone::Faint)
        .then(&verdict(case_verdict(knowledge, case)));
    sheet.say(&script.text, Tone::Strong);
    let went_wrong = run.filter(|run| !matches!(run.verdict, CaseVerdict::Passed | CaseVerdict::Running));
    went_wrong.into_iter().for_each(|run| {
        sheet.say(&run.reason, if run.verdict == CaseVerdict::Failed { Tone::Bad } else { Tone::Attention })
    });
    sheet.gap();
    for at in 0..=mapping.steps.len() {
        mapping.gaps.iter().filter(|gap| gap.after == at).for_each(|gap| write_gap(sheet, model, gap));
        for (index, expectation) in mapping.expectations.iter().enumerate().filter(|(_, it)| it.after == at) {
            write_expectation(sheet, &expectation.text, index, run);
        }
        mapping.steps.get(at).into_iter().for_each(|step| write_step(sheet, model, step, at, run));
    }
    sheet.gap();
    sheet.field("Mapped", line(format!("{}: ", mapping.source), Tone::Faint).put(&mapping.reason, Tone::Plain));
    went_wrong.into_iter().for_each(|run| write_evidence(sheet, knowledge, run));
    if !script.steps.is_empty() || !script.preconditions.is_empty() {
        sheet.heading("As written");
    }
    let parts = script.steps.iter().flat_map(|it| [("Do", &it.action), ("Data", &it.data), ("Expect", &it.expected)]);
    for (name, text) in script.preconditions.iter().map(|it| ("Given", it)).chain(parts).filter(|it| !it.1.is_empty()) {
        sheet.field(name, line(text, Tone::Plain));
    }
}

fn write_step(sheet: &mut Sheet, model: &Model, step: &CaseStep, at: usize, run: Option<&CaseRun>) {
    let failed_check = run.is_some_and(|run| run.judgements.iter().any(|it| it.holds == Some(false)));
    let mark = match run.map(|run| (at.cmp(&run.done), run.verdict)) {
        Some((std::cmp::Ordering::Less, _)) => line("✓ ", Tone::Good),
        Some((std::cmp::Ordering::Equal, CaseVerdict::Running)) => {
            sheet.anchor = Some(sheet.lines.len());
            line("▸ ", Tone::Attention)
        }
        Some((std::cmp::Ordering::Equal, CaseVerdict::Failed | CaseVerdict::Blocked)) if !failed_check => {
            line("✗ ", Tone::Bad)
        }
        _ => line("○ ", Tone::Faint),
    };
    let uses = model.digest.redundancy.count(step);
    let text = describe(model.knowledge(), step)
        .put(format!(" on {}", step.target.page), Tone::Faint)
        .put(step.because.map(|id| format!(", for {id}")).unwrap_or_default(), Tone::Cause)
        .put_if(uses > 1, format!(" · shared ×{uses}"), Tone::Accent);
    sheet.item(mark.put(format!("{:7}", step.part), Tone::Faint), text);
    for healing in run.iter().flat_map(|run| &run.healings).filter(|healing| healing.step == at) {
        let now = format!("now {} on {}. ", named(&healing.now), healing.now.page);
        sheet.item(line("↪ healed ", Tone::Attention), line(now, Tone::Attention).put(&healing.reason, Tone::Plain));
    }
}

fn write_expectation(sheet: &mut Sheet, text: &str, index: usize, run: Option<&CaseRun>) {
    let judgement = run.and_then(|run| run.judgements.iter().find(|it| it.expectation == index));
    let mark = match judgement.map(|it| it.holds) {
        Some(Some(true)) => line("✓ ", Tone::Good),
        Some(Some(false)) => line("✗ ", Tone::Bad),
        Some(None) => line("? ", Tone::Attention),
        None => line("○ ", Tone::Faint),
    };
    let reason = judgement.map(|it| format!(" · {}", it.reason)).unwrap_or_default();
    sheet.item(mark.put("expect ", Tone::Faint), line(text, Tone::Cause).put(reason, Tone::Faint));
}

fn write_gap(sheet: &mut Sheet, model: &Model, gap: &Gap) {
    let nearest = Vec::from_iter(gap.nearest.iter().map(|it| format!("{} on {}", named(it), it.page))).join(", ");
    let text = line(format!("Nothing clearly answers \"{}\". ", gap.clause), Tone::Attention)
        .put_if(!nearest.is_empty(), format!("Nearest: {nearest}. "), Tone::Plain)
        .put(format!("{} corrects it.", model.key(Action::Case(CaseAction::Correct))), Tone::Faint);
    sheet.item(line("? gap    ", Tone::Attention), text);
}

fn write_evidence(sheet: &mut Sheet, knowledge: &Knowledge, run: &CaseRun) {
    let Some((first, last)) = run.span else { return };
    if let Some(crash) = run.crash.map(|crash| &knowledge.crashes[crash]) {
        sheet.field("Crash", line(format!("{}: {}: {}", crash.id, crash.exception, crash.message), Tone::Bad));
    }
    let judged = run.judgements.iter().find(|it| it.holds != Some(true)).map(|it| it.state);
    let before_crash = knowledge.steps[last].from.filter(|_| run.crash.is_some());
    let state = judged.or(before_crash).unwrap_or(knowledge.steps[last].to);
    sheet.heading(format!("{}, as it then was", knowledge.place_name(state)));
    sheet.lines.extend(wireframe::render(knowledge.screen(state), &Default::default(), sheet.width.min(50)).lines);
    sheet.heading("The last steps on the device");
    steps::write(sheet, knowledge, &knowledge.leading_to(last, LAST_STEPS.min(knowledge.span((first, last)).count())));
}
