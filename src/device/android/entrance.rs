//! The intent that starts the app: the launcher's, or the user's deep link or activity.

use super::dumpsys::{self, Component};
use super::excerpt;
use super::link::Link;
use crate::adb::quote;
use crate::device::DeviceError;

const LAUNCHER_INTENT: &str = "-a android.intent.action.MAIN -c android.intent.category.LAUNCHER";
/// Keeps a command within the 4096 bytes that old devices accept.
const MAX_LINK: usize = 2000;

/// Where every launch goes. With neither part, it is the launcher's activity.
#[derive(Clone, Debug, Default)]
pub struct Entrance {
    pub link: Option<String>,
    pub activity: Option<String>,
}

/// The arguments of `am start`, on either side of the flags.
pub struct Intent {
    pub action: String,
    pub target: String,
    /// What the user named, if anything.
    chosen: Option<String>,
}

impl Entrance {
    /// Needs no device.
    pub fn check(&self, package: &str) -> Result<(), DeviceError> {
        self.activity.as_deref().map(|name| component(package, name)).transpose()?;
        let is_scheme = |scheme: &str| {
            scheme.starts_with(|c: char| c.is_ascii_alphabetic())
                && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-._".contains(c))
        };
        let is_link = |link: &str| {
            let is_plain = quote(link).len() <= MAX_LINK && !link.contains(char::is_control);
            is_plain && link.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
        };
        match self.link.as_deref().filter(|link| !is_link(link)) {
            None => Ok(()),
            Some(link) => Err(DeviceError::Usage(format!(
                "\"{}\" is not a deep link. Give --start one such as myapp://settings, of at most {MAX_LINK} bytes, \
                 or name an activity with --activity.",
                excerpt(link)
            ))),
        }
    }

    /// `report` is that of `dumpsys package`.
    pub async fn intent(&self, link: &Link, package: &str, report: &str) -> Result<Intent, DeviceError> {
        let named = |Component { package, class }: Component| format!("-n {}", quote(&format!("{package}/{class}")));
        let activity = self.activity.as_deref().map(|name| component(package, name)).transpose()?;
        let view = self.link.as_deref().map(|uri| format!("-a android.intent.action.VIEW -d {}", quote(uri)));
        let chosen = self.activity.as_deref().or(self.link.as_deref()).map(excerpt);
        let intent = match (view, activity) {
            (None, None) => {
                let target = named(launcher(link, package, report).await?);
                return Ok(Intent { action: LAUNCHER_INTENT.to_owned(), target, chosen });
            }
            (Some(action), None) => Intent { action, target: package.to_owned(), chosen },
            (view, Some(activity)) => {
                let action = view.unwrap_or_else(|| "-a android.intent.action.MAIN".to_owned());
                Intent { action, target: named(activity), chosen }
            }
        };
        // Asked now, so that a wrong call neither wipes the app nor leaves a session.
        let answer =
            link.run(&format!("cmd package resolve-activity {} {}", intent.action, intent.target)).await?.text();
        let is_hidden = answer.contains(&format!("packageName={package}"))
            && answer.split_whitespace().find_map(|word| word.strip_prefix("exported=")) == Some("false");
        match answer {
            _ if answer.contains("No activity found") => Err(intent.refused(package, "unable to resolve")),
            _ if is_hidden => Err(intent.refused(package, "not exported")),
            _ => Ok(intent),
        }
    }
}

impl Intent {
    /// `refusal` is in the words of `am start`.
    pub fn refused(&self, package: &str, refusal: &str) -> DeviceError {
        let is_missing = refusal.contains("unable to resolve") || refusal.contains("does not exist");
        DeviceError::Usage(match &self.chosen {
            Some(chosen) if refusal.contains("not exported") => format!(
                "Cannot start {package} at {chosen}: the activity is not exported. \
                 Set android:exported=\"true\" on it in a debug build, or start at another."
            ),
            Some(chosen) if is_missing => format!(
                "Cannot start {package} at {chosen}: no activity of the app matches. \
                 `adb shell dumpsys package {package}` lists those that take links."
            ),
            _ => {
                return DeviceError::Failed(format!(
                    "Cannot start {package}: \"{}\". Check that it is still installed and enabled.",
                    excerpt(refusal)
                ));
            }
        })
    }
}

/// Takes `.Class`, `full.Class`, a bare `Class`, or any of these after `package/`.
fn component(package: &str, name: &str) -> Result<Component, DeviceError> {
    let (owner, class) = name.split_once('/').unwrap_or((package, name));
    let dot = if class.contains('.') { "" } else { "." };
    let parsed = Component::parse(&format!("{owner}/{dot}{class}"));
    parsed.filter(|found| found.package == package && !found.class.ends_with('.')).ok_or_else(|| {
        DeviceError::Usage(format!(
            "\"{}\" is not an activity of {package}. Give --activity a class such as .ui.SettingsActivity.",
            excerpt(name)
        ))
    })
}

async fn launcher(link: &Link, package: &str, report: &str) -> Result<Component, DeviceError> {
    // LeakCanary adds a launcher to debug builds, and two launchers resolve to the system's chooser.
    let is_own = |found: &Component| found.package == package && !found.class.contains("leakcanary");
    for question in ["resolve-activity", "query-activities"] {
        let answer = link.run(&format!("cmd package {question} --brief {LAUNCHER_INTENT} {package}")).await?.text();
        if let Some(launcher) = answer.lines().filter_map(Component::parse).find(is_own) {
            return Ok(launcher);
        }
    }
    // Before Android 7 there is no `cmd`. The report comes last because it lists disabled aliases too.
    dumpsys::launchers(report).into_iter().find(is_own).ok_or_else(|| {
        DeviceError::Usage(format!(
            "{package} has no launcher activity, so it cannot be started. \
             Check that its icon is enabled, or say where it starts with --activity or --start."
        ))
    })
}
