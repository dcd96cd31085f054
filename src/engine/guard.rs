//! Recognizes the presses that send, delete, pay, or touch the account.

use crate::analysis::cues;
use crate::analysis::vocabulary::Sense;
use crate::model::Risk;
use crate::screen::{Role, Screen, Widget};

/// The gravest first.
const RISKS: [(Risk, Sense); 4] = [
    (Risk::Account, Sense::Account),
    (Risk::Paying, Sense::Paying),
    (Risk::Deleting, Sense::Deleting),
    (Risk::Sending, Sense::Sending),
];

/// What pressing the widget risks, with the words that say so. `is_ours` knows the texts that we typed.
pub fn risks(screen: &Screen, widget: &Widget, is_ours: &dyn Fn(&str) -> bool) -> Vec<(Risk, String)> {
    if widget.role != Role::Button || cues::is_way_back(widget) || Sense::Harmless.leads(&widget.label) {
        return Vec::new();
    }
    // A row of a list is often content, whose words may be anything, so only its verb counts.
    let is_row = widget.group.is_some() && !screen.overlay;
    let says = |sense: Sense| {
        if is_row { sense.leads(&widget.label) } else { sense.within(&widget.label) || sense.leads(&widget.id) }
    };
    let answers = screen.overlay
        && widget.group.is_none()
        && (cues::is_confirm(widget) || RISKS.iter().any(|(_, sense)| says(*sense)));
    let has_choices = screen.has(Role::Radio);
    let question: Vec<&str> = screen
        .with_role(Role::Text)
        .take(3)
        .map(|text| text.label.as_str())
        .filter(|_| answers && !has_choices)
        .collect();
    let about_ours =
        question.iter().copied().chain([screen.title.as_str(), &widget.context, &widget.label]).any(is_ours);
    let found =
        RISKS.into_iter().filter(|(risk, _)| !(*risk == Risk::Deleting && about_ours)).filter_map(|(risk, sense)| {
            let priced = |text: &str| risk == Risk::Paying && has_price(text);
            if says(sense) || (!is_row && priced(&widget.label)) {
                return Some((risk, format!("the button says \"{}\"", widget.label)));
            }
            let asked = question.iter().find(|text| sense.within(text) || priced(text))?;
            Some((risk, format!("the dialog asks \"{asked}\"")))
        });
    found.collect()
}

fn has_price(text: &str) -> bool {
    text.contains(['$', '€', '£', '¥', '₹', '₩', '₽']) && text.contains(|c: char| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn widget(role: Role, label: &str) -> Widget {
        Widget { role, label: label.into(), ..Widget::default() }
    }

    fn held(screen: &Screen, pressed: &Widget) -> Vec<Risk> {
        risks(screen, pressed, &|text| text.contains("Test 42")).into_iter().map(|(risk, _)| risk).collect()
    }

    fn dialog(question: &str) -> Screen {
        Screen { overlay: true, widgets: vec![widget(Role::Text, question)], ..Screen::default() }
    }

    #[test]
    fn holds_each_kind_by_its_label() {
        let risk_of = |label| held(&Screen::default(), &widget(Role::Button, label)).first().copied();
        assert_eq!(risk_of("Send message"), Some(Risk::Sending));
        assert_eq!([risk_of("Call history"), risk_of("Clear call history")], [None, Some(Risk::Deleting)]);
        assert_eq!(risk_of("Verlauf löschen"), Some(Risk::Deleting));
        assert_eq!(risk_of("Subscribe for $4.99"), Some(Risk::Paying));
        assert_eq!(risk_of("Delete account"), Some(Risk::Account));
        assert_eq!([risk_of("Subscribe"), risk_of("Clear search"), risk_of("Display")], [None; 3]);
    }

    #[test]
    fn reads_the_question_around_an_answer() {
        assert_eq!(held(&dialog("Log out of this phone?"), &widget(Role::Button, "OK")), [Risk::Account]);
        assert_eq!(
            held(&dialog("Delete your account?"), &widget(Role::Button, "Delete")),
            [Risk::Account, Risk::Deleting]
        );
        assert_eq!(held(&dialog("Delete your account?"), &widget(Role::Button, "Cancel")), []);
    }

    #[test]
    fn lets_us_delete_what_we_made_and_open_any_content() {
        assert_eq!(held(&dialog("Delete \"Test 42\"?"), &widget(Role::Button, "Delete")), []);
        let row = Widget { group: Some(1), ..widget(Role::Button, "Why we pay too much for coffee") };
        assert_eq!(held(&Screen::default(), &row), []);
    }
}
