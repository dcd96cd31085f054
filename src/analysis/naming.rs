//! Reads a screen in the light of the action that led to it, and names new pages.

use super::cluster::Arrival;
use super::cues;
use super::identity::digest;
use super::vocabulary::Sense;
use crate::model::{Knowledge, Page};
use crate::screen::text::{mask_numbers, words};
use crate::screen::{Role, Screen, Verb, Widget};

pub fn interpret(knowledge: &Knowledge, screen: &mut Screen, arrival: Arrival) {
    super::choices::interpret(knowledge, screen, arrival);
    name_choices(knowledge, screen, arrival);
    mark_field_errors(knowledge, screen, arrival);
    mute_old_messages(knowledge, screen, arrival);
}

/// A snackbar that was already there answers an earlier action, unless this one is the same again.
fn mute_old_messages(knowledge: &Knowledge, screen: &mut Screen, arrival: Arrival) {
    let before = knowledge.screen(arrival.from);
    let last = knowledge.last_step().and_then(|step| knowledge.target_of(step)).map(|at| &knowledge.widget(at).key);
    if last.is_some() && last == arrival.widget(knowledge).map(|widget| &widget.key) {
        return;
    }
    for message in screen
        .widgets
        .iter_mut()
        .filter(|it| it.role == Role::Message && it.fleeting && before.position(&it.key).is_some())
    {
        message.role = Role::Text;
    }
}

/// What opened the screen, if its label says anything about it.
fn opener<'k>(knowledge: &'k Knowledge, arrival: Arrival) -> Option<&'k Widget> {
    let telling = |it: &&Widget| !it.label.is_empty() && !cues::is_way_back(it) && !Sense::Confirm.is_all(&it.label);
    arrival.widget(knowledge).filter(|widget| widget.role == Role::Button).filter(telling)
}

/// An untitled dialog of choices takes the name of the row that opened it: two of them may offer the same options.
fn name_choices(knowledge: &Knowledge, screen: &mut Screen, arrival: Arrival) {
    if !screen.overlay || !screen.title.is_empty() || !screen.has(Role::Radio) {
        return;
    }
    let before = knowledge.screen(arrival.from);
    let same_options = screen.with_role(Role::Radio).any(|option| before.position(&option.key).is_some());
    match opener(knowledge, arrival) {
        _ if before.overlay && (same_options || arrival.action.verb.is_scroll()) => screen.title = before.title.clone(),
        Some(opener) => screen.title = super::choices::name_of(opener),
        None => {}
    }
}

/// A text that a press of Save puts right under a field is that field's error, in any toolkit and language.
fn mark_field_errors(knowledge: &Knowledge, screen: &mut Screen, arrival: Arrival) {
    let before = knowledge.screen(arrival.from);
    let submits = arrival.action.verb == Verb::Tap && arrival.widget(knowledge).is_some_and(cues::is_confirm);
    // A form that has gone was accepted, and what comes into view in its place is no answer.
    let submits = submits
        && arrival
            .widget(knowledge)
            .is_some_and(|button| screen.position(&button.key).is_some() || !before.is_crowded());
    for index in (1..screen.widgets.len()).filter(|_| before.title == screen.title) {
        let (field, text) = (&screen.widgets[index - 1], &screen.widgets[index]);
        let is_under = field.role == Role::Input
            && text.role == Role::Text
            && (text.bounds.top - field.bounds.bottom) * 3 < field.bounds.height();
        let is_kept = before.widget(&field.key).is_some_and(|old| old.detail == field.detail);
        if is_under && before.widget(&text.key).map_or(submits && is_kept, |old| old.role == Role::Message) {
            screen.widgets[index].role = Role::Message;
        }
    }
}

/// `heading` is the screen's, or what that was before it was changed as a setting.
pub fn new_page(
    knowledge: &Knowledge,
    location: &str,
    screen: &Screen,
    heading: &str,
    arrival: Option<Arrival>,
) -> Page {
    let opener = arrival.and_then(|arrival| opener(knowledge, arrival)).map(|opener| opener.label.as_str());
    let host = arrival.and_then(|arrival| knowledge.page_of(arrival.from)).filter(|_| screen.overlay);
    let host = host.map(|host| knowledge.found_title(host).split(" (").next().unwrap_or_default());
    let first = screen.widgets.iter().map(|widget| widget.label.as_str()).find(|label| !label.is_empty());
    let first = first.map(|label| label.chars().take(30).collect::<String>());
    let dialog = screen.overlay.then(|| {
        let name = opener.or(first.as_deref()).unwrap_or("Dialog");
        format!("{name} ({})", host.unwrap_or("dialog"))
    });
    let activity = activity_name(location);
    let names = [heading, &screen.tab, dialog.as_deref().unwrap_or_default(), &activity, opener.unwrap_or("Untitled")];
    let mut title = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default().to_owned();
    // Pages under one heading are told apart by their tab, or else by what opened them.
    let detail = screen.tab.rsplit(" / ").chain(opener).find(|detail| !title.contains(detail));
    if let Some(detail) = detail.filter(|_| knowledge.pages.iter().any(|page| knowledge.found_title(page.id) == title))
    {
        title = format!("{title} › {detail}");
    }
    let kind = if screen.overlay { "overlay" } else { "" };
    let key = digest([location, kind, &mask_numbers(&title), &mask_numbers(&screen.tab)]);
    Page { id: knowledge.pages.next_id(), key, title, location: location.to_owned(), overlay: screen.overlay }
}

/// `org.example.EditProfileActivity` gives "Edit profile".
fn activity_name(location: &str) -> String {
    let mut words = words(location.rsplit(['.', '/']).next().unwrap_or_default());
    words.retain(|word| word != "activity");
    let name = words.join(" ");
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
