//! The folder of mapping files, and which of a file and the session has the say.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::error::{Error, Outcome};
use crate::cli::output;
use crate::import::mapping_file::{self, MappingFile};
use crate::model::{Mapping, Script};

/// The source of a mapping that a person left in a file.
const BY_HAND: &str = "file";

/// A case's place in the folder, and what is there.
pub struct Slot {
    pub path: PathBuf,
    file: Option<MappingFile>,
}

impl Slot {
    pub fn open(folder: &Path, script: &Script) -> Outcome<Self> {
        let path = folder.join(mapping_file::name(&script.id));
        let file = path.exists().then(|| MappingFile::read(&path)).transpose();
        Ok(Self { path, file: file.map_err(|error| Error::usage(format!("{error}.")))? })
    }

    /// The file's mapping, unless the words have changed, the tester has corrected it since, or it is worth a new try.
    pub fn standing(&self, script: &Script, in_session: Option<&Mapping>) -> Option<Mapping> {
        let file = self.file.as_ref().filter(|file| file.is_for(script))?;
        let is_corrected = in_session.is_some_and(|it| it.source == Mapping::TESTER && !file.started_as(it));
        if is_corrected || !(is_a_persons(file) || file.mapping.is_mapped()) {
            return None;
        }
        let mut mapping = file.mapping.clone();
        if is_a_persons(file) {
            (mapping.source, mapping.reason) =
                (BY_HAND.into(), format!("As {} has it.", mapping_file::name(&script.id)));
        }
        Some(mapping)
    }

    /// Writes the mapping, unless the file has it. A person's work is first put aside.
    pub fn store(&self, script: &Script, mapping: &Mapping) -> Outcome<()> {
        let has_it = |file: &MappingFile| file.is_for(script) && !file.is_edited() && file.started_as(mapping);
        if self.file.as_ref().is_some_and(has_it) {
            return Ok(());
        }
        let failed = |error: std::io::Error| {
            let path = self.path.display();
            Error::outside(format!(
                "cannot write {path}: {error}. Check --mappings, its permissions and the free space."
            ))
        };
        fs::create_dir_all(self.path.parent().unwrap_or(&self.path)).map_err(failed)?;
        let partial = self.path.with_extension(format!("{}.partial", std::process::id()));
        fs::write(&partial, mapping_file::to_text(script, mapping)).map_err(failed)?;
        let mut spare = (1..).map(|count| self.path.with_extension(format!("toml.old{count}")));
        if let Some(aside) = spare.find(|path| !path.exists()).filter(|_| self.file.as_ref().is_some_and(is_a_persons))
        {
            fs::rename(&self.path, &aside).map_err(failed)?;
            output::progress(&format!(
                "Case {} has changed. Its edited file is kept as {}.",
                script.id,
                aside.display()
            ));
        }
        fs::rename(&partial, &self.path).map_err(failed)
    }
}

fn is_a_persons(file: &MappingFile) -> bool {
    file.is_edited() || [Mapping::TESTER, BY_HAND].contains(&file.mapping.source.as_str())
}
