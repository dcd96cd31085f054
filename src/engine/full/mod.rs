//! The `full` strategy: cover first by exploring and sweeping, then spend what is left on proof.

mod catching_up;
mod guesses;
mod leads;
mod prospecting;
mod prospects;
mod sweeping;
mod sweeps;
mod trials;
mod yields;

use std::collections::{BTreeMap, HashSet};

pub use self::sweeps::Sweeps;
use super::crew::Shared;
use super::frontier::Tier;
use super::pilot::Pilot;
use super::{Going, profile, proof, stabilize};
use crate::analysis::ledger::{Ledger, Site};
use crate::analysis::panes::is_crowded_app;
use crate::model::{MseId, Stage, Status};

/// Sweeps in a row that may find nothing before the run ends.
const DRY_SWEEPS: usize = 2;
/// Exploring is measured over spells of this many events, and goes on for at least this many.
const SPELL: u64 = 60;
const MIN_EXPLORED: u64 = 180;
/// A budget this large has room to look around after each press that cannot be undone.
const ROOMY_EVENTS: u64 = 800;
const ROOMY_SECONDS: u64 = 3600;

/// The parts of a run, in order.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Phase {
    #[default]
    Explore,
    CoverUnpressed,
    Press,
    Cover,
    Leftovers,
    Undo,
    Pairs,
    Drastic,
    Done,
}

/// What has been tried, and where the run stands, so that it can go on after the tester has stepped in.
pub struct Campaign {
    phase: Phase,
    /// Sweeps of pairs in a row that found nothing.
    dry: usize,
    failures: BTreeMap<(MseId, usize), u32>,
    experiments: BTreeMap<Site, u32>,
    guessed: HashSet<(MseId, usize)>,
    /// The rounds for which each guess has been passed over.
    waited: BTreeMap<MseId, u32>,
    /// Never locked while a device is waited for.
    sweeps: Shared<Sweeps>,
    prospector: prospecting::Prospector,
    has_looked_around: bool,
}

impl Campaign {
    pub fn new(pilot: &mut Pilot, sweeps: Shared<Sweeps>) -> Self {
        // With no wipe, the only control for a press is the time before it. That takes events, so a short run does without.
        let settings = &pilot.executor.settings;
        pilot.frontier.defers_lasting = !pilot.executor.can_wipe()
            && sweeps.lock().all.is_empty()
            && settings.events.is_none_or(|events| events >= ROOMY_EVENTS)
            && settings.seconds.is_none_or(|seconds| seconds >= ROOMY_SECONDS);
        let (phase, dry, failures, experiments, guessed, waited, prospector) = Default::default();
        Self { phase, dry, failures, experiments, guessed, waited, sweeps, prospector, has_looked_around: false }
    }

    /// There is more to work on. Each phase passes over what it has done.
    pub fn rewind(&mut self) {
        self.phase = Phase::Explore;
        self.failures.clear();
    }

    pub fn run(&mut self, pilot: &mut Pilot) -> Going {
        // What the tester has turned up is explored first, whatever the phase.
        if self.phase < Phase::Done {
            self.alternate(pilot)?;
        }
        if pilot.frontier.defers_lasting {
            if self.is_due(Phase::CoverUnpressed) {
                self.cover_once(pilot)?;
            }
            self.phase = Phase::Press;
            self.press_one_by_one(pilot)?;
            // The values have yet to be swept with what those presses made.
            if !std::mem::replace(&mut self.sweeps.lock().follow_presses, true) {
                self.sweeps.lock().all.clear();
            }
            pilot.frontier.defers_lasting = false;
            pilot.executor.recorder.enter(Stage::Explore)?;
            pilot.explore(Tier::Fresh, u64::MAX)?;
        }
        if self.is_due(Phase::Cover) {
            self.cover(pilot)?;
        }
        if self.is_due(Phase::Leftovers) {
            // What is taken away can be had again only by a wipe. Without one, it waits for the end of the budget.
            let tier = if pilot.executor.can_wipe() { Tier::Drastic } else { Tier::Dull };
            pilot.executor.recorder.enter(Stage::Explore)?;
            pilot.explore_briefly(tier)?;
        }
        if self.is_due(Phase::Undo) {
            self.sweep_untouched(pilot)?;
        }
        if self.is_due(Phase::Pairs) {
            self.prove(pilot)?;
            self.try_pairs(pilot)?;
        }
        if self.is_due(Phase::Drastic) {
            pilot.executor.recorder.enter(Stage::Explore)?;
            pilot.forgive();
            pilot.explore(Tier::Drastic, u64::MAX)?;
        }
        self.phase = Phase::Done;
        self.prove(pilot)?;
        if is_crowded_app(pilot.knowledge()) { self.follow_leads(pilot, usize::MAX, u64::MAX) } else { Ok(()) }
    }

    /// Enters a phase, unless it is over.
    fn is_due(&mut self, phase: Phase) -> bool {
        let is_due = self.phase <= phase;
        if is_due {
            self.phase = phase;
        }
        is_due
    }

    fn try_pairs(&mut self, pilot: &mut Pilot) -> Going {
        while self.dry < DRY_SWEEPS {
            let before = (pilot.haul(), confirmed(pilot));
            if !self.sweep_pairs(pilot)? {
                break;
            }
            self.prove(pilot)?;
            self.dry = if (pilot.haul(), confirmed(pilot)) == before { self.dry + 1 } else { 0 };
        }
        Ok(())
    }
}

fn confirmed(pilot: &Pilot) -> usize {
    pilot.knowledge().dependencies.iter().filter(|dependency| dependency.status == Status::Confirmed).count()
}

/// One spell of exploring.
fn explore_unless_crowded(pilot: &mut Pilot) -> Going {
    let until = pilot.knowledge().events + SPELL;
    pilot.explore_while(Tier::Fresh, |pilot| pilot.knowledge().events < until && !is_crowded_app(pilot.knowledge()))
}

/// Stages 1 and 2 for what is new.
fn profile_new(pilot: &mut Pilot) -> Going {
    let settings = pilot.executor.settings.clone();
    let knowledge = pilot.knowledge();
    if knowledge.assessments.len() < knowledge.mses.len()
        || knowledge.stage.is_none_or(|(stage, _)| stage != Stage::Recompose)
    {
        if settings.stabilize {
            stabilize::in_passing(pilot)?;
        }
        pilot.executor.recorder.enter(Stage::Profile)?;
        profile::update(&mut pilot.executor.recorder, &mut pilot.counsel.lock(), settings.reasoning)?;
        pilot.executor.recorder.enter(Stage::Recompose)?;
    }
    Ok(())
}

/// Records what the visits so far prove, and returns the ledger. The plans that the tester's verdicts call for come first.
fn take_stock(pilot: &mut Pilot) -> Going<Ledger> {
    profile_new(pilot)?;
    guesses::favoured(pilot)?;
    Ok(proof::update(&mut pilot.executor.recorder, &pilot.executor.settings)?)
}

impl Campaign {
    /// Explores until nothing is untried, and recomposes in between whenever that has gained more for each event.
    fn alternate(&mut self, pilot: &mut Pilot) -> Going {
        let mut recomposing_pays = None;
        let mut explored = 0;
        loop {
            pilot.executor.recorder.enter(Stage::Explore)?;
            let (events, gain) = pilot.measure(explore_unless_crowded)?;
            if is_crowded_app(pilot.knowledge()) {
                return self.prospect(pilot);
            }
            if events < SPELL {
                return Ok(());
            }
            explored += events;
            let knowledge = pilot.knowledge();
            // Until it has been measured, it is taken to pay a third of what exploring has.
            let expected = recomposing_pays.unwrap_or(pilot.yield_so_far() / knowledge.events as f64 / 3.0);
            let overdue = recomposing_pays.is_none() && pilot.executor.share_spent() > 0.7;
            if explored >= MIN_EXPLORED && (gain / (events as f64) < expected || overdue) {
                let (events, gain) = pilot.measure(|pilot| {
                    if recomposing_pays.is_some() {
                        profile_new(pilot)?;
                        self.guess(pilot)?;
                    }
                    self.cover_once(pilot).map(drop)
                })?;
                (recomposing_pays, explored) = (Some(gain / events.max(1) as f64), 0);
            }
        }
    }
}
