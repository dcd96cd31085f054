//! Follows logcat in the background, and waits for markers in it.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::backoff::Backoff;
use super::crashes;
use super::link::Link;
use super::log_state::{LogState, MARKER_TAG, RECEIPT};
use super::logcat::Lines;
use crate::adb::{Shell, quote};
use crate::device::{DeviceError, Signals};

/// How long the first marker on a new stream gets before another is written.
const FIRST_WAIT: Duration = Duration::from_millis(100);

pub struct LogReader {
    state: watch::Sender<LogState>,
    filters: String,
    marker_prefix: String,
    latest_marker: u64,
    latest_receipt: u64,
    follower: Option<JoinHandle<()>>,
}

/// A tag that passes is also safe to give to the shell unquoted.
pub fn check_tag(tag: &str) -> Result<(), DeviceError> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    if (1..=128).contains(&tag.len()) && tag.chars().all(allowed) && !tag.starts_with('-') {
        return Ok(());
    }
    Err(DeviceError::Usage(format!("{tag:?} is not a valid coverage tag. Use letters, digits, '_', '.' and '-'.")))
}

impl LogReader {
    pub async fn start(link: &Link, package: &str, coverage_tag: &str) -> Result<Self, DeviceError> {
        let marker_prefix = format!("{:016x}-", RandomState::new().hash_one(SystemTime::now()));
        let mut reader = Self {
            state: watch::Sender::new(LogState::new(package, coverage_tag, &marker_prefix)),
            filters: format!("{coverage_tag}:V {MARKER_TAG}:V {} '*:S'", crashes::FILTERS),
            marker_prefix,
            latest_marker: 0,
            latest_receipt: 0,
            follower: None,
        };
        reader.open_stream(link).await?;
        Ok(reader)
    }

    /// The command that writes a new marker, up to which [`LogReader::signals`] then reads.
    pub fn next_marker(&mut self) -> String {
        self.latest_marker += 1;
        format!("log -t {MARKER_TAG} {}{}", self.marker_prefix, self.latest_marker)
    }

    /// The command that writes a new receipt, for [`LogReader::has_receipt`] to look for.
    pub fn next_receipt(&mut self) -> String {
        self.latest_receipt += 1;
        format!("log -t {MARKER_TAG} {}{RECEIPT}{}", self.marker_prefix, self.latest_receipt)
    }

    pub async fn has_receipt(&mut self, link: &Link) -> Result<bool, DeviceError> {
        link.run(&self.next_marker()).await?;
        self.catch_up(link).await?;
        Ok(self.state.borrow().receipt == self.latest_receipt)
    }

    pub fn latest_marker(&self) -> u64 {
        self.latest_marker
    }

    /// Whether the app has run new code or failed between this marker and the latest.
    pub async fn has_signals_after(&mut self, link: &Link, marker: u64) -> Result<bool, DeviceError> {
        self.catch_up(link).await?;
        Ok(self.state.borrow().signalled > marker)
    }

    async fn catch_up(&mut self, link: &Link) -> Result<(), DeviceError> {
        if self.reaches(self.latest_marker, link.timeouts.marker).await { Ok(()) } else { self.open_stream(link).await }
    }

    pub async fn signals(&mut self, link: &Link) -> Result<Signals, DeviceError> {
        self.catch_up(link).await?;
        let mut signals = Signals::default();
        self.state.send_modify(|state| signals = state.take());
        Ok(signals)
    }

    /// Replaces the stream, and writes markers until it shows one: logcat gives no other sign that it is reading.
    async fn open_stream(&mut self, link: &Link) -> Result<(), DeviceError> {
        if let Some(stalled) = self.follower.take() {
            stalled.abort();
            // Two followers at once would feed lines twice.
            drop(stalled.await);
        }
        self.follower = Some(tokio::spawn(follow(link.shell.clone(), self.filters.clone(), self.state.clone())));
        let (started, mut wait) = (Instant::now(), FIRST_WAIT);
        loop {
            link.run(&self.next_marker()).await?;
            if self.reaches(self.latest_marker, wait).await {
                return Ok(());
            }
            if started.elapsed() >= link.timeouts.command / 2 {
                return Err(DeviceError::Failed(format!(
                    "The log of {} stays silent, so crashes would go unseen. \
                     Check `adb logcat`, and that \"Logger buffer sizes\" in the developer options is not Off.",
                    link.serial()
                )));
            }
            wait = (wait * 2).min(link.timeouts.marker);
        }
    }

    async fn reaches(&self, marker: u64, limit: Duration) -> bool {
        let mut changes = self.state.subscribe();
        matches!(timeout(limit, changes.wait_for(|state| state.has_reached(marker))).await, Ok(Ok(_)))
    }
}

/// Runs until it is aborted or the runtime ends. Whoever waits for a marker notices a log that stays away.
async fn follow(shell: Shell, filters: String, state: watch::Sender<LogState>) {
    let mut backoff = Backoff::new();
    loop {
        let mut since = None;
        state.send_modify(|state| since = state.resume());
        let since = since.map_or("1".to_owned(), |time| quote(&time));
        let command = format!("logcat -v threadtime -b main -b system -b crash -T {since} {filters}");
        if let Ok(mut stream) = shell.stream(&command).await {
            let (opened, mut lines) = (Instant::now(), Lines::default());
            while let Ok(Some(bytes)) = stream.read().await {
                state.send_modify(|state| lines.feed(&bytes, |line| state.feed(line)));
            }
            // A logcat that ends at once must not be restarted at full speed.
            if opened.elapsed() > FIRST_WAIT {
                backoff = Backoff::new();
            }
        }
        backoff.pause().await;
    }
}
