//! Coverage against events.

use crate::export::markup;
use crate::model::{Id, Knowledge, Progress};

const WIDTH: f64 = 900.0;
const HEIGHT: f64 = 220.0;
const MAX_POINTS: usize = 600;

pub fn figure(knowledge: &Knowledge) -> String {
    let figures: Vec<String> = knowledge.figures().iter().map(|figure| markup(&figure.to_string())).collect();
    format!("<p>{}</p>\n{}", figures.join(" · "), chart(knowledge).unwrap_or_default())
}

fn chart(knowledge: &Knowledge) -> Option<String> {
    let last = knowledge.progress.last()?;
    let unit = if last.methods > 0 { format!("{}s", knowledge.totals.unit()) } else { "states".to_owned() };
    let covered = |it: &Progress| if last.methods > 0 { f64::from(it.methods) } else { it.states as f64 };
    // A recording has steps, and no events of ours.
    let (axis, end) =
        if last.events > 0 { ("events", last.events as f64) } else { ("steps", knowledge.steps.len() as f64) };
    let point = |index: usize| {
        let progress = &knowledge.progress.all()[index];
        let along = if last.events > 0 { progress.events as f64 } else { (index + 1) as f64 };
        (along / end * WIDTH, HEIGHT - covered(progress) / covered(last).max(1.0) * HEIGHT)
    };
    let count = knowledge.progress.len();
    let line = (0..count).step_by(count.div_ceil(MAX_POINTS)).chain([count - 1]).map(point);
    let line: String = line.map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
    let firsts = knowledge
        .crashes
        .iter()
        .filter_map(|crash| Some((crash.id, knowledge.steps.iter().find(|it| it.crash == Some(crash.id))?)));
    let crashes = firsts.map(|(id, step)| {
        let (x, y) = point(step.id.index());
        format!("<a href=\"#{id}\"><circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"5\"/><text x=\"{x:.1}\" y=\"{:.1}\" text-anchor=\"middle\">{id}</text></a>", y + 20.0)
    });
    Some(format!(
        "<svg class=\"curve\" viewBox=\"-50 -12 970 258\" role=\"img\" aria-label=\"{unit} covered, against {axis}\">\
         <polygon points=\"0,{HEIGHT} {line}{WIDTH},{HEIGHT}\"/><polyline points=\"{line}\"/><path d=\"M0 0V{HEIGHT}H{WIDTH}\"/>{}\
         <text x=\"-8\" y=\"5\" text-anchor=\"end\">{}</text><text x=\"-8\" y=\"{HEIGHT}\" text-anchor=\"end\">0</text>\
         <text x=\"10\" y=\"10\">{unit}</text><text x=\"{WIDTH}\" y=\"240\" text-anchor=\"end\">{end} {axis}</text></svg>\n",
        String::from_iter(crashes),
        covered(last),
    ))
}
