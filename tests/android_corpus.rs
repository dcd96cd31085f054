//! The parsers against output recorded on real devices, which is kept outside the repository.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use epiweave::device::android::{crashes, dumpsys, front, hierarchy};
use epiweave::device::{CrashKind, Front};
use epiweave::screen::{Node, Screen, text, xml};

type Row = Vec<String>;

fn read(folder: &str, file: &str) -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(folder).join(file);
    fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Checks that each file of the folder gives its rows of `expected.tsv`, and that each row has a file.
fn check(folder: &str, rows_of: impl Fn(&[u8]) -> Vec<Row>) {
    let mut expected = BTreeMap::<String, Vec<Row>>::new();
    for line in text::decode(&read(folder, "expected.tsv")).lines().skip(1) {
        let mut cells = line.split('\t').map(str::to_owned);
        expected.entry(cells.next().unwrap()).or_default().push(cells.collect());
    }
    let listing = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(folder)).unwrap();
    let files = listing.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    for file in files.filter(|file| file != "expected.tsv" && file != "SOURCES.md") {
        assert_eq!(Some(rows_of(&read(folder, &file))), expected.remove(&file), "{file}");
    }
    assert!(expected.is_empty(), "no files for {expected:?}");
}

#[test]
#[ignore = "needs ../shared"]
fn dumps_give_their_counts() {
    check("dumps", |bytes| {
        let nodes = xml::parse(bytes).unwrap().nodes;
        let kinds: [fn(&&Node) -> bool; 5] =
            [|_| true, |node| node.clickable, |node| node.checkable, |node| node.scrollable, |node| node.editable];
        vec![kinds.map(|kind| nodes.iter().filter(kind).count().to_string()).to_vec()]
    });
}

#[test]
#[ignore = "needs ../shared"]
fn dumpsys_gives_the_foreground_activity() {
    check("dumpsys", |bytes| {
        let activity = dumpsys::foreground(&text::decode(bytes), "");
        vec![activity.map_or(vec!["-".into(); 2], |activity| vec![activity.package, activity.class])]
    });
}

#[test]
#[ignore = "needs ../shared"]
fn logcat_gives_its_crashes() {
    check("logcat", |bytes| {
        let row = |crashes::Crash { process, report }| {
            let is_anr = report.kind == CrashKind::Anr;
            assert!(!report.message.is_empty() && (is_anr || !report.stack.is_empty()), "{report:?}");
            let kind = format!("{:?}", report.kind).to_lowercase();
            vec![kind, process.unwrap_or("-".into()), if is_anr { "-".into() } else { report.exception }]
        };
        crashes::parse(&text::decode(bytes)).into_iter().map(row).collect()
    });
}

#[test]
#[ignore = "needs ../shared"]
fn recorded_dialogs_are_recognised() {
    let button = |file| {
        let tree = xml::parse(&read("dumps", file)).unwrap();
        match front::classify(&tree, "org.example", None) {
            Front::Permission { allow } => format!("allow {}", tree.nodes[allow].short_id()),
            Front::Failure { dismiss } => format!("dismiss {}", tree.nodes[dismiss].short_id()),
            other => format!("{other:?}"),
        }
    };
    assert_eq!(button("dialog-permission-location.xml"), "allow permission_allow_foreground_only_button");
    assert_eq!(button("dialog-anr.xml"), "dismiss aerr_close");
    assert_eq!(button("dialog-resolver.xml"), "Elsewhere");
}

#[test]
#[ignore = "needs ../shared"]
fn the_agents_windows_come_down_to_the_one_that_a_person_uses() {
    for file in ["u2-multi-window-list.xml", "u2-multi-window-login.xml"] {
        let all = xml::parse(&read("dumps", file)).unwrap();
        let active = hierarchy::from_agent(all.clone(), "");
        assert!(all.roots().count() > 1 && active.roots().count() == 1, "{file}");
        let labels = |tree| Vec::from_iter(Screen::from_tree(tree).widgets.into_iter().map(|widget| widget.label));
        assert_eq!(labels(&active), labels(&all), "{file}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn dumpsys_tells_a_dark_and_locked_screen() {
    for (file, is_locked) in [("activities-android13-shade.txt", true), ("activities-emulator-recent.txt", false)] {
        let report = text::decode(&read("dumpsys", file)).into_owned();
        assert_eq!(
            [dumpsys::is_asleep, dumpsys::is_locked, dumpsys::shade_has_focus].map(|it| it(&report)),
            [is_locked; 3]
        );
    }
}
