//! One go at a case, from a reset app to a verdict.

use std::time::Instant;

use super::{PURPOSE, Stop, Trying, failed};
use crate::analysis::mapping::Conventions;
use crate::analysis::trail::Place;
use crate::engine::pilot::Pilot;
use crate::engine::{Going, Halt};
use crate::model::*;
use crate::screen::{Action, Screen, Verb};

/// When a case began, for what it has cost since.
#[derive(Clone, Copy)]
pub struct Spent {
    since: Instant,
    calls: u64,
}

impl Spent {
    pub fn from_now(pilot: &Pilot) -> Self {
        Self { since: Instant::now(), calls: pilot.model_calls }
    }

    pub fn stamp(&self, pilot: &Pilot, run: &mut CaseRun) {
        run.model_calls = pilot.model_calls - self.calls;
        run.milliseconds = self.since.elapsed().as_millis() as u64;
    }
}

pub struct Attempt<'a> {
    pub pilot: &'a mut Pilot,
    pub case: &'a Case,
    pub conventions: &'a Conventions,
    pub run: CaseRun,
    spent: Spent,
    first: StepId,
    /// The steps that the case's words asked for.
    pub deeds: Vec<StepId>,
    /// The item whose page the case has opened. No other item's widget may stand in for one of its own.
    pub item: Option<Place>,
    /// The keys of the fields that it has typed into, with the texts.
    pub typed: Vec<(String, String)>,
    /// The keys of the stand-ins that did something else.
    pub rejected: Vec<String>,
    /// A step whose effect nothing has shown, until an expectation after it holds.
    pub doubt: Option<String>,
}

impl<'a> Attempt<'a> {
    pub fn new(pilot: &'a mut Pilot, case: &'a Case, conventions: &'a Conventions, spent: Spent) -> Self {
        let (run, first) = (CaseRun::new(case.id, CaseVerdict::Running, ""), pilot.knowledge().steps.next_id());
        let (deeds, typed) = (Vec::new(), Vec::new());
        Self {
            pilot,
            case,
            conventions,
            run,
            spent,
            first,
            deeds,
            item: None,
            typed,
            rejected: Vec::new(),
            doubt: None,
        }
    }

    /// The verdict is the caller's to journal, unless the run was cut short.
    pub fn run(mut self) -> Going<CaseRun> {
        let followed = self.follow(self.case.mapping.steps.len()).map(|()| self.conclusion());
        self.conclude(followed)
    }

    pub fn conclude(&mut self, outcome: Trying<(CaseVerdict, String)>) -> Going<CaseRun> {
        let (verdict, reason) = match outcome {
            Ok(concluded) => concluded,
            Err(Stop::Verdict(verdict, reason)) => (verdict, reason),
            Err(Stop::Halt(halt @ Halt::Failed(crate::engine::Failure::Session(_)))) => return Err(halt),
            Err(Stop::Halt(halt)) => {
                (self.run.verdict, self.run.reason) = (CaseVerdict::Blocked, CaseRun::CUT_SHORT.into());
                return self.report().and(Err(halt));
            }
        };
        (self.run.verdict, self.run.reason) = (verdict, self.pilot.executor.recorder.secrets.hidden_in(&reason));
        self.update();
        Ok(self.run.clone())
    }

    fn conclusion(&self) -> (CaseVerdict, String) {
        let Mapping { steps, expectations, .. } = &self.case.mapping;
        if let Some(open) = self.run.judgements.iter().find(|it| it.holds.is_none()) {
            let text = &expectations[open.expectation].text;
            return (CaseVerdict::Unchecked, format!("\"{text}\" could not be judged: {}.", open.reason));
        }
        match (&self.doubt, self.run.judgements.last()) {
            (Some(doubt), _) => (CaseVerdict::Unchecked, doubt.clone()),
            (None, Some(last)) => (CaseVerdict::Passed, format!("Every step ran, and {}.", last.reason)),
            (None, None) if steps.is_empty() => (CaseVerdict::Unchecked, "It has no step and no expectation.".into()),
            (None, None) => (CaseVerdict::Passed, "Every step ran.".into()),
        }
    }

    /// Resets the app, and does this many of the steps.
    pub fn follow(&mut self, count: usize) -> Trying {
        self.report()?;
        self.pilot.forgive();
        self.act(Action::bare(if self.pilot.executor.can_wipe() { Verb::Wipe } else { Verb::Restart }))?;
        self.pilot.recover()?;
        self.dismiss_interruption(None)?;
        let mut judged = 0;
        loop {
            self.judge_between(judged, self.run.done)?;
            judged = self.run.done + 1;
            if self.run.done >= count {
                return Ok(());
            }
            self.rejected.clear();
            self.run.done = self.advance(self.run.done)?;
            self.report()?;
        }
    }

    fn update(&mut self) {
        let knowledge = self.pilot.knowledge();
        self.run.span =
            knowledge.since(self.first).next().zip(knowledge.last_step()).map(|(first, last)| (first.id, last.id));
        self.spent.stamp(self.pilot, &mut self.run);
    }

    pub fn report(&mut self) -> Going {
        self.update();
        Ok(self.pilot.executor.recorder.emit(Record::CaseRun(self.run.clone()))?)
    }

    pub fn knowledge(&self) -> &Knowledge {
        self.pilot.knowledge()
    }

    pub fn screen(&self) -> &Screen {
        self.pilot.screen()
    }

    pub fn step(&self, index: usize) -> &'a CaseStep {
        &self.case.mapping.steps[index]
    }

    /// `Step 3, tap "Save",`
    pub fn name(&self, index: usize) -> String {
        let CaseStep { action, target, .. } = self.step(index);
        let label = if target.label.is_empty() { String::new() } else { format!(" \"{}\"", target.label) };
        format!("Step {}, {action}{label},", index + 1)
    }

    pub fn act(&mut self, action: Action) -> Trying<Option<StepId>> {
        let step = self.pilot.executor.act(action, PURPOSE)?;
        self.check_crash().map(|()| step)
    }

    pub fn go(&mut self, is_goal: impl Fn(Place) -> bool) -> Trying<bool> {
        let arrived = self.pilot.go(is_goal, PURPOSE)?;
        self.check_crash().map(|()| arrived)
    }

    pub fn check_crash(&mut self) -> Trying {
        let knowledge = self.pilot.knowledge();
        let mut steps = knowledge.since(self.first);
        let Some((crash, sentence)) = steps.find_map(|step| step.crash.zip(knowledge.describe_crash(step))) else {
            return Ok(());
        };
        self.run.crash = Some(crash);
        failed(sentence)
    }
}
