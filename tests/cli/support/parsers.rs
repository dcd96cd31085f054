//! Feeds bytes to one of our parsers, and what comes out to whatever reads it next. `.ci/fuzz/` uses this too.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use epiweave::analysis::comparison::compare;
use epiweave::analysis::ledger::Ledger;
use epiweave::analysis::ledger::claims::claims;
use epiweave::analysis::mapping::{Conventions, Mapper};
use epiweave::analysis::{Insight, changes};
use epiweave::device::android::{crashes, dumpsys, logcat};
use epiweave::device::coverage::jacoco;
use epiweave::device::{apk, web};
use epiweave::import::{self, mapping_file, suite};
use epiweave::model::Knowledge;
use epiweave::screen::{Screen, xml};
use epiweave::session::Session;
use epiweave::session::verdicts::VerdictsFile;

/// A suite's first line is its extension.
fn read_suite(bytes: &[u8], folder: &Path) -> bool {
    static KNOWN: LazyLock<(Knowledge, Insight)> = LazyLock::new(|| {
        let mut above = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
        let session = above.find_map(|it| Session::open(&it.join("sample_sessions/epidroid")).ok()).unwrap();
        let insight = Insight::of(&session.knowledge);
        (session.knowledge, insight)
    });
    thread_local!(static MAPPER: Mapper<'static> = Mapper::new(&KNOWN.0, &KNOWN.1, &Conventions::default()));
    let extensions = ["csv", "md", "yaml", "feature", "txt"];
    let named = extensions.into_iter().find_map(|it| Some((it, bytes.strip_prefix(format!("{it}\n").as_bytes())?)));
    let (extension, content) = named.unwrap_or(("txt", bytes));
    let path = folder.join("suite").with_extension(extension);
    fs::write(&path, content).unwrap();
    let Ok(suite) = suite::read(&path) else { return false };
    for script in suite.cases.iter().take(2) {
        mapping_file::to_text(script, &MAPPER.with(|mapper| mapper.map(script)));
    }
    true
}

/// A recording's files are parted by form feeds.
fn read_recording(bytes: &[u8], folder: &Path, files: &[&str]) -> bool {
    let mut contents = bytes.split(|byte| *byte == 0x0c);
    for file in files.iter().map(|file| folder.join(file)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, contents.next().unwrap_or_default()).unwrap();
    }
    let Ok(recording) = import::read(folder) else { return false };
    recording.states.iter().for_each(|state| drop(Screen::from_tree(&state.tree)));
    true
}

fn read_journal(bytes: &[u8], folder: &Path) -> bool {
    fs::write(folder.join("session.json"), r#"{"format": 1, "target": "a.b", "settings": null}"#).unwrap();
    fs::write(folder.join("journal.jsonl"), bytes).unwrap();
    let Ok(Session { knowledge, .. }) = Session::open(folder) else { return false };
    let insight = Insight::of(&knowledge);
    claims(&knowledge, &insight, &Ledger::of(&knowledge, &insight, true), true);
    changes::owed(&knowledge, &insight);
    compare(&knowledge, &knowledge);
    Mapper::new(&knowledge, &insight, &Conventions::default());
    let (from, out) = (folder.to_str().unwrap(), folder.join("out"));
    for format in ["html", "maestro", "dot", "junit"] {
        let out = out.with_extension(format);
        epiweave::run(["epiweave", "export", from, "--format", format, "--out", out.to_str().unwrap()]);
    }
    true
}

fn read_shell_output(text: &str) -> bool {
    let _ = text.lines().filter_map(logcat::Entry::parse).filter(|entry| entry.method().is_some()).count();
    let _ = (dumpsys::failed_process(text), dumpsys::focused_package(text), dumpsys::display_size(text));
    let _ =
        (dumpsys::version(text), dumpsys::launchers(text), dumpsys::is_same_scene(text, ""), dumpsys::is_locked(text));
    dumpsys::foreground(text, "a.b").is_some() | !crashes::parse(text).is_empty()
}

/// Tells whether the parser took the input. `folder` is for its files.
pub fn feed(parser: &str, bytes: &[u8], folder: &Path) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let file = || Some(folder.join("file.toml")).inspect(|path| fs::write(path, bytes).unwrap()).unwrap();
    let droidbot = ["states/state_1.json", "events/event_1.json", "utg.js", "states/state_2.json"];
    match parser {
        "dump" => xml::parse(bytes).map(|tree| Screen::from_tree(&tree)).is_ok(),
        "shell" => read_shell_output(&text),
        "suite" => read_suite(bytes, folder),
        "droidbot" => read_recording(bytes, folder, &droidbot),
        "fastbot" => read_recording(bytes, folder, &["log.txt", "step-1-g0s0-g0a1-1700000000001.xml"]),
        "journal" => read_journal(bytes, folder),
        "manifest" => apk::Manifest::parse(bytes).is_some(),
        "jacoco" => jacoco::parse(&text).is_ok(),
        "script" => web::Script::read("http://localhost/a.js", false, &text).count().is_some(),
        "mapping" => mapping_file::MappingFile::read(&file()).is_ok(),
        "verdicts" => VerdictsFile::open(&file(), "org.example.club").is_ok_and(|it| {
            let verdicts = it.verdicts.clone();
            it.save(&verdicts).is_ok()
        }),
        other => panic!("there is no parser {other}"),
    }
}
