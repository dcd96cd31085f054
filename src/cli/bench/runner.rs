//! One headless run, with nobody watching.

use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Mutex;

use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use super::BenchOptions;
use crate::cli::bar::Bar;
use crate::cli::device::DeviceOptions;
use crate::cli::error::{Error, Outcome};
use crate::cli::reach::Reach;
use crate::demo::{self, Phone};
use crate::device::android::{self, AgentChoice, Android, Timeouts};
use crate::device::{Device, DeviceError};
use crate::engine::link::link;
use crate::engine::{self, Assigned, Failure, Job, Run, Team, warm_up};
use crate::model::{Ending, Playbook, Settings};
use crate::reason::Reasoner;
use crate::session::{Session, Writer};

pub struct Runner<'a> {
    pub options: &'a BenchOptions,
    cancel: CancellationToken,
    playbook: Playbook,
    scratch: TempDir,
}

impl<'a> Runner<'a> {
    pub fn new(options: &'a BenchOptions, playbook: Playbook, cancel: CancellationToken) -> Outcome<Self> {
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
        Ok(Self { options, playbook, cancel, scratch })
    }

    pub fn connect(&self, server: Option<SocketAddr>, package: &str) -> Outcome<Android> {
        let reach = match (server, &self.options.device) {
            (Some(server), _) => Reach::demo(server, &self.cancel),
            (None, Some(name)) => Reach::named(name, &self.cancel)?,
            (None, None) => Reach::usual(&self.cancel),
        };
        DeviceOptions { coverage_tag: Some(self.options.coverage_tag.clone()), ..DeviceOptions::default() }
            .connect_phone(&reach, package)
    }

    /// `speedup` shortens the driver's waits for a screen, to suit the phone's clock.
    pub fn connect_to_demo(&self, phone: &Phone, with_agent: bool, speedup: u32) -> Outcome<Android> {
        let (mut options, usual) = (android::Options::new(Some(phone.address()), phone.package()), Timeouts::default());
        if with_agent {
            options.agent = AgentChoice::On { jar: Ok(demo::STAND_IN_JAR.into()), required: true };
        }
        let timeouts = Timeouts { response: usual.response / speedup, idle: usual.idle / speedup, ..usual };
        Ok(Android::connect_with(options, timeouts, self.cancel.clone())?)
    }

    /// The demo phone's apps to run on, each once.
    pub fn apps(&self) -> Vec<&'a str> {
        let named: BTreeSet<&str> = self.options.apps.iter().map(String::as_str).collect();
        if named.is_empty() { demo::app_names() } else { Vec::from_iter(named) }
    }

    pub fn folder(&self, name: &str) -> PathBuf {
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
        let team = Team { playbook: self.playbook.clone(), ..Team::default() };
        self.drive(writer, vec![Assigned::of(device)], reasoner, settings, |run| {
            engine::run_job(run, team, Job::Explore)
        })
    }

    pub fn reasoner(&self) -> Outcome<Box<dyn Reasoner>> {
        self.options.reasoner.build(self.cancel.clone())
    }

    pub fn drive(
        &self,
        writer: Writer,
        devices: Vec<Assigned>,
        reasoner: Box<dyn Reasoner>,
        settings: Settings,
        conduct: impl FnOnce(Run) -> (Session, Result<Ending, Failure>),
    ) -> Outcome<Session> {
        let (link, remote) = link();
        let run =
            Run { writer, devices, reasoner, settings, link, mode: None, pace: None, cancel: self.cancel.clone() };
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

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Takes jobs from the end, on this many threads, and stops at the first error.
pub fn in_parallel<J: Send, T: Send>(
    threads: usize,
    jobs: Vec<J>,
    work: impl Fn(J) -> Outcome<T> + Sync,
) -> Outcome<Vec<T>> {
    let (bar, jobs) = (Bar::of(jobs.len() as u64, "runs"), Mutex::new(jobs));
    let worker = || -> Outcome<Vec<T>> {
        let done = std::iter::from_fn(|| jobs.lock().ok()?.pop())
            .map(&work)
            .inspect(|_| bar.advance(1))
            .collect::<Outcome<Vec<T>>>();
        done.inspect_err(|_| jobs.lock().into_iter().for_each(|mut jobs| jobs.clear()))
    };
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(worker)).collect();
        let results = workers
            .into_iter()
            .map(|worker| worker.join().map_err(|_| Error::outside("a run stopped on a fault of its own."))?);
        Ok(results.collect::<Outcome<Vec<_>>>()?.into_iter().flatten().collect())
    })
}
