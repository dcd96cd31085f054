//! Steps as lines of a log, and one step in full.

use std::time::Duration;

use super::{Sheet, dependency, methods};
use crate::model::{Knowledge, Step, StepId};
use crate::tui::model::Model;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;
use crate::tui::wireframe;

/// `tap "Settings" → Settings`. The page is named only when it changes.
pub fn sentence(knowledge: &Knowledge, step: &Step) -> Line {
    let moved = step.from.is_none_or(|from| knowledge.page_of(from) != knowledge.page_of(step.to));
    line(knowledge.describe(step), Tone::Plain).put_if(
        moved,
        format!(" → {}", knowledge.place_name(step.to)),
        Tone::Faint,
    )
}

pub fn write(sheet: &mut Sheet, knowledge: &Knowledge, steps: &[&Step]) {
    for step in steps {
        let gained = step.methods_gained();
        let result = Line::default().put_if(step.crash.is_some(), "✗ crash ", Tone::Bad).put_if(
            gained > 0,
            format!("+{gained}"),
            Tone::Good,
        );
        let start = line(format!("{:5} {:9}", step.id, step.purpose), Tone::Faint);
        sheet.lines.push(start.then(&sentence(knowledge, step)).spread(result, sheet.width));
    }
}

pub fn write_recent(sheet: &mut Sheet, knowledge: &Knowledge) {
    sheet.title = line("Steps", Tone::Strong);
    write(
        sheet,
        knowledge,
        &knowledge.last_step().map(|last| knowledge.leading_to(last.id, sheet.height)).unwrap_or_default(),
    );
    if knowledge.steps.is_empty() {
        sheet.say("Each action shows here, and later each fragment and plan.", Tone::Faint);
    }
}

pub fn write_one(sheet: &mut Sheet, model: &Model, id: StepId) {
    let (knowledge, index) = (model.knowledge(), &model.timeline.index);
    let step = &knowledge.steps[id];
    let time = humantime::format_duration(Duration::from_secs(model.milliseconds_at(id) / 1000));
    sheet.title = line(format!("Step {id}"), Tone::Strong)
        .put(format!(" · {}", step.purpose), Tone::Faint)
        .put(
            model
                .watched_serial()
                .and(knowledge.progress[id].device)
                .map(|it| format!(" · {}", knowledge.devices[it].serial))
                .unwrap_or_default(),
            Tone::Faint,
        )
        .put(step.plan.map(|plan| format!(" · {plan}")).unwrap_or_default(), Tone::Cause)
        .put_if(step.events > 0, format!(" · event {} · {time}", knowledge.progress[id].events), Tone::Faint);
    let from = step.from.map(|from| format!("On {}, ", knowledge.place_name(from))).unwrap_or_default();
    sheet.wrap(line(from, Tone::Faint).then(&sentence(knowledge, step)));
    if let Some(text) = step.action.text.as_ref().filter(|text| !text.is_empty()) {
        let secret = knowledge.target_of(step).is_some_and(|at| knowledge.widget(at).password);
        sheet.field("Typed", line(if secret { "••••" } else { text }, Tone::Cause));
    }
    match step.from.filter(|from| knowledge.page_of(*from) == knowledge.page_of(step.to)) {
        Some(from) if from == step.to => sheet.say("The screen stayed as it was.", Tone::Faint),
        Some(from) => sheet.field("Changed", wireframe::differences(knowledge.screen(from), knowledge.screen(step.to))),
        None => {}
    }
    if let Some(page) = index.new_pages.get(&id).map(|page| &knowledge.pages[*page]) {
        sheet.field("New page", line(&page.title, Tone::Accent).space(1).put(&page.location, Tone::Faint));
    }
    if let Some(crash) = step.crash.map(|crash| &knowledge.crashes[crash]) {
        sheet.field("Crash", line(format!("{}: {}", crash.exception, crash.message), Tone::Bad));
    }
    if let Some(proven) = index.proofs.get(&id) {
        sheet.field(
            "Evidence",
            line(format!("for {proven}: "), Tone::Good).then(&dependency::sentence(knowledge, *proven)),
        );
    }
    methods::write(sheet, model, Subject::Step(id), "gained");
}
