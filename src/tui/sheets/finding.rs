//! A crash with the steps that led to it, and actions that the guard held.

use super::{Sheet, steps};
use crate::model::{CrashId, Held, HeldId, Id, Knowledge};
use crate::tui::bindings::{Action, key_for};
use crate::tui::model::Model;
use crate::tui::nav::View;
use crate::tui::text::{Line, count, line};
use crate::tui::theme::Tone;
use crate::tui::wireframe::{self, Mark};

const MOST_STEPS: usize = 15;

pub fn write_crash(sheet: &mut Sheet, model: &Model, id: CrashId) {
    let knowledge = &model.knowledge;
    let crash = &knowledge.crashes[id];
    let repeats = if crash.reproduced { " · reproduced" } else { " · not reproduced" };
    sheet.title = line(format!("Crash {id}"), Tone::Strong).put(repeats, Tone::Plain);
    sheet.say(&crash.exception, Tone::Bad);
    sheet.say(&crash.message, Tone::Plain);
    if let Some(last) = model.digest.crash_steps.get(&id) {
        let since = count(crash.steps, "step");
        let cut = crash.steps > MOST_STEPS;
        sheet.heading(format!("{}{since} since the app started", if cut { "The last of " } else { "" }));
        let first = last.index().saturating_sub(crash.steps.clamp(1, MOST_STEPS) - 1);
        steps::write(sheet, knowledge, &(*knowledge.steps)[first..=last.index()]);
    }
    sheet.heading("Stack");
    crash.stack.iter().for_each(|frame| sheet.say(frame.trim(), Tone::Plain));
}

pub fn held_row(knowledge: &Knowledge, held: &Held, width: usize) -> Line {
    let start = if held.allowed { line("✓ allowed ", Tone::Good) } else { line("! held    ", Tone::Attention) };
    let action = format!("\"{}\" on {}", knowledge.label(held.at), knowledge.place_name(held.at.state));
    start.put(action, Tone::Plain).spread(line(held.risk.name(), Tone::Faint), width)
}

pub fn write_held(sheet: &mut Sheet, knowledge: &Knowledge, id: HeldId) {
    let held = &knowledge.held[id];
    let standing = if held.allowed { line("allowed", Tone::Good) } else { line("not allowed", Tone::Attention) };
    sheet.title = line(format!("Held action {id}"), Tone::Strong).put(" · ", Tone::Faint).then(&standing);
    sheet.field("Widget", line(knowledge.label(held.at), Tone::Strong));
    sheet.field("Risk", line(format!("{}: {}", held.risk, held.reason), Tone::Plain));
    sheet.heading(knowledge.place_name(held.at.state));
    let marks = [(held.at.widget, Mark::Target)].into();
    sheet.lines.extend(wireframe::render(knowledge.screen(held.at.state), &marks, sheet.width.min(50)).lines);
}

pub fn write_still_held(sheet: &mut Sheet, model: &Model) {
    sheet.title = line("Only held actions are left", Tone::Attention);
    let [findings, allow, finish] = [Action::Show(View::Findings), Action::Allow, Action::Finish].map(key_for);
    let advice = format!("In Findings ({findings}), {allow} allows the chosen one. {finish} finishes without them.");
    sheet.say(advice, Tone::Plain);
    sheet.gap();
    let width = sheet.width;
    sheet.lines.extend(model.still_held().map(|held| held_row(&model.knowledge, held, width)));
}
