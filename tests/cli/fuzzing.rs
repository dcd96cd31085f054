//! `tests/inputs` has a folder for each parser, with the fuzzer's seeds and with what it has found.

use std::fs;
use std::path::Path;

use crate::support::parsers::feed;

#[test]
fn each_parser_takes_its_seeds_and_survives_what_the_fuzzer_found() {
    for folder in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").read_dir().unwrap().flatten() {
        let parser = folder.file_name().into_string().unwrap();
        for file in folder.path().read_dir().unwrap().flatten() {
            println!("{}", file.path().display());
            let is_taken = feed(&parser, &fs::read(file.path()).unwrap(), tempfile::tempdir().unwrap().path());
            assert!(is_taken || !file.file_name().to_string_lossy().starts_with("seed"));
        }
    }
}
