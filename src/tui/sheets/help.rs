//! The keys, and what the marks mean.

use super::Sheet;
use crate::tui::bindings::GROUPS;
use crate::tui::keymap::Keymap;
use crate::tui::panes::pages::LEGEND;
use crate::tui::text::line;
use crate::tui::theme::Tone;

const KEY_WIDTH: usize = 17;

const OTHER_MARKS: [(&str, &str); 9] = [
    ("▸", "On a screen: the next target"),
    ("⊘", "On a screen: disabled"),
    ("+ - ~", "In evidence: added, removed, changed"),
    ("2/4", "In the queue: values seen, of all that are known"),
    ("↓1", "In the queue: demoted by a plan that found nothing"),
    ("★ ⊘", "Your own decision: pinned or accepted; banned or rejected"),
    ("★ ◆ +12", "In the timeline: a new page, evidence, new methods"),
    ("▴", "Under the coverage curve: a plan began"),
    ("◷", "Under the coverage curve: the moment on show. Click or drag to move it"),
];

pub fn write(sheet: &mut Sheet, keys: &Keymap) {
    sheet.title =
        line("Help", Tone::Strong).put(" · keys, with their names for the config and the palette", Tone::Faint);
    let mut bound = keys.all().iter();
    for group in GROUPS {
        sheet.heading(group.title);
        for it in bound.by_ref().take(group.bindings.len()) {
            let text = line(it.binding.help, Tone::Plain).put(format!(" · {}", it.binding.name), Tone::Faint);
            sheet.item(line(it.keys.join(" "), Tone::Accent).fit(KEY_WIDTH), text);
        }
    }
    sheet.heading("Marks on pages");
    for (sign, tone, _, meaning) in LEGEND {
        sheet.item(line(sign, tone).fit(KEY_WIDTH), line(meaning, Tone::Plain));
    }
    sheet.heading("Other marks");
    for (sign, meaning) in OTHER_MARKS {
        sheet.item(line(sign, Tone::Strong).fit(KEY_WIDTH), line(meaning, Tone::Plain));
    }
}
