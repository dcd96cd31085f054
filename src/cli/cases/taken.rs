//! What a case's run adds to its report: the steps really taken, the healings and the judgements.

use serde_json::{Value, json};

use crate::analysis::mapping::case_step;
use crate::model::{Case, CaseRun, CaseStep, Knowledge, Part};

/// None if the case was not run.
pub fn steps(knowledge: &Knowledge, case: &Case, run: &CaseRun) -> Option<Vec<CaseStep>> {
    let taken = knowledge.span(run.span.filter(|_| case.mapping.is_mapped())?);
    let mapped = |taken: &CaseStep| {
        let healed = run.healings.iter().find(|it| it.now.label == taken.target.label).map(|it| it.step);
        let same = || {
            case.mapping
                .steps
                .iter()
                .position(|it| (it.action, &it.target.label) == (taken.action, &taken.target.label))
        };
        healed.or_else(same).and_then(|index| case.mapping.steps.get(index))
    };
    let steps = taken.filter_map(|step| case_step(knowledge, step, Part::Way));
    Some(steps.map(|taken| CaseStep { part: mapped(&taken).map_or(Part::Way, |it| it.part), ..taken }).collect())
}

pub fn add_to_json(knowledge: &Knowledge, case: &Case, run: &CaseRun, json: &mut Value) {
    let healings = run.healings.iter().map(|it| {
        json!({"step": it.step + 1, "was": it.was.label, "was_on": it.was.page, "now": it.now.label, "now_on": it.now.page, "reason": it.reason})
    });
    let judgements = run.judgements.iter().map(
        |it| json!({"text": case.mapping.expectations[it.expectation].text, "holds": it.holds, "reason": it.reason}),
    );
    json["healings"] = healings.collect();
    json["judgements"] = judgements.collect();
    json["without_effect"] =
        run.without_effect.iter().map(|step| knowledge.describe(&knowledge.steps[*step])).collect();
    json["crash"] = json!(run.crash.map(|crash| crash.to_string()));
    json["seconds"] = json!(run.milliseconds as f64 / 1000.0);
}
