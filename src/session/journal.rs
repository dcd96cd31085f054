//! The journal: one JSON entry a line.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::de::IgnoredAny;

use super::SessionError;
use super::error::{reading, writing};
use super::files::{check_plain, open_to_read};
use crate::model::Entry;
use crate::screen::text::check_json_size;

/// The longest line. A state with 200,000 widgets fits.
const MAX_LINE: u64 = 256 << 20;

/// How much of a journal has been read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub bytes: u64,
    lines: u64,
}

/// Hands each entry after `position` to `take`, and moves `position` past the lines that were whole.
///
/// A last line that is unfinished and has no line end was torn by a crash, or is being written, and is left out.
pub fn read(
    path: &Path,
    position: &mut Position,
    mut take: impl FnMut(Entry) -> Result<(), String>,
) -> Result<(), SessionError> {
    let mut reader = BufReader::with_capacity(1 << 16, open_to_read(path)?);
    reader.seek(SeekFrom::Start(position.bytes)).map_err(reading(path))?;
    let mut bytes = Vec::new();
    loop {
        bytes.clear();
        let length = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes).map_err(reading(path))? as u64;
        let line = position.lines + 1;
        let damaged = |cause: String| SessionError::Line { path: path.to_owned(), line, cause };
        if length == MAX_LINE {
            return Err(damaged(format!("it is longer than {} MiB", MAX_LINE >> 20)));
        }
        let ended = bytes.ends_with(b"\n");
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).trim_ascii();
        check_json_size(text).map_err(damaged)?;
        match parse(text) {
            Ok(entry) => take(entry).map_err(damaged)?,
            Err(_) if !ended && is_torn(text) => return Ok(()),
            Err(_) if text.contains(&b'\r') => return Err(damaged("its line ends are CR, not LF".into())),
            Err(_) if text.is_empty() => {}
            Err(error) => return Err(damaged(error.to_string().replace("at line 1 column", "at column"))),
        }
        *position = Position { bytes: position.bytes + length, lines: position.lines + u64::from(ended) };
        if !ended {
            return Ok(());
        }
    }
}

/// Checking a whole line's UTF-8 at once is quicker than checking each of its strings.
fn parse(line: &[u8]) -> serde_json::Result<Entry> {
    str::from_utf8(line).map_or_else(|_| serde_json::from_slice(line), serde_json::from_str)
}

/// Opens it for appending at `position`, with any torn line cut off. The caller holds the lock.
pub fn open_at(path: &Path, position: Position) -> Result<File, SessionError> {
    check_plain(path)?;
    let open = || -> io::Result<File> {
        let mut journal = OpenOptions::new().read(true).write(true).open(path)?;
        journal.set_len(position.bytes)?;
        let mut last = [b'\n'];
        if position.bytes > 0 {
            journal.seek(SeekFrom::End(-1))?;
            journal.read_exact(&mut last)?;
        }
        if last != [b'\n'] {
            journal.write_all(b"\n")?;
        }
        Ok(journal)
    };
    open().map_err(writing(path))
}

pub fn line_of(entry: &Entry) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(entry)?;
    check_json_size(&line).map_err(|cause| io::Error::other(format!("a record was refused, as {cause}")))?;
    line.push(b'\n');
    Ok(line)
}

/// Resuming cuts a torn line off, so one that holds a whole value must not pass for one. A power cut leaves zeros.
fn is_torn(line: &[u8]) -> bool {
    let first = serde_json::Deserializer::from_slice(line).into_iter::<IgnoredAny>().next();
    line.ends_with(&[0]) || !matches!(first, Some(Ok(_)))
}
