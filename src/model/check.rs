//! Checks an entry against what came before it.

use super::*;

/// The most methods in one session. The largest apps have a few hundred thousand.
const MAX_METHODS: u32 = 10_000_000;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

type Checked = Result<(), Invalid>;

fn ensure(holds: bool, cause: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Invalid(cause())) }
}

fn known<I: Id, T>(table: &Table<I, T>, ids: impl IntoIterator<Item = I>) -> Checked {
    ids.into_iter().try_for_each(|id| ensure(table.has(id), || format!("it names {id}, which does not exist")))
}

fn next<I: Id, T>(table: &Table<I, T>, id: I) -> Checked {
    ensure(id.index() == table.len(), || format!("it makes {id} where {} is due", table.next_id()))
}

fn known_or_next<I: Id, T>(table: &Table<I, T>, id: I) -> Checked {
    if table.has(id) { Ok(()) } else { next(table, id) }
}

impl Knowledge {
    pub fn check(&self, entry: &Entry) -> Checked {
        ensure(entry.seq == self.seq + 1, || format!("it is number {} where {} is due", entry.seq, self.seq + 1))?;
        known(&self.devices, entry.device)?;
        match &entry.record {
            Record::Run(_) | Record::Import(_) | Record::Stage { .. } | Record::Noise { .. } => Ok(()),
            Record::Spent { .. } | Record::Call(_) | Record::End { .. } => Ok(()),
            Record::Note(note) => ensure(note.call.is_none_or(|call| call < self.calls.len()), || {
                "it names a call that was not made".into()
            }),
            Record::Totals(_) => Ok(()),
            Record::Reading(reading) => known(&self.plans, reading.plan),
            Record::Device(device) => {
                ensure(device.lane.index() < MAX_LANES, || format!("its lane is not below {MAX_LANES}"))?;
                next(&self.devices, device.id)
            }
            Record::Lost { device, .. } => known(&self.devices, [*device]),
            Record::Page(page) => known_or_next(&self.pages, page.id),
            Record::State(state) => next(&self.states, state.id).and(known(&self.pages, state.page)),
            Record::Edit(edit) => edit.changes.iter().try_for_each(|change| self.check_change(change)),
            Record::Picture { state, .. } => known(&self.states, [*state]),
            Record::Step(step) => self.check_step(step),
            Record::Crash(crash) => {
                known_or_next(&self.crashes, crash.id).and(crash.flow.as_ref().map_or(Ok(()), |it| self.check_flow(it)))
            }
            Record::Setup(_) | Record::Replay(_) => Ok(()),
            Record::Restoration(it) => {
                it.left.iter().try_for_each(|it| self.check_place(it.at.state, Some(it.at.widget)))
            }
            Record::Held(held) => {
                known_or_next(&self.held, held.id).and(self.check_place(held.at.state, Some(held.at.widget)))
            }
            Record::Fragment(fragment) => {
                known_or_next(&self.fragments, fragment.id)?;
                known(&self.steps, fragment.raw.iter().chain(&fragment.steps).copied())?;
                known(&self.steps, fragment.fallbacks.iter().map(|(step, _)| *step))?;
                known(&self.steps, fragment.removed.iter().map(|(step, _)| *step))
            }
            Record::Mse(mse) => {
                known_or_next(&self.mses, mse.id)?;
                known(&self.steps, mse.trigger.iter().copied())?;
                ensure(!mse.values.is_empty(), || format!("{} has no values", mse.id))?;
                let widgets = mse.values.iter().flat_map(|value| [value.setter, value.sign]).flatten();
                widgets.chain([mse.at]).try_for_each(|at| self.check_place(at.state, Some(at.widget)))
            }
            Record::Summary { page, .. } => known(&self.pages, [*page]),
            Record::Annotation(Annotation::Page(it)) => known(&self.pages, [it.page]),
            Record::Annotation(Annotation::Interaction(it)) => known(&self.steps, [it.step]),
            Record::Assessment(assessment) => known(&self.mses, [assessment.mse]),
            Record::Plan(plan) => {
                known_or_next(&self.plans, plan.id)?;
                known(&self.dependencies, plan.tests)?;
                known(&self.mses, plan.settings.iter().map(|setting| setting.mse))?;
                known(&self.steps, plan.outcome.iter().flat_map(|outcome| outcome.failed_prefix.iter().copied()))?;
                known(&self.pages, plan.targets.iter().copied())
            }
            Record::Dependency(dependency) => {
                known_or_next(&self.dependencies, dependency.id)?;
                known(&self.mses, dependency.causes.iter().map(|cause| cause.mse))?;
                let steps = dependency.evidence.iter().flat_map(|it| it.controls.iter().chain([&it.treated]));
                known(&self.steps, steps.copied())?;
                dependency.effect.via.map_or(Ok(()), |via| self.check_widget(via.state, Some(via.widget)))?;
                self.check_place(dependency.effect.state, dependency.effect.widget)
            }
            Record::Case(case) => known_or_next(&self.cases, case.id).and(self.check_mapping(case.id, &case.mapping)),
            Record::CaseRun(run) => self.check_case_run(run),
        }
    }

    fn check_flow(&self, Flow { settings, ending, span, .. }: &Flow) -> Checked {
        known(&self.mses, settings.iter().map(|setting| setting.mse))?;
        known(&self.steps, ending.iter().copied().chain([span.0, span.1]))?;
        ensure(span.0 <= span.1, || "it ends before it starts".into())
    }

    fn check_mapping(&self, case: CaseId, mapping: &Mapping) -> Checked {
        let Mapping { steps, expectations, gaps, .. } = mapping;
        known(&self.dependencies, steps.iter().filter_map(|step| step.because))?;
        let mut places = expectations.iter().map(|it| it.after).chain(gaps.iter().map(|gap| gap.after));
        ensure(places.all(|after| after <= steps.len()), || format!("it names a step that {case} lacks"))?;
        let nearest = gaps.iter().flat_map(|gap| &gap.nearest);
        self.check_selectors(steps.iter().map(|step| &step.target).chain(nearest))
    }

    fn check_case_run(&self, run: &CaseRun) -> Checked {
        known(&self.cases, [run.case])?;
        let Mapping { steps, expectations, .. } = &self.cases[run.case].mapping;
        let fits = run.done <= steps.len() && run.healings.iter().all(|healing| healing.step < steps.len());
        ensure(fits, || format!("it names a step that {} lacks", run.case))?;
        ensure(run.judgements.iter().all(|judgement| judgement.expectation < expectations.len()), || {
            format!("it names an expectation that {} lacks", run.case)
        })?;
        ensure(run.span.is_none_or(|(first, last)| first <= last), || "it ends before it starts".into())?;
        known(&self.steps, run.span.iter().flat_map(|(first, last)| [*first, *last]))?;
        known(&self.steps, run.without_effect.iter().copied())?;
        known(&self.crashes, run.crash)?;
        known(&self.states, run.judgements.iter().map(|judgement| judgement.state))?;
        self.check_selectors(run.healings.iter().flat_map(|healing| [&healing.was, &healing.now]))
    }

    fn check_selectors<'a>(&self, selectors: impl Iterator<Item = &'a Selector>) -> Checked {
        selectors.filter_map(|selector| selector.at).try_for_each(|at| self.check_widget(at.state, Some(at.widget)))
    }

    fn check_change(&self, change: &Change) -> Checked {
        match change {
            Change::Dependency { id, .. } => known(&self.dependencies, [*id]),
            Change::Mse { id, .. } => known(&self.mses, [*id]),
            Change::Crash { id, .. } => known(&self.crashes, [*id]),
            Change::Mapping { case, mapping } => known(&self.cases, [*case]).and(self.check_mapping(*case, mapping)),
            Change::Title { page, .. } => known(&self.pages, [*page]),
            Change::Regroup { states, page } => {
                known(&self.pages, [*page])?;
                states.iter().try_for_each(|state| self.check_place(*state, None))
            }
        }
    }

    fn check_widget(&self, state: StateId, widget: Option<usize>) -> Checked {
        known(&self.states, [state])?;
        let count = self.states[state].screen.widgets.len();
        ensure(widget.is_none_or(|index| index < count), || format!("it names a widget that {state} does not have"))
    }

    /// A widget on a page of the app.
    fn check_place(&self, state: StateId, widget: Option<usize>) -> Checked {
        self.check_widget(state, widget)?;
        ensure(self.states[state].page.is_some(), || format!("it names {state}, which is outside the app"))
    }

    fn check_step(&self, step: &Step) -> Checked {
        next(&self.steps, step.id)?;
        known(&self.states, [step.to])?;
        known(&self.plans, step.plan)?;
        known(&self.crashes, step.crash)?;
        let methods = self.methods.saturating_add(step.methods_gained());
        ensure(methods <= MAX_METHODS, || format!("it passes the limit of {MAX_METHODS} methods"))?;
        ensure(step.methods.iter().all(|(_, last)| *last < methods), || "it names a method that has no name".into())?;
        let apart = step.methods.windows(2).all(|pair| pair[0].1 < pair[1].0);
        ensure(apart && step.methods.iter().all(|(first, last)| first <= last), || {
            "its ranges of methods are out of order".into()
        })?;
        match step.from {
            Some(from) => self.check_widget(from, step.action.widget),
            None => ensure(step.action.widget.is_none(), || "it names a widget but no state".into()),
        }
    }
}
