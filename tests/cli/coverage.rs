//! Totals, and JaCoCo's reports from a command.

use serde_json::{Value, json};

use crate::support::apps::{self, LAMP};
use crate::support::{Finished, Running, Sandbox, list, number, text};

const EXPLORE: &str = "explore org.example.lamp --session s";

fn figure(summary: &Value, source: &str) -> Value {
    list(&summary["coverage"]["all"]).iter().find(|it| it["source"] == source).cloned().unwrap_or_default()
}

#[test]
fn androlog_has_a_percentage_only_under_a_total_that_holds() {
    let (phone, sandbox) = apps::installed(LAMP);
    let said = sandbox.run(&format!("{EXPLORE} --events 10")).exits(0).stdout;
    let (summary, covered) = (sandbox.summary("s"), phone.truth().methods_covered);
    assert!(said.contains(&format!("Covered {covered} methods by AndroLog;")), "{said}");
    assert_eq!((&summary["coverage"]["total"], &summary["coverage"]["percent"]), (&Value::Null, &Value::Null));
    assert_eq!(
        (&figure(&summary, "manifest")["covered"], &figure(&summary, "manifest")["total"]),
        (&json!(1), &json!(1))
    );

    sandbox.write("total.json", json!({"coverageSummary": {"methods": {"total": covered * 2}}}).to_string());
    sandbox.run(&format!("{EXPLORE} --resume --coverage-total total.json")).exits(0);
    let said = sandbox.run(&format!("{EXPLORE} --resume")).exits(0).stdout;
    assert!(said.contains(&format!("{covered} of {} methods (50.0%) by AndroLog", covered * 2)), "{said}");

    sandbox.run(&format!("{EXPLORE} --resume --coverage-total 2")).exits(0);
    let coverage = &sandbox.summary("s")["coverage"];
    assert!(coverage["total"].is_null() && coverage["percent"].is_null(), "{coverage}");
    assert!(text(&coverage["warning"]).contains("stated total of 2"));
    sandbox.run("explore org.example.lamp --coverage-total none.json").refuses(2, &["none.json", "-j FILE"]);
}

#[test]
fn with_no_methods_the_figure_is_of_activities() {
    let (_phone, sandbox) = apps::installed(LAMP);
    let ended = sandbox.run(&format!("{EXPLORE} --strategy random --events 100 --coverage-tag OTHER")).exits(0);
    assert!(ended.stderr.contains("100 events: 1 of 1 activities (100.0%)"), "{}", ended.stderr);
    let coverage = &sandbox.summary("s")["coverage"];
    assert_eq!(
        [&coverage["kind"], &coverage["covered"], &coverage["total"]],
        [&json!("activities"), &json!(1), &json!(1)]
    );
}

/// Its Nth call shows only the Nth of 500 methods as run, as an app does that loses its counts each time.
const COUNTING: &str = r#"read n < calls; echo $((n + 1)) > calls; i=0
{ echo '<!DOCTYPE report SYSTEM "report.dtd"><report><package><class name="a/B">'
while [ $i -lt 500 ]; do echo "<method name='m$i' desc='()V'><counter type='METHOD' covered='$((i == n))'/></method>"; i=$((i + 1)); done
echo '</class></package></report>'; } > {out}"#;

fn with_jacoco(sandbox: &Sandbox, command: &str, options: &str) -> Finished {
    let mut call = sandbox.program(Sandbox::BINARY);
    call.args(EXPLORE.split(' ').chain(options.split(' '))).args(["--jacoco-command", command]);
    Running::start(&mut call).finish().exits(0)
}

#[test]
fn what_jacoco_newly_shows_after_a_plan_is_that_plans_gain() {
    let (_phone, sandbox) = apps::installed(LAMP);
    sandbox.write("calls", "0\n");
    with_jacoco(&sandbox, COUNTING, "--coverage-tag OTHER --strategy epidroid --events 40");
    let knowledge = sandbox.session("s").knowledge;
    let gains: Vec<u32> =
        knowledge.plans.iter().filter_map(|plan| plan.outcome.as_ref()).map(|it| it.methods).collect();
    assert!(!gains.is_empty() && gains.iter().all(|gain| *gain == 1), "{gains:?}");
    assert_eq!((knowledge.readings[0].0, knowledge.readings.last().unwrap().0), (0, knowledge.steps.len()));

    with_jacoco(&sandbox, COUNTING, "--coverage-tag OTHER --resume");
    let coverage = &sandbox.summary("s")["coverage"];
    assert_eq!(
        [&coverage["kind"], &coverage["source"], &coverage["total"]],
        [&json!("methods"), &json!("jacoco"), &json!(500)]
    );
    assert_eq!(number(&coverage["covered"]).to_string(), sandbox.read("calls").trim());
}

#[test]
fn a_jacoco_command_that_fails_is_reported_and_the_run_goes_on() {
    for (command, cause) in [
        ("echo no such file >&2; exit 1", "no such file"),
        ("echo '<report><package>'", "cut short"),
        ("true", "neither wrote"),
        ("exec /bin/sleep 600", "--jacoco-timeout"),
    ] {
        let (_phone, sandbox) = apps::installed(LAMP);
        let limit = if command.contains("sleep") { "50ms" } else { "10m" };
        let said = with_jacoco(&sandbox, command, &format!("--events 6 --reset clear --jacoco-timeout {limit}")).stderr;
        assert!(said.contains("No JaCoCo report") && said.contains(cause), "{said}");
        let summary = sandbox.summary("s");
        assert!(summary["events"] == 6 && figure(&summary, "jacoco").is_null());
    }
}
