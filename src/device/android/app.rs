//! Finds, starts, stops and wipes the app.

use super::entrance::{Entrance, Intent};
use super::link::Link;
use super::{dumpsys, excerpt};
use crate::device::{DeviceError, Launch};

/// NEW_TASK and RESET_TASK_IF_NEEDED: what a tap on the app's icon sends.
const RESUME_FLAGS: &str = "0x10200000";
/// With CLEAR_TASK, since another app's activity on top of the task outlives `force-stop`.
const RESTART_FLAGS: &str = "0x10208000";

pub struct App {
    package: String,
    intent: Intent,
    pub version: Option<String>,
}

/// A name that passes is also safe to give to the shell unquoted.
pub fn check_package_name(name: &str) -> Result<(), DeviceError> {
    let is_segment = |segment: &str| {
        segment.starts_with(|c: char| c.is_ascii_alphabetic())
            && segment.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    if name.len() <= 255 && name.contains('.') && name.split('.').all(is_segment) {
        return Ok(());
    }
    Err(DeviceError::Usage(format!(
        "{name:?} is not a valid package name. Give one such as org.example.app; `adb shell pm list packages` lists them."
    )))
}

pub async fn installed(link: &Link) -> Result<Vec<String>, DeviceError> {
    let text = link.run("pm list packages -3").await?.text();
    let mut names: Vec<String> = text.lines().filter_map(|line| line.strip_prefix("package:")).map(excerpt).collect();
    names.sort();
    Ok(names)
}

impl App {
    pub async fn find(link: &Link, package: &str, entrance: &Entrance) -> Result<Self, DeviceError> {
        check_installed(link, package).await?;
        let report = link.run(&format!("dumpsys package {package}")).await?.text();
        let intent = entrance.intent(link, package, &report).await?;
        Ok(Self { package: package.to_owned(), intent, version: dumpsys::version(&report).map(excerpt) })
    }

    pub async fn launch(&self, link: &Link, how: Launch) -> Result<(), DeviceError> {
        let Self { package, intent, .. } = self;
        match how {
            Launch::Resume => {}
            Launch::Restart => drop(link.run(&format!("am force-stop {package}")).await?),
            Launch::Wipe => wipe(link, package).await?,
        }
        let flags = if how == Launch::Resume { RESUME_FLAGS } else { RESTART_FLAGS };
        let command = format!("am start -W {} -f {flags} {}", intent.action, intent.target);
        // `-W` can wait for ever on an app that dies or hangs at once. The next look shows what happened.
        let text = link.try_run(&command).await?.map(|output| output.text()).unwrap_or_default();
        let is_refusal =
            |line: &&str| ["Error:", "java.lang.", "Security exception"].iter().any(|it| line.starts_with(it));
        text.lines().find(is_refusal).map_or(Ok(()), |refusal| Err(intent.refused(package, refusal)))
    }
}

async fn check_installed(link: &Link, package: &str) -> Result<(), DeviceError> {
    let (serial, text) = (link.serial(), link.run(&format!("pm path {package}")).await?.text());
    if text.lines().any(|line| line.starts_with("package:")) {
        Ok(())
    } else if text.contains("Can't find service") || text.contains("Could not access the Package Manager") {
        Err(DeviceError::Failed(format!("The device {serial} is still booting. Try again when it is up.")))
    } else {
        Err(DeviceError::Usage(format!(
            "{package} is not installed on {serial}. \
             Install it with `adb install`, or look its name up with `adb shell pm list packages`."
        )))
    }
}

async fn wipe(link: &Link, package: &str) -> Result<(), DeviceError> {
    let text = link.run(&format!("pm clear {package}")).await?.text();
    if text.lines().any(|line| line.trim() == "Success") {
        return Ok(());
    }
    let answer = excerpt(&text);
    Err(DeviceError::Failed(format!("The device refuses to wipe {package}: \"{answer}\". Use --reset restart.")))
}
