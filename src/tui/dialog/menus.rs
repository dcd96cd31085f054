//! The menus that are made in one go: the palette, search, filters, scopes, and merging and splitting pages.

use super::{Choice, Dialog, Question, item};
use crate::analysis::comparison::is_same_app;
use crate::analysis::vetting::Request;
use crate::model::{CaseVerdict, Knowledge, MseId, PageId, Scope, StateId};
use crate::screen::selector::dice;
use crate::tui::bindings::Action;
use crate::tui::digest::{Sieve, case_verdict};
use crate::tui::home::{self, Recent};
use crate::tui::model::Model;
use crate::tui::nav::{Nav, Pane, View};
use crate::tui::panes::{changes, findings, fragments, inspector, plans};
use crate::tui::picker::Item;
use crate::tui::preferences::Preferences;
use crate::tui::sheets::page::difference;
use crate::tui::subject::Subject;
use crate::tui::text::{Line, count, line};
use crate::tui::theme::Tone;
use crate::tui::timeline::Landmark;

/// What can be done now comes first.
pub fn palette(model: &Model, usable: impl Fn(Action) -> bool) -> Dialog {
    let worth_listing = |action| !matches!(action, Action::Move(_) | Action::Palette);
    let mut bound: Vec<_> = model.keys.all().iter().filter(|it| worth_listing(it.binding.action)).collect();
    bound.sort_by_cached_key(|it| !usable(it.binding.action));
    let items = bound.into_iter().map(|it| {
        let tone = if usable(it.binding.action) { Tone::Plain } else { Tone::Faint };
        let label = line(it.binding.name, tone).fit(19).put(it.binding.help, Tone::Faint);
        Item {
            value: Choice::Act(it.binding.action),
            label,
            aside: line(it.keys.first().map_or("", |key| key), Tone::Accent),
        }
    });
    Dialog::menu("Commands", items)
}

pub fn themes(preferences: &Preferences) -> Dialog {
    let themes = preferences.themes.iter().enumerate();
    Dialog::menu("Themes", themes.map(|(index, (name, _))| item(Choice::Theme(index), line(name, Tone::Plain), "")))
}

/// The app's sessions that lie beside this one, newest first.
pub fn earlier_sessions(model: &Model) -> Dialog {
    let own = model.folder.canonicalize().unwrap_or_default();
    let mut others = own.parent().map(home::recent).unwrap_or_default();
    others.retain(|it| it.folder != own && is_same_app(&it.app, &model.target));
    let row = |other: &Recent| {
        let name = line(other.folder.file_name().unwrap_or_default().to_string_lossy(), Tone::Plain);
        Item { value: Choice::Compare(Some(other.folder.clone())), label: name, aside: home::about(other) }
    };
    let elsewhere = item(Choice::Compare(None), line("Another folder…", Tone::Accent), "");
    Dialog::menu("Compare with an earlier session", others.iter().map(row).chain([elsewhere]))
}

/// A page, with where it lies in the graph.
pub(super) fn page_item(model: &Model, page: PageId, value: Choice) -> Item<Choice> {
    let pages = &model.knowledge().pages;
    let parent = model.digest.tree.ancestors(page).next().map(|parent| format!("under {} · ", pages[parent].title));
    item(value, line(&pages[page].title, Tone::Plain), format!("{}{page}", parent.unwrap_or_default()))
}

pub fn find(model: &Model, nav: &Nav) -> Dialog {
    let knowledge = model.knowledge();
    let is_list = !nav.focus().is_text() && nav.focus() != Pane::Coverage;
    let (pane, name) = match if is_list { nav.focus() } else { nav.view.main_pane() } {
        Pane::Timeline => return Dialog::ask(Question::SearchTimeline, "Find steps".into(), &model.timeline.query),
        Pane::Queue => (Pane::Queue, "an MSE"),
        Pane::Reasoning => (Pane::Reasoning, "a conclusion"),
        Pane::Inspector => (Pane::Inspector, "a view"),
        Pane::Fragments => (Pane::Fragments, "a fragment"),
        Pane::Plans => (Pane::Plans, "a plan"),
        Pane::Dependencies => (Pane::Dependencies, "a dependency"),
        Pane::Findings => (Pane::Findings, "a finding"),
        Pane::Cases => (Pane::Cases, "a case"),
        Pane::Changes => (Pane::Changes, "a change"),
        _ => {
            let pages =
                knowledge.live_pages().map(|page| page_item(model, page.id, Choice::Go(Subject::Page(page.id))));
            return Dialog::menu("Find a page", pages);
        }
    };
    let describe = |subject| {
        let plain = |text: &str| line(text, Tone::Plain);
        let (label, aside): (Line, String) = match subject {
            Subject::Mse(id) => {
                (plain(&knowledge.mses[id].label), knowledge.pages[knowledge.mse_page(id)].title.clone())
            }
            Subject::Note(at) => {
                (plain(&format!("{}: {}", knowledge.notes[at].subject, knowledge.notes[at].text)), String::new())
            }
            Subject::Node(at) => (inspector::name(model.attachments.nodes().get(at)?), String::new()),
            Subject::Fragment(id) => (plain(&fragments::route(knowledge, id)), id.to_string()),
            Subject::Plan(id) => (plain(&plans::gist(knowledge, &knowledge.plans[id])), id.to_string()),
            Subject::Dependency(id) => {
                (plain(&knowledge.describe_dependency(&knowledge.dependencies[id])), id.to_string())
            }
            Subject::Case(id) => (plain(&knowledge.cases[id].script.text), knowledge.cases[id].script.id.clone()),
            Subject::Change(_) => (changes::row(model, subject)?, String::new()),
            subject => (findings::row(knowledge, subject)?, String::new()),
        };
        Some(item(Choice::Go(subject), label, aside))
    };
    Dialog::menu(format!("Find {name}"), model.rows(pane).iter().filter_map(describe))
}

pub fn filter(model: &Model, view: View) -> Dialog {
    let row = |value, name: &str, rows: usize| item(value, line(name, Tone::Plain), rows.to_string());
    if view == View::Timeline {
        let rows = Landmark::FILTERS.map(|it| row(Choice::Landmark(it), it.name(), model.timeline.rows(it).len()));
        return Dialog::menu("Show", rows).on(|choice| *choice == Choice::Landmark(model.timeline.filter));
    }
    if view == View::Cases {
        let knowledge = model.knowledge();
        let count = |wanted: Option<CaseVerdict>| {
            knowledge.cases.iter().filter(|case| wanted.is_none_or(|it| it == case_verdict(knowledge, case))).count()
        };
        let verdicts = [None].into_iter().chain(CaseVerdict::ALL.iter().copied().map(Some));
        let rows = verdicts.map(|it| row(Choice::CaseSieve(it), it.map_or("all", CaseVerdict::name), count(it)));
        return Dialog::menu("Show", rows).on(|choice| *choice == Choice::CaseSieve(model.digest.case_sieve));
    }
    let rows = Sieve::all().map(|sieve| row(Choice::Sieve(sieve), sieve.name(), sieve.count(model.knowledge())));
    Dialog::menu("Show", rows).on(|choice| *choice == Choice::Sieve(model.digest.sieve))
}

pub fn scopes(knowledge: &Knowledge, mse: MseId) -> Dialog {
    let choice = |scope| Choice::Edit(Request::Rescope(mse, scope));
    let row = |scope: &Scope| {
        let meaning = match scope {
            Scope::InterPage => "it changes other pages",
            Scope::Global => "it changes the whole app",
            Scope::IntraPage => "it changes only its own page",
        };
        item(choice(Some(*scope)), line(scope.name(), Tone::Plain), meaning)
    };
    let judged = knowledge.assessments.get(&mse).map_or("", |it| if it.valid { it.scope.name() } else { "dismissed" });
    let rows =
        Scope::ALL.iter().map(row).chain([item(choice(None), line("as the reasoner says", Tone::Plain), judged)]);
    Dialog::menu(format!("Scope of {}", knowledge.mses[mse].label), rows).on(|it| *it == choice(knowledge.scope(mse)))
}

/// The pages that look most like it come first.
pub fn merge(model: &Model, page: PageId) -> Dialog {
    let knowledge = model.knowledge();
    let keys = |page: PageId| {
        let first = knowledge.states_of(page).first().map(|state| &knowledge.screen(*state).widgets);
        Vec::from_iter(first.into_iter().flatten().take(50).map(|widget| widget.key.as_str()))
    };
    let (own, mut others) =
        (keys(page), Vec::from_iter(knowledge.live_pages().map(|it| it.id).filter(|it| *it != page)));
    others.sort_by_cached_key(|other| -(dice(&own, &keys(*other)) * 100.0) as i32);
    let rows = others.into_iter().map(|into| page_item(model, into, Choice::Edit(Request::Merge { page, into })));
    Dialog::menu(format!("Merge {} into", knowledge.pages[page].title), rows)
}

pub fn split(knowledge: &Knowledge, page: PageId, ticked: &[StateId]) -> Dialog {
    let states = knowledge.states_of(page);
    let row = |state: &StateId| {
        let is_ticked = ticked.contains(state);
        let after = states.iter().filter(|it| ticked.contains(it) != (*it == state)).copied().collect();
        let tick = if is_ticked { line("☑ ", Tone::Good) } else { line("☐ ", Tone::Faint) };
        item(Choice::Tick(after, *state), tick.then(&difference(knowledge, states[0], *state)), state.to_string())
    };
    let done = line(format!("Split off {}…", count(ticked.len(), "state")), Tone::Accent);
    let done = (!ticked.is_empty()).then(|| item(Choice::Split(ticked.to_vec()), done, ""));
    let title = format!("Tick the states to take from {}", knowledge.pages[page].title);
    Dialog::menu(title, done.into_iter().chain(states.iter().map(row)))
}
