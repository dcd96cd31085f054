//! What came, went or changed since an earlier session.

use ratatui::layout::Rect;

use crate::tui::bindings::Action;
use crate::tui::canvas::{Canvas, title};
use crate::tui::model::Model;
use crate::tui::nav::Pane;
use crate::tui::sheets::change::fate;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let Some(changes) = &model.changes else { return };
    let since = changes.folder.file_name().unwrap_or(changes.folder.as_os_str()).to_string_lossy();
    let unsure = changes.rows.len() - changes.sure();
    let heading = title("Changes", changes.sure()).put(format!(" since {since}"), Tone::Faint);
    let heading = heading.put_if(unsure > 0, format!(" · {unsure} more that only one session reached"), Tone::Faint);
    let framed = canvas.frame(Pane::Changes, area, heading);
    let promise = format!("The two sessions do not differ. {} compares with another.", model.key(Action::Compare));
    canvas.list(Pane::Changes, framed, &promise, |subject, width| {
        Vec::from_iter(row(model, subject).map(|it| it.cut(width)))
    });
}

pub fn row(model: &Model, subject: Subject) -> Option<Line> {
    let Subject::Change(index) = subject else { return None };
    let row = model.changes.as_ref()?.rows.get(index)?;
    let name = line(&row.change.name, if row.change.change.is_sure() { Tone::Plain } else { Tone::Faint });
    Some(fate(row.change.change).fit(16).put(format!("{:<11}", row.kind.name()), Tone::Faint).then(&name))
}
