//! How many methods an app has, as AndroLog counts them.

use std::io::Read;
use std::path::Path;

use serde_json::Value;

use crate::screen::text::decode;

/// With a summary for each minute, a night's file stays under 1 MiB.
const MAX_BYTES: u64 = 16 << 20;
const REMEDY: &str = "Give the number of methods, or the file that AndroLog's `-m -pa LOG -j FILE` writes.";

/// `given` is a number, or else names a file.
pub fn total(given: &Path) -> Result<u32, String> {
    let text = given.to_string_lossy();
    let is_number = !text.is_empty() && text.trim().chars().all(|c| c.is_ascii_digit() || ",_".contains(c));
    let total = if is_number { number(&text.replace([',', '_'], "")) } else { read(given) };
    total.map_err(|cause| format!("the coverage total {text} {cause}. {REMEDY}"))
}

fn number(digits: &str) -> Result<u32, String> {
    digits.trim().parse().ok().filter(|total| *total > 0).ok_or_else(|| "is not a count from 1 to 4 billion".into())
}

fn read(path: &Path) -> Result<u32, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| format!("cannot be read: {error}"))?;
    let document: Value = serde_json::from_str(&decode(&bytes)).map_err(|error| format!("is not JSON: {error}"))?;
    match document.pointer("/coverageSummary/methods/total").unwrap_or(&document) {
        Value::Number(total) => number(&total.to_string()),
        Value::String(total) => number(total),
        _ => Err("has no coverageSummary.methods.total".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_file(content: &str) -> Result<u32, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        total(file.path())
    }

    #[test]
    fn takes_a_number_or_the_summary() {
        assert_eq!(total(Path::new("12,345")), Ok(12345));
        let summary = r#"{"coverageSummary": {"classes": {"total": 9}, "methods": {"covered": 1, "total": 80}}}"#;
        assert_eq!(of_file(&format!("\u{feff}{summary}\r\n")), Ok(80));
    }

    #[test]
    fn names_what_is_wrong() {
        assert!(total(Path::new("0")).unwrap_err().contains("not a count"));
        assert!(total(Path::new("absent.json")).unwrap_err().contains("absent.json cannot be read"));
        assert!(of_file(r#"{"coverageSummary": {"classes": {"total": 9}}}"#).unwrap_err().contains("has no"));
        assert!(of_file("methods : 1%").unwrap_err().contains("not JSON"));
    }
}
