//! Replaces what a field holds, and reads it back.

use super::Executor;
use crate::device::Input;
use crate::engine::{Going, gestures};
use crate::model::{Purpose, WidgetRef};
use crate::screen::{Action, Screen, Verb};

/// A widget keeps this many characters of its text, so a field that shows as many may hold far more.
const SHOWN_AT_MOST: usize = 200;
const LONG_VALUE: usize = 2000;

impl Executor {
    /// A reference becomes its secret only where a person has put it, and not where a reasoner has.
    pub(super) fn text_to_send(&self, action: &Action, purpose: Purpose) -> String {
        let text = action.text.as_deref().unwrap_or_default();
        let field = self.state.zip(action.widget).map(|(state, widget)| WidgetRef { state, widget });
        let is_meant = self.testing
            || matches!(purpose, Purpose::Setup | Purpose::Manual | Purpose::Restore)
            || field.and_then(|field| self.taught(field)).is_some_and(|taught| taught == text);
        if is_meant {
            self.recorder.secrets.named.revealed(text, self.seat.number).into_owned()
        } else {
            text.to_owned()
        }
    }

    /// The characters that a field may hold, where a secret shows as its reference.
    fn length_of(&self, shown: &str) -> usize {
        let length = self.recorder.secrets.named.revealed(shown, self.seat.number).chars().count();
        if length >= SHOWN_AT_MOST { length.max(LONG_VALUE) } else { length }
    }

    /// Tells whether the device took the text.
    pub(super) fn type_into(&mut self, index: usize, text: &str) -> Going<bool> {
        let field = self.live.widgets[index].clone();
        if !field.focused {
            self.send(&Input::Tap(gestures::touch_point(&self.live, index)))?;
        }
        // A text that is also the label may be only a hint.
        let hint = self.state.map(|state| self.knowledge().label(WidgetRef { state, widget: index }));
        if !field.detail.is_empty() && (hint != Some(&field.detail) || text.is_empty()) {
            self.send(&Input::Erase(self.length_of(&field.detail)))?;
        }
        let sent = self.sent;
        if !text.is_empty() {
            self.send(&Input::Text(text.to_owned()))?;
        }
        Ok(text.is_empty() || self.sent > sent)
    }

    /// The length of a field that must be emptied and typed into again.
    pub(super) fn mistyped(&self, action: &Action, after: &Screen) -> Option<usize> {
        let typed = action.text.as_ref().filter(|text| action.verb == Verb::Input && !text.is_empty())?;
        let before = &self.live.widgets[action.widget?];
        let now = &after.widget(&before.key)?.detail;
        (has_old_text(&before.detail, typed, now) || is_garbled(typed, now)).then(|| self.length_of(now))
    }
}

/// A supposed hint turned out to be text, or some of the old value was not erased.
fn has_old_text(old: &str, typed: &str, now: &str) -> bool {
    let rest = now.replacen(typed, "", 1);
    let is_remnant = rest.contains(char::is_alphanumeric) && (old.starts_with(&rest) || old.ends_with(&rest));
    rest != now && !rest.is_empty() && now != old && (rest == old || is_remnant)
}

/// Fast keys can swap letters or lose one. A field that only cuts the text short does so on purpose.
fn is_garbled(typed: &str, now: &str) -> bool {
    let mut missing: Vec<char> = typed.chars().collect();
    let all_typed =
        now.chars().all(|shown| missing.iter().position(|it| *it == shown).map(|at| missing.remove(at)).is_some());
    all_typed && !typed.starts_with(now) && missing.len() <= 1 && missing.iter().all(|it| it.is_alphanumeric())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_slip_from_a_field_that_formats_its_text() {
        assert!(has_old_text("Bernard Leach", "Lucie", "LucieLeach") && has_old_text("Name", "Jo", "NameJo"));
        assert!(!has_old_text("$5", "7", "$7") && !has_old_text("Jo", "Jo", "Jo") && !has_old_text("Al", "Jo", "Al"));
        assert!(is_garbled("Lucie", "Lcuie") && is_garbled("Lucie", "Lcie"));
        assert!(["Lucie", "Luci", "LUCIE", "•••••", ""].iter().all(|now| !is_garbled("Lucie", now)));
    }
}
