//! `--warmup-command`: runs the user's own explorer, before the driver takes the device's UI automation.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::coverage::time_limit;
use super::error::{Error, Outcome};
use super::reach::Reach;
use super::{output, places};
use crate::device::DeviceError;
use crate::device::host_command::{Ended, HostCommand};
use crate::session::is_session;

const HEADING: &str = "Warm-up by another explorer";
const USUAL_TIME: Duration = Duration::from_secs(30 * 60);

#[derive(Args, Clone, Default)]
pub struct WarmupOptions {
    /// A shell command that explores {package} on {serial} and records into the folder {out}. The run takes over from that
    #[arg(long, value_name = "CMD", conflicts_with_all = ["from", "resume"], help_heading = HEADING)]
    pub warmup_command: Option<String>,
    /// When to stop that command and take over [default: 30m]
    #[arg(long, value_name = "TIME", value_parser = time_limit, help_heading = HEADING)]
    pub warmup_time: Option<Duration>,
}

impl WarmupOptions {
    /// Returns the path of what the explorer recorded, or None if there is no command.
    pub fn run(&self, package: &str, session: Option<&Path>, reach: &Reach) -> Outcome<Option<PathBuf>> {
        let Some(line) = self.warmup_command.clone().filter(|line| !line.trim().is_empty()) else { return Ok(None) };
        let (serial, limit) = (reach.open()?.serial().to_owned(), self.warmup_time.unwrap_or(USUAL_TIME));
        let folder = new_folder(&session.map_or_else(|| places::new_session(package), |it| Ok(it.to_owned()))?);
        // Fastbot's log is what it prints, so that lies beside the output, and both are the recording.
        let (out, log) = (folder.join("out"), folder.join("explorer.log"));
        let cannot = |error| Error::outside(format!("cannot run the warm-up in {}: {error}.", folder.display()));
        std::fs::create_dir_all(&out).map_err(cannot)?;
        let time = humantime::format_duration(limit);
        output::progress(&format!("Warm-up: running your explorer for up to {time}. It prints to {}", log.display()));
        let (package, server, cancel) = (package.to_owned(), reach.server, reach.cancel.clone());
        match (HostCommand { line, limit, package, serial, server, cancel }).run(&out, &log).map_err(cannot)? {
            Ended::Well => {}
            Ended::Overdue => output::progress("Warm-up: its time is up, so it was stopped."),
            Ended::Interrupted => return Err(DeviceError::Interrupted.into()),
            Ended::Badly(how) => {
                return Err(Error::outside(format!(
                    "the warm-up command failed: {how}. Read {}. To take over from what it did record, use --from {}",
                    log.display(),
                    output::quoted(&folder)
                )));
            }
        }
        Ok(Some(if is_session(&out) { out } else { folder }))
    }
}

/// Beside the session and not in it: the explorer knows nothing of the project's secrets.
fn new_folder(session: &Path) -> PathBuf {
    let name = session.file_name().unwrap_or("session".as_ref()).to_string_lossy();
    let numbered = |count| if count == 1 { format!("{name}-warmup") } else { format!("{name}-warmup-{count}") };
    let mut folders = (1..).map(|count: u32| session.with_file_name(numbered(count)));
    folders.find(|folder| folder.symlink_metadata().is_err()).unwrap_or_default()
}
