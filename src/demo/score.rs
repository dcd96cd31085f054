//! Scores an explorer's confirmed dependencies against the truth.

use std::fmt;

use super::truth::{Dependency, Truth};
use super::wiring::{Names, words};

/// A confirmed dependency as `summary --json` gives it, with titles in place of page ids.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    pub causes: Vec<ClaimedCause>,
    pub effect_page: String,
    pub effect_label: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClaimedCause {
    pub label: String,
    pub page: String,
    /// Only quoted: a change that has an effect has one in either direction.
    pub value: String,
}

/// Recall is `right / planted`, and precision is `real / (real + wrong)`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    /// Planted dependencies that some claim names exactly.
    pub right: usize,
    pub planted: usize,
    /// Claims whose causes all affect the effect's page.
    pub real: usize,
    pub wrong: usize,
    /// The names of the planted dependencies that are not right.
    pub missed: Vec<String>,
    pub wrong_claims: Vec<String>,
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let causes = self.causes.iter().map(|cause| format!("{}: {} = {}", cause.page, cause.label, cause.value));
        write!(out, "{} → {}", Vec::from_iter(causes).join(" + "), self.effect_page)?;
        self.effect_label.iter().try_for_each(|label| write!(out, ": {label}"))
    }
}

/// A claim in the app's own terms.
struct Reading {
    /// The variables that each cause writes.
    causes: Vec<Names>,
    pages: Names,
    label: Option<Vec<String>>,
    is_real: bool,
}

impl Reading {
    fn names(&self, dependency: &Dependency, variables: &[String]) -> bool {
        let same_widget = self.label.is_some() && self.label == dependency.effect.label.as_deref().map(words);
        self.causes.len() == variables.len()
            && variables.iter().all(|variable| self.causes.iter().any(|cause| cause.contains(variable)))
            && self.causes.iter().all(|cause| variables.iter().any(|variable| cause.contains(variable)))
            && (same_widget || self.pages.contains(&dependency.effect.page.id))
    }
}

impl Truth {
    pub fn judge(&self, claims: &[Claim]) -> Score {
        let readings: Vec<_> = claims.iter().map(|claim| self.read(claim)).collect();
        let mut is_real: Vec<_> = readings.iter().map(|reading| reading.is_real).collect();
        let mut missed = Vec::new();
        for (dependency, variables) in self.dependencies.iter().zip(&self.wiring.planted) {
            let naming = (0..claims.len()).filter(|&claim| readings[claim].names(dependency, variables));
            let naming: Vec<_> = naming.collect();
            if naming.is_empty() {
                missed.push(dependency.name.clone());
            }
            // A claim that is right by its widget is real, whatever it calls the page.
            naming.into_iter().for_each(|claim| is_real[claim] = true);
        }
        let wrong = claims.iter().zip(is_real).filter(|(_, is_real)| !is_real);
        let wrong_claims: Vec<_> = wrong.map(|(claim, _)| claim.to_string()).collect();
        let (planted, wrong) = (self.dependencies.len(), wrong_claims.len());
        Score { right: planted - missed.len(), planted, real: claims.len() - wrong, wrong, missed, wrong_claims }
    }

    fn read(&self, claim: &Claim) -> Reading {
        let wiring = &self.wiring;
        let pages = wiring.pages(&claim.effect_page);
        let causes: Vec<_> = claim.causes.iter().map(|cause| wiring.written_by(&cause.label, &cause.page)).collect();
        let affects = |(cause, variables): (&ClaimedCause, &Names)| {
            words(&cause.page) == words(&claim.effect_page)
                || (wiring.is_titled(&cause.page) && !wiring.pages(&cause.page).is_disjoint(&pages))
                || wiring.affects(variables, &pages)
        };
        let is_real = !causes.is_empty() && claim.causes.iter().zip(&causes).all(affects);
        Reading { causes, pages, label: claim.effect_label.as_deref().map(words), is_real }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::demo::app;

    fn truth(name: &str) -> Truth {
        Truth::of(&app::parse(&app::source(name).unwrap()).unwrap())
    }

    /// Reads `PAGE: LABEL + PAGE: LABEL > PAGE: LABEL`, where the last label is optional.
    fn claim(text: &str) -> Claim {
        let (causes, effect) = text.split_once(" > ").unwrap();
        let causes = causes.split(" + ").filter_map(|cause| cause.split_once(": "));
        let (page, label) = effect.split_once(": ").map_or((effect, None), |(page, label)| (page, Some(label.into())));
        let causes =
            causes.map(|(page, label)| ClaimedCause { label: label.into(), page: page.into(), value: "on".into() });
        Claim { causes: causes.collect(), effect_page: page.into(), effect_label: label }
    }

    fn check(app: &str, cases: &[(&str, &str)]) {
        let truth = truth(app);
        for (text, expected) in cases {
            let score = truth.judge(&[claim(text)]);
            let right = truth
                .dependencies
                .iter()
                .map(|it| it.name.as_str())
                .find(|name| !score.missed.iter().any(|it| it == name));
            assert_eq!(right.unwrap_or(if score.wrong == 1 { "wrong" } else { "real" }), *expected, "{text}");
        }
    }

    #[test]
    fn pages_and_controls_are_known_by_an_explorers_words() {
        check(
            "media",
            &[
                ("video and audio: AUTOPLAY, Keep going with a related video > Now playing", "up-next"),
                ("Video and audio: Autoplay > Some video: Up next", "up-next"),
                ("Default resolution: Default resolution > Now playing", "case1-resolution"),
                ("Slow Physics: Subscribed > Tidecast › Subscriptions", "case2-feed"),
                ("Content: Canada > Home", "regional-charts"),
                ("Edit profile: Save > Home", "greeting"),
                ("Edit profile: Display name > Home", "greeting"),
                ("New playlist: Create > Save to playlist", "playlist-picker"),
                ("Playlists: New playlist > Save to playlist", "playlist-picker"),
                ("Save to playlist: Road trip > Road trip", "real"),
            ],
        );
        check(
            "notes",
            &[
                ("Storage: Backup location > More options (All notes)", "backup"),
                ("More options (All notes): Back up now > Storage", "restore"),
                ("Storage: Backup location > More options (Packing list)", "wrong"),
            ],
        );
        check("reise", &[("Einstellungen: Testlabor > Start: ÜBERRASCHUNGSZIEL", "surprise")]);
    }

    #[test]
    fn a_missing_spare_or_indirect_cause_is_not_right_and_an_idle_one_is_wrong() {
        check(
            "media",
            &[
                ("Accessibility: Show captions + Content: Content language > Now playing", "translation"),
                ("Accessibility: Show captions > Now playing", "real"),
                ("Accessibility: Show captions + Accessibility: Show captions > Now playing", "real"),
                ("Video and audio: Autoplay + Content: Content language > Now playing", "real"),
                ("Storage: Download folder > Downloads", "real"),
                ("Advanced: Experimental features > Sleep timer", "real"),
                ("Notifications: New uploads > Notifications", "real"),
                ("Video and audio: Autoplay + Accessibility: Haptic feedback > Now playing", "wrong"),
                ("Video and audio: Autoplay > Licences", "wrong"),
                ("Privacy: Autoplay > Now playing", "wrong"),
                ("Nowhere: Nothing > Elsewhere", "wrong"),
                (" > Home", "wrong"),
            ],
        );
    }

    #[test]
    fn a_repeated_claim_is_right_once_and_a_wrong_one_is_quoted() {
        let right = claim("Video and audio: Autoplay > Now playing");
        let score = truth("media").judge(&[right.clone(), right, claim("Privacy: Crash reports > Home: Search")]);
        assert_eq!((score.right, score.planted, score.real, score.wrong, score.missed.len()), (1, 15, 2, 1, 14));
        assert_eq!(score.wrong_claims, ["Privacy: Crash reports = on → Home: Search"]);
    }

    #[test]
    fn the_truth_of_every_app_scores_full_marks() {
        let title =
            |place: &crate::demo::Place| place.titles.first().map_or("More options (All notes)".into(), String::clone);
        for name in app::names().into_iter().chain(["generated-5", "generated-300-2"]) {
            let truth = truth(name);
            let claims = truth.dependencies.iter().map(|Dependency { causes, effect, .. }| {
                let causes = causes.iter().map(|it| format!("{}: {}", title(&it.page), it.label));
                claim(&format!("{} > {}", Vec::from_iter(causes).join(" + "), title(&effect.page)))
            });
            let score = truth.judge(&Vec::from_iter(claims));
            assert_eq!((score.missed, score.wrong_claims), (vec![], vec![]), "{name}");
        }
    }
}
