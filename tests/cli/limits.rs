//! Input past the stated limits is refused, by a process whose memory is capped.

use crate::support::{Finished, Running, Sandbox};

const CAP_KIB: u32 = 1_000_000;

#[track_caller]
fn capped(sandbox: &Sandbox, arguments: &str) -> Finished {
    let line = format!("ulimit -v {CAP_KIB}; exec \"$0\" {arguments}");
    Running::start(sandbox.program("/bin/sh").args(["-c", &line, Sandbox::BINARY])).finish()
}

/// Each is three bytes in the file, and hundreds once it is read.
fn empty_objects() -> String {
    format!("[{}{{}}]", "{},".repeat(6_000_000))
}

#[test]
fn a_dump_that_is_too_deep_or_too_wide() {
    let sandbox = Sandbox::new();
    for (name, nodes, limit) in [("deep.xml", "<node>", "1000"), ("wide.xml", "<node/>", "200000")] {
        sandbox.write(name, format!("<hierarchy>{}</hierarchy>", nodes.repeat(4_000_000)));
        capped(&sandbox, &format!("inspect {name}")).refuses(2, &[name, limit]);
    }
}

#[test]
fn a_state_with_millions_of_views() {
    let sandbox = Sandbox::new();
    sandbox.write("rec/states/state_1.json", format!(r#"{{"state_str": "a", "views": {}}}"#, empty_objects()));
    capped(&sandbox, "import rec --session s").refuses(2, &["state_1.json", "400000 objects"]);
}

#[test]
fn a_journal_line_with_millions_of_widgets() {
    let sandbox = Sandbox::new();
    sandbox.write("s/session.json", r#"{"format": 1, "target": "a.b", "settings": null}"#);
    let state = format!(r#"{{"state": {{"id": 1, "screen": {{"widgets": {}}}}}}}"#, empty_objects());
    sandbox.write("s/journal.jsonl", format!("{{\"seq\": 1, \"time\": 1, \"record\": {state}}}\n"));
    capped(&sandbox, "summary s").refuses(2, &["journal.jsonl", "400000 objects"]);
}

#[test]
fn suites_that_are_too_wide_too_deep_or_unfold_without_end() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --app generated-5 --events 2 --session s").completes();
    let level = |at: usize| format!("l{}: &l{} [{}]\n", at + 1, at + 1, vec![format!("*l{at}"); 9].join(", "));
    for (name, content, cause) in [
        ("wide.csv", format!("id,title\n{}\n", ",".repeat(50_000_000)), "4000000 cells"),
        ("deep.yaml", "- ".repeat(1_000_000), "32"),
        ("aliases.yaml", format!("l0: &l0 [x]\n{}", String::from_iter((0..12).map(level))), "5000000"),
    ] {
        sandbox.write(name, content);
        capped(&sandbox, &format!("cases map {name} --session s")).refuses(2, &[name, cause]);
    }
}
