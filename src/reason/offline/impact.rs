//! Ranks the pages that an MSE may change.

use std::collections::{BTreeMap, BTreeSet};

use rust_stemmers::{Algorithm, Stemmer};

use crate::analysis::vocabulary::Sense;
use crate::analysis::{cues, vocabulary};
use crate::model::{Mse, MseId, MseKind, Page, PageId, Status};
use crate::reason::{Impact, OUR_MARK, View};
use crate::screen::text::words;
use crate::screen::{Role, Verb, Widget};

const MAX_IMPACTS: usize = 8;
const STATES_READ: usize = 12;
/// Long words that start alike are one word: "subscribe" and "subscription". It needs no dictionary.
const PREFIX: usize = 6;

/// Words and their stems. A script without spaces is read as pairs of characters.
fn terms(text: &str) -> Vec<(String, String)> {
    let stemmer = Stemmer::create(Algorithm::English);
    let mut terms = Vec::new();
    for word in words(text) {
        let letters: Vec<char> = word.chars().collect();
        if letters[0] >= '\u{2e80}' {
            terms.extend(letters.windows(2).map(|pair| (String::from_iter(pair), String::from_iter(pair))));
        } else if letters.len() >= 3
            && letters[0].is_alphabetic()
            && !["the", "and", "for", "you", "your", "with", "show", "off", "new", "when", "from"]
                .contains(&word.as_str())
        {
            terms.push((stemmer.stem(&word).chars().take(PREFIX).collect(), word));
        }
    }
    terms
}

/// Where a word stands on a page.
#[derive(Clone)]
struct Mention {
    weight: f64,
    phrase: String,
}

pub struct PageIndex {
    mentions: BTreeMap<String, BTreeMap<PageId, Mention>>,
    /// Pages with something empty, disabled or refused, and what that is.
    dead_ends: BTreeMap<PageId, String>,
    /// Settings, forms and dialogs of choices hold causes, and seldom show effects.
    settings: BTreeSet<PageId>,
    /// The other pages with the most buttons of their own.
    busiest: Vec<PageId>,
    related: Vec<BTreeSet<String>>,
    pages: f64,
}

impl PageIndex {
    pub fn of(view: View) -> Self {
        let knowledge = view.knowledge;
        let related = vocabulary::related()
            .iter()
            .map(|group| terms(&group.join(" ")).into_iter().map(|it| it.0).collect())
            .collect();
        let count = |page: PageId, fits: fn(&Widget) -> bool| {
            knowledge.graph[page].candidates.values().filter(|it| fits(knowledge.widget(it.first))).count()
        };
        let is_settings = |page: &&Page| {
            count(page.id, |it| it.role == Role::Switch) >= 2
                || count(page.id, |it| it.role == Role::Input) > 0 && count(page.id, cues::is_confirm) > 0
                || (page.overlay && count(page.id, |it| it.role == Role::Radio) > 0)
                || Sense::Settings.within(&page.title)
        };
        let settings: BTreeSet<PageId> = knowledge.live_pages().filter(is_settings).map(|page| page.id).collect();
        let mut busiest: Vec<PageId> = knowledge
            .live_pages()
            .filter(|page| !page.overlay && !settings.contains(&page.id))
            .map(|page| page.id)
            .collect();
        busiest.sort_by_cached_key(|page| {
            std::cmp::Reverse(count(*page, |it| it.role == Role::Button && it.group.is_none() && !it.in_bar))
        });
        busiest.truncate(MAX_IMPACTS);
        let mut index = Self {
            mentions: BTreeMap::new(),
            dead_ends: BTreeMap::new(),
            settings,
            busiest,
            related,
            pages: knowledge.pages.len() as f64,
        };
        for page in knowledge.live_pages() {
            // A dialog is named for what opened it, and a page of ours for what we typed.
            index.mention(
                page.id,
                &page.title,
                if page.overlay || page.title.starts_with(OUR_MARK) { 0.2 } else { 1.0 },
                "",
            );
            let mut read = BTreeSet::new();
            for screen in knowledge.graph[page.id].states.iter().take(STATES_READ).map(|state| knowledge.screen(*state))
            {
                let (notice, refusal) = (cues::empty_notice(screen), cues::refusal(screen).filter(|it| it.fleeting));
                for widget in
                    screen.widgets.iter().filter(|widget| widget.role != Role::Tab && read.insert(&widget.key))
                {
                    let (weight, verb) = match widget {
                        _ if Some(widget) == notice => (1.5, "says"),
                        _ if Some(widget) == refusal => (2.0, "refuses with"),
                        _ if widget.disabled => (1.5, "has a disabled"),
                        _ if widget.role == Role::Message => continue,
                        // A row that only leads to the page of that name.
                        _ if widget.group.is_some() => (0.3, "lists"),
                        _ => (0.7, "shows"),
                    };
                    if weight > 1.0 {
                        index.dead_ends.entry(page.id).or_insert_with(|| format!("{verb} \"{}\"", widget.label));
                    }
                    index.mention(page.id, &widget.label, weight, verb);
                }
            }
        }
        index
    }

    fn mention(&mut self, page: PageId, text: &str, weight: f64, verb: &str) {
        for (stem, _) in terms(text) {
            let mention = Mention {
                weight,
                phrase: if verb.is_empty() { "has that name".into() } else { format!("{verb} \"{text}\"") },
            };
            let known = self.mentions.entry(stem).or_default().entry(page).or_insert_with(|| mention.clone());
            if known.weight < weight {
                *known = mention;
            }
        }
    }

    pub fn rank(&self, view: View, id: MseId) -> Vec<Impact> {
        let knowledge = view.knowledge;
        let mse = &knowledge.mses[id];
        // For each page, its score, and its strongest sign in words.
        let mut scores: BTreeMap<PageId, (f64, f64, String)> = BTreeMap::new();
        let mut add = |page: PageId, score: f64, reason: &dyn Fn(&str) -> String| {
            let entry = scores.entry(page).or_default();
            entry.0 += score;
            if score > entry.1 {
                (entry.1, entry.2) = (score, reason(&knowledge.pages[page].title));
            }
        };
        // Add and Save say nothing of what is added or saved.
        for (stem, (weight, word)) in
            own_terms(view, mse).into_iter().filter(|(_, (_, word))| !Sense::Confirm.is_all(word))
        {
            let kin =
                self.related.iter().filter(|group| group.contains(&stem)).flatten().filter(|other| **other != stem);
            for (other, closeness, link) in [(&stem, 1.0, ", and so shares the word")]
                .into_iter()
                .chain(kin.map(|other| (other, 0.4, ", which often goes with")))
            {
                let Some(pages) = self.mentions.get(other) else { continue };
                let rarity = (1.0 + self.pages / pages.len() as f64).ln() / (1.0 + self.pages).ln();
                for (page, mention) in pages {
                    add(*page, weight * closeness * rarity * mention.weight, &|title| {
                        format!("{title} {}{link} \"{word}\".", mention.phrase)
                    });
                }
            }
        }
        for page in &self.busiest {
            add(*page, 0.1, &|title| format!("Much can be done on {title}, so a setting may show there."));
        }
        for (page, dead_end) in &self.dead_ends {
            add(*page, 0.15, &|title| format!("{title} {dead_end}, so it waits for something."));
        }
        for dependency in knowledge.dependencies.iter().filter(|it| it.status == Status::Confirmed) {
            add(knowledge.page_at(dependency.effect.state), 0.04, &|title| {
                format!("Other values have changed {title}.")
            });
        }
        for (page, text) in echoes(view, mse) {
            add(page, 2.0, &|title| format!("{title} shows \"{text}\", which was typed here."));
        }
        let own_pages: Vec<PageId> = mse
            .values
            .iter()
            .filter_map(|value| value.setter)
            .chain([mse.at])
            .map(|at| knowledge.page_at(at.state))
            .collect();
        let mut impacts: Vec<Impact> = scores
            .into_iter()
            .filter(|(page, _)| !own_pages.contains(page))
            .map(|(page, (score, _, reason))| {
                (page, if self.settings.contains(&page) { score / 3.0 } else { score }, reason)
            })
            .map(|(page, score, reason)| Impact { page, confidence: score / (1.0 + score), reason })
            .collect();
        impacts.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        impacts.truncate(MAX_IMPACTS);
        impacts
    }
}

/// The stems that describe an MSE, each with its weight and the word that it came from.
fn own_terms(view: View, mse: &Mse) -> BTreeMap<String, (f64, String)> {
    let knowledge = view.knowledge;
    let widget = knowledge.widget(mse.at);
    let title = &knowledge.pages[knowledge.mse_page(mse.id)].title;
    let is_section = (mse.kind.is_choice() || matches!(mse.kind, MseKind::Switch | MseKind::Slider))
        && !Sense::Settings.within(title);
    let is_form = mse.kind == MseKind::Form;
    let mut texts: Vec<(&str, f64)> = vec![
        (
            title.as_str(),
            if is_form {
                1.0
            } else if is_section {
                0.45
            } else {
                0.25
            },
        ),
        (&widget.detail, 0.4),
        (&mse.label, if is_form { 0.3 } else { 1.0 }),
    ];
    texts.extend(
        mse.values
            .iter()
            .filter(|_| matches!(mse.kind, MseKind::Radio | MseKind::Dropdown))
            .map(|value| (value.name.as_str(), 0.5)),
    );
    texts.extend(knowledge.screen(mse.at.state).with_role(Role::Input).filter(|_| is_form).filter_map(|field| {
        let candidate = knowledge.graph[knowledge.mse_page(mse.id)].candidates.get(&field.key)?;
        Some((knowledge.label(candidate.first), 0.6))
    }));
    let answer =
        mse.trigger.last().and_then(|step| knowledge.screen(knowledge.steps[*step].to).with_role(Role::Message).next());
    texts.extend(answer.map(|message| (message.label.as_str(), 0.7)));
    texts.sort_by(|a, b| a.1.total_cmp(&b.1));
    texts
        .into_iter()
        .flat_map(|(text, weight)| terms(text).into_iter().map(move |(stem, word)| (stem, (weight, word))))
        .collect()
}

/// The pages on which a value that was typed on this MSE's page has turned up.
fn echoes(view: View, mse: &Mse) -> BTreeMap<PageId, String> {
    let knowledge = view.knowledge;
    let edges = &knowledge.graph[knowledge.mse_page(mse.id)].edges;
    let typing = edges
        .iter()
        .filter(|(action, _)| action.verb == Verb::Input && matches!(mse.kind, MseKind::Form | MseKind::Input));
    let typed: BTreeSet<&str> =
        typing.flat_map(|(_, steps)| steps).filter_map(|step| knowledge.steps[*step].action.text.as_deref()).collect();
    let mut echoes = BTreeMap::new();
    for text in typed.into_iter().filter(|text| text.len() > 4) {
        let shows = |widget: &Widget| {
            widget.role != Role::Input && (widget.label.contains(text) || widget.detail.contains(text))
        };
        let states = knowledge.states.iter().filter(|state| state.screen.widgets.iter().any(shows));
        echoes.extend(states.filter_map(|state| Some((state.page?, text.to_owned()))));
    }
    echoes
}
