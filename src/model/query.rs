//! Questions that the engine, the workbench and the reports all ask.

use std::collections::BTreeSet;

use super::*;
use crate::screen::{Screen, Widget};

impl Knowledge {
    pub fn screen(&self, state: StateId) -> &Screen {
        &self.states[state].screen
    }

    pub fn widget(&self, at: WidgetRef) -> &Widget {
        &self.screen(at.state).widgets[at.widget]
    }

    pub fn page_of(&self, state: StateId) -> Option<PageId> {
        self.states[state].page
    }

    /// The page of a state that an MSE, a held action or an effect names. The fold has checked that it has one.
    pub fn page_at(&self, state: StateId) -> PageId {
        self.page_of(state).unwrap_or(PageId(1))
    }

    pub fn mse_page(&self, mse: MseId) -> PageId {
        self.page_at(self.mses[mse].at.state)
    }

    /// The title of a state's page.
    pub fn place_name(&self, state: StateId) -> &str {
        self.page_of(state).map_or("outside the app", |page| &self.pages[page].title)
    }

    /// A page's states, up to the moment on show.
    pub fn states_of(&self, page: PageId) -> &[StateId] {
        self.states.so_far(&self.graph[page].states)
    }

    /// Without those that were added by hand and taken back, unless the device has since confirmed them.
    pub fn listed_dependencies(&self) -> impl Iterator<Item = &Dependency> {
        let withdrawn = |id| self.vetted.dependencies.get(&id).is_some_and(|it| it.withdrawn);
        self.dependencies.iter().filter(move |it| it.status == Status::Confirmed || !withdrawn(it.id))
    }

    /// The tester's choice, or else the reasoner's. None until it has been judged.
    pub fn scope(&self, mse: MseId) -> Option<Scope> {
        self.steering(mse).scope.or_else(|| self.assessments.get(&mse).map(|it| it.scope))
    }

    /// One that the reasoner dismissed counts again once the tester has pinned it or given it a scope.
    pub fn is_valid(&self, mse: MseId) -> bool {
        let Steering { standing, scope } = self.steering(mse);
        self.assessments.get(&mse).is_none_or(|it| it.valid) || scope.is_some() || standing == Some(Standing::Pinned)
    }

    /// The pages that still have states.
    pub fn live_pages(&self) -> impl Iterator<Item = &Page> {
        self.pages.iter().filter(|page| self.graph[page.id].states.first().is_some_and(|first| self.states.has(*first)))
    }

    /// The state that the device was last seen in.
    pub fn current(&self) -> Option<StateId> {
        self.last_step().map(|step| step.to)
    }

    /// The page that the app last started on, or else the first that was seen.
    pub fn home(&self) -> Option<PageId> {
        let starts = self.steps.iter().rev().filter(|step| step.action.verb == crate::screen::Verb::Restart);
        let mut pages =
            starts.filter_map(|step| self.page_of(self.after_login(step))).filter(|page| !self.pages[*page].overlay);
        pages.next().or_else(|| self.live_pages().next().map(|page| page.id))
    }

    /// Where a step led, once the setup flow that it set off had run.
    pub fn after_login(&self, step: &Step) -> StateId {
        let login = self.on_from(step.id).skip(1).take_while(|it| it.purpose == Purpose::Setup);
        login.last().unwrap_or(step).to
    }

    pub fn target_of(&self, step: &Step) -> Option<WidgetRef> {
        Some(WidgetRef { state: step.from?, widget: step.action.widget? })
    }

    /// The edge that a step took.
    pub fn move_of(&self, step: &Step) -> Option<(PageId, Move)> {
        let page = self.page_of(step.from?).filter(|_| !step.action.verb.is_launch())?;
        let key = self.target_of(step).map_or("", |at| &self.widget(at).key);
        Some((page, Move::new(step.action.verb, key)))
    }

    /// The label that a widget first had on its page: a field shows its hint only while it is empty.
    pub fn label(&self, at: WidgetRef) -> &str {
        let widget = self.widget(at);
        let first = self.page_of(at.state).and_then(|page| self.graph[page].candidates.get(&widget.key));
        first
            .filter(|_| widget.role == crate::screen::Role::Input)
            .map_or(&widget.label, |it| &self.widget(it.first).label)
    }

    /// `tap "Settings"`.
    pub fn describe(&self, step: &Step) -> String {
        match self.target_of(step).filter(|_| step.action.verb == crate::screen::Verb::Input) {
            Some(at) => format!("{} \"{}\"", step.action.verb.name(), self.label(at)),
            None => step.action.describe(step.from.map(|from| self.screen(from))),
        }
    }

    pub fn describe_crash(&self, step: &Step) -> Option<String> {
        let Crash { id, exception, message, .. } = &self.crashes[step.crash?];
        Some(format!("The app crashed on {} ({id}): {exception}: {message}", self.describe(step)))
    }

    /// `Autoplay = on`.
    pub fn describe_setting(&self, setting: &Setting) -> String {
        format!("{} = {}", self.mses[setting.mse].label, setting.value)
    }

    pub fn effect_label(&self, effect: Effect) -> Option<&str> {
        let own = effect.widget.map(|widget| WidgetRef { state: effect.state, widget });
        own.or(effect.via).map(|at| self.label(at)).filter(|label| !label.is_empty())
    }

    /// `Autoplay = on (Settings) → "Up next" on Player`.
    pub fn describe_dependency(&self, dependency: &Dependency) -> String {
        let cause = |cause: &Setting| {
            format!("{} ({})", self.describe_setting(cause), self.pages[self.mse_page(cause.mse)].title)
        };
        let causes = dependency.causes.iter().map(cause).collect::<Vec<_>>().join(" and ");
        let page = self.place_name(dependency.effect.state);
        match self.effect_label(dependency.effect) {
            Some(label) if dependency.effect.widget.is_none() => format!("{causes} → {page}, opened by \"{label}\""),
            Some(label) => format!("{causes} → \"{label}\" on {page}"),
            None => format!("{causes} → {page}"),
        }
    }

    /// The app's activities that were seen.
    pub fn activities(&self) -> BTreeSet<&str> {
        self.live_pages().map(|page| page.location.as_str()).filter(|location| !location.is_empty()).collect()
    }

    /// How many plans were run, and how many of them to their end. One that the run's end cut short is neither.
    pub fn replays(&self) -> (usize, usize) {
        let feedbacks = || self.plans.iter().filter_map(|plan| plan.outcome.as_ref()).map(|outcome| outcome.feedback);
        let finished = feedbacks().filter(|it| matches!(it, Feedback::Discovery | Feedback::Mismatch)).count();
        (feedbacks().filter(|feedback| *feedback != Feedback::Cut).count(), finished)
    }

    /// What the model calls add up to.
    pub fn usage(&self) -> Usage {
        self.calls.iter().map(|call| call.usage).fold(Usage::default(), |sum, it| Usage {
            calls: sum.calls.saturating_add(it.calls),
            input_tokens: sum.input_tokens.saturating_add(it.input_tokens),
            output_tokens: sum.output_tokens.saturating_add(it.output_tokens),
            usd: sum.usd + it.usd,
            milliseconds: sum.milliseconds.saturating_add(it.milliseconds),
        })
    }

    /// The priority queue: valid MSEs by the tester's word, then demotions, then scope, then those with values not yet seen.
    ///
    /// A plan for one MSE that found nothing, or failed, demotes it. MSEs that stage 2 has yet to judge come last.
    pub fn queue(&self) -> Vec<Ranked> {
        let mut demotions = vec![0; self.mses.len()];
        for plan in self.plans.iter().filter(|plan| plan.kind == PlanKind::Guess && plan.tests.is_none()) {
            let missed =
                plan.outcome.as_ref().is_some_and(|it| matches!(it.feedback, Feedback::Mismatch | Feedback::Failure));
            for setting in plan.settings.iter().filter(|_| missed) {
                demotions[setting.mse.index()] += 1;
            }
        }
        // A ban stays on show even if the reasoner dismisses its MSE, or it could not be lifted.
        let valid = self.mses.iter().filter(|mse| self.is_valid(mse.id) || self.is_banned(mse.id));
        let mut queue: Vec<Ranked> = valid
            .map(|mse| Ranked {
                mse: mse.id,
                standing: self.steering(mse.id).standing,
                scope: self.scope(mse.id),
                unseen: mse.unseen(),
                demotions: demotions[mse.id.index()],
            })
            .collect();
        let band = |standing| match standing {
            Some(Standing::Pinned) => 0,
            None => 1,
            Some(Standing::Demoted) => 2,
            Some(Standing::Banned) => 3,
        };
        queue.sort_by_key(|it| (band(it.standing), it.scope.is_none(), it.demotions, it.scope, it.unseen == 0, it.mse));
        queue
    }
}

/// A place in the MSE queue, with what decided it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranked {
    pub mse: MseId,
    pub standing: Option<Standing>,
    pub scope: Option<Scope>,
    pub unseen: usize,
    pub demotions: u32,
}
