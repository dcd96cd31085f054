//! Reads `epiweave.toml`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::cli::error::{Error, Outcome};
use crate::device::apk;
use crate::import::toml_file::TomlFile;
use crate::model::{Playbook, Rules, Setup, WidgetName, is_variable_name, references};

const REMEDY: &str = "docs/project.md lists the keys";
const SECTIONS: [&str; 4] = ["guard", "inputs", "setup", "secrets"];
const MAX_SETUP_STEPS: usize = 200;

pub struct ProjectFile {
    pub path: PathBuf,
    source: TomlFile,
    /// The keys that stand for options, with `-` for `_`.
    pub options: Vec<(Spanned<String>, Value)>,
    /// Its secrets have yet to be read.
    pub playbook: Playbook,
    /// The environment variables that hold them.
    pub variables: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sections {
    guard: Rules,
    inputs: BTreeMap<Spanned<String>, Spanned<Value>>,
    setup: Option<Spanned<Setup>>,
    secrets: Vec<Spanned<String>>,
}

impl ProjectFile {
    pub fn read(path: &Path) -> Outcome<Self> {
        let source = TomlFile::read(path, REMEDY)?;
        let mut options = Vec::from_iter(source.parse::<BTreeMap<Spanned<String>, Value>>()?);
        options.retain(|(key, _)| !SECTIONS.contains(&key.get_ref().as_str()));
        options.iter_mut().for_each(|(key, _)| *key.get_mut() = key.get_ref().replace('_', "-"));
        let sections = source.parse::<Sections>()?;
        let (playbook, variables) = (Playbook::default(), Vec::new());
        let mut file = Self { path: path.to_owned(), source, options, playbook, variables };
        file.take(sections)?;
        Ok(file)
    }

    fn take(&mut self, Sections { guard, inputs, setup, secrets }: Sections) -> Outcome<()> {
        self.playbook.rules = guard;
        let mut inputs = Vec::from_iter(inputs);
        inputs.sort_by_key(|(field, _)| field.span().start);
        for (field, value) in inputs {
            let text = match value.get_ref() {
                Value::String(text) => text.clone(),
                Value::Integer(number) => number.to_string(),
                _ => return Err(self.fault(&value, "an input value is a text in quotes")),
            };
            self.check_text(&value, &text)?;
            let name = WidgetName::named(field.get_ref());
            if name.names_only_a_page() {
                return Err(self.fault(&field, "a field's name is empty"));
            }
            self.playbook.inputs.push((name, text));
        }
        if let Some(setup) = setup {
            let steps = &setup.get_ref().steps;
            if !(1..=MAX_SETUP_STEPS).contains(&steps.len()) {
                return Err(self.fault(&setup, &format!("a setup flow has 1 to {MAX_SETUP_STEPS} steps")));
            }
            steps.iter().filter_map(|step| step.action.text()).try_for_each(|text| self.check_text(&setup, text))?;
            self.playbook.setup = Some(setup.into_inner());
        }
        for secret in &secrets {
            let name = references(secret.get_ref()).next().unwrap_or(secret.get_ref());
            if !is_variable_name(name) {
                return Err(self.fault(secret, "secrets lists the names of environment variables, not their values"));
            }
            self.variables.push(name.to_owned());
        }
        self.variables.extend(self.playbook.texts().flat_map(references).map(str::to_owned));
        Ok(())
    }

    /// A misspelt reference would be typed as it stands, and wrong passwords lock accounts.
    fn check_text<T>(&self, at: &Spanned<T>, text: &str) -> Outcome<()> {
        let is_bare = |name: &&str| is_variable_name(name) && name.len() > 2 && *name == name.to_uppercase();
        match text.strip_prefix('$').filter(is_bare) {
            Some(name) => Err(self.fault(at, &format!("a secret is written with braces, as \"${{{name}}}\""))),
            None => Ok(()),
        }
    }

    pub fn fault<T>(&self, at: &Spanned<T>, cause: &str) -> Error {
        self.source.fault(Some(at.span().start), cause).into()
    }

    /// Paths in the file start at its folder.
    pub fn resolve(&self, path: &str) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }

    /// A package name, or the path of an APK.
    pub fn target(&self) -> Option<OsString> {
        let name = self.text("target").filter(|name| !name.is_empty() && !name.starts_with('-'))?;
        Some(if apk::is_named_by(name) { self.resolve(name).into() } else { name.into() })
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(key, _)| key.get_ref() == name)?.1.as_str()
    }
}
