//! Fastbot's log: an `action type:` line for each step, and after it what was sent.

use crate::screen::{Bounds, Verb};

#[derive(Debug, Default, PartialEq)]
pub struct Log {
    pub package: Option<String>,
    /// Whether it has the line that a run begins with, or its steps' numbers.
    pub is_anchored: bool,
    pub steps: Vec<Step>,
}

#[derive(Debug, PartialEq)]
pub struct Step {
    /// The N of its `step-N-…xml`, which is the screen before it.
    pub number: u64,
    pub activity: String,
    pub verb: Verb,
    pub touch: Option<Bounds>,
    pub text: Option<String>,
    /// How Fastbot brought the app back before the next step, if it had to.
    pub relaunch: Option<Verb>,
}

impl Step {
    fn take_in(&mut self, message: &str) {
        if let Some(rest) = message.strip_prefix(":Sending Touch (ACTION_DOWN):") {
            self.touch = self.touch.or_else(|| spot(rest));
        } else if let Some(text) = message.strip_prefix("Input text is ").filter(|_| self.verb == Verb::Tap) {
            (self.verb, self.text) = (Verb::Input, Some(text.to_owned()));
        } else if message.starts_with("// CRASH:") || message.starts_with("// NOT RESPONDING:") {
            self.relaunch = Some(Verb::Restart);
        } else if message.contains("not testing app") && !self.verb.is_launch() {
            self.relaunch = self.relaunch.or(Some(Verb::Resume));
        } else if message.starts_with("//") && message.contains("fuzz") && !self.verb.is_launch() {
            // Random events followed, so the next screen is not this action's doing.
            (self.verb, self.text) = (Verb::Other, None);
        }
    }
}

/// Of several runs in one file the last counts, as only its trees are in the output folder.
pub fn parse(text: &str) -> Log {
    let (mut log, mut activity) = (Log::default(), "");
    for message in text.lines().filter_map(message) {
        if message.starts_with("// Monkey: seed=") {
            (log.is_anchored, log.steps) = (true, Vec::new());
        } else if let Some(package) = message.strip_prefix("// AllowPackage: ") {
            log.package = Some(package.trim().to_owned());
        } else if let Some(name) = message.strip_prefix("// current activity is ") {
            activity = name.trim();
        } else if let Some(kind) = message.strip_prefix("action type: ") {
            let number = log.steps.last().map_or(1, |last| last.number.saturating_add(1));
            let verb = verb(kind.trim());
            log.steps.push(Step { number, activity: activity.into(), verb, touch: None, text: None, relaunch: None });
        } else if let Some(step) = log.steps.last_mut() {
            match saved_as(message) {
                Some(number) => (step.number, log.is_anchored) = (number, true),
                None => step.take_in(message),
            }
        }
    }
    log
}

/// What follows `[Fastbot]` and the time or the level.
fn message(line: &str) -> Option<&str> {
    let rest = line.split_once("[Fastbot]")?.1.trim_end_matches('\r');
    let after_time = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let after_level = || rest.strip_prefix("*** ")?.split_once(" ***");
    Some(after_time.or_else(after_level).map_or(rest, |(_, message)| message).trim_start())
}

/// With `max.debug`, the log numbers its steps.
fn saved_as(message: &str) -> Option<u64> {
    message.strip_prefix("Saving GUI tree to ")?.rsplit_once(" at step ")?.1.split(' ').next()?.parse().ok()
}

/// Scrolls are named for the way that the finger goes.
fn verb(kind: &str) -> Verb {
    match kind {
        "CLICK" => Verb::Tap,
        "LONG_CLICK" => Verb::LongPress,
        "BACK" => Verb::Back,
        "SCROLL_BOTTOM_UP" | "SCROLL_BOTTOM_UP_N" => Verb::ScrollDown,
        "SCROLL_TOP_DOWN" => Verb::ScrollUp,
        "SCROLL_RIGHT_LEFT" => Verb::ScrollRight,
        "SCROLL_LEFT_RIGHT" => Verb::ScrollLeft,
        "START" => Verb::Resume,
        "RESTART" => Verb::Restart,
        "CLEAN_RESTART" => Verb::Wipe,
        _ => Verb::Other,
    }
}

/// Reads ` 0:(540.0,1219.5)`.
fn spot(text: &str) -> Option<Bounds> {
    let (x, y) = text.split_once('(')?.1.split_once(')')?.0.split_once(',')?;
    let (x, y): (f64, f64) = (x.trim().parse().ok()?, y.trim().parse().ok()?);
    Some([x, y, x + 1.0, y + 1.0].map(|side| side as i32).into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Made up, in the order in which Fastbot's source prints.
    const LOG: &str = "\
        // Monkey: seed=7 count=1000\n// AllowPackage: a.b\n// current activity is a.b.Home\n\
        action type: CLICK\n:Sending Touch (ACTION_DOWN): 0:(54.0,121.5)\n// current activity is a.b.Edit\n\
        action type: CLICK\nInput text is no fuzz\n:Sending Touch (ACTION_DOWN): 0:(9.0,9.0)\n\
        :Sending Touch (ACTION_DOWN): 0:(1.0,1.0)\n\
        action type: BACK\n// generate fuzzing action.\n\
        action type: SCROLL_BOTTOM_UP\n// the top activity is x.Launcher, not testing app, need inject restart app\n";

    fn printed(messages: &str, end: &str) -> String {
        messages.lines().map(|message| format!("[Fastbot][2024-01-02 03:04:05.678] {message}{end}")).collect()
    }

    #[test]
    fn reads_steps_with_what_was_sent() {
        let log = parse(&printed(LOG, "\n"));
        let steps: Vec<_> =
            log.steps.iter().map(|it| (it.number, it.activity.as_str(), it.verb, it.relaunch)).collect();
        let expected = [
            (1, "a.b.Home", Verb::Tap, None),
            (2, "a.b.Edit", Verb::Input, None),
            (3, "a.b.Edit", Verb::Other, None),
            (4, "a.b.Edit", Verb::ScrollDown, Some(Verb::Resume)),
        ];
        assert_eq!((log.package.as_deref(), &steps[..]), (Some("a.b"), &expected[..]));
        assert_eq!((log.steps[1].touch, log.steps[1].text.as_deref()), (Some([9, 9, 10, 10].into()), Some("no fuzz")));
        assert_eq!(parse(&printed(&LOG.repeat(2), "\r\r\n")), log);
    }

    #[test]
    fn numbers_in_the_log_outrank_counting() {
        let saving = "[Fastbot]*** INFO *** Saving GUI tree to /sdcard/r/step-41-a-b-1.xml at step 41 a b\n";
        let back = printed("action type: BACK", "\n");
        let log = parse(&format!("{back}{saving}{back}"));
        assert_eq!((log.is_anchored, log.steps[0].number, log.steps[1].number), (true, 41, 42));
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(256))]

        #[test]
        fn lines_of_other_programs_change_nothing(noise in ".{0,60}", at in 0_usize..12) {
            let whole = printed(LOG, "\n");
            let mut lines: Vec<&str> = whole.lines().collect();
            lines.insert(at, &noise);
            prop_assert_eq!(parse(&lines.join("\n")), parse(&whole));
        }

        #[test]
        fn a_log_that_is_cut_anywhere_keeps_its_earlier_steps(length in 0_usize..900) {
            let whole = printed(LOG, "\n");
            let cut = parse(&whole[..length.min(whole.len())]).steps;
            let finished = cut.len().saturating_sub(1);
            prop_assert_eq!(&cut[..finished], &parse(&whole).steps[..finished]);
        }
    }
}
