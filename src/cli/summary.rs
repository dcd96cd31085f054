//! What a session knows, as JSON and as text.

use std::path::Path;

use serde_json::{Value, json};

use super::coverage;
use super::error::{Exit, Outcome};
use super::findings;
use super::output::{self, count};
use crate::model::{Case, Dependency, DeviceFacts, Knowledge, Mse, Scope, Setting, Status, Usage, Vetting};
use crate::session::Session;

/// The version of the JSON document.
const FORMAT: u32 = 1;

pub fn run(folder: &Path, as_json: bool) -> Outcome {
    let session = Session::open(folder)?;
    if as_json { output::json(&document(&session)) } else { output::text(&text(&session)) }.map(|()| Exit::Clean)
}

fn valid_mses(knowledge: &Knowledge) -> Vec<(&Mse, Scope)> {
    knowledge
        .queue()
        .into_iter()
        .map(|ranked| (&knowledge.mses[ranked.mse], ranked.scope.unwrap_or(Scope::IntraPage)))
        .collect()
}

pub fn document(session: &Session) -> Value {
    let knowledge = &session.knowledge;
    let pages = knowledge.live_pages().map(|page| {
        json!({"id": page.id.to_string(), "title": page.title, "activity": page.location, "summary": knowledge.graph[page.id].summary})
    });
    let mses = valid_mses(knowledge).into_iter().map(|(mse, scope)| {
        let values: Value = mse.values.iter().map(|value| value.name.as_str()).collect();
        json!({"id": mse.id.to_string(), "kind": mse.kind, "label": mse.label, "page": knowledge.mse_page(mse.id).to_string(), "scope": scope, "values": values, "standing": knowledge.steering(mse.id).standing})
    });
    let crashes = knowledge.crashes.iter().map(|crash| findings::crash(knowledge, crash));
    let held = knowledge.held.iter().map(|held| {
        json!({"id": held.id.to_string(), "kind": held.risk, "label": knowledge.label(held.at), "page": knowledge.page_at(held.at.state).to_string(), "reason": held.reason, "allowed": held.allowed})
    });
    let device = |it: &DeviceFacts| json!({"serial": it.serial, "name": it.name, "app_version": it.app_version, "events": knowledge.events_on(it.id), "lost": knowledge.lost.get(&it.id)});
    let (attempted, succeeded) = knowledge.replays();
    let usage = knowledge.usage();
    let mut document = json!({
        "format": FORMAT,
        "target": session.header.target,
        "events": knowledge.events,
        "states": knowledge.states.len(),
        "transitions": knowledge.graph.transitions(),
        "fragments": knowledge.fragments.len(),
        "activities": knowledge.activities(),
        "pages": pages.collect::<Value>(),
        "mses": mses.collect::<Value>(),
        "dependencies": knowledge.listed_dependencies().map(|it| dependency(knowledge, it)).collect::<Value>(),
        "crashes": crashes.collect::<Value>(),
        "held": held.collect::<Value>(),
        "devices": knowledge.fleet().iter().map(device).collect::<Value>(),
        "restoration": findings::restoration(knowledge),
        "coverage": coverage::document(knowledge),
        "replay": {"attempted": attempted, "succeeded": succeeded},
        "llm": {"calls": usage.calls, "input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens, "usd": usage.usd},
    });
    if let Some(import) = &knowledge.import {
        document["imported"] =
            json!({"states": import.states, "events": import.events, "skipped": import.skipped.len()});
    }
    document
}

fn dependency(knowledge: &Knowledge, dependency: &Dependency) -> Value {
    let cause = |cause: &Setting| findings::setting(knowledge, cause);
    json!({
        "id": dependency.id.to_string(),
        "status": dependency.status,
        "proof": dependency.proof,
        "vetted": knowledge.verdict(dependency.id),
        "comment": knowledge.vetting(dependency.id).comment,
        "causes": dependency.causes.iter().map(cause).collect::<Value>(),
        "effect": {"page": knowledge.page_at(dependency.effect.state).to_string(), "label": knowledge.effect_label(dependency.effect)},
        "reason": dependency.reason,
    })
}

fn figures(session: &Session) -> Vec<String> {
    let knowledge = &session.knowledge;
    let mut lines = vec![session.header.target.clone()];
    lines.extend(knowledge.import.iter().map(|it| {
        format!(
            "  Imported {} states and {} events; skipped {}",
            it.states,
            it.events,
            count(it.skipped.len(), "file", "files")
        )
    }));
    let sizes = [
        count(knowledge.live_pages().count(), "page", "pages"),
        count(knowledge.activities().len(), "activity", "activities"),
        count(knowledge.states.len(), "state", "states"),
        count(knowledge.graph.transitions(), "transition", "transitions"),
        count(knowledge.fragments.len(), "fragment", "fragments"),
        count(valid_mses(knowledge).len(), "MSE", "MSEs"),
    ];
    lines.push(format!("  {}", sizes.join(", ")));
    let (attempted, succeeded) = knowledge.replays();
    if knowledge.settings.is_some() {
        lines.push(format!(
            "  {} events, {succeeded} of {} ran to the end",
            knowledge.events,
            count(attempted, "plan", "plans")
        ));
    } else {
        lines.push(format!("  {} proposed", count(knowledge.plans.len(), "plan", "plans")));
    }
    lines.extend(knowledge.fleet().iter().filter(|_| knowledge.fleet().len() > 1).map(|device| {
        let lost = knowledge.lost.get(&device.id).map(|cause| format!(", and was lost: {cause}")).unwrap_or_default();
        format!("  {} had {} events{lost}", device.serial, knowledge.events_on(device.id))
    }));
    lines.extend(coverage::lines(knowledge));
    let Usage { calls, input_tokens, output_tokens, usd, .. } = knowledge.usage();
    let model = knowledge.calls.last().map(|call| &call.model);
    lines
        .extend(model.map(|model| {
            format!("  {model}: {calls} calls, {input_tokens} tokens in, {output_tokens} out, ${usd:.4}")
        }));
    lines
}

fn section(lines: &mut Vec<String>, heading: &str, rows: impl Iterator<Item = String>) {
    let rows: Vec<String> = rows.map(|row| format!("  {row}")).collect();
    if !rows.is_empty() {
        lines.extend([String::new(), heading.to_owned()].into_iter().chain(rows));
    }
}

/// What the tester has said of something, to follow its line.
fn remark(decision: Option<&str>, comment: &str) -> String {
    let parts: Vec<&str> = decision.into_iter().chain([comment]).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { String::new() } else { format!(" [{}]", parts.join(": ")) }
}

/// One that the device has ruled out is listed only if the tester has had a say.
fn dependencies(lines: &mut Vec<String>, knowledge: &Knowledge, status: Status, heading: &str) {
    let rows = knowledge.listed_dependencies().filter(|it| it.status == status).filter_map(|it| {
        let Vetting { verdict, comment, .. } = knowledge.vetting(it.id);
        let remark = remark(verdict.map(|verdict| verdict.name()), &comment);
        let is_of_note = matches!(status, Status::Confirmed | Status::Proposed) || !remark.is_empty();
        is_of_note.then(|| format!("{:<4} {}{remark}", it.id, knowledge.describe_dependency(it)))
    });
    section(lines, heading, rows);
}

fn write_findings(lines: &mut Vec<String>, session: &Session) {
    let knowledge = &session.knowledge;
    dependencies(lines, knowledge, Status::Confirmed, "Confirmed dependencies");
    let crashes = knowledge.crashes.iter().flat_map(|crash| {
        let triage = knowledge.triage(crash.id);
        let remark = remark(triage.known.then_some("known"), &triage.comment);
        let line = format!(
            "{:<4} {}: {} ({}){remark}",
            crash.id,
            crash.exception,
            crash.message,
            knowledge.describe_flow(crash)
        );
        [line].into_iter().chain(findings::flow_lines(knowledge, crash))
    });
    section(lines, "Crashes", crashes);
    let held = knowledge.held.iter().filter(|held| !held.allowed);
    let rows = held.map(|it| {
        format!("{:<4} {:<8} \"{}\" on {}", it.id, it.risk, knowledge.label(it.at), knowledge.place_name(it.at.state))
    });
    section(lines, "Held by the guard (--allow KIND lifts it)", rows);
    findings::write_restoration(lines, session);
    findings::write_presses(lines, knowledge);
}

pub fn text(session: &Session) -> String {
    let knowledge = &session.knowledge;
    let mut lines = figures(session);
    write_findings(&mut lines, session);
    dependencies(&mut lines, knowledge, Status::Proposed, "Proposed dependencies");
    dependencies(&mut lines, knowledge, Status::Refuted, "Vetted dependencies that the device refuted");
    dependencies(&mut lines, knowledge, Status::Unreachable, "Vetted dependencies that could not be reached");
    let cases = knowledge
        .cases
        .iter()
        .map(|case| format!("{:<4} {:<9} {}", case.script.id, standing(knowledge, case), case.script.text));
    section(&mut lines, "Cases", cases);
    let mses = valid_mses(knowledge).into_iter().map(|(mse, scope)| {
        format!(
            "{:<4} {scope:<10} {:<10} {} ({}){}",
            mse.id,
            mse.kind,
            mse.label,
            knowledge.pages[knowledge.mse_page(mse.id)].title,
            remark(knowledge.steering(mse.id).standing.map(|standing| standing.name()), "")
        )
    });
    section(&mut lines, "MSE queue", mses);
    section(
        &mut lines,
        "Pages",
        knowledge
            .live_pages()
            .map(|page| format!("{:<4} {} · {}", page.id, page.title, knowledge.graph[page.id].summary)),
    );
    lines.join("\n")
}

/// What is printed when a run or an import ends.
pub fn closing(session: &Session) -> String {
    let mut lines = figures(session);
    write_findings(&mut lines, session);
    lines.push(format!("\nOpen it with: epiweave open {}", output::quoted(&session.folder)));
    lines.join("\n")
}

fn standing(knowledge: &Knowledge, case: &Case) -> &'static str {
    let unrun = if case.mapping.is_mapped() { "mapped" } else { "unmapped" };
    knowledge.case_runs.get(&case.id).map_or(unrun, |run| run.verdict.name())
}
