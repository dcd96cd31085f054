//! The budgets of events and time, and the part of them that is kept for the end of a run.

use std::collections::BTreeSet;

use super::Executor;
use crate::analysis::changes::{self, Overwritten, Owed};
use crate::engine::{Going, Halt};
use crate::model::{CrashId, Ending, Reset};
use crate::screen::{Action, Verb};

/// The events that it takes to get to one more page, to give one value back, and to retype one text.
const PER_PAGE: u64 = 3;
const PER_VALUE: u64 = 2;
const PER_TEXT: u64 = 9;
/// For what the next action may change, and for the way to the first page.
const MARGIN: u64 = 6;
/// What is kept for shrinking one crash.
const PER_CRASH: u64 = 150;
/// Exploring gains most in this many events. Crashes get at most a tenth of them, and three tenths of the rest.
const EARLY: u64 = 400;

/// What events are being spent on. Each may use what was kept for it.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Spending {
    #[default]
    Strategy,
    Shrinking,
    Restoring,
}

#[derive(Default)]
pub struct Reserve {
    pub spending: Spending,

    /// The events that putting things back would take, and the counts of changes and of typing that they are for.
    restoring: (u64, Option<(u64, usize)>),
}

impl Executor {
    fn milliseconds(&self) -> u64 {
        let explored = self.knowledge().milliseconds.saturating_sub(self.knowledge().case_milliseconds);
        explored.saturating_sub(self.gate.waited().as_millis() as u64)
    }

    /// How much is gone of the tighter budget, from 0 to 1.
    pub fn share_spent(&self) -> f64 {
        let share = |spent: u64, budget: Option<u64>| budget.map_or(0.0, |budget| spent as f64 / budget.max(1) as f64);
        share(self.knowledge().explored_events(), self.settings.events)
            .max(share(self.milliseconds() / 1000, self.settings.seconds))
    }

    /// Whether an action could leave one more thing to put back.
    fn may_leave_a_change(&self, action: &Action) -> bool {
        let page = self.state.and_then(|state| self.knowledge().page_of(state));
        page.zip(action.widget.map(|index| &self.live.widgets[index])).is_some_and(|(page, widget)| {
            action.verb == Verb::Input || !self.recorder.insight.controls.set_by(page, &widget.key).is_empty()
        })
    }

    pub(super) fn check_budget_for(&mut self, action: &Action) -> Going {
        self.check_budget_with(self.may_leave_a_change(action))
    }

    pub fn check_budget(&mut self) -> Going {
        self.check_budget_with(false)
    }

    fn check_budget_with(&mut self, may_change: bool) -> Going {
        if self.sent == 0 {
            self.check_ending()?;
        }
        if self.testing || self.unbounded {
            return Ok(());
        }
        let (spent, milliseconds) = (self.knowledge().explored_events(), self.milliseconds());
        let is_new_action = self.sent == 0 && !self.gate.is_manual() && !self.login.under_way;
        if let Some(budget) = self.settings.events {
            let kept = if is_new_action { self.kept_of(budget, may_change) } else { 0 };
            let under_way: u32 = self.crew.others().map(|(_, other)| other.sent).sum();
            if spent + u64::from(self.sent + under_way) + kept >= budget {
                return Err(Halt::End(Ending::Events));
            }
        }
        // Running a little over time is better than leaving a setting changed.
        if let Some(seconds) =
            self.settings.seconds.filter(|_| is_new_action && self.reserve.spending < Spending::Restoring)
        {
            let (budget, pace) = (seconds.saturating_mul(1000), (milliseconds / spent.max(1)).max(1));
            if milliseconds.saturating_add(self.kept_of(budget / pace, may_change).saturating_mul(pace)) >= budget {
                return Err(Halt::End(Ending::Time));
            }
        }
        Ok(())
    }

    fn kept_of(&mut self, budget: u64, may_change: bool) -> u64 {
        let spending = self.reserve.spending;
        let crashes = if spending < Spending::Shrinking { self.crashes_to_shrink().count() as u64 } else { 0 };
        let own = if spending < Spending::Restoring { self.events_to_restore(may_change) } else { 0 };
        self.crew.tell(|member| member.kept = own);
        let restoring = own + self.crew.others().map(|(_, other)| other.kept).sum::<u64>();
        (crashes * PER_CRASH).min(budget / 10 + budget.saturating_sub(EARLY) / 5) + restoring
    }

    pub fn crashes_to_shrink(&self) -> impl Iterator<Item = CrashId> {
        let knowledge = self.knowledge();
        let is_settled = |crash: &&crate::model::Crash| crash.flow.as_ref().map_or(crash.replayed, |flow| flow.minimal);
        let open = knowledge.crashes.iter().filter(move |crash| !is_settled(crash)).map(|crash| crash.id);
        open.filter(|id| !knowledge.triage(*id).known && !self.crew.shrunk.contains(id))
    }

    pub fn restores(&self) -> bool {
        self.settings.reset == Reset::Restart && !self.playbook.keeps_changes
    }

    pub fn owed(&self) -> Vec<Owed> {
        changes::owed(self.knowledge(), &self.recorder.insight)
    }

    pub fn overwritten(&self) -> Vec<Overwritten> {
        changes::overwritten(self.knowledge(), &self.recorder.insight, &self.typing)
    }

    fn events_to_restore(&mut self, may_change: bool) -> u64 {
        if !self.restores() {
            return 0;
        }
        let counts = Some((self.recorder.insight.values.changes(), self.typing.len()));
        if self.reserve.restoring.1 != counts {
            let knowledge = self.knowledge();
            let setters: Vec<_> =
                self.owed().iter().filter_map(|it| knowledge.mses[it.mse].values[it.was].setter).collect();
            let pages: BTreeSet<_> = setters.iter().map(|setter| knowledge.page_at(setter.state)).collect();
            let texts = self.overwritten().len() as u64;
            self.reserve.restoring =
                (pages.len() as u64 * PER_PAGE + setters.len() as u64 * PER_VALUE + texts * PER_TEXT, counts);
        }
        let events = self.reserve.restoring.0;
        if events > 0 || may_change { events + MARGIN } else { 0 }
    }
}
