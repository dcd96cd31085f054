//! Values that fit a field. Addresses and numbers are from the ranges reserved for examples.

use crate::analysis::vocabulary::Sense;
use crate::model::WidgetRef;
use crate::reason::{OUR_MARK, View};
use crate::screen::text::words;
use crate::screen::{Role, short_hash};

const KINDS: [(Sense, &str); 7] = [
    (Sense::Password, "Test-4242x"),
    (Sense::Email, "tester@example.com"),
    (Sense::Url, "https://example.com/test"),
    (Sense::Phone, "2025550142"),
    (Sense::Date, "2030-01-15"),
    (Sense::Code, "1234"),
    (Sense::Number, "12"),
];

/// Tried in turn when the app refuses a value and does not say why.
const FALLBACKS: [&str; 4] = ["123456", "tester@example.com", "https://example.com/test", "5"];

pub fn value(view: View, field: WidgetRef, refusals: &[String]) -> String {
    let widget = view.knowledge.widget(field);
    let label = view.knowledge.label(field);
    let own = format!("{label} {}", widget.id);
    let kind_in = |text: &str| KINDS.into_iter().find(|(sense, _)| sense.within(text));
    let kind = kind_in(&own).or_else(|| label.contains('@').then_some(KINDS[1])).or_else(|| kind_in(&widget.context));
    let kind = kind.or_else(|| widget.password.then_some(KINDS[0]));
    let alone = view.knowledge.screen(field.state).with_role(Role::Input).count() == 1;
    let names_field =
        |refusal: &&String| alone || words(refusal).iter().any(|word| word.len() > 2 && words(&own).contains(word));
    let complaints: Vec<&String> = refusals.iter().filter(names_field).collect();
    let told = complaints.last().and_then(|complaint| kind_in(complaint));
    let asked_digits = complaints.last().map(|it| it.as_str()).into_iter().chain([label]).find_map(digits_asked);
    let is_free =
        complaints.is_empty() && asked_digits.is_none() && kind.is_none_or(|(sense, _)| sense == Sense::Number);
    if let Some(number) = number_near(view, field).filter(|_| is_free) {
        return number;
    }
    match (told.or(kind), asked_digits) {
        (Some((Sense::Code | Sense::Number | Sense::Password, _)), Some(count)) => {
            "1234567890".chars().cycle().take(count).collect()
        }
        (Some((_, value)), _)
            if complaints.len() < 2 && (complaints.is_empty() || told.map(|it| it.0) != kind.map(|it| it.0)) =>
        {
            value.to_owned()
        }
        _ if !complaints.is_empty() => FALLBACKS[(complaints.len() - 1) % FALLBACKS.len()].to_owned(),
        _ if Sense::Search.within(&own) => known_word(view).unwrap_or_else(|| "test".into()),
        _ if !label.is_empty() && label.chars().all(|c| c.is_ascii_digit() || c == '.') => "12".into(),
        // Each field has a value of its own, so that it can be recognized where it turns up.
        _ => format!("{OUR_MARK}{}", 10 + short_hash([widget.key.as_str(), label]) % 90),
    }
}

/// For a field that was found with a number in it: another, near enough to be in its range.
fn number_near(view: View, field: WidgetRef) -> Option<String> {
    let knowledge = view.knowledge;
    let first = knowledge.graph[knowledge.page_of(field.state)?].candidates.get(&knowledge.widget(field).key)?.first;
    let found = &knowledge.widget(first).detail;
    let number: f64 =
        found.parse().ok().filter(|_| found.len() < 20 && found.ends_with(|c: char| c.is_ascii_digit()))?;
    Some(match number.abs() {
        size if size >= 4.0 => (number * 0.75).round().to_string(),
        size if size > 0.0 && size < 1.0 => (number / 2.0).to_string(),
        _ => (number.round() + 2.0).to_string(),
    })
}

/// The 6 of "6-digit code".
fn digits_asked(text: &str) -> Option<usize> {
    let words = words(text);
    let pair = words.windows(2).find(|pair| pair[1].starts_with("digit"))?;
    pair[0].parse().ok().filter(|count| (1..=20).contains(count))
}

/// A word from one of the app's own lists, so that a search finds something.
fn known_word(view: View) -> Option<String> {
    let widgets = view
        .knowledge
        .states
        .iter()
        .take(200)
        .filter(|state| !state.screen.overlay)
        .flat_map(|state| &state.screen.widgets);
    let rows = widgets.filter(|row| row.in_list && row.role == Role::Button && row.group.is_some());
    rows.flat_map(|row| words(&row.label)).find(|word| word.len() >= 4 && word.chars().all(|c| c.is_ascii_alphabetic()))
}
