//! What a widget's words say that it does.

use super::vocabulary::Sense;
use crate::screen::{Role, Screen, Widget};

/// Up, Cancel and the like, which do what Back does.
pub fn is_way_back(widget: &Widget) -> bool {
    widget.role == Role::Button && widget.kind.is_plain() && (widget.up || Sense::Cancel.is_all(&widget.label))
}

/// `button1` is the positive button of Android's own dialogs, in every language.
pub fn is_confirm(widget: &Widget) -> bool {
    let says_so = widget.id == "button1" || Sense::Confirm.leads(&widget.label);
    widget.role == Role::Button && widget.kind.is_plain() && widget.group.is_none() && says_so && !is_way_back(widget)
}

/// The button that accepts a dialog or a form.
pub fn confirm_button(screen: &Screen) -> Option<usize> {
    screen.widgets.iter().rposition(|widget| is_confirm(widget) && !widget.fleeting && !widget.disabled)
}

/// The words that say what pressing it does: its own, and for the OK of a question, the question's.
pub fn meaning(screen: &Screen, widget: &Widget) -> String {
    let answers = widget.id == "button1" || Sense::Confirm.is_all(&widget.label);
    if !(screen.overlay && answers) || screen.has(Role::Radio) {
        return widget.label.clone();
    }
    let question = screen.with_role(Role::Text).take(3).map(|text| text.label.as_str());
    question.chain([widget.label.as_str()]).collect::<Vec<_>>().join(" ")
}

/// Clear, Remove, Log out.
pub fn takes_away(screen: &Screen, widget: &Widget) -> bool {
    let meaning = meaning(screen, widget);
    widget.role == Role::Button && Sense::Removal.within(&meaning) && !Sense::Harmless.leads(&meaning)
}

/// A field's error, or a message that turns the action down.
pub fn refusal(screen: &Screen) -> Option<&Widget> {
    screen.with_role(Role::Message).find(|message| !message.fleeting || Sense::Refusal.within(&message.label))
}

/// A text that says that there is nothing to show.
pub fn empty_notice(screen: &Screen) -> Option<&Widget> {
    let says_so = |text: &&Widget| text.id.contains("empty") || Sense::Emptiness.within(&text.label);
    screen.with_role(Role::Text).filter(|text| text.label != screen.title).find(says_so)
}

/// Whether a refusal finds fault with what was typed. One that stays on the screen is a field's own error.
pub fn is_about_input(message: &Widget) -> bool {
    !message.fleeting || Sense::Invalid.within(&message.label)
}

/// A large button among many small ones, such as a canvas beside its tools.
pub fn is_surface(screen: &Screen, widget: &Widget) -> bool {
    widget.role == Role::Button && widget.bounds.area() * 8 > screen.bounds.area() && screen.is_crowded()
}

pub fn is_search(field: &Widget) -> bool {
    Sense::Search.within(&format!("{} {}", field.label, field.id))
}

/// Among several forms, the fields that a button sends: those since the last such button, or else the first after it.
pub fn fields_of<'s>(screen: &'s Screen, button: &str) -> Vec<&'s Widget> {
    let is_field = |it: &&Widget| it.role == Role::Input && !it.disabled && !is_search(it);
    let Some(at) = screen.position(button) else { return screen.widgets.iter().filter(is_field).collect() };
    let (before, after) = screen.widgets.split_at(at);
    let form = before.rsplit(|it| it.role == Role::Tab || is_confirm(it)).next().unwrap_or_default();
    let fields: Vec<&Widget> = form.iter().filter(is_field).collect();
    if fields.is_empty() { after.iter().filter(is_field).take(1).collect() } else { fields }
}
