//! Reads the small TOML files that a tester writes. Each fault names the file, the line, the cause and the remedy.

use std::fmt::Display;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};

use crate::screen::text::{clean, decode};

const MAX_BYTES: u64 = 64 << 10;
/// Of the user's text, in a message.
const MAX_QUOTED: usize = 60;

pub struct SettingsFile {
    pub path: PathBuf,
    pub text: String,
}

/// One `key = value`.
pub struct Setting<'a> {
    file: &'a SettingsFile,
    pub line: usize,
    pub key: String,
    pub value: DeValue<'a>,
    /// The value as it is spelled in the file.
    pub written: &'a str,
}

impl SettingsFile {
    /// None if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>, String> {
        let shown = path.display();
        let unreadable = |error| format!("cannot read {shown}: {error}. Make it readable, or remove it.");
        match path.metadata() {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            // Opening a pipe would wait for ever.
            Ok(found) if !found.is_file() => {
                return Err(format!("{shown} is not a file. Remove it, or put one there."));
            }
            _ => {}
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path).and_then(|it| it.take(MAX_BYTES + 1).read_to_end(&mut bytes)).map_err(unreadable)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(format!("{shown} is larger than the limit of {} KiB. Shorten it.", MAX_BYTES >> 10));
        }
        Ok(Some(Self { path: path.to_owned(), text: decode(&bytes).into_owned() }))
    }

    /// In the file's order.
    pub fn settings(&self) -> Result<Vec<Setting<'_>>, String> {
        let table = DeTable::parse(&self.text).map_err(|error| {
            let line = self.line_at(error.span().map_or(0, |span| span.start));
            let text = excerpt(self.text.lines().nth(line - 1).unwrap_or_default());
            let remedy = "Give each key once, on a line of its own, as key = \"value\" with straight quotes";
            self.fault(line, format!("`{text}` is not TOML: {}. {remedy}.", clean(error.message())))
        })?;
        Ok(self.settings_of(table.into_inner()))
    }

    pub fn settings_of<'a>(&'a self, table: DeTable<'a>) -> Vec<Setting<'a>> {
        let mut settings = Vec::from_iter(table.into_iter().map(|(key, value)| Setting {
            file: self,
            line: self.line_at(key.span().start),
            key: key.into_inner().into_owned(),
            written: self.text.get(value.span()).unwrap_or_default(),
            value: value.into_inner(),
        }));
        settings.sort_by_key(|setting| setting.line);
        settings
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
    }

    pub fn fault(&self, line: usize, message: impl Display) -> String {
        format!("{}, line {line}: {message}", self.path.display())
    }
}

impl Setting<'_> {
    pub fn fault(&self, message: impl Display) -> String {
        self.file.fault(self.line, message)
    }

    pub fn wrong_value(&self, remedy: impl Display) -> String {
        self.fault(format!("{} cannot be {}. {remedy}.", excerpt(&self.key), excerpt(self.written)))
    }

    pub fn unknown_key(&self, known: &[&str]) -> String {
        self.fault(format!("`{}` is not a known key. Use {}.", excerpt(&self.key), either(known)))
    }

    pub fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, String> {
        let chosen = choices.iter().find(|(name, _)| self.value.as_str() == Some(name));
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<String> = choices.iter().map(|(name, _)| format!("\"{}\"", excerpt(name))).collect();
            self.wrong_value(format!("Use {}", either(&names)))
        })
    }
}

/// What cannot be seen, such as a no-break space, is spelled out, since it may be the fault.
fn excerpt(text: &str) -> String {
    let spelled = |letter: char| match letter {
        ' ' | '\t' | '\n' => " ".to_owned(),
        _ if clean(&letter.to_string()).is_empty() => letter.escape_default().to_string(),
        _ => letter.to_string(),
    };
    text.replace("\r\n", "\n").chars().take(MAX_QUOTED).map(spelled).collect()
}

/// `a, b or c`.
fn either(names: &[impl AsRef<str>]) -> String {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
