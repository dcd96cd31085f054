//! `cases map`, on a session of the demo phone. The cases are model-written.

use std::path::Path;
use std::process::Command;

use epiweave::model::{Change, Edit, EditKind, Mapping, Record, Verdict, Vetting};
use epiweave::session::Writer;
use serde_json::Value;

use crate::support::{Sandbox, list, text};

fn explored() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("demo --app media --headless --events 1200 --session s");
    sandbox
}

fn map(sandbox: &Sandbox, cases: &str, options: &str) -> Vec<Value> {
    sandbox.write("cases.txt", cases);
    let finished = sandbox.run(&format!("cases map cases.txt --session s --json {options}"));
    let unmapped = finished.stdout.contains("\"verdict\": \"unmapped\"");
    let report: Value = serde_json::from_str(&finished.exits(unmapped.into()).stdout).unwrap();
    list(&report["cases"]).to_vec()
}

/// The steps that are not merely the way, or `unmapped`.
fn deeds(case: &Value) -> String {
    let deed = |step: &Value| {
        let value = [&step["text"], &step["ensure"]].into_iter().find(|value| !value.is_null());
        format!("{}{}", text(&step["label"]), value.map(|value| format!("={value}")).unwrap_or_default())
    };
    let steps: Vec<String> = list(&case["steps"]).iter().filter(|step| step["part"] != "way").map(deed).collect();
    if case["verdict"] == "mapped" { steps.join(" > ") } else { "unmapped".into() }
}

#[test]
fn cases_map_to_what_they_ask_for_and_to_nothing_else() {
    let sandbox = explored();
    let expected = [
        ("Turn off haptic feedback", "Haptic feedback=false"),
        ("Turn the haptic feedback check off", "Haptic feedback=false"),
        ("Check off haptic feedback", "Haptic feedback=true"),
        ("Switch subtitles on", "Show captions=true"),
        ("Check that the resolution can be set to 1080p", "1080p=true"),
        ("Make a playlist called \"Late shift\"", "Name=\"Late shift\" > Create"),
        ("Clear the watch history", "Clear history > Delete"),
        ("Like a video and check that it is in the liked videos", "Like"),
        ("Send feedback saying \"it broke\"", "What happened?=\"it broke\" > Send"),
        ("Rename a playlist to \"B\"", "unmapped"),
        ("Cast a video to the television", "unmapped"),
        ("Set the resolution to 4K", "unmapped"),
        ("Turn on parental controls", "unmapped"),
    ];
    let cases = map(&sandbox, &expected.map(|(case, _)| case).join("\n"), "");
    for (case, (_, steps)) in cases.iter().zip(expected) {
        assert!(deeds(case).ends_with(steps), "{case}");
    }
    assert_eq!(sandbox.session("s").knowledge.cases.len(), expected.len());

    let gated = "Set the check frequency to daily";
    assert_eq!(deeds(&map(&sandbox, gated, "")[0]), "New uploads=true > Daily=true");
    let mut writer = Writer::resume(&sandbox.path("s")).unwrap();
    let vetting = Vetting { verdict: Some(Verdict::Rejected), ..Vetting::default() };
    let rejections = writer
        .session
        .knowledge
        .dependencies
        .iter()
        .map(|it| Change::Dependency { id: it.id, vetting: vetting.clone() });
    writer
        .append(Record::Edit(Edit { kind: EditKind::Made, what: "reject".into(), changes: rejections.collect() }))
        .unwrap();
    drop(writer);
    let remapped = map(&sandbox, &gated.to_lowercase(), "");
    assert!(!text(&remapped[0]["reason"]).contains("Set up first"), "{}", remapped[0]);
}

#[test]
fn files_conventions_and_shards_decide_what_is_mapped() {
    let sandbox = explored();
    sandbox.write("team.toml", "start = 'Settings'\n[glossary]\nbuzz = 'haptic feedback'\n");
    assert_eq!(deeds(&map(&sandbox, "Disable the buzz", "--mappings m")[0]), "unmapped");
    let options = "--mappings m --conventions team.toml";
    assert_eq!(deeds(&map(&sandbox, "Disable the buzz", options)[0]), "Haptic feedback=false");

    let file = sandbox.path("m").read_dir().unwrap().next().unwrap().unwrap().file_name();
    let file = format!("m/{}", file.to_str().unwrap());
    let edited = sandbox.read(&file) + "\n[[step]]\npage = 'accessibility'\nlabel = 'reduce motion'\n";
    sandbox.write(&file, &edited);
    assert_eq!(deeds(&map(&sandbox, "Disable the buzz", options)[0]), "Haptic feedback=false > Reduce motion");
    assert_eq!(sandbox.read(&file), edited);

    let mut writer = Writer::resume(&sandbox.path("s")).unwrap();
    let mut case = writer.session.knowledge.cases.last().unwrap().clone();
    case.mapping.steps.retain(|step| step.target.label != "Haptic feedback");
    case.mapping.source = Mapping::TESTER.into();
    writer.append(Record::Case(Box::new(case))).unwrap();
    drop(writer);
    assert_eq!(deeds(&map(&sandbox, "Disable the buzz", options)[0]), "Reduce motion");
    assert_eq!(sandbox.read(&format!("{file}.old1")), edited);
    assert!(sandbox.read(&file).contains("source = \"tester\""));

    let journal = sandbox.read("s/journal.jsonl");
    let shard = map(&sandbox, "Disable the buzz\nOpen the library\nOpen the settings", "--shard 2/2");
    assert_eq!(shard.iter().map(|case| text(&case["text"])).collect::<Vec<_>>(), ["Open the library"]);
    assert_eq!(sandbox.read("s/journal.jsonl"), journal);

    sandbox.write("team.toml", "\nstart = 'Lobby'\n");
    let refused = sandbox.run("cases map cases.txt --session s --conventions team.toml");
    assert!(refused.stderr.contains("team.toml, line 2: the session has no page \"Lobby\""), "{}", refused.stderr);
    refused.exits(2);
}

#[test]
#[ignore = "needs ../shared and Python"]
fn droidtask_keeps_its_score() {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let apps = shared.join("corpus/cases/droidtask").read_dir().unwrap().map(|app| app.unwrap().path());
    let scorer = shared.join("tools/score-droidtask");
    let output = Command::new("python3").arg(scorer).arg(Sandbox::BINARY).args(apps).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    let figures: Vec<f64> = report.lines().last().unwrap().split(' ').filter_map(|word| word.parse().ok()).collect();
    assert!(figures[0] >= 0.6 && figures[1] >= 0.5, "{report}");
}
