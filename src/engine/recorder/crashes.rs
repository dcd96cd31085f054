//! A crash report as a new crash, or as one that came again.

use super::{Recorded, Recorder};
use crate::analysis::crashes;
use crate::device::{CrashKind, CrashReport};
use crate::model::*;
use crate::screen::text::clean;

const MAX_FRAMES: usize = 200;

impl Recorder {
    pub(super) fn crash(&mut self, report: CrashReport, step: &Step) -> Recorded<CrashId> {
        let knowledge = self.knowledge();
        let kept = |text: &str| clean(&self.secrets.hidden_in(text));
        let mut stack: Vec<String> = report.stack.iter().map(|frame| kept(frame)).collect();
        // The root cause comes last, so a long stack loses its middle.
        let cause = crashes::telling_lines(&stack).first().copied().unwrap_or(0);
        stack.drain(cause.min(MAX_FRAMES / 2)..cause);
        stack.truncate(MAX_FRAMES);
        // A hang has no stack in the log, and is known by where it came.
        if stack.is_empty() && report.kind == CrashKind::Anr {
            let page = step.from.filter(|_| !step.action.verb.is_launch()).map(|from| knowledge.place_name(from));
            stack.push(
                page.map_or("as the app starts".into(), |page| format!("after {} on {page}", knowledge.describe(step))),
            );
        }
        let (exception, message) = (kept(&report.exception), kept(&report.message));
        let key = crashes::key(&exception, &stack);
        if let Some(known) = knowledge.crashes.iter().find(|crash| crashes::key(&crash.exception, &crash.stack) == key)
        {
            let same_action = |earlier: &Step| {
                earlier.crash == Some(known.id) && knowledge.move_of(earlier) == knowledge.move_of(step)
            };
            let id = known.id;
            if !known.reproduced && !known.replayed && knowledge.steps.iter().any(same_action) {
                self.emit(Record::Crash(Crash { reproduced: true, ..known.clone() }))?;
            }
            return Ok(id);
        }
        let since_start = knowledge.latest().take_while(|it| !it.action.verb.is_launch() && it.crash.is_none()).count();
        let id = knowledge.crashes.next_id();
        self.emit(Record::Crash(Crash {
            id,
            key,
            exception,
            message,
            stack,
            steps: if step.action.verb.is_launch() { 0 } else { since_start + 1 },
            reproduced: false,
            replayed: false,
            flow: None,
        }))?;
        Ok(id)
    }
}
