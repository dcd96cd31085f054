//! `export`, on an app whose every label is trouble for some format.

use quick_xml::events::Event;
use serde_json::Value;

use crate::support::{Sandbox, apps, flows, list, text};

const TITLE: &str = r#"<img src=x> "A&B" \N ${x} [1]|-->"#;
const LANTERN: &str = r#"
name = "Lantern"
package = "org.example.lantern"
version = "1.0"
start = "home"
vars = { night = false, owner = "" }

[pages.home]
title = "Home"
items = [
  { label = "Settings", do = [{ open = "settings" }] },
  { label = "Lamp (1) $+", do = [{ open = "lamp" }] },
]

[pages.settings]
title = "Settings"
items = [{ kind = "switch", label = "Night </h3> mode?", var = "night" }]

[pages.lamp]
title = 'TITLE'
items = [
  { kind = "button", label = "Dim [50%]", if = "night", do = [{ say = "Dimmed" }] },
  { kind = "button", label = "Flicker", do = [{ crash = { exception = "java.lang.IllegalStateException", message = "no" } }] },
]
"#;

fn app() -> String {
    // The demo phone fills in what is in braces.
    LANTERN.replace("TITLE", &TITLE.replace("${x}", "$x"))
}

fn explored() -> Sandbox {
    let (_phone, sandbox) = apps::installed(&app());
    sandbox.run("explore org.example.lantern --session s --reset clear --events 600").exits(1);
    sandbox.write("suite.txt", "Turn on night mode\nOrder a pizza\n");
    sandbox.run("cases run suite.txt --session s --reset clear").exits(1);
    sandbox
}

/// The names of the elements, and all the text.
fn read_markup(markup: &str) -> (Vec<String>, String) {
    let (mut reader, mut names, mut words) = (quick_xml::Reader::from_str(markup), Vec::new(), String::new());
    reader.config_mut().check_end_names = markup.starts_with("<?xml");
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => names.push(tag.name().as_ref().to_owned()),
            Event::Text(text) => words.push_str(&text),
            Event::GeneralRef(name) => words.push_str(&quick_xml::escape::unescape(&format!("&{};", &*name)).unwrap()),
            Event::Eof => return (names, words),
            _ => {}
        }
    }
}

fn confirmed(summary: &Value) -> Vec<&str> {
    list(&summary["dependencies"]).iter().filter(|it| it["status"] == "confirmed").map(|it| text(&it["id"])).collect()
}

#[test]
fn app_text_stays_text_in_each_format() {
    let sandbox = explored();
    let export = |more: &str| sandbox.run(&format!("export s --out - --format {more}")).exits(0).stdout;
    let title = TITLE.replace("${x}", "$x");

    let page = export("html");
    let (elements, words) = read_markup(&page);
    let count = |name: &str| elements.iter().filter(|it| *it == name).count();
    assert!(
        words.contains(&title) && words.contains("Night </h3> mode?") && words.contains("Order a pizza"),
        "{words}"
    );
    assert_eq!((count("img"), count("script"), count("polyline")), (0, 0, 1));
    assert_eq!(count("article"), confirmed(&sandbox.summary("s")).len() + 1 + 2);
    assert!(page.contains("data:image/jpeg") && !page.contains("://"));
    let ticket = export("html --only c1 --no-screenshots");
    assert!(ticket.contains("Flicker") && !ticket.contains("data:image") && !ticket.contains("Night"), "{ticket}");

    let report = export("junit");
    let (elements, _) = read_markup(&report);
    let count = |name: &str| elements.iter().filter(|it| *it == name).count();
    assert_eq!([count("testsuite"), count("failure"), count("error")], [3, 1, 1], "{report}");

    assert!(export("dot").contains(r#"[label="<img src=x> \"A&amp;B\" \\N $x [1]|-->", color=red]"#));
    let chart = export("mermaid");
    assert!(chart.contains("#60;img src#61;x#62;") && chart.contains("-.->") && !chart.contains("<img"), "{chart}");
}

#[test]
fn a_flow_passes_while_its_dependency_holds_and_fails_while_its_crash_lasts() {
    let sandbox = explored();
    assert!(sandbox.run("export s --format maestro --out flows").exits(0).stderr.contains("it is unmapped"));
    let dependency = sandbox.read(&format!("flows/{}.yaml", confirmed(&sandbox.summary("s"))[0]));
    let crash = sandbox.read("flows/c1.yaml");
    let (as_explored, _) = apps::installed(&app());
    assert_eq!(flows::run(&as_explored, &dependency), Ok(()), "{dependency}");
    assert!(flows::run(&as_explored, &crash).is_err_and(|command| command.contains("assert")), "{crash}");

    let next = app().replace(
        r#"{ crash = { exception = "java.lang.IllegalStateException", message = "no" } }"#,
        r#"{ say = "Done" }"#,
    );
    let (next, _) = apps::installed(&next.replace(r#"if = "night""#, r#"if = "owner""#));
    assert!(flows::run(&next, &dependency).is_err_and(|command| command.contains("Dim")), "{dependency}");
    assert_eq!(flows::run(&next, &crash), Ok(()), "{crash}");
}

#[test]
fn the_flows_of_a_whole_app_run() {
    let (phone, sandbox) = apps::media();
    sandbox
        .run(&format!(
            "explore {} --session s --reset clear --allow sending,deleting --events 1000 --seed 1",
            phone.package()
        ))
        .completes();
    sandbox.run("export s --format maestro --out flows").exits(0);
    let summary = sandbox.summary("s");
    let standing = list(&summary["dependencies"]).iter().filter(|it| it["status"] == "confirmed");
    for dependency in standing {
        let flow = sandbox.read(&format!("flows/{}.yaml", text(&dependency["id"])));
        match (flows::run(&phone, &flow), text(&dependency["reason"]).contains("crashes")) {
            (Ok(()), false) => {}
            (Err(command), true) if command.contains("aerr_close") => {}
            (result, _) => panic!("{result:?}\n{flow}"),
        }
    }
    assert!(confirmed(&summary).len() >= 10);

    sandbox.write("suite.txt", include_str!("../../sample_cases/media.txt"));
    let results =
        sandbox.run("cases run suite.txt --session s --reset clear --allow sending,deleting --json").completes();
    let results: Value = serde_json::from_str(&results.stdout).unwrap();
    sandbox.run("export s --format maestro --out flows").exits(0);
    let passed: Vec<&Value> = list(&results["cases"]).iter().filter(|it| it["verdict"] == "passed").collect();
    let flows = passed.iter().map(|case| sandbox.read(&format!("flows/{}.yaml", text(&case["id"]))));
    let failed: Vec<String> =
        flows.filter_map(|flow| Some(format!("{}\n{flow}", flows::run(&phone, &flow).err()?))).collect();
    assert!(passed.len() >= 10 && failed.is_empty(), "{}", failed.join("\n"));
}

#[test]
fn a_wrong_id_or_place_is_explained_and_the_session_is_never_overwritten() {
    let (_phone, sandbox) = apps::installed(&app());
    sandbox.run("explore org.example.lantern --session s --events 1").exits(0);
    let journal = sandbox.read("s/journal.jsonl");
    sandbox.run("export s --format html --out r.html --only d9").refuses(2, &["d9", "summary"]);
    sandbox.run("export s --format dot --out s/../s/journal.jsonl").refuses(2, &["part of the session"]);
    sandbox.run("export s --format dot --out s/journal.jsonl/x").refuses(2, &["cannot write", "--out"]);
    sandbox.run("export s --format maestro --out one.yaml").refuses(2, &["0 flows"]);
    assert_eq!(sandbox.read("s/journal.jsonl"), journal);
    assert!(sandbox.run("export s --format junit --out -").exits(0).stdout.contains("<testcase"));
}
