//! The verdicts file: what a session writes there, and what a later run makes of it.

use epiweave::analysis::vetting::{Request, grant};
use epiweave::engine::verdicts::save;
use epiweave::model::*;
use epiweave::session::Writer;
use serde_json::Value;

use crate::support::apps::{self, FUSE, LAMP};
use crate::support::{Sandbox, list, text, title};

const EXPLORE: &str = "explore org.example.lamp --reset clear --verdicts v.toml --session";
const APP: &str = "app = \"org.example.lamp\"\n";
const DIM: &str = r#"
[[dependency]]
page = "Home"
widget = "Dim"
causes = [{ page = "Settings", label = "Dimmer fitted", value = "on" }]
"#;

/// Makes an edit and saves it, as the workbench does with no device.
fn vet(sandbox: &Sandbox, session: &str, request: impl FnOnce(&Knowledge) -> Request) {
    let mut writer = Writer::resume(&sandbox.path(session)).unwrap();
    for record in grant(&writer.session.knowledge, request(&writer.session.knowledge)).unwrap().records {
        writer.append(record).unwrap();
    }
    save(&sandbox.path("v.toml"), &writer.session.header.target, &writer.session.knowledge).unwrap();
}

fn confirmed(knowledge: &Knowledge) -> DependencyId {
    knowledge.dependencies.iter().find(|it| it.status == Status::Confirmed).unwrap().id
}

fn page(knowledge: &Knowledge, title: &str) -> PageId {
    knowledge.pages.iter().find(|page| page.title == title).unwrap().id
}

fn vetted(summary: &Value) -> Vec<String> {
    let vetted = list(&summary["dependencies"]).iter().filter(|it| !it["vetted"].is_null());
    let describe = |it: &Value| {
        let (cause, page) = (text(&it["causes"][0]["label"]), title(summary, &it["effect"]["page"]));
        format!("{cause} > {page}: {} {}", text(&it["vetted"]), text(&it["comment"])).trim().to_owned()
    };
    vetted.map(describe).collect()
}

fn uses(sandbox: &Sandbox, session: &str, label: &str) -> usize {
    let knowledge = sandbox.session(session).knowledge;
    knowledge
        .steps
        .iter()
        .filter(|step| knowledge.target_of(step).is_some_and(|at| knowledge.label(at) == label))
        .count()
}

#[test]
fn what_one_session_decides_carries_over_to_a_relabelled_build() {
    let (_phone, sandbox) = apps::installed(LAMP);
    sandbox.run("explore org.example.lamp --reset clear --session s").exits(0);
    vet(&sandbox, "s", |it| Request::Judge(confirmed(it), Some(Verdict::Accepted)));
    vet(&sandbox, "s", |it| Request::Comment(confirmed(it), "By design".into()));
    vet(&sandbox, "s", |it| Request::Rename(page(it, "Settings"), "Fittings".into()));
    vet(&sandbox, "s", |it| Request::Place(it.dependencies[confirmed(it)].causes[0].mse, Some(Standing::Pinned)));
    let expected = format!(
        "{APP}\n[[page]]\npage = \"Settings\"\nrename = \"Fittings\"\n\n[[mse]]\npage = \"Settings\"\n\
         label = \"Dimmer fitted\"\nkind = \"switch\"\nstanding = \"pinned\"\n{DIM}verdict = \"accepted\"\ncomment = \"By design\"\n"
    );
    assert_eq!(sandbox.read("v.toml"), expected);

    let build = LAMP.replace("Dimmer fitted", "Dimmer is fitted").replace("title = \"Home\"", "title = \"Home (2)\"");
    let (_phone, sandbox) = apps::installed(&build);
    sandbox.write("v.toml", &expected);
    let run = sandbox.run(&format!("{EXPLORE} s --seed 7")).exits(0);
    assert!(run.stdout.contains("[accepted: By design]"), "{}", run.stdout);
    let summary = sandbox.summary("s");
    assert_eq!(vetted(&summary), ["Dimmer is fitted > Home (2): accepted By design"]);
    assert_eq!(
        (text(&summary["mses"][0]["standing"]), title(&summary, &summary["mses"][0]["page"])),
        ("pinned", "Fittings")
    );
    assert_eq!(sandbox.session("s").knowledge.plans[PlanId(1)].tests, Some(DependencyId(1)));
    assert_eq!(sandbox.read("v.toml"), expected);
}

#[test]
fn an_entry_that_matches_nothing_is_named() {
    let (_phone, sandbox) = apps::installed(LAMP);
    let ban = |label| format!("[[mse]]\npage = \"Settings\"\nlabel = \"{label}\"\nstanding = \"banned\"\n");
    sandbox.write("v.toml", format!("{APP}{}{}", ban("Dimmer fitted"), ban("Backup")));
    let told = sandbox.run(&format!("{EXPLORE} s")).exits(0).stderr;
    let missed = Vec::from_iter(told.lines().filter(|line| line.contains("was not found")));
    assert!(matches!(missed[..], [line] if line.starts_with("v.toml: the MSE \"Backup\" on \"Settings\"")), "{told}");
}

#[test]
fn every_verdict_on_the_demo_survives_another_seed() {
    let sandbox = Sandbox::new();
    sandbox.run("demo --events 900 --seed 1 --session a").completes();
    let first = sandbox.session("a").knowledge;
    let proven: Vec<&Dependency> = first.dependencies.iter().filter(|it| it.status == Status::Confirmed).collect();
    for dependency in &proven {
        vet(&sandbox, "a", |_| Request::Judge(dependency.id, Some(Verdict::Accepted)));
    }
    sandbox.run("demo --events 900 --seed 2 --session b --verdicts v.toml").completes();
    let causes = |session| {
        let mut causes = Vec::from_iter(
            vetted(&sandbox.summary(session)).iter().map(|it| it.split(" > ").next().map(str::to_owned)),
        );
        causes.sort();
        causes
    };
    assert!(proven.len() >= 5);
    assert_eq!(causes("b"), causes("a"), "{}", sandbox.read("v.toml"));
}

#[test]
fn saving_keeps_comments_and_other_entries_and_removes_what_was_undone() {
    let (_phone, sandbox) = apps::installed(LAMP);
    sandbox.run("explore org.example.lamp --reset clear --session s").exits(0);
    let other = "\n# Only on tablets\n[[dependency]]\npage='Split'\ncauses=[{page='Dock',label='Wide',value='on'}]\nverdict='rejected'\n";
    let file = format!("# Ours\n{APP}\n# Ask Kim{DIM}verdict = \"rejected\"  # for now\n{other}").replace('\n', "\r\n");
    sandbox.write("v.toml", &file);
    vet(&sandbox, "s", |it| Request::Judge(confirmed(it), Some(Verdict::Accepted)));
    assert_eq!(sandbox.read("v.toml"), file.replace("\"rejected\"", "\"accepted\""));
    vet(&sandbox, "s", |_| Request::Undo);
    assert_eq!(sandbox.read("v.toml"), format!("# Ours\n{APP}\n# Ask Kim\n# for now\n{other}").replace('\n', "\r\n"));
}

#[test]
fn the_order_of_the_file_does_not_depend_on_the_order_of_the_edits() {
    let file = |titles: [&str; 3]| {
        let (_phone, sandbox) = apps::installed(LAMP);
        sandbox.run("explore org.example.lamp --strategy forward --session s").exits(0);
        for title in titles {
            vet(&sandbox, "s", |it| Request::Rename(page(it, title), format!("My {title}")));
            vet(&sandbox, "s", |_| Request::Rescope(MseId(1), Some(Scope::Global)));
        }
        sandbox.read("v.toml")
    };
    assert_eq!(file(["Settings", "Home", "Member"]), file(["Member", "Settings", "Home"]));
}

#[test]
fn open_carries_over_at_once_and_the_sessions_own_decision_outranks_the_files() {
    let (_phone, sandbox) = apps::installed(LAMP);
    sandbox.run("explore org.example.lamp --reset clear --session s").exits(0);
    sandbox.run("open s --verdicts v.toml").exits(0);
    assert!(!sandbox.path("v.toml").exists());
    let open_with = |verdict: &str| {
        sandbox.write("v.toml", format!("{APP}{DIM}verdict = \"{verdict}\"\n"));
        sandbox.run("open s --verdicts v.toml").exits(0);
        vetted(&sandbox.summary("s"))
    };
    let lock = Writer::resume(&sandbox.path("s")).unwrap();
    assert!(open_with("rejected").is_empty());
    drop(lock);
    assert_eq!(open_with("rejected"), ["Dimmer fitted > Home: rejected"]);
    assert_eq!(open_with("accepted"), ["Dimmer fitted > Home: accepted"]);
    vet(&sandbox, "s", |it| Request::Judge(confirmed(it), Some(Verdict::Rejected)));
    assert_eq!(open_with("accepted"), ["Dimmer fitted > Home: rejected"]);
}

#[test]
fn a_ban_holds_before_the_first_touch() {
    for (label, strategy) in [("Dim", "full"), ("Dimmer fitted", "full"), ("Dim", "random --events 150")] {
        let (_phone, sandbox) = apps::installed(LAMP);
        let page = if label == "Dim" { "Home" } else { "Settings" };
        sandbox
            .write("v.toml", format!("{APP}[[mse]]\npage = \"{page}\"\nlabel = \"{label}\"\nstanding = \"banned\"\n"));
        sandbox.run(&format!("{EXPLORE} s --strategy {strategy}")).exits(0);
        assert_eq!((uses(&sandbox, "s", label), uses(&sandbox, "s", "Dimmer fitted") > 0), (0, label == "Dim"));
    }
}

#[test]
fn a_name_that_fits_two_things_is_carried_to_neither() {
    let two = r#"label = "Lamp 1", var = "dimmer" }, { kind = "switch", label = "Lamp 2", var = "paid" }"#;
    let (_phone, sandbox) = apps::installed(&LAMP.replace(r#"label = "Dimmer fitted", var = "dimmer" }"#, two));
    for (label, pinned) in [("Lamp 3", vec![]), ("Lamp 2", vec!["Lamp 2"])] {
        sandbox.write(
            "v.toml",
            format!("{APP}[[mse]]\npage = \"Settings\"\nlabel = \"{label}\"\nstanding = \"pinned\"\n"),
        );
        sandbox.run(&format!("{EXPLORE} s{} --strategy forward", pinned.len())).exits(0);
        let summary = sandbox.summary(&format!("s{}", pinned.len()));
        let standing = list(&summary["mses"]).iter().filter(|mse| !mse["standing"].is_null());
        assert_eq!(Vec::from_iter(standing.map(|mse| text(&mse["label"]))), pinned);
    }
}

#[test]
fn a_merge_carries_over() {
    let (_phone, sandbox) = apps::installed(LAMP);
    sandbox.run("explore org.example.lamp --strategy forward --session a").exits(0);
    vet(&sandbox, "a", |it| Request::Merge { page: page(it, "Member"), into: page(it, "Settings") });
    sandbox.run(&format!("{EXPLORE} b")).exits(0);
    assert_eq!(
        Vec::from_iter(list(&sandbox.summary("b")["pages"]).iter().map(|it| text(&it["title"]))),
        ["Home", "Settings"]
    );
    vet(&sandbox, "a", |_| Request::Undo);
    assert_eq!(sandbox.read("v.toml"), APP);
}

#[test]
fn a_known_crash_does_not_fail_a_run() {
    let (_phone, sandbox) = apps::installed(FUSE);
    sandbox.run("explore org.example.fuse --session a").exits(1);
    vet(&sandbox, "a", |_| Request::KnowCrash(CrashId(1), true));
    let run = sandbox.run("explore org.example.fuse --session b --verdicts v.toml").exits(0);
    assert!(run.stdout.contains("[known]") && sandbox.summary("b")["crashes"][0]["known"] == true);
    sandbox.write("v.toml", sandbox.read("v.toml").replace("IllegalState", "NullPointer"));
    sandbox.run("explore org.example.fuse --session c --verdicts v.toml").exits(1);
}

#[test]
fn a_wrong_file_is_refused_before_the_device_is_touched() {
    // Its adb server never answers, so a run that got as far as that would exit with 3.
    let sandbox = Sandbox::new();
    let refuses = |words: &[&str]| sandbox.run(&format!("{EXPLORE} s")).refuses(2, &[&["v.toml"], words].concat());
    refuses(&["does not exist"]);
    let files: [(Vec<u8>, &[&str]); 9] = [
        (b"\napp = \"org.example.fuse\"".into(), &["line 2", "org.example.fuse", "another file"]),
        (DIM.into(), &["line 1", "does not name its app"]),
        (format!("{APP}{DIM}verdict = \"maybe\"").into(), &["line 7", "maybe", "accepted"]),
        (format!("{APP}{DIM}verdikt = \"accepted\"").into(), &["line 7", "verdikt"]),
        (format!("{APP}[[mse]]\npage = \"Home\"").into(), &["line 2", "label"]),
        (format!("{APP}[[dependency]]\npage = \"Home\"\ncauses = []").into(), &["line 2", "no cause"]),
        (format!("{APP}<<<<<<< HEAD\n").into(), &["line 2", "merge conflict"]),
        (b"\n# Gr\xfc\xdfe".into(), &["line 2", "UTF-8"]),
        (vec![b'#'; (1 << 20) + 1], &["1 MiB"]),
    ];
    for (content, words) in files {
        sandbox.write("v.toml", content);
        refuses(words);
    }
    assert!(!sandbox.path("s").exists());
}
