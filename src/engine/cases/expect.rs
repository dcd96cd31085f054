//! Gathers the evidence for an expectation, and has it judged.

use super::attempt::Attempt;
use super::{Trying, failed};
use crate::model::{Judgement, StateId};
use crate::reason::{Judged, Trial};

impl Attempt<'_> {
    /// Judges the expectations that follow this many steps, at least and at most.
    pub fn judge_between(&mut self, least: usize, most: usize) -> Trying {
        let case = self.case;
        let due = case.mapping.expectations.iter().enumerate().filter(|(_, it)| (least..=most).contains(&it.after));
        for (index, expectation) in due.filter(|_| case.mapping.is_mapped()) {
            let Judged { holds, reason } = self.judge(&expectation.text)?;
            let (reason, state) = (self.pilot.executor.recorder.secrets.hidden_in(&reason), self.pilot.state());
            self.run.judgements.push(Judgement { expectation: index, holds, reason: reason.clone(), state });
            match holds {
                Some(true) => self.doubt = None,
                Some(false) => {
                    return failed(format!("Expected: {}. But {reason}.", expectation.text.trim_end_matches('.')));
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Only what holds at first sight is settled without seeing the whole page.
    pub fn judge(&mut self, expectation: &str) -> Trying<Judged> {
        let mut after = vec![self.pilot.state()];
        let scrolls = self.screen().main_list().is_some() || self.pilot.executor.keyboard;
        let judged = self.ask_judge(expectation, &after, !scrolls)?;
        if judged.holds == Some(true) || !scrolls {
            return Ok(judged);
        }
        let sweep = self.sweep(|_| None::<()>)?;
        after.extend(sweep.states);
        after.dedup();
        self.ask_judge(expectation, &after, sweep.whole)
    }

    fn ask_judge(&mut self, expectation: &str, after: &[StateId], whole: bool) -> Trying<Judged> {
        let steps = &self.knowledge().steps;
        let last = self.deeds.last().map(|deed| &steps[*deed]);
        let before = last.and_then(|deed| deed.from).unwrap_or(after[0]);
        let since: Vec<StateId> =
            last.iter().flat_map(|deed| self.knowledge().on_from(deed.id)).map(|it| it.to).collect();
        let (script, deeds) = (&self.case.script, &self.deeds);
        let trial = Trial { expectation, script, deeds, before, since: &since, after, whole };
        Ok(self.pilot.ask(|reasoner, view| reasoner.judge(view, &trial))?.value)
    }
}
