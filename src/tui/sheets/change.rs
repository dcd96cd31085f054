//! One difference from an earlier session: why it counts as that, and the screens of both.

use super::Sheet;
use crate::analysis::comparison::Fate;
use crate::tui::changes::{Row, Sight};
use crate::tui::text::{Line, capitalized, line};
use crate::tui::theme::Tone;
use crate::tui::wireframe::{self, Mark};

pub fn fate(fate: Fate) -> Line {
    let (sign, tone) = match fate {
        Fate::New => Mark::Added.sign(),
        Fate::Gone => Mark::Removed.sign(),
        Fate::Changed => Mark::Changed.sign(),
        Fate::FirstReached | Fate::NotReached => ("?", Tone::Faint),
    };
    line(format!("{sign} {}", fate.name()), tone)
}

pub fn write(sheet: &mut Sheet, Row { kind, change, old, new }: &Row) {
    sheet.title = line(capitalized(kind.name()), Tone::Strong).put(" · ", Tone::Faint).then(&fate(change.change));
    sheet.say(&change.name, Tone::Strong);
    let reason = match change.change {
        Fate::FirstReached => "Only this session has it, and the earlier one did not look where it is.".to_owned(),
        Fate::NotReached => {
            "Only the earlier session has it. This one did not look, so it may well be there.".to_owned()
        }
        _ => format!("{}.", capitalized(&change.reason)),
    };
    sheet.say(reason, Tone::Plain);
    let caption = |when: &str, id: &Option<String>, sight: &Sight| {
        format!("{when}: {} ({})", sight.page, id.as_deref().unwrap_or_default())
    };
    let (when, id, sight) = match (old, new) {
        (Some(old), Some(new)) => {
            let (before, now) = (caption("Before", &change.old, old), caption("Now", &change.new, new));
            return sheet.side_by_side((&before, &old.screen), (&now, &new.screen));
        }
        (Some(old), None) => ("Before", &change.old, old),
        (None, Some(new)) => ("Now", &change.new, new),
        (None, None) => return,
    };
    sheet.heading(caption(when, id, sight));
    let marks = sight.widget.map(|widget| (widget, Mark::Target)).into_iter().collect();
    sheet.lines.extend(wireframe::render(&sight.screen, &marks, sheet.width.min(50)).lines);
}
