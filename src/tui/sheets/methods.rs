//! The methods that a step or a plan gained, or that a dependency unlocks, by name.

use super::Sheet;
use crate::model::Step;
use crate::tui::model::Model;
use crate::tui::subject::Subject;
use crate::tui::text::{count, line};
use crate::tui::theme::Tone;

/// How many are named in a pane, and when opened in full.
const MOST: (usize, usize) = (12, 500);

fn numbers(model: &Model, subject: Subject) -> Box<dyn ExactSizeIterator<Item = u32> + '_> {
    let knowledge = model.knowledge();
    let until = |step: Option<&Step>| step.map_or(0, |step| knowledge.progress[step.id].methods);
    let gained =
        |steps: &[Step]| until(steps.first()) - steps.first().map_or(0, Step::methods_gained)..until(steps.last());
    match subject {
        Subject::Step(id) => Box::new(gained(std::slice::from_ref(&knowledge.steps[id]))),
        Subject::Plan(id) => Box::new(gained(model.steps_of(id))),
        Subject::Dependency(id) => {
            Box::new(knowledge.dependencies[id].evidence.as_ref().map_or(&[][..], |it| &it.methods).iter().copied())
        }
        _ => Box::new(0..0),
    }
}

/// The numbers of those that its sheet names.
pub fn listed(model: &Model, subject: Subject, opened: bool) -> Vec<u32> {
    numbers(model, subject).take(if opened { MOST.1 } else { MOST.0 }).collect()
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
