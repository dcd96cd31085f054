//! The keys, and what the marks mean.

use super::Sheet;
use crate::tui::bindings::GROUPS;
use crate::tui::panes::pages::LEGEND;
use crate::tui::text::line;
use crate::tui::theme::Tone;

const KEY_WIDTH: usize = 17;

const OTHER_MARKS: [(&str, &str); 6] = [
    ("▸", "On a screen: the next target"),
    ("⊘", "On a screen: disabled"),
    ("+ - ~", "In evidence: added, removed, changed"),
    ("2/4", "In the queue: values seen, of all that are known"),
    ("↓1", "In the queue: demoted by a plan that found nothing"),
    ("▴", "Under the coverage curve: a plan began"),
];

pub fn write(sheet: &mut Sheet) {
    sheet.title = line("Help", Tone::Strong);
    for (group, bindings) in GROUPS {
        sheet.heading(group);
        for binding in *bindings {
            sheet.item(line(binding.keys.join(" "), Tone::Accent).fit(KEY_WIDTH), line(binding.help, Tone::Plain));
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
