//! Runs of cases, crashes and dependencies as JUnit XML, as Jenkins and GitLab read it.

use std::fmt::Write;
use std::path::Path;

use super::{Findings, markup as escape};
use crate::model::{Case, CaseRun, CaseVerdict, Crash, Dependency, Knowledge, Status};

struct Suite {
    name: String,
    /// Each with its `failure` or `error`, if it has one.
    tests: Vec<(Option<&'static str>, String)>,
    milliseconds: u64,
}

/// `session` is the folder that holds the screenshots, if it will still be there.
pub fn document(target: &str, knowledge: &Knowledge, runs: &[(&Case, &CaseRun)], session: Option<&Path>) -> String {
    join(&[cases(target, knowledge, runs, session)])
}

/// The cases that have run, each crash as a test that failed unless it is known, and each dependency.
pub fn findings(target: &str, knowledge: &Knowledge, findings: &Findings, session: Option<&Path>) -> String {
    let runs = findings.cases.iter().filter_map(|case| Some((*case, knowledge.case_runs.get(&case.id)?)));
    let suite = |kind: &str, tests| Suite { name: format!("{target} {kind}"), tests, milliseconds: 0 };
    let mut suites = vec![
        cases(target, knowledge, &Vec::from_iter(runs), session),
        suite("crashes", findings.crashes.iter().map(|it| crash(target, knowledge, it)).collect()),
        suite("dependencies", findings.dependencies.iter().map(|it| dependency(target, knowledge, it)).collect()),
    ];
    suites.retain(|suite| !suite.tests.is_empty());
    if suites.is_empty() {
        // Jenkins takes a report with no tests for a fault.
        let name = if findings.only.is_some() { "Has run" } else { "No crash was seen" };
        let failure = findings.only.map(|_| ("error", "The case has not been run.".to_owned()));
        suites.push(suite("session", vec![finding(&format!("{target}.Session"), name, failure, "")]));
    }
    join(&suites)
}

fn cases(target: &str, knowledge: &Knowledge, runs: &[(&Case, &CaseRun)], session: Option<&Path>) -> Suite {
    let tests = runs.iter().map(|(case, run)| (element(run.verdict), test_case(target, knowledge, case, run, session)));
    Suite {
        name: target.into(),
        tests: tests.collect(),
        milliseconds: runs.iter().map(|(_, run)| run.milliseconds).sum(),
    }
}

fn crash(target: &str, knowledge: &Knowledge, crash: &Crash) -> (Option<&'static str>, String) {
    let steps = crash.flow.iter().flat_map(|flow| knowledge.flow_steps(flow)).zip(1..);
    let steps = steps.map(|(step, number)| format!("{number}. {}", knowledge.describe(step)));
    let body: Vec<String> =
        steps.chain(crash.stack.iter().cloned()).map(|line| format!("\n{}", escape(&line))).collect();
    let message = format!("{} ({})", crash.message, knowledge.describe_flow(crash));
    let failure = (!knowledge.triage(crash.id).known).then_some(("failure", message));
    finding(&format!("{target}.Crashes"), &format!("{} {}", crash.id, crash.exception), failure, &body.concat())
}

fn dependency(target: &str, knowledge: &Knowledge, dependency: &Dependency) -> (Option<&'static str>, String) {
    let tag = match dependency.status {
        Status::Refuted => Some("failure"),
        Status::Unreachable => Some("error"),
        Status::Confirmed | Status::Proposed => None,
    };
    let name = format!("{} {}", dependency.id, knowledge.describe_dependency(dependency));
    finding(&format!("{target}.Dependencies"), &name, tag.map(|tag| (tag, dependency.reason.clone())), "")
}

/// `body` is escaped already.
fn finding(
    class: &str,
    name: &str,
    failure: Option<(&'static str, String)>,
    body: &str,
) -> (Option<&'static str>, String) {
    let mut xml = format!("    <testcase classname=\"{}\" name=\"{}\" time=\"0\">\n", escape(class), escape(name));
    if let Some((tag, message)) = &failure {
        let message = escape(message);
        writeln!(xml, "      <{tag} message=\"{message}\">{message}{body}</{tag}>").ok();
    }
    (failure.map(|(tag, _)| tag), xml + "    </testcase>\n")
}

fn join(suites: &[Suite]) -> String {
    let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n".to_owned();
    for Suite { name, tests, milliseconds } in suites {
        let count = |tag| tests.iter().filter(|(own, _)| *own == Some(tag)).count();
        writeln!(
            xml,
            "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"0\" time=\"{}\">",
            escape(name),
            tests.len(),
            count("failure"),
            count("error"),
            seconds(*milliseconds),
        )
        .ok();
        xml.extend(tests.iter().map(|(_, test)| test.as_str()).chain(["  </testsuite>\n"]));
    }
    xml + "</testsuites>\n"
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
