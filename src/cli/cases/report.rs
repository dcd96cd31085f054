//! What `cases` prints, and its exit code.

use serde_json::{Value, json};

use super::taken;
use crate::analysis::redundancy::Redundancy;
use crate::cli::error::{Exit, Outcome};
use crate::cli::output;
use crate::model::{Case, CaseRun, CaseStep, CaseVerdict, Knowledge, Selector};

/// A case, with its run if it has just had one.
pub struct Row<'a> {
    pub case: &'a Case,
    pub run: Option<&'a CaseRun>,
    /// The model calls that mapped it just now, which other cases may have shared.
    pub mapping_calls: u64,
}

impl Row<'_> {
    fn verdict(&self) -> CaseVerdict {
        self.run.map_or(self.case.mapping.verdict(), |run| run.verdict)
    }

    fn reason(&self) -> &str {
        self.run.map_or(&self.case.mapping.reason, |run| &run.reason)
    }
}

pub fn print(knowledge: &Knowledge, rows: &[Row], as_json: bool) -> Outcome {
    let redundancy = Redundancy::of(rows.iter().map(|row| &row.case.mapping));
    if as_json {
        let cases: Vec<Value> = rows.iter().map(|row| case_json(knowledge, row)).collect();
        let Redundancy { ridr, rccr, arp, .. } = redundancy;
        output::json(&json!({"cases": cases, "redundancy": {"ridr": ridr, "rccr": rccr, "arp": arp}}))?;
    } else {
        rows.iter().try_for_each(|row| output::text(&case_text(row)))?;
        output::text(&totals(rows, &redundancy))?;
    }
    let is_fine = |row: &Row| matches!(row.verdict(), CaseVerdict::Mapped | CaseVerdict::Passed);
    Ok(if rows.iter().all(is_fine) { Exit::Clean } else { Exit::Findings })
}

fn case_json(knowledge: &Knowledge, row: &Row) -> Value {
    let Case { script, mapping, .. } = row.case;
    let candidate = |it: &Selector| json!({"label": it.label, "page": page_id(knowledge, it), "page_title": it.page});
    let gaps = mapping.gaps.iter().map(|gap| {
        json!({"clause": gap.clause, "after": gap.after, "nearest": gap.nearest.iter().map(candidate).collect::<Value>()})
    });
    let taken = row.run.and_then(|run| taken::steps(knowledge, row.case, run));
    let mut json = json!({
        "id": script.id,
        "text": script.text,
        "verdict": row.verdict(),
        "reason": row.reason(),
        "healed": row.run.is_some_and(|run| !run.healings.is_empty()),
        "model_calls": row.mapping_calls + row.run.map_or(0, |run| run.model_calls),
        "source": mapping.source,
        "steps": taken.as_ref().unwrap_or(&mapping.steps).iter().map(|step| step_json(knowledge, step)).collect::<Value>(),
        "expectations": mapping.expectations,
        "gaps": gaps.collect::<Value>(),
    });
    row.run.into_iter().for_each(|run| taken::add_to_json(knowledge, row.case, run, &mut json));
    json
}

fn page_id(knowledge: &Knowledge, target: &Selector) -> Option<String> {
    let by_title =
        || knowledge.live_pages().map(|page| page.id).find(|page| knowledge.found_title(*page) == target.page);
    target.at.and_then(|at| knowledge.page_of(at.state)).or_else(by_title).map(|page| page.to_string())
}

fn step_json(knowledge: &Knowledge, step: &CaseStep) -> Value {
    json!({
        "action": step.action,
        "label": step.target.label,
        "page": page_id(knowledge, &step.target),
        "bounds": step.target.at.map(|at| knowledge.widget(at).bounds),
        "text": step.text,
        "page_title": step.target.page,
        "part": step.part,
        "ensure": step.ensure,
        "any": step.any,
    })
}

fn case_text(row: &Row) -> String {
    let Case { script, mapping, .. } = row.case;
    let mut lines = vec![format!("{:<9} {}  {}", row.verdict(), script.id, script.text)];
    if row.run.is_none() && !mapping.steps.is_empty() {
        lines.push(mapping.steps.iter().map(step_text).collect::<Vec<_>>().join(" > "));
    }
    if !matches!(row.verdict(), CaseVerdict::Mapped | CaseVerdict::Passed) {
        lines.push(row.reason().to_owned());
    }
    lines.extend(row.run.iter().flat_map(|run| &run.healings).map(ToString::to_string));
    lines.join("\n          ")
}

fn step_text(step: &CaseStep) -> String {
    let value = step.ensure.map_or("", |is_on| if is_on { " (on)" } else { " (off)" });
    format!("{} \"{}\"{value}", step.action, step.target.label)
}

fn totals(rows: &[Row], redundancy: &Redundancy) -> String {
    let counts = CaseVerdict::ALL.iter().map(|it| (it, rows.iter().filter(|row| row.verdict() == *it).count()));
    let counts: String = counts.filter(|(_, count)| *count > 0).map(|(it, count)| format!(", {count} {it}")).collect();
    let [ridr, rccr, arp] = [redundancy.ridr, redundancy.rccr, redundancy.arp].map(|share| (share * 100.0).round());
    let cases = output::count(rows.len(), "case", "cases");
    format!("{cases}{counts}. Redundancy: RIDR {ridr}%, RCCR {rccr}%, ARP {arp}%.")
}
