//! Crashes with their flows, and what a run left changed, as JSON and as text.

use serde_json::{Value, json};

use super::demo_session;
use super::output::{self, count};
use crate::model::{Crash, Knowledge, Leftover, Setting, Step};
use crate::session::Session;

/// The most presses named in the text. The JSON has them all.
const MAX_PRESSES: usize = 12;

pub fn setting(knowledge: &Knowledge, setting: &Setting) -> Value {
    json!({"label": knowledge.mses[setting.mse].label, "page": knowledge.mse_page(setting.mse).to_string(), "value": setting.value})
}

pub fn crash(knowledge: &Knowledge, crash: &Crash) -> Value {
    let step = |step: &Step| {
        let page = step.from.and_then(|from| knowledge.page_of(from)).map(|page| page.to_string());
        let label = knowledge.target_of(step).map(|at| knowledge.label(at));
        json!({"action": step.action.verb, "label": label, "page": page, "text": step.action.text})
    };
    let flow = crash.flow.as_ref().map(|flow| {
        let causes: Value = flow.settings.iter().map(|it| setting(knowledge, it)).collect();
        let steps: Value = knowledge.flow_steps(flow).map(step).collect();
        json!({"causes": causes, "steps": steps, "minimal": flow.minimal, "fresh": flow.fresh})
    });
    let triage = knowledge.triage(crash.id);
    json!({
        "id": crash.id.to_string(), "exception": crash.exception, "message": crash.message, "steps": crash.steps,
        "reproduced": crash.reproduced, "replayed": crash.replayed, "flow": flow, "stack": crash.stack,
        "known": triage.known, "comment": triage.comment,
    })
}

/// They follow the crash's own line.
pub fn flow_lines(knowledge: &Knowledge, crash: &Crash) -> Vec<String> {
    let Some(flow) = &crash.flow else { return Vec::new() };
    let settings: Vec<String> = flow.settings.iter().map(|it| knowledge.describe_setting(it)).collect();
    let needs = (!settings.is_empty()).then(|| format!("     Needs {}", settings.join(" and ")));
    let steps = knowledge
        .flow_steps(flow)
        .zip(1..)
        .map(|(step, number)| format!("     {number:>2}. {}", knowledge.describe(step)));
    needs.into_iter().chain(steps).collect()
}

pub fn restoration(knowledge: &Knowledge) -> Value {
    let left = knowledge.restoration.left.iter().map(|it| {
        json!({"label": it.label, "page": knowledge.page_at(it.at.state).to_string(), "was": it.was, "device": it.device, "reason": it.reason})
    });
    json!({"restored": knowledge.restoration.restored, "left": left.collect::<Value>()})
}

fn name(knowledge: &Knowledge, left: &Leftover) -> String {
    let device = left.device.as_ref().map(|serial| format!(" ({serial})")).unwrap_or_default();
    format!("\"{}\" on {}{device}", left.label, knowledge.place_name(left.at.state))
}

/// The settings and texts that were put back, and those that were not.
pub fn write_restoration(lines: &mut Vec<String>, session: &Session) {
    let knowledge = &session.knowledge;
    let restored = knowledge.restoration.restored;
    let values: Vec<&Leftover> = knowledge.restoration.left.iter().filter(|it| it.was.is_some()).collect();
    if restored > 0 {
        lines.push(format!("\nPut back {}.", count(restored, "setting or text", "settings and texts")));
    }
    if !values.is_empty() {
        let fleet = knowledge.fleet();
        let named = fleet.iter().filter(|device| fleet.len() > 1 || device.serial.contains('@'));
        let options = named
            .filter(|_| demo_session::saved_app(&session.folder).is_none())
            .map(|it| format!(" --device {}", output::quoted(it.serial.as_ref())));
        let call = output::quoted(&session.folder) + &String::from_iter(options);
        lines.push(format!("\nLeft changed (`epiweave restore {call}` tries again)"));
        lines.extend(values.iter().map(|it| {
            format!("  {} was \"{}\": {}", name(knowledge, it), it.was.as_deref().unwrap_or_default(), it.reason)
        }));
    }
}

pub fn write_presses(lines: &mut Vec<String>, knowledge: &Knowledge) {
    let presses: Vec<&Leftover> = knowledge.restoration.left.iter().filter(|it| it.was.is_none()).collect();
    if !presses.is_empty() {
        lines.push("\nPressed, which the app may remember, with nothing known to undo it".into());
        lines.extend(presses.iter().take(MAX_PRESSES).map(|it| format!("  {}", name(knowledge, it))));
        lines.extend(
            (presses.len() > MAX_PRESSES)
                .then(|| format!("  and {} more, which --json lists", presses.len() - MAX_PRESSES)),
        );
    }
}
