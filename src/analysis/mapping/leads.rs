//! Where each widget leads: as it did when first tried, or as the widgets like it do.

use std::collections::{BTreeMap, BTreeSet};

use super::atlas::{Atlas, Lead, SpotId, TargetId};
use crate::analysis::controls::has_rows;
use crate::analysis::cues;
use crate::analysis::trail::Trail;
use crate::analysis::vocabulary::Sense;
use crate::model::{Id, PageId, Step, StepId};
use crate::screen::{Role, Verb};

pub fn trace(atlas: &mut Atlas, trail: &Trail) {
    let knowledge = atlas.knowledge;
    for step in knowledge.steps.iter().filter(|step| step.crash.is_none()) {
        let Some(at) = knowledge.target_of(step).filter(|at| knowledge.page_of(at.state).is_some()) else { continue };
        let target = match step.action.verb {
            Verb::LongPress if atlas.target_at(at).is_none() => None,
            verb @ (Verb::LongPress | Verb::ScrollLeft | Verb::ScrollRight) => Some(atlas.add(at, verb, "")),
            Verb::Drag => {
                atlas.find(at, Verb::Drag).filter(|id| is_first_sight(atlas, *id, step)).or(atlas.target_at(at))
            }
            verb => atlas.find(at, verb),
        };
        target.into_iter().for_each(|target| atlas.targets[target].steps.push(step.id));
    }
    for id in 0..atlas.targets.len() {
        observe(atlas, trail, id);
    }
    for spot in 0..atlas.spots.len() {
        infer_from_rows(atlas, spot);
    }
    infer_from_bars(atlas);
    mark_copies(atlas);
}

/// Whether this is the step on which what the target reveals was first seen.
fn is_first_sight(atlas: &Atlas, revealer: TargetId, step: &Step) -> bool {
    let mut on_page = atlas.spots[atlas.targets[revealer].spot].targets.iter().map(|id| &atlas.targets[*id]);
    on_page.any(|it| it.revealer == Some(revealer) && it.at.state == step.to)
}

/// An item that was first seen in another list, such as an episode in a queue, was likely put there by the explorer.
fn mark_copies(atlas: &mut Atlas) {
    let mut first_lists: BTreeMap<&str, SpotId> = BTreeMap::new();
    for id in 0..atlas.targets.len() {
        let (label, target) = (atlas.widget(id).label.as_str(), &mut atlas.targets[id]);
        if matches!(target.lead, Lead::Opens(page) if atlas.spots[page].shows_item)
            && !target.late
            && !target.follows_typing
        {
            target.late = *first_lists.entry(label).or_insert(target.spot) != target.spot
                && atlas.knowledge.widget(target.at).group.is_some();
        }
    }
}

pub fn outcome(atlas: &Atlas, trail: &Trail, from: SpotId, step: StepId) -> Lead {
    match atlas.spot_of(atlas.knowledge.steps[step].to) {
        None => Lead::Unknown,
        Some(to) if to == from => Lead::Stays,
        Some(_) if trail.mark(step).returned => Lead::Closes,
        Some(to) => Lead::Opens(to),
    }
}

/// A fresh app does what it did first, unless that was an interruption or a refusal.
fn observe(atlas: &mut Atlas, trail: &Trail, id: TargetId) {
    let target = &atlas.targets[id];
    let outcomes = target.steps.iter().map(|step| (outcome(atlas, trail, target.spot, *step), *step));
    let outcomes: Vec<(Lead, StepId)> = outcomes.take(64).collect();
    let moves = || outcomes.iter().filter(|(lead, _)| matches!(lead, Lead::Opens(_) | Lead::Closes));
    let is_usual = |it: &&(Lead, StepId)| moves().filter(|other| other.0 == it.0).count() * 3 >= moves().count();
    let Some((lead, step)) = moves().find(is_usual).or(moves().next()).or(outcomes.first()).copied() else { return };
    let mut results = outcomes.iter().map(|(_, step)| &atlas.knowledge.states[atlas.knowledge.steps[*step].to]);
    let asks_permission = results.any(|it| it.page.is_none() && it.location.to_lowercase().contains("permission"));
    let submits = trail.mark(step).filled && lead != Lead::Stays && cues::is_confirm(atlas.widget(id));
    let target = &mut atlas.targets[id];
    (target.lead, target.submits, target.asks_permission) = (lead, submits, asks_permission);
}

fn infer_from_rows(atlas: &mut Atlas, spot: SpotId) {
    let mut groups: BTreeMap<(bool, u32, Verb), Vec<TargetId>> = BTreeMap::new();
    for id in atlas.spots[spot].targets.iter().copied() {
        let (target, widget) = (&atlas.targets[id], atlas.widget(id));
        if let Some(group) = widget.group.filter(|_| matches!(target.role, Role::Button | Role::Radio)) {
            groups.entry((target.role == Role::Radio, group, target.verb)).or_default().push(id);
        }
    }
    for ((is_radio, ..), rows) in groups {
        let tried: Vec<TargetId> = rows.iter().copied().filter(|row| !atlas.targets[*row].steps.is_empty()).collect();
        let items: Vec<TargetId> =
            tried.iter().copied().filter(|row| !is_radio && rows.len() > 1 && is_item(atlas, *row, &tried)).collect();
        let closes = is_radio && tried.iter().any(|row| atlas.targets[*row].lead == Lead::Closes);
        for row in rows {
            let nearest = items.iter().copied().min_by_key(|item| item.abs_diff(row));
            let is_untried = atlas.targets[row].steps.is_empty();
            if let Some(item) = nearest.filter(|item| is_untried || *item == row) {
                let lead = atlas.targets[item].lead;
                (atlas.targets[row].lead, atlas.targets[row].item) = (lead, true);
                atlas.targets[row].late |= was_empty(atlas, row);
                if let Lead::Opens(page) = lead {
                    atlas.spots[page].shows_item = true;
                }
            } else if is_untried && is_radio {
                let may_close = tried.is_empty() && atlas.spots[spot].overlay && !has_confirm(atlas, spot);
                atlas.targets[row].lead = if closes || may_close { Lead::Closes } else { Lead::Stays };
            }
        }
    }
}

/// A list that has been seen empty holds what was put there.
fn was_empty(atlas: &Atlas, row: TargetId) -> bool {
    let (knowledge, group) = (atlas.knowledge, atlas.widget(row).group);
    let states = knowledge.states_of(PageId::from_index(atlas.targets[row].spot)).iter().take(40);
    let mut screens = states.map(|state| knowledge.screen(*state));
    screens.any(|screen| cues::empty_notice(screen).is_some() && !has_rows(screen, group) && !screen.has(Role::Input))
}

fn has_confirm(atlas: &Atlas, spot: SpotId) -> bool {
    atlas.spots[spot].targets.iter().any(|id| cues::is_confirm(atlas.widget(*id)))
}

/// A row of a menu opens a page of its own. An item shares its page with other items.
fn is_item(atlas: &Atlas, row: TargetId, tried: &[TargetId]) -> bool {
    let target = &atlas.targets[row];
    let Lead::Opens(page) = target.lead else { return false };
    if atlas.spots[target.spot].overlay || Sense::Settings.within(atlas.title(target.spot)) {
        return false;
    }
    let knowledge = atlas.knowledge;
    let states = knowledge.states_of(PageId::from_index(page)).iter().take(40);
    let headings: BTreeSet<_> = states.map(|state| knowledge.screen(*state).title.split(" (").next()).collect();
    let is_shared = tried.iter().any(|other| *other != row && atlas.targets[*other].lead == target.lead);
    let is_named_apart = tried.len() == 1 && !atlas.title(page).eq_ignore_ascii_case(&atlas.widget(row).label);
    is_shared || (!atlas.spots[page].overlay && (headings.len() > 1 || is_named_apart))
}

/// A tab, or a button of the toolbar, does the same on every page of its activity.
fn infer_from_bars(atlas: &mut Atlas) {
    let mut known = BTreeMap::new();
    for is_tried in [true, false] {
        for id in 0..atlas.targets.len() {
            let (widget, target) = (atlas.widget(id), &atlas.targets[id]);
            let state = &atlas.knowledge.states[target.at.state];
            let is_fixed = widget.role == Role::Tab || (!state.screen.tab.is_empty() && !widget.in_list && !widget.up);
            let key = (state.location.as_str(), widget.key.as_str(), target.verb);
            match target.lead {
                Lead::Opens(_) if is_fixed && is_tried => {
                    known.entry(key).or_insert(target.lead);
                }
                Lead::Unknown if is_fixed && !is_tried && target.steps.is_empty() => {
                    atlas.targets[id].lead = known.get(&key).copied().unwrap_or(Lead::Unknown);
                }
                _ => {}
            }
        }
    }
}
