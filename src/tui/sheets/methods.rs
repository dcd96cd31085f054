//! The methods that a step or a plan gained, or that a dependency unlocks, by name.

use super::Sheet;
use crate::model::Step;
use crate::tui::model::Model;
use crate::tui::subject::Subject;
use crate::tui::text::{count, line};
use crate::tui::theme::Tone;

/// How many are named in a pane, and when opened in full.
const MOST: (usize, usize) = (12, 500);

fn numbers(model: &Model, subject: Subject) -> Vec<u32> {
    let knowledge = model.knowledge();
    let gained =
        |step: &Step| knowledge.progress[step.id].methods - step.methods_gained()..knowledge.progress[step.id].methods;
    match subject {
        Subject::Step(id) => gained(&knowledge.steps[id]).collect(),
        Subject::Plan(id) => model.steps_of(id).into_iter().flat_map(gained).collect(),
        Subject::Dependency(id) => {
            knowledge.dependencies[id].evidence.iter().flat_map(|it| it.methods.clone()).collect()
        }
        _ => Vec::new(),
    }
}

/// The numbers of those that its sheet names.
pub fn listed(model: &Model, subject: Subject, opened: bool) -> Vec<u32> {
    numbers(model, subject).into_iter().take(if opened { MOST.1 } else { MOST.0 }).collect()
}

/// Under a heading such as `3 methods gained`.
pub fn write(sheet: &mut Sheet, model: &Model, subject: Subject, what: &str) {
    let (total, listed) = (numbers(model, subject).len(), listed(model, subject, sheet.opened));
    if total > 0 {
        sheet.heading(format!("{} {what}", count(total, model.knowledge().totals.unit())));
    }
    for method in &listed {
        match model.attachments.method(model.knowledge(), *method) {
            Ok(name) => sheet.lines.push(line(short(name), Tone::Plain).cut(sheet.width)),
            Err(cause) => return sheet.say(format!("Their names cannot be shown: {cause}."), Tone::Faint),
        }
    }
    sheet.more(total, listed.len());
}

/// `<org.example.ui.Player: void seek(int)>` gives `Player.seek(int) · org.example.ui`, so that a cut loses least.
fn short(signature: &str) -> String {
    let parts = || {
        let (class, rest) = signature.strip_prefix('<')?.strip_suffix('>')?.split_once(": ")?;
        let ((package, class), (_, method)) = (class.rsplit_once('.')?, rest.split_once(' ')?);
        Some(format!("{class}.{method} · {package}"))
    };
    parts().unwrap_or_else(|| signature.to_owned())
}
