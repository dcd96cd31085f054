//! Coverage: the strip under the panes, and the chart above the plans.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::curve;
use crate::model::{Figure, Stage};
use crate::tui::canvas::Canvas;
use crate::tui::model::Model;
use crate::tui::nav::Pane;
use crate::tui::sheets::plan::gain;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, capitalized, count, line};
use crate::tui::theme::Tone;

/// The least room beside the chart, so that it seldom moves as the numbers grow.
const FACTS_WIDTH: u16 = 53;

/// `412/1000 methods 41.2%`. The session's sheet has the source, and explains the sign of a warning.
fn brief(figure: &Figure, tone: Tone) -> Line {
    let text = match figure.total.zip(figure.percent()) {
        Some((total, percent)) if figure.kind != "activities" => {
            format!("{}/{total} {} {percent:.1}%", figure.covered, figure.kind)
        }
        Some((total, _)) => format!("{}/{total} {}", figure.covered, figure.kind),
        None => figure.to_string(),
    };
    line(text, tone).put_if(figure.warning.is_some(), " (!)", Tone::Attention)
}

pub fn draw_strip(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let (knowledge, digest) = (model.knowledge(), &model.digest);
    let (methods, states) = (knowledge.method_figures().next(), knowledge.states.len());
    let has_methods = methods.is_some();
    let covered = brief(&methods.unwrap_or(Figure::of_states(states)), Tone::Strong)
        .put(" · ", Tone::Plain)
        .then(&brief(&digest.activities, Tone::Plain));
    let last = knowledge.plans.iter().rev().find_map(|plan| Some((plan.id, plan.outcome.as_ref()?)));
    let lines = if area.height > 2 {
        let seen = line(count(digest.tree.pages, "page"), Tone::Plain)
            .put_if(has_methods, format!(" · {}", count(states, "state")), Tone::Plain)
            .put(format!(" · {}", count(digest.confirmed, "confirmed dependency")), Tone::Plain);
        let last = last
            .map(|(id, outcome)| line(format!("Last plan ({}): ", id.0), Tone::Plain).then(&gain(knowledge, outcome)));
        vec![covered, seen, last.unwrap_or(line("No plan has run", Tone::Faint)), stages(model)]
    } else {
        let last = last.map(|(_, outcome)| {
            let gained = if has_methods { outcome.methods as usize } else { outcome.states };
            line(" · last plan ", Tone::Plain)
                .put(format!("+{gained}"), if gained > 0 { Tone::Good } else { Tone::Faint })
        });
        vec![covered.then(&last.unwrap_or_default()), stages(model)]
    };
    let width = lines.iter().map(|text| text.width() as u16 + 1).fold(FACTS_WIDTH, u16::max);
    let [_, facts, chart, _] = Layout::horizontal([Length(1), Length(width), Fill(1), Length(1)]).areas(area);
    for (row, text) in lines.into_iter().enumerate() {
        canvas.write(facts, 0, row, text);
    }
    curve::draw(canvas, chart, None);
}

pub fn draw_pane(canvas: &mut Canvas, area: Rect) {
    let (model, knowledge) = (canvas.model, canvas.model.knowledge());
    let last = knowledge.progress.all().last();
    let unit = match last {
        _ if !knowledge.readings.is_empty() => "JaCoCo's methods".to_owned(),
        Some(last) if last.methods > 0 => format!("{}s", knowledge.totals.unit()),
        _ => "states".to_owned(),
    };
    let span = match last.map_or(0, |last| last.events) {
        0 => count(knowledge.steps.all().len(), "step"),
        events => count(events, "event"),
    };
    let border = canvas.frame(
        Pane::Coverage,
        area,
        line("Coverage", Tone::Strong).put(format!(" · {unit} over {span}"), Tone::Plain),
    );
    let most = curve::covered_after(knowledge, knowledge.steps.all().len()).to_string();
    let [scale, rest] = Layout::horizontal([Length(most.len().max(4) as u16 + 2), Fill(1)]).areas(border.inner);
    let [chart, numbers] = Layout::vertical([Fill(1), Length(1)]).areas(rest);
    canvas.write_right(scale, 0, line(most, Tone::Faint).space(1));
    canvas.write_right(scale, usize::from(chart.height).saturating_sub(2), line("0 ", Tone::Faint));
    let chosen = if let Some(Subject::Plan(plan)) = canvas.nav.subject(model, Pane::Plans) { Some(plan) } else { None };
    let starts = curve::draw(canvas, chart, chosen);
    canvas.write_right(scale, chart.height.into(), Line::default().put_if(!starts.is_empty(), "plan ", Tone::Faint));
    let mut free = 0;
    for (column, plan) in starts {
        if column >= free {
            let tone = if Some(plan) == chosen { Tone::Attention } else { Tone::Cause };
            free = column + 1 + usize::from(canvas.write(numbers, column, 0, line(plan.0.to_string(), tone)).width);
        }
    }
}

fn stages(model: &Model) -> Line {
    let knowledge = model.knowledge();
    let stages = Stage::ALL.iter().fold(Line::default(), |text, stage| {
        let name = capitalized(stage.name());
        if model.is_under_way() && model.stage() == Some(*stage) {
            text.put(format!("● {name} "), Tone::Accent)
        } else if knowledge.stages_begun.contains(stage) {
            text.put("✓ ", Tone::Good).put(name, Tone::Plain).space(1)
        } else {
            text.put(format!("○ {name} "), Tone::Faint)
        }
    });
    let round = knowledge.stage.map_or(0, |(_, iteration)| iteration);
    stages.put_if(round > 1, format!("round {round}"), Tone::Faint)
}
