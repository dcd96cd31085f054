//! The course of a run: the strategy, the tester's errands in between, the idle wait at its end, and the conclusions.

use std::collections::VecDeque;

use super::baselines::{self, DepthFirst};
use super::counsel::Counsel;
use super::full::Campaign;
use super::pilot::Pilot;
use super::restore::Restorer;
use super::{
    Failure, Going, Halt, Job, cases, epidroid, errands, forward, plans, profile, proof, replay, scouting, stabilize,
    steering, wind_down,
};
use crate::model::{CaseId, Ending, Knowledge, Purpose, Record, Strategy};
use crate::reason::Offline;
use crate::screen::Verb;

/// A strategy, with what it remembers while the tester has the device.
enum Strategist {
    Full(Box<Campaign>),
    Epidroid(epidroid::Loop),
    Forward { done: bool },
    Dfs(DepthFirst),
    Random,
}

impl Strategist {
    fn new(pilot: &mut Pilot) -> Self {
        match pilot.executor.settings.strategy {
            Strategy::Full => Self::Full(Box::new(Campaign::new(pilot))),
            Strategy::Epidroid => Self::Epidroid(epidroid::Loop::default()),
            Strategy::Forward => Self::Forward { done: false },
            Strategy::Dfs => Self::Dfs(DepthFirst::default()),
            Strategy::Random => Self::Random,
        }
    }

    /// Goes on from where it was, until nothing is left to try.
    fn run(&mut self, pilot: &mut Pilot) -> Going {
        match self {
            Self::Full(campaign) => campaign.run(pilot),
            Self::Epidroid(papers_loop) => papers_loop.run(pilot),
            Self::Forward { done: true } => Ok(()),
            Self::Forward { done } => forward::run(pilot).map(|()| *done = true),
            Self::Dfs(search) => search.run(pilot),
            Self::Random => baselines::random(pilot),
        }
    }

    fn rewind(&mut self) {
        match self {
            Self::Full(campaign) => campaign.rewind(),
            Self::Epidroid(papers_loop) => papers_loop.rewind(),
            Self::Forward { done } => *done = false,
            Self::Dfs(search) => *search = DepthFirst::default(),
            Self::Random => {}
        }
    }
}

pub fn drive(pilot: &mut Pilot, restorer: &mut Restorer, job: &Job) -> Result<Ending, Failure> {
    let mut strategist = None;
    let mut queue: VecDeque<CaseId> = pilot.suite.cases.iter().map(|case| case.id).collect();
    let mut going = begin(pilot);
    loop {
        going = match (going, job) {
            (Ok(()) | Err(Halt::Detour), Job::Explore) => work(pilot, &mut strategist),
            (Ok(()) | Err(Halt::Detour), Job::Cases(_)) => test(pilot, &mut queue),
            (Ok(()) | Err(Halt::Detour), Job::Replay(finding)) => replay::run(pilot, *finding).and(FINISHED),
            (Ok(()) | Err(Halt::Detour), Job::Restore) => FINISHED,
            (Err(Halt::End(ending)), _) => match wind_down::run(pilot, restorer, ending) {
                Ok(false) => return Ok(ending),
                goes_on => goes_on.map(drop),
            },
            (Err(Halt::Failed(failure)), _) => return Err(failure),
        };
    }
}

const FINISHED: Going = Err(Halt::End(Ending::Exhausted));

fn begin(pilot: &mut Pilot) -> Going {
    pilot.executor.begin()?;
    pilot.executor.recorder.carry_over()?;
    plans::close_unfinished(&mut pilot.executor.recorder)?;
    Ok(pilot.readings.take(&mut pilot.executor.recorder)?)
}

/// Returns when there is more to do.
fn work(pilot: &mut Pilot, strategist: &mut Option<Strategist>) -> Going {
    errands::attend(pilot)?;
    let strategist = strategist.get_or_insert_with(|| Strategist::new(pilot));
    if scouting::find_module(pilot)? {
        strategist.run(pilot)?;
    }
    if scouting::find_rest(pilot)? {
        strategist.rewind();
        return Ok(());
    }
    if !pilot.executor.gate.has_tester() {
        return Err(Halt::End(Ending::Exhausted));
    }
    if idle(pilot)? {
        strategist.rewind();
    }
    Ok(())
}

/// The same for a run of cases, which explores nothing.
fn test(pilot: &mut Pilot, queue: &mut VecDeque<CaseId>) -> Going {
    errands::attend(pilot)?;
    cases::run_queue(pilot, queue)?;
    let gate = &mut pilot.executor.gate;
    if !gate.has_tester() || (gate.finish_asked && gate.cases.is_empty()) {
        return Err(Halt::End(Ending::Exhausted));
    }
    match gate.idle(&mut pilot.executor.recorder, |_| false) {
        Err(Halt::End(Ending::Quit)) => left_idle(pilot),
        waited => waited.and_then(|()| pilot.executor.record_allowances().map(drop)),
    }
}

/// A tester who quits a run that has nothing left to do has not cut it short.
fn left_idle(pilot: &mut Pilot) -> Going {
    pilot.executor.gate.detach();
    FINISHED
}

/// Waits for the tester and serves them. Tells whether that has opened anything new to the strategy.
fn idle(pilot: &mut Pilot) -> Going<bool> {
    wind_down::shrink_crashes(pilot)?;
    conclude(pilot)?;
    let (opened, restraints) = (openings(pilot.knowledge()), steering::restraints(pilot.knowledge()));
    let makes_plans = matches!(pilot.executor.settings.strategy, Strategy::Full | Strategy::Epidroid);
    let is_freed = |knowledge: &Knowledge| steering::restraints(knowledge) < restraints;
    let gives_work = |knowledge: &Knowledge| is_freed(knowledge) || (makes_plans && steering::owes_plan(knowledge));
    match pilot.executor.gate.idle(&mut pilot.executor.recorder, gives_work) {
        Err(Halt::End(Ending::Quit)) => return left_idle(pilot).map(|()| false),
        waited => waited?,
    }
    if !pilot.executor.record_allowances()? && pilot.executor.gate.finish_asked {
        return Err(Halt::End(Ending::Exhausted));
    }
    errands::attend(pilot)?;
    Ok(is_freed(pilot.knowledge()) || openings(pilot.knowledge()) != opened)
}

/// The counts that rise when there is something new to try: widgets, MSEs, allowed actions and taught values.
fn openings(knowledge: &Knowledge) -> [usize; 4] {
    [
        knowledge.pages.iter().map(|page| knowledge.graph[page.id].candidates.len()).sum(),
        knowledge.mses.len(),
        knowledge.held.iter().filter(|held| held.allowed).count(),
        knowledge
            .steps
            .iter()
            .filter(|step| step.purpose == Purpose::Manual && step.action.verb == Verb::Input)
            .count(),
    ]
}

/// Draws the conclusions that need no device, so that even a short run leaves a readable session.
fn conclude(pilot: &mut Pilot) -> Result<(), Failure> {
    let (recorder, settings) = (&mut pilot.executor.recorder, &pilot.executor.settings);
    stabilize::slice_manual(recorder, settings)?;
    // What a new release changes must not be taken for the effect of some value.
    if pilot.executor.unbounded {
        return Ok(recorder.carry_over()?);
    }
    profile::update(recorder, &mut Counsel::new(Box::new(Offline)), settings.reasoning)?;
    if settings.strategy == Strategy::Full {
        proof::conclude(recorder, settings)?;
    }
    Ok(recorder.carry_over()?)
}

pub fn close(pilot: &mut Pilot, restorer: &Restorer, ending: &Result<Ending, Failure>) -> Result<(), Failure> {
    if ending.is_ok() {
        pilot.readings.take_last(&mut pilot.executor.recorder)?;
    }
    pilot.executor.release_device()?;
    plans::close_unfinished(&mut pilot.executor.recorder)?;
    pilot.executor.gate.drain(&mut pilot.executor.recorder)?;
    pilot.counsel.close(&mut pilot.executor.recorder)?;
    conclude(pilot)?;
    wind_down::report(pilot, restorer, ending)?;
    let (why, detail) = match ending {
        Ok(ending) => (*ending, String::new()),
        Err(failure) => (Ending::Failed, pilot.executor.recorder.secrets.hidden_in(&failure.to_string())),
    };
    let recorder = &mut pilot.executor.recorder;
    // Concluding takes time, in which more edits may have come.
    pilot.executor.gate.drain(recorder)?;
    recorder.emit(Record::End { why, detail })?;
    Ok(recorder.sync()?)
}
