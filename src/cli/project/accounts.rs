//! Secrets from the environment. `NAME_2` is the value of `NAME` for the device with the number 2.

use std::path::Path;

use crate::cli::error::{Error, Outcome};
use crate::model::{Playbook, references};

/// The numbers of a new session's devices.
pub fn first(count: usize) -> Vec<usize> {
    (1..=count.max(1)).collect()
}

/// A value that was read from a file ends in that file's line end.
fn read(variable: &str) -> Option<String> {
    let value = std::env::var(variable).ok().filter(|value| !value.is_empty())?;
    Some(value.trim_end_matches(['\r', '\n']).to_owned())
}

/// `source` is the file that names the variables.
pub fn read_secrets<'a>(
    playbook: &mut Playbook,
    names: impl Iterator<Item = &'a str>,
    devices: &[usize],
    source: &Path,
) -> Outcome<()> {
    let (secrets, is_alone, source) = (&mut playbook.secrets, devices == [1], source.display());
    for name in names {
        let common = read(name);
        for device in devices {
            let own = format!("{name}_{device}");
            match (read(&own).filter(|_| !is_alone || common.is_none()), &common) {
                (Some(value), _) => secrets.add_for(Some(*device), name, &value),
                (None, Some(common)) => secrets.add(name, common),
                (None, None) => {
                    let own = if is_alone { String::new() } else { format!(", nor is {own}") };
                    return Err(Error::usage(format!(
                        "{source} names the secret {name}, which is not set{own}. Export it in your environment."
                    )));
                }
            };
        }
    }
    let mut owns = secrets.names().flat_map(|name| devices.iter().map(move |device| format!("{name}_{device}")));
    match owns.find(|own| !is_alone && secrets.has_name(own)) {
        Some(own) => Err(Error::usage(format!(
            "{source} names the secret {own}, which is also how one device's own value is named. Rename it."
        ))),
        None => Ok(()),
    }
}

/// Devices on one account would see each other's changes, and each would take them for effects of its own.
pub fn check(playbook: &Playbook, devices: &[usize]) -> Outcome<()> {
    let typed = playbook.setup.iter().flat_map(|setup| &setup.steps).filter_map(|step| step.action.text());
    let names = Vec::from_iter(typed.flat_map(references));
    let has_account = |device: usize| device == 1 || names.iter().any(|name| playbook.secrets.has_own(device, name));
    let login = |device: &usize| {
        Vec::from_iter(
            names.iter().map(|name| playbook.secrets.revealed(&format!("${{{name}}}"), *device).into_owned()),
        )
    };
    let shares = |device: &usize| devices.iter().any(|other| other < device && login(other) == login(device));
    match devices.iter().find(|device| !names.is_empty() && (!has_account(**device) || shares(device))) {
        Some(device) => Err(Error::usage(format!(
            "device {device} has no account of its own. Export {}, as far as they differ from the first device's.",
            Vec::from_iter(names.iter().map(|name| format!("{name}_{device}"))).join(" and ")
        ))),
        None => Ok(()),
    }
}
