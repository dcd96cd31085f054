//! A conclusion with its reason, and the model call that it came from.

use super::Sheet;
use crate::model::Call;
use crate::tui::model::Model;
use crate::tui::text::{count, line};
use crate::tui::theme::Tone;
use crate::tui::usage;

pub fn write(sheet: &mut Sheet, model: &Model, index: usize) {
    let note = &model.knowledge().notes[index];
    sheet.title = line("Reasoning", Tone::Strong).put(format!(" · {} · {}", note.stage, note.source), Tone::Faint);
    sheet.say(&note.subject, Tone::Strong);
    note.text.lines().for_each(|paragraph| sheet.say(paragraph, Tone::Plain));
    let Some((at, call)) = model.call_of(index) else { return };
    sheet.gap();
    write_figures(sheet, call);
    let Some(transcript) = model.attachments.transcript.as_ref().filter(|it| sheet.opened && it.call == at) else {
        sheet.gap();
        return sheet.say("Open the note to read the prompt and the answer.", Tone::Faint);
    };
    for (name, passage) in [("Prompt", &transcript.prompt), ("Answer", &transcript.answer)] {
        // A rule, since a prompt has headings and empty lines of its own.
        let rule = "─".repeat(sheet.width.saturating_sub(name.len() + 1));
        sheet.gap();
        sheet.lines.push(line(name, Tone::Strong).space(1).put(rule, Tone::Faint));
        sheet.lines.extend(passage.wrap(sheet.width));
    }
}

fn write_figures(sheet: &mut Sheet, call: &Call) {
    if let Some(fault) = &call.fault {
        let text = line("! The offline answer stood in for all or part of this call: ", Tone::Attention);
        sheet.field("Fault", text.put(fault, Tone::Plain));
    }
    sheet.field("Model", line(&call.model, Tone::Plain));
    sheet.field("Question", line(&call.question, Tone::Plain));
    let used = call.usage;
    let figures = match usage::unsent(call) {
        Some(word) => vec![word.to_owned()],
        None => vec![
            count(used.calls, "request"),
            usage::tokens_in_and_out(used),
            usage::cost(used.usd),
            usage::latency(used.milliseconds),
        ],
    };
    sheet.flow(line("Usage", Tone::Faint).fit(10), figures.iter().map(|text| line(text, Tone::Plain)));
}
