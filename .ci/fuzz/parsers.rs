//! One fuzz target for all parsers. `PARSER` names the one to feed.
#![no_main]

#[path = "../../tests/cli/support/parsers.rs"]
mod parsers;

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER names a parser"));
static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().expect("a temporary folder"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    parsers::feed(&PARSER, bytes, FOLDER.path());
});
