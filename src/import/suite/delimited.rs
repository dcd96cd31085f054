//! CSV, with whichever separator gives it a header.

use super::table::{self, HEADER_ROWS, Row};
use super::{MAX_CELLS, Parsed, Suite, fault, fault_at, line};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// A last record, which an unclosed quote swallows.
const END: &str = "\u{1}";

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().flatten().map(|record| {
        // The reader gives the place before the empty lines that it passed.
        let (number, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let empty = text.as_bytes()[byte..].iter().take_while(|byte| **byte == b'\n').count();
        Row { place: line(number + empty), cells: record.iter().map(str::to_owned).collect() }
    })
}

/// By any of the separators.
fn is_too_large(text: &str) -> bool {
    let cells = |separator| text.bytes().filter(|byte| [separator, b'\n'].contains(byte)).count();
    SEPARATORS.into_iter().any(|separator| cells(separator) > MAX_CELLS)
}

/// The separator whose header names the most kinds of column, and how many.
fn best_separator(text: &str) -> Option<(u8, usize)> {
    let score = |separator| {
        let top = Vec::from_iter(rows(text, separator).filter(|row| row.cells.concat().trim() != "").take(HEADER_ROWS));
        let (header, kinds) = table::find_header(&top)?;
        Some((separator, kinds, top[header].cells.len()))
    };
    let best =
        SEPARATORS.into_iter().filter_map(score).min_by_key(|(_, kinds, cells)| std::cmp::Reverse((*kinds, *cells)));
    best.map(|(separator, kinds, _)| (separator, kinds))
}

/// For a file whose name does not say so.
pub fn is_table(text: &str) -> bool {
    !is_too_large(text) && best_separator(text).is_some_and(|(_, kinds)| kinds > 1)
}

pub fn read(text: &str, suite: &mut Suite) -> Parsed {
    if is_too_large(text) {
        return Err(fault(format!("it has over {MAX_CELLS} cells. Split it")));
    }
    let commonest = || SEPARATORS.into_iter().rev().max_by_key(|it| text.bytes().filter(|byte| byte == it).count());
    let separator = best_separator(text).map(|(separator, _)| separator).or_else(commonest).unwrap_or(b',');
    let mut rows: Vec<Row> = rows(&format!("{text}\n{END}"), separator).collect();
    if let Some(last) = rows.pop().filter(|last| last.cells != [END]) {
        return Err(fault_at(last.place, "a quote opens here and never closes. Close it, or save the file again"));
    }
    rows.retain(|row| !row.cells[0].starts_with("sep="));
    let is_spill =
        |header: &Row, row: &Row| row.cells.iter().skip(header.cells.len()).any(|cell| !cell.trim().is_empty());
    if let Some((at, _)) = table::find_header(&rows)
        && let Some(row) = rows[at..].iter().find(|row| is_spill(&rows[at], row))
    {
        let cause =
            format!("it has more cells than the header. Put quotes around text that holds {:?}", char::from(separator));
        return Err(fault_at(&row.place, cause));
    }
    table::read(&rows, "", suite)
}
