//! Standard output and standard error. A closed pipe is no fault, and nothing printed can steer the terminal.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::bar::make_way_for;
use super::error::{Error, Outcome};

fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' { ' ' } else { c }).collect()
}

fn write_line(text: &str) -> Outcome<()> {
    match make_way_for(|| writeln!(io::stdout().lock(), "{text}")) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::outside(format!("cannot write the output: {error}.")))
        }
        _ => Ok(()),
    }
}

pub fn text(text: &str) -> Outcome<()> {
    write_line(&printable(text))
}

pub fn json(document: &serde_json::Value) -> Outcome<()> {
    write_line(&format!("{document:#}"))
}

pub fn progress(line: &str) {
    make_way_for(|| writeln!(io::stderr().lock(), "{}", printable(line))).ok();
}

pub fn is_terminal() -> bool {
    io::stdout().is_terminal()
}

/// A path as it can be pasted into a shell.
pub fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/._-:@".contains(c) || c == std::path::MAIN_SEPARATOR);
    if is_plain { text.into_owned() } else { crate::adb::quote(&text).to_string() }
}

/// `1 page`, `2 pages`.
pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
