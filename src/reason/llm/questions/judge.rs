//! Whether an expectation holds, by evidence that is really on the screen.

use serde_json::{Value, json};

use super::{Question, describe, sentence};
use crate::model::{Knowledge, StateId};
use crate::reason::llm::batch::Batch;
use crate::reason::llm::bounded;
use crate::reason::llm::schema::Schema;
use crate::reason::{Judged, Trial};
use crate::screen::Role;
use crate::screen::text::clean;

const MAX_LINES: usize = 150;
const MAX_LINE: usize = 200;
const MAX_QUOTES: usize = 4;
const MAX_EXPECTATION: usize = 1000;

pub struct Exhibit {
    expectation: String,
    case: String,
    deeds: Vec<String>,
    before: Vec<String>,
    /// What showed on the way, and has gone.
    passed: Vec<String>,
    now: Vec<String>,
    whole: bool,
}

impl Exhibit {
    pub fn new(knowledge: &Knowledge, trial: &Trial) -> Self {
        let (before, mut now) = (lines(knowledge, &[trial.before]), lines(knowledge, trial.after));
        let mut passed = lines(knowledge, trial.since);
        passed.retain(|line| !now.contains(line) && !before.contains(line));
        let whole = trial.whole && now.len() <= MAX_LINES;
        now.truncate(MAX_LINES);
        passed.truncate(MAX_LINES);
        // The session's copy has no passwords.
        let script = knowledge.case_named(&trial.script.id).map_or(trial.script, |case| &case.script);
        Self {
            expectation: bounded(trial.expectation, MAX_EXPECTATION),
            case: bounded(&script.text, MAX_EXPECTATION),
            deeds: trial
                .deeds
                .iter()
                .map(|step| describe::short(&knowledge.describe(&knowledge.steps[*step])))
                .collect(),
            before: before.into_iter().take(MAX_LINES).collect(),
            passed,
            now,
            whole,
        }
    }

    /// Numbers are not masked, since a verdict may turn on one.
    pub fn batch(&self) -> Batch {
        let mut item = self.present();
        (item["done"], item["before"], item["in_passing"]) =
            (json!(self.deeds), json!(self.before), json!(self.passed));
        let fields = vec![
            ("reason", Schema::Text),
            ("evidence", Schema::List(Box::new(Schema::Text), 0..=MAX_QUOTES)),
            ("uses_history", Schema::Flag),
            ("verdict", Schema::one_of(["holds", "fails", "unknown"])),
        ];
        Batch::new(Question::Judge, vec![item], fields)
    }

    /// All that decides a verdict that makes no use of how the screen was reached.
    pub fn present(&self) -> Value {
        json!({"expectation": self.expectation, "case": self.case, "now": self.now, "whole_page": self.whole})
    }

    pub fn read(&self, answer: &Value) -> Judged {
        let said = sentence(&answer["reason"]);
        let quotes: Vec<String> = answer["evidence"].as_array().into_iter().flatten().map(sentence).collect();
        let is_shown = |quote: &&String| self.now.iter().chain(&self.passed).any(|line| is_quoted(line, quote));
        let unknown = |why: &str| Judged { holds: None, reason: format!("the model {why} (\"{said}\")") };
        match (answer["verdict"].as_str(), quotes.iter().find(|quote| !is_shown(quote))) {
            (Some("holds" | "fails"), Some(false_quote)) => {
                unknown(&format!("quoted \"{}\", which is not on the screen", describe::short(false_quote)))
            }
            (Some("holds"), None) if quotes.is_empty() => unknown("quoted no evidence"),
            (Some("fails"), None) if quotes.is_empty() && !self.whole => unknown("did not see the whole page"),
            (Some(verdict @ ("holds" | "fails")), None) => {
                let shown = quotes.iter().take(MAX_QUOTES).map(|it| format!(", citing \"{}\"", describe::short(it)));
                let reason = format!("the model says \"{said}\"{}", shown.collect::<String>());
                Judged { holds: Some(verdict == "holds"), reason }
            }
            _ => unknown("could not tell"),
        }
    }
}

/// A line for each widget. The screens of one page overlap, so a later one adds only what is new.
fn lines(knowledge: &Knowledge, states: &[StateId]) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for state in states {
        let title = Some(&knowledge.screen(*state).title).filter(|title| !title.is_empty());
        let widgets = describe::widgets(knowledge, *state).map(|at| (knowledge.label(at), knowledge.widget(at)));
        let widgets = widgets.filter(|(label, widget)| !label.is_empty() || !widget.detail.is_empty());
        let widgets = widgets.map(|(label, widget)| {
            let detail = if widget.detail.is_empty() { String::new() } else { format!(" | {}", widget.detail) };
            let value = match (widget.role, widget.on) {
                (Role::Switch, true) => " [on]",
                (Role::Switch, false) => " [off]",
                (_, true) => " [selected]",
                (_, false) => "",
            };
            let (text, disabled) = (format!("{label}{detail}"), if widget.disabled { " [disabled]" } else { "" });
            format!("{}: {}{value}{disabled}", widget.role.name(), bounded(&text, MAX_LINE))
        });
        let shown = title.map(|title| format!("title: {}", bounded(title, MAX_LINE))).into_iter().chain(widgets);
        let new: Vec<String> = shown.filter(|line| !all.contains(line)).collect();
        all.extend(new);
    }
    all
}

/// Whole words of the line, and some of them the app's own.
fn is_quoted(line: &str, quote: &str) -> bool {
    let (line, quote) = (line.to_lowercase(), clean(quote).to_lowercase());
    let text_start = line.find(": ").map_or(0, |colon| colon + 2);
    let text_end = line.trim_end_matches(" [disabled]");
    let text_end = [" [on]", " [off]", " [selected]"].iter().fold(text_end, |text, it| text.trim_end_matches(it)).len();
    let joins = |a: Option<char>, b: Option<char>| [a, b].iter().all(|c| c.is_some_and(|c| c.is_ascii_alphanumeric()));
    quote.contains(char::is_alphanumeric)
        && line.match_indices(&quote).any(|(start, _)| {
            let end = start + quote.len();
            let cuts_a_word = joins(line[..start].chars().next_back(), quote.chars().next())
                || joins(quote.chars().next_back(), line[end..].chars().next());
            !cuts_a_word && end > text_start && start < text_end
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(verdict: &str, evidence: &[&str], whole: bool) -> Option<bool> {
        let now = ["switch: Autoplay [off]", "text: 13 songs"].map(String::from).into();
        let (before, passed) = (vec!["text: Empty".into()], vec!["message: Saved".into()]);
        let exhibit =
            Exhibit { expectation: "".into(), case: "".into(), deeds: Vec::new(), before, passed, now, whole };
        exhibit.read(&json!({"reason": "So.", "evidence": evidence, "verdict": verdict})).holds
    }

    #[test]
    fn holds_only_by_words_that_are_on_the_screen() {
        for evidence in [&["13 Songs"][..], &["switch: Autoplay [off]"], &["Saved", "Autoplay"]] {
            assert_eq!(verdict("holds", evidence, true), Some(true), "{evidence:?}");
        }
        let invented = [&["3 songs"][..], &["Autoplay [on]"], &["Empty"], &["Saved", "Done"]];
        for evidence in invented.into_iter().chain([&[][..], &[""], &["switch"], &["off"], &[":"]]) {
            assert_eq!(verdict("holds", evidence, true), None, "{evidence:?}");
        }
    }

    #[test]
    fn absence_counts_only_on_a_whole_page() {
        assert_eq!([true, false].map(|whole| verdict("fails", &[], whole)), [Some(false), None]);
    }
}
