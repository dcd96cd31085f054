//! Steps as lines of a log.

use super::Sheet;
use crate::model::{Knowledge, Step};
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;

/// `tap "Settings" → Settings`. The page is named only when it changes.
pub fn sentence(knowledge: &Knowledge, step: &Step) -> Line {
    let moved = step.from.is_none_or(|from| knowledge.page_of(from) != knowledge.page_of(step.to));
    line(knowledge.describe(step), Tone::Plain).put_if(
        moved,
        format!(" → {}", knowledge.place_name(step.to)),
        Tone::Faint,
    )
}

pub fn write(sheet: &mut Sheet, knowledge: &Knowledge, steps: &[Step]) {
    for step in steps {
        let gained = step.methods_gained();
        let result = Line::default().put_if(step.crash.is_some(), "✗ crash ", Tone::Bad).put_if(
            gained > 0,
            format!("+{gained}"),
            Tone::Good,
        );
        let start = line(format!("{:6}{:9}", step.id, step.purpose), Tone::Faint);
        sheet.lines.push(start.then(&sentence(knowledge, step)).spread(result, sheet.width));
    }
}

pub fn write_recent(sheet: &mut Sheet, knowledge: &Knowledge) {
    sheet.title = line("Steps", Tone::Strong);
    write(sheet, knowledge, &(*knowledge.steps)[knowledge.steps.len().saturating_sub(sheet.height)..]);
    if knowledge.steps.is_empty() {
        sheet.say("Each action shows here, and later each fragment and plan.", Tone::Faint);
    }
}
