//! Keeps the built-in phone's app and data in its session, so that a later run finds the phone as it was left.

use std::path::Path;

use super::error::{Error, Outcome};
use crate::demo::{self, Phone};
use crate::model::Secrets;
use crate::session::Session;

/// The app's name, and then its data.
const FILE: &str = "demo-phone.txt";

pub struct Demo {
    pub app: String,
    pub phone: Phone,
}

/// The app that a session of the demo ran, and its data.
pub fn saved(folder: &Path) -> Option<(String, Option<String>)> {
    let text = std::fs::read_to_string(folder.join(FILE)).ok()?;
    let (app, data) = text.split_once('\n')?;
    Some((app.to_owned(), (!data.is_empty()).then(|| data.to_owned())))
}

impl Demo {
    /// A session of the demo runs on the built-in phone, unless a device or a build is named.
    pub fn of(folder: &Path, session: &Session, is_elsewhere: bool, release: Option<u32>) -> Outcome<Option<Self>> {
        let Some((app, data)) = saved(folder).filter(|_| !is_elsewhere) else {
            let refusal = "--release is for the built-in phone. Install the other build, and leave it out.";
            return release.map_or(Ok(None), |_| Err(Error::usage(refusal)));
        };
        let seed = session.knowledge.settings.as_ref().map_or(0, |settings| settings.seed);
        let options = demo::Options { app: app.clone(), seed, data, ..demo::Options::default() };
        Ok(Some(Self { app, phone: Phone::start_release(options, release.unwrap_or(1))? }))
    }

    /// Without this file a resumed demo starts from a fresh app, which it can.
    pub fn save(&self, folder: &Path, secrets: &Secrets) {
        std::fs::write(folder.join(FILE), format!("{}\n{}", self.app, secrets.hidden(&self.phone.data()))).ok();
    }
}
