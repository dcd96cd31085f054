//! Asks adb and the disk, off the drawing thread.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use tokio_util::sync::{CancellationToken, DropGuard};

use super::recent::{Recent, recent};
use crate::adb::Listed;
use crate::device::android;

const REFRESH: Duration = Duration::from_secs(2);
/// When full, the asking thread waits.
const BACKLOG: usize = 4;

/// An error is a sentence with its remedy.
pub enum News {
    Devices(Result<Vec<Listed>, String>),
    Apps { serial: String, packages: Result<Vec<String>, String> },
    Sessions(Vec<Recent>),
}

pub struct Lookout {
    news: Receiver<News>,
    device: Arc<Mutex<Option<String>>>,
    asker: Thread,
    _stop: DropGuard,
}

impl Lookout {
    /// News unparks the calling thread.
    pub fn start(sessions: Option<PathBuf>) -> Self {
        let (post, news) = sync_channel(BACKLOG);
        let owner = thread::current();
        let tell = move |news| post.send(news).map(|()| owner.unpark()).is_ok();
        let tell_sessions = tell.clone();
        thread::spawn(move || tell_sessions(News::Sessions(sessions.as_deref().map(recent).unwrap_or_default())));

        let (device, cancel) = (Arc::new(Mutex::new(None)), CancellationToken::new());
        let (watched, stop) = (device.clone(), cancel.clone().drop_guard());
        let asker = thread::spawn(move || {
            let serial = || watched.lock().unwrap_or_else(PoisonError::into_inner).clone();
            while tell(ask(serial(), cancel.clone())) {
                thread::park_timeout(REFRESH);
            }
        });
        Self { news, device, asker: asker.thread().clone(), _stop: stop }
    }

    /// With no serial, it watches the list of devices.
    pub fn watch_apps_of(&mut self, serial: Option<&str>) {
        let mut watched = self.device.lock().unwrap_or_else(PoisonError::into_inner);
        if watched.as_deref() != serial {
            *watched = serial.map(str::to_owned);
            self.asker.unpark();
        }
    }

    pub fn news(&self) -> impl Iterator<Item = News> {
        self.news.try_iter()
    }
}

fn ask(serial: Option<String>, cancel: CancellationToken) -> News {
    match serial {
        None => News::Devices(android::devices(None, cancel).map_err(|error| error.to_string())),
        Some(serial) => {
            let packages = android::apps(None, Some(serial.clone()), cancel).map_err(|error| error.to_string());
            News::Apps { serial, packages }
        }
    }
}
