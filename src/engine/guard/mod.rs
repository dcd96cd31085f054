//! Recognizes the presses that send, delete, pay, or touch the account.

mod ours;
#[cfg(test)]
mod tests;

pub use self::ours::Ours;
use crate::analysis::cues;
use crate::analysis::vocabulary::Sense;
use crate::model::Risk;
use crate::screen::text::words;
use crate::screen::{Role, Screen, Widget};

/// The gravest first.
const RISKS: [(Risk, Sense); 4] = [
    (Risk::Account, Sense::Account),
    (Risk::Paying, Sense::Paying),
    (Risk::Deleting, Sense::Deleting),
    (Risk::Sending, Sense::Sending),
];

/// A dialog with more buttons than this is a menu, and asks no question.
const MAX_ANSWERS: usize = 3;
const CURRENCY_SIGNS: [char; 17] =
    ['$', '€', '£', '¥', '￥', '₹', '₩', '₽', '₺', '₴', '₫', '฿', '₱', '₪', '元', '円', '원'];
const CURRENCY_WORDS: [&str; 14] =
    ["usd", "eur", "gbp", "chf", "inr", "brl", "cad", "aud", "aed", "sar", "zł", "kr", "rp", "руб"];

/// What pressing the widget risks, with the words that say so. `is_ours` knows the texts that name what we made.
pub fn risks(screen: &Screen, widget: &Widget, is_ours: &dyn Fn(&str) -> bool) -> Vec<(Risk, String)> {
    if widget.role == Role::Switch {
        let is_paid = has_price(&widget.label) || has_price(&widget.detail);
        return Vec::from_iter(is_paid.then(|| (Risk::Paying, format!("the switch \"{}\" has a price", widget.label))));
    }
    // "Slide to call" is a button, and "Call volume" is not.
    let commits = widget.role == Role::Slider
        && widget.detail.is_empty()
        && (Sense::Paying.within(&widget.label)
            || words(&widget.label).iter().any(|it| it == "slide" || it == "swipe"));
    if !(widget.role == Role::Button || commits) || cues::is_way_back(widget) || is_harmless(&widget.label) {
        return Vec::new();
    }
    // A row of a list is often content, whose words may be anything, so only its verb counts.
    let is_row = widget.group.is_some() && !screen.overlay;
    let says = |sense: Sense| {
        if is_row { sense.leads(&widget.label) } else { sense.within(&widget.label) || sense.leads(&widget.id) }
    };
    let question = question(screen, widget, RISKS.iter().any(|(_, sense)| says(*sense)));
    let about_ours = !Sense::Drastic.within(&cues::meaning(screen, widget))
        && question.iter().copied().chain([screen.title.as_str(), &widget.context, &widget.label]).any(is_ours);
    let found =
        RISKS.into_iter().filter(|(risk, _)| !(*risk == Risk::Deleting && about_ours)).filter_map(|(risk, sense)| {
            let priced = |text: &str| risk == Risk::Paying && has_price(text);
            if says(sense) || (!is_row && priced(&widget.label)) {
                let name = if widget.label.is_empty() { &widget.id } else { &widget.label };
                return Some((risk, format!("the button says \"{name}\"")));
            }
            let asked = question.iter().find(|text| (sense.within(text) && !is_harmless(text)) || priced(text))?;
            Some((risk, format!("the dialog asks \"{asked}\"")))
        });
    found.collect()
}

/// "Clear search" is, but "Clear search history" is not.
fn is_harmless(text: &str) -> bool {
    Sense::Harmless.leads(text) && !(Sense::Deleting.within(text) && Sense::Records.within(text))
}

/// The texts of the dialog that this button says yes to. Any button but the way out may: "Do it", "I'm sure".
fn question<'s>(screen: &'s Screen, widget: &Widget, is_risky: bool) -> Vec<&'s str> {
    if !screen.overlay || screen.has(Role::Radio) || widget.in_list && widget.group.is_some() {
        return Vec::new();
    }
    let texts: Vec<&str> = screen.with_role(Role::Text).take(4).map(|text| text.label.as_str()).collect();
    let buttons = || screen.with_role(Role::Button);
    // `button2` is the negative button of Android's own dialogs.
    let has_way_out = buttons().any(|it| cues::is_way_back(it) || it.id == "button2");
    let asks = texts.iter().any(|text| text.contains(['?', '？', '؟'])) || has_way_out;
    let is_an_answer = asks && buttons().count() <= MAX_ANSWERS && widget.id != "button2";
    if is_risky || cues::is_confirm(widget) || is_an_answer { texts } else { Vec::new() }
}

fn has_price(text: &str) -> bool {
    let is_beside_number = |(at, sign): (usize, &str)| {
        text[..at].trim_end().ends_with(char::is_numeric)
            || text[at + sign.len()..].trim_start().starts_with(char::is_numeric)
    };
    let has_code = || words(text).iter().any(|word| CURRENCY_WORDS.contains(&word.trim_matches(char::is_numeric)));
    text.match_indices(CURRENCY_SIGNS).any(is_beside_number) || (text.contains(char::is_numeric) && has_code())
}
