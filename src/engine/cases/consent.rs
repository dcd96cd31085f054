//! Which held actions a case's own words ask for.

use crate::analysis::cues;
use crate::analysis::judging::wording::{Class, mentions};
use crate::analysis::vocabulary::Sense;
use crate::model::{CaseStep, Part, Risk, Script};
use crate::screen::text::words;
use crate::screen::{Screen, Widget};

/// Paying and deleting an account are never among them.
pub fn asked_for(script: &Script, step: &CaseStep, screen: &Screen, widget: &Widget) -> Vec<Risk> {
    if step.part == Part::Way || step.because.is_some() {
        return Vec::new();
    }
    let actions = script.steps.iter().map(|it| it.action.as_str()).chain([script.text.as_str()]);
    let asked = if step.clause.is_empty() { actions.collect::<Vec<_>>().join(" ") } else { step.clause.clone() };
    risks_named(&asked, &cues::meaning(screen, widget))
}

/// `does` is what the widget says that it does.
fn risks_named(asked: &str, does: &str) -> Vec<Risk> {
    let forbids = words(asked)
        .windows(2)
        .any(|pair| Class::Denial.has(&pair[0]) && words(does).iter().any(|word| mentions(&pair[1], word)));
    let names = |sense: Sense| {
        let has_its_verb = |verb: &str| verb.split(' ').all(|word| mentions(asked, word.trim_end_matches('*')));
        !forbids && (sense.within(asked) || sense.find(does).is_some_and(has_its_verb))
    };
    let logs_out = Sense::Account.find(does).is_some_and(|it| Sense::Removal.within(it) && !Sense::Deleting.within(it));
    let asks_to_log_out = logs_out && names(Sense::Account);
    // The question of a dialog that logs out may well say what will be removed.
    let granted = [
        (Risk::Sending, names(Sense::Sending)),
        (Risk::Deleting, names(Sense::Deleting) || asks_to_log_out),
        (Risk::Account, asks_to_log_out),
    ];
    granted.into_iter().filter(|(_, is_asked)| *is_asked).map(|(risk, _)| risk).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_lift_the_guard_but_not_for_money_or_an_account() {
        assert_eq!(risks_named("a note can be deleted", "Delete"), [Risk::Deleting]);
        assert!(risks_named("sign out", "Log out").contains(&Risk::Account));
        assert!(!risks_named("delete my account", "Delete account").contains(&Risk::Account));
        assert_eq!([risks_named("pay now", "Pay now"), risks_named("do not send it", "Send")], [[], []]);
        assert_eq!(risks_named("open the draft", "Send"), []);
    }
}
