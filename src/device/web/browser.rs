//! The browser's process and its throw-away profile. Both end with this value.

use std::fs::File;
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

use super::Options;
use crate::device::DeviceError;
use crate::device::cdp::Client;
use crate::screen::text::clean;

const NAMES: [&str; 6] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge"];
const USUAL_PLACES: [&str; 3] = [
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
];
const FLAGS: [&str; 15] = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-smooth-scrolling",
    "--disable-features=BackForwardCache,Translate",
    "--hide-scrollbars",
    "--mute-audio",
    "--password-store=basic",
    "--use-mock-keychain",
    "--remote-debugging-port=0",
];
const START_LIMIT: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(20);

pub struct Browser {
    child: Child,
    folder: TempDir,
}

/// The program that `named` stands for, or the first browser that is installed.
pub fn find(named: Option<&Path>) -> Result<PathBuf, DeviceError> {
    let on_path = |name: &Path| {
        let file = format!("{}{}", name.display(), std::env::consts::EXE_SUFFIX);
        std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(&file)).find(|path| path.is_file())
    };
    let remedy = "Install Chromium or Chrome, or give its path with --browser.";
    match named {
        Some(name) if name.components().count() > 1 && name.is_file() => Ok(name.to_owned()),
        Some(name) => on_path(name)
            .ok_or_else(|| DeviceError::Failed(format!("the browser {} does not exist. {remedy}", name.display()))),
        None => (NAMES.iter().find_map(|name| on_path(Path::new(name))))
            .or_else(|| USUAL_PLACES.iter().map(PathBuf::from).find(|path| path.is_file()))
            .ok_or_else(|| DeviceError::Failed(format!("no Chromium was found on PATH. {remedy}"))),
    }
}

impl Browser {
    pub fn start(options: &Options, cancel: &CancellationToken) -> Result<(Self, Client), DeviceError> {
        let program = find(options.browser.as_deref())?;
        let failed = |cause: String| {
            let remedy = "Check that it runs, or name another with --browser.";
            DeviceError::Failed(format!(
                "{} did not start: {}. {remedy}",
                program.display(),
                cause.trim_end_matches('.')
            ))
        };
        let mut browser = Self::spawn(&program, options).map_err(|error| failed(error.to_string()))?;
        let deadline = Instant::now() + START_LIMIT;
        let (port, path) = loop {
            match browser.endpoint() {
                Some(endpoint) => break endpoint,
                None if cancel.is_cancelled() => return Err(DeviceError::Interrupted),
                None if !matches!(browser.child.try_wait(), Ok(None)) => return Err(failed(browser.last_words())),
                None if Instant::now() > deadline => return Err(failed("it opened no debugging port".into())),
                None => std::thread::sleep(POLL),
            }
        };
        let connect = || {
            let stream = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, port).into(), START_LIMIT)?;
            stream.set_nodelay(true)?;
            stream.set_write_timeout(Some(START_LIMIT)).map(|()| stream)
        };
        let stream = Box::new(connect().map_err(|error| failed(error.to_string()))?);
        let client = Client::open(stream, &format!("ws://127.0.0.1:{port}{path}"), START_LIMIT, cancel.clone());
        Ok((browser, client.map_err(|error| failed(error.to_string()))?))
    }

    fn spawn(program: &Path, options: &Options) -> std::io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("epiweave-browser-").tempdir()?;
        let profile = folder.path().join("profile");
        let mut command = tethered(program, folder.path());
        command.args(FLAGS).args((!options.shows_window).then_some("--headless"));
        command.arg(format!("--user-data-dir={}", profile.display()));
        command.arg(format!("--window-size={},{}", options.viewport.0, options.viewport.1 + 150));
        command.args(&options.arguments).arg("about:blank");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(File::create(folder.path().join("log"))?);
        Ok(Self { child: command.spawn()?, folder })
    }

    fn endpoint(&self) -> Option<(u16, String)> {
        let text = std::fs::read_to_string(self.folder.path().join("profile/DevToolsActivePort")).ok()?;
        let (port, path) = text.split_once('\n')?;
        Some((port.trim().parse().ok()?, Some(path.trim()).filter(|path| !path.is_empty())?.to_owned()))
    }

    fn last_words(&self) -> String {
        let log = std::fs::read_to_string(self.folder.path().join("log")).unwrap_or_default();
        let last = log.lines().rev().map(clean).find(|line| !line.is_empty());
        last.map_or("it ended at once".into(), |line| line.chars().take(300).collect())
    }
}

/// Chromium ends when its debugging pipe closes, which that does even if this process is killed. The shell then removes
/// the profile. Their own process group keeps Ctrl-C from them, so that a run can wind down.
#[cfg(unix)]
fn tethered(program: &Path, folder: &Path) -> Command {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;

    const SCRIPT: &str = r#"folder=$1; shift; "$@" 3<&0 4>/dev/null </dev/null
        if [ -e "$folder/profile/Default" ]; then sleep 1; rm -rf -- "$folder"; fi"#;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT, "sh"]).arg(folder).arg(program).arg("--remote-debugging-pipe").process_group(0);
    // What it leaves in the temporary folder goes with the profile, if its socket's path stays short enough.
    if folder.as_os_str().len() < 55 {
        command.env("TMPDIR", folder);
    }
    // Chromium refuses to run its sandbox as root. We own the folder, since we have just made it.
    command.args(folder.metadata().is_ok_and(|it| it.uid() == 0).then_some("--no-sandbox"));
    command
}

#[cfg(not(unix))]
fn tethered(program: &Path, _: &Path) -> Command {
    Command::new(program)
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Until it has been waited for, the id cannot be another's.
        if matches!(self.child.try_wait(), Ok(None)) {
            #[cfg(unix)]
            if let Ok(group) = i32::try_from(self.child.id()) {
                nix::sys::signal::killpg(nix::unistd::Pid::from_raw(group), nix::sys::signal::SIGKILL).ok();
            }
            self.child.kill().ok();
            self.child.wait().ok();
        }
        // Its helpers may still be writing as they die.
        let deadline = Instant::now() + Duration::from_secs(2);
        let path = self.folder.path();
        while std::fs::remove_dir_all(path).is_err() && path.exists() && Instant::now() < deadline {
            std::thread::sleep(POLL);
        }
    }
}
