//! Writes a setup flow that the tester recorded into the project file.

use std::io::Write;
use std::path::Path;

use toml::Value;

use super::{NAME, Project};
use crate::model::{Setup, SetupStep, references};

impl Project {
    /// Returns what to tell the tester. A flow that the file has is a person's work, and is never replaced.
    pub fn save_setup(&self, setup: &Setup, target: &str, is_demo: bool) -> String {
        let section = section(setup);
        let path = self.file.as_ref().map_or(Path::new(NAME), |file| &file.path);
        let saved = match &self.file {
            Some(file) if file.playbook.setup.is_some() => Err("it has a [setup] already".to_owned()),
            Some(_) => write(path, false, &format!("\n{section}")),
            None if is_demo => Err("the demo has no project file".to_owned()),
            None => write(path, true, &format!("target = {}\n\n{section}", Value::from(target))),
        };
        let names: Vec<&str> = setup.steps.iter().filter_map(|step| step.action.text()).flat_map(references).collect();
        let export = if names.is_empty() {
            String::new()
        } else {
            format!("Export {} before the next run.", names.join(" and "))
        };
        match saved {
            Ok(()) => format!("The setup flow is saved in {}. {export}", path.display()),
            Err(cause) => format!(
                "The setup flow is not saved in {}: {cause}. Here it is:\n\n{section}\n{export}",
                path.display()
            ),
        }
    }
}

fn write(path: &Path, is_new: bool, text: &str) -> Result<(), String> {
    let is_utf8 = is_new || std::fs::read_to_string(path).is_ok_and(|old| !old.contains('\0'));
    if !is_utf8 {
        return Err("it is not UTF-8".into());
    }
    let file = std::fs::OpenOptions::new().append(true).create_new(is_new).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| error.to_string())
}

/// A step a line.
fn section(setup: &Setup) -> String {
    let when = setup.when.iter().filter_map(|when| Value::try_from(when).ok()).map(|when| format!("when = {when}\n"));
    let line = |step: &SetupStep| {
        let table = toml::Table::try_from(step).ok()?;
        let mut pairs = Vec::from_iter(&table);
        pairs.sort_by_key(|(key, _)| ["into", "optional"].contains(&key.as_str()));
        let pairs: Vec<String> = pairs.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        Some(format!("  {{ {} }},\n", pairs.join(", ")))
    };
    let steps = setup.steps.iter().filter_map(line);
    format!("[setup]\n{}steps = [\n{}]\n", String::from_iter(when), String::from_iter(steps))
}
