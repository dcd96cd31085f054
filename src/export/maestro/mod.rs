//! Findings as Maestro flows, which a team can keep as regression tests.

mod cases;
mod dependencies;
mod script;
mod selector;

use self::dependencies::Planner;
use self::script::Script;
use super::Findings;
use crate::model::{Crash, Status};
use crate::session::Session;

pub struct Flow {
    /// The finding's id.
    pub id: String,
    /// The YAML, or why there is none.
    pub text: Result<String, String>,
}

pub fn flows(session: &Session, findings: &Findings) -> Vec<Flow> {
    let mut flows = Vec::new();
    if !findings.dependencies.is_empty() {
        Planner::with(session, |planner| {
            flows.extend(findings.dependencies.iter().map(|it| {
                let text =
                    if it.status == Status::Confirmed { planner.flow(it) } else { Err(format!("it is {}", it.status)) };
                Flow { id: it.id.to_string(), text }
            }));
        });
    }
    flows.extend(findings.crashes.iter().map(|it| Flow { id: it.id.to_string(), text: crash(session, it) }));
    flows.extend(findings.cases.iter().map(|it| Flow { id: it.script.id.clone(), text: cases::flow(session, it) }));
    flows
}

/// It fails for as long as the app crashes.
fn crash(session: &Session, crash: &Crash) -> Result<String, String> {
    let knowledge = &session.knowledge;
    let flow = crash
        .flow
        .as_ref()
        .ok_or_else(|| format!("it is not shrunk; `epiweave replay SESSION {} --shrink` does that", crash.id))?;
    let mut script = Script::new(session, &format!("{} {}", crash.id, crash.exception), "crash");
    script.launch(flow.fresh);
    knowledge.flow_steps(flow).for_each(|step| script.repeat(step));
    script.assert_alive();
    Ok(script.finish())
}
