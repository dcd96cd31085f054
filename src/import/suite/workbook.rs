//! XLSX: every visible sheet that has cases.

use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetVisible, Xlsx, XlsxError};

use super::table::{self, Row};
use super::{Fault, MAX_CELLS, Parsed, Suite, fault};

const MAX_UNPACKED: u64 = 256 << 20;
/// Cells further right are not read.
const MAX_COLUMNS: usize = 200;

fn damaged(error: impl std::fmt::Display) -> Fault {
    fault(format!("it is no XLSX workbook that can be read: {error}. Save it again as XLSX, or as CSV"))
}

fn too_large() -> Fault {
    fault(format!("it holds over {} MiB or {MAX_CELLS} cells. Split it", MAX_UNPACKED >> 20))
}

pub fn read(bytes: &[u8], suite: &mut Suite) -> Parsed {
    check_size(bytes)?;
    let mut workbook: Xlsx<_> = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let visible = workbook.sheets_metadata().iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    let names: Vec<String> = visible.map(|sheet| sheet.name.clone()).collect();
    let mut sheets = Vec::new();
    let mut room = (MAX_CELLS, MAX_UNPACKED as usize);
    for name in &names {
        sheets.extend(Some((name, rows(&mut workbook, name, &mut room)?)).filter(|(_, rows)| !rows.is_empty()));
    }
    let any_header = sheets.iter().any(|(_, rows)| table::find_header(rows).is_some());
    for (name, rows) in &sheets {
        match table::find_header(rows) {
            None if any_header => {
                suite.skipped.push(format!("sheet \"{name}\" has no Title or Steps column, and is left out"))
            }
            _ => table::read(rows, if sheets.len() > 1 { name } else { "" }, suite)?,
        }
    }
    Ok(())
}

/// The sizes that an archive states can be false, so it is unpacked to count.
fn check_size(bytes: &[u8]) -> Parsed {
    let (mut archive, mut room) = (zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?, MAX_UNPACKED);
    for index in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(index).map_err(damaged)?.take(room + 1), &mut io::sink());
        room = room.checked_sub(size.map_err(damaged)?).ok_or_else(too_large)?;
    }
    Ok(())
}

/// Cell by cell, since one stray cell far away would make a whole range huge. `room` is in cells and in bytes.
fn rows(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str, room: &mut (usize, usize)) -> Parsed<Vec<Row>> {
    let mut reader = match workbook.worksheet_cells_reader(sheet) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
        reader => reader.map_err(damaged)?,
    };
    let (mut rows, mut current): (Vec<Row>, _) = (Vec::new(), None);
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let ((number, column), text) = (cell.get_position(), Data::from(cell.get_value().clone()).to_string());
        if text.is_empty() || column as usize >= MAX_COLUMNS {
            continue;
        }
        if current.replace(number) != Some(number) {
            rows.push(Row { place: format!("row {} of sheet \"{sheet}\"", u64::from(number) + 1), cells: Vec::new() });
        }
        let Some(Row { cells, .. }) = rows.last_mut() else { continue };
        let added = (column as usize + 1).saturating_sub(cells.len());
        *room = room.0.checked_sub(added).zip(room.1.checked_sub(text.len())).ok_or_else(too_large)?;
        cells.resize(cells.len() + added, String::new());
        cells[column as usize] = text.replace("\r\n", "\n");
    }
    Ok(rows)
}
