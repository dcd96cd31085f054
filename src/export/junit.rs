//! The runs of cases as JUnit XML, as Jenkins and GitLab read it.

use std::fmt::Write;
use std::path::Path;

use crate::model::{Case, CaseRun, CaseVerdict, Knowledge};

/// `session` is the folder that holds the screenshots, if it will still be there.
pub fn document(target: &str, knowledge: &Knowledge, runs: &[(&Case, &CaseRun)], session: Option<&Path>) -> String {
    let count = |tag| runs.iter().filter(|(_, run)| element(run.verdict) == Some(tag)).count();
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  \
         <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"0\" time=\"{}\">\n",
        escape(target),
        runs.len(),
        count("failure"),
        count("error"),
        seconds(runs.iter().map(|(_, run)| run.milliseconds).sum()),
    );
    runs.iter().for_each(|(case, run)| xml.push_str(&test_case(target, knowledge, case, run, session)));
    xml + "  </testsuite>\n</testsuites>\n"
}

/// Whatever fails our run must fail theirs, so nothing is `skipped`.
fn element(verdict: CaseVerdict) -> Option<&'static str> {
    match verdict {
        CaseVerdict::Passed => None,
        CaseVerdict::Failed | CaseVerdict::Flaky => Some("failure"),
        _ => Some("error"),
    }
}

fn test_case(target: &str, knowledge: &Knowledge, case: &Case, run: &CaseRun, session: Option<&Path>) -> String {
    let script = &case.script;
    // Jenkins splits a class from its package at the last dot.
    let class = if script.section.is_empty() { "Cases".into() } else { script.section.replace('.', " ") };
    let (class, name) = (escape(&format!("{target}.{class}")), escape(&format!("{} {}", script.id, script.text)));
    let mut xml =
        format!("    <testcase classname=\"{class}\" name=\"{name}\" time=\"{}\">\n", seconds(run.milliseconds));
    if let Some(tag) = element(run.verdict) {
        let (verdict, reason) = (run.verdict, escape(&run.reason));
        let stack = run.crash.iter().flat_map(|crash| &knowledge.crashes[*crash].stack);
        let stack: String = stack.map(|frame| format!("\n{}", escape(frame))).collect();
        writeln!(xml, "      <{tag} type=\"{verdict}\" message=\"{reason}\">{verdict}: {reason}{stack}</{tag}>").ok();
    }
    // Only our own line may be read as an attachment.
    let mut lines: Vec<String> = run.healings.iter().map(|it| it.to_string().replace("[[", "[ [")).collect();
    let last = run.span.filter(|_| run.verdict != CaseVerdict::Passed).map(|(_, last)| knowledge.steps[last].to);
    if let Some((picture, folder)) = last.and_then(|state| knowledge.states[state].picture.as_ref()).zip(session) {
        lines.push(format!("[[ATTACHMENT|{}]]", folder.join("blobs").join(&picture.0).display()));
    }
    if !lines.is_empty() {
        let lines: Vec<String> = lines.iter().map(|line| escape(line)).collect();
        writeln!(xml, "      <system-out>{}</system-out>", lines.join("\n")).ok();
    }
    xml + "    </testcase>\n"
}

fn seconds(milliseconds: u64) -> String {
    format!("{}.{:03}", milliseconds / 1000, milliseconds % 1000)
}

/// XML 1.0 has no way to write most control characters.
fn escape(text: &str) -> String {
    let plain = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    quick_xml::escape::escape(plain).into_owned()
}
