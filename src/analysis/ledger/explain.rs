//! The sets of up to three values that fit every visit to an effect.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::effects::{Effect, Pool, Sample, Sign};
use super::{World, bit};
use crate::analysis::Insight;
use crate::analysis::controls::is_one_way;
use crate::model::{Knowledge, Lane, MseId, MseKind, PageId, PlanKind, Scope, StepId, WidgetRef};
use crate::screen::Role;

/// Things are far more often shown by a change than hidden by one.
const UNTOUCHED: f64 = 0.2;
/// The share of dependencies that need a second condition, and of those that need a third.
const COMPOUND: f64 = 0.25;
/// An explanation with this share of the weight is the one that is left.
const CERTAIN: f64 = 0.95;
/// The weight of an effect's following no MSE at all.
const UNEXPLAINED: f64 = 0.15;
/// How much likelier a cause is when the reasoner named the page, or the effect shows what was typed for it.
const GUESSED: f64 = 4.0;
const ECHOED: f64 = 100.0;
const MANY_TURNS: usize = 6;
const MAX_SUSPECTS: usize = 64;
const MAX_EXPLANATIONS: usize = 300;

/// Variables that are all needed, each within its [`Inquiry::allowed`] values.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub variables: Vec<usize>,
    pub weight: f64,
}

#[derive(Clone, Debug)]
pub struct Inquiry {
    pub effect: Effect,
    /// For each variable, the values under which the effect has been seen.
    pub allowed: Vec<u32>,
    /// Likeliest first. The weights add up to 1.
    pub explanations: Vec<Explanation>,
    /// The device that has proven it, or is to. Every visit narrows the explanations, but only its own can be controls.
    pub lane: Lane,
    /// For each variable of the first explanation, a visit without the effect where it alone was undone.
    pub controls: Option<Vec<StepId>>,
    /// It has come and gone often enough to be more than an accident of time.
    pub repeated: bool,
    /// The chance that no values are behind it, and that some only happen to fit.
    pub doubt: f64,
    /// Other variables that were changed whenever it showed, and that can be undone.
    pub bystanders: Vec<usize>,
    /// It is only an MSE showing its own value.
    pub own: bool,
}

impl Inquiry {
    pub fn is_proven(&self) -> bool {
        self.repeated && self.controls.is_some() && self.explanations[0].weight >= CERTAIN
    }

    /// The chance that the effect shows under these values.
    pub fn chance(&self, world: &[u32]) -> f64 {
        let holds = |it: &&Explanation| it.variables.iter().all(|index| world[*index] & self.allowed[*index] != 0);
        self.explanations.iter().filter(holds).map(|it| it.weight).sum()
    }

    /// The page on which it shows: for a method, the page that the press opens.
    pub fn page(&self, knowledge: &Knowledge) -> PageId {
        let opens = self.last_seen().filter(|_| matches!(self.effect.signs[0].0, Sign::Method(_)));
        let opened = opens.and_then(|seen| knowledge.page_of(knowledge.steps[seen.step].to));
        opened.unwrap_or(self.effect.site.place.page)
    }

    /// Those of its own device.
    pub fn samples(&self) -> &[Sample] {
        in_lane(&self.effect.samples, self.lane)
    }

    /// How often it has come or gone there.
    pub fn turns(&self) -> usize {
        turns(self.samples())
    }

    pub fn last_seen(&self) -> Option<&Sample> {
        self.effect.samples.iter().chain(self.samples()).rfind(|sample| sample.present)
    }

    /// What the next visit must show for the effect to count as repeated.
    pub fn wants_present(&self) -> bool {
        let samples = self.samples();
        // After many turns, one more would only make it look like something that takes turns by itself.
        let stays = self.turns() >= MANY_TURNS && self.turns() + 1 == visits(samples);
        visits_with(samples) < 2 || samples.last().is_some_and(|last| last.present == stays)
    }
}

fn in_lane(samples: &[Sample], lane: Lane) -> &[Sample] {
    &samples[samples.partition_point(|it| it.lane < lane)..samples.partition_point(|it| it.lane <= lane)]
}

fn turns(samples: &[Sample]) -> usize {
    samples.windows(2).filter(|pair| pair[0].present != pair[1].present && pair[0].lane == pair[1].lane).count()
}

fn visits(samples: &[Sample]) -> usize {
    samples.chunk_by(|a, b| (a.visit, a.present) == (b.visit, b.present)).count()
}

fn visits_with(samples: &[Sample]) -> usize {
    samples.iter().filter(|sample| sample.present).map(|sample| sample.visit).collect::<BTreeSet<_>>().len()
}

/// The chance of one given run of trials with so many hits, when hits come at a rate that could be anything.
fn any_rate(hits: usize, trials: usize) -> f64 {
    let orders: f64 = (0..hits.min(trials)).map(|count| (trials - count) as f64 / (count + 1) as f64).product();
    1.0 / (orders * (trials + 1) as f64)
}

/// The chance of these trials if the effect comes at random, or comes and goes at random.
fn chance_unexplained(samples: &[Sample], trials: &[Trial]) -> f64 {
    let (shown, turns) = (trials.iter().filter(|(sample, _)| sample.present).count(), turns(samples));
    // Experiments take turns by design. That the effect does not do so by itself shows in two visits of one trial.
    let occasions = if turns * 2 > trials.len() && turns >= MANY_TURNS { visits(samples) } else { trials.len() };
    any_rate(shown, trials.len()).max(any_rate(turns, occasions - 1) / 2.0)
}

pub struct Explainer<'a> {
    knowledge: &'a Knowledge,
    insight: &'a Insight,
    variables: &'a [MseId],
    can_wipe: bool,
    guessed: HashSet<(MseId, PageId)>,
    /// By lane, the steps at which some variable changed, from step 0.
    changes: Vec<Vec<StepId>>,
    worlds: HashMap<(Lane, StepId), Rc<World>>,
}

impl<'a> Explainer<'a> {
    pub fn new(knowledge: &'a Knowledge, insight: &'a Insight, variables: &'a [MseId], can_wipe: bool) -> Self {
        let guesses = knowledge.plans.iter().filter(|plan| plan.kind == PlanKind::Guess);
        let guessed = guesses
            .flat_map(|plan| plan.settings.iter().flat_map(|it| plan.targets.iter().map(|page| (it.mse, *page))))
            .collect();
        let changes = |lane| {
            let steps = variables.iter().flat_map(|mse| insight.values.changed_at(*mse, lane)).chain([StepId(0)]);
            Vec::from_iter(BTreeSet::from_iter(steps))
        };
        let changes = knowledge.lanes().map(changes).collect();
        Self { knowledge, insight, variables, can_wipe, guessed, changes, worlds: HashMap::new() }
    }

    pub fn explain_pool(&mut self, pool: Pool) -> Vec<Inquiry> {
        match self.explain(pool.whole) {
            Some(inquiry) => vec![inquiry],
            None => pool.parts.into_iter().filter_map(|part| self.explain(part)).collect(),
        }
    }

    /// None when no values fit, as for a random banner.
    fn explain(&mut self, mut effect: Effect) -> Option<Inquiry> {
        let whole = self.fit(&effect);
        let mut fit_without = |explainer: &mut Self, is_doubtful: &dyn Fn(&Sample, &[Sample]) -> bool| {
            let all = effect.samples.clone();
            effect.samples.retain(|sample| !is_doubtful(sample, &all));
            (effect.samples.len() < all.len()).then(|| explainer.fit(&effect))?
        };
        whole
            .or_else(|| fit_without(self, &|sample, _| sample.maybe_stale))
            // On one account it may show always, or never.
            .or_else(|| fit_without(self, &|sample, all| turns(in_lane(all, sample.lane)) == 0))
    }

    /// Steps between which no value changed share one world.
    fn world_at(&mut self, lane: Lane, step: StepId) -> Rc<World> {
        let changes = &self.changes[lane.index()];
        let moment = changes[changes.partition_point(|change| *change <= step) - 1];
        let world = || self.variables.iter().map(|mse| bit(self.insight.values.in_lane(lane, *mse, moment))).collect();
        self.worlds.entry((lane, moment)).or_insert_with(|| Rc::new(world())).clone()
    }

    fn fit(&mut self, effect: &Effect) -> Option<Inquiry> {
        let mut allowed = vec![0; self.variables.len()];
        let mut absences: Vec<Trial> = Vec::new();
        let mut trials: Vec<Trial> = Vec::new();
        for sample in &effect.samples {
            let world = self.world_at(sample.lane, effect.moment(sample));
            if trials.last().is_none_or(|(last, held)| last.present != sample.present || !Rc::ptr_eq(held, &world)) {
                trials.push((*sample, world.clone()));
            }
            if sample.present {
                allowed.iter_mut().zip(world.iter()).for_each(|(allowed, value)| *allowed |= value);
            } else if absences.iter().all(|(known, held)| (known.lane, held) != (sample.lane, &world)) {
                absences.push((*sample, world));
            }
        }
        if absences.is_empty() || visits_with(&effect.samples) == 0 {
            return None;
        }
        let own = self.own_variables(effect);
        let suspects = self.suspects(effect, &allowed, &absences, &own);
        let mut explanations = covers(&suspects, absences.len());
        let is_own = |it: &Explanation| it.variables.iter().all(|index| own.contains(index));
        let own = explanations.iter().any(is_own);
        explanations.retain(|it| !own || is_own(it));
        explanations.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        explanations.truncate(MAX_EXPLANATIONS);
        let total: f64 = explanations.iter().map(|it| it.weight).sum();
        explanations.iter_mut().for_each(|it| it.weight /= total);
        let best = &explanations.first()?.variables;
        let for_good =
            !self.can_wipe && best.iter().all(|index| is_one_way(&self.knowledge.mses[self.variables[*index]]));
        let by_chance = UNEXPLAINED * chance_unexplained(&effect.samples, &trials);
        let doubt = by_chance / (by_chance + total);
        let standing = |lane: Lane| {
            let samples = in_lane(&effect.samples, lane);
            let controls = controls(best, &allowed, lane, &trials, &absences);
            let repeated = visits_with(samples) >= 2 && (turns(samples) >= 2 || for_good) && doubt <= 1.0 - CERTAIN;
            let is_at_work = self.knowledge.lanes_at_work().any(|it| it == lane);
            // What cannot be undone can be shown to come only where it has not come yet.
            let promise = if for_good { samples.iter().filter(|it| !it.present).count() } else { visits_with(samples) };
            ((repeated && controls.is_some(), is_at_work, turns(samples), promise), lane, controls, repeated)
        };
        let (_, lane, controls, repeated) = self.knowledge.lanes().map(standing).max_by_key(|it| it.0)?;
        // A value that was unknown whenever the effect showed explains anything.
        if best.iter().any(|index| allowed[*index] == 0)
            && explanations.iter().all(|it| it.variables.iter().any(|index| allowed[*index] == 0))
        {
            return None;
        }
        let can_undo = |index: &usize| self.can_wipe || !is_one_way(&self.knowledge.mses[self.variables[*index]]);
        let stood_by = |index: &usize| allowed[*index] != 0 && allowed[*index] & 1 == 0 && !best.contains(index);
        let bystanders = (0..allowed.len()).filter(stood_by).filter(can_undo).collect();
        Some(Inquiry {
            effect: effect.clone(),
            bystanders,
            allowed,
            explanations,
            lane,
            controls,
            repeated,
            doubt,
            own,
        })
    }

    /// Whether the effect shows a text that this form was sent with.
    fn echoes(&self, mse: MseId, effect: &Effect) -> bool {
        let (knowledge, mse) = (self.knowledge, &self.knowledge.mses[mse]);
        let fields = knowledge
            .screen(mse.at.state)
            .with_role(Role::Input)
            .filter(|field| mse.kind == MseKind::Form && field.detail.len() > 5);
        let mut shown =
            fields.flat_map(|field| effect.signs.iter().map(|(_, at)| (&field.detail, knowledge.widget(*at))));
        effect.site.action.is_none()
            && shown.any(|(typed, widget)| widget.label.contains(typed) || widget.detail.contains(typed))
    }

    /// The variables whose own widgets the effect is about.
    fn own_variables(&self, effect: &Effect) -> Vec<usize> {
        let knowledge = self.knowledge;
        let page = effect.site.place.page;
        let is_own = |id: &&MseId| {
            let mse = &knowledge.mses[**id];
            let widgets = mse.values.iter().flat_map(|value| [value.setter, value.sign]).flatten().chain([mse.at]);
            // The row that opens a dialog shows what was entered in it.
            let opener = mse.trigger.last().and_then(|step| self.insight.trail.mark(*step).opener);
            let opener = opener
                .and_then(|step| knowledge.target_of(&knowledge.steps[step]))
                .filter(|_| knowledge.screen(mse.at.state).overlay);
            let keys: Vec<&str> = widgets
                .chain(opener.filter(|_| effect.signs.iter().all(|(sign, _)| matches!(sign, Sign::Text(..)))))
                .filter(|at| knowledge.page_of(at.state) == Some(page))
                .map(|at| knowledge.widget(at).key.as_str())
                .collect();
            let shows_value = |sign: &Sign| !matches!(sign, Sign::Crashes);
            let is_on_slide = |at: &WidgetRef| mse.kind == MseKind::Pager && knowledge.widget(*at).slides;
            let is_part = |at: &WidgetRef| keys.contains(&knowledge.widget(*at).key.as_str()) || is_on_slide(at);
            effect.signs.iter().all(|(sign, at)| shows_value(sign) && is_part(at))
        };
        let near = |id: &MseId| {
            self.insight.controls.on_page(page).contains(id) || knowledge.screen(knowledge.mses[*id].at.state).overlay
        };
        self.variables.iter().enumerate().filter(|(_, id)| near(id) && is_own(id)).map(|(index, _)| index).collect()
    }

    fn suspects(&self, effect: &Effect, allowed: &[u32], absences: &[Trial], own: &[usize]) -> Vec<Suspect> {
        let prior = |index: usize| match allowed[index] {
            1 if is_one_way(&self.knowledge.mses[self.variables[index]]) => UNTOUCHED / 4.0,
            0 | 1 => UNTOUCHED,
            // Seen under the first value and another: one value of several hides it.
            mask if mask & 1 == 1 => UNTOUCHED / 2.0,
            _ => 1.0,
        };
        let reach = |index: usize| {
            let mse = self.variables[index];
            match self.knowledge.scope(mse) {
                _ if self.echoes(mse, effect) => ECHOED,
                _ if self.guessed.contains(&(mse, effect.site.place.page)) => GUESSED,
                _ if !self.knowledge.is_valid(mse) => 0.03,
                Some(Scope::IntraPage) if is_one_way(&self.knowledge.mses[mse]) => 0.08,
                _ if self.knowledge.mse_page(mse) == effect.site.place.page => 1.0,
                Some(Scope::IntraPage) => 0.3,
                _ => 1.0,
            }
        };
        let total = self.variables.len().max(4) as f64;
        let mut suspects: Vec<Suspect> = (0..allowed.len())
            .filter(|index| {
                (allowed[*index].count_ones() as usize) < self.knowledge.mses[self.variables[*index]].values.len()
            })
            .map(|variable| {
                let mut covered = vec![0u64; absences.len().div_ceil(64)];
                for (bit, _) in
                    absences.iter().enumerate().filter(|(_, (_, world))| world[variable] & allowed[variable] == 0)
                {
                    covered[bit / 64] |= 1 << (bit % 64);
                }
                Suspect { variable, prior: prior(variable) * reach(variable) / total, covered }
            })
            .filter(|suspect| suspect.count() > 0)
            .collect();
        suspects.sort_by_cached_key(|suspect| std::cmp::Reverse((own.contains(&suspect.variable), suspect.count())));

        suspects
    }
}

/// The first of some visits in a row that were alike, and the values that they were made under.
type Trial = (Sample, Rc<World>);

/// For each cause, a visit on this device without the effect where it alone was undone.
fn controls(
    causes: &[usize],
    allowed: &[u32],
    lane: Lane,
    trials: &[Trial],
    absences: &[Trial],
) -> Option<Vec<StepId>> {
    let (_, treated) = trials.iter().rfind(|(sample, _)| sample.present && sample.lane == lane)?;
    let control = |undone: &usize| {
        let as_planned = |world: &World, index: &usize| {
            world[*index] != 0 && (world[*index] & allowed[*index] == 0) == (index == undone)
        };
        let fits =
            |(sample, world): &&Trial| sample.lane == lane && causes.iter().all(|index| as_planned(world, index));
        // The control that differs least from the last sighting is the easiest to read beside it.
        let distance = |(_, world): &&Trial| world.iter().zip(treated.iter()).filter(|(a, b)| a != b).count();
        let found = absences.iter().rev().filter(fits).min_by_key(distance);
        found.filter(|_| allowed[*undone] != 0).map(|(sample, _)| sample.step)
    };
    causes.iter().map(control).collect()
}

/// A variable, and the absences that it can account for.
struct Suspect {
    variable: usize,
    prior: f64,
    covered: Vec<u64>,
}

impl Suspect {
    fn count(&self) -> usize {
        self.covered.iter().map(|word| word.count_ones() as usize).sum()
    }
}

/// The smallest sets of suspects that account for every absence.
fn covers(suspects: &[Suspect], absences: usize) -> Vec<Explanation> {
    let explanation = |set: &[&Suspect]| {
        let words = (0..set[0].covered.len()).map(|word| set.iter().fold(0, |all, it| all | it.covered[word]));
        let whole = words.map(|word| word.count_ones() as usize).sum::<usize>() == absences;
        let orders: f64 = (1..=set.len()).map(|count| count as f64).product();
        let weight = set.iter().map(|it| it.prior).product::<f64>() * COMPOUND.powi(set.len() as i32 - 1) * orders;
        whole.then(|| Explanation { variables: set.iter().map(|it| it.variable).collect(), weight })
    };
    let mut found: Vec<Explanation> = suspects.iter().filter_map(|one| explanation(&[one])).collect();
    let partial: Vec<&Suspect> =
        suspects.iter().filter(|suspect| suspect.count() < absences).take(MAX_SUSPECTS).collect();
    let pairs = || (0..partial.len()).flat_map(|a| (a + 1..partial.len()).map(move |b| (a, b)));
    found.extend(pairs().filter_map(|(a, b)| explanation(&[partial[a], partial[b]])));
    if found.is_empty() {
        let triples = pairs().flat_map(|(a, b)| (b + 1..partial.len().min(32)).map(move |c| [a, b, c]));
        found.extend(triples.filter_map(|set| explanation(&set.map(|index| partial[index]))));
    }
    found
}
