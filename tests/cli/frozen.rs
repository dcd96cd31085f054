//! Sessions as a release wrote them. Every later version must open them whole, so they are never recorded again.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use epiweave::model::Blob;
use epiweave::session::Session;
use serde_json::Value;

use crate::support::{Sandbox, number};

const KINDS: &str = "annotation assessment call case case_run crash dependency device edit end fragment held import lost \
    mse noise note page picture plan reading replay restoration run setup spent stage state step summary totals";

fn files(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect()
}

fn sessions() -> Vec<PathBuf> {
    files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/format-1"))
}

fn journal(session: &Path) -> Vec<Value> {
    let text = fs::read_to_string(session.join("journal.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A later version may say more.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, at: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => {
            old.iter().for_each(|(key, value)| assert_kept(value, &new[key], &format!("{at}.{key}")));
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new, &format!("{at}[]")));
        }
        _ => assert_eq!(old, new, "{at}"),
    }
}

/// As the sandbox's `s`.
fn copy(session: &Path) -> Sandbox {
    let sandbox = Sandbox::new();
    for file in files(session).into_iter().chain(files(&session.join("blobs"))).filter(|it| it.is_file()) {
        let name = Path::new("s").join(file.strip_prefix(session).unwrap());
        sandbox.write(name.to_str().unwrap(), fs::read(file).unwrap());
    }
    sandbox
}

#[test]
fn every_kind_of_record_is_read_with_all_its_fields_and_blobs() {
    let mut kinds = BTreeSet::new();
    for folder in sessions() {
        let (session, written) = (Session::open(&folder).unwrap(), journal(&folder));
        kinds.extend(written.iter().flat_map(|entry| entry["record"].as_object().unwrap().keys().cloned()));
        let read = serde_json::to_value(session.entries().unwrap()).unwrap();
        assert_kept(&written.into(), &read, folder.to_str().unwrap());
        for file in files(&folder.join("blobs")) {
            let name = file.file_name().unwrap().to_str().unwrap();
            let (blob, hash) = (Blob(name.into()), &name[..32]);
            let content = session.blobs.get(&blob).unwrap();
            assert!(blake3::hash(&content).to_hex().starts_with(hash), "{file:?}");
            if name.ends_with(".json.gz") {
                let tree = serde_json::to_value(session.blobs.tree(&blob).unwrap()).unwrap();
                assert_kept(&serde_json::from_slice(&content).unwrap(), &tree, name);
            }
        }
    }
    assert_eq!(Vec::from_iter(kinds).join(" "), KINDS);
}

#[test]
fn the_commands_say_what_they_said_then() {
    for folder in sessions() {
        let sandbox = copy(&folder);
        let said = serde_json::from_str(&sandbox.read("s/summary.json")).unwrap();
        assert_kept(&said, &sandbox.summary("s"), folder.to_str().unwrap());
        sandbox.run("export s --format html --out report.html").exits(0);
        assert!(sandbox.read("report.html").contains(said["target"].as_str().unwrap()));
        assert_eq!(sandbox.run("diff s s --json").json()["pages"], Value::Array(Vec::new()));
    }
}

#[test]
fn a_run_goes_on_where_it_ended() {
    let folder = sessions().into_iter().find(|it| it.ends_with("demo")).unwrap();
    let sandbox = copy(&folder);
    let before = number(&sandbox.summary("s")["events"]);
    sandbox.run(&format!("demo --session s --resume --events {}", before + 10)).completes();
    assert!(number(&sandbox.summary("s")["events"]) > before);
    assert!(journal(&sandbox.path("s")).starts_with(&journal(&folder)));
}
