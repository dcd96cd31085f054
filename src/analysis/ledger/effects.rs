//! What has been there on some visits and not on others.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::is_variable;
use crate::analysis::identity::{is_noise, steady_text};
use crate::analysis::sight::{Presence, presence};
use crate::analysis::trail::Place;
use crate::analysis::{Insight, cues};
use crate::model::{Knowledge, Move, MseId, MseKind, PageId, StateId, Step, StepId, WidgetRef};
use crate::screen::{Role, Verb, Widget};

/// A place is judged by this many of its latest visits, and this many things on it.
const MAX_VISITS: usize = 400;
const MAX_SIGNS: usize = 400;

/// A place to look at, or a button to press there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub place: Place,
    pub action: Option<Move>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// A widget, by key, is there and enabled.
    Widget(String),
    /// The press leads to this page, or out of the app.
    Leads(Option<PageId>),
    Crashes,
    /// A widget, by key, has this text.
    Text(String, String),
    /// The press brings this message.
    Says(String),
    Method(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sample {
    pub step: StepId,
    pub present: bool,
    /// The step that began the visit.
    pub visit: StepId,
    /// Come back to and found as it was left, so it may not have been drawn again.
    pub maybe_stale: bool,
}

/// Signs at one site that come and go together.
#[derive(Clone, Debug)]
pub struct Effect {
    pub site: Site,
    /// Each with the widget that shows it, or that was pressed.
    pub signs: Vec<(Sign, WidgetRef)>,
    pub samples: Vec<Sample>,
}

impl Effect {
    /// The step after which the values held that a sample saw.
    pub fn moment(&self, sample: &Sample) -> StepId {
        StepId(sample.step.0 - u32::from(self.site.action.is_some()))
    }
}

type Found = BTreeMap<(Site, Vec<Sample>), Vec<(Sign, WidgetRef)>>;

pub fn collect(knowledge: &Knowledge, insight: &Insight) -> Vec<Effect> {
    let mut visits: BTreeMap<Place, Vec<Sample>> = BTreeMap::new();
    let mut presses: BTreeMap<Site, Vec<&Step>> = BTreeMap::new();
    // For each method, the steps that logged it. It is logged once a process.
    let mut logged: HashMap<u32, Vec<StepId>> = HashMap::new();
    for step in knowledge.steps.iter() {
        let mark = insight.trail.mark(step.id);
        step.method_numbers().for_each(|method| logged.entry(method).or_default().push(step.id));
        if let Some(place) = mark.to.filter(|_| !knowledge.screen(step.to).busy) {
            let earlier = visits.entry(place).or_default();
            let last = earlier.last().copied();
            let visit = last.filter(|_| mark.from == mark.to || mark.returned).map_or(step.id, |last| last.visit);
            let unchanged = last
                .is_some_and(|last| knowledge.steps[last.step].to == step.to && (mark.returned || last.maybe_stale));
            earlier.push(Sample { step: step.id, present: false, visit, maybe_stale: unchanged && visit != step.id });
        }
        if let Some(((place, (_, action)), at)) = mark.from.zip(knowledge.move_of(step)).zip(knowledge.target_of(step))
        {
            let (screen, widget) = (knowledge.screen(at.state), knowledge.widget(at));
            let presses_button = matches!(action.verb, Verb::Tap | Verb::LongPress) && widget.role != Role::Radio;
            let form_unready =
                screen.with_role(Role::Input).next().is_some() && !mark.filled && cues::is_confirm(widget);
            let field_error = cues::refusal(knowledge.screen(step.to)).is_some_and(|message| !message.fleeting);
            if presses_button && !cues::is_way_back(widget) && !widget.disabled && !form_unready && !field_error {
                presses.entry(Site { place, action: Some(action) }).or_default().push(step);
            }
        }
    }
    let mut found = Found::new();
    for (place, visits) in visits {
        shown(knowledge, insight, place, &visits[visits.len().saturating_sub(MAX_VISITS)..], &mut found);
    }
    for (site, steps) in presses {
        outcomes(knowledge, insight, &site, &steps[steps.len().saturating_sub(MAX_VISITS)..], &logged, &mut found);
    }
    found.into_iter().map(|((site, samples), signs)| Effect { site, signs, samples }).collect()
}

fn keep(found: &mut Found, site: &Site, sign: Sign, witness: WidgetRef, samples: Vec<Sample>) {
    if samples.iter().any(|sample| sample.present) && samples.iter().any(|sample| !sample.present) {
        found.entry((site.clone(), samples)).or_default().push((sign, witness));
    }
}

/// The values on the page that last no longer than the visit: what is typed, unfolded or filtered.
fn passing_values(knowledge: &Knowledge, insight: &Insight, page: PageId, after: StepId) -> Vec<Option<usize>> {
    let is_passing =
        |id: &&MseId| knowledge.mses[**id].kind != MseKind::Container && !is_variable(insight, &knowledge.mses[**id]);
    insight.controls.on_page(page).iter().filter(is_passing).map(|id| insight.values.at(*id, after)).collect()
}

fn shown(knowledge: &Knowledge, insight: &Insight, place: Place, visits: &[Sample], found: &mut Found) {
    let state_of = |sample: &Sample| knowledge.steps[sample.step].to;
    let states: BTreeSet<StateId> = visits.iter().map(state_of).collect();
    if states.len() < 2 {
        return;
    }
    let mut signs: BTreeMap<Sign, WidgetRef> = BTreeMap::new();
    for state in &states {
        let location = &knowledge.states[*state].location;
        for (index, widget) in knowledge
            .screen(*state)
            .widgets
            .iter()
            .enumerate()
            .take_while(|_| signs.len() < MAX_SIGNS)
            .collect::<Vec<_>>()
        {
            let cut_off = widget.in_list && widget.label_node.is_none() && widget.id.is_empty();
            if widget.fleeting
                || cut_off
                || matches!(widget.role, Role::Message | Role::List)
                || is_noise(&knowledge.noise, location, widget)
            {
                continue;
            }
            let witness = WidgetRef { state: *state, widget: index };
            if !widget.disabled {
                signs.entry(Sign::Widget(widget.key.clone())).or_insert(witness);
            }
            if widget.role != Role::Input && is_whole(knowledge, witness) {
                signs.entry(Sign::Text(widget.key.clone(), steady_text(widget))).or_insert(witness);
            }
        }
    }
    let passing: Vec<_> =
        visits.iter().map(|visit| passing_values(knowledge, insight, place.page, visit.step)).collect();
    let site = Site { place, action: None };
    for (sign, witness) in signs {
        let judge = |state: StateId| match (presence(knowledge, &insight.trail, witness, state), &sign) {
            (Presence::At(widget), Sign::Text(_, text)) => {
                let at = WidgetRef { state, widget };
                is_whole(knowledge, at).then(|| steady_text(knowledge.widget(at)) == *text)
            }
            (Presence::At(index), _) => Some(!knowledge.screen(state).widgets[index].disabled),
            // A text is compared only where its widget is; the widget's own sign covers the rest.
            (Presence::Absent, Sign::Widget(_)) => Some(false),
            _ => None,
        };
        let verdicts: HashMap<StateId, bool> =
            states.iter().filter_map(|state| Some((*state, judge(*state)?))).collect();
        if verdicts.values().all(|present| *present) {
            continue;
        }
        let verdict = |visit: &Sample| verdicts.get(&state_of(visit)).copied();
        let showing: BTreeSet<_> =
            visits.iter().zip(&passing).filter(|(visit, _)| verdict(visit) == Some(true)).map(|it| it.1).collect();
        let samples = visits.iter().zip(&passing).filter_map(|(visit, passing)| {
            let present = verdict(visit)?;
            (present || showing.contains(passing)).then_some(Sample { present, ..*visit })
        });
        keep(found, &site, sign, witness, samples.collect());
    }
}

/// A row at the edge of a scrolling list may have lost some of its text.
fn is_whole(knowledge: &Knowledge, at: WidgetRef) -> bool {
    let (screen, widget) = (knowledge.screen(at.state), knowledge.widget(at));
    let at_edge = |list: &Widget| widget.bounds.top <= list.bounds.top || widget.bounds.bottom >= list.bounds.bottom;
    let as_tall_as_others = || {
        screen
            .widgets
            .iter()
            .filter(|other| other.group == widget.group && other.role == widget.role)
            .all(|other| other.bounds.height() <= widget.bounds.height())
    };
    !widget.in_list || screen.main_list().is_none_or(|list| !at_edge(&screen.widgets[list]) || as_tall_as_others())
}

fn outcomes(
    knowledge: &Knowledge,
    insight: &Insight,
    site: &Site,
    steps: &[&Step],
    logged: &HashMap<u32, Vec<StepId>>,
    found: &mut Found,
) {
    let Some(witness) = steps.first().and_then(|step| knowledge.target_of(step)).filter(|_| steps.len() >= 2) else {
        return;
    };
    let says = |step: &Step| -> Vec<String> {
        knowledge.screen(step.to).with_role(Role::Message).map(|message| message.key.clone()).collect()
    };
    let is_switch = knowledge.widget(witness).role == Role::Switch;
    let mut signs: BTreeSet<Sign> = BTreeSet::new();
    for step in steps {
        signs.extend(says(step).into_iter().map(Sign::Says));
        signs.insert(if step.crash.is_some() { Sign::Crashes } else { Sign::Leads(knowledge.page_of(step.to)) });
        // What a switch runs follows its own value.
        signs.extend(step.method_numbers().filter(|_| !is_switch).map(Sign::Method));
    }
    for sign in signs.into_iter().take(MAX_SIGNS) {
        let judge = |step: &Step| match &sign {
            Sign::Crashes => Some(step.crash.is_some()),
            Sign::Says(key) => Some(says(step).contains(key)),
            Sign::Leads(page) if step.crash.is_none() => Some(knowledge.page_of(step.to) == *page),
            Sign::Method(method) if step.method_numbers().any(|ran| ran == *method) => Some(true),
            Sign::Method(method) if step.events > 0 => {
                let times = logged.get(method).map_or(&[][..], Vec::as_slice);
                let last = times[..times.partition_point(|time| *time < step.id)].last();
                let process = |step: StepId| insight.trail.mark(step).process;
                last.is_none_or(|last| process(*last) != process(step.id)).then_some(false)
            }
            _ => None,
        };
        let sample =
            |step: &&Step| Some(Sample { step: step.id, present: judge(step)?, visit: step.id, maybe_stale: false });
        let samples = steps.iter().filter_map(sample).collect();
        keep(found, site, sign, witness, samples);
    }
}
