//! Finds the debugging sockets of one app's WebViews. Those of other apps and of browsers are never opened.

use std::collections::BTreeSet;

use crate::device::DeviceError;
use crate::device::android::link::Link;

const PREFIX: &str = "webview_devtools_remote_";
const LISTENING: [&str; 2] = ["00010000", "01"];
/// Each costs a command.
const MAX_PROCESSES: usize = 16;

/// Their adb services. A socket is named after its process, so it changes with each start of the app.
pub async fn find(link: &Link, package: &str) -> Result<Vec<String>, DeviceError> {
    let Some(table) = link.try_run(&format!("cat /proc/net/unix | grep {PREFIX}")).await? else {
        return Ok(Vec::new());
    };
    let mut services = Vec::new();
    for pid in listeners(&table.text()).into_iter().rev().take(MAX_PROCESSES) {
        let command_line = link.try_run(&format!("cat /proc/{pid}/cmdline")).await?;
        if command_line.is_some_and(|line| is_process_of(package, &line.text())) {
            services.push(format!("localabstract:{PREFIX}{pid}"));
        }
    }
    Ok(services)
}

fn listeners(table: &str) -> BTreeSet<u32> {
    let pid = |row: &str| match row.split_whitespace().collect::<Vec<_>>()[..] {
        [_, _, _, flags, _, state, _, path] if [flags, state] == LISTENING => {
            path.strip_prefix('@')?.strip_prefix(PREFIX)?.parse().ok()
        }
        _ => None,
    };
    table.lines().filter_map(pid).collect()
}

/// An app's further processes are named `PACKAGE:NAME`.
fn is_process_of(package: &str, command_line: &str) -> bool {
    command_line.split(['\0', ':']).next().map(str::trim) == Some(package)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_listening_webview_of_the_app_counts() {
        let table = "Num RefCount Protocol Flags Type St Inode Path\n\
            0: 00000002 00000000 00010000 0001 01 11 @chrome_devtools_remote\n\
            0: 00000002 00000000 00010000 0001 01 12 @webview_devtools_remote_41\r\n\
            0: 00000003 00000000 00000000 0001 03 13 @webview_devtools_remote_42\n\
            0: 00000002 00000000 00010000 0001 01 14 @webview_devtools_remote_43;reboot\n\
            0: 00000002 00000000 00010000 0001 01 15 @stetho_a.b_devtools_remote\n";
        assert_eq!(listeners(table), [41].into());
        assert!(is_process_of("a.b", "a.b\0\0") && is_process_of("a.b", "a.b:web\0"));
        assert!(!is_process_of("a.b", "a.b.debug\0") && !is_process_of("a.b", ""));
    }
}
