//! Asks for JaCoCo's report around each plan, and records what it newly shows.

use std::collections::HashSet;

use super::executor::Executor;
use super::recorder::{Recorded, Recorder};
use crate::device::coverage::jacoco::{self, Report};
use crate::device::host_command::HostCommand;
use crate::model::{Gained, Id, PlanId, Reading, Record, StepId};

/// After this many failures in a row, the command is tried only once more, at the end.
const MAX_FAILURES: u32 = 3;

#[derive(Default)]
pub struct Readings {
    command: Option<HostCommand>,
    /// The methods that some report has shown as run, and how many of the journal's readings that allows for.
    covered: HashSet<String>,
    readings: usize,
    /// How many steps had been taken at this run's last reading.
    read_at: Option<usize>,
    failures: u32,
}

impl Readings {
    pub fn new(command: Option<HostCommand>) -> Self {
        Self { command, ..Self::default() }
    }

    /// Does nothing if no step has been taken since the last reading.
    pub fn take(&mut self, executor: &mut Executor) -> Recorded {
        if self.failures < MAX_FAILURES { self.take_last(executor) } else { Ok(()) }
    }

    pub fn take_last(&mut self, executor: &mut Executor) -> Recorded {
        let is_due =
            || self.read_at.is_none_or(|at| executor.knowledge().since(StepId::from_index(at)).next().is_some());
        let Some(command) = self.command.as_ref().filter(|_| is_due()) else { return Ok(()) };
        let report = executor.wait_on_device(|_| jacoco::fetch(command));
        let recorder = &mut executor.recorder;
        match report {
            Ok(Some(report)) => self.record(recorder, &report),
            Ok(None) => Ok(()),
            Err(cause) => {
                self.failures += 1;
                let next = if self.failures == MAX_FAILURES { " It now rests until the run ends." } else { "" };
                recorder.note("No JaCoCo report", format!("The command failed: {cause}.{next}"))
            }
        }
    }

    /// The app loses its counts when it is stopped, so a method stays covered once any report has shown it.
    fn record(&mut self, recorder: &mut Recorder, Report { methods }: &Report) -> Recorded {
        let covered = &mut self.covered;
        for gained in recorder.knowledge().readings[self.readings..].iter().filter_map(|(_, it)| it.gained.as_ref()) {
            covered.extend(recorder.blobs().lines(&gained.names)?);
        }
        let ran = methods.iter().filter(|(_, has_run)| *has_run).map(|(name, _)| name.as_str());
        let new: Vec<&str> = ran.filter(|name| covered.insert((*name).to_owned())).collect();
        let names = (!new.is_empty()).then(|| recorder.blobs().put_lines(&new)).transpose()?;
        let reading = Reading {
            covered: methods.iter().filter(|(name, _)| covered.contains(name)).count() as u32,
            total: methods.len() as u32,
            gained: names.map(|names| Gained { count: new.len() as u32, names }),
            plan: self.only_plan_since(recorder),
        };
        let knowledge = recorder.knowledge();
        (self.readings, self.read_at, self.failures) = (knowledge.readings.len() + 1, Some(knowledge.steps.len()), 0);
        recorder.emit(Record::Reading(reading))
    }

    fn only_plan_since(&self, recorder: &Recorder) -> Option<PlanId> {
        let mut plans = recorder.knowledge().since(StepId::from_index(self.read_at?)).map(|step| step.plan);
        let first = plans.next()?;
        first.filter(|_| plans.all(|plan| plan == first))
    }
}
