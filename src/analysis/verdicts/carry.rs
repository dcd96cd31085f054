//! Brings a file's decisions into a session, as the things that they name are found.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::mses_of;
use crate::analysis::ledger::claims::{dependency_key, find_dependency};
use crate::analysis::matching::Matcher;
use crate::analysis::matching::phrase::{EXACT, Phrase, RENUMBERED, likest};
use crate::analysis::vetting::introduce;
use crate::model::*;
use crate::screen::{Role, Widget};

/// How the description of a carried decision ends.
pub const FROM_FILE: &str = "from the verdicts file";

#[derive(Default)]
pub struct Carrier {
    verdicts: Verdicts,
    /// What the session had when the two were last in line.
    seen: [usize; 7],
    /// What has been carried in this run. A near match is taken back when the true one turns up.
    given: BTreeSet<Topic>,
    introduced: BTreeSet<DependencyId>,
    /// For each ban that has no sure MSE yet, the widgets that it may mean.
    forbidden: BTreeMap<usize, HashSet<(PageId, String)>>,
    /// The states that have been searched for those.
    searched: usize,
}

impl Carrier {
    pub fn new(verdicts: Verdicts) -> Self {
        Self { verdicts, ..Self::default() }
    }

    /// Most buttons and fields become MSEs only by being used, which is too late for a ban.
    pub fn forbids(&self, page: PageId, key: &str) -> bool {
        self.forbidden.values().any(|widgets| widgets.contains(&(page, key.to_owned())))
    }

    /// Some records to append. Ask again until there are none.
    pub fn next(&mut self, knowledge: &Knowledge) -> Vec<Record> {
        if self.verdicts == Verdicts::default() {
            return Vec::new();
        }
        let found = [
            knowledge.vetted.regroupings as usize,
            knowledge.states.len(),
            knowledge.pages.len(),
            knowledge.mses.len(),
            knowledge.mses.iter().map(|mse| mse.values.len()).sum(),
            knowledge.dependencies.len(),
            knowledge.crashes.len(),
        ];
        if found == self.seen {
            return Vec::new();
        }
        let matcher = Matcher::new(knowledge);
        if let Some(records) = self.merge(&matcher).or_else(|| self.introduction(&matcher)) {
            return records;
        }
        if found[0] != self.seen[0] {
            (self.forbidden, self.searched) = Default::default();
        }
        self.forbid(&matcher);
        self.seen = found;
        self.changes(&matcher).into_iter().map(|change| carried(knowledge, change)).collect()
    }

    /// A merge is not taken back, so it needs both names to fit well.
    fn merge(&self, matcher: &Matcher) -> Option<Vec<Record>> {
        let knowledge = matcher.knowledge;
        let sure = |name: &PageName| matcher.page(name).filter(|(_, score)| *score >= RENUMBERED).map(|it| it.0);
        self.verdicts.pages.iter().find_map(|ruling| {
            let (page, into) = (sure(&ruling.page)?, knowledge.successor(sure(ruling.merge_into.as_ref()?)?)?);
            let states = knowledge.graph[page].states.clone();
            let is_due = page != into && !states.is_empty() && !knowledge.vetted.own.contains(&Topic::Grouping(page));
            is_due.then(|| vec![carried(knowledge, Change::Regroup { states, page: into })])
        })
    }

    /// A judged dependency is made as soon as it can be, so that no events go into guessing or proving it first.
    fn introduction(&mut self, matcher: &Matcher) -> Option<Vec<Record>> {
        let knowledge = matcher.knowledge;
        let mut judged = self.verdicts.dependencies.iter().filter(|ruling| ruling.verdict.is_some());
        let (causes, effect) = judged.find_map(|ruling| {
            let causes: Vec<Setting> = ruling.causes.iter().map(|it| setting(matcher, it)).collect::<Option<_>>()?;
            let effect = effect(matcher, ruling)?;
            let key = dependency_key(knowledge, &causes, knowledge.page_at(effect.state));
            let are_distinct = BTreeSet::from_iter(causes.iter().map(|cause| cause.mse)).len() == causes.len();
            let is_new = || matcher.dependencies(&ruling.causes, &ruling.page).is_empty();
            (are_distinct && find_dependency(knowledge, &key).is_none() && is_new()).then_some((causes, effect))
        })?;
        self.introduced.insert(knowledge.dependencies.next_id());
        Some(introduce(knowledge, causes, effect, "Named in the verdicts file.").into())
    }

    /// What differs between the file and the session, except where the session has decided for itself.
    fn changes(&mut self, matcher: &Matcher) -> Vec<Change> {
        let (knowledge, verdicts) = (matcher.knowledge, &self.verdicts);
        let mut wanted: BTreeMap<Topic, (Change, f64)> = BTreeMap::new();
        let mut offer = |change: Change, score: f64| {
            if wanted.get(&change.topic()).is_none_or(|(_, best)| score > *best) {
                wanted.insert(change.topic(), (change, score));
            }
        };
        for ruling in verdicts.pages.iter().filter(|ruling| !ruling.rename.is_empty()) {
            if let Some((page, score)) = matcher.page(&ruling.page) {
                offer(Change::Title { page, title: ruling.rename.clone() }, score);
            }
        }
        for ruling in &verdicts.mses {
            let steering = Steering { standing: ruling.standing, scope: ruling.scope };
            mses_of(matcher, ruling).into_iter().for_each(|(id, score)| offer(Change::Mse { id, steering }, score));
        }
        for ruling in &verdicts.dependencies {
            for (id, score) in matcher.dependencies(&ruling.causes, &ruling.page) {
                let vetting = Vetting { verdict: ruling.verdict, comment: ruling.comment.clone(), withdrawn: false };
                offer(Change::Dependency { id, vetting }, score);
            }
        }
        for ruling in &verdicts.crashes {
            if let Some((id, score)) = matcher.crash(&ruling.exception, &ruling.stack) {
                offer(
                    Change::Crash { id, triage: Triage { known: ruling.known, comment: ruling.comment.clone() } },
                    score,
                );
            }
        }
        let given = std::mem::replace(&mut self.given, wanted.keys().copied().collect());
        let taken_back = given.difference(&self.given).filter_map(|topic| self.undecided(knowledge, *topic));
        let mut changes: Vec<Change> = taken_back.chain(wanted.into_values().map(|(change, _)| change)).collect();
        changes.retain(|change| !knowledge.vetted.own.contains(&change.topic()) && !holds(knowledge, change));
        changes
    }

    fn undecided(&self, knowledge: &Knowledge, topic: Topic) -> Option<Change> {
        Some(match topic {
            Topic::Dependency(id) => Change::Dependency {
                id,
                vetting: Vetting { withdrawn: self.introduced.contains(&id), ..Vetting::default() },
            },
            Topic::Mse(id) => Change::Mse { id, steering: Steering::default() },
            Topic::Crash(id) => Change::Crash { id, triage: Triage::default() },
            Topic::Title(page) => Change::Title { page, title: knowledge.found_title(page).to_owned() },
            Topic::Grouping(_) | Topic::Case(_) => return None,
        })
    }

    /// A ban errs on the safe side: until it is sure of its MSE, it covers every widget that it may mean.
    fn forbid(&mut self, matcher: &Matcher) {
        let knowledge = matcher.knowledge;
        for (index, ruling) in self.verdicts.mses.iter().enumerate() {
            let is_sure = || mses_of(matcher, ruling).iter().any(|(_, score)| *score >= EXACT);
            if ruling.standing != Some(Standing::Banned) || is_sure() {
                self.forbidden.remove(&index);
                continue;
            }
            let section = Some(&ruling.section).filter(|section| !section.is_empty()).map(|it| Phrase::new(it));
            let fits = |widget: &Widget| {
                let in_section = || section.as_ref().is_none_or(|it| it.likeness(&Phrase::new(&widget.context)) > 0.0);
                sets(ruling.kind, widget.role) && in_section()
            };
            let searched = if self.forbidden.contains_key(&index) { self.searched } else { 0 };
            let forbidden = self.forbidden.entry(index).or_default();
            for state in knowledge.states.iter().skip(searched) {
                let Some(page) = state.page.filter(|_| matcher.may_be_on(&ruling.page, state.id)) else { continue };
                let widgets =
                    ruling.buttons.iter().chain([&ruling.label]).flat_map(|it| matcher.widgets(state.id, it, fits));
                forbidden.extend(widgets.map(|(at, _)| (page, knowledge.widget(at).key.clone())));
            }
        }
        self.searched = knowledge.states.len();
    }
}

/// Whether a widget with the MSE's label sets it. A choice has its label on the row that only opens it.
fn sets(kind: Option<MseKind>, role: Role) -> bool {
    match kind {
        None => matches!(role, Role::Button | Role::Switch | Role::Input | Role::Slider),
        Some(MseKind::Switch) => role == Role::Switch,
        Some(MseKind::Input) => role == Role::Input,
        Some(MseKind::Button | MseKind::Form | MseKind::Expandable) => role == Role::Button,
        Some(MseKind::Slider) => role == Role::Slider,
        Some(MseKind::Radio | MseKind::Dropdown | MseKind::Picker | MseKind::Pager | MseKind::Container) => false,
    }
}

fn setting(matcher: &Matcher, cause: &CauseName) -> Option<Setting> {
    let (mse, _) = *matcher.mses(&cause.page, &cause.label, None, None).first()?;
    let (wanted, values) = (Phrase::new(&cause.value), &matcher.knowledge.mses[mse].values);
    // 720p is not 1080p.
    let scored = values.iter().map(|it| (it, wanted.likeness(&Phrase::new(&it.name)))).filter(|it| it.1 > RENUMBERED);
    Some(Setting { mse, value: likest(scored, 0.0)?.0.name.clone() })
}

/// On the widget if that has been seen, and else on its page.
fn effect(matcher: &Matcher, ruling: &DependencyRuling) -> Option<Effect> {
    let knowledge = matcher.knowledge;
    let states = &knowledge.graph[knowledge.successor(matcher.page(&ruling.page)?.0)?].states;
    let showing = states.iter().rev().filter(|_| !ruling.widget.is_empty());
    let widget =
        showing.flat_map(|it| matcher.widgets(*it, &ruling.widget, |_| true)).max_by(|a, b| a.1.total_cmp(&b.1));
    let state = widget.map_or(*states.first()?, |(at, _)| at.state);
    Some(Effect { state, widget: widget.map(|(at, _)| at.widget), via: None })
}

fn holds(knowledge: &Knowledge, change: &Change) -> bool {
    match change {
        Change::Dependency { id, vetting } => knowledge.vetting(*id) == *vetting,
        Change::Mse { id, steering } => knowledge.steering(*id) == *steering,
        Change::Crash { id, triage } => knowledge.triage(*id) == *triage,
        Change::Title { page, title } => knowledge.pages[*page].title == *title,
        Change::Regroup { .. } | Change::Mapping { .. } => false,
    }
}

fn carried(knowledge: &Knowledge, change: Change) -> Record {
    let what = match &change {
        Change::Dependency { id, vetting } => {
            let verdict = vetting.verdict.map_or("left open", Verdict::name);
            format!("{id} {verdict}: {}", knowledge.describe_dependency(&knowledge.dependencies[*id]))
        }
        Change::Mse { id, steering } => {
            let decided = steering.standing.map(Standing::name).or(steering.scope.map(Scope::name));
            format!("{} {}", knowledge.mses[*id].label, decided.unwrap_or("left to the engine"))
        }
        Change::Crash { id, triage } => format!("{id} {}", if triage.known { "known" } else { "new" }),
        Change::Mapping { case, .. } => format!("{case} mapped"),
        Change::Title { page, title } => format!("{} renamed to {title}", knowledge.pages[*page].title),
        Change::Regroup { states, page } => {
            let from = states.first().map_or("", |state| knowledge.place_name(*state));
            format!("{from} merged into {}", knowledge.pages[*page].title)
        }
    };
    Record::Edit(Edit { kind: EditKind::Carried, what: format!("{what}, {FROM_FILE}"), changes: vec![change] })
}
