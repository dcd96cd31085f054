//! The loop as the EpiDroid paper gives it: warm up, stabilize, profile, then one plan for each value.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use super::frontier::Tier;
use super::pilot::Pilot;
use super::plans::{self, Mishap};
use super::steering::{self, Pin};
use super::{Going, profile, stabilize};
use crate::analysis::contrast::retested_at;
use crate::analysis::cues;
use crate::model::*;
use crate::reason::{Answer, Impact};
use crate::screen::selector::Diff;

/// The pages that one plan replays, and the steps replayed on each.
const MAX_TARGETS: usize = 2;
const MAX_GLOBAL_TARGETS: usize = 8;
const MAX_REPLAYED: usize = 4;
/// The bounds of the breadth-first search from a new state.
const BFS_DEPTH: usize = 2;
const BFS_EVENTS: u64 = 25;

/// Where the loop stands, so that it can go on after the tester has stepped in.
#[derive(Default)]
pub struct Loop {
    pruned: HashSet<PageId>,
    /// While stages 2 and 3 go on, the number of MSEs that they began with.
    recomposing: Option<usize>,
}

impl Loop {
    /// There is more to work on, so stage 1 is due again.
    pub fn rewind(&mut self) {
        *self = Self::default();
    }

    pub fn run(&mut self, pilot: &mut Pilot) -> Going {
        let settings = pilot.executor.settings.clone();
        let budget = settings.events.unwrap_or(u64::MAX);
        let knowledge = pilot.knowledge();
        let came_warm = knowledge.steps.first().is_some_and(|step| step.events == 0);
        let warmed_up = (came_warm || knowledge.stages_begun.contains(&Stage::Stabilize))
            && knowledge.held.iter().all(|held| !held.allowed);
        if !warmed_up && self.recomposing.is_none() {
            pilot.executor.recorder.enter(Stage::Explore)?;
            warm_up(pilot, &settings)?;
        }
        loop {
            if settings.stabilize && self.recomposing.is_none() {
                let left = budget.saturating_sub(pilot.knowledge().explored_events());
                stabilize::by_replay(pilot, pilot.knowledge().events + left / 4)?;
            }
            let knowledge = pilot.knowledge();
            if self.recomposing.is_none() || knowledge.assessments.len() < knowledge.mses.len() {
                pilot.executor.recorder.enter(Stage::Profile)?;
                profile::update(&mut pilot.executor.recorder, &mut pilot.counsel.lock(), settings.reasoning)?;
            }
            let known = *self.recomposing.get_or_insert(pilot.knowledge().mses.len());
            self.recompose(pilot)?;
            if pilot.knowledge().mses.len() == known {
                return Ok(());
            }
            self.recomposing = None;
        }
    }

    fn recompose(&mut self, pilot: &mut Pilot) -> Going {
        pilot.executor.recorder.enter(Stage::Recompose)?;
        let queued: Vec<MseId> = pilot.knowledge().queue().into_iter().map(|ranked| ranked.mse).collect();
        let answers = if pilot.executor.settings.reasoning {
            pilot.ask(|reasoner, view| reasoner.infer_impact(view, &queued))?
        } else {
            Vec::new()
        };
        let inferred: HashMap<MseId, Answer<Vec<Impact>>> = queued.into_iter().zip(answers).collect();
        let mut passed: HashSet<MseId> = HashSet::new();
        loop {
            steering::try_accepted(pilot)?;
            if let Some(Pin { mse, value, impacts }) = steering::next_pin(pilot)? {
                compose(pilot, mse, value, &impacts, &mut self.pruned)?;
                continue;
            }
            let Some((mse, value)) = next_mutation(pilot.knowledge(), &passed) else { return Ok(()) };
            let impacts = targets(pilot, (mse, value), inferred.get(&mse), &self.pruned);
            if impacts.is_empty() || self.pruned.contains(&pilot.knowledge().mse_page(mse)) {
                passed.insert(mse);
            } else {
                let exchange = inferred.get(&mse).and_then(|answer| answer.exchange);
                compose(pilot, mse, value, &Answer { value: impacts, exchange }, &mut self.pruned)?;
            }
        }
    }
}

/// Explores for half of each budget, or until nothing is untried.
fn warm_up(pilot: &mut Pilot, settings: &Settings) -> Going {
    let half = settings.events.map_or(u64::MAX, |events| events / 2);
    while pilot.knowledge().explored_events() < half && pilot.executor.share_spent() < 0.5 {
        let until = half.saturating_add(pilot.knowledge().case_events).min(pilot.knowledge().events + 20);
        pilot.explore(Tier::Fresh, until)?;
        if pilot.knowledge().events < until {
            break;
        }
    }
    Ok(())
}

/// The head of the queue, with a value that no plan has tried.
fn next_mutation(knowledge: &Knowledge, passed: &HashSet<MseId>) -> Option<(MseId, usize)> {
    let tried: BTreeSet<&Setting> =
        knowledge.plans.iter().filter(|plan| plans::is_spent(plan)).flat_map(|plan| &plan.settings).collect();
    knowledge
        .queue()
        .into_iter()
        .filter(|ranked| ranked.scope.is_some() && knowledge.may_vary(ranked.mse) && !passed.contains(&ranked.mse))
        .find_map(|ranked| {
            let mse = &knowledge.mses[ranked.mse];
            Some((mse.id, plans::value_to_try(mse, |value| !tried.contains(&plans::setting(mse, value)))?))
        })
}

fn targets(
    pilot: &mut Pilot,
    (mse, value): (MseId, usize),
    inferred: Option<&Answer<Vec<Impact>>>,
    pruned: &HashSet<PageId>,
) -> Vec<Impact> {
    let view = pilot.executor.recorder.view();
    let own = view.knowledge.mse_page(mse);
    let mut impacts = if !pilot.executor.settings.reasoning {
        let mut pages: Vec<PageId> =
            view.knowledge.live_pages().map(|page| page.id).filter(|page| *page != own).collect();
        pilot.random.shuffle(&mut pages);
        pages
            .into_iter()
            .map(|page| Impact { page, confidence: 0.0, reason: "Chosen at random: reasoning is off.".into() })
            .collect()
    } else if view.knowledge.scope(mse) == Some(Scope::IntraPage) {
        vec![Impact { page: own, confidence: 0.0, reason: "Its scope is its own page.".into() }]
    } else {
        inferred.map(|answer| answer.value.clone()).unwrap_or_default()
    };
    impacts.retain(|impact| !pruned.contains(&impact.page) && pilot.knowledge().is_within(impact.page));
    steering::drop_judged(pilot.knowledge(), &plans::setting(&pilot.knowledge().mses[mse], value), &mut impacts);
    let is_global = pilot.knowledge().scope(mse) == Some(Scope::Global);
    let has_unseen = pilot.knowledge().mses[mse].unseen() > 0;
    impacts.truncate(if is_global && has_unseen { MAX_GLOBAL_TARGETS } else { MAX_TARGETS });
    impacts
}

/// Algorithm 1.
fn compose(
    pilot: &mut Pilot,
    mse: MseId,
    value: usize,
    answer: &Answer<Vec<Impact>>,
    pruned: &mut HashSet<PageId>,
) -> Going {
    let impacts = &answer.value;
    let cause = plans::setting(&pilot.knowledge().mses[mse], value);
    let own = pilot.knowledge().mse_page(mse);
    let mut supposed = Vec::new();
    for impact in impacts {
        let source = (&*pilot.counsel.lock(), answer.exchange);
        supposed.push(if impact.page == own {
            None
        } else {
            plans::suppose(&mut pilot.executor.recorder, source, &cause, impact)?
        });
    }
    let body = |pilot: &mut Pilot| {
        pilot.last_miss = None;
        if let Err(detail) = pilot.ensure(mse, value)? {
            supposed.iter().flatten().try_for_each(|id| conclude(pilot, *id, &cause, Status::Unreachable, None))?;
            return Ok(Some(Mishap { detail, failed_prefix: failed_prefix(pilot) }));
        }
        let mut mishap = None;
        for (impact, supposed) in impacts.iter().zip(&supposed) {
            let known = pilot.knowledge().states.len();
            let reached = pilot.go(|place| place.page == impact.page, Purpose::Navigate)?;
            let novelty = if reached { replay_on(pilot, impact.page, mse, known)? } else { None };
            if !reached {
                pruned.insert(impact.page);
                let detail = format!(
                    "{} could not be reached, and is left out of later plans",
                    pilot.knowledge().pages[impact.page].title
                );
                mishap = Some(Mishap { detail, failed_prefix: failed_prefix(pilot) });
            }
            let status = if novelty.is_some() {
                Status::Confirmed
            } else if reached {
                Status::Refuted
            } else {
                Status::Unreachable
            };
            supposed.iter().try_for_each(|id| conclude(pilot, *id, &cause, status, novelty))?;
        }
        Ok(mishap)
    };
    let draft = steering::guess(pilot.knowledge(), cause.clone(), impacts);
    plans::run(pilot, draft, body).map(drop)
}

/// The recorded steps of the failing fragment, up to the one that did not replay.
fn failed_prefix(pilot: &Pilot) -> Vec<StepId> {
    let Some(missed) = pilot.last_miss else { return Vec::new() };
    let holding = pilot.knowledge().fragments.iter().find(|fragment| fragment.steps.contains(&missed));
    holding.map_or(vec![missed], |fragment| fragment.steps.iter().copied().take_while(|step| *step <= missed).collect())
}

/// Replays what the fragments do on a page, and returns the first step that found a new state or new coverage.
fn replay_on(pilot: &mut Pilot, page: PageId, mutated: MseId, known_states: usize) -> Going<Option<StepId>> {
    let is_new = |pilot: &Pilot, step: StepId, known: usize| {
        let step = &pilot.knowledge().steps[step];
        step.methods_gained() > 0 || (step.to.index() >= known && pilot.knowledge().page_of(step.to).is_some())
    };
    let arrival = pilot.knowledge().last_step().map(|step| step.id);
    let mut novelty = arrival.filter(|step| is_new(pilot, *step, known_states));
    if novelty.is_some() {
        search_breadth_first(pilot)?;
    }
    for recorded in replayable(pilot, page, mutated) {
        if !pilot.go(|place| place.page == page, Purpose::Navigate)? {
            break;
        }
        let known = pilot.knowledge().states.len();
        if let Some(step) = pilot.repeat(recorded, Purpose::Replay)?.filter(|step| is_new(pilot, *step, known)) {
            novelty = novelty.or(Some(step));
            search_breadth_first(pilot)?;
        }
    }
    Ok(novelty)
}

/// One step for each kind of move that the fragments make on the page. Without stage 1, the raw trace stands in.
fn replayable(pilot: &Pilot, page: PageId, mutated: MseId) -> Vec<StepId> {
    let (knowledge, insight) = (pilot.knowledge(), pilot.insight());
    let mut fragments: Vec<&Fragment> = knowledge.fragments.iter().collect();
    fragments.sort_by_key(|fragment| fragment.stability == Stability::Unverified);
    let mut steps: Vec<StepId> = fragments.into_iter().flat_map(|fragment| fragment.steps.iter().copied()).collect();
    if !pilot.executor.settings.stabilize {
        steps = knowledge.steps.iter().map(|step| step.id).collect();
    }
    let mut moves = BTreeSet::new();
    steps.retain(|step| {
        let step = &knowledge.steps[*step];
        let Some(((on, action), at)) = knowledge.move_of(step).zip(knowledge.target_of(step)) else { return false };
        let widget = knowledge.widget(at);
        let undoes = |id: &MseId| *id == mutated || !crate::analysis::controls::is_one_way(&knowledge.mses[*id]);
        let leaves = cues::is_way_back(widget)
            || widget.role == crate::screen::Role::Tab
            || cues::takes_away(knowledge.screen(at.state), widget);
        on == page && !leaves && !insight.controls.set_by(page, &action.key).iter().any(undoes) && moves.insert(action)
    });
    steps.truncate(MAX_REPLAYED);
    steps
}

fn search_breadth_first(pilot: &mut Pilot) -> Going {
    let until = pilot.executor.events + BFS_EVENTS;
    let mut queue = VecDeque::from_iter(pilot.here().map(|here| (here, 1)));
    while let Some((place, depth)) = queue.front().copied().filter(|_| pilot.executor.events < until) {
        let has_task = |pilot: &Pilot| pilot.frontier.next(&pilot.executor, place, Tier::Fresh);
        let arrived = has_task(pilot).is_some() && pilot.go(|at| at == place, Purpose::Navigate)?;
        let Some(task) = has_task(pilot).filter(|_| arrived) else {
            queue.pop_front();
            continue;
        };
        pilot.advance(&task, None, &mut 0, Purpose::Explore)?;
        let next = pilot.here().filter(|here| depth < BFS_DEPTH && queue.iter().all(|(queued, _)| queued != here));
        queue.extend(next.map(|here| (here, depth + 1)));
    }
    Ok(())
}

fn conclude(pilot: &mut Pilot, id: DependencyId, cause: &Setting, status: Status, novelty: Option<StepId>) -> Going {
    let knowledge = pilot.knowledge();
    let mut dependency = knowledge.dependencies[id].clone();
    if dependency.status == Status::Confirmed || retested_at(knowledge, &dependency).is_some() {
        return Ok(());
    }
    (dependency.status, dependency.causes) = (status, vec![cause.clone()]);
    if let Some(step) = novelty.map(|step| &knowledge.steps[step]) {
        let page = knowledge.page_of(dependency.effect.state);
        let added = Diff::between(knowledge.screen(dependency.effect.state), knowledge.screen(step.to)).added;
        let widgets = &knowledge.screen(step.to).widgets;
        let appeared = added
            .into_iter()
            .filter(|index| !widgets[*index].fleeting)
            .min_by_key(|index| !widgets[*index].role.is_interactive());
        dependency.effect = match knowledge.target_of(step).filter(|_| step.purpose == Purpose::Replay) {
            Some(pressed) => Effect { state: pressed.state, widget: Some(pressed.widget), via: None },
            None if knowledge.page_of(step.to) == page => Effect { state: step.to, widget: appeared, via: None },
            None => dependency.effect,
        };
        let total = knowledge.progress[step.id].methods;
        dependency.proof = Some(Proof::Novelty);
        dependency.evidence = Some(Evidence {
            treated: step.id,
            controls: Vec::new(),
            methods: (total - step.methods_gained()..total).collect(),
        });
        let subject = format!("Confirmed: {}", knowledge.describe_dependency(&dependency));
        pilot
            .executor
            .recorder
            .note(subject, "A new state or new coverage followed the mutation. No control was run.")?;
    }
    Ok(pilot.executor.recorder.emit(Record::Dependency(dependency))?)
}
