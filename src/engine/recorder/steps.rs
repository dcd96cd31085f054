//! Steps, with the methods that they ran and the MSEs that they gave away.

use std::sync::Arc;

use super::{Deed, Recorded, Recorder};
use crate::analysis::detect::Detector;
use crate::analysis::{Insight, setup};
use crate::model::*;
use crate::session::Session;

/// The most MSEs that one step may bring.
const MAX_DETECTIONS: usize = 200;

type Ranges = Vec<(u32, u32)>;

impl Recorder {
    /// Reads the names of the methods that earlier runs covered.
    pub fn load_methods(&mut self) -> Recorded {
        let Session { knowledge, blobs, .. } = &self.writer.session;
        let mut next = 0;
        for gained in knowledge.steps.iter().filter_map(|step| step.gained.as_ref()) {
            self.methods.extend(blobs.lines(&gained.names)?.into_iter().zip(next..next + gained.count));
            next += gained.count;
        }
        Ok(())
    }

    pub fn step(&mut self, deed: Deed) -> Recorded<StepId> {
        let Deed { from, action, to, purpose, plan, events, at_end, signals } = deed;
        let (methods, gained) = self.number_methods(&signals.methods)?;
        let id = self.knowledge().steps.next_id();
        let mut step = Step { id, from, action, to, purpose, plan, events, at_end, methods, gained, crash: None };
        for report in signals.crashes {
            step.crash = Some(self.crash(report, &step)?);
        }
        self.emit(Record::Step(step.clone()))?;
        self.digest_step(&step)?;
        self.carry_over()?;
        Ok(id)
    }

    fn digest_step(&mut self, step: &Step) -> Recorded {
        self.insight.trail.add(&self.writer.session.knowledge, step);
        self.insight.controls.share(&self.writer.session.knowledge, &self.insight.trail, step.to);
        // No plan could use what is on a login page, since a run does not stay there.
        let is_logged_out = |flow: &Arc<Setup>| setup::logged_out_at(self.knowledge(), step.to, flow).is_some();
        let is_login = step.purpose == Purpose::Setup || self.setup.as_ref().is_some_and(is_logged_out);
        for _ in 0..if is_login { 0 } else { MAX_DETECTIONS } {
            let detector =
                Detector { knowledge: self.knowledge(), trail: &self.insight.trail, controls: &self.insight.controls };
            // A button that a new release has relabelled would pass for one that flips.
            let is_trusted = |mse: &Mse| step.purpose != Purpose::Case || mse.kind != MseKind::Button;
            let Some(mse) = detector.next(step).filter(is_trusted) else { break };
            self.emit(Record::Mse(mse))?;
        }
        let Insight { trail, controls, values } = &mut self.insight;
        for id in values.add(&self.writer.session.knowledge, trail, controls, step) {
            let mse = &self.knowledge().mses[id];
            let Some(value) =
                self.insight.values.now(id).filter(|value| mse.values.get(*value).is_some_and(|it| !it.seen))
            else {
                continue;
            };
            let mut mse = mse.clone();
            mse.values[value].seen = true;
            if mse.trigger.is_empty() && self.insight.mutates(self.knowledge(), step) {
                mse.trigger.push(step.id);
            }
            self.emit(Record::Mse(mse))?;
        }
        Ok(())
    }

    fn number_methods(&mut self, names: &[String]) -> Recorded<(Ranges, Option<Gained>)> {
        let mut new: Vec<&str> = Vec::new();
        let mut numbers: Vec<u32> = Vec::with_capacity(names.len());
        for name in names {
            let next = self.knowledge().methods + new.len() as u32;
            let number = *self.methods.entry(name.clone()).or_insert(next);
            new.extend((number == next).then_some(name.as_str()));
            numbers.push(number);
        }
        numbers.sort_unstable();
        numbers.dedup();
        let ranges = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1])).collect();
        let names = (!new.is_empty()).then(|| self.blobs().put_lines(&new)).transpose()?;
        Ok((ranges, names.map(|names| Gained { count: new.len() as u32, names })))
    }
}
