//! Answers on disk, one file an item, named by a hash of all that decides the answer.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;

const MAX_ENTRY: u64 = 64 << 10;

pub type Digest = blake3::Hash;

pub fn digest(parts: &[&str]) -> Digest {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
    }
    hasher.finalize()
}

/// With no folder it holds nothing.
#[derive(Clone)]
pub struct Cache(pub Option<PathBuf>);

impl Cache {
    /// An entry is a checksum and a line of JSON. Anything else is a miss.
    pub fn get(&self, name: Digest) -> Option<Value> {
        let mut text = String::new();
        let path = self.path(name).filter(|path| path.is_file())?;
        File::open(path).ok()?.take(MAX_ENTRY).read_to_string(&mut text).ok()?;
        let (sum, json) = text.split_once('\n')?;
        (sum == checksum(name, json)).then(|| serde_json::from_str(json).ok())?
    }

    /// An answer that cannot be stored is still an answer, so failure is not reported.
    pub fn put(&self, name: Digest, answer: &Value) {
        if let Some(path) = self.path(name) {
            let json = answer.to_string();
            write_whole(&path, &format!("{}\n{json}", checksum(name, &json))).ok();
        }
    }

    fn path(&self, name: Digest) -> Option<PathBuf> {
        let hex = name.to_hex();
        Some(self.0.as_ref()?.join(&hex[..2]).join(&hex[2..]))
    }
}

fn checksum(name: Digest, json: &str) -> String {
    digest(&[&name.to_hex(), json]).to_string()
}

/// Other sessions may be reading, so the file appears at once or not at all.
fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
