//! The app that a command names: an installed package, an APK to install first, or a web address.

use std::net::SocketAddr;
use std::path::Path;

use tokio_util::sync::CancellationToken;

use super::demo_session::Demo;
use super::device::DeviceOptions;
use super::error::Outcome;
use super::output;
use crate::device::android::{Handset, Installed};
use crate::device::apk::{self, Apk};
use crate::device::web;
use crate::model::Reset;

pub struct Target {
    /// Or the address.
    pub package: String,
    pub apk: Option<Apk>,
}

/// How to reach the device before the driver does.
pub struct Reach {
    /// The built-in phone, if this process runs one.
    pub server: Option<SocketAddr>,
    pub serial: Option<String>,
    pub cancel: CancellationToken,
}

impl Reach {
    pub fn new(demo: Option<&Demo>, options: &DeviceOptions, cancel: &CancellationToken) -> Outcome<Self> {
        Ok(Self { server: demo.map(|demo| demo.phone.address()), serial: options.serial()?, cancel: cancel.clone() })
    }

    pub fn open(&self) -> Outcome<Handset> {
        Ok(Handset::open(self.server, self.serial.clone(), self.cancel.clone())?)
    }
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
            handset.serial()
        ));
        Ok(())
    }
}
