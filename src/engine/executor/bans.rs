//! Changes to banned MSEs, and the wipes that would bring one about.

use super::Executor;
use crate::analysis::cues;
use crate::model::*;
use crate::screen::{Action, Verb};

impl Executor {
    pub fn restart_keeps_data(&self) -> bool {
        self.device.info().restart_keeps_data
    }

    pub fn is_unsaved(&self) -> bool {
        self.device.is_unsaved()
    }

    /// An app that keeps nothing has nothing to lose.
    pub fn has_leave_to_wipe(&self) -> bool {
        self.settings.reset == Reset::Clear || !self.restart_keeps_data()
    }

    /// A wipe would also put back a banned MSE that has been changed.
    pub fn can_wipe(&self) -> bool {
        let untouched = |mse| self.recorder.insight.values.now(mse) == Some(0);
        self.has_leave_to_wipe() && self.knowledge().banned().all(untouched)
    }

    fn testers_plan(&self) -> Option<&Plan> {
        self.plan.map(|plan| &self.knowledge().plans[plan]).filter(|plan| plan.kind.is_the_testers())
    }

    /// Whether the plan in hand is the tester's, and names this MSE.
    fn is_asked_for(&self, mse: MseId) -> bool {
        self.testers_plan().is_some_and(|plan| plan.settings.iter().any(|setting| setting.mse == mse))
    }

    pub fn may_change(&self, mse: MseId) -> bool {
        !self.knowledge().is_banned(mse) || self.is_asked_for(mse)
    }

    /// Whether using this widget would change a banned MSE.
    pub fn is_banned(&self, at: WidgetRef) -> bool {
        let knowledge = self.knowledge();
        let Some(page) = knowledge.page_of(at.state) else { return false };
        let key = &knowledge.widget(at).key;
        let is_it = |setter: WidgetRef| knowledge.page_at(setter.state) == page && knowledge.widget(setter).key == *key;
        let sets = |mse: MseId| knowledge.mses[mse].values.iter().filter_map(|value| value.setter).any(is_it);
        let is_asked_for = || self.testers_plan().is_some_and(|plan| plan.settings.iter().any(|it| sets(it.mse)));
        let is_banned_by_file =
            self.recorder.carrier.forbids(page, key) && !knowledge.vetted.mses.keys().copied().any(sets);
        (is_banned_by_file || knowledge.banned().any(sets)) && !is_asked_for()
    }

    pub(super) fn breaks_ban(&self, action: &Action) -> bool {
        let Some(state) = self.state else {
            return false;
        };
        let is_banned = |widget| self.is_banned(WidgetRef { state, widget });
        match action.verb {
            Verb::Tap | Verb::LongPress | Verb::Input | Verb::Drag => action.widget.is_some_and(is_banned),
            // Enter may send the form.
            Verb::Enter => cues::confirm_button(&self.live).into_iter().chain(action.widget).any(is_banned),
            Verb::Wipe => !self.can_wipe() && self.testers_plan().is_none(),
            _ => false,
        }
    }
}
