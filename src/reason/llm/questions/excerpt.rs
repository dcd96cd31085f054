//! The part of the graph that a case is mapped on, and how a model is told of it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value, json};

use super::{describe, is_secret};
use crate::analysis::mapping::Piece;
use crate::analysis::vocabulary::language;
use crate::model::{Annotation, Id, PageId, Step, StepId, WidgetRef};
use crate::reason::explored::Explored;
use crate::reason::llm::batch::SHOWS;
use crate::screen::Role;
use crate::screen::text::words;

const MAX_WIDGETS: usize = 80;
const TEXTS: usize = 4;

/// What a model has said of pages and of the edges that steps took.
#[derive(Default)]
pub struct Notes {
    pub pages: BTreeMap<PageId, Annotation>,
    pub edges: BTreeMap<StepId, Annotation>,
}

impl Notes {
    pub fn function_of(&self, page: PageId) -> Option<String> {
        self.pages.get(&page).map(|it| it.function().to_owned())
    }
}

/// Finds the pages that share rare words with a case.
pub struct Finder<'a> {
    explored: Explored<'a>,
    all: Vec<PageId>,
    /// The most pages in one prompt.
    most: usize,
    pages_with: HashMap<String, BTreeSet<PageId>>,
}

impl<'a> Finder<'a> {
    pub fn new(explored: Explored<'a>, most: usize) -> Self {
        let knowledge = explored.knowledge;
        let (all, mut pages_with) = (Vec::from_iter(explored.pages()), HashMap::<_, BTreeSet<_>>::new());
        for page in all.iter().filter(|_| all.len() > most) {
            let first = explored.states(*page).iter().take(1).flat_map(|state| &knowledge.screen(*state).widgets);
            let widgets = explored.widgets(*page).into_iter().map(|at| knowledge.widget(at)).chain(first);
            for text in widgets.flat_map(|it| [&it.label, &it.id]).chain([&knowledge.pages[*page].title]) {
                keys(text).for_each(|key| _ = pages_with.entry(key).or_default().insert(*page));
            }
        }
        Self { explored, all, most, pages_with }
    }

    pub fn gives_all(&self) -> bool {
        self.all.len() <= self.most
    }

    /// All of a small app. Of a large one, the best pages for each clause in turn, each with its dialogs and menus.
    pub fn pages(&self, pieces: &[Piece], start: Option<PageId>) -> BTreeSet<PageId> {
        if self.gives_all() {
            return self.all.iter().copied().collect();
        }
        let room = (2 * pieces.len() + 1).max(self.most / 3).max(8).min(self.most);
        let rankings: Vec<Vec<PageId>> = pieces.iter().map(|piece| self.rank(&piece.text)).collect();
        let in_turn =
            (0..room).flat_map(|place| rankings.iter().filter_map(move |ranking| ranking.get(place).copied()));
        let with_overlays = in_turn.flat_map(|page| [page].into_iter().chain(self.overlays(page, &rankings)));
        let mut pages = BTreeSet::new();
        for page in start.into_iter().chain(self.all.first().copied()).chain(with_overlays) {
            if pages.len() < room && self.all.binary_search(&page).is_ok() {
                pages.insert(page);
            }
        }
        pages
    }

    fn rank(&self, text: &str) -> Vec<PageId> {
        let mut scores: BTreeMap<PageId, u64> = BTreeMap::new();
        for key in keys(text).collect::<BTreeSet<_>>() {
            let synonyms = language::synonyms(&key).iter().map(|synonym| (synonym, 50.0));
            for (word, weight) in [(&key, 100.0)].into_iter().chain(synonyms) {
                let Some(pages) = self.pages_with.get(word) else { continue };
                let rarity = (self.all.len() as f64 / pages.len() as f64).ln();
                pages.iter().for_each(|page| *scores.entry(*page).or_default() += (weight * rarity) as u64);
            }
        }
        let mut ranked: Vec<PageId> = scores.keys().copied().collect();
        ranked.sort_by_key(|page| Reverse(scores[page]));
        ranked.truncate(self.most);
        ranked
    }

    /// The two that the case's words favour, of those that a page opens.
    fn overlays(&self, page: PageId, rankings: &[Vec<PageId>]) -> Vec<PageId> {
        let knowledge = self.explored.knowledge;
        let opened = self.explored.interactions(page).filter_map(|step| knowledge.page_of(step.to));
        let opened: BTreeSet<PageId> = opened.filter(|to| *to != page && knowledge.pages[*to].overlay).collect();
        let mut opened = Vec::from_iter(opened);
        let place = |to: &PageId| rankings.iter().filter_map(|ranking| ranking.iter().position(|it| it == to)).min();
        opened.sort_by_key(|to| place(to).unwrap_or(usize::MAX));
        opened.truncate(2);
        opened
    }
}

fn keys(text: &str) -> impl Iterator<Item = String> {
    words(text).into_iter().map(|word| language::key(&word))
}

pub fn page_id(page: PageId) -> String {
    format!("page-{}", page.0)
}

/// The page and the widget that an id names, if the graph has them.
pub fn find(explored: Explored, id: &str) -> Option<(PageId, Option<WidgetRef>)> {
    let page = |number: &str| {
        let index =
            number.parse::<usize>().ok()?.checked_sub(1).filter(|index| *index < explored.knowledge.pages.len());
        index.map(PageId::from_index)
    };
    if let Some(number) = id.strip_prefix("page-") {
        return Some((page(number)?, None));
    }
    let (number, place) = id.strip_prefix('w')?.split_once('.')?;
    let page = page(number)?;
    Some((page, Some(*explored.widgets(page).get(place.parse::<usize>().ok()?.checked_sub(1)?)?)))
}

/// A page with its widgets, tried or not. Empty fields are left out, since there are many.
pub fn page(explored: Explored, id: PageId, notes: &Notes) -> Value {
    let knowledge = explored.knowledge;
    let edges: Vec<&Step> = explored.interactions(id).collect();
    let widget = |(place, at): (usize, WidgetRef)| {
        let widget = knowledge.widget(at);
        let uses =
            |step: &&&Step| knowledge.target_of(step).is_some_and(|used| knowledge.widget(used).key == widget.key);
        let edge = edges.iter().find(uses);
        let opens =
            edge.filter(|step| knowledge.page_of(step.to) != Some(id)).map(|step| knowledge.place_name(step.to));
        let is_secret = is_secret(knowledge, at);
        let label = if is_secret { String::new() } else { describe::label(knowledge, at) };
        let role = match widget.role {
            _ if is_secret => "password",
            Role::Button if widget.group.is_some() => "row",
            role => role.name(),
        };
        without_blanks(json!({
            "id": format!("w{}.{}", id.0, place + 1),
            "role": role,
            "name": if label.is_empty() { describe::short(&widget.id) } else { String::new() },
            "label": label,
            "section": describe::short(&widget.context),
            "opens": opens.map(describe::short),
            "untried": edge.is_none(),
            "does": edge.and_then(|step| notes.edges.get(&step.id)).map(Annotation::function),
        }))
    };
    let is_offered =
        |(_, at): &(usize, WidgetRef)| knowledge.widget(*at).role != Role::List && !knowledge.widget(*at).up;
    let widgets = explored.widgets(id).into_iter().enumerate().filter(is_offered).take(MAX_WIDGETS);
    let texts = explored.states(id).first().map(|state| describe::texts(knowledge, *state, TEXTS));
    without_blanks(json!({
        "id": page_id(id),
        "title": describe::short(&knowledge.pages[id].title),
        "dialog": knowledge.pages[id].overlay,
        "is_for": notes.function_of(id),
        SHOWS: texts,
        "widgets": widgets.map(widget).collect::<Value>(),
    }))
}

fn without_blanks(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !(value.is_null() || *value == "" || *value == false));
    }
    object
}
