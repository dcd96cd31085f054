//! An `.apk` as the target.

use std::io::{Cursor, Read, Write};

use epiweave::demo::{Options, Phone};
use epiweave::device::apk::{Apk, Manifest};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::support::Sandbox;
use crate::support::apps::{self, FUSE, LAMP};

const MANIFEST: &str = "AndroidManifest.xml";

fn apk_of(app: &str) -> Vec<u8> {
    Phone::start_with_app(app, Options::default()).unwrap().apk()
}

fn archive(name: &str, content: &[u8]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    writer.write_all(content).unwrap();
    writer.finish().unwrap().into_inner()
}

fn lamp_manifest() -> Vec<u8> {
    let (mut apk, mut manifest) = (zip::ZipArchive::new(Cursor::new(apk_of(LAMP))).unwrap(), Vec::new());
    apk.by_name(MANIFEST).unwrap().read_to_end(&mut manifest).unwrap();
    manifest
}

/// A phone on which the lamp's dimmer has been switched on.
fn used_lamp(version: &str) -> (Phone, Sandbox) {
    let data = Some(json!({"package": "org.example.lamp", "variables": {"dimmer": true}, "granted": []}).to_string());
    apps::beside(Phone::start_with_app(&LAMP.replace("1.0", version), Options { data, ..Options::default() }).unwrap())
}

#[test]
fn an_apk_is_installed_and_its_manifest_gives_the_total() {
    let (_phone, sandbox) = apps::installed(FUSE);
    sandbox.run("phone --app notes --write-apk notes.apk").exits(0);
    let declared = Apk::open(&sandbox.path("notes.apk")).unwrap().manifest;
    assert_eq!(declared.aliases.len(), 1);
    let said = sandbox.run("explore notes.apk --events 5 --reset clear --session s").exits(0).stderr;
    assert!(said.contains(&format!("Installed notes.apk as {} on demo-phone.", declared.package)), "{said}");
    let summary = sandbox.summary("s");
    assert_eq!((&summary["target"], &summary["events"]), (&json!(declared.package), &json!(5)));
    assert_eq!(summary["coverage"]["all"][1]["total"], declared.activities.len());
}

#[test]
fn an_update_keeps_the_data_and_a_clash_is_removed_only_with_leave() {
    let (phone, sandbox) = used_lamp("2.0");
    let used = phone.data();
    sandbox.write("old.apk", apk_of(LAMP));
    sandbox.write("new.apk", apk_of(&LAMP.replace("1.0", "3.0")));
    sandbox.run("explore new.apk --events 1 --session a").exits(0);
    assert_eq!(sandbox.session("a").knowledge.devices.last().unwrap().app_version.as_deref(), Some("3.0"));
    sandbox.run("explore old.apk --session b").refuses(2, &["old.apk", "VERSION_DOWNGRADE", "--reset clear"]);
    assert!(phone.data() == used && !sandbox.path("b").exists());
    let said = sandbox.run("explore old.apk --events 1 --reset clear --session b").exits(0).stderr;
    assert!(said.contains("after uninstalling") && phone.data() != used, "{said}");
}

#[test]
fn cases_run_on_the_build_that_is_named() {
    let (_phone, sandbox) = apps::installed(LAMP);
    sandbox.run("explore org.example.lamp --events 12 --session s").exits(0);
    sandbox.write("next.apk", apk_of(&LAMP.replace("1.0", "1.1")));
    sandbox.write("cases.txt", "Open Settings\n");
    let report = sandbox.run("cases run cases.txt --session s --target next.apk --json").json();
    assert_eq!(report["cases"][0]["verdict"], "passed");
    assert_eq!(sandbox.session("s").knowledge.devices.last().unwrap().app_version.as_deref(), Some("1.1"));
}

#[test]
fn what_is_no_whole_apk_is_refused_before_the_device_is_asked() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    // The first string of the pool names the version's attribute. Renamed, it makes this a split.
    let (mut split, name) = (lamp_manifest(), utf16("\u{b}versionName"));
    let at = split.windows(name.len()).position(|window| window == name).unwrap();
    split[at..at + 12].copy_from_slice(&utf16("\u{5}split"));
    let (sandbox, whole) = (Sandbox::new(), apk_of(LAMP));
    for (name, content, words) in [
        ("a.apk", Vec::new(), "not a zip archive"),
        ("b.APK", whole[..whole.len() / 2].to_vec(), "cut short"),
        ("c.apk", archive("readme.txt", b""), "no AndroidManifest.xml"),
        ("d.apk", archive(MANIFEST, b"<manifest package=\"a.b\"/>"), "binary form"),
        ("e.aab", archive("base/manifest/AndroidManifest.xml", b""), "bundletool"),
        ("f.xapk", archive("base.apk", &whole), "bundle"),
        ("g.apk", archive(MANIFEST, &split), "split app"),
    ] {
        sandbox.write(name, content);
        sandbox.run(&format!("explore {name}")).refuses(2, &[name, words]);
    }
    sandbox.run("explore absent.apk").refuses(2, &["absent.apk", "cannot be read"]);
}

#[test]
fn a_damaged_manifest_is_refused_or_names_no_more_than_it_did() {
    let manifest = lamp_manifest();
    let config = Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    proptest!(config, |(damage in prop::collection::vec((0..manifest.len(), any::<u8>()), 1..4))| {
        let mut damaged = manifest.clone();
        damage.into_iter().for_each(|(at, byte)| damaged[at] = byte);
        match Manifest::of_apk(&archive(MANIFEST, &damaged)) {
            Ok(read) => prop_assert!(read.activities.len() <= 1 && read.aliases.len() <= 1),
            Err(cause) => prop_assert!(cause.contains("damaged")),
        }
    });
}
