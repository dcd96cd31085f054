//! Files named by a hash of their content.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::SessionError;
use super::error::writing;
use super::files::{open_to_read, read_at_most, read_whole, write_whole};
use crate::model::Blob;
use crate::screen::Tree;
use crate::screen::text::check_json_size;

/// The largest blob, once unpacked.
const MAX_BLOB: u64 = 256 << 20;
/// As many as a session has methods.
const MAX_LINES: usize = 10_000_000;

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
        let json = self.get(blob)?;
        let tree =
            check_json_size(&json).and_then(|()| serde_json::from_slice(&json).map_err(|error| error.to_string()));
        tree.map_err(|cause| self.damaged(blob, cause))
    }

    fn damaged(&self, blob: &Blob, cause: String) -> SessionError {
        SessionError::Damaged { path: self.folder.join(&blob.0), cause }
    }

    pub fn put_lines(&self, lines: &[&str]) -> Result<Blob, SessionError> {
        self.put(lines.join("\n").as_bytes(), "txt.gz")
    }

    pub fn lines(&self, blob: &Blob) -> Result<Vec<String>, SessionError> {
        let bytes = self.get(blob)?;
        if bytes.iter().filter(|byte| **byte == b'\n').count() >= MAX_LINES {
            return Err(self.damaged(blob, format!("it has over {MAX_LINES} lines")));
        }
        Ok(String::from_utf8_lossy(&bytes).split('\n').map(str::to_owned).collect())
    }

    /// The content, unpacked.
    pub fn get(&self, blob: &Blob) -> Result<Vec<u8>, SessionError> {
        let path = self.path_of(blob)?;
        match blob.0.ends_with(".gz") {
            true => read_at_most(GzDecoder::new(open_to_read(&path)?), MAX_BLOB, &path),
            false => read_whole(&path, MAX_BLOB),
        }
    }

    /// Takes a blob over from another session.
    pub fn copy_from(&self, other: &Self, blob: &Blob) -> Result<(), SessionError> {
        self.store(blob, &read_whole(&other.path_of(blob)?, MAX_BLOB)?)
    }

    /// A journal cannot lead outside its folder, by name or by link.
    fn path_of(&self, blob: &Blob) -> Result<PathBuf, SessionError> {
        let plain = |c: char| c.is_ascii_alphanumeric() || c == '.';
        if !blob.0.starts_with(|c: char| c.is_ascii_hexdigit()) || !blob.0.chars().all(plain) {
            return Err(SessionError::Damaged {
                path: self.folder.clone(),
                cause: format!("{:?} is no blob's name", blob.0),
            });
        }
        if self.folder.is_symlink() {
            return Err(SessionError::NotPlain(self.folder.clone()));
        }
        Ok(self.folder.join(&blob.0))
    }

    fn put(&self, content: &[u8], extension: &str) -> Result<Blob, SessionError> {
        let blob = Blob(format!("{}.{extension}", &blake3::hash(content).to_hex()[..32]));
        if self.path_of(&blob)?.symlink_metadata().is_ok_and(|found| found.is_file()) {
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
        let path = self.path_of(blob)?;
        fs::create_dir_all(&self.folder).map_err(writing(&self.folder))?;
        write_whole(&path, bytes)
    }
}
