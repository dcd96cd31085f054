//! One headless run, with nobody watching.

use std::net::SocketAddr;
use std::path::PathBuf;

use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use super::BenchOptions;
use crate::cli::device::DeviceOptions;
use crate::cli::error::{Error, Outcome};
use crate::device::android::Android;
use crate::device::{Device, DeviceError};
use crate::engine::link::link;
use crate::engine::{self, Failure, Run, warm_up};
use crate::model::{Ending, Settings};
use crate::reason::Reasoner;
use crate::session::{Session, Writer};

pub struct Runner<'a> {
    pub options: &'a BenchOptions,
    cancel: CancellationToken,
    scratch: TempDir,
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a BenchOptions, cancel: CancellationToken) -> Outcome<Self> {
        // Hours of runs must not end on a file that cannot be written.
        if let Some(path) = &options.csv {
            let file = std::fs::OpenOptions::new().create(true).append(true).open(path);
            file.map_err(|error| {
                Error::usage(format!("cannot write {}: {error}. Name another file with --csv.", path.display()))
            })?;
        }
        let scratch = tempfile::tempdir().map_err(|error| {
            Error::outside(format!("cannot make a temporary folder: {error}. Set TMPDIR to one with room."))
        })?;
        Ok(Self { options, cancel, scratch })
    }

    pub fn connect(&self, server: Option<SocketAddr>, package: &str) -> Outcome<Android> {
        let (serial, coverage_tag) = (self.options.device.clone(), self.options.coverage_tag.clone());
        let options = DeviceOptions {
            device: Vec::from_iter(serial),
            coverage_tag: Some(coverage_tag),
            ..DeviceOptions::default()
        };
        options.connect(server, package, self.cancel.clone())
    }

    fn folder(&self, name: &str) -> PathBuf {
        self.options.sessions.as_deref().unwrap_or(self.scratch.path()).join(name)
    }

    pub fn run(
        &self,
        name: &str,
        package: &str,
        device: impl Device + 'static,
        settings: Settings,
        from: Option<&Session>,
    ) -> Outcome<Session> {
        let reasoner = self.reasoner()?;
        let mut writer = Writer::create(&self.folder(name), package, Some(settings.clone()))?;
        from.map(|source| warm_up::copy(source, &mut writer)).transpose()?;
        self.drive(writer, device, reasoner, settings, engine::run)
    }

    pub fn reasoner(&self) -> Outcome<Box<dyn Reasoner>> {
        self.options.reasoner.build(self.cancel.clone())
    }

    pub fn drive(
        &self,
        writer: Writer,
        device: impl Device + 'static,
        reasoner: Box<dyn Reasoner>,
        settings: Settings,
        conduct: impl FnOnce(Run) -> (Session, Result<Ending, Failure>),
    ) -> Outcome<Session> {
        let (link, remote) = link();
        let run = Run {
            writer,
            device: Box::new(device),
            reasoner,
            settings,
            link,
            mode: None,
            pace: None,
            cancel: self.cancel.clone(),
        };
        let drain = std::thread::spawn(move || {
            let remote = remote;
            remote.updates.iter().count()
        });
        let (session, ending) = conduct(run);
        drain.join().ok();
        if ending? == Ending::Interrupted { Err(DeviceError::Interrupted.into()) } else { Ok(session) }
    }

    /// Frees the disk of a session that nobody asked to keep.
    pub fn discard(&self, session: &Session) {
        if self.options.sessions.is_none() {
            std::fs::remove_dir_all(&session.folder).ok();
        }
    }
}
