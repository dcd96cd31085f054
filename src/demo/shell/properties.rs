//! `getprop` and `settings`.

use super::{Outcome, Output, unsupported};
use crate::demo::system::System;

const PROPERTIES: [(&str, &str); 9] = [
    ("persist.sys.locale", "en-US"),
    ("ro.build.version.release", "14"),
    ("ro.build.version.sdk", "34"),
    ("ro.product.cpu.abi", "arm64-v8a"),
    ("ro.product.manufacturer", "epiweave"),
    ("ro.product.model", "Demo phone"),
    ("ro.product.name", "demo"),
    ("ro.serialno", crate::demo::SERIAL),
    ("sys.boot_completed", "1"),
];

pub fn getprop(arguments: &[&str]) -> Output {
    let Some(name) = arguments.first() else {
        return Output::text(PROPERTIES.map(|(name, value)| format!("[{name}]: [{value}]\n")).concat());
    };
    let value = PROPERTIES.iter().find(|(known, _)| known == name).map(|(_, value)| value);
    Output::text(format!("{}\n", value.or(arguments.get(1)).unwrap_or(&"")))
}

/// Settings are remembered, and have no effect.
pub fn settings(system: &mut System, arguments: &[&str]) -> Outcome {
    let [verb, namespace, name, value @ ..] = arguments else { return Err(unsupported("settings", arguments)) };
    let key = ((*namespace).to_owned(), (*name).to_owned());
    match (*verb, value) {
        ("get", []) => {
            return Ok(Output::text(format!("{}\n", system.settings.get(&key).map_or("null", String::as_str))));
        }
        ("put", [value]) => system.settings.insert(key, (*value).to_owned()),
        ("delete", []) => system.settings.remove(&key),
        _ => return Err(unsupported("settings", arguments)),
    };
    Ok(Output::default())
}
