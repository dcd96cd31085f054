//! The strip under the panes: coverage, its curve with the plans marked, and the stages.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use crate::model::{Id, Stage, StepId};
use crate::tui::canvas::Canvas;
use crate::tui::model::Model;
use crate::tui::sheets::plan::gain;
use crate::tui::text::{Line, capitalized, count, line};
use crate::tui::theme::Tone;

const BARS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

pub fn draw(canvas: &mut Canvas, area: Rect) {
    let model = canvas.model;
    let (knowledge, digest) = (&model.knowledge, &model.digest);
    let [_, facts, chart, _] = Layout::horizontal([Length(1), Length(53), Fill(1), Length(1)]).areas(area);
    let (methods, states) = (knowledge.methods, knowledge.states.len());
    let covered = line(if methods > 0 { count(methods, "method") } else { count(states, "state") }, Tone::Strong)
        .put(format!(" · {}", count(digest.activities, "activity")), Tone::Plain);
    let last = digest.finished_plan.and_then(|id| Some((id, knowledge.plans[id].outcome.as_ref()?)));
    let lines = if area.height > 2 {
        let seen = line(count(digest.tree.rows.len(), "page"), Tone::Plain)
            .put_if(methods > 0, format!(" · {}", count(states, "state")), Tone::Plain)
            .put(format!(" · {}", count(digest.confirmed, "confirmed dependency")), Tone::Plain);
        let last = last.map(|(id, outcome)| line(format!("Last plan ({}): ", id.0), Tone::Plain).then(&gain(outcome)));
        vec![covered, seen, last.unwrap_or(line("No plan has run", Tone::Faint)), stages(model)]
    } else {
        let last = last.map(|(_, outcome)| {
            let gained = if methods > 0 { outcome.methods as usize } else { outcome.states };
            line(" · last plan ", Tone::Plain)
                .put(format!("+{gained}"), if gained > 0 { Tone::Good } else { Tone::Faint })
        });
        vec![covered.then(&last.unwrap_or_default()), stages(model)]
    };
    for (row, text) in lines.into_iter().enumerate() {
        canvas.write(facts, 0, row, text);
    }
    for (row, text) in curve(model, chart.width.into(), usize::from(chart.height).saturating_sub(1)).enumerate() {
        canvas.write(chart, 0, row, text);
    }
}

fn stages(model: &Model) -> Line {
    let knowledge = &model.knowledge;
    let stages = Stage::ALL.iter().fold(Line::default(), |text, stage| {
        let name = capitalized(stage.name());
        if model.live().is_some() && model.stage() == Some(*stage) {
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

/// The bars, then an axis with a mark where each plan began.
fn curve(model: &Model, width: usize, height: usize) -> impl Iterator<Item = Line> {
    let (knowledge, starts) = (&model.knowledge, &model.digest.plan_starts);
    let progress = &*knowledge.progress;
    // Imported steps cost no events, so a recording is drawn over its steps.
    let steps_by = |column: usize| match knowledge.events {
        0 => (progress.len() * column).div_ceil(width),
        events => progress.partition_point(|at| at.events <= events.saturating_mul(column as u64) / width as u64),
    };
    let covered_after = |steps: usize| {
        let at = steps.checked_sub(1).map(|last| progress[last]);
        at.map_or(0, |at| if knowledge.methods > 0 { at.methods as usize } else { at.states })
    };
    let most = covered_after(progress.len()).max(1);
    let (mut rows, mut axis, mut plans_before) = (vec![Line::default(); height], Line::default(), 0);
    for steps in (1..=width).map(steps_by) {
        let eighths = (covered_after(steps) * height * 8).div_ceil(most);
        let in_plan = steps.checked_sub(1).is_some_and(|last| knowledge.steps[StepId::from_index(last)].plan.is_some());
        for (level, row) in rows.iter_mut().rev().enumerate() {
            let bar = BARS[eighths.saturating_sub(level * 8).min(8)];
            *row = std::mem::take(row).put(bar, if in_plan { Tone::Cause } else { Tone::Good });
        }
        let plans = starts.partition_point(|start| start.index() < steps);
        let began = std::mem::replace(&mut plans_before, plans) < plans;
        axis = if began { axis.put("▴", Tone::Cause) } else { axis.put("─", Tone::Faint) };
    }
    rows.into_iter().chain([axis])
}
