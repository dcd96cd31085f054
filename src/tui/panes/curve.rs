//! Coverage over the whole session's events, with the plans marked on its axis.

use ratatui::layout::Rect;

use crate::model::{Id, Knowledge, PlanId, StepId};
use crate::tui::canvas::{Canvas, Hit};
use crate::tui::text::{Line, line};
use crate::tui::theme::Tone;

const BARS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];

/// How many steps lie in the first columns. Imported steps cost no events, so a recording is drawn over its steps.
fn steps_in(knowledge: &Knowledge, columns: usize, width: usize) -> usize {
    let progress = knowledge.progress.all();
    match progress.last().map_or(0, |last| last.events) {
        0 => (progress.len() * columns).div_ceil(width),
        events => progress.partition_point(|at| at.events <= events.saturating_mul(columns as u64) / width as u64),
    }
}

/// The last step of a column.
pub fn step_at(knowledge: &Knowledge, column: usize, width: usize) -> Option<StepId> {
    Some(StepId::from_index(steps_in(knowledge, column + 1, width.max(1)).saturating_sub(1)))
}

/// JaCoCo's methods, or else AndroLog's, or else states.
pub fn covered_after(knowledge: &Knowledge, steps: usize) -> usize {
    if !knowledge.readings.is_empty() {
        return knowledge.reading_after(steps).map_or(0, |reading| reading.covered as usize);
    }
    let progress = knowledge.progress.all();
    let has_methods = progress.last().is_some_and(|last| last.methods > 0);
    steps
        .checked_sub(1)
        .map_or(0, |last| if has_methods { progress[last].methods as usize } else { progress[last].states })
}

/// The bars, and the axis on the last row. Returns the column at which each plan in sight began.
pub fn draw(canvas: &mut Canvas, area: Rect, chosen: Option<PlanId>) -> Vec<(usize, PlanId)> {
    let model = canvas.model;
    let (knowledge, index) = (model.knowledge(), &model.timeline.index);
    let (width, height) = (usize::from(area.width), usize::from(area.height).saturating_sub(1));
    let (steps, now) = (knowledge.steps.all(), knowledge.steps.len());
    let most = covered_after(knowledge, steps.len()).max(1);
    let span = chosen.and_then(|plan| index.plan_steps.get(&plan));
    let (mut rows, mut axis, mut starts, mut before) = (vec![Line::default(); height], Line::default(), Vec::new(), 0);
    for column in 0..width {
        let until = steps_in(knowledge, column + 1, width);
        let is_chosen =
            span.is_some_and(|(first, last)| first.index() < until && last.index() + 1 >= until.min(before + 1));
        let tone = match until.checked_sub(1).and_then(|last| steps[last].plan) {
            _ if is_chosen => Tone::Attention,
            _ if before >= now => Tone::Faint,
            Some(_) => Tone::Cause,
            None => Tone::Good,
        };
        let eighths = (covered_after(knowledge, until) * height * 8).div_ceil(most);
        for (level, row) in rows.iter_mut().rev().enumerate() {
            *row = std::mem::take(row).put(BARS[eighths.saturating_sub(level * 8).min(8)], tone);
        }
        let began = index.plan_starts.get(index.plan_starts.partition_point(|start| start.index() < before));
        let began = began.filter(|start| start.index() < until).and_then(|start| knowledge.steps[*start].plan);
        starts.extend(began.map(|plan| (column, plan)));
        axis = axis.then(&match began {
            _ if model.is_past() && (before + 1..=until).contains(&now) => line("◷", Tone::Attention),
            _ if is_chosen => line("━", Tone::Attention),
            Some(_) => line("▴", Tone::Cause),
            None => line("─", Tone::Faint),
        });
        before = until;
    }
    for (row, text) in rows.into_iter().chain([axis]).enumerate() {
        canvas.write(area, 0, row, text);
    }
    canvas.hits.push((area, Hit::Curve));
    starts
}
