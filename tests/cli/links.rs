//! A session from somebody else, with links in it, makes us neither read nor write outside its folder.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::Sandbox;

const RESUME: &str = "demo --session s --resume --events 30";

fn recorded() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("demo --app notes --session s --events 5").exits(0);
    sandbox
}

#[test]
fn a_part_that_is_a_link_is_refused_and_what_it_names_is_left_alone() {
    for (part, calls) in [
        ("session.json", &["summary s", RESUME, "demo --from s"][..]),
        ("journal.jsonl", &["summary s", RESUME, "diff s s"]),
        ("lock", &[RESUME]),
        ("blobs", &[RESUME, "demo --app notes --from s"]),
    ] {
        let sandbox = recorded();
        fs::rename(sandbox.path("s").join(part), sandbox.path("outside")).unwrap();
        symlink(sandbox.path("outside"), sandbox.path("s").join(part)).unwrap();
        let outside =
            || (fs::read(sandbox.path("outside")).ok(), sandbox.path("outside").read_dir().map(Iterator::count).ok());
        let before = outside();
        for call in calls {
            let said = sandbox.run(call).exits(2).stderr;
            assert!(said.contains(&format!("s/{part} is not a plain")), "{call}: {said}");
        }
        assert_eq!(outside(), before, "{part}");
    }
}

#[test]
fn a_link_where_a_file_is_written_is_replaced() {
    let sandbox = recorded();
    let private = "notes\nprivate";
    sandbox.write("outside", private);
    for part in ["s/.partial", "s/blobs/.partial", "s/demo-phone.txt"] {
        fs::remove_file(sandbox.path(part)).ok();
        symlink(sandbox.path("outside"), sandbox.path(part)).unwrap();
    }
    sandbox.run(&format!("{RESUME} --app notes")).exits(0);
    assert_eq!(sandbox.read("outside"), private);
    assert!(!sandbox.path("s/demo-phone.txt").is_symlink());
}

#[test]
fn a_report_holds_no_file_that_a_picture_leads_to() {
    let sandbox = recorded();
    let report = || sandbox.run("export s --format html --out -").exits(0).stdout;
    assert!(report().contains("data:image/"));
    let states = sandbox.session("s").knowledge.states;
    let journal = sandbox.read("s/journal.jsonl");
    let mut climbing = journal.clone();
    for picture in states.iter().filter_map(|state| state.picture.as_ref()) {
        let (inside, outside) = (sandbox.path("s/blobs").join(&picture.0), sandbox.path(&picture.0));
        if !inside.is_symlink() {
            fs::rename(&inside, &outside).and_then(|()| symlink(&outside, &inside)).unwrap();
            climbing = climbing.replace(&picture.0, &format!("../../{}", picture.0));
        }
    }
    assert!(!report().contains("data:image/"));
    sandbox.write("s/journal.jsonl", climbing);
    assert!(!report().contains("data:image/"));
}
