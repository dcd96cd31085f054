//! Explores a crowded app, which has more to try than most budgets pay for, by what each try is expected to gain.

use std::collections::HashMap;

use super::prospects::{Prospect, Survey, Tool};
use super::yields::{Class, Yields};
use super::{Campaign, confirmed};
use crate::analysis::openers::{First, Spot};
use crate::analysis::routes::{Cost, EVENT};
use crate::engine::Going;
use crate::engine::frontier::Task;
use crate::engine::pilot::Pilot;
use crate::model::{Purpose, Stage, StepId};
use crate::screen::{Action, Kind, Verb, Widget};

/// A try that is expected to gain less for each event is not made.
const NEGLIGIBLE: f64 = 0.01;
/// The way to one try usually serves the next few as well.
const SHARE_OF_WAY: f64 = 0.6;
const RESTART: Cost = 3 * EVENT;
const MAX_MOVES: usize = 6;
/// Only the nearest controls are weighed.
const MAX_PROSPECTS: usize = 800;
/// The shares of the budget at which leads are followed, and the share that they may take each time.
const PAUSES: [f64; 3] = [0.55, 0.72, 0.88];
const FOR_LEADS: f64 = 0.08;
/// Each so many events pay for the proof of one dependency.
const EVENTS_PER_PROOF: u64 = 160;

#[derive(Default)]
pub struct Prospector {
    yields: Yields,
    stems: HashMap<(Verb, String), i32>,
    /// How often each control could not be reached or used.
    failures: HashMap<Spot, i32>,
    /// Moves since the last try.
    moves: usize,
    tool: Option<Tool>,
    pauses: usize,
}

impl Campaign {
    /// Explores until nothing is worth a try, and follows leads in between.
    pub(super) fn prospect(&mut self, pilot: &mut Pilot) -> Going {
        pilot.frontier.defers_lasting = false;
        loop {
            let pause = PAUSES.get(self.prospector.pauses).filter(|share| pilot.executor.share_spent() >= **share);
            if let Some(share) = pause {
                let budget = pilot.knowledge().events as f64 / share;
                let enough = (budget as u64 / EVENTS_PER_PROOF).max(2) as usize;
                if confirmed(pilot) < enough {
                    self.follow_leads(pilot, enough, pilot.knowledge().events + (budget * FOR_LEADS) as u64)?;
                }
                self.prospector.pauses += 1;
            }
            pilot.executor.recorder.enter(Stage::Explore)?;
            if !self.prospector.advance(pilot)? {
                return self.follow_leads(pilot, usize::MAX, u64::MAX);
            }
        }
    }
}

impl Prospector {
    /// Makes the best try, or one move toward it. Tells whether there was one.
    fn advance(&mut self, pilot: &mut Pilot) -> Going<bool> {
        pilot.recover()?;
        // An app may live on after an uncaught error, but one that keeps throwing has been left broken.
        let since_start = pilot.knowledge().latest().take(20).take_while(|step| !step.action.verb.is_launch());
        if since_start.filter(|step| step.crash.is_some()).count() >= 2 {
            return pilot.make_move(First::Restart, Purpose::Recover).map(|_| true);
        }
        let Some((prospect, first)) = self.best(pilot) else { return Ok(false) };
        pilot.claim(prospect.task.at);
        let went_well = match first {
            First::InView(_) => {
                self.moves = 0;
                self.make_try(pilot, &prospect)?
            }
            _ => {
                (self.moves, self.tool) = (self.moves + 1, None);
                pilot.make_move(first, Purpose::Navigate)? && !self.moves.is_multiple_of(MAX_MOVES)
            }
        };
        *self.failures.entry(prospect.spot).or_default() += i32::from(!went_well);
        Ok(true)
    }

    fn best(&self, pilot: &mut Pilot) -> Option<(Prospect, First)> {
        let has_just_started = pilot.knowledge().last_step().is_some_and(|step| step.action.verb.is_launch());
        let reach = pilot.reach((!has_just_started).then_some(RESTART));
        let survey = Survey { pilot, stems: &self.stems, tool: self.tool, sent: Survey::latest_form(pilot) };
        let all = reach
            .into_iter()
            .flat_map(|(spot, cost, first)| survey.prospects(spot, first).into_iter().map(move |it| (it, cost, first)));
        let is_free =
            |task: &Task| !pilot.executor.crew.is_claimed(task.place.page, &pilot.knowledge().widget(task.at).key);
        let scored =
            all.filter(|(prospect, ..)| is_free(&prospect.task)).take(MAX_PROSPECTS).map(|(prospect, cost, first)| {
                let failures = self.failures.get(&prospect.spot).copied().unwrap_or(0);
                let events = prospect.events + SHARE_OF_WAY * f64::from(cost) / f64::from(EVENT);
                let key = &pilot.knowledge().widget(prospect.task.at).key;
                let worth = self.yields.expect(prospect.likeness) * prospect.odds * 0.2f64.powi(failures) / events;
                (worth * (1.0 + 0.05 * f64::from(pilot.frontier.lot(key)) / f64::from(u32::MAX)), prospect, first)
            });
        let best = scored.filter(|(worth, ..)| *worth >= NEGLIGIBLE).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, prospect, first)| (prospect, first))
    }

    fn make_try(&mut self, pilot: &mut Pilot, prospect: &Prospect) -> Going<bool> {
        let (task, start) = (&prospect.task, pilot.knowledge().steps.next_id());
        let step = match task.verb {
            Verb::ScrollDown => pilot.executor.act(Action::on(task.verb, task.at.widget), Purpose::Explore)?,
            _ => pilot.perform(task, Purpose::Explore)?,
        };
        let Some(step) = step else { return Ok(false) };
        let gain = gain_since(pilot, start);
        let widget = pilot.knowledge().widget(task.at);
        self.yields.learn(prospect.likeness, gain);
        *self.stems.entry((task.verb, widget.twin_key().to_owned())).or_default() += 1;
        if let Some(tool) = self.tool.filter(|_| prospect.likeness.class == Class::Stroke) {
            self.yields.credit(tool.family, gain);
        }
        let is_icon = widget.group.is_none() && widget.has_icon_shape();
        let screen = pilot.knowledge().screen(task.at.state);
        let is_in_column = |it: &&Widget| it.kind == Kind::Tool && it.bounds.left == widget.bounds.left;
        let palette = screen.widgets.iter().filter(is_in_column).nth(3).map(|_| widget.bounds.left.unsigned_abs());
        let opens_little = pilot.openers.born_in(&pilot.knowledge().steps[step]) == 0;
        self.tool = (prospect.likeness.class == Class::Press && is_icon && opens_little)
            .then_some(Tool { family: prospect.likeness.family, palette });
        Ok(true)
    }
}

/// New code and new controls, each with falling returns: one lucky try says little about the next.
fn gain_since(pilot: &mut Pilot, start: StepId) -> f64 {
    pilot.openers.catch_up(pilot.executor.knowledge());
    let knowledge = pilot.knowledge();
    let steps = || knowledge.latest().take_while(|step| step.id >= start);
    let methods: u32 = steps().map(|step| step.methods_gained()).sum();
    let controls: usize = steps().map(|step| pilot.openers.born_in(step)).sum();
    let weight = if knowledge.methods > 0 { 0.15 } else { 0.6 };
    (f64::from(methods).ln_1p() / 2.0).min(1.5) + weight * (controls as f64).ln_1p()
}
