//! Crashes, the steps of cases that had no effect, and the actions that the guard held.

use ratatui::layout::Rect;

use crate::model::Knowledge;
use crate::tui::canvas::{Canvas, title};
use crate::tui::nav::Pane;
use crate::tui::sheets::finding::held_row;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let framed = canvas.frame(Pane::Findings, area, title("Findings", model.digest.finding_rows.len()));
    let promise =
        "Crashes are listed here, and so are actions held for your consent: sending, deleting, paying, account.";
    canvas.list(Pane::Findings, framed, promise, |subject, width| {
        Vec::from_iter(row(model.knowledge(), subject).map(|it| it.cut(width)))
    });
}

pub fn row(knowledge: &Knowledge, subject: Subject) -> Option<Line> {
    match subject {
        Subject::Crash(id) => {
            let crash = &knowledge.crashes[id];
            let class = crash.exception.rsplit('.').next().unwrap_or_default();
            let start = if knowledge.triage(id).known {
                line("✗ known   ", Tone::Faint)
            } else {
                line("✗ crash   ", Tone::Bad)
            };
            let start = start.put_if(crash.replayed && !crash.reproduced, "not reproduced · ", Tone::Attention);
            Some(start.put(class, Tone::Plain).space(1).put(&crash.message, Tone::Faint))
        }
        Subject::Step(id) => {
            let (step, run) =
                (&knowledge.steps[id], knowledge.case_runs.values().find(|run| run.without_effect.contains(&id))?);
            let text = format!("{} on {} changed nothing", knowledge.describe(step), knowledge.place_name(step.to));
            Some(
                line("~ inert   ", Tone::Attention)
                    .put(text, Tone::Plain)
                    .put(format!(" · case {}", knowledge.cases[run.case].script.id), Tone::Faint),
            )
        }
        Subject::Held(id) => Some(held_row(knowledge, &knowledge.held[id])),
        _ => None,
    }
}
