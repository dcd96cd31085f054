//! The test cases, each with its verdict.

use ratatui::layout::Rect;

use crate::model::CaseVerdict;
use crate::tui::bindings::{Action, CaseAction};
use crate::tui::canvas::{Canvas, title};
use crate::tui::digest::case_verdict;
use crate::tui::nav::Pane;
use crate::tui::sheets::case::verdict;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, flow, line};
use crate::tui::theme::Tone;

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let (knowledge, digest) = (model.knowledge(), &model.digest);
    let heading = title("Cases", digest.case_rows.len());
    let border = canvas.frame(
        Pane::Cases,
        area,
        heading.put(digest.case_sieve.map(|it| format!(" · {it}")).unwrap_or_default(), Tone::Attention),
    );
    let verdicts = Vec::from_iter(knowledge.cases.iter().map(|case| case_verdict(knowledge, case)));
    let counts = CaseVerdict::ALL.iter().rev().map(|it| (verdicts.iter().filter(|other| *other == it).count(), it));
    let counts = counts.filter(|(count, _)| *count > 0).map(|(count, it)| format!("{count} {it}"));
    let shared =
        (digest.redundancy.ridr > 0.0).then(|| format!("{:.0}% of edges shared", digest.redundancy.ridr * 100.0));
    let facts = counts.chain(shared).map(|text| line(text, Tone::Faint));
    if let Some(facts) = flow(facts, &line(" · ", Tone::Faint), border.width().saturating_sub(2)).into_iter().next() {
        canvas.footer(border, facts);
    }
    let promise = match digest.case_sieve {
        Some(verdict) => format!("None is {verdict}. {} shows them all.", model.key(Action::Back)),
        None => format!(
            "Cases written in plain language are listed here, once `epiweave cases map FILE` or `cases run` has read them. {} records one by hand.",
            model.key(Action::Case(CaseAction::Record))
        ),
    };
    canvas.list(Pane::Cases, border, &promise, |subject, width| {
        let Subject::Case(id) = subject else { return Vec::new() };
        let (case, run) = (&knowledge.cases[id], knowledge.case_runs.get(&id));
        let aside = match run {
            Some(run) if run.verdict == CaseVerdict::Running => {
                line(format!("{}/{}", run.done, case.mapping.steps.len()), Tone::Accent)
            }
            Some(run) if !run.healings.is_empty() => line("↪ healed", Tone::Attention),
            _ => Line::default(),
        };
        let start = verdict(case_verdict(knowledge, case)).fit(12).then(&line(&case.script.id, Tone::Faint).cut(12));
        vec![start.space(1).put(&case.script.text, Tone::Plain).spread(aside, width)]
    });
}
