//! Reads a dropdown's list and a picker's dialog in the light of the widget that opened them.

use super::cluster::Arrival;
use super::cues;
use super::vocabulary::Sense;
use crate::model::Knowledge;
use crate::screen::text::words;
use crate::screen::{Kind, Role, Screen, Widget};

pub fn interpret(knowledge: &Knowledge, screen: &mut Screen, arrival: Arrival) {
    if screen.overlay {
        find_options(knowledge, screen, arrival);
        name_picker(knowledge, screen, arrival);
    }
}

/// The list of a dropdown is often plain rows. So is that of any row that shows one of them as its value.
fn find_options(knowledge: &Knowledge, screen: &mut Screen, arrival: Arrival) {
    let Some(used) = arrival.widget(knowledge) else { return };
    let has_own_choice = screen.with_role(Role::Radio).any(|option| option.on);
    if has_own_choice || screen.has(Role::Switch) || screen.has(Role::Input) || has_picker(screen) {
        return;
    }
    let before = knowledge.screen(arrival.from);
    // The guard watches buttons, so a row that it may have to hold stays one.
    let is_risky = |row: &Widget| {
        [Sense::Removal, Sense::Deleting, Sense::Sending, Sense::Paying, Sense::Account]
            .iter()
            .any(|it| it.within(&row.label))
    };
    let is_row = |row: &Widget| {
        row.role == Role::Radio
            || (row.role == Role::Button
                && (row.in_list || !(cues::is_way_back(row) || cues::is_confirm(row)))
                && !is_risky(row))
    };
    let rows: Vec<usize> = (0..screen.widgets.len()).filter(|index| is_row(&screen.widgets[*index])).collect();
    let is_offered = |part: &&str| rows.iter().any(|row| screen.widgets[*row].label == *part);
    let value = match used.detail.split(" · ").find(is_offered) {
        _ if before.overlay && arrival.action.verb.is_scroll() => {
            let options = || before.with_role(Role::Radio);
            let goes_on = options().any(|old| rows.iter().any(|row| screen.widgets[*row].label == old.label));
            let chosen = options().find(|option| option.on).map_or("", |option| &option.label);
            Some(chosen).filter(|_| goes_on && !screen.has(Role::Radio))
        }
        None if used.kind == Kind::Dropdown => Some(""),
        value => {
            value.filter(|_| used.role == Role::Button && (used.kind == Kind::Dropdown || !screen.has(Role::Radio)))
        }
    };
    if let Some(value) = value.filter(|_| rows.len() >= 2) {
        screen.make_options(&rows, value);
    }
}

pub fn has_picker(screen: &Screen) -> bool {
    screen.widgets.iter().any(|widget| widget.kind.is_of_picker())
}

/// The dialogs of two dates look the same, so each takes the name of what opened it.
fn name_picker(knowledge: &Knowledge, screen: &mut Screen, arrival: Arrival) {
    let before = knowledge.screen(arrival.from);
    if !has_picker(screen) {
        return;
    }
    match arrival.widget(knowledge) {
        _ if before.overlay && has_picker(before) => screen.title.clone_from(&before.title),
        Some(opener) if matches!(opener.role, Role::Button | Role::Input) => screen.title = name_of(opener),
        _ => {}
    }
}

/// What a widget that opens a choice is called. Its label may be the value itself.
pub fn name_of(opener: &Widget) -> String {
    let is_value =
        opener.role == Role::Button && (opener.key.ends_with(':') || opener.label.starts_with(char::is_numeric));
    let own_name = [words(&opener.id).join(" "), opener.context.clone()].into_iter().find(|name| !name.is_empty());
    own_name.filter(|_| is_value).unwrap_or_else(|| opener.label.clone())
}
