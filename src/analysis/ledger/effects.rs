//! What has been there on some visits and not on others.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::is_variable;
use crate::analysis::identity::{is_noise, steady_text};
use crate::analysis::sight::{Presence, presence};
use crate::analysis::trail::Place;
use crate::analysis::{Insight, cues};
use crate::model::{Knowledge, Lane, Move, MseId, MseKind, PageId, StateId, Step, StepId, WidgetRef};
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
    /// The press is not refused.
    Works,
    /// A widget, by key, has this text.
    Text(String, String),
    /// The press brings this message.
    Says(String),
    Method(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sample {
    pub lane: Lane,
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
    /// By lane, and then in order.
    pub samples: Vec<Sample>,
}

impl Effect {
    /// The step, of any lane, after which the values held that a sample saw.
    pub fn moment(&self, sample: &Sample) -> StepId {
        StepId(sample.step.0 - u32::from(self.site.action.is_some()))
    }
}

/// An effect as it is seen for every item and by every way, and its parts, should they not agree.
pub struct Pool {
    pub whole: Effect,
    pub parts: Vec<Effect>,
}

/// What makes two sites' signs the same thing. A method is itself wherever it runs.
type Identity = (Option<(PageId, Option<Move>)>, Sign);

#[derive(Default)]
struct Found(BTreeMap<Identity, Vec<Effect>>);

impl Found {
    fn keep(&mut self, site: &Site, sign: Sign, witness: WidgetRef, mut samples: Vec<Sample>) {
        samples.sort();
        let page = (!matches!(sign, Sign::Method(_))).then(|| (site.place.page, site.action.clone()));
        if samples.iter().any(|sample| sample.present) {
            self.0.entry((page, sign.clone())).or_default().push(Effect {
                site: site.clone(),
                signs: vec![(sign, witness)],
                samples,
            });
        }
    }

    fn pools(self) -> Vec<Pool> {
        let varies = |effect: &Effect| effect.samples.iter().any(|sample| !sample.present);
        let mut pools: BTreeMap<(Site, Vec<Sample>), Pool> = BTreeMap::new();
        for mut parts in self.0.into_values().filter(|parts| parts.iter().any(varies)) {
            let Some(mut whole) = parts.iter().rev().max_by_key(|part| (varies(part), part.samples.len())).cloned()
            else {
                continue;
            };
            whole.samples = parts.iter().flat_map(|part| part.samples.iter().copied()).collect();
            whole.samples.sort();
            let several = parts.len() > 1;
            parts.retain(|part| several && varies(part));
            match pools.entry((whole.site.clone(), whole.samples.clone())) {
                Entry::Occupied(pool) => pool.into_mut().whole.signs.extend(whole.signs),
                Entry::Vacant(free) => drop(free.insert(Pool { whole, parts })),
            }
        }
        pools.into_values().collect()
    }
}

pub fn collect(knowledge: &Knowledge, insight: &Insight) -> Vec<Pool> {
    let interruptions = interruptions(knowledge, insight);
    let mut visits: BTreeMap<Place, Vec<Sample>> = BTreeMap::new();
    let mut presses: BTreeMap<Site, Vec<&Step>> = BTreeMap::new();
    // For each device and method, the steps that logged it. It is logged once a process.
    let mut logged: HashMap<(Lane, u32), Vec<StepId>> = HashMap::new();
    for step in knowledge.steps.iter() {
        let (mark, lane) = (insight.trail.mark(step.id), knowledge.lane_of(step.id));
        step.method_numbers().for_each(|method| logged.entry((lane, method)).or_default().push(step.id));
        if let Some(place) = mark.to.filter(|_| !knowledge.screen(step.to).busy) {
            let earlier = visits.entry(place).or_default();
            let last = earlier.iter().rfind(|it| it.lane == lane).copied();
            let visit = last.filter(|_| mark.from == mark.to || mark.returned).map_or(step.id, |last| last.visit);
            let unchanged = last
                .is_some_and(|last| knowledge.steps[last.step].to == step.to && (mark.returned || last.maybe_stale));
            earlier.push(Sample {
                lane,
                step: step.id,
                present: false,
                visit,
                maybe_stale: unchanged && visit != step.id,
            });
        }
        if let Some(((place, (_, action)), at)) = mark.from.zip(knowledge.move_of(step)).zip(knowledge.target_of(step))
        {
            let (screen, widget) = (knowledge.screen(at.state), knowledge.widget(at));
            let presses_button = matches!(action.verb, Verb::Tap | Verb::LongPress) && widget.role != Role::Radio;
            let form_unready = screen.has(Role::Input) && !mark.filled && cues::is_confirm(widget);
            let field_error = cues::refusal(knowledge.screen(step.to)).is_some_and(|message| !message.fleeting);
            let interrupted = mark.to.is_some_and(|to| interruptions.contains(&to.page));
            if presses_button
                && !widget.kind.is_of_picker()
                && !interrupted
                && !cues::is_way_back(widget)
                && !widget.disabled
                && !form_unready
                && !field_error
            {
                presses.entry(Site { place, action: Some(action) }).or_default().push(step);
            }
        }
    }
    let mut found = Found::default();
    // A page with one state has nothing that comes and goes.
    for (place, visits) in visits.into_iter().filter(|(place, _)| knowledge.graph[place.page].states.len() > 1) {
        shown(knowledge, insight, place, &visits[visits.len().saturating_sub(MAX_VISITS)..], &mut found);
    }
    for (site, steps) in presses {
        outcomes(knowledge, insight, &site, &steps[steps.len().saturating_sub(MAX_VISITS)..], &logged, &mut found);
    }
    found.pools()
}

/// Dialogs that come between a press and its page, now and then: closing one leads to where the press usually does.
fn interruptions(knowledge: &Knowledge, insight: &Insight) -> BTreeSet<PageId> {
    let interrupted = |step: &Step| {
        let pair = [knowledge.before(step.id)?, step];
        let (first, closing) = (insight.trail.mark(pair[0].id), insight.trail.mark(pair[1].id));
        let dialog = first.to.map(|to| to.page).filter(|page| knowledge.pages[*page].overlay)?;
        let beneath = closing
            .to
            .map(|to| to.page)
            .filter(|page| Some(*page) != first.from.map(|from| from.page) && *page != dialog)?;
        let closes = pair[1].action.verb == Verb::Back
            || knowledge.target_of(pair[1]).is_some_and(|at| cues::is_way_back(knowledge.widget(at)));
        let (page, action) = knowledge.move_of(pair[0]).filter(|_| closes)?;
        let mut usual = knowledge.graph[page].edges.get(&action)?.iter();
        usual.any(|step| knowledge.page_of(knowledge.steps[*step].to) == Some(beneath)).then_some(dialog)
    };
    let after_back = |step: &&Step| step.action.verb == Verb::Back || step.action.verb.is_launch();
    let opened_by_nothing =
        knowledge.steps.iter().filter(after_back).filter(|step| !insight.trail.mark(step.id).returned);
    let unasked =
        opened_by_nothing.filter(|step| step.action.verb != Verb::Resume).filter_map(|step| knowledge.page_of(step.to));
    knowledge
        .steps
        .iter()
        .filter_map(interrupted)
        .chain(unasked.filter(|page| knowledge.pages[*page].overlay))
        .collect()
}

/// The values on the page that last no longer than the visit: what is typed, unfolded or filtered.
fn passing_values(knowledge: &Knowledge, insight: &Insight, page: PageId, after: StepId) -> Vec<Option<usize>> {
    let is_passing = |id: &&MseId| {
        knowledge.mses[**id].kind != MseKind::Container && !is_variable(knowledge, insight, &knowledge.mses[**id])
    };
    insight.controls.on_page(page).iter().filter(is_passing).map(|id| insight.values.at(*id, after)).collect()
}

fn shown(knowledge: &Knowledge, insight: &Insight, place: Place, visits: &[Sample], found: &mut Found) {
    let state_of = |sample: &Sample| knowledge.steps[sample.step].to;
    let states: BTreeSet<StateId> = visits.iter().map(state_of).collect();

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
                || widget.kind.is_of_picker()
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
    let scrolls = || visits.iter().filter(|visit| knowledge.steps[visit.step].action.verb == Verb::ScrollDown);
    let first_scrolls: HashMap<StepId, StepId> = scrolls().rev().map(|visit| (visit.visit, visit.step)).collect();
    let is_fresh = |visit: &Sample| first_scrolls.get(&visit.visit).is_none_or(|scroll| visit.step < *scroll);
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

        let rows = &knowledge.screen(witness.state).widgets;
        let is_first_row =
            rows.iter().position(|row| row.in_list) == Some(witness.widget) && insight.trail.at_top(witness.state);
        let verdict = |visit: &Sample| verdicts.get(&state_of(visit)).copied();
        let showing: BTreeSet<_> =
            visits.iter().zip(&passing).filter(|(visit, _)| verdict(visit) == Some(true)).map(|it| it.1).collect();
        let samples = visits.iter().zip(&passing).filter_map(|(visit, passing)| {
            let present = verdict(visit)?;
            // A page scrolled past its first row can look just like the page without that row.
            let scrolled_past = !present && is_first_row && !is_fresh(visit);
            (!scrolled_past && (present || showing.contains(passing))).then_some(Sample { present, ..*visit })
        });
        found.keep(&site, sign, witness, samples.collect());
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
    logged: &HashMap<(Lane, u32), Vec<StepId>>,
    found: &mut Found,
) {
    let Some(witness) = steps.first().and_then(|step| knowledge.target_of(step)) else {
        return;
    };
    let says = |step: &Step| -> Vec<String> {
        knowledge.screen(step.to).with_role(Role::Message).map(|message| message.key.clone()).collect()
    };
    let is_switch = knowledge.widget(witness).role == Role::Switch;
    let mut signs = BTreeSet::from([Sign::Works]);
    for step in steps {
        // A refusal is the other side of the press's working, and is often due to either of two causes.
        if cues::refusal(knowledge.screen(step.to)).is_none() {
            signs.extend(says(step).into_iter().map(Sign::Says));
            let to = knowledge.page_of(step.to);
            signs.extend(if step.crash.is_some() {
                Some(Sign::Crashes)
            } else {
                (to != Some(site.place.page)).then_some(Sign::Leads(to))
            });
        }
        // What a switch runs follows its own value.
        signs.extend(step.method_numbers().filter(|_| !is_switch).map(Sign::Method));
    }
    for sign in signs.into_iter().take(MAX_SIGNS) {
        let judge = |step: &Step| match &sign {
            Sign::Crashes => Some(step.crash.is_some()),
            Sign::Works if step.crash.is_none() => Some(cues::refusal(knowledge.screen(step.to)).is_none()),
            Sign::Says(key) => Some(says(step).contains(key)),
            Sign::Leads(page) if step.crash.is_none() => Some(knowledge.page_of(step.to) == *page),
            Sign::Method(method) if step.method_numbers().any(|ran| ran == *method) => Some(true),
            Sign::Method(method) if step.events > 0 => {
                let times = logged.get(&(knowledge.lane_of(step.id), *method)).map_or(&[][..], Vec::as_slice);
                let last = times[..times.partition_point(|time| *time < step.id)].last();
                let process = |step: StepId| insight.trail.mark(step).process;
                last.is_none_or(|last| process(*last) != process(step.id)).then_some(false)
            }
            _ => None,
        };
        let sample = |step: &&Step| {
            Some(Sample {
                lane: knowledge.lane_of(step.id),
                step: step.id,
                present: judge(step)?,
                visit: step.id,
                maybe_stale: false,
            })
        };
        let samples = steps.iter().filter_map(sample).collect();
        found.keep(site, sign, witness, samples);
    }
}
