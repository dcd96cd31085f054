//! The course of a run: the strategy, the tester's errands in between, the idle wait at its end, and the conclusions.

use super::baselines::{self, DepthFirst};
use super::counsel::Counsel;
use super::crew::Shared;
use super::executor::Executor;
use super::full::{Campaign, Sweeps};
use super::pilot::Pilot;
use super::restore::Restorer;
use super::{
    Failure, Going, Halt, Job, cases, epidroid, errands, forward, profile, proof, replay, scouting, stabilize,
    steering, wind_down,
};
use crate::model::{Ending, Knowledge, Purpose, Record, Strategy};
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
    fn new(pilot: &mut Pilot, sweeps: &Shared<Sweeps>) -> Self {
        match pilot.executor.settings.strategy {
            Strategy::Full => Self::Full(Box::new(Campaign::new(pilot, sweeps.clone()))),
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

/// One device's part in a run. The last one to leave closes the journal.
pub fn serve(pilot: &mut Pilot, job: &Job, sweeps: &Shared<Sweeps>) {
    let mut restorer = Restorer::default();
    let ending = drive(pilot, &mut restorer, job, sweeps);
    if let Err(failure) = leave(pilot, &restorer, ending) {
        pilot.executor.crew.fail(failure);
    }
    if pilot.executor.leave()
        && let Err(failure) = close(pilot)
    {
        pilot.executor.crew.fail(failure);
    }
}

fn drive(pilot: &mut Pilot, restorer: &mut Restorer, job: &Job, sweeps: &Shared<Sweeps>) -> Result<Ending, Failure> {
    let (mut strategist, mut reopenings) = (None, 0);
    let mut going = pilot.readings.take(&mut pilot.executor).map_err(Halt::from);
    loop {
        going = match (going, job) {
            (Ok(()) | Err(Halt::Detour), Job::Explore) => work(pilot, &mut strategist, sweeps, &mut reopenings),
            (Ok(()) | Err(Halt::Detour), Job::Cases(_)) => test(pilot, &mut reopenings),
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

/// Returns when there is more to do.
fn work(
    pilot: &mut Pilot,
    strategist: &mut Option<Strategist>,
    sweeps: &Shared<Sweeps>,
    reopenings: &mut u32,
) -> Going {
    errands::attend(pilot)?;
    let strategist = strategist.get_or_insert_with(|| Strategist::new(pilot, sweeps));
    if scouting::find_module(pilot)? {
        strategist.run(pilot)?;
    }
    if scouting::find_rest(pilot)? || rest(pilot, reopenings)? {
        strategist.rewind();
        return Ok(());
    }
    if !pilot.executor.gate.has_tester() {
        return Err(Halt::End(Ending::Exhausted));
    }
    if idle(pilot)? {
        pilot.executor.crew.reopen();
        *reopenings = pilot.executor.crew.reopenings;
        strategist.rewind();
    }
    Ok(())
}

/// The same for a run of cases, which explores nothing.
fn test(pilot: &mut Pilot, reopenings: &mut u32) -> Going {
    errands::attend(pilot)?;
    cases::run_queue(pilot)?;
    if rest(pilot, reopenings)? {
        return Ok(());
    }
    let gate = &mut pilot.executor.gate;
    if !gate.has_tester() || (gate.finish_asked && gate.cases.is_empty()) {
        return Err(Halt::End(Ending::Exhausted));
    }
    match gate.idle(&mut pilot.executor.recorder, |_| false) {
        Err(Halt::End(Ending::Quit)) => left_idle(pilot),
        waited => waited.and_then(|()| pilot.executor.record_allowances().map(drop)),
    }
}

/// Waits while other devices work, since they may find more or be lost. Tells whether there is new work. If not, all
/// are done, and this one speaks for them.
fn rest(pilot: &mut Pilot, reopenings: &mut u32) -> Going<bool> {
    pilot.executor.crew.drop_claim();
    let explores = !pilot.executor.unbounded;
    if explores && !pilot.executor.crew.is_alone() {
        wind_down::shrink_crashes(pilot)?;
    }
    // Only `full` can take up a new page without doing again what it has done.
    let follows_pages = explores && pilot.executor.settings.strategy == Strategy::Full;
    let pages = pilot.knowledge().pages.len();
    pilot.executor.crew.tell(|member| member.is_resting = true);
    pilot.executor.crew.bell.ring();
    let has_work = loop {
        let (has_grown, crew) = (pilot.knowledge().pages.len() > pages, &pilot.executor.crew);
        if std::mem::replace(reopenings, crew.reopenings) != crew.reopenings || (follows_pages && has_grown) {
            break Ok(true);
        }
        if pilot.executor.gate.is_watched() && crew.others().all(|(_, other)| other.is_resting) {
            break Ok(false);
        }
        if let Err(halt) = pilot.executor.await_others() {
            break Err(halt);
        }
    };
    pilot.executor.crew.tell(|member| member.is_resting = false);
    has_work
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

/// Lets go of the device. Its failure is no failure of the run if another device goes on, or has come to an end.
fn leave(pilot: &mut Pilot, restorer: &Restorer, ending: Result<Ending, Failure>) -> Result<(), Failure> {
    pilot.executor.crew.drop_claim();
    if ending.is_ok() {
        pilot.readings.take_last(&mut pilot.executor)?;
    }
    let released = pilot.executor.release_device();
    wind_down::report(pilot, restorer, &ending);
    let executor = &mut pilot.executor;
    match ending {
        Err(failure)
            if failure.is_of_one_device()
                && (!executor.crew.is_alone() || executor.knowledge().lanes_at_work().count() > 1) =>
        {
            let (serial, cause) = (&executor.knowledge().devices[executor.seat.device].serial, failure.to_string());
            let detail = if cause.contains(serial) { cause } else { format!("{serial}: {cause}") };
            let detail = executor.recorder.secrets.hidden_in(&detail);
            executor.recorder.emit(Record::Lost { device: executor.seat.device, detail })?;
            executor.crew.reopen();
        }
        ending => drop(ending?),
    }
    Ok(released?)
}

fn close(pilot: &mut Pilot) -> Result<(), Failure> {
    let executor = &mut pilot.executor;
    executor.gate.drain(&mut executor.recorder)?;
    pilot.counsel.lock().close(&mut executor.recorder)?;
    conclude(pilot)?;
    let Executor { recorder, gate, crew, .. } = &mut pilot.executor;
    if crew.restoration != Default::default() {
        recorder.emit(Record::Restoration(std::mem::take(&mut crew.restoration)))?;
    }
    let (why, detail) = match &crew.failure {
        None => (crew.ending().unwrap_or(Ending::Exhausted), String::new()),
        Some(failure) => (Ending::Failed, recorder.secrets.hidden_in(&failure.to_string())),
    };
    // Concluding takes time, in which more edits may have come.
    gate.drain(recorder)?;
    recorder.emit(Record::End { why, detail })?;
    Ok(recorder.sync()?)
}
