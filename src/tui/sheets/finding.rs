//! A crash with the steps that led to it, and actions that the guard held.

use super::{Sheet, steps};
use crate::model::{CrashId, Flow, Held, HeldId, Knowledge};
use crate::tui::bindings::{Action, Steer, Vet};
use crate::tui::model::Model;
use crate::tui::nav::View;
use crate::tui::text::{Line, count, line};
use crate::tui::theme::Tone;
use crate::tui::wireframe::{self, Mark};

const MOST_STEPS: usize = 15;

pub fn write_crash(sheet: &mut Sheet, model: &Model, id: CrashId) {
    let knowledge = model.knowledge();
    let (crash, triage) = (&knowledge.crashes[id], knowledge.triage(id));
    let repeats = format!(" · {}", knowledge.describe_flow(crash));
    sheet.title = line(format!("Crash {id}"), Tone::Strong).put(repeats, Tone::Plain).put_if(
        triage.known,
        " · known",
        Tone::Accent,
    );
    if !triage.comment.is_empty() {
        sheet.field("Comment", line(&triage.comment, Tone::Accent));
    }
    sheet.say(&crash.exception, Tone::Bad);
    sheet.say(&crash.message, Tone::Plain);
    if let Some(flow) = &crash.flow {
        write_flow(sheet, knowledge, flow);
    } else if let Some(last) = model.timeline.index.crash_steps.get(&id) {
        let since = count(crash.steps, "step");
        let cut = crash.steps > MOST_STEPS;
        sheet.heading(format!("{}{since} since the app started", if cut { "The last of " } else { "" }));
        steps::write(sheet, knowledge, &knowledge.leading_to(*last, crash.steps.clamp(1, MOST_STEPS)));
    }
    sheet.gap();
    sheet.say(format!("On a device: epiweave replay SESSION {id}"), Tone::Faint);
    sheet.heading("Stack");
    crash.stack.iter().for_each(|frame| sheet.say(frame.trim().trim_start_matches("at "), Tone::Plain));
}

fn write_flow(sheet: &mut Sheet, knowledge: &Knowledge, flow: &Flow) {
    for setting in &flow.settings {
        let page = &knowledge.pages[knowledge.mse_page(setting.mse)].title;
        sheet.field(
            "Needs",
            line(knowledge.describe_setting(setting), Tone::Cause).put(format!(" ({page})"), Tone::Faint),
        );
    }
    sheet.heading(if flow.fresh { "From a fresh app" } else { "From the app's start, with its data as it was" });
    for (step, number) in knowledge.flow_steps(flow).zip(1..) {
        let sentence = match step.crash {
            Some(_) => line(knowledge.describe(step), Tone::Plain).put(" ✗ crash", Tone::Bad),
            None => steps::sentence(knowledge, step),
        };
        sheet.item(line(format!("{number:>2} "), Tone::Faint), sentence);
    }
}

pub fn held_row(knowledge: &Knowledge, held: &Held) -> Line {
    let start = if held.allowed { line("✓ allowed ", Tone::Good) } else { line("! held    ", Tone::Attention) };
    let action = format!("\"{}\" on {}", knowledge.label(held.at), knowledge.place_name(held.at.state));
    start.put(action, Tone::Plain).put(format!(" · {}", held.risk), Tone::Faint)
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

pub fn write_idle(sheet: &mut Sheet, model: &Model) {
    let any_held = model.still_held().next().is_some();
    sheet.title = line(if any_held { "Only held actions are left" } else { "Nothing is left to try" }, Tone::Attention);
    let offers = [
        (Action::Show(View::Findings), "allow a held action", any_held),
        (Action::Show(View::Dependencies), "vet the dependencies, or test one again", true),
        (Action::Vet(Vet::Compose), "compose a plan", true),
        (Action::Steer(Steer::TakeOver), "take the device over", true),
        (Action::Steer(Steer::Finish), "finish the run", true),
    ];
    for (action, what, _) in offers.into_iter().filter(|(.., offered)| *offered) {
        sheet.item(line(model.key(action), Tone::Accent).space(2), line(what, Tone::Plain));
    }
    sheet.gap();
    let width = sheet.width;
    sheet.lines.extend(model.still_held().map(|held| held_row(model.knowledge(), held).cut(width)));
}
