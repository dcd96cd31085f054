//! Reads the journal: one JSON entry a line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::de::IgnoredAny;

use super::SessionError;
use super::error::reading;
use crate::model::Entry;

/// The longest line. A state with 200,000 widgets fits.
const MAX_LINE: u64 = 256 << 20;

/// Hands each entry to `take`, and returns the length in bytes of the lines that were whole.
///
/// A last line that is unfinished and has no line end was torn by a crash, or is being written, and is left out.
pub fn read(path: &Path, mut take: impl FnMut(Entry) -> Result<(), String>) -> Result<u64, SessionError> {
    let mut reader = match File::open(path) {
        Ok(file) => BufReader::with_capacity(1 << 16, file),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Err(SessionError::Damaged { path: path.to_owned(), cause: "it is missing".into() });
        }
        Err(error) => return Err(reading(path)(error)),
    };
    let (mut whole, mut bytes) = (0, Vec::new());
    for line in 1.. {
        bytes.clear();
        let length = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes).map_err(reading(path))? as u64;
        let damaged = |cause: String| SessionError::Line { path: path.to_owned(), line, cause };
        if length == MAX_LINE {
            return Err(damaged(format!("it is longer than {} MiB", MAX_LINE >> 20)));
        }
        let ended = bytes.ends_with(b"\n");
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).trim_ascii();
        match serde_json::from_slice(text) {
            Ok(entry) => take(entry).map_err(damaged)?,
            Err(_) if !ended && is_torn(text) => break,
            Err(_) if text.contains(&b'\r') => return Err(damaged("its line ends are CR, not LF".into())),
            Err(_) if text.is_empty() => {}
            Err(error) => return Err(damaged(error.to_string().replace("at line 1 column", "at column"))),
        }
        whole += length;
        if !ended {
            break;
        }
    }
    Ok(whole)
}

/// Resuming cuts a torn line off, so one that holds a whole value must not pass for one. A power cut leaves zeros.
fn is_torn(line: &[u8]) -> bool {
    let first = serde_json::Deserializer::from_slice(line).into_iter::<IgnoredAny>().next();
    line.ends_with(&[0]) || !matches!(first, Some(Ok(_)))
}
