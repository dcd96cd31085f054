//! Compares visits made with a dependency's causes against visits made without each.

use std::collections::{BTreeMap, BTreeSet};

use super::identity::{is_noise, steady_text};
use super::panes::is_crowded_app;
use super::sight::{Presence, presence};
use super::trail::Place;
use super::{Insight, cues};
use crate::model::*;
use crate::screen::{Role, Verb};

/// Where a dependency's effect is looked for.
#[derive(Clone, Copy)]
pub struct Probe {
    pub place: Place,
    /// None for the whole page.
    pub widget: Option<WidgetRef>,
    /// How the widget is used, if the effect is in what it does.
    pub press: Option<Verb>,
}

impl Probe {
    pub fn of(knowledge: &Knowledge, insight: &Insight, dependency: &Dependency) -> Option<Self> {
        let Effect { state, widget, via } = dependency.effect;
        let widget = widget.map(|widget| WidgetRef { state, widget }).or(via);
        let Some(at) = widget else { return Some(Self { place: insight.trail.place_of(state)?, widget, press: None }) };
        let own = knowledge.widget(at);
        let shown_by = dependency.evidence.as_ref().filter(|_| dependency.status == Status::Confirmed);
        let shown_by = shown_by.map(|evidence| &knowledge.steps[evidence.treated]);
        let pressed = shown_by.filter(|step| {
            matches!(step.action.verb, Verb::Tap | Verb::LongPress)
                && knowledge.target_of(step).is_some_and(|target| knowledge.widget(target).key == own.key)
        });
        // A press may change what the next visit shows, so it is made only when looking cannot tell.
        let always_usable = || {
            knowledge.graph[knowledge.page_at(at.state)]
                .states
                .iter()
                .all(|state| !is_lacking(knowledge, insight, at, *state))
        };
        let must_press = via.is_some()
            || (shown_by.is_none() && own.role == Role::Button && always_usable() && !is_crowded_app(knowledge));
        let press = pressed.map(|step| step.action.verb).or(must_press.then_some(Verb::Tap));
        let place = pressed.and_then(|step| insight.trail.mark(step.id).from).or(insight.trail.place_of(at.state))?;
        Some(Self { place, widget, press })
    }
}

/// Whether a state shows that the widget is missing or disabled.
pub fn is_lacking(knowledge: &Knowledge, insight: &Insight, at: WidgetRef, state: StateId) -> bool {
    match presence(knowledge, &insight.trail, at, state) {
        Presence::At(index) => knowledge.screen(state).widgets[index].disabled,
        side => side == Presence::Absent,
    }
}

/// One go at a probe, in a process of its own.
pub struct Visit {
    pub arrived: bool,
    /// The step that arrived, and the last one taken there.
    pub first: StepId,
    pub last: StepId,
    /// The probe's widget, if it was there.
    pub found: Option<WidgetRef>,
    pub pressed: Option<StepId>,
}

/// Something that a visit showed. The most telling kinds come first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Reached,
    Usable,
    Crashes,
    Works,
    Leads(Option<PageId>),
    Says(String),
    Shows(String),
    Method(u32),
}

/// Each with the first step that showed it.
fn facts(
    knowledge: &Knowledge,
    insight: &Insight,
    probe: &Probe,
    causes: &[MseId],
    visit: &Visit,
) -> BTreeMap<Fact, StepId> {
    let mut facts = BTreeMap::new();
    let mut learn = |fact: Fact, step: StepId| {
        facts.entry(fact).or_insert(step);
    };
    let steps = || knowledge.span((visit.first, visit.last)).filter(|_| visit.arrived);
    let shows = |at: WidgetRef| {
        let widget = knowledge.widget(at);
        let is_cause = |mse: &MseId| {
            let mse = &knowledge.mses[*mse];
            let mut own = mse.values.iter().flat_map(|value| [value.setter, value.sign]).flatten().chain([mse.at]);
            own.any(|own| knowledge.page_at(own.state) == probe.place.page && knowledge.widget(own).key == widget.key)
        };
        let is_noise = is_noise(&knowledge.noise, &knowledge.states[at.state].location, widget);
        let is_steady = !widget.fleeting && !is_noise && !matches!(widget.role, Role::Message | Role::List);
        let text = format!("\"{}\"", steady_text(widget).trim().replace('\n', ": "));
        let text = if widget.disabled { format!("{text} (disabled)") } else { text };
        (is_steady && !causes.iter().any(is_cause)).then_some(Fact::Shows(text))
    };
    for step in steps().filter(|_| probe.widget.is_none()) {
        learn(Fact::Reached, step.id);
        let widgets = (0..knowledge.screen(step.to).widgets.len()).map(|widget| WidgetRef { state: step.to, widget });
        let on_page = insight.trail.mark(step.id).to == Some(probe.place);
        widgets.filter(|_| on_page).filter_map(shows).for_each(|fact| learn(fact, step.id));
        step.method_numbers().for_each(|method| learn(Fact::Method(method), step.id));
    }
    if let Some(at) = visit.found.filter(|at| !knowledge.widget(*at).disabled) {
        let seen = steps().find(|step| step.to == at.state).map_or(visit.first, |step| step.id);
        [Fact::Usable].into_iter().chain(shows(at)).for_each(|fact| learn(fact, seen));
    }
    if let Some(step) = visit.pressed.map(|step| &knowledge.steps[step]) {
        let after = knowledge.screen(step.to);
        if step.crash.is_some() {
            learn(Fact::Crashes, step.id);
        } else if cues::refusal(after).is_none() {
            let says = after.with_role(Role::Message).map(|message| Fact::Says(message.label.clone()));
            let leads = Some(knowledge.page_of(step.to)).filter(|to| *to != Some(probe.place.page)).map(Fact::Leads);
            says.chain(leads).chain([Fact::Works]).for_each(|fact| learn(fact, step.id));
        }
        step.method_numbers().for_each(|method| learn(Fact::Method(method), step.id));
    }
    facts
}

/// A method is logged once a process, so it is absent only if no step of the process ran it.
fn ran(knowledge: &Knowledge, insight: &Insight, visit: &Visit) -> BTreeSet<u32> {
    let process = insight.trail.mark(visit.first).process;
    let steps = knowledge.back_from(visit.last).take_while(|step| insight.trail.mark(step.id).process >= process);
    steps.flat_map(Step::method_numbers).collect()
}

pub struct Finding {
    pub status: Status,
    pub reason: String,
    pub evidence: Evidence,
}

/// There is a treated visit, and a visit without each cause.
pub fn compare(
    knowledge: &Knowledge,
    insight: &Insight,
    probe: &Probe,
    treated: &[Visit],
    controls: &[(&Setting, &[Visit])],
) -> Finding {
    let causes: Vec<MseId> = controls.iter().map(|(cause, _)| cause.mse).collect();
    let read = |visit: &Visit| (facts(knowledge, insight, probe, &causes, visit), ran(knowledge, insight, visit));
    let with: Vec<_> = treated.iter().map(read).collect();
    let without: Vec<Vec<_>> = controls.iter().map(|(_, visits)| visits.iter().map(read).collect()).collect();
    let has = |(facts, ran): &(BTreeMap<Fact, StepId>, BTreeSet<u32>), fact: &Fact| match fact {
        Fact::Method(method) => ran.contains(method),
        _ => facts.contains_key(fact),
    };
    let (last_treated, (latest, _)) = (&treated[treated.len() - 1], &with[with.len() - 1]);
    let steady = || latest.iter().filter(|(fact, _)| with.iter().all(|(facts, _)| facts.contains_key(fact)));
    let gained: Vec<_> = steady().filter(|(fact, _)| !without.iter().flatten().any(|it| has(it, fact))).collect();
    // One control shows too little to call something hidden: it may have been there by chance.
    let hidden = without.iter().flatten().take(1).flat_map(|(facts, _)| facts.keys()).find(|fact| {
        let always = |visits: &Vec<_>| visits.len() > 1 && visits.iter().all(|it| has(it, fact));
        matches!(fact, Fact::Shows(_)) && without.iter().all(always) && !with.iter().any(|it| has(it, fact))
    });
    let shown = gained.first().map_or(last_treated.pressed.unwrap_or(last_treated.first), |(_, step)| **step);
    let steps_in = knowledge.span((last_treated.first, shown)).count().saturating_sub(1);
    let beside = |visit: &Visit| match last_treated.pressed {
        Some(pressed) if pressed == shown => visit.last,
        _ => knowledge.span((visit.first, visit.last)).nth(steps_in).map_or(visit.last, |step| step.id),
    };
    let evidence = Evidence {
        treated: shown,
        controls: controls.iter().filter_map(|(_, visits)| visits.last().map(beside)).collect(),
        methods: gained
            .iter()
            .filter_map(|(fact, _)| if let Fact::Method(it) = fact { Some(*it) } else { None })
            .collect(),
    };
    let values = controls.iter().map(|(cause, _)| knowledge.describe_setting(cause)).collect::<Vec<_>>().join(" and ");
    let name = probe
        .widget
        .map_or(knowledge.pages[probe.place.page].title.clone(), |at| format!("\"{}\"", knowledge.label(at)));
    let counts = format!("Visits: {} with it, {} without.", with.len(), without.iter().flatten().count());
    let usable = with.iter().filter(|it| probe.widget.is_none() || has(it, &Fact::Usable)).count();
    let (status, reason) = match (gained.first(), hidden) {
        _ if usable == 0 => (Status::Refuted, format!("{name} was missing or disabled with {values}.")),
        _ if usable < with.len() => (Status::Proposed, format!("{name} came and went with {values}.")),
        (Some((fact, _)), _) => (Status::Confirmed, format!("{} only with {values}.", word(knowledge, &name, fact))),
        (None, Some(fact)) => (Status::Confirmed, format!("{} except with {values}.", word(knowledge, &name, fact))),
        (None, None) => (Status::Refuted, format!("Nothing about {name} needed {values}.")),
    };
    Finding { status, reason: format!("{reason} {counts}"), evidence }
}

fn word(knowledge: &Knowledge, name: &str, fact: &Fact) -> String {
    match fact {
        Fact::Reached => format!("{name} could be reached"),
        Fact::Usable => format!("{name} was there"),
        Fact::Crashes => format!("{name} crashed the app"),
        Fact::Works => format!("{name} worked"),
        Fact::Leads(page) => format!("{name} led to {}", page.map_or("another app", |it| &knowledge.pages[it].title)),
        Fact::Says(message) => format!("{name} answered \"{message}\""),
        Fact::Shows(text) => format!("{text} showed"),
        Fact::Method(_) => format!("{name} ran more code"),
    }
}

/// The last step of the retest that gave the dependency its status, if one did.
pub fn retested_at(knowledge: &Knowledge, dependency: &Dependency) -> Option<StepId> {
    let is_retest =
        |plan: &&Plan| matches!(plan.kind, PlanKind::Retest | PlanKind::Control) && plan.tests == Some(dependency.id);
    let plan = knowledge.plans.iter().filter(is_retest).rfind(|plan| match &dependency.evidence {
        Some(evidence) => knowledge.steps[evidence.treated].plan == Some(plan.id),
        None => dependency.status == Status::Unreachable && plan.has_had_its_turn(),
    })?;
    knowledge.steps.iter().rfind(|step| step.plan == Some(plan.id)).map(|step| step.id)
}

/// Whether a step after `since` showed the effect with a cause undone, or showed its control with every cause set.
pub fn is_contradicted(knowledge: &Knowledge, insight: &Insight, dependency: &Dependency, since: StepId) -> bool {
    let Some((evidence, probe)) = dependency.evidence.as_ref().zip(Probe::of(knowledge, insight, dependency)) else {
        return false;
    };
    let treated = &knowledge.steps[evidence.treated];
    let controls: Vec<StateId> = evidence.controls.iter().map(|step| knowledge.steps[*step].to).collect();
    let is_press = probe.press.is_some() && insight.trail.mark(treated.id).from == Some(probe.place);
    let lacks = |at: WidgetRef, state: StateId| is_lacking(knowledge, insight, at, state);
    let appears = probe.widget.filter(|at| !is_press && controls.iter().all(|state| lacks(*at, *state)));
    let showed = |step: &Step| match appears {
        Some(at) if lacks(at, step.to) => Some(false),
        Some(at) => knowledge.screen(step.to).position(&knowledge.widget(at).key).map(|_| true),
        None if step.method_numbers().any(|method| evidence.methods.contains(&method)) => Some(true),
        None if controls.contains(&treated.to) => None,
        None => (step.to == treated.to).then_some(true).or(controls.contains(&step.to).then_some(false)),
    };
    // Another device has another account, on which the app may well differ.
    knowledge.on_from(since).skip(1).any(|step| {
        let mark = insight.trail.mark(step.id);
        // A page that is come back to may not have been drawn again.
        let is_visit = match is_press {
            true => mark.from == Some(probe.place) && knowledge.move_of(step) == knowledge.move_of(treated),
            false => mark.to == Some(probe.place) && mark.from != mark.to && !mark.returned,
        };
        let held = |mse| if is_press { insight.values.before(mse, step.id) } else { insight.values.at(mse, step.id) };
        let holds = |cause: &Setting| {
            let (mse, value) = (&knowledge.mses[cause.mse], held(cause.mse)?);
            // A third value of a choice is neither the cause nor its control.
            let is_control = evidence.controls.iter().any(|step| insight.values.at(mse.id, *step) == Some(value));
            (mse.value(&cause.value) == Some(value)).then_some(true).or(is_control.then_some(false))
        };
        let expected = || dependency.causes.iter().try_fold(true, |all, cause| Some(holds(cause)? && all));
        is_visit && showed(step).zip(expected()).is_some_and(|(showed, expected)| showed != expected)
    })
}
