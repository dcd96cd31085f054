//! Reads the screen.

use std::time::Instant;

use super::link::{Link, MAX_TRIES, Outcome};
use super::log_reader::LogReader;
use super::{dumpsys, excerpt, front};
use crate::adb::{AdbError, Output};
use crate::device::{DeviceError, Look};
use crate::screen::Tree;
use crate::screen::xml::{self, DumpError};

const DUMP_FILE: &str = "/data/local/tmp/epiweave.xml";
/// Ends the hierarchy. Its last occurrence counts, so an app that shows these words changes nothing.
const SEPARATOR: &str = "epiweave-focus";
const MAX_DUMPS: usize = 5;
/// From Android 10 on, the focus is reported by display.
const FOCUS_BY_DISPLAY: u32 = 29;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

pub struct Observer {
    package: String,
    command: String,
}

enum DumpFailure {
    /// Android allows one UI automation client, and kills the second.
    Rival,
    Unreadable(String),
}

impl Observer {
    pub fn new(package: String, api_level: Option<u32>) -> Self {
        let section = if api_level.is_some_and(|level| level < FOCUS_BY_DISPLAY) { "windows" } else { "displays" };
        // A failed dump exits with 0 and leaves the old file, hence the first `rm`.
        let command = format!(
            "rm -f {DUMP_FILE} && uiautomator dump {DUMP_FILE} && cat {DUMP_FILE}; rm -f {DUMP_FILE}; \
             echo {SEPARATOR}; dumpsys window {section} | grep -E 'mCurrentFocus|mFocusedApp'; \
             dumpsys input_method | grep mInputShown"
        );
        Self { package, command }
    }

    pub async fn look(&self, link: &Link, log: &mut LogReader) -> Result<Look, DeviceError> {
        let started = Instant::now();
        let mut dumps = 0;
        loop {
            let output = self.observe(link, log).await?;
            let (dump, focus) = split(&output.stdout);
            dumps += 1;
            match read_tree(dump, &output.stderr) {
                Ok(tree) => return self.describe(link, tree, &String::from_utf8_lossy(focus)).await,
                Err(_) if dumps < MAX_DUMPS && started.elapsed() < link.timeouts.command / 2 => {}
                Err(DumpFailure::Unreadable(cause)) => return Err(unreadable(&cause)),
                Err(DumpFailure::Rival) => {
                    return Err(DeviceError::Failed(format!(
                        "uiautomator is killed on {}, as happens when another tool holds UI automation. \
                         Stop Appium, Maestro, uiautomator2 or any other run on this device.",
                        link.serial()
                    )));
                }
            }
        }
    }

    /// Every try ends with a marker of its own, so the log is read up to the try that counted.
    async fn observe(&self, link: &Link, log: &mut LogReader) -> Result<Output, DeviceError> {
        for _ in 0..MAX_TRIES {
            match link.run_once(&format!("{}; {}", self.command, log.next_marker())).await? {
                Outcome::Finished(output) => return Ok(output),
                Outcome::Cut => {}
                Outcome::Overdue => {
                    // This tells a hung app from a hung device, and lets `signals` report the hang.
                    link.run(&log.next_marker()).await?;
                    return Err(unreadable("uiautomator did not finish in time"));
                }
            }
        }
        Err(link.lost(AdbError::Lost))
    }

    async fn describe(&self, link: &Link, tree: Tree, focus: &str) -> Result<Look, DeviceError> {
        let owner = front::owner(&tree, &self.package).to_owned();
        let mut activity = dumpsys::foreground(focus, &owner);
        if activity.is_none() {
            let resumed = link.run("dumpsys activity activities | grep Resumed").await?;
            activity = dumpsys::foreground(&resumed.text(), &owner);
        }
        Ok(Look {
            location: activity.map(|activity| activity.class).unwrap_or_default(),
            front: front::classify(&tree, &self.package, dumpsys::failed_process(focus)),
            keyboard: dumpsys::keyboard_shown(focus),
            owner,
            tree,
        })
    }
}

fn split(stdout: &[u8]) -> (&[u8], &[u8]) {
    let at = stdout.windows(SEPARATOR.len()).rposition(|window| window == SEPARATOR.as_bytes());
    stdout.split_at(at.unwrap_or(stdout.len()))
}

fn read_tree(dump: &[u8], stderr: &[u8]) -> Result<Tree, DumpFailure> {
    let cause = match xml::parse(dump) {
        Ok(tree) if tree.nodes.is_empty() => "its hierarchy has no nodes".to_owned(),
        Ok(tree) => return Ok(tree),
        Err(DumpError::Empty | DumpError::NoHierarchy | DumpError::DeviceMessage(_)) => {
            let said = format!("{}\n{}", String::from_utf8_lossy(stderr), String::from_utf8_lossy(dump));
            if said.contains("Killed") || said.contains("already registered") {
                return Err(DumpFailure::Rival);
            }
            let first_line = said.trim().lines().next().unwrap_or_default();
            format!("uiautomator gave no hierarchy, only \"{}\"", excerpt(first_line))
        }
        Err(error) => format!("the dump is no use, as {}", excerpt(&error.to_string())),
    };
    Err(DumpFailure::Unreadable(cause))
}

fn unreadable(cause: &str) -> DeviceError {
    DeviceError::Unreadable(format!(
        "Cannot read the screen: {cause}. The app may hang or animate without pause; turning animations off can help."
    ))
}

pub async fn screenshot(link: &Link) -> Result<Vec<u8>, DeviceError> {
    let mut output = link.try_run("screencap -p").await?.unwrap_or_default();
    // A device with several displays prints a warning first.
    match output.stdout.windows(PNG_SIGNATURE.len()).position(|window| window == PNG_SIGNATURE) {
        Some(start) if output.status == 0 => Ok(output.stdout.split_off(start)),
        _ => Err(DeviceError::Unreadable("The device gave no screenshot. The app may forbid them here.".to_owned())),
    }
}
