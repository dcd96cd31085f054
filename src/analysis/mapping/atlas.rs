//! The graph as a case sees it: every widget that can be used, with its words, and whether a fresh app has it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::lexicon::{Lexicon, Phrase, WordId};
use super::{forms, leads, tokens};
use crate::analysis::cues;
use crate::analysis::trail::Trail;
use crate::model::{Id, Knowledge, PageId, Purpose, StateId, StepId, WidgetRef};
use crate::screen::text::words;
use crate::screen::{Role, Verb, Widget};

pub type TargetId = usize;
/// A page's index.
pub type SpotId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lead {
    Stays,
    Opens(SpotId),
    Closes,
    /// It was never tried, or it leaves the app.
    Unknown,
}

/// A widget, with one way to use it.
#[derive(Clone)]
pub struct Target {
    pub at: WidgetRef,
    pub spot: SpotId,
    pub verb: Verb,
    pub role: Role,
    pub label: Phrase,
    /// Its detail, its row or section, and its id.
    pub asides: [Phrase; 3],
    pub steps: Vec<StepId>,
    pub lead: Lead,
    /// One of a list's like rows, which all open the same page.
    pub item: bool,
    /// It was not there when its page was first seen.
    pub late: bool,
    /// What brought it into view on its page.
    pub revealer: Option<TargetId>,
    /// It showed only after something was typed, as a search result does.
    pub follows_typing: bool,
    /// The row that its page was opened by.
    pub owner: Option<TargetId>,
    /// It worked only with its form filled in.
    pub submits: bool,
    pub asks_permission: bool,
}

#[derive(Default)]
pub struct Spot {
    pub overlay: bool,
    pub title: Phrase,
    pub targets: Vec<TargetId>,
    /// The words of its texts and of its chosen options, as first seen.
    pub texts: Vec<WordId>,
    pub defaults: Vec<WordId>,
    /// It shows one item of a list.
    pub shows_item: bool,
    pub form: forms::Form,
}

pub struct Atlas<'a> {
    pub knowledge: &'a Knowledge,
    pub lexicon: Lexicon,
    pub targets: Vec<Target>,
    pub spots: Vec<Spot>,
    pub home: Option<SpotId>,
    /// For each word, the targets that have it in their label, detail or id.
    pub postings: Vec<Vec<TargetId>>,
    /// For each page, the one that it is a scrolled part of, or else itself.
    wholes: Vec<SpotId>,
    by_key: HashMap<(SpotId, &'a str, Verb), TargetId>,
}

impl<'a> Atlas<'a> {
    pub fn new(knowledge: &'a Knowledge, trail: &Trail) -> Self {
        let labels = knowledge.states.iter().take(200).flat_map(|state| &state.screen.widgets);
        let mut atlas = Self {
            knowledge,
            lexicon: Lexicon::new(tokens::language_of(labels.map(|widget| widget.label.as_str()))),
            targets: Vec::new(),
            spots: knowledge.pages.iter().map(|_| Spot::default()).collect(),
            home: home(knowledge).map(Id::index),
            postings: Vec::new(),
            wholes: wholes(knowledge),
            by_key: HashMap::new(),
        };
        atlas.survey(trail);
        leads::trace(&mut atlas, trail);
        for spot in 0..atlas.spots.len() {
            atlas.spots[spot].form = forms::Form::of(&atlas, spot);
        }
        for (id, target) in atlas.targets.iter().enumerate() {
            for word in target.label.iter().chain(&*target.asides[0]).chain(&*target.asides[2]) {
                atlas.postings.resize_with(atlas.postings.len().max(word.id + 1), Vec::new);
                atlas.postings[word.id].push(id);
            }
        }
        atlas
    }

    pub fn widget(&self, target: TargetId) -> &'a Widget {
        self.knowledge.widget(self.targets[target].at)
    }

    pub fn spot_of(&self, state: StateId) -> Option<SpotId> {
        self.knowledge.page_of(state).map(|page| self.wholes[page.index()])
    }

    pub fn title(&self, spot: SpotId) -> &'a str {
        self.knowledge.found_title(PageId::from_index(spot))
    }

    pub fn find(&self, at: WidgetRef, verb: Verb) -> Option<TargetId> {
        self.by_key.get(&(self.spot_of(at.state)?, self.knowledge.widget(at).key.as_str(), verb)).copied()
    }

    /// The target as it is ordinarily used.
    pub fn target_at(&self, at: WidgetRef) -> Option<TargetId> {
        self.find(at, Verb::Tap).or_else(|| self.find(at, Verb::Input))
    }

    /// Rows of one list, or else one and the same widget.
    pub fn are_alike(&self, a: TargetId, b: TargetId) -> bool {
        let kind = |id: TargetId| (self.targets[id].spot, self.targets[id].verb, self.widget(id).group);
        a == b || (kind(a) == kind(b) && self.widget(a).group.is_some() && self.targets[a].role == Role::Button)
    }

    fn survey(&mut self, trail: &Trail) {
        let knowledge = self.knowledge;
        let mut arrivals: HashMap<StateId, StepId> = HashMap::new();
        // What another explorer typed may be a person's own work, and is not read.
        let mut typed: BTreeMap<&str, StateId> = BTreeMap::new();
        for step in knowledge.steps.iter() {
            if step.from.is_none_or(|from| from < step.to) {
                arrivals.entry(step.to).or_insert(step.id);
            }
            let text = step.action.text.as_deref().filter(|it| it.len() > 3 && step.purpose != Purpose::Imported);
            if let Some((text, from)) = text.zip(step.from) {
                typed.entry(text).or_insert(from);
            }
        }
        let mut places = BTreeSet::new();
        for state in knowledge.states.iter() {
            let Some(spot) = self.spot_of(state.id) else { continue };
            let arrival = arrivals.get(&state.id).map(|step| &knowledge.steps[*step]);
            let mark = arrival.map(|step| trail.mark(step.id));
            let is_new_place = trail.place_of(state.id).is_some_and(|place| places.insert(place));
            let in_place = arrival.filter(|step| step.from.and_then(|from| self.spot_of(from)) == Some(spot));
            let is_first = self.spots[spot].title.is_empty();
            // A recording may lack the scroll that led to a state.
            let is_early = match (arrival, in_place) {
                (None, _) => true,
                (_, Some(step)) => {
                    matches!(step.action.verb, Verb::ScrollDown | Verb::ScrollUp | Verb::Other | Verb::HideKeyboard)
                }
                (Some(step), None) => is_first || is_new_place || step.action.verb == Verb::Wipe,
            };
            if is_first {
                self.describe(spot, state.id);
            }
            let used =
                in_place.filter(|_| !is_early).and_then(|step| Some((knowledge.target_of(step)?, step.action.verb)));
            let has_new_field = state
                .screen
                .with_role(Role::Input)
                .any(|it| !self.by_key.contains_key(&(spot, it.key.as_str(), Verb::Input)));
            let follows_typing = used
                .is_some_and(|(_, verb)| verb == Verb::Input || (mark.is_some_and(|it| it.filled) && !has_new_field));
            let revealer = used
                .filter(|(at, _)| !follows_typing && knowledge.widget(*at).role != Role::Tab)
                .map(|(at, verb)| self.add(at, verb, ""));
            let opener = mark.and_then(|mark| if in_place.is_some() { mark.opener } else { arrival.map(|it| it.id) });
            let owner = opener.and_then(|step| self.find(knowledge.target_of(&knowledge.steps[step])?, Verb::Tap));
            let mut section = "";
            for (index, widget) in state.screen.widgets.iter().enumerate() {
                if widget.role == Role::Text && !widget.in_bar && !state.screen.overlay && widget.in_list {
                    section = &widget.label;
                }
                let at = WidgetRef { state: state.id, widget: index };
                let made_by_us = || typed.get(widget.label.as_str()).is_some_and(|since| *since < state.id);
                if !widget.role.is_interactive() || widget.role == Role::List || self.target_at(at).is_some() {
                    continue;
                }
                if widget.role != Role::Input && made_by_us() {
                    continue;
                }
                let id = self.add(at, if widget.role == Role::Input { Verb::Input } else { Verb::Tap }, section);
                let target = &mut self.targets[id];
                (target.late, target.revealer, target.owner) = (!is_early && revealer.is_none(), revealer, owner);
                target.follows_typing = follows_typing;
            }
        }
    }

    fn describe(&mut self, spot: SpotId, state: StateId) {
        let (screen, title) = (self.knowledge.screen(state), self.title(spot));
        let mut ids = |widgets: &mut dyn Iterator<Item = &Widget>| -> Vec<WordId> {
            widgets.flat_map(|it| self.lexicon.add(&it.label).iter().map(|word| word.id).collect::<Vec<_>>()).collect()
        };
        let texts = ids(&mut screen.with_role(Role::Text).take(12));
        let defaults = ids(&mut screen.with_role(Role::Radio).filter(|option| option.on));
        // A menu's title ends with its host's, which says nothing about the menu.
        let title = self
            .lexicon
            .add(title.split(" (").next().filter(|it| it.contains(char::is_alphanumeric)).unwrap_or("untitled"));
        self.spots[spot] = Spot { overlay: screen.overlay, title, texts, defaults, ..Spot::default() };
    }

    /// The target for this use of a widget, which is made if it is new.
    pub(super) fn add(&mut self, at: WidgetRef, verb: Verb, section: &str) -> TargetId {
        if let Some(known) = self.find(at, verb) {
            return known;
        }
        let (widget, spot) = (self.knowledge.widget(at), self.spot_of(at.state).unwrap_or_default());
        let context = if widget.context.is_empty() { section } else { &widget.context };
        let is_question = self.spots[spot].overlay && (cues::is_confirm(widget) || cues::is_way_back(widget));
        let texts = [widget.detail.as_str(), if is_question { "" } else { context }, &words(&widget.id).join(" ")];
        self.targets.push(Target {
            at,
            spot,
            verb,
            role: widget.role,
            label: self.lexicon.add(&widget.label),
            asides: texts.map(|text| self.lexicon.add(text)),
            steps: Vec::new(),
            lead: Lead::Unknown,
            item: false,
            late: false,
            revealer: None,
            follows_typing: false,
            owner: None,
            submits: false,
            asks_permission: false,
        });
        let id = self.targets.len() - 1;
        self.spots[spot].targets.push(id);
        self.by_key.insert((spot, &widget.key, verb), id);
        id
    }
}

/// Where a fresh app starts, behind any login: after its data was cleared, or else the first time.
fn home(knowledge: &Knowledge) -> Option<PageId> {
    let start = |verb: Verb| {
        let starts = knowledge.steps.iter().filter(|step| step.action.verb == verb);
        starts
            .filter_map(|step| knowledge.page_of(knowledge.after_login(step)))
            .find(|page| !knowledge.pages[*page].overlay)
    };
    start(Verb::Wipe).or_else(|| start(Verb::Restart)).or_else(|| knowledge.home())
}

/// A recording with no scrolls has each part of a long dialog as a page that nothing leads to. Shared rows join them.
fn wholes(knowledge: &Knowledge) -> Vec<SpotId> {
    let mut wholes: Vec<SpotId> = (0..knowledge.pages.len()).collect();
    let dialogs = knowledge.live_pages().filter(|page| page.overlay);
    let (mut parts, mut joined): (Vec<_>, Vec<_>) =
        dialogs.partition(|page| knowledge.graph[page.id].arrivals.is_empty());
    let mut next = 0;
    while let Some(whole) = joined.get(next).copied().filter(|_| !parts.is_empty()) {
        let rows = &knowledge.graph[whole.id].candidates;
        let is_shared = |key: &&String| rows.get(*key).is_some_and(|row| knowledge.widget(row.first).in_list);
        parts.retain(|part| {
            let joins = knowledge.graph[part.id].candidates.keys().any(|key| is_shared(&key));
            if joins {
                wholes[part.id.index()] = wholes[whole.id.index()];
                joined.push(part);
            }
            !joins
        });
        next += 1;
    }
    wholes
}
