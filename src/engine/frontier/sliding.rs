//! What sliders, pagers and sideways lists still have to offer.

use super::Tier;
use super::survey::{Offer, Survey, Turn};
use crate::analysis::pagers;
use crate::model::{Mse, MseKind, Purpose, StepId, WidgetRef};
use crate::screen::{Kind, Role, Verb};

/// Where a slider is dragged to, in percent. It is left at its far end, so that what that unlocks is met on the way.
pub const STOPS: [u8; 3] = [0, 100, 50];

impl Survey<'_> {
    fn mse_of(&self, at: WidgetRef) -> Option<&Mse> {
        let (knowledge, insight) = (self.view.knowledge, self.view.insight);
        insight.controls.find(knowledge, &insight.trail, self.place, &knowledge.widget(at).key)
    }

    pub(super) fn slider(&self, at: WidgetRef) -> Option<Offer> {
        let knowledge = self.view.knowledge;
        let tries = self.tries(Verb::Drag, &knowledge.widget(at).key);
        let is_planned = |step: &StepId| matches!(knowledge.steps[*step].purpose, Purpose::Mutate | Purpose::Manual);
        let mse = self.mse_of(at)?;
        // Once a plan or the tester has set it, its value is their business.
        let tier = match tries.len() {
            _ if tries.iter().any(is_planned) => return None,
            0 | 1 => Tier::Fresh,
            // One that was found at its far end has yet to be left changed.
            2 if mse.values[0].position == Some(100) => Tier::Fresh,
            2 => Tier::Similar,
            _ => return None,
        };
        Some(self.offer(tier, Turn::Tick, Verb::Drag, at))
    }

    /// A swipe on from the furthest slide, for as long as that brings another.
    pub(super) fn pager(&self, at: WidgetRef) -> Option<Offer> {
        let knowledge = self.view.knowledge;
        let (screen, pager) = (knowledge.screen(at.state), knowledge.widget(at));
        let is_untried = |index: usize| {
            let widget = &screen.widgets[index];
            matches!(widget.role, Role::Button | Role::Switch) && self.tries(Verb::Tap, &widget.key).is_empty()
        };
        // A button under an introduction may end it for good, so its slides come first.
        let turn = if pager.kind == Kind::Strip || screen.slide(at.widget).any(is_untried) {
            Turn::Scroll
        } else {
            Turn::Slide
        };
        let Some(mse) = self.mse_of(at).filter(|mse| mse.kind == MseKind::Pager) else {
            let on = self.tries(Verb::ScrollRight, &pager.key);
            // One that only a swipe has shown to be a pager is turned back, to learn its first slide.
            let has_moved = on.iter().any(|step| knowledge.steps[*step].from != Some(knowledge.steps[*step].to));
            let (tier, verb) = match () {
                () if on.is_empty() => (Tier::Fresh, Verb::ScrollRight),
                () if !self.tries(Verb::ScrollLeft, &pager.key).is_empty() => return None,
                () => (if has_moved { Tier::Fresh } else { Tier::Similar }, Verb::ScrollLeft),
            };
            return Some(self.offer(tier, turn, verb, at));
        };
        let last = (0..mse.values.len())
            .max_by_key(|value| mse.values[*value].position)
            .filter(|_| !pagers::is_full(knowledge, mse))?;
        let sign = mse.values[last].sign?;
        let from_last = |step: &StepId| {
            knowledge.steps[*step].from.is_some_and(|from| pagers::read(knowledge, mse, from) == Some(last))
        };
        // In a later round, the slides are gone through again for what they may have gained.
        if !self.tries(Verb::ScrollRight, &pager.key).iter().any(from_last) {
            let in_view =
                screen.widgets.iter().position(|widget| widget.slides && widget.label == knowledge.widget(sign).label);
            let sign = in_view.map_or(sign, |widget| WidgetRef { widget, ..at });
            return Some(self.offer(Tier::Fresh, turn, Verb::ScrollRight, sign));
        }
        let then = knowledge.screen(sign.state);
        let widget = then.widgets.iter().position(|widget| pagers::is_next_button(then, widget))?;
        let taps = self.tries(Verb::Tap, &then.widgets[widget].key);
        let is_open = !taps.is_empty() && !taps.iter().any(from_last);
        is_open.then(|| self.offer(Tier::Fresh, Turn::Press, Verb::Tap, WidgetRef { state: sign.state, widget }))
    }

    /// A low list may scroll sideways. One that a scroll from its top did not move is most likely a pager.
    pub(super) fn swipe(&self, at: WidgetRef) -> Option<Offer> {
        let (knowledge, list) = (self.view.knowledge, self.view.knowledge.widget(at));
        let stood_still = self.tries(Verb::ScrollDown, &list.key).first().is_some_and(|step| {
            let step = &knowledge.steps[*step];
            let has_rows = knowledge.screen(step.to).widgets.iter().any(|it| it.in_list && it.group.is_some());
            step.from == Some(step.to) && !has_rows && self.view.insight.trail.at_top(step.to)
        });
        let is_low = list.bounds.height() * 3 <= list.bounds.width() || list.id.contains("pager");
        let tier = if stood_still { Tier::Fresh } else { Tier::Similar };
        (stood_still || is_low).then(|| self.offer(tier, Turn::Scroll, Verb::ScrollRight, at))
    }
}
