//! Files named by a hash of their content.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::SessionError;
use super::error::{reading, writing};
use crate::model::Blob;
use crate::screen::Tree;

/// The largest blob, once unpacked.
const MAX_BLOB: u64 = 256 << 20;

#[derive(Clone, Debug)]
pub struct Blobs {
    folder: PathBuf,
}

impl Blobs {
    pub fn of(session: &Path) -> Self {
        Self { folder: session.join("blobs") }
    }

    pub fn put_picture(&self, bytes: &[u8]) -> Result<Blob, SessionError> {
        self.put(bytes, if bytes.starts_with(&[0xff, 0xd8]) { "jpg" } else { "png" })
    }

    pub fn put_tree(&self, tree: &Tree) -> Result<Blob, SessionError> {
        let json = serde_json::to_vec(tree).map_err(std::io::Error::from).map_err(writing(&self.folder))?;
        self.put(&json, "json.gz")
    }

    pub fn tree(&self, blob: &Blob) -> Result<Tree, SessionError> {
        serde_json::from_slice(&self.get(blob)?)
            .map_err(|error| SessionError::Damaged { path: self.folder.join(&blob.0), cause: error.to_string() })
    }

    pub fn put_lines(&self, lines: &[&str]) -> Result<Blob, SessionError> {
        self.put(lines.join("\n").as_bytes(), "txt.gz")
    }

    pub fn lines(&self, blob: &Blob) -> Result<Vec<String>, SessionError> {
        Ok(String::from_utf8_lossy(&self.get(blob)?).split('\n').map(str::to_owned).collect())
    }

    /// The content, unpacked.
    pub fn get(&self, blob: &Blob) -> Result<Vec<u8>, SessionError> {
        let path = self.existing(blob)?;
        let file = File::open(&path).map_err(reading(&path))?;
        let source: Box<dyn Read> =
            if blob.0.ends_with(".gz") { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
        let mut bytes = Vec::new();
        source.take(MAX_BLOB + 1).read_to_end(&mut bytes).map_err(reading(&path))?;
        if bytes.len() as u64 > MAX_BLOB {
            return Err(SessionError::Damaged { path, cause: format!("it is larger than {} MiB", MAX_BLOB >> 20) });
        }
        Ok(bytes)
    }

    /// Takes a blob over from another session.
    pub fn copy_from(&self, other: &Self, blob: &Blob) -> Result<(), SessionError> {
        let source = other.existing(blob)?;
        self.store(blob, &fs::read(&source).map_err(reading(&source))?)
    }

    /// A journal cannot lead outside its folder, by name or by link.
    fn existing(&self, blob: &Blob) -> Result<PathBuf, SessionError> {
        let plain = |c: char| c.is_ascii_alphanumeric() || c == '.';
        if !blob.0.starts_with(|c: char| c.is_ascii_hexdigit()) || !blob.0.chars().all(plain) {
            return Err(SessionError::Damaged {
                path: self.folder.clone(),
                cause: format!("{:?} is no blob's name", blob.0),
            });
        }
        let path = self.folder.join(&blob.0);
        if self.folder.is_symlink() || !fs::symlink_metadata(&path).map_err(reading(&path))?.is_file() {
            return Err(SessionError::Damaged { path, cause: "it is not a plain file".into() });
        }
        Ok(path)
    }

    fn put(&self, content: &[u8], extension: &str) -> Result<Blob, SessionError> {
        let blob = Blob(format!("{}.{extension}", &blake3::hash(content).to_hex()[..32]));
        if self.folder.join(&blob.0).exists() {
            return Ok(blob);
        }
        if extension.ends_with(".gz") {
            let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
            let packed = packer.write_all(content).and_then(|()| packer.finish()).map_err(writing(&self.folder))?;
            self.store(&blob, &packed)?;
        } else {
            self.store(&blob, content)?;
        }
        Ok(blob)
    }

    fn store(&self, blob: &Blob, bytes: &[u8]) -> Result<(), SessionError> {
        fs::create_dir_all(&self.folder).map_err(writing(&self.folder))?;
        write_whole(&self.folder.join(&blob.0), bytes)
    }
}

/// The file is whole or absent, whenever the process dies.
pub(super) fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), SessionError> {
    let partial = path.with_file_name(PARTIAL);
    fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path)).map_err(writing(path))
}

pub(super) const PARTIAL: &str = ".partial";
