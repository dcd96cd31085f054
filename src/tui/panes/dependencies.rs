//! The dependencies as sentences, confirmed ones first.

use ratatui::layout::Rect;

use crate::tui::canvas::{Canvas, title};
use crate::tui::digest::STATUS_ORDER;
use crate::tui::nav::Pane;
use crate::tui::sheets::dependency::status;
use crate::tui::subject::Subject;
use crate::tui::text::{at_most, line};
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let knowledge = &canvas.model.knowledge;
    let heading = STATUS_ORDER.iter().fold(title("Dependencies", 0), |heading, status| {
        let count = knowledge.dependencies.iter().filter(|it| it.status == *status).count();
        heading.put_if(count > 0, format!(" · {count} {status}"), Tone::Plain)
    });
    let framed = canvas.frame(Pane::Dependencies, area, heading);
    let promise =
        "When a value set on one page may change another, it is listed here. Plans then confirm or refute it.";
    canvas.list(Pane::Dependencies, framed, promise, |subject, width| {
        let Subject::Dependency(id) = subject else { return Vec::new() };
        let dependency = &knowledge.dependencies[id];
        let sentence = line(knowledge.describe_dependency(dependency), Tone::Plain);
        let most = if framed.height() > 12 { 3 } else { 1 };
        at_most(status(dependency.status).fit(14).hang(sentence, width), most, width)
    });
}
