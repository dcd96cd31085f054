//! The app that a command names: an installed package, an APK to install first, or a web address.

use std::path::Path;

use super::error::Outcome;
use super::output;
use super::reach::Reach;
use crate::device::android::Installed;
use crate::device::apk::{self, Apk};
use crate::device::web;
use crate::model::Reset;

pub struct Target {
    /// Or the address.
    pub package: String,
    pub apk: Option<Apk>,
}

impl Target {
    pub fn installed(package: &str) -> Self {
        Self { package: package.to_owned(), apk: None }
    }

    pub fn named(name: &str) -> Outcome<Self> {
        if web::is_address(name) {
            return Ok(Self::installed(web::address(name)?.as_str()));
        }
        if !apk::is_named_by(name) {
            return Ok(Self::installed(name));
        }
        let apk = Apk::open(Path::new(name))?;
        Ok(Self { package: apk.manifest.package.clone(), apk: Some(apk) })
    }

    pub fn install(&self, reach: &Reach, reset: Reset) -> Outcome<()> {
        let Some(apk) = &self.apk else { return Ok(()) };
        let handset = reach.open()?;
        let installed = handset.install(apk, reset == Reset::Clear)?;
        let first = if installed == Installed::AfterUninstalling { ", after uninstalling another build" } else { "" };
        output::progress(&format!(
            "Installed {} as {} on {}{first}.",
            apk.path.display(),
            self.package,
            reach.name(handset.serial())
        ));
        Ok(())
    }
}
