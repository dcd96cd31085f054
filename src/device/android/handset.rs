//! A device before an app is driven on it: installs an APK, and reads an installed one. It holds no UI automation.

use std::net::SocketAddr;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::blocking::Blocking;
use super::link::Link;
use super::{Timeouts, app, discovery, excerpt};
use crate::adb::{AdbError, quote};
use crate::device::DeviceError;
use crate::device::apk::{Apk, Manifest};

const STAGED: &str = "/data/local/tmp/epiweave.apk";
/// The phone compiles the app, and may ask its owner first.
const INSTALL_TIME: Duration = Duration::from_secs(300);
/// A total is not worth more than this.
const PULL_TIME: Duration = Duration::from_secs(60);
const MAX_PULLED: usize = 512 << 20;
/// The refusals that only removing the installed app overcomes.
const CLASHES: [&str; 4] =
    ["UPDATE_INCOMPATIBLE", "VERSION_DOWNGRADE", "INCONSISTENT_CERTIFICATES", "PERMISSION_MODEL_DOWNGRADE"];
/// Refusals that are the APK's fault.
const WRONG_BUILD: [(&str, &str); 7] = [
    ("NO_MATCHING_ABIS", "It has no code for this processor. Use a build for it, or another emulator image."),
    ("OLDER_SDK", "It needs a newer Android. Use another device."),
    ("DEPRECATED_SDK", "It targets too old an Android. Install it with `adb install --bypass-low-target-sdk-block`."),
    ("MISSING_SPLIT", "Install all of its parts with `adb install-multiple`, and name the package."),
    ("NO_CERTIFICATES", "Sign it with apksigner."),
    ("MISSING_SHARED_LIBRARY", "Use a device that has that library, such as an emulator with Google APIs."),
    ("CONFLICTING_PROVIDER", "Another build of it is installed under another name. Remove that one."),
];
/// Refusals that are the device's.
const WRONG_DEVICE: [(&str, &str); 4] = [
    ("INSUFFICIENT_STORAGE", "Free some of its storage."),
    ("USER_RESTRICTED", "Turn on \"Install via USB\" in the developer options, and accept the prompt."),
    ("ABORTED", "Unlock it, and accept the prompt."),
    ("VERIFICATION", "Accept Play Protect's prompt, or turn off \"Verify apps over USB\"."),
];

/// Its calls block, so it must not be used from async code.
pub struct Handset {
    link: Link,
    blocking: Blocking,
}

#[derive(Debug, PartialEq)]
pub enum Installed {
    KeepingData,
    AfterUninstalling,
}

impl Handset {
    pub fn open(
        server: Option<SocketAddr>,
        serial: Option<String>,
        cancel: CancellationToken,
    ) -> Result<Self, DeviceError> {
        let blocking = Blocking::new(cancel)?;
        Ok(Self { link: blocking.run(discovery::connect(server, serial, Timeouts::default()))?, blocking })
    }

    /// `SERIAL@HOST:PORT`.
    pub fn whereabouts(&self) -> String {
        format!("{}@{}", self.serial(), self.link.shell.client().address())
    }

    pub fn serial(&self) -> &str {
        self.link.serial()
    }

    /// "Pixel 8, Android 14".
    pub fn name(&self) -> Result<String, DeviceError> {
        Ok(self.blocking.run(discovery::describe(&self.link))?.name)
    }

    pub fn has(&self, package: &str) -> Result<bool, DeviceError> {
        app::check_package_name(package)?;
        Ok(self.blocking.run(self.link.run(&format!("pm path {package}")))?.text().contains("package:"))
    }

    /// Whether the log still holds a line of AndroLog's, from any app.
    pub fn has_logged_methods(&self, tag: &str) -> Result<bool, DeviceError> {
        let command = format!("logcat -d -s {} | grep -m 1 METHOD=", quote(tag));
        Ok(self.blocking.run(self.link.run(&command))?.text().contains("METHOD="))
    }

    /// Only with `may_wipe` does it remove a build that stands in the way, and that build's data with it.
    pub fn install(&self, apk: &Apk, may_wipe: bool) -> Result<Installed, DeviceError> {
        app::check_package_name(&apk.manifest.package)?;
        self.blocking.run(async {
            let Some(refusal) = self.try_install(apk).await? else { return Ok(Installed::KeepingData) };
            if !may_wipe || !CLASHES.iter().any(|clash| refusal.contains(clash)) {
                return Err(explain(apk, self.serial(), &refusal));
            }
            self.link.run(&format!("pm uninstall {}", apk.manifest.package)).await?;
            let refusal = self.try_install(apk).await?;
            refusal.map_or(Ok(Installed::AfterUninstalling), |refusal| Err(explain(apk, self.serial(), &refusal)))
        })
    }

    /// The device's refusal, if any. `-r` keeps the app's data, and `-t` takes Android Studio's test-only builds.
    async fn try_install(&self, apk: &Apk) -> Result<Option<String>, DeviceError> {
        let Link { shell, timeouts, .. } = &self.link;
        match shell.push(STAGED, &apk.bytes, timeouts.command).await {
            Err(AdbError::File(cause) | AdbError::Refused(cause)) => {
                let (path, serial, cause) = (apk.path.display(), self.serial(), excerpt(&cause));
                return Err(DeviceError::Failed(format!(
                    "Cannot copy {path} to {serial}: \"{cause}\". Check its free storage, or use `adb install`."
                )));
            }
            pushed => pushed.map_err(|error| self.link.lost(error))?,
        }
        let text = match shell.run(&format!("pm install -r -t {STAGED}; rm -f {STAGED}"), INSTALL_TIME).await {
            Err(AdbError::Unfinished) => return Ok(Some("ABORTED: no answer in five minutes".into())),
            answer => answer.map_err(|error| self.link.lost(error))?.text(),
        };
        let reason =
            text.find("INSTALL_").map_or(text.as_str(), |start| text[start..].lines().next().unwrap_or_default());
        Ok((!text.lines().any(|line| line.trim() == "Success")).then(|| excerpt(reason.trim_end_matches(']'))))
    }

    /// Of the installed app, with its feature splits. The inner error says why the device cannot give it.
    pub fn manifest(&self, package: &str) -> Result<Result<Manifest, String>, DeviceError> {
        app::check_package_name(package)?;
        self.blocking.run(async {
            let pulled = tokio::time::timeout(PULL_TIME, self.pull_manifest(package)).await;
            Ok(pulled.unwrap_or_else(|_| Err("copying it took over a minute".into())))
        })
    }

    async fn pull_manifest(&self, package: &str) -> Result<Manifest, String> {
        let Link { shell, timeouts, .. } = &self.link;
        let said = |error: AdbError| excerpt(&error.to_string());
        let listing = shell.run(&format!("pm path {package}"), timeouts.command).await.map_err(said)?.text();
        let paths = listing.lines().filter_map(|line| line.trim().strip_prefix("package:"));
        let mut whole = Manifest::default();
        // Splits for a language, a density or a processor declare nothing.
        for path in paths.filter(|path| !path.rsplit('/').next().is_some_and(|name| name.contains("config."))) {
            let apk = shell.pull(path, MAX_PULLED, timeouts.request).await.map_err(said)?;
            let part = Manifest::of_apk(&apk).ok().filter(|part| part.package == package);
            let part = part.ok_or("what the device gave is not its APK")?;
            whole.package = part.package;
            whole.activities.extend(part.activities);
            whole.aliases.extend(part.aliases);
        }
        if whole.activities.is_empty() { Err("the device names no APK that has activities".into()) } else { Ok(whole) }
    }
}

fn explain(apk: &Apk, serial: &str, refusal: &str) -> DeviceError {
    let start = format!("{serial} refuses to install {}: {refusal}.", apk.path.display());
    let remedy = |table: &[(&str, &str)]| {
        table.iter().find(|(code, _)| refusal.contains(code)).map(|(_, remedy)| format!("{start} {remedy}"))
    };
    if CLASHES.iter().any(|clash| refusal.contains(clash)) {
        return DeviceError::Usage(format!(
            "{start} The installed build is newer or signed by another key, and was left alone. \
             With --reset clear it is uninstalled, and its data is lost."
        ));
    }
    match (remedy(&WRONG_BUILD), remedy(&WRONG_DEVICE)) {
        (Some(message), _) => DeviceError::Usage(message),
        (_, Some(message)) => DeviceError::Failed(message),
        _ if refusal.contains("PARSE_FAILED") || refusal.contains("INVALID_APK") => {
            DeviceError::Usage(format!("{start} Build and sign it again."))
        }
        _ => DeviceError::Failed(format!("{start} Install it with `adb install`, and name the package.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_put_down_to_the_build_or_to_the_device() {
        let apk = Apk { path: "a.apk".into(), bytes: Vec::new(), manifest: Manifest::default() };
        for (refusal, is_the_builds, remedy) in [
            ("INSTALL_FAILED_UPDATE_INCOMPATIBLE: signatures do not match", true, "--reset clear"),
            ("INSTALL_PARSE_FAILED_NO_CERTIFICATES", true, "apksigner"),
            ("INSTALL_FAILED_NO_MATCHING_ABIS", true, "processor"),
            ("INSTALL_FAILED_INSUFFICIENT_STORAGE", false, "Free"),
            ("Error: something new", false, "adb install"),
        ] {
            let error = explain(&apk, "pixel", refusal);
            assert_eq!(matches!(error, DeviceError::Usage(_)), is_the_builds, "{error}");
            assert!(["a.apk", refusal, remedy].iter().all(|words| error.to_string().contains(words)), "{error}");
        }
    }
}
