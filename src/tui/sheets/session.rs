//! The session: how its run ended, what it found, what its model calls used, and what was imported.

use std::collections::BTreeSet;
use std::time::Duration;

use super::Sheet;
use crate::model::{Ending, Knowledge};
use crate::tui::bindings::{Action, Vet};
use crate::tui::model::Model;
use crate::tui::text::{Line, capitalized, count, line};
use crate::tui::theme::Tone;
use crate::tui::usage;

/// How things stand, in a sentence.
pub fn verdict(model: &Model) -> Line {
    let knowledge = model.knowledge();
    match (&model.fault, &knowledge.ending, &knowledge.import) {
        (Some(fault), ..) => line(format!("✗ {fault}"), Tone::Bad),
        _ if model.is_past() => line("This is a moment in the past.", Tone::Plain),
        _ if model.is_under_way() => line("The run is going on.", Tone::Plain),
        (_, Some((why, detail)), _) => {
            let (sentence, tone) = match why {
                Ending::Exhausted => ("✓ The run finished: nothing is left to try.", Tone::Good),
                Ending::Events => ("The run used its budget of events.", Tone::Plain),
                Ending::Time => ("The run used its time.", Tone::Plain),
                Ending::Quit => ("The tester ended the run.", Tone::Plain),
                Ending::Interrupted => ("The run was interrupted.", Tone::Attention),
                Ending::Failed => ("✗ The run failed.", Tone::Bad),
            };
            line(sentence, tone).put_if(!detail.is_empty(), format!(" {}", capitalized(detail)), tone)
        }
        (_, None, Some(import)) if knowledge.settings.is_none() => {
            let skipped = format!("; skipped {} ({})", count(import.skipped.len(), "file"), model.key(Action::Session));
            line(
                format!("Imported {} and {}", count(import.states, "state"), count(import.events, "event")),
                Tone::Plain,
            )
            .put_if(!import.skipped.is_empty(), skipped, Tone::Attention)
        }
        _ => line("The run has no recorded end: it was killed, or still goes on.", Tone::Attention),
    }
}

pub fn write(sheet: &mut Sheet, model: &Model) {
    let (knowledge, digest) = (model.knowledge(), &model.digest);
    let plain = |text: String| line(text, Tone::Plain);
    sheet.title = line("Session", Tone::Strong);
    sheet.wrap(verdict(model));
    sheet.gap();
    sheet.field("App", line(&model.target, Tone::Plain));
    for device in knowledge.fleet() {
        let version = device.app_version.as_ref().map(|it| format!(", app version {it}")).unwrap_or_default();
        let lost = knowledge.lost.get(&device.id).map(|cause| format!(". Lost: {cause}")).unwrap_or_default();
        sheet.field("Device", plain(format!("{} ({}){version}", device.name, device.serial)).put(lost, Tone::Bad));
    }
    if let Some(settings) = &knowledge.settings {
        let time = humantime::format_duration(Duration::from_secs(knowledge.milliseconds / 1000));
        let events = count(knowledge.events, "event");
        sheet
            .field("Run", plain(format!("strategy {}, seed {}, {events} in {time}", settings.strategy, settings.seed)));
    }
    let found = [
        (digest.tree.pages, "page"),
        (knowledge.states.len(), "state"),
        (knowledge.fragments.len(), "fragment"),
        (digest.queue.len(), "MSE"),
        (knowledge.plans.len(), "plan"),
        (digest.confirmed, "confirmed dependency"),
        (knowledge.crashes.len(), "crash"),
    ];
    sheet.flow(line("Found", Tone::Faint).fit(10), found.map(|(number, noun)| plain(count(number, noun))));
    write_coverage(sheet, knowledge);
    write_calls(sheet, knowledge);
    sheet.field("Folder", plain(model.folder.display().to_string()));
    let save = model.key(Action::Vet(Vet::SaveVerdicts));
    let verdicts = model.verdicts.as_ref().map(|path| plain(path.display().to_string()));
    sheet.field(
        "Verdicts",
        verdicts.unwrap_or(line(format!("in this session only; {save} writes a file"), Tone::Faint)),
    );
    if let Some(import) = &knowledge.import {
        sheet.field("Imported", plain(format!("from {}", import.format)));
        if !import.skipped.is_empty() {
            sheet.heading(format!("Skipped {}", count(import.skipped.len(), "file")));
        }
        for skipped in &import.skipped {
            sheet.wrap(line(format!("{}: ", skipped.file), Tone::Attention).put(&skipped.cause, Tone::Plain));
        }
    }
}

fn write_coverage(sheet: &mut Sheet, knowledge: &Knowledge) {
    for figure in knowledge.figures().into_iter().filter(|figure| figure.source != "screens") {
        let warning = figure.warning.as_ref().map(|warning| format!(" {warning}")).unwrap_or_default();
        let beyond = figure.beyond_load().map(|beyond| format!(", {beyond} beyond those that run at load"));
        let source = line(format!("{figure}, from {}{}", figure.source, beyond.unwrap_or_default()), Tone::Plain);
        sheet.field("Covered", source.put_if(!warning.is_empty(), ".", Tone::Plain).put(warning, Tone::Attention));
    }
}

fn write_calls(sheet: &mut Sheet, knowledge: &Knowledge) {
    let (calls, total) = (&knowledge.calls, knowledge.usage());
    if calls.is_empty() {
        return;
    }
    let plain = |text: String| line(text, Tone::Plain);
    let name = |text: &str| line(text, Tone::Faint).fit(10);
    let models: BTreeSet<&str> = calls.iter().map(|call| call.model.as_str()).collect();
    sheet.flow(name("Model"), models.into_iter().map(|model| line(model, Tone::Plain)));
    let cached = calls.iter().filter(|call| call.usage.calls == 0 && call.fault.is_none()).count();
    let faults = calls.iter().filter(|call| call.fault.is_some()).count();
    let counts = [count(calls.len(), "question"), count(total.calls, "request"), format!("{cached} cached")];
    let fell_back = (faults > 0).then(|| line(format!("{faults} fell back offline"), Tone::Attention));
    sheet.flow(name("Calls"), counts.map(plain).into_iter().chain(fell_back));
    let used = [usage::tokens_in_and_out(total), usage::cost(total.usd), usage::latency(total.milliseconds)];
    sheet.flow(name("Usage"), used.map(plain));
}
