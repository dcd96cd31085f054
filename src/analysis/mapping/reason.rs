//! Says why a case was mapped as it was.

use super::draft::Draft;
use crate::model::{CaseStep, Knowledge, Mapping, Part, Selector};

fn name(target: &Selector) -> String {
    if target.label.is_empty() { target.page.clone() } else { format!("\"{}\" on {}", target.label, target.page) }
}

fn deed(step: &CaseStep) -> String {
    let unseen = if step.target.at.is_none() && !step.target.label.is_empty() { ", to be looked for" } else { "" };
    let value = step.ensure.filter(|_| step.target.role == crate::screen::Role::Switch);
    format!("{}{}{unseen}", name(&step.target), value.map_or("", |on| if on { ", turned on" } else { ", turned off" }))
}

pub fn explain(knowledge: &Knowledge, mapping: &Mapping, draft: &Draft) -> String {
    let mut sentences = Vec::new();
    for (gap, hole) in mapping.gaps.iter().zip(&draft.holes) {
        sentences.push(format!("\"{}\": {}.", gap.clause, hole.why));
        let nearest: Vec<String> = gap.nearest.iter().map(name).collect();
        sentences.extend((!nearest.is_empty()).then(|| format!("Nearest: {}.", nearest.join(", "))));
    }
    let mut causes: Vec<_> = mapping.steps.iter().filter_map(|step| step.because).collect();
    causes.dedup();
    for cause in causes {
        sentences.push(format!("Set up first: {}.", knowledge.describe_dependency(&knowledge.dependencies[cause])));
    }
    let asked: Vec<&CaseStep> =
        mapping.steps.iter().filter(|it| !it.clause.is_empty() && it.part != Part::Way).collect();
    for steps in asked.chunk_by(|a, b| a.clause == b.clause) {
        let deeds: Vec<String> = steps.iter().map(|step| deed(step)).collect();
        sentences.push(format!("\"{}\" is {}.", steps[0].clause, deeds.join(", then ")));
    }
    if !draft.spare.is_empty() {
        sentences.push(format!("Nothing accounts for \"{}\".", draft.spare.join("\", \"")));
    }
    if sentences.is_empty() {
        sentences.push("It asks for nothing but a look at a page.".into());
    }
    sentences.join(" ")
}
