//! Finds the reports of Java crashes, native crashes and ANRs among log entries. No I/O.

use super::logcat::Entry;
use crate::device::{CrashKind, CrashReport};

/// The logcat filters that let every kind of report through. Android 5 writes native ones at level I.
pub const FILTERS: &str = "AndroidRuntime:E DEBUG:I ActivityManager:E ANRManager:E";

const MAX_OPEN_REPORTS: usize = 64;
const MAX_STACK_LINES: usize = 500;
const MAX_MESSAGE_BYTES: usize = 4 << 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Crash {
    /// `None` for shell tools such as uiautomator, whose crashes name no process.
    pub process: Option<String>,
    pub report: CrashReport,
}

/// Reports span many lines, and those of different processes interleave.
#[derive(Default)]
pub struct CrashParser {
    open: Vec<Draft>,
}

struct Draft {
    writer: u32,
    crash: Crash,
}

impl CrashParser {
    /// Returns the oldest report early if too many are open.
    pub fn feed(&mut self, entry: &Entry) -> Option<Crash> {
        let kind = match entry.tag {
            "AndroidRuntime" => CrashKind::Java,
            "DEBUG" => CrashKind::Native,
            "ActivityManager" | "ANRManager" => CrashKind::Anr,
            _ => return None,
        };
        if let Some(crash) = Crash::begin(kind, entry.message) {
            self.open.push(Draft { writer: entry.pid, crash });
            return (self.open.len() > MAX_OPEN_REPORTS).then(|| self.open.remove(0).crash).filter(Crash::is_named);
        }
        let draft = self.open.iter_mut().rfind(|draft| draft.writer == entry.pid && draft.crash.report.kind == kind)?;
        match kind {
            CrashKind::Java => draft.crash.add_java(entry.message),
            CrashKind::Native => draft.crash.add_native(entry.message.trim()),
            CrashKind::Anr => draft.crash.add_anr(entry.message),
        }
        None
    }

    /// The reports so far, in the order in which they began. One that has not yet named its exception stays open.
    pub fn take(&mut self) -> Vec<Crash> {
        self.open.extract_if(.., |draft| draft.crash.is_named()).map(|draft| draft.crash).collect()
    }
}

impl Crash {
    fn begin(kind: CrashKind, line: &str) -> Option<Self> {
        let (process, exception) = match kind {
            CrashKind::Java => line.trim_start_matches("*** ").starts_with("FATAL EXCEPTION").then_some((None, ""))?,
            CrashKind::Native => (Some(line.strip_prefix("pid: ")?.split_once(">>> ")?.1.split_once(" <<<")?.0), ""),
            CrashKind::Anr => (line.strip_prefix("ANR in ")?.split([' ', ',']).next(), "ANR"),
        };
        let report = CrashReport { kind, exception: exception.to_owned(), message: String::new(), stack: Vec::new() };
        Some(Self { process: process.map(str::to_owned), report })
    }

    fn is_named(&self) -> bool {
        !self.report.exception.is_empty()
    }

    fn add_java(&mut self, line: &str) {
        let text = line.trim();
        if self.is_named() {
            // Only Java indents by a tab: a message can hold a JavaScript stack too.
            if (line.starts_with('\t') && text.starts_with("at ")) || text.starts_with("Caused by: ") {
                self.add_frame(text);
            } else if self.report.stack.is_empty() {
                self.add_message(text);
            }
        } else if let Some(rest) = text.strip_prefix("Process: ") {
            self.process = rest.split(',').next().map(str::to_owned);
        } else if !text.starts_with("PID: ") {
            let (exception, message) = text.split_once(':').unwrap_or((text, ""));
            self.report.exception = exception.to_owned();
            self.add_message(message.trim());
        }
    }

    fn add_native(&mut self, line: &str) {
        if let Some(message) = line.strip_prefix("Abort message: ") {
            self.report.message = message.trim_matches('\'').trim().to_owned();
        } else if line.starts_with('#') && line.contains(" pc ") {
            self.add_frame(line);
        } else if let Some((name, rest)) = signal(line).filter(|_| !self.is_named()) {
            self.report.exception = name.to_owned();
            self.add_message(rest.trim_start_matches([',', ' ']));
        }
    }

    fn add_anr(&mut self, line: &str) {
        if let Some(reason) = line.strip_prefix("Reason: ").filter(|_| self.report.message.is_empty()) {
            self.add_message(reason.trim());
        }
    }

    fn add_frame(&mut self, frame: &str) {
        if self.report.stack.len() < MAX_STACK_LINES {
            self.report.stack.push(frame.to_owned());
        }
    }

    fn add_message(&mut self, line: &str) {
        let message = &mut self.report.message;
        if !line.is_empty() && message.len() < MAX_MESSAGE_BYTES {
            message.extend((!message.is_empty()).then_some('\n'));
            message.push_str(line);
        }
    }
}

/// Splits `signal 11 (SIGSEGV), code 1` into the name and what follows it.
fn signal(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("signal ")?.split_once('(')?.1.split_once(')')
}

/// Every report in a whole log.
pub fn parse(log: &str) -> Vec<Crash> {
    let mut parser = CrashParser::default();
    let mut crashes: Vec<Crash> =
        log.lines().filter_map(Entry::parse).filter_map(|entry| parser.feed(&entry)).collect();
    crashes.extend(parser.take());
    crashes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const JAVA: &str = "FATAL EXCEPTION: main\nProcess: a.b:sync, PID: 7\na.Failure: first: line\nsecond line\n\
                        \tat a.B.c(B.java:1)\nCaused by: a.Cause\n\tat a.B.d(B.java:2)\n\t... 3 more";
    const NATIVE: &str = "*** ***\npid: 7, tid: 8, name: worker  >>> a.b <<<\nsignal 6 (SIGABRT), code -1\n\
                          Abort message: 'no room'\nbacktrace:\n      #00 pc 0001  /lib/libc.so (abort+1)";
    const ANR: &str = "ANR in a.b (a.b/.Main)\nPID: 7\nReason: Input dispatching timed out\n  9% 12/c.d: 5% user";

    fn logged(pid: u32, tag: &str, text: &str) -> Vec<String> {
        text.lines().map(|line| format!("03-01 09:41:00.250 {pid:5} {pid:5} E {tag:<8}: {line}\n")).collect()
    }

    fn reports() -> [Vec<String>; 3] {
        [logged(7, "AndroidRuntime", JAVA), logged(9, "DEBUG", NATIVE), logged(1, "ActivityManager", ANR)]
    }

    #[test]
    fn reads_each_kind() {
        let crashes = parse(&reports().concat().concat());
        let heads: Vec<_> = crashes
            .iter()
            .map(|Crash { process, report }| (process.as_deref().unwrap(), &*report.exception, &*report.message))
            .collect();
        let java = ("a.b:sync", "a.Failure", "first: line\nsecond line");
        assert_eq!(heads, [java, ("a.b", "SIGABRT", "no room"), ("a.b", "ANR", "Input dispatching timed out")]);
        assert_eq!(crashes[0].report.stack, ["at a.B.c(B.java:1)", "Caused by: a.Cause", "at a.B.d(B.java:2)"]);
        assert_eq!(crashes[1].report.stack, ["#00 pc 0001  /lib/libc.so (abort+1)"]);
    }

    #[test]
    fn a_storm_of_crashes_loses_none() {
        assert_eq!(parse(&logged(7, "AndroidRuntime", JAVA).concat().repeat(200)).len(), 200);
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(128))]

        #[test]
        fn interleaving_changes_no_report(turns in prop::collection::vec(0..3_usize, 0..30)) {
            let mut writers = reports().map(Vec::into_iter);
            let mut log: String = turns.iter().filter_map(|turn| writers[*turn].next()).collect();
            log.extend(writers.into_iter().flatten());
            let mut crashes = parse(&log);
            crashes.sort_by_key(|crash| crash.report.kind as u8);
            prop_assert_eq!(crashes, parse(&reports().concat().concat()));
        }

        #[test]
        fn a_report_is_taken_once_wherever_a_marker_falls(cut in 0..18_usize) {
            let (mut parser, mut crashes) = (CrashParser::default(), Vec::new());
            for (index, line) in reports().concat().iter().enumerate() {
                crashes.extend(parser.feed(&Entry::parse(line).unwrap()));
                if index == cut {
                    crashes.extend(parser.take());
                }
            }
            crashes.extend(parser.take());
            let exceptions: Vec<_> = crashes.iter().map(|crash| crash.report.exception.as_str()).collect();
            prop_assert_eq!(exceptions, ["a.Failure", "SIGABRT", "ANR"]);
        }
    }
}
