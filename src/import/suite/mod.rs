//! Reads a suite of test cases, in whichever form a team keeps it. `docs/suites.md` describes the forms.

mod columns;
mod delimited;
mod gherkin;
mod lines;
mod markdown;
mod prose;
mod table;
mod workbook;
mod yaml;

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::model::Script;
use crate::screen::text::{clean, decode};

const MAX_BYTES: u64 = 64 << 20;
const MAX_CASES: usize = 100_000;
const MAX_CELLS: usize = 4_000_000;
/// All the text of one case, and of all cases, in bytes. Outlines and aliases can multiply what the file holds.
const MAX_CASE_TEXT: usize = 100_000;
const MAX_TEXT: usize = 128 << 20;

#[derive(Debug, Default, PartialEq)]
pub struct Suite {
    pub cases: Vec<Script>,
    /// What was left out or assumed, each with its place.
    pub skipped: Vec<String>,
    text: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("{}{}: {}", .path.display(), .fault.place.as_ref().map(|it| format!(", {it}")).unwrap_or_default(), .fault.cause)]
pub struct SuiteError {
    path: PathBuf,
    fault: Fault,
}

#[derive(Debug)]
struct Fault {
    place: Option<String>,
    /// With the remedy.
    cause: String,
}

type Parsed<T = ()> = Result<T, Fault>;

fn fault(cause: impl Into<String>) -> Fault {
    Fault { place: None, cause: cause.into() }
}

fn fault_at(place: impl Into<String>, cause: impl Into<String>) -> Fault {
    Fault { place: Some(place.into()), cause: cause.into() }
}

fn line(number: usize) -> String {
    format!("line {number}")
}

pub fn read(path: &Path) -> Result<Suite, SuiteError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    let parsed = match read {
        Err(error) => Err(fault(format!("it cannot be read: {error}. Name a file of test cases"))),
        Ok(length) if length as u64 > MAX_BYTES => Err(fault(format!("it is over {} MiB. Split it", MAX_BYTES >> 20))),
        Ok(_) => parse(&bytes, &path.extension().unwrap_or_default().to_string_lossy().to_lowercase()),
    };
    parsed.map_err(|fault| SuiteError { path: path.to_owned(), fault })
}

fn parse(bytes: &[u8], extension: &str) -> Parsed<Suite> {
    let mut suite = Suite::default();
    if bytes.starts_with(b"PK\x03\x04") {
        workbook::read(bytes, &mut suite)?;
    } else {
        let text = text_of(bytes, &mut suite)?.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
        match extension {
            "csv" | "tsv" => delimited::read(&text, &mut suite),
            "md" | "markdown" => markdown::read(&text, &mut suite),
            "yaml" | "yml" | "json" => yaml::read(&text, &mut suite),
            "xml" | "html" | "htm" | "rtf" => {
                Err(fault(format!(".{extension} is not read. Export the cases as CSV or XLSX")))
            }
            _ if extension == "feature" || gherkin::is_gherkin(&text) => gherkin::read(&text, &mut suite),
            _ if delimited::is_table(&text) => delimited::read(&text, &mut suite),
            _ => lines::read(&text, &mut suite),
        }?;
    }
    if suite.cases.is_empty() {
        let first = suite.skipped.first().map(|first| format!(" ({first})")).unwrap_or_default();
        return Err(fault(format!("it holds no test case{first}. Write one a line, or a table with a Title column")));
    }
    suite.name_cases();
    Ok(suite)
}

fn text_of<'a>(bytes: &'a [u8], suite: &mut Suite) -> Parsed<Cow<'a, str>> {
    let mut text = decode(bytes);
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(fault("it is an old Excel file, or has a password. Save it as XLSX or CSV, with none"));
    }
    if text.contains('\0') || bytes.starts_with(b"%PDF") {
        return Err(fault("it is not text, and not an XLSX workbook. Export the cases as CSV or XLSX"));
    }
    // Spreadsheets save CSV in the system's own code page.
    if text.contains(char::REPLACEMENT_CHARACTER) && str::from_utf8(bytes).is_err() {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let (decoded, encoding, _) = detector.guess(None, Utf8Detection::Deny).decode(bytes);
        suite.skipped.push(format!(
            "it is not UTF-8, and was read as {}. If letters are wrong, save it as UTF-8",
            encoding.name()
        ));
        text = decoded;
    }
    Ok(text)
}

impl Suite {
    /// Takes a case that was read at `place`. One with no title is named after its first step.
    fn add(&mut self, mut case: Script, place: &str) -> Parsed {
        let parts = case.steps.iter_mut().flat_map(|step| [&mut step.action, &mut step.data, &mut step.expected]);
        let mut size = 0;
        for text in
            [&mut case.id, &mut case.text, &mut case.section].into_iter().chain(&mut case.preconditions).chain(parts)
        {
            *text = clean(text);
            size += text.len() + 1;
        }
        case.preconditions.retain(|text| !text.is_empty());
        case.steps.retain(|step| *step != Default::default());
        if case.text.is_empty() {
            case.text =
                case.steps.iter().map(|step| &step.action).find(|it| !it.is_empty()).cloned().unwrap_or_default();
        }
        self.text += size;
        match case.text.is_empty() {
            _ if size > MAX_CASE_TEXT => {
                return Err(fault_at(place, format!("this case is over {MAX_CASE_TEXT} bytes. Split it")));
            }
            _ if self.cases.len() == MAX_CASES || self.text > MAX_TEXT => {
                return Err(fault_at(
                    place,
                    format!("the suite is over {MAX_CASES} cases or {} MiB. Split it", MAX_TEXT >> 20),
                ));
            }
            true => self.skipped.push(format!("{place} has neither a title nor a step, and is left out")),
            false => self.cases.push(case),
        }
        Ok(())
    }

    /// A case with no id gets its number. An id that is taken gets a suffix.
    fn name_cases(&mut self) {
        let given: HashSet<String> = self.cases.iter().map(|case| case.id.clone()).collect();
        let mut taken = HashSet::new();
        for (number, case) in (1..).zip(&mut self.cases) {
            let own = std::mem::take(&mut case.id);
            let base = if own.is_empty() { format!("{number}") } else { own.clone() };
            let names = std::iter::once(base.clone()).chain((number..).map(|suffix| format!("{base}-{suffix}")));
            case.id =
                names.into_iter().find(|id| !taken.contains(id) && (*id == own || !given.contains(id))).unwrap_or(base);
            if !own.is_empty() && case.id != own {
                self.skipped.push(format!("{own} names two cases; the later one is called {}", case.id));
            }
            taken.insert(case.id.clone());
        }
    }
}

#[cfg(test)]
mod tests;
