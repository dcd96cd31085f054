//! Runs a command of the user's on this machine, within a time limit, and leaves none of its processes behind.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use crate::screen::text::clean;

/// Each is also the environment variable `EPIWEAVE_` and its name in capitals.
const PLACEHOLDERS: [&str; 3] = ["package", "serial", "out"];
const POLL: Duration = Duration::from_millis(10);
/// How long a command has to clean up after it is interrupted.
#[cfg(unix)]
const GRACE: Duration = Duration::from_secs(5);
/// How many bytes at the end of its output are searched for its last words.
const TAIL: u64 = 2048;

#[derive(Clone)]
pub struct HostCommand {
    /// A line for the shell.
    pub line: String,
    pub limit: Duration,
    pub package: String,
    pub serial: String,
    /// An adb server that the environment does not name: the built-in phone.
    pub server: Option<SocketAddr>,
    pub cancel: CancellationToken,
}

#[derive(Debug, PartialEq)]
pub enum Ended {
    Well,
    /// How, with the last line that it printed.
    Badly(String),
    Overdue,
    Interrupted,
}

impl HostCommand {
    /// All that it prints goes to the file `log`.
    pub fn run(&self, out: &Path, log: &Path) -> io::Result<Ended> {
        if self.cancel.is_cancelled() {
            return Ok(Ended::Interrupted);
        }
        let printed = File::create(log)?;
        let mut command = platform::shell(&self.line);
        let values: [OsString; 3] = [(&self.package).into(), (&self.serial).into(), std::path::absolute(out)?.into()];
        command.envs(PLACEHOLDERS.map(variable).into_iter().zip(values)).env("ANDROID_SERIAL", &self.serial);
        command.envs(self.server.map(|server| ("ADB_SERVER_SOCKET", format!("tcp:{server}"))));
        let mut child = command.stdin(Stdio::null()).stdout(printed.try_clone()?).stderr(printed).spawn()?;
        let status = self.wait(&mut child);
        platform::stop(&mut child);
        Ok(match status? {
            _ if self.cancel.is_cancelled() => Ended::Interrupted,
            Some(status) if status.success() => Ended::Well,
            Some(status) => Ended::Badly(format!("it ended with {status}{}", last_words(log))),
            None => Ended::Overdue,
        })
    }

    fn wait(&self, child: &mut Child) -> io::Result<Option<ExitStatus>> {
        let started = Instant::now();
        loop {
            let status = child.try_wait()?;
            if status.is_some() || self.cancel.is_cancelled() || started.elapsed() >= self.limit {
                return Ok(status);
            }
            std::thread::sleep(POLL);
        }
    }
}

fn variable(placeholder: &str) -> String {
    format!("EPIWEAVE_{}", placeholder.to_uppercase())
}

fn last_words(log: &Path) -> String {
    let mut tail = Vec::new();
    let read = |mut file: File| {
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
        file.take(TAIL).read_to_end(&mut tail)
    };
    File::open(log).and_then(read).ok();
    let last = String::from_utf8_lossy(&tail).lines().rev().map(clean).find(|line| !line.is_empty());
    last.map(|line| format!(", after \"{}\"", line.chars().take(160).collect::<String>())).unwrap_or_default()
}

#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;

    use super::*;

    /// In a group of its own, so that its children can be found.
    pub fn shell(line: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.arg("-c").arg(with_variables(line)).process_group(0);
        command
    }

    /// A placeholder becomes its variable, quoted as its place needs, so the shell never parses a value.
    fn with_variables(line: &str) -> String {
        let (mut written, mut rest, mut quote, mut escaped) = (String::new(), line, None, false);
        while let Some(next) = rest.chars().next() {
            let starts =
                |name: &&str| rest.strip_prefix('{').and_then(|it| it.strip_prefix(name)?.strip_prefix('}')).is_some();
            if let Some(name) = PLACEHOLDERS.into_iter().find(starts).filter(|_| !escaped && !written.ends_with('$')) {
                let (before, after) =
                    quote.map_or(("\"", "\""), |it| if it == '"' { ("", "") } else { ("'\"", "\"'") });
                written += &format!("{before}${{{}}}{after}", variable(name));
                rest = &rest[name.len() + 2..];
                continue;
            }
            if !escaped && matches!(next, '"' | '\'') && quote.is_none_or(|open| open == next) {
                quote = quote.xor(Some(next));
            }
            escaped = !escaped && next == '\\' && quote != Some('\'');
            written.push(next);
            rest = &rest[next.len_utf8()..];
        }
        written
    }

    /// As Ctrl-C would at first, since explorers then give the device's UI automation back.
    pub fn stop(child: &mut Child) {
        let group = Pid::from_raw(child.id() as i32);
        let was_running = matches!(child.try_wait(), Ok(None));
        let since = Instant::now();
        let mut is_alive = was_running && killpg(group, Signal::SIGINT).is_ok();
        while is_alive && since.elapsed() < GRACE {
            std::thread::sleep(POLL);
            child.try_wait().ok();
            is_alive = killpg(group, None).is_ok();
        }
        killpg(group, Signal::SIGKILL).ok();
        child.wait().ok();
    }
}

#[cfg(windows)]
mod platform {
    use std::os::windows::process::CommandExt;

    use super::*;

    pub fn shell(line: &str) -> Command {
        let with_variable = |line: String, name: &str| {
            let (bare, quoted) = (format!("{{{name}}}"), format!("\"%{}%\"", variable(name)));
            line.replace(&format!("\"{bare}\""), &quoted).replace(&bare, &quoted)
        };
        let mut command = Command::new("cmd");
        command
            .args(["/S", "/C"])
            .raw_arg(format!("\"{}\"", PLACEHOLDERS.into_iter().fold(line.to_owned(), with_variable)));
        command
    }

    pub fn stop(child: &mut Child) {
        if matches!(child.try_wait(), Ok(None)) {
            Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output().ok();
            child.kill().ok();
        }
        child.wait().ok();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn run(line: &str, serial: &str, limit: Duration) -> (Ended, String) {
        let (line, package, serial) = (line.to_owned(), "a.b".to_owned(), serial.to_owned());
        let command = HostCommand { line, limit, package, serial, server: None, cancel: CancellationToken::new() };
        let log = tempfile::NamedTempFile::new().unwrap();
        (command.run(Path::new("/o"), log.path()).unwrap(), std::fs::read_to_string(log.path()).unwrap())
    }

    #[test]
    fn says_how_it_ended() {
        let (ended, _) = run("echo first; echo last >&2; exit 7", "", Duration::MAX);
        assert_eq!(ended, Ended::Badly("it ended with exit status: 7, after \"last\"".into()));
        assert_eq!(run("exec sleep 600", "", Duration::from_millis(30)).0, Ended::Overdue);
    }

    #[test]
    fn other_braces_stay() {
        let printed = run(r"out=x; echo ${out} \{out} {other} {out}/{package}", "", Duration::MAX).1;
        assert_eq!(printed, "x {out} {other} /o/a.b\n");
    }

    proptest! {
        #![proptest_config(crate::screen::seeded(16))]

        #[test]
        fn a_value_stays_one_word_in_any_quotes(serial in "[a-z '\"$`;*(){}\\\\é]{0,12}") {
            let line = r#"printf '<%s>' {serial} "it's {serial}" '"{serial}' "$ANDROID_SERIAL""#;
            let expected = format!("<{serial}><it's {serial}><\"{serial}><{serial}>");
            prop_assert_eq!(run(line, &serial, Duration::MAX), (Ended::Well, expected));
        }
    }
}
