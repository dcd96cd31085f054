//! `pm install` and `pm uninstall`. The phone holds one app, so another takes its place.

use std::sync::Arc;

use super::{Outcome, Output, files};
use crate::demo::runtime::Storage;
use crate::demo::system::System;
use crate::demo::{apk, app};

pub fn is_installed(system: &System) -> bool {
    system.files.contains_key(&apk::path(&system.world.app))
}

pub fn install(system: &mut System, path: &str) -> Outcome {
    let bytes = files::read(system, path).map_err(|_| format!("Error: Unable to open file: {path}"))?;
    let new = apk::source(&bytes).and_then(|source| app::parse(&source).ok());
    let new = new.ok_or("Failure [INSTALL_FAILED_INVALID_APK: the demo phone runs only its own apps]")?;
    let old = system.world.app.clone();
    let is_update = is_installed(system) && old.package == new.package;
    let parts = |version: &str| version.split('.').map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>();
    if is_update && parts(&new.version) < parts(&old.version) {
        return Err("Failure [INSTALL_FAILED_VERSION_DOWNGRADE]".into());
    }
    system.force_stop();
    let kept = is_update.then(|| Storage::restore(&new, &system.world.storage.save(&old)).ok()).flatten();
    system.world.storage = kept.unwrap_or_else(|| Storage::fresh(&new));
    system.files.remove(&apk::path(&old));
    system.files.insert(apk::path(&new), bytes);
    system.world.app = Arc::new(new);
    Ok(Output::text("Success\n"))
}

pub fn uninstall(system: &mut System) -> Outcome {
    system.clear_data();
    system.files.remove(&apk::path(&system.world.app));
    Ok(Output::text("Success\n"))
}
