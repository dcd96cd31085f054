//! Keeps the built-in phones' app and data in their session, so that a later run finds them as they were left.

use std::path::{Path, PathBuf};

use clap::builder::RangedI64ValueParser;

use super::error::{Error, Outcome};
use crate::demo::{self, Phone};
use crate::model::{MAX_LANES, Secrets};
use crate::session::{Session, read_whole, write_whole};

const MAX_DATA: u64 = 64 << 20;

pub struct Demo {
    pub app: String,
    /// At least one.
    pub phones: Vec<Phone>,
}

/// What a call asks of the demo, in place of what its session had.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    pub release: Option<u32>,
    pub phones: Option<u8>,
}

pub fn phone_count() -> RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(1..=MAX_LANES as i64)
}

/// It holds the app's name, and then its data.
fn file(folder: &Path, index: usize) -> PathBuf {
    folder.join(Demo::serial(index) + ".txt")
}

fn saved(folder: &Path, index: usize) -> Option<(String, Option<String>)> {
    let text = String::from_utf8(read_whole(&file(folder, index), MAX_DATA).ok()?).ok()?;
    let (app, data) = text.split_once('\n')?;
    Some((app.to_owned(), (!data.is_empty()).then(|| data.to_owned())))
}

/// The app that a session of the demo ran.
pub fn saved_app(folder: &Path) -> Option<String> {
    saved(folder, 0).map(|(app, _)| app)
}

impl Demo {
    pub fn serial(index: usize) -> String {
        if index == 0 { "demo-phone".into() } else { format!("demo-phone-{}", index + 1) }
    }

    /// Each phone has the data that it left in `folder`, if that is of this app.
    pub fn start(app: String, seed: u64, folder: Option<&Path>, wishes: Wishes) -> Outcome<Self> {
        let saved = |index| saved(folder?, index).filter(|(saved, _)| *saved == app);
        let had = (1..MAX_LANES).take_while(|index| saved(*index).is_some()).count() + 1;
        let phone = |index: usize| {
            let (seed, data) = (seed.wrapping_add(index as u64), saved(index).and_then(|(_, data)| data));
            let options = demo::Options { app: app.clone(), seed, data, ..demo::Options::default() };
            Phone::start_release(options, wishes.release.unwrap_or(1))
        };
        let phones = (0..wishes.phones.map_or(had, usize::from)).map(phone).collect::<Result<_, _>>()?;
        Ok(Self { app, phones })
    }

    /// A session of the demo runs on the built-in phones, unless a device or a build is named.
    pub fn of(folder: &Path, session: &Session, is_elsewhere: bool, wishes: Wishes) -> Outcome<Option<Self>> {
        let Some(app) = saved_app(folder).filter(|_| !is_elsewhere) else {
            return match wishes {
                Wishes { release: Some(_), .. } => {
                    Err(Error::usage("--release is for the built-in phone. Install the other build, and leave it out."))
                }
                Wishes { phones: Some(_), .. } => {
                    Err(Error::usage("--phones is for the built-in phone. Repeat --device instead."))
                }
                _ => Ok(None),
            };
        };
        let seed = session.knowledge.settings.as_ref().map_or(0, |settings| settings.seed);
        Self::start(app, seed, Some(folder), wishes).map(Some)
    }

    /// Without its file a resumed phone starts from a fresh app, which it can.
    pub fn save(&self, folder: &Path, secrets: &Secrets) {
        for (index, phone) in self.phones.iter().enumerate() {
            let text = format!("{}\n{}", self.app, secrets.hidden(&phone.data()));
            write_whole(&file(folder, index), text.as_bytes()).ok();
        }
    }
}
